//! The toolbox: everything that is not playing one game under a manager.

mod analyze;
pub mod args;
mod bench;
pub mod interrupt;
pub mod openings;
pub mod output;
mod play;
pub mod position;
mod review;
mod selfplay;
mod show;
mod solve;
mod train;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
pub use output::Output;

use crate::{arena, family, record};

/// The toolbox of Ainthu, a five-in-a-row engine. The engine itself is pbrain-ainthu.
#[derive(Parser)]
#[command(name = "ainthu", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print only JSON, one object a line, the result last
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Play a game against the engine
    Play(play::Args),
    /// Draw a position
    Show(show::Args),
    /// Find the best moves in a position
    Analyze(analyze::Args),
    /// Prove a win or a loss
    Solve(solve::Args),
    /// List the games, with their rules
    Games,
    /// Check a proof against every defence
    Verify(solve::VerifyArgs),
    /// Mark a game's mistakes and missed wins
    Review(review::Args),
    /// Write a game as .psq, SGF or pos text
    Convert(record::ConvertArgs),
    /// Search fixed positions to a fixed depth, for the speed and the signature
    Bench(bench::Args),
    /// Play a match between any Gomocup engines
    Match(arena::run::Args),
    /// Merge the folders of a match into one result
    Report(arena::report::Args),
    /// Make balanced openings
    Openings(openings::Args),
    /// Play training games against itself
    Selfplay(selfplay::Args),
    /// Fit weights to training games
    Train(train::Args),
    /// Tune the search's numbers by playing games
    Tune(arena::tune::Args),
}

/// Runs the `ainthu` program on the process's arguments.
pub fn run() -> ExitCode {
    crate::init_logging();
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        Err(error)
            if error.use_stderr()
                && error.kind()
                    != clap::error::ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand =>
        {
            // The first paragraph names the cause; the rest is usage.
            let text = error.to_string();
            eprintln!(
                "{}",
                text.lines()
                    .take_while(|line| !line.is_empty())
                    .map(str::trim)
                    .collect::<Vec<_>>()
                    .join(" ")
            );
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match dispatch(cli.command, Output::new(cli.json)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(command: Command, output: Output) -> Result<()> {
    match command {
        Command::Analyze(args) => analyze::run(&args, output),
        Command::Solve(args) => solve::run(&args, output),
        Command::Games => {
            family::commands::list_games(output);
            Ok(())
        }
        Command::Verify(args) => solve::verify(&args, output),
        Command::Convert(args) => record::convert(&args, output),
        Command::Play(args) => play::run(&args, output),
        Command::Show(args) => show::run(&args, output),
        Command::Review(args) => review::run(&args, output),
        Command::Bench(args) => bench::run(&args, output),
        Command::Match(args) => arena::run::run(&args, output),
        Command::Report(args) => arena::report::run(&args, output),
        Command::Tune(args) => arena::tune::run(&args, output),
        Command::Openings(args) => openings::run(&args, output),
        Command::Selfplay(args) => selfplay::run(&args, output),
        Command::Train(args) => train::run(&args, output),
    }
}
