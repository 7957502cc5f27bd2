//! A conversation with an engine, as strict as the strictest manager.

use std::time::{Duration, Instant};

use crate::{
    lab::arena::{
        process::{Process, Silence, excerpt},
        reply::Reply,
    },
    rules::{Board, Colour, Point, Rule},
};

/// A failure shows so many of the last lines.
const SHOWN_LINES: usize = 60;
/// For the checks that are not about time.
const TURN_MS: u64 = 200;

/// What went wrong, and its likely cause.
pub struct Fault {
    pub what: String,
    pub cause: String,
    pub kind: FaultKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FaultKind {
    /// It said ERROR or UNKNOWN.
    Refusal,
    Silence,
    Other,
}

impl Fault {
    pub fn new(what: impl Into<String>, cause: impl Into<String>) -> Self {
        Self {
            what: what.into(),
            cause: cause.into(),
            kind: FaultKind::Other,
        }
    }

    fn of_kind(self, kind: FaultKind) -> Self {
        Self { kind, ..self }
    }
}

pub type Heard<T> = Result<T, Fault>;

/// Gives a failure the cause that its place in the conversation suggests.
pub trait Suspect {
    fn suspect(self, cause: &str) -> Self;
}

impl<T> Suspect for Heard<T> {
    fn suspect(self, cause: &str) -> Self {
        self.map_err(|fault| Fault {
            cause: cause.into(),
            ..fault
        })
    }
}

pub struct Talk {
    pub process: Process,
    pub ending: &'static str,
    pub patience: Duration,
    pub memory_mb: u32,
    /// The first line that is no part of the protocol.
    pub stray: Option<String>,
}

impl Talk {
    pub fn send(&mut self, lines: &str) {
        let lines = lines.lines().flat_map(|line| [line, self.ending]);
        self.process.send(lines.collect());
    }

    /// The next line that is not a message, whether or not it can be read.
    pub fn line_by(&mut self, deadline: Instant) -> Heard<String> {
        loop {
            let (line, _) = self
                .process
                .read(deadline)
                .map_err(|it| self.fault_of(it))?;
            let is_info = line.trim_start().to_ascii_lowercase().starts_with("info");
            if is_info || !matches!(Reply::of(&line), Reply::Aside | Reply::Message(_)) {
                return Ok(line);
            }
        }
    }

    /// As [`Talk::line_by`], past any stray lines. Those are one check's fault, and not every one's.
    fn reply(&mut self) -> Heard<(Reply, String)> {
        let deadline = Instant::now() + self.patience;
        let mut stray = None;
        loop {
            let line = self.line_by(deadline).map_err(|fault| match &stray {
                Some(line) if fault.kind == FaultKind::Silence => Fault {
                    what: format!("it said \"{line}\", and then no reply came"),
                    cause: "a reply is exactly OK, or a move such as 7,8".into(),
                    ..fault
                },
                _ => fault,
            })?;
            let said = excerpt(&line);
            match Reply::of(&line) {
                Reply::Unreadable | Reply::Aside => {
                    self.stray.get_or_insert_with(|| said.clone());
                    stray = Some(said);
                }
                Reply::Refusal => {
                    let fault = Fault::new(
                        format!("it said \"{said}\""),
                        "it does not know a command or a rule, or reads one wrongly",
                    );
                    return Err(fault.of_kind(FaultKind::Refusal));
                }
                reply => return Ok((reply, said)),
            }
        }
    }

    fn fault_of(&mut self, silence: Silence) -> Fault {
        match silence {
            Silence::Exited => {
                let how = self.process.how_it_ended().unwrap_or_default();
                Fault::new(
                    format!("it {how}"),
                    "it has crashed on the last lines, or lacks a file",
                )
            }
            Silence::Deadline | Silence::Interrupted => Fault::new(
                "no reply came",
                "it waits for more input, has hung, or has not flushed its output",
            )
            .of_kind(FaultKind::Silence),
            Silence::Flood => Fault::new(
                "it wrote megabytes without a reply",
                "it prints in an endless loop",
            ),
            Silence::Memory { used, limit } => Fault::new(
                format!("it took {used} MB of the {limit} allowed"),
                "its tables ignore INFO max_memory, which is in bytes and for the whole process",
            ),
        }
    }

    pub fn check_memory(&mut self) -> Heard<()> {
        self.process.check_memory().map_err(|it| self.fault_of(it))
    }

    pub fn ok(&mut self) -> Heard<()> {
        match self.reply()? {
            (_, said) if said == "OK" => Ok(()),
            (_, said) => Err(Fault::new(
                format!("it said \"{said}\""),
                "the reply to this is exactly OK",
            )),
        }
    }

    /// The limits and the rule, as managers send them after START.
    pub fn announce(&mut self, rule: Rule) {
        let (bytes, code) = (u64::from(self.memory_mb) << 20, rule.code());
        self.send(&format!(
            "INFO timeout_turn {TURN_MS}\nINFO timeout_match 180000\nINFO max_memory {bytes}\n\
             INFO game_type 1\nINFO rule {code}\nINFO time_left 180000"
        ));
    }

    /// Begins a game on a board of this size and rule.
    pub fn start(&mut self, board: &Board) -> Heard<()> {
        self.send(&format!("START {}", board.size().width()));
        self.ok()?;
        self.announce(board.rule());
        Ok(())
    }

    /// Sends the position, and gives the engine's move in it.
    pub fn board(&mut self, board: &Board) -> Heard<Point> {
        let line = |(ply, point): (usize, &Point)| {
            let owner = if Colour::after(ply) == board.to_move() {
                1
            } else {
                2
            };
            format!("{},{owner}\n", wire(*point))
        };
        let stones: String = board.moves().iter().enumerate().map(line).collect();
        self.send(&format!("BOARD\n{stones}DONE"));
        self.move_on(board)
    }

    /// The engine's move, which must be to an empty cell of the board.
    pub fn move_on(&mut self, board: &Board) -> Heard<Point> {
        let (reply, said) = self.reply()?;
        let (x, y) = match reply {
            Reply::Points(points) if points.len() == 1 => points[0],
            Reply::Suggestion(..) => {
                return Err(Fault::new(
                    format!("it said \"{said}\""),
                    "only Piskvork knows SUGGEST, so send the move itself",
                ));
            }
            _ => {
                let cause = "it answers INFO lines, which get no reply, or answers twice";
                return Err(Fault::new(
                    format!("it said \"{said}\" where a move was due"),
                    cause,
                ));
            }
        };
        let point = u8::try_from(x)
            .ok()
            .zip(u8::try_from(y).ok())
            .map(|(x, y)| Point::new(x, y));
        let Some(point) = point.filter(|&it| board.size().contains(it)) else {
            return Err(Fault::new(
                format!("{said} is off the board"),
                "it counts from 1 and not from 0, or ignores the size",
            ));
        };
        if board.stone_at(point).is_some() {
            return Err(Fault::new(
                format!("{said} is already taken"),
                "it has lost a stone, or exchanges x and y",
            ));
        }
        Ok(point)
    }

    /// The last lines either way: `>` sent, `<` received and `!` from stderr.
    pub fn transcript(&self) -> String {
        let text = self.process.transcript.as_ref().map_or("", |it| &it.text);
        let lines: Vec<String> = text.lines().map(excerpt).collect();
        lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")
    }
}

/// A cell as the protocol writes it.
pub fn wire(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}
