//! `check`, with our engine behind filters that give it one fault at a time.

use std::fs;

use rayon::prelude::*;
use serde_json::Value;
use tempfile::tempdir;

use crate::common::{ENGINE, assert_refused, start_toolbox};

/// An engine whose input and output go through these `sed` scripts. It thinks for few nodes.
fn filtered(before: &str, input: &str, output: &str) -> String {
    let quick = "/^START/a INFO max_node 300";
    format!(
        "{before}\nsed -u -E -e '{input}' -e '{quick}' -e '/^END/q' | '{ENGINE}' | sed -u -E '{output}'\n"
    )
}

/// The checks that the script fails.
fn failures(script: &str, flags: &str) -> Vec<Value> {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("mock.sh"), script).unwrap();
    let command = format!("check --engine 'sh mock.sh' --json {flags}");
    let finished = start_toolbox(folder.path(), &command).finish();
    let mut result: Value = finished.output.concat().parse().unwrap();
    let mut checks = std::mem::take(result["checks"].as_array_mut().unwrap());
    checks.retain(|check| check["passed"] == false);
    assert_eq!(finished.success, checks.is_empty());
    checks
}

#[test]
fn our_engine_passes_and_so_does_one_that_refuses_what_is_optional() {
    assert_eq!(failures(&format!("exec '{ENGINE}'"), ""), [Value::Null; 0]);
    let plain = filtered(
        "",
        "s/^(RESTART|TAKEBACK|RECTSTART)/NO/; s/rule [489]/rule 77/",
        "",
    );
    assert_eq!(failures(&plain, ""), [Value::Null; 0]);
    assert_eq!(failures(&plain, "--rules standard,caro")[0]["name"], "caro");
    assert_refused(".".as_ref(), "check --engine ./nothing", "no such file");
}

#[cfg(target_os = "linux")]
#[test]
fn each_fault_fails_its_own_check_first() {
    let on_input = |script: &str| filtered("", script, "");
    let on_output = |script| filtered("", "", script);
    // `e` runs the line as a command, which holds up the lines after it.
    let slowly = |line| on_input(&format!("s/^{line}.*/sleep 9/e"));
    let pretending = |command| filtered("", &format!("s/^{command}.*/NO/"), "s/^UNKNOWN.*/OK/");
    let faults = [
        ("flush", "flush", format!("'{ENGINE}' | tac | tac")),
        ("start", "exited with code 3", "exit 3".into()),
        ("start", "exactly OK", on_output("s/^OK/ok/")),
        (
            "line-endings",
            "with CRLF",
            on_input(r"s/^DONE\r/NO\nDONE?/"),
        ),
        (
            "line-endings",
            "with LF",
            on_input(r"s/^START 20$/START 2/"),
        ),
        ("about", "no name", on_output("s/^name=.*/Mock 1.0/")),
        ("begin", "UNKNOWN", on_input("s/^BEGIN/NO/")),
        (
            "begin",
            "exactly OK, or a move",
            on_output("s/^([0-9]+),/\\1 /"),
        ),
        (
            "turn",
            "already taken",
            filtered("", "s/^TURN 10,10/BEGIN/", "s/^9,9$/10,10/"),
        ),
        ("coordinates", "exchanges x", on_output("s/^17,2$/2,17/")),
        ("coordinates", "counts from 1", on_output("s/^17,2$/18,3/")),
        (
            "own-stones",
            "own stone",
            on_input(r"s/,1(\r?)$/,x\1/; s/,2(\r?)$/,1\1/; s/,x/,2/"),
        ),
        (
            "board-clears",
            "must replace",
            on_input("s/^19,4,2/4,16,2/"),
        ),
        ("restart", "last game", pretending("RESTART")),
        ("takeback", "leaves the stone", pretending("TAKEBACK")),
        ("rectstart", "width", on_input("s/19,16/16,19/")),
        ("info", "no reply", on_input("s/^INFO no_such.*/NO/")),
        ("unknown", "UNKNOWN", on_input("s/^NOSUCH.*/END/")),
        ("standard", "INFO rule 1", on_input("/rule 1/d")),
        ("renju", "foul", on_input("s/rule 4/rule 0/")),
        ("caro", "INFO rule 8", on_input("/rule 8/d")),
        ("turn-time", "no move came", slowly("INFO timeout_turn 500")),
        ("no-time", "at once", slowly("INFO timeout_turn 0")),
        ("time-left", "time_left", slowly("INFO time_left 500")),
        (
            "memory",
            "max_memory",
            on_input("s/^INFO timeout_turn 1000.*/(head -c 99M \\/dev\\/zero; sleep 3) | tail/e"),
        ),
        ("output", "thinking", on_output("s/^[0-9]+,/thinking\\n&/")),
        ("output", "stderr", filtered("echo hello >&2", "", "")),
        ("end", "still running", on_input("/^END/d")),
    ];
    // Most of the time goes in waiting for replies that never come.
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(6)
        .build()
        .unwrap();
    let wrong = faults
        .par_iter()
        .with_max_len(1)
        .filter_map(|(name, words, script)| {
            let failed = failures(
                script,
                "--patience 2s --memory 70 --rules standard,renju,caro",
            );
            let detail = failed
                .first()
                .filter(|it| it["name"] == *name)
                .and_then(|it| it["detail"].as_str());
            let is_right = detail.is_some_and(|it| {
                [words, "Likely cause", " > "]
                    .iter()
                    .all(|part| it.contains(part))
            });
            (!is_right).then(|| format!("{name}, {words}: {:?}", failed.first()))
        });
    assert_eq!(pool.install(|| wrong.collect::<Vec<_>>()), [""; 0]);
}
