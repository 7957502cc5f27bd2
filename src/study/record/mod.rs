//! Games in files. `docs/records.md` describes the formats.
//!
//! ```text
//! bytes --> Collection --> Tree --> Record --> Board
//!           finds each     one game  one line
//!           game            |
//! bytes <------ Writer <----+
//! ```
//!
//! A file's format is told from its content, never from its name.

mod archive;
mod collection;
mod details;
mod filter;
mod format;
mod input;
mod line;
mod link;
mod listing;
mod log;
mod losses;
mod numbered;
mod pos;
mod proof;
mod psq;
mod reaching;
mod reading;
mod rec;
mod renlib;
mod rif;
mod sav;
mod saved;
mod sgf;
mod share;
mod span;
#[cfg(test)]
mod tests;
mod tree;
mod variant;
mod writable;
mod writer;

pub use archive::{Archive, ArchiveFile, ENDINGS, Event, Place};
pub use collection::Collection;
pub use details::{Details, Winner, is_renju_opening, rule_assumption};
pub use filter::{Fate, Filter, Match, Period, typed_moves};
pub use input::Contents;
pub use line::{Given, Record};
pub use listing::Summary;
pub use losses::{Loss, Losses};
pub use pos::line as pos_line;
pub use reading::Reading;
pub use rif::Choices;
pub use saved::SavedGame;
pub use share::Shared;
pub use tree::{NodeId, Note, Rectangle, Tree};
pub use variant::Variant;
pub use writable::Format;
pub use writer::Writer;

/// Of a file, once it is unpacked.
const MAX_BYTES: u64 = 512 << 20;
const MAX_GAMES: usize = 5_000_000;
/// Of one game with all its variations.
const MAX_NODES: usize = 50_000_000;
