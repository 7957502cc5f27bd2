//! Any game's board as rows and columns of symbols.

use std::ops::Range;

use crate::rules::{Board, Colour, Content, Point, Rows};

/// A column and a row of a diagram.
pub type Place = [usize; 2];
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
    /// Whether it is in the line that has ended the game.
    pub is_winning: bool,
}

pub struct Diagram {
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// In reading order.
    pub squares: Vec<Square>,
    /// Words above some of the columns.
    pub titles: Vec<(usize, String)>,
    pub has_floor: bool,
    /// Words below the board.
    pub caption: Option<String>,
    /// As text, each square has a box around it.
    pub is_grid: bool,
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
            ..Self::default()
        }
    }
}

impl Diagram {
    pub fn new(columns: Vec<String>, rows: Vec<String>, squares: Vec<Square>) -> Self {
        Self {
            columns,
            rows,
            squares,
            titles: Vec::new(),
            has_floor: false,
            caption: None,
            is_grid: false,
        }
    }

    /// A board of five in a row.
    pub fn of(board: &Board, rows: Rows, last: Option<Point>, hint: Option<Point>) -> Self {
        let (size, fouls) = (board.size(), board.fouls().collect::<Vec<_>>());
        let winning = board.winning_stones();
        let square = |point: Point| {
            let square = Square::of(board.at(point), hint == Some(point), point.to_string());
            Square {
                symbol: if fouls.contains(&point) {
                    Symbol::Foul
                } else {
                    square.symbol
                },
                is_last: last == Some(point),
                is_winning: winning.contains(&point),
                ..square
            }
        };
        let label = |x, y| labels(size.width(), x, y);
        let columns = (0..size.width())
            .map(|x| label(x, 0))
            .map(|[column, _]| column);
        let numbers = (0..size.height()).map(|y| label(0, rows.flip_row(size, y)));
        let points = size.points().map(|place| rows.flip(size, place));
        Self::new(
            columns.collect(),
            numbers.map(|[_, row]| row).collect(),
            points.map(square).collect(),
        )
    }

    pub fn sides(&self) -> Place {
        [self.columns.len(), self.rows.len()]
    }

    pub fn at(&self, [x, y]: Place) -> &Square {
        &self.squares[y * self.columns.len() + x]
    }

    /// The last square in reading order that passes `test`.
    pub fn find(&self, test: impl Fn(&Square) -> bool) -> Option<Place> {
        self.squares
            .iter()
            .rposition(test)
            .map(|index| [index % self.columns.len(), index / self.columns.len()])
    }
}
