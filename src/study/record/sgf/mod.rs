//! SGF, with the liberties that gomoku programs take: any `GM`, no `SZ`, no `;` between moves.
//!
//! A property that means nothing here is kept as it is written, and written again.

mod encoding;
mod read;
mod tokens;
mod write;

use anyhow::{Result, ensure};
pub use encoding::decode;
pub use read::read;
pub use tokens::{is_sgf, split};
pub use write::write;

use super::{Note, tree::Property};
use crate::support::quoted;

/// Coordinates, in order.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// SGF's "hotspot" stands for a mark. It has nothing for where to start, so that is our own.
const MARK: &str = "HO";
const START: &str = "START";

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace(']', "\\]")
}

fn unescape(value: &str) -> String {
    let mut text = String::with_capacity(value.len());
    let mut chars = value.chars();
    while let Some(c) = chars.next() {
        match c {
            // An escaped line end only wraps the file's line.
            '\\' => text.extend(chars.next().filter(|&c| c != '\n')),
            c => text.push(c),
        }
    }
    text
}

impl Note {
    /// Any text, under the name that SGF has for it.
    pub fn property(name: &str, text: &str) -> Self {
        let name = name.into();
        let value = escape(text);
        Self::Other(Box::new(Property { name, value }))
    }
}

impl Property {
    /// A move or a stone that made no sense is kept too, but no line through it can be played.
    pub(in crate::study::record) fn check_harmless(&self) -> Result<()> {
        ensure!(
            !["B", "W", "AB", "AW", "AE"].contains(&self.name.as_str()),
            "{} is not a cell of this board",
            quoted(&self.value)
        );
        Ok(())
    }
}
