//! The attacker's turn: which move to prove, and when to give it up for another.
//!
//! The playing engine picks each attack. Its *value* is the engine's score, less a little for each
//! ply from the root, so that a line must gain ground to keep it. The search stays with an attack
//! until a defence holds its value below the *floor*: the next best attack's value, here or further
//! up, less a margin. And each time that the work on a position has grown fourfold, the engine
//! thinks about it again, for longer. The tree keeps what was done for an attack that is left, in
//! case the others are worse.

use super::{
    Advice, Halt, Run,
    journal::Choice,
    task::{FAILED, NO_FLOOR, Outcome, Scope, Task},
    tree::{Attack, Defence, Trial},
};
use crate::{
    eval::{Evaluator, Score},
    prover::Reach,
    rules::{Board, Point, repeated_moves},
    search::{Limits, score, wins},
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
    fn new(point: Point, value: Score) -> Self {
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
        self.value > MOST_SCORE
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
                score: trial.value + delay(task),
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
        let hint = task
            .hint
            .filter(|&hint| earlier.is_none() && self.lemmas().is_quiet(hint));
        if let Some(point) = hint.and_then(|hint| self.lemmas().steps.get(hint).play) {
            let mut trial = Trial::new(point, MOST_SCORE);
            let floor = task.floor.max(HINT_FLOOR - delay(task));
            let allowance = task.most_nodes / NODES_PER_HINT_WORK;
            let outcome = self.try_attack(board, &mut trial, allowance, Task { floor, ..task });
            trial.defence.into_iter().for_each(|it| self.release(it));
            match outcome {
                Outcome::Won(_) => return Some(outcome),
                _ if self.is_over(task) => return Some(Outcome::Stopped),
                _ => (),
            }
        }
        // A search further up has often found the win already, and only its proof is wanted.
        let known = wins::recall(&mut self.worker(board).position, self.solver.transpositions);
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
            let value = score - delay(task);
            node.trials.push(Trial {
                work,
                ..Trial::new(point, value)
            });
            (node.rest, node.effort) = (Some(value), LEAST_NODES.max(work * NODES_PER_WORK));
        }
        None
    }

    /// Adds the best move of those not yet tried. The lower its score, the larger its proof will
    /// be, and so the longer it is worth looking for a better one.
    fn add_trial(&self, board: &Board, node: &mut Attack, task: Task) {
        let tried = Vec::from_iter(node.trials.iter().map(|trial| trial.point));
        if !tried.is_empty() {
            node.effort = node.effort.max(LEAST_NODES);
        }
        let mut may_ask = tried.is_empty();
        let best = loop {
            let best = self.best_move(board, &tried, node.effort);
            let wanted = best.map_or(0, |(_, score)| nodes_to_choose(score).min(task.most_nodes));
            if node.effort >= wanted || self.is_stopped() {
                break best;
            }
            if std::mem::take(&mut may_ask)
                && let Some((_, own_score)) = best
                && let Some(Advice { point, score }) = (self.adviser)(board)
            {
                let score = capped(score.unwrap_or(own_score));
                // It stands for a search of that length, and a proved move is never thought over.
                node.effort = if score::is_win(score) {
                    MOST_NODES
                } else {
                    wanted
                };
                break Some((point, score));
            }
            node.effort = wanted.min(EFFORT_GROWTH * node.effort);
        };
        let best = best.map(|(point, score)| Trial::new(point, score - delay(task)));
        task.scope.count_choice();
        node.rest = Some(best.as_ref().map_or(FAILED, |trial| trial.value));
        node.trials.extend(best);
    }

    /// Chooses anew, with more nodes, among the moves that no defence has brought down.
    fn think_again(&self, board: &Board, node: &mut Attack, task: Task) {
        node.effort *= EFFORT_GROWTH;
        let fallen = node.trials.iter().filter(|trial| trial.has_fallen);
        let mut left_out = Vec::from_iter(fallen.map(|trial| trial.point));
        let current = node.trials[0].point;
        if let Some((point, score)) = self.best_move(board, &left_out, node.effort) {
            let value = score - delay(task);
            node.rest = Some(value);
            for trial in node.trials.iter_mut().filter(|trial| !trial.has_fallen) {
                trial.value = trial.value.min(value);
            }
            match node.trials.iter_mut().find(|trial| trial.point == point) {
                Some(trial) => trial.value = value,
                None => node.trials.push(Trial::new(point, value)),
            }
            // The attack under way needs a score from as deep a search, to be compared with that.
            if point != current && !node.trials[0].has_fallen {
                left_out = board.empty_points().filter(|&it| it != current).collect();
                let own = self.best_move(board, &left_out, node.effort / 2);
                node.trials[0].value = own.map_or(FAILED, |(_, own)| own.min(score) - delay(task));
            }
        }
    }

    /// The engine's best move and its score, unless all but those `left_out` lose.
    pub(super) fn best_move(
        &self,
        board: &Board,
        left_out: &[Point],
        nodes: u64,
    ) -> Option<(Point, Score)> {
        // A winning move's score rises with depth, so a search of one line favours whichever move
        // it took up first. A choice that matters compares several at the same depth.
        let lines = (nodes / NODES_PER_LINE).clamp(1, MOST_LINES) as usize;
        let mut limits = Limits {
            blocked: left_out.to_vec(),
            blocks_are_strict: true,
            ..Limits::default()
                .with_nodes(nodes)
                .with_lines(lines)
                .for_analysis()
        };
        let centre = board.size().centre();
        if board.moves().is_empty()
            && left_out.is_empty()
            && board.empty_points().any(|it| it == centre)
        {
            // First moves score much alike, and this one has the fewest distinct replies.
            limits
                .blocked
                .extend(board.empty_points().filter(|&it| it != centre));
        } else if lines > 1 {
            limits.blocked.extend(repeated_moves(board, left_out));
        }
        let report = self.search(board, &limits);
        let point = report.best();
        let score = capped(report.score());
        (!score::is_loss(score) && !left_out.contains(&point)).then_some((point, score))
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

fn capped(score: Score) -> Score {
    if score::is_win(score) {
        score
    } else {
        score.min(MOST_SCORE)
    }
}

/// What a score loses by being this far from the root.
fn delay(task: Task) -> Score {
    SCORE_PER_PLY * task.line.len() as Score
}

/// The nodes that a choice deserves, if it has this score. Halving the score makes a proof about
/// eight times as large.
fn nodes_to_choose(score: Score) -> u64 {
    if score::is_win(score) {
        0
    } else {
        LEAST_NODES * (MOST_SCORE as u64).pow(3) / (score.max(1) as u64).pow(3)
    }
}
