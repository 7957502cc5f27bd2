//! One move's search, from the candidate moves to the report.
//!
//! 1. A five, a quick win or an only move is played at once.
//! 2. The prover works on our threats in parallel, for a win.
//! 3. It works on our other candidates in parallel, to throw out those that lose.
//! 4. Alpha-beta workers spread over what is left, sharing one table.

use std::sync::Mutex;

use web_time::Instant;

use super::{
    Limits, Line, Params, Progress, Report, Threads,
    alphabeta::Searcher,
    candidates::{self, Candidate},
    clock::Budget,
    control::{Control, NodeCounter},
    params::{clock::NODES_PER_MS, root::*},
    prover::{Expansion, Need, ProofJob, ProofNumbers, Reach},
    report::Refuted,
    score::{self, is_decided, is_loss, is_win, loss_in, win_in},
    table::HashTable,
    transposition::TtEntry,
};
use crate::{
    eval::Evaluator,
    patterns::{Cell, MAX_PLY, Position, Threat},
};

const MAX_DEPTH: u32 = 99;

/// What the threads of one search share.
pub struct Root<'a> {
    pub limits: &'a Limits,
    pub started: Instant,
    pub budget: Option<Budget>,
    pub params: Params,
    pub control: Control,
    pub transpositions: &'a HashTable<TtEntry>,
    pub proofs: &'a HashTable<ProofNumbers>,
}

impl Root<'_> {
    /// Searches the position that every worker has loaded. It must have an empty cell.
    pub fn search<E: Evaluator>(&self, threads: &mut Threads<E>, progress: Progress) -> Report {
        let mut candidates = candidates::list(threads.main(), self.limits);
        let wants_one = self.limits.lines == 1;
        let settled = is_win(candidates[0].score) && wants_one
            || candidates.len() == 1 && is_loss(candidates[0].score);
        let forced = |candidates: &[Candidate]| {
            !self.limits.analysis
                && candidates
                    .iter()
                    .filter(|candidate| !is_loss(candidate.score))
                    .count()
                    == 1
        };
        let mut depth = 0;
        if !settled && !forced(&candidates) {
            let is_allowed = |win: &Candidate| {
                candidates
                    .iter()
                    .any(|candidate| candidate.cell == win.cell)
            };
            if let Some(win) = wants_one
                .then(|| self.prove_win(threads))
                .flatten()
                .filter(is_allowed)
            {
                candidates = vec![win];
            } else {
                self.refute(threads, &mut candidates);
                if !forced(&candidates) {
                    (candidates, depth) = self.deepen_all(threads, candidates, progress);
                }
            }
        }
        self.report(
            &mut threads.main().position,
            &candidates,
            depth,
            self.control.nodes(),
        )
    }

    /// The prover's nodes for one of its two jobs.
    fn prover_nodes(&self, thousandths: i32, threads: usize) -> u64 {
        let limits = self.limits;
        // Pondering may be cut short at any moment, and is of use for what alpha-beta stores.
        if limits.pondering {
            return 0;
        }
        let by_time = self
            .budget
            .map(|budget| budget.expected().as_millis() as u64 * NODES_PER_MS * threads as u64);
        let by_depth = limits.depth.map(nodes_for_depth);
        let whole = [limits.soft_nodes, limits.nodes, by_depth, by_time]
            .into_iter()
            .flatten()
            .fold(MOST_PLANNED_NODES, u64::min);
        whole * thousandths as u64 / 1000
    }

    fn prove_win<E: Evaluator>(&self, threads: &mut Threads<E>) -> Option<Candidate> {
        let (attacker, reach) = (threads.main().position.to_move(), Reach::Threes);
        let expansion = threads
            .main()
            .prover(self.proofs, &self.control, attacker, reach)
            .expand_root();
        let plies = match expansion {
            Expansion::Settled(numbers) => numbers.win()?,
            Expansion::Open(moves) => {
                let mut job = ProofJob {
                    attacker,
                    reach,
                    need: Need::Any,
                    moves,
                };
                let nodes = self.prover_nodes(self.params.attack_share, threads.count());
                threads.prove(&mut job, self.proofs, &self.control, nodes);
                1 + job
                    .moves
                    .iter()
                    .filter_map(|child| child.numbers.win())
                    .min()?
            }
        };
        let line = threads
            .main()
            .prover(self.proofs, &self.control, attacker, reach)
            .main_line();
        let (&cell, replies) = line.split_first()?;
        Some(Candidate {
            score: win_in(plies),
            replies: replies.to_vec(),
            ..Candidate::new(cell, 0)
        })
    }

    /// Gives the candidates that lose to threats their scores, and moves them to the back.
    fn refute<E: Evaluator>(&self, threads: &mut Threads<E>, candidates: &mut [Candidate]) {
        let them = !threads.main().position.to_move();
        let nodes = self.prover_nodes(self.params.refute_share, threads.count());
        // If the opponent cannot win even after a pass, no move of ours is likely to be refuted.
        let mut pass = ProofJob::after(&[Cell::NONE], them, Reach::Threes, Need::All);
        threads.prove(
            &mut pass,
            self.proofs,
            &self.control,
            nodes / PASS_NODES_DIVISOR,
        );
        if !pass.is_proved() {
            return;
        }
        let cells: Vec<Cell> = candidates
            .iter()
            .take(REFUTED_AT_MOST)
            .map(|candidate| candidate.cell)
            .collect();
        let mut job = ProofJob::after(&cells, them, Reach::Threes, Need::Each);
        threads.prove(&mut job, self.proofs, &self.control, nodes);
        for (candidate, child) in candidates.iter_mut().zip(&job.moves) {
            candidate.score = child
                .numbers
                .win()
                .map_or(candidate.score, |plies| loss_in(plies + 1));
        }
        candidates.sort_by_key(|candidate| is_loss(candidate.score).then_some(-candidate.score));
        let least_gap = candidates[0].gap;
        for candidate in candidates {
            candidate.gap = (candidate.gap - least_gap).max(0);
        }
    }

    /// Lazy SMP: runs alpha-beta on every worker, and takes the result of the one that got deepest.
    fn deepen_all<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        candidates: Vec<Candidate>,
        progress: Progress,
    ) -> (Vec<Candidate>, u32) {
        let progress = Mutex::new(progress);
        let results = threads.on_each(|index, worker| {
            // However a worker ends, even by a panic, the others must not run on.
            let _halt = HaltOnDrop(&self.control);
            let counter = NodeCounter::new(&self.control);
            let mut searcher = Searcher {
                worker,
                table: self.transpositions,
                params: self.params,
                counter,
            };
            let mut candidates = candidates.clone();
            let depth = self.deepen(&mut searcher, &mut candidates, index, &progress);
            (candidates, depth)
        });
        let merit = |(candidates, depth): &(Vec<Candidate>, u32)| {
            (
                Some(candidates[0].score).filter(|&score| is_win(score)),
                *depth,
                candidates[0].score,
            )
        };
        results
            .into_iter()
            .rev()
            .max_by_key(merit)
            .expect("there is a worker")
    }

    /// One worker's iterations. Returns the last depth that it finished.
    fn deepen<E: Evaluator>(
        &self,
        searcher: &mut Searcher<E>,
        candidates: &mut [Candidate],
        index: usize,
        progress: &Mutex<Progress>,
    ) -> u32 {
        let limits = self.limits;
        let (mut stable, mut decided, mut average) = (0, 0, None);
        let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        for depth in 1..=last {
            let previous = candidates[0].cell;
            spread(candidates, limits.lines, index);
            searcher.iterate(candidates, depth, limits.lines);
            if searcher.counter.is_stopped() {
                return depth - 1;
            }
            let (best, nodes) = (&candidates[0], searcher.counter.total());
            stable = if best.cell == previous { stable + 1 } else { 0 };
            let all_decided = candidates
                .iter()
                .take(limits.lines)
                .all(|candidate| is_decided(candidate.score));
            decided = if all_decided { decided + 1 } else { 0 };
            let dropped = *average.get_or_insert(best.score) - best.score;
            average = Some(best.score + dropped / 2);
            if index > 0 {
                continue;
            }
            let report = self.report(&mut searcher.worker.position, candidates, depth, nodes);
            progress.lock().expect("only the first worker reports")(&report);

            let share = best.nodes as f64 / searcher.counter.nodes().max(1) as f64;
            let only_move = !limits.analysis
                && candidates[1..].iter().all(|other| is_loss(other.score))
                && !is_loss(best.score);
            if decided > ITERATIONS_AFTER_DECIDED
                || only_move
                || limits.soft_nodes.is_some_and(|limit| nodes >= limit)
                || self
                    .budget
                    .is_some_and(|budget| budget.is_spent(report.time, stable, share, dropped))
            {
                return depth;
            }
        }
        last
    }

    fn report(
        &self,
        position: &mut Position,
        candidates: &[Candidate],
        depth: u32,
        nodes: u64,
    ) -> Report {
        let line = |candidate: &Candidate| {
            let mut cells = [&[candidate.cell], &candidate.replies[..]].concat();
            if is_decided(candidate.score) {
                play_out(position, &mut cells, score::plies(candidate.score) as usize);
            }
            Line {
                score: candidate.score,
                moves: cells
                    .iter()
                    .map(|&cell| position.geometry().point(cell))
                    .collect(),
            }
        };
        let lines = candidates
            .iter()
            .take(self.limits.lines)
            .map(line)
            .collect();
        let refuted = candidates
            .iter()
            .skip(self.limits.lines)
            .filter(|candidate| candidate.nodes > 0 || is_loss(candidate.score))
            .map(|candidate| Refuted {
                point: position.geometry().point(candidate.cell),
                upper_bound: candidate.score,
            })
            .collect();
        Report {
            lines,
            refuted,
            depth,
            nodes,
            time: self.started.elapsed(),
        }
    }
}

/// Sends each helper to a different candidate once the best lines have set the bar. Against one
/// thread in 120 games this gained 76 Elo; the same order for all gained 47, and starting each
/// helper on a candidate of its own lost 17 (each within about 50).
fn spread(candidates: &mut [Candidate], lines: usize, worker: usize) {
    let others = candidates.get_mut(lines..).unwrap_or_default();
    if others
        .get(worker)
        .is_some_and(|other| !is_loss(other.score))
    {
        others[..=worker].rotate_right(1);
    }
}

/// Continues a decided line through the forced moves that the search had no need to make.
fn play_out(position: &mut Position, line: &mut Vec<Cell>, plies: usize) {
    let mut made = 0;
    while made < plies.min(MAX_PLY) {
        let us = position.to_move();
        let next = line
            .get(made)
            .copied()
            .or_else(|| match position.quick_win() {
                Some(win) => Some(win.cell),
                None if position.has(!us, Threat::Five) => position.cells(!us, Threat::Five).next(),
                None => position.cells(!us, Threat::OpenFour).next(),
            });
        let Some(cell) = next.filter(|&cell| position.is_legal(cell)) else {
            break;
        };
        if made == line.len() {
            line.push(cell);
        }
        if position.threat(cell, us) == Threat::Five {
            break;
        }
        position.make(cell);
        made += 1;
    }
    for _ in 0..made {
        position.undo();
    }
}

struct HaltOnDrop<'a>(&'a Control);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
