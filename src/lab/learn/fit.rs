//! Passes over the games, with a learning rate that rises and then falls to nothing.

use std::time::Instant;

use anyhow::{Result, ensure};
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    dataset::{Dataset, Subset},
    model::{Loss, Model},
    optimiser::{Epoch, Optimiser},
    params::fit::*,
};
use crate::support::{jobs, stop::Stop};

#[derive(Clone, Copy)]
pub struct Recipe {
    pub epochs: usize,
    /// The highest learning rate.
    pub rate: f32,
    /// TD(lambda): from 0, to learn each search's own score, to 1, to learn the game's result.
    pub lambda: f32,
}

impl Recipe {
    pub const FROM_NOTHING: Self = Self {
        epochs: FIRST_EPOCHS,
        rate: FIRST_RATE,
        lambda: LAMBDA,
    };
    pub const CARRYING_ON: Self = Self {
        epochs: LATER_EPOCHS,
        rate: LATER_RATE,
        ..Self::FROM_NOTHING
    };
    /// The other defaults that releases have had, under which their checkpoints were written.
    pub const EARLIER: [Self; 2] = [
        Self {
            epochs: 8,
            rate: 0.006,
            lambda: 0.75,
        },
        Self {
            epochs: 1,
            rate: 0.002,
            lambda: 0.8,
        },
    ];

    pub fn with(self, changes: RecipeChanges) -> Self {
        Self {
            epochs: changes.epochs.unwrap_or(self.epochs),
            rate: changes.rate.unwrap_or(self.rate),
            lambda: changes.lambda.unwrap_or(self.lambda),
        }
    }
}

/// What a user has chosen in place of the usual recipe's numbers.
#[derive(Clone, Copy)]
pub struct RecipeChanges {
    pub epochs: Option<usize>,
    pub rate: Option<f32>,
    pub lambda: Option<f32>,
}

pub struct Fit<'a> {
    dataset: &'a Dataset,
    recipe: Recipe,
    /// For the order of the games.
    seed: u64,
    pool: ThreadPool,
}

impl<'a> Fit<'a> {
    pub fn new(dataset: &'a Dataset, recipe: Recipe, seed: u64, threads: usize) -> Result<Self> {
        dataset.ensure_games()?;
        Ok(Self {
            dataset,
            recipe,
            seed,
            pool: ThreadPoolBuilder::new().num_threads(threads).build()?,
        })
    }

    /// Makes the pass `number`, counted from 1, and measures the held-out games. `progress` hears
    /// the part of the whole fit that is done. Gives nothing if it was stopped half way.
    pub fn epoch(
        &self,
        number: usize,
        model: &mut dyn Model,
        optimiser: &mut Optimiser,
        stop: &Stop,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<Option<Epoch>> {
        let Recipe { epochs, rate, .. } = self.recipe;
        let size = model.batch_size();
        let started = Instant::now();
        let mut training = Loss::default();
        let mut validation = Loss::default();
        let mut rng = jobs::rng(self.seed, number as u64);
        let mut replays = 0;
        self.pool.install(|| {
            let dataset = self.dataset;
            dataset.for_each_batch(Subset::Training, size, &mut rng, stop, |batch| {
                let middle = replays + batch.replays.len() / 2;
                replays += batch.replays.len();
                let of_epoch = middle as f32 / dataset.replays() as f32;
                let done = ((number - 1) as f32 + of_epoch) / epochs as f32;
                let gradient = model.measure(&optimiser.parameters, &batch);
                optimiser.step(&gradient, rate * (done / WARM_UP).min(1.0 - done));
                training += gradient.loss;
                progress(done);
            })?;
            dataset.for_each_batch(Subset::HeldOut, size, &mut rng, stop, |batch| {
                validation += model.measure(&optimiser.parameters, &batch).loss;
            })
        })?;
        if stop.is_raised() {
            return Ok(None);
        }
        ensure!(
            optimiser.parameters.iter().all(|number| number.is_finite()),
            "the fit has diverged: try a lower --rate"
        );
        let positions = (training.values + validation.values) as f64;
        Ok(Some(Epoch {
            training: training.means(),
            validation: validation.means(),
            positions_per_second: (positions / started.elapsed().as_secs_f64()) as u64,
        }))
    }
}
