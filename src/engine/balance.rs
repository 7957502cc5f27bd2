//! Finds stones that leave the game even, for swap openings and for matches.

use std::collections::HashSet;

use anyhow::Result;
use rand::{Rng, seq::SliceRandom};
use web_time::Instant;

use super::{Engine, params::balance::*};
use crate::{
    eval::Score,
    rules::{Board, Point},
    search::{Budget, Limits, NODES_PER_MS},
    stop::Stop,
};

/// One way to place the stones.
struct Placement {
    moves: Vec<Point>,
    after: Board,
    /// By the latest look at it.
    score: Score,
}

pub struct Balancer<'a> {
    engine: &'a mut Engine,
    /// About how many nodes to spend in all.
    nodes: u64,
    deadline: Option<Instant>,
    stop: Stop,
    /// The score that counts as even.
    target: Score,
}

impl<'a> Balancer<'a> {
    pub fn with_nodes(engine: &'a mut Engine, nodes: u64) -> Self {
        Self {
            engine,
            nodes,
            deadline: None,
            stop: Stop::default(),
            target: 0,
        }
    }

    /// Spends what one move would under `limits`, on `board`.
    pub fn within(engine: &'a mut Engine, limits: &Limits, board: &Board) -> Self {
        let started = limits.start();
        let budget = limits.clock.budget(&engine.options.params, board);
        let left = |budget: Budget| budget.expected().saturating_sub(started.elapsed());
        let by_time = budget.map(|budget| left(budget).as_millis() as u64 * NODES_PER_MS / 2);
        let nodes = limits
            .nodes
            .into_iter()
            .chain(by_time)
            .fold(MOST_NODES, u64::min);
        Self {
            engine,
            nodes,
            deadline: budget.map(|budget| started + budget.most),
            stop: limits.stop.clone(),
            target: 0,
        }
    }

    pub fn aiming_at(self, target: Score) -> Self {
        Self { target, ..self }
    }

    /// Chooses `count` further moves near `around` that leave the score closest to even, and
    /// returns them with that score. It fails only if the board has no room for them.
    pub fn add_stones(
        &mut self,
        board: &Board,
        count: usize,
        around: Point,
        rng: &mut impl Rng,
    ) -> Result<(Vec<Point>, Score)> {
        let mut near: Vec<Point> = board.empty_points().collect();
        near.sort_by_key(|point| point.distance(around));
        near.truncate(NEAREST_CELLS);

        // Rounds cost about the same: each keeps a third of the placements and looks three times as
        // hard.
        let (mut rounds, mut wanted) = (1, 3);
        while wanted < MOST_PLACEMENTS && 3 * wanted * FIRST_LOOK * (rounds + 1) <= self.nodes {
            (rounds, wanted) = (rounds + 1, wanted * 3);
        }
        let mut seen = HashSet::new();
        let placements = (0..wanted * 20).filter_map(|_| {
            let moves = near.partial_shuffle(rng, count).0.to_vec();
            let mut after = board.clone();
            let goes_on = moves.len() == count
                && seen.insert(moves.clone())
                && moves
                    .iter()
                    .all(|&point| matches!(after.play(point), Ok(None)));
            goes_on.then_some(Placement {
                moves,
                after,
                score: Score::MAX,
            })
        });
        let mut placements: Vec<_> = placements.take(wanted as usize).collect();
        anyhow::ensure!(
            !placements.is_empty(),
            "there is no room for {count} more stones"
        );

        while !self.is_out_of_time() {
            let nodes = (self.nodes / rounds / placements.len() as u64).max(FIRST_LOOK);
            let looked = placements.iter_mut().map_while(|placement| {
                self.score(&placement.after, nodes)
                    .map(|score| placement.score = score)
            });
            let looked = looked.count().max(1);
            placements[..looked].sort_by_key(|placement| placement.score.abs_diff(self.target));
            if placements.len() <= 3 {
                break;
            }
            placements.truncate(placements.len().div_ceil(3));
        }
        let Placement { moves, score, .. } = placements.swap_remove(0);
        Ok((moves, score))
    }

    /// The score for the side to move, or `None` if time ran out first.
    fn score(&mut self, board: &Board, nodes: u64) -> Option<Score> {
        let limits = Limits {
            stop: self.stop.clone(),
            deadline: self.deadline,
            ..Limits::about(nodes)
        };
        let report = self.engine.play_on(board, &limits, &mut |_| ()).ok()?;
        (!self.is_out_of_time()).then(|| report.score())
    }

    fn is_out_of_time(&self) -> bool {
        self.stop.is_raised()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }
}
