//! Pictures of a board, as text and as SVG.

mod diagram;
mod grid;
mod svg;
mod text;

pub use diagram::{Diagram, Place, Square, Symbol, Window, labels};
pub use svg::{squares_svg, stones_svg};
