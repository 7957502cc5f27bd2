//! The search: a threat-space prover at the root, and alpha-beta around a search for wins by fours.
//!
//! [`Engine`] is the way in. `root.rs` says what happens for one move, and in what order.

pub mod alphabeta;
mod candidates;
pub mod clock;
pub mod control;
mod deepening;
mod history;
mod params;
pub mod picker;
pub mod prover;
pub mod root;
pub mod score;
mod solve;
pub mod table;

mod vcf;

pub use clock::Clock;
pub use control::{Control, Limits, Meter};
pub use params::{Params, Tunable};
pub use root::{Line, Report};
pub use solve::{Kind, Solution, Verdict};
pub use table::{Bound, Entry, Table};
