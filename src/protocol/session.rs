//! The protocol loop: answers each command in turn.

use std::{
    io::{self, BufRead, Write},
    sync::mpsc::{Receiver, sync_channel},
    thread,
    time::Instant,
};

use anyhow::{Context, Result, ensure};

use super::{
    command::Command,
    game::{ManagedGame, Owner, wire},
    input::{self, Request},
    output::say,
    responder::Responder,
    yixin,
};
use crate::search::Limits;

const ABOUT: &str = concat!(
    r#"name="Ainthu", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Ainthu project""#
);

/// An engine that reads Gomocup commands from `R` and writes its replies to `W`.
///
/// ```
/// let commands = "START 15\nINFO max_node 1000\nBEGIN\n";
/// let mut replies = Vec::new();
/// ainthu::Session::new(commands.as_bytes(), &mut replies).run()?;
/// assert_eq!(String::from_utf8(replies)?.lines().last(), Some("7,7"));
/// # anyhow::Ok(())
/// ```
pub struct Session<R, W> {
    input: R,
    output: W,
}

impl<R: BufRead + Send + 'static, W: Write + Send> Session<R, W> {
    /// A session that has read nothing yet.
    pub fn new(input: R, output: W) -> Self {
        Self { input, output }
    }

    /// Answers commands until END or the end of input. The input is read on a thread of its own.
    ///
    /// # Errors
    /// Only if a reply cannot be written or the thread cannot start. Bad input is answered with
    /// ERROR.
    pub fn run(self) -> Result<()> {
        let (sender, requests) = sync_channel(input::QUEUE);
        let input = self.input;
        thread::Builder::new()
            .name("input".into())
            .spawn(move || input::read_commands(input, &sender))?;
        Ok(serve(&mut Responder::new(self.output), &requests)?)
    }
}

fn serve(
    responder: &mut Responder<impl Write + Send>,
    requests: &Receiver<Request>,
) -> io::Result<()> {
    // When the last move was written. A request that was read before then starts its clock here.
    let mut last_move: Option<Instant> = None;
    // Whether nothing but queries has come since the engine's move.
    let mut is_waiting = false;
    for Request {
        command,
        received,
        stop,
        followed,
    } in requests
        .iter()
        .take_while(|request| request.command != Command::End)
    {
        let started = last_move.map_or(received, |moved| moved.max(received));
        let timed = command.asks_for_move();
        let plays = matches!(
            command,
            Command::Begin | Command::Turn(_) | Command::Board(_)
        );
        is_waiting &= command.lets_pondering_go_on();
        let answer = answer(
            responder,
            command,
            Limits {
                started: Some(started),
                stop,
                ..responder.settings.limits()
            },
        );
        if timed {
            // Before the reply, since a manager may freeze the process as soon as it has that.
            responder.settings.clock.charge(started.elapsed());
            last_move = Some(Instant::now());
        }
        match &answer {
            Ok(None) => (),
            Ok(Some(reply)) => say(&mut responder.output, reply)?,
            Err(error) => say(&mut responder.output, &format!("ERROR {error:#}"))?,
        }
        is_waiting |= plays && answer.is_ok();
        // After a query the search takes up again from what the hash table has kept.
        if is_waiting && responder.settings.pondering && !followed.is_raised() {
            responder.ponder(followed);
        }
    }
    Ok(())
}

/// The reply to a command, if it has one. After an error the game is as it was.
fn answer(
    responder: &mut Responder<impl Write + Send>,
    command: Command,
    limits: Limits,
) -> Result<Option<String>> {
    if command.asks_for_move() {
        responder.settings.check_rule()?;
    }
    let reply = match command {
        // Yixin-Board gives the width first here, but the row first in every move.
        Command::StartPair(size) if responder.settings.yixin => responder.start(size.transposed()),
        Command::Start(size) | Command::StartPair(size) => responder.start(size),
        Command::Restart => {
            let size = responder.game()?.size();
            responder.start(size)
        }
        Command::Begin => {
            let game = responder.game()?.clone();
            ensure!(game.stones() == 0, "BEGIN needs an empty board");
            responder.play(game, limits)?
        }
        Command::Turn(point) => {
            let mut game = responder.game()?.clone();
            game.place(point, Owner::Opponent)?;
            responder.play(game, limits)?
        }
        Command::Board(stones) => {
            let game = ManagedGame::with_stones(responder.game()?.size(), stones)?;
            responder.play(game, limits)?
        }
        Command::Swap2Board(stones) => responder.swap2(&stones, &limits).context("SWAP2BOARD")?,
        Command::Step(request) => responder.step(&request, &limits).context(request.name())?,
        Command::Play(point) => responder
            .game()?
            .place(point, Owner::Engine)
            .map(|()| wire(point))?,
        Command::Takeback(point) => responder.game()?.take_back(point).map(|()| "OK".into())?,
        Command::About => ABOUT.into(),
        Command::Unknown(word) => format!("UNKNOWN command {word}"),
        Command::Invalid(cause) => anyhow::bail!(cause),
        Command::Yixin(command) => return yixin::answer(responder, command, limits),
        Command::Info(key, value) => {
            responder
                .set(&key, &value, &limits.stop)
                .unwrap_or_else(|error| log::warn!("ignored INFO {key} {value}: {error:#}"));
            return Ok(None);
        }
        // The reading thread has already stopped any search.
        Command::Stop | Command::End => return Ok(None),
    };
    Ok(Some(reply))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Panics on the first progress report, which comes from the middle of a search.
    struct Trap(Vec<u8>, bool);

    impl Write for Trap {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            assert!(
                !bytes.starts_with(b"MESSAGE") || std::mem::replace(&mut self.1, true),
                "a planted panic"
            );
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn a_panic_in_the_search_still_gives_a_legal_move_and_the_game_goes_on() {
        for threads in [1, 2] {
            let script = format!(
                "START 15\nINFO thread_num {threads}\nINFO max_depth 4\nINFO show_detail 1\nTURN 7,7\nTURN 0,0\n"
            );
            let mut trap = Trap(Vec::new(), false);
            Session::new(io::Cursor::new(script), &mut trap)
                .run()
                .unwrap();
            let output = String::from_utf8(trap.0).unwrap();
            let lines: Vec<&str> = output.lines().collect();
            assert_eq!(lines[..2], ["OK", "6,6"]);
            assert!(
                lines[lines.len() - 2].starts_with("MESSAGE depth 4"),
                "{output}"
            );
        }
    }
}
