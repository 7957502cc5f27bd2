//! A match's result, as `match` and `report` give it.

use std::{collections::BTreeMap, fmt};

use serde::{Serialize, Serializer};

use super::{builds::Builds, game_result::Termination};
use crate::support::stats::{Sprt, SprtVerdict, Tally};

#[derive(Serialize)]
pub struct MatchSummary<'a> {
    /// The first engine's, against all the others.
    #[serde(flatten)]
    pub results: Results,
    pub games: usize,
    pub distinct_games: usize,
    pub scheduled: usize,
    /// By either side, in the first engine's games.
    pub forfeits: u64,
    pub forfeits_by_reason: BTreeMap<Termination, u64>,
    pub resigned: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seat: Option<SeatSummary>,
    pub engines: Vec<EngineSummary<'a>>,
    pub pairings: Vec<PairingSummary<'a>>,
    pub sprt: Option<SprtSummary>,
    pub warnings: Vec<Warning<'a>>,
}

/// Why a result may not measure what it seems to. In JSON it is its sentence.
pub enum Warning<'a> {
    Forfeits { forfeits: u64, games: usize },
    LeftOut { games: usize },
    MixedBuilds { name: &'a str, builds: usize },
    Complaints { name: &'a str },
    NoScores { name: &'a str },
    ProtocolFault { name: &'a str, fault: &'a str },
    Repeats { pairs: usize },
    Exhausted,
}

impl fmt::Display for Warning<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Forfeits { forfeits, games } => {
                write!(f, "forfeits decided {forfeits} of the {games} games")
            }
            Self::LeftOut { games } => write!(f, "forfeited games are left out: {games}"),
            Self::MixedBuilds { name, builds } => {
                write!(f, "the games of {builds} builds of {name} are mixed")
            }
            Self::Complaints { name } => {
                write!(
                    f,
                    "{name} complained, and may not have played as it was told"
                )
            }
            Self::ProtocolFault { name, fault } => write!(f, "{name} broke the protocol: it {fault}"),
            Self::Repeats { pairs } => {
                write!(f, "pairs that repeat another are left out of the Elo and of any test: {pairs}")
            }
            Self::Exhausted => f.write_str(
                "the match stopped because its games only repeat, and more openings would vary them",
            ),
            Self::NoScores { name } => {
                write!(
                    f,
                    "{name} gave no scores, so --resign could end none of its games"
                )
            }
        }
    }
}

impl Serialize for Warning<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

#[derive(Serialize)]
pub struct EngineSummary<'a> {
    pub name: &'a str,
    #[serde(flatten)]
    pub results: Results,
    pub ms_per_move: f64,
    pub forfeits: &'a BTreeMap<Termination, u64>,
    pub fouls: u64,
    /// Its ERROR and UNKNOWN lines, each once.
    pub complaints: &'a [String],
    pub protocol_faults: &'a [String],
    pub builds: &'a Builds,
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
pub struct SeatSummary {
    pub wins: u64,
    pub losses: u64,
    pub draws: u64,
}

#[derive(Serialize)]
pub struct SprtSummary {
    #[serde(flatten)]
    pub bounds: Sprt,
    pub llr: f64,
    pub verdict: SprtVerdict,
    /// The games that were not decided on the board.
    pub forfeits: u64,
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
