//! What the games come to.

use std::fs;

use crate::{
    QUICK, RACE, STEP,
    common::{assert_refused, result, samples},
    text, with_mock,
};

#[test]
fn a_sequential_test_stops_by_itself() {
    let args = "match --engine ENGINE nodes=3000 --engine ENGINE nodes=1 info.evaluator=classic --concurrency 2 --sprt";
    let result = result(samples(), &format!("{args} 0,100"));
    assert!(
        result["sprt"]["verdict"] == "passed" && result["games"].as_u64().unwrap() < 100,
        "{result}"
    );
}

#[test]
fn a_round_robin_has_every_pairing_and_a_gauntlet_the_first_s() {
    for (flag, games) in [("", [4, 4, 4]), ("--gauntlet", [4, 2, 2])] {
        let result = result(
            samples(),
            &format!("{QUICK} --engine ENGINE --games 2 {flag}"),
        );
        let played = |i: usize| {
            ["wins", "losses", "draws"]
                .iter()
                .map(|key| result["engines"][i][key].as_u64().unwrap())
                .sum::<u64>()
        };
        assert_eq!([0, 1, 2].map(played), games);
    }
}

#[test]
fn alpha_and_beta_set_the_bounds_of_the_test() {
    let folder = with_mock(STEP);
    let args = format!("{RACE} --games 2 --sprt 0,15 --out m --alpha 0.01");
    let [report, _] = text(folder.path(), &format!("{args} --beta 0.2"));
    assert!(report.contains("(-1.60 to +4.38)"), "{report}");
    assert_refused(folder.path(), &args, "sprt.beta is 0.2 there and 0.05 here");
}

#[test]
fn the_pgn_has_every_game_of_a_resumed_match() {
    let folder = with_mock(STEP);
    let here = folder.path();
    for games in [1, 2] {
        result(
            here,
            &format!("{RACE} --games {games} --out m --pgn m/all.pgn"),
        );
    }
    result(here, "report m --pgn merged.pgn");
    let pgn = fs::read_to_string(here.join("m/all.pgn")).unwrap();
    assert_eq!(pgn, fs::read_to_string(here.join("merged.pgn")).unwrap());
    assert_eq!(pgn.matches("[Event ").count(), 2);
    for game in [
        "[Round \"1\"]\n[White \"b\"]\n[Black \"a\"]\n[Result \"0-1\"]\n\n0-1\n",
        "[Round \"2\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"0-1\"]\n\n0-1\n",
    ] {
        assert!(pgn.contains(game), "{pgn}");
    }
}

#[test]
fn repeated_games_are_no_evidence_and_end_the_match() {
    // The second mock always crashes, which over different games would soon pass the test.
    let folder = with_mock(&format!("[ $1 = 2 ] && exit; {STEP}"));
    let one_pair = result(folder.path(), &format!("{RACE} --games 2"));
    let many = result(folder.path(), &format!("{RACE} --sprt 0,15"));
    for field in ["elo", "elo_error", "pairs", "distinct_games"] {
        assert_eq!(many[field], one_pair[field], "{field}");
    }
    assert_eq!(
        [&many["distinct_games"], &many["games"], &many["wins"]],
        [2, 34, 34]
    );
    assert_eq!(many["sprt"]["verdict"], "undecided");
    assert!(
        many["warnings"]
            .to_string()
            .contains("its games only repeat")
    );
}

#[test]
fn varied_node_limits_make_games_from_one_start_differ() {
    let args = "match --engine ENGINE --engine ENGINE --opening none --games 6 --draw-after 30";
    let distinct = |more| result(samples(), &format!("{args} {more}"))["distinct_games"].as_u64();
    assert!(distinct("--nodes 500") <= Some(2));
    assert!(distinct("--nodes 500 --vary-nodes 50") > Some(3));
    let unlimited = format!("{args} --vary-nodes 10");
    assert_refused(samples(), &unlimited, "needs an engine with a node limit");
}

#[test]
fn a_refused_resume_shows_where_a_long_setting_differs() {
    let folder = with_mock(STEP);
    let named = |end| {
        RACE.replace("name=a", &format!("name={}{end}", "a".repeat(90))) + " --games 1 --out m"
    };
    result(folder.path(), &named("one"));
    assert_refused(folder.path(), &named("two"), r#"aone" there and ...aaa"#);
}
