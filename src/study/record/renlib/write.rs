//! A tree as a library.

use anyhow::{Result, bail};
use encoding_rs::{Encoding, UTF_8};

use super::{
    BODY, COMMENT, EXTENDED, HEADER, LABEL, LEAF, MARK, NO_MOVE, SIBLING, SIGNATURE, START, VERSION,
};
use crate::{
    rules::Point,
    study::record::{NodeId, Note, Tree, tree::Visit},
};

/// A library as it is written.
struct Library {
    bytes: Vec<u8>,
    encoding: &'static Encoding,
    /// The first character that the encoding lacks.
    lacking: Option<char>,
}

/// The tree must have been made by [`merge`](super::merge()).
pub fn write(tree: &Tree, encoding: Option<&'static Encoding>) -> Result<Vec<u8>> {
    let mut library = Library {
        bytes: [SIGNATURE, &VERSION].concat(),
        encoding: encoding.unwrap_or(UTF_8),
        lacking: None,
    };
    library.bytes.resize(HEADER, 0xFF);
    // For each node that is entered and not left, its labels that no child has carried yet.
    let mut labels: Vec<Vec<(Point, &str)>> = Vec::new();
    for visit in tree.walk() {
        match visit {
            Visit::Enter(id) => {
                let point = point_of(tree, id);
                let mut label = None;
                let mut flags = 0;
                if let Some(waiting) = labels.last_mut() {
                    let own = waiting.iter().position(|&(at, _)| Some(at) == point);
                    label = own.map(|at| waiting.remove(at).1);
                    if tree.next_sibling(id).is_some() || !waiting.is_empty() {
                        flags |= SIBLING;
                    }
                }
                let mut own = Vec::new();
                for note in tree.notes(id) {
                    match note {
                        Note::Label(point, text) => own.push((*point, &**text)),
                        Note::Mark => flags |= MARK,
                        Note::Start => flags |= START,
                        _ => (),
                    }
                }
                if tree.is_leaf(id) && own.is_empty() {
                    flags |= LEAF;
                }
                library.node(point, flags, tree.comment(id), label);
                labels.push(own);
            }
            Visit::Leave(_) => {
                let waiting = labels.pop().unwrap_or_default();
                for (count, &(point, text)) in (1..).zip(&waiting) {
                    let sibling = if count < waiting.len() { SIBLING } else { 0 };
                    library.node(Some(point), NO_MOVE | LEAF | sibling, None, Some(text));
                }
            }
        }
    }
    if let Some(character) = library.lacking {
        bail!(
            "{} has no {character:?}: name another encoding with --out-encoding",
            library.encoding.name()
        );
    }
    Ok(library.bytes)
}

fn point_of(tree: &Tree, id: NodeId) -> Option<Point> {
    tree.play(id)?.1.point()
}

impl Library {
    fn node(&mut self, at: Option<Point>, flags: u8, comment: Option<String>, label: Option<&str>) {
        let cell = at.map_or(0, |point| 16 * point.y + point.x + 1);
        let announced = comment.as_ref().map_or(0, |_| COMMENT) | label.map_or(0, |_| EXTENDED);
        self.bytes.extend([cell, flags | announced]);
        if label.is_some() {
            self.bytes.extend([0, LABEL]);
        }
        if let Some(comment) = comment {
            let titled = comment
                .replace(BODY, "")
                .replacen('\n', &BODY.to_string(), 1);
            self.text(&titled.replace('\n', "\r\n"));
        }
        if let Some(label) = label {
            self.text(label);
        }
    }

    fn text(&mut self, text: &str) {
        let (bytes, _, is_lossy) = self.encoding.encode(text);
        if is_lossy && self.lacking.is_none() {
            self.lacking = text
                .chars()
                .find(|c| self.encoding.encode(&c.to_string()).2);
        }
        self.bytes.extend(bytes.iter().filter(|&&byte| byte != 0));
        self.bytes.resize((self.bytes.len() | 1) + 1, 0);
    }
}
