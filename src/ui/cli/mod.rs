//! The `ainthu` program. A command is flags in, one call, and its result printed as text or JSON.

mod analyze;
mod args;
mod autopsy;
mod bench;
mod book;
mod caller;
mod check;
mod convert;
mod decisions;
mod engines;
mod explore;
mod fifths;
mod game_files;
mod games;
mod interrupt;
mod learn;
mod matches;
mod opening_rule;
mod openings;
mod output;
mod play;
mod position;
mod puzzles;
mod records;
mod report;
mod review;
mod review_all;
mod selfplay;
mod serve;
mod show;
mod solve;
mod solve_progress;
mod standings;
mod suite;
mod train;
mod tune;
mod verify;
mod web;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use output::Output;

/// The toolbox of Ainthu, a five-in-a-row engine. The engine itself is pbrain-ainthu.
#[derive(Parser)]
#[command(name = "ainthu", version)]
struct Cli {
    #[command(subcommand)]
    command: CliCommand,
    /// Print only JSON, one object a line, the result last
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Play a game against the engine
    Play(play::Args),
    /// Play, analyse and review in a browser
    Web(web::Args),
    /// Draw a position
    Show(show::Args),
    /// Find the best moves in a position
    Analyze(analyze::Args),
    /// Prove a win or a loss
    Solve(solve::Args),
    /// List the games, with their rules
    Games,
    /// Check a proof against every defence
    Verify(verify::Args),
    /// Mark a game's mistakes and missed wins
    Review(review::Args),
    /// Answer show, analyze, solve and review as lines of JSON, for scripts
    Serve(serve::Args),
    /// List games, or those of a player or a position
    Records(records::Args),
    /// See what was played from a position, and how it scored
    Explore(explore::Args),
    /// Mine games for positions with exactly one winning move
    Puzzles(puzzles::Args),
    /// Write a game as SGF, .lib, .psq, pos text or a link, or training games as JSON
    Convert(convert::Args),
    /// Keep games and analysis in a book, and grow it
    Book(book::Args),
    /// Search fixed positions to a fixed depth, for the speed and the signature
    Bench(bench::Args),
    /// Play a match between any Gomocup engines
    Match(matches::Args),
    /// Try any Gomocup engine against the protocol
    Check(check::Args),
    /// Merge the folders of a match into one result
    Report(report::Args),
    /// Make balanced openings
    Openings(openings::Args),
    /// Value renju's 26 openings, for each number of fifth moves
    Fifths(fifths::Args),
    /// Play training games against itself
    Selfplay(selfplay::Args),
    /// Fit weights to training games
    Train(train::Args),
    /// Play, train, test and keep the winner, round after round
    Learn(learn::Args),
    /// Tune the search's numbers by playing games
    Tune(tune::Args),
    /// Find the move that lost each game, and why it was played
    Autopsy(autopsy::Args),
    /// Count the nodes that it takes to avoid losing moves
    Suite(suite::Args),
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
            eprintln!("{}", args::cause_of(&error));
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    match dispatch(cli.command, Output::new(cli.json)) {
        Ok(()) => {
            output::flush_notes();
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn dispatch(command: CliCommand, output: Output) -> Result<()> {
    match command {
        CliCommand::Analyze(args) => analyze::run(&args, output.into()),
        CliCommand::Solve(args) => solve::run(&args, output.into()),
        CliCommand::Games => games::run(output),
        CliCommand::Verify(args) => verify::run(&args, output),
        CliCommand::Records(args) => records::run(&args, output),
        CliCommand::Explore(args) => explore::run(&args, output),
        CliCommand::Puzzles(args) => puzzles::run(&args, output),
        CliCommand::Convert(args) => convert::run(&args, output),
        CliCommand::Book(args) => book::run(&args, output),
        CliCommand::Play(args) => play::run(&args, output),
        CliCommand::Web(args) => web::run(&args, output),
        CliCommand::Show(args) => show::run(&args, output.into()),
        CliCommand::Review(args) => review::run(&args, output.into()),
        CliCommand::Serve(args) => serve::run(&args),
        CliCommand::Check(args) => check::run(&args, output),
        CliCommand::Bench(args) => bench::run(&args, output),
        CliCommand::Match(args) => matches::run(&args, output),
        CliCommand::Report(args) => report::run(&args, output),
        CliCommand::Autopsy(args) => autopsy::run(&args, output),
        CliCommand::Suite(args) => suite::run(&args, output),
        CliCommand::Tune(args) => tune::run(&args, output),
        CliCommand::Openings(args) => openings::run(&args, output),
        CliCommand::Fifths(args) => fifths::run(&args, output),
        CliCommand::Selfplay(args) => selfplay::run(&args, output),
        CliCommand::Train(args) => train::run(&args, output),
        CliCommand::Learn(args) => learn::run(&args, output),
    }
}
