use proptest::prelude::*;

use super::*;
use crate::{
    eval::{Classic, Evaluator},
    prover::{Prover, Reach, vcf},
    rules::{Board, Rule, Size, Symmetry, parse_points},
    support::table::HashTable,
    testing::{boards, cases, found_in, is_quiet, unlimited, with_counter},
};

fn first_move(position: &mut Position) -> Option<Cell> {
    with_counter(|counter| likely_win(position, counter, 10, 2))
}

/// Whether black seems to win after these moves, which must hold under every symmetry.
fn seems_won(rule: Rule, moves: &str) -> bool {
    let moves = parse_points(moves).unwrap();
    let board = Board::with_moves(Size::STANDARD, rule, &moves).unwrap();
    let answers = Symmetry::all(board.size()).map(|symmetry| {
        let position = &mut Position::new(&board.reflected(symmetry));
        assert!(is_quiet(position));
        first_move(position).is_some()
    });
    let answers: Vec<bool> = answers.collect();
    assert_eq!(answers, [answers[0]; 8]);
    answers[0]
}

/// The three on h8 prepares a double three on h10.
const BY_THREES: &str = "f8 a1 g8 o1 h11 a15 j10 o15 k10 c2";

#[test]
fn a_three_that_prepares_a_double_three_wins_unless_that_is_a_foul() {
    assert!(seems_won(Rule::Freestyle, BY_THREES));
    assert!(!seems_won(Rule::Renju, BY_THREES));
}

#[test]
fn threes_are_too_slow_against_a_three_but_not_against_a_harmless_four() {
    let twos = "f8 c13 g8 d13 h11 e13 j10 o15 k10";
    assert!(!seems_won(Rule::Freestyle, &format!("{twos} o1")));
    assert!(seems_won(Rule::Freestyle, &format!("{twos} o1 b13 a1")));
}

#[test]
fn threes_are_too_slow_against_a_win_by_fours() {
    // White's f2 would be a double four.
    let moves = "f8 c2 g8 d2 h11 e2 j10 f3 k10 f4 b2 f5 f6 o15";
    assert!(!seems_won(Rule::Freestyle, moves));
}

#[test]
fn the_prover_bears_out_nine_wins_in_ten() {
    let cases = found_in(boards(&[(15, 15)], true), 100, |board| {
        let mut position = Position::new(&board);
        let needs_threes = is_quiet(&position)
            && first_move(&mut position).is_some()
            && with_counter(|counter| vcf::find(&mut position, counter, 10)).is_none();
        needs_threes.then_some(position)
    });
    let is_proved = |mut position: Position| {
        let mut evaluator = Classic::new(0);
        evaluator.load(&position);
        let (table, us) = (HashTable::new(1 << 18), position.to_move());
        let control = unlimited();
        let counter = NodeCounter::new(&control);
        Prover::new(
            &mut position,
            &mut evaluator,
            &table,
            counter,
            us,
            Reach::Threes,
        )
        .wins_within(20_000)
    };
    let proved = cases.into_iter().map(is_proved).filter(|&it| it).count();
    assert!(proved >= 90, "{proved}");
}

#[test]
fn the_look_with_threes_takes_in_the_one_by_fours() {
    let cases = found_in(boards(&[(15, 15)], true), 200, |board| {
        let mut position = Position::new(&board);
        let is_won = is_quiet(&position)
            && with_counter(|counter| vcf::find(&mut position, counter, 10)).is_some();
        is_won.then(|| first_move(&mut position).is_some())
    });
    // It may run out of tries first.
    assert!(cases.iter().filter(|&&it| it).count() >= 196);
}

proptest! {
    #![proptest_config(cases(200))]

    #[test]
    fn every_pencilled_stone_is_rubbed_out(board in boards(&[(9, 9), (15, 15)], true)) {
        let position = &mut Position::new(&board);
        let tape = |position: &Position| {
            let strips = position.empty_cells().flat_map(|cell| (0..4).map(move |it| (cell, it)));
            let masks = |(cell, direction)| position.strip(cell, direction).masks(board.to_move());
            Vec::from_iter(strips.map(masks))
        };
        let before = tape(position);
        for threes in [0, 3] {
            let range = Range { threats: 10, threes, tries: 300 };
            with_counter(|counter| scout(position, counter, range));
        }
        prop_assert_eq!(tape(position), before);
    }
}
