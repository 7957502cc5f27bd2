//! How far `solve --kind full` has come, on stderr.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use crate::{rules::Move, solver::Headway};

/// The least time between lines.
const PAUSE: Duration = Duration::from_secs(10);
/// When no more than this many replies are open, they are named.
const MOST_NAMED: usize = 8;

pub struct SolveProgress {
    started: Instant,
    state: Mutex<State>,
}

struct State {
    printed: Instant,
    /// The latest word of the first move, which heads every line.
    first_move: String,
}

impl SolveProgress {
    pub fn new() -> Self {
        let started = Instant::now();
        let state = Mutex::new(State {
            printed: started,
            first_move: String::new(),
        });
        Self { started, state }
    }

    pub fn show(&self, headway: &Headway) {
        let mut state = self.state.lock().expect("printing does not panic");
        let mut deeper = String::new();
        match headway.line.len() {
            0 | 1 => state.first_move = describe(headway),
            _ => deeper = format!("; {}", describe(headway)),
        }
        if state.printed.elapsed() >= PAUSE {
            state.printed = Instant::now();
            let seconds = Duration::from_secs(self.started.elapsed().as_secs());
            eprintln!(
                "{}: {}{deeper}. {} positions, {} MB",
                humantime::format_duration(seconds),
                state.first_move,
                headway.positions,
                headway.bytes >> 20
            );
        }
    }
}

fn describe(headway: &Headway) -> String {
    let names = |moves: &[Move]| Vec::from_iter(moves.iter().map(Move::to_string)).join(" ");
    let (all, open) = (headway.hard_replies, &headway.open);
    let place = match headway.line.as_slice() {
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
