//! What solving a position of any game has shown.

use serde::Serialize;

use crate::{
    proof::Proof,
    solver::{Halt, Verdict, WinKind},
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
    /// Present if every move was to be settled. The best come first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub moves: Option<Vec<SettledMove>>,
    #[serde(skip)]
    pub proof: Option<Proof>,
    #[serde(skip)]
    pub halt: Option<Halt>,
}

/// What a move comes to for its player.
#[derive(Serialize)]
pub struct SettledMove {
    #[serde(rename = "move")]
    pub played: String,
    pub result: Verdict,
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
            moves: None,
            proof: None,
            halt: None,
        }
    }

    /// Adds what is known of each move. The two searches had limits of their own, so either may
    /// have got further, and each is told what the other found.
    pub fn add_moves(&mut self, mut moves: Vec<SettledMove>) {
        for it in moves.iter_mut().filter(|it| it.result == Verdict::Unknown) {
            let is_best = self.best.as_ref() == Some(&it.played);
            if self.verdict == Verdict::Loss || self.verdict == Verdict::Win && is_best {
                it.result = self.verdict;
            }
        }
        moves.sort_by_key(|it| match it.result {
            Verdict::Win => 0,
            Verdict::Draw | Verdict::None => 1,
            Verdict::Unknown => 2,
            Verdict::Loss => 3,
        });
        let is_decisive = |it: &&SettledMove| matches!(it.result, Verdict::Win | Verdict::Loss);
        if matches!(self.verdict, Verdict::Unknown | Verdict::None)
            && let Some(best) = moves.first().filter(is_decisive)
        {
            self.verdict = best.result;
            self.best = Some(best.played.clone());
            self.line = vec![best.played.clone()];
        }
        self.moves = Some(moves);
    }
}
