//! The search's threads, and what each keeps from move to move.

use rayon::{ThreadPool, prelude::*};

use super::{
    correction::Corrections,
    history::History,
    picker::{MoveList, MoveStack},
    pv::PvTable,
    rated_lists::{ListFacts, RatedLists},
    sample::Sample,
};
use crate::{
    eval::{Estimate, Evaluator},
    patterns::Position,
    prover,
    prover::{ProofJob, ProofNumbers, Prover, Reach, SharedJob},
    rules::{Board, Colour, Size},
    support::{
        control::{Control, NodeCounter},
        table::HashTable,
    },
};

/// One thread's state.
pub struct Worker<E> {
    pub position: Position,
    pub evaluator: E,
    pub(super) history: History,
    pub(super) corrections: Corrections,
    pub(super) moves: MoveStack,
    pub(super) rated_lists: RatedLists,
    pub(super) pv: PvTable,
    pub(super) sample: Sample,
}

/// The bytes that one worker can come to use, besides what it is given for its lists.
pub fn worker_memory(size: Size) -> usize {
    /// Most of it is the network's.
    const PER_CELL: usize = 164;
    let lists = RatedLists::LEAST_BYTES + MoveStack::bytes(size.area());
    Position::MEMORY + lists + prover::MEMORY + PER_CELL * size.area()
}

impl<E: Evaluator> Worker<E> {
    pub fn new(position: Position, mut evaluator: E) -> Self {
        evaluator.load(&position);
        let moves = MoveStack::new(position.geometry().size().area());
        Self {
            position,
            evaluator,
            history: History::new(),
            corrections: Corrections::new(),
            moves,
            rated_lists: RatedLists::new(0),
            pv: PvTable::new(),
            sample: Sample::new(),
        }
    }

    /// Takes up a new position. With `fresh`, nothing is kept from earlier searches.
    pub fn load(&mut self, board: &Board, fresh: bool) {
        self.position.load(board);
        self.evaluator.load(&self.position);
        self.sample = Sample::new();
        if fresh {
            self.history.clear(board.size().area());
            self.corrections.clear(board.size().area());
            self.rated_lists.clear();
        } else {
            self.history.fade(board.size().area());
        }
    }

    pub fn parts(&mut self) -> (&mut Position, &mut dyn Evaluator) {
        (&mut self.position, &mut self.evaluator)
    }

    /// Sets the memory in which it keeps rated move lists.
    pub fn resize_lists(&mut self, bytes: usize) {
        self.rated_lists.resize(bytes);
    }

    #[inline(always)]
    pub(super) fn estimate(&mut self) -> Estimate {
        self.sample.offer(&self.position);
        self.evaluator.estimate(&mut self.position)
    }

    /// Puts the position's moves on the stack, rated. If they are `to_refine`, the best have their
    /// ratings refined.
    pub(super) fn list_moves(&mut self, to_refine: bool) -> MoveList {
        let hash = self.position.hash();
        let list = match self.rated_lists.get(hash) {
            Some((moves, facts)) => {
                let list = self.moves.push(moves, facts.complete);
                if facts.refined || !to_refine {
                    return list;
                }
                list
            }
            None => {
                let list = self.moves.generate(&mut self.position);
                self.evaluator
                    .rate(&mut self.position, self.moves.moves(&list));
                list
            }
        };
        let moves = self.moves.moves(&list);
        if to_refine && moves.len() > 1 {
            self.evaluator.refine(&mut self.position, moves);
        }
        let facts = ListFacts {
            complete: list.complete,
            refined: to_refine,
        };
        self.rated_lists.put(hash, moves, facts);
        list
    }

    /// Replaces `list`, the newest on the stack, with the empty cells that were not on it, rated.
    pub(super) fn list_remainder(&mut self, list: MoveList) -> MoveList {
        let rest = self.moves.remainder(&self.position, list);
        self.evaluator
            .rate(&mut self.position, self.moves.moves(&rest));
        rest
    }

    pub fn prover<'a>(
        &'a mut self,
        table: &'a HashTable<ProofNumbers>,
        control: &'a Control,
        attacker: Colour,
        reach: Reach,
    ) -> Prover<'a> {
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
    pub fn count(&self) -> usize {
        self.workers.len()
    }

    /// The worker for whatever one thread does alone.
    pub fn main(&mut self) -> &mut Worker<E> {
        &mut self.workers[0]
    }

    /// Runs `job` on every worker at once.
    pub fn on_each<T: Send>(&mut self, job: impl Fn(usize, &mut Worker<E>) -> T + Sync) -> Vec<T> {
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
    pub fn prove(
        &mut self,
        job: &mut ProofJob,
        table: &HashTable<ProofNumbers>,
        control: &Control,
        nodes: u64,
    ) {
        if job.is_done() {
            return;
        }
        let attacker = job.attacker;
        let reach = job.reach;
        let until = control.nodes().saturating_add(nodes);
        let job = SharedJob::new(job);
        self.on_each(|_, worker| {
            worker
                .prover(table, control, attacker, reach)
                .work_on(&job, until)
        });
    }
}
