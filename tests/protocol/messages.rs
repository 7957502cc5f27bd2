//! What the engine says of its searches.

use super::*;

#[test]
fn one_message_comes_with_each_move() {
    let mut engine = started("15", "max_depth 5");
    engine.send("TURN 3,4\n");
    let message = engine.line();
    let words: Vec<&str> = message.split(' ').collect();
    assert_eq!(
        [1, 2, 3, 5, 7, 9, 11].map(|i| words[i]),
        ["depth", "5", "score", "nodes", "time", "speed", "line"]
    );
    let (x, y) = point(&engine.line());
    assert_eq!(words[12], format!("{}{}", char::from(b'a' + x), y + 1));
}

fn scores(script: &str) -> Vec<String> {
    let lines = output(script).into_iter();
    let messages = lines.filter(|line| line.starts_with("MESSAGE"));
    messages.map(|line| field(&line, "score").into()).collect()
}

#[test]
fn an_announced_win_only_comes_nearer() {
    for script in [
        include_str!("../samples/dawdle.txt"),
        include_str!("../samples/forced-score.txt"),
    ] {
        let scores = scores(script);
        let plies = |score: &String| score.strip_prefix("+M")?.parse::<u32>().ok();
        let plies: Option<Vec<u32>> = scores.iter().map(plies).collect();
        let is_on_time = |plies: Vec<u32>| {
            plies.len() == 3 && plies.windows(2).all(|pair| pair[1] + 2 <= pair[0])
        };
        assert!(plies.is_some_and(is_on_time), "{scores:?}");
    }
}

#[test]
fn ucilike_messages_come_after_every_depth_with_a1_at_0_0() {
    // A second thread might reach the last depth before the first has reported each one.
    let settings = "INFO MESSAGE_MODE ucilike\nINFO MAX_DEPTH 4\nINFO THREAD_NUM 1";
    let lines = output(format!("yxstop\nSTART 15\n{settings}\nTURN 3,4\n"));
    let [_, messages @ .., reply] = &lines[..] else {
        panic!("{lines:?}");
    };
    let depths = messages.iter().map(|line| &field(line, "depth")[..2]);
    assert_eq!(depths.collect::<String>(), "1-2-3-4-4-");
    let words: Vec<&str> = messages[4].split(' ').collect();
    assert_eq!(
        [3, 5, 7, 9, 11, 13].map(|i| words[i]),
        ["multipv", "ev", "n", "n/ms", "tm", "pv"]
    );
    let (x, y) = point(reply);
    assert_eq!(words[14], format!("{}{}", char::from(b'a' + x), y + 1));
}
