//! One move's search, from the candidate moves to the report.
//!
//! 1. A five or a quick win is played at once.
//! 2. A win that an earlier search proved is recalled, and the prover works on our threats in
//!    parallel for another.
//! 3. If there is none, it works on our candidates in parallel, to throw out those that lose.
//! 4. Alpha-beta workers spread over what is left, sharing one table. With a win in hand they look
//!    for a shorter one, and for an only move they search just long enough to give it a score.

use std::sync::Mutex;

use web_time::Instant;

use super::{
    Limits, Line, Params, Progress, Report, Threads, Worker, candidates,
    candidates::Candidate,
    clock::{Budget, Outlook},
    params::{clock::NODES_PER_MS, root::*},
    report::Refuted,
    score,
    score::{is_decided, is_loss, is_win, loss_in, win_in},
    searcher::Searcher,
    transposition::TtEntry,
    wins,
};
use crate::{
    eval::Evaluator,
    patterns::Cell,
    prover::{Expansion, Need, ProofJob, ProofNumbers, Reach},
    support::{
        control::{Control, NodeCounter},
        table::HashTable,
    },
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
        let mut depth = 0;
        if !settled {
            self.apply_proofs(threads, &mut candidates);
            (candidates, depth) = self.deepen_all(threads, candidates, progress);
        }
        self.report(threads.main(), &candidates, depth, self.control.nodes())
    }

    /// Whether the choice is made, and only a score is wanted.
    fn is_forced(&self, candidates: &[Candidate]) -> bool {
        let mut hopeful = candidates.iter().filter(|it| !is_loss(it.score));
        !self.limits.analysis && hopeful.next().is_some() && hopeful.next().is_none()
    }

    /// A guess at the nodes of the whole move, from which shares are taken.
    fn planned_nodes(&self, threads: usize) -> u64 {
        let limits = self.limits;
        let by_time = self
            .budget
            .map(|budget| budget.expected().as_millis() as u64 * NODES_PER_MS * threads as u64);
        let by_depth = limits.depth.map(nodes_for_depth);
        [limits.soft_nodes, limits.nodes, by_depth, by_time]
            .into_iter()
            .flatten()
            .fold(MOST_PLANNED_NODES, u64::min)
    }

    fn forced_nodes(&self) -> u64 {
        (self.planned_nodes(1) / FORCED_NODES_DIVISOR).min(MOST_FORCED_NODES)
    }

    /// Brings a proved win to the front, or else sends proved losses to the back.
    fn apply_proofs<E: Evaluator>(&self, threads: &mut Threads<E>, candidates: &mut [Candidate]) {
        let limits = self.limits;
        // Pondering may be cut short at any moment, and is of use for what alpha-beta stores. The
        // prover knows nothing of barred moves.
        let planned = if limits.pondering || !limits.barred.is_empty() {
            0
        } else if self.is_forced(candidates) {
            self.forced_nodes()
        } else {
            self.planned_nodes(threads.count())
        };
        let share = |thousandths: i32| planned * thousandths as u64 / 1000;

        let recalled = wins::recall(&mut threads.main().position, self.transpositions);
        let recalled = recalled.map(|win| Candidate {
            score: win_in(win.plies),
            ..Candidate::new(win.cell, 0)
        });
        let proved = self.prove_win(threads, share(self.params.attack_share));
        // A winning move may be blocked.
        let place = |win: &Candidate| candidates.iter().position(|it| it.cell == win.cell);
        let best = [recalled, proved]
            .into_iter()
            .flatten()
            .filter_map(|win| Some((place(&win)?, win)))
            .max_by_key(|(_, win)| win.score);
        if let Some((place, win)) = best {
            candidates[place] = win;
            candidates[..=place].rotate_right(1);
        } else {
            self.refute(threads, candidates, share(self.params.refute_share));
        }
    }

    fn prove_win<E: Evaluator>(&self, threads: &mut Threads<E>, nodes: u64) -> Option<Candidate> {
        let attacker = threads.main().position.to_move();
        let reach = Reach::Threes;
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
    fn refute<E: Evaluator>(
        &self,
        threads: &mut Threads<E>,
        candidates: &mut [Candidate],
        nodes: u64,
    ) {
        let them = !threads.main().position.to_move();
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
            let counter = NodeCounter::for_first_look(&self.control);
            let mut searcher = Searcher {
                worker,
                table: self.transpositions,
                barred: &self.limits.barred,
                proof_cost: self.limits.proof_cost,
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
        let mut stable = 0;
        let mut decided = 0;
        let mut average = None;
        let last = limits.depth.unwrap_or(MAX_DEPTH).clamp(1, MAX_DEPTH);
        for depth in 1..=last {
            let previous = candidates[0].cell;
            spread(candidates, limits.lines, index);
            searcher.iterate(candidates, depth, limits.lines);
            if searcher.counter.is_stopped() {
                return depth - 1;
            }
            let best = &candidates[0];
            let nodes = searcher.counter.total();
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
            let report = self.report(searcher.worker, candidates, depth, nodes);
            progress.lock().expect("only the first worker reports")(&report);

            let own_nodes = searcher.counter.nodes();
            let outlook = Outlook {
                score: best.score,
                dropped,
                stable_iterations: stable,
                share: best.nodes as f64 / own_nodes.max(1) as f64,
            };
            let is_scored = self.is_forced(candidates)
                && !is_win(best.score)
                && own_nodes >= self.forced_nodes();
            // A shorter win needs fewer plies than this one.
            let may_shorten = is_win(best.score)
                && (depth as i32) < score::plies(best.score)
                && own_nodes < MOST_SHORTENING_NODES;
            if decided > ITERATIONS_AFTER_DECIDED && !may_shorten
                || is_scored
                || limits.soft_nodes.is_some_and(|limit| nodes >= limit)
                || self
                    .budget
                    .is_some_and(|budget| budget.is_spent(report.time, outlook))
            {
                return depth;
            }
        }
        last
    }

    fn report<E>(
        &self,
        worker: &mut Worker<E>,
        candidates: &[Candidate],
        depth: u32,
        nodes: u64,
    ) -> Report {
        let position = &mut worker.position;
        let line = |candidate: &Candidate| {
            let mut cells = [&[candidate.cell], &candidate.replies[..]].concat();
            if is_decided(candidate.score) {
                let plies = score::plies(candidate.score) as usize;
                wins::play_out(position, self.transpositions, &mut cells, plies);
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
        let sample = worker.sample.line().iter();
        Report {
            lines,
            refuted,
            sample: sample.map(|&it| position.geometry().point(it)).collect(),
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

struct HaltOnDrop<'a>(&'a Control);

impl Drop for HaltOnDrop<'_> {
    fn drop(&mut self) {
        self.0.halt();
    }
}
