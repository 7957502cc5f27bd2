//! The `.db` files of Rapfi and Yixin, which may be packed as one LZ4 frame.
//!
//! ```text
//! file     a u32 count of records, and the records. Numbers are little-endian
//! record   a u16 length and the key; then, unless that is empty, a u16 length and the body
//! key      rule, width, height, and x, y for each move: first all of black's, then white's
//! body     label i8, value i16, 4 * depth + bound i16, text. It may stop after any of these
//! text     perhaps `@BTXT@`, lines of a cell and its text, and a byte 8; then the comment
//! ```

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use encoding_rs::{Encoding, UTF_8};
use lz4_flex::frame::FrameDecoder;

use super::importer::Importer;
use crate::{
    rules::{Board, Colour, Point, Rule, Size},
    study::book::{BookPosition, Bound, Entry, Label, entry::Value},
    support::text,
};

const LZ4: [u8; 4] = [0x04, 0x22, 0x4D, 0x18];
const RULES: [Rule; 3] = [Rule::Freestyle, Rule::Standard, Rule::Renju];
/// The key of the record that names the encoding.
const METADATA: [u8; 3] = [0; 3];
const PASS: [u8; 2] = [0xFF; 2];
const NUMBERS: usize = 5;
const CELL_TEXTS: &str = "@BTXT@";
/// It ends the cells' texts, and after that stands for a line break.
const BREAK: char = '\u{8}';

/// A file that is not packed has no signature, so its first key must make sense.
pub fn is_database(start: &[u8]) -> bool {
    let mut rest = start.get(size_of::<u32>()..).unwrap_or_default();
    while let [0, 0, after @ ..] = rest {
        rest = after;
    }
    let has_key = match *rest {
        [length, 0..=3, rule, width, height, ..] => {
            let is_kind = rule < 3 && Size::new(width.into(), height.into()).is_ok();
            length % 2 == 1 && (is_kind || [rule, width, height] == METADATA)
        }
        _ => false,
    };
    start.starts_with(&LZ4) || start == [0; 4] || has_key
}

pub fn read(
    importer: &mut Importer,
    path: &Path,
    mut encoding: Option<&'static Encoding>,
) -> Result<()> {
    let mut file = BufReader::new(File::open(path)?);
    let mut input: Box<dyn Read> = if file.fill_buf()?.starts_with(&LZ4) {
        Box::new(FrameDecoder::new(file))
    } else {
        Box::new(file)
    };
    let records = u32::from_le_bytes(array(&mut input)?);
    for number in 1..=records {
        let mut field =
            || field(&mut input).with_context(|| format!("record {number} of {records}"));
        let key = field()?;
        if key.is_empty() {
            continue;
        }
        let body = field()?;
        if key == METADATA {
            let is_utf_8 = text::decode(&body).contains(r#"charset="UTF-8""#);
            encoding = is_utf_8.then_some(UTF_8).or(encoding);
            continue;
        }
        match position(&key) {
            Ok(position) => importer.add(&position, entry(&body, &position, encoding))?,
            Err(fault) => importer.leave_out(&format!("record {number}"), &fault),
        }
    }
    // Reading to the end also checks the frame's checksum.
    let more = input.read(&mut [0]).map_err(unreadable)?;
    ensure!(more == 0, "it goes on after its {records} records");
    Ok(())
}

fn unreadable(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => anyhow!("it is cut short"),
        _ => anyhow!("it cannot be read: {error}"),
    }
}

fn array<const N: usize>(input: &mut impl Read) -> Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn field(input: &mut impl Read) -> Result<Vec<u8>> {
    let mut bytes = vec![0; u16::from_le_bytes(array(input)?).into()];
    input.read_exact(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

fn position(key: &[u8]) -> Result<BookPosition> {
    let &[rule, width, height, ref cells @ ..] = key else {
        bail!("its key is cut short");
    };
    let rule = *RULES
        .get(usize::from(rule))
        .context("its rule is unknown")?;
    let size = Size::new(width.into(), height.into())?;
    let (moves, odd) = cells.as_chunks::<2>();
    ensure!(odd.is_empty(), "its key is cut short");
    let points = |moves: &[[u8; 2]]| {
        let stones = moves.iter().take_while(|&&cell| cell != PASS);
        stones.map(|&[x, y]| Point::new(x, y)).collect::<Vec<_>>()
    };
    let (black, white) = moves.split_at(moves.len().div_ceil(2));
    let to_move = Colour::after(moves.len());
    BookPosition::new(Board::with_stones(
        size,
        rule,
        &points(black),
        &points(white),
        to_move,
    )?)
}

fn entry(body: &[u8], position: &BookPosition, encoding: Option<&'static Encoding>) -> Entry {
    let number = |at: usize| {
        let bytes = body.get(at..).and_then(<[u8]>::first_chunk);
        bytes.map_or(0, |&bytes| i16::from_le_bytes(bytes))
    };
    let score = number(1);
    let depth_and_bound = number(3);
    let given = Value {
        score: score.into(),
        bound: Bound::ALL[(depth_and_bound & 3) as usize],
        depth: (depth_and_bound >> 2).max(0) as u32,
        line: Vec::new(),
    };
    let text = text::decode_as(body.get(NUMBERS..).unwrap_or_default(), encoding);
    let text = text.trim_end_matches('\0');
    let (texts, comment) = match text.strip_prefix(CELL_TEXTS) {
        Some(rest) => rest.split_once(BREAK).unwrap_or((rest, "")),
        None => ("", text),
    };
    let cell_text = |line: &str| {
        let mut characters = line.chars();
        let mut coordinate = || Some(i64::from(characters.next()?.to_digit(36)?));
        let point = position
            .board()
            .size()
            .point(coordinate()?, coordinate()?)?;
        Some((point, characters.as_str().to_string())).filter(|(_, text)| !text.is_empty())
    };
    Entry {
        label: body.first().and_then(|&code| Label::new(code.into())),
        // Without a bound, only the distance of a win means anything.
        given: Some(given).filter(|it| it.bound != Bound::None || it.is_decided()),
        comment: comment.replace(BREAK, "\n"),
        texts: texts.lines().filter_map(cell_text).collect(),
        ..Entry::default()
    }
}
