//! Training the network. [`crate::eval::network`] draws it, and the files here match those there.

mod blank;
mod cells;
mod expanded;
mod learner;
mod policy;
mod row;
mod sharing;
#[cfg(test)]
mod tests;
mod value;

use expanded::{Expanded, sides};
use learner::Learner;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use row::FloatRow;
use sharing::Sharing;

use super::{
    dataset::Batch,
    model::{Gradient, Group, Loss, Model},
    samples::{Replayer, Selection},
};
use crate::{
    eval::{
        StoredNetwork, Weights,
        network::layout::{CELL_BIAS, ROWS, WIDTH},
    },
    rules::Rule,
};

type ByRule<T> = [T; Rule::ALL.len()];

pub struct NetworkModel {
    /// The linear evaluator is copied from these.
    from: ByRule<Weights>,
    /// Their networks' sides in floats, or zeros in a fit from nothing.
    bases: ByRule<Vec<FloatRow>>,
    carries_on: bool,
    sharing: Sharing,
    groups: ByRule<Vec<Group>>,
    expanded: Expanded,
    threads: Vec<(Replayer, Learner)>,
    slopes: Vec<f32>,
}

impl NetworkModel {
    /// With `carries_on`, each of `from` must have a network of this version.
    pub fn new(from: ByRule<Weights>, carries_on: bool, lambda: f32, threads: usize) -> Self {
        let base = |from: &Weights| match from.stored_network() {
            Some(StoredNetwork::V3(numbers)) if carries_on => to_floats(&numbers),
            _ => bytemuck::zeroed_vec(ROWS),
        };
        let sharing = Sharing::new();
        let thread = |_| (Replayer::new(lambda, Selection::Searched), Learner::new());
        Self {
            bases: from.each_ref().map(base),
            from,
            carries_on,
            groups: Rule::ALL.map(|rule| sharing.groups(rule, sides(rule))),
            expanded: Expanded::new(),
            threads: (0..threads).map(thread).collect(),
            slopes: vec![0.0; sharing.len()],
            sharing,
        }
    }

    fn expand(&mut self, parameters: &[f32], rule: Rule) {
        self.expanded.rule = rule;
        let base = &self.bases[rule as usize];
        for side in 0..sides(rule) {
            // Weights of another rule may have fewer sides, or more.
            let base = &base[(side * ROWS).min(base.len() - ROWS)..];
            let weights = self.expanded.stored(side);
            self.sharing.expand(parameters, (rule, side), base, weights);
            self.expanded.unpack(side);
        }
    }

    /// Collects what the threads have learned, and clears it from them.
    fn gradient(&mut self) -> Gradient<'_> {
        const SLICE: usize = 1024;
        let rule = self.expanded.rule;
        let mut loss = Loss::default();
        for (_, learner) in &mut self.threads {
            loss += std::mem::take(&mut learner.loss);
        }
        let ((_, first), others) = self.threads.split_first_mut().expect("there is a thread");
        for side in 0..sides(rule) {
            for (_, other) in others.iter_mut() {
                let sums = first.slopes[self.expanded.sloped(side)].par_iter_mut();
                let parts = sums.zip(&mut other.slopes[self.expanded.sloped(side)]);
                parts.with_min_len(SLICE).for_each(|(sum, part)| {
                    *sum += &std::mem::replace(part, FloatRow::ZERO);
                });
            }
            let pack =
                |rows: &mut [FloatRow]| self.expanded.pack_slopes(side, &mut first.slopes, rows);
            self.sharing.fold((rule, side), pack, &mut self.slopes);
        }
        Gradient {
            loss,
            groups: &self.groups[rule as usize],
            slopes: &self.slopes,
        }
    }
}

impl Model for NetworkModel {
    fn version(&self) -> u16 {
        2
    }

    fn batch_size(&self) -> usize {
        256
    }

    fn first_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<f32> {
        if self.carries_on {
            vec![0.0; self.sharing.len()]
        } else {
            self.sharing.random_parameters(rng)
        }
    }

    fn measure(&mut self, parameters: &[f32], batch: &Batch) -> Gradient<'_> {
        self.expand(parameters, batch.rule);
        // Each thread has a fixed share, so that the sums are the same on every run.
        let count = self.threads.len();
        let model = &self.expanded;
        let threads = self.threads.par_iter_mut().enumerate();
        threads.for_each(|(index, (replayer, learner))| {
            for &replay in batch.replays.iter().skip(index).step_by(count) {
                replayer.replay(batch.rule, replay, |position, target| {
                    learner.learn(model, position, target);
                });
            }
        });
        self.gradient()
    }

    fn weights(&mut self, parameters: &[f32], rule: Rule) -> Weights {
        self.expand(parameters, rule);
        let mut numbers = Vec::new();
        for side in 0..sides(rule) {
            let rows = self.expanded.stored(side);
            blank::make_whole(&mut rows[CELL_BIAS.start]);
            for block in sharing::blocks() {
                let weights = rows[block.rows()].iter().flat_map(|row| row.0);
                numbers.extend(weights.map(|weight| (weight * block.one as f32).round() as i16));
            }
        }
        let linear = self.from[rule as usize].linear_numbers();
        Weights::new(rule, &linear, Some(StoredNetwork::V3(numbers)))
    }
}

fn to_floats(numbers: &[i16]) -> Vec<FloatRow> {
    let mut rows = Vec::new();
    for side in numbers.as_chunks::<WIDTH>().0.chunks(ROWS) {
        for block in sharing::blocks() {
            let float = |number: i16| f32::from(number) / block.one as f32;
            rows.extend(
                side[block.rows()]
                    .iter()
                    .map(|row| FloatRow(row.map(float))),
            );
        }
    }
    rows
}
