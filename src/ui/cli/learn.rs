//! `ainthu learn`: plays, fits, tests and keeps the winner, round after round.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Result;
use serde_json::json;

use super::{
    Output, args,
    interrupt::{check_finished, interrupt},
    output::progress_bar,
    selfplay,
    train::{self, RecipeArgs, THOUSANDTHS},
};
use crate::{
    engine::Options,
    lab::learn::rounds::{RoundEvent, RoundResult, Rounds, Stage},
    rules::Rule,
    support::jobs::Shard,
};

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the games, results and weights. The same command resumes it
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// The rules to learn together, separated by commas
    #[arg(
        long,
        default_value = "freestyle,standard,renju,caro",
        value_delimiter = ','
    )]
    rules: Vec<Rule>,
    /// A folder with RULE.bin for each rule, to start from [default: the built-in weights]
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Fit the network from nothing. The starting weights play until it beats them
    #[arg(long)]
    afresh: bool,
    /// Files or folders of games that you have already. They count as those of round 0
    #[arg(long, value_name = "GAMES", num_args = 1..)]
    with: Vec<PathBuf>,
    /// Stop after this round [default: never]
    #[arg(long, value_parser = args::count::<9999>)]
    rounds: Option<usize>,
    /// Stop after this long. A fit that has begun is finished and tested
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Games for each rule in each round, in all shards together. Freestyle gets twice as many
    #[arg(long, default_value = "10000")]
    games: u32,
    /// About how many nodes to search for each move. One move in six gets four times as many
    #[arg(long, default_value = "700", value_parser = selfplay::nodes())]
    nodes: u64,
    /// How many of the latest rounds' games each fit is on
    #[arg(long, default_value = "4", value_parser = args::count::<9999>)]
    window: usize,
    /// Passes over those games [default: 1, or 4 in a first round from nothing]
    #[arg(long, value_parser = args::count::<1000>)]
    epochs: Option<usize>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// Games for each rule in the test of the new weights against the best
    #[arg(long, default_value = "1000", value_parser = args::count::<1_000_000>)]
    test_games: usize,
    /// The nodes for each move of the test
    #[arg(long, default_value = "2000", value_parser = selfplay::nodes())]
    test_nodes: u64,
    /// Each seed gives other games
    #[arg(long, default_value = "0")]
    seed: u64,
    /// One of several machines that share the folder. The first also fits and tests
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let rounds = Rounds {
        folder: args.out.clone(),
        rules: args.rules.clone(),
        from: args.from.clone(),
        afresh: args.afresh,
        seed_games: args.with.clone(),
        rounds: args.rounds.unwrap_or(usize::MAX),
        deadline: args.time.map(|time| Instant::now() + time),
        games: args.games,
        nodes: args.nodes,
        recent_rounds: args.window,
        changes: args.recipe.changes(args.epochs),
        test_games: args.test_games,
        test_nodes: args.test_nodes,
        seed: args.seed,
        shard: args.shard,
        threads: args.threads.unwrap_or_else(Options::cores),
    };
    let bar = progress_bar(0, THOUSANDTHS);
    let summary = rounds.run(interrupt(), &|event| match event {
        RoundEvent::Progress { round, stage, done } => {
            bar.set_position((done * THOUSANDTHS as f32) as u64);
            bar.set_message(match stage {
                Stage::Playing(rule) => format!("round {round}: playing {rule}"),
                Stage::Fitting => format!("round {round}: fitting"),
                Stage::Testing(rule) => format!("round {round}: testing {rule}"),
            });
        }
        RoundEvent::Finished(result) => bar.suspend(|| output.print(result, || describe(result))),
    });
    bar.finish_and_clear();

    let summary = summary?;
    let kept = summary.results.iter().filter(|result| result.kept).count();
    let rounds = summary.results.len();
    let best = summary.best.display().to_string();
    output.print(
        &json!({"rounds": rounds, "kept": kept, "best": best}),
        || format!("rounds finished: {rounds}, kept: {kept}. The best weights are in {best}"),
    );
    check_finished("the same command resumes")
}

fn describe(result: &RoundResult) -> String {
    format!(
        "round {:>3}  {} positions  {}  {:+.0} ± {:.0} Elo in {} games: {}",
        result.round,
        result.positions,
        train::describe(&result.fit),
        result.test.elo,
        result.test.error,
        result.test_games,
        if result.kept { "kept" } else { "not kept" }
    )
}
