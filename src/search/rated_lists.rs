//! The move lists that a worker has lately rated. Rating a list costs more than all the rest of a
//! node, and each iteration, re-search and transposition comes back to the same ones.
//!
//! ```text
//! slots, by hash     | . | a | . | c | b | . |       where a list starts, and its length
//! ring of moves      | c c c c > a a b b b b b |     > is where the next goes: a is half lost
//! ```

use bytemuck::Zeroable;

use super::params::alphabeta::{MOST_KEPT_MOVES, MOVES_PER_SLOT};
use crate::{eval::Rated, patterns::Cell, support::table::prefetch};

/// What is known of a list besides its moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct ListFacts {
    /// Whether every move that is not on the list is proved to lose.
    pub complete: bool,
    /// Whether the best moves' ratings have been refined.
    pub refined: bool,
}

#[derive(Clone, Copy, Zeroable)]
struct Slot {
    hash: u64,
    /// On the same scale as [`RatedLists::written`].
    start: u64,
    len: u16,
    facts: ListFacts,
}

/// Both lengths are powers of two.
pub struct RatedLists {
    slots: Box<[Slot]>,
    ring: Box<[Rated]>,
    /// How far the writing has gone, counting every lap of the ring.
    written: u64,
}

impl RatedLists {
    const BYTES_PER_MOVE: usize = size_of::<Rated>() + size_of::<Slot>().div_ceil(MOVES_PER_SLOT);
    /// The longest list must fit.
    pub const LEAST_BYTES: usize = Cell::LIMIT * Self::BYTES_PER_MOVE;

    pub fn new(bytes: usize) -> Self {
        let moves = Self::moves_in(bytes);
        let mut lists = Self {
            slots: bytemuck::zeroed_slice_box(moves / MOVES_PER_SLOT),
            ring: bytemuck::zeroed_slice_box(moves),
            written: 0,
        };
        lists.clear();
        lists
    }

    fn moves_in(bytes: usize) -> usize {
        let moves = (bytes / Self::BYTES_PER_MOVE).clamp(Cell::LIMIT, MOST_KEPT_MOVES);
        1 << moves.ilog2()
    }

    /// It forgets everything if its size has to change.
    pub fn resize(&mut self, bytes: usize) {
        if self.ring.len() != Self::moves_in(bytes) {
            *self = Self::new(bytes);
        }
    }

    /// Skips a whole lap, so that every list counts as overwritten.
    pub fn clear(&mut self) {
        self.written = self.written.next_multiple_of(self.lap()) + 2 * self.lap();
    }

    /// Starts fetching the slot of a list that may soon be wanted.
    #[inline(always)]
    pub fn prefetch(&self, hash: u64) {
        prefetch(&self.slots[self.slot_of(hash)]);
    }

    #[inline]
    pub fn get(&self, hash: u64) -> Option<(&[Rated], ListFacts)> {
        let slot = &self.slots[self.slot_of(hash)];
        if slot.hash != hash || self.written - slot.start > self.lap() {
            return None;
        }
        let moves = &self.ring[self.place_of(slot.start)..][..slot.len.into()];
        Some((moves, slot.facts))
    }

    #[inline]
    pub fn put(&mut self, hash: u64, moves: &[Rated], facts: ListFacts) {
        if self.place_of(self.written) + moves.len() > self.ring.len() {
            self.written = self.written.next_multiple_of(self.lap());
        }
        let start = self.written;
        let len = moves.len() as u16;
        let place = self.place_of(start);
        let slot = self.slot_of(hash);
        self.ring[place..][..moves.len()].copy_from_slice(moves);
        self.slots[slot] = Slot {
            hash,
            start,
            len,
            facts,
        };
        self.written += u64::from(len);
    }

    fn lap(&self) -> u64 {
        self.ring.len() as u64
    }

    fn place_of(&self, written: u64) -> usize {
        written as usize & (self.ring.len() - 1)
    }

    fn slot_of(&self, hash: u64) -> usize {
        hash as usize & (self.slots.len() - 1)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn list(hash: u64, len: usize) -> (Vec<Rated>, ListFacts) {
        let rated = |i: usize| Rated::new(Cell(i as u16), hash as i32);
        let facts = ListFacts {
            complete: hash & 1 == 0,
            refined: hash & 2 == 0,
        };
        ((0..len).map(rated).collect(), facts)
    }

    proptest! {
        #![proptest_config(crate::testing::cases(30))]

        #[test]
        fn a_list_comes_back_whole_or_not_at_all(
            lens in prop::collection::vec(prop_oneof![9 => 0..400usize, 1 => 0..=10_000usize], 1..100),
        ) {
            let mut lists = RatedLists::new(0);
            // Some of these share a slot.
            let hash = |number: usize| 24 * number as u64;
            for (newest, &len) in lens.iter().enumerate() {
                let (moves, facts) = list(hash(newest), len);
                lists.put(hash(newest), &moves, facts);
                prop_assert_eq!(lists.get(hash(newest)), Some((&moves[..], facts)));
                for (older, &len) in lens[..newest].iter().enumerate() {
                    if let Some((moves, facts)) = lists.get(hash(older)) {
                        prop_assert_eq!((moves.to_vec(), facts), list(hash(older), len));
                    }
                }
            }
            lists.clear();
            prop_assert!((0..lens.len()).all(|number| lists.get(hash(number)).is_none()));
        }
    }

    #[test]
    fn lists_last_for_a_lap_of_the_ring() {
        let mut lists = RatedLists::new(0);
        let (moves, facts) = list(0, Cell::LIMIT / 4);
        (1..=5).for_each(|hash| lists.put(hash, &moves, facts));
        let kept = [1, 2, 3, 4, 5].map(|hash| lists.get(hash).is_some());
        assert_eq!(kept, [false, true, true, true, true]);
    }
}
