//! What one search may spend.

use std::time::Duration;

use web_time::Instant;

use super::{Barred, Clock, ProofCost};
use crate::{
    rules::Point,
    support::{control::Control, stop::Stop},
};

/// What one search may spend. It ends at whichever limit comes first, and with none it runs until
/// it is stopped or the game is decided.
///
/// Times count from the start of each search, so one value serves for many.
///
/// ```
/// use std::time::Duration;
///
/// let limits = ainthu::Limits::default().with_time(Duration::from_secs(1)).with_lines(3);
/// ```
#[derive(Clone, Debug)]
pub struct Limits {
    pub(crate) clock: Clock,
    /// When the clock began to run, if that was before the search did.
    pub(crate) started: Option<Instant>,
    /// A moment to stop at, whatever the clock says.
    pub(crate) deadline: Option<Instant>,
    pub(crate) depth: Option<u32>,
    pub(crate) nodes: Option<u64>,
    /// No new iteration begins past this many nodes.
    pub(crate) soft_nodes: Option<u64>,
    /// How many best lines to find, at least one.
    pub(crate) lines: usize,
    /// Search in full even when there is only one move to play, for the sake of the score.
    pub(crate) analysis: bool,
    /// Moves not to choose, unless no other is legal.
    pub(crate) blocked: Vec<Point>,
    /// Keep to `blocked` even where every other move loses at once.
    pub(crate) blocks_are_strict: bool,
    /// Moves to leave out of positions deeper in the search.
    pub(crate) barred: Barred,
    /// Look for the win that is cheapest to prove. Scores are then on that scale.
    pub(crate) proof_cost: Option<ProofCost>,
    /// Run until stopped. The other limits then only size the tables, for the move that follows.
    pub(crate) pondering: bool,
    pub(crate) stop: Stop,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            clock: Clock::default(),
            started: None,
            deadline: None,
            depth: None,
            nodes: None,
            soft_nodes: None,
            lines: 1,
            analysis: false,
            blocked: Vec::new(),
            blocks_are_strict: false,
            barred: Barred::default(),
            proof_cost: None,
            pondering: false,
            stop: Stop::default(),
        }
    }
}

impl Limits {
    /// About 24 days, as in the protocol. Any longer time counts as this.
    const LONGEST: Duration = Duration::from_millis(i32::MAX as u64);

    /// The most time for the move. The search keeps a little of it back, so as not to be late.
    #[must_use]
    pub fn with_time(mut self, time: Duration) -> Self {
        self.clock.turn = Some(time.min(Self::LONGEST));
        self
    }

    /// The time left for the whole game, and what each move adds. The search decides how much of
    /// it this move deserves.
    #[must_use]
    pub fn with_clock(mut self, left: Duration, increment: Duration) -> Self {
        self.clock.left = Some(left.min(Self::LONGEST));
        self.clock.increment = increment.min(Self::LONGEST);
        self
    }

    /// The last iteration of alpha-beta, from 1 to 99. Solving does not heed it.
    #[must_use]
    pub fn with_depth(self, depth: u32) -> Self {
        Self {
            depth: Some(depth),
            ..self
        }
    }

    /// The most moves to make while searching.
    #[must_use]
    pub fn with_nodes(self, nodes: u64) -> Self {
        Self {
            nodes: Some(nodes),
            ..self
        }
    }

    /// How many of the best moves to find a score and a line for. Zero counts as one.
    #[must_use]
    pub fn with_lines(self, lines: usize) -> Self {
        Self {
            lines: lines.max(1),
            ..self
        }
    }

    /// Searches in full even when only one move can be played, for the sake of its score.
    #[must_use]
    pub fn for_analysis(self) -> Self {
        Self {
            analysis: true,
            ..self
        }
    }

    /// Ends the search when `stop` is raised.
    #[must_use]
    pub fn with_stop(self, stop: Stop) -> Self {
        Self { stop, ..self }
    }

    /// Limits for a score that can be trusted, at about `nodes` nodes: the last iteration is
    /// finished.
    pub(crate) fn about(nodes: u64) -> Self {
        Self {
            soft_nodes: Some(nodes * 2 / 3),
            nodes: Some(nodes * 6),
            analysis: true,
            ..Self::default()
        }
    }

    /// When the clock began to run, for a search that begins now.
    pub(crate) fn start(&self) -> Instant {
        self.started.unwrap_or_else(Instant::now)
    }

    /// The same limits with the clock running, for several searches that share it.
    pub(crate) fn running(&self) -> Self {
        Self {
            started: Some(self.start()),
            ..self.clone()
        }
    }

    /// What tells the threads of a search on a board of `area` cells when to stop.
    pub(crate) fn control(&self, deadline: Option<Instant>, area: usize) -> Control {
        let nodes = self.nodes.filter(|_| !self.pondering);
        Control::new(self.stop.clone(), nodes, deadline, area)
    }

    /// Whether a node or depth limit asks for the same move every time.
    pub(crate) fn is_repeatable(&self) -> bool {
        self.nodes.is_some() || self.depth.is_some()
    }
}
