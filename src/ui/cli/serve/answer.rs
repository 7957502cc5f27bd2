//! Runs one request, and makes its line of the output.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::Mutex,
};

use anyhow::{Error, anyhow};
use serde_json::{Value, json};

use super::request::{Flags, Request};
use crate::{
    engine::Engine,
    support::stop::Stop,
    ui::cli::{
        analyze,
        caller::{Served, Share},
        output::{take_notes, write_out},
        review, show, solve,
    },
};

/// An object that is still open.
#[must_use]
pub struct Line(String);

impl Line {
    pub fn new(id: &Value, key: &str, json: &str) -> Self {
        Self(format!(r#"{{"id":{id}"#)).with(key, json)
    }

    fn with(mut self, key: &str, json: &str) -> Self {
        self.0.extend([",\"", key, "\":", json]);
        self
    }

    /// One write holds stdout's lock throughout, so lines never mix.
    pub fn write(self) {
        write_out((self.0 + "}\n").as_bytes());
    }
}

pub fn refuse(id: &Value, error: &Error) -> Line {
    Line::new(id, "error", &json!(format!("{error:#}")).to_string())
}

pub struct Worker {
    share: Share,
    engine: Engine,
}

impl Worker {
    pub fn new(share: Share) -> Self {
        Self {
            share,
            engine: Engine::default(),
        }
    }

    pub fn answer(&mut self, id: &Value, request: &Request, stop: &Stop) -> Line {
        let on_progress = |json: &str| Line::new(id, "progress", json).write();
        let served = Served {
            stop: stop.clone(),
            share: self.share,
            engine: Mutex::new(std::mem::take(&mut self.engine)),
            on_progress: request.wants_progress.then_some(&on_progress),
            results: Mutex::default(),
        };
        let ran = catch_unwind(AssertUnwindSafe(|| match &*request.flags {
            Flags::Show(args) => show::run(args, (&served).into()),
            Flags::Analyze(args) => analyze::run(args, (&served).into()),
            Flags::Solve(args) => solve::run(args, (&served).into()),
            Flags::Review(args) => review::run(args, (&served).into()),
        }));
        let notes = take_notes();
        let Ok(ran) = ran else {
            return refuse(id, &anyhow!("the engine has failed; its stderr says how"));
        };
        self.engine = served.engine.into_inner().unwrap_or_default();
        let mut results = served.results.into_inner().unwrap_or_default();
        let is_stopped = stop.is_raised();
        let mut line = match (ran, &*request.flags) {
            // A solver that is stopped has said `unknown`, and only the command line needs more.
            (Err(error), _) if !is_stopped || results.is_empty() => refuse(id, &error),
            (_, Flags::Review(_)) => Line::new(id, "result", &format!("[{}]", results.join(","))),
            _ => Line::new(id, "result", &results.pop().unwrap_or_default()),
        };
        if is_stopped {
            line = line.with("stopped", "true");
        }
        if !notes.is_empty() {
            line = line.with("notes", &json!(notes).to_string());
        }
        line
    }
}
