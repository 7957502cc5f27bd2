//! One engine's process. Whatever it does, no call here blocks past its deadline, memory stays
//! bounded, and the process and its children end when it is dropped.

use std::{
    collections::VecDeque,
    io::{BufReader, Read, Write},
    process::{Command, Stdio},
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::{memory::MemoryGauge, process_tree::ProcessTree};
use crate::support::stop::Stop;

/// More output than this before one reply is a flood.
pub const FLOOD_BYTES: usize = 4 << 20;
/// Longer lines are passed on in pieces.
const LINE_BYTES: usize = 4096;
const QUEUED_LINES: usize = 256;
/// How often a wait looks at the engine's memory and at the stop.
const POLL: Duration = Duration::from_millis(50);
/// How long an engine has to exit, once its input or its output is closed.
pub const GRACE: Duration = Duration::from_millis(500);
/// The lines of stderr that are kept. They are enough for the message of a panic.
const KEPT_ERRORS: usize = 5;

/// Why no line came.
#[derive(Debug, PartialEq, Eq)]
pub enum Silence {
    Exited,
    Deadline,
    Flood,
    /// In megabytes.
    Memory {
        used: u64,
        limit: u64,
    },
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
    last_errors: Arc<Mutex<VecDeque<String>>>,
    stderr_reader: JoinHandle<()>,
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
    pub fn start(
        mut command: Command,
        memory_mb: u64,
        transcript: bool,
        stop: &Stop,
    ) -> Result<Self> {
        let program = command.get_program().display().to_string();
        command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let (tree, pipes) =
            ProcessTree::spawn(command).with_context(|| format!("cannot start {program}"))?;

        let (input, requests) = channel::<String>();
        let mut stdin = pipes.stdin.expect("stdin is piped");
        thread::spawn(move || {
            requests
                .iter()
                .try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (heard, output) = sync_channel(QUEUED_LINES);
        let stderr = pipes.stderr.expect("stderr is piped");
        let last_errors = Arc::<Mutex<VecDeque<String>>>::default();
        let tail = last_errors.clone();
        let for_transcript = transcript.then(|| heard.clone());
        let stderr_reader = thread::spawn(move || {
            for line in lines(stderr).filter(|line| !line.trim().is_empty()) {
                let mut tail = tail.lock().expect("a reader panicked");
                if tail.len() == KEPT_ERRORS {
                    tail.pop_front();
                }
                tail.push_back(excerpt(&line));
                // Keeping a transcript must not change the game, so stderr is dropped rather than
                // held up.
                if let Some(heard) = &for_transcript {
                    _ = heard.try_send(Heard::Stderr(line));
                }
            }
        });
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
            last_errors,
            stderr_reader,
            memory_mb,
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
                return Err(if self.tree.status().is_some() {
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
            Err(Silence::Memory {
                used: used_mb,
                limit: self.memory_mb,
            })
        } else {
            Ok(())
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// What became of an engine that has closed its output, or nothing if the stop is raised.
    pub fn how_it_ended(&mut self) -> Option<String> {
        wait_until(|| self.tree.status().is_some());
        self.await_last_errors();
        let status = self.tree.status();
        // Slurm, systemd and a Windows console signal the engines along with the runner, in any
        // order, and that is no crash. A shell reports a signal as a code from 128 up.
        if status.is_some_and(|status| !matches!(status.code(), Some(0..128))) {
            wait_until(|| self.stop.is_raised());
        }
        (!self.stop.is_raised()).then(|| match status.map(|status| (status, status.code())) {
            None => "closed its output".into(),
            Some((_, Some(code @ 0..))) => format!("exited with code {code}"),
            Some((_, Some(code))) => format!("exited with code {code:#X}"),
            Some((status, None)) => format!("was ended by {status}"),
        })
    }

    /// Waits a moment for the stderr of an engine that is exiting to be read to its end.
    pub fn await_last_errors(&self) {
        wait_until(|| self.stderr_reader.is_finished());
    }

    /// The last lines that the engine has written to stderr.
    pub fn last_errors(&self) -> Vec<String> {
        let lines = self.last_errors.lock().expect("a reader panicked");
        lines.iter().cloned().collect()
    }
}

/// Waits for at most [`GRACE`].
fn wait_until(mut is_done: impl FnMut() -> bool) {
    let deadline = Instant::now() + GRACE;
    while !is_done() && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(1));
    }
}

/// An engine's line, made short and safe to print.
pub fn excerpt(line: &str) -> String {
    const LENGTH: usize = 300;
    let plain = |c: char| if c.is_control() { ' ' } else { c };
    line.trim().chars().take(LENGTH).map(plain).collect()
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
