//! Piskvork's records.
//!
//! ```text
//! Piskvorky 15x15, 11:11, 0     the board, two player codes, and which player began
//! 8,8,120                       x,y,milliseconds for each move, counted from 1
//! one.zip                       in tournaments, two names, not always in the order of colours
//! two.zip
//! -1                            how the game ended
//! 2,Renju                       since 2019, a result and the league
//! ```

use anyhow::{Context, Result, bail};

use super::{Given, MAX_GAMES, Record, rule_named_in};
use crate::{
    rules::{Colour, Rule, Size},
    support::quoted,
};

const HEADER: &str = "Piskvorky";
/// Commas, or what a spreadsheet makes of them.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Piskvork takes any other name for an engine to start.
const HUMANS: [&str; 2] = ["homo-1", "homo-2"];

pub fn is_header(line: &str) -> bool {
    line.get(..HEADER.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

/// Files joined end to end are read as several games.
pub fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    file_name: &str,
    given: Given,
) -> Vec<Result<Record>> {
    let lines: Vec<_> = lines.collect();
    let starts_game = |line: &str| is_header(line) && line.contains(':');
    lines
        .chunk_by(|_, (_, line)| !starts_game(line))
        .take(MAX_GAMES + 1)
        .map(|game| read_game(game, file_name, given))
        .collect()
}

fn read_game(lines: &[(usize, &str)], file_name: &str, given: Given) -> Result<Record> {
    let (number, header) = lines[0];
    let size: Size = header[HEADER.len()..]
        .split(SEPARATORS)
        .next()
        .unwrap_or_default()
        .parse()
        .with_context(|| format!("line {number}"))?;
    let mut record = Record::new(Given {
        size: given.size.or(Some(size)),
        ..given
    });
    let mut trailer = Vec::new();
    for &(number, line) in &lines[1..] {
        let fields: Vec<Option<i64>> = line
            .trim_end_matches(SEPARATORS)
            .split(SEPARATORS)
            .map(|field| field.trim().parse().ok())
            .collect();
        match (&fields[..], trailer.first()) {
            ([Some(_), Some(_), ..], Some(&(number, line))) => {
                bail!("line {number}: {} is not a move", quoted(line))
            }
            (&[Some(x), Some(y)] | &[Some(x), Some(y), Some(_)], None) => {
                let point = record.size.point(x.saturating_sub(1), y.saturating_sub(1));
                record.moves.push(point.with_context(|| {
                    format!("line {number}: {x},{y} is off the {} board", record.size)
                })?);
                record
                    .times
                    .push(fields.get(2).copied().flatten().unwrap_or(0).max(0) as u64);
            }
            // Two numbers and a third field, or a move cut short. A league has a name after its
            // number.
            ([Some(_), _, _, ..] | [None, Some(_), _], _) => {
                bail!("line {number}: {} is not a move", quoted(line))
            }
            _ => trailer.push((number, line)),
        }
    }
    if let [(number, line), _, _, _, _, ..] = trailer[..] {
        bail!("line {number}: {} is not a move", quoted(line));
    }
    // The judge keeps the move onto an occupied cell by which an engine forfeited.
    if record
        .moves
        .split_last()
        .is_some_and(|(last, earlier)| earlier.contains(last))
        && trailer.len() >= 3
    {
        record.moves.pop();
        record.times.pop();
    }
    if let [(_, first), (_, second), _, ..] = trailer[..] {
        record.names = [first, second].map(|name| {
            if HUMANS.contains(&name.to_lowercase().as_str()) {
                String::new()
            } else {
                name.into()
            }
        });
    }
    let league = trailer
        .last()
        .and_then(|(_, line)| line.split_once(SEPARATORS))
        .filter(|(result, _)| result.trim().parse::<i8>().is_ok());
    record.rule = given
        .rule
        .or_else(|| rule_named_in(league.map_or(file_name, |(_, league)| league)))
        .unwrap_or_default();
    Ok(record)
}

pub fn write(record: &Record, status: i32) -> String {
    let time = |i: usize| record.times.get(i).copied().unwrap_or(0);
    let moves = record
        .moves
        .iter()
        .enumerate()
        .map(|(i, point)| format!("{},{},{}\r\n", point.x + 1, point.y + 1, time(i)));
    // Readers take moves up to the first line that is not one, so a name must not look like one.
    let names = record.names.iter().zip(HUMANS).map(|(name, human)| {
        let name = name.replace(
            |c: char| matches!(c, ',' | ';' | ':') || c.is_control(),
            " ",
        );
        format!(
            "{}\r\n",
            if name.trim().is_empty() {
                human
            } else {
                name.trim()
            }
        )
    });
    let players = if record.names.iter().all(String::is_empty) {
        "0:0"
    } else {
        "11:11"
    };
    let winner = record
        .replay()
        .ok()
        .and_then(|board| board.outcome()?.winner());
    let result = winner.map_or(0, |winner: Colour| 1 + winner.index());
    let league = if record.rule == Rule::Freestyle {
        String::new()
    } else {
        format!("{result},{}\r\n", record.rule)
    };
    format!(
        "{HEADER} {}, {players}, 0\r\n{}{status}\r\n{league}",
        record.size,
        moves.chain(names).collect::<String>()
    )
}
