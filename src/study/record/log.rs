//! The engine's log. Each search there states its whole position and its move, and a position
//! that carries on from the last one of the same process is the same game.

use std::collections::HashMap;

use anyhow::{Context, Result};

use super::{Given, Record, span};
use crate::rules::{Colour, parse_points};

/// A line starts with its time, such as `2026-01-02T03:04:05.678Z`.
pub fn is_entry(line: &str) -> bool {
    line.split(' ')
        .next()
        .is_some_and(|time| humantime::parse_rfc3339(&time.to_uppercase()).is_ok())
}

pub fn read(text: &str, given: Given) -> Result<Vec<Result<Record>>> {
    let mut games: Vec<Result<Record>> = Vec::new();
    let mut latest = HashMap::<&str, usize>::new();
    for (number, line) in (1..).zip(text.lines()) {
        let mut words = line.split_whitespace();
        let (Some(process), Some(word)) = (words.nth(1), words.nth(1)) else {
            continue;
        };
        if !word.eq_ignore_ascii_case("searched") {
            continue;
        }
        let now = search(&words.collect::<Vec<_>>().join(" ").to_lowercase(), given)
            .with_context(|| format!("line {number}"));
        match (latest.get(process).map(|&game| &mut games[game]), now) {
            (Some(Ok(before)), Ok(now)) if continues(before, &now) => *before = now,
            (_, now) => {
                latest.insert(process, games.len());
                span::push(&mut games, now)?;
            }
        }
    }
    Ok(games)
}

fn continues(before: &Record, now: &Record) -> bool {
    (before.rule, before.size, &before.setup) == (now.rule, now.size, &now.setup)
        && now.moves.starts_with(&before.moves)
}

/// Reads `RULE SIZE; black CELLS; white CELLS; COLOUR plays CELL`.
fn search(text: &str, given: Given) -> Result<Record> {
    let parts: Vec<(&str, &str)> = text
        .split(';')
        .map(str::trim)
        .map(|part| part.split_once(' ').unwrap_or((part, "")))
        .collect();
    let [
        (rule, size),
        ("black", black),
        ("white", white),
        (mover, played),
    ] = parts[..]
    else {
        anyhow::bail!("it is cut short")
    };
    let mut record = Record::new(Given {
        rule: given.rule.or(Some(rule.parse()?)),
        size: given.size.or(Some(size.parse()?)),
    });
    let stones = [parse_points(black)?, parse_points(white)?];
    let mover = Colour::BOTH[usize::from(mover == "white")];
    // Stones that could have been played in turn are taken as moves.
    if stones[0].len() == stones[1].len() + mover.index() {
        record.moves = (0..stones[0].len() + stones[1].len())
            .map(|i| stones[i % 2][i / 2].into())
            .collect();
    } else {
        (record.setup, record.first) = (stones, mover);
    }
    record
        .moves
        .push(played.trim_start_matches("plays ").parse()?);
    Ok(record)
}
