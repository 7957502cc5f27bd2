//! The cells within a stone's reach along its lines, and sets of them in one word.

use std::ops::{BitAnd, BitOr};

use bytemuck::Zeroable;

/// How far along a line one stone can matter.
pub(super) const REACH: i32 = 5;

/// One such cell, as its bit in [`Neighbours`].
#[derive(Clone, Copy)]
pub struct Neighbour(pub(super) u8);

impl Neighbour {
    /// A cell that is out of reach. No set holds it.
    pub(super) const NONE: Self = Self(63);

    pub(super) fn new(direction: usize, offset: i32) -> Self {
        Self((16 * direction as i32 + REACH + offset) as u8)
    }

    #[inline(always)]
    pub(super) fn direction(self) -> usize {
        usize::from(self.0) / 16 % 4
    }

    /// Its place among the eleven cells of the stone's strip.
    #[inline(always)]
    pub(super) fn place(self) -> usize {
        usize::from(self.0) % 16
    }

    /// Its steps from the stone.
    #[inline(always)]
    pub(super) fn offset(self) -> i32 {
        self.place() as i32 - REACH
    }
}

/// Each direction has sixteen bits, of which the first eleven are for the cells from five before
/// the stone to five after it. One word serves all four, so that one loop does: the end of each
/// would be mispredicted.
#[derive(Clone, Copy, Zeroable)]
pub struct Neighbours(u64);

impl Neighbours {
    pub const NONE: Self = Self(0);

    /// From the bits of each direction.
    #[inline(always)]
    pub(super) fn new([a, b, c, d]: [u16; 4]) -> Self {
        Self(u64::from(a) | u64::from(b) << 16 | u64::from(c) << 32 | u64::from(d) << 48)
    }

    #[inline(always)]
    pub(super) fn add_line(&mut self, direction: usize, cells: u16) {
        self.0 |= u64::from(cells) << (16 * direction);
    }

    #[inline(always)]
    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub fn has_several(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    /// The direction of its cells, unless they lie on several lines.
    #[inline(always)]
    pub fn line(self) -> Option<usize> {
        let direction = Neighbour(self.0.trailing_zeros() as u8).direction();
        (self.0 >> (16 * direction) <= 0xFFFF).then_some(direction)
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for Neighbours {
    type Item = Neighbour;

    #[inline(always)]
    fn next(&mut self) -> Option<Neighbour> {
        let first = (self.0 != 0).then(|| Neighbour(self.0.trailing_zeros() as u8));
        self.0 &= self.0.wrapping_sub(1);
        first
    }
}

impl FromIterator<Neighbour> for Neighbours {
    #[inline(always)]
    fn from_iter<I: IntoIterator<Item = Neighbour>>(neighbours: I) -> Self {
        let bit = |neighbour: Neighbour| 1u64 << (neighbour.0 % 64);
        let bits = neighbours.into_iter().fold(0, |bits, it| bits | bit(it));
        Self(bits & !bit(Neighbour::NONE))
    }
}

impl BitOr for Neighbours {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Neighbours {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}
