//! Training the models of version 1: the linear evaluator, and the first network, which is built
//! on a linear model of its own.

mod gradient;
mod sharing;

use gradient::V1Learner;
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use sharing::V1Sharing;

use super::{
    dataset::Batch,
    fit::Recipe,
    model::{Gradient, Group, Loss, Model},
    samples::{Replayer, Selection},
};
use crate::{
    eval::{StoredNetwork, Weights},
    rules::Rule,
};

/// The defaults of the first release, under which its checkpoints were written.
pub const FIRST_DEFAULTS: Recipe = Recipe {
    epochs: 8,
    rate: 0.006,
    lambda: 0.75,
};

pub struct V1Start {
    pub rule: Rule,
    pub has_network: bool,
    /// The other evaluator is copied from these, and with `carries_on` this one starts from them.
    pub from: Weights,
    pub carries_on: bool,
}

struct Thread {
    replayer: Replayer,
    learner: V1Learner,
    slopes: Vec<f32>,
}

pub struct ModelV1 {
    start: V1Start,
    sharing: V1Sharing,
    groups: Vec<Group>,
    weights: Vec<f32>,
    threads: Vec<Thread>,
}

impl ModelV1 {
    pub fn new(start: V1Start, lambda: f32, threads: usize) -> Self {
        let sharing = V1Sharing::new(start.rule, start.has_network);
        let thread = |_| Thread {
            replayer: Replayer::new(lambda, Selection::Played),
            learner: V1Learner::new(sharing.model_len()),
            slopes: vec![0.0; sharing.len()],
        };
        Self {
            start,
            groups: sharing.groups(),
            weights: vec![0.0; sharing.model_len()],
            threads: (0..threads).map(thread).collect(),
            sharing,
        }
    }
}

impl Model for ModelV1 {
    fn version(&self) -> u16 {
        1
    }

    fn batch_size(&self) -> usize {
        384
    }

    fn first_parameters(&self, rng: &mut ChaCha8Rng) -> Vec<f32> {
        let from = &self.start.from;
        match from.stored_network() {
            _ if !self.start.carries_on => self.sharing.initial(rng),
            Some(StoredNetwork::V1(numbers)) if self.start.has_network => {
                self.sharing.import(&numbers)
            }
            _ => self.sharing.import(&from.linear_numbers()),
        }
    }

    fn measure(&mut self, parameters: &[f32], batch: &Batch) -> Gradient<'_> {
        self.sharing.expand(parameters, &mut self.weights);
        let count = self.threads.len();
        let work = |(index, thread): (usize, &mut Thread)| {
            for &replay in batch.replays.iter().skip(index).step_by(count) {
                let replayer = &mut thread.replayer;
                replayer.replay(self.start.rule, replay, |position, target| {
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
        let (fitted, from) = (self.sharing.export(&self.weights), &self.start.from);
        if self.start.has_network {
            let network = StoredNetwork::V1(fitted);
            Weights::new(rule, &from.linear_numbers(), Some(network))
        } else {
            from.with_linear(rule, &fitted)
        }
    }
}
