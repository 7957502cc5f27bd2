//! `serve`, and what it adds to the commands for bots and researchers.

use std::{collections::BTreeMap, fs, path::Path};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{Program, assert_refused, json_lines, result, samples, start_toolbox};

const WON: &str = "h8 a1 i8 o1 h9 a15";

fn serve(flags: &str) -> Program {
    start_toolbox(Path::new("."), &format!("serve {flags}"))
}

fn ask(service: &mut Program, request: Value) -> Value {
    service.ask(&request.to_string()).parse().unwrap()
}

fn timeless(mut value: Value) -> Value {
    if let Some(fields) = value.as_object_mut() {
        fields.retain(|key, _| !key.starts_with("time_"));
    }
    value
}

#[test]
fn a_result_is_the_command_s_in_any_order_and_company() {
    let requests = [
        json!({"command": "analyze", "moves": "h8 i9", "nodes": 4000, "lines": 2, "policy": true}),
        json!({"command": "analyze", "moves": "h8 i9 g9", "nodes": 4000}),
        json!({"command": "analyze", "moves": "h8 i9 g9", "nodes": 4000, "strength": 10, "seed": 3}),
        json!({"command": "analyze", "moves": "h8 h9", "rule": "renju", "depth": 5}),
        json!({"command": "analyze", "moves": "h8 h9", "nodes": 3000, "balance": 1}),
        json!({"command": "analyze", "black": "c3 d4", "to_move": "white", "size": "9x7", "nodes": 900}),
        json!({"command": "analyze", "game": "connect4", "moves": "d d", "nodes": 4000}),
        json!({"command": "analyze", "game": "infinite", "moves": "-1:0", "nodes": 2000}),
        json!({"command": "solve", "moves": WON, "nodes": 50_000, "threads": 1}),
        json!({"command": "solve", "moves": "h8 i9", "nodes": 4000, "threads": 1, "kind": "full"}),
        json!({"command": "review", "moves": WON, "nodes": 500}),
        json!({"command": "show", "game": "mnk", "size": "5x4", "wrap": true, "moves": "a1"}),
    ];
    let on_the_command_line =
        |request: &Value| {
            let flags = request.as_object().unwrap().iter().map(|(key, value)| {
                match (key.as_str(), value) {
                    ("command", _) => String::new(),
                    (_, Value::Bool(true)) => format!(" --{key}"),
                    _ => format!(" --{}={value}", key.replace('_', "-")),
                }
            });
            let command =
                request["command"].as_str().unwrap().to_string() + &flags.collect::<String>();
            let mut lines = json_lines(Path::new("."), &command);
            timeless(if command.starts_with("review") {
                lines.into()
            } else {
                lines.pop().unwrap()
            })
        };
    let expected: Vec<Value> = requests.iter().map(on_the_command_line).collect();

    let mut service = serve("--threads 3");
    let order = (0..60)
        .map(|n: usize| (n * n + n / 5) % requests.len())
        .chain(0..requests.len());
    let mut sent = 0;
    for index in order {
        let mut request = requests[index].clone();
        request["id"] = index.into();
        service.send(format!("{request}\n"));
        // A search on a clock leaves the tables full.
        service.send("{\"command\":\"analyze\",\"moves\":\"h8 i9\",\"time\":\"2ms\"}\n");
        sent += 2;
    }
    let finished = service.finish();
    assert_eq!((finished.output.len(), finished.errors.len()), (sent, 0));
    for line in finished.output {
        let line: Value = line.parse().unwrap();
        if let Some(index) = line["id"].as_u64() {
            assert_eq!(
                timeless(line["result"].clone()),
                expected[index as usize],
                "{line}"
            );
        }
    }
}

#[test]
fn a_bad_request_gets_its_cause_and_its_id() {
    let long = format!(r#""command":"show","moves":"{}""#, "h8 ".repeat(100_000));
    let deep = format!(r#""moves":{}"#, "[".repeat(5000));
    let faults = [
        (r#""command":"play""#, "must be show, analyze"),
        (r#""command":"show","nodes":null"#, "show takes no 'nodes'"),
        (r#""command":"show","help":true"#, "show takes no 'help'"),
        (r#""command":"show","moves":"h8 h8""#, "h8 is already taken"),
        (r#""command":"show","moves":{}"#, "`moves` must be text"),
        (r#""command":"show","file":"-""#, "cannot be -"),
        (r#""command":"show","file":"--help""#, "cannot read --help"),
        (r#""command":"analyze","nodes":0"#, "--nodes"),
        (r#""command":"analyze","threads":2"#, "--threads 1"),
        (
            r#""command":"analyze","game":"cube","policy":true"#,
            "only gomoku",
        ),
        (r#""command":"stop""#, "needs a `target`"),
        (r#""command":"#, "one JSON object"),
        (&long, "256 KB"),
        (&deep, "one JSON object"),
    ];
    let mut service = serve("--threads 1");
    for (id, (keys, cause)) in faults.into_iter().enumerate() {
        let line: Value = service
            .ask(&format!(r#"{{"id":{id},{keys}}}"#))
            .parse()
            .unwrap();
        assert!(
            line["id"] == id && line["error"].as_str().unwrap().contains(cause),
            "{line}"
        );
    }
    service.send(
        b"\xff\n\r\n\xef\xbb\xbf{\"id\":[1],\"command\":\"show\",\"moves\":[\"h8\",\"i9\"]}\r\n",
    );
    assert!(service.line().starts_with(r#"{"id":null,"error":"#));
    assert!(service.line().starts_with(r#"{"id":[1],"result":"#));
    assert!(service.finish().success);
    assert_refused(
        Path::new("."),
        "serve --threads 4 --memory 100",
        "needs --memory 192",
    );
}

#[test]
fn a_search_reports_its_progress_and_stops_whether_it_runs_or_waits() {
    let mut service = serve("--threads 1 --stop-at-eof");
    let endless =
        |id, command| json!({"id": id, "command": command, "moves": "h8 h9", "time": "9h"});
    let mut first = endless(1, "analyze");
    first["progress"] = true.into();
    assert!(ask(&mut service, first)["progress"]["best"].is_string());
    for request in [
        endless(2, "solve"),
        json!({"id": 3, "command": "show"}),
        json!({"id": 4, "command": "stop", "target": 2}),
        json!({"id": 5, "command": "stop", "target": 3}),
        json!({"id": 6, "command": "stop", "target": 1}),
        endless(7, "analyze"),
    ] {
        service.send(format!("{request}\n"));
    }
    let lines = service
        .finish()
        .output
        .into_iter()
        .map(|it| it.parse::<Value>().unwrap());
    let last: BTreeMap<u64, Value> = lines.map(|it| (it["id"].as_u64().unwrap(), it)).collect();
    for id in [1, 2, 7] {
        assert!(
            last[&id]["stopped"] == true && last[&id]["result"].is_object(),
            "{}",
            last[&id]
        );
    }
    assert_eq!(
        [4, 5, 6].map(|id| last[&id]["result"]["stopped"].clone()),
        [true, false, true]
    );
}

#[cfg(target_os = "linux")]
#[test]
fn all_requests_share_one_limit_on_memory() {
    let mut service = serve("--threads 2 --memory 128");
    let games = [
        r#""rule":"renju""#,
        r#""rule":"caro""#,
        r#""size":100"#,
        r#""game":"connect6""#,
    ];
    for game in games {
        for command in ["analyze", "solve"] {
            service.send(format!(
                "{{\"command\":\"{command}\",{game},\"time\":\"9h\"}}\n"
            ));
        }
        std::thread::sleep(std::time::Duration::from_millis(300));
        service.ask(r#"{"id":1,"command":"stop","target":null}"#);
        assert!(
            [service.line(), service.line()]
                .iter()
                .all(|it| it.contains("result"))
        );
    }
    assert!(service.status("VmHWM") < 128 << 10);
}

#[test]
fn requests_take_turns_at_a_book() {
    let folder = tempdir().unwrap();
    let mut service = start_toolbox(folder.path(), "serve --threads 3");
    service.send(
        "{\"command\":\"analyze\",\"moves\":\"h8\",\"nodes\":3000,\"book\":\"b\"}\n".repeat(6),
    );
    let output = service.finish().output;
    assert_eq!(
        output
            .iter()
            .filter(|it| it.contains("\"result\":{"))
            .count(),
        6,
        "{output:?}"
    );
}

#[test]
fn the_policy_is_over_the_legal_moves_and_knows_what_is_forced() {
    let mut service = serve("");
    for (rule, moves, forced) in [
        ("freestyle", "", &[][..]),
        ("renju", "h8 a1 i8 a3 j9 a5 j10 a7", &[]),
        ("freestyle", "h8 g8 i8 a1 j8 a3 k8", &["l8"]),
        ("freestyle", "h8 a1 i8 a2 j8 a3 k8 a4", &["g8", "l8"]),
        ("standard", "h8 a1 i8 o1 j8", &["f8", "g8", "k8", "l8"]),
    ] {
        let mut request = json!({"command": "show", "rule": rule, "moves": moves});
        let mut legal = ask(&mut service, request.clone())["result"]["legal"]
            .as_array()
            .unwrap()
            .clone();
        (request["command"], request["nodes"], request["policy"]) =
            ("analyze".into(), 1.into(), true.into());
        let analysis = ask(&mut service, request)["result"].take();
        let policy = analysis["policy"].as_object().unwrap();
        legal.sort_by_key(Value::to_string);
        assert!(
            policy
                .keys()
                .eq(legal.iter().map(|it| it.as_str().unwrap())),
            "{moves}"
        );
        let sum = |chances: Vec<&Value>| chances.iter().map(|it| it.as_f64().unwrap()).sum::<f64>();
        assert!((sum(policy.values().collect()) - 1.0).abs() < 1e-4);
        assert!((sum(analysis["wdl"].as_array().unwrap().iter().collect()) - 1.0).abs() < 1e-4);
        assert!(forced.is_empty() || sum(forced.iter().map(|it| &policy[*it]).collect()) > 0.999);
    }
}

#[test]
fn training_games_become_lines_whose_moves_can_be_played() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    result(here, "selfplay --rule renju --games 3 --nodes 200 --out .");
    assert_eq!(result(here, "convert seed-0.games out.jsonl")["games"], 3);
    let games = json_lines(here, "convert seed-0.games");
    let written = fs::read_to_string(here.join("out.jsonl")).unwrap();
    assert!(
        written
            .lines()
            .map(|it| it.parse::<Value>().unwrap())
            .eq(games.clone())
    );

    let mut service = serve("");
    for game in &games {
        for search in game["searches"].as_array().unwrap() {
            let ply = search["ply"].as_u64().unwrap() as usize;
            let (before, played) = game["moves"].as_array().unwrap().split_at(ply);
            assert_eq!(played[0], search["played"]);
            let last = search["offshoots"]
                .as_array()
                .unwrap()
                .last()
                .unwrap_or(search);
            let line = last["line"].as_array().cloned().unwrap_or_default();
            let moves = [before, &line].concat();
            let shown = ask(
                &mut service,
                json!({"command": "show", "rule": "renju", "moves": moves}),
            );
            assert!(
                shown["result"]["legal"]
                    .as_array()
                    .unwrap()
                    .contains(&last["best"]),
                "{shown}"
            );
        }
    }
    assert_refused(here, "convert seed-0.games out.jsonl", "--overwrite");
    assert_refused(here, "convert seed-0.games out.sgf", "only as .jsonl");
    assert_refused(here, "convert seed-0.games --rule caro", "leave out");
    let old = json_lines(samples(), "convert games-v1/seed-0.games");
    assert!(old[0]["searches"][0]["score"].is_i64());
}
