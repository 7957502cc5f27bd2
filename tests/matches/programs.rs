//! Which program plays, and what happens when it changes.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::{
    RACE, STEP,
    common::{assert_refused, result, samples},
    records, text, with_mock, write_mock,
};

#[test]
fn a_relative_command_is_looked_for_in_its_engine_s_folder() {
    let folder = tempdir().unwrap();
    let here = &folder.path().canonicalize().unwrap();
    for (dir, column) in [("main", "0"), ("test", "2")] {
        fs::create_dir(here.join(dir)).unwrap();
        write_mock(
            &here.join(dir).join("pbrain-x"),
            "",
            &STEP.replace("$1", column),
        );
    }
    let args = "match --engine ./pbrain-x dir=main --engine ./pbrain-x dir=test --turn 60s --opening none --games 2";
    let [report, _] = text(here, args);
    let shown = here.display();
    for line in [
        "No forfeits.".into(),
        format!("x ran {shown}/main/pbrain-x ("),
        format!("x-2 ran {shown}/test/pbrain-x ("),
    ] {
        assert!(report.contains(&line), "{report}");
    }
    write_mock(&here.join("pbrain-x"), "", STEP);
    assert_refused(
        here,
        args,
        &format!("could mean {shown}/pbrain-x or {shown}/main/pbrain-x"),
    );
}

#[test]
fn a_rebuilt_engine_is_neither_resumed_nor_merged_unasked() {
    let folder = with_mock(STEP);
    let here = folder.path();
    let args = format!("{RACE} --games 4");
    result(here, &format!("{args} --out m"));
    result(here, &format!("{args} --out x --shard 1/2"));
    write_mock(&here.join("mock.sh"), "REBUILT) ;;", STEP);
    result(here, &format!("{args} --out y --shard 2/2"));
    for args in [
        format!("{args} --out m"),
        format!("{args} --out x --shard 2/2"),
        "report x y".into(),
    ] {
        assert_refused(here, &args, "is from another build: a has changed");
    }

    let warnings =
        json!(["a", "b"].map(|name| format!("the games of 2 builds of {name} are mixed")));
    for args in [
        "report x y --mix-builds",
        &format!("{RACE} --games 6 --out m --mix-builds"),
        "report m",
    ] {
        // The first is that the mocks repeat themselves.
        let found = result(here, args)["warnings"].as_array().unwrap()[1..].to_vec();
        assert_eq!(json!(found), warnings, "{args}");
    }
}

#[test]
fn other_weights_are_another_build() {
    let folder = with_mock(STEP);
    let here = folder.path();
    let args = RACE.replace("name=b", "name=b info.weights=net.bin") + " --games 2 --out m";
    let install = |name| {
        let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights");
        fs::copy(format!("{weights}/{name}.bin"), here.join("net.bin")).unwrap();
    };
    install("freestyle");
    result(here, &args);
    install("standard");
    assert_refused(here, &args, "b has changed");
}

#[test]
fn a_rebuild_during_a_match_stops_it_and_its_game_is_not_counted() {
    let folder = with_mock(&format!("[ -f m/000001.psq ] && echo >> mock.sh; {STEP}"));
    let here = folder.path();
    assert_refused(
        here,
        &format!("{RACE} --out m"),
        "mock.sh has changed since play began",
    );
    assert_eq!(records(&here.join("m")).len(), 1);
}

#[test]
fn tuning_refuses_a_dead_engine_and_a_rebuilt_one() {
    let folder = with_mock("exit");
    let here = folder.path();
    let args = "tune --params gap_base --turn 60s --out t.json --engine";
    assert_refused(
        here,
        &format!("{args} false"),
        "exited with code 1 without answering START",
    );
    let args = format!("{args} ./mock.sh --games");
    let [_, errors] = text(here, &format!("{args} 2"));
    assert!(
        errors.ends_with("warning: forfeits decided 2 of the 2 games"),
        "{errors}"
    );
    write_mock(&here.join("mock.sh"), "", "exit 1");
    assert_refused(here, &format!("{args} 2"), "t.json is from another build");
    assert_eq!(result(here, &format!("{args} 4 --mix-builds"))["games"], 4);
}

#[test]
fn a_version_2_tuning_file_knows_its_build() {
    let folder = with_mock(STEP);
    let here = folder.path();
    fs::copy(samples().join("tuning-v2.json"), here.join("t.json")).unwrap();
    let args = "tune --engine ./mock.sh --params gap_base --turn 60s --games 2 --out t.json";
    assert_refused(here, args, "t.json is from another build");
    let [tuned, errors] = text(here, &format!("{args} --mix-builds"));
    assert!(tuned.ends_with("after 2 games") && errors.contains("decided 2 of the 2"));
}
