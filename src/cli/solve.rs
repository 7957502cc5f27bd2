//! `ainthu solve` and `ainthu verify`.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{
    Output, args,
    interrupt::interrupt,
    position::{Position, PositionArgs},
};
use crate::{
    engine::{Engine, Options},
    family,
    proof::Proof,
    rules::pos_text,
    search::{Clock, Limits, Solution, Verdict, WinKind},
    support::{files, text},
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindArg {
    /// By consecutive fours
    Vcf,
    /// By consecutive threats, fours included
    Vct,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The kind of win to look for
    #[arg(long, default_value = "vct", ignore_case = true)]
    kind: KindArg,
    /// How long to search
    #[arg(long, default_value = "10s", value_parser = args::time)]
    time: Duration,
    /// Stop after this many nodes
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    /// Write the proof of a win or a loss to this file, for `verify`
    #[arg(long, value_name = "FILE")]
    proof: Option<PathBuf>,
    /// Also count the different games that can be played from a small position
    #[arg(long)]
    count: bool,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let position = args.position.read()?;
    let (kind, name) = match args.kind {
        KindArg::Vcf => (WinKind::Vcf, "fours"),
        KindArg::Vct => (WinKind::Vct, "threats"),
    };
    let options = Options {
        threads: args.threads.unwrap_or_else(Options::default_threads),
        ..Options::default()
    };
    let limits = Limits {
        clock: Clock::per_move(args.time),
        nodes: args.nodes,
        stop: interrupt().clone(),
        ..Limits::default()
    };
    let board = match position {
        Position::Gomoku(record) => record.ongoing()?,
        Position::Family(record) => {
            ensure!(
                args.proof.is_none(),
                "proofs can be written only for gomoku"
            );
            return family::commands::solve(record, &options, &limits, kind, args.count, output);
        }
    };
    ensure!(
        !args.count,
        "--count is for the small games, such as --game tictactoe"
    );
    let mut engine = Engine::new(options);
    let started = std::time::Instant::now();
    let solve = if args.proof.is_some() {
        Engine::prove
    } else {
        Engine::solve
    };
    let Solution {
        verdict,
        line,
        nodes,
        proof,
    } = solve(&mut engine, &board, &limits, kind)?;
    let (us, ms) = (board.to_move(), started.elapsed().as_millis() as u64);

    output.print(&json!({"result": verdict, "kind": kind, "best": line.first(), "line": line, "nodes": nodes, "time_ms": ms}), || {
        let finding = match verdict {
            Verdict::Win => format!("Win: {us} wins by {name}: {}", pos_text(&line)),
            Verdict::Loss => format!("Loss: whatever {us} plays, {} wins by {name}: {}", !us, pos_text(&line)),
            Verdict::Draw => "Draw: neither side has room for five".into(),
            Verdict::None => format!("None: {us} has no win by {name}"),
            Verdict::Unknown => "Unknown: the search did not finish".into(),
        };
        format!("{finding}\n{nodes} nodes in {ms} ms")
    });
    match (&args.proof, verdict) {
        (Some(path), Verdict::Win | Verdict::Loss) => {
            files::write_atomically(
                path,
                proof
                    .context("interrupted before the proof was written")?
                    .to_json()
                    .as_bytes(),
            )?;
        }
        (Some(path), _) => eprintln!("nothing was proved, so {} was not written", path.display()),
        (None, _) => (),
    }
    Ok(())
}

#[derive(clap::Args)]
pub struct VerifyArgs {
    /// A proof from `solve --proof`, or - for stdin
    file: PathBuf,
}

pub fn verify(args: &VerifyArgs, output: Output) -> Result<()> {
    let checked =
        Proof::from_json(&text::read(&args.file)?).and_then(|proof| Ok((proof.verify()?, proof)));
    match &checked {
        Ok((
            positions,
            Proof {
                winner,
                rule,
                size,
                steps,
                ..
            },
        )) => {
            output.print(&json!({"valid": true, "winner": winner, "steps": steps.len(), "positions": positions}), || {
                format!("Valid: {winner} wins this {rule} position on {size}. {} steps, {positions} positions checked", steps.len())
            });
        }
        Err(error) => output.print(
            &json!({"valid": false, "reason": format!("{error:#}")}),
            || "Not valid".into(),
        ),
    }
    checked
        .map(drop)
        .with_context(|| args.file.display().to_string())
}
