//! One request's tables, threads and limits, shared out among the searches that it runs in turn.

use std::time::Duration;

use anyhow::Result;
use rayon::{ThreadPool, ThreadPoolBuilder};
use web_time::Instant;

use super::{params::memory::*, searcher::FamilySearcher, tables::SearchTables};
use crate::{
    engine::Options,
    games::family::{parts::State, rules::Rules},
    search::Limits,
    support::control::{Control, NodeCounter},
};

/// Lines are at most a few hundred plies long, but a thread that waits for helpers stacks their
/// work on its own.
const STACK: usize = 64 << 20;

/// Nodes here are slower than the engine's, so the clock is read as often as on a board of this
/// many cells.
const SLOW_AS_AREA: usize = 2000;

/// What one search of a run may take.
#[derive(Clone, Copy)]
pub enum Allowance {
    /// This part of the time and nodes that are left.
    Share(f64),
    /// So many nodes, within what is left.
    Nodes(u64),
    /// So many nodes, whatever is left: for reading out what is already found.
    Extra(u64),
}

pub struct SearchRun<'a> {
    pub rules: &'a dyn Rules,
    pub state: &'a State,
    pub nodes: u64,
    limits: &'a Limits,
    pub started: Instant,
    tables: SearchTables,
    /// `None` in a browser, which has only the caller's thread.
    pool: Option<ThreadPool>,
}

impl<'a> SearchRun<'a> {
    /// With neither a clock nor a node limit, shares are parts of this many nodes.
    const UNTIMED_NODES: u64 = 10_000_000;

    pub fn new(
        rules: &'a dyn Rules,
        state: &'a State,
        options: &Options,
        limits: &'a Limits,
    ) -> Result<Self> {
        let threads = options.threads;
        let by_time = limits
            .clock
            .turn
            .map(|turn| turn.as_millis() as u64 * threads as u64 * TABLE_BYTES_PER_MS);
        let by_nodes = limits
            .nodes
            .map(|nodes| nodes.saturating_mul(TABLE_BYTES_PER_NODE));
        let bytes = by_time
            .into_iter()
            .chain(by_nodes)
            .min()
            .unwrap_or(Self::UNTIMED_NODES);
        let bytes = bytes.min(
            TABLE_BYTES.start()
                << ((rules.parts().last_ply - state.ply()) / PLIES_TO_DOUBLE).min(16),
        );
        let bytes = bytes.min(options.table_limit.map_or(u64::MAX, |it| it as u64));
        let tables =
            SearchTables::new(bytes.clamp(*TABLE_BYTES.start(), *TABLE_BYTES.end()) as usize);
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads)
            .stack_size(STACK);
        let pool = (!cfg!(target_family = "wasm"))
            .then(|| pool.build())
            .transpose()?;
        Ok(Self {
            rules,
            state,
            nodes: 0,
            limits,
            started: limits.start(),
            tables,
            pool,
        })
    }

    fn time_left(&self) -> Option<Duration> {
        self.limits
            .clock
            .turn
            .map(|turn| turn.saturating_sub(self.started.elapsed()))
    }

    fn nodes_left(&self) -> Option<u64> {
        self.limits
            .nodes
            .map(|nodes| nodes.saturating_sub(self.nodes))
    }

    pub fn is_spent(&self) -> bool {
        self.time_left() == Some(Duration::ZERO)
            || self.nodes_left() == Some(0)
            || self.limits.stop.is_raised()
    }

    /// The moves that can still be made.
    pub fn plies_left(&self) -> usize {
        (self.rules.parts().last_ply - self.state.ply()).into()
    }

    pub fn run<T: Send>(
        &mut self,
        allowance: Allowance,
        search: impl FnOnce(&mut FamilySearcher) -> T + Send,
    ) -> T {
        let time = self.time_left();
        let nodes = self.nodes_left();
        let (time, nodes) = match allowance {
            Allowance::Share(1.0) => (time, nodes),
            Allowance::Share(share) => {
                let nodes = nodes.or(time.is_none().then_some(Self::UNTIMED_NODES));
                (
                    time.map(|time| time.mul_f64(share)),
                    nodes.map(|nodes| (nodes as f64 * share) as u64),
                )
            }
            Allowance::Nodes(most) => (time, Some(nodes.unwrap_or(most).min(most))),
            Allowance::Extra(most) => (None, Some(most)),
        };
        let control = Control::new(
            self.limits.stop.clone(),
            nodes,
            time.map(|time| Instant::now() + time),
            self.rules.parts().grid.area().max(SLOW_AS_AREA),
        );
        let work = || {
            search(&mut FamilySearcher::new(
                self.rules,
                &self.tables,
                self.state.clone(),
                &control,
            ))
        };
        let found = match &self.pool {
            Some(pool) => pool.install(work),
            None => work(),
        };
        self.nodes += NodeCounter::new(&control).total();
        found
    }
}
