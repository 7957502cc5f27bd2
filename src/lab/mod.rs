//! What makes the engine stronger.
//!
//! ```text
//! start_positions/   balanced positions to begin games from     learn/      self-play and training
//! arena/             matches, and tuning by them                fifths.rs   the values of renju's openings
//! autopsy.rs         the move that lost a game, and why         suite.rs    the nodes needed to avoid those
//! ```

pub mod arena;
pub mod autopsy;
pub mod fifths;
pub mod learn;
pub mod start_positions;
pub mod suite;
