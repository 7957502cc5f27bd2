//! A tree as SGF.

use anyhow::{Result, ensure};

use super::{LETTERS, MARK, START, escape};
use crate::{
    rules::{Colour, Move, Point},
    study::record::{
        NodeId, Note, Tree,
        details::{Winner, rule_stated_by},
        tree::Visit,
    },
};

const MOVES_A_LINE: usize = 12;

/// A name, and one of its values as it is written.
type Value<'a> = (&'a str, String);

pub fn write(tree: &Tree) -> Result<String> {
    ensure!(
        tree.size.width().max(tree.size.height()) <= LETTERS.len(),
        "SGF has no coordinates for a board over {} a side",
        LETTERS.len()
    );
    let mut text = String::new();
    let mut on_line = 0;
    for visit in tree.walk() {
        match visit {
            Visit::Enter(NodeId::ROOT) => {
                text += "(;";
                push_values(&mut text, root_values(tree));
                on_line = MOVES_A_LINE;
            }
            Visit::Enter(id) => {
                if tree.is_branch(id) || on_line == MOVES_A_LINE {
                    text += if tree.is_branch(id) { "\n(" } else { "\n" };
                    on_line = 0;
                }
                on_line += 1;
                text.push(';');
                if let Some((colour, played)) = tree.play(id) {
                    text.extend([letter(colour), "["]);
                    if let Move::Stone(point) = played {
                        text.extend(cell(point));
                    }
                    text.push(']');
                }
                push_values(&mut text, note_values(tree, id));
            }
            Visit::Leave(NodeId::ROOT) => text += ")\n",
            Visit::Leave(id) if tree.is_branch(id) => text.push(')'),
            Visit::Leave(_) => (),
        }
    }
    Ok(text)
}

fn letter(colour: Colour) -> &'static str {
    ["B", "W"][colour.index()]
}

fn cell(point: Point) -> [&'static str; 2] {
    [point.x, point.y].map(|at| &LETTERS[at.into()..][..1])
}

/// A node may have each name only once, so the values of one name go together.
fn push_values(text: &mut String, mut values: Vec<Value>) {
    let mut first_use = std::collections::BTreeMap::new();
    for (at, &(name, _)) in values.iter().enumerate() {
        first_use.entry(name).or_insert(at);
    }
    values.sort_by_key(|(name, _)| first_use[name]);
    for group in values.chunk_by(|one, next| one.0 == next.0) {
        *text += group[0].0;
        for (_, value) in group {
            text.extend(["[", value, "]"]);
        }
    }
}

fn root_values(tree: &Tree) -> Vec<Value<'_>> {
    let details = &tree.details;
    let notes = note_values(tree, NodeId::ROOT);
    let unless_kept = |name, value: &'static str| {
        if notes.iter().any(|(own, _)| *own == name) {
            ""
        } else {
            value
        }
    };
    let size = match (tree.size.width(), tree.size.height()) {
        (width, height) if width == height => width.to_string(),
        (width, height) => format!("{width}:{height}"),
    };
    let rule = match details.opening_rule.as_str() {
        "" => tree.rule.to_string(),
        name if tree.is_rule_assumed || rule_stated_by(name) == Some(tree.rule) => name.into(),
        name => format!("{}, {name}", tree.rule),
    };
    let result = match details.result.as_str() {
        "" => tree.winner_on_board().map_or("", Winner::result),
        stated => stated,
    };
    let own = [
        ("FF", "4"),
        ("GM", unless_kept("GM", "4")),
        ("CA", "UTF-8"),
        (
            "AP",
            unless_kept("AP", concat!("Ainthu:", env!("CARGO_PKG_VERSION"))),
        ),
        ("SZ", &size),
        ("RU", &rule),
        ("PB", &details.names[0]),
        ("PW", &details.names[1]),
        ("EV", &details.event),
        ("DT", &details.date),
        ("RE", result),
    ];
    let own = own.into_iter().filter(|(_, text)| !text.is_empty());
    own.map(|(name, text)| (name, escape(text)))
        .chain(notes)
        .collect()
}

fn note_values(tree: &Tree, id: NodeId) -> Vec<Value<'_>> {
    let values = tree.notes(id).iter().filter_map(|note| match note {
        Note::Setup(colour, cells) => {
            let [from, to] = cells.corners().map(|corner| cell(corner).concat());
            let name = colour.map_or("AE", |colour| ["AB", "AW"][colour.index()]);
            Some((
                name,
                if from == to {
                    from
                } else {
                    format!("{from}:{to}")
                },
            ))
        }
        Note::Turn(colour) => Some(("PL", letter(*colour).into())),
        Note::Label(point, text) => Some(("LB", cell(*point).concat() + ":" + &escape(text))),
        Note::Mark => Some((MARK, "1".into())),
        Note::Start => Some((START, String::new())),
        Note::Other(property) => Some((&property.name, property.value.clone())),
        Note::Comment(_) | Note::Time(_) => None,
    });
    let comment = tree.comment(id).map(|comment| ("C", escape(&comment)));
    values.chain(comment).collect()
}
