//! Boards, drawn.
//!
//! ```text
//! a game --> Picture --> the browser, as JSON
//!               |------> stones_svg
//!               +------> Diagram --> text, and squares_svg
//! ```

mod diagram;
mod picture;
mod svg;
mod text;

pub use diagram::{Diagram, Place, Symbol, Viewport};
pub use picture::{Look, Picture, Spot};
pub use svg::{squares_svg, stones_svg};
