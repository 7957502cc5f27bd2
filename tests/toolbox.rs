//! The toolbox's commands for analysis and learning.

mod common;

use std::{collections::HashSet, fs};

use common::{assert_refused, json_lines, result, samples};
use tempfile::tempdir;

#[test]
fn analyze_finds_a_win_and_plays_it_out() {
    let found = result(samples(), "analyze --moves 'h8 a1 I8,a3 j8a5' --depth 5");
    assert_eq!(
        (&found["result"], found["pv"].as_array().unwrap().len()),
        (&"win".into(), 3)
    );
    let puzzle = result(
        samples(),
        "analyze --black 'a1 b1 c1 d1' --white h8 --to-move white --nodes 1000",
    );
    assert_eq!([&puzzle["best"], &puzzle["result"]], ["e1", "unknown"]);
}

#[test]
fn analyze_gives_several_lines_best_first() {
    let found = result(
        samples(),
        "analyze --moves c3d5g4e4 --depth 6 --lines 3 --rule renju",
    );
    let lines = found["lines"].as_array().unwrap();
    assert_eq!(
        lines
            .iter()
            .map(|line| line["best"].to_string())
            .collect::<HashSet<_>>()
            .len(),
        3
    );
    assert!(lines.is_sorted_by_key(|line| -line["score"].as_i64().unwrap()));
    assert_eq!(
        (&found["depth"], &found["best"]),
        (&6.into(), &found["pv"][0])
    );
}

#[test]
fn bad_input_gets_one_line_with_its_cause() {
    for (args, cause) in [
        ("analyze --moves h8h8", "move 2: h8 is already taken"),
        ("analyze --moves h8q1", "q1 is off the 15x15 board"),
        ("analyze --moves 'h8 9i'", "'9' is not a cell"),
        ("analyze --black a1b1c1d1e1", "black has five"),
        ("analyze --size 101", "from 5 to 100"),
        ("analyze --rule pente", "the rules are"),
        ("analyze --evaluator magic", "the evaluators are"),
        (
            "analyze --weights nowhere.bin",
            "cannot load the weights in nowhere.bin",
        ),
        ("bench --threads 0", "from 1 to 256"),
        ("train . --out w.bin", "no games to train on"),
        ("fly", "unrecognized subcommand"),
    ] {
        assert_refused(samples(), args, cause);
    }
}

#[test]
fn the_bench_signature_repeats() {
    let nodes = |depth| {
        result(samples(), &format!("bench --depth {depth}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    assert!(nodes(6) == nodes(6) && nodes(6) > nodes(5));
}

#[test]
fn openings_follow_the_seed_and_are_balanced() {
    let make = |more| {
        json_lines(
            samples(),
            &format!("openings --count 6 --nodes 2000 --rule caro --size 12x10 {more}"),
        )
    };
    let openings = make("--seed 1 --concurrency 1");
    assert!(
        openings.len() == 6
            && openings == make("--seed 1 --concurrency 3")
            && openings != make("--seed 2")
    );
    for opening in openings {
        let moves: String = opening["moves"]
            .as_array()
            .unwrap()
            .iter()
            .map(|cell| cell.as_str().unwrap())
            .collect();
        let judged = result(
            samples(),
            &format!("analyze --rule caro --size 12x10 --moves {moves} --nodes 2000"),
        );
        assert!(judged["score"].as_i64().unwrap().abs() < 200, "{moves}");
    }
}

#[test]
fn selfplay_resumes_a_file_cut_short_and_shards_evenly() {
    let folder = tempdir().unwrap();
    let (here, args) = (
        folder.path(),
        "selfplay --nodes 200 --concurrency 1 --size 15,9 --games 6",
    );
    let whole = result(here, &format!("{args} --out a"));
    let file = here.join("a/seed-0.games");
    let bytes = fs::read(&file).unwrap();
    for length in [bytes.len() - 3, 20, 4] {
        fs::write(&file, &bytes[..length]).unwrap();
        assert_eq!(result(here, &format!("{args} --out a")), whole);
        assert_eq!(fs::read(&file).unwrap(), bytes);
    }
    let positions = |shard| {
        result(here, &format!("{args} --out b --shard {shard}"))["positions"]
            .as_u64()
            .unwrap()
    };
    assert_eq!(positions("1/2") + positions("2/2"), whole["positions"]);

    assert_refused(
        here,
        &format!("{args} --out a --rule renju"),
        "other settings",
    );
    assert_refused(
        here,
        "train a --rule renju --out w.bin",
        "holds freestyle games",
    );
    fs::write(
        &file,
        [&bytes[..200], &[!bytes[200]], &bytes[201..]].concat(),
    )
    .unwrap();
    assert_refused(here, "train a --out w.bin", "damaged at byte");
}

#[test]
fn training_lowers_the_loss_and_gives_weights_that_play() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    result(
        here,
        "selfplay --untrained --nodes 200 --games 100 --out games",
    );
    for (evaluator, more) in [
        ("linear", "--out linear.bin"),
        ("network", "--from linear.bin --out both.bin"),
    ] {
        let lines = json_lines(
            here,
            &format!("train games --evaluator {evaluator} --epochs 12 {more}"),
        );
        for (set, loss) in [("training", 0), ("training", 1), ("validation", 1)] {
            assert!(
                lines[11][set][loss].as_f64() < lines[0][set][loss].as_f64(),
                "{evaluator} {set} {loss}"
            );
        }
    }
    assert_refused(
        here,
        "analyze --rule renju --weights both.bin",
        "the weights are for freestyle",
    );
    result(
        here,
        "train --rule renju --from both.bin --epochs 0 --out renju.bin",
    );
    result(here, "analyze --rule renju --weights renju.bin --depth 1");
    assert!(
        fs::read_to_string(here.join("both.bin.svg"))
            .unwrap()
            .contains("<polyline")
    );
    let analysis =
        |more| result(here, &format!("analyze --moves c3d5g4 --depth 4 {more}"))["lines"].clone();
    assert_eq!(
        analysis("--weights both.bin --evaluator linear"),
        analysis("--weights linear.bin")
    );
    assert_ne!(
        analysis("--weights both.bin"),
        analysis("--weights linear.bin")
    );
}

#[test]
fn a_killed_training_run_resumes_to_the_same_weights() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::copy(
        samples().join("games-v1/seed-0.games"),
        here.join("old.games"),
    )
    .unwrap();
    let args = "train old.games --evaluator linear --epochs 40 --threads 1 --out";
    // This also shows that a version 1 file of games still opens whole.
    let whole = result(here, &format!("{args} whole.bin"));
    assert_eq!([&whole["games"], &whole["positions"]], [11, 252]);

    let mut first = common::start_toolbox(here, &format!("{args} resumed.bin"));
    first.line();
    drop(first);
    result(here, &format!("{args} resumed.bin"));
    assert!(
        fs::read(here.join("whole.bin")).unwrap() == fs::read(here.join("resumed.bin")).unwrap()
    );
}

#[cfg(unix)]
#[test]
fn tuning_moves_the_numbers_and_resumes() {
    let folder = tempdir().unwrap();
    let args = "tune --engine ENGINE --nodes 300 --params gap_base,count_base --rate 1 --concurrency 1 --out t.json --games";
    result(folder.path(), &format!("{args} 8"));
    let resumed = result(folder.path(), &format!("{args} 20"));
    fs::remove_file(folder.path().join("t.json")).unwrap();
    assert_eq!(resumed["games"], 20);
    assert_ne!(
        resumed["params"],
        result(folder.path(), &format!("{args} 2"))["params"]
    );
    assert_refused(
        folder.path(),
        "tune --engine ENGINE --params speed --out u.json",
        "no search parameter named speed",
    );
}

#[test]
fn a_version_1_tuning_file_opens_whole() {
    let args = "tune --engine pbrain-ainthu --nodes 100 --params gap_base --games 6 --draw-after 60 --out tuning-v1.json";
    let stored: serde_json::Value =
        serde_json::from_slice(&fs::read(samples().join("tuning-v1.json")).unwrap()).unwrap();
    let resumed = result(samples(), args);
    assert_eq!(resumed["games"], 6);
    assert_eq!(
        resumed["params"]["gap_base"].as_f64(),
        stored["values"]["gap_base"].as_f64().map(f64::round)
    );
}
