//! The history heuristic: which cells have lately caused cut-offs. A good reply tends to stay good
//! among siblings.

use crate::{eval::Rated, patterns::Cell, rules::Colour};

pub struct History {
    /// By cell and colour, within `-FULL..=FULL`.
    scores: Box<[[i16; 2]; Cell::LIMIT]>,
}

impl History {
    const BITS: u32 = 12;
    const FULL: i32 = 1 << Self::BITS;

    pub fn new() -> Self {
        Self {
            scores: bytemuck::zeroed_box(),
        }
    }

    /// Adds each move's history to its rating, `weight` at most.
    #[inline(always)]
    pub fn add_bonuses(&self, colour: Colour, weight: i32, moves: &mut [Rated]) {
        for rated in moves {
            *rated = rated.plus((self.score(colour, rated.cell()) * weight) >> Self::BITS);
        }
    }

    fn score(&self, colour: Colour, cell: Cell) -> i32 {
        self.scores[cell.index()][colour.index()].into()
    }

    /// Moves the score towards `FULL`, or towards `-FULL` for a negative bonus.
    pub fn reward(&mut self, colour: Colour, cell: Cell, bonus: i32) {
        let score = self.score(colour, cell);
        let bonus = bonus.clamp(-Self::FULL / 2, Self::FULL / 2);
        self.scores[cell.index()][colour.index()] =
            (score + bonus - score * bonus.abs() / Self::FULL) as i16;
    }

    /// Halves the scores of a board's cells, since they were earned two plies ago.
    pub fn fade(&mut self, area: usize) {
        self.scores[..area]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|score| *score /= 2);
    }

    pub fn clear(&mut self, area: usize) {
        self.scores[..area].fill([0; 2]);
    }
}
