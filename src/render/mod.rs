//! Pictures of a board, as text and as SVG. Row 1 is at the top, as in the protocol and in record
//! files.

mod diagram;
mod svg;
mod text;

pub use diagram::{Diagram, Place, Square, Symbol, Window, labels};
pub use svg::{squares_svg, stones_svg};
