//! The network evaluator.
//!
//! ```text
//! a line     its segment's row + its class pair's row       32 from each colour's view   cells.rs
//! a cell     bias + its four lines, clipped, and the
//!            first half times the second                   16 from each view
//! a tile     the sum of about 5x5 empty cells              32                     accumulator.rs
//! hidden     relu(tile x matrix) summed over the tiles,
//!            with the sum of all cells and the threats     32                           value.rs
//!   value, draw    hidden -> 32 -> 1 each
//!   rise, fall     the same two layers -> 1 each                                        swing.rs
//!   rating         a cell . (hidden x matrix)                                          policy.rs
//!   refinement     hidden, a cell, and what a stone there would change -> 32 -> 1
//! ```
//!
//! Mirror segments share a row and all tiles share a matrix, so it is the same under every symmetry.
//! The arithmetic is in integers and is written once, over [`Lanes`].

mod accumulator;
mod cells;
pub mod layout;
mod policy;
mod row;
mod side;
mod swing;
mod value;

use std::sync::Arc;

use accumulator::Accumulator;
use cells::CellLayer;
use policy::{PolicyHead, View};
use row::Row;
use side::Side;
use swing::SwingHead;
use value::ValueHead;

use super::{
    Estimate, Evaluator, Rated, Score,
    lanes::{Instructions, Lanes, with_lanes},
};
use crate::{
    patterns::Position,
    rules::{Colour, Rule, Size},
};

/// A network unpacked for one rule.
pub struct NetworkWeights {
    cells: CellLayer,
    /// By the colour to move.
    values: [ValueHead; 2],
    swings: [SwingHead; 2],
    policies: [PolicyHead; 2],
}

impl NetworkWeights {
    /// `sides` are the bytes of a weights file through which each colour sees the board.
    pub fn new(rule: Rule, sides: [&[u8]; 2], swings: [layout::SwingWeights; 2]) -> Self {
        let sides = sides.map(Side::new);
        Self {
            cells: CellLayer::new(rule, sides),
            values: Colour::BOTH.map(|mover| ValueHead::new(sides[mover.index()], mover)),
            swings: swings.each_ref().map(SwingHead::new),
            policies: sides.map(PolicyHead::new),
        }
    }
}

pub struct Network {
    weights: Arc<NetworkWeights>,
    state: Incremental,
    instructions: Instructions,
}

struct Incremental {
    accumulator: Accumulator,
    /// The hidden layer last worked out, and its position's hash. A position that has been
    /// evaluated is usually rated next.
    hidden: Option<(u64, Row)>,
}

impl Incremental {
    #[inline(always)]
    fn hidden(
        &mut self,
        lanes: impl Lanes,
        weights: &NetworkWeights,
        position: &mut Position,
    ) -> Row {
        let hidden = match self.hidden {
            Some((hash, hidden)) if hash == position.hash() => hidden,
            _ => {
                let tiles = self.accumulator.catch_up(lanes, &weights.cells, position);
                weights.values[position.to_move().index()].hidden(lanes, tiles, position)
            }
        };
        self.hidden = Some((position.hash(), hidden));
        hidden
    }

    #[inline(always)]
    fn layers(
        &mut self,
        lanes: impl Lanes,
        weights: &NetworkWeights,
        position: &mut Position,
    ) -> [Row; 2] {
        let hidden = self.hidden(lanes, weights, position);
        weights.values[position.to_move().index()].layers(lanes, hidden)
    }

    #[inline(always)]
    fn view<'a>(
        &'a mut self,
        lanes: impl Lanes,
        weights: &'a NetworkWeights,
        position: &'a mut Position,
    ) -> View<'a> {
        let hidden = self.hidden(lanes, weights, position);
        View {
            position,
            cells: &weights.cells,
            hidden,
            features: self.accumulator.features(),
        }
    }
}

impl Network {
    pub fn new(weights: Arc<NetworkWeights>, size: Size) -> Self {
        Self {
            weights,
            state: Incremental {
                accumulator: Accumulator::new(size),
                hidden: None,
            },
            instructions: Instructions::fastest(),
        }
    }

    #[cfg(test)]
    pub fn using(self, instructions: Instructions) -> Self {
        Self {
            instructions,
            ..self
        }
    }

    /// What the swing is worked out from, for fitting it.
    #[cfg(feature = "cli")]
    pub fn swing_inputs(&mut self, position: &mut Position) -> [i16; layout::SWING_INPUTS] {
        let weights = &*self.weights;
        let state = &mut self.state;
        let layers =
            with_lanes!(self.instructions, lanes => state.layers(lanes, weights, position));
        let mut inputs = [layout::ONE as i16; layout::SWING_INPUTS];
        inputs[..2 * layout::WIDTH].copy_from_slice(bytemuck::cast_slice(&layers));
        inputs
    }
}

impl Evaluator for Network {
    fn load(&mut self, position: &Position) {
        self.state.accumulator.load(&self.weights.cells, position);
        self.state.hidden = None;
    }

    fn evaluate(&mut self, position: &mut Position) -> Score {
        self.estimate(position).score
    }

    fn estimate(&mut self, position: &mut Position) -> Estimate {
        let weights = &*self.weights;
        let state = &mut self.state;
        let us = position.to_move().index();
        with_lanes!(self.instructions, lanes => {
            let layers = state.layers(lanes, weights, position);
            Estimate {
                score: weights.values[us].score(lanes, layers),
                swing: weights.swings[us].swing(lanes, layers),
            }
        })
    }

    /// As the training games went.
    fn draw_chance(&mut self, position: &mut Position) -> Option<f32> {
        let weights = &*self.weights;
        let state = &mut self.state;
        let head = &weights.values[position.to_move().index()];
        let logit = with_lanes!(self.instructions, lanes => {
            head.draw_logit(lanes, state.layers(lanes, weights, position))
        });
        Some(1.0 / (1.0 + (-logit).exp()))
    }

    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]) {
        let weights = &*self.weights;
        let state = &mut self.state;
        let head = &weights.policies[position.to_move().index()];
        with_lanes!(self.instructions, lanes => {
            head.rate(lanes, state.view(lanes, weights, position), moves)
        });
    }

    fn refine(&mut self, position: &mut Position, moves: &mut [Rated]) {
        let weights = &*self.weights;
        let state = &mut self.state;
        let head = &weights.policies[position.to_move().index()];
        with_lanes!(self.instructions, lanes => {
            head.refine(lanes, state.view(lanes, weights, position), moves)
        });
    }
}
