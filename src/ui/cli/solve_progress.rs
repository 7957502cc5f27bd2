//! How far finding a large proof has come, or verifying it.

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use super::caller::Caller;
use crate::{proof::Checked, rules::Move, solver::ProofProgress};

/// The least time between lines.
const PAUSE: Duration = Duration::from_secs(10);
/// Only the moves this near to the root are told of.
const REPORTED_PLIES: usize = 3;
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
    /// The same for the move after it that is being worked on, if there is one.
    deeper: String,
}

impl<'a> SolveProgress<'a> {
    pub fn new(caller: Caller<'a>) -> Self {
        let started = Instant::now();
        let state = Mutex::new(State {
            printed: started,
            first_move: String::new(),
            deeper: String::new(),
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
        let plies = progress_now.line.len();
        match plies {
            0 | 1 => (state.first_move, state.deeper) = (describe(progress_now), String::new()),
            2..=REPORTED_PLIES => state.deeper = format!("; {}", describe(progress_now)),
            _ => (),
        }
        if plies <= REPORTED_PLIES {
            self.caller.report(progress_now);
        }
        if self.caller.share().is_none() && state.printed.elapsed() >= PAUSE {
            state.printed = Instant::now();
            eprintln!(
                "{}: {}{}. {} positions, {} MB",
                time_since(self.started),
                state.first_move,
                state.deeper,
                progress_now.positions,
                progress_now.bytes >> 20
            );
        }
    }
}

/// What to give a check of a proof, so that a long one says how far it is.
pub fn telling_of_the_check() -> impl Fn(Checked) + Sync {
    let started = Instant::now();
    let printed = Mutex::new(started);
    move |Checked { positions, share }| {
        let mut printed = printed.lock().expect("printing does not panic");
        if printed.elapsed() >= PAUSE {
            *printed = Instant::now();
            let (time, percent) = (time_since(started), 100.0 * share);
            eprintln!(
                "{time}: verifying has come to {percent:.0}% of the steps, in {positions} positions"
            );
        }
    }
}

fn time_since(start: Instant) -> humantime::FormattedDuration {
    humantime::format_duration(Duration::from_secs(start.elapsed().as_secs()))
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
