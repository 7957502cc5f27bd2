//! Renju's openings in `play`, `review`, `show`, `analyze` and `fifths`.

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, play, result, samples};

fn text<'a>(state: &'a Value, field: &str) -> &'a str {
    state[field].as_str().unwrap()
}

#[test]
fn a_person_opens_offers_saves_and_resumes_under_yamaguchi() {
    let folder = tempdir().unwrap();
    let input = "h8 h10\nh8 h9 h7\n40\nundo\nsave g.sgf\n";
    let states = play(folder.path(), "--opening yamaguchi", input);
    assert!(text(&states[1], "message").contains("under Yamaguchi, move 2 must be within"));
    assert!(text(&states[2], "prompt").starts_with("Declare from 1 to 55"));
    assert_eq!(
        (&states[3]["you"], text(&states[3], "prompt")),
        (&json!("black"), "Offer fifth move 1 of 40.")
    );
    let (_, flags) = text(&states[5], "message").split_once(" play ").unwrap();
    assert_eq!(
        play(folder.path(), flags, "")[0]["prompt"],
        states[2]["prompt"]
    );

    let flags = "--opening rif --choices 'h8 h9 h7 h6' --overwrite";
    let states = play(folder.path(), flags, "g7\ni8\na1\nsave g.sgf\n");
    assert_eq!(states[1]["offers"], json!(["g7"]));
    assert!(text(&states[2], "message").contains("symmetric"));
    assert!(text(&states[3], "message").starts_with("The engine keeps a1 and plays"));

    // The file says which rule it was, however often it is saved.
    let resumed = play(folder.path(), "g.sgf", "save g.sgf\n");
    assert!(text(&resumed[1], "message").starts_with("Saved."));
    let review = json_lines(folder.path(), "review g.sgf --nodes 3000");
    assert_eq!(
        [&review[4]["opening"], &review[5]["opening"]],
        [true, false]
    );
}

#[test]
fn a_person_may_take_the_second_seat_under_every_rule() {
    for rule in ["pro", "rif", "yamaguchi", "soosorv8", "taraguchi10"] {
        let flags = format!("--opening {rule} --seat second");
        let states = play(samples(), &flags, "hint\npass\n");
        let stones = states[0]["moves"].as_array().unwrap().len();
        assert_eq!(stones, if rule.contains(['p', '1']) { 1 } else { 3 });
        assert!(text(&states[1], "message").starts_with("Try "));
        assert!(text(&states[2], "message").contains("nobody may pass"));
    }
}

#[test]
fn review_does_not_blame_black_for_the_fifth_move_that_white_kept() {
    let fifth = |flags| {
        let args = format!("review --moves 'h8 h9 i9 i8 a1 g7' --rule renju --nodes 3000 {flags}");
        json_lines(samples(), &args).swap_remove(4)
    };
    assert_eq!(fifth("")["mark"], "blunder");
    assert_eq!(fifth("--opening soosorv8")["mark"], Value::Null);
    let args = "review --moves 'h8 a1 i9' --opening rif";
    assert_refused(samples(), args, "under RIF, move 2");
}

#[test]
fn show_names_the_opening_in_any_orientation() {
    for (moves, name) in [
        ("h8 h9 i9", json!("kagetsu")),
        ("h8 g8 g7 a1", json!("kagetsu")),
        ("h8 g7 j10", json!("suisei")),
        ("h8 h9", Value::Null),
        ("h8 pass h9 i9", Value::Null),
        ("h8 h10 i9", Value::Null),
    ] {
        let shown = result(samples(), &format!("show --moves '{moves}'"));
        assert_eq!(shown["opening"], name, "{moves}");
    }
}

#[test]
fn distinct_lines_are_a_legal_set_of_offers() {
    let args = "analyze --rule renju --moves 'h8 h9 h7 h6' --nodes 5000 --lines 10 --distinct";
    let analysis = result(samples(), args);
    let lines = analysis["lines"].as_array().unwrap();
    let offers: Vec<&str> = lines.iter().map(|line| text(line, "best")).collect();
    let flags = "--opening yamaguchi --choices 'h8 h9 h7 11 h6'";
    let states = play(samples(), flags, &format!("{}\n", offers.join(" ")));
    assert_eq!((offers.len(), &states[1]["offers"]), (10, &json!(offers)));
}

#[test]
fn an_excluded_move_is_never_given() {
    let four = "analyze --moves 'b1 a1 c1 a3 d1 a5 e1' --nodes 1000";
    assert_eq!(result(samples(), four)["best"], "f1");
    let without = result(samples(), &format!("{four} --exclude f1"));
    assert_ne!(without["best"], "f1");
    assert_eq!(without["result"], "loss");
    assert_refused(samples(), "analyze --exclude z9", "off the 15x15 board");
    assert_refused(samples(), "analyze --game cube --distinct", "takes no");
}

#[test]
fn balancing_finds_moves_near_the_score_that_is_asked_for() {
    // Scores are good to about 100, so each must only be nearer its own target than the others.
    const APART: i64 = 400;
    for (moves, target) in [(1, 0), (1, APART), (2, 0), (2, APART)] {
        let args = format!("analyze --moves 'h8 h9' --nodes 150000 --balance {moves}");
        let found = result(samples(), &format!("{args} --target {target}"));
        assert_eq!(found["pv"].as_array().unwrap().len(), moves);
        assert!(
            (found["score"].as_i64().unwrap() - target).abs() < APART / 2,
            "{found}"
        );
    }
}

#[test]
fn more_offers_are_never_better_for_black() {
    let openings = json_lines(samples(), "fifths --nodes 100");
    assert_eq!(openings.len(), 26);
    for opening in openings {
        let offers = opening["offers"].as_array().unwrap().iter();
        let scores: Vec<i64> = offers.map(|it| it["score"].as_i64().unwrap()).collect();
        assert!(
            scores.len() == 10 && scores.is_sorted_by(|a, b| a >= b),
            "{opening}"
        );
    }
}
