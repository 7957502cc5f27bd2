//! Ainthu, a five-in-a-row engine that speaks the Gomocup protocol.
//!
//! [`Session`] is the whole engine, over any reader and writer:
//!
//! ```
//! let commands = "START 15\nINFO max_node 1000\nBEGIN\n";
//! let mut replies = Vec::new();
//! ainthu::Session::new(commands.as_bytes(), &mut replies).run()?;
//! assert_eq!(String::from_utf8(replies)?.lines().last(), Some("7,7"));
//! # anyhow::Ok(())
//! ```

// Each module imports only from those above it.

mod stop;

mod support;

mod rules;

mod proof;

mod patterns;

mod eval;

mod search;

mod engine;

mod protocol;

mod openings;

mod record;

mod render;

mod family;

mod arena;

mod learn;

mod cli;

#[cfg(test)]
mod testing;

#[doc(hidden)]
pub use cli::run as run_toolbox;
pub use protocol::{Session, init_logging};
