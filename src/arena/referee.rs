//! Plays one game between two engines and judges it.
//!
//! Each game has fresh processes, as in Gomocup, so none depends on the games before it. ABOUT is
//! never asked, and lines that are not the awaited reply are skipped.

use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{
    player::Player,
    process::{FLOOD_BYTES, Process, Silence},
    settings::Conditions,
};
use crate::{
    protocol::wire,
    rules::{Board, Colour, Outcome, Point},
    stop::Stop,
    support::quoted,
};

/// Start-up is off the clock, and may take this long, or the match's patience if that is less.
const START_UP: Duration = Duration::from_secs(10);

/// How a game ended. From `Crash` on, the loser forfeited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Termination {
    Five,
    Foul,
    FullBoard,
    MoveLimit,
    Crash,
    /// No reply, even a second after the limit.
    Hang,
    Late,
    IllegalMove,
    Flood,
    Memory,
    /// The engine answered with ERROR or UNKNOWN, and with nothing better.
    Refused,
}

impl Termination {
    pub fn is_forfeit(self) -> bool {
        self >= Self::Crash
    }
}

pub enum Start<'a> {
    From(&'a [Point]),
    /// The seed is passed on, so that engines which follow one vary their openings.
    Swap2 {
        seed: u64,
    },
}

/// A finished game. Seats are the two players in the order given.
pub struct Played {
    pub black_seat: usize,
    pub winner: Option<Colour>,
    pub ending: Termination,
    pub detail: String,
    /// Every stone with its milliseconds, the opening included.
    pub moves: Vec<(Point, u64)>,
    pub opening: usize,
    /// By seat.
    pub thinking: [Thinking; 2],
    pub transcripts: [Option<String>; 2],
}

/// The time that an engine has spent, and on how many requests.
#[derive(Clone, Copy, Default)]
pub struct Thinking {
    pub time: Duration,
    pub requests: u32,
}

struct Seat<'a> {
    player: &'a Player,
    process: Process,
    clock: Option<Duration>,
    thinking: Thinking,
    has_board: bool,
}

/// Why play stopped short of a result on the board.
enum Halt {
    Forfeit {
        seat: usize,
        ending: Termination,
        detail: String,
    },
    Interrupted,
}

struct Referee<'a> {
    conditions: Conditions,
    seats: [Seat<'a>; 2],
    black_seat: usize,
    board: Board,
    times: Vec<u64>,
    opening: usize,
}

/// Returns nothing if `stop` is raised. It fails only if an engine cannot be started at all.
pub fn play(
    conditions: Conditions,
    players: [&Player; 2],
    start: &Start,
    transcripts: bool,
    stop: &Stop,
) -> Result<Option<Played>> {
    let seat = |player| -> Result<Seat> {
        let process = Process::start(player, transcripts, stop)?;
        Ok(Seat {
            player,
            process,
            clock: player.clock_ms.map(Duration::from_millis),
            thinking: Thinking::default(),
            has_board: false,
        })
    };
    let board = Board::new(conditions.size, conditions.rule);
    let mut referee = Referee {
        conditions,
        seats: [seat(players[0])?, seat(players[1])?],
        black_seat: 0,
        board,
        times: Vec::new(),
        opening: 0,
    };
    let (mut forfeiter, outcome) = (None, referee.play(start));
    let (winner, ending, detail) = match outcome {
        Ok(Some(Outcome::Foul(foul))) => (Some(Colour::White), Termination::Foul, foul.to_string()),
        Ok(Some(Outcome::Five(colour))) => (Some(colour), Termination::Five, String::new()),
        Ok(Some(Outcome::Full)) => (None, Termination::FullBoard, String::new()),
        Ok(None) => (None, Termination::MoveLimit, String::new()),
        Err(Halt::Interrupted) => return Ok(None),
        Err(Halt::Forfeit {
            seat,
            ending,
            detail,
        }) => {
            forfeiter = Some(seat);
            (
                Some(if seat == referee.black_seat {
                    Colour::White
                } else {
                    Colour::Black
                }),
                ending,
                detail,
            )
        }
    };
    for seat in &mut referee.seats {
        seat.process.say_end();
    }
    for seat in (0..2).filter(|&seat| Some(seat) != forfeiter) {
        referee.seats[seat].process.await_exit();
    }
    Ok(Some(Played {
        black_seat: referee.black_seat,
        winner,
        ending,
        detail,
        moves: referee
            .board
            .moves()
            .iter()
            .copied()
            .zip(referee.times)
            .collect(),
        opening: referee.opening,
        thinking: referee.seats.each_ref().map(|seat| seat.thinking),
        transcripts: referee.seats.each_mut().map(|seat| {
            seat.process
                .transcript
                .take()
                .map(|transcript| transcript.text)
        }),
    }))
}

impl Referee<'_> {
    /// `None` is a draw at the move limit.
    fn play(&mut self, start: &Start) -> Result<Option<Outcome>, Halt> {
        self.greet(start)?;
        match start {
            Start::From(opening) => self.place(0, opening, Duration::ZERO).map(|_| ())?,
            Start::Swap2 { .. } => self.swap2()?,
        }
        self.opening = self.times.len();
        while self.board.moves().len() < self.conditions.draw_after {
            let seat = self.black_seat ^ self.board.to_move().index();
            let request = self.move_request(seat);
            let (points, time) = self.ask(seat, &request, &[1])?;
            if let Some(outcome) = self.place(seat, &points, time)? {
                return Ok(Some(outcome));
            }
        }
        Ok(None)
    }

    fn greet(&mut self, start: &Start) -> Result<(), Halt> {
        let Conditions {
            size,
            rule,
            patience_ms,
            ..
        } = self.conditions;
        let (width, height) = (size.width(), size.height());
        let command = if width == height {
            format!("START {width}\n")
        } else {
            format!("RECTSTART {width},{height}\n")
        };
        for seat in &mut self.seats {
            seat.process.send(command.clone());
        }
        let deadline = Instant::now() + START_UP.min(Duration::from_millis(patience_ms));
        for (index, seat) in self.seats.iter_mut().enumerate() {
            loop {
                let (line, _) = seat
                    .process
                    .read(deadline)
                    .map_err(|silence| forfeit_for(index, silence, "START"))?;
                if line.trim().eq_ignore_ascii_case("OK") {
                    break;
                }
                if is_refusal(&line) {
                    return Err(Halt::Forfeit {
                        seat: index,
                        ending: Termination::Refused,
                        detail: quoted(&line),
                    });
                }
            }
            let seed = if let Start::Swap2 { seed } = start {
                format!("INFO seed {seed}\n")
            } else {
                String::new()
            };
            seat.process.send(format!(
                "INFO rule {}\nINFO game_type 1\n{seed}{}",
                rule.code(),
                seat.player.info_lines()
            ));
        }
        Ok(())
    }

    /// Seat 0 places three stones. Seat 1 then takes black, plays on as white, or adds two stones
    /// and leaves those first two choices to seat 0.
    fn swap2(&mut self) -> Result<(), Halt> {
        for (seat, allowed) in [(0, &[3][..]), (1, &[0, 1, 2]), (0, &[0, 1])] {
            let stones: String = self
                .board
                .moves()
                .iter()
                .map(|&point| wire(point) + "\n")
                .collect();
            let (points, time) = self.ask(seat, &format!("SWAP2BOARD\n{stones}DONE\n"), allowed)?;
            // Three stones of a colour can neither win nor foul.
            self.place(seat, &points, time)?;
            if points.len() < 2 {
                self.black_seat = if points.is_empty() { seat } else { 1 - seat };
                break;
            }
        }
        Ok(())
    }

    fn move_request(&mut self, seat: usize) -> String {
        let moves = self.board.moves();
        match (
            std::mem::replace(&mut self.seats[seat].has_board, true),
            moves.last(),
        ) {
            (_, None) => "BEGIN\n".into(),
            (true, Some(&last)) => format!("TURN {}\n", wire(last)),
            (false, _) => {
                let stone = |(i, &point): (usize, &Point)| {
                    format!("{},{}\n", wire(point), 1 + (moves.len() - i) % 2)
                };
                format!(
                    "BOARD\n{}DONE\n",
                    moves.iter().enumerate().map(stone).collect::<String>()
                )
            }
        }
    }

    /// Sends a request and waits, on the clock, for one of the `allowed` numbers of points. SWAP is
    /// none.
    fn ask(
        &mut self,
        index: usize,
        request: &str,
        allowed: &[usize],
    ) -> Result<(Vec<Point>, Duration), Halt> {
        /// Waiting this much longer tells a late engine from a hung one.
        const HANG: Duration = Duration::from_secs(1);
        let forfeit = |ending, detail| Halt::Forfeit {
            seat: index,
            ending,
            detail,
        };
        let seat = &mut self.seats[index];
        let limit = seat
            .player
            .turn_ms
            .map(Duration::from_millis)
            .into_iter()
            .chain(seat.clock)
            .min();
        let limit = limit.unwrap_or(Duration::from_millis(self.conditions.patience_ms));
        let latest = limit + Duration::from_millis(self.conditions.tolerance_ms);
        let time_left = seat
            .clock
            .map_or(i32::MAX as u128, |clock| clock.as_millis());

        let asked = Instant::now();
        seat.process
            .send(format!("INFO time_left {time_left}\n{request}"));
        let mut refusal = None;
        let (line, pairs, time) = loop {
            match seat.process.read(asked + latest + HANG) {
                Ok((line, at)) => match reply(&line) {
                    Some(pairs) => break (line, pairs, at.saturating_duration_since(asked)),
                    // It may only be about an INFO key, so the move can still come.
                    None if is_refusal(&line) => refusal = Some(quoted(&line)),
                    None => (),
                },
                Err(Silence::Deadline) if refusal.is_some() => {
                    return Err(forfeit(Termination::Refused, refusal.unwrap_or_default()));
                }
                Err(silence) => return Err(forfeit_for(index, silence, "a move request")),
            }
        };
        seat.thinking.time += time;
        seat.thinking.requests += 1;
        if time > latest {
            return Err(forfeit(
                Termination::Late,
                format!("took {} ms of {}", time.as_millis(), limit.as_millis()),
            ));
        }
        seat.clock = seat.clock.map(|clock| {
            clock.saturating_sub(time) + Duration::from_millis(seat.player.increment_ms)
        });
        seat.process
            .check_memory()
            .map_err(|silence| forfeit_for(index, silence, ""))?;
        if !allowed.contains(&pairs.len()) {
            return Err(forfeit(
                Termination::IllegalMove,
                format!("{} does not answer the request", quoted(&line)),
            ));
        }
        let points = pairs
            .into_iter()
            .map(|(x, y)| self.conditions.size.point(x, y))
            .collect::<Option<_>>();
        Ok((
            points.ok_or_else(|| {
                forfeit(
                    Termination::IllegalMove,
                    format!("{} is off the board", quoted(&line)),
                )
            })?,
            time,
        ))
    }

    fn place(
        &mut self,
        seat: usize,
        points: &[Point],
        time: Duration,
    ) -> Result<Option<Outcome>, Halt> {
        let mut outcome = None;
        for &point in points {
            let illegal = |error| Halt::Forfeit {
                seat,
                ending: Termination::IllegalMove,
                detail: format!("{error}"),
            };
            outcome = self.board.play(point).map_err(illegal)?;
            self.times
                .push(time.as_millis() as u64 / points.len() as u64);
        }
        Ok(outcome)
    }
}

fn forfeit_for(seat: usize, silence: Silence, request: &str) -> Halt {
    let (ending, detail) = match silence {
        Silence::Interrupted => return Halt::Interrupted,
        Silence::Exited => (
            Termination::Crash,
            format!("exited without answering {request}"),
        ),
        Silence::Deadline => (Termination::Hang, format!("did not answer {request}")),
        Silence::Flood => (
            Termination::Flood,
            format!(
                "wrote over {} MB without answering {request}",
                FLOOD_BYTES >> 20
            ),
        ),
        Silence::Memory(used) => (Termination::Memory, format!("used {used} MB")),
    };
    Halt::Forfeit {
        seat,
        ending,
        detail,
    }
}

fn is_refusal(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|word| {
        ["ERROR", "UNKNOWN"]
            .iter()
            .any(|bad| word.eq_ignore_ascii_case(bad))
    })
}

/// The coordinates in a line that is a move, several moves, or SWAP.
fn reply(line: &str) -> Option<Vec<(i64, i64)>> {
    if line.trim().eq_ignore_ascii_case("SWAP") {
        return Some(Vec::new());
    }
    let tight = line.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let pair = |word: &str| {
        word.split_once(',')
            .and_then(|(x, y)| Some((x.parse().ok()?, y.parse().ok()?)))
    };
    tight
        .split_whitespace()
        .map(pair)
        .collect::<Option<Vec<_>>>()
        .filter(|pairs| !pairs.is_empty())
}
