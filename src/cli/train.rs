//! `ainthu train`: fits one evaluator's values and move ratings to training games.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use rand::seq::SliceRandom;
use rayon::prelude::*;
use serde_json::json;

use super::{Output, args, interrupt::interrupt, output::progress_bar, selfplay};
use crate::{
    engine::Options,
    eval::{EvaluatorKind, Weights},
    learn::{
        games::{self, Game},
        model::{Learner, Loss},
        optimiser::{Epoch, Optimiser},
        plot,
        samples::{Replayer, STRIDE},
        tying::Tying,
    },
    patterns::mix,
    rules::Rule,
    support::{files, jobs},
};

/// Replays in a batch. Each gives about five positions.
const BATCH: usize = 384;
/// One game in this many is held out, to show whether the fit carries over to others.
const HELD_OUT: u64 = 32;
/// The rate rises over this part of the run, and then falls in a straight line to nothing.
const WARM_UP: f32 = 0.02;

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
    /// Passes over the games. Trained weights do best with 1, at --rate 0.001. With 0, --from is only carried over to this rule
    #[arg(long, default_value = "8")]
    epochs: usize,
    /// The highest learning rate
    #[arg(long, default_value = "0.006")]
    rate: f32,
    /// From 0, to learn each search's own score, to 1, to learn the game's result
    #[arg(long, default_value = "0.75")]
    foresight: f32,
    /// For the first weights and the order of the games
    #[arg(long, default_value = "0")]
    seed: u64,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
}

/// A game, and the first of its moves to learn from.
type Visit<'a> = (&'a Game, usize);

struct Trainer {
    tying: Tying,
    model: Vec<f32>,
    threads: Vec<(Replayer, Learner, Vec<f32>)>,
}

impl Trainer {
    /// Sums the loss over `visits`, and leaves its gradient with the first thread.
    fn measure(&mut self, parameters: &[f32], visits: &[Visit]) -> (Loss, &mut [f32]) {
        self.tying.expand(parameters, &mut self.model);
        let parts = visits.par_chunks(visits.len().div_ceil(self.threads.len()).max(1));
        parts
            .zip(&mut self.threads)
            .for_each(|(visits, (replayer, learner, gradient))| {
                for &(game, first) in visits {
                    replayer.replay(game, first, |position, target| {
                        _ = learner.learn(&self.model, position, target)
                    });
                }
                self.tying.fold(&mut learner.gradient, gradient);
            });
        let mut loss = Loss::default();
        self.threads
            .iter_mut()
            .for_each(|(_, learner, _)| loss += std::mem::take(&mut learner.loss));
        let ((.., total), others) = self.threads.split_first_mut().expect("there is a thread");
        for (.., gradient) in others {
            total
                .iter_mut()
                .zip(gradient)
                .for_each(|(sum, part)| *sum += std::mem::take(part));
        }
        (loss, total)
    }
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    ensure!(
        (0.0..=1.0).contains(&args.foresight),
        "--foresight must be from 0 to 1"
    );
    ensure!(
        args.rate > 0.0 && args.rate <= 1.0,
        "--rate must be above 0 and at most 1"
    );
    let has_network = match args.evaluator {
        EvaluatorKind::Classic => bail!("the classic evaluator's weights are fixed"),
        kind => kind == EvaluatorKind::Network,
    };
    let base = args.from.as_deref().map(Weights::read).transpose()?;
    if args.epochs == 0 {
        let base = base.context("--epochs 0 needs --from")?;
        let carried = Weights::new(
            args.rule,
            &base.linear_numbers(),
            base.network_numbers().as_deref(),
        );
        files::write_atomically(&args.out, carried.bytes())?;
        output.print(&json!({"games": 0, "positions": 0}), || {
            format!("{} is now for {}", args.out.display(), args.rule)
        });
        return Ok(());
    }
    let (training, validation) = read_games(args)?;
    let threads = args.threads.unwrap_or_else(Options::default_threads);
    let tying = Tying::new(args.rule, has_network);

    let stored = base.as_ref().filter(|_| !args.afresh);
    let stored = stored.and_then(|base| {
        if has_network {
            base.network_numbers()
        } else {
            Some(base.linear_numbers())
        }
    });
    let first = stored.map_or_else(
        || tying.initial(&mut jobs::rng(args.seed, 0)),
        |stored| tying.import(&stored),
    );
    let positions: usize = training.iter().map(|game| game.turns.len()).sum();
    let origin = (base.as_ref().map(Weights::checksum), args.afresh, args.seed);
    let run = json!([
        args.rule,
        args.evaluator,
        training.len(),
        positions,
        args.epochs,
        args.rate,
        args.foresight,
        origin
    ]);
    let mut optimiser = Optimiser::new(run.to_string(), first);
    let checkpoint = args.out.with_added_extension("checkpoint");
    optimiser.resume(&checkpoint)?;
    // Better to learn now than in an hour that the folder cannot be written to.
    optimiser.save(&checkpoint)?;

    let thread = |_| {
        (
            Replayer::new(args.rule, args.foresight),
            Learner::new(tying.model_len()),
            vec![0.0; tying.len()],
        )
    };
    let mut trainer = Trainer {
        model: vec![0.0; tying.model_len()],
        threads: (0..threads).map(thread).collect(),
        tying,
    };
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .build()?;
    for number in optimiser.progress.epochs.len() + 1..=args.epochs {
        let training =
            pool.install(|| train_epoch(args, number, &training, &mut trainer, &mut optimiser))?;
        let (loss, gradient) =
            pool.install(|| trainer.measure(&optimiser.parameters, &visits(&validation)));
        gradient.fill(0.0);
        let validation = loss.means();
        optimiser.progress.epochs.push(Epoch {
            training,
            validation,
        });
        optimiser.save(&checkpoint)?;
        files::write_atomically(
            &args.out.with_added_extension("svg"),
            plot::svg(&optimiser.progress.epochs).as_bytes(),
        )?;
        output.print(&json!({"epoch": number, "training": training, "validation": validation}), || {
            let ([value, policy], [held_value, held_policy]) = (training, validation);
            format!("epoch {number:>3}  value {value:.5} (held out {held_value:.5})  policy {policy:.4} (held out {held_policy:.4})")
        });
    }

    trainer
        .tying
        .expand(&optimiser.parameters, &mut trainer.model);
    let (fitted, base) = (
        trainer.tying.export(&trainer.model),
        base.unwrap_or_else(|| Weights::untrained(args.rule)),
    );
    let weights = match has_network {
        true => Weights::new(args.rule, &base.linear_numbers(), Some(&fitted)),
        false => Weights::new(args.rule, &fitted, base.network_numbers().as_deref()),
    };
    files::write_atomically(&args.out, weights.bytes())?;
    std::fs::remove_file(&checkpoint)?;
    let last = optimiser
        .progress
        .epochs
        .last()
        .map(|epoch| epoch.validation);
    output.print(
        &json!({"games": training.len(), "positions": positions, "validation": last}),
        || {
            format!(
                "{} fitted to {} games with {positions} positions",
                args.out.display(),
                training.len()
            )
        },
    );
    Ok(())
}

fn train_epoch(
    args: &Args,
    number: usize,
    games: &[Game],
    trainer: &mut Trainer,
    optimiser: &mut Optimiser,
) -> Result<[f64; 2]> {
    let mut visits = visits(games);
    visits.shuffle(&mut jobs::rng(args.seed, number as u64));
    let batches = visits.len().div_ceil(BATCH);
    let bar =
        progress_bar(0, batches as u64).with_message(format!("epoch {number} of {}", args.epochs));
    let mut total = Loss::default();
    for (i, batch) in visits.chunks(BATCH).enumerate() {
        ensure!(
            !interrupt().is_raised(),
            "interrupted: the same command resumes at epoch {number}"
        );
        let done = ((number - 1) as f32 + (i as f32 + 0.5) / batches as f32) / args.epochs as f32;
        let loss = trainer.measure(&optimiser.parameters, batch).0;
        let rate = args.rate * (done / WARM_UP).min(1.0 - done);
        optimiser.step(&trainer.tying, &mut trainer.threads[0].2, loss.values, rate);
        total += loss;
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(total.means())
}

fn visits(games: &[Game]) -> Vec<Visit<'_>> {
    games
        .iter()
        .flat_map(|game| (0..STRIDE.min(game.turns.len())).map(move |first| (game, first)))
        .collect()
}

/// The games to train on, and those held out. A game is held out or not whatever others come with it.
fn read_games(args: &Args) -> Result<(Vec<Game>, Vec<Game>)> {
    let paths = if args.games.is_empty() {
        vec![selfplay::default_folder(args.rule)?]
    } else {
        args.games.clone()
    };
    let (mut training, mut validation) = (Vec::new(), Vec::new());
    for file in paths
        .iter()
        .map(|path| games::files(path))
        .collect::<Result<Vec<_>>>()?
        .concat()
    {
        let mut games = Vec::new();
        let Some(settings) = games::read(&file, &mut games)? else {
            continue;
        };
        let fits = settings.rule == args.rule || settings.rule.is_caro() && args.rule.is_caro();
        ensure!(
            fits,
            "{} holds {} games, and the rule is {}",
            file.display(),
            settings.rule,
            args.rule
        );
        for game in games {
            let held_out =
                mix(mix(settings.seed) ^ u64::from(game.number)).is_multiple_of(HELD_OUT);
            if held_out {
                validation.push(game)
            } else {
                training.push(game)
            }
        }
    }
    ensure!(
        !training.is_empty(),
        "there are no games to train on: make some with selfplay"
    );
    Ok((training, validation))
}
