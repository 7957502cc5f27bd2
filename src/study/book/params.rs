//! The book's tuned numbers and limits.

use crate::eval::Score;

/// More than fit on Yixin-Board's largest board. Keys grow with the stones, so a line costs the
/// square of its length.
pub const MAX_STONES: usize = 500;
/// In bytes. It is what Yixin-Board can edit.
pub const MAX_COMMENT: usize = 64 << 10;
/// In bytes, for the text on one cell.
pub const MAX_CELL_TEXT: usize = 256;
pub const MAX_TEXTS_ON_CELL: usize = 64;
/// The plies kept of a line that is backed up.
pub const BACKED_LINE: usize = 24;
/// A search's best move stays the best while later study lowers its score by no more than this.
pub const STILL_BEST: Score = 50;

/// A move waits for the book to be read, or written, for at most this part of its time.
pub const CLOCK_DIVISOR: u32 = 4;

pub mod grow {
    use super::Score;

    /// The moves that one search adds to a position.
    pub const LINES: usize = 3;
    /// Going a ply deeper is as far from the root as a move that is this much worse than the best.
    pub const PLY_COST: Score = 20;
    /// The shards part ways at the first ply that has about this many positions for each.
    pub const BRANCHES_A_SHARD: u64 = 2;

    /// Under an opening rule, what has had no search at all goes before everything else.
    pub const UNSEEN_COST: Score = -1;
    /// The regret of a decision counts for this much less than that of a move, since an opponent
    /// may well get it wrong, and a first look at ten moves is often a hundred points off.
    pub const REGRET_DIVISOR: Score = 3;
    /// No more fifth moves are looked for once there are so many besides those to be offered.
    pub const MOST_SPARE_FIFTHS: usize = 12;
    /// The decisions are gone through again after a job for each so many of their positions.
    pub const STARTS_A_JOB: usize = 64;
    /// So many even ways to place stones for balance are kept under study.
    pub const EVEN_PLACEMENTS: usize = 24;
    /// A small board runs out of new ones.
    pub const MOST_REPEATED_PROPOSALS: u32 = 200;
}

pub mod decisions {
    use super::Score;

    /// The engine proposes no opening from the book that leaves the opponent more than this.
    pub const MOST_CONCEDED: Score = 100;
}

pub mod drill {
    use super::Score;

    /// A player's move passes if it is no further than this from the book's best.
    pub const GOOD_WITHIN: Score = 50;
    /// The opponent plays moves up to this far from it, and any that was played in a game.
    pub const LIKELY_WITHIN: Score = 200;
}

pub mod memory {
    /// The store's page cache, in bytes.
    pub const CACHE: usize = 32 << 20;
    pub const SMALL_CACHE: usize = 1 << 19;
    /// All that an open book with the small cache adds to the engine, code and stack included.
    pub const SMALL_BOOK: usize = 3 << 20;
    /// Imported positions are sorted in batches, so that each page is visited once for many.
    pub const BATCH: usize = 200_000;
    /// Upper estimates, for work that must stay within a limit.
    pub const BYTES_A_POSITION: usize = 1 << 10;
    pub const BYTES_A_RECORD_BYTE: usize = 64;
    pub const LEAST_FOR_WHOLE_FILES: usize = 32 << 20;
}
