//! The engine: what lasts from one move to the next, and how much memory it may take.

mod balance;
mod strength;
mod swap;
#[cfg(test)]
mod tests;

use std::{num::NonZero, sync::Arc};

use anyhow::{Result, ensure};
pub use balance::Balancer;
use rayon::{ThreadPool, ThreadPoolBuilder};
pub use strength::FULL_STRENGTH;
pub use swap::Decision;

use crate::{
    eval::{Classic, Evaluator, EvaluatorKind, Linear, Network, Weights},
    patterns::{Geometry, Position},
    rules::{Board, Rule, Size},
    search::{
        Kind, Limits, Params, Report, Solution,
        alphabeta::Worker,
        clock::Budget,
        control::Control,
        picker::MoveStack,
        prover::{self, Numbers},
        root::{Progress, Root},
        table::{Memo, Table},
    },
};

const MB: usize = 1 << 20;
/// The program, its pattern tables, weights and buffers: everything but threads and hash tables.
const FIXED_MEMORY: usize = 11 * MB;
/// A search thread's stack. The deepest line uses a small part of it.
const STACK: usize = 2 * MB;
/// The hash tables' limit when nothing else sets one.
const DEFAULT_TABLES: usize = 256 * MB;
const SMALLEST_TABLES: usize = MB / 8;
/// Touching fresh memory can take milliseconds a megabyte, so the tables are no larger than a
/// move could fill.
const TABLE_BYTES_PER_MS: usize = 32 << 10;
const TABLE_BYTES_PER_NODE: usize = 64;
/// The prover's part of the tables, in eighths.
const PLAYING: usize = 1;
const SOLVING: usize = 8;

#[derive(Clone)]
pub struct Options {
    pub evaluator: EvaluatorKind,
    /// In place of the built-in weights.
    pub weights: Option<Arc<Weights>>,
    /// For the classic evaluator's random weights, and the errors of reduced strength.
    pub seed: u64,
    pub threads: usize,
    /// A limit on the whole process, in bytes.
    pub max_memory: Option<usize>,
    /// The size of the hash tables in bytes, in place of one that suits the clock.
    pub hash_size: Option<usize>,
    pub params: Params,
    /// From 0, which a beginner can beat, to [`FULL_STRENGTH`].
    pub strength: u8,
    /// Choose among nearly equal first moves by the seed, so that games differ.
    pub varies_openings: bool,
}

impl Options {
    pub const MAX_THREADS: usize = 256;

    /// The cores that this process may use.
    pub fn cores() -> usize {
        std::thread::available_parallelism().map_or(1, NonZero::get)
    }

    pub fn default_threads() -> usize {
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
            params: Params::default(),
            strength: FULL_STRENGTH,
            varies_openings: false,
        }
    }
}

/// Everything that the workers were built for.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Setup {
    size: Size,
    rule: Rule,
    evaluator: EvaluatorKind,
    /// The classic evaluator's seed, or the checksum of the others' weights.
    source: u64,
    threads: usize,
}

enum Crew {
    Classic(Vec<Worker<Classic>>),
    Linear(Vec<Worker<Linear>>),
    Network(Vec<Worker<Network>>),
}

/// Runs the same generic code on whichever workers the crew has.
macro_rules! with_workers {
    ($crew:expr, $workers:ident => $body:expr) => {
        match $crew {
            Crew::Classic($workers) => $body,
            Crew::Linear($workers) => $body,
            Crew::Network($workers) => $body,
        }
    };
}

struct Tables {
    memos: Table<Memo>,
    proofs: Table<Numbers>,
    /// The size that was asked for.
    bytes: usize,
    proof_eighths: usize,
}

#[derive(Default)]
pub struct Engine {
    pub options: Options,
    crew: Option<(Setup, Crew)>,
    tables: Option<Tables>,
    pool: Option<ThreadPool>,
    new_game: bool,
}

impl Engine {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            ..Self::default()
        }
    }

    /// Says that the next position is from another game. If its search has a node or depth limit,
    /// it then starts with empty tables, so that the game does not depend on those before it.
    pub fn new_game(&mut self) {
        self.new_game = true;
    }

    /// Drops all that the hash tables have learned.
    pub fn forget(&mut self) {
        self.tables = None;
    }

    /// The size of alpha-beta's table in bytes, and the part of it in use.
    pub fn table_use(&self) -> (usize, f64) {
        self.tables.as_ref().map_or((0, 0.0), |tables| {
            (tables.memos.bytes(), tables.memos.fullness())
        })
    }

    /// Finds a move for the side to move. It fails only if the board is full.
    pub fn search(&mut self, board: &Board, limits: &Limits) -> Result<Report> {
        self.search_with_progress(board, limits, &mut |_| ())
    }

    pub fn search_with_progress(
        &mut self,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Report> {
        ensure!(
            board.moves().len() < board.size().area(),
            "the board is full"
        );
        Ok(if self.options.strength < FULL_STRENGTH {
            self.search_weakly(board, limits)
        } else if self.options.varies_openings && !limits.analysis {
            self.search_variously(board, limits, progress)
        } else {
            self.search_fully(board, limits, progress)
        })
    }

    fn search_fully(&mut self, board: &Board, limits: &Limits, progress: Progress) -> Report {
        let fresh = std::mem::take(&mut self.new_game) && limits.is_repeatable();
        let (root, crew) = self.prepare(board, limits, PLAYING, fresh);
        with_workers!(crew, workers => root.search(load(workers, board, fresh), progress))
    }

    /// Proves the outcome for the side to move, if that can be done within `limits`.
    pub fn solve(
        &mut self,
        board: &Board,
        limits: &Limits,
        kind: Kind,
        with_proof: bool,
    ) -> Solution {
        let (root, crew) = self.prepare(board, limits, SOLVING, true);
        with_workers!(crew, workers => root.solve(load(workers, board, true), board, kind, with_proof))
    }

    fn prepare<'a>(
        &'a mut self,
        board: &Board,
        limits: &'a Limits,
        proof_eighths: usize,
        fresh: bool,
    ) -> (Root<'a>, &'a mut Crew) {
        let budget = limits.clock.budget(&self.options.params);
        self.prepare_crew(board);
        let threads = self
            .pool
            .as_ref()
            .map_or(1, ThreadPool::current_num_threads);
        self.prepare_tables(
            self.table_bytes(board.size(), threads, limits, budget),
            proof_eighths,
            fresh,
        );

        let (Some((_, crew)), Some(tables)) = (&mut self.crew, &self.tables) else {
            unreachable!("both are prepared")
        };
        let budget = budget.filter(|_| !limits.pondering);
        let deadline = budget
            .map(|budget| limits.started + budget.most)
            .into_iter()
            .chain(limits.deadline)
            .min();
        let control = Control::new(limits, deadline, board.size().area());
        let (memos, proofs, pool) = (&tables.memos, &tables.proofs, self.pool.as_ref());
        (
            Root {
                limits,
                budget,
                params: self.options.params,
                control,
                memos,
                proofs,
                pool,
            },
            crew,
        )
    }

    fn prepare_crew(&mut self, board: &Board) {
        let (size, rule, options) = (board.size(), board.rule(), &self.options);
        let weights = options
            .weights
            .clone()
            .unwrap_or_else(|| Arc::new(Weights::built_in(rule)));
        let network_fits = weights.has_network() && Network::suits(board);
        let evaluator = match options.evaluator {
            EvaluatorKind::Network if !network_fits => EvaluatorKind::Linear,
            kind => kind,
        };
        let source = if evaluator == EvaluatorKind::Classic {
            options.seed
        } else {
            weights.checksum().into()
        };
        // Threads may take half of the spare memory.
        let affordable = options.max_memory.map_or(usize::MAX, |max| {
            max.saturating_sub(FIXED_MEMORY) / 2 / thread_memory(size)
        });
        let setup = Setup {
            size,
            rule,
            evaluator,
            source,
            threads: options.threads.min(affordable).max(1),
        };
        if self.crew.as_ref().is_some_and(|(old, _)| *old == setup) {
            return;
        }

        // Free the old before building the new. The tables hold the old evaluator's opinions.
        (self.crew, self.tables, self.pool) = (None, None, None);
        if setup.threads > 1 {
            let pool = ThreadPoolBuilder::new()
                .num_threads(setup.threads)
                .stack_size(STACK)
                .build();
            self.pool = pool
                .inspect_err(|error| log::warn!("searching on one thread: {error}"))
                .ok();
        }
        let threads = if self.pool.is_some() {
            setup.threads
        } else {
            1
        };
        let crew = match evaluator {
            EvaluatorKind::Classic => Crew::Classic(hire(board, threads, || Classic::new(source))),
            EvaluatorKind::Linear => {
                let weights = Arc::new(weights.linear());
                Crew::Linear(hire(board, threads, || Linear::new(weights.clone())))
            }
            EvaluatorKind::Network => {
                let weights = Arc::new(weights.network(rule).expect("the file has a network"));
                Crew::Network(hire(board, threads, || Network::new(weights.clone(), size)))
            }
        };
        self.crew = Some((setup, crew));
    }

    /// The size that the tables should have, and the most that they may have.
    fn table_bytes(
        &self,
        size: Size,
        threads: usize,
        limits: &Limits,
        budget: Option<Budget>,
    ) -> (usize, usize) {
        let options = &self.options;
        let spare = options
            .max_memory
            .map(|max| max.saturating_sub(FIXED_MEMORY + threads * thread_memory(size)) / 8 * 7);
        let most = match (spare, options.hash_size) {
            (Some(spare), Some(asked)) => spare.min(asked),
            (spare, asked) => spare.or(asked).unwrap_or(DEFAULT_TABLES),
        };
        let by_nodes = limits
            .nodes
            .map(|nodes| (nodes as usize).saturating_mul(TABLE_BYTES_PER_NODE));
        let by_depth = limits
            .depth
            .map(|depth| SMALLEST_TABLES << (depth / 2).min(12));
        let by_time = budget.map(|budget| {
            (budget.most.as_millis() as usize).saturating_mul(TABLE_BYTES_PER_MS * threads)
        });
        let useful = options
            .hash_size
            .or([by_nodes, by_depth, by_time].into_iter().flatten().min())
            .unwrap_or(usize::MAX);
        (
            useful.min(most).max(SMALLEST_TABLES),
            most.max(SMALLEST_TABLES),
        )
    }

    fn prepare_tables(
        &mut self,
        (wanted, most): (usize, usize),
        proof_eighths: usize,
        fresh: bool,
    ) {
        // Resizing forgets everything, so a table of roughly the right size is kept.
        let suits = |bytes: usize| {
            if fresh {
                bytes == wanted
            } else {
                bytes <= most && bytes > wanted / 4
            }
        };
        self.tables
            .take_if(|tables| !suits(tables.bytes) || tables.proof_eighths != proof_eighths);
        match &mut self.tables {
            Some(tables) if fresh => {
                tables.memos.clear();
                tables.proofs.clear();
            }
            Some(tables) => {
                tables.memos.next_search();
                tables.proofs.next_search();
            }
            None => {
                let proofs = wanted / 8 * proof_eighths;
                let tables = Tables {
                    memos: Table::new(wanted - proofs),
                    proofs: Table::new(proofs),
                    bytes: wanted,
                    proof_eighths,
                };
                log::debug!(
                    "hash tables of {} KB",
                    (tables.memos.bytes() + tables.proofs.bytes()) >> 10
                );
                self.tables = Some(tables);
            }
        }
    }
}

/// What one thread can come to use. Lines are far shorter than the limit that its arrays allow for.
fn thread_memory(size: Size) -> usize {
    Position::MEMORY / 2
        + MoveStack::bytes(size.area()) / 8
        + prover::MEMORY
        + STACK / 8
        + 100 * size.area()
}

fn hire<E: Evaluator>(board: &Board, threads: usize, evaluator: impl Fn() -> E) -> Vec<Worker<E>> {
    let geometry = Arc::new(Geometry::new(board.size()));
    (0..threads)
        .map(|_| Worker::new(Position::sharing(board, geometry.clone()), evaluator()))
        .collect()
}

fn load<'a, E: Evaluator>(
    workers: &'a mut [Worker<E>],
    board: &Board,
    fresh: bool,
) -> &'a mut [Worker<E>] {
    for worker in workers.iter_mut() {
        worker.position.load(board);
        worker.evaluator.load(&worker.position);
        if fresh {
            worker.history.clear(board.size().area())
        } else {
            worker.history.fade(board.size().area())
        }
    }
    workers
}
