//! The algorithms: a threat-space prover, and alpha-beta around a search for wins by fours.
//!
//! They own no threads or tables; the engine lends them those for one search.
//!
//! ```text
//! root.rs      one move's search, in order     solver.rs   the prover alone, for both sides
//! worker.rs    the threads that both run on    full/       wins that need quiet moves
//! alphabeta.rs, deepening.rs, pruning.rs       prover/     depth-first proof numbers
//! vcf.rs       wins by fours, for both         wins.rs     proved wins, from move to move
//! clock.rs     the time for a move             params.rs   every tuned number
//! ```

mod alphabeta;
mod barred;
mod candidates;
mod clock;
mod control;
mod correction;
mod deepening;
mod each_move;
mod full;
mod history;
mod limits;
mod node;
mod params;
mod picker;
mod prover;
mod pruning;
mod pv;
mod rated_lists;
mod report;
mod root;
mod sample;
pub mod score;
mod solver;
mod table;
mod transposition;
mod vcf;
mod wins;
mod worker;

pub use barred::Barred;
pub use clock::{Budget, Clock};
pub use control::{Control, NodeCounter};
pub use full::{Campaign, FullSolver, Halt, Headway, Lemmas};
pub use limits::Limits;
pub use params::{Params, Tunable, clock::NODES_PER_MS};
pub use prover::ProofNumbers;
pub use report::{Line, Progress, Report};
pub use root::Root;
pub use solver::{Solution, Solver, Verdict, WinKind};
pub use table::{Entry, HashTable};
pub use transposition::{Bound, TtEntry};
pub use vcf::is_found_at_leaves;
pub use worker::{Threads, Worker, worker_memory};
