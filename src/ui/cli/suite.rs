//! `ainthu suite`: the nodes that the engine needs to avoid each of some losing moves.

use anyhow::Result;
use serde::Serialize;

use super::{
    Output,
    args::EvaluatorArgs,
    game_files::{self, Concurrency, GameFiles},
    interrupt::interrupt,
};
use crate::{
    lab::suite::{self, Trial},
    search::Limits,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    #[command(flatten)]
    concurrency: Concurrency,
    /// The most for each position
    #[arg(long, default_value = "10000000", value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

#[derive(Serialize)]
struct Tried<'a> {
    game: &'a str,
    #[serde(flatten)]
    trial: &'a Trial,
}

#[derive(Serialize)]
struct Totals {
    positions: usize,
    left_out: usize,
    avoided: usize,
    /// None if the move was avoided in at most half.
    median_nodes: Option<u64>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let archive = args.games.open()?;
    let (games, left_out) = game_files::read(&archive)?;
    let limits = Limits::default()
        .with_nodes(args.nodes)
        .for_analysis()
        .with_stop(interrupt().clone());
    let trials = args.concurrency.map(&games, |game| {
        suite::try_position(
            &game.record,
            args.evaluator.options(game.record.rule)?,
            &limits,
        )
    })?;
    for (game, trial) in games.iter().zip(&trials) {
        let Trial { avoid, best, nodes } = *trial;
        let game = &game.name;
        output.print(&Tried { game, trial }, || match nodes {
            Some(nodes) => format!("{game}: {best}, and not {avoid} from {nodes} nodes on"),
            None => format!("{game}: still {avoid}"),
        });
    }
    let mut needed: Vec<u64> = trials.iter().filter_map(|trial| trial.nodes).collect();
    needed.sort_unstable();
    let totals = Totals {
        positions: trials.len(),
        left_out,
        avoided: needed.len(),
        median_nodes: needed.get(trials.len() / 2).copied(),
    };
    output.print(&totals, || {
        let median = totals
            .median_nodes
            .map(|nodes| format!(", and half within {nodes} nodes"));
        format!(
            "{} of {} avoided{}",
            totals.avoided,
            totals.positions,
            median.unwrap_or_default()
        )
    });
    Ok(())
}
