//! Answers, by threats alone, as many as it can of the replies to one move.
//!
//! The pass comes first, and then the stones from the weakest up. Each is tried against the
//! strategies that answered the others, and only then given to the prover.

use super::{Run, replay::Replay};
use crate::{
    eval::{Evaluator, Rated, Score},
    patterns::{Cell, Threat},
    proof::StepId,
    prover::Reach,
    rules::{Board, Move},
    search::{ProofCost, Worker},
    solver::params::full::*,
    support::control::NodeCounter,
};

#[derive(Default)]
pub struct Swept {
    pub answers: Vec<(Move, StepId)>,
    /// The rest, strongest first.
    pub hard: Vec<Move>,
    pub toll: Score,
}

impl<E: Evaluator> Run<'_, E> {
    /// The defender is to move, and has no five. `hint` is the step of the same attack in a
    /// position like this one.
    pub(super) fn sweep(&self, board: &Board, hint: Option<StepId>) -> Swept {
        let worker = &mut **self.worker(board);
        let mut waiting = replies(worker);
        let cost = ProofCost::for_attacker(!board.to_move());
        let mut swept = Swept {
            toll: cost.toll(&worker.position, Threat::Quiet),
            ..Swept::default()
        };
        let mut strategies: Vec<StepId> = Vec::new();
        let mut is_hopeful = true;
        while let Some(cell) = waiting.pop() {
            let reply = as_move(worker, cell);
            let suggested = hint.and_then(|hint| self.suggestion(hint, reply));
            let is_quiet = suggested.is_some_and(|step| self.lemmas().is_quiet(step));
            match reply {
                Move::Pass => worker.position.pass(),
                Move::Stone(_) => worker.position.make(cell),
            }
            let others = strategies
                .iter()
                .copied()
                .filter(|&it| Some(it) != suggested);
            let answer = self
                .first_that_wins(
                    worker,
                    suggested.filter(|_| !is_quiet).into_iter().chain(others),
                )
                .or_else(|| {
                    (is_hopeful && !is_quiet)
                        .then(|| self.threats(worker, Reach::Threes, SWEEP_NODES))?
                });
            worker.position.undo();

            let Some(answer) = answer else {
                // If a pass is not enough for threats, few stones will be.
                is_hopeful &= reply != Move::Pass;
                swept.hard.insert(0, reply);
                continue;
            };
            swept.answers.push((reply, answer));
            if !strategies.contains(&answer) && !waiting.is_empty() {
                strategies.push(answer);
                let mut counter = NodeCounter::new(&self.solver.control);
                let zone = Replay::new(&mut worker.position, &mut counter, &self.lemmas().steps)
                    .zone(answer);
                let is_idle = |cell: &mut Cell| zone.as_ref().is_some_and(|it| !it[cell.index()]);
                let idle = waiting.extract_if(.., is_idle);
                (swept.answers).extend(idle.map(|cell| (as_move(worker, cell), answer)));
            }
        }
        swept
    }

    /// The hint's own answer to a reply.
    pub(super) fn suggestion(&self, hint: StepId, reply: Move) -> Option<StepId> {
        let answer = {
            let lemmas = self.lemmas();
            let step = lemmas.steps.get(hint);
            reply.point().map_or(step.otherwise, |it| step.answer(it))?
        };
        self.as_hint(answer)
    }

    pub(super) fn as_hint(&self, step: StepId) -> Option<StepId> {
        if self.lemmas().steps.get(step).mirror.is_none() {
            return Some(step);
        }
        self.lemmas_mut().unmirrored(step, self.root.size())
    }

    fn first_that_wins(
        &self,
        worker: &mut Worker<E>,
        mut strategies: impl Iterator<Item = StepId>,
    ) -> Option<StepId> {
        let lemmas = self.lemmas();
        let mut counter = NodeCounter::new(&self.solver.control);
        strategies
            .find(|&it| Replay::new(&mut worker.position, &mut counter, &lemmas.steps).wins(it))
    }

    /// A win by threats for the side to move, if the prover finds one within `nodes`.
    pub(super) fn threats(
        &self,
        worker: &mut Worker<E>,
        reach: Reach,
        nodes: u64,
    ) -> Option<StepId> {
        let solver = self.solver;
        let attacker = worker.position.to_move();
        let mut prover = worker.prover(solver.proofs, &solver.control, attacker, reach);
        let steps = prover.wins_within(nodes).then(|| prover.proof())??;
        self.lemmas_mut().steps.add_all(steps)
    }
}

/// The legal replies that leave the attacker no five, strongest first and the pass last.
fn replies<E: Evaluator>(worker: &mut Worker<E>) -> Vec<Cell> {
    let position = &mut worker.position;
    if position.has(!position.to_move(), Threat::Five) {
        return position.five_blocks().to_vec();
    }
    let mut rated = Vec::from_iter(position.legal_cells().iter().map(|&it| Rated::new(it, 0)));
    worker.evaluator.rate(position, &mut rated);
    rated.sort_unstable_by(|a, b| b.cmp(a));
    (rated.iter().map(|it| it.cell()).chain([Cell::NONE])).collect()
}

fn as_move<E>(worker: &Worker<E>, cell: Cell) -> Move {
    match cell {
        Cell::NONE => Move::Pass,
        _ => worker.position.geometry().point(cell).into(),
    }
}
