//! `ainthu serve`: the commands as a service, in lines of JSON.
//!
//! ```text
//! stdin -> reader -> queue -> one worker for each thread -> stdout
//!             `-------- show, stop and refusals -----------^
//! ```
//!
//! The queue is bounded, and a full pipe blocks whoever writes. So a client that sends faster than
//! the workers answer, or reads slower, is held up, and memory stays flat.

mod answer;
mod request;

use std::{
    io::{BufRead, Read, stdin},
    sync::{
        Arc, Mutex, Weak,
        mpsc::{Receiver, SyncSender, sync_channel},
    },
    thread,
};

use answer::{Line, Worker, refuse};
use anyhow::{Context, Result, anyhow, ensure};
use request::{Parser, Request, Task};
use serde_json::Value;

use super::{
    args,
    caller::{Caller, Share},
};
use crate::{
    engine::Options,
    support::{stop::Stop, text},
};

/// Four times the moves that fill the largest board.
const LONGEST_LINE: usize = 256 << 10;
const QUEUED: usize = 256;
/// A search runs on its worker's stack.
const STACK: usize = 16 << 20;
/// In megabytes: the program, the tables and networks of every rule, and the queue.
const FIXED_MB: usize = 64;
/// A share that gives a search the hash tables that it has on the command line.
const USUAL_SHARE_MB: usize = 256 + (Caller::BESIDE_TABLES >> 20);
const LEAST_SHARE_MB: usize = 32;

#[derive(clap::Args)]
pub struct Args {
    /// How many requests are worked on at once [default: all cores]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    /// For all of them together [default: 64, and 272 for each thread]
    #[arg(long, value_name = "MB")]
    memory: Option<u32>,
    /// When the input ends, stop all requests rather than finish them
    #[arg(long)]
    stop_at_eof: bool,
}

/// A request that is waiting or running, for as long as its job holds this.
struct Open {
    id: Value,
    stop: Stop,
}

type Job = (Request, Arc<Open>);

pub fn run(args: &Args) -> Result<()> {
    let share = args.share()?;
    let (queue, jobs) = sync_channel(QUEUED);
    let jobs = Mutex::new(jobs);
    thread::scope(|scope| {
        for _ in 0..share.threads {
            let worker = thread::Builder::new().stack_size(STACK);
            worker.spawn_scoped(scope, || work(&jobs, share))?;
        }
        let mut reader = Reader {
            parser: Parser::new(),
            own: Worker::new(share),
            queue,
            open: Vec::new(),
        };
        let read = reader.read_all().context("cannot read the requests");
        if args.stop_at_eof {
            reader.stop(|_| true);
        }
        read
    })
}

impl Args {
    fn share(&self) -> Result<Share> {
        let share_mb = |threads: usize| match self.memory {
            Some(all) => (all as usize).saturating_sub(FIXED_MB) / threads,
            None => USUAL_SHARE_MB,
        };
        let affordable = (share_mb(1) / LEAST_SHARE_MB).max(1);
        let usual = Options::cores().min(self.memory.map_or(Options::MAX_THREADS, |_| affordable));
        let threads = self.threads.unwrap_or(usual);
        let least = FIXED_MB + threads * LEAST_SHARE_MB;
        ensure!(
            share_mb(threads) >= LEAST_SHARE_MB,
            "--threads {threads} needs --memory {least} or more"
        );
        Ok(Share {
            threads,
            bytes: share_mb(threads).saturating_mul(1 << 20),
        })
    }
}

fn work(jobs: &Mutex<Receiver<Job>>, share: Share) {
    let mut worker = Worker::new(share);
    let next = || jobs.lock().expect("waiting cannot panic").recv().ok();
    while let Some((request, open)) = next() {
        let (id, stop) = (open.id.clone(), open.stop.clone());
        let line = worker.answer(&id, &request, &stop);
        // Whoever has read the answer must find the request closed.
        drop(open);
        line.write();
    }
}

struct Reader {
    parser: Parser,
    /// For what is too quick to be worth handing over, and must not wait behind searches.
    own: Worker,
    queue: SyncSender<Job>,
    open: Vec<Weak<Open>>,
}

impl Reader {
    fn read_all(&mut self) -> Result<()> {
        let (mut input, mut line) = (stdin().lock(), Vec::new());
        loop {
            line.clear();
            let mut limited = input.by_ref().take(LONGEST_LINE as u64 + 1);
            if limited.read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.len() > LONGEST_LINE && !line.ends_with(b"\n") {
                let error = anyhow!("a request may have {} KB", LONGEST_LINE >> 10);
                refuse(&request::id_in(&line), &error).write();
                input.skip_until(b'\n')?;
            } else if !line.trim_ascii().is_empty() {
                self.take(&text::decode(&line));
            }
        }
    }

    fn take(&mut self, line: &str) {
        match self.parser.parse(line) {
            (id, Err(error)) => refuse(&id, &error).write(),
            (id, Ok(Task::Stop { target })) => {
                let stopped = self.stop(|open| open.id == target);
                Line::new(&id, "result", &format!(r#"{{"stopped":{stopped}}}"#)).write();
            }
            (id, Ok(Task::Run(request))) if request.is_quick => {
                self.own.answer(&id, &request, &Stop::default()).write();
            }
            (id, Ok(Task::Run(request))) => {
                let open = Arc::new(Open {
                    id,
                    stop: Stop::default(),
                });
                self.open.retain(|it| it.strong_count() > 0);
                self.open.push(Arc::downgrade(&open));
                (self.queue.send((request, open))).expect("the workers outlast the reader");
            }
        }
    }

    /// Says whether there was any to stop.
    fn stop(&self, is_meant: impl Fn(&Open) -> bool) -> bool {
        let meant = self
            .open
            .iter()
            .filter_map(Weak::upgrade)
            .filter(|it| is_meant(it));
        meant.map(|open| open.stop.raise()).count() > 0
    }
}
