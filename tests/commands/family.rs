//! The tic-tac-toe family, through the real commands.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, play, result, samples, start_toolbox};

fn solve(game: &str) -> Value {
    result(samples(), &format!("solve --time 30s --game {game}"))
}

fn moves_of(line: &Value) -> Vec<String> {
    serde_json::from_value(line.clone()).unwrap()
}

/// The moves that have this result, in alphabetical order.
fn moves_that(outcome: &str, game: &str) -> String {
    let analysis = result(samples(), &format!("analyze --time 30s --game {game}"));
    let lines = analysis["lines"].as_array().unwrap();
    assert!(
        analysis["solved"] == true && lines.iter().all(|line| line["result"] != "unknown"),
        "{game}"
    );
    let mut moves: Vec<_> = lines
        .iter()
        .filter(|line| line["result"] == outcome)
        .flat_map(|line| line["best"].as_str())
        .collect();
    moves.sort();
    moves.join(" ")
}

fn picture(args: &str) -> Vec<String> {
    start_toolbox(samples(), &format!("show --game {args}"))
        .finish()
        .output
}

#[test]
fn the_known_values_are_found() {
    for (game, value) in [
        ("mnk --size 4x4 --row 4", "draw"),
        ("mnk --size 4x4 --row 4 --wrap", "draw"),
        ("mnk --size 3x3 --row 3 --wrap", "win"),
        ("mnk --size 5x5 --row 5", "draw"),
        ("cube --size 3", "win"),
        ("cube --size 3 --moves b2/2", "loss"),
        ("cube --size 3 --misere --moves b2/2", "loss"),
    ] {
        assert_eq!(solve(game)["result"], value, "{game}");
    }
    let counted = solve("tictactoe --count");
    let misere = solve("cube --size 3 --misere");
    assert_eq!(
        [&counted["result"], &counted["games"]],
        [&json!("draw"), &json!(255_168)]
    );
    assert_eq!([&misere["result"], &misere["best"]], ["win", "b2/2"]);
}

#[test]
fn the_known_first_moves_are_found() {
    for (outcome, game, moves) in [
        ("draw", "tictactoe --moves a1", "b2"),
        ("draw", "tictactoe --moves b2", "a1 a3 c1 c3"),
        (
            "win",
            "mnk --size 4x3 --row 3",
            "a1 a3 b1 b2 b3 c1 c2 c3 d1 d3",
        ),
        ("draw", "mnk --size 3x3 --row 3 --misere", "b2"),
        ("loss", "crazy", ""),
        ("loss", "silverman", ""),
        ("win", "silverman-hard", "a2 a3 b1 b4 c1 c4 d2 d3"),
    ] {
        assert_eq!(moves_that(outcome, game), moves, "{game}");
    }
}

#[test]
fn analyze_shows_how_soon_a_move_loses_and_why() {
    let analysis = result(samples(), "analyze --game tictactoe --moves 'a1 b2 c3'");
    let worst = analysis["lines"].as_array().unwrap().last().unwrap();
    assert_eq!(
        (&worst["result"], &worst["distance"], &worst["score"]),
        (&json!("loss"), &json!(4), &json!(-29996))
    );
    let line = moves_of(&worst["pv"]);
    assert_eq!(
        result(
            samples(),
            &format!("show --game tictactoe --moves a1,b2,c3,{}", line.join(","))
        )["status"],
        "first"
    );
}

#[test]
fn threats_win_in_large_games() {
    for (game, moves) in [
        ("cube", "a1/1 b3/2 d1/1 c2/4 a4/1 b1/3"),
        ("cube", "a1/1 b1/1"),
        ("connect6", "j10 a1 s1 k10 l10 a19 s19 j11 j12 a10 s10"),
        ("falling", "-1 50 0 -50 1 99"),
        (
            "infinite",
            "-5000:70 -5020:60 -5001:71 -5020:80 -5002:72 -4990:90",
        ),
    ] {
        let solved = solve(&format!("{game} --moves '{moves}'"));
        let line = moves_of(&solved["line"]);
        let end = result(
            samples(),
            &format!("show --game {game} --moves '{moves} {}'", line.join(" ")),
        );
        assert_eq!(
            [&solved["result"], &end["status"]],
            ["win", "first"],
            "{game}: {solved}"
        );
    }
    assert_eq!(
        solve("cube --size 4 --kind vcf --moves 'a1/1 b3/2'")["result"],
        "none"
    );
    assert_eq!(solve("mnk --size 9 --row 2 --kind vcf")["result"], "win");
    assert_eq!(
        solve("infinite --moves '0:0 9:9 1:0 -9:9 2:0 9:-9 0:1 -9:-9 0:2'")["result"],
        "loss"
    );
}

#[test]
fn the_infinite_board_is_the_same_everywhere() {
    let best = |[x, y]: [i64; 2]| {
        let moves = [(0, 0), (1, 0), (40, 1), (1, 2)]
            .map(|(dx, dy)| format!("{}:{}", x + dx, y + dy))
            .join(",");
        let found = result(
            samples(),
            &format!("analyze --game infinite --moves {moves} --depth 6"),
        );
        let (dx, dy) = found["best"].as_str().unwrap().split_once(':').unwrap();
        (
            dx.parse::<i64>().unwrap() - x,
            dy.parse::<i64>().unwrap() - y,
            found["score"].clone(),
        )
    };
    assert_eq!(best([0, 0]), best([-1_000_000_000, 77]));
}

#[test]
fn every_listed_game_can_be_played_saved_and_resumed() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let games = json_lines(samples(), "games");
    assert!(games.len() >= 15);
    for name in games
        .iter()
        .flat_map(|game| game["name"].as_str())
        .filter(|&name| name != "gomoku")
    {
        let best = result(
            here,
            &format!("analyze --game {name} --nodes 3000 --svg a.svg"),
        )["best"]
            .as_str()
            .unwrap()
            .to_uppercase();
        let states = play(
            here,
            &format!("--game {name} --overwrite"),
            &format!("{best}\nhint\nsave g.json\nnew\nundo\n"),
        );
        let moves = &states[1]["moves"];
        assert!(
            moves.as_array().unwrap().len() >= 2
                && states[2]["message"].as_str().unwrap().starts_with("Try"),
            "{name}"
        );
        assert_eq!(
            [&states[4]["moves"], &states[5]["moves"]],
            [&json!([]), moves],
            "{name}"
        );
        let resumed = play(here, "g.json", "undo\n");
        assert_eq!(
            [&resumed[0]["moves"], &resumed[1]["moves"]],
            [moves, &json!([])],
            "{name}"
        );
        assert!(
            result(here, "solve g.json --nodes 3000")["result"].is_string(),
            "{name}"
        );
    }
}

#[test]
fn a_version_1_game_opens_however_it_was_saved() {
    let folder = tempdir().unwrap();
    let text = fs::read_to_string(samples().join("game-v1.json"))
        .unwrap()
        .to_uppercase()
        .replace(',', ",\r\n");
    fs::write(
        folder.path().join("g"),
        format!("\u{FEFF}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>(),
    )
    .unwrap();
    let shown = result(samples(), "show game-v1.json");
    assert_eq!(
        (&shown["moves"], &shown),
        (&json!(["b2", "d3", "a1"]), &result(folder.path(), "show g"))
    );
    let text = start_toolbox(samples(), "show game-v1.json")
        .finish()
        .output
        .join("\n");
    assert!(
        text.contains("mnk --size 4x3 --row 3 --wrap --misere"),
        "{text}"
    );
}

#[test]
fn full_strength_punishes_a_mistake_and_the_lowest_level_can_be_beaten() {
    let end = |flags: &str, input| {
        play(samples(), &format!("--game tictactoe {flags}"), input)
            .pop()
            .unwrap()
    };
    let every_cell = "a1\nb1\nc1\na2\nb2\nc2\na3\nb3\nc3\n";
    assert_eq!(
        end("--strength 100 --moves 'a1 c3' --seat second", every_cell)["prompt"],
        "The engine wins: X has made a line."
    );
    let reply =
        |first| end(&format!("--strength 0 --moves {first} --seat first"), "")["moves"][1].clone();
    assert!(
        ["a1", "a3", "c1", "c3"]
            .into_iter()
            .any(|corner| reply(corner) != "b2")
    );
}

#[test]
fn boards_are_drawn_as_suits_the_game() {
    assert_eq!(
        picture("cube --size 3 --moves 'b2/2 c1/3'")[..5],
        [
            "     layer 1   layer 2   layer 3",
            "     a b c     a b c     a b c",
            "  3  . . .     . . .     . . .",
            "  2  . . .     . X .     . . .",
            "  1  . . .     . . .     . .(O)",
        ]
    );
    assert_eq!(
        picture("falling8 --moves 'd d e'")[6..10],
        [
            "  3  . . . + . . . .",
            "  2  . . . O + . . .",
            "  1  + + + X(X)+ + +",
            "    ================="
        ]
    );
    assert_eq!(
        picture("falling --moves -2")[0],
        "     -6 -5 -4 -3 -2 -1  0  1  2"
    );
    assert_eq!(
        picture("gobang --moves 'a1 a2 b1 b2 c1 c2 e1 e2 f1 g2 d1'")[9].trim(),
        "Points: X 2, O 0"
    );
}

#[test]
fn an_illegal_move_is_refused_with_its_rule() {
    const PLACED: &str = "gobang --stones 5 --moves 'a1 h1 a3 h3 a5 h5 a7 h7 c1 f1";
    for (args, cause) in [
        ("tictactoe --moves 'b2 B2'", "move 2: b2 is already taken"),
        ("tictactoe --moves d1", "d1 is off the 3x3 board"),
        (
            "tictactoe --moves 'a1 b1 a2 b2 a3 b3'",
            "after the end of the game: X has made a line",
        ),
        ("tictactoe --misere", "tictactoe takes no --misere"),
        ("gomoku --wrap", "gomoku takes no --wrap"),
        ("mnk --size 3x3 --row 4", "does not fit"),
        ("mnk --size 101x3", "from 1 to 100"),
        ("cube --size 6", "from 3 to 5"),
        ("cube --moves b2", "write one like b2/1"),
        ("cube --moves b2/0", "off the 4x4x4 board"),
        ("falling --moves 101", "the limits are -100 and 100"),
        ("falling8 --moves 'a a a a a a a a a'", "column a is full"),
        (
            "falling8 --misere --moves 'd d'",
            "directly on the opponent's last stone",
        ),
        ("circular --moves d4", "d4 has nothing to rest on"),
        ("crazy --moves b2", "names no mark"),
        (
            "gobang --moves 'a1 h8 a1-a2'",
            "until each player has placed 12",
        ),
        (&format!("{PLACED} d4'"), "all stones are placed"),
        (
            &format!("{PLACED} h1-g1'"),
            "no stone of the player to move",
        ),
        (&format!("{PLACED} a3-c3'"), "slides one step"),
        (&format!("{PLACED} pass'"), "only when no stone can move"),
        ("infinite --moves '0:0 -90:3'", "within 90 cells"),
        ("infinite --moves 0:99999999999", "within a billion"),
        ("chess", "there is no game named 'chess'"),
    ] {
        assert_refused(samples(), &format!("show --game {args}"), cause);
    }
    let folder = tempdir().unwrap();
    let sample = fs::read_to_string(samples().join("game-v1.json")).unwrap();
    for (old, new, cause) in [
        (r#""row":3"#, r#""row":0"#, "does not fit"),
        (":1,", ":2,", "version 2"),
        ("]}", "", "not a saved game"),
    ] {
        fs::write(folder.path().join("g.json"), sample.replace(old, new)).unwrap();
        assert_refused(folder.path(), "show g.json", cause);
    }
    fs::write(folder.path().join("empty"), "\n").unwrap();
    assert_refused(folder.path(), "show --game cube empty", "it is empty");
    assert_refused(
        samples(),
        "review game-v1.json",
        "this command is for gomoku",
    );
    assert_refused(
        samples(),
        "show game-v1.json --game cube",
        "names its own game",
    );
}
