//! What the tools share that has nothing to do with any game.

pub mod files;
pub mod jobs;
pub mod stats;
pub mod text;
