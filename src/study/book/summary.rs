//! A position and its moves, as people and scripts are shown them.

use std::cmp::Reverse;

use anyhow::Result;
use serde::Serialize;

use super::{
    BookPosition, Bound, Entries, Entry, Kind,
    backup::reviewed,
    entry::{Tally, Value},
    position::Child,
};
use crate::{
    eval::{MAX_EVALUATION, Score},
    rules::{Move, Point},
    search::score,
    solver::Verdict,
};

/// What a position is worth to the side to move, or a move to its player.
#[derive(Serialize)]
pub struct Worth {
    pub result: Verdict,
    pub score: Option<Score>,
    pub bound: Option<Bound>,
    pub depth: Option<u32>,
}

impl Default for Worth {
    fn default() -> Self {
        Self::of(None)
    }
}

impl Worth {
    fn of(value: Option<Value>) -> Self {
        let score = value.as_ref().map(|value| value.score);
        Self {
            result: match score {
                Some(score) if score::is_win(score) => Verdict::Win,
                Some(score) if score::is_loss(score) => Verdict::Loss,
                _ => Verdict::Unknown,
            },
            score,
            bound: value.as_ref().map(|value| value.bound),
            depth: value.map(|value| value.depth),
        }
    }

    pub(super) fn of_position(position: &BookPosition, entry: &Entry) -> Self {
        let mut worth = Self::of(entry.shown().honest_value());
        if position.board().follows_pass() && worth.result == Verdict::Loss {
            (worth.result, worth.score) = (Verdict::Draw, Some(0));
        }
        worth
    }

    fn of_move(child: &Child) -> Self {
        let value = child.entry.shown().honest_value();
        let mut worth = Self::of(value.map(|value| value.before(None)));
        if child.played == Move::Pass && worth.result == Verdict::Win {
            // A second pass draws.
            (worth.result, worth.score) = (Verdict::Draw, Some(0));
        } else if child.ending.is_some_and(|ending| ending.winner().is_none()) {
            worth.result = Verdict::Draw;
        }
        worth
    }
}

#[derive(Serialize)]
pub struct MoveSummary {
    #[serde(rename = "move")]
    pub played: Move,
    #[serde(flatten)]
    pub worth: Worth,
    /// Another program's or a person's, such as `w7`. It is never a proof.
    pub label: Option<String>,
    #[serde(flatten)]
    pub games: Tally,
    pub comment: String,
    /// The move, listed before this one, that the position's symmetry makes the same.
    pub same_as: Option<Point>,
}

#[derive(Serialize)]
pub struct CellText {
    pub cell: Point,
    pub text: String,
}

#[derive(Serialize)]
pub struct Summary {
    #[serde(flatten)]
    pub kind: Kind,
    /// Whether the book has the position itself.
    pub known: bool,
    #[serde(flatten)]
    pub worth: Worth,
    pub pv: Vec<Point>,
    pub label: Option<String>,
    #[serde(flatten)]
    pub games: Tally,
    pub comment: String,
    pub texts: Vec<CellText>,
    /// Best first, and then the most played.
    pub moves: Vec<MoveSummary>,
    /// In the whole book.
    pub positions: u64,
}

fn label_of(entry: &Entry) -> Option<String> {
    let shown = entry.shown();
    shown.label_text().filter(|_| !shown.is_proved)
}

impl Summary {
    pub fn of(book: &impl Entries, position: &BookPosition) -> Result<Self> {
        let board = position.board();
        let children = position.children(book)?;
        let entry = reviewed(position.entry(book)?, &children);
        let best = entry.own().and_then(|own| own.line.first().copied());
        let leader_of = |point| {
            // Cells are named from the bottom as a rule, and the leader is chosen from the top.
            let twins = position.twins(point);
            twins.max_by_key(|&twin| (Some(twin) == best, twin.y, twin.x))
        };
        let summary = |child: &Child| {
            let leader = child.played.point().and_then(leader_of);
            MoveSummary {
                played: child.played,
                worth: Worth::of_move(child),
                label: label_of(&child.entry),
                games: child.entry.games,
                comment: child.entry.comment.clone(),
                same_as: leader.filter(|&leader| Move::Stone(leader) != child.played),
            }
        };
        let mut moves: Vec<MoveSummary> = children.iter().map(summary).collect();
        moves.sort_by_key(|it| {
            // A move without a score goes before those that are proved to lose.
            let score = it.worth.score.unwrap_or(-MAX_EVALUATION - 1);
            let leader = it.same_as.or(it.played.point());
            let rank = Reverse((score, leader == best, it.games.games));
            (rank, leader, it.same_as.is_some())
        });
        let text = |cell| {
            let text = position.text_at(&entry, cell)?.into();
            Some(CellText { cell, text })
        };
        Ok(Self {
            kind: Kind::of(board),
            known: book.has(&position.address().key)?,
            worth: Worth::of_position(position, &entry),
            pv: entry.own().map_or(Vec::new(), |own| own.line.clone()),
            label: label_of(&entry),
            games: entry.games,
            texts: board.size().points().filter_map(text).collect(),
            comment: entry.comment,
            moves,
            positions: book.count()?,
        })
    }
}
