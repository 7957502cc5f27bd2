//! `ainthu analyze --opening`: what each decision under an opening rule is worth.

use anyhow::Result;
use serde::Serialize;

use super::{
    caller::Caller,
    output::{paint, table},
};
use crate::{
    engine::{Engine, Options},
    eval::Score,
    rules::{
        Colour, Point, Rows,
        opening::{OpeningPhase, actions_text},
    },
    search::{Limits, score},
    study::render::{Diagram, Picture},
    support::jobs,
};

#[derive(Serialize)]
struct Decision {
    choice: String,
    score: Score,
    #[serde(skip_serializing_if = "Option::is_none")]
    own_score: Option<Score>,
}

#[derive(Serialize)]
struct Decisions {
    seat: &'static str,
    /// The one that the seat holds now.
    colour: Colour,
    duty: String,
    decisions: Vec<Decision>,
}

pub fn run(
    phase: &OpeningPhase,
    near: Option<Point>,
    rows: Rows,
    options: Options,
    limits: &Limits,
    caller: Caller,
) -> Result<()> {
    caller.free_engine();
    let mut rng = jobs::rng(options.seed, 0);
    let valued = Engine::new(options).value_decisions(phase, near, limits, &mut rng)?;
    let seat = phase.seat_to_act().expect("there were decisions");
    let decisions = valued.iter().map(|it| Decision {
        choice: actions_text(&it.actions),
        score: it.score,
        own_score: it.own_score,
    });
    let result = Decisions {
        seat: seat.seat(),
        colour: phase.colour_of(seat),
        duty: phase.duty().unwrap_or_default(),
        decisions: decisions.collect(),
    };
    caller.print(&result, || {
        let picture = Picture::of(phase.board(), phase.board().moves().last().copied());
        format!(
            "{}\n\n{}",
            Diagram::of(&picture.with_rows(rows)).text(paint),
            describe(&result)
        )
    });
    Ok(())
}

fn describe(
    Decisions {
        seat,
        colour,
        duty,
        decisions,
    }: &Decisions,
) -> String {
    let row = |it: &Decision| {
        let own = it
            .own_score
            .map(|score| format!("{} for black", score::text(score)));
        let chance = format!("{:.0}%", 100.0 * score::expectation(it.score));
        [
            it.choice.clone(),
            score::text(it.score),
            chance,
            own.unwrap_or_default(),
        ]
    };
    let table = table(["choice", "score", "points", ""], decisions.iter().map(row));
    format!("The {seat} player holds {colour}, and is to {duty}\n{table}")
}
