//! Alpha-beta, for positions that cannot be solved.
//!
//! As in the tournament engine, moves are pruned only once some move is known not to lose. So a
//! score that says "win" holds against every defence.

use std::{cmp::Reverse, sync::Mutex};

use super::{
    params::alphabeta::*,
    searcher::{FamilySearcher, promote},
    tables::SearchEntry,
};
use crate::{
    eval::{MAX_EVALUATION, Score},
    games::family::{parts::Ply, rules::Move},
    rules::Colour,
    search::{
        Bound,
        score::{INFINITE, is_decided, is_loss, win_in},
    },
};

const MAX_DEPTH: u32 = 60;

/// A root move with its score, or a bound above it.
#[derive(Clone, Copy)]
pub struct Scored {
    pub play: Move,
    pub score: Score,
}

impl FamilySearcher<'_> {
    /// Searches ever deeper. Returns the best `lines` moves, best first, and the last depth that
    /// was finished.
    pub fn deepen(
        &mut self,
        depth: Option<u32>,
        lines: usize,
        is_analysis: bool,
    ) -> (Vec<Scored>, u32) {
        let mut moves = if lines > 1 {
            self.ranked(self.rules.moves(&self.state))
        } else {
            self.choices()
        };
        self.drop_images(&mut moves);
        let mut scored: Vec<Scored> = moves
            .into_iter()
            .map(|play| Scored { play, score: 0 })
            .collect();
        let deepest = depth
            .unwrap_or(MAX_DEPTH)
            .min(MAX_DEPTH)
            .min((self.rules.parts().last_ply - self.root).into());
        let mut finished = 0;
        while finished < deepest
            && (is_analysis || scored.len() > 1)
            && !scored.iter().take(lines).all(|one| is_decided(one.score))
        {
            let fresh = self.search_root(&scored, finished as i32 + 1, lines);
            // Half an iteration counts only if it has something better than a loss to offer.
            if !self.is_stopped() || fresh.len() >= lines && !is_loss(fresh[0].score) {
                scored.retain(|old| fresh.iter().all(|new| new.play != old.play));
                scored.splice(..0, fresh);
            }
            if self.is_stopped() {
                break;
            }
            finished += 1;
        }
        scored.truncate(lines);
        (scored, finished)
    }

    /// The moves that were searched to the end, best first.
    fn search_root(&mut self, scored: &[Scored], depth: i32, lines: usize) -> Vec<Scored> {
        let us = self.state.mover();
        let moves = scored.iter().map(|one| one.play).collect::<Vec<_>>();
        let fresh = Mutex::new(Vec::<Scored>::new());
        let lock = || fresh.lock().expect("no searcher panics");
        self.find(&moves, |searcher, rank| {
            // A move matters only if it beats the last of the lines that are wanted.
            let alpha = lock().get(lines - 1).map_or(-INFINITE, |one| one.score);
            if rank >= lines + 3 * width(depth) && !is_loss(alpha) {
                return false;
            }
            let score = searcher.try_move(
                us,
                rank.saturating_sub(lines - 1),
                depth - 1,
                alpha,
                INFINITE,
            );
            if !searcher.is_stopped() {
                let mut fresh = lock();
                let place = fresh.partition_point(|one| Reverse(one.score) <= Reverse(score));
                fresh.insert(
                    place,
                    Scored {
                        play: moves[rank],
                        score,
                    },
                );
            }
            false
        });
        std::mem::take(&mut lock())
    }

    /// The score for `us`, who have just made the move of this rank.
    fn try_move(
        &mut self,
        us: Colour,
        rank: usize,
        depth: i32,
        alpha: Score,
        beta: Score,
    ) -> Score {
        if rank > 0 {
            // Later moves need only be shown to be no better, and at less depth unless they object.
            let reduction = LATE.iter().filter(|&&late| rank >= late).count() as i32;
            let score = self.score_for(us, (depth - reduction).max(depth.min(1)), alpha, alpha + 1);
            if score <= alpha {
                return score;
            }
        }
        self.score_for(us, depth, alpha, beta)
    }

    /// A turn can have several moves, so the sign does not always change.
    fn score_for(&mut self, us: Colour, depth: i32, alpha: Score, beta: Score) -> Score {
        match self.state.outcome() {
            Some(outcome) => outcome.winner.map_or(0, |winner| {
                self.win_at(self.state.ply()) * if winner == us { 1 } else { -1 }
            }),
            None if self.state.mover() == us => self.search(depth, alpha, beta),
            None => -self.search(depth, -beta, -alpha),
        }
    }

    fn win_at(&self, ply: Ply) -> Score {
        win_in((ply - self.root).into())
    }

    fn search(&mut self, depth: i32, alpha: Score, beta: Score) -> Score {
        let us = self.state.mover();
        let mut moves = self.rules.forced(&self.state);
        if moves.is_empty() && depth <= 0 {
            return self.leaf(beta);
        }
        let hash = self.state.hash();
        let depth = depth.max(0);
        let entry = self.tables.entries.get(hash);
        if let Some(entry) = entry.filter(|entry| {
            i32::from(entry.depth) >= depth && entry.bound.settles(entry.score, alpha, beta)
        }) {
            return entry.score;
        }
        // An only move costs no depth.
        let next_depth = depth - i32::from(moves.len() != 1);
        if moves.is_empty() {
            moves = self.ranked(self.rules.moves(&self.state));
        }
        entry.inspect(|entry| promote(&mut moves, entry.best));

        let mut best = Scored {
            play: moves[0],
            score: -INFINITE,
        };
        for (rank, &play) in moves.iter().enumerate() {
            if best.score >= beta || rank >= width(depth) && !is_loss(best.score) {
                break;
            }
            let floor = alpha.max(best.score);
            let score = self.after(play, |searcher| {
                searcher.try_move(us, rank, next_depth, floor, beta)
            });
            if self.is_stopped() {
                return 0;
            }
            best = if score > best.score {
                Scored { play, score }
            } else {
                best
            };
        }
        let bound = Bound::of(best.score, alpha, beta);
        self.tables.entries.put(
            hash,
            SearchEntry {
                best: best.play,
                score: best.score,
                bound,
                depth: depth as u8,
            },
        );
        best.score
    }

    fn leaf(&mut self, beta: Score) -> Score {
        let evaluation = self
            .rules
            .evaluate(&self.state)
            .clamp(-MAX_EVALUATION, MAX_EVALUATION);
        let won_by = (evaluation < beta)
            .then(|| self.chain(self.state.mover(), LEAF_CHAIN, None))
            .flatten();
        won_by.map_or(evaluation, |by| self.win_at(by))
    }

    /// The play that the last search expects, from `first` on.
    pub fn expected_line(&mut self, first: Move) -> Vec<Move> {
        const LONGEST: Ply = 40;
        let root = self.root;
        self.trace(|searcher| {
            let FamilySearcher {
                rules,
                state,
                tables,
                ..
            } = &*searcher;
            if state.ply() == root || state.ply() > root + LONGEST {
                return Some(first).filter(|_| state.ply() == root);
            }
            let remembered = tables
                .entries
                .get(state.hash())
                .map(|entry| entry.best)
                .filter(|best| rules.moves(state).contains(best));
            remembered
                .or(rules.forced(state).first().copied())
                .or_else(|| {
                    searcher
                        .chain(searcher.state.mover(), LEAF_CHAIN, None)
                        .and(searcher.choice)
                })
        })
    }
}

fn width(depth: i32) -> usize {
    WIDTH + WIDTH_PER_PLY * depth as usize
}
