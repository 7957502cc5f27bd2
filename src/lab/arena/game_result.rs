//! What is kept of one game.

use serde::{Deserialize, Serialize};

use crate::{
    eval::Score,
    rules::{Colour, Point},
};

/// How a game ended. From `Crash` on, the loser forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Termination {
    Five,
    Foul,
    FullBoard,
    MoveLimit,
    /// Both engines called it decided.
    Resigned,
    Crash,
    /// No reply, even a second after the limit.
    Hang,
    Late,
    IllegalMove,
    Flood,
    Memory,
    /// The engine answered with ERROR or UNKNOWN, and with nothing better.
    Refused,
    /// The engine answered with a line that is not in the protocol, and with nothing better.
    Unreadable,
}

impl Termination {
    pub fn is_forfeit(self) -> bool {
        self >= Self::Crash
    }
}

/// One game. Its pairs are black's and then white's.
#[derive(Serialize, Deserialize)]
pub struct GameResult {
    pub game: usize,
    pub black: String,
    pub white: String,
    pub winner: Option<Colour>,
    pub ending: Termination,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// How many of the moves are the opening.
    pub opening: usize,
    pub moves: Vec<Point>,
    /// Under an opening rule, what the engines did in it, as `play` takes it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub choices: String,
    /// These three have an item for each move, or in version 1 none at all.
    #[serde(default)]
    pub scores: Vec<Option<Score>>,
    #[serde(default)]
    pub depths: Vec<Option<u32>>,
    #[serde(default)]
    pub times_ms: Vec<u64>,
    pub thinking_us: [u64; 2],
    pub requests: [u32; 2],
    /// Each engine's ERROR and UNKNOWN lines.
    #[serde(default, skip_serializing_if = "has_none")]
    pub complaints: [Vec<String>; 2],
    /// What each did against the protocol, short of a forfeit.
    #[serde(default, skip_serializing_if = "has_none")]
    pub protocol_faults: [Vec<String>; 2],
}

fn has_none(complaints: &[Vec<String>; 2]) -> bool {
    complaints.iter().all(Vec::is_empty)
}

impl GameResult {
    pub fn file_name(&self, ending: &str) -> String {
        format!("{:06}{ending}", self.game)
    }

    pub fn name(&self, colour: Colour) -> &str {
        [&self.black, &self.white][colour.index()]
    }

    /// The engine that forfeited, if one did.
    pub fn forfeiter(&self) -> Option<&str> {
        self.winner
            .filter(|_| self.ending.is_forfeit())
            .map(|winner| self.name(!winner))
    }
}

/// The most of one engine's complaints that are kept, since each may be worded anew.
const MOST_COMPLAINTS: usize = 10;

/// Adds a line to an engine's complaints, and says whether it is a new one.
pub fn note_complaint(complaints: &mut Vec<String>, line: &str) -> bool {
    let is_new = complaints.len() < MOST_COMPLAINTS && !complaints.iter().any(|old| old == line);
    if is_new {
        complaints.push(line.into());
    }
    is_new
}
