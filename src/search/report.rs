//! What a search has found.

use std::time::Duration;

use super::score::Evaluation;
use crate::{eval::Score, rules::Point};

/// A move, what it is worth to the side that plays it, and the best play from it on.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub(crate) score: Score,
    pub(crate) moves: Vec<Point>,
}

impl Line {
    /// What the first move is worth to the side that plays it.
    pub fn evaluation(&self) -> Evaluation {
        Evaluation::of(self.score)
    }

    /// The principal variation, which is never empty.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }
}

/// A move that was searched only far enough to show that it is not among the best.
#[derive(Clone, Copy, Debug)]
pub struct Refuted {
    pub point: Point,
    /// Its score is no higher than this, and may be far lower.
    pub upper_bound: Score,
}

/// The result of a search, or of its iterations so far.
#[derive(Clone, Debug)]
pub struct Report {
    /// Best first, and never empty.
    pub(crate) lines: Vec<Line>,
    /// The other moves that have had a look.
    pub(crate) refuted: Vec<Refuted>,
    /// The line to one of the positions that were evaluated, drawn by chance.
    pub(crate) sample: Vec<Point>,
    pub(crate) depth: u32,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

impl Report {
    /// The move to play.
    pub fn best(&self) -> Point {
        self.lines[0].moves[0]
    }

    /// What the position is worth to the side to move.
    pub fn evaluation(&self) -> Evaluation {
        self.lines[0].evaluation()
    }

    /// The best lines, best first. There is always one. At depth 0 a line that is not a forced win
    /// or loss may have only the static evaluation of the position.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// The last finished iteration, or 0 if none was needed or the limits allowed none.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The moves tried while searching, on all threads.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The time since the search began.
    pub fn time(&self) -> Duration {
        self.time
    }

    pub(crate) fn score(&self) -> Score {
        self.lines[0].score
    }

    pub(crate) fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

/// Called after each iteration.
pub type Progress<'a> = &'a mut (dyn FnMut(&Report) + Send);
