//! Finds stones that leave the game even, for opening rules and for matches.

use std::collections::HashSet;

use anyhow::Result;
use rand::{Rng, seq::SliceRandom};
use web_time::Instant;

use super::{Engine, params::balance::*};
use crate::{
    eval::{MAX_EVALUATION, Score},
    rules::{Board, Point},
    search::{Budget, Limits, Line, NODES_PER_MS, Report},
    support::stop::Stop,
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
    /// The nodes of all its looks.
    spent: u64,
}

impl Placement {
    /// `None` if a move cannot be played, or ends the game.
    fn new(board: &Board, moves: Vec<Point>) -> Option<Self> {
        let mut after = board.clone();
        let goes_on = moves
            .iter()
            .all(|&point| matches!(after.play(point), Ok(None)));
        goes_on.then_some(Self {
            moves,
            after,
            score: Score::MAX,
        })
    }
}

impl Engine {
    /// Finds `count` moves near the last stone that leave the mover a score close to `target`. They
    /// are the report's one line. Its score is never a proof, since the moves are not the best.
    ///
    /// The closest of many noisy scores is closer than its position is. So the score is that of a
    /// fresh search, and if that is far off, the next best placements get one too.
    pub(crate) fn balance(
        &mut self,
        board: &Board,
        count: usize,
        target: Score,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Report> {
        let limits = limits.running();
        let last = board.moves().last().copied();
        // The balancer's scores are for whoever moves after the stones.
        let sign = if count % 2 == 1 { -1 } else { 1 };
        let mut balancer = Balancer::within(self, &limits, board).aiming_at(sign * target);
        let deadline = balancer.deadline;
        balancer.deadline =
            deadline.map(|end| end - end.saturating_duration_since(limits.start()) / 2);
        let around = last.unwrap_or(board.size().centre());
        let ranked = balancer.ranked(board, count, around, rng)?;
        let Balancer {
            nodes, mut spent, ..
        } = balancer;

        let effort = if limits.is_repeatable() {
            Limits {
                nodes: limits.nodes,
                depth: limits.depth,
                ..Limits::default().for_analysis()
            }
        } else {
            Limits::about((nodes / FINALISTS as u64).max(FIRST_LOOK))
        };
        let mut best: Option<(Line, u32)> = None;
        let miss = |line: &Line| line.score.abs_diff(target);
        for (rank, Placement { moves, after, .. }) in (0..MOST_CHECKED).zip(ranked) {
            if rank >= FINALISTS && best.as_ref().is_some_and(|(it, _)| miss(it) < FAR_OFF) {
                break;
            }
            // One that is stopped already is still owed a score.
            let check = if limits.stop.is_raised() {
                Limits::about(FIRST_LOOK)
            } else {
                Limits {
                    deadline,
                    stop: limits.stop.clone(),
                    ..effort.clone()
                }
            };
            self.forget();
            self.new_game();
            let report = self.play_on(&after, &check, &mut |_| ())?;
            spent += report.nodes;
            let score = sign * report.score().clamp(-MAX_EVALUATION, MAX_EVALUATION);
            let line = Line { score, moves };
            let is_cut_short =
                limits.stop.is_raised() || deadline.is_some_and(|end| Instant::now() >= end);
            let is_close = miss(&line) <= CLOSE_ENOUGH;
            if best
                .as_ref()
                .is_none_or(|(best, _)| !is_cut_short && miss(&line) < miss(best))
            {
                best = Some((line, report.depth));
            }
            if is_close || is_cut_short {
                break;
            }
        }
        let (line, depth) = best.expect("there is a finalist");
        Ok(Report {
            lines: vec![line],
            refuted: Vec::new(),
            sample: Vec::new(),
            depth,
            nodes: spent,
            time: limits.start().elapsed(),
        })
    }
}

/// About how many nodes one move on `board` can be sure to have under `limits`.
pub fn affordable_nodes(engine: &Engine, limits: &Limits, board: &Board) -> u64 {
    let budget = limits.clock.budget(&engine.options.params, board);
    let left = |budget: Budget| budget.expected().saturating_sub(limits.start().elapsed());
    let by_time = budget.map(|budget| left(budget).as_millis() as u64 * NODES_PER_MS / 2);
    let nodes = limits.nodes.into_iter().chain(by_time);
    nodes.fold(MOST_NODES, u64::min)
}

impl<'a> Balancer<'a> {
    pub fn with_nodes(engine: &'a mut Engine, nodes: u64) -> Self {
        Self {
            engine,
            nodes,
            deadline: None,
            stop: Stop::default(),
            target: 0,
            spent: 0,
        }
    }

    /// Spends what one move would under `limits`, on `board`.
    pub fn within(engine: &'a mut Engine, limits: &Limits, board: &Board) -> Self {
        let budget = limits.clock.budget(&engine.options.params, board);
        let out_of_time = budget.map(|budget| limits.start() + budget.most);
        Self {
            nodes: affordable_nodes(engine, limits, board),
            engine,
            deadline: out_of_time.into_iter().chain(limits.deadline).min(),
            stop: limits.stop.clone(),
            target: 0,
            spent: 0,
        }
    }

    /// Where stones are added: near the last, or anywhere on an empty board.
    pub fn usual_place(board: &Board, rng: &mut impl Rng) -> Point {
        let anywhere = Point::new(
            rng.random_range(0..board.size().width()) as u8,
            rng.random_range(0..board.size().height()) as u8,
        );
        board.moves().last().copied().unwrap_or(anywhere)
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
        let Placement { moves, score, .. } = self.ranked(board, count, around, rng)?.swap_remove(0);
        Ok((moves, score))
    }

    /// Placements by the round that they got to, and then by their scores. There is at least one.
    fn ranked(
        &mut self,
        board: &Board,
        count: usize,
        around: Point,
        rng: &mut impl Rng,
    ) -> Result<Vec<Placement>> {
        let mut near: Vec<Point> = board.empty_points().collect();
        near.sort_by_key(|point| point.distance(around));
        near.truncate(NEAREST_CELLS);

        // Rounds cost about the same: each keeps a third of the placements and looks three times as
        // hard.
        let mut rounds = 1;
        let mut wanted = 3;
        while wanted < MOST_PLACEMENTS && 3 * wanted * FIRST_LOOK * (rounds + 1) <= self.nodes {
            (rounds, wanted) = (rounds + 1, wanted * 3);
        }
        let mut seen = HashSet::new();
        let placements = (0..wanted * 20).filter_map(|_| {
            let moves = near.partial_shuffle(rng, count).0.to_vec();
            let is_new = moves.len() == count && seen.insert(moves.clone());
            Placement::new(board, moves).filter(|_| is_new)
        });
        let placements: Vec<_> = placements.take(wanted as usize).collect();
        anyhow::ensure!(
            !placements.is_empty(),
            "there is no room for {count} more stones"
        );
        Ok(self.narrow(placements, rounds))
    }

    /// The one of `moves` that leaves the score closest to even.
    pub fn choose_among(&mut self, board: &Board, moves: &[Point]) -> Result<Point> {
        let placements = moves.iter().map(|&at| Placement::new(board, vec![at]));
        let mut placements: Vec<_> = placements.flatten().collect();
        if let Some(deadline) = self.deadline.take() {
            // On a busy machine the time may end in the first round. The choice must still be a
            // reasoned one, so every move gets a glance whatever the clock says.
            self.compare(&mut placements, GLANCE);
            self.deadline = Some(deadline);
            let nodes = self.nodes / EARLY_LOOK_DIVISOR / placements.len().max(1) as u64;
            self.compare(&mut placements, nodes.max(FIRST_LOOK));
        }
        Ok(match placements.len() {
            0 => anyhow::bail!("there is no move to choose"),
            1 => placements[0].moves[0],
            count => self.narrow(placements, u64::from((count - 1).ilog(3)) + 1)[0].moves[0],
        })
    }

    /// The placements, the best first, when each round looks again at the best third of the last.
    fn narrow(&mut self, mut placements: Vec<Placement>, rounds: u64) -> Vec<Placement> {
        let mut kept = placements.len();
        while !self.is_out_of_time() {
            let nodes = (self.nodes / rounds / kept as u64).max(FIRST_LOOK);
            self.compare(&mut placements[..kept], nodes);
            if kept <= FINALISTS {
                break;
            }
            kept = kept.div_ceil(3);
        }
        placements
    }

    /// Looks at the placements in order while there is time, and sorts those that it has seen.
    fn compare(&mut self, placements: &mut [Placement], nodes: u64) {
        let looked = placements.iter_mut().map_while(|placement| {
            self.score(&placement.after, nodes)
                .map(|score| placement.score = score)
        });
        let looked = looked.count();
        placements[..looked].sort_by_key(|placement| placement.score.abs_diff(self.target));
    }

    /// The score for the side to move, or `None` if time ran out first.
    fn score(&mut self, board: &Board, nodes: u64) -> Option<Score> {
        let limits = Limits {
            stop: self.stop.clone(),
            deadline: self.deadline,
            ..Limits::about(nodes)
        };
        let report = self.engine.play_on(board, &limits, &mut |_| ()).ok()?;
        self.spent += report.nodes;
        (!self.is_out_of_time()).then(|| report.score())
    }

    fn is_out_of_time(&self) -> bool {
        self.stop.is_raised()
            || self
                .deadline
                .is_some_and(|deadline| Instant::now() >= deadline)
    }
}
