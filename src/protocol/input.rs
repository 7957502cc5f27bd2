//! The reading thread: bytes to lines to commands, in bounded memory.

use std::{
    io::{BufRead, ErrorKind},
    sync::mpsc::SyncSender,
    time::Instant,
};

use anyhow::{Result, anyhow};

use super::{
    command,
    command::{
        Command, Parsed, SoosorvStep, Yixin,
        database::{Action, Database},
        first_word,
    },
    opening::{StepCommand, StepRequest},
};
use crate::{rules::Size, support::stop::Stop};

/// Longer lines are refused. The longest that a manager sends holds a path.
const MAX_LINE: usize = 8192;
/// Only a comment may have a longer line, and it may have this many bytes in all.
const MAX_COMMENT: usize = 64 << 10;
/// How many commands may wait for a search to end. Past that, reading waits too.
pub const QUEUE: usize = 128;

pub struct Request {
    pub command: Command,
    /// When its first line arrived, which is when the manager's clock started.
    pub received: Instant,
    /// Raised when the search for this request should end at once.
    pub stop: Stop,
    /// Raised when another request follows, or none ever will. It interrupts pondering.
    pub followed: Stop,
}

/// Reads until END or the end of input.
pub fn read_commands(input: impl BufRead, requests: &SyncSender<Request>) {
    let mut lines = LineReader {
        input,
        bytes: Vec::new(),
        glued: None,
        end: 0,
    };
    // The stops of the latest move requests. No older one can still be waiting or searching.
    let mut stops = std::collections::VecDeque::<Stop>::new();
    // That of the proofs that may still be being verified.
    let mut proofs = Stop::default();
    let mut latest = RaiseOnDrop(Stop::default());
    while let Some(line) = lines.next() {
        let received = Instant::now();
        let Some(command) = lines.command(line) else {
            return;
        };
        let is_proof = matches!(&command, Command::Info(key, _) if key == "proof");
        let stop = if is_proof {
            proofs.clone()
        } else {
            Stop::default()
        };
        let end = command == Command::End;
        if command.stops_all() {
            stops.iter().for_each(Stop::raise);
            std::mem::take(&mut proofs).raise();
        } else if command.is_move_now() {
            if let Some(stop) = stops.back() {
                stop.raise();
            }
        } else if command.asks_for_move() {
            stops.drain(..stops.len().saturating_sub(QUEUE + 1));
            stops.push_back(stop.clone());
        } else if matches!(&command, Command::Info(key, _) if key == "evaluate") {
            // One comes with every movement of the mouse, and they must not fill the queue.
            continue;
        }
        let followed = Stop::default();
        drop(std::mem::replace(
            &mut latest,
            RaiseOnDrop(followed.clone()),
        ));
        if requests
            .send(Request {
                command,
                received,
                stop,
                followed,
            })
            .is_err()
            || end
        {
            return;
        }
    }
}

struct RaiseOnDrop(Stop);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

struct LineReader<R> {
    input: R,
    bytes: Vec<u8>,
    /// A line that was written straight after a comment, and is to be read next.
    glued: Option<InputLine>,
    /// The CR or LF that ended the last line.
    end: u8,
}

struct InputLine {
    /// Trimmed, and cut short if the line is too long.
    text: String,
    too_long: bool,
}

impl<R: BufRead> LineReader<R> {
    /// The next line that is not blank.
    fn next(&mut self) -> Option<InputLine> {
        if self.glued.is_some() {
            return self.glued.take();
        }
        loop {
            let more = self.fill();
            // Dropping NULs and byte-order marks lets a script saved as UTF-16 through.
            let text = String::from_utf8_lossy(&self.bytes).replace('\0', "");
            let text = text.trim_start_matches(['\u{FEFF}', '\u{FFFD}']).trim();
            if !text.is_empty() {
                log::info!("< {text}");
                return Some(InputLine {
                    text: text.to_string(),
                    too_long: self.bytes.len() > MAX_LINE,
                });
            }
            if !more {
                return None;
            }
        }
    }

    /// Reads up to a CR or LF, keeping one byte more than any limit. False at the end of input.
    fn fill(&mut self) -> bool {
        self.bytes.clear();
        loop {
            let chunk = match self.input.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                Ok([]) => return false,
                Err(error) => {
                    log::error!("cannot read the input: {error}");
                    return false;
                }
                Ok(chunk) => chunk,
            };
            let end = chunk.iter().position(|byte| matches!(byte, b'\r' | b'\n'));
            let length = end.unwrap_or(chunk.len());
            self.bytes
                .extend(&chunk[..length.min(MAX_COMMENT + 1 - self.bytes.len())]);
            self.end = end.map_or(0, |end| chunk[end]);
            self.input.consume(length + usize::from(end.is_some()));
            if end.is_some() {
                return true;
            }
        }
    }

    /// The command that begins with `line`, or `None` if the input ends inside it.
    fn command(&mut self, line: InputLine) -> Option<Command> {
        let parsed = command::parse(&line.text);
        if line.too_long && !matches!(parsed, Parsed::Comment) {
            // Not even a bad INFO is answered.
            let is_info = first_word(&line.text).0.eq_ignore_ascii_case("INFO");
            let error = too_long().to_string();
            return Some(if is_info {
                Command::Info(String::new(), error)
            } else {
                Command::Invalid(error)
            });
        }
        let name = first_word(&line.text).0.to_ascii_uppercase();
        match parsed {
            Parsed::Command(command) => Some(command),
            Parsed::Stones(command) => self.block(&name, command::stone, command),
            Parsed::Points(command) => self.block(&name, command::opening_stone, command),
            Parsed::Step(step, number) => self.step(&name, step, number),
            Parsed::Soosorv(step, number) => {
                self.block(&name, command::opening_stone, |block| match number {
                    Ok(number) => Command::Yixin(Yixin::Soosorv(SoosorvStep {
                        step,
                        number,
                        block,
                    })),
                    Err(error) => Command::Invalid(format!("{name}: {error:#}")),
                })
            }
            Parsed::SkipBlock(command) => self.block(&name, |_| Ok(()), |_| command),
            Parsed::Action(action) => self.action(&name, action),
            Parsed::Comment => {
                let comment = self.comment()?;
                self.action(&name, comment.map(Action::Comment))
            }
            Parsed::Path(command) => self.next().map(|path| {
                if path.too_long {
                    Command::Invalid(format!("{name}: {}", too_long()))
                } else {
                    command(path.text)
                }
            }),
        }
    }

    /// Reads the stones of an opening's step, and its offers even after an error.
    fn step(
        &mut self,
        name: &str,
        step: &'static StepCommand,
        number: Result<Option<usize>>,
    ) -> Option<Command> {
        let invalid = |error| Command::Invalid(format!("{name}: {error:#}"));
        let mut read = self.block(name, command::opening_stone, |stones| match number {
            Ok(number) => Command::Step(StepRequest {
                command: step,
                number,
                stones,
                offers: Vec::new(),
            }),
            Err(error) => invalid(error),
        })?;
        if step.has_offers() && read != Command::End {
            let line = self.next()?;
            match (&mut read, command::offers(&line.text)) {
                _ if line.text.eq_ignore_ascii_case("END") => read = Command::End,
                (Command::Step(request), Ok(offers)) => request.offers = offers,
                (Command::Step(_), Err(error)) => read = invalid(error),
                _ => (),
            }
        }
        Some(read)
    }

    fn action(&mut self, name: &str, action: Result<Action>) -> Option<Command> {
        self.block(name, command::opening_stone, |moves| match action {
            Ok(action) => Database::At(action, moves).into(),
            Err(error) => Command::Invalid(format!("{name}: {error:#}")),
        })
    }

    /// Reads the comment that opens in the line just read. Its lines are kept as they are, even if
    /// they are blank or look like commands.
    fn comment(&mut self) -> Option<Result<String>> {
        let Some(quote) = self.bytes.iter().position(|&byte| byte == b'"') else {
            return Some(Err(anyhow!("expected a comment in quotes")));
        };
        let too_long = || anyhow!("the comment is longer than {MAX_COMMENT} bytes");
        let mut comment = String::new();
        let mut start = quote + 1;
        let mut has_more = true;
        loop {
            if self.bytes.len() > MAX_COMMENT {
                // Its end is lost, perhaps with the quote. The block's DONE is the next landmark.
                return Some(Err(too_long()));
            }
            let line = String::from_utf8_lossy(&self.bytes[start..]).replace('\0', "");
            let (text, rest) = unescape(&line);
            if comment.len() <= MAX_COMMENT {
                comment += &text;
                comment.extend(rest.is_none().then_some('\n'));
            }
            if let Some(rest) = rest {
                self.glued = (!rest.is_empty()).then(|| InputLine {
                    text: rest.into(),
                    too_long: false,
                });
                let fits = comment.len() <= MAX_COMMENT;
                return Some(fits.then_some(comment).ok_or_else(too_long));
            }
            let follows_cr = has_more.then_some(self.end == b'\r')?;
            (has_more, start) = (self.fill(), 0);
            if follows_cr && self.end == b'\n' && self.bytes.is_empty() {
                has_more = self.fill();
            }
            log::info!("< {}", String::from_utf8_lossy(&self.bytes));
        }
    }

    /// Reads up to DONE even after an error, so that a bad block gets exactly one reply.
    fn block<T>(
        &mut self,
        name: &str,
        parse: fn(&str) -> Result<T>,
        command: impl FnOnce(Vec<T>) -> Command,
    ) -> Option<Command> {
        let mut stones = Ok(Vec::new());
        loop {
            let line = self.next()?;
            // The published form of this one command ends its stones with PLAY.
            let is_play = name == "YAMAGUCHISTEP5" && line.text.eq_ignore_ascii_case("PLAY");
            if line.text.eq_ignore_ascii_case("DONE") || is_play {
                return Some(stones.map_or_else(
                    |error| Command::Invalid(format!("{name}: {error:#}")),
                    command,
                ));
            }
            if line.text.eq_ignore_ascii_case("END") {
                return Some(Command::End);
            }
            stones = stones.and_then(|mut stones| {
                anyhow::ensure!(
                    stones.len() < Size::MAX_AREA,
                    "more than {} stones",
                    Size::MAX_AREA
                );
                let stone = if line.too_long {
                    Err(too_long())
                } else {
                    parse(&line.text)
                };
                stones.push(
                    stone.map_err(|error| error.context(format!("line {}", stones.len() + 1)))?,
                );
                Ok(stones)
            });
        }
    }
}

/// The text up to the first quote that no backslash escapes, and what follows if there is one.
fn unescape(line: &str) -> (String, Option<&str>) {
    let mut text = String::new();
    let mut characters = line.chars();
    while let Some(character) = characters.next() {
        match character {
            '"' => return (text, Some(characters.as_str().trim())),
            '\\' => text.extend(characters.next()),
            _ => text.push(character),
        }
    }
    (text, None)
}

fn too_long() -> anyhow::Error {
    anyhow!("the line is longer than {MAX_LINE} bytes")
}
