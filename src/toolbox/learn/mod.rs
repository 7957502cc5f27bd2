//! Learning weights from the engine's own games: `selfplay` makes them and `train` fits them.

mod games;
mod model;
mod optimiser;
mod plot;
mod samples;
pub mod selfplay;
pub mod train;
mod tying;
