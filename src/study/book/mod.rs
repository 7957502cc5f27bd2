//! The book: what is known of positions, kept in a file. `docs/book.md` is its manual.
//!
//! ```text
//! key.rs        a position as bytes, and its symmetries    study.rs    a search that uses the book
//! entry.rs      what is known of one position              grow/       searches where they matter
//! store.rs      the file, and its transactions             prune.rs    deleting branches
//! position.rs   a board, and its neighbours in the book    check.rs    finding and mending faults
//! backup.rs     values on their way up to the root         games.rs    counting each game once
//! summary.rs    a position as people are shown it          exchange/   other files, in and out
//! connect.rs    opening the file, after a kill too         salvage.rs  what is sound in a damaged book
//! access.rs     reading or writing, in how much memory     decisions.rs  an opening rule, by the book
//! upgrade.rs    entries of version 1                       pages.rs    its pages, read without trust
//! ```
//!
//! No moves are stored between positions. A position's children are found by trying every move, and
//! its parents by taking off each stone, so transpositions need no care.

mod access;
mod backup;
pub mod check;
mod connect;
pub mod decisions;
#[cfg(feature = "cli")]
pub mod drill;
mod entry;
pub mod exchange;
mod games;
pub mod grow;
mod key;
mod pages;
pub mod params;
mod position;
pub mod proved;
pub mod prune;
pub mod salvage;
mod store;
pub mod study;
pub mod summary;
#[cfg(test)]
mod tests;
mod upgrade;

pub use access::{Access, Memory, surviving_damage};
pub use backup::change;
pub use entry::{Bound, Entry, Label, Shown};
pub use key::Kind;
pub use position::BookPosition;
pub use store::{Book, Entries};
