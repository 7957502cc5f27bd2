//! `solve --kind full`, its work folders, and the proofs that it writes.

use std::{fs, path::Path};

use tempfile::tempdir;

use crate::common::{assert_refused, play, result, samples, start_toolbox, wait_until};

/// Black wins, but not by threats alone.
const QUIET: &str = "--moves 'h8 a8 k8 o8'";
/// The same, with several replies that need a second quiet move.
const BRANCHING: &str = "--moves 'h6 a8 h10 o8'";

fn solve(folder: &Path, position: &str, flags: &str) -> serde_json::Value {
    result(folder, &format!("solve {position} --kind full {flags}"))
}

fn lines_in(file: &Path) -> usize {
    let bytes = fs::read(file).unwrap_or_default();
    bytes.iter().filter(|&&byte| byte == b'\n').count()
}

#[test]
fn a_win_beyond_threats_is_proved_and_verified_and_goes_into_a_book() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let by_threats = result(here, &format!("solve {QUIET} --time 60s"));
    assert_eq!(by_threats["result"], "none");
    let solved = solve(here, QUIET, "--proof win.gz --book won.book");
    assert_eq!(solved["result"], "win");
    assert_eq!(result(here, "verify win.gz")["valid"], true);
    let shown = result(here, &format!("book show --book won.book {QUIET}"));
    let best = &shown["moves"][0];
    assert!(
        best["move"] == solved["line"][0] && best["result"] == "win",
        "{shown}"
    );
}

#[test]
fn a_win_that_a_book_claims_is_the_first_attack() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let claim = "rule,size,black,white,to_move,label,score,depth,bound,comment,texts\n\
                 freestyle,15,h8 f6,i10,white,w,,,,,\n";
    fs::write(here.join("claim.csv"), claim).unwrap();
    result(here, "book import --book b claim.csv");
    let begins_with_f6 = |work: &str, book: &str| {
        let flags = format!("--work {work} {book} --nodes 500000");
        solve(here, "--moves 'h8 i10'", &flags);
        let journal = fs::read_to_string(here.join(work).join("proved.lemmas")).unwrap();
        let first_choice = journal.lines().nth(1).unwrap();
        first_choice.contains(r#""point":"f6""#)
    };
    assert!(begins_with_f6("advised", "--book b"));
    assert!(!begins_with_f6("unaided", ""));
}

#[test]
fn it_says_unknown_and_never_none() {
    let folder = tempdir().unwrap();
    for position in ["--size 5 --moves c3", "--moves 'h8 h9'"] {
        let flags = format!("solve {position} --kind full --nodes 300000 --proof p.gz");
        assert_eq!(result(folder.path(), &flags)["result"], "unknown");
    }
    assert!(!folder.path().join("p.gz").exists());
}

#[test]
fn a_killed_run_is_taken_up_again_even_with_a_torn_line() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let journal = folder.path().join("work/proved.lemmas");
    let running = start_toolbox(here, &format!("solve {BRANCHING} --kind full --work work"));
    wait_until(|| lines_in(&journal) >= 4);
    drop(running);
    let kept = fs::read(&journal).unwrap();
    fs::write(&journal, &kept[..kept.len() - 5]).unwrap();

    let resumed = solve(here, BRANCHING, "--work work --proof win.gz");
    assert_eq!(result(here, "verify win.gz")["valid"], true);
    let again = solve(here, BRANCHING, "--work work --proof again.gz");
    assert_eq!(result(here, "verify again.gz")["valid"], true);
    assert_eq!(again["line"][0], resumed["line"][0]);
    let afresh = solve(here, BRANCHING, "--threads 1")["nodes"]
        .as_u64()
        .unwrap();
    assert!(again["nodes"].as_u64().unwrap() < afresh / 2, "{again}");
}

#[test]
fn shards_share_the_work_and_join() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    for shard in ["1/2", "2/2"] {
        solve(here, BRANCHING, &format!("--work work --shard {shard}"));
    }
    let files = Vec::from_iter(fs::read_dir(here.join("work")).unwrap().flatten());
    assert_eq!(files.len(), 2);
    assert!(files.iter().all(|file| lines_in(&file.path()) > 2));
    assert_eq!(
        solve(here, BRANCHING, "--work work --proof win.gz")["result"],
        "win"
    );
    assert_eq!(result(here, "verify win.gz")["valid"], true);
}

#[test]
fn a_work_folder_that_cannot_be_trusted_is_refused_and_left_as_it_is() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let journal = folder.path().join("proved.lemmas");
    let sample = fs::read_to_string(samples().join("lemmas-v1/proved.lemmas")).unwrap();
    let command = format!("solve {QUIET} --kind full --work .");
    for (text, flags, cause) in [
        (sample.clone(), "--rule renju", "it is for freestyle"),
        (sample.replacen("h8", "h7", 1), "", "line 2 is damaged"),
        ("my notes".into(), "", "not a file of Ainthu's lemmas"),
    ] {
        fs::write(&journal, &text).unwrap();
        assert_refused(here, &format!("{command} {flags}"), cause);
        assert_eq!(fs::read_to_string(&journal).unwrap(), text);
    }
}

#[test]
fn version_1_lemmas_and_version_2_proofs_still_open() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let sample = samples().join("lemmas-v1/proved.lemmas");
    fs::copy(sample, here.join("proved.lemmas")).unwrap();
    assert_eq!(
        solve(here, QUIET, "--work . --nodes 1 --proof p.gz")["result"],
        "win"
    );
    assert_eq!(result(here, "verify p.gz")["valid"], true);
    assert_eq!(result(samples(), "verify proof-v2.json.gz")["valid"], true);
}

#[test]
fn a_packed_proof_that_is_cut_or_changed_is_refused() {
    let folder = tempdir().unwrap();
    let whole = fs::read(samples().join("proof-v2.json.gz")).unwrap();
    let cut = [2, whole.len() / 2, whole.len() - 1].map(|length| whole[..length].to_vec());
    let changed = [whole.len() / 2, whole.len() - 6].map(|place| {
        let mut bytes = whole.clone();
        bytes[place] ^= 1;
        bytes
    });
    for bytes in cut.into_iter().chain(changed) {
        fs::write(folder.path().join("p.gz"), bytes).unwrap();
        let finished = start_toolbox(folder.path(), "verify p.gz --json").finish();
        assert!(!finished.success && finished.output[0].contains(r#""valid":false"#));
    }
}

#[test]
fn flags_that_would_do_nothing_are_refused() {
    for (flags, cause) in [
        ("--work w", "for --kind full"),
        ("--memory 100", "for --kind full"),
        ("--kind full --all", "not for --kind full"),
        ("--kind full --shard 1/2", "--work"),
        ("--kind full --game tictactoe", "only for gomoku"),
    ] {
        assert_refused(tempdir().unwrap().path(), &format!("solve {flags}"), cause);
    }
}

#[test]
fn a_proof_is_played_against_a_person_and_becomes_a_marked_library() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let position = "--rule renju --moves 'h8 a1 i8 o1 h9 a15'";
    let best = solve(here, position, "--proof win.gz")["best"].clone();

    let states = play(here, "--proof win.gz", "o3\no5\no7\no9\no11\no13\n");
    assert_eq!(
        (&states[0]["you"], &states[0]["moves"][6]),
        (&"white".into(), &best)
    );
    assert!(
        states[0]["message"]
            .as_str()
            .unwrap()
            .contains("from the proof")
    );
    assert_eq!(
        states.last().unwrap()["prompt"],
        "The engine wins: black has five."
    );
    assert_refused(
        here,
        "play --proof win.gz --moves h8",
        "the proof is for renju",
    );

    result(here, "book import --book b win.gz");
    assert_eq!(
        result(here, &format!("book show --book b {position}"))["result"],
        "win"
    );
    result(here, "book export --book b win.lib");
    result(here, "book import --book marks --rule renju win.lib");
    let marked = result(here, &format!("book show --book marks {position}"));
    assert!(
        marked["moves"][0]["label"]
            .as_str()
            .unwrap()
            .starts_with('w'),
        "{marked}"
    );
}
