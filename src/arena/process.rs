//! One engine's process. Whatever it does, no call here blocks past its deadline, memory stays
//! bounded, and the process and its children end when it is dropped.

use std::{
    io::{BufReader, Read, Write},
    path::Path,
    process::{Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{memory::MemoryGauge, player::Player, process_tree::ProcessTree};
use crate::stop::Stop;

/// More output than this before one reply is a flood.
pub const FLOOD_BYTES: usize = 4 << 20;
/// Longer lines are passed on in pieces.
const LINE_BYTES: usize = 4096;
const QUEUED_LINES: usize = 256;
/// How often a wait looks at the engine's memory and at the stop.
const POLL: Duration = Duration::from_millis(50);
/// How long an engine has to exit after END.
const GRACE: Duration = Duration::from_millis(500);

/// Why no line came.
#[derive(Debug, PartialEq, Eq)]
pub enum Silence {
    Exited,
    Deadline,
    Flood,
    /// The megabytes in use.
    Memory(u64),
    Interrupted,
}

enum Heard {
    Line(String, Instant),
    Stderr(String),
    Closed,
}

pub struct Process {
    tree: ProcessTree,
    /// Writes go through a thread, because an engine that has stopped reading would block them.
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    /// Bytes heard since the last request.
    heard: usize,
    memory_mb: u64,
    gauge: MemoryGauge,
    /// Everything said either way, if it is being kept.
    pub transcript: Option<Transcript>,
    stop: Stop,
}

pub struct Transcript {
    pub text: String,
    started: Instant,
}

impl Transcript {
    const MAX_BYTES: usize = 16 << 20;

    fn note(&mut self, mark: char, line: &str) {
        if self.text.len() < Self::MAX_BYTES && !line.is_empty() {
            self.text += &format!(
                "{:9.3} {mark} {line}\n",
                self.started.elapsed().as_secs_f64()
            );
            if self.text.len() >= Self::MAX_BYTES {
                self.text += "(the rest is left out)\n";
            }
        }
    }
}

impl Process {
    pub fn start(player: &Player, transcript: bool, stop: &Stop) -> Result<Self> {
        let program = Path::new(&player.command[0]);
        // A relative path means the same whatever folder the engine runs in.
        let is_path = program.is_file() || program.components().count() > 1;
        let mut command = Command::new(if is_path {
            std::path::absolute(program)?
        } else {
            program.into()
        });
        command
            .args(&player.command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped());
        command.stderr(if transcript {
            Stdio::piped()
        } else {
            Stdio::null()
        });
        if let Some(dir) = &player.dir {
            anyhow::ensure!(dir.is_dir(), "there is no folder {}", dir.display());
            command.current_dir(dir);
        }
        let (tree, pipes) = ProcessTree::spawn(command)
            .with_context(|| format!("cannot start {}", program.display()))?;

        let (input, requests) = channel::<String>();
        let mut stdin = pipes.stdin.expect("stdin is piped");
        thread::spawn(move || {
            requests
                .iter()
                .try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (heard, output) = sync_channel(QUEUED_LINES);
        if let Some(stderr) = pipes.stderr {
            // Keeping a transcript must not change the game, so stderr is dropped rather than held
            // up.
            let heard = heard.clone();
            thread::spawn(move || {
                lines(stderr).for_each(|line| _ = heard.try_send(Heard::Stderr(line)))
            });
        }
        let stdout = pipes.stdout.expect("stdout is piped");
        let replies = lines(stdout)
            .map(|line| Heard::Line(line, Instant::now()))
            .chain([Heard::Closed]);
        thread::spawn(move || replies.into_iter().try_for_each(|reply| heard.send(reply)));

        let transcript = transcript.then(|| Transcript {
            text: String::new(),
            started: Instant::now(),
        });
        Ok(Self {
            gauge: MemoryGauge::new(tree.id()),
            tree,
            input: Some(input),
            output,
            heard: 0,
            memory_mb: player.memory_mb,
            transcript,
            stop: stop.clone(),
        })
    }

    /// Sends whole lines. If the engine has gone, the next read says so.
    pub fn send(&mut self, text: String) {
        for line in text.lines() {
            self.note('>', line);
        }
        self.heard = 0;
        if let Some(input) = &self.input {
            let _ = input.send(text);
        }
    }

    /// The next line, and when it arrived.
    pub fn read(&mut self, deadline: Instant) -> Result<(String, Instant), Silence> {
        loop {
            if self.stop.is_raised() {
                return Err(Silence::Interrupted);
            }
            match self.output.recv_timeout(POLL) {
                Ok(Heard::Line(line, at)) => {
                    self.note('<', &line);
                    // Even blank lines take time to read.
                    self.heard += line.len().max(8);
                    return if self.heard > FLOOD_BYTES {
                        Err(Silence::Flood)
                    } else if at > deadline {
                        Err(Silence::Deadline)
                    } else {
                        Ok((line, at))
                    };
                }
                Ok(Heard::Stderr(line)) => self.note('!', &line),
                Ok(Heard::Closed) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Silence::Exited);
                }
                Err(RecvTimeoutError::Timeout) => self.check_memory()?,
            }
            // A reply that came in time may still be in the queue, behind other lines.
            if Instant::now() > deadline + POLL {
                // Its children may hold the pipe open after it has gone.
                return Err(if self.tree.has_exited() {
                    Silence::Exited
                } else {
                    Silence::Deadline
                });
            }
        }
    }

    fn note(&mut self, mark: char, line: &str) {
        if let Some(transcript) = &mut self.transcript {
            transcript.note(mark, line);
        }
    }

    pub fn check_memory(&mut self) -> Result<(), Silence> {
        if self.memory_mb == 0 {
            return Ok(());
        }
        let used_mb = self.gauge.bytes().div_ceil(1 << 20);
        if used_mb > self.memory_mb {
            Err(Silence::Memory(used_mb))
        } else {
            Ok(())
        }
    }

    /// Sends END, and closes the engine's input.
    pub fn say_end(&mut self) {
        self.send("END\n".into());
        self.input = None;
    }

    /// Gives the engine a moment to exit by itself.
    pub fn await_exit(&mut self) {
        let deadline = Instant::now() + GRACE;
        while self.read(deadline).is_ok() {}
    }
}

/// The lines of a pipe, ended by LF or CR.
fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    let mut bytes = BufReader::new(pipe)
        .bytes()
        .map_while(Result::ok)
        .peekable();
    std::iter::from_fn(move || {
        bytes.peek()?;
        let line: Vec<u8> = bytes
            .by_ref()
            .take(LINE_BYTES)
            .take_while(|byte| !matches!(byte, b'\n' | b'\r'))
            .collect();
        Some(String::from_utf8_lossy(&line).into_owned())
    })
}
