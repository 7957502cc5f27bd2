//! Finds the move that lost a game, and why an engine would play it.
//!
//! The searches go backwards from the proved end, so each starts from what the later ones found, and
//! sees much further than the players did with the same nodes.

use anyhow::Result;
use serde::Serialize;

use crate::{
    engine::Engine,
    eval::Score,
    rules::{Board, Move},
    search::{Limits, score},
    study::{
        analysis::review::{Line, Searcher, mark},
        record::Record,
    },
};

/// A position is not yet lost while the loser can expect this share of the points.
const HOLDABLE: f32 = 0.3;
/// A move was hurried if it took less than this part of its player's mean time until then.
const HURRY_DIVISOR: u64 = 5;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Cause {
    /// The game was lost when the opening ended.
    Opening,
    /// No one move lost it: the score slid, and nothing much better was found.
    Drift,
    /// The player took little time.
    Hurry,
    /// A fresh search after the move sees what is wrong. So the refutation was pruned, or was just
    /// too deep.
    Horizon,
    /// Even that search likes the move.
    Misjudged,
}

impl Cause {
    /// Whether there was a move to avoid.
    pub fn is_one_move(self) -> bool {
        !matches!(self, Self::Opening | Self::Drift)
    }
}

/// Scores are the loser's.
#[derive(Serialize)]
pub struct Autopsy {
    pub cause: Cause,
    /// The loser's last move from a position that could be held, or else the first after the opening.
    pub ply: usize,
    #[serde(rename = "move")]
    pub played: Move,
    pub score: Score,
    pub best: Move,
    pub best_score: Score,
    /// The plies from there until the loss is proved.
    pub plies_to_proof: usize,
}

/// Nothing, unless the game ends won, or proved so, after its first `opening` moves.
pub fn examine(record: &Record, opening: usize, limits: &Limits) -> Result<Option<Autopsy>> {
    let mut searcher = Searcher {
        engine: &mut Engine::default(),
        limits,
    };
    let mut board = record.replay()?;
    let mut line = searcher.search(&board, &[])?;
    if !score::is_decided(line.score) {
        return Ok(None);
    }
    let loser = if line.score < 0 {
        board.to_move()
    } else {
        !board.to_move()
    };
    let mut proved_from = record.moves.len();
    let mut found = None;
    for (index, &played) in record.moves.iter().enumerate().skip(opening).rev() {
        let after = board.clone();
        board.take_back();
        let own = line.before(played);
        let is_loser = board.to_move() == loser;
        line = searcher.best_beside(&board, own.clone(), is_loser)?;
        if !is_loser {
            continue;
        }
        if score::is_loss(own.score) {
            proved_from = index;
        }
        let is_holdable = score::expectation(line.score) >= HOLDABLE;
        let cause = if !is_holdable {
            Cause::Opening
        } else if mark(line.score, own.score).is_none() {
            Cause::Drift
        } else if was_hurried(&record.times, opening, index) {
            Cause::Hurry
        } else {
            why_missed(&after, &own, &line, limits)?
        };
        found = Some(Autopsy {
            cause,
            ply: index + 1,
            played,
            score: own.score,
            best: line.moves[0],
            best_score: line.score,
            plies_to_proof: proved_from - index,
        });
        if is_holdable {
            break;
        }
    }
    Ok(found)
}

fn was_hurried(times: &[u64], opening: usize, index: usize) -> bool {
    let earlier = times
        .iter()
        .take(index)
        .skip(opening)
        .rev()
        .skip(1)
        .step_by(2);
    let mean = earlier.clone().sum::<u64>() / earlier.count().max(1) as u64;
    times
        .get(index)
        .is_some_and(|&time| time < mean / HURRY_DIVISOR)
}

fn why_missed(after: &Board, played: &Line, best: &Line, limits: &Limits) -> Result<Cause> {
    let mut fresh = Searcher {
        engine: &mut Engine::default(),
        limits,
    };
    let seen = fresh.search(after, &[])?.before(played.moves[0]);
    Ok(mark(best.score, seen.score).map_or(Cause::Misjudged, |_| Cause::Horizon))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_is_hurried_against_its_own_player_s_earlier_ones() {
        let times = [0, 0, 1000, 10, 1000, 10, 150, 10];
        assert_eq!(
            [4, 6, 7].map(|index| was_hurried(&times, 2, index)),
            [false, true, false]
        );
        assert!(!was_hurried(&[], 0, 3));
    }
}
