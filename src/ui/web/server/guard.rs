//! Keeps other hosts, other sites and the machine's other users out.
//!
//! Any page in the user's browser can send a request to loopback, and by pointing a name of its own
//! there it could read the reply. The browser's headers give both away.
//!
//! Another user can send any headers, so every request to the engine needs the address's secret.
//! That user can also read a browser's command line. So the browser is started with a *ticket*,
//! which is changed for the secret once.

use std::sync::{Arc, Mutex, PoisonError};

use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use sha2::{Digest, Sha256};

const HEADERS: [(&str, &str); 5] = [
    ("referrer-policy", "same-origin"),
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // The page and the engine must be of one build.
    ("cache-control", "no-store"),
];

pub struct Admission {
    pub port: u16,
    secret: String,
    /// The ticket's path, and where it leads.
    ticket: Mutex<Option<(String, String)>>,
}

pub fn unguessable() -> String {
    format!("{:032x}", rand::random::<u128>())
}

/// Hashing both hides how much of a guess was right from whoever times the answer.
fn is_same(guess: &str, secret: &str) -> bool {
    Sha256::digest(guess) == Sha256::digest(secret)
}

impl Admission {
    pub fn new(port: u16) -> Self {
        Self {
            port,
            secret: format!("secret={}", unguessable()),
            ticket: Mutex::default(),
        }
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?{}", self.port, self.secret)
    }

    /// An address that leads to `target` once.
    pub fn ticket_to(&self, target: &str) -> String {
        let path = format!("/{}", unguessable());
        let address = format!("http://127.0.0.1:{}{path}", self.port);
        *self.ticket.lock().unwrap_or_else(PoisonError::into_inner) = Some((path, target.into()));
        address
    }

    fn redeem(&self, request: &Request) -> Option<String> {
        let mut ticket = self.ticket.lock().unwrap_or_else(PoisonError::into_inner);
        Some(
            ticket
                .take_if(|(path, _)| is_same(request.uri().path(), path))?
                .1,
        )
    }

    /// The page's own files are the same for everyone, and need no secret.
    fn admits(&self, request: &Request) -> bool {
        let mut fields = request.uri().query().unwrap_or_default().split('&');
        request.method() == Method::GET || fields.any(|field| is_same(field, &self.secret))
    }
}

pub async fn guard(
    State(admission): State<Arc<Admission>>,
    request: Request,
    next: Next,
) -> Response {
    const NO_SECRET: &str =
        "open the whole address that `ainthu web` printed, since its secret is new each time";
    let refusal = refusal(admission.port, &request);
    if let Some(cause) = refusal.or((!admission.admits(&request)).then_some(NO_SECRET)) {
        return (StatusCode::FORBIDDEN, cause).into_response();
    }
    if let Some(target) = admission.redeem(&request) {
        return Redirect::to(&target).into_response();
    }
    let mut response = next.run(request).await;
    for (name, value) in HEADERS {
        let headers = response.headers_mut();
        headers.insert(name, HeaderValue::from_static(value));
    }
    response
}

fn refusal(port: u16, request: &Request) -> Option<&'static str> {
    let header = |name| Some(request.headers().get(name)?.to_str().unwrap_or("?"));
    let host = header("host").unwrap_or_default();
    let (name, stated_port) = host.split_once(':').unwrap_or((host, "80"));
    if !["127.0.0.1", "localhost"].contains(&name) || stated_port.parse() != Ok(port) {
        return Some("this server answers only to 127.0.0.1 and localhost, at its own port");
    }
    // A link on another site may lead here, since that site learns nothing by it.
    let follows_link =
        request.method() == Method::GET && header("sec-fetch-dest") == Some("document");
    let is_own_site =
        header("sec-fetch-site").is_none_or(|it| ["same-origin", "none"].contains(&it));
    let is_own_origin = header("origin").is_none_or(|it| it.strip_prefix("http://") == Some(host));
    (!is_own_origin || !is_own_site && !follows_link)
        .then_some("this server answers only its own page")
}
