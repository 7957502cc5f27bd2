//! Asking the playing engine for an attack, with as many nodes as the choice deserves.

use super::{
    Advice, Run,
    task::{FAILED, Task},
    tree::{Attack, Trial},
};
use crate::{
    eval::{Evaluator, Score},
    rules::{Board, Point, repeated_moves},
    search::{Limits, ProofCost, score},
    solver::params::full::*,
};

impl<E: Evaluator> Run<'_, E> {
    /// Adds the best move of those not yet tried. The lower its score, the larger its proof will
    /// be, and so the longer it is worth looking for a better one.
    pub(super) fn add_trial(&self, board: &Board, node: &mut Attack, task: Task) {
        let tried = Vec::from_iter(node.trials.iter().map(|trial| trial.point));
        if !tried.is_empty() {
            node.effort = node.effort.max(LEAST_NODES);
        }
        let mut may_ask = tried.is_empty();
        let best = loop {
            let best = self.best_move(board, &tried, node.effort);
            let wanted = best.map_or(0, |(_, score)| nodes_to_choose(score, task));
            if node.effort >= wanted || self.is_stopped() {
                break best;
            }
            if std::mem::take(&mut may_ask)
                && let Some((_, own_score)) = best
                && let Some(Advice { point, score }) = (self.adviser)(board)
            {
                let score = match score {
                    Some(score) if score::is_win(score) => score,
                    Some(evaluation) => ProofCost::of_evaluation(evaluation),
                    None => own_score,
                };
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
        let best = best.map(|(point, score)| Trial::new(point, score - task.delay()));
        task.scope.count_choice();
        node.rest = Some(best.as_ref().map_or(FAILED, |trial| trial.value));
        node.trials.extend(best);
    }

    /// Chooses anew, with more nodes, among the moves that no defence has brought down.
    pub(super) fn think_again(&self, board: &Board, node: &mut Attack, task: Task) {
        node.effort *= EFFORT_GROWTH;
        let fallen = node.trials.iter().filter(|trial| trial.has_fallen);
        let mut left_out = Vec::from_iter(fallen.map(|trial| trial.point));
        let current = node.trials[0].point;
        if let Some((point, score)) = self.best_move(board, &left_out, node.effort) {
            let value = score - task.delay();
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
                node.trials[0].value = own.map_or(FAILED, |(_, own)| own.min(score) - task.delay());
            }
        }
    }

    /// The engine's best move and its score, unless all but those `left_out` lose.
    fn best_move(&self, board: &Board, left_out: &[Point], nodes: u64) -> Option<(Point, Score)> {
        let limits = Limits {
            blocked: [left_out, &needless_moves(board, left_out, nodes)].concat(),
            blocks_are_strict: true,
            proof_cost: Some(ProofCost::for_attacker(board.to_move())),
            ..Limits::default().with_nodes(nodes).for_analysis()
        };
        let report = self.search(board, &limits);
        let point = report.best();
        let score = capped(report.score());
        (!score::is_loss(score) && !left_out.contains(&point)).then_some((point, score))
    }
}

/// The moves that a choice of so many `nodes` need not look at, besides those `left_out`.
fn needless_moves(board: &Board, left_out: &[Point], nodes: u64) -> Vec<Point> {
    if board.empty_points().count() == board.size().area() {
        // First moves score much alike, and the centre has the fewest distinct replies. So
        // however hard it turns out, no other is tried.
        let centre = board.size().centre();
        board.empty_points().filter(|&it| it != centre).collect()
    } else if nodes > MOST_NODES_WITH_IMAGES {
        repeated_moves(board, left_out)
    } else {
        Vec::new()
    }
}

/// Keeps any score but a win's from being taken for one.
pub fn capped(score: Score) -> Score {
    if score::is_win(score) {
        score
    } else {
        score.min(ProofCost::CEILING)
    }
}

/// The nodes that a choice deserves, if it has this score. That is in proportion to the proof that
/// is to be expected, unless the attack that led here is about to be given up.
fn nodes_to_choose(score: Score, task: Task) -> u64 {
    let most = if score::is_win(score) {
        0
    } else if score - task.delay() + HOPELESS_MARGIN < task.floor {
        HOPELESS_NODES
    } else if task.is_copy {
        COPY_NODES
    } else {
        u64::MAX
    };
    let doublings = f64::from(EASY_SCORE - score) / f64::from(SCORE_PER_DOUBLING);
    let deserved = (LEAST_NODES as f64 * doublings.exp2()) as u64;
    deserved.min(most).min(task.most_nodes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rule, Size};

    fn looked_at(board: &Board, nodes: u64) -> Vec<Point> {
        let needless = needless_moves(board, &[], nodes);
        let others = board.empty_points().filter(|it| !needless.contains(it));
        others.collect()
    }

    #[test]
    fn a_proof_opens_in_the_centre_and_a_long_choice_skips_mirror_images() {
        let mut board = Board::new(Size::STANDARD, Rule::Freestyle);
        let centre = board.size().centre();
        assert_eq!(looked_at(&board, LEAST_NODES), [centre]);
        assert_eq!(looked_at(&board, MOST_NODES), [centre]);

        board.play(centre).unwrap();
        assert_eq!(looked_at(&board, LEAST_NODES).len(), 224);
        // An eighth of the board, with its edges: 8 + 7 + ... + 1 cells, less the centre.
        assert_eq!(looked_at(&board, MOST_NODES).len(), 35);
    }
}
