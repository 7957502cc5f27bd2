//! The relatives of five in a row, from tic-tac-toe to Connect6.
//!
//! Each layer imports only from those above it:
//!
//! ```text
//! parts/       geometry, gravity, goals, and a position with its line counts
//! game.rs      the trait that a game's rules stand behind
//! search/      the exact solver, threat-space search and alpha-beta, for any game
//! bounded.rs   a game joined to those searches and to its picture
//! games/       a file for each game
//! record.rs    a game by name, with its moves
//! commands.rs  what is printed
//! ```

mod bounded;
pub mod commands;
mod contest;
mod flags;
mod game;
mod games;
mod parts;
mod picture;
mod record;
mod search;
#[cfg(test)]
mod tests;

use contest::{Analysis, Appraisal, Contest, Solved};
pub use flags::Flags;
pub use record::{Record, Saved};
