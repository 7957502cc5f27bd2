//! Where each of the network's weights lies, and which of them a position selects.
//!
//! The weights are rows of [`WIDTH`] numbers. A *side* is a whole set of rows, through which one
//! colour sees the board. Renju has a side for each colour, and the other rules one for both.
//! The evaluator and the trainer both index through here, so they cannot disagree. Changing
//! anything in this file changes the format of weights files.

use std::ops::Range;

use crate::{
    eval::layout::linear::{SITUATIONS, threat_kinds},
    patterns::{Class, Geometry, Position, Shape, ShapeFacts},
    rules::{Colour, Size},
};

pub const WIDTH: usize = 32;
/// How many of the best rated moves are rated again by what they would change.
pub const REFINED_MOVES: usize = 8;

/// The integer that stands for 1 in the rows that are summed for a cell. The sum clips at `CLIP`.
pub const LINE_ONE: i32 = 2048;
pub const CLIP: i16 = 2 * LINE_ONE as i16;
/// The integer that stands for 1 in activations and biases.
pub const ONE: i32 = (LINE_ONE * LINE_ONE) >> 15;
/// The integer that stands for 1 in matrices and output vectors.
pub const MATRIX_ONE: i32 = 1 << MATRIX_SHIFT;
pub const MATRIX_SHIFT: i32 = 12;

/// A run of rows with one purpose. In a matrix each input has a row.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: usize,
    pub len: usize,
    /// The stored integer that stands for 1.
    pub one: i32,
}

impl Block {
    const fn then(self, len: usize, one: i32) -> Self {
        let start = self.end();
        Self { start, len, one }
    }

    pub const fn end(self) -> usize {
        self.start + self.len
    }

    pub fn rows(self) -> Range<usize> {
        self.start..self.end()
    }
}

pub const SEGMENTS: Block = Block {
    start: 0,
    len: Shape::SEGMENTS,
    one: LINE_ONE,
};
/// By own class and opposing class, which know of the cells beyond the segment.
pub const CLASS_PAIRS: Block = SEGMENTS.then(Class::COUNT * Class::COUNT, LINE_ONE);
pub const CELL_BIAS: Block = CLASS_PAIRS.then(1, LINE_ONE);

pub const TILE: Block = CELL_BIAS.then(WIDTH, MATRIX_ONE);
pub const TILE_BIAS: Block = TILE.then(1, ONE);
/// From the sum of the tiles' outputs, and then from the sum of all cells.
pub const HIDDEN: Block = TILE_BIAS.then(2 * WIDTH, MATRIX_ONE);
/// The hidden layer's biases, of which [`context`] selects three.
pub const CONTEXT: Block = HIDDEN.then(OWN_THREATS + OPPOSING_THREATS + ROOMS, ONE);
pub const SECOND: Block = CONTEXT.then(WIDTH, MATRIX_ONE);
pub const SECOND_BIAS: Block = SECOND.then(1, ONE);
/// Each has a row for the hidden layer and one for the second.
pub const VALUE: Block = SECOND_BIAS.then(2, MATRIX_ONE);
pub const DRAW: Block = VALUE.then(2, MATRIX_ONE);

/// From the hidden layer to the vector that rates every cell. Its bias is by situation.
pub const POLICY: Block = DRAW.then(WIDTH, MATRIX_ONE);
pub const POLICY_BIAS: Block = POLICY.then(SITUATIONS, ONE);
/// A row for each [`recent_move`], and in it a rating for each kind of offset from that move.
pub const RECENCY: Block = POLICY_BIAS.then(2 * SITUATIONS, ONE);

/// The refining layer: from the hidden layer; from a move's cell, and then from what it changes.
pub const REFINE_CONTEXT: Block = RECENCY.then(WIDTH, MATRIX_ONE);
pub const REFINE: Block = REFINE_CONTEXT.then(2 * WIDTH, MATRIX_ONE);
/// Its biases, by [`recent_move`] and kind of offset.
pub const REFINE_BIAS: Block = REFINE.then(2 * SITUATIONS * Geometry::OFFSET_KINDS, ONE);
pub const REFINE_OUTPUT: Block = REFINE_BIAS.then(SITUATIONS, MATRIX_ONE);

/// The rows of one side.
pub const ROWS: usize = REFINE_OUTPUT.end();

/// The swing's inputs: the hidden layer, the second, and [`ONE`].
pub const SWING_INPUTS: usize = 2 * WIDTH + 1;
/// A side's weights for the rise and for the fall, in levels times [`MATRIX_ONE`]. They are fitted
/// after all the rows, and stored apart from them.
pub type SwingWeights = [[i16; SWING_INPUTS]; 2];

const OWN_THREATS: usize = 1 << 5;
const OPPOSING_THREATS: usize = 1 << 6;
/// The empty cells are counted in sixteens, so that a board that is filling up looks drawn.
const ROOMS: usize = 16;

/// The segment's row and the class pair's, which add up to a line as `view` sees it.
pub fn line(shape: &ShapeFacts, view: Colour) -> [usize; 2] {
    let [own, other] = [view, !view].map(|colour| shape.classes[colour.index()] as usize);
    [
        SEGMENTS.start + usize::from(shape.segments[view.index()]),
        CLASS_PAIRS.start + own * Class::COUNT + other,
    ]
}

/// The rows within [`CONTEXT`] for each colour's kinds of threat, and for the room that is left.
#[inline(always)]
pub fn context(position: &Position) -> [usize; 3] {
    let us = position.to_move();
    [
        // The mover's open four is a win, and never evaluated.
        threat_kinds(position, us) % OWN_THREATS,
        OWN_THREATS + threat_kinds(position, !us),
        OWN_THREATS + OPPOSING_THREATS + (position.empty_count() / 16).min(ROOMS - 1),
    ]
}

/// Numbers the last move (`back` 0) and the one before it, in each situation.
#[inline(always)]
pub fn recent_move(situation: usize, back: usize) -> usize {
    2 * situation + back
}

/// The board cut into tiles of about five cells a side, alike under every symmetry.
///
/// A tile's sum always fits in 16 bits, and the network sees the same scale on any board. A move
/// reaches five cells each way, so it changes at most three tiles across and three down.
pub struct Tiling {
    pub columns: usize,
    pub rows: usize,
    /// The tile of each cell. Both are in reading order.
    pub tiles: Vec<u16>,
}

impl Tiling {
    pub fn new(size: Size) -> Self {
        let across = bands(size.width());
        let down = bands(size.height());
        let count = |bands: &[usize]| bands[bands.len() - 1] + 1;
        let columns = count(&across);
        let tile = |x: u8, y: u8| down[usize::from(y)] * columns + across[usize::from(x)];
        Self {
            columns,
            rows: count(&down),
            tiles: size.points().map(|at| tile(at.x, at.y) as u16).collect(),
        }
    }

    pub fn count(&self) -> usize {
        self.columns * self.rows
    }
}

/// The band of each cell along one side of the board. There are at least three.
fn bands(side: usize) -> Vec<usize> {
    let fives = (side / 5).max(3);
    // An odd side has a middle cell, which needs a middle band.
    let count = fives - usize::from(side % 2 == 1 && fives.is_multiple_of(2));
    let from_start = |at: usize| (2 * at + 1) * count / (2 * side);
    let band = |at: usize| {
        if 2 * at < side {
            from_start(at)
        } else {
            count - 1 - from_start(side - 1 - at)
        }
    };
    (0..side).map(band).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bands_are_symmetric_narrow_and_few_within_a_move_s_reach() {
        for side in 5..=100 {
            let bands = bands(side);
            let last = bands[side - 1];
            assert!(last >= 2 && bands.is_sorted(), "{side}");
            assert!((0..side).all(|at| bands[at] + bands[side - 1 - at] == last));
            assert!(bands.chunk_by(usize::eq).all(|band| band.len() <= 8));
            // The three bands that the accumulator saves around a move hold all that it reaches.
            for at in 0..side {
                let first = bands[at].clamp(1, last - 1) - 1;
                let reach = [at.saturating_sub(5), (at + 5).min(side - 1)];
                assert!(
                    reach
                        .iter()
                        .all(|&end| (first..first + 3).contains(&bands[end]))
                );
            }
        }
    }
}
