//! The tuned numbers of the board: which cells are worth a look.

/// A stone makes candidates of the cells within this many king's moves of it...
pub const NEAR_SQUARE: u8 = 2;
/// ...and of those this far along its lines.
pub const NEAR_LINE: u8 = 4;
/// The slots of the cache of ripples, a power of two.
pub const RIPPLE_SLOTS: usize = 1 << 12;
