//! Play in lost positions.

use super::*;

/// Random stones, after which the side to move is far behind.
pub const LOST: [&str; 6] = [
    "d3 k11 h10 j9",
    "o5 l9 l12 m9",
    "k11 j8 g7 j7 f13 f8",
    "n8 l6 o8 l4",
    "c15 b10 b13 c9",
    "j13 k9 o13 h9",
];

fn moves_after(commands: &str) -> Vec<String> {
    let boards = LOST.map(|moves| format!("RESTART\n{}\n", board(moves)));
    let limits = "INFO thread_num 1\nINFO max_node 60000";
    replies(format!(
        "{limits}\n{commands}\nSTART 15\n{}",
        boards.concat()
    ))
}

#[test]
fn swindles_are_on_unless_switched_off_or_under_yixin_board() {
    assert_eq!(moves_after(""), moves_after("INFO swindle 1"));
    assert_ne!(moves_after(""), moves_after("INFO swindle 0"));
    let in_yixin = |info| moves_after(&format!("yxstop\n{info}"));
    assert_eq!(in_yixin(""), in_yixin("INFO swindle 0"));
    assert_ne!(in_yixin(""), in_yixin("INFO swindle 1"));
}
