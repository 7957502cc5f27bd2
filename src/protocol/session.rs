//! The protocol loop: answers each command in turn.

use std::{
    collections::BTreeSet,
    io::{self, BufRead, Write},
    panic::{AssertUnwindSafe, catch_unwind},
    sync::mpsc::{Receiver, sync_channel},
    thread,
    time::Instant,
};

use anyhow::{Context, Result, ensure};

use super::{
    command::Command,
    game::{Game, Owner, wire},
    input::{self, Request},
    settings::Settings,
    yixin,
};
use crate::{
    engine::{Decision, Engine},
    rules::{Board, Colour, Point, Size, pos_text},
    search::{Limits, Line, Report, score},
    stop::Stop,
};

const ABOUT: &str = concat!(
    r#"name="Ainthu", version=""#,
    env!("CARGO_PKG_VERSION"),
    r#"", author="The Ainthu project", country="-""#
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
    /// Only if a reply cannot be written or the thread cannot start. Bad input is answered with ERROR.
    pub fn run(self) -> Result<()> {
        let (sender, requests) = sync_channel(input::QUEUE);
        let input = self.input;
        thread::Builder::new()
            .name("input".into())
            .spawn(move || input::read_commands(input, &sender))?;
        Ok(Responder::new(self.output).serve(&requests)?)
    }
}

pub(super) struct Responder<W> {
    pub output: W,
    pub settings: Settings,
    pub engine: Engine,
    /// `None` before START.
    pub game: Option<Game>,
    /// Moves that the engine has been told not to choose.
    pub blocked: BTreeSet<Point>,
    /// When the last move was written. A request that was read before then starts its clock here.
    last_move: Option<Instant>,
}

impl<W: Write + Send> Responder<W> {
    fn new(output: W) -> Self {
        Self {
            output,
            settings: Settings::default(),
            engine: Engine::default(),
            game: None,
            blocked: BTreeSet::new(),
            last_move: None,
        }
    }

    fn serve(&mut self, requests: &Receiver<Request>) -> io::Result<()> {
        for Request {
            command,
            received,
            stop,
            followed,
        } in requests
            .iter()
            .take_while(|request| request.command != Command::End)
        {
            let started = self.last_move.map_or(received, |moved| moved.max(received));
            let (timed, plays) = (
                command.asks_for_move(),
                matches!(
                    command,
                    Command::Begin | Command::Turn(_) | Command::Board(_)
                ),
            );
            let answer = self.answer(
                command,
                Limits {
                    started: Some(started),
                    stop,
                    ..self.settings.limits()
                },
            );
            if timed {
                // Before the reply, since a manager may freeze the process as soon as it has that.
                self.settings.charge(started.elapsed());
                self.last_move = Some(Instant::now());
            }
            match &answer {
                Ok(None) => (),
                Ok(Some(reply)) => say(&mut self.output, reply)?,
                Err(error) => say(&mut self.output, &format!("ERROR {error:#}"))?,
            }
            if plays && answer.is_ok() && self.settings.pondering && !followed.is_raised() {
                self.ponder(followed);
            }
        }
        Ok(())
    }

    /// The reply to a command, if it has one. After an error the game is as it was.
    fn answer(&mut self, command: Command, limits: Limits) -> Result<Option<String>> {
        let reply = match command {
            // Yixin-Board gives the width first here, but the row first in every move.
            Command::StartPair(size) if self.settings.yixin => self.start(size.transposed()),
            Command::Start(size) | Command::StartPair(size) => self.start(size),
            Command::Restart => {
                let size = self.game()?.size();
                self.start(size)
            }
            Command::Begin => {
                let game = self.game()?.clone();
                ensure!(game.stones() == 0, "BEGIN needs an empty board");
                self.play(game, limits)?
            }
            Command::Turn(point) => {
                let mut game = self.game()?.clone();
                game.place(point, Owner::Opponent)?;
                self.play(game, limits)?
            }
            Command::Board(stones) => {
                let game = Game::with_stones(self.game()?.size(), stones)?;
                self.play(game, limits)?
            }
            Command::Swap2Board(stones) => self.swap2(&stones, &limits).context("SWAP2BOARD")?,
            Command::Play(point) => self
                .game()?
                .place(point, Owner::Engine)
                .map(|()| wire(point))?,
            Command::Takeback(point) => self.game()?.take_back(point).map(|()| "OK".into())?,
            Command::About => ABOUT.into(),
            Command::Unknown(word) => format!("UNKNOWN command {word}"),
            Command::Invalid(cause) => anyhow::bail!(cause),
            Command::Yixin(command) => return self.answer_yixin(command, limits),
            Command::Info(key, value) => {
                self.settings
                    .set(&key, &value)
                    .unwrap_or_else(|error| log::warn!("ignored INFO {key} {value}: {error:#}"));
                return Ok(None);
            }
            Command::End => return Ok(None),
        };
        Ok(Some(reply))
    }

    pub fn game(&mut self) -> Result<&mut Game> {
        self.game
            .as_mut()
            .context("there is no board yet: send START first")
    }

    fn start(&mut self, size: Size) -> String {
        self.game = Some(Game::new(size));
        self.settings.new_game();
        // Yixin-Board starts afresh before every request, and has a command of its own for clearing.
        if !self.settings.yixin {
            self.engine.new_game();
        }
        "OK".into()
    }

    /// Makes the engine's move in `game`, which then becomes the current one.
    pub fn play(&mut self, mut game: Game, limits: Limits) -> Result<String> {
        ensure!(game.stones() < game.size().area(), "the board is full");
        let board = game.board(self.settings.rule());
        let limits = Limits {
            blocked: self.blocked.iter().copied().collect(),
            ..limits
        };
        let (show_detail, yixin) = (
            self.settings.show_detail,
            self.settings.yixin.then_some(board.size()),
        );
        let searched = self.guarded(|engine, output| {
            engine.play_on(&board, &limits, &mut |report| {
                let live = yixin
                    .filter(|_| show_detail > 0)
                    .map(|size| yixin::live_lines(report, size, show_detail));
                // If these cannot be written, nor can the move, and that ends the session.
                let messages = (show_detail > 0).then(|| messages(report, yixin));
                live.into_iter()
                    .chain(messages)
                    .flatten()
                    .for_each(|line| _ = say(output, &line));
            })
        });
        let point = match searched.transpose()? {
            Some(report) => {
                messages(&report, yixin)
                    .iter()
                    .try_for_each(|line| say(&mut self.output, line))?;
                report.best()
            }
            None => emergency_move(&board),
        };
        let stones = |colour| pos_text(&board.stones(colour).collect::<Vec<_>>());
        let (rule, size, us) = (board.rule(), board.size(), board.to_move());
        log::info!(
            "searched {rule} {size}; black {}; white {}; {us} plays {point}",
            stones(Colour::Black),
            stones(Colour::White)
        );
        game.place(point, Owner::Engine)?;
        self.game = Some(game);
        Ok(wire(point))
    }

    /// Searches the opponent's side until the next command, which leaves the tables ready for every likely reply.
    fn ponder(&mut self, stop: Stop) {
        let Some(board) = self
            .game
            .as_ref()
            .map(|game| game.board_for_opponent(self.settings.rule()))
        else {
            return;
        };
        let limits = Limits {
            pondering: true,
            analysis: true,
            stop,
            ..self.settings.limits()
        };
        if board.five().is_none() {
            let depth = self.guarded(|engine, _| {
                engine
                    .search(&board, &limits)
                    .map_or(0, |report| report.depth)
            });
            log::info!("pondered to depth {}", depth.unwrap_or(0));
        }
    }

    /// Answers SWAP2BOARD. The stones are kept, so that TURN can follow as well as BOARD.
    fn swap2(&mut self, stones: &[Point], limits: &Limits) -> Result<String> {
        ensure!(
            matches!(stones.len(), 0 | 3 | 5),
            "expected 0, 3 or 5 stones but got {}",
            stones.len()
        );
        let size = self.game()?.size();
        let owned = |stones: &[Point], last: Owner| {
            let owners = [last, last.other()];
            Game::with_stones(
                size,
                (1..)
                    .zip(stones)
                    .map(|(n, &point)| (point, owners[(stones.len() - n) % 2])),
            )
        };
        let board = owned(stones, Owner::Opponent)?.board(self.settings.rule());
        let placed = match self.decide_opening(&board, limits)? {
            Decision::Place(placed) => placed,
            Decision::Swap => Vec::new(),
        };
        // Whatever the reply, the opponent acts next.
        self.game = Some(owned(&[stones, &placed].concat(), Owner::Engine)?);
        Ok(if placed.is_empty() {
            "SWAP".into()
        } else {
            placed.into_iter().map(wire).collect::<Vec<_>>().join(" ")
        })
    }

    pub fn decide_opening(&mut self, board: &Board, limits: &Limits) -> Result<Decision> {
        let mut rng = self.settings.rng();
        let after_panic = || match board.moves() {
            [] => Decision::Place(board.empty_points().step_by(2).take(3).collect()),
            _ => Decision::Swap,
        };
        self.guarded(|engine, _| engine.open(board, true, limits, &mut rng))
            .unwrap_or_else(|| Ok(after_panic()))
    }

    /// Runs `job` on the engine as the settings now have it. `None` means that it panicked.
    pub fn guarded<T>(&mut self, job: impl FnOnce(&mut Engine, &mut W) -> T) -> Option<T> {
        let (options, complaint) = self.settings.options();
        if let Some(complaint) = complaint {
            // ERROR would forfeit the game under some managers.
            let _ = say(
                &mut self.output,
                &format!("MESSAGE weights refused: {complaint}"),
            );
        }
        self.engine.options = options;
        let result = catch_unwind(AssertUnwindSafe(|| job(&mut self.engine, &mut self.output)));
        // Nothing that the engine held can be trusted after a panic.
        result.inspect_err(|_| self.engine = Engine::default()).ok()
    }
}

pub(super) fn say(output: &mut impl Write, line: &str) -> io::Result<()> {
    log::info!("> {line}");
    output.write_all(format!("{line}\n").as_bytes())?;
    output.flush()
}

/// A message for each line of the report. `yixin` is the board's size if that GUI is reading.
fn messages(report: &Report, yixin: Option<Size>) -> Vec<String> {
    let (depth, nodes, time, speed) = (
        report.depth,
        report.nodes,
        report.time.as_millis(),
        report.nodes_per_second(),
    );
    let message = |line: &Line| {
        let moves = yixin.map_or_else(
            || pos_text(&line.moves),
            |size| yixin::line_text(&line.moves, size),
        );
        format!(
            "MESSAGE depth {depth} score {} nodes {nodes} time {time} speed {speed} line {moves}",
            score::text(line.score)
        )
    };
    report.lines.iter().map(message).collect()
}

/// A move by the plain rules alone: win, or else block, or else stay near the last stone.
fn emergency_move(board: &Board) -> Point {
    let (us, last) = (
        board.to_move(),
        board
            .moves()
            .last()
            .copied()
            .unwrap_or(board.size().centre()),
    );
    let mut points: Vec<Point> = board.empty_points().collect();
    points.sort_by_cached_key(|&point| {
        (
            !board.makes_five(point, us),
            !board.makes_five(point, !us),
            point.distance(last),
        )
    });
    points
        .iter()
        .copied()
        .find(|&point| board.foul(point, us).is_none())
        .unwrap_or(points[0])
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

    #[test]
    fn the_emergency_move_blocks_a_five_unless_that_is_a_foul() {
        use crate::{rules::Rule, testing::drawn};
        let diagram = "X . . . . .
                       X . . . . .
                       X . . . . .
                       * O O O O X
                       X . . . . .
                       X . . . . .";
        let (board, marks) = drawn(Rule::Standard, diagram);
        assert_eq!(emergency_move(&board), marks[0]);
        assert_ne!(emergency_move(&drawn(Rule::Renju, diagram).0), marks[0]);
    }
}
