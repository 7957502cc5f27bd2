//! Games that have been played before. Engines with node limits play the same game from the same
//! start, and a second copy of a pair is no evidence.

use std::{
    collections::HashSet,
    hash::{DefaultHasher, Hash, Hasher},
};

use super::game_result::GameResult;
use crate::rules::{Size, Symmetry};

/// The fewest repeats in a row after which no new pair is expected.
pub const PATIENCE: usize = 16;

/// The same for a game and its mirror images, between the same engines and with the same result.
pub fn fingerprint(result: &GameResult, size: Size) -> u64 {
    let of_image = |symmetry: Symmetry| {
        let mut hasher = DefaultHasher::new();
        (&result.black, &result.white, result.winner).hash(&mut hasher);
        result
            .moves
            .iter()
            .for_each(|&point| symmetry.apply(point).hash(&mut hasher));
        hasher.finish()
    };
    Symmetry::all(size).map(of_image).fold(u64::MAX, u64::min)
}

#[derive(Default)]
pub struct Repeats {
    games: HashSet<u64>,
    pairs: HashSet<[u64; 2]>,
    /// The places of the pairs that are the same as one that ended earlier.
    repeated: HashSet<usize>,
    /// How many of the latest pairs were.
    in_a_row: usize,
}

impl Repeats {
    /// Notes a game of the pair at `place`, whose `other` game may have ended already.
    pub fn add(&mut self, place: usize, game: u64, other: Option<u64>) {
        self.games.insert(game);
        match other {
            Some(other) if self.pairs.insert([game.min(other), game.max(other)]) => {
                self.in_a_row = 0
            }
            Some(_) => {
                self.repeated.insert(place);
                self.in_a_row += 1;
            }
            None => (),
        }
    }

    pub fn has(&self, place: usize) -> bool {
        self.repeated.contains(&place)
    }

    pub fn pairs(&self) -> usize {
        self.repeated.len()
    }

    pub fn in_a_row(&self) -> usize {
        self.in_a_row
    }

    pub fn distinct_games(&self) -> usize {
        self.games.len()
    }
}
