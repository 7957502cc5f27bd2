//! The quick and the refined ratings, forward and backward. Each is a softmax over the moves that
//! the search would list, and both are taught, since the search uses the quick ones alone near
//! its leaves.

use super::{
    cells::{ActiveCells, Lines},
    row::{FloatRow, Layers},
};
use crate::{
    eval::{
        layout::linear::situation,
        network::layout::{
            POLICY, POLICY_BIAS, RECENCY, REFINE, REFINE_BIAS, REFINE_CONTEXT, REFINE_OUTPUT,
            REFINED_MOVES, WIDTH, recent_move,
        },
    },
    lab::learn::params::network::POLICY_WEIGHT,
    patterns::{Cell, Geometry, Position},
};

#[derive(Clone, Copy)]
pub struct ListedMove {
    pub cell: Cell,
    /// The kind of its offset from the last move, and from the one before.
    offsets: [usize; 2],
    target: f32,
    /// The quick rating and the refined one, in logits.
    pub ratings: [f32; 2],
    slopes: [f32; 2],
}

struct Refinement {
    gain: FloatRow,
    layer: FloatRow,
}

/// One position's moves, the refined ones first.
#[derive(Default)]
pub struct PolicyPass {
    pub moves: Vec<ListedMove>,
    refinements: Vec<Refinement>,
}

impl PolicyPass {
    /// Lists the moves, with targets that add up to 1. Says whether the best move is among them.
    #[inline(always)]
    pub fn list(&mut self, position: &Position, good: &[(Cell, f32)]) -> bool {
        let recent = position.last_moves();
        let offsets = recent.map(|cell| position.geometry().offset_kind(cell));
        let entry = |cell| ListedMove {
            cell,
            offsets: [offsets[0](cell), offsets[1](cell)],
            target: good
                .iter()
                .find(|good| good.0 == cell)
                .map_or(0.0, |good| good.1),
            ratings: [0.0; 2],
            slopes: [0.0; 2],
        };
        self.moves.clear();
        match position.defences() {
            Some(defences) => self.moves.extend(defences.moves(position).map(entry)),
            None => self.moves.extend(position.candidates().map(entry)),
        }
        let is_listed = |&(best, _): &(Cell, f32)| self.moves.iter().any(|m| m.cell == best);
        if !good.first().is_some_and(is_listed) {
            return false;
        }
        let total: f32 = self.moves.iter().map(|listed| listed.target).sum();
        for listed in &mut self.moves {
            listed.target /= total;
        }
        true
    }

    /// Rates the moves, and returns the cross-entropies of the quick and the refined ratings.
    #[inline(always)]
    pub fn forward(
        &mut self,
        layers: &Layers,
        lines: Lines,
        cells: &mut ActiveCells,
        position: &Position,
        hidden: &FloatRow,
    ) -> [f32; 2] {
        let weights = layers.weights;
        let situation = situation(position);
        let vector = rating_vector(layers, situation, hidden);
        for listed in &mut self.moves {
            let features = &cells.get(lines, position, listed.cell).features;
            let mut rating = features.dot(&vector);
            for (back, offset) in listed.offsets.into_iter().enumerate() {
                rating += weights[RECENCY.start + recent_move(situation, back)].0[offset];
            }
            listed.ratings = [rating; 2];
        }
        if self.moves.len() > REFINED_MOVES {
            let best_first = |a: &ListedMove, b: &ListedMove| b.ratings[0].total_cmp(&a.ratings[0]);
            self.moves.select_nth_unstable_by(REFINED_MOVES, best_first);
        }

        let mut context = FloatRow::ZERO;
        layers.forward(REFINE_CONTEXT.start, hidden, &mut context);
        self.refinements.clear();
        for listed in self.moves.iter_mut().take(REFINED_MOVES) {
            let gain = cells.gain(lines, position, listed.cell);
            let mut layer = context;
            let features = &cells.get(lines, position, listed.cell).features;
            layers.forward(REFINE.start, features, &mut layer);
            layers.forward(REFINE.start + WIDTH, &gain, &mut layer);
            for row in refine_biases(situation, listed) {
                layer += &weights[row];
            }
            let layer = layer.relu();
            listed.ratings[1] += layer.dot(&weights[REFINE_OUTPUT.start + situation]);
            self.refinements.push(Refinement { gain, layer });
        }
        self.softmax()
    }

    /// Sets each move's slopes, and returns the two cross-entropies.
    #[inline(always)]
    fn softmax(&mut self) -> [f32; 2] {
        // Only differences matter, and these bounds keep the odds finite and normal.
        let ratings = self.moves.iter().map(|listed| listed.ratings[0]);
        let top = ratings.fold(f32::MIN, f32::max);
        let odds = |rating: f32| (rating - top).clamp(-30.0, 30.0).exp();
        let (mut totals, mut losses) = ([0.0; 2], [0.0; 2]);
        for (rank, listed) in self.moves.iter_mut().enumerate() {
            listed.slopes = [odds(listed.ratings[0]); 2];
            if rank < REFINED_MOVES {
                listed.slopes[1] = odds(listed.ratings[1]);
            }
            for stage in 0..2 {
                totals[stage] += listed.slopes[stage];
                losses[stage] += listed.target * (top - listed.ratings[stage]);
            }
        }
        for listed in &mut self.moves {
            for (slope, total) in listed.slopes.iter_mut().zip(totals) {
                *slope = POLICY_WEIGHT * (*slope / total - listed.target);
            }
        }
        [losses[0] + totals[0].ln(), losses[1] + totals[1].ln()]
    }

    /// Returns the slope of the hidden layer, and leaves that of each refined move's gain.
    #[inline(always)]
    pub fn backward(
        &mut self,
        layers: &mut Layers,
        lines: Lines,
        cells: &mut ActiveCells,
        position: &Position,
        hidden: &FloatRow,
    ) -> FloatRow {
        let situation = situation(position);
        let mut to_hidden = FloatRow::ZERO;
        let mut to_context = FloatRow::ZERO;
        for (listed, Refinement { gain, layer }) in self.moves.iter().zip(&mut self.refinements) {
            let mut to_layer = FloatRow::ZERO;
            let mut to_gain = FloatRow::ZERO;
            let output = REFINE_OUTPUT.start + situation;
            layers.backward_dot(output, layer, listed.slopes[1], &mut to_layer);
            let to_layer = to_layer.where_positive(layer);
            for row in refine_biases(situation, listed) {
                layers.slopes[row] += &to_layer;
            }
            to_context += &to_layer;
            let state = cells.get(lines, position, listed.cell);
            layers.backward(
                REFINE.start,
                &state.features,
                to_layer,
                &mut state.to_features,
            );
            layers.backward(REFINE.start + WIDTH, gain, to_layer, &mut to_gain);
            *gain = to_gain;
        }
        layers.backward(REFINE_CONTEXT.start, hidden, to_context, &mut to_hidden);

        let vector = rating_vector(layers, situation, hidden);
        let mut to_vector = FloatRow::ZERO;
        for listed in &self.moves {
            let slope = listed.slopes[0] + listed.slopes[1];
            let state = cells.get(lines, position, listed.cell);
            to_vector.add_scaled(slope, &state.features);
            state.to_features.add_scaled(slope, &vector);
            for (back, offset) in listed.offsets.into_iter().enumerate() {
                layers.slopes[RECENCY.start + recent_move(situation, back)].0[offset] += slope;
            }
        }
        layers.slopes[POLICY_BIAS.start + situation] += &to_vector;
        layers.backward(POLICY.start, hidden, to_vector, &mut to_hidden);
        to_hidden
    }

    /// After [`PolicyPass::backward`]: each refined move, and the slope of its gain.
    #[inline(always)]
    pub fn gain_slopes(&self) -> impl Iterator<Item = (Cell, &FloatRow)> {
        let refined = self.moves.iter().zip(&self.refinements);
        refined.map(|(listed, refinement)| (listed.cell, &refinement.gain))
    }
}

#[inline(always)]
fn rating_vector(layers: &Layers, situation: usize, hidden: &FloatRow) -> FloatRow {
    let mut vector = layers.weights[POLICY_BIAS.start + situation];
    layers.forward(POLICY.start, hidden, &mut vector);
    vector
}

#[inline(always)]
fn refine_biases(situation: usize, listed: &ListedMove) -> [usize; 2] {
    let first = |back| REFINE_BIAS.start + recent_move(situation, back) * Geometry::OFFSET_KINDS;
    [first(0) + listed.offsets[0], first(1) + listed.offsets[1]]
}
