//! The engine's decisions under an opening rule.
//!
//! ```text
//! swap.rs       swap and swap2                 prepared.rs   renju's fourth and fifth moves
//! renju.rs      the four rules of renju        random.rs     decisions by chance
//! negamax.rs    scores, backed up by the rule  values.rs     each decision's worth, by searches
//! ```

mod negamax;
mod prepared;
mod random;
mod renju;
mod swap;
#[cfg(test)]
mod tests;
mod values;

use anyhow::{Context, Result};
pub use negamax::{Need, Negamax, Scores, Valued};
pub use prepared::{Fourth, Scored};
use rand::Rng;
pub use swap::Decision;

use super::{Balancer, Engine};
use crate::{
    eval::Score,
    rules::{
        Board, Point,
        opening::{Action, Detour, OpeningPhase, OpeningRule, Stage, Task, Zone},
        repeated_moves,
    },
    search::{Limits, score::WIN},
};

/// The sixth move is the first that renju's rules leave to its own colour.
const BEFORE_THE_SIXTH: usize = 5;

impl Engine {
    /// All that the seat to act has to do before the other acts.
    pub fn take_turn(
        &mut self,
        phase: &OpeningPhase,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        let limits = limits.running();
        whole_turn(phase, |phase, step| {
            if self.options.opens_at_random {
                self.decide_by_chance(phase, &limits, rng)
            } else {
                self.decide(phase, step, &limits, rng)
            }
        })
    }

    /// One action or more, of which the first is for `step`.
    fn decide(
        &mut self,
        phase: &OpeningPhase,
        step: Stage,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        use OpeningRule::*;
        let board = phase.board();
        let cell = |point| vec![Action::Cell(point)];
        match (phase.rule(), board.moves().len(), step.task) {
            (Swap | Swap2, ..) => self.swap_or_place(board, step, limits, rng),
            (Pro | LongPro, 0, _) => Ok(cell(board.size().centre())),
            (_, _, Task::Place(Zone::Outside(reach))) => Ok(cell(self.choose(
                board,
                &ring(board, reach),
                -WIN,
                limits,
            )?)),
            (Pro | LongPro, ..) | (_, BEFORE_THE_SIXTH, _) => self.move_or_swap(phase, limits),
            (_, _, Task::Keep) => {
                // The sixth move follows in the same turn.
                let limits = self.first_half(limits, board);
                Ok(cell(self.choose(board, phase.offers(), WIN, &limits)?))
            }
            (_, _, Task::Offer) => Ok(self.offer_or_swap(phase, limits)),
            (_, 4, Task::Place(zone)) => self.fifth_of_taraguchi(phase, zone, limits, rng),
            (_, 4, _) => self.declare(phase, limits),
            (Rif | Yamaguchi, 3, Task::Place(_)) => self.fourth_or_swap(phase, limits, rng),
            (Rif | Yamaguchi, ..) => renju::even_opening(phase, rng),
            (Soosorv8 | Taraguchi10, ..) => renju::towards_an_even_fifth(phase, rng),
        }
    }

    /// The sixth move is part of the game, and is searched unless chance swaps instead.
    fn decide_by_chance(
        &mut self,
        phase: &OpeningPhase,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        Ok(vec![match any_action(phase, rng)? {
            Action::Cell(_) if phase.board().moves().len() == BEFORE_THE_SIXTH => {
                Action::Cell(self.play_on(phase.board(), limits, &mut |_| ())?.best())
            }
            action => action,
        }])
    }

    fn swap_or_place(
        &mut self,
        board: &Board,
        step: Stage,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        // A person may have chosen to add two stones, and then asked the engine for them.
        if let ([_, _, last], Task::Place(_)) = (board.moves(), step.task) {
            let (added, _) =
                Balancer::within(self, limits, board).add_stones(board, 2, *last, rng)?;
            return Ok(added.into_iter().map(Action::Cell).collect());
        }
        let may_add = step.detour.is_some();
        Ok(match self.open(board, may_add, limits, rng)? {
            Decision::Swap => vec![Action::Swap],
            Decision::Place(points) => {
                let detour = (may_add && points.len() > 1).then_some(Action::Take(Detour::AddTwo));
                let cells = points.into_iter().map(Action::Cell);
                detour.into_iter().chain(cells).collect()
            }
        })
    }

    fn move_or_swap(&mut self, phase: &OpeningPhase, limits: &Limits) -> Result<Vec<Action>> {
        let limits = Limits {
            analysis: phase.may_swap(),
            ..limits.clone()
        };
        let report = self.play_on(phase.board(), &limits, &mut |_| ())?;
        Ok(vec![if phase.may_swap() && report.score() < 0 {
            Action::Swap
        } else {
            Action::Cell(report.best())
        }])
    }

    /// The one of `moves` after which the score is nearest to `target`, for the other colour.
    fn choose(
        &mut self,
        board: &Board,
        moves: &[Point],
        target: Score,
        limits: &Limits,
    ) -> Result<Point> {
        let balancer = Balancer::within(self, limits, board);
        balancer.aiming_at(target).choose_among(board, moves)
    }

    /// The same limits, but only until half of the turn's time has gone.
    fn first_half(&self, limits: &Limits, board: &Board) -> Limits {
        let budget = limits.clock.budget(&self.options.params, board);
        Limits {
            deadline: budget.map(|budget| limits.start() + budget.most / 2),
            ..limits.clone()
        }
    }
}

/// A legal turn that takes no search.
pub fn random_turn(phase: &OpeningPhase, rng: &mut impl Rng) -> Result<Vec<Action>> {
    whole_turn(phase, |phase, _| Ok(vec![any_action(phase, rng)?]))
}

fn any_action(phase: &OpeningPhase, rng: &mut impl Rng) -> Result<Action> {
    random::any_action(phase, rng).context("there is no legal choice")
}

/// Asks `decide` for actions until the other seat is to act.
fn whole_turn(
    phase: &OpeningPhase,
    mut decide: impl FnMut(&OpeningPhase, Stage) -> Result<Vec<Action>>,
) -> Result<Vec<Action>> {
    let mut after = phase.clone();
    while let Some(step) = after.step()
        && after.seat_to_act() == phase.seat_to_act()
    {
        let actions = decide(&after, step)?;
        anyhow::ensure!(!actions.is_empty(), "there is no legal choice");
        actions
            .into_iter()
            .try_for_each(|action| after.act(action))?;
    }
    Ok(after.history()[phase.history().len()..].to_vec())
}

/// The distinct empty cells just outside the central square. The search itself would pass over
/// most of them, as too far from the stones.
fn ring(board: &Board, reach: u8) -> Vec<Point> {
    let centre = board.size().centre();
    let repeated = repeated_moves(board, &[]);
    let cells = board.empty_points();
    cells
        .filter(|point| point.distance(centre) == reach + 1 && !repeated.contains(point))
        .collect()
}
