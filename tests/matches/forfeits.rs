//! Engines that misbehave, and what is said of them.

use std::fs;

use serde_json::json;

use crate::{
    RACE, STEP,
    common::{self, result, start_toolbox, wait_until},
    records, text, with_mock, write_mock,
};

#[test]
fn each_way_to_misbehave_is_a_forfeit_by_that_name() {
    let mut cases = vec![
        ("exit 3", "crash", "--turn 60s"),
        ("sleep 1000", "hang", "--turn 50ms"),
        ("sleep 1000", "hang", "--depth 1 --patience 2s"),
        ("sleep 0.05; echo 0,0", "late", "--turn 1ms --tolerance 0ms"),
        (
            "sleep 0.05; echo 0,0",
            "late",
            "--clock 10ms --tolerance 0ms",
        ),
        ("echo 3,3", "illegal-move", "--turn 60s"),
        ("echo 15,-1", "illegal-move", "--turn 60s"),
        ("echo SWAP", "illegal-move", "--turn 60s"),
        (
            "yes MESSAGE and so on, and on, and on, and on, and on, and on",
            "flood",
            "--turn 60s",
        ),
        ("cat /dev/zero", "flood", "--turn 60s"),
        ("echo ERROR no", "refused", "--turn 2s"),
    ];
    if cfg!(target_os = "linux") {
        cases.push(("head -c 90000000 /dev/zero | (tail -c 80000000 >/dev/null; sleep 1000) & x=$(head -c 50000000 /dev/zero | tr '\\0' x); sleep 1000", "memory", "--turn 60s --memory 30"));
    }
    let check = |&(on_move, reason, limits): &(&str, &str, &str)| {
        let folder = with_mock(on_move);
        let args = format!(
            "match --engine 'sh mock.sh' --engine ENGINE turn=99s clock=999s nodes=100 memory=0 \
             --games 2 --opening none {limits}"
        );
        let result = result(folder.path(), &args);
        assert_eq!(
            [&result["losses"], &result["forfeits"]],
            [2, 2],
            "{on_move}"
        );
        assert_eq!(
            result["forfeits_by_reason"],
            json!({reason: 2}),
            "{on_move}"
        );
    };
    // A late reply that is held up for a second becomes a hang, so those never run beside a flood.
    let (late, others): (Vec<_>, Vec<_>) = cases.into_iter().partition(|case| case.1 == "late");
    late.iter().for_each(check);
    std::thread::scope(|scope| {
        for case in &others {
            scope.spawn(|| check(case));
        }
    });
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
fn a_forfeit_says_what_happened() {
    for (on_move, ending, detail) in [
        (
            "echo 0 0",
            "unreadable",
            "answered a move request with '0 0'",
        ),
        (
            "echo MESSAGE thinking; echo out of cheese >&2; sleep 1000",
            "hang",
            "did not answer a move request; its stderr ends 'out of cheese'",
        ),
        (
            "seq 100000 >&2; exit 7",
            "crash",
            "exited with code 7 without answering a move request; \
             its stderr ends '99996 | 99997 | 99998 | 99999 | 100000'",
        ),
        (
            "echo h8; kill -KILL $$",
            "crash",
            "was ended by signal: 9 (SIGKILL) without answering a move request; it wrote 'h8'",
        ),
        ("echo SUGGEST 1,1", "hang", "did not answer PLAY"),
    ] {
        let folder = with_mock(on_move);
        let turn = if ending == "crash" { "60s" } else { "50ms" };
        let args = format!("{} --games 1 --out m", RACE.replace("60s", turn));
        let [_, errors] = text(folder.path(), &args);
        assert_eq!(errors, format!("game 1: a forfeits ({ending}): {detail}"));
        assert_eq!(records(&folder.path().join("m"))[0]["detail"], detail);
    }
}

#[test]
fn an_overdraft_on_the_game_s_time_adds_up() {
    // Each move is well within the tolerance, and the five together are not.
    let folder = with_mock(&format!("[ $1 = 0 ] && sleep 0.25; {STEP}"));
    let args = RACE.replace("name=a", "name=a clock=100ms");
    result(
        folder.path(),
        &format!("{args} --tolerance 1s --games 1 --out m"),
    );
    let record = &records(&folder.path().join("m"))[0];
    assert_eq!([&record["ending"], &record["winner"]], ["late", "white"]);
    assert!(
        record["detail"]
            .as_str()
            .unwrap()
            .ends_with("ms of 100 for the game")
    );
}

#[test]
fn a_verdict_that_forfeits_decided_has_a_warning_beside_it() {
    let folder = with_mock(&format!("[ $1 = 2 ] && exit; {STEP}"));
    let here = folder.path();
    // These are all apart from the mocks' columns, and no two are alike.
    let openings =
        (2..=15).flat_map(|row| ["j", "l", "n"].map(|column| format!("h1{column}{row}\n")));
    fs::write(here.join("starts"), String::from_iter(openings)).unwrap();
    let race = RACE.replace("--opening none", "--openings starts");
    for args in [&format!("{race} --sprt 0,100 --out m"), "report m"] {
        let [report, _] = text(here, args);
        assert!(
            report.contains("SPRT 0,100: passed\nWarning: forfeits decided "),
            "{report}"
        );
    }
    let merged = result(here, "report m");
    let games = &merged["games"];
    assert_eq!(&merged["sprt"]["forfeits"], games);
    assert_eq!(
        merged["warnings"],
        json!([format!("forfeits decided {games} of the {games} games")])
    );
    assert_eq!(
        result(here, "report m --without-forfeits-by b")["warnings"],
        json!([format!("forfeited games are left out: {games}")])
    );
}

#[test]
fn each_complaint_is_reported_once() {
    let folder = with_mock("");
    let here = folder.path();
    let cases =
        r#"INFO) [ "$1 $rest" = "2 rule 8" ] && printf 'ERROR no rule 8\nUNKNOWN caro\n';;"#;
    write_mock(&here.join("mock.sh"), cases, STEP);
    let [report, errors] = text(here, &format!("{RACE} --rule caro --games 4 --out m"));
    assert_eq!(errors, "b says: ERROR no rule 8\nb says: UNKNOWN caro");
    assert!(report.contains("Warning: b complained"), "{report}");
    assert_eq!(report.matches("ERROR no rule 8").count(), 1);
    let engines = &result(here, "report m")["engines"];
    assert_eq!(
        [&engines[0]["complaints"], &engines[1]["complaints"]],
        [&json!([]), &json!(["ERROR no rule 8", "UNKNOWN caro"])]
    );
}

#[test]
fn an_engine_that_is_signalled_along_with_the_runner_has_not_crashed() {
    let folder = with_mock("echo $$ > pid.new; mv pid.new pid; exec sleep 1000");
    let here = folder.path();
    let runner = start_toolbox(here, &format!("{RACE} --out m"));
    wait_until(|| here.join("pid").exists());
    // The runner is frozen meanwhile, so that it wakes to both however slow the shell is.
    let id = runner.child.id();
    let signals = format!("kill -STOP {id}; kill $(cat pid); kill {id}; kill -CONT {id}");
    let mut shell = common::command("sh");
    shell
        .current_dir(here)
        .args(["-c", &signals])
        .status()
        .unwrap();
    assert!(!runner.finish().success);
    assert!(records(&here.join("m")).is_empty());
}

#[test]
fn faults_against_the_protocol_are_reported_and_the_game_goes_on() {
    let twice = "printf '%s\\n9,9\\n' $1,$((y)); y=$((y + 1))";
    for (cases, on_move, fault) in [
        (
            "",
            &*format!("echo hello; {STEP}"),
            "wrote the stray line 'hello'",
        ),
        (
            "INFO) echo OK;;",
            STEP,
            "wrote OK unasked, as if in reply to INFO",
        ),
        ("", twice, "gave two replies to one request"),
        ("END) ;;", STEP, "did not exit on END"),
    ] {
        let folder = with_mock(STEP);
        let here = folder.path();
        write_mock(&here.join("bad.sh"), cases, on_move);
        let args = RACE.replace("mock.sh 2", "bad.sh 2");
        result(here, &format!("{args} --games 1 --out m"));
        let merged = result(here, "report m");
        assert_eq!(
            merged["warnings"],
            json!([format!("b broke the protocol: it {fault}")])
        );
        assert_eq!(merged["engines"][1]["protocol_faults"], json!([fault]));
        assert_eq!(records(&here.join("m"))[0]["ending"], "five");
    }
}
