//! `ainthu records`: lists a file's games.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    Output,
    faults::Faults,
    output::{counted, word, write_out},
    position::{ReadingArgs, assumed_rule},
};
use crate::{
    rules::{Rule, Size},
    study::record::{Collection, Filter, Given, Summary},
    support::text::Undecodable,
};

/// So many bytes are printed at a time.
const PAGE: usize = 64 << 10;

#[derive(clap::Args)]
pub struct Args {
    /// A file of games in any format, or - for stdin
    file: PathBuf,
    /// Only the games of a player with this in its name
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// Only the games that reach this position, in any line and order and under any symmetry
    #[arg(long, value_name = "MOVES")]
    reaching: Option<String>,
    /// freestyle, standard, renju, caro or caro-exact [default: what the file says]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board: 15, or 20x15 [default: what the file says]
    #[arg(long)]
    size: Option<Size>,
    #[command(flatten)]
    reading: ReadingArgs,
}

#[derive(Default, Serialize)]
struct Totals {
    games: usize,
    lines: usize,
    /// Games that could not be read, and so were not listed.
    unreadable: usize,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let reading = args.reading.reading(Given {
        rule: args.rule,
        size: args.size,
    })?;
    let filter =
        Filter::new(args.player.as_deref(), args.reaching.as_deref()).context("--reaching")?;
    let collection = Collection::open(&args.file, reading)?;
    let path = args.file.display();
    let mut totals = Totals::default();
    let mut page = String::new();
    let mut doubts = BTreeSet::from_iter(collection.doubt.clone());
    let mut faults = Faults::default();
    for (number, summary) in collection.list(&filter) {
        match summary {
            Ok(game) => {
                page += &(output.line(&game, || describe(&game)) + "\n");
                (totals.games, totals.lines) = (totals.games + 1, totals.lines + game.lines);
                doubts.extend(game.is_garbled.then(|| Undecodable.to_string()));
                doubts.extend(game.is_rule_assumed.then(|| assumed_rule(game.rule)));
                doubts.extend(game.doubt);
            }
            Err(fault) => faults.add(number, &fault),
        }
        if page.len() >= PAGE {
            write_out(std::mem::take(&mut page).as_bytes());
        }
    }
    write_out(page.as_bytes());
    totals.unreadable = faults
        .report(collection.games())
        .with_context(|| path.to_string())?;
    for doubt in doubts {
        eprintln!("{path}: {doubt}");
    }
    output.with_rows(Some(collection.rows)).print(&totals, || {
        format!(
            "{}, {}",
            counted(totals.games, "game"),
            counted(totals.lines, "line")
        )
    });
    Ok(())
}

fn describe(game: &Summary) -> String {
    let name = |name: &str| if name.is_empty() { "?" } else { name }.to_string();
    let result = game.result.map_or("-".into(), word);
    let lines = (game.lines > 1).then(|| counted(game.lines, "line"));
    let reached = (game.reached).map(|at| format!("at --line {} --ply {}", at.line, at.ply));
    let about = [
        format!("{} - {}", name(&game.black), name(&game.white)),
        game.date.clone(),
        game.event.clone(),
        lines.unwrap_or_default(),
        reached.unwrap_or_default(),
    ];
    let about: Vec<String> = about.into_iter().filter(|it| !it.is_empty()).collect();
    let index = game.index;
    let plies = game.plies;
    let rule = game.rule;
    // A name stays text: it cannot start a line or command the terminal.
    let about = about.join(", ").replace(char::is_control, " ");
    format!("{index:>6}  {rule:<9} {plies:>3} moves  {result:<5}  {about}")
}
