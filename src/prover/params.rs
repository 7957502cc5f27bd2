//! The prover's tuned numbers.

/// How many fours the quick search tries at each node before the proof numbers take over.
pub const QUICK_FOURS: i32 = 8;
/// The longest quiet threat that is looked for, in fours, unless the search must be thorough.
pub const THREAT_FOURS: i32 = 12;
/// The first proof number of each kind of attack. A four is cheap to try, but most only use
/// themselves up.
pub const THREE_PROOF: u32 = 1;
pub const QUIET_PROOF: u32 = 2;
pub const FOUR_PROOF: u32 = 3;
/// What each logit that a move is rated below the best adds: to an attack's proof number, and
/// to a defence's disproof number.
pub const ATTACK_PER_LOGIT: u32 = 2;
pub const DEFENCE_PER_LOGIT: u32 = 1;
/// In a search by fours alone, a four's rating for each two that it also makes. A three counts
/// twice.
pub const FOUR_RATING_PER_STEP: i32 = 32;
/// One over the epsilon of the "1 + epsilon" trick.
pub const EPSILON_DIVISOR: u32 = 4;
/// The most nodes that a thread spends before it looks at what the others have found.
pub const SLICE: u64 = 10_000;
/// Replacement priorities. Proofs are kept longest, since the game may be following one.
pub const PROVED_PRIORITY: i32 = 1024;
pub const MOST_OPEN_PRIORITY: u32 = 512;
pub const DISPROVED_PRIORITY: i32 = 4;

pub mod scout {
    /// The most moves that a scout looks at: at a leaf of alpha-beta, and to find a win again.
    pub const LEAF_TRIES: u32 = 120;
    pub const RECALL_TRIES: u32 = 2000;
    /// A win by fours may end with a double three only if the defender begins with at most this
    /// many cells that make a four. The attack would have to spoil them all.
    pub const MOST_FOURS_TO_SPOIL: usize = 2;
    /// The most fours in a row that the defender tries in answer to a three.
    pub const COUNTER_FOURS: u32 = 6;
}
