//! What players keep and look at.
//!
//! ```text
//! record/       games in files      analysis/    what the engine makes of a position or a game
//! book/         stored analysis     render/      pictures of a board
//! explorer.rs   what was played     puzzles.rs   positions with one winning move
//! ```

#[cfg(feature = "web")]
pub mod analysis;
#[cfg(feature = "book")]
pub mod book;
#[cfg(feature = "web")]
pub mod explorer;
#[cfg(feature = "web")]
pub mod puzzles;
pub mod record;
#[cfg(feature = "web")]
pub mod render;
