//! The search: a threat-space prover at the root, and alpha-beta around a search for wins by fours.
//!
//! [`Engine`] is the way in. `root.rs` says what happens for one move, and in what order.

mod alphabeta;
mod balance;
mod candidates;
mod clock;
mod control;
mod deepening;
mod engine;
mod history;
mod params;
mod picker;
mod prover;
mod root;
pub mod score;
mod solve;
mod strength;
mod swap;
mod table;
#[cfg(test)]
mod tests;
mod vcf;

pub use balance::Balancer;
pub use clock::Clock;
pub use control::{Control, Limits, Meter, Stop};
pub use engine::{Engine, Options};
pub use params::{Params, Tunable};
pub use root::{Line, Report};
pub use solve::{Kind, Solution, Verdict};
pub use strength::FULL_STRENGTH;
pub use swap::Decision;
pub use table::{Bound, Entry, Table};
