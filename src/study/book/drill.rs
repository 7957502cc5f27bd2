//! What a drill on a book's lines asks of a player, and what it plays against one.

use anyhow::Result;

use super::{
    BookPosition, Entries,
    params::drill::{GOOD_WITHIN, LIKELY_WITHIN},
    summary::{MoveSummary, Summary},
};
use crate::{eval::Score, rules::Move, search::score};

/// The moves that pass, with their symmetric twins. In a book without scores, all of its own do.
pub fn good_moves(book: &impl Entries, position: &BookPosition) -> Result<Vec<Move>> {
    let moves = Summary::of(book, position)?.moves;
    let best = best_score(&moves);
    let is_good = |it: &&MoveSummary| match (best, it.worth.score) {
        (None, _) => true,
        (Some(best), Some(own)) if score::is_win(best) => score::is_win(own),
        (Some(best), own) => own.is_some_and(|own| own >= best - GOOD_WITHIN),
    };
    Ok(moves.iter().filter(is_good).map(|it| it.played).collect())
}

/// The moves that an opponent may well play, and that the book has an answer to.
pub fn replies(book: &impl Entries, position: &BookPosition) -> Result<Vec<Move>> {
    let moves = Summary::of(book, position)?.moves;
    let best = best_score(&moves);
    let mut replies = Vec::new();
    for it in moves.iter().filter(|it| it.same_as.is_none()) {
        let is_poor = (best.zip(it.worth.score))
            .is_some_and(|(best, own)| own < best - LIKELY_WITHIN && it.games.games == 0);
        if !is_poor && !position.after(it.played)?.children(book)?.is_empty() {
            replies.push(it.played);
        }
    }
    Ok(replies)
}

fn best_score(moves: &[MoveSummary]) -> Option<Score> {
    moves.first()?.worth.score
}
