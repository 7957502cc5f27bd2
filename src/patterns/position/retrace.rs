//! Going over the last moves again, for an evaluator that has fallen behind.
//!
//! Swapping a move's stretches with those that it saved takes the lines back a ply, and swapping
//! them again brings them forward. Most often only the last move is wanted, and nothing is swapped.

use super::{Position, Spot, Store, stretch_at};
use crate::patterns::{Cell, Geometry, Neighbours, Tables};

/// A ply of the current line, with every cell's lines as they were just after it.
#[derive(Clone, Copy)]
pub struct RetracedMove<'a> {
    // The position's parts, so that a loop over cells need not fetch them each time.
    tables: &'a Tables,
    geometry: &'a Geometry,
    store: &'a Store,
    pub ply: usize,
}

/// An empty cell to which a move gave a new shape.
pub struct Change {
    pub cell: Cell,
    pub before: Spot,
    pub after: Spot,
}

impl Position {
    /// Visits each ply after `known` in turn, up to the current one.
    #[inline(always)]
    pub fn retrace(&mut self, known: usize, mut visit: impl FnMut(RetracedMove)) {
        let first = known + 1;
        let now = self.ply();
        for ply in (first + 1..now + 1).rev() {
            self.swap_stretches(ply);
        }
        for ply in first..now + 1 {
            if ply > first {
                self.swap_stretches(ply);
            }
            visit(RetracedMove {
                tables: &self.tables,
                geometry: &self.geometry,
                store: &self.store,
                ply,
            });
        }
    }

    #[inline(always)]
    fn swap_stretches(&mut self, ply: usize) {
        let cell = self.move_at(ply);
        let store = &mut *self.store;
        if cell == Cell::NONE {
            return;
        }
        for (direction, saved) in store.saved[ply].iter_mut().enumerate() {
            let place = self.geometry.tape(cell, direction);
            std::mem::swap(stretch_at(&mut store.lines, place), saved);
        }
    }
}

impl<'a> RetracedMove<'a> {
    /// The move, or [`Cell::NONE`] for a pass.
    #[inline(always)]
    pub fn played(self) -> Cell {
        self.store.frames[self.ply].last[0]
    }

    #[inline(always)]
    pub fn hash(self) -> u64 {
        self.store.frames[self.ply].hash
    }

    #[inline(always)]
    pub fn tables(self) -> &'a Tables {
        self.tables
    }

    /// The spot of an empty cell, or the one that the played cell had.
    #[inline(always)]
    pub fn spot(self, cell: Cell) -> Spot {
        Spot::new(self.store.lines(self.geometry, cell))
    }

    #[inline(always)]
    pub fn change_count(self) -> usize {
        self.changed().len()
    }

    #[inline(always)]
    pub fn changes(self) -> impl Iterator<Item = Change> {
        let geometry = self.geometry;
        let store = self.store;
        let saved = &store.saved[self.ply];
        let played = self.played();
        self.changed().map(
            #[inline(always)]
            move |neighbour| {
                let cell = geometry.neighbour(played, neighbour);
                let direction = neighbour.direction();
                let mut lines = store.lines(geometry, cell);
                let after = Spot::new(lines);
                lines[direction] = saved[direction][neighbour.place()];
                let before = Spot::new(lines);
                Change {
                    cell,
                    before,
                    after,
                }
            },
        )
    }

    /// The cells of [`RetracedMove::changes`], for those who need no more.
    #[inline(always)]
    pub fn changed_cells(self) -> impl Iterator<Item = Cell> {
        self.geometry.cells(self.played(), self.changed())
    }

    #[inline(always)]
    fn changed(self) -> Neighbours {
        self.store.frames[self.ply].changed
    }
}
