//! One engine's side of a game: what it is asked, how long it takes, and how it can forfeit.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use anyhow::Result;

use super::{
    clock::Clock,
    game_result::{Termination, note_complaint},
    player::Player,
    process::{FLOOD_BYTES, GRACE, Process, Silence, excerpt},
    reply::{Opinion, Reply},
    settings::Conditions,
};
use crate::{
    protocol::{StepRequest, wire},
    rules::{
        Point,
        opening::{OpeningPhase, Turn},
    },
    support::stop::Stop,
};

/// Start-up is off the clock, and may take this long, or the match's patience if that is less.
const START_UP: Duration = Duration::from_secs(10);
/// Waiting this much longer tells a late engine from a hung one.
const HANG: Duration = Duration::from_secs(1);
/// How long an engine has to exit after END, as in Piskvork.
const EXIT: Duration = Duration::from_secs(1);
/// The least time between a reply and the next request. Rapfi drops what it reads until a moment
/// after its move, and an opponent's forced reply can come sooner than that.
const REST: Duration = Duration::from_millis(3);

/// Why an engine did not do as it was asked.
pub enum Halt {
    Forfeit(Termination, String),
    Interrupted,
}

pub struct Answer {
    /// In the game itself, one cell.
    pub turn: Turn,
    /// As the engine wrote it.
    line: String,
    pub time: Duration,
    pub opinion: Opinion,
}

impl Answer {
    /// The forfeit for an answer that cannot be allowed.
    pub fn illegal(&self, fault: &str) -> Halt {
        illegal(&self.line, fault)
    }
}

fn illegal(line: &str, fault: &str) -> Halt {
    Halt::Forfeit(
        Termination::IllegalMove,
        format!("'{}' {fault}", excerpt(line)),
    )
}

/// How the stones of SWAP2BOARD are written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stones {
    /// `x,y`, as the protocol has it.
    Plain,
    /// With their owners, as in BOARD. Rapfi takes no other.
    Owned,
}

pub struct Seat {
    pub process: Process,
    pub clock: Clock,
    pub complaints: Vec<String>,
    pub protocol_faults: Vec<String>,
    conditions: Conditions,
    started: Instant,
    replied: Option<Instant>,
    has_board: bool,
    /// The last refusal or unreadable line since the request, and the forfeit that it would be.
    bad_reply: Option<(Termination, String)>,
}

impl Seat {
    /// Starts the engine and sends START, so that two engines can get ready at once.
    pub fn start(
        command: Command,
        player: &Player,
        conditions: Conditions,
        transcript: bool,
        stop: &Stop,
    ) -> Result<Self> {
        let mut process = Process::start(command, player.memory_mb, transcript, stop)?;
        let (width, height) = (conditions.size.width(), conditions.size.height());
        process.send(if width == height {
            format!("START {width}\n")
        } else {
            format!("RECTSTART {width},{height}\n")
        });
        Ok(Self {
            process,
            clock: Clock::new(player, conditions),
            complaints: Vec::new(),
            protocol_faults: Vec::new(),
            conditions,
            started: Instant::now(),
            replied: None,
            has_board: false,
            bad_reply: None,
        })
    }

    /// Waits for the answer to START, and then sends the rule and `info`.
    pub fn greet(&mut self, info: &str) -> Result<(), Halt> {
        let patience = Duration::from_millis(self.conditions.patience_ms);
        let deadline = self.started + START_UP.min(patience);
        loop {
            match self.read(deadline) {
                Ok((Reply::Ok, ..)) => break,
                Ok((Reply::Refusal, ..)) => return Err(self.halt(Silence::Deadline, "START")),
                Ok(_) => (),
                Err(silence) => return Err(self.halt(silence, "START")),
            }
        }
        let rule = self.conditions.rule.code();
        self.process
            .send(format!("INFO rule {rule}\nINFO game_type 1\n{info}"));
        Ok(())
    }

    pub fn ask_for_move(&mut self, moves: &[Point]) -> Result<Answer, Halt> {
        let request = match (std::mem::replace(&mut self.has_board, true), moves.last()) {
            (_, None) => "BEGIN\n".into(),
            (true, Some(&last)) => format!("TURN {}\n", wire(last)),
            (false, _) => block("BOARD", moves, Stones::Owned),
        };
        let answer = self.ask(&request)?;
        if answer.turn.cells.len() != 1 || answer.turn.declared.is_some() {
            return Err(answer.illegal("does not answer the request"));
        }
        Ok(answer)
    }

    /// Asks for the turn that is due in an opening. The answer may not be a legal one.
    pub fn ask_for_turn(&mut self, phase: &OpeningPhase, stones: Stones) -> Result<Answer, Halt> {
        self.ask(&match StepRequest::of(phase) {
            Some(request) => request.text(),
            None => block("SWAP2BOARD", phase.board().moves(), stones),
        })
    }

    /// Sends a request and waits, on the clock, for cells or a swap.
    fn ask(&mut self, request: &str) -> Result<Answer, Halt> {
        self.bad_reply = None;
        if let Some(replied) = self.replied {
            std::thread::sleep(REST.saturating_sub(replied.elapsed()));
        }
        let asked = Instant::now();
        let deadline = asked + self.clock.allowance() + HANG;
        let time_left = self.clock.left_ms();
        self.process
            .send(format!("INFO time_left {time_left}\n{request}"));
        let mut opinion = Opinion::default();
        let mut was_told_to_play = false;
        // A refusal may only be about an INFO key, so the move can still come after one.
        let (line, pairs, declared, at) = loop {
            match self.read(deadline) {
                Ok((reply, _, at)) if reply == Reply::Ok || at < asked => self.note_unasked(&reply),
                Ok((Reply::Points(pairs), line, at)) => break (line, pairs, None, at),
                Ok((Reply::Declaration(pairs, number), line, at)) => {
                    break (line, pairs, Some(number), at);
                }
                Ok((Reply::Message(later), ..)) => opinion.update(later),
                Ok((Reply::Suggestion(x, y), ..)) if !was_told_to_play => {
                    was_told_to_play = true;
                    self.process.send(format!("PLAY {x},{y}\n"));
                }
                Ok(_) => (),
                Err(silence) if was_told_to_play => return Err(self.halt(silence, "PLAY")),
                Err(silence) => return Err(self.halt(silence, "a move request")),
            }
        };
        self.replied = Some(at);
        let time = at.saturating_duration_since(asked);
        self.clock
            .charge(time)
            .map_err(|detail| Halt::Forfeit(Termination::Late, detail))?;
        if let Err(silence) = self.process.check_memory() {
            return Err(self.halt(silence, "a move request"));
        }
        let cells = pairs.iter().map(|&(x, y)| self.conditions.size.point(x, y));
        let cells = cells.collect::<Option<_>>();
        let cells = cells.ok_or_else(|| illegal(&line, "is off the board"))?;
        Ok(Answer {
            turn: Turn { cells, declared },
            line,
            time,
            opinion,
        })
    }

    /// Hears the engine out after END, for at most `grace`. Says whether it is still running.
    pub fn await_exit(&mut self, grace: Duration) -> bool {
        let deadline = Instant::now() + grace;
        loop {
            match self.read(deadline) {
                Ok((reply, ..)) => self.note_unasked(&reply),
                Err(silence) => return silence == Silence::Deadline,
            }
        }
    }

    /// Waits for the engine to obey END. Its input stays open meanwhile, as under other managers.
    pub fn see_out(&mut self) {
        if self.await_exit(EXIT) {
            self.note_fault("did not exit on END");
            self.process.close_input();
            self.await_exit(GRACE);
        }
    }

    /// For a line that no request was waiting for.
    fn note_unasked(&mut self, reply: &Reply) {
        match reply {
            Reply::Ok => self.note_fault("wrote OK unasked, as if in reply to INFO"),
            Reply::Points(_) | Reply::Declaration(..) if self.replied.is_some() => {
                self.note_fault("gave two replies to one request");
            }
            Reply::Points(_) | Reply::Declaration(..) => self.note_fault("wrote a move unasked"),
            _ => (),
        }
    }

    fn note_fault(&mut self, fault: &str) {
        note_complaint(&mut self.protocol_faults, fault);
    }

    fn read(&mut self, deadline: Instant) -> Result<(Reply, String, Instant), Silence> {
        let (line, at) = self.process.read(deadline)?;
        let reply = Reply::of(&line);
        if matches!(reply, Reply::Refusal | Reply::WeightsRefused) {
            note_complaint(&mut self.complaints, &excerpt(&line));
        }
        match reply {
            Reply::Refusal => self.bad_reply = Some((Termination::Refused, excerpt(&line))),
            Reply::Unreadable => {
                self.note_fault(&format!("wrote the stray line '{}'", excerpt(&line)));
                self.bad_reply = Some((Termination::Unreadable, excerpt(&line)));
            }
            _ => (),
        }
        Ok((reply, line, at))
    }

    /// Names the forfeit, with all that is known of its cause.
    fn halt(&mut self, silence: Silence, request: &str) -> Halt {
        let (ending, mut detail) = match silence {
            Silence::Interrupted => return Halt::Interrupted,
            Silence::Exited => match self.process.how_it_ended() {
                Some(how) => (
                    Termination::Crash,
                    format!("{how} without answering {request}"),
                ),
                None => return Halt::Interrupted,
            },
            Silence::Deadline => match self.bad_reply.take() {
                Some((ending, line)) => (ending, format!("answered {request} with '{line}'")),
                None => (Termination::Hang, format!("did not answer {request}")),
            },
            Silence::Flood => (
                Termination::Flood,
                format!(
                    "wrote over {} MB without answering {request}",
                    FLOOD_BYTES >> 20
                ),
            ),
            Silence::Memory { used, limit } => {
                (Termination::Memory, format!("used {used} MB of {limit}"))
            }
        };
        if let (Termination::Crash, Some((_, line))) = (ending, &self.bad_reply) {
            detail += &format!("; it wrote '{line}'");
        }
        Halt::Forfeit(ending, detail)
    }

    /// A forfeit's detail, with the end of the engine's stderr if it has written any.
    pub fn with_stderr(&self, detail: String) -> String {
        let lines = self.process.last_errors();
        if lines.is_empty() {
            return detail;
        }
        format!("{detail}; its stderr ends '{}'", lines.join(" | "))
    }
}

fn block(command: &str, moves: &[Point], stones: Stones) -> String {
    let stone = |(i, &point): (usize, &Point)| match stones {
        Stones::Plain => format!("{}\n", wire(point)),
        Stones::Owned => format!("{},{}\n", wire(point), 1 + (moves.len() - i) % 2),
    };
    let lines: String = moves.iter().enumerate().map(stone).collect();
    format!("{command}\n{lines}DONE\n")
}
