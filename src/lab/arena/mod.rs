//! Matches between Gomocup engines, and tuning by them.
//!
//! ```text
//! run.rs, tune.rs   hand out the games, and keep what comes of each
//! entrant.rs        an engine found on the disk (program.rs) and tried out before it plays
//! referee.rs        one game: its opening, the rules and resignation
//! seat.rs           one engine's side of a game: requests, its clock and its forfeits
//! process.rs        one engine's process, however it behaves
//! folder.rs         the results on disk, which merge.rs adds up
//! standings.rs      what they come to
//! conformance/      one engine, tried against the protocol
//! ```

mod builds;
mod clock;
pub mod conformance;
mod entrant;
mod folder;
mod game_result;
mod memory;
mod merge;
mod pgn;
mod player;
mod process;
mod process_tree;
mod program;
mod referee;
mod repeats;
mod reply;
mod resignation;
mod results_file;
mod run;
mod seat;
mod settings;
mod standings;
mod start_list;
mod summary;
mod tune;
mod tuning_names;

pub use builds::Mixing;
pub use folder::{FILE_ENDINGS, files_to_be_made};
pub use game_result::GameResult;
pub use merge::merge;
pub use pgn::pgn;
pub use player::{Player, SharedLimits, players};
pub use resignation::Resignation;
pub use results_file::winners;
pub use run::{Match, MatchEvent};
pub use settings::{Beginning, Conditions, MatchSettings};
pub use standings::Standings;
pub use summary::{Headline, MatchSummary};
pub use tune::{Tuned, Tuning, TuningEvent};
