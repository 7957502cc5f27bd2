//! The attacker's turn: which move to prove, and when to give it up for another.
//!
//! The playing engine picks each attack. Its *value* is the engine's score, less the tolls on the
//! way from the root, so that a line must gain ground to keep it. The search stays with an attack
//! until a defence holds its value below the *floor*: the next best attack's value, here or further
//! up, less a margin. And each time that the work on a position has grown fourfold, the engine
//! thinks about it again, for longer. The tree keeps what was done for an attack that is left, in
//! case the others are worse.

use super::{
    Halt, Run,
    choice::capped,
    journal::Choice,
    task::{FAILED, NO_FLOOR, Outcome, Scope, Task},
    tree::{Attack, Defence, Trial},
};
use crate::{
    eval::{Evaluator, Score},
    prover::Reach,
    rules::{Board, Point},
    search::{ProofCost, wins},
    solver::params::full::*,
};

impl Attack {
    /// What one takes at most, without the defences below it.
    pub const BYTES: usize = size_of::<Self>() + 4 * size_of::<Trial>();

    pub fn into_defences(self) -> impl Iterator<Item = Defence> {
        self.trials.into_iter().filter_map(|trial| trial.defence)
    }

    /// The work that may still go into it before the engine thinks again.
    fn allowance(&self) -> u64 {
        let work: u64 = self.trials.iter().map(|trial| trial.work).sum();
        match self.effort {
            MOST_NODES.. => u64::MAX,
            effort => (EFFORT_GROWTH * effort / NODES_PER_WORK).saturating_sub(work),
        }
    }
}

impl Trial {
    pub fn new(point: Point, value: Score) -> Self {
        Self {
            point,
            value,
            has_fallen: false,
            work: 0,
            defence: None,
        }
    }

    /// Whether the engine has seen its five. Then no defence is a reason to leave it.
    fn is_seen_to_win(&self) -> bool {
        self.value > ProofCost::CEILING
    }

    /// What the work already done adds to its value, when it is compared with another attack.
    fn loyalty(&self) -> Score {
        LOYALTY_PER_DOUBLING * (1 + self.work).ilog2() as Score
    }
}

impl<E: Evaluator> Run<'_, E> {
    pub(super) fn attack(&self, board: &Board, node: &mut Attack, task: Task) -> Outcome {
        if let Some(step) = self.lemmas_mut().recall(board) {
            return Outcome::Won(step);
        }
        if node.rest.is_none()
            && let Some(outcome) = self.first_look(board, node, task)
        {
            return outcome;
        }
        while !self.is_over(task) {
            let rest = node.rest.unwrap_or(FAILED);
            let value = (node.trials.iter()).fold(rest, |value, trial| value.max(trial.value));
            if value < task.floor {
                return Outcome::Below(value);
            }
            let appeal = |it: &Trial| {
                if it.value < task.floor {
                    FAILED
                } else {
                    it.value + it.loyalty()
                }
            };
            node.trials.sort_by_key(|trial| -appeal(trial));
            let [best, second] = [0, 1].map(|place| node.trials.get(place).map_or(FAILED, appeal));
            let allowance = if task.is_undivided {
                u64::MAX
            } else {
                node.allowance()
            };
            if rest > best {
                self.add_trial(board, node, task);
                continue;
            } else if allowance == 0 {
                self.think_again(board, node, task);
                continue;
            }
            let most_nodes = node.effort.clamp(ALWAYS_AFFORDED_NODES, FIRST_CHOICE_NODES);
            let trial = &mut node.trials[0];
            let floor = if task.is_undivided || trial.is_seen_to_win() {
                NO_FLOOR
            } else {
                (second.max(rest) - MARGIN - trial.loyalty()).max(task.floor)
            };
            let choice = Choice {
                point: trial.point,
                score: trial.value + task.delay(),
                work: trial.work,
            };
            let written = self.lemmas_mut().record_choice(board, choice);
            written.unwrap_or_else(|error| self.stop_for(Halt::Journal(error)));
            match self.try_attack(
                board,
                trial,
                allowance,
                Task {
                    floor,
                    hint: None,
                    most_nodes,
                    ..task
                },
            ) {
                Outcome::Won(step) => return Outcome::Won(step),
                Outcome::Below(value) => (trial.value, trial.has_fallen) = (value, true),
                Outcome::Stopped => (),
            }
        }
        Outcome::Stopped
    }

    /// Tries what needs no choice of a move: the hint, and threats.
    fn first_look(&self, board: &Board, node: &mut Attack, task: Task) -> Option<Outcome> {
        if board.is_full() {
            return Some(Outcome::Below(FAILED));
        }
        let earlier = self.lemmas().earlier_choice(board);
        // A search further up has often found the win already, and only its proof is wanted.
        let known = wins::recall(&mut self.worker(board).position, self.solver.transpositions);
        let is_open = earlier.is_none() && known.is_none();
        let hint = (task.hint).filter(|&hint| is_open && self.lemmas().is_quiet(hint));
        if let Some(point) = hint.and_then(|hint| self.lemmas().steps.get(hint).play) {
            let mut trial = Trial::new(point, ProofCost::CEILING);
            let floor = task.floor.max(HINT_FLOOR - task.delay());
            let allowance = task.most_nodes / NODES_PER_HINT_WORK;
            let copying = Task {
                floor,
                is_copy: true,
                ..task
            };
            let outcome = self.try_attack(board, &mut trial, allowance, copying);
            trial.defence.into_iter().for_each(|it| self.release(it));
            match outcome {
                Outcome::Won(_) => return Some(outcome),
                _ if self.is_over(task) => return Some(Outcome::Stopped),
                _ => (),
            }
        }
        if known.is_none() {
            let by_threats =
                self.threats(&mut self.worker(board), Reach::Builders, FIRST_LOOK_NODES);
            if let Some(step) = by_threats {
                self.record(board, step, false);
                return Some(Outcome::Won(step));
            }
        }
        node.rest = Some(Score::MAX);
        node.effort = known.map_or(LEAST_NODES, |_| KNOWN_NODES);
        if let Some(Choice { point, score, work }) = earlier {
            let value = capped(score) - task.delay();
            node.trials.push(Trial {
                work,
                ..Trial::new(point, value)
            });
            (node.rest, node.effort) = (Some(value), LEAST_NODES.max(work * NODES_PER_WORK));
        }
        None
    }

    fn try_attack(&self, board: &Board, trial: &mut Trial, allowance: u64, task: Task) -> Outcome {
        let mut next = board.clone();
        let scope = &Scope::new(Some(task.scope), allowance);
        let line = &[task.line, &[trial.point.into()]].concat();
        let outcome = match next.play(trial.point) {
            Ok(None) => self.defend(
                &next,
                Some(trial.point),
                &mut trial.defence,
                Task {
                    line,
                    scope,
                    ..task
                },
            ),
            Ok(Some(end)) if end.winner() == Some(board.to_move()) => {
                Outcome::Won(self.step_of(Some(trial.point), Vec::new()))
            }
            _ => Outcome::Below(FAILED),
        };
        trial.work += scope.work();
        if let Outcome::Won(step) = outcome {
            self.record(board, step, true);
        }
        outcome
    }
}
