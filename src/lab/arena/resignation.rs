//! Ending a game that both engines call decided.

use std::str::FromStr;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use crate::eval::Score;

/// A game ends once, for `moves` moves each, one engine has scored it at `score` or more and the
/// other at minus that or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resignation {
    moves: u16,
    score: Score,
}

impl Resignation {
    /// Whether the engine that moved last wins, if the game is decided. `scores` are those of the
    /// moves from the last one back, each for its mover. A move without one agrees to nothing.
    pub fn last_mover_wins(self, scores: impl Iterator<Item = Option<Score>>) -> Option<bool> {
        let plies = 2 * usize::from(self.moves);
        let for_last_mover: Vec<i64> = scores
            .take(plies)
            .zip([1, -1].into_iter().cycle())
            .map_while(|(score, sign)| Some(sign * i64::from(score?)))
            .collect();
        let all_say = |sign: i64| {
            let is_decided = |score: &i64| sign * score >= self.score.into();
            for_last_mover.len() == plies && for_last_mover.iter().all(is_decided)
        };
        (all_say(1) || all_say(-1)).then(|| all_say(1))
    }
}

impl FromStr for Resignation {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let rule = text.split_once(',').and_then(|(moves, score)| {
            Some(Self {
                moves: moves.trim().parse().ok()?,
                score: score.trim().parse().ok()?,
            })
        });
        rule.filter(|rule| rule.moves > 0 && rule.score > 0)
            .context("write a number of moves and a score, both above 0, like 3,1000")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_engines_must_agree_for_every_move() {
        let rule: Resignation = "2,500".parse().unwrap();
        let judge = |scores: &[Score]| {
            rule.last_mover_wins(scores.iter().map(|&score| (score != 0).then_some(score)))
        };
        assert_eq!(judge(&[500, -500, 900, -600, 1]), Some(true));
        assert_eq!(judge(&[-500, 500, -900, 600]), Some(false));
        assert_eq!(judge(&[500, -500, 900]), None);
        assert_eq!(judge(&[500, -499, 900, -600]), None);
        assert_eq!(judge(&[900, 900, 900, 900]), None);
        assert_eq!(judge(&[900, 0, 900, -900, 900, -900]), None);
    }
}
