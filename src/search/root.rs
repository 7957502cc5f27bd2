//! One move's search, from the candidate moves to the report.
//!
//! 1. A five, a quick win or an only move is played at once.
//! 2. The prover works on our threats in parallel, for a win.
//! 3. It works on our other candidates in parallel, to throw out those that lose.
//! 4. Alpha-beta workers spread over what is left, sharing one table.

use std::{sync::Mutex, time::Duration};

use rayon::{ThreadPool, prelude::*};

use super::{
    Limits, Params,
    alphabeta::{Searcher, Worker},
    candidates::{self, Candidate},
    clock::{Budget, NODES_PER_MS},
    control::{Control, Meter},
    prover::{Job, Need, Numbers, Prover, Reach},
    score::{self, is_decided, is_loss, is_win, loss_in, win_in},
    table::{Memo, Table},
};
use crate::{
    eval::{Evaluator, Score},
    patterns::{Cell, MAX_PLY, Position, Threat},
    rules::Point,
};

const MAX_DEPTH: u32 = 99;
/// A decided score is polished for this many more iterations, for a faster win or a slower loss.
const ITERATIONS_AFTER_DECIDED: u32 = 4;
/// The prover tries to refute this many of the best rated candidates.
const REFUTED_AT_MOST: usize = 16;

/// A move, what it is worth to the side that plays it, and the best play from it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub score: Score,
    pub moves: Vec<Point>,
}

#[derive(Clone, Debug)]
pub struct Report {
    /// Best first, and never empty.
    pub lines: Vec<Line>,
    /// Every move that has had a look, with its score or a bound above it.
    pub searched: Vec<(Point, Score)>,
    /// The last finished iteration, or 0 if none was needed.
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
}

impl Report {
    pub fn best(&self) -> Point {
        self.lines[0].moves[0]
    }

    pub fn score(&self) -> Score {
        self.lines[0].score
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// Called after each iteration.
pub type Progress<'a> = &'a mut (dyn FnMut(&Report) + Send);

/// What the threads of one search share.
pub struct Root<'a> {
    pub limits: &'a Limits,
    pub budget: Option<Budget>,
    pub params: Params,
    pub control: Control,
    pub memos: &'a Table<Memo>,
    pub proofs: &'a Table<Numbers>,
    /// `None` for one thread, which then is the caller's.
    pub pool: Option<&'a ThreadPool>,
}

impl Root<'_> {
    /// Searches the position that every worker has loaded. It must have an empty cell.
    pub fn search<E: Evaluator>(&self, workers: &mut [Worker<E>], progress: Progress) -> Report {
        let mut candidates = candidates::list(&mut workers[0], self.limits);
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
                .then(|| self.prove_win(workers))
                .flatten()
                .filter(is_allowed)
            {
                candidates = vec![win];
            } else {
                self.refute(workers, &mut candidates);
                if !forced(&candidates) {
                    (candidates, depth) = self.deepen_all(workers, candidates, progress);
                }
            }
        }
        self.report(
            &mut workers[0].position,
            &candidates,
            depth,
            self.control.nodes(),
        )
    }

    /// The prover's nodes for one of its two jobs.
    fn prover_nodes(&self, thousandths: i32, threads: usize) -> u64 {
        /// Past this, a longer wait for the first iteration buys few more proofs.
        const MOST: u64 = 10_000_000;
        let limits = self.limits;
        let by_time = self
            .budget
            .map(|budget| budget.expected().as_millis() as u64 * NODES_PER_MS * threads as u64);
        let by_depth = limits.depth.map(|depth| 1000 << (depth / 2).min(15));
        let whole = [limits.soft_nodes, limits.nodes, by_depth, by_time]
            .into_iter()
            .flatten()
            .fold(MOST, u64::min);
        whole * thousandths as u64 / 1000
    }

    fn prover<'a, E: Evaluator>(&'a self, worker: &'a mut Worker<E>) -> Prover<'a, E> {
        let us = worker.position.to_move();
        Prover::new(
            worker,
            self.proofs,
            Meter::new(&self.control),
            us,
            Reach::Threes,
        )
    }

    fn prove_win<E: Evaluator>(&self, workers: &mut [Worker<E>]) -> Option<Candidate> {
        let first_moves = self.prover(&mut workers[0]).first_moves();
        let plies = match first_moves {
            Err(numbers) => numbers.win()?,
            Ok(moves) => {
                let mut job = Job {
                    attacker: workers[0].position.to_move(),
                    reach: Reach::Threes,
                    need: Need::Any,
                    moves,
                };
                self.prove(
                    workers,
                    &mut job,
                    self.prover_nodes(self.params.attack_share, workers.len()),
                );
                1 + job
                    .moves
                    .iter()
                    .filter_map(|child| child.numbers.win())
                    .min()?
            }
        };
        let line = self.prover(&mut workers[0]).main_line();
        let (&cell, replies) = line.split_first()?;
        Some(Candidate {
            score: win_in(plies),
            replies: replies.to_vec(),
            ..Candidate::new(cell, 0)
        })
    }

    /// Gives the candidates that lose to threats their scores, and moves them to the back.
    fn refute<E: Evaluator>(&self, workers: &mut [Worker<E>], candidates: &mut [Candidate]) {
        let (them, nodes) = (
            !workers[0].position.to_move(),
            self.prover_nodes(self.params.refute_share, workers.len()),
        );
        // If the opponent cannot win even after a pass, no move of ours is likely to be refuted.
        let mut pass = Job::after(&[Cell::NONE], them, Reach::Threes, Need::All);
        self.prove(workers, &mut pass, nodes / 4);
        if !pass.is_proved() {
            return;
        }
        let cells: Vec<Cell> = candidates
            .iter()
            .take(REFUTED_AT_MOST)
            .map(|candidate| candidate.cell)
            .collect();
        let mut job = Job::after(&cells, them, Reach::Threes, Need::Each);
        self.prove(workers, &mut job, nodes);
        for (candidate, child) in candidates.iter_mut().zip(&job.moves) {
            candidate.score = child
                .numbers
                .win()
                .map_or(candidate.score, |plies| loss_in(plies + 1));
        }
        candidates.sort_by_key(|candidate| is_loss(candidate.score).then_some(-candidate.score));
        let least_gap = candidates[0].gap;
        candidates
            .iter_mut()
            .for_each(|candidate| candidate.gap = (candidate.gap - least_gap).max(0));
    }

    /// Runs alpha-beta on every worker, and takes the result of the one that got deepest.
    fn deepen_all<E: Evaluator>(
        &self,
        workers: &mut [Worker<E>],
        candidates: Vec<Candidate>,
        progress: Progress,
    ) -> (Vec<Candidate>, u32) {
        let progress = Mutex::new(progress);
        let results = self.on_each(workers, |index, worker| {
            // However a worker ends, even by a panic, the others must not run on.
            let _halt = HaltOnDrop(&self.control);
            let meter = Meter::new(&self.control);
            let mut searcher = Searcher {
                worker,
                table: self.memos,
                params: self.params,
                meter,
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
        for depth in 1..=limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH) {
            let previous = candidates[0].cell;
            spread(candidates, index);
            searcher.iterate(candidates, depth, limits.lines);
            if searcher.meter.is_stopped() {
                return depth - 1;
            }
            let (best, nodes) = (&candidates[0], searcher.meter.total());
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

            let share = best.nodes as f64 / searcher.meter.nodes().max(1) as f64;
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
        limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH)
    }

    /// Runs `job` on every worker at once.
    pub fn on_each<E: Evaluator, T: Send>(
        &self,
        workers: &mut [Worker<E>],
        job: impl Fn(usize, &mut Worker<E>) -> T + Sync,
    ) -> Vec<T> {
        match self.pool {
            None => vec![job(0, &mut workers[0])],
            Some(pool) => pool.install(|| {
                workers
                    .par_iter_mut()
                    .enumerate()
                    .with_max_len(1)
                    .map(|(index, worker)| job(index, worker))
                    .collect()
            }),
        }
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
        let searched = candidates
            .iter()
            .filter(|candidate| candidate.nodes > 0 || is_loss(candidate.score));
        let searched = searched
            .map(|candidate| (position.geometry().point(candidate.cell), candidate.score))
            .collect();
        Report {
            lines,
            searched,
            depth,
            nodes,
            time: self.limits.started.elapsed(),
        }
    }
}

/// Sends each helper to a different candidate once the best one has set the bar. Against one
/// thread in 120 games this gained 76 Elo; the same order for all gained 47, and starting each
/// helper on a candidate of its own lost 17 (each within about 50).
fn spread(candidates: &mut [Candidate], worker: usize) {
    if worker > 0
        && candidates
            .get(worker + 1)
            .is_some_and(|candidate| !is_loss(candidate.score))
    {
        candidates[1..=worker + 1].rotate_right(1);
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
    (0..made).for_each(|_| position.undo());
}

struct HaltOnDrop<'a>(&'a Control);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
