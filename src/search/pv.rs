//! The triangular table of principal variations.

use crate::patterns::{Cell, MAX_PLY};

/// Principal variations are kept to this length.
pub const LONGEST: usize = 48;

pub struct PvTable {
    /// The best line from each ply, ended by [`Cell::NONE`].
    lines: Vec<[Cell; LONGEST]>,
}

impl PvTable {
    pub fn new() -> Self {
        Self {
            lines: vec![[Cell::NONE; LONGEST]; MAX_PLY + 2],
        }
    }

    pub fn line(&self, ply: usize) -> impl Iterator<Item = Cell> + '_ {
        self.lines[ply]
            .iter()
            .copied()
            .take_while(|&cell| cell != Cell::NONE)
    }

    #[inline]
    pub fn clear(&mut self, ply: usize) {
        self.lines[ply][0] = Cell::NONE;
    }

    /// Makes the line from `ply` this move, followed by the line from the next ply.
    #[inline]
    pub fn extend(&mut self, ply: usize, cell: Cell) {
        let rest = self.lines[ply + 1];
        self.lines[ply][0] = cell;
        self.lines[ply][1..].copy_from_slice(&rest[..LONGEST - 1]);
    }
}
