//! What a node of the tree is asked to do, and what it answers.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use crate::{eval::Score, proof::StepId, rules::Move, solver::params::full::SCORE_PER_PLY};

/// The value of an attack that cannot win.
pub const FAILED: Score = Score::MIN / 2;
/// The floor that only such an attack is below.
pub const NO_FLOOR: Score = FAILED + 1;

pub enum Outcome {
    Won(StepId),
    /// The attack's value is now this, which is below the floor.
    Below(Score),
    /// Some node above has called the work off. It can be taken up again.
    Stopped,
}

#[derive(Clone, Copy)]
pub struct Task<'a> {
    /// The threshold of best-first search: an attack whose value falls below it is put aside.
    pub floor: Score,
    /// For a first choice of attack. A position deserves no more than the one that led to it had.
    pub most_nodes: u64,
    /// A step that won a position like this one.
    pub hint: Option<StepId>,
    /// Some attack above is only being copied from a hint.
    pub is_copy: bool,
    /// The moves from the root, and the sum of their tolls.
    pub line: &'a [Move],
    pub tolls: Score,
    /// Sharding: this node is above the replies that are divided among the shards, so every shard
    /// must choose the same attack here.
    pub is_undivided: bool,
    pub scope: &'a Scope<'a>,
}

impl Task<'_> {
    /// What a score loses by being this far from the root.
    pub fn delay(self) -> Score {
        self.tolls + SCORE_PER_PLY * self.line.len() as Score
    }
}

/// All the work below one node, on whichever threads. It is counted in attacks chosen.
pub struct Scope<'a> {
    above: Option<&'a Scope<'a>>,
    work: AtomicU64,
    allowance: u64,
    is_called_off: AtomicBool,
}

impl<'a> Scope<'a> {
    pub fn new(above: Option<&'a Self>, allowance: u64) -> Self {
        Self {
            above,
            work: AtomicU64::new(0),
            allowance,
            is_called_off: AtomicBool::new(false),
        }
    }

    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    pub fn count_choice(&self) {
        self.and_above()
            .for_each(|it| _ = it.work.fetch_add(1, Relaxed));
    }

    pub fn call_off(&self) {
        self.is_called_off.store(true, Relaxed);
    }

    pub fn is_over(&self) -> bool {
        (self.and_above()).any(|it| it.is_called_off.load(Relaxed) || it.work() > it.allowance)
    }

    fn and_above(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |scope| scope.above)
    }
}
