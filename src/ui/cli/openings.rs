//! `ainthu openings`.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{
    Output,
    args::{self, GameArgs, OverwriteArgs},
    interrupt::interrupt,
    output::progress_bar,
};
use crate::{
    engine::Options,
    lab::{
        start_positions,
        start_positions::{Generator, StartPosition},
    },
    study::record::pos_line,
    support::{files, overwrite::Product},
};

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
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    // Stdout is where they go without `--out`.
    let out = args
        .out
        .as_deref()
        .filter(|path| !files::is_standard_stream(path));
    args.overwrite
        .outputs()
        .reading(args.from.as_deref())
        .claim(out, Product::Work)?;
    let GameArgs { rule, size } = args.game;
    let generator = Generator {
        size,
        rule,
        nodes: args.nodes,
        stones: args.stones.map(Into::into),
        within: args.within.into(),
    };
    let openings = match &args.from {
        Some(path) => start_positions::read(path, size, rule)?,
        None => make(
            &generator,
            args.count,
            args.seed,
            args.concurrency.unwrap_or_else(Options::default_threads),
        )?,
    };
    let Some(path) = out else {
        for opening in &openings {
            output.print(&json!({"moves": opening}), || pos_line(opening));
        }
        return Ok(());
    };
    files::write_atomically(path, start_positions::text(&openings).as_bytes())?;
    output.print(&json!({"openings": openings.len()}), || {
        format!("{} openings in {}", openings.len(), path.display())
    });
    Ok(())
}

/// Makes openings, with a progress bar.
fn make(
    generator: &Generator,
    count: usize,
    seed: u64,
    workers: usize,
) -> Result<Vec<StartPosition>> {
    let bar = progress_bar(0, count as u64);
    let openings = generator.make(count, seed, workers, interrupt(), &|made| {
        bar.set_position(made as u64)
    });
    bar.finish_and_clear();
    openings
}
