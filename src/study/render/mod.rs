//! Pictures of a board, as text, as SVG and for a browser.

mod diagram;
mod grid;
mod picture;
mod svg;
mod text;

pub use diagram::{Diagram, Place, Square, Symbol, Window, labels};
pub use picture::{Look, Picture};
pub use svg::{squares_svg, stones_svg};
