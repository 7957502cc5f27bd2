//! The rules, written to be read rather than to be fast.
//!
//! The referee plays by this module, and the tests hold the fast pattern layer equal to it.

mod alike;
mod board;
mod foul;
mod moves;
pub mod opening;
mod point;
mod renju;
mod rows;
mod rule;
mod symmetry;

pub use alike::{images, repeated_moves};
pub use board::{Board, Content, MoveError, MoveListError, Outcome};
pub use foul::Foul;
pub use moves::{Move, moves_text, parse_moves};
pub use point::{
    DIRECTIONS, ParsePointError, Point, Size, SizeError, column_name, parse_points, pos_text,
};
pub use rows::Rows;
pub use rule::{Colour, ParseRuleError, Rule};
pub use symmetry::{Images, Stone, Symmetry};
