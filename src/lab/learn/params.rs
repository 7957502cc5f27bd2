//! The tuned numbers of self-play and training. The linear model's are in its `sharing.rs`.

pub mod selfplay {
    use crate::eval::Score;

    /// Most turns are cheap, since a value is learned from the number of games. This share is studied:
    /// searched for several lines with more nodes, which tells how near the best move's alternatives came.
    pub const STUDIED: f64 = 1.0 / 6.0;
    pub const STUDY_LINES: usize = 3;
    pub const STUDY_NODES: u64 = 4;
    /// The chance of playing a random move. The search meets many positions that good play never reaches.
    pub const DETOUR: f64 = 0.025;
    /// A turn has at most this many offshoots. None comes from a position with this many stones, or
    /// with a score beyond this: games are seldom decided there.
    pub const MOST_OFFSHOOTS: usize = 3;
    pub const OFFSHOOT_STONES: usize = 80;
    pub const OFFSHOOT_SCORE: Score = 500;
    /// A game is drawn once it has this many stones, and the score has stayed this near even for this
    /// many turns. It is late, so that the evaluator sees what a dead ending looks like.
    pub const DRAW_STONES: usize = 140;
    pub const DRAW_SCORE: Score = 30;
    pub const DRAW_TURNS: usize = 12;
    /// A game ends once the five is this few plies away: the rest teaches nothing.
    pub const PLAYED_OUT: i32 = 5;
    /// The hash tables' size for each node of an ordinary turn, up to so many.
    pub const TABLE_BYTES_PER_NODE: u64 = 512;
    pub const TABLE_NODES: u64 = 500_000;
}

pub mod openings {
    use crate::eval::Score;

    /// Far less even than a match's openings, so that the evaluator learns what an advantage is.
    pub const FAIR: Score = 220;
    pub const GLANCE_NODES: u64 = 120;
    /// How many cells are tried for a stone. Only the last stone has to end up fair.
    pub const TRIES: usize = 2;
    pub const LAST_TRIES: usize = 14;
}

pub mod fit {
    /// The part of a fit over which the rate rises.
    pub const WARM_UP: f32 = 0.02;

    /// The passes and the highest rate for a fit from nothing, and for trained weights, which more
    /// than one gentle pass would teach the games by heart.
    pub const FIRST_EPOCHS: usize = 4;
    pub const FIRST_RATE: f32 = 0.01;
    pub const LATER_EPOCHS: usize = 1;
    pub const LATER_RATE: f32 = 0.001;
    pub const LAMBDA: f32 = 0.8;
    /// An alternative that scores this much less than the best move is taught as 1/e times as likely.
    pub const POLICY_TEMPERATURE: f32 = 50.0;
}

pub mod adam {
    pub const BETA_1: f32 = 0.9;
    pub const BETA_2: f32 = 0.998;
    /// Larger than is usual, so that a weight seen once in a long while does not take a full step.
    pub const EPSILON: f32 = 3e-7;
}

pub mod network {
    use crate::eval::network::layout::{self, Block, CLASS_PAIRS, SEGMENTS};

    /// The weight of the draw's loss beside the value's. The search does not use it.
    pub const DRAW_WEIGHT: f32 = 0.1;
    /// The weight of each of the two policy losses beside the value's. They compete for the cells' features.
    pub const POLICY_WEIGHT: f32 = 0.125;

    /// How one kind of parameter is trained.
    #[derive(Clone, Copy)]
    pub struct ParameterKind {
        /// A factor on the learning rate.
        pub rate: f32,
        pub decay: f32,
        /// The range of its first, random, value in a fit from nothing.
        pub start: (f32, f32),
    }

    const fn kind(rate: f32, decay: f32, start: (f32, f32)) -> ParameterKind {
        ParameterKind { rate, decay, start }
    }

    const MATRIX: ParameterKind = kind(0.3, 0.05, (-0.08, 0.08));
    const BIAS: ParameterKind = kind(0.5, 0.0, (0.02, 0.08));
    pub const FACTOR: ParameterKind = kind(0.5, 0.04, (-0.01, 0.01));
    pub const KINDS: [(Block, ParameterKind); 18] = [
        (SEGMENTS, kind(1.0, 0.2, (-0.02, 0.02))),
        (CLASS_PAIRS, kind(1.0, 0.02, (-0.2, 0.2))),
        // A product learns nothing unless both its halves begin above zero.
        (layout::CELL_BIAS, kind(0.5, 0.0, (0.32, 0.38))),
        (layout::TILE, MATRIX),
        (layout::TILE_BIAS, BIAS),
        (layout::HIDDEN, MATRIX),
        (layout::CONTEXT, kind(0.7, 0.05, (0.01, 0.02))),
        (layout::SECOND, kind(0.3, 0.05, (-0.25, 0.25))),
        (layout::SECOND_BIAS, BIAS),
        (layout::VALUE, MATRIX),
        (layout::DRAW, MATRIX),
        (layout::POLICY, MATRIX),
        (layout::POLICY_BIAS, kind(1.0, 0.02, (-0.3, 0.3))),
        (layout::RECENCY, kind(2.0, 0.0, (0.0, 0.0))),
        (layout::REFINE_CONTEXT, MATRIX),
        (layout::REFINE, kind(0.4, 0.05, (-0.1, 0.1))),
        (layout::REFINE_BIAS, kind(1.0, 0.02, (0.0, 0.05))),
        (layout::REFINE_OUTPUT, kind(1.0, 0.02, (-0.2, 0.2))),
    ];
    /// A variant's rate and decay, as multiples of the trunk's.
    pub const VARIANT_RATE: f32 = 0.3;
    pub const VARIANT_DECAY: f32 = 4.0;
}

pub mod swings {
    use crate::eval::Score;

    /// Replays in a batch, and the positions after which no more are taken.
    pub const BATCH: usize = 64;
    pub const MOST_SAMPLES: usize = 200_000;
    /// Larger scores and errors count as these.
    pub const MOST_SCORE: Score = 2000;
    pub const MOST_ERROR: Score = 600;
    /// The pull of each weight towards zero, in positions. It keeps a fit to few games sane.
    pub const PRIOR: f64 = 20.0;
    /// Newton's method: its steps, the part of each that is taken, and the sweeps that solve one.
    pub const STEPS: usize = 10;
    pub const DAMPING: f64 = 0.6;
    pub const SWEEPS: usize = 500;
    /// A mean is capped at e to this power, so that no step overflows.
    pub const MOST_LOGARITHM: f64 = 4.0;
}
