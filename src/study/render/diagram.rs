//! A picture laid flat, as rows and columns of symbols. A cube's layers lie side by side.

use std::ops::Range;

use super::picture::{Look, Picture, Spot};
use crate::rules::Colour;

/// The empty columns between a cube's layers.
const BETWEEN_LAYERS: usize = 2;

/// A column and a row of a diagram.
pub type Place = [usize; 2];
/// The columns and rows to draw.
pub type Viewport = [Range<usize>; 2];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Symbol {
    /// No part of the board.
    #[default]
    Gap,
    Empty,
    /// Empty, in a game where not every empty cell can be played.
    Playable,
    Stone(Colour),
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

impl Square {
    fn of(spot: &Spot, look: Look) -> Self {
        let symbol = match spot.stone {
            Some(colour) => Symbol::Stone(colour),
            None if spot.is_foul => Symbol::Foul,
            None if spot.is_hint => Symbol::Hint,
            None if spot.is_open && look == Look::Discs => Symbol::Playable,
            None => Symbol::Empty,
        };
        Self {
            symbol,
            name: spot.name.clone(),
            is_last: spot.is_last,
        }
    }
}

impl Diagram {
    pub fn of(picture: &Picture) -> Self {
        let width = picture.columns.len();
        let height = picture.rows.len();
        let pitch = width + BETWEEN_LAYERS;
        // The layer and the column in it, or nothing between layers.
        let columns = (0..picture.layers * pitch - BETWEEN_LAYERS)
            .map(|at| (at % pitch < width).then_some((at / pitch, at % pitch)));
        let square = |y: usize, (layer, x): (usize, usize)| {
            Square::of(
                &picture.spots[(layer * height + y) * width + x],
                picture.look,
            )
        };
        let squares = (0..height).flat_map(|y| {
            columns
                .clone()
                .map(move |column| column.map(|it| square(y, it)).unwrap_or_default())
        });
        let label = |(_, x): (usize, usize)| picture.columns[x].clone();
        let titled_layers = (0..picture.layers).filter(|_| picture.layers > 1);
        Self {
            squares: squares.collect(),
            columns: columns
                .map(|it| it.map(label).unwrap_or_default())
                .collect(),
            rows: picture.rows.clone(),
            titles: titled_layers
                .map(|z| (z * pitch, format!("layer {}", z + 1)))
                .collect(),
            has_floor: picture.falls,
            caption: picture.caption.clone(),
            is_grid: false,
        }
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
