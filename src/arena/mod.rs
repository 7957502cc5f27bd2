//! Matches between Gomocup engines.
//!
//! ```text
//! run.rs       `match`: hands out the schedule's games and saves each result
//! referee.rs   one game: openings, swap2, clocks and the rules
//! process.rs   one engine's process, however it behaves
//! folder.rs    the results on disk          standings.rs, stats.rs   what they add up to
//! ```

mod folder;
mod player;
mod process;
mod referee;
pub mod report;
pub mod run;
mod settings;
mod standings;
pub mod tune;
