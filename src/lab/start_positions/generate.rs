//! Makes balanced openings: a few random stones, and a last one chosen to even the game.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Mutex,
};

use anyhow::{Result, ensure};
use rand::{Rng, seq::IndexedRandom};

use super::{StartPosition, list::canonical};
use crate::{
    engine::{Balancer, Engine},
    eval::Score,
    rules::{Board, Point, Rule, Size},
    search::Limits,
    support::{jobs, stop::Stop},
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
    pub fn attempt(&self, engine: &mut Engine, rng: &mut impl Rng) -> Option<StartPosition> {
        engine.new_game();
        let around = *self.size.points().collect::<Vec<_>>().choose(rng)?;
        let spread = rng.random_range(2..=4);
        let near: Vec<Point> = self
            .size
            .points()
            .filter(|point| point.distance(around) <= spread)
            .collect();
        let stones = self.stones.unwrap_or_else(|| rng.random_range(STONES));
        let mut moves: Vec<Point> = near.choose_multiple(rng, stones - 1).copied().collect();

        let board = Board::with_moves(self.size, self.rule, &moves).ok()?;
        let (last, first_opinion) = Balancer::with_nodes(engine, self.nodes)
            .add_stones(&board, 1, around, rng)
            .ok()?;
        moves.extend(last);
        let board = Board::with_moves(self.size, self.rule, &moves).ok()?;
        let is_fair = |score: Score| score.abs() <= self.within;
        if !is_fair(first_opinion / 2) {
            return None;
        }
        // The tables hold the very noise for which the last stone was picked.
        engine.forget();
        engine.new_game();
        let limits = Limits::default().with_nodes(self.nodes).for_analysis();
        is_fair(engine.search(&board, &limits).ok()?.score()).then_some(moves)
    }

    /// Makes `count` openings, no two alike under any symmetry. The result depends only on the
    /// seed. `progress` hears how many there are so far.
    pub fn make(
        &self,
        count: usize,
        seed: u64,
        workers: usize,
        stop: &Stop,
        progress: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<StartPosition>> {
        /// Small boards have few balanced positions, and the search for more must end.
        const TRIES_EACH: usize = 50;
        let Self { size, rule, .. } = *self;
        let mut openings = Vec::new();
        let mut seen = HashSet::new();
        let mut tried = 0;
        while openings.len() < count {
            ensure!(
                tried < TRIES_EACH * count.max(10),
                "found only {} balanced {rule} openings on {size}",
                openings.len()
            );
            let batch = tried..tried + count - openings.len();
            tried = batch.end;
            let made = Mutex::new(BTreeMap::new());
            jobs::share_out(workers, stop, batch, Engine::default, |engine, index| {
                if let Some(opening) = self.attempt(engine, &mut jobs::rng(seed, index as u64)) {
                    let mut made = made.lock().expect("a worker panicked");
                    made.insert(index, opening);
                    progress(openings.len() + made.len());
                }
                Ok(())
            })?;
            ensure!(!stop.is_raised(), "interrupted");
            let made = made.into_inner().expect("a worker panicked").into_values();
            openings.extend(made.filter(|opening| seen.insert(canonical(size, opening))));
            progress(openings.len());
        }
        Ok(openings)
    }
}
