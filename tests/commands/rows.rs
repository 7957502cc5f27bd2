//! `--rows` and `AINTHU_ROWS`: one numbering in a run, for what is typed, printed and drawn.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{
    Program, TOOLBOX, assert_refused, command, play, result, samples, start_toolbox,
};

#[test]
fn rows_run_up_unless_the_flag_or_else_the_environment_says_down() {
    let shown = |rows: &str, args: &str| {
        let mut toolbox = command(TOOLBOX);
        toolbox.current_dir(samples()).env("AINTHU_ROWS", rows);
        let finished =
            Program::start(toolbox.args(["show", "--json"]).args(args.split(' '))).finish();
        let Ok(json) = finished.output.concat().parse::<Value>() else {
            return finished.errors.concat();
        };
        format!("{} {}", json["rows"], json["moves"][1]).replace('"', "")
    };
    for (environment, args, expected) in [
        ("", "records/pass.sgf", "up h9"),
        ("DOWN", "records/pass.sgf", "down h7"),
        ("up", "records/pass.sgf --rows down", "down h7"),
        ("", "records/yixin.sav", "up j10"),
        ("down", "records/yixin.sav", "down j6"),
        ("", "--moves h8j10", "up j10"),
        ("down", "--moves h8j10", "down j10"),
        ("", "--moves 1.h8,j10", "up j10"),
        ("", "https://www.gomocalc.com/#/h8j10", "up j10"),
        ("up", "game-v1.json", "null d3"),
        (
            "left",
            "--moves h8",
            "error: AINTHU_ROWS: rows run up, from row 1 at the bottom, or down",
        ),
    ] {
        assert_eq!(shown(environment, args), expected, "{environment} {args}");
    }
    assert_refused(samples(), "show --game cube --rows up", "takes no --rows");
}

#[test]
fn the_picture_turns_over_and_the_names_stay() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let shown = start_toolbox(here, "show --size 7x5 --moves 'a1 b5' --svg up.svg").finish();
    assert_eq!(
        [&shown.output[1], &shown.output[5]],
        ["  5  .(O). . . . .", "  1  X . . . . . ."]
    );
    result(
        here,
        "show --size 7x5 --moves 'a5 b1' --rows down --svg down.svg",
    );
    let [up, down] = ["up.svg", "down.svg"].map(|name| {
        let svg = fs::read_to_string(here.join(name)).unwrap();
        svg.lines()
            .filter(|line| line.starts_with("<circle"))
            .collect::<String>()
    });
    assert!(up == down && !up.is_empty());
    assert_refused(
        here,
        "show --moves 'a1 a1' --rows up",
        "a1 is already taken",
    );

    let four = "--black 'a1 b1 c1 d1' --to-move black --rows up";
    for command in ["analyze --depth 1", "solve --proof p.json"] {
        let found = result(here, &format!("{command} {four}"));
        assert_eq!([&found["best"], &found["rows"]], ["e1", "up"]);
    }
    assert!(
        fs::read_to_string(here.join("p.json"))
            .unwrap()
            .contains(r#"{"move":"e1"}"#)
    );
}

#[test]
fn a_conversion_keeps_a_name_that_was_typed_and_a_picture_that_was_drawn() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let text = |args: &str| result(here, &format!("convert {args}"))["text"].clone();
    fs::write(here.join("g.sgf"), "(;B[jf])").unwrap();
    assert_eq!(text("g.sgf --to link"), "https://www.gomocalc.com/#/j10\n");
    assert_eq!(text("--moves j10 --to link"), text("g.sgf --to link"));
    assert_eq!(
        [text("g.sgf"), text("g.sgf --rows down")],
        ["j10\n", "j6\n"]
    );
    for source in ["--moves j10", "g.sgf"] {
        result(here, &format!("convert {source} --out g.lib --overwrite"));
        assert_eq!(result(here, "show g.lib")["moves"], json!(["j10"]));
        assert!(text("g.lib --to sgf").as_str().unwrap().contains("B[jf]"));
    }
    let saved = play(here, "g.lib --rows down", "save h.sgf\n")
        .pop()
        .unwrap();
    assert!(saved["message"].as_str().unwrap().ends_with("--rows down"));
    assert_eq!(
        result(here, "show h.sgf --rows down")["moves"],
        saved["moves"]
    );
}

#[test]
fn past_column_z_the_axes_and_the_names_agree() {
    let args = "show --size 30x5 --moves 'ab3 29:0'";
    assert_eq!(result(samples(), args)["moves"], json!(["ab3", "ad1"]));
    let shown = start_toolbox(samples(), args).finish().output;
    assert!(shown[0].ends_with("  a a a a") && shown[1].ends_with("z a b c d"));
}
