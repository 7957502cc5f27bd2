//! One position's loss and gradient.
//!
//! The inputs are so sparse that a tensor library would spend its time gathering, so the backward
//! pass is written out, and a test holds it equal to numerical differences.

use bytemuck::Zeroable;

use super::{
    cells::ActiveCells,
    expanded::Expanded,
    policy::PolicyPass,
    row::{FloatRow, Layers},
    value::{Tile, ValuePass},
};
use crate::{
    eval::{
        lanes::{Instructions, Lanes, with_lanes},
        network::layout::Tiling,
    },
    lab::learn::{
        model::{Loss, Miss},
        params::network::{DRAW_WEIGHT, POLICY_WEIGHT},
        samples::Target,
    },
    patterns::Position,
    rules::Size,
};

/// What the network made of one position.
#[cfg_attr(not(test), allow(dead_code))]
pub struct Outputs {
    pub value_logit: f32,
    pub draw_logit: f32,
    /// The weighted sum of the losses, which is what the slopes are of.
    pub objective: f32,
}

/// One thread's sums over its part of a batch.
pub struct Learner {
    /// Laid out as [`Expanded::rows`].
    pub slopes: Vec<FloatRow>,
    pub loss: Loss,
    pub instructions: Instructions,
    pub policy: PolicyPass,
    cells: ActiveCells,
    tiles: Vec<Tile>,
    tilings: Vec<(Size, Tiling)>,
}

impl Learner {
    pub fn new() -> Self {
        Self {
            slopes: bytemuck::zeroed_vec(Expanded::len()),
            loss: Loss::default(),
            instructions: Instructions::fastest(),
            policy: PolicyPass::default(),
            cells: ActiveCells::new(),
            tiles: Vec::new(),
            tilings: Vec::new(),
        }
    }

    pub fn learn(&mut self, model: &Expanded, position: &mut Position, target: Target) -> Outputs {
        position.mark_candidates();
        // The same code each time, which the compiler may vectorise as widely as the lanes allow.
        with_lanes!(self.instructions, _lanes => self.both_passes(model, position, target))
    }

    #[inline(always)]
    fn both_passes(&mut self, model: &Expanded, position: &Position, target: Target) -> Outputs {
        let us = position.to_move();
        let size = position.geometry().size();
        let known = self.tilings.iter().position(|(known, _)| *known == size);
        let index = known.unwrap_or(self.tilings.len());
        if known.is_none() {
            self.tilings.push((size, Tiling::new(size)));
        }
        let tiling = &self.tilings[index].1;
        let lines = model.lines(us);
        let side = model.side(us);
        let cells = &mut self.cells;
        let tiles = &mut self.tiles;
        let mut layers = Layers {
            weights: &model.rows[side..],
            transposed: &model.transposed[side..],
            slopes: &mut self.slopes[side..],
        };

        cells.begin(lines);
        tiles.clear();
        tiles.resize(tiling.count(), Tile::zeroed());
        // Every other cell has no stone on its lines, and so adds nothing.
        for cell in position.candidates() {
            let tile = &mut tiles[usize::from(tiling.tiles[cell.index()])];
            tile.sum += &cells.get(lines, position, cell).features;
            tile.is_active = true;
        }
        let pass = ValuePass::forward(&layers, tiles, position);
        let value = Miss::new(pass.value_logit, target.value);
        let draw = Miss::new(pass.draw_logit, target.drawn.into());
        let mut objective = value.loss + DRAW_WEIGHT * draw.loss;
        self.loss.value += f64::from(value.loss);
        self.loss.values += 1;

        let policy = &mut self.policy;
        let hidden = &pass.hidden;
        let mut to_hidden = FloatRow::ZERO;
        let has_policy = policy.list(position, target.moves);
        if has_policy {
            let [quick, refined] = policy.forward(&layers, lines, cells, position, hidden);
            objective += POLICY_WEIGHT * (quick + refined);
            self.loss.policy += f64::from(refined);
            self.loss.policies += 1;
            to_hidden = policy.backward(&mut layers, lines, cells, position, hidden);
        }
        let to_outputs = [value.slope, DRAW_WEIGHT * draw.slope];
        pass.backward(&mut layers, tiles, to_outputs, to_hidden);
        for cell in position.candidates() {
            let tile = &tiles[usize::from(tiling.tiles[cell.index()])];
            cells.get(lines, position, cell).to_features += &tile.to_sum;
        }
        for (cell, to_gain) in policy.gain_slopes().filter(|_| has_policy) {
            cells.gain_backward(lines, position, cell, to_gain, &mut self.slopes);
        }
        cells.backward(lines, position, &mut self.slopes);
        Outputs {
            value_logit: pass.value_logit,
            draw_logit: pass.draw_logit,
            objective,
        }
    }
}
