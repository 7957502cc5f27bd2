//! A diagram as lines of text. A small board may have a box around each square:
//!
//! ```text
//!       a   b   c
//!     +---+---+---+
//!   1 | X |(O)|[ ]|
//!     +---+---+---+
//! ```

use super::diagram::{Diagram, Place, Symbol, Viewport};
use crate::rules::Colour;

/// The columns and lines of text that a square takes, with one side of its box each way.
const GRID_PITCH: Place = [4, 2];
/// A larger grid would not fit a terminal of 24 lines.
const LONGEST_GRID_SIDE: usize = 8;

/// Gives a symbol's text, with whatever colour the reader can show.
pub type Paint = fn(Symbol) -> String;

impl Symbol {
    /// Every symbol has a shape of its own, so colour only adds to it.
    pub fn letter(self) -> char {
        match self {
            Self::Stone(Colour::Black) => 'X',
            Self::Stone(Colour::White) => 'O',
            Self::Hint => '?',
            Self::Foul => '!',
            Self::Playable => '+',
            Self::Empty => '.',
            Self::Gap => ' ',
        }
    }
}

impl Diagram {
    /// The whole board.
    pub fn text(&self, paint: Paint) -> String {
        self.lines(self.sides().map(|side| 0..side), None, paint)
            .join("\n")
    }

    fn longest_label(&self) -> usize {
        self.columns.iter().map(String::len).max().unwrap_or(1)
    }

    /// The columns of text that a square takes. Labels are written downwards, unless they are short
    /// and signed.
    fn step(&self) -> usize {
        let is_signed = self.columns.iter().any(|label| label.starts_with('-'));
        if is_signed && self.longest_label() <= 3 {
            self.longest_label() + 1
        } else {
            2
        }
    }

    /// The columns and lines of text before the first square's. Its symbol stands last in its
    /// columns.
    fn margins(&self) -> Place {
        let labels = if self.step() == 2 {
            self.longest_label()
        } else {
            1
        };
        [
            self.rows.iter().map(String::len).fold(3, usize::max) + 1,
            labels + usize::from(!self.titles.is_empty()),
        ]
    }

    /// The columns and lines of text from one square to the next.
    fn pitch(&self) -> Place {
        if self.is_grid {
            GRID_PITCH
        } else {
            [self.step(), 1]
        }
    }

    /// How many squares fit each way in so many columns and lines of text.
    pub fn room_in(&self, [columns, lines]: Place) -> Place {
        let [left, top] = self.margins();
        let [across, down] = self.pitch();
        let below =
            usize::from(self.has_floor || self.is_grid) + usize::from(self.caption.is_some());
        [
            columns.saturating_sub(left + 2) / across,
            lines.saturating_sub(top + below) / down,
        ]
    }

    /// The square that is drawn at a column and a line of text. The space just right of a symbol
    /// is still on it.
    pub fn square_at(&self, [mut xs, mut ys]: Viewport, [column, line]: Place) -> Option<Place> {
        let [left, top] = self.margins();
        let [across, down] = self.pitch();
        Some([
            xs.nth(column.checked_sub(left + 1)? / across)?,
            ys.nth(line.checked_sub(top)? / down)?,
        ])
    }

    /// What marks the cursor, or else the last move.
    fn brackets(&self, place: Place, cursor: Option<Place>) -> Option<[&'static str; 2]> {
        let last = self.at(place).is_last.then_some(["(", ")"]);
        (cursor == Some(place)).then_some(["[", "]"]).or(last)
    }

    pub fn lines(&self, viewport: Viewport, cursor: Option<Place>, paint: Paint) -> Vec<String> {
        let mut lines = if self.is_grid {
            self.grid_lines(viewport, cursor, paint)
        } else {
            self.close_lines(viewport, cursor, paint)
        };
        let indent = " ".repeat(self.margins()[0] + 1);
        lines.extend(self.caption.iter().map(|text| format!("{indent}{text}")));
        lines.iter().map(|line| line.trim_end().into()).collect()
    }

    /// A cube's layers lie side by side, and are too wide for boxes.
    pub fn with_grid_if_small(self) -> Self {
        let is_small = self.sides().iter().all(|&side| side <= LONGEST_GRID_SIDE);
        Self {
            is_grid: is_small && self.titles.is_empty(),
            ..self
        }
    }

    fn grid_lines(&self, [xs, ys]: Viewport, cursor: Option<Place>, paint: Paint) -> Vec<String> {
        let width = self.margins()[0] - 1;
        let line = |label: &str, rest: String| format!("{label:>width$} {rest}");
        let border = |dashes: &str| line("", format!("+{dashes}").repeat(xs.len()) + "+");
        let labels = xs.clone().map(|x| format!(" {:^3}", self.columns[x]));
        let mut lines = vec![line("", labels.collect())];
        for y in ys {
            let boxed = |x| {
                let square = self.at([x, y]);
                let [open, close] = self.brackets([x, y], cursor).unwrap_or([" "; 2]);
                match square.symbol {
                    Symbol::Empty => format!("|{open} {close}"),
                    symbol => format!("|{open}{}{close}", paint(symbol)),
                }
            };
            let squares: String = xs.clone().map(boxed).collect();
            lines.extend([border("---"), line(&self.rows[y], squares + "|")]);
        }
        lines.push(border(if self.has_floor { "===" } else { "---" }));
        lines
    }

    /// The squares with only a space between them.
    fn close_lines(&self, [xs, ys]: Viewport, cursor: Option<Place>, paint: Paint) -> Vec<String> {
        let step = self.step();
        let [left, _] = self.margins();
        let longest = self.longest_label();
        let mut lines = Vec::new();
        if !self.titles.is_empty() {
            let titles = self.titles.iter().filter(|(x, _)| xs.contains(x));
            lines.push(titles.fold(String::new(), |line, (x, title)| {
                format!("{line:0$}{title}", left + (x - xs.start + 1) * step - 1)
            }));
        }
        for part in (0..longest).step_by(step - 1) {
            let label = |x: usize| {
                format!(
                    " {}",
                    &format!("{:>longest$}", self.columns[x])[part..part + step - 1]
                )
            };
            lines.push(" ".repeat(left) + &xs.clone().map(label).collect::<String>());
        }
        for y in ys {
            // One string for each column of text, since a coloured symbol is many characters.
            let mut text = vec![" ".to_string(); xs.len() * step + 1];
            let place = |x| (x - xs.start + 1) * step - 1;
            for x in xs.clone() {
                text[place(x)] = paint(self.at([x, y]).symbol);
            }
            // Neighbours share a space, and the cursor's bracket is to have it.
            let at_cursor = cursor.filter(|&[x, row]| row == y && xs.contains(&x));
            for x in xs.clone().chain(at_cursor.map(|[x, _]| x)) {
                if let Some([open, close]) = self.brackets([x, y], cursor) {
                    (text[place(x) - 1], text[place(x) + 1]) = (open.into(), close.into());
                }
            }
            lines.push(format!("{:>1$} {2}", self.rows[y], left - 1, text.concat()));
        }
        lines.extend(
            self.has_floor
                .then(|| " ".repeat(left) + &"=".repeat(xs.len() * step + 1)),
        );
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        rules::{Board, Rule},
        study::render::Picture,
    };

    fn diagram(size: &str) -> Diagram {
        let board = Board::new(size.parse().unwrap(), Rule::Freestyle);
        Diagram::of(&Picture::of(&board, None)).with_grid_if_small()
    }

    #[test]
    fn a_click_lands_on_the_square_that_is_drawn_there() {
        for diagram in ["5", "8x6", "15", "30"].map(diagram) {
            let viewport = [1..5, 2..5];
            for cursor in [[1, 2], [3, 3], [4, 4]] {
                let lines = diagram.lines(viewport.clone(), Some(cursor), |it| it.letter().into());
                let symbol = |(line, text): (usize, &String)| Some([text.find('[')? + 1, line]);
                let click = lines.iter().enumerate().find_map(symbol).unwrap();
                assert_eq!(diagram.square_at(viewport.clone(), click), Some(cursor));
            }
        }
    }

    #[test]
    fn as_many_squares_are_drawn_as_there_is_room_for() {
        for diagram in ["8", "30"].map(diagram) {
            let [across, down] = diagram.room_in([25, 12]);
            let drawn = |rows| diagram.lines([0..across, 0..rows], None, |_| ".".into());
            assert!(drawn(down).len() <= 12 && drawn(down + 1).len() > 12);
            assert!(drawn(down).iter().all(|line| line.len() < 25));
        }
    }
}
