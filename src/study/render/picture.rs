//! What there is to see of a board, in any game. Text, SVG and the browser all draw from this.

use serde::Serialize;

use crate::rules::{Board, Colour, Point, Rows, column_name};

/// What a game's board and pieces are like.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Look {
    /// Black and white stones where lines cross.
    Stones,
    /// X and O in squares.
    Marks,
    /// Discs that rest on a floor or on each other.
    Discs,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Picture {
    pub look: Look,
    /// The labels of the columns from the left, and of the rows from the top.
    pub columns: Vec<String>,
    pub rows: Vec<String>,
    /// More than one for a cube.
    pub layers: usize,
    /// Layer by layer, in reading order.
    pub spots: Vec<Spot>,
    /// Whether pieces fall to the bottom, so that a move names only a column.
    pub falls: bool,
    /// Whether this is only the part of the board around the pieces.
    pub is_endless: bool,
    /// Words to go below the board.
    #[serde(skip)]
    pub caption: Option<String>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Spot {
    /// The move that pointing at it makes. After a closing `-` or `=` the move is not yet whole.
    pub name: String,
    pub stone: Option<Colour>,
    /// Which move placed the stone, in a game whose stones stay where they are put.
    pub number: Option<usize>,
    /// Whether a piece may go here now.
    pub is_open: bool,
    pub is_foul: bool,
    pub is_last: bool,
    pub is_winning: bool,
    #[serde(skip)]
    pub is_hint: bool,
}

impl Picture {
    /// A board of five in a row, with row 1 at the bottom.
    pub fn of(board: &Board, last: Option<Point>) -> Self {
        let size = board.size();
        let fouls: Vec<Point> = board.fouls().collect();
        let winning = board.winning_stones();
        let spot = |point: Point| Spot {
            name: point.to_string(),
            stone: board.stone_at(point),
            is_open: board.stone_at(point).is_none() && !fouls.contains(&point),
            is_foul: fouls.contains(&point),
            is_last: last == Some(point),
            is_winning: winning.contains(&point),
            ..Spot::default()
        };
        let points = size.points().map(|place| Rows::Up.flip(size, place));
        Self {
            look: Look::Stones,
            columns: (0..size.width())
                .map(|x| column_name(x as u8).to_string())
                .collect(),
            rows: (1..=size.height())
                .rev()
                .map(|row| row.to_string())
                .collect(),
            layers: 1,
            spots: points.map(spot).collect(),
            falls: false,
            is_endless: false,
            caption: None,
        }
    }

    /// Marks the spot of this name as a hint.
    pub fn with_hint(mut self, name: Option<&str>) -> Self {
        for spot in &mut self.spots {
            spot.is_hint = name == Some(&spot.name);
        }
        self
    }

    /// Numbers the stones that these moves placed.
    pub fn with_numbers(mut self, moves: &[String]) -> Self {
        let numbers: std::collections::HashMap<&String, usize> = moves.iter().zip(1..).collect();
        for spot in &mut self.spots {
            spot.number = numbers.get(&spot.name).copied();
        }
        self
    }

    /// A flat board, turned over if its rows are to run down.
    pub fn with_rows(mut self, rows: Rows) -> Self {
        if rows == Rows::Down {
            self.rows.reverse();
            self.spots.reverse();
            self.spots
                .chunks_mut(self.columns.len())
                .for_each(<[Spot]>::reverse);
        }
        self
    }
}
