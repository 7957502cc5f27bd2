//! Every tuned number of the search.
//!
//! Those in [`Params`] can be set while the engine runs, as `INFO search.NAME`, and tuned by
//! playing games. The constants after them are fixed when it is built.
//!
//! | Quantity | Unit |
//! |---|---|
//! | Depths, reductions and extensions | 64ths of a ply: see [`PLY`] |
//! | Scores and margins | 200 to a logit of the chance to win |
//! | A move's *rating*, from the policy head, and its *gap* below the best move's | 64 to a logit |
//! | A node's *swing*: the *rise* and the *fall* of its evaluation that the network expects from a search | Levels, two to a doubling, 0 being usual |
//!
//! A *four* threatens to win at once and forces its reply, as a check does. A *three* threatens an
//! unstoppable four, and leaves a few replies.

use anyhow::{Result, anyhow, ensure};

/// Depth is counted in 64ths of a ply, so that reductions and extensions can be fractions.
pub type Depth = i32;
pub const PLY: Depth = 64;

/// A parameter's name, the values that it may take, and a step large enough to tell in a match.
pub struct Tunable {
    pub name: &'static str,
    pub default: i32,
    pub range: std::ops::RangeInclusive<i32>,
    pub step: i32,
}

macro_rules! params {
    ($($(#[$doc:meta])* $name:ident = $default:literal in $range:expr, step $step:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct Params {
            $($(#[$doc])* pub(super) $name: i32,)*
        }

        impl Default for Params {
            fn default() -> Self {
                Self { $($name: $default,)* }
            }
        }

        impl Params {
            pub const TUNABLES: &[Tunable] =
                &[$(Tunable { name: stringify!($name), default: $default, range: $range, step: $step },)*];

            fn fields(&mut self) -> [&mut i32; Self::TUNABLES.len()] {
                [$(&mut self.$name,)*]
            }
        }
    };
}

params! {
    /// Aspiration windows: half the width of the first window around the last iteration's score.
    aspiration = 22 in 4..=400, step 10;

    /// Evaluation damping: when a move's static evaluation beats its parent's, this many 64ths of
    /// the gain are taken off, since a search selects for evaluation errors.
    surprise_discount = 26 in 0..=64, step 16;

    /// Reverse futility pruning: the margin above beta, and what each ply adds to it.
    futility_base = -10 in -200..=600, step 40;
    futility_per_ply = 56 in 0..=400, step 18;
    /// Its quadratic term: this many eighths of depth x (depth - 2), in plies.
    futility_curve = 26 in 0..=200, step 24;
    /// Added to it at an expected all-node.
    futility_unexpected = 30 in -100..=200, step 30;
    /// It grows with the size of beta: by this many 128ths for each [`alphabeta::LEAD_UNIT`].
    futility_lead = 64 in 0..=200, step 40;
    /// Added to it when the side to move faces a three.
    futility_threatened = 290 in -200..=600, step 70;
    /// It is scaled by 2^(this x level / 64), for the swing's rise and for its fall.
    futility_rise = 5 in -32..=64, step 8;
    futility_fall = 42 in -32..=64, step 8;

    /// Razoring: the margin below alpha, and what each ply adds to it.
    razor_base = 2 in -200..=1000, step 80;
    razor_per_ply = 158 in 0..=1000, step 45;
    /// It is scaled by 2^(this x level / 64), for the swing's rise and for its fall.
    razor_rise = 14 in -32..=64, step 10;
    razor_fall = 5 in -32..=64, step 10;

    /// Volatility extension, or reduction if negative: the depth added to a non-PV node whose
    /// evaluation is at or above beta, and what each level of its swing adds to that.
    above_base = 7 in -128..=32, step 16;
    above_rise = 1 in -32..=64, step 8;
    above_fall = 21 in -32..=64, step 8;
    /// The same, for a node whose evaluation is below beta.
    below_base = 13 in -128..=32, step 16;
    below_rise = 14 in -32..=64, step 8;
    below_fall = 0 in -32..=64, step 8;

    /// Late move pruning: the moves searched at depth 0, and the more for each ply, in 16ths.
    lmp_base = 39 in 0..=400, step 20;
    lmp_per_ply = 30 in 0..=200, step 12;
    /// Policy pruning: the gap past which moves are skipped, and what each ply adds to it.
    gap_base = 64 in 0..=2000, step 50;
    gap_per_ply = 51 in 0..=400, step 16;
    /// Added to that gap at PV nodes.
    gap_pv = 58 in -100..=400, step 70;
    /// Futility in both: a non-PV node that is likely to fail low has a *deficit*, which is added to
    /// each move's gap. It is this much for each 128 points that the evaluation is below alpha...
    deficit_eval = 66 in 0..=200, step 40;
    /// ...and this much for each doubling of the points by which the best score so far is.
    deficit_best = 3 in 0..=64, step 12;
    /// The 16ths of a move that each logit of deficit takes off late move pruning's count.
    lmp_deficit = 18 in 0..=64, step 12;

    /// Check extension: the forced block of a four costs no depth, and is extended by this.
    block_extension = 20 in -64..=60, step 20;
    /// Threat extension: for a defence against a three.
    defence_extension = 39 in -64..=60, step 18;
    /// Internal iterative reduction: for a node without a hash move.
    iir_reduction = 52 in 0..=192, step 40;

    /// Late move reductions: for each unit of log2(depth) x log2(move number) / 2.
    lmr_log = 38 in 0..=128, step 13;
    /// More for each logit of the move's gap...
    lmr_gap = 46 in 0..=128, step 14;
    /// ...which falls by this with each four plies of depth.
    lmr_gap_decay = 12 in -32..=64, step 16;
    /// At the root, gaps count for this many 64ths.
    root_gap = 49 in 0..=128, step 30;
    /// More for each 128 points that the evaluation is below alpha, and less if it is above.
    lmr_below_alpha = 34 in -64..=200, step 40;
    /// Added to every reduction.
    lmr_base = -50 in -128..=192, step 36;
    /// More at an expected cut-node, and less at a PV node.
    lmr_cut_node = 71 in -64..=192, step 44;
    lmr_less_pv = 100 in -64..=192, step 50;
    /// Less for a move that makes a three, and for one that makes a four.
    lmr_less_three = 43 in -128..=192, step 44;
    lmr_less_four = -94 in -128..=192, step 50;
    /// Less when the side to move faces a three, and when the node has a hash move.
    lmr_less_defence = 29 in -128..=192, step 44;
    lmr_less_hash_move = 46 in -128..=192, step 36;

    /// Singular extension: the least depth, the margin for each ply in 16ths, and the extension.
    singular_depth = 760 in 128..=6400, step 160;
    singular_margin = 164 in 0..=640, step 55;
    singular_extension = 56 in 0..=64, step 20;

    /// History heuristic: the rating that a saturated entry adds, and the bonus for each ply.
    history_weight = 256 in 0..=640, step 70;
    history_per_ply = 120 in 1..=2000, step 70;

    /// Move ordering: from this depth on, a second and slower policy head rates the best moves.
    refine_depth = 256 in 0..=6400, step 64;

    /// Quiescence search: the most threats in a row that it tries, and the most threes among them.
    leaf_fours = 10 in 0..=40, step 3;
    leaf_threes = 1 in 0..=8, step 1;
    /// What a win with threes, which it does not prove, adds to the evaluation. It looks for one
    /// only this far below beta.
    likely_win_bonus = 750 in 0..=3000, step 200;

    /// Proof-number search at the root: its thousandths of a move's nodes for proving our own win,
    /// and for refuting our candidates.
    attack_share = 20 in 0..=300, step 15;
    refute_share = 30 in 0..=300, step 20;

    /// Time management: the soft limit is the spare time divided by this many moves, and by so many
    /// more at a hundred stones. That grows with their square, since few late moves decide a game.
    moves_ahead = 8 in 4..=60, step 3;
    moves_ahead_growth = 12 in 0..=100, step 8;
    /// The hard limit, as a percentage of the soft one.
    stretch = 450 in 100..=600, step 100;
}

impl Params {
    /// The place of the named parameter in [`Params::TUNABLES`].
    pub fn tunable(name: &str) -> Result<usize> {
        let index = Self::TUNABLES
            .iter()
            .position(|tunable| tunable.name == name);
        index.ok_or_else(|| anyhow!("there is no search parameter named {name}"))
    }

    pub fn set(&mut self, name: &str, value: i32) -> Result<()> {
        let index = Self::tunable(name)?;
        let range = &Self::TUNABLES[index].range;
        ensure!(
            range.contains(&value),
            "{name} must be from {} to {}",
            range.start(),
            range.end()
        );
        *self.fields()[index] = value;
        Ok(())
    }
}

pub mod alphabeta {
    use super::{Depth, PLY};
    use crate::eval::Score;

    /// Internal iterative reduction applies only above this depth.
    pub const IIR_DEPTH: Depth = 2 * PLY;
    /// Reverse futility pruning: its quadratic term starts at this depth, and is linear from this far
    /// past it.
    pub const CURVE_START: Depth = 2 * PLY;
    pub const CURVE_LENGTH: Depth = 8 * PLY;
    /// The size of beta at which its margin is unscaled, the unit of that size, and the cap on it.
    pub const USUAL_LEAD: Score = 150;
    pub const LEAD_UNIT: Score = 300;
    pub const MOST_LEAD: Score = 600;
    /// The cap on how many times a swing doubles or halves a futility or razoring margin.
    pub const MOST_DOUBLINGS: i32 = 3;
    /// The cap on the volatility extension. With the threat extension it stays under a ply.
    pub const MOST_SHIFT: Depth = 24;
    /// Reverse futility pruning fails soft: it returns beta, and the excess divided by this.
    pub const FUTILE_EXCESS_DIVISOR: Score = 4;
    /// The cap on the distance from the evaluation to alpha, for reductions and the deficit.
    pub const MOST_BELOW_ALPHA: Score = 300;
    /// Evaluation damping applies to at most this much gain.
    pub const MOST_SURPRISE: Score = 200;
    /// For the deficit, how far the best score is below alpha: the distance that adds none, the cap,
    /// and what is added before taking its logarithm.
    pub const USUAL_SHORTFALL: Score = 32;
    pub const MOST_SHORTFALL: Score = 500;
    pub const SHORTFALL_NOISE: Score = 8;
    /// The depth at which `lmr_gap` has not decayed, and the caps on depth and gap in its decay.
    pub const USUAL_GAP_DEPTH: Depth = 4 * PLY;
    pub const MOST_DECAY_DEPTH: Depth = 14 * PLY;
    pub const MOST_DECAYED_GAP: i32 = 320;
    /// How much shallower than the node an entry may be, and still start a singular search.
    pub const SINGULAR_ENTRY_SLACK: Depth = 3 * PLY;
    /// A singular search gets the node's depth divided by this.
    pub const SINGULAR_DEPTH_DIVISOR: Depth = 2;
    /// What every move costs, however it is extended, so that no line grows without end.
    pub const LEAST_MOVE_COST: Depth = 4;
    /// The moves of a list that are picked one by one before the rest are sorted.
    pub const PICKED_SINGLY: usize = 20;
    /// The most moves in all the rated lists that a worker keeps. It has a slot for a list for each
    /// so many of them. Both are powers of two.
    pub const MOST_KEPT_MOVES: usize = 1 << 21;
    pub const MOVES_PER_SLOT: usize = 32;
    /// The replacement priority that a proof has above its depth.
    pub const PROOF_PRIORITY: i32 = 8 * PLY;
}

/// For a search that looks for the cheapest proof.
pub mod proof_cost {
    use super::Params;
    use crate::eval::Score;

    /// No evaluation comes to this, and one of this size is halved.
    pub const CEILING: Score = 2200;
    /// The toll where the defender plays a four, whatever it faces.
    pub const COUNTER_FOUR_TOLL: Score = 10;
    /// The toll where it faces an open three, the threat of a four-three, or neither. Larger ones
    /// outrun what a move adds to the evaluation, so that scores sink with depth.
    pub const THREE_TOLL: Score = 15;
    pub const FOUR_THREE_TOLL: Score = 35;
    pub const QUIET_TOLL: Score = 55;

    impl Params {
        /// Won positions are full of fours that matter, and the solver calls the prover itself.
        pub fn for_proofs(self) -> Self {
            Self {
                futility_per_ply: 70,
                lmr_base: -20,
                lmr_less_four: -20,
                attack_share: 0,
                refute_share: 0,
                ..self
            }
        }
    }
}

pub mod correction {
    /// Correction history: the 64ths of the mean error that are added, for the last move, and for the one before.
    pub const WEIGHTS: [i32; 2] = [27, 21];
    /// How far a search moves the mean, in 1024ths, and how much more for each ply of its depth up
    /// to a limit.
    pub const RATE_BASE: i32 = 100;
    pub const RATE_PER_PLY: i32 = 28;
    pub const MOST_PLIES: i32 = 12;
    /// A larger error counts as this.
    pub const MOST_ERROR: i32 = 256;
}

pub mod root {
    /// The first iteration that has an aspiration window.
    pub const FIRST_ASPIRATION_DEPTH: u32 = 4;
    /// What the window's width is multiplied by after each failure.
    pub const ASPIRATION_GROWTH: i32 = 2;
    /// The root's margin for policy pruning, as a multiple of other nodes'.
    pub const POLICY_MARGIN_FACTOR: i32 = 2;
    /// A decided score is polished for this many more iterations, for a faster win or a slower
    /// loss.
    pub const ITERATIONS_AFTER_DECIDED: u32 = 4;
    /// A win is polished for longer, until the depth is its length or it has had this many nodes.
    pub const MOST_SHORTENING_NODES: u64 = 2_000_000;
    /// The most nodes for finding a win by fours again.
    pub const RECALL_NODES: u64 = 2000;
    /// An only move is searched for the nodes of a whole move divided by this, up to a limit.
    pub const FORCED_NODES_DIVISOR: u64 = 32;
    pub const MOST_FORCED_NODES: u64 = 20_000;
    /// The prover tries to refute this many of the best rated candidates.
    pub const REFUTED_AT_MOST: usize = 16;
    /// Whether a pass loses is tested with the nodes for refuting divided by this.
    pub const PASS_NODES_DIVISOR: u64 = 4;
    /// The most nodes that the prover's shares are taken from. Past this, a longer wait for the
    /// first iteration buys few more proofs.
    pub const MOST_PLANNED_NODES: u64 = 10_000_000;

    /// A guess at the nodes of a search to `depth`.
    pub fn nodes_for_depth(depth: u32) -> u64 {
        1000 << (depth / 2).min(15)
    }
}

pub mod clock {
    use std::time::Duration;

    /// Kept back from every limit for the pipe, the scheduler and the manager's own polling.
    pub const MARGIN: Duration = Duration::from_millis(20);
    /// The limit for a move divided by this is kept back too.
    pub const MARGIN_DIVISOR: u32 = 100;
    /// The part of the whole game's time that is never planned for. It is a little over the 5%
    /// that the manual promises, since a busy machine may take some.
    pub const UNTOUCHED_PER_MILLE: u32 = 55;
    /// The time that is set aside for each move still to come, besides the overhead.
    pub const LEAST_MOVE: Duration = Duration::from_micros(250);
    /// Overhead comes in bursts, so this many times its mean is set aside.
    pub const OVERHEAD_FACTOR: u32 = 3;
    /// This many times the longest recent stall is set aside, up to the game's time over the divisor.
    pub const STALL_FACTOR: u32 = 3;
    pub const STALLS_DIVISOR: u32 = 8;
    /// Time is set aside for at most this many moves, which fill a 20x20 board.
    pub const MOST_MOVES_TO_COME: u32 = 200;
    /// Renju is drawn with this many cells left, though not by every manager.
    pub const RENJU_CELLS_LEFT: u32 = 25;
    /// The spare time is shared among at least this many moves.
    pub const FEWEST_MOVES_AHEAD: u32 = 4;
    /// The number of moves that share it stops growing at this many stones.
    pub const GROWTH_STONES: u32 = 250;
    /// The time for "move at once": enough to see simple tactics.
    pub const INSTANT: Duration = Duration::from_millis(2);
    /// The part of the increment that an ordinary move uses.
    pub const INCREMENT_PERCENT: u32 = 75;
    /// A rough speed, for planning work that is counted in nodes. Deadlines never rely on it.
    pub const NODES_PER_MS: u64 = 1000;

    /// No iteration begins past this part of the usual time, times the factors below. They follow
    /// how much a deeper search was found to gain, and were then tuned by games.
    pub const EARLY: f64 = 1.15;
    /// The factor's logarithm falls with each iteration for which the best move has stood...
    pub const PER_STABLE: f64 = 0.175;
    pub const MOST_STABLE: u32 = 8;
    /// ...and rises with each point that the score has dropped...
    pub const PER_DROP: f64 = 0.011;
    pub const MOST_DROP: i32 = 100;
    /// ...and with each logit of either side's lead, since the game is then likely to end soon.
    pub const PER_LEAD: f64 = 0.15;
    pub const MOST_LEAD: i32 = 500;
    /// The best move's share of the nodes is taken from the base and raised to the power, so a
    /// move with no close second takes about a fifth of the time.
    pub const NODE_SHARE_BASE: f64 = 1.05;
    pub const NODE_SHARE_POWER: f64 = 0.6;
}
