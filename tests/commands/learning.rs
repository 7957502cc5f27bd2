//! `selfplay`, `train` and `learn`.

use std::{fs, path::Path};

use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, result, samples, start_toolbox, wait_until};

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
    // Games that are there are not played again: a run that has no time to play finds them all.
    assert_eq!(result(here, &format!("{args} --out a --time 0s")), whole);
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
    // The order of the games moves the held-out loss by as much as it falls, so one thread plays.
    result(
        here,
        "selfplay --untrained --nodes 200 --games 100 --concurrency 1 --out games",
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
fn swings_are_fitted_alone_and_outlast_a_fit_of_the_linear_evaluator() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("weights/freestyle.bin");
    fs::copy(shipped, here.join("old.bin")).unwrap();
    result(here, "selfplay --nodes 200 --games 20 --out games");
    result(here, "train games --swings --from old.bin --out new.bin");
    result(
        here,
        "train games --evaluator linear --from new.bin --out both.bin",
    );

    // A file ends with 260 bytes of swings and 4 of checksum.
    let [old, new, both] = ["old.bin", "new.bin", "both.bin"].map(|name| {
        let bytes = fs::read(here.join(name)).unwrap();
        let (rest, swings) = bytes[..bytes.len() - 4].split_last_chunk::<260>().unwrap();
        (rest.to_vec(), *swings)
    });
    assert!(new.0 == old.0 && new.1 != old.1);
    assert!(both.0 != new.0 && both.1 == new.1);

    result(here, "train games --evaluator linear --out linear.bin");
    assert_refused(
        here,
        "train games --swings --from linear.bin --out x.bin",
        "version 2 or later",
    );
    assert!(!here.join("x.bin").exists());
}

/// A folder with a version 1 file of games, `old.games`.
fn with_old_games() -> tempfile::TempDir {
    let folder = tempdir().unwrap();
    let sample = samples().join("games-v1/seed-0.games");
    fs::copy(sample, folder.path().join("old.games")).unwrap();
    folder
}

fn version_of(weights: &Path) -> u8 {
    fs::read(weights).unwrap()[8]
}

#[test]
fn a_killed_training_run_resumes_to_the_same_weights() {
    const EPOCHS: usize = 20;
    let folder = with_old_games();
    let here = folder.path();
    for evaluator in ["linear", "network"] {
        let args = format!("train old.games --evaluator {evaluator} --epochs {EPOCHS} --threads 2");
        let whole = result(here, &format!("{args} --out whole.bin"));
        assert_eq!([&whole["games"], &whole["positions"]], [11, 252]);

        // A folder in the way of the weights ends the run as a kill after its last epoch would.
        // A real kill then ends another, wherever it has got to.
        fs::create_dir(here.join("late.bin")).unwrap();
        assert_refused(here, &format!("{args} --out late.bin"), "late.bin");
        fs::remove_dir(here.join("late.bin")).unwrap();
        assert_eq!(json_lines(here, &format!("{args} --out late.bin")).len(), 1);
        let mut killed = start_toolbox(here, &format!("{args} --out early.bin"));
        killed.line();
        drop(killed);
        result(here, &format!("{args} --out early.bin"));

        let bytes = |name| fs::read(here.join(name)).unwrap();
        assert!(
            bytes("whole.bin") == bytes("late.bin") && bytes("whole.bin") == bytes("early.bin")
        );
        fs::remove_file(here.join("late.bin")).unwrap();
    }
}

#[test]
fn a_run_stopped_by_the_first_release_is_finished_as_it_began() {
    const PARAMETERS: usize = 162_648;
    let folder = with_old_games();
    let here = folder.path();
    let epoch = serde_json::json!({"training": [0.5, 2.0], "validation": [0.0, 0.0]});
    let run = r#"["freestyle","network",11,252,8,0.006000000052154064,0.75,[null,false,0]]"#;
    let header = serde_json::json!({"run": run, "steps": 7, "epochs": vec![epoch; 7]}).to_string();
    let length = (header.len() as u32).to_le_bytes();
    let numbers = vec![0; 12 * PARAMETERS];
    let checkpoint = [
        b"AINTHUCP\x01\x00",
        &length[..],
        header.as_bytes(),
        &numbers,
    ]
    .concat();
    fs::write(here.join("old.bin.checkpoint"), checkpoint).unwrap();

    let lines = json_lines(here, "train old.games --out old.bin");
    assert_eq!((lines.len(), &lines[0]["epoch"]), (2, &8.into()));
    // Its network stays of version 1 when it is trained further, unless it is fitted afresh.
    result(here, "train old.games --from old.bin --out further.bin");
    result(
        here,
        "train old.games --from old.bin --afresh --out new.bin",
    );
    let versions = ["old.bin", "further.bin", "new.bin"].map(|name| version_of(&here.join(name)));
    assert_eq!(versions, [1, 1, 3]);
    let analysis = result(here, "analyze --moves h8i9 --weights further.bin --depth 3");
    assert!(analysis["draw_chance"].is_null() && analysis["win_chance"].is_f64());
}

const LEARN: &str =
    "learn --rules renju,caro --games 8 --nodes 100 --test-games 4 --test-nodes 100 --threads 1";

#[test]
fn rounds_resume_to_the_same_weights_and_keep_only_winners() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let whole = json_lines(here, &format!("{LEARN} --out a --rounds 3"));
    assert_eq!((whole.len(), &whole[3]["rounds"]), (4, &3.into()));
    assert!(whole[2]["positions"].as_u64() > whole[0]["positions"].as_u64());

    // Stopped after a round, and again as if killed before the next one's result was written.
    result(here, &format!("{LEARN} --out b --rounds 1"));
    let floats = fs::read(here.join("b/round-0001/floats")).unwrap();
    result(here, &format!("{LEARN} --out b --rounds 2"));
    fs::remove_file(here.join("b/round-0002/result.json")).unwrap();
    fs::write(here.join("b/round-0001/floats"), floats).unwrap();
    let resumed = json_lines(here, &format!("{LEARN} --out b --rounds 3"));
    assert_eq!((resumed.len(), &resumed[0]["round"]), (3, &2.into()));
    let bytes = |name: &str| fs::read(here.join(name)).unwrap();
    assert!(bytes("a/round-0003/renju.bin") == bytes("b/round-0003/renju.bin"));
    assert!(bytes("a/round-0003/renju.bin") != bytes("a/round-0002/renju.bin"));
    let log = fs::read_to_string(here.join("b/rounds.jsonl")).unwrap();
    assert_eq!(log.lines().count(), 3);

    let mut best = "a/start".to_string();
    for (round, result) in (1..).zip(&whole[..3]) {
        assert_eq!(result["kept"], result["elo"].as_f64().unwrap() > 0.0);
        if result["kept"] == true {
            best = format!("a/round-000{round}");
        }
    }
    assert!(bytes("a/best/caro.bin") == bytes(&format!("{best}/caro.bin")));

    assert_refused(here, &format!("{LEARN} --out a --afresh"), "other settings");
    let from = format!("{LEARN} --out a --from a/round-0001");
    assert_refused(here, &from, "began from other weights");
    assert_refused(here, &format!("{LEARN} --out c --with nowhere"), "nowhere");
    assert!(!here.join("c").exists());
}

#[test]
fn a_network_from_nothing_does_not_replace_one_that_beats_it() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let lines = json_lines(here, &format!("{LEARN} --out a --rounds 1 --afresh"));
    assert_eq!(lines[0]["kept"], false);
    let shipped = Path::new(env!("CARGO_MANIFEST_DIR")).join("weights/caro.bin");
    assert!(fs::read(here.join("a/best/caro.bin")).unwrap() == fs::read(shipped).unwrap());
}

#[test]
fn another_shard_s_games_go_into_the_round() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let run = |out, shard| format!("{LEARN} --out {out} --rounds 1 --shard {shard}");
    let alone = json_lines(here, &run("a", "1/2"));

    // The second shard may start first. The first makes the folder and stops, to give it time.
    let follower = start_toolbox(here, &run("b", "2/2"));
    result(here, &format!("{} --time 0s", run("b", "1/2")));
    let has_played = |file: fs::DirEntry| {
        file.file_name().to_string_lossy().contains("2-of-2")
            && file.metadata().unwrap().len() > 1000
    };
    let files = || {
        fs::read_dir(here.join("b/round-0001/caro"))
            .into_iter()
            .flatten()
    };
    wait_until(|| files().flatten().any(has_played));
    let together = json_lines(here, &run("b", "1/2"));
    assert!(together[0]["games"].as_u64() > alone[0]["games"].as_u64());
    assert!(follower.finish().success);
}

#[test]
fn a_version_1_folder_of_rounds_opens_whole() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // The sample leaves out the weights, which are large and have tests of their own.
    for part in ["start", "round-0001"] {
        fs::create_dir_all(here.join(part)).unwrap();
        let weights = Path::new(env!("CARGO_MANIFEST_DIR")).join("weights/caro.bin");
        fs::copy(weights, here.join(part).join("caro.bin")).unwrap();
    }
    for file in ["run.json", "round-0001/result.json"] {
        fs::copy(samples().join("rounds-v1").join(file), here.join(file)).unwrap();
    }
    let summary = result(here, "learn --rules caro --out . --rounds 1");
    assert_eq!([&summary["rounds"], &summary["kept"]], [1, 1]);
    let read = |name| fs::read_to_string(here.join(name)).unwrap();
    assert_eq!(
        read("rounds.jsonl").trim(),
        read("round-0001/result.json").trim()
    );
}
