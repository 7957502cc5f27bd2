//! `web`'s server, as other hosts and sites would meet it. `web/tests` has its page.

use std::{
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use crate::common::{Program, TOOLBOX, command};

struct Server {
    _program: Program,
    host: String,
    secret: String,
}

impl Server {
    fn start() -> Self {
        Self::of(command(TOOLBOX).args(["web", "--no-open", "--port", "0"]))
    }

    fn of(command: &mut std::process::Command) -> Self {
        let mut program = Program::start(command);
        let address = program.line();
        let (host, secret) = address
            .strip_prefix("http://")
            .unwrap()
            .split_once("/?")
            .unwrap();
        assert!(host.starts_with("127.0.0.1:"), "{address}");
        Self {
            host: host.into(),
            secret: secret.into(),
            _program: program,
        }
    }

    /// The whole response. `HOST` and `SECRET` in the head stand for the server's own.
    fn request(&self, line: &str, headers: &[&str], body: &[u8]) -> String {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let patience = Some(Duration::from_secs(60));
        stream.set_read_timeout(patience).unwrap();
        let headers = headers.join("\r\n").replace("HOST", &self.host);
        let line = line.replace("SECRET", &self.secret);
        let length = body.len();
        let head = format!(
            "{line} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).unwrap();
        // A server that refuses a body may close the connection in the middle of it.
        let mut response = Vec::new();
        let _ = stream.write_all(body);
        let _ = stream.read_to_end(&mut response);
        String::from_utf8_lossy(&response).into()
    }

    fn status(&self, line: &str, headers: &[&str], body: &[u8]) -> u16 {
        self.request(line, headers, body)[9..12].parse().unwrap()
    }
}

const OWN: &str = "Host: HOST";
const JSON: &str = "Content-Type: application/json";
const CATALOGUE: &[u8] = br#"{"type":"catalogue"}"#;

#[test]
fn it_answers_its_own_page_and_nobody_else() {
    let server = Server::start();
    let own = server.request(
        "POST /ask?SECRET",
        &[OWN, JSON, "Origin: http://HOST"],
        CATALOGUE,
    );
    assert!(own.contains("Connect Four"), "{own}");
    assert!(!own.to_lowercase().contains("access-control"));
    for (headers, status) in [
        (&["Host: rebound.example", JSON][..], 403),
        (&["Host: 127.0.0.1:1", JSON], 403),
        (&[OWN, JSON, "Origin: https://site.example"], 403),
        (&[OWN, JSON, "Origin: http://127.0.0.1:1"], 403),
        (&[OWN, JSON, "Origin: null"], 403),
        (&[OWN, JSON, "Sec-Fetch-Site: same-site"], 403),
        // What a form on another site can send without asking first.
        (&[OWN, "Content-Type: text/plain"], 415),
    ] {
        let found = server.status("POST /ask?SECRET", headers, CATALOGUE);
        assert_eq!(found, status, "{headers:?}");
    }
    let from_afar = |kind| server.status("GET /", &[OWN, "Sec-Fetch-Site: cross-site", kind], b"");
    assert_eq!(from_afar("Sec-Fetch-Dest: iframe"), 403);
    assert_eq!(from_afar("Sec-Fetch-Dest: document"), 200);
}

#[test]
fn it_serves_no_path_and_no_endless_request_and_goes_on_after_nonsense() {
    let server = Server::start();
    for path in ["/Cargo.toml", "/../../Cargo.toml", "/%2e%2e/package.json"] {
        assert_eq!(server.status(&format!("GET {path}"), &[OWN], b""), 404);
    }
    let status = |body: &[u8]| server.status("POST /ask?SECRET", &[OWN, JSON], body);
    assert_eq!(status(&vec![b' '; 131 << 20]), 413);
    assert_eq!(status(b"{"), 400);
    assert_eq!(status(br#"{"type":"delete"}"#), 422);
    assert_eq!(status(CATALOGUE), 200);
}

#[test]
fn a_port_that_is_taken_or_a_bad_file_is_named() {
    let server = Server::start();
    let port = server.host.split_once(':').unwrap().1;
    for (arguments, cause) in [
        (["--port", port], "cannot listen on port"),
        (["--port=0", "missing.sgf"], "missing.sgf"),
    ] {
        let mut web = command(TOOLBOX);
        let finished = Program::start(web.args(["web", "--no-open"]).args(arguments)).finish();
        assert!(!finished.success && finished.output.is_empty());
        assert!(finished.errors[0].contains(cause), "{:?}", finished.errors);
    }
}

#[test]
fn only_whoever_has_the_address_reaches_the_engine() {
    let (server, other) = (Server::start(), Server::start());
    let (short, wrong) = (&server.secret[..20], &other.secret);
    for path in [
        "/ask",
        "/search?tab=1",
        "/ask?secret=",
        &format!("/ask?{short}"),
        &format!("/ask?{wrong}"),
    ] {
        assert_eq!(
            server.status(&format!("POST {path}"), &[OWN, JSON], CATALOGUE),
            403,
            "{path}"
        );
    }
    assert!(
        !server
            .request("GET /", &[OWN], b"")
            .contains(&server.secret)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn the_browser_s_command_line_has_a_ticket_that_serves_once() {
    let folder = tempfile::tempdir().unwrap();
    let here = folder.path();
    let opener = "printf '#!/bin/sh\\necho \"$1\" > opened\\n' > xdg-open; chmod +x xdg-open";
    assert!(
        command("sh")
            .current_dir(here)
            .args(["-c", opener])
            .status()
            .unwrap()
            .success()
    );
    let server = Server::of(
        command(TOOLBOX)
            .current_dir(here)
            .env("PATH", here)
            .args(["web", "--port", "0"]),
    );
    let opened = || std::fs::read_to_string(here.join("opened")).unwrap_or_default();
    crate::common::wait_until(|| opened().ends_with('\n'));
    assert!(!opened().contains(&server.secret));
    let line = format!("GET /{}", opened().trim().rsplit('/').next().unwrap());
    assert!(server.request(&line, &[OWN], b"").contains(&server.secret));
    assert_eq!(server.status(&line, &[OWN], b""), 404);
}

#[cfg(unix)]
#[test]
fn its_book_goes_on_after_a_failed_write_and_keeps_a_comment_that_the_page_has_not_seen() {
    let folder = tempfile::tempdir().unwrap();
    crate::common::result(folder.path(), "analyze --book b --depth 1");
    let blocks = std::fs::metadata(folder.path().join("b")).unwrap().len() / 512 + 400;
    let script =
        format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" web --no-open --port 0 --book b");
    let server = Server::of(
        command("sh")
            .current_dir(folder.path())
            .args(["-c", &script, TOOLBOX]),
    );
    let keep = |played: &str, comment: &str, replaced: &str| {
        let game =
            serde_json::json!({"name": "gomoku", "rule": "freestyle", "flags": {"size": "15"}});
        let question = serde_json::json!({"type": "keep", "comment": comment, "replaced": replaced,
            "position": {"game": game, "opening": null, "path": [{"played": played}]}});
        server.request(
            "POST /ask?SECRET",
            &[OWN, JSON],
            question.to_string().as_bytes(),
        )
    };
    assert!(keep("h8", "first", "").contains("first"));
    assert!(keep("h8", "second", "").contains("changed elsewhere"));
    let mut large = (1..=8).map(|row| keep(&format!("a{row}"), &"x".repeat(60_000), ""));
    assert!(large.any(|reply| reply.contains("cannot write the book")));
    let again = keep("h8", "second", "first");
    assert!(again.contains("second"), "{again}");
}
