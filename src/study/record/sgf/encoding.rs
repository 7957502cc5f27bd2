//! From SGF's bytes to text, by its byte-order mark, the user's word or its `CA`, in that order.
//!
//! In Shift-JIS, GBK and Big5 a character may end in the byte of `\` or `]`. Read in the wrong
//! encoding, a value then fails to close, and the next move becomes part of a comment. So the text
//! is decoded before it is parsed, and refused where that has happened.

use anyhow::{Result, bail, ensure};
use encoding_rs::{Encoding, UTF_8};

use super::tokens::{Token, Tokens};
use crate::{study::record::span::Excerpt, support::text};

pub fn decode(bytes: &[u8], given: Option<&'static Encoding>) -> Result<String> {
    let stretches = match (Encoding::for_bom(bytes), given) {
        (Some((marked, _)), _) => vec![(0, marked)],
        (None, Some(given)) => {
            let is_as_declared = || {
                let mut declared = (0..bytes.len()).filter_map(|at| declared_at(bytes, at));
                declared.next() == Some(UTF_8) && str::from_utf8(bytes).is_ok()
            };
            ensure!(
                given == UTF_8 || bytes.is_ascii() || !is_as_declared(),
                "it declares UTF-8, and is sound UTF-8. --encoding names the input's encoding, and \
                 --out-encoding a library's that is written"
            );
            vec![(0, given)]
        }
        (None, None) => declarations(bytes),
    };
    let ends = stretches
        .iter()
        .skip(1)
        .map(|&(start, _)| start)
        .chain([bytes.len()]);
    let text: String = stretches
        .iter()
        .zip(ends)
        .map(|(&(start, encoding), end)| text::decode_as(&bytes[start..end], Some(encoding)))
        .collect();
    if stretches.iter().any(|&(_, encoding)| encoding != UTF_8) || text::is_garbled(&text) {
        check_values_close(&text)?;
    }
    Ok(text)
}

/// Where each stretch of games in one encoding starts. Each game has a `CA` of its own, or is in
/// UTF-8. The bytes cannot be parsed yet, so a game is known by a property that only a root has.
fn declarations(bytes: &[u8]) -> Vec<(usize, &'static Encoding)> {
    const OF_ROOTS: [&[u8; 2]; 4] = [b"CA", b"FF", b"GM", b"SZ"];
    let mut games = vec![(0, UTF_8)];
    let mut tree = 0;
    for (at, &byte) in bytes.iter().enumerate() {
        if byte == b'(' && bytes[at + 1..].trim_ascii_start().starts_with(b";") {
            tree = at;
        } else if property_at(bytes, at).is_some_and(|name| OF_ROOTS.contains(&&name)) {
            let own = games
                .pop_if(|(start, _)| *start == tree)
                .map(|(_, own)| own);
            games.push((tree, declared_at(bytes, at).or(own).unwrap_or(UTF_8)));
        }
    }
    games.dedup_by_key(|(_, encoding)| *encoding);
    games
}

/// The name of the property whose value opens at this byte, if it has two letters.
fn property_at(bytes: &[u8], at: usize) -> Option<[u8; 2]> {
    let before = (bytes[at] == b'[').then(|| bytes[..at].trim_ascii_end())?;
    let (before, name) = before.split_last_chunk::<2>()?;
    let is_whole = b"];".contains(before.trim_ascii_end().last()?);
    is_whole.then(|| name.map(|letter| letter.to_ascii_uppercase()))
}

/// The encoding, if the value of a `CA` opens at this byte.
fn declared_at(bytes: &[u8], at: usize) -> Option<&'static Encoding> {
    const LONGEST_LABEL: usize = 30;
    property_at(bytes, at).filter(|name| name == b"CA")?;
    let after = &bytes[at + 1..];
    let end = after
        .iter()
        .take(LONGEST_LABEL)
        .position(|&byte| byte == b']')?;
    // A file in which this could be read is not in UTF-16, whatever it says.
    Encoding::for_label_no_replacement(&after[..end]).map(Encoding::output_encoding)
}

/// Refuses a value that ends as if it had swallowed the property after it: a character beyond
/// ASCII, perhaps `\]`, and then the like of `;W[ii`.
fn check_values_close(text: &str) -> Result<()> {
    let has_swallowed = |value: &str| {
        let (before, _) = value
            .rsplit_once('[')
            .filter(|(_, rest)| !rest.contains(']'))?;
        let unnamed = before
            .trim_end()
            .trim_end_matches(|c: char| c.is_ascii_uppercase());
        let own = unnamed.trim_end_matches(|c: char| ";()".contains(c) || c.is_whitespace());
        let last = own
            .trim_end_matches(']')
            .trim_end_matches('\\')
            .chars()
            .next_back()?;
        Some(!last.is_ascii() && (unnamed.len() < before.len() || own.ends_with(']')))
    };
    let mut tokens = Tokens::new(Excerpt::whole(text));
    // Any other fault is for the reader of its game to name.
    while let Ok(Some(token)) = tokens.next() {
        if matches!(token, Token::Value(_, value) if has_swallowed(value) == Some(true)) {
            bail!(
                "{}: its encoding is in doubt, and that decides where a ']' closes and so could \
                 change the game: name it with --encoding, such as shift_jis, gbk or big5",
                tokens.place()
            );
        }
    }
    Ok(())
}
