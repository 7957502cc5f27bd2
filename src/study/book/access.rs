//! How a book is to be used, and how its damage is told.

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyhow::{Result, bail, ensure};

use super::params::memory::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Shares the file with other readers.
    Read,
    /// Has the file to itself, and makes it if it is not there.
    Write,
}

/// What work on a book may take, in bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Memory(pub Option<usize>);

impl Memory {
    pub(super) fn cache(self) -> usize {
        self.0.map_or(CACHE, |_| SMALL_CACHE)
    }

    pub(super) fn batch(self) -> usize {
        let fitting = self.0.map_or(BATCH, |bytes| bytes / 2 / BYTES_A_POSITION);
        fitting.min(BATCH)
    }

    pub(super) fn check(self, bytes: usize) -> Result<()> {
        ensure!(
            self.0.is_none_or(|most| bytes <= most),
            "that may take more memory than max_memory leaves"
        );
        Ok(())
    }

    pub(super) fn check_positions(self, count: usize) -> Result<()> {
        self.check(count.saturating_mul(BYTES_A_POSITION))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("the book is damaged: `ainthu book check --salvage NEW` saves all that is sound")]
pub struct Damaged;

/// Runs `job`, which opens or reads a book. The store trusts its pages, and may panic on one that
/// has been overwritten since it was opened.
pub fn surviving_damage<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| bail!(Damaged))
}
