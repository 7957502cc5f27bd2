//! Training the linear evaluator.

mod checkpoint_v1;
mod gradient;
mod sharing;

pub use checkpoint_v1::network_in_checkpoint;
use gradient::LinearLearner;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use sharing::LinearSharing;

use super::{
    dataset::Batch,
    model::{Gradient, Group, Loss, Model},
    samples::{Replayer, Selection},
};
use crate::{
    eval::{Weights, layout::linear},
    rules::Rule,
};

struct Thread {
    replayer: Replayer,
    learner: LinearLearner,
    slopes: Vec<f32>,
}

pub struct LinearModel {
    rule: Rule,
    /// The network is copied from these, and with `carries_on` the fit starts from them.
    from: Weights,
    carries_on: bool,
    sharing: LinearSharing,
    groups: Vec<Group>,
    weights: Vec<f32>,
    threads: Vec<Thread>,
}

impl LinearModel {
    pub fn new(rule: Rule, from: Weights, carries_on: bool, lambda: f32, threads: usize) -> Self {
        let sharing = LinearSharing::new(rule);
        let thread = |_| Thread {
            replayer: Replayer::new(lambda, Selection::Played),
            learner: LinearLearner::new(),
            slopes: vec![0.0; sharing.len()],
        };
        Self {
            rule,
            from,
            carries_on,
            groups: sharing.groups(),
            weights: vec![0.0; linear::LEN],
            threads: (0..threads).map(thread).collect(),
            sharing,
        }
    }
}

impl Model for LinearModel {
    fn version(&self) -> u16 {
        1
    }

    fn batch_size(&self) -> usize {
        384
    }

    fn first_parameters(&self, _: &mut ChaCha8Rng) -> Vec<f32> {
        if self.carries_on {
            self.sharing.import(&self.from.linear_numbers())
        } else {
            vec![0.0; self.sharing.len()]
        }
    }

    fn measure(&mut self, parameters: &[f32], batch: &Batch) -> Gradient<'_> {
        self.sharing.expand(parameters, &mut self.weights);
        let count = self.threads.len();
        let work = |(index, thread): (usize, &mut Thread)| {
            for &replay in batch.replays.iter().skip(index).step_by(count) {
                let replayer = &mut thread.replayer;
                replayer.replay(self.rule, replay, |position, target| {
                    thread.learner.learn(&self.weights, position, target);
                });
            }
            thread.slopes.fill(0.0);
            self.sharing
                .fold(&mut thread.learner.gradient, &mut thread.slopes);
        };
        self.threads.par_iter_mut().enumerate().for_each(work);

        let mut loss = Loss::default();
        for thread in &mut self.threads {
            loss += std::mem::take(&mut thread.learner.loss);
        }
        let (first, others) = self.threads.split_first_mut().expect("there is a thread");
        for other in others {
            for (sum, part) in first.slopes.iter_mut().zip(&other.slopes) {
                *sum += part;
            }
        }
        Gradient {
            loss,
            groups: &self.groups,
            slopes: &first.slopes,
        }
    }

    fn weights(&mut self, parameters: &[f32], rule: Rule) -> Weights {
        self.sharing.expand(parameters, &mut self.weights);
        self.from
            .with_linear(rule, &self.sharing.export(&self.weights))
    }
}
