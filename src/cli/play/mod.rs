//! `ainthu play`: a game against the engine.
//!
//! `session.rs` takes the typed commands, for a game from `gomoku.rs` or `family.rs`. `screen.rs`
//! runs it on a terminal, and this file in plain lines when there is none.

mod family;
mod gomoku;
mod screen;
mod session;

use std::{
    io::{BufRead, IsTerminal, Read, stdin, stdout},
    time::Duration,
};

use anyhow::{Result, ensure};
use family::Family;
use gomoku::{Gomoku, Opening};
use serde_json::json;
use session::{Game, Session};

use super::{
    Output, args,
    position::{Position, PositionArgs, Side},
};
use crate::{
    engine::{Engine, FULL_STRENGTH, Options},
    stop::Stop,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Your colour, or with --opening your seat: first places the opening [default: whoever is to move]
    #[arg(long, visible_aliases = ["color", "seat"], ignore_case = true)]
    colour: Option<Side>,
    /// From 0, which a beginner can beat, to 100
    #[arg(long, default_value = "50", value_parser = clap::value_parser!(u8).range(0..=i64::from(FULL_STRENGTH)))]
    strength: u8,
    /// The most time that the engine takes for a move
    #[arg(long, default_value = "1s", value_parser = args::time)]
    time: Duration,
    /// An opening rule that evens out black's advantage
    #[arg(long, ignore_case = true)]
    opening: Option<Opening>,
    /// Repeat the engine's choices [default: vary them]
    #[arg(long)]
    seed: Option<u64>,
    /// Use plain lines even on a terminal
    #[arg(long)]
    plain: bool,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let options = Options {
        strength: args.strength,
        varies_openings: true,
        seed: args.seed.unwrap_or_else(rand::random),
        ..Options::default()
    };
    let human = args.colour.map(Into::into);
    let game: Box<dyn Game> = match args.position.read()? {
        Position::Gomoku(record) => Box::new(Gomoku::new(
            record,
            args.opening,
            human,
            Engine::new(options),
        )?),
        Position::Family(record) => {
            ensure!(args.opening.is_none(), "{} takes no --opening", record.name);
            Box::new(Family::new(
                record,
                human,
                Options {
                    threads: Options::default_threads(),
                    ..options
                },
            ))
        }
    };
    let mut session = Session::new(game, args.time);
    let is_terminal = stdin().is_terminal()
        && stdout().is_terminal()
        && std::env::var_os("TERM").is_none_or(|term| term != "dumb");
    if is_terminal && !args.plain && !output.is_json() {
        // The last position is printed however the screen ends, so that the game is not lost with it.
        let played = screen::play(&mut session);
        print(&session, output);
        return played;
    }
    plain_lines(&mut session, output)
}

fn plain_lines(session: &mut Session, output: Output) -> Result<()> {
    const MAX_LINE: u64 = 8192;
    let mut input = stdin().lock();
    loop {
        session.let_engine_play(&Stop::default())?;
        print(session, output);
        let mut line = Vec::new();
        while line.trim_ascii().is_empty() {
            line.clear();
            if input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
        }
        ensure!(
            (line.len() as u64) < MAX_LINE,
            "a line is longer than {MAX_LINE} bytes"
        );
        if !session.obey(
            String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}'),
            &Stop::default(),
        ) {
            return Ok(());
        }
    }
}

fn print(session: &Session, output: Output) {
    let (game, message, prompt) = (&session.game, &session.message, session.prompt());
    let json =
        json!({"moves": game.moves(), "you": game.human(), "message": message, "prompt": prompt});
    output.print(&json, || {
        format!("\n{}\n{message}\n{prompt}", session.sheet())
    });
}
