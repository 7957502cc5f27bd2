//! The search for a victory by consecutive fours (VCF).
//!
//! It never invents a win: attacks may be pruned, and defences are not. A [`Mode`] says which
//! fours are tried and how much is kept of a win. The quick mode here ends each line of alpha-beta
//! and of the prover, which has another for finding what a quiet move threatens.

#[cfg(test)]
mod tests;

use std::ops::Deref;

use super::{
    params::scout::{LEAF_TRIES, RECALL_TRIES},
    scout::{Plan, Range, scout},
};
use crate::{
    patterns::{Cell, CellList, Class, MAX_PLY, Position, QuickWin, Threat},
    support::control::NodeCounter,
};

/// A win for the side to move within `fours` fours, if a [`scout`] finds one. This is for
/// alpha-beta. Neither side may have a quick win or a five to block.
#[inline]
pub fn find(position: &mut Position, counter: &mut NodeCounter, fours: i32) -> Option<QuickWin> {
    scouted(position, counter, fours, LEAF_TRIES)
}

/// The same by [promising](is_promising) fours alone. The prover comes to the others by itself.
pub fn find_promising(
    position: &mut Position,
    counter: &mut NodeCounter,
    fours: i32,
) -> Option<QuickWin> {
    Quick::search(position, counter, Choice::Promising, i32::MAX, fours)
}

/// The shortest of the wins that [`find`] or [`find_promising`] can find, if it takes fewer plies
/// than `to_beat`. The side to move may have a five to block, but no quick win.
pub fn shortest(
    position: &mut Position,
    counter: &mut NodeCounter,
    mut to_beat: i32,
) -> Option<QuickWin> {
    let mut best = None;
    loop {
        let plies = to_beat - 1;
        let fours = (plies - 1) / 2;
        let last_ply = position.ply() as i32 + plies;
        let shorter = scouted(position, counter, fours, RECALL_TRIES)
            .filter(|win| win.plies <= plies)
            .or_else(|| Quick::search(position, counter, Choice::Promising, last_ply, fours));
        let Some(win) = shorter else {
            return best;
        };
        (best, to_beat) = (Some(win), win.plies);
    }
}

#[inline(always)]
fn scouted(
    position: &mut Position,
    counter: &mut NodeCounter,
    fours: i32,
    tries: u32,
) -> Option<QuickWin> {
    if fours <= 0 || !position.has_fours(position.to_move()) {
        return None;
    }
    let range = Range {
        threats: fours,
        threes: 0,
        tries,
    };
    let plan = &scout(position, counter, range)?;
    let first_ply = position.ply();
    let choice = Choice::Planned { plan, first_ply };
    Quick::search(position, counter, choice, i32::MAX, fours)
}

pub trait Mode {
    /// What is kept of a win.
    type Win;
    /// Holds the fours of one node.
    type Fours: Default + Extend<Cell> + Deref<Target = [Cell]>;

    /// A win for the side to move that needs no search.
    fn immediate_win(&self, position: &Position) -> Option<Self::Win>;

    /// A win by a four on `cell`, before any block is known.
    fn four(cell: Cell) -> Self::Win;

    /// Adds to `win` a block of its four, and the win that follows that block.
    fn add_block(win: &mut Self::Win, block: Cell, next: Self::Win);

    /// Whether to try a four on `cell`, the last having been on `previous`.
    fn is_tried(&self, position: &Position, cell: Cell, previous: Cell) -> bool;

    /// Whether this search is already known to find nothing.
    fn has_failed(&self, _position: &Position, _previous: Cell, _fours: i32) -> bool {
        false
    }

    fn note_failure(&self, _position: &Position, _previous: Cell, _fours: i32) {}

    /// Hears that a line was left out for being too long.
    fn note_too_long(&self, _meter: &NodeCounter) {}
}

pub struct Vcf<'a, 'm, M> {
    pub position: &'a mut Position,
    pub counter: &'a mut NodeCounter<'m>,
    pub mode: M,
}

impl<M: Mode> Vcf<'_, '_, M> {
    /// A win for the side to move within `fours` fours, its last having been on `previous`.
    #[inline]
    pub fn attack(&mut self, fours: i32, previous: Cell) -> Option<M::Win> {
        let immediate = self.mode.immediate_win(self.position);
        immediate.or_else(|| self.try_fours(fours, previous))
    }

    #[inline]
    fn try_fours(&mut self, fours: i32, previous: Cell) -> Option<M::Win> {
        let us = self.position.to_move();
        if fours <= 0 || !self.position.has_fours(us) || self.counter.is_stopped() {
            return None;
        }
        if self.position.ply() + 2 > MAX_PLY {
            self.mode.note_too_long(self.counter);
            return None;
        }
        if self.mode.has_failed(self.position, previous, fours) {
            return None;
        }
        let mut tries = M::Fours::default();
        if self.position.has(!us, Threat::Five) {
            // The last block was a four itself, so the attack goes on only if ours is one too.
            let blocks = self.position.five_blocks();
            let is_four = |&cell: &Cell| self.position.threat(cell, us) >= Threat::Four;
            tries.extend(blocks.iter().copied().filter(is_four));
        } else {
            let is_tried = |&cell: &Cell| self.mode.is_tried(self.position, cell, previous);
            tries.extend(self.position.fours(us).filter(is_tried));
        }
        let win = tries.iter().find_map(|&cell| self.play_four(fours, cell));
        if win.is_none() && !tries.is_empty() && !self.counter.is_stopped() {
            self.mode.note_failure(self.position, previous, fours);
        }
        win
    }

    fn play_four(&mut self, fours: i32, cell: Cell) -> Option<M::Win> {
        if !self.position.is_legal(cell) {
            return None;
        }
        self.position.make(cell);
        self.counter.count();
        let blocks = self.position.five_blocks();
        let win = blocks.iter().try_fold(M::four(cell), |mut win, &block| {
            self.position.make(block);
            self.counter.count();
            let next = self.attack(fours - 1, cell);
            self.position.undo();
            M::add_block(&mut win, block, next?);
            Some(win)
        });
        self.position.undo();
        win
    }
}

/// Keeps only a win's first move and its length, and allocates nothing.
struct Quick<'a> {
    /// The ply by which the five must stand.
    last_ply: i32,
    choice: Choice<'a>,
}

/// Which fours the quick search tries.
#[derive(Clone, Copy)]
enum Choice<'a> {
    Promising,
    Planned { plan: &'a Plan, first_ply: usize },
}

impl<'a> Quick<'a> {
    fn search(
        position: &mut Position,
        counter: &mut NodeCounter,
        choice: Choice<'a>,
        last_ply: i32,
        fours: i32,
    ) -> Option<QuickWin> {
        let mode = Self { last_ply, choice };
        let mut search = Vcf {
            position,
            counter,
            mode,
        };
        search.try_fours(fours, Cell::NONE)
    }
}

impl Mode for Quick<'_> {
    type Win = QuickWin;
    type Fours = CellList;

    #[inline]
    fn immediate_win(&self, position: &Position) -> Option<QuickWin> {
        let is_in_time = |win: &QuickWin| position.ply() as i32 + win.plies <= self.last_ply;
        position.quick_win().filter(is_in_time)
    }

    fn four(cell: Cell) -> QuickWin {
        QuickWin { cell, plies: 3 }
    }

    fn add_block(win: &mut QuickWin, _: Cell, next: QuickWin) {
        win.plies = win.plies.max(next.plies + 2);
    }

    #[inline]
    fn is_tried(&self, position: &Position, cell: Cell, previous: Cell) -> bool {
        match self.choice {
            Choice::Promising => is_promising(position, cell, previous),
            Choice::Planned { plan, first_ply } => {
                plan.contains(&(cell, ((position.ply() - first_ply) / 2) as u8))
            }
        }
    }
}

/// A four is worth playing if it also makes something on another line, and is in line with the last.
pub fn is_promising(position: &Position, cell: Cell, previous: Cell) -> bool {
    let builds = if previous == Cell::NONE {
        Class::ClosedTwo
    } else {
        Class::ClosedThree
    };
    let classes = position.spot(cell).classes[position.to_move().index()];
    (previous == Cell::NONE || position.geometry().line_between(previous, cell).is_some())
        && (classes.count_at_least(builds) >= 2 || may_force_foul(position, cell))
}

fn may_force_foul(position: &Position, cell: Cell) -> bool {
    let us = position.to_move();
    let suspect = |block| {
        matches!(
            position.threat(block, !us),
            Threat::Foul | Threat::DoubleThree | Threat::Four
        )
    };
    position.rule().has_fouls(!us) && position.block_of_four(cell, us).is_some_and(suspect)
}
