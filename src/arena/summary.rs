//! A match's result, as `match` and `report` give it.

use std::collections::BTreeMap;

use serde::Serialize;

use super::referee::Termination;
use crate::support::stats::{Sprt, SprtVerdict, Tally};

#[derive(Serialize)]
pub struct MatchSummary<'a> {
    /// The first engine's, against all the others.
    #[serde(flatten)]
    pub results: Results,
    pub games: usize,
    pub scheduled: usize,
    /// By either side, in the first engine's games.
    pub forfeits: u64,
    pub forfeits_by_reason: BTreeMap<Termination, u64>,
    pub engines: Vec<EngineSummary<'a>>,
    pub pairings: Vec<PairingSummary<'a>>,
    pub sprt: Option<SprtSummary>,
}

#[derive(Serialize)]
pub struct EngineSummary<'a> {
    pub name: &'a str,
    #[serde(flatten)]
    pub results: Results,
    pub ms_per_move: f64,
    pub forfeits: &'a BTreeMap<Termination, u64>,
    pub fouls: u64,
}

#[derive(Serialize)]
pub struct PairingSummary<'a> {
    pub first: &'a str,
    pub second: &'a str,
    /// The first's, against the second.
    #[serde(flatten)]
    pub results: Results,
}

#[derive(Serialize)]
pub struct SprtSummary {
    #[serde(flatten)]
    pub bounds: Sprt,
    pub llr: f64,
    pub verdict: SprtVerdict,
}

#[derive(Serialize)]
pub struct Results {
    wins: u64,
    losses: u64,
    draws: u64,
    pairs: [u64; 5],
    elo: f64,
    elo_error: f64,
}

impl From<Tally> for Results {
    fn from(tally: Tally) -> Self {
        let tenths = |x: f64| (x * 10.0).round() / 10.0;
        let [losses, draws, wins] = tally.games;
        let (elo, error) = tally.elo();
        Self {
            wins,
            losses,
            draws,
            pairs: tally.pairs,
            elo: tenths(elo),
            elo_error: tenths(error),
        }
    }
}

/// The first engine's score alone, which is quick enough to work out after every game.
pub struct Headline<'a> {
    pub name: &'a str,
    pub tally: Tally,
    pub sprt: Option<SprtSummary>,
}
