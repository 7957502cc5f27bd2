//! How an engine is set up.

use std::{num::NonZero, sync::Arc};

use super::FULL_STRENGTH;
use crate::{
    eval::{EvaluatorKind, Weights},
    search::Params,
};

/// How an [`Engine`](super::Engine) is set up. The default is full strength on one thread.
///
/// ```
/// let options = ainthu::Options::default().with_threads(2).with_hash_size(64 << 20);
/// let engine = ainthu::Engine::new(options);
/// ```
#[derive(Clone)]
pub struct Options {
    pub(crate) evaluator: EvaluatorKind,
    /// In place of the built-in weights.
    pub(crate) weights: Option<Arc<Weights>>,
    /// For the classic evaluator's random weights, and the errors of reduced strength.
    pub(crate) seed: u64,
    pub(crate) threads: usize,
    /// A limit on the whole process, in bytes.
    pub(crate) max_memory: Option<usize>,
    /// The size of the hash tables in bytes, in place of one that suits the clock.
    pub(crate) hash_size: Option<usize>,
    /// A limit on this engine's hash tables, in bytes, where several share a process.
    pub(crate) table_limit: Option<usize>,
    pub(crate) params: Params,
    /// From 0, which a beginner can beat, to [`FULL_STRENGTH`].
    pub(crate) strength: u8,
    /// Choose among nearly equal first moves by the seed, so that games differ.
    pub(crate) varies_openings: bool,
    /// Make the decisions of an opening rule by chance.
    pub(crate) opens_at_random: bool,
}

impl Options {
    pub(crate) const MAX_THREADS: usize = 256;

    /// The threads to search on, from 1 to 256. Where threads cannot be started, as in a browser,
    /// the search runs on the caller's.
    #[must_use]
    pub fn with_threads(self, threads: usize) -> Self {
        Self {
            threads: threads.clamp(1, Self::MAX_THREADS),
            ..self
        }
    }

    /// The size of the hash tables in bytes. Without it they suit the limits of the search, up to
    /// 256 MB. If the system refuses so much, they are made smaller.
    #[must_use]
    pub fn with_hash_size(self, bytes: usize) -> Self {
        Self {
            hash_size: Some(bytes),
            ..self
        }
    }

    /// From 0, which a beginner can beat, to 100, which is full strength.
    #[must_use]
    pub fn with_strength(self, strength: u8) -> Self {
        Self {
            strength: strength.min(FULL_STRENGTH),
            ..self
        }
    }

    /// The seed for the errors of reduced strength. The same seed makes the same ones.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The cores that this process may use.
    #[allow(clippy::let_and_return, reason = "Windows has a step between the two")]
    pub(crate) fn cores() -> usize {
        let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
        // On Windows the standard library counts every core, whatever the process's affinity.
        #[cfg(windows)]
        let cores = core_affinity::get_core_ids().map_or(cores, |ids| ids.len().clamp(1, cores));
        cores
    }

    pub(crate) fn default_threads() -> usize {
        Self::cores().min(8)
    }
}

impl Default for Options {
    fn default() -> Self {
        Self {
            evaluator: EvaluatorKind::default(),
            weights: None,
            seed: 0,
            threads: 1,
            max_memory: None,
            hash_size: None,
            table_limit: None,
            params: Params::default(),
            strength: FULL_STRENGTH,
            varies_openings: false,
            opens_at_random: false,
        }
    }
}
