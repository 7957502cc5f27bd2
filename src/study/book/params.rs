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
