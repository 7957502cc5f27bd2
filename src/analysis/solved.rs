//! What solving a position of any game has shown.

use serde::Serialize;

use crate::{
    proof::Proof,
    search::{Verdict, WinKind},
};

#[derive(Serialize)]
pub struct Solved {
    #[serde(rename = "result")]
    pub verdict: Verdict,
    /// The kind of win that was looked for, unless it was any win at all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<WinKind>,
    best: Option<String>,
    pub line: Vec<String>,
    /// The moves that best play takes to a win or a loss, if that too is proved.
    pub distance: Option<usize>,
    pub nodes: u64,
    pub time_ms: u64,
    /// Present if the games were to be counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<GameCount>,
    #[serde(skip)]
    pub proof: Option<Proof>,
}

/// How many different games can be played from a position, if the limits let them be counted.
#[derive(Clone, Copy, Serialize)]
pub struct GameCount(pub Option<u64>);

impl Solved {
    pub fn new(verdict: Verdict, line: Vec<String>, distance: Option<usize>, nodes: u64) -> Self {
        Self {
            verdict,
            kind: None,
            best: line.first().cloned(),
            line,
            distance,
            nodes,
            time_ms: 0,
            games: None,
            proof: None,
        }
    }
}
