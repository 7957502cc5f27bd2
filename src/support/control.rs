//! When a search must stop, and how each thread finds out.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use web_time::Instant;

use crate::support::stop::Stop;

/// What the threads of one search share about stopping.
pub struct Control {
    stop: Stop,
    deadline: Option<Instant>,
    node_limit: u64,
    /// Nodes between looks at the clock.
    interval: u64,
    nodes: AtomicU64,
    halted: AtomicBool,
    gave_up: AtomicBool,
}

impl Control {
    /// A [`Stop`] is heeded only after this many intervals, about a millisecond, so that a
    /// search stopped before it began still finds a sensible move.
    const GRACE: u64 = 16;

    pub fn new(stop: Stop, nodes: Option<u64>, deadline: Option<Instant>, area: usize) -> Self {
        Self {
            stop,
            deadline,
            node_limit: nodes.unwrap_or(u64::MAX),
            // Nodes are slower on large boards.
            interval: (64_000 / area as u64).clamp(8, 128),
            nodes: AtomicU64::new(0),
            halted: AtomicBool::new(false),
            gave_up: AtomicBool::new(false),
        }
    }

    /// Runs a search within this one, which also ends after `nodes` of its own.
    pub fn part<T>(&self, nodes: u64, search: impl FnOnce(Self) -> (T, u64)) -> T {
        let (found, spent) = search(Self {
            stop: self.stop.clone(),
            node_limit: nodes.min(self.node_limit.saturating_sub(self.nodes())),
            nodes: AtomicU64::new(0),
            halted: AtomicBool::new(false),
            gave_up: AtomicBool::new(false),
            ..*self
        });
        self.nodes.fetch_add(spent, Relaxed);
        found
    }

    pub fn halt(&self) {
        self.halted.store(true, Relaxed);
    }

    /// Whether the prover left out a line for being too long, so that a disproof is not complete.
    pub fn gave_up(&self) -> bool {
        self.gave_up.load(Relaxed)
    }

    /// The nodes reported so far by all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }
}

/// One thread's count of nodes, a node being one move tried: made, refuted by the table, or
/// pencilled in by a scout with its blocks.
pub struct NodeCounter<'a> {
    control: &'a Control,
    nodes: u64,
    reported: u64,
    next_look: u64,
    /// The deadline is not heeded until it has counted this many.
    grace: u64,
    stopped: bool,
}

impl<'a> NodeCounter<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self::with_grace(control, 0)
    }

    /// A counter that allows a first iteration even past the deadline. That takes a fraction of a
    /// millisecond, and without it there would be no score.
    pub fn for_first_look(control: &'a Control) -> Self {
        Self::with_grace(control, control.interval)
    }

    fn with_grace(control: &'a Control, grace: u64) -> Self {
        let mut counter = Self {
            control,
            nodes: 0,
            reported: 0,
            next_look: 0,
            grace,
            stopped: false,
        };
        counter.look();
        counter
    }

    #[inline(always)]
    pub fn count(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.next_look {
            self.look();
        }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn give_up(&self) {
        self.control.gave_up.store(true, Relaxed);
    }

    /// The nodes of all threads.
    pub fn total(&self) -> u64 {
        self.control.nodes() + self.nodes - self.reported
    }

    /// Once this is true, every score on the way back up is meaningless.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    #[cold]
    fn look(&mut self) {
        let control = self.control;
        let total = self.report();
        self.next_look = self.nodes
            + control
                .interval
                .min(control.node_limit.saturating_sub(total).max(1));
        self.stopped = control.halted.load(Relaxed)
            || total >= control.node_limit
            || control.stop.is_raised() && total >= Control::GRACE * control.interval
            || self.nodes >= self.grace
                && control
                    .deadline
                    .is_some_and(|deadline| Instant::now() >= deadline);
    }

    fn report(&mut self) -> u64 {
        let new = self.nodes - std::mem::replace(&mut self.reported, self.nodes);
        self.control.nodes.fetch_add(new, Relaxed) + new
    }
}

impl Drop for NodeCounter<'_> {
    fn drop(&mut self) {
        self.report();
    }
}
