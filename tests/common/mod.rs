//! Runs the real programs through pipes. Nothing here can wait for ever.

#![allow(dead_code, reason = "each test program uses its own part of this")]

use std::{
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{Receiver, channel},
    time::{Duration, Instant},
};

use serde_json::Value;

pub const ENGINE: &str = env!("CARGO_BIN_EXE_pbrain-ainthu");
pub const TOOLBOX: &str = env!("CARGO_BIN_EXE_ainthu");
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Program {
    pub child: Child,
    input: Option<ChildStdin>,
    output: Receiver<String>,
    errors: Receiver<String>,
}

pub struct Finished {
    pub success: bool,
    pub output: Vec<String>,
    pub errors: Vec<String>,
}

fn lines(pipe: impl std::io::Read + Send + 'static) -> Receiver<String> {
    let (sender, lines) = channel();
    // Split by hand, so that a stray CR would show.
    let text = BufReader::new(pipe)
        .split(b'\n')
        .map_while(Result::ok)
        .map(|line| String::from_utf8_lossy(&line).into_owned());
    std::thread::spawn(move || text.into_iter().try_for_each(|line| sender.send(line)));
    lines
}

pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    command
        .env_remove("RUST_LOG")
        .env_remove("AINTHU_LOG")
        .env_remove("AINTHU_ROWS");
    command
}

impl Program {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let output = lines(child.stdout.take().unwrap());
        let errors = lines(child.stderr.take().unwrap());
        Self {
            input: child.stdin.take(),
            child,
            output,
            errors,
        }
    }

    pub fn engine() -> Self {
        Self::start(&mut command(ENGINE))
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.input
            .as_ref()
            .unwrap()
            .write_all(bytes.as_ref())
            .unwrap();
    }

    pub fn line(&mut self) -> String {
        self.output.recv_timeout(PATIENCE).expect("no reply came")
    }

    /// Sends some lines and returns the next line that is not a MESSAGE.
    pub fn ask(&mut self, text: &str) -> String {
        self.send(format!("{text}\n"));
        std::iter::repeat_with(|| self.line())
            .find(|line| !line.starts_with("MESSAGE "))
            .unwrap()
    }

    /// Closes the input and waits for the exit.
    pub fn finish(mut self) -> Finished {
        self.input = None;
        wait_until(|| self.child.try_wait().unwrap().is_some());
        Finished {
            success: self.child.wait().unwrap().success(),
            output: self.output.iter().collect(),
            errors: self.errors.iter().collect(),
        }
    }

    /// A field of `/proc/PID/status`, such as `VmHWM`, as a number.
    pub fn status(&self, field: &str) -> u64 {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status
            .lines()
            .find(|line| line.starts_with(field))
            .unwrap()
            .split_whitespace()
            .nth(1)
            .unwrap()
            .parse()
            .unwrap()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn wait_until(mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "waited too long");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Starts the toolbox in `folder`. The arguments are split as a shell would, and `ENGINE` is ours.
pub fn start_toolbox(folder: &Path, args: &str) -> Program {
    let args = shlex::split(args)
        .unwrap()
        .into_iter()
        .map(|arg| if arg == "ENGINE" { ENGINE.into() } else { arg });
    Program::start(command(TOOLBOX).current_dir(folder).args(args))
}

/// Every object that a successful command prints with `--json`.
pub fn json_lines(folder: &Path, args: &str) -> Vec<Value> {
    let finished = start_toolbox(folder, &format!("{args} --json")).finish();
    assert!(finished.success, "{args}: {:?}", finished.errors);
    finished
        .output
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

pub fn result(folder: &Path, args: &str) -> Value {
    json_lines(folder, args).pop().unwrap()
}

/// What `play` says after each line of input, starting with what it says before any.
pub fn play(folder: &Path, flags: &str, input: &str) -> Vec<Value> {
    let mut game = start_toolbox(
        folder,
        &format!("play --json --seed 1 --time 100ms {flags}"),
    );
    game.send(input);
    let finished = game.finish();
    assert!(finished.success, "{flags}: {:?}", finished.errors);
    finished
        .output
        .iter()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Checks that a command fails with one line, which holds `cause`.
#[track_caller]
pub fn assert_refused(folder: &Path, args: &str, cause: &str) {
    let Finished {
        success, errors, ..
    } = start_toolbox(folder, args).finish();
    assert!(
        !success && errors.len() == 1 && errors[0].contains(cause),
        "{args}: {errors:?}"
    );
}

pub fn samples() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples"))
}
