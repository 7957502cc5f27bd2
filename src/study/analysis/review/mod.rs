//! A game's mistakes, its missed wins, and the move that lost it.

mod annotate;
mod lines;
pub mod sums;

pub use annotate::annotate;
use anyhow::{Result, ensure};
use lines::best_lines;
pub use lines::{Line, Searcher};
use serde::Serialize;

use crate::{
    engine::Engine,
    eval::Score,
    rules::{Colour, Move, Outcome, opening::OpeningRule},
    search::{Limits, score},
    study::record::{Record, is_renju_opening},
};

/// The win chance that a move must throw away to earn each mark.
const MARKS: [(f32, Mark); 3] = [
    (0.3, Mark::Blunder),
    (0.15, Mark::Mistake),
    (0.08, Mark::Inaccuracy),
];
/// A move that leaves this chance may well win too, by a longer road than the search had time for.
/// It is said to miss a win only if that win was within so few plies.
const STILL_WINNING: f32 = 0.95;
const PLAIN_WIN: i32 = 9;
/// The stones that renju's opening rules arrange.
const RENJU_OPENING: usize = 5;
/// A manager takes no longer than the first over a stone that it imposes. If a move of at least the
/// second follows, the quick ones were not an engine's.
const IMPOSED_MS: u64 = 9;
const THOUGHT_MS: u64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
    MissedWin,
    Foul,
}

/// Scores and chances are for the side that made the move.
#[derive(Clone, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveReview {
    pub ply: usize,
    pub colour: Colour,
    #[serde(rename = "move")]
    pub played: Move,
    pub score: Score,
    pub win_chance: f32,
    /// `win` or `loss` where that is proved after the move, and otherwise `unknown`.
    pub result: &'static str,
    pub best: Move,
    pub best_score: Score,
    pub best_win_chance: f32,
    pub best_result: &'static str,
    /// The best line in place of the move.
    pub line: Vec<Move>,
    /// The best play after it.
    pub reply: Vec<Move>,
    pub mark: Option<Mark>,
    /// This was the loser's last chance: from this move on the game was lost by force.
    pub lost: bool,
    /// The move was imposed, placed for balance or chosen by the other side, so it is not judged.
    pub opening: bool,
}

impl MoveReview {
    /// Whether the move is marked and `line` is an improvement on it.
    pub fn has_better(&self) -> bool {
        self.mark.is_some() && self.best != self.played && !score::is_loss(self.best_score)
    }

    /// The win chance that it threw away. The best move throws away none, whatever a later search
    /// thinks of it.
    pub fn points_lost(&self) -> f32 {
        let lost = (self.best_win_chance - self.win_chance).max(0.0);
        if self.best == self.played { 0.0 } else { lost }
    }

    /// Its marks in words, such as `blunder, lost from here`.
    pub fn remarks(&self) -> String {
        let mark = self.mark.map(|mark| match mark {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
            Mark::MissedWin => "missed win",
            Mark::Foul => "foul",
        });
        let remarks = mark
            .into_iter()
            .chain(self.lost.then_some("lost from here"))
            .chain(self.opening.then_some("opening"));
        remarks.collect::<Vec<_>>().join(", ")
    }
}

/// A win chance as a percentage, or the score if that is proved.
pub fn outlook(score: Score, chance: f32) -> String {
    if score::is_decided(score) {
        score::text(score)
    } else {
        format!("{:.0}%", 100.0 * chance)
    }
}

/// How many of a game's first moves are not judged. `stated` is its record's word for the opening
/// rule, which may be one that cannot be played here.
pub fn opening_moves(record: &Record, rule: Option<OpeningRule>, stated: &str) -> usize {
    if let Some(rule) = rule.or(OpeningRule::named_in(stated)) {
        return rule.arranged_stones();
    } else if is_renju_opening(stated) {
        return RENJU_OPENING;
    }
    let times = &record.times;
    let first_over = |most| times.iter().position(|&ms| ms > most);
    let before_thought = first_over(IMPOSED_MS).filter(|&ply| times[ply] >= THOUGHT_MS);
    before_thought.or(first_over(0)).unwrap_or(0)
}

/// Judges every move after the first `opening`, with `limits` for each search. `progress` is called
/// after each position.
pub fn review(
    record: &Record,
    opening: usize,
    engine: &mut Engine,
    limits: &Limits,
    progress: impl FnMut(),
) -> Result<Vec<MoveReview>> {
    ensure!(!record.moves.is_empty(), "the game has no moves to review");
    let lines = best_lines(record, opening, engine, limits, progress)?;
    let judged = |ply| judge(record, ply, ply < opening, &lines);
    let mut reviews: Vec<MoveReview> = (0..record.moves.len()).map(judged).collect();
    if let (Some(Outcome::Foul(_)), Some(last)) = (record.replay()?.outcome(), reviews.last_mut()) {
        last.mark = Some(Mark::Foul);
    }
    if let Some(chance) = last_chance(&mut reviews) {
        chance.lost = !chance.opening;
    }
    Ok(reviews)
}

/// The mark for a move that leaves `score`, where another leaves `best`.
pub fn mark(best: Score, score: Score) -> Option<Mark> {
    let misses_win = score::is_win(best)
        && !score::is_win(score)
        && (chance(score) < STILL_WINNING || score::plies(best) <= PLAIN_WIN);
    let lost_chance = chance(best) - chance(score);
    let by_chance = MARKS.iter().find(|(least, _)| lost_chance >= *least);
    misses_win
        .then_some(Mark::MissedWin)
        .or(by_chance.map(|&(_, mark)| mark))
}

fn chance(score: Score) -> f32 {
    (score::expectation(score) * 1000.0).round() / 1000.0
}

fn judge(record: &Record, index: usize, is_opening: bool, lines: &[Line]) -> MoveReview {
    let played = record.moves[index];
    let (best, next) = (&lines[index], &lines[index + 1]);
    let score = match next.before(played).score {
        // The position after it has a proof too, unless the winner's move could not be found again.
        unproved
            if score::is_loss(best.score)
                && !score::is_decided(unproved)
                && played != Move::Pass =>
        {
            best.score
        }
        score => score,
    };
    MoveReview {
        ply: index + 1,
        colour: record.mover(index),
        played,
        score,
        win_chance: chance(score),
        result: score::result(score),
        best: best.moves[0],
        best_score: best.score,
        best_win_chance: chance(best.score),
        best_result: score::result(best.score),
        line: best.moves.clone(),
        reply: next.moves.clone(),
        mark: mark(best.score, score).filter(|_| best.moves[0] != played && !is_opening),
        lost: false,
        opening: is_opening,
    }
}

/// In a game that ends proved, the loser's last move from a position that is not proved lost.
fn last_chance(reviews: &mut [MoveReview]) -> Option<&mut MoveReview> {
    let last = reviews
        .last()
        .filter(|last| score::is_decided(last.score))?;
    let loser = if last.score < 0 {
        last.colour
    } else {
        !last.colour
    };
    let own = reviews.iter_mut().rev().filter(|it| it.colour == loser);
    own.take_while(|it| score::is_loss(it.score))
        .find(|it| !score::is_loss(it.best_score))
}
