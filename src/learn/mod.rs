//! Learning weights from the engine's own games: `selfplay` makes them and `train` fits them.

pub mod games;
pub mod model;
pub mod optimiser;
pub mod plot;
pub mod samples;
pub mod tying;
