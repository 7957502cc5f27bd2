//! Proofs of wins: a strategy for the winner that anyone can check with the plain rules.
//!
//! A proof is a list of steps. A step is the winner's move, with the step to go on with after each
//! reply. Steps name no position, so one serves every line that it fits: transpositions are
//! shared, and so is the usual answer to the many replies that defend nothing.

mod answer;
mod lines;
mod verify;

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::rules::{Board, Colour, Point, Rule, Size};

pub const FORMAT: &str = "ainthu-proof";
const VERSION: u64 = 1;

/// A step's place in [`Proof::steps`].
pub type StepId = usize;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Absent only from the first step of a proof in which the loser moves first.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub play: Option<Point>,
    /// A reply that leaves the winner a five, or is a foul, needs no step.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub replies: BTreeMap<Point, StepId>,
    /// The step after every other reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<StepId>,
}

/// Why a proof was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ProofError {
    /// It is not a proof, or its position or steps make no sense. The text says how.
    #[error("{0}")]
    Malformed(String),
    /// It is in a version of the format that this one does not know.
    #[error("its format is version {0}, and this program reads version {VERSION}")]
    UnknownVersion(u64),
    /// It does not hold.
    #[error("after [{}]: {reason}", crate::rules::pos_text(line))]
    #[non_exhaustive]
    Refuted {
        /// The moves from the proof's position to where it fails.
        line: Vec<Point>,
        /// What goes wrong there.
        reason: String,
    },
}

impl ProofError {
    fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }
}

/// A strategy that wins a position against every defence, from [`Engine::prove`].
///
/// [`Engine::prove`]: crate::Engine::prove
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Proof {
    format: String,
    version: u64,
    pub(crate) rule: Rule,
    pub(crate) size: Size,
    pub(crate) black: Vec<Point>,
    pub(crate) white: Vec<Point>,
    pub(crate) to_move: Colour,
    pub(crate) winner: Colour,
    /// Play begins with the last, and a step leads only to steps before it, so there are no cycles.
    pub(crate) steps: Vec<Step>,
}

impl Proof {
    pub(crate) fn new(board: &Board, winner: Colour, steps: Vec<Step>) -> Self {
        let [black, white] = Colour::BOTH.map(|colour| board.stones(colour).collect());
        let (rule, size, to_move) = (board.rule(), board.size(), board.to_move());
        Self {
            format: FORMAT.into(),
            version: VERSION,
            rule,
            size,
            black,
            white,
            to_move,
            winner,
            steps,
        }
    }

    /// Reads what [`Proof::to_json`] or `ainthu solve --proof` wrote. It does not verify it.
    ///
    /// # Errors
    /// If the text is not a proof.
    pub fn from_json(text: &str) -> Result<Self, ProofError> {
        const NOT_OURS: &str = "it is not an Ainthu proof";
        #[derive(Deserialize)]
        struct Label {
            format: String,
            version: u64,
        }
        let Label { format, version } = serde_json::from_str(text)
            .map_err(|error| ProofError::Malformed(format!("{NOT_OURS}: {error}")))?;
        if format != FORMAT {
            return Err(ProofError::malformed(NOT_OURS));
        }
        if version != VERSION {
            return Err(ProofError::UnknownVersion(version));
        }
        serde_json::from_str(text).map_err(ProofError::malformed)
    }

    /// JSON with a step to a line.
    pub fn to_json(&self) -> String {
        let line = |step| serde_json::to_string(step).expect("a step is plain data");
        let head = serde_json::to_string(&Self {
            steps: Vec::new(),
            ..self.clone()
        })
        .expect("a proof is plain data");
        format!(
            "{}\n{}\n]}}\n",
            head.trim_end_matches("]}"),
            self.steps.iter().map(line).collect::<Vec<_>>().join(",\n")
        )
    }

    /// The position that the proof is about.
    ///
    /// # Errors
    /// If its stones do not fit the board, or already hold a five.
    pub fn board(&self) -> Result<Board, ProofError> {
        let board =
            Board::with_stones(self.size, self.rule, &self.black, &self.white, self.to_move)
                .map_err(ProofError::malformed)?;
        match board.five() {
            Some((colour, point)) => Err(ProofError::Malformed(format!(
                "the game is over: {colour} has five through {point}"
            ))),
            None => Ok(board),
        }
    }

    /// The side that is claimed to win.
    pub fn winner(&self) -> Colour {
        self.winner
    }
}

/// Collects steps, keeping one of each.
#[derive(Default)]
pub struct Steps {
    ids: HashMap<Step, StepId>,
}

impl Steps {
    pub fn add(&mut self, mut step: Step) -> StepId {
        step.replies.retain(|_, next| Some(*next) != step.otherwise);
        let new = self.ids.len();
        *self.ids.entry(step).or_insert(new)
    }

    /// The steps up to `first`, which is the one that play begins with.
    pub fn finish(self, first: StepId) -> Vec<Step> {
        let ordered: BTreeMap<StepId, Step> =
            self.ids.into_iter().map(|(step, id)| (id, step)).collect();
        ordered.into_values().take(first + 1).collect()
    }
}
