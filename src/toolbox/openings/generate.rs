//! Makes one balanced opening: a few random stones, and a last one chosen to even the game.

use rand::{Rng, seq::IndexedRandom};

use super::Opening;
use crate::{
    eval::Score,
    rules::{Board, Point, Rule, Size},
    search::{Balancer, Engine, Limits},
};

const STONES: std::ops::RangeInclusive<usize> = 3..=8;

pub struct Generator {
    pub size: Size,
    pub rule: Rule,
    /// The nodes for choosing the last stone, and again for judging the result.
    pub nodes: u64,
    /// How many stones, or else a random number.
    pub stones: Option<usize>,
    /// The furthest from even that the score may be.
    pub within: Score,
}

impl Generator {
    /// The score within which an opening is fair enough for a match: 57% for the better side.
    pub const MATCH_BALANCE: Score = 60;

    /// One try, which gives nothing if the stones could not be balanced.
    pub fn attempt(&self, engine: &mut Engine, rng: &mut impl Rng) -> Option<Opening> {
        engine.new_game();
        let around = *self.size.points().collect::<Vec<_>>().choose(rng)?;
        let spread = rng.random_range(2..=4);
        let near: Vec<Point> = self.size.points().filter(|point| point.distance(around) <= spread).collect();
        let stones = self.stones.unwrap_or_else(|| rng.random_range(STONES));
        let mut moves: Vec<Point> = near.choose_multiple(rng, stones - 1).copied().collect();

        let board = Board::with_moves(self.size, self.rule, &moves).ok()?;
        let (last, first_opinion) =
            Balancer::with_nodes(engine, self.nodes).add_stones(&board, 1, around, rng).ok()?;
        moves.extend(last);
        let board = Board::with_moves(self.size, self.rule, &moves).ok()?;
        let is_fair = |score: Score| score.abs() <= self.within;
        (is_fair(first_opinion / 2)
            && is_fair(engine.search(&board, &Limits::about(self.nodes)).ok()?.score()))
        .then_some(moves)
    }
}
