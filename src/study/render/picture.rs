//! A board as the browser draws it.

use serde::Serialize;

use super::{Diagram, Square, Symbol};
use crate::rules::Colour;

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
}

#[derive(Serialize)]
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
}

impl Picture {
    /// A diagram with its layers apart, and row 1 at the bottom.
    pub fn of(diagram: &Diagram, look: Look) -> Self {
        let [width, height] = diagram.sides();
        let layers = diagram.titles.len().max(1);
        let xs: Vec<usize> = (0..width)
            .filter(|&x| diagram.at([x, 0]).symbol != Symbol::Gap)
            .collect();
        let mut ys: Vec<usize> = (0..height).collect();
        ys.sort_by_key(|&y| std::cmp::Reverse(diagram.rows[y].parse::<i64>().ok()));

        let columns = xs.len() / layers;
        let places = xs.chunks(columns).flat_map(|xs| {
            ys.iter()
                .flat_map(move |&y| xs.iter().map(move |&x| [x, y]))
        });
        let label = |&x: &usize| diagram.columns[x].clone();
        Self {
            look,
            columns: xs[..columns].iter().map(label).collect(),
            rows: ys.iter().map(|&y| diagram.rows[y].clone()).collect(),
            layers,
            spots: places.map(|at| Spot::of(diagram.at(at), look)).collect(),
            falls: diagram.has_floor,
            is_endless: false,
        }
    }

    /// Puts row 1 of a flat board at the top.
    pub fn turn_over(&mut self) {
        self.rows.reverse();
        self.spots.reverse();
        for row in self.spots.chunks_mut(self.columns.len()) {
            row.reverse();
        }
    }
}

impl Spot {
    fn of(square: &Square, look: Look) -> Self {
        Self {
            name: square.name.clone(),
            stone: match square.symbol {
                Symbol::Stone(colour) => Some(colour),
                _ => None,
            },
            number: None,
            is_open: square.symbol
                == match look {
                    Look::Discs => Symbol::Playable,
                    Look::Stones | Look::Marks => Symbol::Empty,
                },
            is_foul: square.symbol == Symbol::Foul,
            is_last: square.is_last,
            is_winning: square.is_winning,
        }
    }
}
