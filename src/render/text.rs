//! A diagram as lines of text.

use super::diagram::{Diagram, Place, Symbol, Window};
use crate::rules::Colour;

/// Gives a symbol's text, with whatever colour the reader can show.
pub type Paint = fn(Symbol) -> String;

impl Symbol {
    /// Every symbol has a shape of its own, so colour only adds to it.
    pub fn letter(self) -> char {
        match self {
            Self::Stone(Colour::Black) => 'X',
            Self::Stone(Colour::White) => 'O',
            Self::Wall => '#',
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
    pub fn step(&self) -> usize {
        let is_signed = self.columns.iter().any(|label| label.starts_with('-'));
        if is_signed && self.longest_label() <= 3 {
            self.longest_label() + 1
        } else {
            2
        }
    }

    /// The columns and lines of text before the first square's. Its symbol stands last in its
    /// columns.
    pub fn margins(&self) -> Place {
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

    pub fn lines_below(&self) -> usize {
        usize::from(self.has_floor) + usize::from(self.caption.is_some())
    }

    pub fn lines(&self, [xs, ys]: Window, cursor: Option<Place>, paint: Paint) -> Vec<String> {
        let (step, [left, _], longest) = (self.step(), self.margins(), self.longest_label());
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
            let last = xs.clone().find(|&x| self.at([x, y]).is_last);
            let cursor = cursor
                .filter(|&[x, row]| row == y && xs.contains(&x))
                .map(|[x, _]| x);
            for (x, [open, close]) in [last.zip(Some(["(", ")"])), cursor.zip(Some(["[", "]"]))]
                .into_iter()
                .flatten()
            {
                (text[place(x) - 1], text[place(x) + 1]) = (open.into(), close.into());
            }
            lines.push(format!("{:>1$} {2}", self.rows[y], left - 1, text.concat()));
        }
        lines.extend(
            self.has_floor
                .then(|| " ".repeat(left) + &"=".repeat(xs.len() * step + 1)),
        );
        lines.extend(
            self.caption
                .iter()
                .map(|caption| " ".repeat(left + 1) + caption),
        );
        lines.iter().map(|line| line.trim_end().into()).collect()
    }
}
