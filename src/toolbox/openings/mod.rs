//! `ainthu openings`, and the lists of openings that matches start from.

mod generate;
mod list;

use std::{
    collections::{BTreeMap, HashSet},
    path::PathBuf,
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};
pub use generate::Generator;
pub use list::{Opening, built_in, read, text};
use serde_json::json;

use super::{
    Output,
    args::{self, GameArgs},
    jobs,
    output::progress_bar,
};
use crate::search::{Engine, Options};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// How many to make
    #[arg(long, default_value = "100", value_parser = args::count::<1_000_000>)]
    count: usize,
    /// The nodes of the search that has the last word on each one's balance
    #[arg(long, default_value = "100000", value_parser = clap::value_parser!(u64).range(100..=1_000_000_000))]
    nodes: u64,
    /// The stones in each [default: from 3 to 8]
    #[arg(long, value_parser = clap::value_parser!(u8).range(2..=20))]
    stones: Option<u8>,
    /// The furthest from even that the score may be
    #[arg(long, value_name = "SCORE", default_value_t = Generator::MATCH_BALANCE as u16)]
    within: u16,
    /// The same seed gives the same openings
    #[arg(long, default_value = "0")]
    seed: u64,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
    /// Check the openings in an offset or pos list and print them, instead of making new ones
    #[arg(long, value_name = "FILE", conflicts_with_all = ["count", "nodes", "stones", "within", "seed", "concurrency"])]
    from: Option<PathBuf>,
    /// Write them to a file instead of stdout
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let GameArgs { rule, size } = args.game;
    let generator = Generator {
        size,
        rule,
        nodes: args.nodes,
        stones: args.stones.map(Into::into),
        within: args.within.into(),
    };
    let openings = match &args.from {
        Some(path) => read(path, size, rule)?,
        None => make(
            &generator,
            args.count,
            args.seed,
            args.concurrency.unwrap_or_else(Options::default_threads),
        )?,
    };
    let Some(path) = &args.out else {
        openings.iter().for_each(|opening| output.print(&json!({"moves": opening}), || list::line(opening)));
        return Ok(());
    };
    std::fs::write(path, text(&openings)).with_context(|| format!("cannot write {}", path.display()))?;
    output.print(&json!({"openings": openings.len()}), || {
        format!("{} openings in {}", openings.len(), path.display())
    });
    Ok(())
}

/// Makes `count` openings, no two alike under any symmetry. The result depends only on the seed.
pub fn make(generator: &Generator, count: usize, seed: u64, workers: usize) -> Result<Vec<Opening>> {
    /// Small boards have few balanced positions, and the search for more must end.
    const TRIES_EACH: usize = 50;
    let Generator { size, rule, .. } = *generator;
    let bar = progress_bar(0, count as u64);
    let (mut openings, mut seen, mut tried) = (Vec::new(), HashSet::new(), 0);
    while openings.len() < count {
        ensure!(
            tried < TRIES_EACH * count.max(10),
            "found only {} balanced {rule} openings on {size}",
            openings.len()
        );
        let batch = tried..tried + count - openings.len();
        tried = batch.end;
        let made = Mutex::new(BTreeMap::new());
        jobs::share_out(workers, batch, Engine::default, |engine, index| {
            let opening = generator.attempt(engine, &mut jobs::rng(seed, index as u64));
            bar.inc(opening.is_some().into());
            made.lock().expect("a worker panicked").insert(index, opening);
            Ok(())
        })?;
        ensure!(!jobs::interrupt().is_raised(), "interrupted");
        let made = made.into_inner().expect("a worker panicked").into_values().flatten();
        openings.extend(made.filter(|opening| seen.insert(list::canonical(size, opening))));
        bar.set_position(openings.len() as u64);
    }
    bar.finish_and_clear();
    Ok(openings)
}
