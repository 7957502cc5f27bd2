//! Correction history: how far searches have lately come out from the evaluation, by the last two
//! moves. A shape that the evaluator misjudges stays on the board through much of a search.
//!
//! The last move was worth 12 ± 9 Elo in 4,468 games, and the one before 11 ± 11 in 2,836.

use super::params::{Depth, PLY, correction::*};
use crate::{
    eval::{MAX_EVALUATION, Score},
    patterns::{Cell, Position},
    rules::Colour,
};

pub struct Corrections {
    /// Running means of the error, in [`Self::UNIT`]s of a point. They go by a move's cell, the
    /// side to move, and whether it was the last move or the one before.
    errors: Box<[[[i16; 2]; 2]; Cell::LIMIT]>,
}

impl Corrections {
    const UNIT: i32 = 16;

    pub fn new() -> Self {
        Self {
            errors: bytemuck::zeroed_box(),
        }
    }

    /// The position's `evaluation`, corrected.
    #[inline(always)]
    pub fn apply(&self, position: &Position, evaluation: Score) -> Score {
        self.apply_after(position.last_moves(), position.to_move(), evaluation)
    }

    /// The same for a position that is known only by its last `moves`, the latest first.
    #[inline(always)]
    pub fn apply_after(&self, moves: [Cell; 2], to_move: Colour, evaluation: Score) -> Score {
        let error = |age: usize| i32::from(self.errors[moves[age].index()][to_move.index()][age]);
        let correction = (error(0) * WEIGHTS[0] + error(1) * WEIGHTS[1]) / (64 * Self::UNIT);
        (evaluation + correction).clamp(-MAX_EVALUATION, MAX_EVALUATION)
    }

    /// Notes that a search to `depth` came out `error` above the uncorrected evaluation.
    pub fn learn(&mut self, position: &Position, error: Score, depth: Depth) {
        let error = error.clamp(-MOST_ERROR, MOST_ERROR) * Self::UNIT;
        let rate = RATE_BASE + RATE_PER_PLY * (depth / PLY + 1).min(MOST_PLIES);
        for (age, cell) in position.last_moves().into_iter().enumerate() {
            let mean = &mut self.errors[cell.index()][position.to_move().index()][age];
            *mean += ((error - i32::from(*mean)) * rate / 1024) as i16;
        }
    }

    pub fn clear(&mut self, area: usize) {
        self.errors[..area].fill([[0; 2]; 2]);
        self.errors[Cell::NONE.index()] = [[0; 2]; 2];
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Board, Rule, Size, parse_points};

    fn after(moves: &str) -> Position {
        let moves = parse_points(moves).unwrap();
        Position::new(&Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap())
    }

    #[test]
    fn an_error_carries_over_to_positions_with_the_same_last_move() {
        let mut corrections = Corrections::new();
        for _ in 0..100 {
            corrections.learn(&after("h8 i9 g7"), 100, 8 * PLY);
        }
        assert!((40..100).contains(&corrections.apply(&after("h8 h9 g7"), 0)));
        assert_eq!(corrections.apply(&after("h8 h9 g8"), 0), 0);
        corrections.clear(Size::STANDARD.area());
        assert_eq!(corrections.apply(&after("h8 i9 g7"), 0), 0);
    }

    #[test]
    fn a_win_does_not_make_an_evaluation_look_like_one() {
        let mut corrections = Corrections::new();
        let position = after("h8 i9");
        for _ in 0..100 {
            corrections.learn(&position, 30_000, 99 * PLY);
        }
        assert!(corrections.apply(&position, 0) < 2 * MOST_ERROR);
        assert_eq!(corrections.apply(&position, MAX_EVALUATION), MAX_EVALUATION);
    }
}
