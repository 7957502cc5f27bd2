//! A game's mistakes, its missed wins, and the move that lost it.

mod annotate;

pub use annotate::annotate;
use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    engine::Engine,
    eval::{MAX_EVALUATION, Score},
    rules::{Colour, Move, opening::OpeningRule},
    search::{Limits, score},
    study::record::Record,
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

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
    MissedWin,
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
    /// From this move on the game was lost by force.
    pub lost: bool,
    /// An opening rule had the move placed for balance, or chosen by the other side, so it is not
    /// judged.
    pub opening: bool,
}

impl MoveReview {
    /// Whether the move is marked and `line` is an improvement on it.
    pub fn has_better(&self) -> bool {
        (self.mark.is_some() || self.lost)
            && self.best != self.played
            && !score::is_loss(self.best_score)
    }

    /// Its marks in words, such as `blunder, lost from here`.
    pub fn remarks(&self) -> String {
        let mark = self.mark.map(|mark| match mark {
            Mark::Inaccuracy => "inaccuracy",
            Mark::Mistake => "mistake",
            Mark::Blunder => "blunder",
            Mark::MissedWin => "missed win",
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

/// The best play from a position, and its score for the side to move.
struct Line {
    score: Score,
    moves: Vec<Move>,
}

/// Judges every move, with `limits` for each. `progress` is called after each position.
pub fn review(
    record: &Record,
    opening: Option<OpeningRule>,
    engine: &mut Engine,
    limits: &Limits,
    progress: impl FnMut(),
) -> Result<Vec<MoveReview>> {
    ensure!(!record.moves.is_empty(), "the game has no moves to review");
    Ok(judge(
        record,
        opening.map_or(0, OpeningRule::arranged_stones),
        &best_lines(record, engine, limits, progress)?,
    ))
}

/// The best line before each move and after the last. The search goes backwards through the game,
/// so that the hash table already knows where each move led.
fn best_lines(
    record: &Record,
    engine: &mut Engine,
    limits: &Limits,
    mut progress: impl FnMut(),
) -> Result<Vec<Line>> {
    let mut board = record.replay()?;
    let mut lines = Vec::<Line>::new();
    for ply in (0..=record.moves.len()).rev() {
        let mut line = match board.outcome() {
            Some(outcome) => {
                let score = outcome.winner().map_or(0, |winner| {
                    if winner == board.to_move() {
                        score::WIN
                    } else {
                        -score::WIN
                    }
                });
                Line {
                    score,
                    moves: Vec::new(),
                }
            }
            None => match engine.search(&board, limits)?.lines.swap_remove(0) {
                // A second pass draws.
                best if best.score < 0 && board.follows_pass() => Line {
                    score: 0,
                    moves: vec![Move::Pass],
                },
                best => Line {
                    score: best.score,
                    moves: best.moves.into_iter().map(Move::Stone).collect(),
                },
            },
        };
        ensure!(!limits.stop.is_raised(), "interrupted");
        if let Some(next) = lines.last() {
            // The played move has been searched more deeply than any other, so its score counts for
            // more.
            let played = Line {
                score: -score::shifted(next.score, 1),
                moves: [&[record.moves[ply]], &next.moves[..]].concat(),
            };
            let is_same = line.moves[0] == played.moves[0]
                && !score::is_decided(line.score)
                && !score::is_loss(played.score);
            if played.score > line.score && !score::is_loss(line.score) || is_same {
                line = played;
            }
        }
        lines.push(line);
        board.take_back();
        progress();
    }

    lines.reverse();
    Ok(lines)
}

fn judge(record: &Record, opening: usize, lines: &[Line]) -> Vec<MoveReview> {
    let reviewed = |(i, &played): (usize, &Move)| {
        let best = &lines[i];
        let mut score = -score::shifted(lines[i + 1].score, 1);
        // A proof from before the move holds after it, whether or not it was found again.
        if score::is_loss(best.score) && score > -MAX_EVALUATION
            || score::is_win(best.score) && best.moves[0] == played
        {
            score = best.score;
        }
        let [best_win_chance, win_chance] =
            [best.score, score].map(|score| (score::expectation(score) * 1000.0).round() / 1000.0);
        let mark = match MARKS
            .iter()
            .find(|(least, _)| best_win_chance - win_chance >= *least)
        {
            _ if best.moves[0] == played || i < opening => None,
            _ if score::is_win(best.score)
                && !score::is_win(score)
                && (win_chance < STILL_WINNING || score::plies(best.score) <= PLAIN_WIN) =>
            {
                Some(Mark::MissedWin)
            }
            found => found.map(|&(_, mark)| mark),
        };
        MoveReview {
            ply: i + 1,
            colour: record.mover(i),
            played,
            score,
            win_chance,
            result: score::result(score),
            best: best.moves[0],
            best_score: best.score,
            best_win_chance,
            best_result: score::result(best.score),
            line: best.moves.clone(),
            reply: lines[i + 1].moves.clone(),
            mark,
            lost: false,
            opening: i < opening,
        }
    };
    let mut reviews: Vec<MoveReview> = record.moves.iter().enumerate().map(reviewed).collect();
    // The first of the loser's unbroken run of lost moves at the end of the game.
    let last = reviews.last().filter(|last| score::is_decided(last.score));
    if let Some(loser) = last.map(|last| {
        if last.score < 0 {
            last.colour
        } else {
            !last.colour
        }
    }) {
        let own = reviews
            .iter_mut()
            .rev()
            .filter(|reviewed| reviewed.colour == loser && !reviewed.opening);
        if let Some(first) = own
            .take_while(|reviewed| score::is_loss(reviewed.score))
            .last()
        {
            first.lost = true;
        }
    }
    reviews
}
