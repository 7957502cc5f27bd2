//! How far to trust an evaluation.

use std::ops::RangeInclusive;

use super::Score;

/// How far a search is expected to raise an evaluation, and how far to lower it.
///
/// A mover with many threats in hand has a high rise, and one who faces them a high fall. Each is
/// a level: 0 stands for [`Swing::USUAL`] points on average, and two levels double that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Swing {
    pub rise: i32,
    pub fall: i32,
}

impl Swing {
    pub const USUAL: Score = 80;
    pub const LEVELS_PER_DOUBLING: i32 = 2;
    pub const LEVELS: RangeInclusive<i32> = -4..=3;
}

/// What an evaluator makes of a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    pub score: Score,
    pub swing: Swing,
}
