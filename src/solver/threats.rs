//! Solving a position: the prover alone, for both sides and at every reach, until one succeeds.

use super::params::threats::*;
use crate::{
    eval::Evaluator,
    patterns::{Cell, Class, Position},
    proof::Proof,
    prover::{Expansion, Need, ProofJob, ProofNumbers, Reach},
    rules::{Board, Colour, Point},
    search::{Limits, Threads},
    support::{
        control::{Control, NodeCounter},
        stop::Stop,
        table::HashTable,
    },
};

/// The kind of win to look for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum WinKind {
    /// A win by consecutive fours.
    Vcf,
    /// A win by consecutive threats, a threat being any move that would be followed by a VCF.
    Vct,
    /// Any win, quiet moves included. The search leaves out attacks, so its verdict is never
    /// [`Verdict::None`].
    Full,
}

/// What is known for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Verdict {
    /// It wins against every defence.
    Win,
    /// It loses whatever it plays.
    Loss,
    /// Neither side has room for a five.
    Draw,
    /// A complete search found no win of the kind asked for.
    None,
    /// A limit was reached first.
    Unknown,
}

/// The result of solving a position.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Solution {
    /// What is known for the side to move.
    pub verdict: Verdict,
    /// For a win or a loss, the fastest attack found against the slowest defence.
    pub line: Vec<Point>,
    /// The moves made while searching.
    pub nodes: u64,
    /// The proof of a win or a loss, if one was asked for and there was no stop while it was read.
    pub proof: Option<Proof>,
}

pub struct Solver<'a> {
    pub control: Control,
    pub stop: &'a Stop,
    pub proofs: &'a HashTable<ProofNumbers>,
}

/// How the rounds of searching ended.
enum Conclusion {
    Won { winner: Colour, reach: Reach },
    NoWinner(Verdict),
}

/// A job and its share of each round.
struct WeightedJob {
    job: ProofJob,
    weight: u64,
}

impl Solver<'_> {
    /// Solves `board`, which every worker has loaded.
    pub fn solve<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        board: &Board,
        kind: WinKind,
        with_proof: bool,
    ) -> Solution {
        let conclusion = if is_dead(&threads.main().position) {
            Conclusion::NoWinner(Verdict::Draw)
        } else {
            self.find_winner(threads, kind)
        };
        let nodes = self.control.nodes();
        let (winner, reach) = match conclusion {
            Conclusion::Won { winner, reach } => (winner, reach),
            Conclusion::NoWinner(verdict) => {
                return Solution {
                    verdict,
                    line: Vec::new(),
                    nodes,
                    proof: None,
                };
            }
        };
        // Reading the proof out is not on the clock.
        let unlimited = Limits::default().with_stop(self.stop.clone());
        let control = unlimited.control(None, board.size().area());
        let mut prover = threads.main().prover(self.proofs, &control, winner, reach);
        let line = prover.main_line();
        let steps = with_proof.then(|| prover.proof()).flatten();
        drop(prover);
        let geometry = threads.main().position.geometry();
        Solution {
            verdict: if winner == board.to_move() {
                Verdict::Win
            } else {
                Verdict::Loss
            },
            line: line.into_iter().map(|cell| geometry.point(cell)).collect(),
            nodes,
            proof: steps.map(|steps| Proof::new(board, winner, steps)),
        }
    }

    /// Shares the time among the jobs by their weights. Narrow searches are far quicker when they
    /// suffice, and only the widest can show that there is no win.
    fn find_winner<E: Evaluator>(&self, threads: &mut Threads<E>, kind: WinKind) -> Conclusion {
        let us = threads.main().position.to_move();
        let (attacks, defences) = match kind {
            WinKind::Vcf => (VCF_ATTACKS, VCF_DEFENCES),
            WinKind::Vct | WinKind::Full => (VCT_ATTACKS, VCT_DEFENCES),
        };
        let mut jobs = Vec::new();
        for (reach, &weight) in Reach::ALL.into_iter().zip(attacks) {
            match threads
                .main()
                .prover(self.proofs, &self.control, us, reach)
                .expand_root()
            {
                Expansion::Open(moves) => {
                    let job = ProofJob {
                        attacker: us,
                        reach,
                        need: Need::Any,
                        moves,
                    };
                    jobs.push(WeightedJob { job, weight });
                }
                Expansion::Settled(numbers) if numbers.win().is_some() => {
                    return Conclusion::Won { winner: us, reach };
                }
                Expansion::Settled(_) => (),
            }
        }
        // A loss is looked for move by move only once a pass is proved to lose.
        for (reach, &weight) in Reach::ALL.into_iter().zip(defences) {
            let job = ProofJob::after(&[Cell::NONE], !us, reach, Need::All);
            jobs.push(WeightedJob { job, weight });
        }

        let mut round = FIRST_ROUND;
        while !jobs.is_empty() && !NodeCounter::new(&self.control).is_stopped() {
            for WeightedJob { job, weight } in &mut jobs {
                threads.prove(job, self.proofs, &self.control, round * *weight);
                if !job.is_proved() {
                    continue;
                }
                let was_pass = job
                    .moves
                    .first()
                    .is_some_and(|first| first.cell == Cell::NONE);
                if !was_pass {
                    return Conclusion::Won {
                        winner: job.attacker,
                        reach: job.reach,
                    };
                }
                *job = ProofJob::after(
                    &threads.main().position.legal_cells(),
                    !us,
                    job.reach,
                    Need::All,
                );
                *weight *= LOST_PASS_FACTOR;
            }
            drop_disproved(&mut jobs);
            round += round / ROUND_GROWTH_DIVISOR;
        }
        let widest = Reach::ALL[attacks.len() - 1];
        let is_open = jobs
            .iter()
            .any(|WeightedJob { job, .. }| job.attacker == us && job.reach == widest);
        Conclusion::NoWinner(if is_open || self.control.gave_up() {
            Verdict::Unknown
        } else {
            Verdict::None
        })
    }
}

/// What a wider search has disproved, no narrower one can prove.
fn drop_disproved(jobs: &mut Vec<WeightedJob>) {
    let disproved: Vec<(Colour, Reach)> = jobs
        .iter()
        .map(|weighted| &weighted.job)
        .filter(|job| job.is_done() && !job.is_proved())
        .map(|job| (job.attacker, job.reach))
        .collect();
    jobs.retain(|WeightedJob { job, .. }| {
        !disproved
            .iter()
            .any(|&(attacker, reach)| attacker == job.attacker && reach >= job.reach)
    });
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
