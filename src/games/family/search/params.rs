//! Every tuned number of the family's searches.

use crate::games::family::parts::Ply;

pub mod plan {
    use super::Ply;

    /// With this few moves left the exact solver is likely to finish, and with this many it is not
    /// tried.
    pub const SMALL: usize = 32;
    pub const LARGE: usize = 100;
    /// The parts of what is left of an analysis that go to solving a small position and a larger
    /// one, to the shortest distance, to every other move, and to threats.
    pub const SMALL_EXACT_SHARE: f64 = 0.7;
    pub const LARGE_EXACT_SHARE: f64 = 0.05;
    pub const DISTANCE_SHARE: f64 = 0.3;
    pub const EVERY_MOVE_SHARE: f64 = 0.9;
    pub const THREATS_SHARE: f64 = 0.2;
    /// The nodes for reading out a line that is already proved. A line of threats may have the
    /// nodes that proved it, divided by the second number.
    pub const READING_NODES: u64 = 200_000;
    pub const READING_DIVISOR: u64 = 10;
    /// The nodes that `solve` gives to the shortest distance, once it knows who wins.
    pub const MEASURING_NODES: u64 = 600_000;
    /// At strength 0, the chance of a glance, and how many of the best rated moves it picks from.
    pub const CARELESSNESS: f64 = 0.9;
    pub const GLANCED_AT: usize = 6;
    pub const STRENGTH_PER_PLY: u32 = 14;
    /// The nodes that each way of proving gets at first.
    pub const FIRST_ROUND: u64 = 20_000;
    /// The likeliest way gets this many times the nodes of the others.
    pub const FAVOUR: u64 = 30;
    /// Deeper than any exact search could finish.
    pub const HORIZON: Ply = 200;
}

pub mod memory {
    use super::Ply;

    /// Touching fresh memory is slow, so the tables are no larger than the time, the nodes and the
    /// game could fill.
    pub const TABLE_BYTES: std::ops::RangeInclusive<u64> = 1 << 20..=MOST_TABLE_BYTES;
    const MOST_TABLE_BYTES: u64 = if cfg!(target_family = "wasm") {
        64 << 20
    } else {
        512 << 20
    };
    pub const TABLE_BYTES_PER_MS: u64 = 16 << 10;
    pub const TABLE_BYTES_PER_NODE: u64 = 16;
    pub const PLIES_TO_DOUBLE: Ply = 4;
}

pub mod alphabeta {
    /// The moves that a node tries, and how many more for each ply of depth. The root tries three
    /// times as many.
    pub const WIDTH: usize = 6;
    pub const WIDTH_PER_PLY: usize = 2;
    /// Moves from these ranks on are first searched one ply less deep, and two.
    pub const LATE: [usize; 2] = [3, 9];
    /// The budget for a chain of threats at the end of each line.
    pub const LEAF_CHAIN: u8 = 3;
}

pub mod searcher {
    use super::Ply;

    /// A node calls for help once it has taken this many nodes, which pays for copying the
    /// position.
    pub const SPLIT_NODES: u64 = 10_000;
    /// Moves that are alike by symmetry are merged for this many plies.
    pub const SYMMETRIC_PLIES: Ply = 4;
}

pub mod threats {
    /// What a threat takes from a chain's budget when it has no open line in common with the one
    /// before; others take 1. Unrelated threats can be played in any order, and seldom add up to a
    /// win.
    pub const UNRELATED: u8 = 4;
    /// The budget for the chain that follows each quiet move.
    pub const CHAIN: u8 = 14;
    /// The effort that a quiet move takes. It takes one more each time that its rank doubles past
    /// `FAVOURITES`.
    pub const QUIET: u8 = 2;
    pub const FAVOURITES: usize = 3;
    pub const MOST_EFFORT: u8 = 60;
}
