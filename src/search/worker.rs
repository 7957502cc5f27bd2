//! The search's threads, and what each keeps from move to move.

use rayon::{ThreadPool, prelude::*};

use super::{
    Control, NodeCounter,
    correction::Corrections,
    history::History,
    picker::MoveStack,
    prover::{self, ProofJob, ProofNumbers, Prover, Reach, SharedJob},
    pv::PvTable,
    table::HashTable,
};
use crate::{
    eval::Evaluator,
    patterns::Position,
    rules::{Board, Colour, Size},
};

/// One thread's state.
pub struct Worker<E> {
    pub(super) position: Position,
    pub(super) evaluator: E,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) moves: MoveStack,
    pub(super) pv: PvTable,
}

/// The bytes that one worker can come to use.
pub fn worker_memory(size: Size) -> usize {
    Position::MEMORY + MoveStack::bytes(size.area()) + prover::MEMORY + 100 * size.area()
}

impl<E: Evaluator> Worker<E> {
    pub fn new(position: Position, evaluator: E) -> Self {
        let moves = MoveStack::new(position.geometry().size().area());
        Self {
            position,
            evaluator,
            history: History::new(),
            corrections: Corrections::new(),
            moves,
            pv: PvTable::new(),
        }
    }

    /// Takes up a new position. With `fresh`, nothing is kept from earlier searches.
    pub fn load(&mut self, board: &Board, fresh: bool) {
        self.position.load(board);
        self.evaluator.load(&self.position);
        if fresh {
            self.history.clear(board.size().area());
            self.corrections.clear(board.size().area());
        } else {
            self.history.fade(board.size().area());
        }
    }

    pub(super) fn prover<'a>(
        &'a mut self,
        table: &'a HashTable<ProofNumbers>,
        control: &'a Control,
        attacker: Colour,
        reach: Reach,
    ) -> Prover<'a, E> {
        Prover::new(
            &mut self.position,
            &mut self.evaluator,
            table,
            NodeCounter::new(control),
            attacker,
            reach,
        )
    }
}

/// The workers of one search, all with its position loaded, and the threads that they run on.
pub struct Threads<'a, E> {
    pub workers: &'a mut [Worker<E>],
    /// `None` for one thread, which then is the caller's.
    pub pool: Option<&'a ThreadPool>,
}

impl<E: Evaluator> Threads<'_, E> {
    pub(super) fn count(&self) -> usize {
        self.workers.len()
    }

    /// The worker for whatever one thread does alone.
    pub(super) fn main(&mut self) -> &mut Worker<E> {
        &mut self.workers[0]
    }

    /// Runs `job` on every worker at once.
    pub(super) fn on_each<T: Send>(
        &mut self,
        job: impl Fn(usize, &mut Worker<E>) -> T + Sync,
    ) -> Vec<T> {
        match self.pool {
            None => vec![job(0, self.main())],
            Some(pool) => pool.install(|| {
                self.workers
                    .par_iter_mut()
                    .enumerate()
                    .with_max_len(1)
                    .map(|(index, worker)| job(index, worker))
                    .collect()
            }),
        }
    }

    /// Sets every thread to `job`, until it is done or about `nodes` are spent.
    pub(super) fn prove(
        &mut self,
        job: &mut ProofJob,
        table: &HashTable<ProofNumbers>,
        control: &Control,
        nodes: u64,
    ) {
        if job.is_done() {
            return;
        }
        let (attacker, reach) = (job.attacker, job.reach);
        let until = control.nodes().saturating_add(nodes);
        let job = SharedJob::new(job);
        self.on_each(|_, worker| {
            worker
                .prover(table, control, attacker, reach)
                .work_on(&job, until)
        });
    }
}
