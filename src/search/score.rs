//! Scores of forced wins and losses, which count the plies from the root to the five.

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

/// The share of the points that the side to move can expect.
pub fn expectation(score: Score) -> f32 {
    1.0 / (1.0 + (-score as f32 / SCORE_PER_LOGIT as f32).exp())
}

/// `+35`, or `+M7` and `-M6` for a five forced within that many plies.
pub fn text(score: Score) -> String {
    match is_decided(score) {
        true => format!("{}M{}", if score > 0 { '+' } else { '-' }, plies(score)),
        false => format!("{score:+}"),
    }
}

/// What is proved for the side to move.
pub fn result(score: Score) -> &'static str {
    match (is_win(score), is_loss(score)) {
        (true, _) => "win",
        (_, true) => "loss",
        _ => "unknown",
    }
}
