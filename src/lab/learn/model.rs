//! What the optimiser needs of an evaluator that can be trained.

use std::ops::{AddAssign, Range};

use rand_chacha::ChaCha8Rng;

use super::dataset::Batch;
use crate::{eval::Weights, rules::Rule};

pub trait Model: Send {
    /// The version of its checkpoints, which stands for the order of its parameters.
    fn version(&self) -> u16;

    /// Replays in a batch. Each gives about five positions.
    fn batch_size(&self) -> usize;

    fn first_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<f32>;

    /// Sums the loss and its gradient over a batch, on the threads of the current pool.
    fn measure(&mut self, parameters: &[f32], batch: &Batch) -> Gradient<'_>;

    /// Rounds the model to a weights file.
    fn weights(&mut self, parameters: &[f32], rule: Rule) -> Weights;
}

pub struct Gradient<'a> {
    pub loss: Loss,
    /// The parameters that the batch bears on. The slopes of the others mean nothing.
    pub groups: &'a [Group],
    pub slopes: &'a [f32],
}

/// Parameters that are trained alike.
#[derive(Clone)]
pub struct Group {
    pub range: Range<usize>,
    /// A factor on the learning rate.
    pub rate: f32,
    pub decay: f32,
}

/// Cross-entropies summed over some positions.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Loss {
    pub value: f64,
    pub policy: f64,
    pub values: u64,
    pub policies: u64,
}

impl Loss {
    pub fn means(&self) -> [f64; 2] {
        [
            self.value / self.values.max(1) as f64,
            self.policy / self.policies.max(1) as f64,
        ]
    }
}

impl AddAssign for Loss {
    fn add_assign(&mut self, other: Self) {
        self.value += other.value;
        self.policy += other.policy;
        self.values += other.values;
        self.policies += other.policies;
    }
}

/// How far a logit is from a chance.
pub struct Miss {
    /// The cross-entropy, less its least possible value.
    pub loss: f32,
    /// Its slope with respect to the logit.
    pub slope: f32,
}

impl Miss {
    pub fn new(logit: f32, chance: f32) -> Self {
        let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
        let surprise = |chance: f32| -chance * chance.max(1e-9).ln();
        Self {
            loss: softplus - chance * logit - surprise(chance) - surprise(1.0 - chance),
            slope: 1.0 / (1.0 + (-logit).exp()) - chance,
        }
    }
}
