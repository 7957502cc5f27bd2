//! `match` and `report`, with our engine and with shell scripts that misbehave.

#![cfg(unix)]

#[path = "../common/mod.rs"]
mod common;
mod conformance;
mod folders;
mod forfeits;
mod games;
mod opening_rules;
mod programs;
mod results;

use std::{fs, path::Path};

use common::{Finished, start_toolbox};
use serde_json::Value;
use tempfile::{TempDir, tempdir};

const QUICK: &str = "match --engine ENGINE name=a --engine ENGINE name=b nodes=100 info.evaluator=linear --nodes 300";

/// Two mocks that take turns down the board from their own column, so that black always wins.
const RACE: &str =
    "match --engine 'sh mock.sh 0' name=a --engine 'sh mock.sh 2' name=b --turn 60s --opening none";
/// A move of that race.
const STEP: &str = "echo $1,$((y)); y=$((y + 1))";

/// Writes an engine that runs `on_move` whenever a move is due. `cases` are those of other lines,
/// whose first word is `$word` and whose rest is `$rest`.
fn write_mock(path: &Path, cases: &str, on_move: &str) {
    let script = format!(
        "#!/bin/sh\nwhile read -r word rest; do case $word in {cases}\n\
         *START) echo OK;; END) exit;; BEGIN|TURN|DONE) {on_move};; esac; done"
    );
    // A file that this process had open while another test started a program could not be run.
    let write = common::command("sh")
        .args([
            "-c",
            r#"printf %s "$1" > "$0.new" && chmod +x "$0.new" && mv "$0.new" "$0""#,
        ])
        .arg(path)
        .arg(script)
        .status();
    assert!(write.unwrap().success());
}

/// A folder with such an engine as `mock.sh`.
fn with_mock(on_move: &str) -> TempDir {
    let folder = tempdir().unwrap();
    write_mock(&folder.path().join("mock.sh"), "", on_move);
    folder
}

/// What a successful command prints for people: its stdout, and its stderr.
fn text(folder: &Path, args: &str) -> [String; 2] {
    let Finished {
        success,
        output,
        errors,
    } = start_toolbox(folder, args).finish();
    assert!(success, "{args}: {errors:?}");
    [output, errors].map(|lines| lines.join("\n"))
}

fn records(folder: &Path) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("results.jsonl")).unwrap_or_default();
    text.lines()
        .skip(1)
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// The part of a result that does not depend on the clock.
fn score(result: &Value) -> Value {
    [
        "wins",
        "losses",
        "draws",
        "forfeits",
        "elo",
        "elo_error",
        "games",
    ]
    .iter()
    .map(|&key| result[key].clone())
    .collect()
}
