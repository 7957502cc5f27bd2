//! Any game's board as rows and columns of symbols, for a terminal or a picture.
//!
//! Every symbol has a shape of its own, so colour only adds to it.

use std::{fmt, io::IsTerminal, ops::Range};

use crossterm::style::Stylize;

use crate::rules::{Board, Colour, Content, Point};

/// A column and a row of a sheet.
pub type Spot = [usize; 2];
/// The columns and rows to draw.
pub type Window = [Range<usize>; 2];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Symbol {
    /// No part of the board.
    #[default]
    Gap,
    Empty,
    /// Empty, in a game where not every empty cell can be played.
    Playable,
    Stone(Colour),
    Wall,
    Hint,
    Foul,
}

#[derive(Clone, Default)]
pub struct Square {
    pub symbol: Symbol,
    /// What pointing at it types.
    pub name: String,
    pub is_last: bool,
}

pub struct Sheet {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// In reading order.
    pub squares: Vec<Square>,
    /// Words above some of the columns.
    pub titles: Vec<(usize, String)>,
    pub has_floor: bool,
    /// Words below the board.
    pub caption: Option<String>,
}

/// The labels of a column and a row. Past column z, cells are written `x:y` and both count from 0.
pub fn labels(width: usize, x: usize, y: usize) -> [String; 2] {
    if width <= 26 {
        [char::from(b'a' + x as u8).into(), (y + 1).to_string()]
    } else {
        [x.to_string(), y.to_string()]
    }
}

impl Square {
    pub fn of(content: Content, is_hint: bool, name: String) -> Self {
        let symbol = match content {
            Content::Stone(colour) => Symbol::Stone(colour),
            Content::Wall => Symbol::Wall,
            Content::Empty if is_hint => Symbol::Hint,
            Content::Empty => Symbol::Empty,
        };
        Self {
            symbol,
            name,
            is_last: false,
        }
    }

    fn text(&self, has_colour: bool) -> String {
        let styled = match self.symbol {
            Symbol::Stone(Colour::Black) => "X".bold().cyan(),
            Symbol::Stone(Colour::White) => "O".bold().yellow(),
            Symbol::Wall => "#".stylize(),
            Symbol::Hint => "?".bold().green(),
            Symbol::Foul => "!".red(),
            Symbol::Playable => "+".stylize(),
            Symbol::Empty => ".".dim(),
            Symbol::Gap => " ".stylize(),
        };
        if has_colour {
            styled.to_string()
        } else {
            styled.content().to_string()
        }
    }
}

impl Sheet {
    pub fn new(columns: Vec<String>, rows: Vec<String>, squares: Vec<Square>) -> Self {
        Self {
            columns,
            rows,
            squares,
            titles: Vec::new(),
            has_floor: false,
            caption: None,
        }
    }

    /// A board of five in a row. Row 1 is at the top, as in the protocol and in record files.
    pub fn of(board: &Board, last: Option<Point>, hint: Option<Point>) -> Self {
        let (size, fouls) = (board.size(), board.fouls().collect::<Vec<_>>());
        let square = |point: Point| {
            let square = Square::of(board.at(point), hint == Some(point), point.to_string());
            Square {
                symbol: if fouls.contains(&point) {
                    Symbol::Foul
                } else {
                    square.symbol
                },
                is_last: last == Some(point),
                ..square
            }
        };
        let along = |axis: usize, count| {
            (0..count)
                .map(|i| labels(size.width(), i * (1 - axis), i * axis)[axis].clone())
                .collect()
        };
        Self::new(
            along(0, size.width()),
            along(1, size.height()),
            size.points().map(square).collect(),
        )
    }

    pub fn sides(&self) -> Spot {
        [self.columns.len(), self.rows.len()]
    }

    pub fn at(&self, [x, y]: Spot) -> &Square {
        &self.squares[y * self.columns.len() + x]
    }

    /// The last square in reading order that passes `test`.
    pub fn find(&self, test: impl Fn(&Square) -> bool) -> Option<Spot> {
        self.squares
            .iter()
            .rposition(test)
            .map(|index| [index % self.columns.len(), index / self.columns.len()])
    }

    fn longest_label(&self) -> usize {
        self.columns.iter().map(String::len).max().unwrap_or(1)
    }

    /// The columns of text that a square takes. Labels are written downwards, unless they are short and signed.
    pub fn step(&self) -> usize {
        let is_signed = self.columns.iter().any(|label| label.starts_with('-'));
        if is_signed && self.longest_label() <= 3 {
            self.longest_label() + 1
        } else {
            2
        }
    }

    /// The columns and lines of text before the first square's. Its symbol stands last in its columns.
    pub fn margins(&self) -> Spot {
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

    pub fn lines(&self, [xs, ys]: Window, cursor: Option<Spot>) -> Vec<String> {
        let has_colour = std::io::stdout().is_terminal()
            && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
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
            xs.clone()
                .for_each(|x| text[place(x)] = self.at([x, y]).text(has_colour));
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

    /// The board as squares with crosses and rings. All of its words are our own, so none needs escaping.
    pub fn svg(&self) -> String {
        const STEP: usize = 36;
        let ([columns, rows], top) = (
            self.sides(),
            STEP * (1 + usize::from(!self.titles.is_empty())),
        );
        let text = |x: usize, y: usize, anchor: &str, words: &str| {
            format!(r#"<text x="{x}" y="{y}" dy=".35em" text-anchor="{anchor}">{words}</text>"#)
        };
        let (left, middle) = (|x: usize| (x + 2) * STEP, STEP / 2);
        let mut parts: Vec<String> = self
            .titles
            .iter()
            .map(|(x, title)| text(left(*x), middle, "start", title))
            .collect();
        parts.extend(
            (0..columns).map(|x| text(left(x) + middle, top - middle, "middle", &self.columns[x])),
        );
        parts.extend(
            (0..rows).map(|y| text(left(0) - 8, top + y * STEP + middle, "end", &self.rows[y])),
        );
        for (i, square) in self
            .squares
            .iter()
            .enumerate()
            .filter(|(_, square)| square.symbol != Symbol::Gap)
        {
            let (x, y) = (left(i % columns), top + i / columns * STEP);
            let fill = match square.symbol {
                Symbol::Hint => "#a9e5a9",
                Symbol::Playable => "#e6f0fb",
                _ if square.is_last => "#ffeaa7",
                _ => "white",
            };
            parts.push(format!(
                r##"<rect x="{x}" y="{y}" width="{STEP}" height="{STEP}" fill="{fill}" stroke="#888"/>"##
            ));
            parts.extend(match square.symbol {
                Symbol::Stone(Colour::Black) => Some(format!(
                    r##"<path d="M{} {}l20 20m0-20l-20 20" stroke="#16c" stroke-width="4"/>"##,
                    x + 8,
                    y + 8
                )),
                Symbol::Stone(Colour::White) => Some(format!(
                    r##"<circle cx="{}" cy="{}" r="10" fill="none" stroke="#c50" stroke-width="4"/>"##,
                    x + middle,
                    y + middle
                )),
                _ => None,
            });
        }
        let bottom = top + rows * STEP;
        parts.extend(self.has_floor.then(|| {
            format!(
                r#"<path d="M{} {}H{}" stroke="black" stroke-width="6"/>"#,
                left(0),
                bottom + 3,
                left(columns)
            )
        }));
        parts.extend(
            self.caption
                .iter()
                .map(|caption| text(left(0), bottom + middle, "start", caption)),
        );
        super::draw::document([left(columns) + middle, bottom + STEP], "white", &parts)
    }
}

impl fmt::Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(
            &self
                .lines(self.sides().map(|side| 0..side), None)
                .join("\n"),
        )
    }
}
