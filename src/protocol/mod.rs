//! The Gomocup protocol, as `protocol.md` describes it.
//!
//! One thread reads and parses (`input.rs`, `command.rs`), so that END and "move now" are seen
//! during a search. The caller's thread answers the commands in order (`session.rs`, `yixin.rs`),
//! with the game and the engine that `responder.rs` keeps.

mod blocks;
mod command;
mod database;
mod game;
mod game_clock;
mod guide;
mod input;
mod logging;
mod opening;
mod output;
mod responder;
mod session;
mod settings;
mod soosorv;
mod yixin;

pub use game::wire;
pub use logging::init_logging;
pub use opening::StepRequest;
pub use session::Session;
