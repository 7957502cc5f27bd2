//! `tune`.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::common::{ENGINE, assert_refused, result, samples};

/// An engine that gives up if its `gap_base` is under 100, and otherwise always plays a1. So the
/// higher of two values on either side of 100 wins both games, and any other pair is split.
#[cfg(unix)]
const MOCK: &str = r#"
while read -r word key value; do
    case "$word $key" in
        START*) echo OK ;;
        "INFO search.gap_base") gap=$value ;;
        DONE* | TURN*) [ "$gap" -ge 100 ] || exit; echo 0,0 ;;
    esac
done
"#;

#[cfg(unix)]
#[test]
fn tuning_moves_a_number_towards_the_winner_and_resumes_from_its_file() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    fs::write(here.join("mock.sh"), MOCK).unwrap();
    fs::write(here.join("openings.txt"), "h8").unwrap();
    let args = "tune --engine 'sh mock.sh' info.search.gap_base=100 --params gap_base --rate 1 \
                --turn 60s --openings openings.txt --concurrency 1 --out t.json --games";
    let tune = |games| result(here, &format!("{args} {games}"));
    assert!(tune(2)["params"]["gap_base"].as_i64().unwrap() > 100);

    // A run that began again would not come to this value.
    let file = here.join("t.json");
    let mut state: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    state["values"]["gap_base"] = 1500.into();
    fs::write(&file, state.to_string()).unwrap();
    assert_eq!(tune(6), json!({"games": 6, "params": {"gap_base": 1500}}));
}

#[test]
fn the_engine_is_tuned_by_the_names_of_its_own_numbers() {
    let folder = tempdir().unwrap();
    let args = "tune --engine ENGINE --nodes 300 --games 2 --out t.json --params";
    assert_refused(
        folder.path(),
        &format!("{args} speed"),
        "no search parameter named speed",
    );
    let tuned = result(folder.path(), &format!("{args} gap_base,lmp_base"));
    assert_eq!(
        (&tuned["games"], tuned["params"].as_object().unwrap().len()),
        (&2.into(), 2)
    );
}

/// A folder with a copy of a sample as `t.json`, and that file's JSON.
fn with_sample(name: &str) -> (tempfile::TempDir, serde_json::Value) {
    let folder = tempdir().unwrap();
    let bytes = fs::read(samples().join(name)).unwrap();
    fs::write(folder.path().join("t.json"), &bytes).unwrap();
    (folder, serde_json::from_slice(&bytes).unwrap())
}

#[test]
fn a_version_1_tuning_file_opens_whole() {
    let (folder, stored) = with_sample("tuning-v1.json");
    let args = "tune --engine pbrain-ainthu --nodes 100 --params gap_base --games 6 \
                --draw-after 60 --out t.json";
    let value = stored["values"]["gap_base"].as_f64().unwrap().round() as i64;
    assert_eq!(
        result(folder.path(), args),
        json!({"games": 6, "params": {"gap_base": value}})
    );
}

#[cfg(unix)]
#[test]
fn a_version_2_tuning_file_opens_under_today_s_names() {
    let (folder, _) = with_sample("tuning-v2-renamed.json");
    std::os::unix::fs::symlink(ENGINE, folder.path().join("pbrain-ainthu")).unwrap();
    let args = "tune --engine pbrain-ainthu info.search.lmr_less_pv=90 --nodes 100 --mix-builds \
                --params lmr_gap_decay,lmr_less_pv --games 6 --draw-after 60 --out t.json";
    let params = json!({"lmr_gap_decay": 12, "lmr_less_pv": 90});
    assert_eq!(
        result(folder.path(), args),
        json!({"games": 6, "params": params})
    );
}
