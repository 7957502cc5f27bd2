//! The engine's binary, as managers drive it.

#[path = "../common/mod.rs"]
mod common;
mod messages;
mod openings;
#[cfg(target_os = "linux")]
mod resources;
mod yixin;

use common::{ENGINE, Program, command};

/// The replies to a whole script, messages left out. The engine must end cleanly and keep off
/// stderr.
fn replies(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Program::engine();
    engine.send(script);
    let finished = engine.finish();
    assert!(
        finished.success && finished.errors.is_empty(),
        "{:?}",
        finished.errors
    );
    finished
        .output
        .into_iter()
        .filter(|line| !line.starts_with("MESSAGE "))
        .collect()
}

/// Every line of the answer to a script.
fn output(script: impl AsRef<[u8]>) -> Vec<String> {
    let mut engine = Program::engine();
    engine.send(script);
    engine.finish().output
}

/// The word after `name` in a message.
fn field<'a>(message: &'a str, name: &str) -> &'a str {
    let mut words = message.split(' ').skip_while(|&word| word != name);
    words
        .nth(1)
        .unwrap_or_else(|| panic!("{message} has no {name}"))
}

fn started(size: &str, info: &str) -> Program {
    let mut engine = Program::engine();
    assert_eq!(engine.ask(&format!("START {size}")), "OK");
    engine.send(
        info.split(';')
            .map(|pair| format!("INFO {pair}\n"))
            .collect::<String>(),
    );
    engine
}

fn point(reply: &str) -> (u8, u8) {
    reply
        .split_once(',')
        .and_then(|(x, y)| Some((x.parse().ok()?, y.parse().ok()?)))
        .unwrap_or_else(|| panic!("{reply} is not a move"))
}

/// A BOARD block from pos text, with the engine to move.
fn board(moves: &str) -> String {
    let moves: Vec<&str> = moves.split(' ').collect();
    let stone = |(i, cell): (usize, &&str)| {
        format!(
            "{},{},{}\n",
            cell.as_bytes()[0] - b'a',
            cell[1..].parse::<u8>().unwrap() - 1,
            1 + (moves.len() - i) % 2
        )
    };
    format!(
        "BOARD\n{}DONE",
        moves.iter().enumerate().map(stone).collect::<String>()
    )
}

/// Sends the `>` lines and expects exactly the `<` lines, in which `...` stands for any text.
/// `<<` expects the same after any number of other messages and labels.
fn replay(transcript: &str, line_end: &str) {
    let folder = tempfile::tempdir().unwrap();
    let mut engine = Program::start(command(ENGINE).current_dir(folder.path()));
    for line in transcript.lines().filter(|line| !line.starts_with('#')) {
        match line.split_at(2) {
            ("> ", sent) => engine.send(format!("{sent}{line_end}")),
            (direction @ ("< " | "<<"), expected) => {
                let is_live =
                    |line: &String| line.starts_with("MESSAGE ") || line.starts_with("INFO ");
                let mut lines = std::iter::repeat_with(|| engine.line());
                let heard = lines
                    .find(|line| direction == "< " || !is_live(line) || line == expected)
                    .unwrap();
                let parts: Vec<&str> = expected.split("...").collect();
                let in_order = parts
                    .iter()
                    .try_fold(heard.as_str(), |rest, part| Some(rest.split_once(part)?.1))
                    .is_some();
                let ends_fit =
                    heard.starts_with(parts[0]) && heard.ends_with(parts[parts.len() - 1]);
                assert!(
                    if parts.len() == 1 {
                        heard == expected
                    } else {
                        in_order && ends_fit
                    },
                    "expected {expected} but got {heard}"
                );
            }
            _ => panic!("{line} has no direction"),
        }
    }
    let finished = engine.finish();
    assert!(
        transcript.contains("\n< ")
            && finished.success
            && finished.output.is_empty()
            && finished.errors.is_empty()
    );
}

#[test]
fn the_transcript_in_the_manual_replays() {
    let manual = include_str!("../../protocol.md").replace('\r', "");
    replay(
        manual
            .split("```transcript\n")
            .nth(1)
            .unwrap()
            .split("```")
            .next()
            .unwrap(),
        "\n",
    );
}

#[test]
fn each_manager_s_order_of_commands_works() {
    replay(include_str!("../managers/judge.txt"), "\r\n");
    replay(include_str!("../managers/piskvork.txt"), "\r\n");
    replay(include_str!("../managers/liskvork.txt"), "\r\n");
    replay(include_str!("../managers/c-gomoku-cli.txt"), "\n");
    replay(include_str!("../managers/yixin-board.txt"), "\n");
    replay(include_str!("../managers/yixin-board-original.txt"), "\n");
    replay(include_str!("../managers/yixin-board-fork.txt"), "\n");
}

#[test]
fn pondering_goes_on_until_the_next_move_request() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine.log");
    let mut engine = Program::start(command(ENGINE).env("AINTHU_LOG", &path));
    engine.ask("START 15\nINFO pondering 1\nINFO max_node 200");
    let deepest = || {
        let log = std::fs::read_to_string(&path).unwrap();
        log.lines()
            .filter_map(|line| line.split_once("pondered to depth ")?.1.parse::<u32>().ok())
            .max()
    };
    common::wait_until(|| {
        point(&engine.ask("BOARD\n2,2,2\nDONE"));
        std::thread::sleep(std::time::Duration::from_millis(200));
        deepest() >= Some(8)
    });
    assert!(engine.finish().output.is_empty());
}

#[test]
fn openings_vary_against_a_person() {
    let openings = |game_type| {
        let mut engine = started(
            "15",
            &format!("max_node 3000;thread_num 1;game_type {game_type}"),
        );
        let reply = |_| (engine.ask("RESTART"), engine.ask("TURN 7,7"));
        (0..12)
            .map(reply)
            .collect::<std::collections::HashSet<_>>()
            .len()
    };
    assert!(openings(0) > 1 && openings(1) == 1);
}

#[test]
fn the_weakest_level_overlooks_threes_but_never_a_four() {
    let answers = |strength, moves| {
        let mut engine = started(
            "15",
            &format!("max_node 5000;thread_num 1;strength {strength}"),
        );
        (0..30)
            .map(|seed| engine.ask(&format!("INFO seed {seed}\n{}", board(moves))))
            .collect::<Vec<_>>()
    };
    let blocks = |strength| {
        answers(strength, "h8 c3 i8 d4 j8")
            .iter()
            .filter(|reply| ["6,7", "10,7"].contains(&reply.as_str()))
            .count()
    };
    assert!((3..27).contains(&blocks(0)) && blocks(60) == 30);
    assert!(
        answers(0, "h8 g8 i8 d4 j8 c3 k8")
            .iter()
            .all(|reply| reply == "11,7")
    );
}

#[test]
fn every_spelling_of_a_script_gets_the_same_replies() {
    let script = "START 15\nINFO max_node 2000\nINFO thread_num 1\nTURN 7,7\nBOARD\n3,3,2\n4,4,1\n5,3,2\nDONE\nRESTART\nBEGIN";
    let expected = replies(script);
    assert_eq!(expected.len(), 5);
    let loose = script
        .to_lowercase()
        .replace(',', " , ")
        .replace(' ', " \t")
        .replace('\n', "  \n\n ");
    for text in [
        script.replace('\n', "\r\n"),
        script.replace('\n', "\r"),
        loose,
        format!("\u{FEFF}{script}"),
    ] {
        assert_eq!(replies(&text), expected, "{text:?}");
    }
    assert_eq!(
        replies(
            format!("\u{FEFF}{script}")
                .encode_utf16()
                .flat_map(u16::to_le_bytes)
                .collect::<Vec<_>>()
        ),
        expected
    );
    assert_eq!(
        replies([b"INFO folder C:\\\xE8\xF8 x\n", script.as_bytes()].concat()),
        expected
    );
}

#[test]
fn a_bad_command_names_its_cause_and_changes_nothing() {
    let mut engine = Program::engine();
    assert_eq!(
        engine.ask("TURN 1,1"),
        "ERROR there is no board yet: send START first"
    );
    engine.ask("START 15\nINFO max_node 1000");
    // The engine has three in a row, and then blocks a four.
    assert_eq!(engine.ask(&board("a1 b1 h8 c1 h9 d1 h10 e1")), "5,0");
    for (request, cause) in [
        ("TURN 0,0", "0,0 is already taken"),
        ("TURN 15,0", "15,0 is off the 15x15 board"),
        ("TURN -1,99999999999", "off the board"),
        ("TURN seven", "expected x,y but got 'seven'"),
        ("PLAY 5,0", "already taken"),
        ("TAKEBACK 9,9", "there is no stone on 9,9"),
        ("BEGIN", "needs an empty board"),
        ("START 4", "from 5 to 100"),
        ("RECTSTART 101,15", "from 5 to 100"),
        ("BOARD\n1,1,1\n1,1,2\nDONE", "1,1 is given twice"),
        (
            "BOARD\n1,1,1\n2,2,4\n3,3,1\nDONE",
            "line 2: the field of 2,2 is 4",
        ),
        ("BOARD\n1,1\nDONE", "expected x,y,field"),
        ("BOARD\n20,1,1\nDONE", "off the 15x15 board"),
        ("SWAP2BOARD\n1,1\nDONE", "expected 0, 3 or 5 stones"),
    ] {
        let reply = engine.ask(request);
        assert!(
            reply.starts_with("ERROR ") && reply.contains(cause),
            "{request}: {reply}"
        );
    }
    assert_eq!(
        engine.ask("INFO rule 77\nINFO max_node many\nINFO\nINFO nonsense 1\nFOO 1"),
        "UNKNOWN command 'FOO'"
    );
    assert!(
        engine
            .ask("TURN 14,14")
            .starts_with("ERROR INFO rule '77' is not known")
    );
    assert!(["7,6", "7,10"].contains(&engine.ask("INFO rule 0\nTURN 14,14").as_str()));
}

#[test]
fn a_full_board_is_an_error() {
    let stones: String = (0..25)
        .map(|i| format!("{},{},3\n", i % 5, i / 5))
        .collect();
    assert_eq!(
        replies(format!("START 5\nBOARD\n{stones}DONE\n")),
        ["OK", "ERROR the board is full"]
    );
}

#[test]
fn the_input_may_end_anywhere() {
    assert_eq!(replies("START 15\nBOARD\n1,1,1\n"), ["OK"]);
    assert_eq!(replies("START 15\nBOARD\n1,1,1\nEND\nABOUT\n"), ["OK"]);
    assert!(replies("").is_empty());
}

#[test]
fn end_and_move_now_cut_an_endless_search_short() {
    let mut engine = started("15", "timeout_turn 2000000;show_detail 1");
    for (request, interruption) in [
        ("TURN 0,0", "INFO timeout_turn 0\nINFO timeout_turn 2000000"),
        ("BOARD\n2,2,2\nDONE", "END"),
    ] {
        engine.send(format!("{request}\n"));
        assert!(engine.line().starts_with("MESSAGE depth 1 "));
        point(&engine.ask(interruption));
    }
    assert!(engine.finish().success);
    point(&started("15", "timeout_turn 2000000").ask("TURN 7,7\nyxstop"));
}

#[test]
fn each_rule_gets_its_own_move() {
    let answer =
        |rule, moves| started("15", &format!("rule {rule};max_node 5000")).ask(&board(moves));
    // Black can make six at d1. If that does not win, it must block white's four at f8.
    let six = "a1 b8 b1 c8 c1 d8 e1 e8 f1 o15 a8 m15";
    // In caro g8 blocks too, by shutting the five in.
    let answer =
        |rule, moves| answer(rule, moves).replace(if rule >= 8 { "6,7" } else { "5,7" }, "5,7");
    assert_eq!(
        [0, 1, 4, 8, 9].map(|rule| answer(rule, six)),
        ["3,0", "5,7", "5,7", "3,0", "5,7"]
    );
    // The same with a five that is shut in at both ends.
    let shut = "b1 a1 c1 g1 e1 b8 f1 c8 a8 d8 o15 e8";
    assert_eq!(
        [0, 1, 8].map(|rule| answer(rule, shut)),
        ["3,0", "3,0", "5,7"]
    );
    // White, in renju, does win with six.
    assert_eq!(
        answer(4, "b8 a1 c8 b1 d8 c1 e8 e1 o15 f1 m15 a8 k15"),
        "3,0"
    );
    // Black's only block is a double three. It loses, but by a legal move.
    assert_ne!(answer(4, "a5 b5 f3 c5 f4 d5 g6 o15 h7 e5"), "5,4");
}

#[test]
fn dead_cells_are_walls() {
    let mut engine = started("15", "rule 2;max_node 1000");
    let dead: String = (4..9).map(|x| format!("{x},0,3\n")).collect();
    // The engine's four on row 1 ends at a dead cell, so it must block the opponent's.
    let stones = "0,0,1\n1,0,1\n2,0,1\n3,0,1\n0,5,2\n1,5,2\n2,5,2\n3,5,2";
    assert_eq!(engine.ask(&format!("BOARD\n{dead}{stones}\nDONE")), "4,5");
}

#[test]
fn rectangles_have_x_along_the_width() {
    let mut engine = started("5", "max_node 1000");
    assert_eq!(engine.ask("RECTSTART 100,5"), "OK");
    assert_eq!(
        engine.ask("BOARD\n99,0,2\n99,1,2\n99,2,2\n99,4,2\n0,0,1\nDONE"),
        "99,3"
    );
}

#[test]
fn swap2_works_in_all_three_steps() {
    let mut engine = started("15", "rule 1;max_node 30000");
    let opening: Vec<_> = engine
        .ask("SWAP2BOARD\nDONE")
        .split(' ')
        .map(point)
        .collect();
    assert!(
        opening.len() == 3
            && opening[0] != opening[1]
            && opening[1] != opening[2]
            && opening[0] != opening[2]
    );
    // Whichever colour has the middle of the board to itself is the one to take.
    assert_eq!(engine.ask("SWAP2BOARD\n7,7\n0,0\n8,7\nDONE"), "SWAP");
    point(&engine.ask("SWAP2BOARD\n0,0,1\n7,7,2\n14,14,1\nDONE"));
    assert_eq!(
        engine.ask("SWAP2BOARD\n7,7\n0,0\n8,7\n14,14\n7,8\nDONE"),
        "SWAP"
    );
    point(&engine.ask("SWAP2BOARD\n0,0\n7,7\n14,14\n8,7\n0,14\nDONE"));
    assert_eq!(engine.ask("TURN 7,7"), "ERROR 7,7 is already taken");
}

#[test]
fn a_seed_repeats_the_classic_evaluator_s_game() {
    let game = |seed| {
        replies(format!(
            "START 15\nINFO evaluator classic\nINFO seed {seed}\nINFO max_depth 1\nINFO thread_num 1\nTURN 7,7\nTURN 0,0\nTURN 14,0\n"
        ))
    };
    assert_eq!(game(1), game(1));
    assert!((2..10).any(|seed| game(seed) != game(1)));
}

#[test]
fn bad_weights_are_reported_and_the_game_goes_on() {
    let weights = concat!(env!("CARGO_MANIFEST_DIR"), "/weights/renju.bin");
    for (path, cause) in [
        (ENGINE, "not an Ainthu weights file"),
        (
            weights,
            "the weights are for renju, and the game is freestyle",
        ),
    ] {
        let mut engine = started("15", &format!("max_node 100;weights {path}"));
        engine.send("TURN 7,7\n");
        let complaint = engine.line();
        assert!(
            complaint.starts_with("MESSAGE weights refused") && complaint.contains(cause),
            "{complaint}"
        );
        point(&engine.ask(""));
    }
}

#[test]
fn the_log_holds_enough_to_replay_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("engine.log");
    let mut engine = Program::start(command(ENGINE).env("AINTHU_LOG", &path));
    engine
        .send("START 15\nINFO max_node 3000\nINFO thread_num 1\nINFO rule x\nTURN 7,7\nTURN 0,0\n");
    let finished = engine.finish();
    let log = std::fs::read_to_string(path).unwrap();
    let marked = |mark| {
        log.lines()
            .filter_map(|line| Some(line.split_once(mark)?.1.to_string()))
            .collect::<Vec<_>>()
    };
    assert!(finished.errors.is_empty() && log.contains("ignored INFO rule x"));
    assert_eq!(marked(" > "), finished.output);
    assert_eq!(
        replies(marked(" < ").join("\n")).last(),
        finished.output.last()
    );

    let mut engine = Program::start(command(ENGINE).env("RUST_LOG", "info"));
    engine.send("ABOUT\n");
    assert!(engine.finish().errors[0].ends_with("< ABOUT"));
}

#[test]
fn stop_and_yxstop_end_every_search_under_way_or_waiting() {
    for stop in ["STOP", "yxstop"] {
        let mut engine = started("15", "timeout_turn 2000000");
        point(&engine.ask(&format!("TURN 7,7\nRESTART\nTURN 3,3\n{stop}")));
        assert_eq!(engine.ask(""), "OK");
        point(&engine.ask(""));
    }
}
