//! Training games as lines of JSON, for other people's programs.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::games::{GameReader, ScoredMove, TrainingGame, TrainingTurn};
use crate::{
    eval::Score,
    rules::{Colour, Point, Rule, Size},
};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct GameLine {
    version: u32,
    number: u32,
    rule: Rule,
    size: Size,
    winner: Option<Colour>,
    moves: Vec<Point>,
    searches: Vec<Search>,
}

/// Of the position after the first `ply` moves.
#[derive(Serialize)]
struct Search {
    ply: usize,
    played: Point,
    #[serde(flatten)]
    found: Found,
    alternatives: Vec<Alternative>,
    offshoots: Vec<Offshoot>,
}

#[derive(Serialize)]
struct Found {
    best: Point,
    score: Score,
}

#[derive(Serialize)]
struct Alternative {
    #[serde(rename = "move")]
    point: Point,
    score: Score,
}

#[derive(Serialize)]
struct Offshoot {
    /// From the position of its search, and not from the offshoot before it.
    line: Vec<Point>,
    #[serde(flatten)]
    found: Found,
}

/// Reads a file one game at a time. Each line has its line break.
pub struct TrainingLines {
    path: PathBuf,
    reader: GameReader,
}

impl TrainingLines {
    pub fn open(path: &Path) -> Result<Self> {
        let reader = GameReader::open(path).and_then(|it| it.context("it holds no games"));
        Ok(Self {
            reader: reader.with_context(|| path.display().to_string())?,
            path: path.into(),
        })
    }
}

impl Iterator for TrainingLines {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let game = self.reader.next_game().transpose()?;
        let game = game.with_context(|| self.path.display().to_string());
        let line = game.map(|game| GameLine::of(&game, self.reader.settings.rule));
        Some(line.and_then(|line| Ok(serde_json::to_string(&line)? + "\n")))
    }
}

impl GameLine {
    fn of(game: &TrainingGame, rule: Rule) -> Self {
        let plies = game.opening.len()..;
        Self {
            version: VERSION,
            number: game.number,
            rule,
            size: game.size,
            winner: game.winner,
            moves: game.moves().collect(),
            searches: plies
                .zip(&game.turns)
                .map(|(ply, turn)| Search::of(ply, turn))
                .collect(),
        }
    }
}

impl Search {
    fn of(ply: usize, turn: &TrainingTurn) -> Self {
        let found = |ScoredMove { point, score }| Found { best: point, score };
        let alternative = |&ScoredMove { point, score }| Alternative { point, score };
        let offshoots = turn.offshoots.iter().scan(Vec::new(), |line, offshoot| {
            line.extend(&offshoot.line);
            Some(Offshoot {
                line: line.clone(),
                found: found(offshoot.best),
            })
        });
        Self {
            ply,
            played: turn.played,
            found: found(turn.best),
            alternatives: turn.alternatives.iter().map(alternative).collect(),
            offshoots: offshoots.collect(),
        }
    }
}
