//! What long jobs share: seeded randomness, shards, and a pool of workers.

use std::{fmt, str::FromStr, sync::Mutex};

use anyhow::{Context, Result};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::support::stop::Stop;

/// The random numbers of one item of a job. They do not depend on which worker or shard takes it.
pub fn rng(seed: u64, item: u64) -> ChaCha8Rng {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    rng.set_stream(item);
    rng
}

/// Hands `items` out in order to `workers` threads, each with a state of its own, until they run
/// out, one fails, or `stop` is raised.
pub fn share_out<T, S>(
    workers: usize,
    stop: &Stop,
    items: impl Iterator<Item = T> + Send,
    state: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, T) -> Result<()> + Sync,
) -> Result<()> {
    let items = Mutex::new(items);
    let failed = Stop::default();
    let next = || {
        let go_on = !stop.is_raised() && !failed.is_raised();
        go_on
            .then(|| items.lock().expect("a worker panicked").next())
            .flatten()
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(workers)
        .build()?;
    let results = pool.broadcast(|_| {
        let mut state = state();
        std::iter::from_fn(next)
            .try_for_each(|item| work(&mut state, item))
            .inspect_err(|_| failed.raise())
    });
    results.into_iter().collect()
}

/// One of several fixed slices of a job, written `I/N` and counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub number: u64,
    pub of: u64,
}

impl Shard {
    pub fn owns(self, item: u64) -> bool {
        item % self.of == self.number - 1
    }

    /// The name of this shard's file. Shards can share a folder, since each writes its own.
    pub fn file(self, stem: &str, extension: &str) -> String {
        if self.of == 1 {
            format!("{stem}.{extension}")
        } else {
            format!("{stem}-{}-of-{}.{extension}", self.number, self.of)
        }
    }
}

impl FromStr for Shard {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let shard = text.split_once('/').and_then(|(i, n)| {
            Some(Self {
                number: i.parse().ok()?,
                of: n.parse().ok()?,
            })
        });
        shard
            .filter(|shard| (1..=shard.of).contains(&shard.number))
            .context("write a shard as I/N, with I from 1 to N")
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.of)
    }
}
