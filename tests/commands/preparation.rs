//! Preparing for a tournament: many games at once, and the decisions of the opening rules.

use std::{fs, path::Path};

use ainthu::{Board, Colour, Rule, Size, parse_points};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

use crate::common::{assert_refused, json_lines, result};

/// The second game is the first in a mirror, and the third has its stones in another order.
const DATABASE: &str = r#"<database><rules><rule id="1" name="RIF"/></rules>
<players><player id="1" name="Ann"/><player id="2" name="Bo"/><player id="3" name="Cy"/></players>
<tournaments><tournament id="1" start="2020-03-01"/><tournament id="2" year="2024"/></tournaments>
<games>
<game tournament="1" rule="1" black="1" white="2" bresult="1" alt="g9" swap="-"><move>h8 h9 j9 i7 i8</move></game>
<game tournament="2" rule="1" black="2" white="1" bresult="1" alt="i9" swap="R"><move>h8 h9 f9 g7 g8</move></game>
<game tournament="2" rule="1" black="3" white="1" bresult="0.5"><move>j9 i7 h8 h9 g9</move></game>
</games></database>"#;

fn club() -> TempDir {
    let folder = tempdir().unwrap();
    let club = folder.path().join("club");
    fs::create_dir_all(club.join("old")).unwrap();
    fs::write(club.join("a.rif"), DATABASE).unwrap();
    fs::write(
        club.join("old/B.SGF"),
        "(;RU[renju]PB[Ann]PW[Cy]RE[W+R];B[hh];W[ig])",
    )
    .unwrap();
    fs::write(club.join("old/cut.sgf"), "(;B[").unwrap();
    fs::write(club.join("notes.txt"), "not a game").unwrap();
    folder
}

#[test]
fn every_command_takes_the_same_games() {
    let folder = club();
    let here = folder.path();
    for (number, (filter, games)) in [
        ("", 4),
        ("--player ann --colour white", 2),
        ("--player ann --result loss", 2),
        ("--colour black --result win", 2),
        ("--since 2020-03 --until 2024", 3),
        ("--since 2024-02", 0),
        ("--until 2020-03-01", 1),
        ("--reaching 'h8 h9 j9 i7' --player cy", 1),
    ]
    .into_iter()
    .enumerate()
    {
        let mut commands = vec!["records club".to_string(), "explore club".into()];
        if games > 0 {
            commands.push(format!("convert club/a.rif club/old {number}.sgf --all"));
            commands.push(format!(
                "book import --book {number}.book club/a.rif club/old/B.SGF"
            ));
            commands.push("review club --all --nodes 50".into());
        }
        for command in commands {
            assert_eq!(
                result(here, &format!("{command} {filter}"))["games"],
                games,
                "{command} {filter}"
            );
        }
    }
    assert_eq!(result(here, "records club")["unreadable"], 1);
    assert_refused(here, "records club --result win", "whose it is");
    assert_refused(here, "records club --since 3/5/2024", "write a date");
    assert_refused(here, "convert club/a.rif --player ann", "need --all");
    assert_refused(here, "convert club club/old/B.SGF --all", "B.SGF");
}

#[test]
fn the_explorer_joins_mirrors_and_transpositions_and_names_moves_as_asked() {
    let folder = club();
    let explored = result(
        folder.path(),
        "explore club --moves 'h8 g8 g6 i7' --examples 5",
    );
    let brief = |it: &Value| json!([it["move"], it["games"], it["black_wins"], it["draws"]]);
    let moves: Vec<Value> = explored["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(brief)
        .collect();
    assert_eq!(moves, [json!(["h7", 2, 2, 0]), json!(["g9", 1, 0, 1])]);
    assert_eq!(explored["moves"][0]["examples"][0]["black"], "Bo");
    assert_eq!(
        explored["offers"],
        json!([{"move": "h7", "offered": 2, "kept": 2}, {"move": "g9", "offered": 2, "kept": 0}])
    );
    assert_eq!(explored["swaps"].as_array().unwrap().len(), 2);
}

#[test]
fn a_match_s_games_have_the_results_that_its_referee_gave() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let played = result(
        here,
        "match --engine ENGINE name=big --engine ENGINE name=small nodes=30 --nodes 600 --games 6 --resign 1,300 --out run",
    );
    assert!(played["wins"].as_u64() > Some(0));
    assert_eq!(
        result(here, "records run --player small --result loss")["games"],
        played["wins"]
    );
}

#[test]
fn a_puzzle_s_move_wins_and_no_other_does() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // One of the engine's own, twice.
    let game =
        "i6l6j5k3n4k4k5l5j3l4l3n6m5h5l7i7m6m7k9j9g7h8h6j4i4k6i8h10f9h11h9i10g12f10g8h7g9g10e10j10
";
    fs::write(here.join("run"), game.repeat(2)).unwrap();
    let mut puzzles = json_lines(here, "puzzles run --nodes 20000 --out puzzles.sgf");
    let count = puzzles.pop().unwrap()["puzzles"].clone();
    assert!(puzzles.len() == 1 && count == 1);
    assert_eq!(result(here, "records puzzles.sgf")["games"], count);
    let cells = |list: &Value| {
        let names: Vec<&str> = list
            .as_array()
            .unwrap()
            .iter()
            .flat_map(Value::as_str)
            .collect();
        parse_points(&names.join(" ")).unwrap()
    };
    for (index, puzzle) in (1..).zip(&puzzles) {
        let line = [cells(&puzzle["moves"]), cells(&puzzle["solution"])].concat();
        let mut end = Board::new(Size::STANDARD, Rule::Freestyle);
        line.into_iter().for_each(|it| _ = end.play(it).unwrap());
        let mover = if puzzle["to_move"] == "black" {
            Colour::Black
        } else {
            Colour::White
        };
        assert_eq!(end.outcome().unwrap().winner(), Some(mover));
        let solved = result(
            here,
            &format!("solve puzzles.sgf --index {index} --ply 0 --all --time 300ms"),
        );
        let moves = solved["moves"].as_array().unwrap().iter();
        let mut winning = moves
            .filter(|it| it["result"] == "win")
            .map(|it| &it["move"]);
        assert!(winning.all(|it| *it == puzzle["solution"][0]), "{puzzle}");
    }
}

#[test]
fn a_review_of_many_games_counts_only_the_player_s_moves() {
    let folder = tempdir().unwrap();
    let moves = ";B[hh];W[cc];B[ih];W[dc];B[jh];W[ec];B[oo];W[fc])";
    fs::write(
        folder.path().join("a.sgf"),
        format!("(;PB[Ann]PW[Bo]{moves}(;PB[Bo]PW[Ann]{moves}"),
    )
    .unwrap();
    let lines = json_lines(
        folder.path(),
        "review a.sgf --all --player ann --nodes 2000",
    );
    assert_eq!(
        lines[0]["marked"].as_array().unwrap().last().unwrap()["move"],
        "o1"
    );
    assert_eq!(
        [&lines[2]["moves"], &lines[2]["by_colour"]["black"]["moves"]],
        [8, 4]
    );
    assert_eq!(
        lines[2]["by_colour"]["black"]["points_lost"],
        lines[0]["points_lost"]
    );
}

/// The choices and their scores.
fn decisions(rule: &str, choices: &str) -> Vec<(String, i64)> {
    let command = format!("analyze --opening {rule} --choices '{choices}' --nodes 300 --lines 3");
    let valued = result(Path::new("."), &command);
    let pair = |it: &Value| {
        (
            it["choice"].as_str().unwrap().into(),
            it["score"].as_i64().unwrap(),
        )
    };
    valued["decisions"]
        .as_array()
        .unwrap()
        .iter()
        .map(pair)
        .collect()
}

#[test]
fn the_best_decisions_lead_through_every_rule() {
    for rule in [
        "swap",
        "swap2",
        "pro",
        "long-pro",
        "rif",
        "yamaguchi",
        "soosorv8",
        "taraguchi10",
    ] {
        let mut choices = String::from(if rule == "swap" { "h8" } else { "" });
        loop {
            let command = format!(
                "analyze --opening {rule} --choices '{choices}' --nodes 20 --lines 1 --json"
            );
            let finished = crate::common::start_toolbox(Path::new("."), &command).finish();
            if !finished.success {
                assert!(
                    finished.errors[0].contains("the opening is over"),
                    "{rule} {choices}: {:?}",
                    finished.errors
                );
                break;
            }
            let valued: Value = finished.output[0].parse().unwrap();
            let all = valued["decisions"].as_array().unwrap();
            assert!(all.is_sorted_by_key(|it| -it["score"].as_i64().unwrap()));
            choices = format!("{choices} {}", all[0]["choice"].as_str().unwrap());
        }
        assert!(choices.split_whitespace().count() >= 3);
    }
}

#[test]
fn a_decision_is_worth_what_the_opponent_s_best_answer_leaves() {
    let of = |all: &[(String, i64)], choice: &str| all.iter().find(|it| it.0 == choice).unwrap().1;
    let declared = decisions("soosorv8", "h8 h9 j9 g9");
    for count in ["1", "8"] {
        let answers = decisions("soosorv8", &format!("h8 h9 j9 g9 {count}"));
        // The opponent takes whichever colour the last offer favours.
        assert!(of(&declared, count) <= 0 && answers[0].1 == of(&answers, "swap").abs());
    }
    assert_eq!(
        of(&declared, "8"),
        -decisions("soosorv8", "h8 h9 j9 g9 8")[0].1
    );
    let before = decisions("taraguchi10", "h8 h9 j9 g9");
    assert_eq!(
        of(&before, "offer"),
        decisions("taraguchi10", "h8 h9 j9 g9 offer")[0].1
    );
    assert_eq!(
        of(&before, "swap"),
        -decisions("taraguchi10", "h8 h9 j9 g9 swap")[0].1
    );
    // White's stone in the corner leaves black far ahead.
    let lopsided = decisions("swap2", "h8 a1 h9");
    assert!(lopsided[0].0 == "swap" && lopsided.iter().any(|it| it.0.starts_with("add ")));
    assert_refused(
        Path::new("."),
        "analyze --opening rif --near h8",
        "for balance",
    );
}
