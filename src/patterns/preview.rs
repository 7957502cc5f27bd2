//! What a move would do to its neighbours, without making it.

use super::{Cell, Position, Shape, Strip};

impl Position {
    /// The empty cells whose segment in `direction` holds the empty `cell`, each with the shape
    /// that it would have there once the side to move had played on `cell`.
    #[inline(always)]
    pub fn preview(&self, cell: Cell, direction: usize) -> impl Iterator<Item = (Cell, Shape)> {
        let around = self.around(cell, direction);
        let tables = self.tables();
        let geometry = self.geometry();
        around.near_gaps().map(
            #[inline(always)]
            move |i| {
                let other = geometry.along(cell, direction, i as i32 - Strip::REACH);
                (other, tables.line(around.strip(i)).shape)
            },
        )
    }
}
