//! The engine: what lasts from one move to the next, and how it chooses to play.
//!
//! ```text
//! pool.rs       its threads and their workers      strength.rs   levels, and varied openings
//! memory.rs     its hash tables, and their size    balance.rs    stones that leave the game even
//! dump.rs       those tables in a file             opening       its choices under an opening rule
//! options.rs    how it is set up
//! ```

mod balance;
#[cfg(not(target_family = "wasm"))]
mod dump;
mod memory;
mod opening;
mod options;
mod params;
mod pool;
mod strength;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use balance::Balancer;
pub(crate) use memory::most_for_proof;
use memory::{HashTables, Purpose, TableSize};
pub use opening::{Decision, Fourth, Need, Negamax, Scored, Scores, Valued, random_turn};
pub use options::Options;
pub use params::{
    opening::{AS_GOOD, PREPARED_NODES},
    overhead,
};
use pool::{Setup, WorkerPool, Workers, with_threads};
use web_time::Instant;

use crate::{
    eval::{Evaluator, Weights},
    patterns::{Position, Tables},
    rules::{Board, Outcome, Point, Rule},
    search::{Budget, Limits, Progress, Report, Root},
    solver::{FullSolveOptions, FullSolver, Halt, Solution, Solver, Verdict, WinKind},
    support::control::Control,
};

pub const FULL_STRENGTH: u8 = 100;

/// Why an [`Engine`] would not take up a position.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SearchError {
    /// There is no move left to find.
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    /// The engine was given weights that were learned under another rule.
    #[error("the weights are for {weights}, and the game is {game}")]
    WrongWeights {
        /// The rule of the weights.
        weights: Rule,
        /// The rule of the board.
        game: Rule,
    },
}

/// Finds moves and solves positions, on a board of any size and rule.
///
/// It keeps its threads and hash tables from one call to the next, so use one engine for a whole
/// game. A call blocks until its [`Limits`] are reached.
///
/// ```
/// use ainthu::{Board, Engine, Evaluation, Limits, Rule, Size, parse_points};
///
/// let moves = parse_points("h8 a1 i8 a3 j8 a5")?;
/// let board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves)?;
/// let report = Engine::default().search(&board, &Limits::default().with_nodes(10_000))?;
/// assert_eq!(report.evaluation(), Evaluation::WinIn(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Engine {
    pub(crate) options: Options,
    pool: Option<WorkerPool>,
    tables: Option<HashTables>,
    /// The most that its threads have needed. The allocator may never give that back.
    thread_memory: usize,
    new_game: bool,
}

/// What the engine lends to one search.
struct Prepared<'a> {
    pool: &'a mut WorkerPool,
    tables: &'a HashTables,
    started: Instant,
    budget: Option<Budget>,
    control: Control,
    /// The bytes that a proof with quiet moves may take.
    for_proof: usize,
}

impl Engine {
    /// An engine that starts its threads and takes its memory at the first search.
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

    /// Finds a move for the side to move. However soon it is stopped, it has one.
    ///
    /// # Errors
    /// If the game is over.
    pub fn search(&mut self, board: &Board, limits: &Limits) -> Result<Report, SearchError> {
        self.search_with_progress(board, limits, |_| ())
    }

    /// As [`Engine::search`], and calls `progress` after each iteration at full strength. With
    /// several threads the call comes from one of them.
    ///
    /// # Errors
    /// If the game is over.
    pub fn search_with_progress(
        &mut self,
        board: &Board,
        limits: &Limits,
        mut progress: impl FnMut(&Report) + Send,
    ) -> Result<Report, SearchError> {
        self.check(board)?;
        self.play_on(board, limits, &mut progress)
    }

    /// Looks for a forced win of the given kind, for either side.
    ///
    /// # Errors
    /// If the game is over.
    pub fn solve(
        &mut self,
        board: &Board,
        limits: &Limits,
        kind: WinKind,
    ) -> Result<Solution, SearchError> {
        self.run_solver(board, limits, kind, false)
    }

    /// As [`Engine::solve`], and a win or a loss comes with its proof. Reading that out of the
    /// tables may run past the limits, though not past a [`Stop`](crate::Stop).
    ///
    /// ```
    /// use ainthu::{Board, Engine, Limits, Rule, Size, Verdict, WinKind, parse_points};
    ///
    /// let moves = parse_points("h8 a1 i8 o1 h9 a15")?;
    /// let board = Board::with_moves(Size::STANDARD, Rule::Renju, &moves)?;
    /// let limits = Limits::default().with_nodes(1_000_000);
    /// let solution = Engine::default().prove(&board, &limits, WinKind::Vct)?;
    /// assert_eq!(solution.verdict, Verdict::Win);
    /// solution.proof.expect("a win has a proof").verify()?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the game is over.
    pub fn prove(
        &mut self,
        board: &Board,
        limits: &Limits,
        kind: WinKind,
    ) -> Result<Solution, SearchError> {
        self.run_solver(board, limits, kind, true)
    }

    /// Looks for any win, for either side, and gives its proof.
    pub(crate) fn prove_fully(
        &mut self,
        board: &Board,
        limits: &Limits,
        settings: FullSolveOptions,
    ) -> Result<(Solution, Option<Halt>), SearchError> {
        self.check(board)?;
        let params = self.options.params.for_proofs();
        let Prepared {
            pool,
            tables,
            control,
            for_proof,
            ..
        } = self.prepare(board, limits, Purpose::SolvingFully, true);
        let solver = FullSolver {
            control,
            stop: &limits.stop,
            params,
            transpositions: &tables.transpositions,
            proofs: &tables.proofs,
            bytes: for_proof,
        };
        Ok(with_threads!(pool, board, true, |threads| solver
            .solve(threads, board, settings)))
    }

    /// What each legal move comes to, by a win of the given kind for either side.
    pub(crate) fn settle_each(
        &mut self,
        board: &Board,
        limits: &Limits,
        kind: WinKind,
    ) -> Result<Vec<(Point, Verdict)>, SearchError> {
        self.check(board)?;
        let (pool, solver) = self.solver(board, limits);
        Ok(with_threads!(pool, board, true, |threads| solver
            .settle_each(threads, board, kind)))
    }

    /// Whether it is proved that no move but this one wins by threats.
    pub(crate) fn has_no_other_win(
        &mut self,
        board: &Board,
        winning: Point,
        limits: &Limits,
    ) -> Result<bool, SearchError> {
        self.check(board)?;
        let (pool, solver) = self.solver(board, limits);
        Ok(with_threads!(pool, board, true, |threads| solver
            .has_no_other_win(threads, winning)))
    }

    /// Each legal move's chance of being the best, by the evaluator alone. The likeliest is first.
    pub(crate) fn policy(&mut self, board: &Board) -> Result<Vec<(Point, f32)>, SearchError> {
        self.check(board)?;
        let pool = self.pool_for(board);
        Ok(with_threads!(pool, board, false, |threads| threads.workers
            [0]
        .policy(board)))
    }

    /// Lends the main thread's position and evaluator, with the board loaded. After a search of it
    /// they are ready. `work` must take back whatever it plays.
    pub(crate) fn at_root<T>(
        &mut self,
        board: &Board,
        work: impl FnOnce(&mut Position, &mut dyn Evaluator) -> T,
    ) -> T {
        let (position, evaluator): (_, &mut dyn Evaluator) = match &mut self.pool_for(board).workers
        {
            Workers::Network(workers) => workers[0].parts(),
            Workers::Other(workers) => workers[0].parts(),
        };
        if position.ply() > 0 || position.hash() != Position::hash_of(board) {
            position.load(board);
            evaluator.load(position);
        }
        work(position, evaluator)
    }

    /// Finds a move even if a five stands on the board, as a manager may ask in the continuous
    /// game. It fails only if the board is full.
    pub(crate) fn play_on(
        &mut self,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Report, SearchError> {
        if board.is_full() {
            return Err(SearchError::GameOver(Outcome::Full));
        }
        Ok(if self.options.strength < FULL_STRENGTH {
            self.search_weakly(board, &limits.running())
        } else if self.may_vary(board, limits) {
            self.search_variously(board, limits, progress)
        } else {
            self.search_fully(board, limits, progress)
        })
    }

    /// Drops all that the hash tables have learned.
    pub(crate) fn forget(&mut self) {
        self.tables = None;
    }

    /// The size of alpha-beta's table in bytes, and the part of it in use.
    pub(crate) fn table_use(&self) -> (usize, f64) {
        self.tables.as_ref().map_or((0, 0.0), |tables| {
            (
                tables.transpositions.bytes(),
                tables.transpositions.fullness(),
            )
        })
    }

    fn check(&self, board: &Board) -> Result<(), SearchError> {
        if let Some(outcome) = board.outcome() {
            return Err(SearchError::GameOver(outcome));
        }
        match &self.options.weights {
            Some(weights) if weights.check_rule(board.rule()).is_err() => {
                Err(SearchError::WrongWeights {
                    weights: weights.rule(),
                    game: board.rule(),
                })
            }
            _ => Ok(()),
        }
    }

    fn search_fully(&mut self, board: &Board, limits: &Limits, progress: Progress) -> Report {
        let fresh = std::mem::take(&mut self.new_game) && limits.is_repeatable();
        let params = self.options.params;
        let Prepared {
            pool,
            tables,
            started,
            budget,
            control,
            ..
        } = self.prepare(board, limits, Purpose::Playing, fresh);
        let root = Root {
            limits,
            started,
            budget,
            params,
            control,
            transpositions: &tables.transpositions,
            proofs: &tables.proofs,
        };
        with_threads!(pool, board, fresh, |threads| root.search(threads, progress))
    }

    fn run_solver(
        &mut self,
        board: &Board,
        limits: &Limits,
        kind: WinKind,
        with_proof: bool,
    ) -> Result<Solution, SearchError> {
        if kind == WinKind::Full {
            let (mut solution, _) = self.prove_fully(board, limits, FullSolveOptions::default())?;
            solution.proof.take_if(|_| !with_proof);
            return Ok(solution);
        }
        self.check(board)?;
        let (pool, solver) = self.solver(board, limits);
        Ok(with_threads!(pool, board, true, |threads| solver
            .solve(threads, board, kind, with_proof)))
    }

    fn solver<'a>(
        &'a mut self,
        board: &Board,
        limits: &'a Limits,
    ) -> (&'a mut WorkerPool, Solver<'a>) {
        let Prepared {
            pool,
            tables,
            control,
            ..
        } = self.prepare(board, limits, Purpose::Solving, true);
        let solver = Solver {
            control,
            stop: &limits.stop,
            proofs: &tables.proofs,
        };
        (pool, solver)
    }

    fn pool_for(&mut self, board: &Board) -> &mut WorkerPool {
        let options = &self.options;
        let weights = options
            .weights
            .clone()
            .unwrap_or_else(|| Arc::new(Weights::built_in(board.rule())));
        let setup = Setup::new(options, &weights, board);
        if self.pool.as_ref().is_some_and(|pool| pool.setup != setup) {
            // Free the old before building the new. The tables hold the old evaluator's opinions.
            self.pool = None;
            self.tables = None;
            if options.max_memory.is_some() {
                Tables::keep_only(board.rule());
            }
        }
        (self.pool).get_or_insert_with(|| WorkerPool::new(setup, &weights, board))
    }

    fn prepare(
        &mut self,
        board: &Board,
        limits: &Limits,
        purpose: Purpose,
        fresh: bool,
    ) -> Prepared<'_> {
        let started = limits.start();
        self.pool_for(board);
        let pool = self.pool.as_mut().expect("it has just been made");
        let options = &self.options;

        let budget = limits.clock.budget(&options.params, board);
        let needed = pool.count() * memory::thread_memory(board.size());
        self.thread_memory = self.thread_memory.max(needed);
        let mut size = TableSize::new(options, pool.count(), self.thread_memory, limits, budget);
        let (for_tables, for_proof) = memory::for_proofs(options, self.thread_memory);
        if purpose == Purpose::SolvingFully {
            size = size.at_most(for_tables);
        }
        let tables = HashTables::prepare(&mut self.tables, size, purpose, fresh);
        pool.resize_lists(tables.for_lists);

        let budget = budget.filter(|_| !limits.pondering);
        let out_of_time = budget.map(|budget| started + budget.most);
        let deadline = out_of_time.into_iter().chain(limits.deadline).min();
        let control = limits.control(deadline, board.size().area());
        Prepared {
            pool,
            tables,
            started,
            budget,
            control,
            for_proof,
        }
    }
}
