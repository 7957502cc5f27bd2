//! The search for a move: iterative-deepening alpha-beta, after the prover has had its turn.
//!
//! It owns no threads or tables; the engine lends it those for one search.
//!
//! ```text
//! root.rs        one move's search, in order        worker.rs   what each thread keeps
//! deepening.rs   iterations and aspiration windows  wins.rs     proved wins, from move to move
//! alphabeta.rs   one node                           clock.rs    time management
//! pruning.rs     margins and reductions             params.rs   every tuned number
//! proof_cost.rs  the solver's scores
//! ```

mod alphabeta;
mod barred;
mod candidates;
mod clock;
mod correction;
mod deepening;
mod history;
mod leaves;
mod limits;
mod node;
mod params;
mod picker;
mod policy;
mod proof_cost;
mod pruning;
mod pv;
mod rated_lists;
mod report;
mod root;
mod sample;
pub mod score;
mod searcher;
mod transposition;
pub mod wins;
mod worker;

pub use barred::Barred;
pub use clock::{Budget, Clock};
pub use limits::Limits;
pub use params::{Params, Tunable, clock::NODES_PER_MS};
pub use proof_cost::ProofCost;
pub use report::{Line, Progress, Report};
pub use root::Root;
pub use transposition::{Bound, TtEntry};
pub use wins::is_found_at_leaves;
pub use worker::{Threads, Worker, worker_memory};
