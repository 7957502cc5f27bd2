//! `ainthu review`: a game's mistakes, its missed wins, and the move that lost it.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;

use super::{
    Output,
    args::{self, Effort, EvaluatorArgs},
    output::{progress_bar, word},
    position::PositionArgs,
};
use crate::{
    analysis::review::{self, MoveReview},
    engine::{Engine, Options},
    rules::pos_text,
    search::score,
    support::files,
};

const DEFAULT_TIME: Duration = Duration::from_millis(300);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Also write one self-contained page to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Time for each move [default: 300ms, unless there is a node limit]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores, or one with a node limit, so that the result repeats]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let record = args.position.record()?;
    let effort = Effort {
        time: args.time,
        depth: None,
        nodes: args.nodes,
        threads: args.threads,
    };
    let mut engine = Engine::new(Options {
        threads: effort.threads(),
        ..args.evaluator.options(record.rule)?
    });
    let bar = progress_bar(0, record.moves.len() as u64 + 1);
    let reviews = review::review(&record, &mut engine, &effort.limits(DEFAULT_TIME), || {
        bar.inc(1)
    });
    bar.finish_and_clear();
    let reviews = reviews?;
    for reviewed in &reviews {
        output.print(reviewed, || describe(reviewed));
    }
    if let Some(path) = &args.html {
        files::write_atomically(path, review::page(&record, &reviews).as_bytes())?;
    }
    Ok(())
}

fn describe(reviewed: &MoveReview) -> String {
    let chance = |score, chance: f32| {
        if score::is_decided(score) {
            score::text(score)
        } else {
            format!("{:.0}%", 100.0 * chance)
        }
    };
    let mut text = format!(
        "{:>3}. {} {:<5} {:>5}",
        reviewed.ply,
        reviewed.colour,
        reviewed.played.to_string(),
        chance(reviewed.score, reviewed.win_chance)
    );
    let notes: Vec<String> = reviewed
        .mark
        .map(|mark| word(mark).replace('-', " "))
        .into_iter()
        .chain(reviewed.lost.then(|| "lost from here".into()))
        .collect();
    if !notes.is_empty() {
        text += &format!("  {}", notes.join(", "));
        if reviewed.best != reviewed.played && !score::is_loss(reviewed.best_score) {
            text += &format!(
                "; better was {} ({})",
                pos_text(&reviewed.line),
                chance(reviewed.best_score, reviewed.best_win_chance)
            );
        }
    }
    text
}
