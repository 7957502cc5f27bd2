//! Every game behind one interface.
//!
//! ```text
//! game/          a game in progress, and gomoku behind it     catalogue.rs   the games by name
//! family/        the relatives of five in a row               source.rs      a game from a file or from moves
//! ```

pub mod catalogue;
pub mod family;
pub mod game;
pub mod source;
