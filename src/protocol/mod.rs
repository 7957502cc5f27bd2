//! The Gomocup protocol, as `protocol.md` describes it.
//!
//! One thread reads and parses (`input.rs`, `command/`), so that END and "move now" are seen
//! during a search. The caller's thread answers the commands in order (`session.rs`, `yixin.rs`),
//! with the game and the engine that `responder.rs` keeps.

mod blocks;
mod command;
#[cfg(feature = "book")]
mod database;
#[cfg(feature = "book")]
mod engine_book;
mod game;
mod game_clock;
mod guide;
mod input;
mod logging;
#[cfg(not(feature = "book"))]
mod no_book;
mod opening;
mod output;
mod responder;
mod session;
mod settings;
mod soosorv;
mod yixin;

#[cfg(feature = "book")]
use engine_book::EngineBook;
pub use game::wire;
pub use logging::init_logging;
#[cfg(not(feature = "book"))]
use no_book::EngineBook;
pub use opening::StepRequest;
pub use session::Session;
