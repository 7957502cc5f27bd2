//! The checks. Each has a fresh process, and returns what it has seen to be right.

use std::time::{Duration, Instant};

use super::{
    positions::{self, *},
    talk::{Fault, FaultKind, Heard, Suspect, Talk, wire},
};
use crate::rules::{Board, Colour, Point, Rule, Size};

/// The judge kills an engine this long after END.
const EXIT: Duration = Duration::from_millis(500);

pub type Passed = Heard<String>;

/// Where a command is optional, refusing it is as good as doing it.
fn optional(reply: Heard<()>, then: impl FnOnce() -> Passed) -> Passed {
    match reply {
        Err(fault) if fault.kind == FaultKind::Refusal => {
            Ok(format!("{}, which is allowed", fault.what))
        }
        reply => reply.and_then(|()| then()),
    }
}

fn after(board: &Board, played: Point) -> Board {
    let mut board = board.clone();
    board
        .play(played)
        .expect("the cell is empty, and the game is not over");
    board
}

/// Plays the opponent's stone on the last empty cell, and hears the answer.
fn turn(talk: &mut Talk, board: &Board) -> Heard<Board> {
    let played = board.empty_points().last().expect("the board is not full");
    let board = after(board, played);
    talk.send(&format!("INFO time_left 170000\nTURN {}", wire(played)));
    Ok(after(&board, talk.move_on(&board)?))
}

fn solve(talk: &mut Talk, board: &Board) -> Heard<()> {
    judge(board, talk.board(board)?)
}

pub fn flush(talk: &mut Talk) -> Passed {
    talk.send("START 20");
    if talk
        .ok()
        .is_err_and(|fault| fault.kind == FaultKind::Silence)
    {
        talk.send("END");
        talk.process.close_input();
        if talk.ok().is_ok() {
            let cause =
                "its output is buffered, so flush it after every line. Or it is slow to start";
            return Err(Fault::new("OK came only after END", cause));
        }
    }
    Ok("no reply is held back".into())
}

/// A short game that has every kind of line.
pub fn each_kind_of_line(talk: &mut Talk) -> Heard<()> {
    let board = freestyle(QUIET);
    talk.start(&board)?;
    let played = talk.board(&board)?;
    turn(talk, &after(&board, played)).map(drop)
}

pub fn start(talk: &mut Talk) -> Passed {
    talk.send("START 20");
    talk.ok().map(|()| "START 20 gets OK".into())
}

pub fn about(talk: &mut Talk) -> Passed {
    const CAUSE: &str = r#"ABOUT gets one line such as name="X", version="1", even before START"#;
    talk.send("ABOUT");
    let line = talk
        .line_by(Instant::now() + talk.patience)
        .suspect(CAUSE)?;
    if line.contains("name=\"") {
        Ok("it gives its name".into())
    } else {
        Err(Fault::new("the reply has no name", CAUSE))
    }
}

pub fn begin(talk: &mut Talk) -> Passed {
    let board = freestyle("");
    talk.start(&board)?;
    talk.send("BEGIN");
    let played = talk.move_on(&board)?;
    turn(talk, &after(&board, played)).map(|_| "it opens a game".into())
}

pub fn turns(talk: &mut Talk) -> Passed {
    let mut board = freestyle("");
    talk.start(&board)?;
    // An engine that forgets a stone is likeliest to want this cell.
    let centre = board.size().centre();
    board = after(&board, centre);
    talk.send(&format!("TURN {}", wire(centre)));
    board = after(&board, talk.move_on(&board)?);
    for _ in 0..3 {
        board = turn(talk, &board)?;
    }
    Ok("it answers TURN, as a game's first request too".into())
}

pub fn empty_board(talk: &mut Talk) -> Passed {
    let board = freestyle("");
    talk.start(&board)?;
    talk.board(&board)
        .map(|_| "it takes a BOARD with no stones".into())
}

pub fn judge_s_order(talk: &mut Talk) -> Passed {
    let board = freestyle(QUIET);
    talk.send("START 20");
    talk.announce(board.rule());
    talk.ok()?;
    let played = talk.board(&board)?;
    turn(talk, &after(&board, played))
        .map(|_| "it takes INFO before its OK, then BOARD and TURN".into())
}

pub fn coordinates(talk: &mut Talk) -> Passed {
    let board = freestyle(FIVE_DUE);
    talk.start(&board)?;
    solve(talk, &board).map(|()| "x is the column and y the row, from 0".into())
}

pub fn own_stones(talk: &mut Talk) -> Passed {
    let cause = "in BOARD, 1 is the engine's own stone and 2 the opponent's, whichever is black";
    talk.start(&freestyle(""))?;
    solve(talk, &freestyle(BOTH_HAVE_FOURS)).suspect(cause)?;
    talk.send("START 20");
    talk.ok()?;
    solve(talk, &freestyle(&format!("{BOTH_HAVE_FOURS} t20"))).suspect(cause)?;
    Ok("it knows its stones as black and as white".into())
}

pub fn board_clears(talk: &mut Talk) -> Passed {
    talk.start(&freestyle(""))?;
    talk.board(&freestyle(OTHER_FIVE_BLOCKED))?;
    solve(talk, &freestyle(OTHER_FIVE_DUE))
        .suspect("BOARD adds to the stones that are there, and must replace them")?;
    Ok("BOARD replaces the position".into())
}

/// Plays in one game, and gives the reply to the `command` that is to end it.
fn new_game(talk: &mut Talk, command: &str) -> Heard<Heard<()>> {
    talk.start(&freestyle(""))?;
    talk.board(&freestyle(OPEN_FOUR))?;
    talk.send(command);
    Ok(talk.ok())
}

fn plays_afresh(talk: &mut Talk) -> Passed {
    let cause = "the last game's stones are still on its board";
    talk.announce(Rule::Freestyle);
    let board = freestyle("t1");
    talk.send(&format!("TURN {}", wire(board.moves()[0])));
    let played = talk.move_on(&board).suspect(cause)?;
    if freestyle(OPEN_FOUR).makes_five(played, Colour::Black) {
        return Err(Fault::new("it completed a five of the last game", cause));
    }
    Ok("it begins a new game".into())
}

pub fn restart(talk: &mut Talk) -> Passed {
    optional(new_game(talk, "RESTART")?, || plays_afresh(talk))
}

pub fn second_start(talk: &mut Talk) -> Passed {
    new_game(talk, "START 20")?.and_then(|()| plays_afresh(talk))
}

pub fn takeback(talk: &mut Talk) -> Passed {
    let (blocked, due) = (freestyle(OTHER_FIVE_BLOCKED), freestyle(OTHER_FIVE_DUE));
    talk.start(&blocked)?;
    let played = talk.board(&blocked)?;
    talk.send(&format!("TAKEBACK {}", wire(played)));
    optional(talk.ok(), || {
        let last = |board: &Board| wire(*board.moves().last().expect("it has moves"));
        talk.send(&format!("TAKEBACK {}", last(&blocked)));
        talk.ok()?;
        talk.send(&format!("TURN {}", last(&due)));
        let played = talk.move_on(&due).and_then(|played| judge(&due, played));
        played.suspect("it says OK to TAKEBACK, and leaves the stone")?;
        Ok("it takes stones back".into())
    })
}

pub fn rectstart(talk: &mut Talk) -> Passed {
    let size = Size::new(19, 16).expect("that is a size");
    talk.send("RECTSTART 19,16");
    optional(talk.ok(), || {
        talk.announce(Rule::Freestyle);
        solve(talk, &positions::board(size, Rule::Freestyle, FIVE_DUE))
            .suspect("the first number of RECTSTART is the width, which goes with x")?;
        Ok("it plays on a rectangle".into())
    })
}

pub fn info(talk: &mut Talk) -> Passed {
    let board = freestyle(QUIET);
    talk.start(&board)?;
    talk.send(
        "INFO no_such_key 1\nINFO evaluate 3,4\nINFO timeout_match 0\nINFO time_left 2147483647",
    );
    talk.board(&board)
        .suspect("INFO gets no reply, even if its key is unknown")?;
    Ok("it ignores the keys that it does not know".into())
}

pub fn unknown(talk: &mut Talk) -> Passed {
    let cause = "a command that it does not know gets UNKNOWN, and the game goes on";
    let board = freestyle(QUIET);
    talk.start(&board)?;
    talk.send("NOSUCHCOMMAND 1");
    match talk.ok() {
        Err(fault) if fault.kind == FaultKind::Refusal => (),
        Err(fault) => return Err(fault).suspect(cause),
        Ok(()) => return Err(Fault::new("it said OK", cause)),
    }
    talk.board(&board)
        .suspect(cause)
        .map(|_| "it refuses what it does not know, and goes on".into())
}

/// If `is_claimed` is false, the engine may refuse the rule or its board.
pub fn rule(talk: &mut Talk, rule: Rule, is_claimed: bool) -> Passed {
    let mut play = |moves| {
        let board = positions::board(Size::STANDARD, rule, moves);
        talk.start(&board)?;
        judge(&board, talk.board(&board)?).suspect(&format!(
            "it does not play INFO rule {} as {rule}. If it is not meant to, have it say ERROR, or \
             leave the rule out of --rules",
            rule.code()
        ))
    };
    let (first, rest) = telling(rule)
        .split_first()
        .expect("each rule has positions");
    let first = play(first);
    let mut go_on = || {
        rest.iter().try_for_each(|moves| play(moves))?;
        Ok("it wins and defends by the rule".into())
    };
    if is_claimed {
        first.and_then(|()| go_on())
    } else {
        optional(first, go_on)
    }
}

/// A move under `limits`, which allow it so many milliseconds.
pub fn clock(talk: &mut Talk, limits: &str, allowed_ms: u64, tolerance: Duration) -> Passed {
    let board = freestyle(QUIET);
    talk.start(&board)?;
    talk.send(limits);
    talk.patience = Duration::from_millis(allowed_ms) + tolerance;
    let started = Instant::now();
    match talk.board(&board) {
        Ok(_) => Ok(format!(
            "it took {} ms, with {allowed_ms} allowed",
            started.elapsed().as_millis()
        )),
        Err(fault) if fault.kind == FaultKind::Silence => Err(Fault::new(
            format!(
                "no move came in {allowed_ms} ms and the tolerance of {}",
                tolerance.as_millis()
            ),
            "a move is due within both timeout_turn and time_left, and a timeout_turn of 0 means at once",
        )),
        Err(fault) => Err(fault),
    }
}

pub fn memory(talk: &mut Talk) -> Passed {
    let board = freestyle(QUIET);
    talk.start(&board)?;
    talk.send("INFO timeout_turn 1000");
    let played = talk.board(&board)?;
    talk.check_memory()?;
    turn(talk, &after(&board, played))?;
    talk.check_memory()?;
    Ok(format!("it stays within {} MB", talk.memory_mb))
}

pub fn output(talk: &mut Talk) -> Passed {
    each_kind_of_line(talk)?;
    if let Some(line) = &talk.stray {
        let cause = "Piskvork forfeits any line but a reply, so begin it with MESSAGE or DEBUG";
        return Err(Fault::new(format!("it said \"{line}\""), cause));
    }
    let is_harmless = |line: &String| line.starts_with("MESSAGE ") || line.starts_with("DEBUG ");
    match talk
        .process
        .last_errors()
        .iter()
        .find(|line| !is_harmless(line))
    {
        Some(line) => Err(Fault::new(
            format!("it wrote \"{line}\" to stderr"),
            "Piskvork reads stderr as if it were stdout, and forfeits such a line",
        )),
        None => Ok("it writes only what the protocol has".into()),
    }
}

pub fn end(talk: &mut Talk) -> Passed {
    each_kind_of_line(talk)?;
    talk.send("END");
    match talk.line_by(Instant::now() + EXIT) {
        Ok(_) => Err(Fault::new("it answered END", "END gets no reply")),
        Err(fault) if fault.kind == FaultKind::Silence => Err(Fault::new(
            format!("it was still running {} ms after END", EXIT.as_millis()),
            "it ignores END, or waits for a thread or for its input to close",
        )),
        Err(_) => Ok("it exits at once".into()),
    }
}
