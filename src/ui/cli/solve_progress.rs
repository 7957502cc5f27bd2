//! How far `solve --kind full` has come.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use super::caller::Caller;
use crate::{rules::Move, solver::ProofProgress};

/// The least time between lines.
const PAUSE: Duration = Duration::from_secs(10);
/// When no more than this many replies are open, they are named.
const MOST_NAMED: usize = 8;

pub struct SolveProgress<'a> {
    caller: Caller<'a>,
    started: Instant,
    state: Mutex<State>,
}

struct State {
    printed: Instant,
    /// The latest word of the first move, which heads every line.
    first_move: String,
}

impl<'a> SolveProgress<'a> {
    pub fn new(caller: Caller<'a>) -> Self {
        let started = Instant::now();
        let state = Mutex::new(State {
            printed: started,
            first_move: String::new(),
        });
        Self {
            caller,
            started,
            state,
        }
    }

    pub fn so_far(&self) -> String {
        let state = self.state.lock().expect("printing does not panic");
        if state.first_move.is_empty() {
            "no hard reply proved".into()
        } else {
            state.first_move.clone()
        }
    }

    pub fn show(&self, progress_now: &ProofProgress) {
        let mut state = self.state.lock().expect("printing does not panic");
        let mut deeper = String::new();
        match progress_now.line.len() {
            0 | 1 => state.first_move = describe(progress_now),
            _ => deeper = format!("; {}", describe(progress_now)),
        }
        self.caller.report(progress_now);
        if self.caller.share().is_none() && state.printed.elapsed() >= PAUSE {
            state.printed = Instant::now();
            let seconds = Duration::from_secs(self.started.elapsed().as_secs());
            eprintln!(
                "{}: {}{deeper}. {} positions, {} MB",
                humantime::format_duration(seconds),
                state.first_move,
                progress_now.positions,
                progress_now.bytes >> 20
            );
        }
    }
}

fn describe(progress_now: &ProofProgress) -> String {
    let names = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::to_string)).join(" ");
    let all = progress_now.hard_replies;
    let open = &progress_now.open;
    let place = match progress_now.line.as_slice() {
        [] => String::new(),
        line => format!(" to {}", names(line)),
    };
    let left = match open.len() {
        1..=MOST_NAMED => format!(" (not yet {})", names(open)),
        _ => String::new(),
    };
    format!(
        "{} of {all} hard replies{place} proved{left}",
        all - open.len()
    )
}
