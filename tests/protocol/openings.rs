//! The commands of the opening rules.

use super::{point, replies, started};

const THREE: &str = "7,7\n7,8\n7,6\n";
const FOUR: &str = "7,7\n7,8\n7,6\n7,5\n";

fn cells(reply: &str) -> Vec<(u8, u8)> {
    reply.split(' ').map(point).collect()
}

#[test]
fn each_step_gets_a_reply_of_its_own_form() {
    let mut engine = started("15", "rule 4;max_node 2000");
    assert_eq!(engine.ask("PROBOARD\nDONE"), "7,7");
    let (x, y) = point(&engine.ask("LONGPROBOARD\n7,7\n7,8\nDONE"));
    assert_eq!(x.abs_diff(7).max(y.abs_diff(7)), 4);
    assert_eq!(cells(&engine.ask("RIFSTEP1\nDONE")).len(), 3);
    assert_eq!(
        cells(&engine.ask(&format!("RIFSTEP4\n{FOUR}DONE"))).len(),
        2
    );
    let offers = engine.ask(&format!("YAMAGUCHISTEP4 55\n{FOUR}DONE"));
    assert_eq!(cells(&offers).len(), 55);
    let ten = engine.ask(&format!("TARAGUCHISTEP3 10\n{FOUR}DONE"));
    assert_eq!(cells(&ten).len(), 10);

    let fourth = engine.ask(&format!("SOOSYRVSTEP3 8\n{THREE}DONE"));
    let (cell, number) = fourth.split_once(' ').unwrap();
    point(cell);
    assert!((1..=8).contains(&number.parse().unwrap()));

    // Of a good fifth move and one in the corner, white keeps the corner. TURN may follow.
    for end in ["DONE", "PLAY"] {
        let kept = engine.ask(&format!("YAMAGUCHISTEP5 2\n{FOUR}{end}\n6,6 0,0"));
        assert!(matches!(cells(&kept)[..], [(0, 0), _]), "{kept}");
    }
    assert_eq!(engine.ask("TURN 0,0"), "ERROR 0,0 is already taken");
    point(&engine.ask("TURN 14,14"));
}

#[test]
fn an_illegal_step_is_refused_with_its_rule_and_swallows_nothing() {
    for (request, cause) in [
        ("RIFSTEP2\n7,7\n7,9\n7,6\nDONE".into(), "central 3x3"),
        ("RIFSTEP2\n7,7\nDONE".into(), "expected 3 stones but got 1"),
        (format!("RIFSTEP5\n{FOUR}DONE\n6,6 8,7"), "symmetric"),
        (format!("RIFSTEP5\n{FOUR}DONE\n6,6"), "fifth move 2 of 2"),
        (format!("RIFSTEP5\n{FOUR}DONE\nhello"), "expected x,y"),
        ("RIFSTEP5\nx\nDONE\n6,6 0,0".into(), "line 1"),
        (format!("YAMAGUCHISTEP2\n{THREE}DONE"), "is missing"),
        (format!("YAMAGUCHISTEP2 x\n{THREE}DONE"), "but got 'x'"),
        (format!("SOOSYRVSTEP4 9\n{FOUR}DONE"), "from 1 to 8"),
        (
            format!("SOOSYRVSTEP2 5\n{THREE}DONE"),
            "5 is not the number",
        ),
        (format!("TARAGUCHISTEP4 10\n{FOUR}DONE\n6,6"), "offers 10"),
        (format!("yxsoosorvstep6\n{FOUR}6,6\n8,7\ndone"), "symmetric"),
        ("INFO rule 0\nRIFSTEP1\nDONE".into(), "must be renju"),
    ] {
        let replies = replies(format!("START 15\nINFO rule 4\n{request}\nBEGIN\n"));
        assert!(
            matches!(&replies[..], [_, error, first] if error.starts_with("ERROR")
                && error.contains(cause) && first == "7,7"),
            "{request}: {replies:?}"
        );
    }
}

#[test]
fn yixin_board_s_soosorv_steps_need_no_start() {
    let steps = [
        "yxsoosorvstep1".into(),
        format!("yxsoosorvstep2\n{THREE}done"),
        format!("yxsoosorvstep3\n{THREE}done"),
        "yxsoosorvstep4 1\n7,7\n7,8\n8,8\n0,0\ndone".into(),
        format!("yxsoosorvstep5 2\n{FOUR}done"),
        format!("yxsoosorvstep6\n{FOUR}6,6\n0,1\ndone"),
    ];
    let script = format!("INFO rule 2\nINFO max_node 2000\n{}\n", steps.join("\n"));
    let lines = super::output(script);
    let words: Vec<Vec<&str>> = lines
        .iter()
        .map(|line| line.strip_prefix("MESSAGE SOOSORV ").unwrap())
        .map(|line| line.split(' ').collect())
        .collect();
    let forms: Vec<_> = words.iter().map(|line| (line[0], line.len() - 1)).collect();
    assert_eq!(
        forms,
        [
            ("MOVE1", 2),
            ("MOVE2", 2),
            ("MOVE3", 2),
            ("SWAP1", 1),
            ("MOVE4", 3),
            ("SWAP2", 1),
            ("MOVE5", 1),
            ("MOVE5", 2),
            ("MOVE5", 2),
            ("MOVE5", 1),
            ("MOVE5C", 2)
        ]
    );
    assert_eq!(
        [&words[0][1..], &words[5][1..], &words[10][1..]].concat(),
        ["7", "7", "NO", "0", "1"]
    );
}
