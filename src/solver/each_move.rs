//! Settling every move of a position, for a puzzle's author or its defender.

use std::collections::HashMap;

use super::{Solver, Verdict, WinKind, params::threats::*};
use crate::{
    eval::Evaluator,
    patterns::{Cell, Threat},
    prover::{Need, ProofJob, Reach},
    rules::{Board, Point},
    search::Threads,
    support::control::NodeCounter,
};

impl Solver<'_> {
    /// Whether it is proved that no move but this one wins by threats. None may make five.
    pub fn has_no_other_win<E: Evaluator>(&self, threads: &mut Threads<E>, winning: Point) -> bool {
        let position = &mut threads.main().position;
        let mut cells = position.legal_cells();
        cells.retain(|&cell| position.geometry().point(cell) != winning);
        let widest = Reach::ALL[Reach::ALL.len() - 1];
        let mut job = ProofJob::after(&cells, position.to_move(), widest, Need::Each);
        let has_won = |job: &ProofJob| job.moves.iter().any(|it| it.numbers.win().is_some());
        let mut round = FIRST_ROUND;
        while !job.is_done() && !has_won(&job) && !NodeCounter::new(&self.control).is_stopped() {
            threads.prove(&mut job, self.proofs, &self.control, round);
            round += round / ROUND_GROWTH_DIVISOR;
        }
        job.moves.iter().all(|it| it.numbers.is_settled())
            && !has_won(&job)
            && !self.control.gave_up()
    }

    /// What each legal move comes to for its player. `None` says that neither side then has a win
    /// of this kind.
    pub fn settle_each<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        board: &Board,
        kind: WinKind,
    ) -> Vec<(Point, Verdict)> {
        let us = board.to_move();
        let position = &mut threads.main().position;
        let cells = position.legal_cells();
        let geometry = position.geometry();
        let points: Vec<Point> = cells.iter().map(|&cell| geometry.point(cell)).collect();

        // The prover takes no game that is over.
        let mut settled = HashMap::new();
        for (&cell, &point) in cells.iter().zip(&points) {
            if let Ok(Some(outcome)) = board.clone().play(point) {
                let verdict = outcome.winner().map_or(Verdict::Draw, |_| Verdict::Win);
                settled.insert(cell, verdict);
            }
        }
        let (weights, least_attack) = match kind {
            WinKind::Vcf => (VCF_ATTACKS, Some(Threat::Four)),
            WinKind::Vct | WinKind::Full => (VCT_ATTACKS, None),
        };
        let is_attack =
            |&cell: &Cell| least_attack.is_none_or(|it| position.threat(cell, us) >= it);
        let attacks: Vec<Cell> = cells.iter().copied().filter(is_attack).collect();
        let mut jobs = Vec::new();
        for (reach, &weight) in Reach::ALL.into_iter().zip(weights) {
            jobs.push((ProofJob::after(&attacks, us, reach, Need::Each), weight));
            jobs.push((ProofJob::after(&cells, !us, reach, Need::Each), weight));
        }

        let mut round = FIRST_ROUND;
        while !NodeCounter::new(&self.control).is_stopped()
            && jobs.iter().any(|(job, _)| !job.is_done())
        {
            for (job, weight) in &mut jobs {
                job.moves.retain(|child| !settled.contains_key(&child.cell));
                threads.prove(job, self.proofs, &self.control, round * *weight);
                let verdict = [Verdict::Loss, Verdict::Win][usize::from(job.attacker == us)];
                let proved = job.moves.iter().filter(|it| it.numbers.win().is_some());
                settled.extend(proved.map(|child| (child.cell, verdict)));
            }
            round += round / ROUND_GROWTH_DIVISOR;
        }

        // Only the widest search can show that there is no win.
        let widest = &jobs[jobs.len() - 2..];
        let is_open = |cell| {
            let mut moves = widest.iter().flat_map(|(job, _)| &job.moves);
            self.control.gave_up() || moves.any(|it| it.cell == cell && !it.numbers.is_settled())
        };
        let verdict = |cell| match settled.get(&cell) {
            Some(&verdict) => verdict,
            None if is_open(cell) => Verdict::Unknown,
            None => Verdict::None,
        };
        let verdicts = cells.into_iter().map(verdict);
        points.into_iter().zip(verdicts).collect()
    }
}
