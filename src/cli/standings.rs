//! Prints a match's result.

use comfy_table::{CellAlignment, Table, presets};

use super::{Output, output::word};
use crate::{
    arena::{Headline, MatchSummary, Standings},
    support::stats::{Sprt, Tally},
};

/// The cross table, and under it whatever went wrong.
pub fn print(standings: &Standings, output: Output) {
    let summary = standings.summary();
    output.print(&summary, || {
        let headline = one_line(&standings.headline());
        let mut lines = vec![
            cross_table(standings, &summary),
            format!(
                "\n{} of {} games. {headline}",
                summary.games, summary.scheduled
            ),
        ];
        if let Some(sprt) = &summary.sprt {
            let Sprt { elo0, elo1 } = sprt.bounds;
            lines.push(format!("SPRT {elo0},{elo1}: {}", word(sprt.verdict)));
        }
        for engine in &summary.engines {
            let reasons: Vec<String> = engine
                .forfeits
                .iter()
                .map(|(ending, count)| format!("{count} {}", word(ending)))
                .collect();
            if !reasons.is_empty() {
                lines.push(format!(
                    "Forfeits by {}: {}",
                    engine.name,
                    reasons.join(", ")
                ));
            }
            if engine.fouls > 0 {
                lines.push(format!(
                    "Lost to a foul by {}: {}",
                    engine.name, engine.fouls
                ));
            }
        }
        if summary.forfeits_by_reason.is_empty() {
            lines.push("No forfeits.".into());
        }
        lines.join("\n")
    });
}

pub fn one_line(headline: &Headline) -> String {
    let Headline { name, tally, sprt } = headline;
    let [losses, draws, wins] = tally.games;
    let ratio = sprt
        .as_ref()
        .map(|sprt| format!(", LLR {:+.2} of {:.2}", sprt.llr, Sprt::BOUND))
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
