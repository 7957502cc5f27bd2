//! `selfplay`, `train` and `learn`.

use std::{fs, path::Path};

use tempfile::tempdir;

use crate::common::{assert_refused, json_lines, result, samples, start_toolbox, wait_until};

/// The bytes that a weights file of one side ends with.
const SWINGS: usize = 260;
const CHECKSUM: usize = 4;

fn shipped(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("weights")
        .join(name)
}

#[test]
fn selfplay_resumes_a_file_cut_short_and_shards_evenly() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let args = "selfplay --nodes 200 --concurrency 1 --size 15,9 --games 6";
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
                lines[11][set][loss].as_f64().unwrap() < lines[0][set][loss].as_f64().unwrap(),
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
    // Any other picture may be someone's work.
    fs::write(here.join("drawn.bin.svg"), "<svg ></svg>").unwrap();
    let refit = "train --from both.bin --epochs 0 --out drawn.bin";
    assert_refused(here, refit, "--overwrite");
    fs::copy(here.join("both.bin.svg"), here.join("drawn.bin.svg")).unwrap();
    result(here, refit);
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
fn swings_are_fitted_with_the_network_and_outlast_a_fit_of_the_linear_evaluator() {
    let folder = with_old_games();
    let here = folder.path();
    fs::copy(shipped("freestyle.bin"), here.join("old.bin")).unwrap();
    result(here, "train old.games --from old.bin --out new.bin");
    result(
        here,
        "train old.games --evaluator linear --from new.bin --out both.bin",
    );

    let [old, new, both] = ["old.bin", "new.bin", "both.bin"].map(|name| {
        let bytes = fs::read(here.join(name)).unwrap();
        let (rest, swings) = bytes[..bytes.len() - CHECKSUM]
            .split_last_chunk::<SWINGS>()
            .unwrap();
        (rest.to_vec(), *swings)
    });
    assert!(new.1 != old.1 && new.1 != [0; SWINGS]);
    assert!(both.0 != new.0 && both.1 == new.1);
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
    const EPOCHS: usize = 6;
    let folder = with_old_games();
    let here = folder.path();
    for evaluator in ["linear", "network"] {
        let args = format!(
            "train old.games --evaluator {evaluator} --epochs {EPOCHS} --threads 2 --overwrite"
        );
        let whole = result(here, &format!("{args} --out whole.bin"));
        assert_eq!([&whole["games"], &whole["positions"]], [11, 252]);

        let mut killed = start_toolbox(here, &format!("{args} --out early.bin"));
        killed.line();
        drop(killed);
        result(here, &format!("{args} --out early.bin"));

        let bytes = |name| fs::read(here.join(name)).unwrap();
        assert!(bytes("whole.bin") == bytes("early.bin"));
    }
}

/// A folder with a sample's files, unpacked. Each checkpoint was left by a real run of that release,
/// stopped just before it wrote its weights.
fn with_sample(name: &str) -> tempfile::TempDir {
    let folder = tempdir().unwrap();
    for entry in fs::read_dir(samples().join(name)).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_name().unwrap().to_str().unwrap();
        let bytes = fs::read(&path).unwrap();
        match name.strip_suffix(".gz") {
            Some(name) => {
                let mut file = fs::File::create(folder.path().join(name)).unwrap();
                std::io::copy(&mut flate2::read::GzDecoder::new(&bytes[..]), &mut file).unwrap();
            }
            None => fs::write(folder.path().join(name), bytes).unwrap(),
        }
    }
    folder
}

fn checksum_without_last(file: &Path, bytes: usize) -> u32 {
    let all = fs::read(file).unwrap();
    crc32fast::hash(&all[..all.len() - bytes])
}

#[test]
fn the_first_release_s_checkpoints_give_the_weights_that_it_wrote_from_them() {
    let folder = with_sample("training-first-release");
    let here = folder.path();
    result(here, "train seed-0.games --from from.bin --out out.bin");
    result(
        here,
        "train seed-0.games --evaluator linear --out linear.bin",
    );
    let sums = ["out.bin", "linear.bin"].map(|it| checksum_without_last(&here.join(it), CHECKSUM));
    assert_eq!(sums, [0xf7ac927d, 0xbf0277e6]);
}

#[test]
fn the_first_release_s_network_plays_and_is_replaced_by_training() {
    let folder = with_sample("training-first-release");
    let here = folder.path();
    let analysis = result(here, "analyze --moves h8i9 --weights from.bin --depth 3");
    assert!(analysis["draw_chance"].is_null() && analysis["win_chance"].is_f64());
    result(
        here,
        "train seed-0.games --from from.bin --epochs 1 --out new.bin",
    );
    assert_eq!(
        ["from.bin", "new.bin"].map(|name| version_of(&here.join(name))),
        [1, 3]
    );
}

#[test]
fn the_second_release_s_checkpoint_gives_the_network_that_it_wrote_from_it() {
    let folder = with_sample("training-second-release");
    let here = folder.path();
    let lines = json_lines(here, "train seed-0.games --from from.bin --out out.bin");
    assert_eq!(lines.len(), 1, "no pass is made again");
    assert_eq!(
        checksum_without_last(&here.join("out.bin"), SWINGS + CHECKSUM),
        0x443c1f10
    );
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
        assert_eq!(
            result["kept"],
            result["elo"].as_f64().unwrap() > result["error"].as_f64().unwrap()
        );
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
    let shipped = shipped("caro.bin");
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
    }
    fs::copy(shipped("caro.bin"), here.join("start/caro.bin")).unwrap();
    fs::copy(shipped("standard.bin"), here.join("other.bin")).unwrap();
    let kept = "round-0001/caro.bin";
    let carry_over = format!("train --rule caro --from other.bin --epochs 0 --out {kept}");
    result(here, &carry_over);
    for file in ["run.json", "round-0001/result.json"] {
        fs::copy(samples().join("rounds-v1").join(file), here.join(file)).unwrap();
    }
    let summary = result(here, "learn --rules caro --out . --rounds 1");
    assert_eq!([&summary["rounds"], &summary["kept"]], [1, 1]);
    assert!(fs::read(here.join("best/caro.bin")).unwrap() == fs::read(here.join(kept)).unwrap());
    let read = |name| fs::read_to_string(here.join(name)).unwrap();
    assert_eq!(
        read("rounds.jsonl").trim(),
        read("round-0001/result.json").trim()
    );
}
