//! The front ends for people. Managers and GUIs have theirs in `protocol`.
//!
//! ```text
//! terminal/   a game against the engine      web/   the browser board      cli/   the `ainthu` program
//! ```

#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "cli")]
mod terminal;
mod web;
