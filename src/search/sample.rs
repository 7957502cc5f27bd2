//! One of the positions that a search has evaluated, drawn by chance, for training to learn from.

use crate::patterns::{Cell, Position};

/// The line to the position with the least hash. Hashes are as good as random, so that is a fair
/// draw, and it costs a comparison.
pub struct Sample {
    least: u64,
    line: Vec<Cell>,
}

impl Sample {
    pub fn new() -> Self {
        Self {
            least: u64::MAX,
            line: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn offer(&mut self, position: &Position) {
        if position.hash() < self.least {
            self.take(position);
        }
    }

    #[cold]
    fn take(&mut self, position: &Position) {
        self.least = position.hash();
        self.line = (1..=position.ply())
            .map(|ply| position.move_at(ply))
            .collect();
    }

    /// The moves from the root. There are none if nothing was evaluated.
    pub fn line(&self) -> &[Cell] {
        &self.line
    }
}
