//! `ainthu train`: fits one evaluator to training games.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{
    Output, args, args::OverwriteArgs, interrupt::interrupt, output::progress_bar, selfplay,
};
use crate::{
    engine::Options,
    eval::{EvaluatorKind, Weights},
    lab::learn::{
        Epoch, RecipeChanges,
        selfplay::GameTotals,
        train::{Trained, Training, TrainingEvent},
    },
    rules::Rule,
    support::{files, overwrite::Product},
};

/// The length of a bar that shows a part of a whole.
pub const THOUSANDTHS: u64 = 1000;

#[derive(clap::Args)]
pub struct Args {
    /// Files of games, or folders of them [default: where selfplay puts them]
    games: Vec<PathBuf>,
    /// freestyle, standard, renju, caro or caro-exact
    #[arg(long, default_value_t)]
    rule: Rule,
    /// Which to fit: linear or network. The other is copied from --from
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
    /// The weights file to write. FILE.svg plots the loss, and FILE.checkpoint resumes a stopped run
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Weights to carry on from, of any rule [default: none]
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Fit from nothing, and take only the other evaluator from --from
    #[arg(long, requires = "from")]
    afresh: bool,
    /// Passes over the games. With 0, --from is only carried over to this rule [default: 1 when carrying on, or else 4]
    #[arg(long)]
    epochs: Option<usize>,
    #[command(flatten)]
    recipe: RecipeArgs,
    /// For the first weights and the order of the games
    #[arg(long, default_value = "0")]
    seed: u64,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(clap::Args)]
pub struct RecipeArgs {
    /// The highest learning rate [default: 0.001 when carrying on, or else 0.01]
    #[arg(long, value_parser = rate)]
    rate: Option<f32>,
    /// TD(lambda): from 0, to learn each search's own score, to 1, to learn the game's result [default: 0.8]
    #[arg(long, value_parser = share)]
    foresight: Option<f32>,
}

impl RecipeArgs {
    pub fn changes(&self, epochs: Option<usize>) -> RecipeChanges {
        RecipeChanges {
            epochs,
            rate: self.rate,
            lambda: self.foresight,
        }
    }
}

fn rate(text: &str) -> Result<f32> {
    let rate = share(text).ok().filter(|&rate| rate > 0.0);
    rate.context("it must be above 0 and at most 1")
}

fn share(text: &str) -> Result<f32> {
    let share = text.parse().ok().filter(|it| (0.0..=1.0).contains(it));
    share.context("it must be from 0 to 1")
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let training = Training {
        games: if args.games.is_empty() && args.epochs != Some(0) {
            vec![selfplay::default_folder(args.rule)?]
        } else {
            args.games.clone()
        },
        rule: args.rule,
        evaluator: args.evaluator,
        from: args.from.as_deref().map(Weights::read).transpose()?,
        afresh: args.afresh,
        changes: args.recipe.changes(args.epochs),
        seed: args.seed,
        threads: args.threads.unwrap_or_else(Options::cores),
        out: args.out.clone(),
    };
    ensure!(
        !files::is_standard_stream(&args.out),
        "--out must be a file, since a checkpoint is kept beside it"
    );
    let mut outputs = args
        .overwrite
        .outputs()
        .reading(args.from.as_deref())
        .reading(training.games.iter().map(PathBuf::as_path));
    outputs.claim(Some(&args.out), Product::Work)?;
    outputs.claim(Some(&training.plot()), Product::Plot)?;
    let bar = progress_bar(0, THOUSANDTHS);
    let trained = training.run(interrupt(), &|event| match event {
        TrainingEvent::Progress(done) => bar.set_position((done * THOUSANDTHS as f32) as u64),
        TrainingEvent::Epoch(number, epoch) => bar.suspend(|| {
            let mut json = json!(epoch);
            json["epoch"] = number.into();
            output.print(&json, || format!("epoch {number:>3}  {}", describe(&epoch)));
        }),
    });
    bar.finish_and_clear();

    let out = args.out.display();
    let unfitted = json!({"games": 0, "positions": 0});
    match trained? {
        Trained::Fitted { count, last } => {
            let GameTotals { games, positions, .. } = count;
            let json = json!({"games": games, "positions": positions, "validation": last.validation});
            output.print(&json, || format!("{out} fitted to {games} games with {positions} positions"));
        }
        Trained::CarriedOver => output.print(&unfitted, || format!("{out} is now for {}", args.rule)),
        Trained::Recovered => output.print(&unfitted, || {
            format!("{out} has the weights of its checkpoint. They are of a version 1 network, which plays but is trained no further")
        }),
    }
    Ok(())
}

pub fn describe(epoch: &Epoch) -> String {
    let [value, policy] = epoch.training;
    let [held_value, held_policy] = epoch.validation;
    format!(
        "value {value:.5} (held out {held_value:.5})  \
         policy {policy:.4} (held out {held_policy:.4})  {} positions a second",
        epoch.positions_per_second
    )
}
