//! Resuming, extending and merging.

use std::fs;

use serde_json::{Value, json};
use tempfile::tempdir;

use crate::{
    QUICK, RACE, STEP,
    common::{self, assert_refused, result, samples, start_toolbox, wait_until},
    records, score, text, with_mock,
};

#[test]
fn stopped_sharded_and_whole_runs_agree() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let args = format!("{QUICK} --games 25 --seed 3 --concurrency 2");
    let whole = score(&result(here, &args));

    for (signal, games) in [("-INT", 3), ("-KILL", 8)] {
        let runner = start_toolbox(here, &format!("{args} --out m"));
        wait_until(|| records(&here.join("m")).len() >= games);
        common::command("sh")
            .args(["-c", &format!("kill {signal} {}", runner.child.id())])
            .status()
            .unwrap();
        runner.finish();
    }
    let results = here.join("m/results.jsonl");
    fs::write(
        &results,
        fs::read_to_string(&results).unwrap() + r#"{"game":25,"bla"#,
    )
    .unwrap();
    assert_eq!(score(&result(here, &format!("{args} --out m"))), whole);
    assert_eq!(records(&here.join("m")).len(), 25);
    assert_refused(
        here,
        &format!("{args} --out m --rule standard"),
        "other settings",
    );
    assert_refused(
        here,
        &format!("{} --out m", args.replace("nodes=100", "nodes=101")),
        "engines.2.nodes is 100 there and 101 here",
    );
    assert_refused(
        here,
        &format!("{args} --out m --shard 1/2"),
        "in 1 shards, not 2",
    );

    let played = [(1, "x"), (2, "x"), (3, "y")].map(|(i, out)| {
        result(here, &format!("{args} --shard {i}/3 --out {out}"))["games"].clone()
    });
    assert_eq!(played, [9, 8, 8]);
    assert_eq!(score(&result(here, "report x y")), whole);
    assert_eq!(score(&result(here, "report x y m")), whole);
}

#[test]
fn mistakes_are_refused_before_anything_is_written() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("book.txt"), "h8\nh8z9").unwrap();
    for (args, cause) in [
        ("", "from 2 to 64 engines"),
        ("--engine ./nowhere", "cannot start ./nowhere"),
        ("--engine ENGINE speed=9", "the keys are"),
        ("--engine ENGINE 'name=a\nb'", "control character"),
        (
            "--engine ENGINE --openings book.txt",
            "line 2: move 2: z9 is off the 15x15 board",
        ),
        ("--engine ENGINE --shard 3/2", "I from 1 to N"),
        ("--engine ENGINE --sprt 5,0", "the lower first"),
        ("--engine ENGINE --turn 5", "write a time like"),
        ("--engine ENGINE --alpha 0.1", "--sprt"),
        ("--engine ENGINE --sprt 0,5 --beta 0.5", "below 0.5"),
        ("--engine ENGINE --resign 3", "like 3,1000"),
        (
            "--engine ENGINE --pgn book.txt",
            "something that would be lost",
        ),
        ("--engine ENGINE --pgn absent/m.pgn", "no such folder"),
        (
            "--engine ENGINE info.evalutor=linear",
            "ignores INFO evalutor linear",
        ),
        (
            "--engine ENGINE info.evaluator=lineer",
            "ignores INFO evaluator lineer",
        ),
        (
            "--engine ENGINE info.search.gap=1",
            "no search parameter named gap",
        ),
        (
            "--engine ENGINE info.weights=absent",
            "ignores INFO weights absent",
        ),
        (
            r#"--engine "sh -c 'echo no libfoo >&2; exit 9'" --sprt 0,15"#,
            "exited with code 9 without answering START; its stderr ends 'no libfoo'",
        ),
        (
            r#"--engine "sh -c 'echo ERROR too big; cat'""#,
            "answered START with 'ERROR too big'",
        ),
    ] {
        assert_refused(
            folder.path(),
            &format!("match --out m --engine ENGINE {args}"),
            cause,
        );
        assert!(!folder.path().join("m").exists());
    }
    assert_refused(folder.path(), "report .", "no match results");
}

#[test]
fn a_version_1_folder_still_opens() {
    // Its two pairs of crashes at the start are the same, and count once in the Elo.
    assert_eq!(
        score(&result(samples(), "report match-v1")),
        json!([8, 0, 0, 4, 544.7, 259.1, 8])
    );
}

#[test]
fn a_version_2_folder_still_opens() {
    let result = result(samples(), "report match-v2");
    assert_eq!(
        [&result["games"], &result["resigned"], &result["forfeits"]],
        [2, 1, 0]
    );
    assert_eq!(
        [&result["sprt"]["alpha"], &result["sprt"]["beta"]],
        [0.01, 0.1]
    );
    assert!(result["engines"][1]["builds"][0]["files"][0]["checksum"].is_string());
    assert_eq!(
        result["engines"][1]["complaints"].as_array().unwrap().len(),
        1
    );
}

/// Two games of renju on 20x20, which `RACE` played when that was drawn at 200 stones.
#[test]
fn a_version_1_folder_resumes_with_its_own_limit() {
    let folder = with_mock(STEP);
    let here = folder.path();
    let stored = samples().join("match-v1-renju/results.jsonl");
    let results = here.join("results.jsonl");
    fs::copy(&stored, &results).unwrap();
    let args = format!("{RACE} --rule renju --size 20 --sprt 0,15 --out . --games");
    let [report, _] = text(here, &format!("{args} 2"));
    assert!(
        report.ends_with("b ran a program that was not recorded"),
        "{report}"
    );
    assert_eq!(fs::read(&results).unwrap(), fs::read(&stored).unwrap());

    assert_refused(
        here,
        &format!("{args} 4 --draw-after 375"),
        "draw_after is 200 there and 375 here",
    );
    assert_eq!(result(here, &format!("{args} 4"))["games"], 4);
    assert_eq!(result(here, "report .")["games"], 4);
    assert!(
        fs::read_to_string(&results)
            .unwrap()
            .contains(r#""draw_after":200"#)
    );
}

#[test]
fn an_extended_match_is_the_one_that_was_long_from_the_start() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // This board has no list, so the short match makes too few openings for the long one.
    let args = format!("{QUICK} --size 12 --draw-after 14");
    let moves = |out: &str| -> Vec<Value> {
        let games = records(&here.join(out)).into_iter();
        games.map(|game| game["moves"].clone()).collect()
    };
    result(here, &format!("{args} --games 1 --out short"));
    let extended = result(here, &format!("{args} --games 4 --out short"));
    result(here, &format!("{args} --games 4 --out long"));
    assert_eq!(moves("short"), moves("long"));
    assert_eq!(
        [
            &extended["games"],
            &result(here, "report short")["scheduled"]
        ],
        [4, 4]
    );
    assert_refused(
        here,
        &format!("{args} --games 2 --out short"),
        "may only be raised",
    );
}

#[test]
fn shards_are_extended_one_by_one() {
    let folder = with_mock(STEP);
    let here = folder.path();
    for (shard, games) in [(1, 4), (2, 4), (2, 8), (1, 4)] {
        result(
            here,
            &format!("{RACE} --shard {shard}/2 --games {games} --out m"),
        );
    }
    let merged = result(here, "report m");
    assert_eq!([&merged["games"], &merged["scheduled"]], [6, 8]);
}
