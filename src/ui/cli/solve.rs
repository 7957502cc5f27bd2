//! `ainthu solve`: proves a win or a loss.

use std::{path::PathBuf, time::Duration};

use anyhow::{Context, Result, bail, ensure};

use super::{
    args,
    args::OverwriteArgs,
    book,
    caller::Caller,
    output::note,
    position::PositionArgs,
    solve_progress::{SolveProgress, telling_of_the_check},
};
use crate::{
    engine::{Options, most_for_proof},
    games::game::{Game, SolveRequest},
    proof::{Proof, ProofError},
    search::Limits,
    solver::{FullSolveOptions, Halt, Lemmas, Verdict, WinKind},
    study::{
        analysis::{GameCount, SettledMove, Solved},
        book::{Book, proved},
    },
    support::{jobs::Shard, overwrite::Product, stop::Stop},
};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum KindArg {
    /// By consecutive fours
    Vcf,
    /// By consecutive threats, fours included
    Vct,
    /// Any win, quiet moves included
    Full,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The kind of win to look for
    #[arg(long, default_value = "vct", ignore_case = true)]
    kind: KindArg,
    /// How long to search [default: 10s, and with --kind full until it is stopped]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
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
    /// Also settle every move, to list each win and each defence. That has a --time of its own
    #[arg(long, conflicts_with_all = ["proof", "book"])]
    all: bool,
    /// Put the positions of the proof into this book. With --kind full its moves are tried first
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
    /// With --kind full: keep what is proved in this folder, and start from all that it holds
    #[arg(long, value_name = "DIR")]
    work: Option<PathBuf>,
    /// With --work: prove only this part. A run without it then joins the parts
    #[arg(long, value_name = "I/N", requires = "work")]
    shard: Option<Shard>,
    /// With --kind full: stop rather than take more than this [default: 2000]
    #[arg(long, value_name = "MB", value_parser = clap::value_parser!(u32).range(32..))]
    memory: Option<u32>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, caller: Caller) -> Result<()> {
    match args.book {
        Some(_) => book::guarded(|| solve(args, caller)),
        None => solve(args, caller),
    }
}

fn solve(args: &Args, caller: Caller) -> Result<()> {
    let outputs = args
        .overwrite
        .outputs()
        .reading(args.position.file())
        .using_book(args.book.as_deref());
    outputs
        .working_in(args.work.as_deref(), &[".lemmas"])
        .claim(args.proof.as_deref(), Product::Proof)?;
    let caller = caller.beside(&[args.proof.as_deref()])?;
    let mut game = args.position.read()?;
    let caller = caller.with_rows(game.rows());
    let book = (args.book.as_deref())
        .map(|path| book::open_for(path, &game))
        .transpose()?;
    let options = caller.options(Options::default(), args.threads, Options::default_threads())?;
    let mut limits = Limits::default().with_stop(caller.stop().clone());
    limits.nodes = args.nodes;
    // A clock would make a request's result depend on the requests beside it.
    let is_endless = args.kind == KindArg::Full || args.nodes.is_some() && caller.share().is_some();
    if let Some(time) = args.time.or((!is_endless).then_some(DEFAULT_TIME)) {
        limits = limits.with_time(time);
    }

    let mut by_threats = |kind| {
        let request = request(args, kind)?;
        caller.with_engine(&mut game, |game| game.solve(&options, &limits, request))
    };
    let mut solved = match args.kind {
        KindArg::Vcf => by_threats(WinKind::Vcf)?,
        KindArg::Vct => by_threats(WinKind::Vct)?,
        KindArg::Full => solve_fully(args, &mut game, book.as_ref(), options, &limits, caller)?,
    };
    if let Some(proof) = &solved.proof {
        check(proof, args, caller.stop())?;
    }
    caller.print(&solved, || describe(&game, &solved));
    let is_decisive = matches!(solved.verdict, Verdict::Win | Verdict::Loss);
    let proof = || (solved.proof.as_ref()).context("interrupted before the proof was written");
    match &args.proof {
        Some(path) if is_decisive => proof()?.write(path)?,
        Some(path) => note(format!(
            "no win or loss was proved, so {} was not written",
            path.display()
        )),
        None => (),
    }
    if let Some(book) = book.filter(|_| is_decisive) {
        proved::keep(&book, &book::board_of(&game)?, proof()?)?;
    }
    match solved.halt.take() {
        Some(Halt::Journal(error)) => Err(error),
        Some(Halt::OutOfMemory) if !is_decisive => {
            bail!("the proof needs more than --memory allows")
        }
        Some(Halt::ShardIsDone) => {
            eprintln!("this shard is proved. When all are, run without --shard to join them");
            Ok(())
        }
        _ if !is_decisive && caller.stop().is_raised() => bail!("interrupted: nothing was proved"),
        _ => Ok(()),
    }
}

/// Nothing is said or written to be proved on the word of a work folder, or of the solver.
fn check(proof: &Proof, args: &Args, stop: &Stop) -> Result<()> {
    match (proof.check(stop, &telling_of_the_check()), &args.work) {
        (Ok(_), _) => Ok(()),
        (Err(stopped @ ProofError::Stopped), _) => Err(stopped.into()),
        (Err(fault), Some(folder)) => bail!(
            "{} is damaged, since the proof made from it is not valid: {fault}",
            folder.display()
        ),
        (Err(fault), None) => Err(fault).context("the solver's proof is not valid"),
    }
}

fn request(args: &Args, kind: WinKind) -> Result<SolveRequest> {
    ensure!(
        args.work.is_none() && args.memory.is_none(),
        "--work and --memory are for --kind full"
    );
    Ok(SolveRequest {
        kind,
        with_proof: args.proof.is_some() || args.book.is_some(),
        counts_games: args.count,
        settles_each: args.all,
    })
}

fn solve_fully(
    args: &Args,
    game: &mut Game,
    book: Option<&Book>,
    mut options: Options,
    limits: &Limits,
    caller: Caller,
) -> Result<Solved> {
    ensure!(
        !args.all && !args.count,
        "--all and --count are not for --kind full"
    );
    let asked = args.memory.map(|mb| (mb as usize).saturating_mul(1 << 20));
    let share = caller.share().map(|it| it.bytes);
    options.max_memory = asked.into_iter().chain(share).min();
    caller.free_engine();
    let progress = SolveProgress::new(caller);
    let mut settings = FullSolveOptions {
        progress: &|progress_now| progress.show(progress_now),
        // A position that the book cannot hold gets no advice. A damaged book is named when the
        // proof is put into it.
        adviser: &|board| proved::advice(book?, board).ok()?,
        ..FullSolveOptions::default()
    };
    settings.shard = args.shard.unwrap_or(settings.shard);
    if let (Some(folder), Some(record)) = (&args.work, game.position.record()) {
        let board = record.replay()?;
        let most_bytes = most_for_proof(&options, board.size());
        settings.lemmas = Lemmas::open(folder, settings.shard, &board, most_bytes)?;
    }
    let solved = game.solve_fully(&options, limits, settings)?;
    if solved.verdict == Verdict::Unknown && !matches!(solved.halt, Some(Halt::ShardIsDone)) {
        let advice = match &args.work {
            Some(folder) => format!("the same command goes on from {}", folder.display()),
            None => {
                "with --work DIR a run keeps what it proves, and the same command goes on".into()
            }
        };
        note(format!(
            "not finished, with {}: {advice}",
            progress.so_far()
        ));
    }
    Ok(solved)
}

fn describe(game: &Game, solved: &Solved) -> String {
    let mover = game.position.mover();
    let us = game.player(mover);
    let them = game.player(!mover);
    let line = solved.line.join(" ");
    let means = solved.kind.map(|kind| match kind {
        WinKind::Vcf => " by fours",
        WinKind::Vct => " by threats",
        WinKind::Full => "",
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
    let moves = solved
        .moves
        .as_deref()
        .map(describe_moves)
        .unwrap_or_default();
    format!(
        "{finding}{moves}{games}\n{} nodes in {} ms",
        solved.nodes, solved.time_ms
    )
}

/// A line for each result.
fn describe_moves(moves: &[SettledMove]) -> String {
    let headings = [
        (Verdict::Win, "Wins"),
        (Verdict::Draw, "Draws"),
        (Verdict::None, "No such win for either side"),
        (Verdict::Unknown, "Unknown"),
        (Verdict::Loss, "Loses"),
    ];
    let line = |(result, heading): (Verdict, &str)| {
        let alike = moves.iter().filter(|it| it.result == result);
        let names: Vec<&str> = alike.map(|it| it.played.as_str()).collect();
        let line = format!("\n{heading} ({}): {}", names.len(), names.join(" "));
        (!names.is_empty()).then_some(line)
    };
    headings.into_iter().filter_map(line).collect()
}
