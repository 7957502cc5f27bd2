//! Pos text: a game to a line, such as `h8i7f11`. Anything after `#` is a comment, and a comment
//! such as `# renju 20x20` gives the rule and the board for the games from there on.

use anyhow::{Context, Result};

use super::{Given, MAX_GAMES, Record};
use crate::rules::{Point, Rule, Size, parse_points, pos_text};

pub fn read<'a>(
    lines: impl Iterator<Item = (usize, &'a str)>,
    given: Given,
) -> Vec<Result<Record>> {
    let (mut games, mut stated) = (Vec::new(), given);
    for (number, line) in lines {
        let (moves, comment) = line.split_once('#').unwrap_or((line, ""));
        let (rule, size) = comment.trim().split_once(' ').unwrap_or_default();
        let heading = rule
            .parse::<Rule>()
            .ok()
            .filter(|_| rule.len() > 1)
            .zip(size.parse::<Size>().ok());
        if let Some((rule, size)) = heading {
            stated = Given {
                rule: given.rule.or(Some(rule)),
                size: given.size.or(Some(size)),
            };
        }
        if !moves.is_empty() {
            let moves = parse_points(moves).with_context(|| format!("line {number}"));
            games.push(moves.map(|moves| Record {
                moves,
                ..Record::new(stated)
            }));
        }
        if games.len() > MAX_GAMES {
            break;
        }
    }
    // A heading alone is a game that has not begun.
    if games.is_empty() && stated.rule.is_some() {
        games.push(Ok(Record::new(stated)));
    }
    games
}

/// The usual game needs no heading, and so stays readable by other programs.
pub fn write(record: &Record) -> String {
    let is_usual =
        record.rule == Rule::Freestyle && record.size == Size::STANDARD && !record.moves.is_empty();
    let heading = if is_usual {
        String::new()
    } else {
        format!("# {} {}\n", record.rule, record.size)
    };
    heading + &line(&record.moves) + "\n"
}

/// Moves as one line: run together, as other programs expect, where letters allow it.
pub fn line(moves: &[Point]) -> String {
    let text = pos_text(moves);
    if text.contains(':') {
        text
    } else {
        text.replace(' ', "")
    }
}
