//! The best play from each position of a game, made to agree from one position to the next.
//!
//! The searches go backwards, so that the hash table already knows where each move led. Then the
//! proofs are carried forwards, since a search can miss what the one before it in the game proved.

use anyhow::{Result, ensure};

use super::mark;
use crate::{
    engine::Engine,
    eval::{MAX_EVALUATION, Score},
    rules::{Board, Move},
    search::{Limits, score},
    study::record::Record,
};

/// How many moves may be tried, and found to lose, in the search for one better than the game's.
const MOST_ALTERNATIVES: usize = 4;
/// How many more searches a position gets, if it is known to be won but not by which move.
const MOST_REPEATS: usize = 6;

/// The best play from a position, and its score for the side to move.
#[derive(Clone)]
pub struct Line {
    pub score: Score,
    pub moves: Vec<Move>,
}

impl Line {
    /// The line of the move that leads here, for its player.
    pub fn before(&self, played: Move) -> Self {
        Self {
            score: -score::shifted(self.score, 1),
            moves: [&[played], &self.moves[..]].concat(),
        }
    }
}

pub struct Searcher<'a> {
    pub engine: &'a mut Engine,
    pub limits: &'a Limits,
}

/// The best line before each move and after the last.
pub fn best_lines(
    record: &Record,
    opening: usize,
    engine: &mut Engine,
    limits: &Limits,
    mut progress: impl FnMut(),
) -> Result<Vec<Line>> {
    let mut searcher = Searcher { engine, limits };
    let mut board = record.replay()?;
    let mut lines = vec![searcher.search(&board, &[])?];
    progress();
    for (ply, &played) in record.moves.iter().enumerate().rev() {
        board.take_back();
        let played = lines[lines.len() - 1].before(played);
        lines.push(searcher.best_beside(&board, played, ply >= opening)?);
        progress();
    }
    lines.reverse();

    for (ply, &played) in record.moves.iter().enumerate() {
        board.make(played)?;
        let [before, after] = lines.get_disjoint_mut([ply, ply + 1])?;
        searcher.carry_proof(before, played, &board, after)?;
    }
    Ok(lines)
}

impl Searcher<'_> {
    /// The best line that begins with none of the `excluded` moves, if any other can be played.
    pub fn search(&mut self, board: &Board, excluded: &[Line]) -> Result<Line> {
        if let Some(outcome) = board.outcome() {
            let sign = |winner| if winner == board.to_move() { 1 } else { -1 };
            return Ok(Line {
                score: outcome.winner().map_or(0, sign) * score::WIN,
                moves: Vec::new(),
            });
        }
        let limits = Limits {
            blocked: excluded
                .iter()
                .filter_map(|line| line.moves[0].point())
                .collect(),
            blocks_are_strict: true,
            ..self.limits.clone()
        };
        let best = self.engine.search(board, &limits)?.lines.swap_remove(0);
        ensure!(!limits.stop.is_raised(), "interrupted");
        // A second pass draws.
        Ok(if best.score < 0 && board.follows_pass() {
            Line {
                score: 0,
                moves: vec![Move::Pass],
            }
        } else {
            Line {
                score: best.score,
                moves: best.moves.into_iter().map(Move::Stone).collect(),
            }
        })
    }

    /// The game's move has had a whole search of the position after it. Another move gets one too
    /// before the game's is blamed, since a search often likes a move only for not seeing as far.
    pub fn best_beside(&mut self, board: &Board, played: Line, is_judged: bool) -> Result<Line> {
        let mut lost = Vec::from_iter(score::is_loss(played.score).then(|| played.clone()));
        for _ in 0..MOST_ALTERNATIVES {
            let mut other = self.search(board, &lost)?;
            let first = other.moves[0];
            let is_new = lost.iter().all(|line| line.moves[0] != first);
            if score::is_loss(other.score) || !is_new {
                // Every stone loses. The game's move may have been shown to, or not yet.
                lost.extend(is_new.then_some(other));
                let escapes = played.moves[0] == Move::Pass && !score::is_loss(played.score);
                let longest = lost.into_iter().max_by_key(|line| line.score);
                return Ok(longest.filter(|_| !escapes).unwrap_or(played));
            }
            let blames = mark(other.score, played.score).is_some() || score::is_loss(played.score);
            if !score::is_decided(other.score) && first == played.moves[0] {
                return Ok(played);
            } else if !score::is_decided(other.score) && blames && is_judged {
                let mut after = board.clone();
                after.make(first)?;
                other = self.search(&after, &[])?.before(first);
            }
            if !score::is_loss(other.score) {
                return Ok(if played.score >= other.score {
                    played
                } else {
                    other
                });
            }
            lost.push(other);
        }
        // Nothing better was found. That is no proof that there is nothing.
        Ok(Line {
            score: played.score.max(-MAX_EVALUATION),
            ..played
        })
    }

    /// Gives the position `after` a move what is proved of the one `before` it.
    fn carry_proof(
        &mut self,
        before: &Line,
        played: Move,
        board: &Board,
        after: &mut Line,
    ) -> Result<()> {
        // A loss is proved against every stone, and not against a pass.
        if score::is_decided(after.score) || played == Move::Pass {
            return Ok(());
        }
        let rest = before.moves.strip_prefix(&[played]);
        let score = -score::shifted(before.score, -1);
        match rest {
            Some(rest) if score::is_win(before.score) => {
                after.score = score;
                if !rest.is_empty() {
                    after.moves = rest.into();
                }
            }
            _ if score::is_loss(before.score) => {
                // Each search starts from what the last one left in the hash table.
                for _ in 0..MOST_REPEATS {
                    let again = self.search(board, &[])?;
                    if score::is_win(again.score) {
                        *after = again;
                        break;
                    }
                }
            }
            _ => (),
        }
        Ok(())
    }
}
