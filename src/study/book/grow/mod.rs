//! Extends the book where that most affects the root, by drop-out expansion.
//!
//! A step down the tree costs a fixed amount, and as much again as the move is worse than the best.
//! The next search is the one that costs least to reach: of a leaf, or of an expanded position for
//! more moves. Each entry holds the least cost below it, so the way is found without a scan, and a
//! run takes up from the file alone.
//!
//! ```text
//! by_rule.rs   where an opening rule's decisions lead
//! queue.rs     the cheapest searches from there       job.rs   one search
//! ```

mod by_rule;
mod job;
mod queue;

use std::{
    collections::{HashSet, VecDeque},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::channel,
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use job::Job;
use queue::{Start, Visit};
use serde::Serialize;

use super::{
    Book, BookPosition, Entries, backup::add_trail, key::Key, params::grow::*, summary::Worth,
};
use crate::{
    engine::{Engine, Options},
    rules::{Point, opening::OpeningPhase},
    search::Limits,
    support::{jobs, jobs::Shard, stop::Stop},
};

pub struct Plan {
    /// For each search, which has one thread.
    pub options: Options,
    pub nodes: u64,
    pub workers: usize,
    pub time: Option<Duration>,
    /// How many positions to add.
    pub positions: Option<u64>,
    pub shard: Shard,
    /// The point of an opening rule that the root stands for, if it is grown by the rule.
    pub opening: Option<OpeningPhase>,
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
    let limits = Limits::about(plan.nodes).with_stop(over.clone());
    book.write(|edit| add_trail(edit, root))?;
    growth.look_at(&book.read()?, root, started)?;

    let engines = (0..plan.workers).map(|_| Engine::new(plan.options.clone()));
    let mut idle = engines.collect::<Vec<_>>();
    let mut waiting = VecDeque::new();
    let mut busy = HashSet::new();
    let (mut begun, mut repeats) = (0, 0);
    let (sender, results) = channel();
    thread::scope(|scope| {
        let mut run = || loop {
            if over.is_raised() || plan.positions.is_some_and(|most| growth.added >= most) {
                return Ok(());
            }
            if waiting.is_empty() {
                let may_propose = repeats < MOST_REPEATED_PROPOSALS;
                waiting = plan.jobs(&book.read()?, root, &busy, idle.len(), may_propose)?;
            }
            for job in waiting.drain(..idle.len().min(waiting.len())) {
                let mut engine = idle.pop().context("no worker is idle")?;
                let (sender, limits, known) = (sender.clone(), &limits, book.read()?);
                let key = job.key();
                busy.extend(key.clone());
                // A run that resumes does not propose the same stones again.
                let mut rng = jobs::rng(growth.positions, begun);
                begun += 1;
                scope.spawn(move || {
                    let search = || job.run(&known, &mut engine, limits, &mut rng);
                    let searched = catch_unwind(AssertUnwindSafe(search));
                    // A search that was cut short is not as good as the others, and is dropped.
                    let is_whole = !limits.stop.is_raised();
                    let _ = sender.send((engine, key, searched.ok(), is_whole));
                });
            }
            if idle.len() == plan.workers {
                growth.finished = true;
                return Ok(());
            }
            let first = results.recv()?;
            book.write(|edit| {
                for (engine, key, searched, is_whole) in
                    [first].into_iter().chain(results.try_iter())
                {
                    idle.push(engine);
                    key.map(|key| busy.remove(&key));
                    let room = plan
                        .positions
                        .map_or(u64::MAX, |most| most.saturating_sub(growth.added));
                    match searched.context("a search failed")?? {
                        Some(searched) if is_whole && room > 0 => {
                            growth.searches += 1;
                            growth.nodes += searched.report.nodes;
                            growth.added += searched.keep(edit, room)?;
                        }
                        Some(_) => (),
                        None => repeats += 1,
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

impl Plan {
    /// The next jobs, of which `idle` can begin at once. Going through a rule's decisions takes as
    /// long as a search or two, so it is done once for many.
    fn jobs(
        &self,
        book: &impl Entries,
        root: &BookPosition,
        busy: &HashSet<Key>,
        idle: usize,
        may_propose: bool,
    ) -> Result<VecDeque<Job>> {
        let mut starts: Vec<Start> = match &self.opening {
            Some(phase) => by_rule::starts(book, phase)?,
            None => vec![(0, Visit::Enter(root.clone()))],
        };
        starts.retain(|it| may_propose || !matches!(it.1, Visit::Do(Job::Propose(..))));
        let unseen = starts.iter().filter(|it| it.0 == UNSEEN_COST).count();
        let count = idle.max(unseen).max(starts.len() / STARTS_A_JOB);
        Ok(queue::cheapest(book, starts, self.shard, busy, count)?.into())
    }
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
