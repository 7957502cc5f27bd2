//! Everything that decides a match's games, and the schedule that follows from it.

use rand::Rng;
use serde::{Deserialize, Serialize};

use super::{player::Player, resignation::Resignation};
use crate::{
    rules::{Rule, Size, opening::OpeningRule},
    support::{jobs, stats::Sprt},
};

/// Gomocup draws a renju game with this many cells left.
const RENJU_CELLS_LEFT: usize = 25;
/// Stored renju matches may have this limit by default on any board.
const FORMER_RENJU_DRAW: usize = 200;

/// How a match's games begin.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Beginning {
    /// Each pair of games starts from a listed opening
    Prepared,
    /// From the empty board
    None,
    /// The engines place the first stones and choose colours
    #[serde(untagged)]
    Rule(OpeningRule),
}

impl Beginning {
    pub fn rule(self) -> Option<OpeningRule> {
        match self {
            Self::Rule(rule) => Some(rule),
            Self::Prepared | Self::None => None,
        }
    }
}

/// What the referee needs to know.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub rule: Rule,
    pub size: Size,
    /// The game is drawn at this many stones.
    pub draw_after: usize,
    /// How late a reply may be.
    pub tolerance_ms: u64,
    /// How long to wait for a move that has no time limit.
    pub patience_ms: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resign: Option<Resignation>,
}

impl Conditions {
    /// The stones at which a game is drawn, unless a match says otherwise.
    pub fn usual_draw(rule: Rule, size: Size) -> usize {
        // The smallest board would be drawn before its first move.
        if rule == Rule::Renju && size.area() > RENJU_CELLS_LEFT {
            size.area() - RENJU_CELLS_LEFT
        } else {
            size.area()
        }
    }

    /// Takes over the limit that a stored match had by default. It is for a run that names none.
    pub fn keep_default_draw_of(&mut self, stored: Self) {
        if stored.rule == Rule::Renju && stored.draw_after == FORMER_RENJU_DRAW {
            self.draw_after = stored.draw_after;
        }
    }
}

/// A folder takes the games of one such match only.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatchSettings {
    pub engines: Vec<Player>,
    #[serde(flatten)]
    pub conditions: Conditions,
    /// For each pairing of engines. Raising it changes none of the earlier games.
    pub games: usize,
    pub gauntlet: bool,
    pub opening: Beginning,
    /// The checksum of the prepared openings, in the order of play.
    pub openings: Option<u32>,
    pub seed: Option<u64>,
    pub sprt: Option<Sprt>,
    /// By how many percent the node limits may differ from game to game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vary_nodes: Option<usize>,
}

/// Game numbers run through the pairings a pair of games at a time, so a match cut short is
/// still even, and a game's number alone says who plays it from which opening.
pub struct Schedule {
    pub pairings: Vec<[usize; 2]>,
    pub games: usize,
}

pub struct Fixture {
    /// Indices of the engines. The first has black, or the first seat.
    pub engines: [usize; 2],
    pub pairing: usize,
    /// Which of its pairing's pairs of games this belongs to.
    pub round: usize,
}

impl MatchSettings {
    pub const MAX_ENGINES: usize = 64;
    pub const MAX_GAMES: usize = 10_000_000;
    pub const MAX_VARY_NODES: usize = 50;

    /// What both engines' node limits are multiplied by in a game.
    pub fn node_factor(&self, number: usize) -> f64 {
        let most = self.vary_nodes.unwrap_or(0) as f64 / 100.0;
        1.0 + jobs::rng(self.seed.unwrap_or(0), number as u64).random_range(-most..=most)
    }

    pub fn schedule(&self) -> anyhow::Result<Schedule> {
        let count = self.engines.len();
        anyhow::ensure!(
            (2..=Self::MAX_ENGINES).contains(&count),
            "a match needs from 2 to {} engines",
            Self::MAX_ENGINES
        );
        let firsts = if self.gauntlet { 0..1 } else { 0..count };
        let pairings: Vec<_> = firsts
            .flat_map(|a| (a + 1..count).map(move |b| [a, b]))
            .collect();
        let total = self.games.saturating_mul(pairings.len());
        anyhow::ensure!(
            total <= Self::MAX_GAMES,
            "a match may have {} games in all",
            Self::MAX_GAMES
        );
        Ok(Schedule {
            pairings,
            games: self.games,
        })
    }
}

impl Schedule {
    /// Every game's number, from 1. With an odd count the last pair of each pairing lacks its
    /// second.
    pub fn numbers(&self) -> impl Iterator<Item = usize> + '_ {
        (1..=self.games.next_multiple_of(2) * self.pairings.len())
            .filter(|&number| self.fixture(number).is_some())
    }

    pub fn fixture(&self, number: usize) -> Option<Fixture> {
        let pair = number.checked_sub(1)? / 2;
        let second = (number - 1) % 2;
        let round = pair / self.pairings.len();
        let pairing = pair % self.pairings.len();
        let [a, b] = self.pairings[pairing];
        (2 * round + second < self.games).then_some(Fixture {
            engines: [[a, b], [b, a]][second],
            pairing,
            round,
        })
    }
}
