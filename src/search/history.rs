//! Which cells have lately refuted other lines. A good reply tends to stay good among siblings.

use crate::{patterns::Cell, rules::Colour};

pub struct History {
    /// By cell and colour, within `-FULL..=FULL`.
    merits: Box<[[i16; 2]; Cell::LIMIT]>,
}

impl History {
    const BITS: u32 = 12;
    const FULL: i32 = 1 << Self::BITS;

    pub fn new() -> Self {
        Self {
            merits: bytemuck::zeroed_box(),
        }
    }

    /// A function giving the rating to add to each cell, `weight` at most.
    #[inline(always)]
    pub fn bonus(&self, colour: Colour, weight: i32) -> impl Fn(Cell) -> i32 {
        move |cell| (self.merit(colour, cell) * weight) >> Self::BITS
    }

    fn merit(&self, colour: Colour, cell: Cell) -> i32 {
        self.merits[cell.index()][colour.index()].into()
    }

    /// Moves the merit towards `FULL`, or towards `-FULL` for a negative bonus.
    pub fn reward(&mut self, colour: Colour, cell: Cell, bonus: i32) {
        let (merit, bonus) = (
            self.merit(colour, cell),
            bonus.clamp(-Self::FULL / 2, Self::FULL / 2),
        );
        self.merits[cell.index()][colour.index()] =
            (merit + bonus - merit * bonus.abs() / Self::FULL) as i16;
    }

    /// Halves the merits of a board's cells, since they were earned two plies ago.
    pub fn fade(&mut self, area: usize) {
        self.merits[..area]
            .as_flattened_mut()
            .iter_mut()
            .for_each(|merit| *merit /= 2);
    }

    pub fn clear(&mut self, area: usize) {
        self.merits[..area].fill([0; 2]);
    }
}
