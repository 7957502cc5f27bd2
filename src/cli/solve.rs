//! `ainthu solve`: proves a win or a loss.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result};

use super::{Output, args, interrupt::interrupt, position::PositionArgs};
use crate::{
    analysis::{GameCount, Solved},
    engine::Options,
    game::{Game, SolveRequest},
    search::{Limits, Verdict, WinKind},
    support::{files, overwrite},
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
    overwrite::check_outputs(&[args.position.file()], &[args.proof.as_deref()])?;
    let mut game = args.position.read()?;
    let output = output.with_rows(game.rows());
    let request = SolveRequest {
        kind: match args.kind {
            KindArg::Vcf => WinKind::Vcf,
            KindArg::Vct => WinKind::Vct,
        },
        with_proof: args.proof.is_some(),
        counts_games: args.count,
    };
    let options =
        Options::default().with_threads(args.threads.unwrap_or_else(Options::default_threads));
    let limits = Limits {
        nodes: args.nodes,
        ..Limits::default()
    }
    .with_time(args.time)
    .with_stop(interrupt().clone());

    let solved = game.solve(&options, &limits, request)?;
    output.print(&solved, || describe(&game, &solved));
    match (&args.proof, solved.verdict) {
        (Some(path), Verdict::Win | Verdict::Loss) => {
            let proof = solved
                .proof
                .context("interrupted before the proof was written")?;
            files::write_atomically(path, proof.to_json().as_bytes())?;
        }
        (Some(path), _) => eprintln!(
            "no win or loss was proved, so {} was not written",
            path.display()
        ),
        (None, _) => (),
    }
    Ok(())
}

fn describe(game: &Game, solved: &Solved) -> String {
    let mover = game.position.mover();
    let (us, them, line) = (
        game.player(mover),
        game.player(!mover),
        solved.line.join(" "),
    );
    let means = solved.kind.map(|kind| match kind {
        WinKind::Vcf => " by fours",
        WinKind::Vct => " by threats",
    });
    let when = solved
        .distance
        .map(|moves| format!(" at move {moves} from here"));
    let wins = format!(
        "wins{}{}",
        means.unwrap_or_default(),
        when.unwrap_or_default()
    );
    let finding = match solved.verdict {
        Verdict::Win => format!("Win: {us} {wins}: {line}"),
        Verdict::Loss => format!("Loss: whatever {us} plays, {them} {wins}: {line}"),
        Verdict::Draw if line.is_empty() => "Draw: neither side has room for five".into(),
        Verdict::Draw => format!("Draw: neither side can force a win: {line}"),
        Verdict::None => format!("None: {us} has no win{}", means.unwrap_or(" of that kind")),
        Verdict::Unknown => "Unknown: the search did not finish".into(),
    };
    let games = match solved.games {
        Some(GameCount(Some(games))) => {
            format!("\n{games} different games can be played from here")
        }
        Some(GameCount(None)) => "\nThe games could not all be counted".into(),
        None => String::new(),
    };
    format!(
        "{finding}{games}\n{} nodes in {} ms",
        solved.nodes, solved.time_ms
    )
}
