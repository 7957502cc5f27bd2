//! Reads text files as people save them.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};

/// The text of a UTF-8 or UTF-16 file, or of stdin for `-`, with every line ended by LF alone.
pub fn read(path: &Path) -> Result<String> {
    read_at_most(path, 256 << 20)
}

pub fn read_at_most(path: &Path, limit: u64) -> Result<String> {
    let read = || {
        let source: Box<dyn Read> = if path == Path::new("-") {
            Box::new(std::io::stdin())
        } else {
            Box::new(File::open(path)?)
        };
        let mut bytes = Vec::new();
        source.take(limit + 1).read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= limit,
            "it is larger than {} MB",
            limit >> 20
        );
        Ok(decode(&bytes))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// UTF-8, or UTF-16 if a byte-order mark says so.
pub fn decode(bytes: &[u8]) -> String {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    // Joined files have byte-order marks in the middle, and old DOS ones end with a Ctrl-Z.
    text.replace(['\u{FEFF}', '\u{1A}'], "")
        .replace("\r\n", "\n")
        .replace('\r', "\n")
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
