//! `solve` and `verify`.

use std::{fs, path::Path};

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::common::{assert_refused, result, samples, start_toolbox};

/// Black's free first stones, against two that are far away.
const BY_THREATS: &str = "--moves 'h8 a1 i8 o1 h9 a15'";

fn is_valid(folder: &Path, proof: &Value) -> bool {
    fs::write(folder.join("changed.json"), proof.to_string()).unwrap();
    let finished = start_toolbox(folder, "verify changed.json --json").finish();
    assert_eq!(
        serde_json::from_str::<Value>(&finished.output[0]).unwrap()["valid"],
        finished.success
    );
    finished.success
}

#[test]
fn each_result_has_its_word() {
    for (position, expected) in [
        ("--moves 'h8 a1 i8 o1 j8 a15' --kind vcf", "win"),
        ("--moves 'h8 a1 i8 o1 j8 a15 k8'", "loss"),
        (&format!("{BY_THREATS} --kind vcf"), "none"),
        (BY_THREATS, "win"),
        ("--moves h8", "none"),
        ("--moves 'h8 h9 i9 g7' --nodes 50", "unknown"),
        (
            "--size 5 --black 'a1 b3 c5 d2 e4 c3' --white 'b1 c2 d3 e5 a4 d4 a5 e1 b2 a3 c4 b5 e2 d1'",
            "draw",
        ),
    ] {
        assert_eq!(
            result(samples(), &format!("solve {position} --time 60s"))["result"],
            expected,
            "{position}"
        );
    }
    assert_refused(
        samples(),
        "solve --black a1b1c1d1e1",
        "the game is over: black has five",
    );
    assert_refused(
        samples(),
        "solve --black a1 --white a1",
        "a1 is given twice",
    );
}

#[test]
fn a_line_of_fours_runs_to_the_five_or_to_the_block_that_is_a_foul() {
    let position = "--black 'a5 f3 f4 g6 h7' --white 'b5 c5 d5' --to-move white --kind vcf";
    assert_eq!(
        result(samples(), &format!("solve {position} --rule renju"))["line"],
        json!(["e5"])
    );
    assert_eq!(
        result(samples(), &format!("solve {position}"))["result"],
        "none"
    );
    let line = result(
        samples(),
        "solve --black 'b5 c5 d5 e3 e4' --white a5 --to-move black --kind vcf",
    )["line"]
        .clone();
    assert_eq!(
        (&line[0], &line[1], line.as_array().unwrap().len()),
        (&json!("e5"), &json!("f5"), 5)
    );
}

#[test]
fn wins_and_losses_come_with_proofs_under_every_rule() {
    let folder = tempdir().unwrap();
    for rule in ["freestyle", "standard", "renju", "caro", "caro-exact"] {
        for (moves, threads, expected) in [
            ("h8 a1 i8 o1 h9 a15 j10 o15", 1, "win"),
            ("h8 a1 i8 o1 h9 a15 j10 o15", 3, "win"),
            ("a1 h8 o1 i8 a15 h9 o15 i9 c1 g7", 2, "loss"),
        ] {
            let solved = result(
                folder.path(),
                &format!(
                    "solve --rule {rule} --moves '{moves}' --threads {threads} --time 100s --proof p.json"
                ),
            );
            assert_eq!(solved["result"], expected, "{rule} {moves}");
            assert_eq!(result(folder.path(), "verify p.json")["valid"], true);
        }
    }
}

#[test]
fn damaged_proofs_are_refused() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // This also shows that a version 1 proof still opens.
    let proof: Value =
        serde_json::from_str(&fs::read_to_string(samples().join("proof-v1.json")).unwrap())
            .unwrap();
    assert!(is_valid(here, &proof));
    let first = proof["steps"].as_array().unwrap().len() - 1;
    let refused = |damage: &dyn Fn(&mut Value)| {
        let mut damaged = proof.clone();
        damage(&mut damaged);
        !is_valid(here, &damaged)
    };
    for (defence, _) in proof["steps"][first]["replies"].as_object().unwrap() {
        assert!(
            refused(&|proof| _ = proof["steps"][first]["replies"]
                .as_object_mut()
                .unwrap()
                .remove(defence)),
            "{defence} dropped"
        );
        assert!(
            refused(&|proof| proof["steps"][first]["replies"][defence] = first.into()),
            "a cycle"
        );
    }
    for step in 0..=first {
        assert!(
            refused(&|proof| proof["steps"][step]["move"] = "n14".into()),
            "step {step} changed"
        );
    }
    assert!(refused(
        &|proof| proof["steps"][first]["otherwise"] = Value::Null
    ));
    assert!(refused(&|proof| proof["steps"] = json!([])));
    assert!(refused(&|proof| proof["winner"] = "white".into()));
    assert!(refused(&|proof| proof["to_move"] = "white".into()));
    assert!(refused(&|proof| proof["version"] = 3.into()));
    assert!(
        refused(&|proof| proof["white"] = json!(["a1", "a2", "a3"])),
        "white now has counter-fours"
    );
    assert!(
        refused(&|proof| proof["white"] = json!(["a1", "a2", "a3", "a4"])),
        "white now makes five first"
    );
}

#[test]
fn the_verifier_knows_each_rule_s_defences() {
    let folder = tempdir().unwrap();
    let claim = |rule, black: &[&str], white: &[&str], play| {
        let proof = json!({
            "format": "ainthu-proof", "version": 1, "rule": rule, "size": "15x15", "black": black, "white": white,
            "to_move": "black", "winner": "black", "steps": [{"move": play}],
        });
        is_valid(folder.path(), &proof)
    };
    // An open four, unless a block at one end shuts in the five at the other.
    assert_eq!(
        ["freestyle", "caro"].map(|rule| claim(rule, &["c1", "d1", "e1"], &["a1"], "f1")),
        [true, false]
    );
    // A double four.
    assert_eq!(
        ["standard", "renju"].map(|rule| claim(
            rule,
            &["a4", "b4", "c4", "d1", "d2", "d3"],
            &[],
            "d4"
        )),
        [true, false]
    );
}

fn moves_that(solved: &Value, result: &str) -> Vec<String> {
    let moves = solved["moves"].as_array().unwrap().iter();
    let mut found: Vec<String> = moves
        .filter(|it| it["result"] == result)
        .map(|it| it["move"].as_str().unwrap().into())
        .collect();
    found.sort();
    found
}

#[test]
fn all_lists_each_win_and_each_defence() {
    let solve = |flags: &str| result(samples(), &format!("solve --all --time 60s {flags}"));
    let attack = solve("--moves 'h8 a1 i8 o1 j8 a15' --kind vcf");
    assert_eq!(moves_that(&attack, "win"), ["g8", "k8"]);
    let defence = solve("--moves 'h8 a1 i8 o1 j8' --kind vcf");
    assert_eq!(moves_that(&defence, "none"), ["g8", "k8"]);
    assert_eq!(moves_that(&defence, "loss").len(), 218);
    let five = solve("--black 'h8 i8 j8 k8' --white 'g8 a1 a2 a3 a4' --to-move black --kind vcf");
    assert_eq!(moves_that(&five, "win"), ["l8"]);
    let small = solve("--game tictactoe --moves 'a1 b2 c3'");
    assert_eq!(moves_that(&small, "loss"), ["a3", "c1"]);
    assert_eq!(moves_that(&small, "draw").len(), 4);
    assert_refused(samples(), "solve --all --game infinite", "no end");
}

#[test]
fn the_engine_plays_from_a_proof_and_refuses_a_false_one() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    result(here, &format!("solve {BY_THREATS} --proof good.json"));
    let good = fs::read_to_string(here.join("good.json")).unwrap();
    fs::write(here.join("bad.json"), good.replacen("h9", "o9", 1)).unwrap();
    let answer = |file: &str| {
        let mut engine = crate::common::Program::engine();
        let stones = "7,7,1\n0,0,2\n8,7,1\n14,0,2\n7,8,1\n0,14,2";
        let path = here.join(file).display().to_string();
        engine.send(format!(
            "START 15\nINFO strength 0\nINFO proof {path}\nBOARD\n{stones}\nDONE\n"
        ));
        engine.finish().output.join("\n")
    };
    let first = serde_json::from_str::<Value>(&good).unwrap()["steps"].clone();
    let first: ainthu::Point =
        serde_json::from_value(first.as_array().unwrap().last().unwrap()["move"].clone()).unwrap();
    let guided = answer("good.json");
    assert!(
        guided.contains("+M") && guided.ends_with(&format!("\n{},{}", first.x, first.y)),
        "{guided}"
    );
    for file in ["bad.json", "missing.json"] {
        let refused = answer(file);
        assert!(
            refused.contains("MESSAGE proof refused") && !refused.contains("ERROR"),
            "{refused}"
        );
    }
}

#[test]
fn a_verdict_names_its_position() {
    let verdict = result(samples(), "verify proof-v1.json");
    let proof = fs::read(samples().join("proof-v1.json")).unwrap();
    let proof: serde_json::Value = serde_json::from_slice(&proof).unwrap();
    for field in ["rule", "size", "black", "white", "to_move"] {
        assert_eq!(verdict[field], proof[field], "{field}");
    }
    let words = start_toolbox(samples(), "verify proof-v1.json")
        .finish()
        .output
        .concat();
    assert!(
        words.contains(proof["white"][0].as_str().unwrap()) && words.contains("to move"),
        "{words}"
    );
}

#[test]
fn false_and_crafted_proofs_are_refused() {
    use std::io::Write;

    assert_refused(
        samples(),
        "verify faults/full-board-draw.json",
        "the board is full",
    );
    assert_refused(samples(), "verify faults/verify-hang.json", "after [");
    let folder = tempdir().unwrap();
    let head = r#"{"format":"ainthu-proof","version":2,"rule":"freestyle","size":"15x15","black":[],
        "white":[],"to_move":"black","winner":"black","steps":["#;
    let packed = |text: &str| {
        let mut packer = flate2::write::GzEncoder::new(Vec::new(), Default::default());
        packer.write_all(text.as_bytes()).unwrap();
        packer.finish().unwrap()
    };
    for (step, cause) in [
        ("{},", "step 0 has no move"),
        (r#"{"move":"a1"},"#, "times its size"),
    ] {
        let bomb = [packed(head), packed(&step.repeat(100_000)).repeat(40)].concat();
        fs::write(folder.path().join("bomb"), bomb).unwrap();
        assert_refused(folder.path(), "verify bomb", cause);
    }
}

#[test]
fn nothing_is_proved_on_the_word_of_a_work_folder() {
    let scratch = tempdir().unwrap();
    let here = scratch.path();
    let line = |body: &str| format!("{:08x} {body}\n", crc32fast::hash(body.as_bytes()));
    let header =
        line(r#"{"format":"ainthu-lemmas","version":1,"rule":"freestyle","size":"15x15"}"#);
    let false_win = line(
        r#"{"black":["h8"],"white":["i9"],"to_move":"black","fact":{"won":{"step":0,"is_quiet":true}},"steps":[{"move":"a1"}]}"#,
    );
    let solve = "solve --moves h8i9 --kind full --work w --proof p --book b --threads 1";
    fs::create_dir(here.join("w")).unwrap();
    for (copies, cause) in [(1, "is not valid"), (2, "line 3 is damaged")] {
        fs::write(
            here.join("w/proved.lemmas"),
            header.clone() + &false_win.repeat(copies),
        )
        .unwrap();
        assert_refused(here, solve, cause);
        assert!(!here.join("p").exists());
        assert_eq!(result(here, "book check --book b")["positions"], 0);
    }
    let unfinished = "solve --kind full --nodes 1000 --work other";
    let said = start_toolbox(here, unfinished).finish().errors.concat();
    assert!(
        said.contains("hard repl") && said.contains("goes on from other"),
        "{said}"
    );
}
