//! Matches between Gomocup engines, and tuning by them.
//!
//! ```text
//! run.rs, tune.rs   hand out the games, and keep what comes of each
//! referee.rs        one game: openings, swap2, clocks and the rules
//! process.rs        one engine's process, however it behaves
//! folder.rs         the results on disk, which merge.rs adds up
//! standings.rs      what they come to
//! ```

mod folder;
mod memory;
mod merge;
mod opening_list;
mod player;
mod process;
mod process_tree;
mod referee;
mod run;
mod settings;
mod standings;
mod summary;
mod tune;

pub use merge::merge;
pub use player::{Player, SharedLimits, players};
pub use run::{Match, MatchEvent};
pub use settings::{Conditions, MatchSettings, OpeningRule};
pub use standings::Standings;
pub use summary::{Headline, MatchSummary};
pub use tune::{Tuned, Tuning, TuningEvent};
