//! What `games`, `show`, `analyze` and `solve` print for the family.

use std::{path::Path, time::Instant};

use anyhow::Result;
use serde_json::{Value, json};

use super::{Appraisal, Record, Solved, games};
use crate::{
    cli::{Output, output::word},
    engine::Options,
    search::{Limits, Verdict, WinKind},
    support::files,
};

pub fn list_games(output: Output) {
    const GOMOKU: &str = "The default. Five in a row on a board of --size 15, or 5 to 100 a side, played by the tournament \
                          engine. --rule is freestyle (five or more), standard (exactly five), renju (black may not make \
                          a double three, a double four or an overline), caro (five or more, not shut in at both ends) or caro-exact.";
    let layout = textwrap::Options::new(80)
        .initial_indent("    ")
        .subsequent_indent("    ");
    let layout = layout.word_splitter(textwrap::WordSplitter::NoHyphenation);
    let family = games::ALL
        .iter()
        .map(|entry| (entry.name, entry.flags, entry.example, entry.rules));
    for (name, flags, example, rules) in [("gomoku", &["size", "rule"][..], "h8", GOMOKU)]
        .into_iter()
        .chain(family)
    {
        output.print(
            &json!({"name": name, "flags": flags, "move": example, "rules": rules}),
            || {
                format!(
                    "{name}\n{}\n",
                    textwrap::fill(&format!("{rules} A move: {example}"), &layout)
                )
            },
        );
    }
}

fn draw(record: &Record, hint: Option<&str>, svg: Option<&Path>) -> Result<()> {
    svg.map_or(Ok(()), |path| {
        files::write_atomically(path, record.picture(hint).svg().as_bytes())
    })
}

pub fn show(record: &Record, svg: Option<&Path>, output: Output) -> Result<()> {
    draw(record, None, svg)?;
    let (contest, outcome) = (&record.contest, record.contest.outcome());
    let status = outcome.map_or("ongoing", |outcome| {
        outcome.winner.map_or("draw", |winner| winner.seat())
    });
    let legal = if outcome.is_some() {
        Some(Vec::new())
    } else {
        contest.legal()
    };
    let mut json = json!({"status": status, "to_move": contest.mover().seat(), "moves": record.moves, "game": record.name});
    if let Some(legal) = legal {
        json["legal"] = legal.into();
    }
    if let Some(points) = contest.points() {
        json["points"] = json!(points);
    }
    output.print(&json, || {
        let last = record
            .moves
            .last()
            .map(|last| format!(", after move {}, {last}", record.moves.len()));
        let state = match outcome {
            None => format!("To move: {}", record.player(contest.mover())),
            Some(outcome) => {
                let result = outcome.winner.map_or("Drawn".into(), |winner| {
                    format!("Won by {}", record.player(winner))
                });
                format!("{result}: {}", outcome.reason)
            }
        };
        format!(
            "{}\n\n{}{}\n{state}",
            record.picture(None),
            record.title(),
            last.unwrap_or_default()
        )
    });
    Ok(())
}

/// What a move comes to, as in "it wins in 5 moves".
pub fn outlook(appraisal: &Appraisal) -> String {
    let moves = |count| {
        format!(
            "{} {count} move{}",
            if appraisal.is_shortest {
                "in"
            } else {
                "within"
            },
            if count == 1 { "" } else { "s" }
        )
    };
    match (appraisal.verdict, appraisal.distance) {
        (Verdict::Win, Some(count)) => format!("wins {}", moves(count)),
        (Verdict::Loss, Some(count)) => format!("loses {}", moves(count)),
        (Verdict::Win, None) => "wins".into(),
        (Verdict::Loss, None) => "loses".into(),
        (Verdict::Draw, _) => "draws".into(),
        _ => format!("scores {:+}", appraisal.score),
    }
}

pub fn analyze(
    mut record: Record,
    options: &Options,
    limits: &Limits,
    svg: Option<&Path>,
    output: Output,
) -> Result<()> {
    record.check_ongoing()?;
    output.tell(|| format!("{}\n", record.picture(None)));
    let started = Instant::now();
    let analysis = record.contest.analyze(options, limits)?;
    let (best, ms) = (&analysis.lines[0], started.elapsed().as_millis() as u64);
    let shown = &analysis.lines[..if analysis.is_exact {
        analysis.lines.len()
    } else {
        limits.lines.min(analysis.lines.len())
    }];
    let line = |one: &Appraisal| {
        let Appraisal {
            verdict,
            score,
            distance,
            is_shortest,
            line,
        } = one;
        let distance = distance.filter(|_| *is_shortest);
        json!({"best": line[0], "score": score, "result": verdict, "distance": distance, "pv": line})
    };
    let mut json = line(best);
    json["solved"] = analysis.is_exact.into();
    json["depth"] = analysis.depth.into();
    json["nodes"] = analysis.nodes.into();
    json["time_ms"] = ms.into();
    json["lines"] = shown.iter().map(line).collect::<Value>();
    output.print(&json, || {
        let row = |one: &Appraisal| {
            let outlook = if analysis.is_exact && one.verdict == Verdict::Unknown {
                "unknown".into()
            } else {
                outlook(one)
            };
            format!("{:>8}  {outlook:<22}{}\n", one.line[0], one.line.join(" "))
        };
        let how = match analysis.is_exact {
            true => "Solved. Both players' moves are counted".into(),
            false => format!("Depth {}", analysis.depth),
        };
        let rows: String = shown.iter().map(row).collect();
        format!(
            "Best for {}: {}\n{rows}{how}. {} nodes in {ms} ms",
            record.player(record.contest.mover()),
            best.line[0],
            analysis.nodes
        )
    });
    draw(&record, Some(&best.line[0]), svg)
}

pub fn solve(
    mut record: Record,
    options: &Options,
    limits: &Limits,
    kind: WinKind,
    counts: bool,
    output: Output,
) -> Result<()> {
    record.check_ongoing()?;
    let games = counts
        .then(|| record.contest.count_games(limits))
        .transpose()?;
    // Counting takes none of the solver's time.
    let started = Instant::now();
    let Solved {
        verdict,
        line,
        distance,
        nodes,
    } = record.contest.solve(options, limits, kind)?;
    let (us, ms) = (
        record.player(record.contest.mover()),
        started.elapsed().as_millis() as u64,
    );
    let mut json = json!({"result": verdict, "best": line.first(), "line": line, "distance": distance, "nodes": nodes, "time_ms": ms});
    if let Some(games) = games {
        json["games"] = games.into();
    }
    output.print(&json, || {
        let finding = match verdict {
            Verdict::None => format!("None: {us} has no win of that kind"),
            Verdict::Unknown => "Unknown: the search did not finish".into(),
            _ => {
                let distance = distance
                    .map(|moves| format!(", at move {moves} from here"))
                    .unwrap_or_default();
                format!("A {} for {us}{distance}: {}", word(verdict), line.join(" "))
            }
        };
        let games = games.map(|games| {
            games.map_or("\nThe games could not all be counted".into(), |games| {
                format!("\n{games} different games can be played from here")
            })
        });
        format!(
            "{finding}{}\n{nodes} nodes in {ms} ms",
            games.unwrap_or_default()
        )
    });
    Ok(())
}
