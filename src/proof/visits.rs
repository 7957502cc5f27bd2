//! The positions that need no second check. They are kept whole, and not as hashes that could collide.

use std::collections::HashSet;

use super::{Proof, StepId};
use crate::rules::{Board, Colour, Point};

/// A set holds so many stones, and so many more for each step. Past that it forgets.
const MAX_STONES: usize = 10_000_000;
const MAX_STONES_A_STEP: usize = 100;

/// A step, with every stone of the position that it is played in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Visit(StepId, Vec<u32>);

impl Visit {
    pub fn new(id: StepId, board: &Board) -> Self {
        let code = |(colour, Point { x, y }): (Colour, Point)| {
            u32::from_le_bytes([x, y, colour.index() as u8, 0])
        };
        let mut stones = Vec::with_capacity(board.moves().len());
        stones.extend(board.coloured_stones().map(code));
        stones.sort_unstable();
        Self(id, stones)
    }
}

#[derive(Default)]
pub struct Visits {
    known: HashSet<Visit>,
    stones: usize,
}

impl Visits {
    pub fn has(&self, visit: &Visit) -> bool {
        self.known.contains(visit)
    }

    /// Says whether the visit is new.
    pub fn insert(&mut self, visit: Visit, proof: &Proof) -> bool {
        if self.stones > MAX_STONES + MAX_STONES_A_STEP * proof.steps.len() {
            *self = Self::default();
        }
        let stones = visit.1.len();
        let is_new = self.known.insert(visit);
        self.stones += usize::from(is_new) * stones;
        is_new
    }
}
