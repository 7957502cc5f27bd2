//! What a move would do to its neighbours, without making it.

use super::{Cell, Position, Shape, Strip};

impl Position {
    /// The empty cells whose window in `direction` holds the empty `cell`, each with the shape
    /// that it would have there once the side to move had played on `cell`.
    #[inline(always)]
    pub fn preview(&self, cell: Cell, direction: usize) -> impl Iterator<Item = (Cell, Shape)> {
        let (around, tables) = (self.around(cell, direction), self.tables());
        let empties = !(around | around >> 1) >> 10 & Strip::FOUR_A_SIDE;
        let geometry = self.geometry();
        Cell::in_word(0, empties).map(
            #[inline(always)]
            move |Cell(shift)| {
                let other = geometry.along(cell, direction, i32::from(shift / 2) - Strip::REACH);
                (other, tables.line(Strip(around >> shift)).shape)
            },
        )
    }
}
