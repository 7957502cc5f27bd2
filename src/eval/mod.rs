//! Evaluators: how good a position is, and which moves are worth trying first.

mod classic;
pub mod lanes;
pub mod layout;
mod linear;
pub mod network;
mod network_v1;
mod swing;
#[cfg(test)]
mod tests;
mod weights;

use std::{fmt, str::FromStr};

use anyhow::anyhow;
pub use classic::Classic;
pub use linear::{Linear, LinearWeights};
pub use network::{Network, NetworkWeights};
pub use network_v1::{NetworkV1, NetworkV1Weights};
pub use swing::{Estimate, Swing};
pub use weights::{StoredNetwork, Weights};

use crate::patterns::{Cell, MAX_PLY, Position, RetracedMove};

/// The worth of a position to the side to move: [`SCORE_PER_LOGIT`] times the log-odds of winning.
pub type Score = i32;
pub const SCORE_PER_LOGIT: Score = 200;
/// No evaluation goes beyond this. Larger scores are forced wins.
pub const MAX_EVALUATION: Score = 6000;
/// Move ratings are this many times the logarithm of the move's chance to be best, plus a constant.
pub const RATING_PER_LOGIT: i32 = 64;

/// A move with its rating, in one word that sorts by rating and then by cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Zeroable)]
pub struct Rated(i32);

impl Rated {
    pub const ABOVE_ALL: Self = Self(i32::MAX);

    /// Ratings are kept in 16 bits.
    pub fn new(cell: Cell, rating: i32) -> Self {
        Self(rating << 16 | i32::from(cell.0))
    }

    pub fn cell(self) -> Cell {
        Cell(self.0 as u16)
    }

    pub fn rating(self) -> i32 {
        self.0 >> 16
    }

    pub fn plus(self, bonus: i32) -> Self {
        Self(self.0 + (bonus << 16))
    }

    /// The greatest of the `moves` that are less than this, of which there must be one. Those that
    /// are not wrap round to the largest distances, so that one pass without a branch finds it.
    #[inline(always)]
    pub fn best_below(self, moves: &[Self]) -> Self {
        let top = self.0.wrapping_sub(1);
        let distance = |rated: &Self| top.wrapping_sub(rated.0) as u32;
        let least = moves.iter().map(distance).fold(u32::MAX, u32::min);
        Self(top.wrapping_sub(least as i32))
    }

    /// Where the greatest stands. Both passes are free of branches, so that they vectorise.
    #[inline(always)]
    pub fn place_of_best(moves: &[Self]) -> Option<usize> {
        let best = moves.iter().fold(i32::MIN, |best, rated| best.max(rated.0));
        let place = (0..moves.len() as u32)
            .zip(moves)
            .fold(0, |place, (i, rated)| {
                place | if rated.0 == best { i } else { 0 }
            });
        (!moves.is_empty()).then_some(place as usize)
    }
}

/// An evaluator is never told of makes and undos. When asked for a value it catches up from
/// [`Position::retrace`], so positions that are never evaluated cost it nothing.
pub trait Evaluator: Send {
    /// Starts from a freshly loaded position.
    fn load(&mut self, position: &Position);

    fn evaluate(&mut self, position: &mut Position) -> Score;

    /// The evaluation with its swing, which is the usual one unless the evaluator knows better.
    fn estimate(&mut self, position: &mut Position) -> Estimate {
        Estimate {
            score: self.evaluate(position),
            swing: Swing::default(),
        }
    }

    /// Gives each move its rating.
    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]);

    /// Improves the best of the moves' ratings at a further cost, if it has a way to, and may
    /// reorder the moves.
    fn refine(&mut self, _position: &mut Position, _moves: &mut [Rated]) {}

    /// The chance that the game ends in a draw, if it can tell.
    fn draw_chance(&mut self, _position: &mut Position) -> Option<f32> {
        None
    }
}

impl Evaluator for Box<dyn Evaluator> {
    fn load(&mut self, position: &Position) {
        (**self).load(position);
    }

    fn evaluate(&mut self, position: &mut Position) -> Score {
        (**self).evaluate(position)
    }

    fn estimate(&mut self, position: &mut Position) -> Estimate {
        (**self).estimate(position)
    }

    fn rate(&mut self, position: &mut Position, moves: &mut [Rated]) {
        (**self).rate(position, moves);
    }

    fn refine(&mut self, position: &mut Position, moves: &mut [Rated]) {
        (**self).refine(position, moves);
    }

    fn draw_chance(&mut self, position: &mut Position) -> Option<f32> {
        (**self).draw_chance(position)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum EvaluatorKind {
    Classic,
    Linear,
    #[default]
    Network,
}

impl EvaluatorKind {
    pub const ALL: [Self; 3] = [Self::Classic, Self::Linear, Self::Network];
}

impl fmt::Display for EvaluatorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["classic", "linear", "network"][*self as usize])
    }
}

impl FromStr for EvaluatorKind {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let named = Self::ALL
            .into_iter()
            .find(|kind| kind.to_string().eq_ignore_ascii_case(text));
        named.ok_or_else(|| anyhow!("the evaluators are classic, linear and network"))
    }
}

/// An evaluator's running sums, one for each ply of the current line.
struct AccumulatorStack<T> {
    sums: Vec<T>,
    /// The position that each belongs to.
    hashes: [u64; MAX_PLY + 1],
}

impl<T: Copy + bytemuck::Zeroable> AccumulatorStack<T> {
    fn new() -> Self {
        Self {
            sums: vec![T::zeroed(); MAX_PLY + 1],
            hashes: [0; MAX_PLY + 1],
        }
    }

    fn load(&mut self, sums: T) {
        self.hashes.fill(0);
        self.sums[0] = sums;
    }

    /// The sums of `position`. `update` applies each move since the last ply whose sums are known.
    #[inline(always)]
    fn catch_up(
        &mut self,
        position: &mut Position,
        mut update: impl FnMut(&mut T, RetracedMove),
    ) -> &T {
        let known = (1..position.ply() + 1)
            .rev()
            .find(|&ply| self.hashes[ply] == position.hash_at(ply));
        position.retrace(
            known.unwrap_or(0),
            #[inline(always)]
            |step| {
                self.hashes[step.ply] = step.hash();
                self.sums[step.ply] = self.sums[step.ply - 1];
                if step.played() != Cell::NONE {
                    update(&mut self.sums[step.ply], step);
                }
            },
        );
        &self.sums[position.ply()]
    }
}
