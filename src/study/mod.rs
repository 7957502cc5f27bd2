//! What players keep and look at.
//!
//! ```text
//! record/   games in files       analysis/   what the engine makes of a position or a game
//! book/     stored analysis      render/     pictures of a board
//! ```

#[cfg(feature = "web")]
pub mod analysis;
#[cfg(feature = "book")]
pub mod book;
#[cfg(feature = "cli")]
pub mod explorer;
#[cfg(feature = "cli")]
pub mod puzzles;
pub mod record;
#[cfg(feature = "web")]
pub mod render;
