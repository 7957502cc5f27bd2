//! Every tuned number of the search.
//!
//! Depths are in [`PLY`]s, margins in score points, and ratings in 64ths of a logit.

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
    /// Half the width of the first window around the last iteration's score.
    aspiration = 30 in 4..=400, step 10;

    /// Reverse futility: how far above beta the evaluation must be, and how much more for each ply.
    futility_base = 10 in -200..=600, step 25;
    futility_per_ply = 49 in 0..=400, step 12;
    /// Added when the mover must first answer a threat.
    futility_threatened = 125 in -200..=600, step 30;
    /// Razoring: how far below alpha the evaluation must be, and how much more for each ply.
    razor_base = 128 in -200..=1000, step 30;
    razor_per_ply = 92 in 0..=1000, step 25;

    /// Move-count pruning: the moves tried at no depth, and the more for each ply, in 16ths.
    count_base = 24 in 0..=400, step 12;
    count_per_ply = 24 in 0..=200, step 6;
    /// Policy pruning: the rating below the best at which moves are dropped, and the more for each ply.
    gap_base = 152 in 0..=2000, step 25;
    gap_per_ply = 52 in 0..=400, step 8;

    /// What the forced block of a four gives back of the ply that the four cost.
    block_refund = 25 in -64..=60, step 10;
    /// What the answer to an open three or a four-three gets back.
    defence_refund = 39 in -64..=60, step 10;
    /// Taken off a node for which the table has no move.
    unknown_reduction = 60 in 0..=192, step 16;

    /// Late moves: the reduction for each unit of log(depth) x log(move number)...
    late_reduction = 35 in 0..=128, step 6;
    /// ...and for each logit that the move is rated below the best.
    gap_reduction = 36 in 0..=128, step 6;
    base_reduction = 4 in -128..=192, step 16;
    /// More where a cut-off is expected, and less on the principal variation.
    cut_reduction = 68 in -64..=192, step 16;
    pv_relief = 81 in -64..=192, step 16;
    /// Less for a three, and for a four.
    three_relief = 46 in -128..=192, step 16;
    four_relief = -29 in -128..=192, step 16;

    /// Singular extension: the least depth, the margin for each ply in 16ths, and the extension.
    singular_depth = 613 in 128..=6400, step 48;
    singular_margin = 110 in 0..=640, step 24;
    singular_extension = 56 in 0..=64, step 10;

    /// The rating that a perfect history adds.
    history_weight = 120 in 0..=640, step 20;
    history_per_ply = 120 in 1..=2000, step 40;

    /// The most fours in a row that a leaf tries.
    leaf_fours = 10 in 0..=40, step 2;

    /// The prover's part of a move's nodes, in thousandths: for our own win, and to refute our moves.
    attack_share = 20 in 0..=300, step 10;
    refute_share = 30 in 0..=300, step 10;

    /// A move's usual time is the clock divided by this.
    moves_ahead = 13 in 6..=60, step 2;
    /// The most that one move may take, as a percentage of the usual time.
    stretch = 350 in 100..=600, step 40;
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
