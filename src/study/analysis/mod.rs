//! What the engine makes of a position or a game, as results that serialise to the commands' JSON.

mod appraisal;
pub mod bench;
mod decisions;
mod draws;
pub mod review;
mod solved;

pub use appraisal::{Analysis, Appraisal, Policy};
pub use decisions::{Decision, Decisions};
pub use draws::with_draws;
pub use solved::{GameCount, SettledMove, Solved};
