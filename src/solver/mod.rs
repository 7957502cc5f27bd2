//! Solving a position: proving a win for either side, with no move to make and no clock to keep.
//!
//! ```text
//! threats.rs     wins by threats alone: the prover, for both sides and at every reach
//! each_move.rs   the same after each legal move
//! full/          wins that need quiet moves: alpha-beta chooses them, and the prover ends each line
//! ```

mod each_move;
mod full;
mod params;
mod threats;

pub use full::{Advice, FullSolveOptions, FullSolver, Halt, Lemmas, ProofProgress};
pub use threats::{Solution, Solver, Verdict, WinKind};
