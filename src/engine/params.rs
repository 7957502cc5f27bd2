//! The tuned numbers of the engine's own choices. Those of the search are in its `params.rs`.

pub mod memory {
    /// Touching fresh memory can take milliseconds a megabyte, so the tables are no larger than a
    /// move could fill.
    pub const TABLE_BYTES_PER_MS: usize = 32 << 10;
    pub const TABLE_BYTES_PER_NODE: usize = 64;
    /// The prover's part of the tables while playing, in eighths.
    pub const PROVER_EIGHTHS: usize = 1;
    /// The rest divided by this goes to the rated move lists.
    pub const LISTS_DIVISOR: usize = 5;
}

pub mod overhead {
    use std::time::Duration;

    /// The mean is taken over at most this many moves, so that it follows a change.
    pub const MOST_MOVES: u32 = 64;
    /// From then on each move takes the longest stall divided by this off it.
    pub const STALL_FADE_DIVISOR: u32 = 256;
    /// A move made at once takes about as long as this many nodes. When that is more than the
    /// usual time here, the processor is slow or shared, and the rest is overhead.
    pub const HASTY_NODES: u32 = 800;
    pub const HASTY_USUAL: Duration = Duration::from_micros(1200);
    /// More than this, unaccounted for, is no overhead: the manager has set the clock anew.
    pub const MOST: Duration = Duration::from_secs(1);
}

pub mod strength {
    /// How many of the best moves are considered.
    pub const CHOICES: usize = 4;
    /// At strength 0: the typical error in judging a move, in score points, and the chance of
    /// overlooking a stone. The first fades away at full strength and the second at half.
    pub const MISJUDGEMENT: f64 = 220.0;
    pub const OVERSIGHT: f64 = 0.7;
    /// How many of the opponent's latest stones may be overlooked.
    pub const RECENT: usize = 3;
    /// The nodes of a move at strength 0, and the steps of strength that double them.
    pub const FEWEST_NODES: f64 = 40.0;
    pub const STEPS_TO_DOUBLE: f64 = 11.0;
    /// Until the board has this many stones, any move within this much of the best may be played
    /// for variety.
    pub const VARIED_STONES: usize = 5;
    pub const VARIED_WITHIN: i32 = 35;

    /// The nodes at which a search that was meant to take `nodes` is cut off.
    pub fn most_nodes(nodes: u64) -> u64 {
        8 * nodes + 2000
    }
}

pub mod balance {
    /// How many of the nearest empty cells the stones are chosen from.
    pub const NEAREST_CELLS: usize = 49;
    /// The most placements that are compared.
    pub const MOST_PLACEMENTS: u64 = 243;
    /// The nodes of a first look at a placement. Each later round spends three times as many.
    pub const FIRST_LOOK: u64 = 300;
    /// On a clock, a choice among given moves begins with so many nodes for each, and then with this
    /// part of all the nodes.
    pub const GLANCE: u64 = 1;
    pub const EARLY_LOOK_DIVISOR: u64 = 10;
    /// The placements of the last round. They get a fresh search each, until one is so near its aim.
    pub const FINALISTS: usize = 3;
    pub const CLOSE_ENOUGH: u32 = 40;
    /// If every finalist misses by this much, more placements are searched, up to so many in all.
    pub const FAR_OFF: u32 = 150;
    pub const MOST_CHECKED: usize = 9;
    /// The most nodes for one decision.
    pub const MOST_NODES: u64 = 30_000_000;
    /// After three stones, a score nearer to even than this gives no reason to pick a colour, so
    /// in swap2 the engine adds two stones and leaves the choice to the opponent.
    pub const EVEN: i32 = 15;
}

pub mod opening {
    pub mod values {
        use std::time::Duration;

        /// How far from the centre the cells are that are weighed: for renju's fourth stone, and
        /// for the second under Pro.
        pub const FOURTH_REACH: u8 = 3;
        pub const SECOND_REACH: u8 = 2;
        /// A shorter search could not rank ten moves.
        pub const LEAST_TIME: Duration = Duration::from_millis(20);
    }

    /// The nodes with which each prepared fourth move was searched.
    pub const PREPARED_NODES: u64 = 4_000_000;
    /// A choice that scores within this much of the best is as good, and may be made for variety.
    /// Two searches of one opening often differ by twice this.
    pub const AS_GOOD: i32 = 50;
    /// How far from the centre random stones lie, where the rule allows that.
    pub const RANDOM_REACH: u8 = 3;
}
