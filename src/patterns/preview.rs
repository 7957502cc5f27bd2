//! What a move would do to its neighbours, without making it.

use super::{Cell, Position, Shape};

/// A shape's window reaches this far.
const WINDOW_REACH: i32 = 4;

impl Position {
    /// The empty cells whose window in `direction` holds the empty `cell`, each with the shape
    /// that it would have there once the side to move had played on `cell`.
    #[inline(always)]
    pub fn preview(&self, cell: Cell, direction: usize) -> impl Iterator<Item = (Cell, Shape)> {
        let gaps = self.strip(cell, direction).gaps();
        gaps.filter(|gap| gap.abs() <= WINDOW_REACH).map(
            #[inline(always)]
            move |gap| {
                let other = self.geometry().along(cell, direction, gap);
                let strip = self.strip(other, direction).with(-gap, self.to_move());
                (other, self.tables().line(strip).shape)
            },
        )
    }
}
