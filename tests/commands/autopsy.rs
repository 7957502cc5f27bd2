//! `autopsy` and `suite`.

use std::{fs, path::Path};

use serde_json::json;
use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, result, samples};

#[test]
fn the_losing_move_is_found_kept_and_avoided() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // White could make an open four at move 8, and plays in a corner. The second game is not over.
    let games = "# renju\nh8 c3 i8 d3 a15 e3 j8 o1 k8 g8 l8\nh8 i9\n";
    fs::write(here.join("games.pos"), games).unwrap();
    let found = json_lines(here, "autopsy games.pos --nodes 3000 --out suite.pos");
    assert_eq!(
        [&found[0]["ply"], &found[0]["move"], &found[0]["game"]],
        [&json!(8), &json!("o1"), &json!("games.pos #1")]
    );
    assert_eq!(
        found[1],
        json!({"games": 2, "left_out": 0, "decisive": 1, "causes": {"horizon": 1}})
    );
    assert_eq!(result(here, "show suite.pos")["rule"], "renju");
    assert_eq!(result(here, "suite suite.pos --nodes 3000")["avoided"], 1);

    fs::write(here.join("forced.pos"), "h8 g8 i8 a1 j8 a3 k8 l8").unwrap();
    assert_eq!(
        result(here, "suite forced.pos --nodes 3000"),
        json!({"positions": 1, "left_out": 0, "avoided": 0, "median_nodes": null})
    );
    fs::create_dir(here.join("empty")).unwrap();
    assert_refused(here, "autopsy empty", "no record");
}

#[test]
fn a_game_that_breaks_the_rules_is_counted_as_left_out() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("games.pos"), "h8 i9 h8\nh8 i9 j10\n").unwrap();
    for (command, kept) in [("autopsy", "games"), ("suite", "positions")] {
        let totals = result(here, &format!("{command} games.pos --nodes 100"));
        assert_eq!([&totals[kept], &totals["left_out"]], [1, 1], "{command}");
    }
}

#[test]
fn a_match_folder_without_its_games_is_refused() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let results = samples().join("match-v2/results.jsonl");
    fs::copy(results, here.join("results.jsonl")).unwrap();
    fs::write(here.join("other.pos"), "h8 i9").unwrap();
    assert_refused(here, "autopsy .", "no game was found");
    assert_refused(here, "records .", "no game was found");
}

#[test]
fn the_kept_suite_can_be_run() {
    let run = result(
        Path::new(env!("CARGO_MANIFEST_DIR")),
        "suite suites/losing-moves.pos --nodes 100",
    );
    assert!(run["positions"].as_u64() > Some(10));
}
