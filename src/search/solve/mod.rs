//! Solving a position: the prover alone, for both sides and at every reach, until one succeeds.

use super::{
    Limits,
    alphabeta::Worker,
    control::{Control, Meter},
    prover::{Job, Need, Prover, Reach},
    root::Root,
};
use crate::{
    eval::Evaluator,
    patterns::{Cell, Class, Position},
    proof::{Proof, Step},
    rules::{Board, Colour, Point},
};

/// The nodes for each unit of a job's weight in the first round. Each round gives half as many again.
const FIRST_ROUND: u64 = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A win by consecutive fours.
    Vcf,
    /// A win by consecutive threats, a threat being any move that would be followed by a VCF.
    Vct,
}

/// What is known for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Win,
    Loss,
    /// Neither side has room for a five.
    Draw,
    /// A complete search found no win of the kind asked for.
    None,
    Unknown,
}

pub struct Solution {
    pub verdict: Verdict,
    pub line: Vec<Point>,
    pub nodes: u64,
    pub proof: Option<Proof>,
}

/// Reaches, each with its weight.
type Weighted = &'static [(Reach, u64)];

impl Root<'_> {
    pub fn solve<E: Evaluator>(
        &self,
        workers: &mut [Worker<E>],
        board: &Board,
        kind: Kind,
        with_proof: bool,
    ) -> Solution {
        let us = board.to_move();
        let found = if is_dead(&workers[0].position) {
            Err(Verdict::Draw)
        } else {
            self.find_winner(workers, kind)
        };
        let nodes = self.control.nodes();
        let (winner, reach) = match found {
            Ok(found) => found,
            Err(verdict) => {
                return Solution {
                    verdict,
                    line: Vec::new(),
                    nodes,
                    proof: None,
                };
            }
        };
        // Reading the proof out is not on the clock.
        let control = Control::new(
            &Limits {
                stop: self.limits.stop.clone(),
                ..Limits::default()
            },
            None,
            board.size().area(),
        );
        let mut prover = Prover::new(
            &mut workers[0],
            self.proofs,
            Meter::new(&control),
            winner,
            reach,
        );
        let (line, steps): (_, Option<Vec<Step>>) = (
            prover.main_line(),
            with_proof.then(|| prover.proof()).flatten(),
        );
        drop(prover);
        Solution {
            verdict: if winner == us {
                Verdict::Win
            } else {
                Verdict::Loss
            },
            line: line
                .into_iter()
                .map(|cell| workers[0].position.geometry().point(cell))
                .collect(),
            nodes,
            proof: steps.map(|steps| Proof::new(board, winner, steps)),
        }
    }

    /// Shares the time among the jobs by their weights. Narrow searches are far quicker when they
    /// suffice, and only the widest can show that there is no win.
    fn find_winner<E: Evaluator>(
        &self,
        workers: &mut [Worker<E>],
        kind: Kind,
    ) -> Result<(Colour, Reach), Verdict> {
        let us = workers[0].position.to_move();
        let (attacks, defences): (Weighted, Weighted) = match kind {
            Kind::Vcf => (&[(Reach::Fours, 32)], &[(Reach::Fours, 1)]),
            Kind::Vct => (
                &[
                    (Reach::Fours, 2),
                    (Reach::Threes, 2),
                    (Reach::Builders, 16),
                    (Reach::All, 1),
                ],
                &[(Reach::Fours, 1), (Reach::Threes, 1), (Reach::Builders, 1)],
            ),
        };
        let mut jobs = Vec::new();
        for &(reach, weight) in attacks {
            match Prover::new(
                &mut workers[0],
                self.proofs,
                Meter::new(&self.control),
                us,
                reach,
            )
            .first_moves()
            {
                Ok(moves) => jobs.push((
                    Job {
                        attacker: us,
                        reach,
                        need: Need::Any,
                        moves,
                    },
                    weight,
                )),
                Err(numbers) if numbers.win().is_some() => return Ok((us, reach)),
                Err(_) => (),
            }
        }
        // A loss is looked for move by move only once a pass is proved to lose.
        jobs.extend(
            defences
                .iter()
                .map(|&(reach, weight)| (Job::after(&[Cell::NONE], !us, reach, Need::All), weight)),
        );

        let widest = attacks[attacks.len() - 1].0;
        let mut round = FIRST_ROUND;
        while !jobs.is_empty() && !Meter::new(&self.control).is_stopped() {
            for (job, weight) in &mut jobs {
                self.prove(workers, job, round * *weight);
                if job.is_proved()
                    && job
                        .moves
                        .first()
                        .is_some_and(|first| first.cell == Cell::NONE)
                {
                    let position = &mut workers[0].position;
                    let mut cells: Vec<Cell> = position.empty_cells().collect();
                    cells.retain(|&cell| position.is_legal(cell));
                    (*job, *weight) = (Job::after(&cells, !us, job.reach, Need::All), 8 * *weight);
                } else if job.is_proved() {
                    return Ok((job.attacker, job.reach));
                }
            }
            // What a wider search has disproved, no narrower one can prove.
            let disproved: Vec<_> = jobs
                .iter()
                .filter(|(job, _)| job.is_done() && !job.is_proved())
                .map(|(job, _)| (job.attacker, job.reach))
                .collect();
            jobs.retain(|(job, _)| {
                !disproved
                    .iter()
                    .any(|&(attacker, reach)| attacker == job.attacker && reach >= job.reach)
            });
            round += round / 2;
        }
        let complete = !jobs
            .iter()
            .any(|(job, _)| job.attacker == us && job.reach == widest)
            && !self.control.gave_up();
        Err(if complete {
            Verdict::None
        } else {
            Verdict::Unknown
        })
    }
}

/// Whether no stone of either colour could ever be part of a five, or a foul.
fn is_dead(position: &Position) -> bool {
    position.empty_cells().all(|cell| {
        position
            .spot(cell)
            .classes
            .iter()
            .all(|classes| classes.count_at_least(Class::ClosedOne) == 0)
    })
}

#[cfg(test)]
mod tests;
