//! From SGF's bytes to text.
//!
//! In Shift-JIS, GBK and Big5 a character may end in the byte of `\`. Read in any other encoding
//! it escapes the `]` after it, and the next move becomes part of a comment. So the text is decoded
//! before it is parsed, and refused where its encoding is in doubt at just such a place.

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8};

use crate::{study::record::span::line_ends, support::text};

/// A file, each game by its own `CA` or else by the last one before it.
pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> Result<String> {
    let overruling = Encoding::for_bom(bytes).map(|(marked, _)| marked).or(given);
    let mut stretches = match overruling {
        Some(encoding) => vec![(0, encoding)],
        None => declarations(bytes),
    };
    stretches.push((bytes.len(), UTF_8));
    let mut text = String::new();
    for (&(start, mut encoding), &(end, _)) in stretches.iter().zip(&stretches[1..]) {
        let stretch = &bytes[start..end];
        if overruling.is_none() && is_saved_again(stretch, encoding) {
            encoding = UTF_8;
        }
        let part = text::decode_as(stretch, Some(encoding));
        let is_garbled = part.contains(char::REPLACEMENT_CHARACTER)
            && (encoding != UTF_8 || str::from_utf8(stretch).is_err());
        // Some writers escape that last byte too, and then the escape is left over.
        let may_be_escaped =
            overruling.is_none() && encoding != UTF_8 && !encoding.is_single_byte();
        let doubtful = match (is_garbled, may_be_escaped) {
            (true, _) => escape_after_character(stretch, 1),
            (false, true) => escape_after_character(stretch, 2),
            (false, false) => None,
        };
        if let Some(at) = doubtful {
            let line = line_ends(&bytes[..start + at]) + 1;
            bail!(
                "line {line}: its encoding is in doubt, and that decides where a ']' closes and so \
                 could change the game: name it with --encoding, such as shift_jis, gbk or big5"
            );
        }
        text = if text.is_empty() { part } else { text + &part };
    }
    Ok(text)
}

/// Where each stretch of one encoding starts.
fn declarations(bytes: &[u8]) -> Vec<(usize, &'static Encoding)> {
    let mut stretches: Vec<(usize, &Encoding)> = Vec::new();
    let mut tree = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'(' && bytes[at + 1..].trim_ascii_start().starts_with(b";") {
            tree = at;
        } else if byte == b'['
            && let Some(encoding) = declared(&bytes[..at], &bytes[at + 1..])
            && stretches.last().is_none_or(|&(_, last)| last != encoding)
        {
            stretches.push((tree, encoding));
        }
    }
    // What comes before the first declaration has none.
    stretches.insert(0, (0, UTF_8));
    stretches
}

/// The encoding, if these are the bytes on each side of the `[` of a `CA`.
fn declared(before: &[u8], after: &[u8]) -> Option<&'static Encoding> {
    const LONGEST_LABEL: usize = 30;
    let (before, name) = before.trim_ascii_end().split_last_chunk::<2>()?;
    if !name.eq_ignore_ascii_case(b"CA") || !b"];".contains(before.trim_ascii_end().last()?) {
        return None;
    }
    let end = after
        .iter()
        .take(LONGEST_LABEL)
        .position(|&byte| byte == b']')?;
    // A file in which this could be read is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(&after[..end]).map(Encoding::output_encoding)
}

/// Editors and web pages save a file as UTF-8 and leave its `CA` as it was. A few Chinese
/// characters can pass for UTF-8's pairs of bytes by chance, so there it takes a longer sequence.
fn is_saved_again(bytes: &[u8], declared: &'static Encoding) -> bool {
    (declared.is_single_byte() || bytes.iter().any(|&byte| byte >= 0xE0))
        && str::from_utf8(bytes).is_ok()
}

/// The first `]` that follows a byte beyond ASCII and at least so many bytes of `\`.
fn escape_after_character(bytes: &[u8], least: usize) -> Option<usize> {
    (0..bytes.len())
        .filter(|&at| bytes[at] == b']')
        .find(|&at| {
            let escapes = bytes[..at]
                .iter()
                .rev()
                .take_while(|&&byte| byte == b'\\')
                .count();
            escapes >= least
                && bytes[..at - escapes]
                    .last()
                    .is_some_and(|byte| !byte.is_ascii())
        })
}
