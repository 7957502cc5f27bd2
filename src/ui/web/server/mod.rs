//! `ainthu web`'s back end: the page and the native engine, on loopback.
//!
//! ```text
//! GET  /FILE             the page, from inside the program
//! POST /ask              a question, and its reply
//! POST /search?tab=ID    a search, and its replies a line each; closing the connection stops it
//! POST /library          an errand in the library, and its result
//! ```
//!
//! Each POST also has the query of the page's address, which is its secret.

mod engines;
mod guard;
mod library;
mod requests;

use std::{
    net::{Ipv4Addr, TcpListener},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use anyhow::{Context, Result};
use axum::{
    Router,
    extract::DefaultBodyLimit,
    http::{StatusCode, Uri, header},
    middleware,
    response::{IntoResponse, Response},
    routing::{get, post},
    serve::ListenerExt,
};
use engines::{ENGINE_MEMORY, Engines};
use guard::Admission;
use include_dir::{Dir, include_dir};
use library::Library;
use requests::ServerState;

use super::Service;
use crate::support::stop::Stop;

pub static PAGE: Dir = include_dir!("$CARGO_MANIFEST_DIR/web/page");

/// A browser keeps a page's settings by its address, so the usual port is always the same.
const USUAL_PORT: u16 = 5515;
/// Room for the largest file that the page opens, 96 MB, in base 64.
const MAX_REQUEST: usize = 130 << 20;
const STOP_POLL: Duration = Duration::from_millis(50);
/// How long searches have to put what they found in the book, once the server is stopped.
const LAST_WORDS: Duration = Duration::from_secs(5);

pub struct Server {
    listener: TcpListener,
    pub admission: Arc<Admission>,
}

impl Server {
    /// Without a port it takes the usual one, or any that is free.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let bind = |port| {
            TcpListener::bind((Ipv4Addr::LOCALHOST, port))
                .with_context(|| format!("cannot listen on port {port}"))
        };
        let listener = port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind)?;
        listener.set_nonblocking(true)?;
        Ok(Self {
            admission: Admission::new(listener.local_addr()?.port()).into(),
            listener,
        })
    }

    pub fn serve(self, mut service: Service, library: PathBuf, stop: &Stop) -> Result<()> {
        service.options.max_memory = Some(ENGINE_MEMORY);
        let state = ServerState {
            service,
            library: Library(library),
            engines: Engines::default(),
            stop: stop.clone(),
        };
        let routes = Router::new()
            .route("/ask", post(requests::ask))
            .route("/search", post(requests::search))
            .route("/library", post(requests::library))
            .fallback(get(file))
            .layer(DefaultBodyLimit::max(MAX_REQUEST))
            .layer(middleware::from_fn_with_state(self.admission, guard::guard))
            .with_state(Arc::new(state));
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .thread_stack_size(requests::STACK)
            .build()?;
        let served = runtime.block_on(async {
            let listener = tokio::net::TcpListener::from_std(self.listener)?;
            // A reply follows its header, and would wait 40 ms for that to be acknowledged.
            let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
            tokio::spawn(axum::serve(listener, routes).into_future());
            while !stop.is_raised() {
                tokio::time::sleep(STOP_POLL).await;
            }
            Ok(())
        });
        runtime.shutdown_timeout(LAST_WORDS);
        served
    }
}

async fn file(uri: Uri) -> Response {
    let name = match uri.path().trim_start_matches('/') {
        "" => "index.html",
        name => name,
    };
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/plain; charset=utf-8",
    };
    match PAGE.get_file(name) {
        Some(file) => ([(header::CONTENT_TYPE, kind)], file.contents()).into_response(),
        None => (StatusCode::NOT_FOUND, "there is no such file").into_response(),
    }
}
