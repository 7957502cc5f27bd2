//! What each choice under an opening rule is worth, as people and scripts are shown it.

use serde::Serialize;

use crate::{
    engine::Valued,
    eval::Score,
    rules::{
        Colour,
        opening::{OpeningPhase, actions_text},
    },
    search::score,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Decision {
    pub choice: String,
    pub score: Score,
    /// The share of the points that the score stands for.
    pub points: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub own_score: Option<Score>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Decisions {
    pub seat: &'static str,
    /// The one that the seat holds now.
    pub colour: Colour,
    pub duty: String,
    /// Best first.
    pub decisions: Vec<Decision>,
}

impl Decisions {
    /// The opening must not be over.
    pub fn new(phase: &OpeningPhase, valued: &[Valued]) -> Self {
        let seat = phase.seat_to_act().expect("the opening goes on");
        let decisions = valued.iter().map(|it| Decision {
            choice: actions_text(&it.actions),
            score: it.score,
            points: score::expectation(it.score),
            own_score: it.own_score,
        });
        Self {
            seat: seat.seat(),
            colour: phase.colour_of(seat),
            duty: phase.duty().unwrap_or_default(),
            decisions: decisions.collect(),
        }
    }
}
