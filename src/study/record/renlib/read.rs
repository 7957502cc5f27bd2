//! A library as a tree.

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;

use super::{
    BODY, COMMENT, EXTENDED, HEADER, LABEL, LEAF, MARK, MAX_PLIES, NO_MOVE, OLD_COMMENT, SIBLING,
    SIGNATURE, START, VERSION,
};
use crate::{
    rules::{Colour, Move, Rule, Size},
    study::record::{NodeId, Note, Reading, Tree},
    support::text,
};

/// What is left of a file, in the pairs of bytes that it is made of.
struct Pairs<'a> {
    rest: &'a [u8],
    encoding: Option<&'static Encoding>,
}

impl<'a> Pairs<'a> {
    fn next(&mut self) -> Result<[u8; 2]> {
        let (pair, rest) = self.rest.split_first_chunk().context("it is cut short")?;
        self.rest = rest;
        Ok(*pair)
    }

    /// The bytes up to and including the first that ends them.
    fn until(&mut self, ends: fn(&u8) -> bool) -> Result<&'a [u8]> {
        let end = self.rest.iter().position(ends).context("it is cut short")?;
        let bytes = &self.rest[..=end];
        self.rest = self.rest.get((end | 1) + 1..).unwrap_or_default();
        Ok(bytes)
    }

    fn text(&mut self) -> Result<String> {
        let bytes = self.until(|&byte| byte == 0)?;
        Ok(text::decode_as(&bytes[..bytes.len() - 1], self.encoding))
    }

    /// ASCII, with the top bit of its last byte set.
    fn old_text(&mut self) -> Result<String> {
        let bytes = self.until(|&byte| byte >= 0x80)?.iter();
        let bytes = bytes
            .map(|byte| byte & 0x7F)
            .filter(|byte| ![0, 0x7F].contains(byte));
        Ok(text::decode(&bytes.collect::<Vec<_>>()))
    }
}

/// The oldest libraries have no header, and RenLib knows them by their first move, the centre.
/// That is also the letter x, but no text has a zero byte.
pub fn is_library(start: &[u8]) -> bool {
    const CENTRE: u8 = 0x78;
    start.starts_with(SIGNATURE)
        || start.first() == Some(&CENTRE) && (start.contains(&0) || start == [CENTRE, LEAF])
}

fn nodes(bytes: &[u8]) -> Result<&[u8]> {
    if !bytes.starts_with(SIGNATURE) {
        return Ok(bytes);
    }
    let (header, rest) = bytes.split_at_checked(HEADER).context("it is cut short")?;
    let major = header[SIGNATURE.len()];
    let minor = header[SIGNATURE.len() + 1];
    ensure!(
        major <= VERSION[0],
        "it is a library of version {major}.{minor}, and this program reads up to version 3"
    );
    Ok(rest)
}

pub fn read(bytes: &[u8], reading: Reading) -> Result<Tree> {
    let rest = nodes(bytes)?;
    ensure!(
        reading.given.size.is_none_or(|size| size == Size::STANDARD),
        "a RenLib library is always on 15x15"
    );
    let mut reader = Reader {
        pairs: Pairs {
            rest,
            // Its text ends at a zero byte, so it is never UTF-16.
            encoding: reading.encoding.map(Encoding::output_encoding),
        },
        tree: Tree::new(reading.given.or(Some(Rule::Renju), None)),
        parent: Some((NodeId::ROOT, 0)),
        forks: Vec::new(),
    };
    while !reader.pairs.rest.is_empty() {
        let at = bytes.len() - reader.pairs.rest.len();
        (reader.node(at == bytes.len() - rest.len())).with_context(|| format!("byte {at}"))?;
    }
    // Some programs do not mark the last node as a leaf, or promise one sibling too many. A file
    // that is cut at such a place looks the same.
    ensure!(
        reader.forks.len() <= 1,
        "it is cut short: it ends within {} variations that have more to come",
        reader.forks.len()
    );
    let mut tree = reader.tree;
    tree.is_rule_assumed = reading.given.rule.is_none();
    tree.doubt = reader
        .parent
        .filter(|_| !rest.is_empty())
        .map(|_| "its tree is not closed, so it may be cut short".into());
    Ok(tree)
}

struct Reader<'a> {
    pairs: Pairs<'a>,
    tree: Tree,
    /// Of the next node, with the moves that lead to it. There is none once the tree is whole.
    parent: Option<(NodeId, usize)>,
    /// The parents that have another child to come.
    forks: Vec<(NodeId, usize)>,
}

impl Reader<'_> {
    fn node(&mut self, is_first: bool) -> Result<()> {
        let (parent, plies) = self.parent.context("it goes on after its tree has ended")?;
        ensure!(
            plies < MAX_PLIES && self.forks.len() < MAX_PLIES,
            "a line is longer than {MAX_PLIES} moves"
        );
        let [cell, flags] = self.pairs.next()?;
        let has = |flag: u8| flags & flag != 0;
        let has_label = has(EXTENDED) && self.pairs.next()?[1] & LABEL != 0;
        let point = Size::STANDARD.point(i64::from(cell % 16) - 1, (cell / 16).into());
        ensure!(cell == 0 || point.is_some(), "a move is off the board");

        let (id, next_plies) = if has(NO_MOVE) || is_first && cell == 0 {
            (parent, plies)
        } else {
            let play = (Colour::after(plies), point.map_or(Move::Pass, Move::Stone));
            (self.tree.add(parent, Some(play))?, plies + 1)
        };
        if has(OLD_COMMENT | COMMENT) {
            let text = if has(OLD_COMMENT) {
                self.pairs.old_text()?
            } else {
                self.pairs.text()?
            };
            let text = text.trim_matches(BODY).replacen(BODY, "\n", 1);
            self.tree
                .annotate(id, (!text.is_empty()).then(|| Note::Comment(text.into())));
        }
        if has_label {
            let text = self.pairs.text()?.into();
            self.tree
                .annotate(parent, point.map(|point| Note::Label(point, text)));
        }
        let flagged = [
            has(MARK).then_some(Note::Mark),
            has(START).then_some(Note::Start),
        ];
        self.tree.annotate(id, flagged.into_iter().flatten());

        if has(SIBLING) {
            self.forks.push((parent, plies));
        }
        self.parent = if has(LEAF) {
            self.forks.pop()
        } else {
            Some((id, next_plies))
        };
        Ok(())
    }
}
