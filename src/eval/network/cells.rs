//! The first layer: from an empty cell's four lines to its features.

use super::{layout, row::Row, side::Side};
use crate::{
    eval::lanes::{Lanes, Portable},
    patterns::{Shape, Tables},
    rules::{Colour, Rule},
};

/// The two rows whose product is a cell's features.
type Factors = [Row; 2];

/// A cell's features are one row: half from black's view, then half from white's.
pub struct CellLayer {
    /// By [`Shape`]. Lines without a stone are zero.
    lines: Vec<Factors>,
    bias: Factors,
    /// The features of a cell with no stone on its lines. They are taken off every cell's, so that
    /// open space adds nothing on a board of any size.
    blank: Row,
}

impl CellLayer {
    pub fn new(rule: Rule, sides: [Side; 2]) -> Self {
        let tables = Tables::of(rule);
        let lines = tables.shapes().iter().map(|shape| {
            factors(Colour::BOTH.map(|view| {
                let [segment, pair] =
                    layout::line(shape, view).map(|row| sides[view.index()].row(row));
                if shape.has_stones {
                    segment.add(Portable, pair)
                } else {
                    Row::ZERO
                }
            }))
        });
        let bias = factors(sides.map(|side| side.row(layout::CELL_BIAS.start)));
        Self {
            lines: lines.collect(),
            bias,
            blank: activate(Portable, bias),
        }
    }

    /// A function from a cell's shapes to its features. It holds its own copy of what it needs,
    /// which can then stay in registers through a loop that writes to memory.
    #[inline(always)]
    pub fn features(&self, lanes: impl Lanes) -> impl Fn([Shape; 4]) -> Row {
        let lines = &self.lines[..];
        let bias = self.bias;
        let blank = self.blank;
        #[inline(always)]
        move |shapes| {
            let mut sum = bias;
            for shape in shapes {
                let line = &lines[shape.index()];
                sum = [sum[0].add(lanes, line[0]), sum[1].add(lanes, line[1])];
            }
            activate(lanes, sum).subtract(lanes, blank)
        }
    }
}

/// From a row for each colour's view, whose first half is to be multiplied by its second.
fn factors([black, white]: [Row; 2]) -> Factors {
    [0, 1].map(|half| Row([black.0[half], white.0[half]]))
}

/// A product lets a feature stand for two lines that cross, which a sum alone cannot.
#[inline(always)]
fn activate(lanes: impl Lanes, [first, second]: Factors) -> Row {
    first.clipped_product(lanes, second)
}

/// Turns features with black's view first into those with the mover's first, and back.
#[inline(always)]
pub fn facing(mover: Colour, features: &Row) -> Row {
    Row([features.0[mover.index()], features.0[(!mover).index()]])
}
