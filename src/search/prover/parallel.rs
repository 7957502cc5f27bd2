//! The prover over the root's candidate moves, in parallel.
//!
//! Each thread takes the free candidate that looks nearest to being proved, works on it until
//! another looks nearer, and comes back for the next. That is the prover's own rule for a node,
//! so with one thread nothing is lost by it.

use std::sync::Mutex;

use super::{
    Child, Numbers, Prover, Reach,
    numbers::{ENDLESS, patience},
};
use crate::{
    eval::Evaluator,
    patterns::Cell,
    rules::Colour,
    search::{alphabeta::Worker, control::Meter, root::Root},
};

/// The most nodes that a thread spends before it looks at what the others have found.
const SLICE: u64 = 10_000;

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
pub struct Job {
    pub attacker: Colour,
    pub reach: Reach,
    pub need: Need,
    pub moves: Vec<Child>,
}

impl Job {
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
                    numbers: Numbers::open(1, 1),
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

    /// The place of the move to work on, and the proof number at which to come back.
    fn next(&self, busy: &[bool]) -> Option<(usize, u32)> {
        let free =
            || (0..self.moves.len()).filter(|&i| !busy[i] && !self.moves[i].numbers.is_settled());
        let best = free()
            .min_by_key(|&i| self.moves[i].numbers.proof)
            .filter(|_| !self.is_done())?;
        let rival = free()
            .filter(|&i| i != best)
            .map(|i| self.moves[i].numbers.proof)
            .min();
        Some((best, rival.map_or(ENDLESS, patience)))
    }
}

impl Root<'_> {
    /// Works on `job` until it is done or about `nodes` are spent.
    pub fn prove<E: Evaluator>(&self, workers: &mut [Worker<E>], job: &mut Job, nodes: u64) {
        if job.is_done() {
            return;
        }
        let (attacker, reach, end) = (
            job.attacker,
            job.reach,
            self.control.nodes().saturating_add(nodes),
        );
        let shared = Mutex::new((vec![false; job.moves.len()], job));
        let lock = || shared.lock().expect("a prover panicked");
        self.on_each(workers, |_, worker| {
            let mut prover = Prover::new(
                worker,
                self.proofs,
                Meter::new(&self.control),
                attacker,
                reach,
            );
            while !prover.meter.is_stopped() && prover.meter.total() < end {
                let (i, limit, cell) = {
                    let (busy, job) = &mut *lock();
                    let Some((i, limit)) = job.next(busy) else {
                        break;
                    };
                    busy[i] = true;
                    (i, limit, job.moves[i].cell)
                };
                let numbers = prover.after(
                    cell,
                    limit,
                    SLICE.min(end.saturating_sub(prover.meter.total())),
                );
                let (busy, job) = &mut *lock();
                (busy[i], job.moves[i].numbers) = (false, numbers);
            }
        });
    }
}
