//! What depends on the board's size alone: cell numbers, lines and neighbourhoods.

use bytemuck::Zeroable;

use super::{Neighbour, Neighbours, neighbours, params::*};
use crate::rules::{DIRECTIONS, Point, Size};

/// A point's place in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Zeroable)]
pub struct Cell(pub u16);

impl Cell {
    /// The length of arrays indexed by cell. One size serves every board, and only the part in
    /// use is ever touched. As a power of two it lets a mask stand in for a bounds check.
    pub const LIMIT: usize = 1 << 14;
    /// No cell: a pass, or a move not known.
    pub const NONE: Self = Self(Self::LIMIT as u16 - 1);

    pub fn index(self) -> usize {
        usize::from(self.0) % Self::LIMIT
    }

    /// The cell's word and bit in a set of cells.
    pub(super) fn bit(self) -> (usize, u64) {
        (self.index() / 64, 1 << (self.index() % 64))
    }

    /// The cells whose bits are set in one word of a set.
    #[inline(always)]
    pub(super) fn in_word(word: usize, mut bits: u64) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let cell = (bits != 0).then(|| Self((word as u32 * 64 + bits.trailing_zeros()) as u16));
            bits &= bits.wrapping_sub(1);
            cell
        })
    }
}

#[derive(Clone, Copy, Zeroable)]
struct CellFacts {
    /// Where the cell lies on the tape, once for each direction.
    tape: [u16; 4],
    /// `y * 2 * width + x`: differences of these identify the step between two cells.
    wide: u16,
    x: u8,
    y: u8,
}

/// All lines of all four directions are laid end to end on one *tape*, with five walls between
/// them. So one read gives a cell's neighbours along any line, on a board of any size.
pub struct Geometry {
    size: Size,
    places: Box<[CellFacts; Cell::LIMIT]>,
    /// What a step along each direction adds to a cell's number.
    steps: [i32; 4],
    /// The same from a stone to each of its [`Neighbours`], by bit.
    neighbour_steps: [u16; 64],
    /// For each difference of `wide` values, its [`Geometry::offset_kind`].
    offset_kinds: Vec<u8>,
    /// The same for the neighbour that it leads to.
    neighbours: Vec<Neighbour>,
    /// For each cell, `near_words` words of a set, starting at `first_near_word`.
    near: Vec<u64>,
    near_words: usize,
}

impl Geometry {
    /// How far along a line one stone can matter.
    pub const REACH: i32 = neighbours::REACH;
    /// How many kinds of offset [`Geometry::offset_kind`] tells apart.
    pub const OFFSET_KINDS: usize = 28;
    /// Walls before the first line, so that a read ten cells back stays on the tape.
    pub(super) const TAPE_START: usize = 2 * Self::REACH as usize;

    pub fn new(size: Size) -> Self {
        let width = size.width();
        let mut places: Box<[CellFacts; Cell::LIMIT]> = bytemuck::zeroed_box();
        let mut tape = Self::TAPE_START;
        for (direction, &step) in DIRECTIONS.iter().enumerate() {
            for start in size
                .points()
                .filter(|&point| size.step(point, step, -1).is_none())
            {
                for point in (0..).map_while(|i| size.step(start, step, i)) {
                    let place = &mut places[size.index(point)];
                    place.tape[direction] = tape as u16;
                    (place.x, place.y) = (point.x, point.y);
                    place.wide = u16::from(point.y) * 2 * width as u16 + u16::from(point.x);
                    tape += 1;
                }
                tape += Self::REACH as usize;
            }
        }
        let near_words = ((2 * usize::from(NEAR_LINE) * (width + 1)).div_ceil(64) + 1)
            .min(size.area().div_ceil(64));
        let steps = DIRECTIONS.map(|(dx, dy)| dy * width as i32 + dx);
        let neighbour_step = |bit: usize| {
            let neighbour = Neighbour(bit as u8);
            (steps[neighbour.direction()] * neighbour.offset()) as u16
        };
        let mut geometry = Self {
            size,
            places,
            steps,
            neighbour_steps: std::array::from_fn(neighbour_step),
            offset_kinds: by_offset(size, offset_kind),
            neighbours: by_offset(size, neighbour_at),
            near: vec![0; size.area() * near_words],
            near_words,
        };
        size.points()
            .for_each(|point| geometry.mark_neighbours(point));
        geometry
    }

    fn mark_neighbours(&mut self, point: Point) {
        let cell = self.cell(point);
        let reach = i32::from(NEAR_LINE);
        let first = self.first_near_word(cell);
        for (dx, dy) in (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy))) {
            let near = dx == 0
                || dy == 0
                || dx.abs() == dy.abs()
                || dx.abs().max(dy.abs()) <= NEAR_SQUARE.into();
            if let Some(other) = self.size.step(point, (dx, dy), 1).filter(|_| near) {
                let (word, bit) = self.cell(other).bit();
                self.near[cell.index() * self.near_words + word - first] |= bit;
            }
        }
    }

    fn first_near_word(&self, cell: Cell) -> usize {
        let first = cell
            .index()
            .saturating_sub(usize::from(NEAR_LINE) * (self.size.width() + 1))
            / 64;
        first.min(self.words() - self.near_words)
    }

    /// Adds the cells near `stone` to `set`.
    pub(super) fn add_neighbours(&self, stone: Cell, set: &mut [u64]) {
        let mask = &self.near[stone.index() * self.near_words..][..self.near_words];
        set[self.first_near_word(stone)..]
            .iter_mut()
            .zip(mask)
            .for_each(|(word, mask)| *word |= mask);
    }

    pub fn size(&self) -> Size {
        self.size
    }

    /// The length of a set of cells.
    pub(super) fn words(&self) -> usize {
        self.size.area().div_ceil(64)
    }

    pub fn cell(&self, point: Point) -> Cell {
        Cell(self.size.index(point) as u16)
    }

    pub fn point(&self, cell: Cell) -> Point {
        let place = &self.places[cell.index()];
        Point::new(place.x, place.y)
    }

    #[inline(always)]
    pub(super) fn tape(&self, cell: Cell, direction: usize) -> usize {
        self.places[cell.index()].tape[direction].into()
    }

    /// The cell `offset` steps from `cell`, which the caller knows to be on the board.
    pub(super) fn along(&self, cell: Cell, direction: usize, offset: i32) -> Cell {
        Cell((i32::from(cell.0) + offset * self.steps[direction]) as u16)
    }

    #[inline(always)]
    pub fn neighbour(&self, stone: Cell, neighbour: Neighbour) -> Cell {
        let step = self.neighbour_steps[usize::from(neighbour.0) % 64];
        Cell(stone.0.wrapping_add(step))
    }

    #[inline(always)]
    pub fn cells(&self, stone: Cell, neighbours: Neighbours) -> impl Iterator<Item = Cell> {
        neighbours.map(move |neighbour| self.neighbour(stone, neighbour))
    }

    /// Those of `cells` that are a `stone`'s neighbours.
    #[inline(always)]
    pub fn among(&self, stone: Cell, cells: &[Cell]) -> Neighbours {
        let wide = |cell: Cell| usize::from(self.places[cell.index()].wide);
        let by_wide = &self.neighbours[self.neighbours.len() / 2 - wide(stone)..];
        cells.iter().map(|&cell| by_wide[wide(cell)]).collect()
    }

    /// The direction and the number of steps from one cell to another, if they share a strip.
    pub fn line_between(&self, from: Cell, to: Cell) -> Option<(usize, i32)> {
        // Five walls part the lines, so nearness on the tape means nearness on one line.
        let offsets = (0..4)
            .map(|direction| self.tape(to, direction) as i32 - self.tape(from, direction) as i32);
        offsets
            .enumerate()
            .find(|(_, offset)| offset.abs() <= Self::REACH)
    }

    /// A function giving the kind of step from `origin` to a cell, the same under every symmetry.
    /// Sides longer than six count as six. Without an origin every step is of kind 0.
    pub fn offset_kind(&self, origin: Cell) -> impl Fn(Cell) -> usize + '_ {
        let centre = self.offset_kinds.len() / 2;
        let kinds = match origin {
            Cell::NONE => &[][..],
            _ => &self.offset_kinds[centre - usize::from(self.places[origin.index()].wide)..],
        };
        move |cell| {
            kinds
                .get(usize::from(self.places[cell.index()].wide))
                .map_or(0, |&kind| kind.into())
        }
    }
}

/// A table for each difference of two cells' `wide` values, with no difference in the middle.
fn by_offset<T: Copy>(size: Size, value: fn(i32, i32) -> T) -> Vec<T> {
    let (width, height) = (size.width() as i32, size.height() as i32);
    let centre = (height - 1) * 2 * width + width - 1;
    let mut table = vec![value(0, 0); 2 * centre as usize + 1];
    for (dx, dy) in (1 - height..height).flat_map(|dy| (1 - width..width).map(move |dx| (dx, dy))) {
        table[(centre + dy * 2 * width + dx) as usize] = value(dx, dy);
    }
    table
}

fn offset_kind(dx: i32, dy: i32) -> u8 {
    let short = dx.abs().min(dy.abs()).min(6);
    let long = dx.abs().max(dy.abs()).min(6);
    (long * (long + 1) / 2 + short) as u8
}

fn neighbour_at(dx: i32, dy: i32) -> Neighbour {
    let distance = dx.abs().max(dy.abs());
    if !(1..=Geometry::REACH).contains(&distance) {
        return Neighbour::NONE;
    }
    let mut steps = (0..4).flat_map(|direction| [(direction, distance), (direction, -distance)]);
    let step = steps.find(|&(direction, offset)| {
        let (x, y) = DIRECTIONS[direction];
        (x * offset, y * offset) == (dx, dy)
    });
    step.map_or(Neighbour::NONE, |(direction, offset)| {
        Neighbour::new(direction, offset)
    })
}
