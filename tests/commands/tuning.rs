//! `tune`.

use std::fs;

use tempfile::tempdir;

use crate::common::{assert_refused, result, samples};

#[cfg(unix)]
#[test]
fn tuning_moves_the_numbers_and_resumes() {
    let folder = tempdir().unwrap();
    let args = "tune --engine ENGINE info.search.gap_base=100 info.search.count_base=30 --nodes 300 --params gap_base,count_base --rate 1 --concurrency 1 --out t.json --games";
    let tune = |games| result(folder.path(), &format!("{args} {games}"));
    let file = folder.path().join("t.json");
    let first = tune(20);
    assert_eq!(first["games"], 20);
    assert_ne!(
        first["params"],
        serde_json::json!({"gap_base": 100, "count_base": 30})
    );

    // A run that began again could not come near this value in the one step that is left.
    let mut state: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    state["values"]["gap_base"] = 1500.into();
    fs::write(&file, state.to_string()).unwrap();
    let resumed = tune(22);
    assert_eq!(resumed["games"], 22);
    assert!((1450..=1550).contains(&resumed["params"]["gap_base"].as_i64().unwrap()));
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
