//! A position of any game: its stones, a count of them in every line, and the way back.

use std::sync::Arc;

use super::{
    Grid,
    grid::{Cell, LineId, Permutation},
};
use crate::{games::game::Ending, patterns::mix, rules::Colour};

/// Moves made since the start. In Connect6 each stone is one.
pub type Ply = u16;

/// What a position holds besides stones. Most games leave it alone.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Notes {
    /// A cell that the mover should keep off.
    pub barred: Option<Cell>,
    /// For each player, the lines that have scored, one bit each.
    pub scored: [u128; 2],
}

/// What undo restores at a stroke.
#[derive(Clone, Copy)]
struct Turn {
    mover: Colour,
    outcome: Option<Ending>,
    notes: Notes,
    /// The length of the journal.
    changes: usize,
}

#[derive(Clone)]
pub struct State {
    grid: Arc<Grid>,
    cells: Vec<Option<Colour>>,
    stones: usize,
    hash: u64,
    lines: LineCounts,
    /// Each changed cell, with what it held before.
    journal: Vec<(Cell, Option<Colour>)>,
    earlier: Vec<Turn>,
    mover: Colour,
    outcome: Option<Ending>,
    pub notes: Notes,
}

/// The lines sorted by what they hold, so that threats are found without a scan.
#[derive(Clone)]
struct LineCounts {
    counts: Vec<[u8; 2]>,
    /// The lines that hold one mark only: by its number of stones, and then by mark.
    open: Vec<[Vec<LineId>; 2]>,
    /// Where each such line stands in its list.
    places: Vec<u32>,
    blank: usize,
}

impl LineCounts {
    fn recount(&mut self, line: LineId, mark: Colour, change: i8) {
        let index = line as usize;
        let mark = mark.index();
        let before = self.counts[index][mark];
        let other = self.counts[index][1 - mark];
        let after = before.wrapping_add_signed(change);
        self.counts[index][mark] = after;
        match (before, after, other) {
            (0, _, 0) => self.blank -= 1,
            (_, _, 0) => self.unlist(line, mark, before),
            (0, _, _) => self.unlist(line, 1 - mark, other),
            _ => (),
        }
        match (after, other) {
            (0, 0) => self.blank += 1,
            (_, 0) => self.list(line, mark, after),
            (0, _) => self.list(line, 1 - mark, other),
            _ => (),
        }
    }

    fn list(&mut self, line: LineId, mark: usize, stones: u8) {
        let list = &mut self.open[usize::from(stones)][mark];
        self.places[line as usize] = list.len() as u32;
        list.push(line);
    }

    fn unlist(&mut self, line: LineId, mark: usize, stones: u8) {
        let list = &mut self.open[usize::from(stones)][mark];
        let place = self.places[line as usize];
        self.places[list[list.len() - 1] as usize] = place;
        list.swap_remove(place as usize);
    }
}

/// A random-looking word for one fact about a position.
fn key(kind: u64, value: u64) -> u64 {
    mix(value << 2 | kind)
}

fn stone_key(cell: Cell, mark: Colour) -> u64 {
    key(mark.index() as u64, cell.into())
}

impl State {
    pub fn new(grid: Arc<Grid>) -> Self {
        let count = grid.line_count();
        let open = vec![Default::default(); grid.row + 1];
        Self {
            cells: vec![None; grid.area()],
            stones: 0,
            hash: 0,
            lines: LineCounts {
                counts: vec![[0; 2]; count],
                open,
                places: vec![0; count],
                blank: count,
            },
            journal: Vec::new(),
            earlier: Vec::new(),
            mover: Colour::Black,
            outcome: None,
            notes: Notes::default(),
            grid,
        }
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub fn at(&self, cell: Cell) -> Option<Colour> {
        self.cells[cell as usize]
    }

    pub fn is_empty(&self, cell: Cell) -> bool {
        self.at(cell).is_none()
    }

    pub fn empty_count(&self) -> usize {
        self.cells.len() - self.stones
    }

    /// While a move is being applied, this counts it already.
    pub fn ply(&self) -> Ply {
        self.earlier.len() as Ply
    }

    pub fn mover(&self) -> Colour {
        self.mover
    }

    pub fn outcome(&self) -> Option<Ending> {
        self.outcome
    }

    pub fn count(&self, line: LineId, mark: Colour) -> usize {
        self.lines.counts[line as usize][mark.index()].into()
    }

    /// The lines that hold some of this mark, none of the other, and `lack` empty cells.
    pub fn lines(&self, mark: Colour, lack: usize) -> &[LineId] {
        &self.lines.open[self.grid.row.saturating_sub(lack)][mark.index()]
    }

    pub fn blank_lines(&self) -> usize {
        self.lines.blank
    }

    /// The fewest stones with which `mark` could fill a line, if any is open to it.
    pub fn least_lack(&self, mark: Colour) -> Option<usize> {
        let row = self.grid.row;
        (0..row)
            .find(|&lack| !self.lines(mark, lack).is_empty())
            .or((self.lines.blank > 0).then_some(row))
    }

    /// The empty cells of a line.
    pub fn gaps(&self, line: LineId) -> impl Iterator<Item = Cell> {
        self.grid
            .line(line)
            .iter()
            .copied()
            .filter(|&cell| self.is_empty(cell))
    }

    /// Changes a cell, as part of the move that is being applied.
    pub fn put(&mut self, cell: Cell, content: Option<Colour>) {
        if self.at(cell) != content {
            self.journal.push((cell, self.at(cell)));
            self.set(cell, content);
        }
    }

    fn set(&mut self, cell: Cell, content: Option<Colour>) {
        for (mark, change) in [
            (
                std::mem::replace(&mut self.cells[cell as usize], content),
                -1,
            ),
            (content, 1),
        ] {
            let Some(mark) = mark else { continue };
            self.hash ^= stone_key(cell, mark);
            self.stones = self.stones.wrapping_add_signed(change.into());
            self.grid
                .through(cell)
                .iter()
                .for_each(|&line| self.lines.recount(line, mark, change));
        }
    }

    /// Makes a move out of whatever `apply` does, and gives the turn to `next`.
    pub fn advance(&mut self, next: Colour, apply: impl FnOnce(&mut Self) -> Option<Ending>) {
        let Self {
            mover,
            outcome,
            notes,
            ..
        } = *self;
        self.earlier.push(Turn {
            mover,
            outcome,
            notes,
            changes: self.journal.len(),
        });
        self.outcome = apply(self);
        self.mover = next;
    }

    pub fn undo(&mut self) {
        let turn = self.earlier.pop().expect("a move has been made");
        while self.journal.len() > turn.changes {
            let (cell, content) = self.journal.pop().expect("the journal is not empty");
            self.set(cell, content);
        }
        (self.mover, self.outcome, self.notes) = (turn.mover, turn.outcome, turn.notes);
    }

    /// The first cell that the last move changed.
    pub fn first_changed(&self) -> Option<Cell> {
        Some(self.journal.get(self.earlier.last()?.changes)?.0)
    }

    /// Where the last move put a stone, unless the stones have shifted since.
    pub fn last_placed(&self) -> Option<Cell> {
        match self.journal[self.earlier.last()?.changes..] {
            [(cell, _)] | [_, (cell, _)] => Some(cell),
            _ => None,
        }
    }

    /// The ply is part of the position, so no position repeats and a move limit needs no more care.
    pub fn hash(&self) -> u64 {
        let mut hash = self.hash ^ self.turn_key(self.notes.barred);
        if self.notes.scored != [0; 2] {
            let words = self
                .notes
                .scored
                .iter()
                .flat_map(|&lines| [lines as u64, (lines >> 64) as u64]);
            hash ^= words.fold(0, |all, word| mix(all ^ word));
        }
        hash
    }

    fn turn_key(&self, barred: Option<Cell>) -> u64 {
        key(2, self.ply().into()) ^ barred.map_or(0, |cell| key(3, cell.into()))
    }

    /// A hash that the position shares with its images, for as long as meeting one is likely.
    pub fn symmetric_hash(&self, symmetries: &[Permutation]) -> u64 {
        const MOST_STONES: usize = 10;
        const SMALL_BOARD: usize = 27;
        let is_likely = self.stones <= MOST_STONES || self.cells.len() <= SMALL_BOARD;
        // While each move has only added a stone, the journal lists the stones.
        if !is_likely || self.stones != self.earlier.len() || self.notes.scored != [0; 2] {
            return self.hash();
        }
        let image = |symmetry: &Permutation| {
            let moved = |cell: Cell| symmetry[cell as usize];
            let stones = self
                .journal
                .iter()
                .flat_map(|&(cell, _)| Some(stone_key(moved(cell), self.at(cell)?)));
            stones.fold(self.turn_key(self.notes.barred.map(moved)), |hash, key| {
                hash ^ key
            })
        };
        symmetries
            .iter()
            .map(image)
            .min()
            .expect("there is the identity")
    }
}
