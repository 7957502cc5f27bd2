//! From a file, or from what was typed in its place, to what it holds.

use std::{
    io::{Cursor, Read},
    path::Path,
};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::MultiGzDecoder;

use super::{
    Collection, MAX_BYTES, Reading, SavedGame, Shared,
    format::{self, TextFormat},
    link, proof, renlib, rif, sgf,
};
use crate::{rules::Rows, support::text};

/// So much of a file is enough to tell its format. The rest of one that has none is never read.
const START: u64 = 64 << 10;

pub enum Contents {
    Games(Collection),
    /// A game of the family.
    Saved(SavedGame),
}

impl Contents {
    /// Reads a file, stdin for `-`, or a link that stands in place of a file's name.
    pub fn open(path: &Path, reading: Reading) -> Result<Self> {
        if let Some(link) = path.to_str().filter(|text| link::is_link(text)) {
            return Self::read(link.as_bytes(), "", reading);
        }
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let source = text::open(path, MAX_BYTES)?;
        Self::read(source, &name, reading).with_context(|| path.display().to_string())
    }

    pub fn read(mut source: impl Read, file_name: &str, reading: Reading) -> Result<Self> {
        let start = start_of(&mut source)?;
        if start.starts_with(&text::GZIP) {
            let mut unpacked = MultiGzDecoder::new(Cursor::new(start).chain(source));
            let start = start_of(&mut unpacked).context("it cannot be unpacked")?;
            return Self::read_rest(start, unpacked, file_name, reading);
        }
        Self::read_rest(start, source, file_name, reading)
    }

    fn read_rest(start: Vec<u8>, rest: impl Read, name: &str, reading: Reading) -> Result<Self> {
        if renlib::is_library(&start) {
            let bytes = text::read_on(start, rest, MAX_BYTES)?;
            return Ok(Self::Games(Collection::library(bytes, reading)));
        }
        let opening = text::decode_as(&start, reading.encoding);
        let Some(format) = TextFormat::of(&opening) else {
            return format::refuse(&opening, name);
        };
        let bytes = text::read_on(start, rest, MAX_BYTES)?;
        let text = match format {
            TextFormat::Sgf => sgf::decode(&bytes, reading.encoding)?,
            TextFormat::Rif => rif::decode(&bytes, reading.encoding),
            _ => text::decode_as(&bytes, reading.encoding),
        };
        drop(bytes);
        ensure!(!text.trim().is_empty(), "it is empty");
        if format == TextFormat::Json && !proof::is_proof(&text) {
            return SavedGame::read(&text).map(Self::Saved);
        }
        if format == TextFormat::Link
            && text.trim().lines().count() == 1
            && let Some(Shared::Family(saved)) = Shared::read(&text, reading.given, Rows::Up)?
        {
            return Ok(Self::Saved(saved));
        }
        Collection::index(text, format, name, reading).map(Self::Games)
    }

    /// The games in typed text, if it is a link or a numbered list rather than bare cells.
    pub fn typed(text: &str, reading: Reading) -> Result<Option<Collection>> {
        let format = TextFormat::of(text);
        format
            .filter(|format| matches!(format, TextFormat::Link | TextFormat::Numbered))
            .map(|format| Collection::index(text.into(), format, "", reading))
            .transpose()
    }
}

impl Collection {
    /// As [`Contents::open`], where only gomoku will do.
    pub fn open(path: &Path, reading: Reading) -> Result<Self> {
        match Contents::open(path, reading)? {
            Contents::Games(games) => Ok(games),
            Contents::Saved(_) => bail!(
                "this command is for gomoku, and {} is another game",
                path.display()
            ),
        }
    }
}

fn start_of(source: &mut impl Read) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    source.take(START).read_to_end(&mut start)?;
    Ok(start)
}
