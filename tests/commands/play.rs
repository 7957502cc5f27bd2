//! `play`, for gomoku.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{play, samples};

fn stones(state: &Value) -> usize {
    state["moves"].as_array().unwrap().len()
}

#[test]
fn a_piped_game_takes_moves_hints_undo_and_saves() {
    let folder = tempdir().unwrap();
    let states = play(
        folder.path(),
        "--colour white",
        "a1\nA1\nnonsense\nhint\no15\nundo\nsave g.sgf\nquit\na2\n",
    );
    assert_eq!(
        states.iter().map(stones).collect::<Vec<_>>(),
        [1, 3, 3, 3, 3, 5, 3, 3]
    );
    for (i, words) in [
        (2, "a1 is already taken"),
        (3, "is not a cell"),
        (4, "Try "),
        (7, "ainthu play g.sgf"),
    ] {
        assert!(
            states[i]["message"].as_str().unwrap().contains(words),
            "{}",
            states[i]
        );
    }
    let resumed = play(folder.path(), "g.sgf", "undo\n");
    assert_eq!(
        (
            &resumed[0]["moves"],
            &resumed[0]["you"],
            stones(&resumed[1])
        ),
        (&states[7]["moves"], &json!("white"), 1)
    );

    let ending = play(
        folder.path(),
        "--rule renju --moves 'd3 a1 e3 a2 c4 a3 c5 a4'",
        "c3\no15\na9\n",
    );
    assert_eq!(ending[1]["message"], "No: c3 is a foul, a double three.");
    assert_eq!(ending[2]["prompt"], "The engine wins: white has five.");
}

#[test]
fn both_opening_rules_work_from_both_seats() {
    let last = |flags, input| play(samples(), flags, input).pop().unwrap();
    // Given two black stones in the middle, the engine takes black, and the person is white.
    for (flags, input) in [
        ("--opening swap", "a1\ni8\n"),
        ("--opening swap2", "h8\na1\ni8\n"),
    ] {
        let state = last(flags, input);
        assert_eq!(
            (&state["moves"], &state["you"]),
            (&json!(["h8", "a1", "i8"]), &json!("white"))
        );
    }
    let offered = last("--opening swap --seat second", "add\n");
    assert_eq!(
        (stones(&offered), &offered["moves"][0], &offered["you"]),
        (3, &json!("h8"), &Value::Null)
    );
    let swapped = last("--opening swap2 --seat second", "swap\n");
    assert_eq!((stones(&swapped), &swapped["you"]), (4, &json!("black")));
    let stayed = last("--opening swap2 --moves 'h8 a1 i8'", "g8\n");
    assert_eq!((stones(&stayed), &stayed["you"]), (5, &json!("white")));
    let added = last("--opening swap2 --moves 'h8 a1 i8'", "add\no15\nh9\n");
    assert_eq!((stones(&added), &added["you"]), (5, &json!("white")));
}

#[test]
fn redo_puts_back_what_undo_took_until_another_move_is_made() {
    let input = "redo\nh8\na1\nundo\nundo\nredo\nredo\nundo\no15\nredo\n";
    let states = play(samples(), "", input);
    assert_eq!(
        states.iter().map(stones).collect::<Vec<_>>(),
        [0, 0, 2, 4, 2, 0, 2, 4, 2, 4, 4]
    );
    assert_eq!(states[7]["moves"], states[3]["moves"]);
    for refused in [1, 10] {
        assert_eq!(states[refused]["message"], "No: there is nothing to redo.");
    }
    let resumed = play(samples(), "--moves 'h8 a1 i8 a2'", "undo\nredo\n");
    assert_eq!(resumed.iter().map(stones).collect::<Vec<_>>(), [4, 2, 4]);
}

#[test]
fn resigning_ends_the_game_until_it_is_taken_back() {
    let states = play(samples(), "", "h8\nresign\na1\nundo\nredo\nnew\n");
    let is_over = |state: &Value| state["prompt"] == "The engine wins: you resigned.";
    assert_eq!(
        states.iter().map(is_over).collect::<Vec<_>>(),
        [false, false, true, true, false, true, false]
    );
    assert_eq!(
        states.iter().map(stones).collect::<Vec<_>>(),
        [0, 2, 2, 2, 2, 2, 0]
    );
}

#[test]
fn the_rules_are_stated_at_the_start_and_after_help() {
    let states = play(samples(), "--rule renju --colour white", "a1\nhelp\n");
    assert!(
        states[0]["rules"]
            .as_str()
            .unwrap()
            .contains("two open threes")
    );
    assert_eq!(states[1]["rules"], Value::Null);
    assert_eq!(states[2]["rules"], states[0]["rules"]);
    assert!(
        states[2]["message"]
            .as_str()
            .unwrap()
            .contains("redo, resign")
    );
}
