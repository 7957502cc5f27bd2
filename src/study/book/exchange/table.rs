//! A book as CSV, a position a row.

use std::{io::Write, path::Path};

use anyhow::{Context, Result, anyhow, ensure};
use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::importer::Importer;
use crate::{
    rules::{Board, Colour, Point, parse_points, pos_text},
    study::book::{
        BookPosition, Bound, Entries, Entry, Kind, Label, entry::Value, store::Snapshot,
    },
    support::{quoted, text},
};

const MAX_BYTES: u64 = 512 << 20;
const HEADER: [&str; 13] = [
    "rule", "size", "black", "white", "to_move", "label", "score", "depth", "bound", "proved",
    "games", "comment", "texts",
];
/// A spreadsheet would take text that starts with one of these for a formula or a number, unless
/// the first of them is put before it.
const SIGNS: [char; 7] = ['\'', '=', '+', '-', '@', '\t', '\r'];

#[derive(Serialize, Deserialize)]
struct Row {
    rule: String,
    size: String,
    black: String,
    white: String,
    to_move: Colour,
    label: String,
    score: Option<i16>,
    depth: Option<u16>,
    bound: Option<Bound>,
    /// These two are not read back. A file that anyone can edit proves nothing, and a count is of
    /// no use without its games.
    #[serde(skip_deserializing)]
    proved: bool,
    #[serde(skip_deserializing)]
    games: u32,
    comment: String,
    /// A line for each: the cell, a space and the text.
    texts: String,
}

pub fn is_table(start: &str) -> bool {
    let first = start.lines().next().unwrap_or_default().to_lowercase();
    HEADER[..5].iter().all(|name| first.contains(name))
}

fn guarded(text: &str) -> String {
    let guard = if text.starts_with(SIGNS) { "'" } else { "" };
    [guard, text].concat()
}

fn unguarded(text: &str) -> &str {
    let rest = text.strip_prefix('\'');
    rest.filter(|rest| rest.starts_with(SIGNS)).unwrap_or(text)
}

/// Counts the rows, and the garbled texts that it leaves out.
pub fn write(
    book: &Snapshot,
    kinds: &[Kind],
    output: &mut dyn Write,
    rows: &mut u64,
    garbled_texts: &mut usize,
) -> Result<()> {
    let mut writer = csv::WriterBuilder::new()
        .has_headers(false)
        .from_writer(output);
    writer.write_record(HEADER)?;
    for &kind in kinds {
        for row in book.all(Some(kind))? {
            let (key, entry) = row?;
            let mut entry = entry?;
            *garbled_texts += entry.drop_text(text::is_garbled);
            writer.serialize(Row::of(&key.board()?, &entry))?;
            *rows += 1;
        }
    }
    writer.flush()?;
    Ok(())
}

pub fn read(
    importer: &mut Importer,
    path: &Path,
    encoding: Option<&'static Encoding>,
) -> Result<()> {
    let text = text::decode_as(&text::read_bytes(path, MAX_BYTES)?, encoding);
    // Spreadsheets save with the separator of their locale, and no column's name holds one.
    let separator = text.bytes().find(|byte| b",;\t".contains(byte));
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator.unwrap_or(b','))
        .flexible(true)
        .from_reader(text.as_bytes());
    let names = reader.headers()?.iter();
    let header: csv::StringRecord = names.map(|name| name.trim().to_lowercase()).collect();
    for (number, record) in (2..).zip(reader.records()) {
        let record = record?;
        if record.iter().all(|field| field.trim().is_empty()) {
            continue;
        }
        let row = Row::parse(&record, &header);
        let (position, entry) = row
            .and_then(Row::read)
            .with_context(|| format!("row {number}"))?;
        importer.add(&position, entry)?;
    }
    Ok(())
}

impl Row {
    fn of(board: &Board, entry: &Entry) -> Self {
        let stones = |colour| pos_text(&board.stones(colour).collect::<Vec<_>>());
        let shown = entry.shown();
        let texts = entry
            .texts
            .iter()
            .filter(|(_, text)| !text.trim().is_empty());
        let texts = texts.map(|(point, text)| format!("{point} {}", text.replace('\n', " ")));
        let label = shown.label.map(|it| char::from(it.code()));
        let value = shown.value;
        Self {
            rule: board.rule().to_string(),
            size: board.size().to_string(),
            black: stones(Colour::Black),
            white: stones(Colour::White),
            to_move: board.to_move(),
            label: guarded(&String::from_iter(label)),
            score: value.as_ref().map(|value| value.score as i16),
            depth: value.as_ref().map(|value| value.depth as u16),
            bound: value.map(|value| value.bound),
            proved: shown.is_proved,
            games: entry.games.games,
            comment: guarded(&entry.comment),
            texts: texts.collect::<Vec<_>>().join("\n"),
        }
    }

    fn parse(record: &csv::StringRecord, header: &csv::StringRecord) -> Result<Self> {
        let fields = record.len();
        let columns = header.len();
        ensure!(
            fields == columns,
            "it has {fields} fields, and there are {columns} columns"
        );
        let trimmed = record.iter().zip(header).map(|(field, name)| match name {
            "comment" if !field.trim().is_empty() => field,
            _ => field.trim(),
        });
        let row = csv::StringRecord::from_iter(trimmed).deserialize(Some(header));
        row.map_err(|error| match error.kind() {
            csv::ErrorKind::Deserialize { err, .. } => match err.field() {
                Some(field) => anyhow!("{}: {}", &header[field as usize], err.kind()),
                None => anyhow!("{err}"),
            },
            _ => error.into(),
        })
    }

    fn read(self) -> Result<(BookPosition, Entry)> {
        let rule = self.rule.parse()?;
        let size = self.size.parse()?;
        let black = parse_points(&self.black)?;
        let white = parse_points(&self.white)?;
        let board = Board::with_stones(size, rule, &black, &white, self.to_move)?;
        let label = match *unguarded(&self.label).as_bytes() {
            [] => Some(None),
            [code] => Label::new(code.into()).map(Some),
            _ => None,
        };
        let cell_text = |line: &str| {
            let (cell, text) = line.split_once(' ').unwrap_or((line, ""));
            let point: Point = cell.parse()?;
            ensure!(size.contains(point), "{point} is off the {size} board");
            Ok((point, text.to_string()))
        };
        let mut texts: Vec<_> = self.texts.lines().map(cell_text).collect::<Result<_>>()?;
        texts.retain(|(_, text)| !text.trim().is_empty());
        let entry = Entry {
            label: label
                .with_context(|| format!("{} is not one character", quoted(&self.label)))?,
            given: self.score.map(|score| Value {
                score: score.into(),
                bound: self.bound.unwrap_or(Bound::Exact),
                depth: self.depth.unwrap_or(0).into(),
                line: Vec::new(),
            }),
            comment: unguarded(&self.comment).into(),
            texts,
            ..Entry::default()
        };
        Ok((BookPosition::new(board)?, entry))
    }
}
