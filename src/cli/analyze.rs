//! `ainthu analyze`: the best moves in a position.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::{
    Output,
    args::{self, EvaluatorArgs},
    interrupt::interrupt,
    position::{Position, PositionArgs},
};
use crate::{
    engine::{Engine, Options},
    family,
    render::{draw, sheet::Sheet},
    rules::{Rule, pos_text},
    search::{Clock, Limits, Line, Report, score},
    support::files,
};

const DEFAULT_TIME: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// How long to search [default: 3s, unless a depth or node limit is given]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Stop after this many plies
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..=99))]
    depth: Option<u32>,
    /// Stop after this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores, or one with a depth or node limit, so that the result repeats]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    /// How many best lines to show. A solved position shows every move
    #[arg(long, default_value = "1", value_parser = args::count::<100>)]
    lines: usize,
    /// Draw the position and the best line in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let position = args.position.read()?;
    let mut limits = Limits {
        depth: args.depth,
        nodes: args.nodes,
        lines: args.lines,
        analysis: true,
        stop: interrupt().clone(),
        ..Limits::default()
    };
    let repeatable = limits.is_repeatable();
    limits.clock = args
        .time
        .or((!repeatable).then_some(DEFAULT_TIME))
        .map(Clock::per_move)
        .unwrap_or_default();
    let threads = args.threads.unwrap_or_else(|| {
        if repeatable {
            1
        } else {
            Options::default_threads()
        }
    });
    let options = |rule| {
        args.evaluator
            .options(rule)
            .map(|options| Options { threads, ..options })
    };
    let record = match position {
        Position::Gomoku(record) => record,
        Position::Family(record) => {
            ensure!(
                args.evaluator.is_default() || record.contest.takes_evaluators(),
                "{} takes no --evaluator or --weights",
                record.name
            );
            return family::commands::analyze(
                record,
                &options(Rule::Freestyle)?,
                &limits,
                args.svg.as_deref(),
                output,
            );
        }
    };
    let board = record.ongoing()?;
    let mut engine = Engine::new(options(board.rule())?);
    output.tell(|| {
        format!(
            "{}\n",
            Sheet::of(&board, record.moves.last().copied(), None)
        )
    });
    let report = engine.search_with_progress(&board, &limits, |report| {
        output.print(&to_json(report), || {
            format!("depth {:>2}  {}", report.depth, describe(&report.lines[0]))
        });
    })?;
    output.print(&to_json(&report), || {
        let lines: String = (1..)
            .zip(&report.lines)
            .map(|(rank, line)| format!("{rank:>7}.  {}\n", describe(line)))
            .collect();
        format!(
            "\nBest for {}: {}\n{lines}depth {}, {} nodes in {} ms, {} nodes a second",
            board.to_move(),
            report.best(),
            report.depth,
            report.nodes,
            report.time.as_millis(),
            report.nodes_per_second()
        )
    });
    let picture = || draw::svg(&board, &record.moves, &report.lines[0].moves);
    args.svg
        .iter()
        .try_for_each(|path| files::write_atomically(path, picture().as_bytes()))
}

fn describe(line: &Line) -> String {
    format!(
        "{:>6} {:>4.0}%  {}",
        score::text(line.score),
        100.0 * score::expectation(line.score),
        pos_text(&line.moves)
    )
}

fn to_json(report: &Report) -> Value {
    let line = |line: &Line| json!({"best": line.moves[0], "score": line.score, "win_chance": score::expectation(line.score), "result": score::result(line.score), "pv": line.moves});
    let mut json = line(&report.lines[0]);
    json["depth"] = report.depth.into();
    json["nodes"] = report.nodes.into();
    json["time_ms"] = (report.time.as_millis() as u64).into();
    json["lines"] = report.lines.iter().map(line).collect();
    json
}
