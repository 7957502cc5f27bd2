//! One engine's process. Whatever it does, no call here blocks past its deadline, memory stays
//! bounded, and the process and its children end when it is dropped.

use std::{
    io::{BufReader, Read, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};

use super::player::Player;
use crate::cli::interrupt::interrupt;

/// More output than this before one reply is a flood.
pub const FLOOD_BYTES: usize = 4 << 20;
/// Longer lines are passed on in pieces.
const LINE_BYTES: usize = 4096;
const QUEUED_LINES: usize = 256;
/// How often a wait looks at the engine's memory and at Ctrl-C.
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
    child: Child,
    /// Writes go through a thread, because an engine that has stopped reading would block them.
    input: Option<Sender<String>>,
    output: Receiver<Heard>,
    /// Bytes heard since the last request.
    heard: usize,
    memory_mb: u64,
    /// Everything said either way, if it is being kept.
    pub transcript: Option<Transcript>,
    _group: group::Group,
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
    pub fn start(player: &Player, transcript: bool) -> Result<Self> {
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
        let group = group::Group::around(&mut command)?;
        let mut child = command
            .spawn()
            .with_context(|| format!("cannot start {}", program.display()))?;

        let (input, requests) = channel::<String>();
        let mut stdin = child.stdin.take().expect("stdin is piped");
        thread::spawn(move || {
            requests
                .iter()
                .try_for_each(|text| stdin.write_all(text.as_bytes()))
        });
        let (heard, output) = sync_channel(QUEUED_LINES);
        if let Some(stderr) = child.stderr.take() {
            // Keeping a transcript must not change the game, so stderr is dropped rather than held up.
            let heard = heard.clone();
            thread::spawn(move || {
                lines(stderr).for_each(|line| _ = heard.try_send(Heard::Stderr(line)))
            });
        }
        let stdout = child.stdout.take().expect("stdout is piped");
        let replies = lines(stdout)
            .map(|line| Heard::Line(line, Instant::now()))
            .chain([Heard::Closed]);
        thread::spawn(move || replies.into_iter().try_for_each(|reply| heard.send(reply)));

        let transcript = transcript.then(|| Transcript {
            text: String::new(),
            started: Instant::now(),
        });
        Ok(Self {
            child,
            input: Some(input),
            output,
            heard: 0,
            memory_mb: player.memory_mb,
            transcript,
            _group: group,
        })
    }

    /// Sends whole lines. If the engine has gone, the next read says so.
    pub fn send(&mut self, text: String) {
        if let Some(transcript) = &mut self.transcript {
            text.lines().for_each(|line| transcript.note('>', line));
        }
        self.heard = 0;
        self.input
            .iter()
            .for_each(|input| _ = input.send(text.clone()));
    }

    /// The next line, and when it arrived.
    pub fn read(&mut self, deadline: Instant) -> Result<(String, Instant), Silence> {
        loop {
            if interrupt().is_raised() {
                return Err(Silence::Interrupted);
            }
            match self.output.recv_timeout(POLL) {
                Ok(Heard::Line(line, at)) => {
                    self.transcript
                        .iter_mut()
                        .for_each(|transcript| transcript.note('<', &line));
                    // Even blank lines take time to read.
                    self.heard += line.len().max(8);
                    return match () {
                        () if self.heard > FLOOD_BYTES => Err(Silence::Flood),
                        () if at > deadline => Err(Silence::Deadline),
                        () => Ok((line, at)),
                    };
                }
                Ok(Heard::Stderr(line)) => self
                    .transcript
                    .iter_mut()
                    .for_each(|transcript| transcript.note('!', &line)),
                Ok(Heard::Closed) | Err(RecvTimeoutError::Disconnected) => {
                    return Err(Silence::Exited);
                }
                Err(RecvTimeoutError::Timeout) => self.check_memory()?,
            }
            // A reply that came in time may still be in the queue, behind other lines.
            if Instant::now() > deadline + POLL {
                // Its children may hold the pipe open after it has gone.
                return Err(if self.has_exited() {
                    Silence::Exited
                } else {
                    Silence::Deadline
                });
            }
        }
    }

    fn has_exited(&mut self) -> bool {
        !matches!(self.child.try_wait(), Ok(None))
    }

    pub fn check_memory(&self) -> Result<(), Silence> {
        let used_kb = if self.memory_mb == 0 {
            0
        } else {
            peak_kb(self.child.id())
        };
        if used_kb > self.memory_mb << 10 {
            Err(Silence::Memory(used_kb.div_ceil(1024)))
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

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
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

/// The peak resident memory of a process and its descendants. It is 0 where there is no `/proc`.
fn peak_kb(pid: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse()
            .ok()
    });
    let threads = std::fs::read_dir(format!("/proc/{pid}/task"))
        .into_iter()
        .flatten()
        .flatten();
    let children: String = threads
        .filter_map(|thread| std::fs::read_to_string(thread.path().join("children")).ok())
        .collect();
    peak.unwrap_or(0)
        + children
            .split_whitespace()
            .filter_map(|child| child.parse().ok())
            .map(peak_kb)
            .sum::<u64>()
}

#[cfg(unix)]
mod group {
    use std::os::unix::process::CommandExt;

    use super::*;

    /// A process group for one engine, led by a shell that waits on a pipe from us and then kills
    /// the group. The pipe closes however we end, so not even `kill -9` leaves an engine behind.
    pub struct Group(Child);

    impl Group {
        pub fn around(engine: &mut Command) -> Result<Self> {
            let mut leader = Command::new("/bin/sh");
            leader
                .args(["-c", "trap '' HUP INT TERM; read -r _; kill -s KILL 0"])
                .process_group(0);
            let leader = leader
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .context("cannot start /bin/sh")?;
            engine.process_group(leader.id() as i32);
            Ok(Self(leader))
        }
    }

    impl Drop for Group {
        fn drop(&mut self) {
            // Waiting closes the pipe first.
            let _ = self.0.wait();
        }
    }
}

/// Elsewhere only the engine's own process is ended.
#[cfg(not(unix))]
mod group {
    pub struct Group;

    impl Group {
        pub fn around(_: &mut super::Command) -> super::Result<Self> {
            Ok(Self)
        }
    }
}
