//! Where a player loses points, over many reviewed games.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Mark, MoveReview};
use crate::{rules::Rule, study::record::Record};

/// Each stage of a game with its last ply.
const STAGES: [(&str, usize); 4] = [
    ("moves 1-10", 10),
    ("moves 11-20", 20),
    ("moves 21-40", 40),
    ("moves 41 on", usize::MAX),
];

/// Of the moves that were judged.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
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
    fn add(&mut self, review: &MoveReview) {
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

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameLosses {
    #[serde(flatten)]
    pub losses: Losses,
    /// The player's moves that have a mark, or lost the game.
    pub marked: Vec<MoveReview>,
}

#[derive(Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Sums {
    #[serde(flatten)]
    pub all: Losses,
    pub by_stage: BTreeMap<String, Losses>,
    pub by_colour: BTreeMap<String, Losses>,
    /// By the names of renju's 26.
    pub by_opening: BTreeMap<String, Losses>,
}

impl Sums {
    /// Adds the judged moves of the colours in `sides`.
    pub fn add_game(
        &mut self,
        record: &Record,
        sides: [bool; 2],
        reviews: &[MoveReview],
    ) -> GameLosses {
        let opening = record.opening().filter(|_| record.rule == Rule::Renju);
        let own = reviews
            .iter()
            .filter(|it| sides[it.colour.index()] && !it.opening);
        let mut losses = Losses::default();
        for review in own.clone() {
            losses.add(review);
            self.add(review, opening.as_ref().map(|it| it.name));
        }
        let marked = own
            .filter(|it| it.mark.is_some() || it.lost)
            .cloned()
            .collect();
        GameLosses { losses, marked }
    }

    fn add(&mut self, review: &MoveReview, opening: Option<&str>) {
        let stage = STAGES.iter().find(|it| review.ply <= it.1);
        let (stage, _) = stage.expect("the last has no end");
        let add_to = |part: &mut BTreeMap<String, Losses>, name: &str| {
            part.entry(name.into()).or_default().add(review);
        };
        self.all.add(review);
        add_to(&mut self.by_stage, stage);
        add_to(&mut self.by_colour, &review.colour.to_string());
        if let Some(name) = opening {
            add_to(&mut self.by_opening, name);
        }
    }
}
