//! `ainthu review`: a game's mistakes, its missed wins, and the move that lost it.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use indicatif::ProgressBar;
use serde_json::json;

use super::{
    args::{self, Effort, EvaluatorArgs, OverwriteArgs},
    caller::Caller,
    game_files::{self, Concurrency, FilterArgs, NamedGame},
    opening_rule,
    output::{progress_bar, report_losses},
    position::PositionArgs,
    review_all,
};
use crate::{
    engine::Engine,
    rules::{moves_text, opening::OpeningRule},
    study::{
        analysis::{review, review::MoveReview},
        record::{Format, Writer},
    },
    support::{files, overwrite::Product, text},
    ui::{web, web::Reviewed},
};

const DEFAULT_TIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
#[command(mut_arg("rule", opening_rule::default_to_renju))]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// With --all: more records, or folders of them
    #[arg(requires = "all")]
    more: Vec<PathBuf>,
    /// Go through every game, and sum up where the player loses points
    #[arg(long, requires = "file", conflicts_with_all = ["index", "line", "ply", "html", "sgf"])]
    all: bool,
    #[command(flatten)]
    filter: FilterArgs,
    /// Also write one self-contained page to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Also write the game with its marks, scores and better lines
    #[arg(long, value_name = "FILE")]
    sgf: Option<PathBuf>,
    /// The game's opening rule, whose moves are not judged [default: what the file says]
    #[arg(long, value_name = "RULE", ignore_case = true)]
    opening: Option<OpeningRule>,
    /// Time for each move [default: 300ms, unless there is a node limit]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores, or one with a node limit, so that the result repeats]. With --all, games
    /// at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, caller: Caller) -> Result<()> {
    let effort = Effort {
        time: args.time,
        depth: None,
        nodes: args.nodes,
        threads: args.threads,
    };
    if args.all {
        return review_each(args, &effort, caller);
    }
    args.filter.check_unused()?;
    let mut outputs = args
        .overwrite
        .outputs()
        .reading(args.position.file())
        .reading(args.evaluator.file());
    outputs.claim(args.html.as_deref(), Product::ReviewPage)?;
    outputs.claim(args.sgf.as_deref(), Product::Work)?;
    let caller = caller.beside(&[args.html.as_deref(), args.sgf.as_deref()])?;
    let (record, mut tree) = args.position.open()?.into_gomoku()?;
    let caller = caller.with_rows(Some(record.rows));
    if let Some(rule) = args.opening {
        record.phase_under(rule)?;
    }
    let opening = review::opening_moves(&record, args.opening, &tree.details.opening_rule);
    // What cannot be written is refused before the search rather than after it.
    if args.sgf.is_some() {
        Writer::one(&tree, Format::Sgf, record.rows)?;
    }
    if args.html.is_some() {
        text::check_decoded(&record.names.concat())?;
    }
    let options = effort.options(args.evaluator.options(record.rule)?, caller)?;
    caller.free_engine();
    let total = record.moves.len() as u64 + 1;
    let bar = match caller.share() {
        Some(_) => ProgressBar::hidden(),
        None => progress_bar(0, total),
    };
    let limits = effort.limits(DEFAULT_TIME, caller);
    let reviews = review::review(&record, opening, &mut Engine::new(options), &limits, || {
        bar.inc(1);
        caller.report(&json!({ "done": bar.position(), "total": total }));
    });
    bar.finish_and_clear();
    let reviews = reviews?;
    for reviewed in &reviews {
        caller.print(reviewed, || describe(reviewed));
    }
    if let Some(path) = &args.html {
        let page = web::review_page(&Reviewed::new(&record, reviews.clone())?);
        files::write_atomically(path, page.as_bytes())?;
    }
    if let Some(path) = &args.sgf {
        review::annotate(&mut tree, record.rows, &reviews)?;
        let written = Writer::one(&tree, Format::Sgf, record.rows)?;
        files::write_atomically(path, &written.bytes)?;
        report_losses(&written.losses);
    }
    Ok(())
}

fn review_each(args: &Args, effort: &Effort, caller: Caller) -> Result<()> {
    ensure!(
        caller.share().is_none(),
        "a request is for one game, so send one for each"
    );
    let (paths, reading) = args.position.all_files(&args.more)?;
    let archive = game_files::archive(&paths, reading, args.filter.for_one_side()?)?;
    let limits = effort.limits(DEFAULT_TIME, caller);
    let review = |NamedGame { record, tree, .. }: &NamedGame| {
        let opening = review::opening_moves(record, args.opening, &tree.details.opening_rule);
        let mut engine = Engine::new(args.evaluator.options(record.rule)?);
        review::review(record, opening, &mut engine, &limits, || ())
    };
    review_all::run(
        &archive,
        &Concurrency {
            concurrency: args.threads,
        },
        review,
        caller,
    )
}

fn describe(reviewed: &MoveReview) -> String {
    let mut text = format!(
        "{:>3}. {} {:<5} {:>5}  {}",
        reviewed.ply,
        reviewed.colour,
        reviewed.played.to_string(),
        review::outlook(reviewed.score, reviewed.win_chance),
        reviewed.remarks()
    );
    if reviewed.has_better() {
        text += &format!(
            "; better was {} ({})",
            moves_text(&reviewed.line),
            review::outlook(reviewed.best_score, reviewed.best_win_chance)
        );
    }
    text.trim_end().into()
}
