//! Move ratings: a quick one for every move, and a second look at the best few.

use super::{
    cells::{CellLayer, facing},
    layout::{self, MATRIX_ONE, ONE, REFINED_MOVES, WIDTH},
    row::{Matrix, Row},
    side::Side,
};
use crate::{
    eval::{
        RATING_PER_LOGIT, Rated,
        lanes::Lanes,
        layout::linear::{SITUATIONS, situation},
    },
    patterns::{Cell, Geometry, Position},
};

/// Keeps a rating and its bonuses within their 16 bits, whatever the weights.
const MAX_RATING: i32 = 100 * RATING_PER_LOGIT;

pub struct PolicyHead {
    policy: Matrix<1>,
    policy_bias: [Row; SITUATIONS],
    recency: [[i16; WIDTH]; layout::RECENCY.len],
    refine_context: Matrix<1>,
    refine: Matrix<2>,
    refine_bias: [Row; layout::REFINE_BIAS.len],
    refine_output: [Row; SITUATIONS],
}

impl PolicyHead {
    pub fn new(side: Side) -> Self {
        Self {
            policy: Matrix::new(&side.matrix(layout::POLICY)),
            policy_bias: side.rows(layout::POLICY_BIAS),
            recency: std::array::from_fn(|row| side.numbers(layout::RECENCY.start + row)),
            refine_context: Matrix::new(&side.matrix(layout::REFINE_CONTEXT)),
            refine: Matrix::new(&side.matrix(layout::REFINE)),
            refine_bias: side.rows(layout::REFINE_BIAS),
            refine_output: side.rows(layout::REFINE_OUTPUT),
        }
    }

    /// Rates each cell by its features, with weights that the whole board chooses: whether this is
    /// a time to attack or to defend cannot be seen from the cell.
    #[inline(always)]
    pub fn rate(&self, lanes: impl Lanes, view: View, moves: &mut [Rated]) {
        const SHIFT: u32 = (ONE * ONE / RATING_PER_LOGIT).ilog2();
        let position = view.position;
        let situation = situation(view.position);
        let weights = self.policy.times(lanes, &[view.hidden]);
        let weights = weights.add_saturating(lanes, self.policy_bias[situation]);
        let weights = facing(position.to_move(), &weights);
        let recency = &self.recency[layout::recent_move(situation, 0)..][..2];
        let [last, own_last] = position.last_moves();
        let geometry = position.geometry();
        let offsets = [geometry.offset_kind(last), geometry.offset_kind(own_last)];
        for rated in moves {
            let cell = rated.cell();
            let features = view.features[cell.index()];
            let nearness = i32::from(recency[0][offsets[0](cell) % WIDTH])
                + i32::from(recency[1][offsets[1](cell) % WIDTH]);
            let rating = (features.dot(lanes, weights) + nearness * ONE) >> SHIFT;
            *rated = Rated::new(cell, rating.clamp(-MAX_RATING, MAX_RATING));
        }
    }

    /// Corrects the best rated moves by what each would do to the cells on its lines, which is
    /// where its follow-ups lie. The moves are reordered.
    #[inline(always)]
    pub fn refine(&self, lanes: impl Lanes, view: View, moves: &mut [Rated]) {
        const SHIFT: u32 = (ONE * MATRIX_ONE / RATING_PER_LOGIT).ilog2();
        let position = view.position;
        let situation = situation(view.position);
        let us = position.to_move();
        let context = self.refine_context.times(lanes, &[view.hidden]);
        for rank in 0..REFINED_MOVES.min(moves.len()) {
            let best = Rated::place_of_best(&moves[rank..]).unwrap_or(0);
            moves.swap(rank, rank + best);
            let cell = moves[rank].cell();

            let features = view.features[cell.index()];
            let gain = [
                view.gain::<0>(lanes, cell),
                view.gain::<1>(lanes, cell),
                view.gain::<2>(lanes, cell),
                view.gain::<3>(lanes, cell),
            ];
            let gain = gain[0]
                .add(lanes, gain[1])
                .add(lanes, gain[2].add(lanes, gain[3]));
            let inputs = [facing(us, &features), facing(us, &gain)];
            let mut layer = self
                .refine
                .times(lanes, &inputs)
                .add_saturating(lanes, context);
            for (back, recent) in position.last_moves().into_iter().enumerate() {
                let first = layout::recent_move(situation, back) * Geometry::OFFSET_KINDS;
                let kind = position.geometry().offset_kind(recent)(cell);
                layer = layer.add_saturating(lanes, self.refine_bias[first + kind]);
            }
            let correction = layer.relu(lanes).dot(lanes, self.refine_output[situation]) >> SHIFT;
            let correction = correction.clamp(-MAX_RATING, MAX_RATING);
            moves[rank] = Rated::new(cell, moves[rank].rating() + correction);
        }
    }
}

/// A position as the lower layers see it.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub position: &'a Position,
    pub cells: &'a CellLayer,
    /// By cell.
    pub features: &'a [Row],
    pub hidden: Row,
}

impl View<'_> {
    /// What a stone on `cell` would add to the features of the cells on one of its lines.
    #[inline(always)]
    fn gain<const DIRECTION: usize>(&self, lanes: impl Lanes, cell: Cell) -> Row {
        let features_of = self.cells.features(lanes);
        let mut gain = Row::ZERO;
        for (other, new) in self.position.preview(cell, DIRECTION) {
            let mut shapes = self.position.spot(other).shapes;
            shapes[DIRECTION] = new;
            let change = features_of(shapes).subtract(lanes, self.features[other.index()]);
            gain = gain.add(lanes, change);
        }
        gain
    }
}
