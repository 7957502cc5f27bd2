//! The page's requests, each on a thread of its own.

use std::{
    convert::Infallible,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, PoisonError},
};

use anyhow::{Result, anyhow};
use axum::{
    Json,
    body::Body,
    extract::{RawQuery, State, rejection::JsonRejection},
    http::{StatusCode, header},
    response::{IntoResponse, Response},
};
use tokio::sync::mpsc::unbounded_channel;

use super::{
    engines::Engines,
    library::{Errand, Library},
};
use crate::{
    support::stop::Stop,
    ui::web::{
        errors::{UNREADABLE, in_words},
        messages::{Question, Reply, Search},
        questions::Service,
        searches::Report,
    },
};

/// With one thread, a search runs on the request's.
pub const STACK: usize = 16 << 20;
const FAILED: &str = "the engine has failed; its terminal says how";

pub struct ServerState {
    pub service: Service,
    pub library: Library,
    pub engines: Engines,
    /// The server's own, which ends every request.
    pub stop: Stop,
}

impl ServerState {
    fn new_stop(&self) -> Stop {
        let server = self.stop.clone();
        Stop::when(move || server.is_raised())
    }
}

type Parsed<T> = Result<Json<T>, JsonRejection>;

fn unreadable(rejection: JsonRejection) -> Response {
    match rejection {
        JsonRejection::JsonDataError(_) => (rejection.status(), UNREADABLE).into_response(),
        other => other.into_response(),
    }
}

pub async fn ask(
    State(server): State<Arc<ServerState>>,
    question: Parsed<Question>,
) -> Result<Response, Response> {
    let Json(question) = question.map_err(unreadable)?;
    Ok(replies(server.new_stop(), move |stop, _| {
        server.service.answer(question, stop).into()
    }))
}

pub async fn search(
    State(server): State<Arc<ServerState>>,
    RawQuery(tab): RawQuery,
    search: Parsed<Search>,
) -> Result<Response, Response> {
    let Json(search) = search.map_err(unreadable)?;
    let stop = server.new_stop();
    let is_analysis = matches!(search, Search::Analyse { .. });
    let loan = server
        .engines
        .lend(tab.unwrap_or_default(), stop.clone(), is_analysis);
    Ok(replies(stop, move |stop, report| {
        // The engine's last search has been stopped, and lets go in a moment.
        let mut slot = loan.engine.lock().unwrap_or_else(PoisonError::into_inner);
        // Taken out, so that a panic leaves a fresh one.
        let mut engine = std::mem::take(&mut *slot);
        let answer = engine.answer(&server.service, search, stop, report);
        *slot = engine;
        if loan.displaced.is_raised() {
            Reply::Displaced
        } else {
            answer.into()
        }
    }))
}

pub async fn library(
    State(server): State<Arc<ServerState>>,
    Json(errand): Json<Errand>,
) -> Response {
    let done = tokio::task::spawn_blocking(move || server.library.run(errand)).await;
    match done.unwrap_or_else(|_| Err(anyhow!(FAILED))) {
        Ok(value) => Json(value).into_response(),
        Err(error) => (StatusCode::CONFLICT, in_words(&error)).into_response(),
    }
}

struct RaiseOnDrop(Stop);

impl Drop for RaiseOnDrop {
    fn drop(&mut self) {
        self.0.raise();
    }
}

/// Streams the replies of `work`. A closed connection drops the stream, which stops the work.
fn replies(stop: Stop, work: impl FnOnce(&Stop, Report) -> Reply + Send + 'static) -> Response {
    let (sender, mut receiver) = unbounded_channel();
    let connection = RaiseOnDrop(stop.clone());
    tokio::task::spawn_blocking(move || {
        // Sending fails only when nobody is listening any more.
        let report = |reply: Reply| drop(sender.send(reply.to_json() + "\n"));
        let answer = catch_unwind(AssertUnwindSafe(|| work(&stop, &report)));
        report(answer.unwrap_or_else(|_| Reply::Error(FAILED.into())));
    });
    let lines = futures_util::stream::poll_fn(move |context| {
        let _held = &connection;
        let line = receiver.poll_recv(context);
        line.map(|line| line.map(Ok::<_, Infallible>))
    });
    let kind = [(header::CONTENT_TYPE, "application/x-ndjson")];
    (kind, Body::from_stream(lines)).into_response()
}
