//! `ainthu fifths`: what renju's 26 openings are worth.

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, args, args::OverwriteArgs, book, interrupt::interrupt, output::progress_bar};
use crate::{
    engine::{Fourth, Options, PREPARED_NODES},
    lab::{fifths, fifths::OpeningValue},
    rules::pos_text,
    search::score,
    study::book::{Access, Book, Memory},
    support::{files, overwrite::Product},
};

#[derive(clap::Args)]
pub struct Args {
    /// Read this book, which `book grow --opening` has grown, in place of growing one in memory
    #[arg(long, value_name = "FILE", conflicts_with_all = ["nodes", "concurrency"])]
    book: Option<PathBuf>,
    /// About so many nodes for each of an opening's best fourth moves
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
    book::guarded(|| value(args, output))
}

fn value(args: &Args, output: Output) -> Result<()> {
    args.overwrite
        .outputs()
        .using_book(args.book.as_deref())
        .claim(args.out.as_deref(), Product::Work)?;
    let output = output.beside(&[args.out.as_deref()])?;
    let book = match &args.book {
        Some(path) => Book::open(path, Access::Read, Memory::default())?,
        None => grown(args)?,
    };
    let values = fifths::value_all(&book.read()?)?;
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

fn grown(args: &Args) -> Result<Book> {
    let book = Book::in_memory("in memory".as_ref(), Memory::default())?;
    let workers = args.concurrency.unwrap_or_else(Options::default_threads);
    let bar = progress_bar(0, fifths::ALL_SEARCHES);
    let progress = |done| bar.set_position(done);
    let grown = fifths::grow(&book, args.nodes, workers, interrupt(), &progress);
    bar.finish_and_clear();
    grown.map(|()| book)
}

fn describe(value: &OpeningValue) -> String {
    let scores = value.offers.iter();
    let scores = scores.map(|best| format!("{:>6}", score::text(best.score)));
    let name = value.name;
    let moves = pos_text(&value.moves);
    format!("{name:<11}{moves:<11}{}", scores.collect::<String>())
}
