//! `convert`, `records`, and records as positions.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::common::{
    ENGINE, Program, assert_refused, command, json_lines, play, result, samples, start_toolbox,
};

#[test]
fn a_game_survives_every_conversion_and_the_log() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let mut engine = Program::start(command(ENGINE).env("AINTHU_LOG", here.join("log")));
    engine.send(
        "RECTSTART 17,12\nINFO rule 9\nINFO max_node 500\nTURN 3,3\nTURN 16,11\nRESTART\nBEGIN\n",
    );
    engine.finish();
    let game = result(here, "show log --index 1");
    assert_eq!(
        (&game["rule"], &game["size"], &game["moves"][2]),
        (&json!("caro-exact"), &json!("17x12"), &json!("q12"))
    );
    for (from, to) in [("log", "a.psq"), ("a.psq", "b.SGF"), ("b.SGF", "c.pos")] {
        result(here, &format!("convert {from} {to}"));
        assert_eq!(result(here, &format!("show {to}")), game);
    }
    let mut piped = start_toolbox(here, "show - --json");
    piped.send(fs::read(here.join("b.SGF")).unwrap());
    assert_eq!(
        piped
            .finish()
            .output
            .concat()
            .parse::<serde_json::Value>()
            .unwrap(),
        game
    );
    assert_refused(here, "show log --index 3", "holds 2 games");
    assert_refused(here, "show a.psq --ply 5", "the game has 4 moves");
    assert_refused(here, "convert a.psq a.doc", "must end in");
}

#[test]
fn a_line_and_a_ply_pick_a_place_in_the_tree() {
    let moves =
        |flags| result(samples(), &format!("show records/annotated.sgf {flags}"))["moves"].clone();
    assert_eq!(moves(""), json!(["h8", "i7", "g7"]));
    assert_eq!(moves("--line 2 --ply 3"), json!(["h8", "i7", "j6"]));
    assert_refused(
        samples(),
        "show records/annotated.sgf --line 3",
        "the game has 2",
    );
    let sgf = result(samples(), "convert records/annotated.sgf --line 2 --to sgf");
    let end = "DT[2024-05-01]GM[4]\n;B[hh]C[my note];W[ii];B[jj]C[sideline];W[kk])\n";
    assert!(sgf["text"].as_str().unwrap().ends_with(end), "{sgf}");
}

#[test]
fn records_lists_filters_and_counts() {
    let listed = json_lines(samples(), "records records/database.rif");
    assert_eq!(
        listed[0],
        json!({"file": "records/database.rif", "index": 1, "black": "Player Öne", "white": "Two & Co", "result": "black", "plies": 5,
            "lines": 1, "rule": "renju", "rule_assumed": false, "size": "15x15", "date": "2020-03-01", "event": "Test Cup",
            "opening_rule": "Soosyrv-8"})
    );
    assert_eq!(
        listed[3],
        json!({"games": 3, "lines": 3, "unreadable": 0, "rows": "up"})
    );
    for (filter, games) in [
        ("--player öne", json!([1, 2, 3])),
        ("--player 'ÖNE, player'", json!([1, 2, 3])),
        ("--player 'öne two'", json!([])),
        ("--player nobody", json!([])),
        ("--reaching 'h8 g8 g7'", json!([1, 3])),
        ("--reaching '1. h8 g8' --player two", json!([1])),
    ] {
        let mut found = json_lines(samples(), &format!("records records/database.rif {filter}"));
        assert_eq!(found.pop().unwrap()["games"], found.len());
        assert_eq!(
            found
                .iter()
                .map(|game| game["index"].clone())
                .collect::<serde_json::Value>(),
            games,
            "{filter}"
        );
    }
    assert_eq!(
        result(samples(), "records faults/native-name.rif --player 测试")["games"],
        1
    );
    let found = json_lines(samples(), "records records/annotated.sgf --reaching h8g7f6");
    assert_eq!(
        [&found[0]["line"], &found[0]["ply"], &found[1]["lines"]],
        [2, 3, 2]
    );
    assert_refused(
        samples(),
        "records records/database.rif --reaching h8h8",
        "h8 is already taken",
    );
}

#[test]
fn what_is_left_out_is_said_and_a_name_stays_text() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(
        here.join("g.sgf"),
        "(;PB[a\x1B[2J\nb];B[hh]C[good])\n(;B[zz])(;B[aa])",
    )
    .unwrap();
    let left_out = "game 2 is left out: line 3: 'zz' is off the 15x15 board";
    let listed = start_toolbox(here, "records g.sgf").finish();
    assert!(listed.output[0].ends_with("a [2J b - ?") && listed.output[2] == "2 games, 2 lines");
    let assumed = "it names no rule, so freestyle is assumed, and --rule names another";
    assert_eq!(listed.errors, [left_out, &format!("g.sgf: {assumed}")]);
    let converted = start_toolbox(here, "convert g.sgf --all").finish();
    assert_eq!(converted.output, ["h8", "a15"]);
    assert_eq!(
        converted.errors,
        [
            left_out,
            &format!("g.sgf: {assumed}"),
            "what is written drops comments, the players' names"
        ]
    );
    fs::write(here.join("junk"), b"\x07\xFF\n\0\n").unwrap();
    for command in ["records junk", "show junk --index 9", "convert junk --all"] {
        assert_refused(here, command, "junk: unknown format");
    }
}

#[test]
fn no_command_writes_over_its_input_unasked() {
    let folder = tempdir().unwrap();
    let (here, games) = (folder.path(), "(;B[hh];W[ii])(;B[aa])");
    fs::write(here.join("g.sgf"), games).unwrap();
    for command in [
        "convert g.sgf ./g.sgf",
        "show g.sgf --svg g.sgf",
        "analyze g.sgf --svg g.sgf",
        "analyze --weights g.sgf --svg g.sgf",
        "solve g.sgf --proof g.sgf",
        "review g.sgf --html g.sgf",
        "review g.sgf --sgf g.sgf",
        "openings --from g.sgf --out g.sgf",
    ] {
        assert_refused(here, command, "input");
    }
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink("g.sgf", here.join("link.sgf")).unwrap();
        assert_refused(here, "convert g.sgf link.sgf", "input");
    }
    assert_refused(here, "review g.sgf --sgf x --html ./x", "two outputs");
    let said = play(here, "g.sgf", "save g.sgf\n").pop().unwrap();
    assert!(
        said["message"]
            .as_str()
            .unwrap()
            .contains("something that would be lost")
    );
    assert_eq!(fs::read_to_string(here.join("g.sgf")).unwrap(), games);

    result(here, "convert g.sgf g.sgf --overwrite");
    let said = play(here, "g.sgf", "a1\nsave g.sgf\n").pop().unwrap();
    assert_eq!(result(here, "show g.sgf")["moves"], said["moves"]);
}

#[test]
fn a_proof_becomes_a_tree_of_lines_that_win() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::copy(samples().join("proof-v1.json"), here.join("win.json")).unwrap();
    result(
        here,
        "solve --moves 'a1 h8 o1 i8 a15 j8 o15 k8' --proof loss.json",
    );
    for (proof, least, winner) in [("win.json", 10, "first"), ("loss.json", 1, "second")] {
        let lines = result(here, &format!("convert {proof} p.sgf --overwrite"))["lines"]
            .as_u64()
            .unwrap();
        assert!(lines >= least);
        for line in (1..=lines).step_by(1 + lines as usize / 10) {
            assert_eq!(
                result(here, &format!("show p.sgf --line {line}"))["status"],
                winner
            );
        }
    }
    let proof = fs::read_to_string(here.join("loss.json")).unwrap();
    fs::write(here.join("false.json"), proof.replace("\"k8\"", "\"b2\"")).unwrap();
    assert_refused(here, "convert false.json q.sgf", "the proof is not valid");
}

#[test]
fn the_input_s_encoding_is_not_the_output_s() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("g.sgf"), "(;CA[UTF-8];B[hh]C[黑必胜];W[ii])").unwrap();
    assert_refused(here, "convert g.sgf x.lib --encoding gbk", "--out-encoding");
    assert_refused(
        here,
        "convert g.sgf x.lib --out-encoding latin1",
        "has no '黑'",
    );
    result(here, "convert g.sgf x.lib --out-encoding gbk");
    let back = result(here, "convert x.lib --encoding gbk --to sgf");
    assert!(
        back["text"]
            .as_str()
            .unwrap()
            .ends_with("B[hh]C[黑必胜];W[ii])\n"),
        "{back}"
    );
}
