//! Proving wins that need quiet moves: a best-first search, with the prover at its leaves.
//!
//! ```text
//! tree.rs      the attacks and defences that are being worked on
//! attack.rs    the attacker's turn: which move to prove
//! choice.rs    asks the playing engine for such a move
//! defence.rs   the defender's turn: every reply, in parallel
//! task.rs      what those two tell each other
//! sweep.rs     answers all the replies to one move that threats can answer
//! replay.rs    tries a known strategy in a new position
//! lemmas.rs    what has been proved so far
//! mirrors.rs   a known strategy, turned to fit the board
//! journal.rs   the same on the disk, to resume from and to merge
//! ```

mod attack;
mod choice;
mod defence;
mod journal;
mod lemmas;
mod mirrors;
mod replay;
mod sweep;
mod task;
mod tree;

use std::sync::{
    Mutex, MutexGuard, RwLock, RwLockReadGuard, RwLockWriteGuard,
    atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed},
};

pub use lemmas::Lemmas;
use task::{NO_FLOOR, Outcome, Scope, Task};
use tree::Attack;
use web_time::Instant;

use super::{Solution, Solver, Verdict, WinKind, params::full::*};
use crate::{
    eval::{Evaluator, Score},
    proof::{Proof, StepId},
    prover::ProofNumbers,
    rules::{Board, Colour, Move, Point},
    search::{Limits, Params, ProofCost, Report, Root, Threads, TtEntry, Worker, score},
    support::{
        control::{Control, NodeCounter},
        jobs::Shard,
        stop::Stop,
        table::HashTable,
    },
};

/// What one run is to do, and what it starts from.
pub struct FullSolveOptions<'a> {
    pub lemmas: Lemmas,
    /// Its part of the first replies that need quiet answers.
    pub shard: Shard,
    pub progress: &'a (dyn Fn(&ProofProgress) + Sync),
    pub adviser: &'a (dyn Fn(&Board) -> Option<Advice> + Sync),
}

/// An attack that is known from elsewhere. It spares a long search, and is proved like any other.
#[derive(Clone, Copy)]
pub struct Advice {
    pub point: Point,
    /// By this engine's own search, if it has had one.
    pub score: Option<Score>,
}

impl Default for FullSolveOptions<'_> {
    fn default() -> Self {
        Self {
            lemmas: Lemmas::default(),
            shard: Shard { number: 1, of: 1 },
            progress: &|_| (),
            adviser: &|_| None,
        }
    }
}

/// How far the work on one move has come.
#[derive(serde::Serialize)]
pub struct ProofProgress {
    /// From the root, and ending with the attacker's move.
    pub line: Vec<Move>,
    /// The replies to it that threats alone do not answer, with mirror images counted once...
    pub hard_replies: usize,
    /// ...and those of them that are still to be proved.
    pub open: Vec<Move>,
    /// The positions proved by quiet moves, in all.
    pub positions: usize,
    pub bytes: usize,
}

/// Why a run ended early, other than by its limits.
pub enum Halt {
    ShardIsDone,
    OutOfMemory,
    Journal(anyhow::Error),
}

/// What the engine lends to a run.
pub struct FullSolver<'a> {
    pub control: Control,
    pub stop: &'a Stop,
    pub params: Params,
    pub transpositions: &'a HashTable<TtEntry>,
    pub proofs: &'a HashTable<ProofNumbers>,
    /// For the lemmas and the tree.
    pub bytes: usize,
}

impl FullSolver<'_> {
    pub fn solve<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        board: &Board,
        mut settings: FullSolveOptions,
    ) -> (Solution, Option<Halt>) {
        if settings.lemmas.recall(board).is_none()
            && let Some(solution) = self.by_threats_alone(threads, board)
        {
            return (solution, None);
        }
        let run = Run {
            solver: self,
            root: board,
            workers: threads.workers.iter_mut().map(Mutex::new).collect(),
            lemmas: RwLock::new(settings.lemmas),
            tree_bytes: AtomicUsize::new(0),
            age: AtomicU64::new(0),
            shard: settings.shard,
            progress: settings.progress,
            adviser: settings.adviser,
            halt: Mutex::new(None),
        };
        let won = match threads.pool {
            Some(pool) => pool.install(|| run.prove_either_side()),
            None => run.prove_either_side(),
        };
        let lemmas = run.lemmas.into_inner().expect(PANICKED);
        let proof = won.map(|(winner, first)| {
            Proof::with_quiet_moves(board, winner, lemmas.steps.finish(first))
        });
        let solution = Solution {
            verdict: match &proof {
                Some(proof) if proof.winner == board.to_move() => Verdict::Win,
                Some(_) => Verdict::Loss,
                None => Verdict::Unknown,
            },
            line: proof.as_ref().map(Proof::main_line).unwrap_or_default(),
            nodes: self.control.nodes(),
            proof,
        };
        (solution, run.halt.into_inner().expect(PANICKED))
    }

    /// The prover goes first, since it finds narrow wins that the playing engine would not choose.
    fn by_threats_alone<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        board: &Board,
    ) -> Option<Solution> {
        let mut solution = self.control.part(THREATS_ALONE_NODES, |control| {
            let stop = self.stop;
            let proofs = self.proofs;
            let solver = Solver {
                control,
                stop,
                proofs,
            };
            let solution = solver.solve(threads, board, WinKind::Vct, true);
            (solution, solver.control.nodes())
        });
        // A proof of this kind has one version, however it was found.
        let Proof { winner, steps, .. } = solution.proof?;
        solution.proof = Some(Proof::with_quiet_moves(board, winner, steps));
        Some(solution)
    }
}

const PANICKED: &str = "a solver panicked";

/// What the threads of one run share.
struct Run<'a, E> {
    solver: &'a FullSolver<'a>,
    root: &'a Board,
    /// One for each thread. None is held while its thread waits for another.
    workers: Vec<Mutex<&'a mut Worker<E>>>,
    lemmas: RwLock<Lemmas>,
    tree_bytes: AtomicUsize,
    age: AtomicU64,
    shard: Shard,
    progress: &'a (dyn Fn(&ProofProgress) + Sync),
    adviser: &'a (dyn Fn(&Board) -> Option<Advice> + Sync),
    halt: Mutex<Option<Halt>>,
}

impl<'a, E: Evaluator> Run<'a, E> {
    /// The winner and the first step. The side that looks better is tried first.
    fn prove_either_side(&self) -> Option<(Colour, StepId)> {
        let root = self.root;
        let us = self.root.to_move();
        let task = Task {
            floor: NO_FLOOR,
            most_nodes: FIRST_CHOICE_NODES,
            hint: None,
            is_copy: false,
            line: &[],
            tolls: 0,
            is_undivided: self.shard.of > 1,
            scope: &Scope::new(None, u64::MAX),
        };
        let glance = Limits {
            proof_cost: Some(ProofCost { attacker: None }),
            ..Limits::default().with_nodes(SIDE_NODES).for_analysis()
        };
        let is_behind = self.search(root, &glance).score() < 0;
        for winner in if is_behind { [!us, us] } else { [us, !us] } {
            let outcome = if winner == us {
                self.attack(root, &mut Attack::default(), task)
            } else {
                self.defend(root, None, &mut None, task)
            };
            match outcome {
                Outcome::Won(step) => return Some((winner, step)),
                Outcome::Below(_) => (),
                Outcome::Stopped => break,
            }
        }
        None
    }

    fn lemmas(&self) -> RwLockReadGuard<'_, Lemmas> {
        self.lemmas.read().expect(PANICKED)
    }

    fn lemmas_mut(&self) -> RwLockWriteGuard<'_, Lemmas> {
        self.lemmas.write().expect(PANICKED)
    }

    /// This thread's worker, with `board` loaded.
    fn worker(&self, board: &Board) -> MutexGuard<'_, &'a mut Worker<E>> {
        let index = rayon::current_thread_index().unwrap_or(0) % self.workers.len();
        let mut worker = self.workers[index].lock().expect(PANICKED);
        worker.load(board, false);
        worker
    }

    /// The playing engine's search, on this thread alone. It ends soon after it finds a win.
    fn search(&self, board: &Board, limits: &Limits) -> Report {
        self.age_tables();
        let solver = self.solver;
        let mut worker = self.worker(board);
        let threads = &mut Threads {
            workers: std::slice::from_mut(&mut **worker),
            pool: None,
        };
        (solver.control).part(limits.nodes.unwrap_or(u64::MAX), |control| {
            let root = Root {
                limits,
                started: Instant::now(),
                budget: None,
                params: solver.params,
                control,
                transpositions: solver.transpositions,
                proofs: solver.proofs,
            };
            let mut enough = None;
            let report = root.search(threads, &mut |report| {
                let shortened = report.nodes * SHORTENING_PERCENT / 100;
                if score::is_win(report.score()) && report.nodes >= *enough.get_or_insert(shortened)
                {
                    root.control.halt();
                }
            });
            (report, root.control.nodes())
        })
    }

    /// Without this, old proofs would come to fill the tables.
    fn age_tables(&self) {
        let FullSolver {
            control,
            transpositions,
            proofs,
            ..
        } = self.solver;
        let age = control.nodes() / (transpositions.bytes() as u64 / BYTES_PER_AGEING_NODE);
        if self.age.fetch_max(age, Relaxed) < age {
            transpositions.next_search();
            proofs.next_search();
        }
    }

    fn record(&self, board: &Board, step: StepId, is_quiet: bool) {
        let written = self.lemmas_mut().record(board, step, is_quiet);
        written.unwrap_or_else(|error| self.stop_for(Halt::Journal(error)));
    }

    fn bytes(&self) -> usize {
        self.lemmas().bytes() + self.tree_bytes.load(Relaxed)
    }

    fn stop_for(&self, halt: Halt) {
        self.halt.lock().expect(PANICKED).get_or_insert(halt);
        self.solver.control.halt();
    }

    fn is_over(&self, task: Task) -> bool {
        task.scope.is_over() || self.is_stopped()
    }

    fn is_stopped(&self) -> bool {
        if self.bytes() > self.solver.bytes {
            self.stop_for(Halt::OutOfMemory);
        }
        NodeCounter::new(&self.solver.control).is_stopped()
    }
}
