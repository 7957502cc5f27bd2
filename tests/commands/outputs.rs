//! What an output may replace, and how a job that is stopped ends.

use std::fs;

use tempfile::tempdir;

use crate::common::{assert_refused, result, samples, start_toolbox};

const WIN: &str = "--moves h8a1i8o1j8a15";

#[test]
fn no_output_replaces_someone_s_work() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let study = "(;B[hh]C[a year's work])";
    fs::write(here.join("mine.sgf"), study).unwrap();
    result(here, "book import --book b mine.sgf");
    let games = samples().join("games-v1/seed-0.games");
    fs::copy(games, here.join("old.games")).unwrap();
    // Each of these would take hours if its output were checked only afterwards.
    for command in [
        "solve --kind full --proof",
        "show --svg",
        "analyze --time 9h --svg",
        "review --moves h8i9 --time 9h --html",
        "review --moves h8i9 --time 9h --sgf",
        "convert --moves h8 --out",
        "book export --book b",
        "openings --count 1000000 --out",
        "fifths --out",
        "train old.games --epochs 9999 --out",
        "match --engine ENGINE --engine ENGINE --games 9999 --pgn",
    ] {
        assert_refused(here, &format!("{command} mine.sgf"), "--overwrite");
        assert_refused(here, &format!("{command} absent/x.sgf"), "no such folder");
    }
    assert_eq!(fs::read_to_string(here.join("mine.sgf")).unwrap(), study);
    assert_refused(
        here,
        "solve --book b --proof ./b --overwrite",
        "it is the book",
    );
    let into_work = "solve --kind full --work w --proof w/proved.lemmas --overwrite";
    assert_refused(here, into_work, "keeps its work there");
    assert_eq!(fs::read_dir(here).unwrap().count(), 3);
}

#[test]
fn a_product_replaces_only_its_own_kind_and_a_dash_is_stdout() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let commands = [
        format!("show {WIN} --svg"),
        format!("solve {WIN} --proof"),
        format!("review {WIN} --nodes 100 --html"),
        "match --engine ENGINE --engine ENGINE --games 2 --nodes 50 --pgn".into(),
    ];
    for (own, command) in commands.iter().enumerate() {
        result(here, &format!("{command} {own}"));
        result(here, &format!("{command} {own}"));
        let piped = start_toolbox(here, &format!("{command} -")).finish();
        let written = fs::read_to_string(here.join(own.to_string())).unwrap();
        assert_eq!(piped.output[0], written.lines().next().unwrap());
        assert_eq!(piped.output.len(), written.lines().count());
        for other in 0..own {
            assert_refused(here, &format!("{command} {other}"), "--overwrite");
        }
    }
    assert!(!here.join("-").exists());
}

#[cfg(unix)]
#[test]
fn a_job_that_is_stopped_exits_non_zero() {
    use crate::common::{command, wait_until};

    for job in [
        "selfplay --games 999999 --nodes 100 --out made",
        "solve --kind full --threads 1 --work made",
        "book grow --time 9h --nodes 100 --threads 1 --book made",
    ] {
        let folder = tempdir().unwrap();
        let running = start_toolbox(folder.path(), job);
        wait_until(|| folder.path().join("made").exists());
        let id = running.child.id().to_string();
        assert!(
            command("sh")
                .args(["-c", "kill $0", &id])
                .status()
                .unwrap()
                .success()
        );
        assert!(!running.finish().success, "{job}");
    }
}
