//! Keeps other hosts and other sites out.
//!
//! Any page in the user's browser can send a request to loopback, and by pointing a name of its own
//! there it could read the reply. The browser's headers give both away.

use axum::{
    extract::{Request, State},
    http::{HeaderValue, Method, StatusCode},
    middleware::Next,
    response::{IntoResponse, Response},
};

const HEADERS: [(&str, &str); 4] = [
    ("content-security-policy", "frame-ancestors 'none'"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-content-type-options", "nosniff"),
    // The page and the engine must be of one build.
    ("cache-control", "no-store"),
];

pub async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    if let Some(cause) = refusal(port, &request) {
        return (StatusCode::FORBIDDEN, cause).into_response();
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
