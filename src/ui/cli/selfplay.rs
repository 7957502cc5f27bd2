//! `ainthu selfplay`: games to train on.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde_json::json;

use super::{
    Output,
    args::{self, EvaluatorArgs},
    interrupt::{check_finished, interrupt},
    output::progress_bar,
};
use crate::{
    engine::Options,
    eval::Weights,
    lab::learn::selfplay::{GameTotals, SelfPlay},
    rules::{Rule, Size},
    support::jobs::Shard,
};

#[derive(clap::Args)]
pub struct Args {
    /// freestyle, standard, renju, caro or caro-exact
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The board. Several, as in 15,15,20, are played in turn
    #[arg(long, default_value = "15", value_delimiter = ',')]
    size: Vec<Size>,
    /// How many games there should be in all shards together. It may be raised on resuming
    #[arg(long, default_value = "10000")]
    games: u32,
    /// About how many nodes to search for each move. One move in six gets four times as many
    #[arg(long, default_value = "5000", value_parser = nodes())]
    nodes: u64,
    /// Stop after this long, to be resumed later
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Each seed gives other games
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Play only this slice of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
    /// The folder for the games [default: ainthu/games/RULE in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// Play with rough weights that were learned from nothing, as a first round does
    #[arg(long, conflicts_with = "weights")]
    untrained: bool,
}

pub fn nodes() -> clap::builder::RangedU64ValueParser {
    clap::value_parser!(u64).range(100..=1_000_000_000)
}

pub fn default_folder(rule: Rule) -> Result<PathBuf> {
    let cache = dirs::cache_dir();
    let cache = cache.context("there is no cache folder: name a folder for the games")?;
    Ok(cache.join("ainthu/games").join(rule.name()))
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let options = args.evaluator.options(args.rule)?;
    let weights = options.weights.unwrap_or_else(|| {
        if args.untrained {
            Weights::untrained(args.rule).into()
        } else {
            Weights::built_in(args.rule).into()
        }
    });
    let selfplay = SelfPlay {
        rule: args.rule,
        sizes: args.size.clone(),
        nodes: args.nodes,
        seed: args.seed,
        evaluator: options.evaluator,
        weights,
        games: args.games,
        shard: args.shard,
        workers: args.concurrency.unwrap_or_else(Options::cores),
    };
    let folder = args.out.clone();
    let folder = folder.map_or_else(|| default_folder(args.rule), Ok)?;

    let bar = progress_bar(0, selfplay.numbers().count() as u64);
    let end = args.time.map(|time| Instant::now() + time);
    let GameTotals { games, positions } = selfplay.run(&folder, interrupt(), |count| {
        let was_unstarted = bar.position() == 0;
        bar.set_position(count.games);
        bar.set_message(format!("{} positions", count.positions));
        if was_unstarted {
            bar.reset_eta();
        }
        end.is_none_or(|end| Instant::now() < end)
    })?;
    bar.finish_and_clear();

    let file = selfplay.file(&folder).display().to_string();
    let json = json!({"games": games, "positions": positions, "file": file});
    output.print(&json, || {
        format!("{games} games with {positions} positions in {file}")
    });
    check_finished("the same command resumes")
}
