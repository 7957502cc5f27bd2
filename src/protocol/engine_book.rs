//! The thread that holds the engine's book. A move waits for it only as long as the clock allows,
//! so a slow disk costs the book's help and never the game.

use std::{
    path::PathBuf,
    sync::mpsc::{Receiver, Sender, channel},
    thread::{self, JoinHandle},
    time::Duration,
};

use anyhow::{Context, Result, ensure};
use rand_chacha::ChaCha8Rng;

use crate::{
    engine::{Engine, FULL_STRENGTH, Options, SearchError},
    rules::{
        Board,
        opening::{Action, OpeningPhase},
    },
    search::{Limits, Progress, Report},
    study::book::{
        Access, Book, BookPosition, Memory, decisions,
        params::{CLOCK_DIVISOR, memory::SMALL_BOOK},
        salvage::{self, Survey},
        study::Knowledge,
        surviving_damage,
    },
};

/// In the working folder, for a GUI that asks for a database and names none.
const DEFAULT_BOOK: &str = "ainthu.book";

/// Which book a job is for, and how it is to be opened.
#[derive(Clone, PartialEq, Eq)]
pub struct BookSettings {
    pub path: PathBuf,
    pub access: Access,
    pub memory: Memory,
}

/// A job's way to the book, which is opened when it is first needed and then stays so.
pub struct LazyBook<'a> {
    pub settings: BookSettings,
    open: &'a mut Option<(BookSettings, Book)>,
}

impl LazyBook<'_> {
    pub fn book(&mut self) -> Result<&Book> {
        self.open.take_if(|(old, _)| *old != self.settings);
        let BookSettings {
            path,
            access,
            memory,
        } = &self.settings;
        let open = match self.open.take() {
            Some(open) => open,
            None => (self.settings.clone(), Book::open(path, *access, *memory)?),
        };
        Ok(&self.open.insert(open).1)
    }

    /// No file is made until there is something to put in it.
    pub fn if_there(&mut self) -> Result<Option<&Book>> {
        let is_there = self.settings.path.exists();
        is_there.then(|| self.book()).transpose()
    }

    /// A book that is only to be read must be there.
    fn for_reading(&mut self) -> Result<Option<&Book>> {
        match self.settings.access {
            Access::Read => self.book().map(Some),
            Access::Write => self.if_there(),
        }
    }

    /// For work on the whole book, which goes on with what is sound of a damaged one.
    pub fn what_is_sound(&mut self) -> Result<(Book, Survey)> {
        ensure!(self.settings.path.exists(), "the book is empty");
        close(self.open);
        salvage::open_what_is_sound(&self.settings.path, self.settings.memory)
    }

    pub fn check_writable(&self) -> Result<()> {
        ensure!(
            self.settings.access == Access::Write,
            "the book is read-only"
        );
        Ok(())
    }

    pub fn for_writing(&mut self) -> Result<&Book> {
        self.check_writable()?;
        self.book()
    }
}

type Job = Box<dyn FnOnce(&mut Option<(BookSettings, Book)>) + Send>;

/// Sends jobs for one book to the thread, which runs them in order.
#[derive(Clone)]
pub struct BookClient {
    pub settings: BookSettings,
    jobs: Sender<Job>,
    faults: Sender<String>,
}

impl BookClient {
    fn send<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut LazyBook) -> Result<T> + Send + 'static,
        on_fault: Option<Sender<String>>,
    ) -> Receiver<Result<T>> {
        let settings = self.settings.clone();
        let (reply, result) = channel();
        let _ = self.jobs.send(Box::new(move |open| {
            let result = surviving_damage(|| job(&mut LazyBook { settings, open }));
            if let Err(error) = &result {
                // The file may have been damaged, and opening it anew checks it.
                close(open);
                if let Some(faults) = on_fault {
                    let _ = faults.send(format!("{error:#}"));
                }
            }
            let _ = reply.send(result);
        }));
        result
    }

    pub fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut LazyBook) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let result = self.send(job, None).recv();
        result.context("the book's thread has ended")?
    }

    /// The job goes on if it takes longer than `patience`. Its failure becomes a complaint.
    fn run_for<T: Send + 'static>(
        &self,
        patience: Duration,
        job: impl FnOnce(&mut LazyBook) -> Result<T> + Send + 'static,
    ) -> Option<T> {
        let result = self.send(job, Some(self.faults.clone()));
        result.recv_timeout(patience).ok()?.ok()
    }
}

fn close(open: &mut Option<(BookSettings, Book)>) {
    let book = open.take();
    let _ = surviving_damage(|| {
        drop(book);
        Ok(())
    });
}

struct Worker {
    jobs: Sender<Job>,
    thread: JoinHandle<()>,
    faults: (Sender<String>, Receiver<String>),
}

impl Worker {
    fn start() -> Result<Self> {
        let (jobs, waiting) = channel::<Job>();
        let thread = thread::Builder::new().name("book".into()).spawn(move || {
            let mut open = None;
            waiting.iter().for_each(|job| job(&mut open));
            close(&mut open);
        })?;
        let faults = channel();
        Ok(Self {
            jobs,
            thread,
            faults,
        })
    }
}

#[derive(Default)]
pub struct EngineBook {
    path: Option<PathBuf>,
    is_on: bool,
    is_read_only: bool,
    worker: Option<Worker>,
    last_complaint: String,
}

impl EngineBook {
    /// Says whether the INFO key is one of the book's.
    pub fn set(
        &mut self,
        key: &str,
        value: &str,
        max_memory: Option<usize>,
        engine: &mut Engine,
    ) -> Result<bool> {
        let before = (self.path.clone(), self.is_on, self.is_read_only);
        match key {
            "book" => {
                self.is_on = !value.is_empty();
                self.path = self.is_on.then(|| value.trim_matches('"').into());
            }
            "usedatabase" => self.is_on = value.parse::<u64>()? > 0,
            "database_readonly" => self.is_read_only = value.parse::<u64>()? > 0,
            _ => return Ok(false),
        }
        if before != (self.path.clone(), self.is_on, self.is_read_only) {
            self.release();
            if max_memory.is_some() {
                // The tables may have the memory that the book is about to need.
                engine.forget();
            }
            if let Some(client) = self.client(max_memory)?.filter(|_| key == "book") {
                client.run_for(Duration::ZERO, |lazy| lazy.if_there().map(drop));
            }
        }
        Ok(true)
    }

    /// Finishes what is waiting to be written, and closes the file.
    fn release(&mut self) {
        if let Some(Worker { jobs, thread, .. }) = self.worker.take() {
            drop(jobs);
            let _ = thread.join();
        }
        self.last_complaint.clear();
    }

    /// For the book that is in use, if one is.
    pub fn client(&mut self, max_memory: Option<usize>) -> Result<Option<BookClient>> {
        let path = self.path.clone().unwrap_or(DEFAULT_BOOK.into());
        let is_on = self.is_on;
        is_on.then(|| self.client_for(path, max_memory)).transpose()
    }

    pub fn client_for(&mut self, path: PathBuf, max_memory: Option<usize>) -> Result<BookClient> {
        let worker = self.worker.take().map_or_else(Worker::start, Ok)?;
        let worker = self.worker.insert(worker);
        Ok(BookClient {
            settings: BookSettings {
                path,
                access: [Access::Write, Access::Read][usize::from(self.is_read_only)],
                // Work on whole files has half, and the hash tables are given up for it.
                memory: Memory(max_memory.map(|bytes| bytes / 2)),
            },
            jobs: worker.jobs.clone(),
            faults: worker.faults.0.clone(),
        })
    }

    pub fn take_up(&mut self, path: PathBuf) {
        (self.path, self.is_on) = (Some(path), true);
    }

    /// The options, less the memory that the book needs.
    pub fn leave_room(&self, mut options: Options) -> Options {
        if let Some(bytes) = options.max_memory.as_mut().filter(|_| self.is_on) {
            *bytes = bytes.saturating_sub(SMALL_BOOK);
        }
        options
    }

    pub fn study(&mut self, max_memory: Option<usize>) -> BookSearch {
        let client = self.client(max_memory);
        BookSearch(
            client
                .inspect_err(|error| log::error!("{error:#}"))
                .ok()
                .flatten(),
        )
    }

    /// A message on what has newly gone wrong. ERROR would forfeit the game under some managers.
    pub fn complaint(&mut self) -> Option<String> {
        let fault = self.worker.as_ref()?.faults.1.try_iter().last()?;
        let old = std::mem::replace(&mut self.last_complaint, fault.clone());
        (old != fault).then(|| format!("MESSAGE book refused: {fault}"))
    }
}

impl Drop for EngineBook {
    fn drop(&mut self) {
        self.release();
    }
}

/// One search, with the book if one is in use.
pub struct BookSearch(Option<BookClient>);

impl BookSearch {
    /// The start of the turn that is due, as far as the book has been grown to decide it.
    pub fn open(
        self,
        engine: &Engine,
        phase: &OpeningPhase,
        limits: &Limits,
        mut rng: ChaCha8Rng,
    ) -> Vec<Action> {
        let options = &engine.options;
        let is_wanted = options.strength >= FULL_STRENGTH && !options.opens_at_random;
        let Some(client) = self.0.filter(|_| is_wanted) else {
            return Vec::new();
        };
        let patience = patience(engine, phase.board(), limits);
        let phase = phase.clone();
        let actions = client.run_for(patience, move |lazy| {
            let turn = |book: &Book| decisions::turn(&book.read()?, &phase, &mut rng);
            lazy.for_reading()?.map(turn).transpose()
        });
        actions.flatten().unwrap_or_default()
    }

    pub fn play_on(
        self,
        engine: &mut Engine,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Report, SearchError> {
        // A weakened engine would be helped by the book, and would fill it with its errors.
        let client = self.0.filter(|_| engine.options.strength >= FULL_STRENGTH);
        let with_position = |client| Some((client, BookPosition::to_search(board).ok()?));
        let Some((client, position)) = client.and_then(with_position) else {
            return engine.play_on(board, limits, progress);
        };
        let asked = position.clone();
        let known = client.run_for(patience(engine, board, limits), move |lazy| {
            let recall = |book: &Book| Knowledge::recall(&book.read()?, asked);
            lazy.for_reading()?.map(recall).transpose()
        });
        let known = known.flatten().unwrap_or(Knowledge::none(position));
        let may_vary = engine.options.varies_openings && !limits.analysis;
        let (report, findings) = known.search(limits, may_vary, progress, |limits, progress| {
            engine.play_on(board, limits, progress)
        })?;
        if let Some(findings) = findings.filter(|_| client.settings.access == Access::Write) {
            client.run_for(patience(engine, board, limits), |lazy| {
                lazy.book()?.write(|edit| findings.keep(edit))
            });
        }
        Ok(report)
    }
}

/// How long a move may still wait for the book.
fn patience(engine: &Engine, board: &Board, limits: &Limits) -> Duration {
    let budget = limits.clock.budget(&engine.options.params, board);
    budget.map_or(Duration::MAX, |budget| {
        let left = budget.most.saturating_sub(limits.start().elapsed());
        left.min(budget.expected()) / CLOCK_DIVISOR
    })
}
