//! `ainthu autopsy`: why games were lost.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::Result;
use serde::Serialize;

use super::{
    Output,
    args::OverwriteArgs,
    game_files::{self, Concurrency, GameFiles, NamedGame},
    interrupt::interrupt,
    output::{counted, word},
};
use crate::{
    lab::autopsy::{self, Autopsy, Cause},
    rules::moves_text,
    search::{Limits, score},
    study::analysis::review,
    support::{files, overwrite::Product},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    concurrency: Concurrency,
    /// For each search. Give what the players had
    #[arg(long, default_value = "1000000", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Write each game up to its losing move, as pos text for `suite`
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Serialize)]
struct Found<'a> {
    game: &'a str,
    #[serde(flatten)]
    autopsy: Autopsy,
}

#[derive(Serialize)]
struct Totals {
    games: usize,
    left_out: usize,
    decisive: usize,
    causes: BTreeMap<Cause, usize>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let archive = args.games.open()?;
    let out = args.out.as_deref();
    args.overwrite
        .outputs()
        .reading(game_files::paths(&archive))
        .claim(out, Product::Work)?;
    let output = output.beside(&[out])?;
    let (games, left_out) = game_files::read(&archive)?;
    let limits = Limits::default()
        .with_nodes(args.nodes)
        .for_analysis()
        .with_stop(interrupt().clone());
    let found = args
        .concurrency
        .map(&games, |NamedGame { tree, record, .. }| {
            let opening = review::opening_moves(record, None, &tree.details.opening_rule);
            autopsy::examine(record, opening, &limits)
        })?;

    let mut totals = Totals {
        games: games.len(),
        left_out,
        decisive: 0,
        causes: BTreeMap::new(),
    };
    let mut suite = String::new();
    let mut heading = String::new();
    for (NamedGame { name, record, .. }, autopsy) in games.iter().zip(found) {
        let Some(autopsy) = autopsy else { continue };
        totals.decisive += 1;
        *totals.causes.entry(autopsy.cause).or_default() += 1;
        if autopsy.cause.is_one_move() && !record.is_set_up() {
            let own = format!("# {} {}\n", record.rule, record.size);
            if own != heading {
                suite += &own;
                heading = own;
            }
            suite += &format!(
                "{} # {}\n",
                moves_text(&record.moves[..autopsy.ply]),
                describe(&autopsy)
            );
        }
        let found = Found {
            game: name,
            autopsy,
        };
        output.print(&found, || format!("{name}: {}", describe(&found.autopsy)));
    }
    if let Some(path) = out {
        files::write_atomically(path, suite.as_bytes())?;
    }
    output.print(&totals, || {
        let causes = totals
            .causes
            .iter()
            .map(|(cause, count)| format!(", {count} {}", word(cause)));
        format!(
            "{}, {} decisive{}",
            counted(totals.games, "game"),
            totals.decisive,
            String::from_iter(causes)
        )
    });
    Ok(())
}

fn describe(autopsy: &Autopsy) -> String {
    let Autopsy {
        cause,
        ply,
        played,
        best,
        ..
    } = *autopsy;
    let [score, best_score] = [autopsy.score, autopsy.best_score].map(score::text);
    let text = format!("{}, move {ply}, {played} {score}", word(cause));
    if cause.is_one_move() {
        format!("{text} against {best} {best_score}")
    } else {
        text
    }
}
