//! `ainthu analyze --opening`: what each decision under an opening rule is worth.

use anyhow::Result;

use super::{
    caller::Caller,
    output::{paint, table},
};
use crate::{
    engine::{Engine, Options},
    rules::{Point, Rows, opening::OpeningPhase},
    search::{Limits, score},
    study::{
        analysis::{Decision, Decisions},
        render::{Diagram, Picture},
    },
    support::jobs,
};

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
    let result = Decisions::new(phase, &valued);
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

pub fn describe(all: &Decisions) -> String {
    let row = |it: &Decision| {
        let own = it
            .own_score
            .map(|score| format!("{} for black", score::text(score)));
        [
            it.choice.clone(),
            score::text(it.score),
            format!("{:.0}%", 100.0 * it.points),
            own.unwrap_or_default(),
        ]
    };
    let table = match &all.decisions[..] {
        [] => "No choice has a score yet".into(),
        decisions => table(["choice", "score", "points", ""], decisions.iter().map(row)),
    };
    let Decisions {
        seat, colour, duty, ..
    } = all;
    format!("The {seat} player holds {colour}, and is to {duty}\n{table}")
}
