//! The solver's tuned numbers.

/// For proofs by threats alone.
pub mod threats {
    /// The nodes for each unit of a job's weight in the first round.
    pub const FIRST_ROUND: u64 = 200;
    /// Each round is longer than the last by its nodes divided by this.
    pub const ROUND_GROWTH_DIVISOR: u64 = 2;
    /// The weights of the searches for our win and for our loss, by reach from the narrowest.
    pub const VCF_ATTACKS: &[u64] = &[32];
    pub const VCF_DEFENCES: &[u64] = &[1];
    pub const VCT_ATTACKS: &[u64] = &[2, 2, 16, 1];
    pub const VCT_DEFENCES: &[u64] = &[1, 1, 1];
    /// What a search for our loss has its weight multiplied by once a pass is proved to lose.
    pub const LOST_PASS_FACTOR: u64 = 8;
}

/// For proofs with quiet moves. They were chosen for the least time on renju positions of four
/// stones. Scores are on the scale of [`ProofCost`](crate::search::ProofCost).
pub mod full {
    use crate::eval::Score;

    /// The nodes for looking for a win by threats at the root, before any quiet move is tried.
    pub const THREATS_ALONE_NODES: u64 = 10_000_000;
    /// The nodes for guessing which side is the winner.
    pub const SIDE_NODES: u64 = 100_000;
    /// The prover's nodes for each reply of a sweep, and again for one that the sweep left.
    pub const SWEEP_NODES: u64 = 25_000;
    pub const FIRST_LOOK_NODES: u64 = 2_000;
    /// Where the engine already knows a win: the nodes for finding a shorter.
    pub const KNOWN_NODES: u64 = 300;
    /// A search that finds a win goes on for a shorter, to this percentage of the nodes it took.
    pub const SHORTENING_PERCENT: u64 = 120;
    /// The nodes for first choosing an attack that has this score. They double for each so much
    /// less, up to a limit.
    pub const LEAST_NODES: u64 = 5_000;
    pub const EASY_SCORE: Score = 950;
    pub const SCORE_PER_DOUBLING: Score = 76;
    pub const FIRST_CHOICE_NODES: u64 = 4_000_000;
    /// A choice may take this many even if the one above it took fewer.
    pub const ALWAYS_AFFORDED_NODES: u64 = 160_000;
    /// A choice of more nodes than this leaves out the moves that are mirror images of others.
    pub const MOST_NODES_WITH_IMAGES: u64 = 160_000;
    /// A choice takes no more than these within a copied strategy, or this far below the floor.
    pub const COPY_NODES: u64 = 160_000;
    pub const HOPELESS_NODES: u64 = 40_000;
    pub const HOPELESS_MARGIN: Score = 130;
    /// The engine thinks again when so many nodes for each attack chosen below a position would be
    /// this many times its last effort there, up to a limit.
    pub const NODES_PER_WORK: u64 = 1_500;
    pub const EFFORT_GROWTH: u64 = 4;
    pub const MOST_NODES: u64 = 16_000_000;
    /// What each ply from the root takes off an attack's value, besides the tolls.
    pub const SCORE_PER_PLY: Score = 5;
    /// How far an attack's value may fall below the next best's.
    pub const MARGIN: Score = 60;
    /// What an attack gains on the others each time that the work on it doubles.
    pub const LOYALTY_PER_DOUBLING: Score = 10;
    /// An attack that is only copied from a like position is left once it scores below this, or
    /// once a new attack has had to be chosen below it for each so many nodes that a choice of its
    /// own could take.
    pub const HINT_FLOOR: Score = 550;
    pub const NODES_PER_HINT_WORK: u64 = 64_000;
    /// The tables grow older each time that there has been a node for so many of their bytes.
    pub const BYTES_PER_AGEING_NODE: u64 = 32;
}
