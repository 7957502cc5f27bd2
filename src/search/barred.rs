//! Moves that the user has barred in positions deeper than the root.
//!
//! Such a move is rated so low that it is pruned like any bad one. It is therefore still tried
//! where every other move loses, and a win stays proved against every defence.

use std::collections::HashMap;

use crate::{
    eval::Rated,
    patterns::{Cell, Position},
    rules::{Board, Point},
};

/// Below any rating that an evaluator gives, by more than any margin for pruning.
const BARRED_RATING: i32 = -(1 << 14);

#[derive(Clone, Debug, Default)]
pub struct Barred {
    /// By the hash of the position.
    moves: HashMap<u64, Vec<Cell>>,
}

impl Barred {
    /// Bars `point`, which must be on the board, in the position on `board`.
    pub fn add(&mut self, board: &Board, point: Point) {
        let cell = Cell(board.size().index(point) as u16);
        let hash = Position::hash_of(board);
        self.moves.entry(hash).or_default().push(cell);
    }

    pub fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    #[inline(always)]
    pub(super) fn at(&self, position: &Position) -> &[Cell] {
        if self.is_empty() {
            return &[];
        }
        self.moves.get(&position.hash()).map_or(&[], Vec::as_slice)
    }

    /// Sends the position's barred moves to the back of its list.
    #[inline(always)]
    pub(super) fn demote(&self, position: &Position, moves: &mut [Rated]) {
        for &cell in self.at(position) {
            for rated in moves.iter_mut().filter(|rated| rated.cell() == cell) {
                *rated = Rated::new(cell, BARRED_RATING);
            }
        }
    }
}
