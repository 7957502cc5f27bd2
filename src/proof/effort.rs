//! How much work the verifier has done, and how much it may do. Nothing here can make a proof pass.

use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::{Proof, ProofError, StepId};
use crate::support::stop::Stop;

/// Limits that a proof by the solver does not come near, so that a crafted one cannot hang the
/// check. The one on positions is the larger of the two.
pub const MAX_PLIES: usize = 1000;
const MAX_POSITIONS: u64 = 500_000_000;
const MAX_POSITIONS_A_STEP: u64 = 20_000;
/// In caro even a four has many replies.
const MAX_POSITIONS_A_CARO_STEP: u64 = 500_000;
/// Trials after a pass are only a short cut, and failed ones can nest without end. So they are given
/// up once so many positions have gone into those, and so many more for each step.
const MAX_WASTED: u64 = 20_000;
const MAX_WASTED_A_STEP: u64 = 1000;
/// A thread tells the others of its positions when it has so many.
pub const COUNTED_TOGETHER: u64 = 1 << 12;

/// How far a check has come.
#[derive(Clone, Copy)]
pub struct Checked {
    pub positions: u64,
    /// The share of the proof's steps that it has come to. A step may serve many positions.
    pub share: f32,
}

pub type OnChecked<'a> = &'a (dyn Fn(Checked) + Sync);

pub struct Effort<'a> {
    stop: &'a Stop,
    progress: OnChecked<'a>,
    most_positions: u64,
    positions: AtomicU64,
    /// The positions of the trials that failed.
    wasted: AtomicU64,
    is_reached: Vec<AtomicBool>,
    reached: AtomicUsize,
}

impl<'a> Effort<'a> {
    pub fn new(proof: &Proof, stop: &'a Stop, progress: OnChecked<'a>) -> Self {
        let a_step = if proof.rule.is_caro() {
            MAX_POSITIONS_A_CARO_STEP
        } else {
            MAX_POSITIONS_A_STEP
        };
        Self {
            stop,
            progress,
            most_positions: MAX_POSITIONS.max(a_step * proof.steps.len() as u64),
            positions: AtomicU64::new(0),
            wasted: AtomicU64::new(0),
            is_reached: proof.steps.iter().map(|_| false.into()).collect(),
            reached: AtomicUsize::new(0),
        }
    }

    pub fn positions(&self) -> u64 {
        self.positions.load(Relaxed)
    }

    pub fn reach(&self, id: StepId) {
        let flag = &self.is_reached[id as usize];
        if !flag.load(Relaxed) && !flag.swap(true, Relaxed) {
            self.reached.fetch_add(1, Relaxed);
        }
    }

    /// Fails, with the reason, if the check must end.
    pub fn add(&self, new: u64) -> Result<(), String> {
        let before = self.positions.fetch_add(new, Relaxed);
        let (positions, most) = (before + new, self.most_positions);
        if before / COUNTED_TOGETHER != positions / COUNTED_TOGETHER {
            let share = self.reached.load(Relaxed) as f32 / self.is_reached.len() as f32;
            (self.progress)(Checked { positions, share });
        }
        if self.stop.is_raised() {
            Err(ProofError::Stopped.to_string())
        } else if positions > most {
            Err(format!("the proof has more than {most} positions"))
        } else {
            Ok(())
        }
    }

    pub fn waste(&self, positions: u64) {
        self.wasted.fetch_add(positions, Relaxed);
    }

    pub fn affords_a_trial(&self) -> bool {
        self.wasted.load(Relaxed) <= MAX_WASTED + MAX_WASTED_A_STEP * self.is_reached.len() as u64
    }
}
