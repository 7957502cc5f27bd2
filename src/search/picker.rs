//! Move lists: which moves a node has, kept on one stack so that the tree allocates nothing.

use std::ops::Range;

use super::params::alphabeta::PICKED_SINGLY;
use crate::{
    eval::Rated,
    patterns::{Cell, MAX_PLY, Position},
};

/// The move lists of every node on the current line, one after another.
pub struct MoveStack {
    /// It grows with the longest line. Room for the worst would take 20 MB on the largest board.
    moves: Vec<Rated>,
    /// The most moves in one list.
    area: usize,
    top: usize,
}

/// A node's part of the stack.
pub struct MoveList {
    range: Range<usize>,
    /// Whether every move that is not on the list is proved to lose.
    pub complete: bool,
}

impl MoveStack {
    /// The bytes that it can come to use, given that few nodes on a line list most of the board.
    pub fn bytes(area: usize) -> usize {
        MAX_PLY / 4 * area * size_of::<Rated>()
    }

    pub fn new(area: usize) -> Self {
        Self {
            moves: Vec::new(),
            area,
            top: 0,
        }
    }

    /// Pass the result to [`MoveStack::release`] to drop every list made since.
    pub fn mark(&self) -> usize {
        self.top
    }

    pub fn release(&mut self, mark: usize) {
        self.top = mark;
    }

    /// The moves worth trying, fouls among them: under a threat its defences and our own fours,
    /// and otherwise the cells near stones. Neither side may be threatening five.
    pub fn generate(&mut self, position: &mut Position) -> MoveList {
        let Some(defences) = position
            .is_threatened()
            .then(|| position.defences())
            .flatten()
        else {
            position.mark_candidates();
            return self.list(position.candidates(), false);
        };
        self.list(defences.moves(position), defences.complete)
    }

    /// A list of moves that are already rated.
    #[inline]
    pub fn push(&mut self, moves: &[Rated], complete: bool) -> MoveList {
        self.make_room();
        let range = self.top..self.top + moves.len();
        self.moves[range.clone()].copy_from_slice(moves);
        self.top = range.end;
        MoveList { range, complete }
    }

    #[inline(always)]
    fn make_room(&mut self) {
        if self.moves.len() < self.top + self.area {
            self.moves
                .resize(self.top + self.area, Rated::new(Cell::NONE, 0));
        }
    }

    /// Replaces `list`, the newest on the stack, with the empty cells that were not on it.
    #[cold]
    #[inline(never)]
    pub fn remainder(&mut self, position: &Position, list: MoveList) -> MoveList {
        let mut tried = [0u64; Cell::LIMIT / 64];
        for rated in &self.moves[list.range.clone()] {
            tried[rated.cell().index() / 64] |= 1 << (rated.cell().0 % 64);
        }
        self.top = list.range.start;
        self.list(
            position
                .empty_cells()
                .filter(|cell| tried[cell.index() / 64] >> (cell.0 % 64) & 1 == 0),
            true,
        )
    }

    #[inline(always)]
    fn list(&mut self, cells: impl Iterator<Item = Cell>, complete: bool) -> MoveList {
        let start = self.top;
        self.make_room();
        self.top = cells.fold(start, |top, cell| {
            self.moves[top] = Rated::new(cell, 0);
            top + 1
        });
        MoveList {
            range: start..self.top,
            complete,
        }
    }

    pub fn moves(&mut self, list: &MoveList) -> &mut [Rated] {
        &mut self.moves[list.range.clone()]
    }

    /// The move of the given rank, which follows `last`. Ranks must be asked for in order. Most nodes
    /// want only a few moves, so the list is not sorted until one wants many.
    #[inline]
    pub fn pick(&mut self, list: &MoveList, rank: usize, last: Rated) -> Option<Rated> {
        let moves = self.moves(list);
        if rank < PICKED_SINGLY {
            return (rank < moves.len()).then(|| best_below(moves, last));
        } else if rank == PICKED_SINGLY {
            moves.sort_unstable_by(|a, b| b.cmp(a));
        }
        moves.get(rank).copied()
    }
}

fn best_below(moves: &[Rated], last: Rated) -> Rated {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") {
        /// The same code, which the compiler can vectorise only with AVX2's 32-bit maximum.
        #[target_feature(enable = "avx2")]
        fn with_avx2(moves: &[Rated], last: Rated) -> Rated {
            last.best_below(moves)
        }
        // SAFETY: the processor has AVX2.
        return unsafe { with_avx2(moves, last) };
    }
    last.best_below(moves)
}
