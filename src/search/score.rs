//! Scores of forced wins and losses, which count the plies from the root to the five.

use std::fmt;

use crate::{
    eval::{SCORE_PER_LOGIT, Score},
    patterns::MAX_PLY,
};

pub const WIN: Score = 30_000;
pub const INFINITE: Score = WIN + 1;
/// Proofs found through a hash table may be longer than any one line searched.
const LONGEST_WIN: Score = 4 * MAX_PLY as Score;

pub fn win_in(plies: i32) -> Score {
    WIN - plies.min(LONGEST_WIN)
}

pub fn loss_in(plies: i32) -> Score {
    -win_in(plies)
}

pub fn is_win(score: Score) -> bool {
    score >= WIN - LONGEST_WIN
}

pub fn is_loss(score: Score) -> bool {
    is_win(-score)
}

pub fn is_decided(score: Score) -> bool {
    is_win(score.abs())
}

/// The plies until the five, for a decided score.
pub fn plies(score: Score) -> i32 {
    WIN - score.abs()
}

/// The score as seen `plies` plies earlier. Hash tables count from the node, the search from the root.
pub fn shifted(score: Score, plies: i32) -> Score {
    if is_decided(score) {
        score.signum() * win_in(self::plies(score) + plies)
    } else {
        score
    }
}

/// The score with `gain` added, unless it is decided.
#[inline(always)]
pub fn raised(score: Score, gain: Score) -> Score {
    if is_decided(score) {
        score
    } else {
        score + gain
    }
}

/// The share of the points that the side to move can expect.
pub fn expectation(score: Score) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCORE_PER_LOGIT as f32).exp())
}

/// What a position is worth to the side to move.
///
/// It is shown as `+35`, or as `+M7` and `-M6` for a five forced within that many plies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Evaluation {
    /// The engine's opinion: 200 times the natural logarithm of the odds of winning.
    Estimate(i32),
    /// A win against every defence, with a five in at most this many plies.
    WinIn(u32),
    /// A loss whatever is played, to a five in at most this many plies.
    LossIn(u32),
}

impl Evaluation {
    pub(crate) fn of(score: Score) -> Self {
        if is_win(score) {
            Self::WinIn(plies(score) as u32)
        } else if is_loss(score) {
            Self::LossIn(plies(score) as u32)
        } else {
            Self::Estimate(score)
        }
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&match self {
            Self::Estimate(score) => format!("{score:+}"),
            Self::WinIn(plies) => format!("+M{plies}"),
            Self::LossIn(plies) => format!("-M{plies}"),
        })
    }
}

/// A score as its [`Evaluation`] is shown.
pub fn text(score: Score) -> String {
    Evaluation::of(score).to_string()
}

/// What is proved for the side to move.
pub fn result(score: Score) -> &'static str {
    match (is_win(score), is_loss(score)) {
        (true, _) => "win",
        (_, true) => "loss",
        _ => "unknown",
    }
}
