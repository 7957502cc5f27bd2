//! The fast board: what each empty cell would make for each colour, kept up to date move by move.
//!
//! ```text
//! the cells around it on one line    ->  Shape and Class (lines.rs, class.rs)
//! the classes of its four lines      ->  Code     (code.rs)
//! the code's Threat                  ->  cell sets, so forcing moves need no scan (position/)
//! ```
//!
//! A [`Sketch`] keeps none of that up, and asks a stone's [`FollowUps`] of the lines themselves.
//!
//! Every class, code and threat describes an *empty* cell, as things would stand *after* a stone
//! was played there.

mod class;
mod code;
mod follow_ups;
mod forcing;
mod foul;
mod geometry;
mod lines;
mod neighbours;
mod params;
mod position;
mod preview;
mod ripple;
mod sketch;
mod strip;
#[cfg(test)]
mod tests;

pub use class::Class;
pub use code::{Code, Threat};
pub use follow_ups::FollowUps;
pub use forcing::{CellList, QuickWin};
pub use geometry::{Cell, Geometry};
pub use lines::{Shape, ShapeFacts, Tables};
pub use neighbours::{Neighbour, Neighbours};
pub use position::{Change, MAX_PLY, Position, RetracedMove, mix};
pub use sketch::Sketch;
pub use strip::Strip;
