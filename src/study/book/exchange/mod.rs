//! Other files, into a book and out of it.
//!
//! ```text
//! import.rs    one file as one transaction      export.rs    the book as trees of moves
//! records.rs   games, studies and libraries     table.rs     CSV, in and out
//! rapfi.rs     Rapfi's and Yixin's .db          importer.rs  what those three readers feed
//! verdicts.rs  RenLib's labels for won and lost moves
//! ```

mod export;
mod import;
mod importer;
mod rapfi;
mod records;
mod table;
mod verdicts;

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result};
pub use export::{Exported, Target, export, one_opening};
pub use import::{import, import_some, split};
pub use importer::Imported;

use super::pages;
use crate::{proof::Proof, support::text};

/// The CRC-32 of a file of any length.
pub fn checksum(path: &Path) -> Result<u32> {
    let mut file = BufReader::new(File::open(path)?);
    let mut hasher = crc32fast::Hasher::new();
    while let bytes @ [_, ..] = file.fill_buf()? {
        hasher.update(bytes);
        let length = bytes.len();
        file.consume(length);
    }
    Ok(hasher.finalize())
}

/// What a file is, as far as its start tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileType {
    Book,
    Rapfi,
    Table,
    Proof,
    /// Games in some format, or nothing that can be read.
    Other,
}

impl FileType {
    /// Stdin, a pipe or a link can be read only once, and is taken for records.
    pub fn of(path: &Path) -> Result<Self> {
        const START: u64 = 256;
        let mut start = Vec::new();
        if path.is_file() {
            let read = File::open(path).and_then(|file| file.take(START).read_to_end(&mut start));
            read.with_context(|| format!("cannot read {}", path.display()))?;
        }
        Ok(if start.starts_with(pages::SIGNATURE_START) {
            Self::Book
        } else if rapfi::is_database(&start) {
            Self::Rapfi
        } else if table::is_table(&text::decode(&start)) {
            Self::Table
        } else if !start.is_empty() && Proof::begins(BufReader::new(File::open(path)?)) {
            Self::Proof
        } else {
            Self::Other
        })
    }
}
