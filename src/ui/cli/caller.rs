//! Whom a command works for: the terminal, or a request to `serve`. The commands that `serve` has
//! are written once, against this.

use std::{path::Path, sync::Mutex};

use anyhow::{Result, ensure};
use serde::Serialize;

use super::{interrupt::interrupt, output::Output};
use crate::{
    engine::{Engine, Options},
    games::game::Game,
    rules::Rows,
    support::stop::Stop,
};

const UNPOISONED: &str = "a request that panics is dropped whole";

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    output: Output,
    request: Option<&'a Served<'a>>,
}

/// What one request may use.
#[derive(Clone, Copy)]
pub struct Share {
    pub threads: usize,
    pub bytes: usize,
}

/// A request that is being served.
pub struct Served<'a> {
    pub stop: Stop,
    pub share: Share,
    /// Kept from one request to the next, since setting one up costs more than a short search.
    pub engine: Mutex<Engine>,
    pub on_progress: Option<&'a (dyn Fn(&str) + Sync)>,
    /// As JSON.
    pub results: Mutex<Vec<String>>,
}

impl From<Output> for Caller<'_> {
    fn from(output: Output) -> Self {
        Self {
            output,
            request: None,
        }
    }
}

impl<'a> From<&'a Served<'a>> for Caller<'a> {
    fn from(request: &'a Served) -> Self {
        Self {
            output: Output::new(true),
            request: Some(request),
        }
    }
}

impl<'a> Caller<'a> {
    /// What the search's threads and its board take beside the hash tables, at most.
    pub const BESIDE_TABLES: usize = 16 << 20;

    pub fn with_rows(self, rows: Option<Rows>) -> Self {
        Self {
            output: self.output.with_rows(rows),
            ..self
        }
    }

    pub fn beside(self, paths: &[Option<&Path>]) -> Result<Self> {
        Ok(Self {
            output: self.output.beside(paths)?,
            ..self
        })
    }

    pub fn share(self) -> Option<Share> {
        self.request.map(|it| it.share)
    }

    pub fn stop(self) -> &'a Stop {
        match self.request {
            Some(request) => &request.stop,
            None => interrupt(),
        }
    }

    /// Gives options their threads, and holds them to the request's share. A request has one thread
    /// unless it asks, since others run beside it.
    pub fn options(self, options: Options, asked: Option<usize>, usual: usize) -> Result<Options> {
        let Some(share) = self.share() else {
            return Ok(options.with_threads(asked.unwrap_or(usual)));
        };
        let threads = asked.unwrap_or(1);
        ensure!(
            threads <= share.threads,
            "serve was started with --threads {}",
            share.threads
        );
        Ok(Options {
            table_limit: Some(share.bytes.saturating_sub(threads * Self::BESIDE_TABLES)),
            ..options.with_threads(threads)
        })
    }

    /// Has the game work with the kept engine, which remembers nothing if the work has a node limit.
    pub fn with_engine<T>(self, game: &mut Game, work: impl FnOnce(&mut Game) -> T) -> T {
        let (Some(request), Some(own)) = (self.request, game.position.engine()) else {
            self.free_engine();
            return work(game);
        };
        let mut kept = request.engine.lock().expect(UNPOISONED);
        kept.new_game();
        std::mem::swap(own, &mut kept);
        let result = work(game);
        std::mem::swap(game.position.engine().expect("it had one"), &mut kept);
        result
    }

    /// Makes room for work that has an engine of its own.
    pub fn free_engine(self) {
        if let Some(request) = self.request {
            request.engine.lock().expect(UNPOISONED).forget();
        }
    }

    pub fn tell(self, text: impl FnOnce() -> String) {
        self.output.tell(text);
    }

    pub fn print(self, json: &impl Serialize, for_people: impl FnOnce() -> String) {
        match self.request {
            Some(request) => {
                let line = self.output.line(json, for_people);
                request.results.lock().expect(UNPOISONED).push(line);
            }
            None => self.output.print(json, for_people),
        }
    }

    pub fn wants_progress(self) -> bool {
        self.request.is_none_or(|it| it.on_progress.is_some())
    }

    /// Passes on how far the work has come, if a request has asked.
    pub fn report(self, json: &impl Serialize) {
        if let Some(on_progress) = self.request.and_then(|it| it.on_progress) {
            on_progress(&self.output.line(json, String::new));
        }
    }

    /// A result so far, which the terminal shows too.
    pub fn print_so_far(self, json: &impl Serialize, for_people: impl FnOnce() -> String) {
        match self.request {
            Some(_) => self.report(json),
            None => self.output.print(json, for_people),
        }
    }
}
