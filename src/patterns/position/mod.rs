//! The searchable position: make, undo, and the record of what each move changed.
//!
//! The board lies on a tape, two bits a cell, once for each direction, with five walls after each
//! line. One unaligned read then gives a cell's neighbours on any line:
//!
//! ```text
//! ##########  row 1  #####  row 2  #####  ...  column a  #####  ...  diagonals  #####
//! ```
//!
//! What the tables say of each cell lies in the same order. So a move rewrites four short
//! stretches of that, which it copies from its [ripples](super::ripple), and its frame keeps what
//! was there for undo. Only a cell whose threats may have changed is visited by itself.

mod retrace;

use std::sync::Arc;

use bytemuck::Zeroable;
pub use retrace::{Change, RetracedMove};

use super::{
    Cell, Code, Geometry, Neighbours, Shape, Strip, Tables, Threat,
    code::Classes,
    lines::LineFacts,
    ripple::{Around, Ripples, STRETCH, Stretch},
};
use crate::rules::{Board, Colour, Content, Rule};

/// How many moves may be made on top of the loaded board.
pub const MAX_PLY: usize = 250;
/// The most cells that one move changes.
const MOST_CHANGES: usize = 8 * Strip::REACH as usize;
/// A power of two, so that a mask stands in for a bounds check.
const LOG_LIMIT: usize = (MAX_PLY * MOST_CHANGES + 1).next_power_of_two();
/// Places on the tape are `u16`.
const TAPE_PLACES: usize = 1 << 16;
const TAPE_BYTES: usize = TAPE_PLACES / 4;
const SET_WORDS: usize = Cell::LIMIT / 64;
const QUIET: [Threat; 2] = [Threat::Quiet; 2];

/// What is known of one empty cell's lines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spot {
    /// By direction.
    pub shapes: [Shape; 4],
    /// By colour.
    pub classes: [Classes; 2],
}

impl Spot {
    #[inline(always)]
    fn new([a, b, c, d]: [LineFacts; 4]) -> Self {
        Self {
            shapes: [a.shape, b.shape, c.shape, d.shape],
            classes: [
                Classes::new([a.classes[0], b.classes[0], c.classes[0], d.classes[0]]),
                Classes::new([a.classes[1], b.classes[1], c.classes[1], d.classes[1]]),
            ],
        }
    }
}

/// A cell whose threats a move may have changed, and what they were.
#[derive(Clone, Copy, Zeroable)]
struct Flip {
    cell: Cell,
    before: [Threat; 2],
}

/// The state after some number of plies.
#[derive(Clone, Copy, Zeroable)]
struct Frame {
    counts: ThreatCounts,
    hash: u64,
    /// The cells to which the move gave a new shape.
    changed: Neighbours,
    /// The move that led here, and the one before it.
    last: [Cell; 2],
    /// Where the flips of this ply end, and those of the next begin.
    flips_end: u16,
    empties: u16,
}

/// By word, colour and threat: the empty cells where that colour would make that threat. Cell `c`
/// is bit `c % 64` of word `c / 64`.
type ThreatSets = [[[u64; Threat::COUNT]; 2]; SET_WORDS];
/// The size of each threat's set, by colour. The set and count of `Quiet` mean nothing.
type ThreatCounts = [[u16; Threat::COUNT]; 2];

/// The big arrays, taken zeroed from the system so that the unused parts cost nothing.
#[derive(Zeroable)]
struct Store {
    ripples: Ripples,
    tape: [u8; TAPE_BYTES + 8],
    /// By place on the tape. Those of filled cells and of walls mean nothing.
    lines: [LineFacts; TAPE_PLACES + STRETCH],
    /// By cell and colour. A filled cell keeps what it had, ready for undo.
    threats: [[Threat; 2]; Cell::LIMIT],
    sets: ThreatSets,
    empty: [u64; SET_WORDS],
    /// The cells near a stone of the loaded board, and room to add those of later moves.
    near_root: [u64; SET_WORDS],
    near: [u64; SET_WORDS],
    frames: [Frame; 256],
    /// By ply and direction: the stretch that its move wrote over.
    saved: [[Stretch; 4]; 256],
    flips: [Flip; LOG_LIMIT],
}

impl Store {
    /// The facts of a cell's four lines.
    #[inline(always)]
    fn lines(&self, geometry: &Geometry, cell: Cell) -> [LineFacts; 4] {
        let line = |direction| self.lines[geometry.tape(cell, direction)];
        [line(0), line(1), line(2), line(3)]
    }
}

pub struct Position {
    rule: Rule,
    tables: Arc<Tables>,
    geometry: Arc<Geometry>,
    store: Box<Store>,
    ply: u8,
    to_move: Colour,
}

/// SplitMix64's scrambler. It stands in for a table of random keys.
pub fn mix(seed: u64) -> u64 {
    let z = seed.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let z = (z ^ z >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let z = (z ^ z >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ z >> 31
}

const WHITE_TO_MOVE: u64 = 0x6A09_E667_F3BC_C908;

fn key(cell: Cell, content: Content) -> u64 {
    mix(u64::from(cell.0) << 2 | Strip::bits(content))
}

impl Position {
    /// An upper bound on a position's memory, in bytes.
    pub const MEMORY: usize = size_of::<Store>();

    #[cfg(test)]
    pub fn new(board: &Board) -> Self {
        Self::sharing(board, Arc::new(Geometry::new(board.size())))
    }

    /// The geometry must be of the board's size.
    pub fn sharing(board: &Board, geometry: Arc<Geometry>) -> Self {
        let rule = board.rule();
        let store = bytemuck::zeroed_box();
        let mut position = Self {
            rule,
            tables: Tables::of(rule),
            geometry,
            store,
            ply: 0,
            to_move: Colour::Black,
        };
        position.load(board);
        position
    }

    /// Starts again from `board`, which must have the size and rule of the first one.
    pub fn load(&mut self, board: &Board) {
        let size = board.size();
        assert!(size == self.geometry.size() && board.rule() == self.rule);
        let words = self.geometry.words();
        (self.ply, self.to_move) = (0, board.to_move());
        // All walls, until each cell is toggled to what it holds.
        self.store.tape[..size.area() + 4 * (size.width() + size.height()) + 16].fill(0xFF);
        self.store.sets[..words].fill(Zeroable::zeroed());
        self.store.empty[..words].fill(0);
        self.store.near_root[..words].fill(0);

        let recent = |back: usize| {
            board
                .moves()
                .iter()
                .rev()
                .nth(back)
                .map_or(Cell::NONE, |&p| self.geometry.cell(p))
        };
        let mut frame = Frame {
            hash: Self::hash_of(board),
            last: [recent(0), recent(1)],
            ..Zeroable::zeroed()
        };
        for point in size.points() {
            let cell = self.geometry.cell(point);
            let content = board.at(point);
            self.toggle_bits(cell, Strip::bits(Content::Wall) ^ Strip::bits(content));
            if content == Content::Empty {
                self.store.empty[cell.bit().0] |= cell.bit().1;
                frame.empties += 1;
            }
            if let Content::Stone(_) = content {
                self.geometry
                    .add_neighbours(cell, &mut self.store.near_root);
            }
        }
        for point in board.empty_points() {
            let cell = self.geometry.cell(point);
            let lines = self.read_lines(cell);
            for (direction, line) in lines.into_iter().enumerate() {
                self.store.lines[self.geometry.tape(cell, direction)] = line;
            }
            let threats = self.tables.threats(lines);
            self.store.threats[cell.index()] = threats;
            toggle(&mut self.store.sets, cell, threats);
            recount(&mut frame.counts, QUIET, threats);
        }
        self.store.frames[0] = frame;
    }

    /// The hash that `board` has once it is loaded.
    pub fn hash_of(board: &Board) -> u64 {
        let rule = board.rule();
        let size = board.size();
        // Positions of other rules and sizes must not meet in a hash table.
        let game = 1 << 32 | (rule as u64) << 16 | (size.width() << 8 | size.height()) as u64;
        let turn = match board.to_move() {
            Colour::Black => 0,
            Colour::White => WHITE_TO_MOVE,
        };
        let filled = size.points().filter(|&at| board.at(at) != Content::Empty);
        filled.fold(mix(game) ^ turn, |hash, point| {
            hash ^ key(Cell(size.index(point) as u16), board.at(point))
        })
    }

    /// Works a spot out from the tape alone.
    pub(super) fn read_spot(&self, cell: Cell) -> Spot {
        Spot::new(self.read_lines(cell))
    }

    fn read_lines(&self, cell: Cell) -> [LineFacts; 4] {
        [0, 1, 2, 3].map(|direction| self.tables.line(self.strip(cell, direction)))
    }

    /// Plays on an empty cell for the side to move.
    pub fn make(&mut self, cell: Cell) {
        assert!(self.is_empty(cell) && self.ply() < MAX_PLY);
        let hash = self.hash_after(cell);
        let parent = *self.frame();
        let ply = usize::from(self.ply + 1);
        let tables = &*self.tables;
        let geometry = &*self.geometry;
        let store = &mut *self.store;
        let mut changed = Neighbours::NONE;
        let mut flipped = Neighbours::NONE;
        for direction in 0..4 {
            let place = geometry.tape(cell, direction);
            let stretch = stretch_at(&mut store.lines, place);
            let around = around(&store.tape, place, self.to_move);
            let ripple = store.ripples.get(tables, around, stretch);
            store.saved[ply][direction] = *stretch;
            *stretch = ripple.stretch;
            changed.add_line(direction, ripple.changed);
            flipped.add_line(direction, ripple.flipped);
        }

        let mut counts = parent.counts;
        let played = store.threats[cell.index()];
        recount(&mut counts, played, QUIET);
        toggle(&mut store.sets, cell, played);
        let mut flips_end = parent.flips_end;
        for cell in geometry.cells(cell, flipped) {
            let after = tables.threats(store.lines(geometry, cell));
            let before = std::mem::replace(&mut store.threats[cell.index()], after);
            toggle(&mut store.sets, cell, before);
            toggle(&mut store.sets, cell, after);
            recount(&mut counts, before, after);
            store.flips[usize::from(flips_end) % LOG_LIMIT] = Flip { cell, before };
            flips_end += 1;
        }
        store.frames[ply] = Frame {
            counts,
            hash,
            changed,
            last: [cell, parent.last[0]],
            flips_end,
            empties: parent.empties - 1,
        };
        store.empty[cell.bit().0] ^= cell.bit().1;
        self.toggle_stone(cell, self.to_move);
        (self.ply, self.to_move) = (self.ply + 1, !self.to_move);
    }

    /// Hands the turn over without a stone. [`Position::undo`] takes it back.
    pub fn pass(&mut self) {
        let parent = *self.frame();
        (self.ply, self.to_move) = (self.ply + 1, !self.to_move);
        self.store.frames[usize::from(self.ply)] = Frame {
            hash: parent.hash ^ WHITE_TO_MOVE,
            changed: Neighbours::NONE,
            last: [Cell::NONE, parent.last[0]],
            ..parent
        };
    }

    pub fn undo(&mut self) {
        let ply = self.ply();
        let cell = self.frame().last[0];
        let flips_end = self.frame().flips_end;
        self.ply -= 1;
        self.to_move = !self.to_move;
        if cell == Cell::NONE {
            return;
        }
        let flips_start = self.frame().flips_end;
        let store = &mut *self.store;
        for direction in 0..4 {
            let place = self.geometry.tape(cell, direction);
            *stretch_at(&mut store.lines, place) = store.saved[ply][direction];
        }
        toggle(&mut store.sets, cell, store.threats[cell.index()]);
        for &Flip { cell, before } in &store.flips[flips_start.into()..flips_end.into()] {
            let after = std::mem::replace(&mut store.threats[cell.index()], before);
            toggle(&mut store.sets, cell, after);
            toggle(&mut store.sets, cell, before);
        }
        store.empty[cell.bit().0] ^= cell.bit().1;
        self.toggle_stone(cell, self.to_move);
    }

    /// Puts a stone on the tape or takes it off, and changes nothing else.
    pub(super) fn toggle_stone(&mut self, cell: Cell, colour: Colour) {
        self.toggle_bits(cell, Strip::bits(Content::Stone(colour)));
    }

    fn toggle_bits(&mut self, cell: Cell, bits: u64) {
        for direction in 0..4 {
            let place = self.geometry.tape(cell, direction);
            self.store.tape[place / 4] ^= (bits << (place % 4 * 2)) as u8;
        }
    }

    fn frame(&self) -> &Frame {
        &self.store.frames[usize::from(self.ply)]
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn tables(&self) -> &Tables {
        &self.tables
    }

    pub fn geometry(&self) -> &Geometry {
        &self.geometry
    }

    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    /// Moves and passes made since the board was loaded.
    pub fn ply(&self) -> usize {
        self.ply.into()
    }

    pub fn hash(&self) -> u64 {
        self.frame().hash
    }

    pub fn hash_after(&self, cell: Cell) -> u64 {
        self.hash() ^ WHITE_TO_MOVE ^ key(cell, Content::Stone(self.to_move))
    }

    /// The hash as it was at an earlier ply of the current line.
    pub fn hash_at(&self, ply: usize) -> u64 {
        self.store.frames[ply].hash
    }

    /// The move that led to `ply` of the current line.
    pub fn move_at(&self, ply: usize) -> Cell {
        self.store.frames[ply].last[0]
    }

    /// The opponent's last move and the mover's own, or [`Cell::NONE`].
    pub fn last_moves(&self) -> [Cell; 2] {
        self.frame().last
    }

    pub fn empty_count(&self) -> usize {
        self.frame().empties.into()
    }

    pub fn is_full(&self) -> bool {
        self.frame().empties == 0
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.store.empty[cell.bit().0] & cell.bit().1 != 0
    }

    /// What is not used of it costs nothing, since it is put together here.
    #[inline(always)]
    pub fn spot(&self, cell: Cell) -> Spot {
        Spot::new(self.store.lines(&self.geometry, cell))
    }

    pub fn threat(&self, cell: Cell, colour: Colour) -> Threat {
        self.store.threats[cell.index()][colour.index()]
    }

    /// The cell's code for each colour.
    #[inline(always)]
    pub fn codes(&self, cell: Cell) -> [Code; 2] {
        self.tables.codes(self.spot(cell).classes)
    }

    pub fn strip(&self, cell: Cell, direction: usize) -> Strip {
        Strip(read_tape(
            &self.store.tape,
            self.geometry.tape(cell, direction) - Strip::REACH as usize,
        ))
    }

    /// The surroundings of an empty cell on a line, once the mover has played there.
    #[inline(always)]
    pub(super) fn around(&self, cell: Cell, direction: usize) -> Around {
        around(
            &self.store.tape,
            self.geometry.tape(cell, direction),
            self.to_move,
        )
    }

    /// Whether `colour` could make `threat` anywhere.
    pub fn has(&self, colour: Colour, threat: Threat) -> bool {
        self.frame().counts[colour.index()][threat as usize] != 0
    }

    pub fn has_fours(&self, colour: Colour) -> bool {
        Threat::FOURS
            .iter()
            .fold(false, |any, &threat| any | self.has(colour, threat))
    }

    /// On how many cells `colour` could make `threat`, which must not be `Quiet`.
    #[inline(always)]
    pub fn count(&self, colour: Colour, threat: Threat) -> usize {
        self.frame().counts[colour.index()][threat as usize].into()
    }

    /// The cells where `colour` would make `threat`, which must not be `Quiet`.
    #[inline(always)]
    pub fn cells(&self, colour: Colour, threat: Threat) -> impl Iterator<Item = Cell> + '_ {
        let count = self.frame().counts[colour.index()][threat as usize];
        let mut next_word = 0;
        let mut bits = 0u64;
        (0..count).map(move |_| {
            while bits == 0 {
                bits = self.store.sets[next_word][colour.index()][threat as usize];
                next_word += 1;
            }
            let cell = Cell((next_word as u32 * 64 - 64 + bits.trailing_zeros()) as u16);
            bits &= bits - 1;
            cell
        })
    }

    /// The cells where `colour` would make a four of any kind, the strongest kinds first.
    #[inline(always)]
    pub fn fours(&self, colour: Colour) -> impl Iterator<Item = Cell> + '_ {
        let [open, with_three, plain] = Threat::FOURS.map(|threat| self.cells(colour, threat));
        open.chain(with_three).chain(plain)
    }

    pub fn empty_cells(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.geometry.words()).flat_map(|word| Cell::in_word(word, self.store.empty[word]))
    }

    /// Works out which cells are near a stone. Few nodes need to know, so `make` does not.
    pub fn mark_candidates(&mut self) {
        let store = &mut *self.store;
        let near = &mut store.near[..self.geometry.words()];
        near.copy_from_slice(&store.near_root[..near.len()]);
        for frame in store.frames[1..=self.ply.into()]
            .iter()
            .filter(|frame| frame.last[0] != Cell::NONE)
        {
            self.geometry.add_neighbours(frame.last[0], near);
        }
    }

    /// The empty cells near a stone, as of the last [`Position::mark_candidates`].
    pub fn candidates(&self) -> impl Iterator<Item = Cell> + '_ {
        (0..self.geometry.words())
            .flat_map(|word| Cell::in_word(word, self.store.near[word] & self.store.empty[word]))
    }
}

/// At least 29 cells of the tape, from `place` on.
#[inline(always)]
fn read_tape(tape: &[u8; TAPE_BYTES + 8], place: usize) -> u64 {
    let bytes = tape[place / 4 % TAPE_BYTES..]
        .first_chunk()
        .expect("the tape has eight spare bytes");
    u64::from_le_bytes(*bytes) >> (place % 4 * 2)
}

/// The surroundings of an empty `place` with a `stone` on it.
#[inline(always)]
fn around(tape: &[u8; TAPE_BYTES + 8], place: usize, stone: Colour) -> Around {
    let cells = read_tape(tape, place - Geometry::TAPE_START);
    Around::new(cells, Strip::bits(Content::Stone(stone)))
}

#[inline(always)]
fn stretch_at(lines: &mut [LineFacts; TAPE_PLACES + STRETCH], place: usize) -> &mut Stretch {
    lines[(place - Strip::REACH as usize) % TAPE_PLACES..]
        .first_chunk_mut()
        .expect("there is a spare stretch")
}

/// Moves a cell into the sets of its threats, or out of them.
#[inline(always)]
fn toggle(sets: &mut ThreatSets, cell: Cell, threats: [Threat; 2]) {
    let (word, bit) = cell.bit();
    for (sets, threat) in sets[word].iter_mut().zip(threats) {
        sets[threat as usize] ^= bit;
    }
}

/// Moves one cell from the counts of its `old` threats to those of its `new` ones. It adds whole
/// rows, so that the counts stay in two vector registers.
#[inline(always)]
fn recount(counts: &mut ThreatCounts, old: [Threat; 2], new: [Threat; 2]) {
    static ONE_OF: [[u16; Threat::COUNT]; Threat::COUNT] = {
        let (mut rows, mut threat) = ([[0; Threat::COUNT]; Threat::COUNT], 0);
        while threat < Threat::COUNT {
            rows[threat][threat] = 1;
            threat += 1;
        }
        rows
    };
    for (colour, counts) in counts.iter_mut().enumerate() {
        let old = &ONE_OF[old[colour] as usize];
        let new = &ONE_OF[new[colour] as usize];
        *counts = std::array::from_fn(|i| counts[i].wrapping_add(new[i]).wrapping_sub(old[i]));
    }
}
