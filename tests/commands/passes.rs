//! A pass is a move in every command, and two in a row draw.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, play, result, samples};

#[test]
fn a_pass_hands_over_the_turn_and_a_second_draws() {
    let shown = result(samples(), "show records/pass.sgf --ply 4");
    assert_eq!([&shown["moves"][3], &shown["to_move"]], ["pass", "first"]);
    assert_eq!(
        result(samples(), "show --moves 'h8 pass PASS'")["status"],
        "draw"
    );
    assert_refused(
        samples(),
        "analyze --moves 'pass pass'",
        "both sides have passed",
    );
}

#[test]
fn a_win_after_passes_is_proved() {
    let folder = tempdir().unwrap();
    let moves = "--rule renju --moves 'h8 pass i8 pass j8 pass'";
    assert_eq!(
        result(folder.path(), &format!("solve {moves} --proof p.json"))["result"],
        "win"
    );
    let verified = result(folder.path(), "verify p.json");
    assert_eq!(
        [&verified["valid"], &verified["answers_passes"]],
        [true, true]
    );
    assert_eq!(
        result(folder.path(), &format!("analyze {moves} --depth 3"))["result"],
        "win"
    );
}

#[test]
fn a_side_that_can_draw_by_passing_has_not_lost() {
    let moves = "--moves 'h8 a1 i8 o1 j8 a15 k8 o15 pass'";
    let solved = result(samples(), &format!("solve {moves}"));
    assert_eq!([&solved["result"], &solved["best"]], ["draw", "pass"]);
    let found = result(samples(), &format!("analyze {moves} --depth 3 --lines 2"));
    assert_eq!(
        [
            &found["result"],
            &found["best"],
            &found["lines"][1]["result"]
        ],
        ["draw", "pass", "loss"]
    );
    let game = play(
        samples(),
        &format!("{moves} --colour black --strength 100"),
        "",
    );
    assert_eq!(game[0]["prompt"], "A draw: both sides have passed.");
}

#[test]
fn a_proof_that_needs_the_loser_to_move_says_so() {
    // Either cell that is left makes an overline for black, and nothing for white.
    let mut black = Vec::new();
    let mut white = Vec::new();
    for (y, row) in (1..).zip(["XX.XXX", "OOXOOX", "XXOXXO", "OOXOOX", "XXX.XX"]) {
        for (x, stone) in ('a'..).zip(row.chars()) {
            black.extend((stone == 'X').then(|| format!("{x}{y}")));
            white.extend((stone == 'O').then(|| format!("{x}{y}")));
        }
    }
    let proof = json!({"format": "ainthu-proof", "version": 1, "rule": "renju", "size": "6x5",
        "black": black, "white": white, "to_move": "black", "winner": "white", "steps": [{}]});
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("p.json"), proof.to_string()).unwrap();
    let verified = result(folder.path(), "verify p.json");
    assert_eq!(
        [&verified["valid"], &verified["answers_passes"]],
        [true, false]
    );
    assert_eq!(
        result(samples(), "verify proof-v1.json")["answers_passes"],
        true
    );
}

#[test]
fn review_judges_a_pass_like_any_move() {
    let moves = json_lines(
        samples(),
        "review --moves 'h8 a1 i8 o1 j8 a15 pass k8 pass pass' --nodes 5000",
    );
    assert_eq!(
        [&moves[6]["move"], &moves[6]["colour"], &moves[6]["mark"]],
        ["pass", "black", "missed-win"]
    );
    assert_eq!([&moves[7]["colour"], &moves[7]["best"]], ["white", "pass"]);
    assert_eq!((moves.len(), &moves[9]["score"]), (10, &json!(0)));
}

#[test]
fn a_person_may_pass_once_the_opening_is_over() {
    let folder = tempdir().unwrap();
    let states = play(
        folder.path(),
        "--moves h8",
        "pass\nsave g.sgf\nsave g.psq\nundo\n",
    );
    assert_eq!(
        (&states[1]["moves"][1], &states[4]["moves"]),
        (&json!("pass"), &json!(["h8"]))
    );
    assert!(
        states[3]["message"]
            .as_str()
            .unwrap()
            .starts_with("No: move 2 is a pass")
    );
    assert_eq!(
        result(folder.path(), "show g.sgf")["moves"],
        states[1]["moves"]
    );
    let states = play(folder.path(), "--opening swap2", "pass\n");
    assert_eq!(
        states[1]["message"],
        "No: nobody may pass until the opening is over."
    );
}
