//! Openings for matches and self-play: lists of them, the making of balanced ones, and the
//! values of renju's own.

pub mod fifths;
mod generate;
mod list;

pub use generate::Generator;
pub use list::{Opening, built_in, read, text};
