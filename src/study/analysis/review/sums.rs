//! Where a player loses points, over many reviewed games.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Mark, MoveReview};

/// Each stage of a game with its last ply.
const STAGES: [(&str, usize); 4] = [
    ("moves 1-10", 10),
    ("moves 11-20", 20),
    ("moves 21-40", 40),
    ("moves 41 on", usize::MAX),
];

/// Of the moves that were judged.
#[derive(Clone, Default, Serialize)]
pub struct Losses {
    pub moves: usize,
    /// The win chances that they threw away, added up. A whole game is 1.
    pub points_lost: f32,
    pub inaccuracies: usize,
    pub mistakes: usize,
    /// Fouls among them.
    pub blunders: usize,
    pub missed_wins: usize,
    /// The moves from which a game was lost by force.
    pub losing_moves: usize,
}

impl Losses {
    pub fn add(&mut self, review: &MoveReview) {
        self.moves += 1;
        self.points_lost += review.points_lost();
        self.losing_moves += usize::from(review.lost);
        match review.mark {
            Some(Mark::Inaccuracy) => self.inaccuracies += 1,
            Some(Mark::Mistake) => self.mistakes += 1,
            Some(Mark::Blunder | Mark::Foul) => self.blunders += 1,
            Some(Mark::MissedWin) => self.missed_wins += 1,
            None => (),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Sums {
    #[serde(flatten)]
    pub all: Losses,
    pub by_stage: BTreeMap<&'static str, Losses>,
    pub by_colour: BTreeMap<String, Losses>,
    /// By the names of renju's 26.
    pub by_opening: BTreeMap<&'static str, Losses>,
}

impl Sums {
    pub fn add(&mut self, review: &MoveReview, opening: Option<&'static str>) {
        let (stage, _) = STAGES
            .iter()
            .find(|it| review.ply <= it.1)
            .expect("the last has no end");
        self.all.add(review);
        self.by_stage.entry(stage).or_default().add(review);
        self.by_colour
            .entry(review.colour.to_string())
            .or_default()
            .add(review);
        if let Some(name) = opening {
            self.by_opening.entry(name).or_default().add(review);
        }
    }
}
