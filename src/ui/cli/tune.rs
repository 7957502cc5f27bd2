//! `ainthu tune`: tunes the search's numbers by playing games.

use std::{collections::BTreeMap, path::PathBuf};

use anyhow::{Result, bail};
use serde_json::json;

use super::{
    Output, args,
    engines::{ConditionArgs, EngineArgs, LimitArgs, MixingArgs},
    interrupt::{check_finished, interrupt},
    output::{progress_bar, restart_bar},
    standings,
};
use crate::{
    engine::Options,
    lab::arena::{Tuned, Tuning, TuningEvent},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    engine: EngineArgs,
    /// The numbers to tune, separated by commas [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    params: Vec<String>,
    /// Two games make a step
    #[arg(long, default_value = "10000", value_parser = args::count::<100_000_000>)]
    games: usize,
    /// The part of its step that a number moves for each game won, at first. It falls to a fifth
    #[arg(long, default_value = "0.04")]
    rate: f64,
    #[command(flatten)]
    conditions: ConditionArgs,
    #[command(flatten)]
    limits: LimitArgs,
    /// A list of openings [default: the built-in ones]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// For the directions of the steps
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Pairs of games at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
    /// Keep the numbers in this file after each step. The same command resumes it
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    mixing: MixingArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let Ok([player]) = <[_; 1]>::try_from(args.engine.players(&args.limits)?) else {
        bail!("tune takes one --engine, which plays itself");
    };
    let steps = args.games.div_ceil(2);
    let tuning = Tuning {
        player,
        params: args.params.clone(),
        conditions: args.conditions.conditions(),
        has_default_draw: args.conditions.has_default_draw(),
        openings: args.openings.clone(),
        seed: args.seed,
        steps,
        rate: args.rate,
        concurrency: args.concurrency.unwrap_or_else(Options::default_threads),
        file: args.out.clone(),
        mixing: args.mixing.mixing(),
    };
    let bar = progress_bar(0, 0);
    let tuned = tuning.run(interrupt(), &|event| match event {
        TuningEvent::MakingOpenings { made, wanted } => restart_bar(&bar, made, wanted),
        TuningEvent::Started { steps_done } => restart_bar(&bar, 2 * steps_done, 2 * steps),
        TuningEvent::Complained { name, line } => standings::tell_complaint(&bar, name, line),
        TuningEvent::Played(result) => {
            bar.inc(1);
            standings::tell_forfeit(&bar, result);
        }
    });
    bar.finish_and_clear();

    let Tuned {
        games,
        forfeits,
        params,
    } = tuned?;
    let values: BTreeMap<_, _> = params.iter().map(|param| (param.name, param.now)).collect();
    output.print(&json!({"games": games, "params": values}), || {
        let rows = params.iter().map(|param| {
            format!(
                "{:<22}{:>6} -> {:>5}\n",
                param.name, param.at_first, param.now
            )
        });
        format!("{}after {games} games", rows.collect::<String>())
    });
    if forfeits > 0 {
        eprintln!("warning: forfeits decided {forfeits} of the {games} games");
    }
    check_finished("the same command resumes")
}
