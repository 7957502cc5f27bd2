//! `ainthu fifths`: what renju's 26 openings are worth.

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, args, args::OverwriteArgs, interrupt::interrupt, output::progress_bar};
use crate::{
    engine::{Fourth, Options, PREPARED_NODES},
    lab::{fifths, fifths::OpeningValue},
    rules::{opening::NamedOpening, pos_text},
    search::score,
    support::{files, overwrite::Product},
};

#[derive(clap::Args)]
pub struct Args {
    /// The nodes for each of an opening's best fourth moves
    #[arg(long, default_value_t = PREPARED_NODES, value_parser = clap::value_parser!(u64).range(100..))]
    nodes: u64,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
    /// Also write each of those fourth moves with its ten best fifths
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    args.overwrite
        .outputs()
        .claim(args.out.as_deref(), Product::Work)?;
    let output = output.beside(&[args.out.as_deref()])?;
    let workers = args.concurrency.unwrap_or_else(Options::default_threads);
    let bar = progress_bar(0, NamedOpening::all().count() as u64);
    let values = fifths::value_all(args.nodes, workers, interrupt(), &|| bar.inc(1));
    bar.finish_and_clear();
    let values = values?;
    output.tell(|| {
        let counts = (1..=Fourth::FIFTHS).map(|offers| format!("{offers:>6}"));
        let title = "Black's score; offers:";
        format!("{title:<22}{}", counts.collect::<String>())
    });
    for value in &values {
        output.print(value, || describe(value));
    }
    if let Some(path) = &args.out {
        files::write_atomically(path, fifths::text(&values).as_bytes())?;
    }
    Ok(())
}

fn describe(value: &OpeningValue) -> String {
    let scores = value.offers.iter();
    let scores = scores.map(|best| format!("{:>6}", score::text(best.score)));
    let name = value.name;
    let moves = pos_text(&value.moves);
    format!("{name:<11}{moves:<11}{}", scores.collect::<String>())
}
