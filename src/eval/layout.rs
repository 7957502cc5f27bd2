//! Where each weight of the linear model and of the version 1 network lies in its flat array, and
//! which weights a position selects.
//!
//! The evaluators and the trainer both index through here, so they cannot disagree.
//! Changing anything in this file changes the format of weights files.

use crate::{
    patterns::{Class, Code, Geometry, Position, Shape, Threat},
    rules::Colour,
};

/// The linear model: weights for each cell's combination of four line classes.
pub mod linear {
    use super::*;

    /// Values are stored in this many parts of a score point.
    pub const VALUE_PARTS: i32 = 8;
    /// Each side's threats are one bit each for `Foul` to `OpenFour`; the mover never has the last.
    pub const STANDINGS: usize = 1 << 11;

    pub const VALUES: usize = 0;
    pub const STANDING: usize = VALUES + 2 * Code::LIMIT * 2;
    pub const POLICY: usize = STANDING + 2 * STANDINGS;
    pub const RECENCY: usize = POLICY + SITUATIONS * 2 * 2 * Code::LIMIT;
    pub const LEN: usize = RECENCY + SITUATIONS * 2 * Geometry::OFFSET_KINDS;

    /// Moves are rated apart when the opponent threatens nothing, a four-three, and an open four.
    pub const SITUATIONS: usize = 3;

    pub fn situation(position: &Position) -> usize {
        if position.has(!position.to_move(), Threat::OpenFour) {
            2
        } else {
            position.is_threatened().into()
        }
    }

    /// What a cell with this code for `colour` adds to the mover's score. `waiting` says that
    /// `colour` is not the mover.
    pub fn value(colour: Colour, code: usize, waiting: bool) -> usize {
        VALUES + (colour.index() * Code::LIMIT + code) * 2 + usize::from(waiting)
    }

    /// A bit for each kind of threat that `colour` has at hand.
    #[inline(always)]
    pub fn threat_kinds(position: &Position, colour: Colour) -> usize {
        use Threat::*;
        let mut bits = 0;
        for threat in [OpenFour, FourThree, Four, DoubleThree, Three, Foul] {
            bits = bits << 1 | usize::from(position.has(colour, threat));
        }
        bits
    }

    /// The term for which kinds of threat each side has at hand.
    pub fn standing(position: &Position) -> usize {
        let us = position.to_move();
        let kinds = threat_kinds(position, us) & 31 | threat_kinds(position, !us) << 5;
        STANDING + us.index() * STANDINGS + kinds
    }

    /// The start of the ratings, by code, for what a move makes or, if `defence`, what it spoils.
    pub fn policy(situation: usize, mover: Colour, defence: bool) -> usize {
        POLICY + ((situation * 2 + mover.index()) * 2 + usize::from(defence)) * Code::LIMIT
    }

    /// The start of the ratings, by offset kind, for nearness to the last move (0) or the one before (1).
    pub fn recency(situation: usize, back: usize) -> usize {
        RECENCY + (situation * 2 + back) * Geometry::OFFSET_KINDS
    }
}

/// The version 1 network, which corrects a linear model.
///
/// ```text
/// a line      its segment's vector + its class pair's vector, WIDTH numbers from each colour's view
/// a cell      clip(bias + its four lines), the mover's view first           CELL numbers
/// a region    the sum of its empty cells, the board being cut 3 x 3        CELL numbers
/// value       relu(region x matrix) summed over the regions, joined with
///             the whole board's sum -> HIDDEN -> 1
/// policy      a cell's numbers . a vector chosen by the situation
/// ```
pub mod network {
    use super::*;

    pub const WIDTH: usize = 16;
    pub const CELL: usize = 2 * WIDTH;
    pub const REGIONS: usize = 9;
    /// Corners share one matrix, edges another, and the centre has its own. That, and mirror
    /// segments sharing a vector, makes the network the same under every symmetry.
    pub const REGION_KINDS: [usize; REGIONS] = [0, 1, 0, 1, 2, 1, 0, 1, 0];
    pub const REGION_OUT: usize = 16;
    pub const JOINED: usize = REGION_OUT + CELL;
    pub const HIDDEN: usize = 32;

    /// The integer that stands for 1 in vectors, activations and biases. Cells clip at `CLIP`.
    pub const ONE: i32 = 128;
    pub const CLIP: i16 = 2 * ONE as i16;
    /// The integer that stands for 1 in matrices.
    pub const MATRIX_ONE: i32 = 1 << MATRIX_SHIFT;
    pub const MATRIX_SHIFT: i32 = 10;

    /// By colour and segment. Outside renju the two colours hold the same vectors.
    pub const SEGMENTS: usize = 0;
    /// By colour, own class and opposing class.
    pub const PAIRS: usize = SEGMENTS + 2 * Shape::SEGMENTS * WIDTH;
    pub const CELL_BIAS: usize = PAIRS + 2 * Class::COUNT * Class::COUNT * WIDTH;
    /// One head for each colour to move.
    pub const HEADS: usize = CELL_BIAS + 2 * WIDTH;
    pub const LEN: usize = HEADS + 2 * head::LEN;

    /// Offsets within a head. A matrix is stored input by input, and followed by its biases.
    pub mod head {
        use super::*;

        pub const REGION: usize = 0;
        pub const REGION_LEN: usize = (CELL + 1) * REGION_OUT;
        pub const HIDDEN_LAYER: usize = REGION + 3 * REGION_LEN;
        pub const OUTPUT: usize = HIDDEN_LAYER + (JOINED + 1) * HIDDEN;
        pub const POLICY: usize = OUTPUT + HIDDEN;
        pub const LEN: usize = POLICY + linear::SITUATIONS * CELL;
    }

    pub fn segment(colour: Colour, segment: usize) -> usize {
        SEGMENTS + (colour.index() * Shape::SEGMENTS + segment) * WIDTH
    }

    pub fn pair(colour: Colour, classes: [Class; 2]) -> usize {
        let own = classes[colour.index()] as usize;
        let other = classes[(!colour).index()] as usize;
        PAIRS + ((colour.index() * Class::COUNT + own) * Class::COUNT + other) * WIDTH
    }

    pub fn cell_bias(colour: Colour) -> usize {
        CELL_BIAS + colour.index() * WIDTH
    }

    pub fn head(mover: Colour) -> usize {
        HEADS + mover.index() * head::LEN
    }

    /// The region of each cell, in reading order.
    pub fn regions(size: crate::rules::Size) -> impl Iterator<Item = u8> {
        let third = |at: u8, side: usize| {
            let outer = (side + 1) / 3;
            u8::from(usize::from(at) >= outer) + u8::from(usize::from(at) >= side - outer)
        };
        size.points()
            .map(move |point| third(point.y, size.height()) * 3 + third(point.x, size.width()))
    }
}
