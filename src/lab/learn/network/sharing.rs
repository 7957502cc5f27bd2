//! How the trained parameters add up to a side's weights.
//!
//! ```text
//! a weight   =  the starting weights'  +  the trunk's  +  its variant's
//! a segment  +=  five factors, each shared with the segments that are like it in one way
//! ```
//!
//! The trunk learns from the games of every rule. A variant, such as renju as black sees it, learns
//! only from its own, and slowly. Trained parameters decay to zero, and so to the starting weights.
//! Most segments are seldom seen: their own part decays fast, and they fall back on their factors.

use std::collections::HashMap;

use rand::Rng;
use rayon::prelude::*;

use super::row::FloatRow;
use crate::{
    eval::network::layout::{Block, ROWS, SEGMENTS, WIDTH},
    lab::learn::{model::Group, params::network::*},
    patterns::Shape,
    rules::Rule,
};

/// Freestyle, standard, renju for black, renju for white, and caro.
const VARIANTS: usize = 5;
const FACTORS_EACH: usize = 5;

pub fn blocks() -> impl Iterator<Item = Block> {
    KINDS.into_iter().map(|(block, _)| block)
}

fn variant(rule: Rule, side: usize) -> usize {
    match rule {
        Rule::Freestyle => 0,
        Rule::Standard => 1,
        Rule::Renju => 2 + side,
        Rule::Caro | Rule::CaroExact => 4,
    }
}

/// The trunk is the rows of the layout and then the factors. Each variant follows it, with the
/// same but for the segments.
pub struct Sharing {
    /// By segment, the trunk's rows of its factors.
    factors: Vec<[usize; FACTORS_EACH]>,
    trunk_rows: usize,
    /// The trunk's rows with a variant's added, or their slopes.
    scratch: Vec<FloatRow>,
}

impl Sharing {
    pub fn new() -> Self {
        const OWN: usize = 1;
        const OPPOSING: usize = 2;
        let mut known = HashMap::new();
        let mut row = |way: u8, mut sides: [Vec<usize>; 2]| {
            sides.sort();
            let next = ROWS + known.len();
            *known.entry((way, sides)).or_insert(next)
        };
        let factors_of = |[left, right]: [Vec<usize>; 2]| {
            let cut = |keep: &dyn Fn(usize, usize) -> bool| {
                [&left, &right].map(|side| {
                    let kept = side
                        .iter()
                        .enumerate()
                        .take_while(|&(i, &cell)| keep(i, cell));
                    kept.map(|(_, &cell)| cell).collect()
                })
            };
            [
                // What each colour can use of the line, the nearest cells, and each side alone.
                row(0, cut(&|_, cell| cell != OPPOSING)),
                row(1, cut(&|_, cell| cell != OWN)),
                row(2, cut(&|distance, _| distance < 2)),
                row(3, [left.clone(), Vec::new()]),
                row(3, [right.clone(), Vec::new()]),
            ]
        };
        let factors = Shape::segment_sides().map(factors_of).collect();
        let trunk_rows = ROWS + known.len();
        Self {
            factors,
            trunk_rows,
            scratch: vec![FloatRow::ZERO; trunk_rows],
        }
    }

    /// How many parameters there are.
    pub fn len(&self) -> usize {
        self.variant_start(VARIANTS)
    }

    fn variant_start(&self, variant: usize) -> usize {
        (self.trunk_rows + variant * (self.trunk_rows - SEGMENTS.len)) * WIDTH
    }

    /// The trunk's parameters, kind by kind.
    fn kinds(&self) -> impl Iterator<Item = (std::ops::Range<usize>, ParameterKind)> {
        let rows = KINDS.into_iter().map(|(block, kind)| (block.rows(), kind));
        let rows = rows.chain([(ROWS..self.trunk_rows, FACTOR)]);
        rows.map(|(rows, kind)| (rows.start * WIDTH..rows.end * WIDTH, kind))
    }

    /// The trunk, and the variants of these sides of a rule.
    pub fn groups(&self, rule: Rule, sides: usize) -> Vec<Group> {
        let group = |(range, ParameterKind { rate, decay, .. })| Group { range, rate, decay };
        let mut groups: Vec<Group> = self.kinds().map(group).collect();
        for side in 0..sides {
            let shift = self.variant_start(variant(rule, side)) - SEGMENTS.len * WIDTH;
            groups.extend(self.kinds().skip(1).map(|(range, kind)| Group {
                range: range.start + shift..range.end + shift,
                rate: VARIANT_RATE * kind.rate,
                decay: VARIANT_DECAY * kind.decay,
            }));
        }
        groups
    }

    pub fn random_parameters(&self, rng: &mut impl Rng) -> Vec<f32> {
        let mut parameters = vec![0.0; self.len()];
        for (range, ParameterKind { start, .. }) in self.kinds() {
            parameters[range].fill_with(|| rng.random_range(start.0..=start.1));
        }
        parameters
    }

    /// Adds up one side's weights, on top of `base`.
    pub fn expand(
        &mut self,
        parameters: &[f32],
        (rule, side): (Rule, usize),
        base: &[FloatRow],
        weights: &mut [FloatRow],
    ) {
        let sums: &mut [f32] = bytemuck::cast_slice_mut(&mut self.scratch);
        sums.copy_from_slice(&parameters[..sums.len()]);
        let own = &parameters[self.trunk_rows * WIDTH..];
        let own = &own[variant(rule, side) * (self.trunk_rows - SEGMENTS.len) * WIDTH..];
        for (sum, own) in sums[SEGMENTS.len * WIDTH..].iter_mut().zip(own) {
            *sum += own;
        }
        let rows = weights.par_iter_mut().enumerate().with_min_len(1024);
        rows.for_each(|(row, weight)| {
            let mut sum = base[row];
            sum += &self.scratch[row];
            for &factor in self.factors.get(row).into_iter().flatten() {
                sum += &self.scratch[factor];
            }
            *weight = sum;
        });
    }

    /// The reverse, for slopes. `fill` writes those of the side's weights. The first side sets
    /// the trunk's slopes, and the second adds to them.
    pub fn fold(
        &mut self,
        (rule, side): (Rule, usize),
        fill: impl FnOnce(&mut [FloatRow]),
        slopes: &mut [f32],
    ) {
        let own = self.variant_start(variant(rule, side));
        let (weights, factors) = self.scratch.split_at_mut(ROWS);
        fill(weights);
        factors.fill(FloatRow::ZERO);
        for (segment, rows) in weights.iter().zip(&self.factors) {
            for row in rows {
                factors[row - ROWS] += segment;
            }
        }
        let found: &[f32] = bytemuck::cast_slice(&self.scratch);
        for (slope, found) in slopes.iter_mut().zip(found) {
            *slope = if side == 0 { *found } else { *slope + found };
        }
        let found = &found[SEGMENTS.len * WIDTH..];
        slopes[own..][..found.len()].copy_from_slice(found);
    }
}
