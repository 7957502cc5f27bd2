//! Finds stones that leave the game even, for swap openings and for matches.

use std::{collections::HashSet, time::Instant};

use anyhow::Result;
use rand::{Rng, seq::SliceRandom};

use super::Engine;
use crate::{
    eval::Score,
    rules::{Board, Point},
    search::{
        Limits,
        clock::{Budget, NODES_PER_MS},
    },
    stop::Stop,
};

/// The nodes of a first look at an option. Each later round spends three times as many.
const FIRST_LOOK: u64 = 300;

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

    /// Spends what one move would under `limits`.
    pub fn within(engine: &'a mut Engine, limits: &Limits) -> Self {
        const MOST_NODES: u64 = 30_000_000;
        let budget = limits.clock.budget(&engine.options.params);
        let left = |budget: Budget| budget.expected().saturating_sub(limits.started.elapsed());
        let by_time = budget.map(|budget| left(budget).as_millis() as u64 * NODES_PER_MS / 2);
        let nodes = limits
            .nodes
            .into_iter()
            .chain(by_time)
            .fold(MOST_NODES, u64::min);
        Self {
            engine,
            nodes,
            deadline: budget.map(|budget| limits.started + budget.most),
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
        near.truncate(49);

        // Rounds cost about the same: each keeps a third of the options and looks three times as hard.
        let (mut rounds, mut count_of_options) = (1, 3);
        while count_of_options < 243
            && 3 * count_of_options * FIRST_LOOK * (rounds + 1) <= self.nodes
        {
            (rounds, count_of_options) = (rounds + 1, count_of_options * 3);
        }
        let mut seen = HashSet::new();
        let options = (0..count_of_options * 20).filter_map(|_| {
            let moves = near.partial_shuffle(rng, count).0.to_vec();
            let mut after = board.clone();
            let goes_on = moves.len() == count
                && seen.insert(moves.clone())
                && moves
                    .iter()
                    .all(|&point| matches!(after.play(point), Ok(None)));
            goes_on.then_some((Score::MAX, moves, after))
        });
        let mut options: Vec<_> = options.take(count_of_options as usize).collect();
        anyhow::ensure!(
            !options.is_empty(),
            "there is no room for {count} more stones"
        );

        while !self.is_out_of_time() {
            let nodes = (self.nodes / rounds / options.len() as u64).max(FIRST_LOOK);
            let looked = options
                .iter_mut()
                .map_while(|option| self.score(&option.2, nodes).map(|score| option.0 = score));
            let looked = looked.count().max(1);
            options[..looked].sort_by_key(|option| option.0.abs_diff(self.target));
            if options.len() <= 3 {
                break;
            }
            options.truncate(options.len().div_ceil(3));
        }
        let (score, moves, _) = options.swap_remove(0);
        Ok((moves, score))
    }

    /// The score for the side to move, or `None` if time ran out first.
    fn score(&mut self, board: &Board, nodes: u64) -> Option<Score> {
        let limits = Limits {
            stop: self.stop.clone(),
            deadline: self.deadline,
            ..Limits::about(nodes)
        };
        let report = self.engine.search(board, &limits).ok()?;
        (!self.is_out_of_time()).then(|| report.score())
    }

    fn is_out_of_time(&self) -> bool {
        self.stop.is_raised()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }
}
