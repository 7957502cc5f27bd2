//! Where training games start.
//!
//! A match's openings must be even, which takes long searches. These need only be varied and not
//! already decided, so each stone is the first random one that a glance finds fair.

use anyhow::{Context, Result};
use rand::{Rng, seq::IndexedRandom};

use super::params::openings::*;
use crate::{
    engine::Engine,
    eval::Score,
    rules::{Board, Point, Rule, Size},
    search::Limits,
};

/// Openings begun afresh before giving up.
const ATTEMPTS: usize = 1000;

/// Where the stones of an opening go.
struct Plan {
    around: Point,
    /// For each stone, how far from `around` it may lie.
    spreads: Vec<u8>,
}

impl Plan {
    fn random(size: Size, rng: &mut impl Rng) -> Self {
        let anywhere = Point::new(
            rng.random_range(0..size.width()) as u8,
            rng.random_range(0..size.height()) as u8,
        );
        let (around, stones) = match rng.random_range(0..10) {
            // Renju's: the centre, its 3x3, its 5x5, and two more stones.
            0 => {
                return Self {
                    around: size.centre(),
                    spreads: vec![0, 1, 2, 3, 4],
                };
            }
            // Swap2's.
            1 | 2 => (anywhere, if rng.random() { 3 } else { 5 }),
            // Gomocup's, some of which are long.
            3 | 4 => (anywhere, rng.random_range(9..=16)),
            _ => (anywhere, rng.random_range(2..=8)),
        };
        let spread = rng.random_range(2..=4) + u8::from(stones > 8);
        Self {
            around,
            spreads: vec![spread; stones.min(size.area() / 5)],
        }
    }

    /// One try, which gives nothing if the stones end up unfair.
    fn attempt(&self, engine: &mut Engine, mut board: Board, rng: &mut impl Rng) -> Option<Board> {
        let mut imbalance = 0;
        for (stone, &spread) in self.spreads.iter().enumerate() {
            let near: Vec<Point> = board
                .empty_points()
                .filter(|point| point.distance(self.around) <= spread)
                .collect();
            let tries = if stone + 1 == self.spreads.len() {
                LAST_TRIES
            } else {
                TRIES
            };
            let mut fairest: Option<(Score, Board)> = None;
            for &point in near.choose_multiple(rng, tries) {
                let mut after = board.clone();
                if !matches!(after.play(point), Ok(None)) {
                    continue;
                }
                let score = engine
                    .search(&after, &Limits::about(GLANCE_NODES))
                    .ok()?
                    .score()
                    .abs();
                if fairest.as_ref().is_none_or(|(least, _)| score < *least) {
                    fairest = Some((score, after));
                }
                if score <= FAIR {
                    break;
                }
            }
            (imbalance, board) = fairest?;
        }
        (imbalance <= FAIR).then_some(board)
    }
}

/// Starts a new game on `engine`, and returns the board after its opening.
pub fn make(engine: &mut Engine, size: Size, rule: Rule, rng: &mut impl Rng) -> Result<Board> {
    engine.new_game();
    (0..ATTEMPTS)
        .find_map(|_| Plan::random(size, rng).attempt(engine, Board::new(size, rule), rng))
        .with_context(|| format!("found no balanced opening on {size}"))
}
