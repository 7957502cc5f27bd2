//! Extends the book where that most affects the root, by drop-out expansion.
//!
//! A step down the tree costs a fixed amount, and as much again as the move is worse than the best.
//! The next search is the one that costs least to reach: of a leaf, or of an expanded position for
//! more moves. Each entry holds the least cost below it, so the way is found without a scan, and a
//! run takes up from the file alone.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::channel,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    Book, BookPosition, Entries,
    backup::{Backup, add_trail, costs_of, step_cost},
    entry::{Expansion, Value},
    key::Key,
    params::{MAX_STONES, grow::*},
    store::Edit,
    study::{keep_line, searched_lines},
    summary::Worth,
};
use crate::{
    engine::{Engine, Options},
    eval::{MAX_EVALUATION, Score},
    rules::Point,
    search::{Limits, Report, score},
    support::{jobs::Shard, stop::Stop},
};

/// The search lists no move that ignores a threat. Such a move loses within this many plies.
const IGNORED_THREAT: i32 = 6;

pub struct Plan {
    /// For each search, which has one thread.
    pub options: Options,
    pub nodes: u64,
    pub workers: usize,
    pub time: Option<Duration>,
    /// How many positions to add.
    pub positions: Option<u64>,
    pub shard: Shard,
}

#[derive(Default, Serialize)]
pub struct Growth {
    /// In the whole book.
    pub positions: u64,
    pub added: u64,
    pub searches: u64,
    pub nodes: u64,
    pub time_ms: u64,
    /// Whether nothing is left to search.
    pub finished: bool,
    /// The root's.
    #[serde(flatten)]
    pub worth: Worth,
    pub pv: Vec<Point>,
}

/// A search for the best moves that have no value yet.
struct Job {
    position: BookPosition,
    valued: Vec<Point>,
}

pub fn grow(
    book: &Book,
    root: &BookPosition,
    plan: &Plan,
    stop: &Stop,
    mut progress: impl FnMut(&Growth),
) -> Result<Growth> {
    let started = Instant::now();
    let mut growth = Growth::default();
    // Also raised on the way out, so that no search outlasts the run.
    let over = {
        let stop = stop.clone();
        let time = plan.time;
        Stop::when(move || stop.is_raised() || time.is_some_and(|time| started.elapsed() >= time))
    };
    let limits = Limits::about(plan.nodes)
        .with_lines(LINES)
        .with_stop(over.clone());
    book.write(|edit| add_trail(edit, root))?;
    growth.look_at(&book.read()?, root, started)?;

    let engines = (0..plan.workers).map(|_| Engine::new(plan.options.clone()));
    let mut idle = engines.collect::<Vec<_>>();
    let mut busy = HashSet::new();
    let (sender, results) = channel();
    thread::scope(|scope| {
        let mut run = || loop {
            if over.is_raised() || plan.positions.is_some_and(|most| growth.added >= most) {
                return Ok(());
            }
            for job in cheapest(&book.read()?, root, plan.shard, &busy, idle.len())? {
                let mut engine = idle.pop().context("no worker is idle")?;
                let sender = sender.clone();
                let limits = &limits;
                busy.insert(job.position.address().key);
                scope.spawn(move || {
                    let report = catch_unwind(AssertUnwindSafe(|| job.run(&mut engine, limits)));
                    // A search that was cut short is not as good as the others, and is dropped.
                    let is_whole = !limits.stop.is_raised();
                    let _ = sender.send((engine, job, report.ok(), is_whole));
                });
            }
            if busy.is_empty() {
                growth.finished = true;
                return Ok(());
            }
            let first = results.recv()?;
            book.write(|edit| {
                for (engine, job, report, is_whole) in [first].into_iter().chain(results.try_iter())
                {
                    idle.push(engine);
                    busy.remove(&job.position.address().key);
                    let report = report.context("a search failed")??;
                    let room = plan.positions.map_or(u64::MAX, |most| most - growth.added);
                    if is_whole && room > 0 {
                        growth.added += job.keep(edit, &report, room)?;
                        growth.searches += 1;
                        growth.nodes += report.nodes;
                    }
                }
                Ok(())
            })?;
            growth.look_at(&book.read()?, root, started)?;
            progress(&growth);
        };
        let result: Result<()> = run();
        over.raise();
        result
    })?;
    Ok(growth)
}

impl Growth {
    fn look_at(
        &mut self,
        book: &impl Entries,
        root: &BookPosition,
        started: Instant,
    ) -> Result<()> {
        let entry = root.entry(book)?;
        self.positions = book.count()?;
        self.time_ms = started.elapsed().as_millis() as u64;
        self.worth = Worth::of_position(root, &entry);
        self.pv = entry.own().map_or(Vec::new(), |own| own.line.clone());
        Ok(())
    }
}

/// A place on the way to a search.
enum Visit {
    Enter(BookPosition),
    Search(Job),
}

/// Up to `count` searches that are not under way, cheapest first. This is A*, with the stored costs
/// as its estimates.
fn cheapest(
    book: &impl Entries,
    root: &BookPosition,
    shard: Shard,
    busy: &HashSet<Key>,
    count: usize,
) -> Result<Vec<Job>> {
    let parting = root.board().moves().len() + shared_plies(shard);
    // The steps with their costs so far. Of equal estimates the newest goes first, being deepest.
    let mut steps = vec![Some((0, Visit::Enter(root.clone())))];
    let mut queue = BinaryHeap::from([(Reverse(0), 0)]);
    let mut jobs = Vec::new();
    let mut seen = HashSet::new();
    while let Some((_, index)) = queue.pop().filter(|_| jobs.len() < count) {
        let (cost, position) = match steps[index].take().context("a step is taken twice")? {
            (cost, Visit::Enter(position)) => (cost, position),
            (_, Visit::Search(job)) => {
                jobs.push(job);
                continue;
            }
        };
        let key = position.address().key;
        let stones = position.board().moves().len();
        let is_ours = stones != parting || shard.owns(position.fingerprints()(None));
        let entry = position.entry(book)?;
        if !is_ours || stones >= MAX_STONES || entry.proof().is_some() || !seen.insert(key.clone())
        {
            continue;
        }
        let mut push = |cost: Score, further: Score, step| {
            queue.push((Reverse(cost + further), steps.len()));
            steps.push(Some((cost, step)));
        };
        let mut children = position.children(book)?;
        children.retain(|child| child.value().is_some());
        let valued = children.iter().filter_map(|it| it.played.point()).collect();
        let expansion = entry.expansion.as_deref();
        let widening = expansion.map_or(Some(0), |it| step_cost(it.backed.score, it.rest));
        if let Some(widening) = widening.filter(|_| !busy.contains(&key)) {
            let position = position.clone();
            push(cost + widening, 0, Visit::Search(Job { position, valued }));
        }
        for child in &children {
            let costs = expansion.and_then(|it| costs_of(child, it.backed.score));
            if let Some((step, further)) = costs {
                let next = Visit::Enter(position.after(child.played)?);
                push(cost + step, further, next);
            }
        }
    }
    Ok(jobs)
}

/// Every shard searches the positions of so many plies. Each one after those belongs to one shard,
/// with all that is below it.
fn shared_plies(shard: Shard) -> usize {
    let branches = shard.of.saturating_mul(BRANCHES_A_SHARD);
    (branches - 1).ilog(LINES as u64) as usize + 1
}

impl Job {
    fn run(&self, engine: &mut Engine, limits: &Limits) -> Result<Report> {
        let position = &self.position;
        let mut limits = limits.clone();
        let points = position.board().empty_points();
        limits.blocked = points
            .filter(|&point| self.valued.contains(&point) || !position.leads_its_twins(point))
            .collect();
        engine.new_game();
        Ok(engine.search(position.board(), &limits)?)
    }

    /// Stores the search's lines, until `room` positions are added. Returns how many were.
    fn keep(self, edit: &mut Edit, report: &Report, room: u64) -> Result<u64> {
        let Self { position, valued } = self;
        let before = edit.count()?;
        let mut backup = Backup::default();
        backup.update(edit, &position.address(), |_| ())?;

        let mut lines = searched_lines(report);
        // Where every move that answers a threat is blocked, the search takes those after all.
        lines.retain(|it| !valued.contains(&it.line[0]) && position.leads_its_twins(it.line[0]));
        let mut rest = match &lines[..] {
            [best, ..] if score::is_loss(best.score) => {
                best.score.max(score::loss_in(IGNORED_THREAT))
            }
            [.., last] if lines.len() == LINES => last.score.clamp(-MAX_EVALUATION, MAX_EVALUATION),
            _ => score::loss_in(IGNORED_THREAT),
        };
        let mut moves = valued;
        for line in &lines {
            if edit.count()? - before == room {
                rest = line.score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
                break;
            }
            keep_line(edit, &mut backup, &position, line, true)?;
            moves.push(line.line[0]);
        }
        backup.update(edit, &position.address(), |entry| {
            let depth = entry
                .expansion
                .as_ref()
                .map_or(report.depth, |first| first.backed.depth);
            entry.expansion = Some(Box::new(Expansion {
                moves,
                rest,
                backed: Value {
                    depth,
                    ..Value::default()
                },
                cost: Some(0),
            }));
        })?;
        backup.finish(edit)?;
        Ok(edit.count()? - before)
    }
}
