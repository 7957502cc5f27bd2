//! SGF, with the liberties that gomoku programs take: any `GM`, no `SZ`, no `;` between moves.
//!
//! Only each tree's main line, its first variation at every fork, is read. Nothing here recurses.

use std::str::CharIndices;

use anyhow::{Context, Result, bail, ensure};

use super::{Given, MAX_GAMES, Record, rule_named_in};
use crate::{
    rules::{Colour, Point, Rule, Size},
    support::quoted,
};

/// Some programs open a variation at every move, so this is the longest game.
const MAX_NESTING: usize = Size::MAX_AREA;
/// Coordinates, in order.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// Opening rules that are named in place of renju itself.
const RENJU_OPENINGS: [&str; 7] = [
    "rif",
    "soosyrv",
    "soosõrv",
    "taraguchi",
    "yamaguchi",
    "tarannikov",
    "sakata",
];

/// A value of a property on a main line, and the byte at which it starts.
struct Property {
    name: String,
    value: String,
    at: usize,
}

pub fn is_sgf(text: &str) -> bool {
    text.trim_start().starts_with('(') || text.contains("(;")
}

pub fn read(text: &str, given: Given) -> Result<Vec<Result<Record>>> {
    let line_ends: Vec<u32> = text.match_indices('\n').map(|(at, _)| at as u32).collect();
    let line = |at: usize| {
        format!(
            "line {}",
            1 + line_ends.partition_point(|&end| (end as usize) < at)
        )
    };
    let mut chars = text.char_indices();
    let (mut games, mut properties, mut name) = (Vec::new(), Vec::new(), String::new());
    // The main line ends at a tree's first closing bracket.
    let (mut depth, mut on_main_line, mut naming) = (0, true, false);
    while let Some((at, c)) = chars.next() {
        match c {
            // Outside a tree there may be any text, brackets and all.
            '(' if depth == 0 && !text[at + 1..].trim_start().starts_with(';') => (),
            '(' => {
                depth += 1;
                ensure!(
                    depth <= MAX_NESTING,
                    "{}: variations are nested more than {MAX_NESTING} deep",
                    line(at)
                );
            }
            _ if depth == 0 => (),
            ')' => {
                (depth, on_main_line) = (depth - 1, depth == 1);
                if depth == 0 {
                    games.push(game(&std::mem::take(&mut properties), given, line));
                    ensure!(
                        games.len() <= MAX_GAMES,
                        "it holds more than {MAX_GAMES} games"
                    );
                }
            }
            '[' => {
                let value = value(&mut chars)
                    .with_context(|| format!("{}: a '[' is never closed", line(at)))?;
                if on_main_line && KNOWN.contains(&name.as_str()) {
                    ensure!(
                        properties.len() <= 2 * Size::MAX_AREA,
                        "{}: the game has more moves than any board",
                        line(at)
                    );
                    properties.push(Property {
                        name: name.clone(),
                        value,
                        at,
                    });
                }
            }
            _ if c.is_ascii_alphabetic() => {
                name.truncate(if naming { 8 } else { 0 });
                name.push(c.to_ascii_uppercase());
            }
            _ => (),
        }
        naming = c.is_ascii_alphabetic();
    }
    ensure!(
        depth == 0,
        "{}: the file ends before the game does",
        line(text.trim_end().len())
    );
    Ok(games)
}

const KNOWN: [&str; 10] = ["B", "W", "AB", "AW", "PL", "SZ", "RU", "GM", "PB", "PW"];

fn value(chars: &mut CharIndices) -> Option<String> {
    let mut value = String::new();
    loop {
        match chars.next()?.1 {
            ']' => return Some(value.trim().into()),
            '\\' => value.push(chars.next()?.1),
            c => value.push(c),
        }
    }
}

fn game(properties: &[Property], given: Given, place: impl Fn(usize) -> String) -> Result<Record> {
    let find = |name: &str| properties.iter().find(|property| property.name == name);
    let size = find("SZ")
        .map(|size| {
            size.value
                .replace(':', "x")
                .parse::<Size>()
                .with_context(|| place(size.at))
        })
        .transpose()?;
    let mut record = Record::new(Given {
        size: given.size.or(size),
        ..given
    });
    record.names = ["PB", "PW"].map(|name| {
        find(name)
            .map(|name| name.value.clone())
            .unwrap_or_default()
    });
    let mut first = find("PL").map(|turn| {
        if turn.value.starts_with(['W', 'w', '2']) {
            Colour::White
        } else {
            Colour::Black
        }
    });

    for Property { name, value, at } in properties {
        let colour = if name.ends_with('B') {
            Colour::Black
        } else {
            Colour::White
        };
        let mut add = || {
            match name.as_str() {
                "AB" | "AW" => {
                    ensure!(
                        record.moves.is_empty(),
                        "stones are set up after the game has begun"
                    );
                    let (from, to) = value.split_once(':').unwrap_or((value, value));
                    let (from, to) = (point(from, record.size)?, point(to, record.size)?);
                    let rectangle = (from.y..=to.y)
                        .flat_map(|y| (from.x..=to.x).map(move |x| Point::new(x, y)));
                    record.setup[colour.index()].extend(rectangle);
                    ensure!(
                        record.setup[colour.index()].len() <= record.size.area(),
                        "there are more stones than cells"
                    );
                }
                // A pass is of use only to say whose turn it is, or at the very end.
                "B" | "W" if value.is_empty() || value == "tt" && record.size.width() < 20 => (),
                "B" | "W" => {
                    if record.moves.is_empty() {
                        first = Some(colour);
                    }
                    let due = Colour::after(first.map_or(0, Colour::index) + record.moves.len());
                    ensure!(
                        colour == due,
                        "move {} is {colour}'s, but it is {due}'s turn",
                        record.moves.len() + 1
                    );
                    record.moves.push(point(value, record.size)?);
                }
                _ => (),
            }
            Ok(())
        };
        add().with_context(|| place(*at))?;
    }
    record.first = first.unwrap_or(Record::due_after(&record.setup));

    let stated = find("RU").and_then(|rule| {
        let is_renju = RENJU_OPENINGS
            .iter()
            .any(|opening| rule.value.to_lowercase().starts_with(opening));
        rule.value
            .parse()
            .ok()
            .or(rule_named_in(&rule.value))
            .or(is_renju.then_some(Rule::Renju))
    });
    // Renju programs borrow the numbers of go and of nine men's morris. So do a few others, whose
    // games may hold fouls.
    let is_borrowed = find("GM").is_some_and(|game| ["1", "5"].contains(&game.value.as_str()));
    let could_be_renju = || {
        Record {
            rule: Rule::Renju,
            ..record.clone()
        }
        .replay()
        .is_ok()
    };
    record.rule = given
        .rule
        .or(stated)
        .or_else(|| (is_borrowed && could_be_renju()).then_some(Rule::Renju))
        .unwrap_or_default();
    Ok(record)
}

fn point(text: &str, size: Size) -> Result<Point> {
    // Capitals are coordinates of their own only on boards that need them.
    let letters = if size.width().max(size.height()) <= 26 {
        text.to_ascii_lowercase()
    } else {
        text.into()
    };
    let Some(&[x, y]) = letters
        .chars()
        .take(3)
        .map(|c| LETTERS.find(c))
        .collect::<Option<Vec<_>>>()
        .as_deref()
    else {
        bail!("{} is not a cell", quoted(text));
    };
    size.point(x as i64, y as i64)
        .with_context(|| format!("{} is off the {size} board", quoted(text)))
}

pub fn write(record: &Record) -> Result<String> {
    let (width, height) = (record.size.width(), record.size.height());
    ensure!(
        width.max(height) <= LETTERS.len(),
        "SGF has no coordinates for a board over {} a side",
        LETTERS.len()
    );
    let cell = |point: &Point| {
        format!(
            "[{}{}]",
            &LETTERS[point.x.into()..][..1],
            &LETTERS[point.y.into()..][..1]
        )
    };
    let letter = |colour: Colour| ['B', 'W'][colour.index()];
    let size = if width == height {
        width.to_string()
    } else {
        format!("{width}:{height}")
    };

    let mut text = format!(
        "(;FF[4]GM[4]CA[UTF-8]AP[Ainthu:{}]SZ[{size}]RU[{}]",
        env!("CARGO_PKG_VERSION"),
        record.rule
    );
    for colour in Colour::BOTH {
        let (name, setup) = (&record.names[colour.index()], &record.setup[colour.index()]);
        if !name.is_empty() {
            text += &format!(
                "P{}[{}]",
                letter(colour),
                name.replace('\\', "\\\\").replace(']', "\\]")
            );
        }
        if !setup.is_empty() {
            text += &format!(
                "A{}{}",
                letter(colour),
                setup.iter().map(cell).collect::<String>()
            );
        }
    }
    if record.first == Colour::White || record.setup.iter().any(|stones| !stones.is_empty()) {
        text += &format!("PL[{}]", letter(record.first));
    }
    if let Some(outcome) = record.replay()?.outcome() {
        text += &outcome
            .winner()
            .map_or("RE[0]".into(), |winner| format!("RE[{}+]", letter(winner)));
    }
    for (i, point) in record.moves.iter().enumerate() {
        text += &format!(
            "{};{}{}",
            if i % 12 == 0 { "\n" } else { "" },
            letter(Colour::after(record.first.index() + i)),
            cell(point)
        );
    }
    Ok(text + ")\n")
}
