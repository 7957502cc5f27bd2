//! What each decision under an opening rule is worth to the player who must make it.
//!
//! This is negamax over the rule's own steps, between *seats* and not colours, so swaps and
//! declarations need no arithmetic of their own. Its leaves are searches. Which of those are needed
//! does not depend on their results, so a first pass only counts them, to share out the time.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use rand::Rng;

use super::{
    prepared::{Fifth, Fourth},
    ring,
};
use crate::{
    engine::{Balancer, Engine, params::opening::values::*},
    eval::{MAX_EVALUATION, Score},
    rules::{
        Board, Point, images,
        opening::{Action, Detour, OpeningPhase, OpeningRule, Task, Zone},
        repeated_moves,
    },
    search::{Clock, Limits},
};

/// A choice, with its score for the player who makes it.
pub struct Valued {
    pub actions: Vec<Action>,
    pub score: Score,
    /// For an offer or a fifth stone: black's score after it, which the rule may not let it keep.
    pub own_score: Option<Score>,
}

impl Valued {
    fn new(action: Action, score: Score) -> Self {
        Self {
            actions: vec![action],
            score,
            own_score: None,
        }
    }
}

/// A position's best moves for the side to move, no two of them symmetric, the best first.
type Lines<'a> = &'a mut dyn FnMut(&Board, usize) -> Vec<Fifth>;

struct Valuer<'a> {
    lines: Lines<'a>,
    /// How many moves are listed, where any may be played.
    listed: usize,
    /// How many fifth moves are looked for.
    fifths: usize,
    /// With under three stones there are too many positions to search.
    uses_table: bool,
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
        let step = phase
            .step()
            .context("the opening is over, so leave out --opening")?;
        let is_swap = matches!(phase.rule(), OpeningRule::Swap | OpeningRule::Swap2);
        let only_places = is_swap && step.task != Task::PlayOn;
        let adds = step.detour == Some(Detour::AddTwo);
        ensure!(
            near.is_none() || only_places || adds,
            "--near is for stones that are placed for balance"
        );
        let mut valued = Vec::new();
        let limits = share(limits, 1 + u32::from(adds));
        if !only_places {
            valued = self.by_the_rule(phase, &limits);
        }
        if only_places || adds {
            let detour = step.detour.map(Action::Take);
            for (cells, score) in self.even_placements(phase.board(), adds, near, &limits, rng)? {
                let actions = detour
                    .into_iter()
                    .chain(cells.into_iter().map(Action::Cell));
                // The opponent will take the better side.
                let score = -score.abs().min(MAX_EVALUATION);
                valued.push(Valued {
                    actions: actions.collect(),
                    score,
                    own_score: None,
                });
            }
        }
        ensure!(!limits.stop.is_raised(), "interrupted");
        valued.sort_by_key(|it| -it.score);
        Ok(valued)
    }

    fn by_the_rule(&mut self, phase: &OpeningPhase, limits: &Limits) -> Vec<Valued> {
        let stones = phase.board().moves().len();
        let is_declared = phase
            .history()
            .iter()
            .any(|it| matches!(it, Action::Declare(_)));
        let due = phase.offers_due().min(if is_declared {
            usize::MAX
        } else {
            Fourth::FIFTHS
        });
        let rank = |lines: Lines| {
            let mut valuer = Valuer {
                lines,
                listed: limits.lines,
                fifths: if stones == 4 {
                    due.max(limits.lines)
                } else {
                    due
                },
                uses_table: stones < 3 && phase.rule().is_for_renju(),
            };
            valuer.ranked(phase)
        };
        let mut found: HashMap<(Vec<Point>, usize), Option<Vec<Fifth>>> = HashMap::new();
        rank(&mut |board, count| {
            found.insert((board.moves().into(), count), None);
            vec![Fifth {
                point: board.size().centre(),
                score: 0,
            }]
        });
        let limits = share(limits, found.len().max(1) as u32);
        rank(&mut |board, count| {
            let lines = found.entry((board.moves().into(), count)).or_default();
            let search = || {
                self.new_game();
                self.search_fifths(board, count, &[], &limits)
            };
            lines.get_or_insert_with(search).clone()
        })
    }

    /// Ways to make the stones up to three or five, each with the score of a fresh search.
    fn even_placements(
        &mut self,
        board: &Board,
        adds: bool,
        near: Option<Point>,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<(Vec<Point>, Score)>> {
        let stones = board.moves().len();
        let count = if stones < 3 && !adds { 3 } else { 5 } - stones;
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

impl Valuer<'_> {
    /// Never empty, while the opening goes on.
    fn ranked(&mut self, phase: &OpeningPhase) -> Vec<Valued> {
        let step = phase.step().expect("the opening goes on");
        let mut valued = self.own_task(phase, step.task);
        if phase.may_swap() && step.task == Task::PlayOn {
            valued.push(Valued::new(Action::Swap, -valued[0].score));
        } else if phase.may_swap() {
            valued.extend(self.after(phase, Action::Swap));
        }
        if step.detour == Some(Detour::OfferTen) {
            valued.extend(self.after(phase, Action::Take(Detour::OfferTen)));
        }
        valued.sort_by_key(|it| -it.score);
        valued
    }

    fn after(&mut self, phase: &OpeningPhase, action: Action) -> Option<Valued> {
        let mut next = phase.clone();
        next.act(action).ok()?;
        let score = match next.seat_to_act() {
            None => -self.score(next.board()),
            seat if seat == phase.seat_to_act() => self.ranked(&next).first()?.score,
            _ => -self.ranked(&next).first()?.score,
        };
        Some(Valued::new(action, score))
    }

    /// For the side to move.
    fn score(&mut self, board: &Board) -> Score {
        (self.lines)(board, 1)[0].score
    }

    /// For white, after black's stone.
    fn score_after(&mut self, board: &Board, point: Point) -> Score {
        let mut after = board.clone();
        after.play(point).expect("the rule has checked the offer");
        self.score(&after)
    }

    fn fifth_moves(&mut self, board: &Board) -> Vec<Fifth> {
        let prepared = self.uses_table.then(|| Fourth::after(board.moves()).pop());
        prepared
            .flatten()
            .map_or_else(|| (self.lines)(board, self.fifths), |it| it.fifths)
    }

    fn own_task(&mut self, phase: &OpeningPhase, task: Task) -> Vec<Valued> {
        let board = phase.board();
        let stones = board.moves().len();
        let is_for_renju = phase.rule().is_for_renju();
        let actions: Vec<Action> = match task {
            Task::Declare => (1..=phase.offers_due().min(Fourth::FIFTHS))
                .map(Action::Declare)
                .collect(),
            Task::Offer => return self.offers(phase),
            Task::Keep => {
                let kept = |&point: &Point| {
                    Valued::new(Action::Cell(point), self.score_after(board, point))
                };
                return phase.offers().iter().map(kept).collect();
            }
            Task::Place(zone) if is_for_renju && stones == 4 => {
                let fifths = self.fifth_moves(board).into_iter();
                // The opponent will take the better side.
                let placed = |Fifth { point, score }| Valued {
                    own_score: Some(score),
                    ..Valued::new(Action::Cell(point), -score.abs())
                };
                return fifths
                    .filter(|it| zone.contains(board.size(), it.point))
                    .map(placed)
                    .collect();
            }
            Task::Place(zone) if stones < 4 => self
                .places(board, zone, is_for_renju)
                .into_iter()
                .map(Action::Cell)
                .collect(),
            Task::Place(_) | Task::PlayOn => {
                let lines = (self.lines)(board, self.listed).into_iter();
                return lines
                    .map(|it| Valued::new(Action::Cell(it.point), it.score))
                    .collect();
            }
        };
        actions
            .into_iter()
            .filter_map(|action| self.after(phase, action))
            .collect()
    }

    /// White keeps the worst offer, so no offer is worth more than the worst of the best set that
    /// can still be made.
    fn offers(&mut self, phase: &OpeningPhase) -> Vec<Valued> {
        let (board, made) = (phase.board(), phase.offers());
        let twins: Vec<Point> = made.iter().flat_map(|&it| images(board, it)).collect();
        let mut fifths = self.fifth_moves(board);
        fifths.retain(|it| !twins.contains(&it.point));
        let last = fifths
            .get(phase.offers_due() - made.len() - 1)
            .or(fifths.last())
            .map(|it| it.score);
        let made = made.iter().map(|&point| -self.score_after(board, point));
        let worst = made.chain(last).min().unwrap_or_default();
        let offered = |Fifth { point, score }| Valued {
            own_score: Some(score),
            ..Valued::new(Action::Cell(point), score.min(worst))
        };
        fifths.into_iter().map(offered).collect()
    }

    /// The cells that are weighed for one of the first four stones, no two of them symmetric.
    fn places(&self, board: &Board, zone: Zone, is_for_renju: bool) -> Vec<Point> {
        if let Zone::Outside(reach) = zone {
            return ring(board, reach);
        }
        let (size, stones) = (board.size(), board.moves());
        let prepared = self.uses_table.then(|| Fourth::after(stones));
        let reach = if is_for_renju {
            FOURTH_REACH
        } else {
            SECOND_REACH
        };
        let is_weighed = |point: &Point| match &prepared {
            Some(fourths) => fourths.iter().any(|it| it.stones[stones.len()] == *point),
            None => point.distance(size.centre()) <= reach,
        };
        let (mut cells, others): (Vec<Point>, Vec<Point>) = board
            .empty_points()
            .partition(|it| zone.contains(size, *it) && is_weighed(it));
        let repeated = repeated_moves(board, &others);
        cells.retain(|it| !repeated.contains(it));
        cells
    }
}
