//! Which searches are next: A* over the book, with the stored costs as its estimates.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashSet},
};

use anyhow::{Context, Result};

use super::job::Job;
use crate::{
    eval::Score,
    study::book::{
        BookPosition, Entries,
        backup::{costs_of, step_cost},
        key::Key,
        params::{MAX_STONES, grow::*},
    },
    support::jobs::Shard,
};

/// A place on the way to a search.
pub enum Visit {
    Enter(BookPosition),
    Do(Job),
}

/// Where to begin, with the cost of getting there.
pub type Start = (Score, Visit);

/// Up to `count` jobs that are not under way, cheapest first.
pub fn cheapest(
    book: &impl Entries,
    starts: Vec<Start>,
    shard: Shard,
    busy: &HashSet<Key>,
    count: usize,
) -> Result<Vec<Job>> {
    let parting = parting(&starts, shard);
    // The steps with their costs so far. Of equal estimates the newest goes first, being deepest.
    let mut queue: BinaryHeap<_> = (starts.iter().enumerate())
        .map(|(index, start)| (Reverse(start.0), index))
        .collect();
    let mut steps: Vec<Option<Start>> = starts.into_iter().map(Some).collect();
    let mut jobs = Vec::new();
    let mut taken = busy.clone();
    let mut seen = HashSet::new();
    while let Some((_, index)) = queue.pop().filter(|_| jobs.len() < count) {
        let (cost, position) = match steps[index].take().context("a step is taken twice")? {
            (cost, Visit::Enter(position)) => (cost, position),
            (_, Visit::Do(job)) => {
                if job.key().is_none_or(|key| taken.insert(key)) {
                    jobs.push(job);
                }
                continue;
            }
        };
        let stones = position.board().moves().len();
        let is_ours = stones != parting || shard.owns(position.fingerprints()(None));
        let entry = position.entry(book)?;
        let is_closed = stones >= MAX_STONES || entry.proof().is_some();
        if !is_ours || is_closed || !seen.insert(position.address().key) {
            continue;
        }
        let mut push = |cost: Score, further: Score, step| {
            queue.push((Reverse(cost + further), steps.len()));
            steps.push(Some((cost, step)));
        };
        let search = || Visit::Do(Job::search(position.clone(), LINES));
        let Some(expansion) = entry.expansion else {
            push(cost, 0, search());
            continue;
        };
        if let Some(widening) = step_cost(expansion.backed.score, expansion.rest) {
            push(cost + widening, 0, search());
        }
        for child in position.children(book)? {
            if let Some((step, further)) = costs_of(&child, expansion.backed.score) {
                let next = Visit::Enter(position.after(child.played)?);
                push(cost + step, further, next);
            }
        }
    }
    Ok(jobs)
}

/// Every shard searches the positions with fewer stones than this. Each one with so many belongs to
/// one shard, with all that is below it.
fn parting(starts: &[Start], shard: Shard) -> usize {
    let roots = starts.iter().filter_map(|start| match &start.1 {
        Visit::Enter(position) => Some(position.board().moves().len()),
        Visit::Do(_) => None,
    });
    let roots: Vec<usize> = roots.collect();
    let branches = shard.of.saturating_mul(BRANCHES_A_SHARD);
    let plies = match roots.len() {
        1 => (branches - 1).ilog(LINES as u64) as usize + 1,
        _ => 0,
    };
    roots.first().map_or(0, |stones| stones + plies)
}
