//! `ainthu bench`: fixed positions at a fixed depth.
//!
//! With one thread the node count is the same on every machine. It is the engine's signature: a
//! change that is meant to alter nothing must leave it alone.

use std::time::Duration;

use anyhow::Result;
use serde_json::json;

use super::{Output, args};
use crate::{
    eval::EvaluatorKind,
    rules::{Board, Rule, parse_points},
    search::{Engine, Limits, Options},
};

/// Openings and middle games from the engine's own play.
const POSITIONS: [(Rule, &str, &str); 2] =
    [(Rule::Freestyle, "15", "c4 e5 d7 g6"), (Rule::Renju, "15", "c4 e5 d7 g6")];

#[derive(clap::Args)]
pub struct Args {
    /// With more than one, the node count varies from run to run
    #[arg(long, default_value = "1", value_parser = args::threads)]
    threads: usize,
    /// In plies
    #[arg(long, default_value = "14", value_parser = clap::value_parser!(u32).range(1..=99))]
    depth: u32,
    /// classic, linear or network
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let mut engine =
        Engine::new(Options { threads: args.threads, evaluator: args.evaluator, ..Options::default() });
    let (mut nodes, mut time) = (0, Duration::ZERO);
    for (rule, size, moves) in POSITIONS {
        let board = Board::with_moves(size.parse()?, rule, &parse_points(moves)?)?;
        engine.new_game();
        let report = engine
            .search(&board, &Limits { depth: Some(args.depth), analysis: true, ..Limits::default() })?;
        (nodes, time) = (nodes + report.nodes, time + report.time);
        output.print(
            &json!({"rule": rule, "size": board.size(), "best": report.best(), "nodes": report.nodes}),
            || {
                format!(
                    "{rule:<10} {}  {:>4} {:>9} nodes",
                    board.size(),
                    report.best().to_string(),
                    report.nodes
                )
            },
        );
    }
    let nps = (nodes as f64 / time.as_secs_f64()) as u64;
    output.print(&json!({"nodes": nodes, "nps": nps, "time_ms": time.as_millis() as u64}), || {
        format!("{nodes} nodes {nps} nps")
    });
    Ok(())
}
