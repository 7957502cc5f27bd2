//! The cells around a point on one line, as bits, and each side of it as a number.

use super::{Cell, Geometry, class::Arm};
use crate::rules::{Colour, Content};

/// Eleven cells of a line at two bits each, the sixth being the cell in question.
/// Higher bits are ignored.
///
/// ```text
/// offset   +5 +4 +3 +2 +1  0 -1 -2 -3 -4 -5       00 empty   01 black
/// bit      20 18 16 14 12 10  8  6  4  2  0       10 white   11 wall
///          [--- above ---]    [--- below ---]
/// ```
#[derive(Clone, Copy)]
pub struct Strip(pub(super) u64);

impl Strip {
    pub const REACH: i32 = Geometry::REACH;
    /// The low bit of each cell.
    const CELLS: u64 = 0b01_01_01_01_01_01_01_01_01_01_01;
    /// The same without the centre, and without the two ends as well.
    const FIVE_A_SIDE: u64 = 0b01_01_01_01_01_00_01_01_01_01_01;
    pub(super) const FOUR_A_SIDE: u64 = 0b00_01_01_01_01_00_01_01_01_01_00;

    pub(super) fn bits(content: Content) -> u64 {
        match content {
            Content::Empty => 0,
            Content::Stone(colour) => 1 + colour as u64,
            Content::Wall => 3,
        }
    }

    /// The strip with a stone on the empty cell `offset` steps from its centre.
    pub fn with(self, offset: i32, colour: Colour) -> Self {
        Self(self.0 | Self::bits(Content::Stone(colour)) << (2 * (offset + Self::REACH)))
    }

    pub(super) fn is_centre_empty(self) -> bool {
        self.0 >> (2 * Self::REACH) & 3 == Self::bits(Content::Empty)
    }

    /// The bits of the five cells below the centre, and of those above it.
    #[inline(always)]
    pub(super) fn halves(self) -> [usize; 2] {
        [self.0 as usize & 1023, (self.0 >> 12) as usize & 1023]
    }

    /// The offsets of the empty cells, the centre left out.
    #[inline(always)]
    pub(super) fn gaps(self) -> impl Iterator<Item = i32> {
        // Folding each cell's high bit onto its low one leaves a zero there only if it is empty.
        let empties = !(self.0 | self.0 >> 1) & Self::FIVE_A_SIDE;
        Cell::in_word(0, empties).map(|bit| i32::from(bit.0) / 2 - Self::REACH)
    }

    /// Masks of `colour`'s stones and of the empty cells, with two bits of room for each cell.
    pub fn masks(self, colour: Colour) -> (u32, u32) {
        const LOW: u32 = Strip::CELLS as u32;
        let low = self.0 as u32 & LOW;
        let high = (self.0 >> 1) as u32 & LOW;
        (
            if colour == Colour::Black {
                low & !high
            } else {
                high & !low
            },
            LOW & !(low | high),
        )
    }
}

/// The cells on one side of a point, nearest first, cut off at the first wall.
///
/// Sides are numbered by length and then as base-3 numbers, so the short ones come first and a
/// side keeps its number under every rule.
///
/// ```text
/// cells    #   .#  X#  O#   ..#  X.#  O.#  .X#  ...        # is the wall
/// number   0   1   2   3    4    5    6    7
/// ```
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct HalfLine {
    pub length: u32,
    /// A base-3 digit a cell, nearest lowest: empty, black, white.
    pub digits: usize,
}

impl HalfLine {
    /// How many sides have at most `reach` cells.
    pub const fn count(reach: u32) -> usize {
        (3usize.pow(reach + 1) - 1) / 2
    }

    pub fn all(reach: u32) -> impl Iterator<Item = Self> + Clone {
        (0..=reach)
            .flat_map(|length| (0..3usize.pow(length)).map(move |digits| Self { length, digits }))
    }

    fn read(cells: impl Iterator<Item = usize>) -> Self {
        let start = Self {
            length: 0,
            digits: 0,
        };
        cells
            .take_while(|&bits| bits != 3)
            .fold(start, Self::extended)
    }

    pub fn extended(self, digit: usize) -> Self {
        Self {
            length: self.length + 1,
            digits: self.digits + digit * 3usize.pow(self.length),
        }
    }

    pub fn number(self) -> usize {
        (3usize.pow(self.length) - 1) / 2 + self.digits
    }

    pub fn cells(self) -> impl Iterator<Item = usize> {
        (0..self.length).map(move |i| self.digits / 3usize.pow(i) % 3)
    }

    pub fn arm(self, colour: Colour) -> Arm {
        let own = 1 + colour.index();
        let room = self
            .cells()
            .take_while(|&digit| digit == 0 || digit == own)
            .count() as u32;
        let stones = self
            .cells()
            .enumerate()
            .map(|(i, digit)| u8::from(digit == own) << i)
            .sum();
        Arm::new(stones, room, room < self.length)
    }

    pub fn with_colours_swapped(self) -> Self {
        Self::read(self.cells().map(|digit| [0, 2, 1][digit]))
    }
}

/// The side that has these `bits` as the given one of [`Strip::halves`], out to `reach` cells.
pub(super) fn half_of_strip(half: usize, bits: usize, reach: u32) -> HalfLine {
    let nearest_first = [[4, 3, 2, 1, 0], [0, 1, 2, 3, 4]][half];
    let cells = nearest_first.into_iter().take(reach as usize);
    HalfLine::read(cells.map(|cell| bits >> (2 * cell) & 3))
}
