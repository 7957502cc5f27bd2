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
