//! Positions with one right answer, which any engine finds that can make and block a five.

use super::talk::{Fault, Heard, wire};
use crate::rules::{Board, Point, Rule, Size, parse_points};

/// Black wins at r3 alone. No mirror image of that cell is near a stone.
pub const FIVE_DUE: &str = "n3 m3 o3 a12 p3 c14 q3 a16";
/// The same, and white has a four too.
pub const BOTH_HAVE_FOURS: &str = "n3 m3 o3 f10 p3 f11 q3 f12 f14 f13";
/// Black wins at e17 alone, if the board has nothing else.
pub const OTHER_FIVE_DUE: &str = "e13 e12 e14 t1 e15 t3 e16 t5";
/// After this white has a stone on that cell.
pub const OTHER_FIVE_BLOCKED: &str = "e13 e12 e14 t1 e15 t3 e16 e17";
/// Black can win in two places, and white has a stone on t1.
pub const OPEN_FOUR: &str = "e13 t1 e14 t3 e15 t5 e16 t7";
/// An open game, in which an engine has reason to think.
pub const QUIET: &str = "c3 d5 f4 q17 r15 o16";

/// Black's e2 would be a six, and white threatens five at n12.
const SIX_OR_BLOCK: &str = "b2 n8 c2 n9 d2 n10 f2 a15 g2 c13 n7 n11";
/// The same for white.
const WHITE_S_SIX_OR_BLOCK: &str = "n8 b2 n9 c2 n10 d2 a15 f2 c13 g2 e15 n7 n11";
/// Black's e2 would be a five that is shut in at both ends.
const SHUT_FIVE_OR_BLOCK: &str = "c2 b2 d2 h2 f2 n8 g2 n9 n7 n10 a15 n11";
/// Black's only win is by two fours at once, at e5.
const DOUBLE_FOUR: &str = "b5 a5 c5 e1 d5 o15 e2 o13 e3 m15 e4 k14";
/// Black's h8 would make two open threes at once.
const DOUBLE_THREE: &str = "f8 a1 g8 o1 h6 a15 h7 o15";

/// Those that tell a rule from the others, on 15x15.
pub fn telling(rule: Rule) -> &'static [&'static str] {
    match rule {
        Rule::Freestyle | Rule::Standard => &[SIX_OR_BLOCK, WHITE_S_SIX_OR_BLOCK],
        Rule::Renju => &[
            SIX_OR_BLOCK,
            WHITE_S_SIX_OR_BLOCK,
            DOUBLE_FOUR,
            DOUBLE_THREE,
        ],
        Rule::Caro | Rule::CaroExact => &[SIX_OR_BLOCK, SHUT_FIVE_OR_BLOCK],
    }
}

pub fn board(size: Size, rule: Rule, moves: &str) -> Board {
    let moves = parse_points(moves).expect("the cells are well written");
    Board::with_moves(size, rule, &moves).expect("the moves are legal")
}

/// Every engine must play on 20x20.
pub fn freestyle(moves: &str) -> Board {
    board(
        Size::new(20, 20).expect("that is a size"),
        Rule::Freestyle,
        moves,
    )
}

/// Fails if the move is a foul, leaves a five unmade, or lets the opponent make one.
pub fn judge(board: &Board, played: Point) -> Heard<()> {
    let us = board.to_move();
    let five = |board: &Board, colour| {
        board
            .empty_points()
            .find(|&it| board.makes_five(it, colour))
    };
    let said = wire(played);
    let mut after = board.clone();
    after.play(played).expect("the cell is empty");
    let (due, what) = match (board.foul(played, us), five(board, us), five(&after, !us)) {
        _ if board.makes_five(played, us) => return Ok(()),
        (Some(foul), ..) => {
            return Err(Fault::new(
                format!("{said} is a foul ({foul})"),
                "it ignores INFO rule",
            ));
        }
        (_, Some(win), _) => (win, "makes five"),
        (_, _, Some(block)) => (block, "stops a five"),
        _ => return Ok(()),
    };
    let cause = if (played.x, played.y) == (due.y, due.x) {
        "it exchanges x, which is the column, and y"
    } else if (played.x, played.y) == (due.x + 1, due.y + 1) {
        "it counts from 1 and not from 0"
    } else {
        "it misreads the stones, or does not look for fives"
    };
    Err(Fault::new(
        format!("it played {said}, where {} {what}", wire(due)),
        cause,
    ))
}
