//! The prover over the root's candidate moves, in parallel.
//!
//! Each thread takes the free candidate that looks nearest to being proved, works on it until
//! another looks nearer, and comes back for the next. That is the prover's own rule for a node,
//! so with one thread nothing is lost by it.

use std::sync::Mutex;

use super::{
    Child, ProofNumbers, Prover, Reach,
    numbers::{INFINITY, threshold},
};
use crate::{patterns::Cell, prover::params::SLICE, rules::Colour};

/// When the work on a list of moves is done, short of settling them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Need {
    /// When one is proved.
    Any,
    /// When one is disproved.
    All,
    /// Never: each answer is of use by itself.
    Each,
}

/// Moves after each of which the attacker is to be proved the winner.
pub struct ProofJob {
    pub attacker: Colour,
    pub reach: Reach,
    pub need: Need,
    pub moves: Vec<Child>,
}

impl ProofJob {
    /// A job for `attacker` after each of these moves.
    pub fn after(cells: &[Cell], attacker: Colour, reach: Reach, need: Need) -> Self {
        Self {
            attacker,
            reach,
            need,
            moves: cells
                .iter()
                .map(|&cell| Child {
                    cell,
                    numbers: ProofNumbers::open(1, 1),
                })
                .collect(),
        }
    }

    pub fn is_proved(&self) -> bool {
        let mut wins = self.moves.iter().map(|child| child.numbers.proof == 0);
        if self.need == Need::Any {
            wins.any(|wins| wins)
        } else {
            wins.all(|wins| wins)
        }
    }

    pub fn is_done(&self) -> bool {
        self.moves.iter().all(|child| child.numbers.is_settled())
            || self.need == Need::Any && self.is_proved()
            || self.need == Need::All && self.moves.iter().any(|child| child.numbers.disproof == 0)
    }
}

/// A job while threads are working on it.
pub struct SharedJob<'a>(Mutex<Claims<'a>>);

struct Claims<'a> {
    job: &'a mut ProofJob,
    /// Which of its moves a thread has taken.
    busy: Vec<bool>,
}

/// One thread's turn at one move.
struct Claim {
    place: usize,
    cell: Cell,
    /// The proof number at which to come back.
    threshold: u32,
}

impl<'a> SharedJob<'a> {
    pub fn new(job: &'a mut ProofJob) -> Self {
        Self(Mutex::new(Claims {
            busy: vec![false; job.moves.len()],
            job,
        }))
    }

    fn claim(&self) -> Option<Claim> {
        let Claims { job, busy } = &mut *self.0.lock().expect("a prover panicked");
        if job.is_done() {
            return None;
        }
        let proof = |place: usize| job.moves[place].numbers.proof;
        let free = || {
            (0..busy.len()).filter(|&place| !busy[place] && !job.moves[place].numbers.is_settled())
        };
        let place = free().min_by_key(|&place| proof(place))?;
        let runner_up = free().filter(|&other| other != place).map(proof).min();
        busy[place] = true;
        Some(Claim {
            place,
            cell: job.moves[place].cell,
            threshold: runner_up.map_or(INFINITY, threshold),
        })
    }

    fn release(&self, claim: Claim, numbers: ProofNumbers) {
        let Claims { job, busy } = &mut *self.0.lock().expect("a prover panicked");
        busy[claim.place] = false;
        job.moves[claim.place].numbers = numbers;
    }
}

impl Prover<'_> {
    /// Works on `job` until no move is free, or the nodes of all threads come to `until`.
    pub fn work_on(&mut self, job: &SharedJob, until: u64) {
        while !self.counter.is_stopped()
            && self.counter.total() < until
            && let Some(claim) = job.claim()
        {
            let nodes = SLICE.min(until.saturating_sub(self.counter.total()));
            let numbers = self.after(claim.cell, claim.threshold, nodes);
            job.release(claim, numbers);
        }
    }
}
