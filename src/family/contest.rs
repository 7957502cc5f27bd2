//! A game in progress, in the words that the commands deal in.

use anyhow::{Result, bail};

use super::parts::Outcome;
use crate::{
    engine::Options,
    eval::Score,
    render::sheet::Sheet,
    rules::Colour,
    search::{Limits, Verdict, WinKind, score},
};

/// Every [`Game`](super::game::Game) is one of these through `bounded`. Only `infinite`, which has
/// no grid and another engine, needs one of its own.
pub trait Contest: Send {
    /// Plays the move that some lower-case text names, and returns its usual spelling. The game must not be over.
    fn play(&mut self, text: &str) -> Result<String>;
    fn undo(&mut self);
    fn mover(&self) -> Colour;
    fn outcome(&self) -> Option<Outcome>;
    /// The legal moves of a game that is not over, if they can be listed.
    fn legal(&self) -> Option<Vec<String>>;
    /// The board, with the cell of a legal move marked as a hint.
    fn sheet(&self, hint: Option<&str>) -> Sheet;
    fn analyze(&mut self, options: &Options, limits: &Limits) -> Result<Analysis>;
    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved>;

    /// How many different games can be played from here, if the limits allow them to be counted.
    fn count_games(&self, _limits: &Limits) -> Result<Option<u64>> {
        bail!("there is no end to this game's moves, so its games cannot be counted")
    }

    fn points(&self) -> Option<[u32; 2]> {
        None
    }

    fn has_own_marks(&self) -> bool {
        true
    }

    /// Whether the tournament engine's evaluators and weights mean anything here.
    fn takes_evaluators(&self) -> bool {
        false
    }
}

/// What a move is worth to its player.
pub struct Appraisal {
    pub verdict: Verdict,
    pub score: Score,
    /// For a win or a loss: the moves until the end, this one included, at most, if that is known.
    pub distance: Option<usize>,
    /// Whether best play takes exactly that many.
    pub is_shortest: bool,
    /// The move, and the play that is expected after it.
    pub line: Vec<String>,
}

impl Appraisal {
    pub fn estimate(score: Score, line: Vec<String>) -> Self {
        Self {
            verdict: Verdict::Unknown,
            score,
            distance: None,
            is_shortest: false,
            line,
        }
    }

    pub fn proved(verdict: Verdict, plies: usize, is_shortest: bool, line: Vec<String>) -> Self {
        let sign = i32::from(verdict == Verdict::Win) - i32::from(verdict == Verdict::Loss);
        Self {
            verdict,
            score: sign * score::win_in(plies as i32),
            distance: (sign != 0).then_some(plies),
            is_shortest,
            line,
        }
    }
}

pub struct Analysis {
    /// Best first, and never empty.
    pub lines: Vec<Appraisal>,
    /// Whether the position is solved.
    pub is_exact: bool,
    pub depth: u32,
    pub nodes: u64,
}

pub struct Solved {
    pub verdict: Verdict,
    pub line: Vec<String>,
    /// The moves that best play takes to a win or a loss, if that too is proved.
    pub distance: Option<usize>,
    pub nodes: u64,
}
