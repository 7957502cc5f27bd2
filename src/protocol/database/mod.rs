//! The engine's book: `INFO book`, and Yixin-Board's database commands.
//!
//! ```text
//! command.rs   the commands, parsed           keeper.rs    the thread that holds the file
//! answers.rs   what each does                 absent.rs    a build that has no books
//! marks.rs     entries as the GUI reads them
//! ```

#[cfg(not(feature = "cli"))]
mod absent;
#[cfg(feature = "cli")]
mod answers;
mod command;
#[cfg(feature = "cli")]
mod keeper;
#[cfg(feature = "cli")]
mod marks;

#[cfg(not(feature = "cli"))]
pub use absent::{Keeper, answer};
#[cfg(feature = "cli")]
pub use answers::answer;
pub use command::{Action, Database, parse};
#[cfg(feature = "cli")]
pub use keeper::Keeper;
