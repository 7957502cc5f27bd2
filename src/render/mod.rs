//! Pictures of a board, as text and as SVG.

pub mod draw;
pub mod sheet;
