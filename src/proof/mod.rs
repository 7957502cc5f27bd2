//! Proofs of wins: a strategy for the winner that anyone can check with the plain rules.
//!
//! A proof is a list of steps. A step is the winner's move, with the step to go on with after each
//! reply. Steps name no position, so one serves every line that it fits: transpositions are
//! shared, and so is the usual answer to the many replies that defend nothing.
//!
//! ```text
//! steps.rs    what a proof is made of           verify.rs, zone.rs   the verifier
//! effort.rs   the verifier's limits             visits.rs            what it has checked
//! shape.rs    what its steps alone tell         oriented.rs          a step as a game meets it
//! file.rs     proofs on the disk                lines.rs             its main lines, for people
//! follow.rs   finding a game in it              answer.rs            playing it against a person
//! ```

mod answer;
mod effort;
#[cfg(feature = "records")]
mod file;
mod follow;
mod lines;
mod oriented;
mod shape;
mod steps;
#[cfg(test)]
mod tests;
mod verify;
mod visits;
mod zone;

use std::io::{self, Write};

pub use effort::Checked;
pub use follow::{Guidance, Guide};
use serde::{Deserialize, Serialize};
pub use steps::{Step, StepId, Steps};
use thiserror::Error;

use crate::{
    rules::{Board, Colour, Point, Rule, Size},
    support::version::{Label, Versions},
};

pub const FORMAT: &str = "ainthu-proof";
/// Version 2 adds mirrors and quiet moves. A win by threats needs neither, and stays version 1.
const VERSIONS: Versions = Versions(&[1, 2]);
const NOT_OURS: &str = "it is not an Ainthu proof";

/// Why a proof was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ProofError {
    /// It is not a proof, or its position or steps make no sense. The text says how.
    #[error("{0}")]
    Malformed(String),
    /// It is in a version of the format that this one does not know.
    #[error("{}", VERSIONS.refusal(*.0))]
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
    /// Its [`Stop`](crate::Stop) was raised, so nothing is known of the proof.
    #[error("verifying was interrupted")]
    Stopped,
}

impl ProofError {
    fn malformed(cause: impl ToString) -> Self {
        Self::Malformed(cause.to_string())
    }

    fn not_ours(cause: serde_json::Error) -> Self {
        Self::Malformed(format!("{NOT_OURS}: {cause}"))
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
    /// Play begins with the last.
    #[serde(deserialize_with = "steps::read_list")]
    pub(crate) steps: Vec<Step>,
}

impl Proof {
    pub(crate) fn new(board: &Board, winner: Colour, steps: Vec<Step>) -> Self {
        let [black, white] = Colour::BOTH.map(|colour| board.stones(colour).collect());
        let rule = board.rule();
        let size = board.size();
        let to_move = board.to_move();
        Self {
            format: FORMAT.into(),
            version: 1,
            rule,
            size,
            black,
            white,
            to_move,
            winner,
            steps,
        }
    }

    /// A proof whose steps may have mirrors and quiet moves.
    pub(crate) fn with_quiet_moves(board: &Board, winner: Colour, steps: Vec<Step>) -> Self {
        Self {
            version: VERSIONS.newest(),
            ..Self::new(board, winner, steps)
        }
    }

    /// Reads what [`Proof::to_json`] or `ainthu solve --proof` wrote, once it is unpacked if it was
    /// gzipped. It does not verify it.
    ///
    /// # Errors
    /// If the text is not a proof.
    pub fn from_json(text: &str) -> Result<Self, ProofError> {
        let Label { format, version } = serde_json::from_str(text).map_err(ProofError::not_ours)?;
        check_label(&format, version)?;
        serde_json::from_str(text).map_err(ProofError::malformed)
    }

    fn known(self) -> Result<Self, ProofError> {
        check_label(&self.format, self.version).map(|()| self)
    }

    /// JSON with a step to a line.
    pub fn to_json(&self) -> String {
        let mut json = Vec::new();
        self.write_json(&mut json).expect("a proof is plain data");
        String::from_utf8(json).expect("JSON is text")
    }

    fn write_json(&self, mut sink: impl Write) -> io::Result<()> {
        let head = serde_json::to_string(&Self {
            format: self.format.clone(),
            black: self.black.clone(),
            white: self.white.clone(),
            steps: Vec::new(),
            ..*self
        })?;
        write!(sink, "{}", head.trim_end_matches("]}"))?;
        for (id, step) in self.steps.iter().enumerate() {
            sink.write_all(if id == 0 { b"\n" } else { b",\n" })?;
            serde_json::to_writer(&mut sink, step)?;
        }
        sink.write_all(b"\n]}\n")?;
        sink.flush()
    }

    fn step(&self, id: StepId) -> &Step {
        &self.steps[id as usize]
    }

    /// The position that the proof is about.
    ///
    /// # Errors
    /// If its stones do not fit the board, or the game is over.
    pub fn board(&self) -> Result<Board, ProofError> {
        let board =
            Board::with_stones(self.size, self.rule, &self.black, &self.white, self.to_move)
                .map_err(ProofError::malformed)?;
        match board.five() {
            Some((colour, point)) => Err(ProofError::Malformed(format!(
                "the game is over: {colour} has five through {point}"
            ))),
            None if board.is_full() => {
                Err(ProofError::malformed("the game is over: the board is full"))
            }
            None => Ok(board),
        }
    }

    /// The same position as a game, if the stones can be played in turn in their order.
    pub(crate) fn as_game(&self) -> Option<Board> {
        let stones = self.black.len() + self.white.len();
        let stone = |ply: usize| [&self.black, &self.white][ply % 2].get(ply / 2).copied();
        let moves: Option<Vec<Point>> = (0..stones).map(stone).collect();
        let played = moves.and_then(|it| Board::with_moves(self.size, self.rule, &it).ok());
        played.filter(|it| it.to_move() == self.to_move)
    }

    /// The side that is claimed to win.
    pub fn winner(&self) -> Colour {
        self.winner
    }
}

fn check_label(format: &str, version: u64) -> Result<(), ProofError> {
    if format != FORMAT {
        return Err(ProofError::malformed(NOT_OURS));
    }
    VERSIONS
        .check(version)
        .map_err(|unknown| ProofError::UnknownVersion(unknown.found))
}
