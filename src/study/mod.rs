//! What players keep and look at.
//!
//! ```text
//! record/   games in files       analysis/   what the engine makes of a position or a game
//! book/     stored analysis      render/     pictures of a board
//! ```

pub mod analysis;
#[cfg(feature = "cli")]
pub mod book;
pub mod record;
pub mod render;
