//! `ainthu tune`: tunes the search's numbers by SPSA.
//!
//! Each pair of games is between two copies of the engine, with every number pushed a step up in
//! one and down in the other, at random. All numbers then move a little towards the winner.

use std::{collections::BTreeMap, path::PathBuf, sync::Mutex};

use anyhow::{Context, Result, ensure};
use rand::Rng;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    player::{EngineArgs, LimitArgs},
    referee::{self, Start},
    run::Book,
    settings::ConditionArgs,
};
use crate::{
    cli::{Output, args, interrupt::interrupt, output::progress_bar},
    engine::Options,
    rules::Colour,
    search::{Params, Tunable},
    support::{files, jobs, text},
};

const VERSION: u32 = 1;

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
}

#[derive(Serialize, Deserialize)]
struct State {
    version: u32,
    settings: Value,
    steps: usize,
    values: BTreeMap<String, f64>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let players = args.engine.players(&args.limits)?;
    let [player] = &players[..] else {
        anyhow::bail!("tune takes one --engine, which plays itself")
    };
    ensure!(
        args.rate > 0.0 && args.rate <= 1.0,
        "--rate must be above 0 and at most 1"
    );
    args.params
        .iter()
        .try_for_each(|name| Params::tunable(name).map(drop))?;
    let is_chosen = |tunable: &&Tunable| {
        args.params.is_empty() || args.params.iter().any(|name| name == tunable.name)
    };
    let tunables: Vec<&Tunable> = Params::TUNABLES.iter().filter(is_chosen).collect();
    let key = |tunable: &Tunable| format!("search.{}", tunable.name);

    let (conditions, steps) = (args.conditions.conditions(), args.games.div_ceil(2));
    let settings = json!({"engine": player, "conditions": conditions, "params": args.params, "seed": args.seed});
    let start = |tunable: &Tunable| {
        player
            .info
            .get(&key(tunable))
            .and_then(|given| given.parse().ok())
            .unwrap_or(tunable.default)
    };
    let values = tunables
        .iter()
        .map(|tunable| (tunable.name.into(), start(tunable).into()))
        .collect();
    let mut state = State {
        version: VERSION,
        settings,
        steps: 0,
        values,
    };
    if args.out.exists() {
        let old: State = serde_json::from_str(&text::read(&args.out)?)
            .with_context(|| format!("cannot resume {}", args.out.display()))?;
        ensure!(
            old.version == VERSION && old.settings == state.settings,
            "{} is from a run with other settings",
            args.out.display()
        );
        state.steps = old.steps;
        state.values.extend(old.values);
    }

    let book = Book::new(args.openings.as_deref(), conditions, steps)?;
    let bar = progress_bar(2 * state.steps as u64, 2 * steps as u64);
    let (remaining, state) = (state.steps..steps, Mutex::new(state));
    let lock = || state.lock().expect("a worker panicked");
    let within = |tunable: &Tunable, value: f64| {
        value.clamp(
            (*tunable.range.start()).into(),
            (*tunable.range.end()).into(),
        )
    };
    jobs::share_out(
        args.concurrency.unwrap_or_else(Options::default_threads),
        interrupt(),
        remaining,
        || (),
        |(), step| {
            let mut rng = jobs::rng(args.seed, step as u64);
            let pushes: Vec<f64> = tunables
                .iter()
                .map(|tunable| {
                    f64::from(if rng.random() {
                        tunable.step
                    } else {
                        -tunable.step
                    })
                })
                .collect();
            let values = lock().values.clone();
            let rivals = [1.0, -1.0].map(|sense| {
                let mut rival = player.clone();
                let pushed = |(tunable, push): (&&Tunable, &f64)| {
                    (
                        key(tunable),
                        within(tunable, values[tunable.name] + sense * push)
                            .round()
                            .to_string(),
                    )
                };
                rival.info.extend(tunables.iter().zip(&pushes).map(pushed));
                rival
            });
            let mut lead = 0.0;
            for (pushed_up, seats) in [(Colour::Black, [0, 1]), (Colour::White, [1, 0])] {
                let Some(played) = referee::play(
                    conditions,
                    seats.map(|seat| &rivals[seat]),
                    &Start::From(&book.opening(step)),
                    false,
                )?
                else {
                    return Ok(());
                };
                lead += played
                    .winner
                    .map_or(0.0, |winner| if winner == pushed_up { 1.0 } else { -1.0 });
            }
            let (state, rate) = (
                &mut *lock(),
                args.rate * (1.0 - 0.8 * step as f64 / steps as f64),
            );
            for (tunable, push) in tunables.iter().zip(&pushes) {
                state
                    .values
                    .entry(tunable.name.into())
                    .and_modify(|value| *value = within(tunable, *value + rate * lead * push));
            }
            state.steps += 1;
            bar.inc(2);
            files::write_atomically(&args.out, serde_json::to_string_pretty(state)?.as_bytes())
        },
    )?;
    bar.finish_and_clear();

    let state = lock();
    let tuned: BTreeMap<&str, i32> = tunables
        .iter()
        .map(|tunable| (tunable.name, state.values[tunable.name].round() as i32))
        .collect();
    output.print(&json!({"games": 2 * state.steps, "params": tuned}), || {
        let rows = tunables.iter().map(|tunable| {
            format!(
                "{:<22}{:>6} -> {:>5}\n",
                tunable.name,
                start(tunable),
                tuned[tunable.name]
            )
        });
        format!(
            "{}after {} games",
            rows.collect::<String>(),
            2 * state.steps
        )
    });
    Ok(())
}
