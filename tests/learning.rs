//! `selfplay` and `train`.

mod common;

use std::fs;

use common::{assert_refused, json_lines, result, samples};
use tempfile::tempdir;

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
