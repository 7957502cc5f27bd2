//! Reads text files as people save them.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Encoding, UTF_8};

/// What a gzipped file begins with.
pub const GZIP: [u8; 2] = [0x1F, 0x8B];

/// The text of a UTF-8 or UTF-16 file, or of stdin for `-`, with every line ended by LF alone.
pub fn read(path: &Path) -> Result<String> {
    read_at_most(path, 256 << 20)
}

pub fn read_at_most(path: &Path, limit: u64) -> Result<String> {
    Ok(decode(&read_bytes(path, limit)?))
}

pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    read_rest(path, open(path, limit)?, limit)
}

/// What is left of a file that is already open.
pub fn read_rest(path: &Path, source: impl Read, limit: u64) -> Result<Vec<u8>> {
    read_on(Vec::new(), source, limit).with_context(|| cannot_read(path))
}

/// A file, or stdin for `-`. One that is known to be over the limit is refused unread.
pub fn open(path: &Path, limit: u64) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(std::io::stdin()));
    }
    let open = || {
        let file = File::open(path)?;
        check_length(file.metadata()?.len(), limit).map(|()| file)
    };
    Ok(Box::new(open().with_context(|| cannot_read(path))?))
}

/// Adds the rest of a source to the bytes that have been read from it.
pub fn read_on(mut bytes: Vec<u8>, rest: impl Read, limit: u64) -> Result<Vec<u8>> {
    rest.take(limit + 1).read_to_end(&mut bytes)?;
    check_length(bytes.len() as u64, limit)?;
    Ok(bytes)
}

fn check_length(length: u64, limit: u64) -> Result<()> {
    ensure!(length <= limit, "it is larger than {} MB", limit >> 20);
    Ok(())
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

/// UTF-8, or UTF-16 if a byte-order mark says so.
pub fn decode(bytes: &[u8]) -> String {
    decode_as(bytes, None)
}

/// The same, with another encoding in place of UTF-8.
pub fn decode_as(bytes: &[u8], encoding: Option<&'static Encoding>) -> String {
    let (mut text, ..) = encoding.unwrap_or(UTF_8).decode(bytes);
    // Joined files have byte-order marks in the middle, and old DOS ones end with a Ctrl-Z.
    for (from, to) in [
        ("\u{FEFF}", ""),
        ("\u{1A}", ""),
        ("\r\n", "\n"),
        ("\r", "\n"),
    ] {
        if text.contains(from) {
            text = text.replace(from, to).into();
        }
    }
    text.into_owned()
}

/// Text was not in the encoding that it was read in.
#[derive(Debug, thiserror::Error)]
#[error(
    "some of its text cannot be decoded: name its encoding with --encoding, such as gbk, big5 or shift_jis"
)]
pub struct Undecodable;

/// Whether the text has the mark that decoding leaves in place of bytes that made no sense.
pub fn is_garbled(text: &str) -> bool {
    text.contains(char::REPLACEMENT_CHARACTER)
}

/// For text that is about to be stored or written.
pub fn check_decoded(text: &str) -> Result<(), Undecodable> {
    if is_garbled(text) {
        Err(Undecodable)
    } else {
        Ok(())
    }
}

/// An encoding by any of the names that web browsers know.
pub fn encoding(label: &str) -> Result<&'static Encoding> {
    Encoding::for_label_no_replacement(label.as_bytes())
        .context("name one such as utf-8, gbk, big5, shift_jis, windows-1251 or latin1")
}

/// The start of some text that made no sense, fit to be shown.
pub fn quote(text: &str) -> String {
    format!("'{:.20}'", text.escape_debug().to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_the_same() {
        let text = "\u{FEFF}h8i9\r\nj10\r";
        let wide =
            |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for bytes in [
            b"h8i9\nj10\n".to_vec(),
            text.as_bytes().to_vec(),
            wide(u16::to_le_bytes),
            wide(u16::to_be_bytes),
        ] {
            assert_eq!(decode(&bytes), "h8i9\nj10\n");
        }
    }
}
