//! What each decision under an opening rule is worth, by searches made there and then.
//!
//! Which searches are needed does not depend on their results, so a first pass only counts them, to
//! share out the time.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use rand::Rng;

use super::{
    negamax::{Negamax, Scores, Valued},
    prepared::{Fourth, Scored},
};
use crate::{
    engine::{Balancer, Engine, params::opening::values::LEAST_TIME},
    eval::Score,
    rules::{
        Board, Point,
        opening::{Action, OpeningPhase},
    },
    search::{Clock, Limits},
};

/// With under three stones renju has too many positions to search.
struct BuiltInTable;

impl Scores for BuiltInTable {
    fn fifths(&mut self, board: &Board, _: usize) -> Option<Vec<Scored>> {
        Fourth::after(board.moves()).pop().map(|it| it.fifths)
    }

    fn moves(&mut self, _: &Board) -> Option<Vec<Scored>> {
        None
    }

    fn score(&mut self, _: &Board) -> Option<Score> {
        None
    }

    fn weighs(&self, board: &Board, point: Point) -> bool {
        Fourth::any_after(&[board.moves(), &[point]].concat())
    }
}

struct Searches<'a> {
    /// Until it is given one, it only notes what it is asked.
    engine: Option<(&'a mut Engine, Limits)>,
    /// By the stones and the number of lines.
    found: HashMap<(Vec<Point>, usize), Option<Vec<Scored>>>,
    /// How many moves are listed, where any may be played.
    listed: usize,
    /// How many fifth moves are looked for, so that one search serves every number of offers.
    fifths: usize,
}

impl Searches<'_> {
    fn lines(&mut self, board: &Board, count: usize) -> Option<Vec<Scored>> {
        let found = self.found.entry((board.moves().into(), count)).or_default();
        let (engine, limits) = self.engine.as_mut()?;
        let search = || {
            engine.new_game();
            engine.search_fifths(board, count, &[], limits)
        };
        Some(found.get_or_insert_with(search).clone())
    }
}

impl Scores for Searches<'_> {
    fn fifths(&mut self, board: &Board, _: usize) -> Option<Vec<Scored>> {
        self.lines(board, self.fifths)
    }

    fn moves(&mut self, board: &Board) -> Option<Vec<Scored>> {
        self.lines(board, self.listed)
    }

    fn score(&mut self, board: &Board) -> Option<Score> {
        Some(self.lines(board, 1)?.first()?.score)
    }
}

impl Engine {
    /// The choices that are open, the best first. A clock in `limits` is for them all, and any other
    /// limit for each search. Stones that are to be placed for balance go `near` a cell.
    pub fn value_decisions(
        &mut self,
        phase: &OpeningPhase,
        near: Option<Point>,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Valued>> {
        phase
            .step()
            .context("the opening is over, so leave out --opening")?;
        let placed = phase.stones_for_balance();
        ensure!(
            near.is_none() || placed.is_some(),
            "--near is for stones that are placed for balance"
        );
        let mut valued = Vec::new();
        let has_others = placed.is_none() || phase.may_swap();
        let limits = share(limits, u32::from(placed.is_some()) + u32::from(has_others));
        if has_others {
            valued = self.by_the_rule(phase, &limits);
        }
        if let Some(count) = placed {
            let placements = self.even_placements(phase.board(), count, near, &limits, rng)?;
            let placements = placements.iter();
            valued.extend(placements.map(|(cells, score)| Valued::placement(phase, cells, *score)));
        }
        ensure!(!limits.stop.is_raised(), "interrupted");
        valued.sort_by_key(|it| -it.score);
        Ok(valued)
    }

    fn by_the_rule(&mut self, phase: &OpeningPhase, limits: &Limits) -> Vec<Valued> {
        let stones = phase.board().moves().len();
        if stones < 3 && phase.rule().is_for_renju() {
            return Negamax::new(&mut BuiltInTable).ranked(phase);
        }
        let mut history = phase.history().iter();
        let due = if history.any(|it| matches!(it, Action::Declare(_))) {
            phase.offers_due()
        } else {
            phase.offers_due().min(Fourth::FIFTHS)
        };
        let mut searches = Searches {
            engine: None,
            found: HashMap::new(),
            listed: limits.lines,
            fifths: if stones == 4 {
                due.max(limits.lines)
            } else {
                due
            },
        };
        Negamax::new(&mut searches).ranked(phase);
        let count = searches.found.len() + phase.offers().len();
        searches.engine = Some((self, share(limits, count.max(1) as u32)));
        Negamax::new(&mut searches).ranked(phase)
    }

    /// Ways to place `count` stones, each with the score of a fresh search.
    fn even_placements(
        &mut self,
        board: &Board,
        count: usize,
        near: Option<Point>,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<(Vec<Point>, Score)>> {
        let around = near
            .or(board.moves().last().copied())
            .unwrap_or(board.size().centre());
        ensure!(
            board.size().contains(around),
            "{around} is off the {} board",
            board.size()
        );
        let each = share(limits, limits.lines as u32);
        let mut placements: Vec<(Vec<Point>, Score)> = Vec::new();
        for _ in 0..limits.lines {
            let half = share(&each, 2);
            let (cells, _) = Balancer::within(self, &half.running(), board)
                .add_stones(board, count, around, rng)?;
            let mut after = board.clone();
            cells.iter().try_for_each(|&it| after.play(it).map(drop))?;
            self.new_game();
            let score = self.search(&after, &half.with_lines(1))?.score();
            if placements.iter().all(|it| it.0 != cells) {
                placements.push((cells, score));
            }
        }
        Ok(placements)
    }
}

/// The limits for one of so many equal parts of the work.
fn share(limits: &Limits, parts: u32) -> Limits {
    let turn = limits.clock.turn.map(|time| (time / parts).max(LEAST_TIME));
    Limits {
        clock: turn.map(Clock::per_move).unwrap_or_default(),
        ..limits.clone()
    }
}
