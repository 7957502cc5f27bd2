//! The rules, written to be read rather than to be fast.
//!
//! The referee plays by this module, and the tests hold the fast pattern layer equal to it.

mod board;
mod point;
mod renju;
mod rule;

pub use board::{Board, Content, Outcome};
pub use point::{DIRECTIONS, Point, Size, parse_points, pos_text};
pub use rule::{Colour, Rule};
