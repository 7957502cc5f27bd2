//! Prints a match's result.

use std::path::Path;

use anyhow::Result;
use comfy_table::{CellAlignment, Table, presets};
use indicatif::ProgressBar;

use super::{Output, output::word};
use crate::{
    lab::{
        arena,
        arena::{GameResult, Headline, MatchSummary, Standings},
    },
    support::{
        files,
        stats::{Sprt, Tally},
    },
};

pub fn tell_forfeit(bar: &ProgressBar, result: &GameResult) {
    if let Some(name) = result.forfeiter() {
        let game = result.game;
        let ending = word(result.ending);
        let detail = &result.detail;
        bar.suspend(|| eprintln!("game {game}: {name} forfeits ({ending}): {detail}"));
    }
}

pub fn tell_complaint(bar: &ProgressBar, name: &str, line: &str) {
    bar.suspend(|| eprintln!("{name} says: {line}"));
}

/// The result is printed even if the PGN cannot be written.
pub fn publish(standings: &Standings, pgn: Option<&Path>, output: Output) -> Result<()> {
    let written = pgn.map_or(Ok(()), |path| {
        files::write_atomically(path, arena::pgn(standings).as_bytes())
    });
    let summary = standings.summary();
    output.print(&summary, || text(standings, &summary));
    if output.is_json() {
        for warning in &summary.warnings {
            eprintln!("warning: {warning}");
        }
    }
    written
}

/// The cross table, the verdict with its warnings, and then what each engine ran and did wrong.
fn text(standings: &Standings, summary: &MatchSummary) -> String {
    let games = summary.games;
    let scheduled = summary.scheduled;
    let mut lines = vec![
        cross_table(standings, summary),
        format!(
            "\n{games} of {scheduled} games. {}",
            one_line(&standings.headline())
        ),
    ];
    if let Some(sprt) = &summary.sprt {
        let Sprt { elo0, elo1, .. } = sprt.bounds;
        lines.push(format!("SPRT {elo0},{elo1}: {}", word(sprt.verdict)));
    }
    let warnings = summary.warnings.iter();
    lines.extend(warnings.map(|warning| format!("Warning: {warning}.")));
    for engine in &summary.engines {
        let name = engine.name;
        let reasons: Vec<String> = engine
            .forfeits
            .iter()
            .map(|(ending, count)| format!("{count} {}", word(ending)))
            .collect();
        if !reasons.is_empty() {
            lines.push(format!("Forfeits by {name}: {}", reasons.join(", ")));
        }
        if engine.fouls > 0 {
            lines.push(format!("Lost to a foul by {name}: {}", engine.fouls));
        }
        let complaints = engine.complaints.iter();
        lines.extend(complaints.map(|line| format!("{name} said: {line}")));
    }
    if summary.forfeits_by_reason.is_empty() {
        lines.push("No forfeits.".into());
    }
    if let Some(seat) = &summary.first_seat {
        let wins = seat.wins;
        let losses = seat.losses;
        let draws = seat.draws;
        lines.push(format!(
            "The first seat: {wins} won, {losses} lost, {draws} drawn"
        ));
    }
    if summary.resigned > 0 {
        lines.push(format!("Resigned: {}", summary.resigned));
    }
    let engines = summary
        .engines
        .iter()
        .filter(|engine| !engine.builds.is_empty());
    lines.extend(engines.map(|engine| format!("{} ran {}", engine.name, engine.builds)));
    lines.join("\n")
}

pub fn one_line(headline: &Headline) -> String {
    let Headline { name, tally, sprt } = headline;
    let [losses, draws, wins] = tally.games;
    let ratio = sprt
        .as_ref()
        .map(|sprt| {
            let [fails_at, passes_at] = sprt.bounds.bounds();
            format!(", LLR {:+.2} ({fails_at:+.2} to {passes_at:+.2})", sprt.llr)
        })
        .unwrap_or_default();
    format!(
        "{name}: {wins} won, {losses} lost, {draws} drawn, Elo {}{ratio}",
        elo(tally)
    )
}

fn elo(tally: &Tally) -> String {
    let (elo, error) = tally.elo();
    format!("{elo:+.0} ± {error:.0}")
}

/// A row for each engine, the best first.
fn cross_table(standings: &Standings, summary: &MatchSummary) -> String {
    const NAME_COLUMN: usize = 1;
    let percent = |engine| {
        let tally = standings.tally(engine, None);
        100.0 * tally.points() / tally.count().max(1) as f64
    };
    let mut order: Vec<usize> = (0..summary.engines.len()).collect();
    order.sort_by(|&a, &b| percent(b).total_cmp(&percent(a)));

    let mut table = Table::new();
    let titles = ["", "Engine", "Games", "Score", "Elo", "ms/move"].map(String::from);
    let opponents = (1..=order.len()).map(|rank| format!("W-L-D v {rank}"));
    table
        .load_preset(presets::NOTHING)
        .set_header(titles.into_iter().chain(opponents));
    for (rank, &engine) in (1..).zip(&order) {
        let tally = standings.tally(engine, None);
        let totals = [
            format!("{rank}"),
            summary.engines[engine].name.into(),
            tally.count().to_string(),
            format!("{:.1}%", percent(engine)),
            elo(&tally),
            format!("{:.1}", summary.engines[engine].ms_per_move),
        ];
        let against = |&opponent: &usize| match standings.tally(engine, Some(opponent)).games {
            [0, 0, 0] => ".".into(),
            [losses, draws, wins] => format!("{wins}-{losses}-{draws}"),
        };
        table.add_row(totals.into_iter().chain(order.iter().map(against)));
    }
    for column in table
        .column_iter_mut()
        .filter(|column| column.index != NAME_COLUMN)
    {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}
