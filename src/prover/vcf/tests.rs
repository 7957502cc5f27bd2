use super::*;
use crate::{
    rules::{Board, Rule, Size, Symmetry, parse_points},
    testing::{boards, found_in, is_quiet, with_counter},
};

/// The plies of the win that is found, under each symmetry of the board.
fn wins(board: &Board) -> Vec<Option<i32>> {
    let win = |symmetry| {
        let mut position = Position::new(&board.reflected(symmetry));
        with_counter(|counter| find(&mut position, counter, 4)).map(|win| win.plies)
    };
    Symmetry::all(board.size()).map(win).collect()
}

fn after(rule: Rule, moves: &str) -> Board {
    let moves = parse_points(moves).unwrap();
    let board = Board::with_moves(Size::STANDARD, rule, &moves).unwrap();
    assert_eq!(Position::new(&board).quick_win(), None);
    board
}

#[test]
fn a_four_that_makes_a_three_into_a_double_three_is_tried() {
    // h8, and then h10.
    let board = after(Rule::Freestyle, "e8 d8 f8 a1 g8 o1 h11 a15 j10 o15 k10 c2");
    assert_eq!(wins(&board), [Some(7); 8]);
}

#[test]
fn a_four_that_takes_away_the_defender_s_fours_is_tried() {
    // White's four on h8 holds back the double three on e12.
    let moves = "e8 d8 f8 h5 g8 h6 h4 h7 c12 a1 d12 o1 e13 o15 e14 m2";
    assert_eq!(wins(&after(Rule::Freestyle, moves)), [Some(7); 8]);
}

#[test]
fn fours_that_only_together_make_something_are_tried() {
    // h6, h8 and h9 are each a four, and only the last of them makes a three as well.
    let moves = "d6 c6 e6 c9 f6 m8 d9 a1 e9 o1 f9 a15 j8 o15 k8 e7 l8 f7";
    let board = after(Rule::Freestyle, moves);
    let mut position = Position::new(&board);
    assert_eq!(
        with_counter(|it| find_promising(&mut position, it, 9)),
        None
    );
    assert!(wins(&board).iter().all(Option::is_some));
}

/// Tries every four in every order.
struct EveryFour;

impl Mode for EveryFour {
    type Win = ();
    type Fours = Vec<Cell>;

    fn immediate_win(&self, position: &Position) -> Option<()> {
        position.quick_win().map(|_| ())
    }

    fn four(_: Cell) {}

    fn add_block((): &mut (), _: Cell, (): ()) {}

    fn is_tried(&self, _: &Position, _: Cell, _: Cell) -> bool {
        true
    }
}

#[test]
fn nearly_every_short_win_is_found_under_every_rule() {
    let cases = found_in(boards(&[(15, 15)], true), 300, |board| {
        let position = &mut Position::new(&board);
        let is_won = is_quiet(position)
            && with_counter(|counter| {
                let mut search = Vcf {
                    position,
                    counter,
                    mode: EveryFour,
                };
                search.attack(2, Cell::NONE).is_some()
            });
        let is_found = || with_counter(|counter| find(position, counter, 10)).is_some();
        is_won.then(is_found).map(|it| (board.rule(), it))
    });
    for rule in Rule::ALL {
        let count = |is_found| cases.iter().filter(|&&it| it == (rule, is_found)).count();
        assert!(count(true) > 9 * count(false), "{rule}: {}", count(false));
    }
}

#[test]
fn the_next_turn_finds_a_win_again_and_two_plies_nearer() {
    let cases = found_in(boards(&[(9, 9), (15, 15)], true), 300, |board| {
        let position = &mut Position::new(&board);
        let win = is_quiet(position).then(|| with_counter(|it| find(position, it, 10)))??;
        Some((board, win))
    });
    for (board, win) in cases {
        let position = &mut Position::new(&board);
        position.make(win.cell);
        for &block in position.five_blocks().iter() {
            position.make(block);
            let again = position.quick_win();
            let again = again.or_else(|| with_counter(|it| shortest(position, it, win.plies)));
            assert!(
                again.is_some_and(|it| it.plies <= win.plies - 2),
                "{board:?}"
            );
            position.undo();
        }
    }
}
