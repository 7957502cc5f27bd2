//! What a stone does to the cells within its reach on one line.
//!
//! That depends on 21 cells, which is too many for a table. But a search plays into the same few
//! lines over and over, so a small cache answers nearly every move.

use bytemuck::Zeroable;

use super::{Cell, Strip, Tables, lines::LineFacts, params::RIPPLE_SLOTS};

/// The facts of the cells from five before a stone to five after it.
pub type Stretch = [LineFacts; STRETCH];
pub const STRETCH: usize = 2 * Strip::REACH as usize + 1;

/// The 21 cells from ten before a stone to ten after it. They hold the strip of each cell of its
/// stretch: that of cell `i` is this shifted right by `2 * i` bits.
///
/// ```text
/// bit        40        30        20        10         0
/// around      . . . . . . . . . . S . . . . . . . . . .     S is the stone
/// i = 0                           [ . . . . i . . . . ]     shift 0
/// i = 7             [ . . . . i . S . . ]                   shift 14
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Zeroable)]
pub struct Around(u64);

impl Around {
    const STONE_SHIFT: u32 = 4 * Strip::REACH as u32;

    /// From `cells` whose middle one is empty, and the bits of the `stone` that goes there.
    #[inline(always)]
    pub fn new(cells: u64, stone: u64) -> Self {
        Self(cells & ((1 << (2 * Self::STONE_SHIFT + 2)) - 1) | stone << Self::STONE_SHIFT)
    }

    /// The empty cells of the stretch that lie within four of the stone.
    #[inline(always)]
    pub fn near_gaps(self) -> impl Iterator<Item = usize> {
        let empties = self.spread_empties() & Strip::FOUR_A_SIDE;
        Cell::in_word(0, empties).map(|Cell(bit)| usize::from(bit / 2))
    }

    #[inline(always)]
    pub fn strip(self, i: usize) -> Strip {
        Strip(self.0 >> (2 * i))
    }

    /// A bit for each empty cell of the stretch.
    fn empties(self) -> u16 {
        // Each step closes up the gaps in groups that are twice as wide.
        let mut bits = self.spread_empties() & 0x15_5555;
        bits = (bits | bits >> 1) & 0x33_3333;
        bits = (bits | bits >> 2) & 0x0F_0F0F;
        bits = (bits | bits >> 4) & 0xFF_00FF;
        (bits | bits >> 8) as u16
    }

    /// Bit `2 * i` is set if cell `i` of the stretch is empty. The odd bits mean nothing.
    #[inline(always)]
    fn spread_empties(self) -> u64 {
        !(self.0 | self.0 >> 1) >> (2 * Strip::REACH)
    }
}

/// It fills a cache line.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub struct Ripple {
    /// The facts with the stone in place. A cell's own content is no part of its facts.
    pub stretch: Stretch,
    /// A bit for each empty cell of the stretch whose shape is new.
    pub changed: u16,
    /// Those of them whose threats may be new too. Few are.
    pub flipped: u16,
    /// What it was worked out from. That always has a stone, so a zeroed slot matches nothing.
    around: Around,
}

impl Ripple {
    #[inline(never)]
    fn work_out(&mut self, tables: &Tables, around: Around, before: &Stretch) {
        let mut changed = 0;
        let mut flipped = 0;
        for (i, (after, before)) in self.stretch.iter_mut().zip(before).enumerate() {
            *after = tables.line(around.strip(i));
            changed |= u16::from(before.shape != after.shape) << i;
            flipped |= u16::from(before.threats_may_differ(*after)) << i;
        }
        let empties = around.empties();
        (self.around, self.changed, self.flipped) = (around, changed & empties, flipped & empties);
    }
}

/// The ripples last met, under one rule.
#[derive(Zeroable)]
pub struct Ripples([Ripple; RIPPLE_SLOTS]);

impl Ripples {
    /// `before` is the stretch without the stone, of which only the empty cells need be right.
    #[inline(always)]
    pub fn get(&mut self, tables: &Tables, around: Around, before: &Stretch) -> &Ripple {
        let slot = around.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - RIPPLE_SLOTS.ilog2());
        let ripple = &mut self.0[slot as usize];
        if ripple.around != around {
            ripple.work_out(tables, around, before);
        }
        ripple
    }
}
