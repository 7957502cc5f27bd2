//! The refereeing of a game.

use std::fs;

use serde_json::json;
use tempfile::tempdir;

use crate::{
    QUICK, RACE, STEP,
    common::{result, samples},
    records, with_mock, write_mock,
};

#[test]
fn a_foul_is_a_loss_on_the_board() {
    // The mock also chatters, ends its lines with CRLF, and ignores END.
    let folder = with_mock("printf 'DEBUG 1,1\\r\\n\\r\\n 7 , 7\\r\\n'");
    fs::write(folder.path().join("book.txt"), "f8a1g8o1h6a15h7o15").unwrap();
    let result = result(
        folder.path(),
        "match --engine 'sh mock.sh' --engine ENGINE --rule renju --openings book.txt --games 1 --out m",
    );
    assert_eq!(
        [
            &result["losses"],
            &result["forfeits"],
            &result["engines"][0]["fouls"]
        ],
        [1, 0, 1]
    );
    let record = &records(&folder.path().join("m"))[0];
    assert_eq!(
        [&record["ending"], &record["detail"], &record["winner"]],
        ["foul", "double three", "white"]
    );
}

#[test]
fn every_rule_board_and_opening_is_refereed() {
    for game in [
        "--rule standard",
        "--rule renju",
        "--rule caro",
        "--rule 9 --size 13x9",
        "--size 20 --opening swap2",
        "--size 40 --opening none",
    ] {
        let folder = tempdir().unwrap();
        let result = result(folder.path(), &format!("{QUICK} --games 2 {game}"));
        assert_eq!([&result["games"], &result["forfeits"]], [2, 0], "{game}");
    }
    let draws = |game| {
        result(
            samples(),
            &format!("{QUICK} --games 2 --opening none {game}"),
        )["draws"]
            .clone()
    };
    assert_eq!([draws("--size 5"), draws("--draw-after 8")], [2, 2]);
}

#[test]
fn swap2_hands_out_the_colours_as_chosen() {
    // Each mock gives its replies in turn, and then exits.
    for (opener, chooser, black, stones) in [
        ("", "SWAP", "chooser", 3),
        ("", "4,4", "opener", 4),
        ("SWAP", "'4,4 5,5'", "opener", 5),
        ("6,6", "'4,4 5,5'", "chooser", 6),
    ] {
        let folder = with_mock("[ $# = 0 ] && exit; echo \"$1\"; shift");
        let engines = format!(
            r#"--engine "sh mock.sh '1,1 2,2 3,3' {opener}" name=opener --engine "sh mock.sh {chooser}" name=chooser"#
        );
        result(
            folder.path(),
            &format!("match {engines} --opening swap2 --games 1 --out m"),
        );
        let record = &records(&folder.path().join("m"))[0];
        assert_eq!(
            (&record["black"], &record["opening"]),
            (&json!(black), &json!(stones))
        );
        assert_eq!(
            record["winner"],
            if stones % 2 == 0 { "white" } else { "black" },
            "the side to move crashes"
        );
    }
}

#[test]
fn games_are_saved_as_swapped_pairs_that_piskvork_opens() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("book.txt"), "0,0, 1,-1, -2,3").unwrap();
    result(
        folder.path(),
        &format!("{QUICK} --games 2 --openings book.txt --out m --transcripts"),
    );
    let out = folder.path().join("m");
    for (record, names) in records(&out).iter().zip([["a", "b"], ["b", "a"]]) {
        let psq = fs::read_to_string(out.join(format!("00000{}.psq", record["game"]))).unwrap();
        assert!(psq.starts_with("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,0\r\n6,11,0\r\n"));
        assert!(psq.contains(&format!("{}\r\n{}\r\n0\r\n", names[0], names[1])));
        assert!(psq.ends_with(",freestyle\r\n"));
        assert_eq!(
            psq.lines().count(),
            record["moves"].as_array().unwrap().len() + 5
        );
    }
    let transcript = fs::read_to_string(out.join("000001-white.log")).unwrap();
    assert!(
        [
            "> INFO max_node 100\n",
            "> INFO evaluator linear\n",
            "> 7,7,2\n",
            "< OK\n",
            "> END\n"
        ]
        .iter()
        .all(|line| transcript.contains(line))
    );
}

#[test]
fn each_engine_gets_swap2_s_stones_in_the_form_that_it_takes() {
    let folder = tempdir().unwrap();
    let here = folder.path();
    // As Rapfi does, each drops the stones that it cannot read, and opens if none are left. The
    // first also complains of a seed.
    let on_move = format!(
        "if [ -z \"$swap2\" ]; then {STEP}; elif [ $n = 0 ]; then echo 9,9 9,8 12,12; \
         else echo SWAP; fi; swap2="
    );
    for (name, owned, plain) in [
        ("owned", "n=1", "echo ERROR"),
        ("plain", "echo ERROR", "n=1"),
    ] {
        let cases = format!(
            "SWAP2BOARD) swap2=1 n=0;; *,*,[12]) [ -z \"$swap2\" ] || {owned};; *,*) {plain};; \
             INFO) [ \"$1 ${{rest% *}}\" = '0 seed' ] && echo ERROR ${{rest#* }};;"
        );
        write_mock(&here.join(name), &cases, &on_move);
    }
    let args =
        "match --engine './owned 0' --engine './plain 2' --turn 60s --opening swap2 --games 2";
    let result = result(here, args);
    assert_eq!(
        [&result["games"], &result["warnings"]],
        [&json!(2), &json!([])]
    );
}

#[test]
fn a_suggestion_is_played() {
    let folder = tempdir().unwrap();
    let suggest = STEP.replace("echo", "echo SUGGEST");
    write_mock(
        &folder.path().join("mock.sh"),
        "PLAY) echo $rest;;",
        &suggest,
    );
    result(folder.path(), &format!("{RACE} --games 1 --out m"));
    let record = &records(&folder.path().join("m"))[0];
    assert_eq!([&record["ending"], &record["moves"][8]], ["five", "a5"]);
}

#[test]
fn renju_is_drawn_with_25_cells_left() {
    let folder = with_mock("echo $(($1 + y / 3)),$((y % 3 * 2)); y=$((y + 1))");
    result(
        folder.path(),
        &format!("{RACE} --rule renju --size 6 --games 1 --out m"),
    );
    let record = &records(&folder.path().join("m"))[0];
    assert_eq!(record["ending"], "move-limit");
    assert_eq!(record["moves"].as_array().unwrap().len(), 11);
}

#[test]
fn a_game_is_resigned_only_when_both_engines_agree() {
    let ours = "echo MESSAGE depth 3 score -M9 nodes 1";
    for (theirs, ending, winner, stones) in [
        (
            "Speed 9K | Depth 7-12 | Eval 500 | Node 9",
            "resigned",
            "white",
            4,
        ),
        (
            "Speed 9K | Depth 7-12 | Eval 499 | Node 9",
            "five",
            "black",
            9,
        ),
        ("thinking", "five", "black", 9),
    ] {
        let folder = with_mock(&format!(
            "[ $1 = 0 ] && {ours} || echo 'MESSAGE {theirs}'; {STEP}"
        ));
        let result = result(
            folder.path(),
            &format!("{RACE} --resign 2,500 --games 1 --out m"),
        );
        let record = &records(&folder.path().join("m"))[0];
        assert_eq!([&record["ending"], &record["winner"]], [ending, winner]);
        assert_eq!(record["times_ms"].as_array().unwrap().len(), stones);
        assert_eq!(
            result["warnings"].to_string().contains("b gave no scores"),
            theirs == "thinking"
        );
        if ending == "resigned" {
            assert_eq!(record["scores"], json!([-29991, 500, -29991, 500]));
            assert_eq!(record["depths"], json!([3, 7, 3, 7]));
            assert_eq!([&result["resigned"], &result["forfeits"]], [1, 0]);
        }
    }
}

#[test]
fn our_engine_s_scores_are_stored_and_end_a_game() {
    let folder = tempdir().unwrap();
    result(
        folder.path(),
        &format!("{QUICK} --resign 1,300 --games 1 --out m"),
    );
    let record = &records(&folder.path().join("m"))[0];
    let opening = record["opening"].as_u64().unwrap() as usize;
    assert_eq!(record["ending"], "resigned");
    assert!(record["scores"][opening - 1].is_null());
    assert!(record["scores"][opening].is_i64() && record["depths"][opening].is_u64());
}
