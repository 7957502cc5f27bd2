//! Learning weights from the engine's own games.
//!
//! ```text
//! selfplay.rs, random_starts.rs   play games           games.rs, export.rs   their files
//! dataset.rs, samples.rs       stream them back, as positions with targets
//! network/, linear/            each a Model: an evaluator in floats, and its gradient
//! fit.rs, optimiser.rs         passes over the games          train.rs    one fit, file to file
//! swings.rs                    then how far searches stray from the fitted network
//! rounds/                      play, fit, test and keep, round after round
//! params.rs                    the tuned numbers
//! ```

mod dataset;
mod export;
mod fit;
mod games;
mod linear;
mod model;
mod network;
mod optimiser;
mod params;
mod plot;
mod random_starts;
pub mod rounds;
mod samples;
pub mod selfplay;
mod swings;
pub mod train;

pub use export::TrainingLines;
pub use fit::RecipeChanges;
pub use games::EXTENSION as GAMES_EXTENSION;
pub use optimiser::Epoch;
