//! The page's requests, each on a thread of its own.

use std::{
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Mutex, PoisonError},
};

use anyhow::{Result, anyhow};
use axum::{
    Json,
    body::Body,
    extract::{RawQuery, State},
    http::header,
    response::{IntoResponse, Response},
};
use tokio::sync::mpsc::unbounded_channel;

use crate::{
    support::stop::Stop,
    ui::web::{
        messages::{Answer, Question, Reply, Search},
        questions::Service,
        searches::{PageEngine, Report},
    },
};

/// With one thread, a search runs on the request's.
pub const STACK: usize = 16 << 20;
/// The engines of so many tabs keep their hash tables between searches.
const KEPT_TABS: usize = 3;

type SharedEngine = Arc<Mutex<PageEngine>>;

pub struct ServerState {
    service: Service,
    /// By tab, the latest last.
    engines: Mutex<Vec<(String, SharedEngine)>>,
}

impl ServerState {
    pub fn new(service: Service) -> Self {
        Self {
            service,
            engines: Mutex::default(),
        }
    }

    fn thinker_of(&self, tab: String) -> SharedEngine {
        let mut engines = self.engines.lock().unwrap_or_else(PoisonError::into_inner);
        let known = engines.iter().position(|(other, _)| *other == tab);
        let engine = known.map(|at| engines.remove(at).1).unwrap_or_default();
        if engines.len() == KEPT_TABS {
            engines.remove(0);
        }
        engines.push((tab, engine.clone()));
        engine
    }
}

pub async fn ask(
    State(backend): State<Arc<ServerState>>,
    Json(question): Json<Question>,
) -> Response {
    replies(move |stop, _| backend.service.answer(question, stop))
}

pub async fn search(
    State(backend): State<Arc<ServerState>>,
    RawQuery(tab): RawQuery,
    Json(search): Json<Search>,
) -> Response {
    let engine = backend.thinker_of(tab.unwrap_or_default());
    replies(move |stop, report| {
        // The tab has abandoned its last search, which lets go in a moment.
        let mut slot = engine.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken out, so that a panic leaves a fresh one.
        let mut engine = std::mem::take(&mut *slot);
        let answer = engine.answer(&backend.service, search, stop, report);
        *slot = engine;
        answer
    })
}

struct RaiseOnDrop(Stop);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Streams the replies of `work`. A closed connection drops the stream, which stops the work.
fn replies(work: impl FnOnce(&Stop, Report) -> Result<Answer> + Send + 'static) -> Response {
    let (sender, mut receiver) = unbounded_channel();
    let stop = Stop::default();
    let connection = RaiseOnDrop(stop.clone());
    tokio::task::spawn_blocking(move || {
        // Sending fails only when nobody is listening any more.
        let report = |reply: Reply| drop(sender.send(reply.to_json() + "\n"));
        let answer = catch_unwind(AssertUnwindSafe(|| work(&stop, &report)));
        let failed = |_| Err(anyhow!("the engine has failed; its terminal says how"));
        report(answer.unwrap_or_else(failed).into());
    });
    let lines = futures_util::stream::poll_fn(move |context| {
        let _held = &connection;
        let line = receiver.poll_recv(context);
        line.map(|line| line.map(Ok::<_, Infallible>))
    });
    let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
    (kind, Body::from_stream(lines)).into_response()
}
