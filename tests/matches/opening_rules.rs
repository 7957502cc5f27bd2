//! Matches under the rules of Pro and of renju.

use serde_json::json;
use tempfile::tempdir;

use super::{QUICK, records, with_mock, write_mock};
use crate::common::{assert_refused, result};

#[test]
fn our_engine_takes_both_seats_under_every_rule() {
    for rule in [
        "pro",
        "long-pro",
        "rif",
        "yamaguchi",
        "soosorv8",
        "taraguchi10",
    ] {
        let folder = tempdir().unwrap();
        let args = format!("{QUICK} --opening {rule} --games 4 --draw-after 12 --out m");
        let played = result(folder.path(), &args);
        let mut warnings = played["warnings"].as_array().unwrap().iter();
        assert!(
            warnings.all(|it| it.to_string().contains("pairs that repeat")),
            "{played}"
        );
        let stones = if rule.ends_with("pro") { 3 } else { 6 };
        for game in records(&folder.path().join("m")) {
            assert_eq!(game["opening"], stones, "{game}");
            assert!(game["choices"].as_str().unwrap().starts_with("h8 "));
        }
        let reported = result(folder.path(), "report m");
        assert_eq!(reported["first_seat"], played["first_seat"]);
    }
}

#[test]
fn an_illegal_choice_forfeits_with_the_rule_that_it_breaks() {
    let folder = with_mock("echo \"$1\"; shift");
    let engines = r#"--engine "sh mock.sh '7,7 7,8 7,6' '6,6 8,7'" name=opener --engine "sh mock.sh 7,5" name=other"#;
    let args = format!("match {engines} --opening rif --games 1 --out m");
    let played = result(folder.path(), &args);
    let game = &records(&folder.path().join("m"))[0];
    assert_eq!(
        [&game["ending"], &game["winner"], &game["detail"]],
        [
            "illegal-move",
            "white",
            "'6,6 8,7' is refused: under RIF, no two offers may be symmetric, and g7 and i8 are"
        ]
    );
    assert_eq!(
        played["first_seat"],
        json!({"wins": 0, "losses": 1, "draws": 0})
    );
}

#[test]
fn a_rule_that_cannot_be_played_stops_the_match() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    let args = format!("{QUICK} --opening rif --rule standard");
    assert_refused(here, &args, "must be renju on 15x15");
    write_mock(&here.join("mock.sh"), "", "echo UNKNOWN");
    let args = "match --engine ENGINE --engine 'sh mock.sh' --opening pro";
    assert_refused(here, args, "UNKNOWN");
}
