//! `show`, for gomoku.

use serde_json::json;

use crate::common::{result, samples, start_toolbox};

#[test]
fn show_draws_the_last_move_and_the_fouls() {
    let shown = start_toolbox(
        samples(),
        "show --rule renju --size 7 --moves 'd3 a1 e3 g7 c4 g1 c5 b2'",
    )
    .finish();
    assert_eq!(
        [0, 5, 6, 7].map(|line| &shown.output[line]),
        [
            "     a b c d e f g",
            "  3  . . ! X X . .",
            "  2  .(O). . . . .",
            "  1  O . . . . . O"
        ]
    );
    let json = result(
        samples(),
        "show --rule renju --size 7 --moves 'd3 a1 e3 g7 c4 g1 c5 b2'",
    );
    assert_eq!(
        [&json["status"], &json["to_move"], &json["fouls"][0]],
        ["ongoing", "first", "c3"]
    );
    assert_eq!(
        json["legal"].as_array().unwrap().len() + json["fouls"].as_array().unwrap().len(),
        49 - 8
    );
}

#[test]
fn a_finished_game_has_a_status_and_no_moves() {
    let five = result(samples(), "show --moves a1b1a2b2a3b3a4b4a5");
    assert_eq!(
        (&five["status"], &five["legal"]),
        (&json!("first"), &json!([]))
    );
    assert_eq!(
        result(
            samples(),
            "show --rule renju --moves 'd3 a1 e3 g7 c4 g1 c5 b2 c3'"
        )["status"],
        "second"
    );
    assert_eq!(
        result(samples(), "show --moves a1b1a2b2a3b3a4b4a5 --ply 8")["status"],
        "ongoing"
    );
}
