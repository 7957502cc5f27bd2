//! `match` and `report`, with our engine and with shell scripts that misbehave.

#![cfg(unix)]

mod common;

use std::{fs, path::Path};

use common::{assert_refused, result, samples, start_toolbox, wait_until};
use serde_json::{Value, json};
use tempfile::{TempDir, tempdir};

const QUICK: &str = "match --engine ENGINE name=a --engine ENGINE name=b nodes=100 info.evaluator=linear --nodes 300";

/// A folder with `mock.sh`, an engine that runs `on_move` whenever a move is due.
fn with_mock(on_move: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let script = format!(
        "while read -r word _; do case $word in START) echo OK;; BEGIN|TURN|DONE) {on_move};; esac; done"
    );
    fs::write(folder.path().join("mock.sh"), script).unwrap();
    folder
}

fn records(folder: &Path) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("results.jsonl")).unwrap_or_default();
    text.lines()
        .skip(1)
        .filter_map(|line| serde_json::from_str(line).ok())
        .collect()
}

/// The part of a result that does not depend on the clock.
fn score(result: &Value) -> Value {
    [
        "wins",
        "losses",
        "draws",
        "forfeits",
        "elo",
        "elo_error",
        "games",
    ]
    .iter()
    .map(|&key| result[key].clone())
    .collect()
}

#[test]
fn each_way_to_misbehave_is_a_forfeit_by_that_name() {
    let mut cases = vec![
        ("exit 3", "crash", "--turn 5s"),
        ("sleep 1000", "hang", "--turn 50ms"),
        ("sleep 1000", "hang", "--depth 1 --patience 2s"),
        ("sleep 0.3; echo 0,0", "late", "--turn 10ms"),
        ("sleep 0.3; echo 0,0", "late", "--clock 100ms"),
        ("echo 3,3", "illegal-move", "--turn 5s"),
        ("echo 15,-1", "illegal-move", "--turn 5s"),
        ("echo SWAP", "illegal-move", "--turn 5s"),
        (
            "yes MESSAGE and so on, and on, and on, and on, and on, and on",
            "flood",
            "--turn 60s",
        ),
        ("cat /dev/zero", "flood", "--turn 60s"),
        ("echo ERROR no", "refused", "--turn 50ms"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("head -c 90000000 /dev/zero | (tail -c 80000000 >/dev/null; sleep 1000) & x=$(head -c 50000000 /dev/zero | tr '\\0' x); sleep 1000", "memory", "--turn 60s --memory 30"));
    }
    std::thread::scope(|scope| {
        for (on_move, reason, limits) in cases {
            scope.spawn(move || {
                let folder = with_mock(on_move);
                let args = format!("match --engine 'sh mock.sh' --engine ENGINE turn=9s clock=99s nodes=100 memory=0 --games 2 --opening none {limits}");
                let result = result(folder.path(), &args);
                assert_eq!((&result["losses"], &result["forfeits"]), (&json!(2), &json!(2)), "{on_move}");
                assert_eq!(result["forfeits_by_reason"], json!({reason: 2}), "{on_move}");
            });
        }
    });
}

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
        assert!(psq.ends_with(&format!("{}\r\n{}\r\n0\r\n", names[0], names[1])));
        assert_eq!(
            psq.lines().count(),
            record["moves"].as_array().unwrap().len() + 4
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
fn stopped_sharded_and_whole_runs_agree() {
    let folder = tempdir().unwrap();
    let (here, args) = (
        folder.path(),
        format!("{QUICK} --games 25 --seed 3 --concurrency 2"),
    );
    let whole = score(&result(here, &args));

    for (signal, games) in [("-INT", 3), ("-KILL", 8)] {
        let runner = start_toolbox(here, &format!("{args} --out m"));
        wait_until(|| records(&here.join("m")).len() >= games);
        common::command("sh")
            .args(["-c", &format!("kill {signal} {}", runner.child.id())])
            .status()
            .unwrap();
        runner.finish();
    }
    let results = here.join("m/results.jsonl");
    fs::write(
        &results,
        fs::read_to_string(&results).unwrap() + r#"{"game":25,"bla"#,
    )
    .unwrap();
    assert_eq!(score(&result(here, &format!("{args} --out m"))), whole);
    assert_eq!(records(&here.join("m")).len(), 25);
    assert_refused(
        here,
        &format!("{args} --out m --rule standard"),
        "other settings",
    );
    assert_refused(
        here,
        &format!("{} --out m", args.replace("nodes=100", "nodes=101")),
        "engines.2.nodes is 100 there and 101 here",
    );
    assert_refused(
        here,
        &format!("{args} --out m --shard 1/2"),
        "in 1 shards, not 2",
    );

    let played = [(1, "x"), (2, "x"), (3, "y")].map(|(i, out)| {
        result(here, &format!("{args} --shard {i}/3 --out {out}"))["games"].clone()
    });
    assert_eq!(played, [9, 8, 8]);
    assert_eq!(score(&result(here, "report x y")), whole);
    assert_eq!(score(&result(here, "report x y m")), whole);
}

#[cfg(target_os = "linux")]
#[test]
fn no_child_outlives_a_killed_runner() {
    let folder = with_mock("sleep 1000 & echo $$ $! > pids.new; mv pids.new pids; wait");
    let pids = folder.path().join("pids");
    let mut runner = start_toolbox(
        folder.path(),
        "match --engine 'sh mock.sh' --engine ENGINE --turn 10m --opening none",
    );
    wait_until(|| pids.exists());
    runner.child.kill().unwrap();
    for pid in fs::read_to_string(pids).unwrap().split_whitespace() {
        wait_until(|| {
            fs::read_to_string(format!("/proc/{pid}/stat"))
                .map_or(true, |stat| stat.contains(") Z"))
        });
    }
}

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
fn mistakes_are_refused_before_anything_is_written() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("book.txt"), "h8\nh8z9").unwrap();
    for (args, cause) in [
        ("", "from 2 to 64 engines"),
        ("--engine ./nowhere", "cannot start ./nowhere"),
        ("--engine ENGINE speed=9", "the keys are"),
        ("--engine ENGINE 'name=a\nb'", "control character"),
        (
            "--engine ENGINE --openings book.txt",
            "line 2: move 2: z9 is off the 15x15 board",
        ),
        ("--engine ENGINE --shard 3/2", "I from 1 to N"),
        ("--engine ENGINE --sprt 5,0", "the lower first"),
        ("--engine ENGINE --turn 5", "write a time like"),
    ] {
        assert_refused(
            folder.path(),
            &format!("match --out m --engine ENGINE {args}"),
            cause,
        );
        assert!(!folder.path().join("m").exists());
    }
    assert_refused(folder.path(), "report .", "no match results");
}

#[test]
fn a_version_1_folder_still_opens() {
    assert_eq!(
        score(&result(samples(), "report match-v1")),
        json!([8, 0, 0, 4, 596.5, 243.2, 8])
    );
}
