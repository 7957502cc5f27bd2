//! Yixin-Board's own commands.

use super::*;

#[test]
fn only_yixin_board_sees_its_live_output() {
    let output = |greeting: &str, detail| {
        let mut engine = Program::engine();
        engine.send(format!(
            "{greeting}\nSTART 15\nINFO show_detail {detail}\nINFO max_depth 3\nTURN 7,7\n"
        ));
        let output = engine.finish().output;
        ["MESSAGE REALTIME BEST ", "INFO WINRATE 0."]
            .map(|start| output.iter().any(|line| line.starts_with(start)))
    };
    assert_eq!([output("", 3), output("yxshowinfo", 0)], [[false; 2]; 2]);
    assert_eq!(
        [output("yxshowinfo", 1), output("yxshowinfo", 2)],
        [[true, false], [true, true]]
    );
}

#[test]
fn blocked_moves_are_not_chosen() {
    let mut engine = started("15", "max_node 3000");
    let position = board("h8 a1 i8 o1 j8 a15");
    assert_eq!(
        engine.ask(&format!("yxblock\n6,7\ndone\n{position}")),
        "10,7"
    );
    assert!(
        !["6,7", "10,7"].contains(
            &engine
                .ask(&format!("yxblock\n10,7\ndone\n{position}"))
                .as_str()
        )
    );
    assert_eq!(
        engine.ask(&format!("yxblockundo\n6,7\ndone\n{position}")),
        "6,7"
    );
}

#[test]
fn stop_does_not_put_yixin_board_in_charge() {
    let script = |stop| format!("{stop}\nSTART 20 10\nPLAY 15,0\n");
    assert_eq!(replies(script("STOP")), ["OK", "15,0"]);
    assert!(replies(script("yxstop"))[1].contains("off the"));
}

#[test]
fn fouls_are_black_s_whoever_moved_last() {
    let stones = |three, other| {
        let threes = ["7,5", "7,6", "5,7", "6,7"].map(|at| format!("{at},{three}\n"));
        let others = ["0,0", "0,2", "14,14", "14,0"].map(|at| format!("{at},{other}\n"));
        threes.concat() + &others.concat()
    };
    let start = "yxshowinfo\nstart 15\nINFO rule 2\n";
    let fouls = |moves: String| {
        replies(format!("{start}{moves}yxshowforbid\n"))
            .pop()
            .unwrap()
    };
    // The engine is white, and moves last. The double three on 7,7 is its own, and then black's.
    let after_white =
        |three, other| format!("yxboard\n{}0,9,2\ndone\nPLAY 9,0\n", stones(three, other));
    assert_eq!(fouls(after_white(1, 2)), "FORBID .");
    assert_eq!(fouls(after_white(2, 1)), "FORBID 0707.");
    assert_eq!(
        fouls(after_white(2, 1) + "TAKEBACK 9,0\nTAKEBACK 0,9\n"),
        "FORBID 0707."
    );
    assert_eq!(
        fouls(format!("yxboard\n{}done\n", stones(1, 2))),
        "FORBID 0707."
    );
}

#[test]
fn no_unsupported_command_swallows_the_next_request() {
    let others = ["yxnosuchthing", "yxnosuchdatabase\n7,7\ndone"];
    for command in others {
        let replies = replies(format!("START 15\n{command}\nBEGIN\n"));
        assert!(
            replies.len() == 3 && replies[1].starts_with("UNKNOWN") && replies[2] == "7,7",
            "{command}: {replies:?}"
        );
    }
}

#[test]
fn pondering_goes_on_after_a_query() {
    let mut engine = started("15", "pondering 1;max_node 100;thread_num 1;hash_size 4096");
    point(
        &engine.ask("TURN 0,0\nINFO time_left 90000\nyxblockpathreset\nyxquerydatabaseall\ndone"),
    );
    // The move's hundred nodes fill 0.1% of the table.
    common::wait_until(|| {
        engine.send("yxshowhashusage\n");
        let usage = engine.line();
        let percent = usage.split(' ').find_map(|word| word.strip_suffix('%'));
        percent.unwrap().parse::<f64>().unwrap() > 3.0
    });
}

/// The lines of the messages that `request` gets, in the GUI's letters, after a stone on h8.
fn lines_after_the_centre(request: &str) -> Vec<Vec<String>> {
    let start = "START 15\nINFO thread_num 1\nINFO max_depth 4\nyxboard\n7,7,2\ndone";
    let lines = output(format!("{start}\n{request}\n")).into_iter();
    let moves = |line: String| {
        Some(
            line.split_once(" line ")?
                .1
                .split(' ')
                .map(String::from)
                .collect(),
        )
    };
    lines.filter_map(moves).collect()
}

/// A cell in the GUI's letters, as the GUI sends it.
fn sent(cell: &str) -> String {
    let row = 15 - cell[1..].parse::<u8>().unwrap();
    format!("{row},{}", cell.as_bytes()[0] - b'a')
}

#[test]
fn nbestsym_leaves_out_mirror_images() {
    // Of the 224 replies, 14 lie on an axis and 21 between two.
    let count = |on| lines_after_the_centre(&format!("info nbestsym {on}\nyxnbest 100")).len();
    assert_eq!([count(0), count(1)], [100, 35]);
}

#[test]
fn search_defend_rates_every_move_that_does_not_lose_at_once() {
    assert_eq!(lines_after_the_centre("yxsearchdefend").len(), 224);
    let three = "yxboard\n7,7,2\n0,0,1\n7,8,2\n14,0,1\n7,9,2\ndone\nyxsearchdefend";
    let mut lines = lines_after_the_centre(three);
    lines.sort();
    let defences: Vec<&str> = lines.iter().map(|line| line[0].as_str()).collect();
    assert_eq!(defences, ["g8", "k8"]);
}

#[test]
fn a_blocked_path_is_left_out_at_any_depth_until_it_is_freed() {
    let best = |before: &str| lines_after_the_centre(&format!("{before}\nyxnbest 1")).remove(0);
    let free = best("");
    for plies in 1..=2 {
        let cells: String = free[..plies].iter().map(|cell| sent(cell) + "\n").collect();
        let path = format!("\n7,7\n{cells}done\n");
        assert_ne!(best(&format!("yxblockpath{path}"))[..plies], free[..plies]);
        assert_eq!(
            best(&format!("yxblockpath{path}yxblockpathundo{path}")),
            free
        );
        assert_eq!(best(&format!("yxblockpath{path}yxblockpathreset")), free);
    }
    // Paths from another game, onto a stone, or off the board.
    let others = ["7,8\n6,6", "7,7\n7,7", "7,7\n21,21", "7,7\n21,21\n6,6"];
    let others = others.map(|path| format!("yxblockpath\n{path}\ndone\n"));
    assert_eq!(best(&others.concat()), free);
}

#[test]
fn a_win_is_not_claimed_over_a_blocked_defence() {
    // Black's three on f8 to h8 is open, if it may be made. Both of white's answers are barred.
    let game = "7,6\n0,0\n7,7\n14,14\n7,5";
    let paths = ["7,4", "7,8"].map(|defence| format!("yxblockpath\n{game}\n{defence}\ndone\n"));
    let position = "board\n7,6,1\n0,0,2\n7,7,1\n14,14,2\ndone";
    let lines = output(format!(
        "START 15\nINFO max_depth 3\n{}{position}\n",
        paths.concat()
    ));
    assert_ne!(field(&lines[1], "score"), "+M5");
}

/// A win in 15 plies that takes thousands of nodes to find, searched with so many after `before`.
fn long_win(before: &str, nodes: u32, after: &str) -> Vec<String> {
    let script = include_str!("../samples/dawdle.txt");
    let position = &script[script.find("BOARD").unwrap()..script.find("TURN").unwrap()];
    let settings = "INFO rule 2\nINFO thread_num 1\nINFO hash_size 1024";
    output(format!(
        "yxstop\nSTART 15\n{settings}\nINFO max_node {nodes}\n{before}\n{position}{after}\n"
    ))
}

#[test]
fn a_hash_file_brings_back_what_was_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("deep analysis.hash");
    let dump = format!("yxhashdump\n{}", path.display());
    let found = long_win("", 60_000, &format!("{dump}\n{dump}"));
    assert!(found[4].starts_with("MESSAGE saved "), "{found:?}");
    assert!(field(&found[1], "score").starts_with("+M"));
    assert!(!field(&long_win("", 50, "")[1], "score").starts_with("+M"));

    let loaded = long_win(&format!("yxhashload\n{}", path.display()), 50, "");
    assert_eq!(loaded[1], found[4].replace("saved", "loaded"));
    assert_eq!(field(&loaded[2], "score"), field(&found[1], "score"));
}

#[test]
fn a_released_hash_file_loads() {
    let path = common::samples().join("hash-v2");
    let loaded = long_win(&format!("yxhashload\n{}", path.display()), 50, "");
    assert!(field(&loaded[2], "score").starts_with("+M"), "{loaded:?}");
}

#[test]
fn a_bad_hash_file_is_refused_and_no_other_file_is_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    let good = std::fs::read(common::samples().join("hash-v2")).unwrap();
    let changed = |place: usize| {
        let mut bytes = good.clone();
        bytes[place] ^= 2;
        bytes
    };
    for (bytes, cause) in [
        (b"(;FF[4])".to_vec(), "not an Ainthu hash file"),
        (good[..12].to_vec(), "cut short"),
        (good[..good.len() - 16].to_vec(), "length does not match"),
        (changed(8), "version 0"),
        (changed(17), "length does not match"),
        (changed(100), "checksum does not match"),
    ] {
        std::fs::write(&path, bytes).unwrap();
        let lines = long_win(&format!("yxhashload\n{}", path.display()), 50, "");
        assert!(
            lines[1].starts_with("ERROR") && lines[1].contains(cause),
            "{lines:?}"
        );
        assert!(!field(&lines[2], "score").starts_with("+M"));
    }
    std::fs::write(&path, "my game").unwrap();
    let lines = long_win("", 50, &format!("yxhashdump\n{}", path.display()));
    assert!(lines[3].starts_with("ERROR will not replace"), "{lines:?}");
    assert_eq!(std::fs::read(&path).unwrap(), b"my game");
    assert!(long_win("yxhashload\nend", 50, "")[1].starts_with("ERROR cannot load end"));
}
