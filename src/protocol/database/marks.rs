//! Entries, as Yixin-Board reads them.

use std::collections::HashMap;

use anyhow::Result;

use crate::{
    protocol::command::database::Query,
    search::score,
    study::book::{Book, BookPosition, Bound, Entry, Shown},
};

/// The GUI takes so many bytes of a cell's text.
const TEXT_BYTES: usize = 6;

pub fn message(text: &str) -> String {
    format!("MESSAGE DATABASE {text}")
}

/// The replies to a query. A book whose file is not made yet knows nothing.
pub fn replies(book: Option<&Book>, position: &BookPosition, query: Query) -> Result<Vec<String>> {
    let entries = book.map(Book::read).transpose()?;
    let entry = entries.as_ref().map(|it| position.entry(it)).transpose()?;
    let entry = entry.unwrap_or_default();
    let mut lines = Vec::new();
    if matches!(query, Query::Moves | Query::MovesAndComment) {
        let children = entries.map(|it| position.children(&it)).transpose()?;
        let children = children.into_iter().flatten();
        let children: HashMap<_, _> = children.map(|it| (it.played.point(), it.entry)).collect();
        lines.push("REFRESH".into());
        for point in position.board().empty_points() {
            let child = children.get(&Some(point));
            let text = position.text_at(&entry, point);
            if child.is_some() || text.is_some() {
                let cell = cell(child.unwrap_or(&Entry::default()), text.unwrap_or_default());
                lines.push(format!("{} {} {cell}", point.x, point.y));
            }
        }
        lines.push("DONE".into());
    }
    match query {
        Query::Moves => (),
        Query::Entry => lines.push(one(&entry)),
        Query::Comment | Query::MovesAndComment => lines.push(comment(&entry.comment)),
    }
    Ok(lines.iter().map(|line| message(line)).collect())
}

/// The label, or else the mover's chance of winning.
fn tag(shown: &Shown) -> String {
    let value = shown.value.as_ref().filter(|it| it.bound == Bound::Exact);
    let percent = value.map(|it| ((100.0 * score::expectation(-it.score)) as u32).min(99));
    let tag = shown.label_text().or(percent.map(|it| format!("{it}%")));
    tag.unwrap_or_default()
}

/// The value, the depth and the bound.
fn numbers(shown: &Shown) -> String {
    let value = shown.value.clone().unwrap_or_default();
    format!("{} {} {}", value.score, value.depth, value.bound as u8)
}

fn cell(child: &Entry, text: &str) -> String {
    let shown = child.shown();
    let characters = tag(&shown).into_bytes().into_iter().take(size_of::<i32>());
    let packed = characters
        .map(i32::from)
        .reduce(|high, low| high << 8 | low);
    let mut text = text.replace(char::is_control, " ");
    if text.len() > TEXT_BYTES && !text.is_char_boundary(TEXT_BYTES) {
        text.truncate(text.floor_char_boundary(TEXT_BYTES));
    }
    let has_comment = u8::from(!child.comment.is_empty());
    let tag = packed.unwrap_or(-1);
    let line = format!("{tag} {} {has_comment} {text}", numbers(&shown));
    line.trim_end().into()
}

pub fn one(entry: &Entry) -> String {
    let shown = entry.shown();
    let none = if *entry == Entry::default() { 0 } else { -1 };
    let label = shown.label.map_or(none, |label| i32::from(label.code()));
    let line = format!("ONE {label} {} {}", numbers(&shown), tag(&shown));
    line.trim_end().into()
}

/// The GUI reads up to the closing quote, whatever the lines before it look like.
fn comment(text: &str) -> String {
    let text = text.replace(|c: char| c.is_control() && !matches!(c, '\n' | '\t'), "");
    format!(
        "TEXT \"{}\"",
        text.replace('\\', "\\\\").replace('"', "\\\"")
    )
}
