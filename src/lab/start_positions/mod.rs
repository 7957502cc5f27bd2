//! Start positions for matches: lists of them, and the making of balanced ones.

mod generate;
mod list;

pub use generate::Generator;
pub use list::{StartPosition, built_in, read, text};
