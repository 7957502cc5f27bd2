//! Memory and threads, as the system counts them.

use super::*;

#[test]
fn floods_are_refused_without_growing() {
    let mut engine = started("15", "max_node 100");
    let before = engine.status("VmHWM");
    assert!(
        engine
            .ask(&"x".repeat(30 << 20))
            .contains("longer than 8192 bytes")
    );
    assert!(
        engine
            .ask(&format!("BOARD\n{}DONE", "1,1,1\n".repeat(2_000_000)))
            .contains("more than 10000 stones")
    );
    assert_eq!(
        engine.ask(&format!("INFO folder {}\nRESTART", "x".repeat(1 << 20))),
        "OK"
    );
    assert!(engine.status("VmHWM") < before + 2048);
}

#[test]
fn the_process_stays_under_max_memory() {
    for (size, rule, threads, megabytes) in [
        (20, 0, 1, 16),
        (15, 4, 8, 16),
        (100, 9, 8, 16),
        (15, 1, 2, 40),
    ] {
        let info = format!(
            "max_memory {};hash_size 1000000;rule {rule};thread_num {threads};max_node 400000",
            megabytes << 20
        );
        let mut engine = started(&size.to_string(), &info);
        point(&engine.ask(&board("c3 d5 g4 e4")));
        assert!(
            engine.status("VmHWM") < megabytes << 10,
            "{size} {rule}: {} KB",
            engine.status("VmHWM")
        );
    }
}

#[test]
fn only_a_person_gets_more_than_one_thread_unless_told_otherwise() {
    let searchers = |info| {
        let mut engine = started("15", &format!("max_node 1000;{info}"));
        engine.ask("TURN 7,7");
        // Two threads read and answer, and a lone search runs on the second.
        (engine.status("Threads") - 2).max(1)
    };
    assert_eq!(
        searchers("game_type 0"),
        std::thread::available_parallelism().unwrap().get().min(8) as u64
    );
    assert_eq!(
        [
            searchers("timeout_turn 1000"),
            searchers("game_type 3"),
            searchers("game_type 3;thread_num 3")
        ],
        [1, 1, 3]
    );
}

#[test]
fn max_memory_holds_when_the_workers_are_rebuilt() {
    for (megabytes, threads) in [(16, 1), (16, 8), (64, 8)] {
        let info = format!(
            "max_memory {};hash_size 1000000;thread_num {threads}",
            megabytes << 20
        );
        let mut engine = started("100", &format!("{info};max_node 20000"));
        let games = [
            (100, 0),
            (100, 1),
            (15, 4),
            (100, 8),
            (100, 9),
            (100, 4),
            (20, 0),
        ];
        for evaluator in ["network", "classic", "linear", "network"] {
            for (size, rule) in games {
                engine.ask(&format!(
                    "INFO evaluator {evaluator}\nINFO rule {rule}\nSTART {size}"
                ));
                point(&engine.ask(&board("c3 d5 g4 e4")));
            }
        }
        let peak = engine.status("VmHWM");
        // Of the program's own file a release maps under 8 MB. A test build has more code, and is
        // let off exactly that.
        let limit = (megabytes << 10) + engine.status("RssFile").saturating_sub(8 << 10);
        assert!(peak < limit, "{threads} threads: {peak} KB");
    }
}
