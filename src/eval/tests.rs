use std::sync::Arc;

use proptest::prelude::*;

use super::{lanes::Instructions, *};
use crate::{
    patterns::mix,
    rules::{Board, Rule, Size, Symmetry, parse_points},
    testing::{boards, cases},
};

const SIZES: &[(i64, i64)] = &[(15, 15), (20, 20), (7, 12), (33, 33), (60, 45), (23, 99)];

fn network(weights: &Weights, board: &Board) -> Network {
    Network::new(
        Arc::new(weights.network(board.rule()).unwrap()),
        board.size(),
    )
}

fn network_v1(weights: &Weights, board: &Board) -> NetworkV1 {
    let Some(StoredNetwork::V1(stored)) = weights.stored_network() else {
        panic!("the network is not of version 1");
    };
    NetworkV1::new(
        Arc::new(NetworkV1Weights::new(board.rule(), &stored)),
        board.size(),
    )
}

fn linear(weights: &Weights) -> Linear {
    Linear::new(Arc::new(weights.linear()))
}

/// The value of the position and the rating of each empty cell.
fn opinion(evaluator: &mut impl Evaluator, position: &mut Position) -> (Estimate, Vec<Rated>) {
    let mut moves: Vec<Rated> = position
        .empty_cells()
        .map(|cell| Rated::new(cell, 0))
        .collect();
    evaluator.rate(position, &mut moves);
    evaluator.refine(position, &mut moves);
    (evaluator.estimate(position), moves)
}

fn fresh_opinion(evaluator: &mut impl Evaluator, board: &Board) -> (Estimate, Vec<Rated>) {
    let mut position = Position::new(board);
    evaluator.load(&position);
    opinion(evaluator, &mut position)
}

/// Walks up and down a tree, asking `follower` only now and then, and `reference` afresh each time.
fn assert_follows(
    mut follower: impl Evaluator,
    mut reference: impl Evaluator,
    board: &Board,
    steps: &[u16],
) {
    let mut position = Position::new(board);
    let mut line = vec![board.clone()];
    follower.load(&position);
    for &step in steps {
        let mut board = line[line.len() - 1].clone();
        if step % 3 == 0 && line.len() > 3 {
            position.undo();
            line.pop();
        } else if step % 11 == 0 {
            // A pass is never the last move when asked, since a board does not remember one.
            position.pass();
            follower.evaluate(&mut position);
            position.undo();
        } else {
            let point = board
                .empty_points()
                .nth(usize::from(step) % board.empty_points().count())
                .unwrap();
            crate::testing::play_on(&mut board, point);
            position.make(position.geometry().cell(point));
            line.push(board);
        }
        if step % 4 == 0 {
            assert_eq!(
                opinion(&mut follower, &mut position),
                fresh_opinion(&mut reference, &line[line.len() - 1])
            );
        }
    }
}

/// A file of `count` numbers, written out here without the help of the code that reads it.
fn sample(header: &[u8], count: u64, spread: u64) -> Weights {
    let number = |i| ((mix(i) % spread) as i16).wrapping_sub((spread / 2) as i16);
    let mut bytes = header.to_vec();
    bytes.extend((0..count).flat_map(|i| number(i).to_le_bytes()));
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    Weights::from_bytes(bytes).unwrap()
}

fn version_1_sample(spread: u64) -> Weights {
    sample(b"AINTHUWT\x01\x00\x00\x01", 390_576, spread)
}

/// It has a side for each colour.
fn version_3_sample(spread: u64) -> Weights {
    let count = 69_800 + 2 * (8_192 * 32 + 130);
    sample(b"AINTHUWT\x03\x00\x04\x02", count, spread)
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn late_updates_match_a_rebuild_and_simd_matches_portable(board in boards(SIZES, false), steps in prop::collection::vec(any::<u16>(), 20)) {
        let weights = Weights::built_in(board.rule());
        assert_follows(linear(&weights), linear(&weights), &board, &steps);
        let network = |instructions| network(&weights, &board).using(instructions);
        for instructions in Instructions::all() {
            assert_follows(network(instructions), network(Instructions::Portable), &board, &steps);
        }
    }

    #[test]
    fn simd_matches_portable_even_where_sums_overflow(board in boards(SIZES, false), steps in prop::collection::vec(any::<u16>(), 20)) {
        let old = version_1_sample(1 << 16);
        let new = version_3_sample(1 << 16);
        let old = |instructions| network_v1(&old, &board).using(instructions);
        let new = |instructions| network(&new, &board).using(instructions);
        for instructions in Instructions::all().skip(1) {
            assert_follows(old(instructions), old(Instructions::Portable), &board, &steps);
            assert_follows(new(instructions), new(Instructions::Portable), &board, &steps);
        }
    }

    #[test]
    fn values_are_the_same_under_every_symmetry(board in boards(SIZES, false)) {
        let weights = Weights::built_in(board.rule());
        let mut linear = linear(&weights);
        let mut network = network(&weights, &board);
        let mut values = |board: &Board| {
            [fresh_opinion(&mut Classic::new(0), board).0, fresh_opinion(&mut linear, board).0, fresh_opinion(&mut network, board).0]
        };
        for symmetry in Symmetry::all(board.size()).skip(1) {
            prop_assert_eq!(values(&board.reflected(symmetry)), values(&board));
        }
    }
}

#[test]
fn a_version_1_file_keeps_its_meaning() {
    let weights = version_1_sample(101);
    let board = Board::with_moves(
        Size::STANDARD,
        Rule::Freestyle,
        &parse_points("h8 i9 g9 j7 e4 f10 f9").unwrap(),
    )
    .unwrap();
    let digest = |(value, moves): (Estimate, Vec<Rated>)| {
        (
            value.score,
            moves.iter().map(|rated| rated.rating()).sum::<i32>(),
        )
    };
    assert_eq!(
        digest(fresh_opinion(&mut linear(&weights), &board)),
        (81, 353)
    );
    assert_eq!(
        digest(fresh_opinion(&mut network_v1(&weights, &board), &board)),
        (199, -1608)
    );
}

#[test]
fn a_version_3_file_keeps_its_meaning() {
    let weights = version_3_sample(1001);
    let meanings = ["h8 i9 g9 j7 e4 f10", "h8 i9 g9 j7 e4 f10 f9"].map(|moves| {
        let moves = parse_points(moves).unwrap();
        let board = Board::with_moves(Size::STANDARD, Rule::Renju, &moves).unwrap();
        let mut network = network(&weights, &board);
        let (value, moves) = fresh_opinion(&mut network, &board);
        let draw_percent = 100.0 * network.draw_chance(&mut Position::new(&board)).unwrap();
        let ratings: i32 = moves.iter().map(|rated| rated.rating()).sum();
        (
            value.score,
            [value.swing.rise, value.swing.fall],
            ratings,
            draw_percent.round() as i32,
        )
    });
    assert_eq!(
        meanings,
        [(-420, [-1, 2], 27536, 71), (555, [-1, -2], 22948, 69)]
    );
}

#[test]
fn the_network_judges_a_fight_alike_however_much_of_a_large_board_is_open() {
    let values = [40, 70, 100].map(|side| {
        let moves = parse_points("m13 n14 l14 o12 n12 k15").unwrap();
        let size = Size::new(side, side).unwrap();
        let board = Board::with_moves(size, Rule::Freestyle, &moves).unwrap();
        fresh_opinion(
            &mut network(&Weights::built_in(Rule::Freestyle), &board),
            &board,
        )
        .0
    });
    assert_eq!(values, [values[0]; 3]);
}

#[test]
fn the_built_in_weights_are_whole_and_for_their_rules() {
    for rule in Rule::ALL {
        let weights = Weights::from_bytes(Weights::built_in(rule).bytes().to_vec()).unwrap();
        weights.check_rule(rule).unwrap();
        assert!(weights.has_network() && weights.version() == 3);
    }
}

#[test]
fn a_damaged_file_is_refused_with_its_cause() {
    let refusal = |damage: fn(&mut Vec<u8>)| {
        let mut bytes = Weights::built_in(Rule::Freestyle).bytes().to_vec();
        damage(&mut bytes);
        Weights::from_bytes(bytes).err().unwrap().to_string()
    };
    assert!(refusal(|bytes| bytes.clear()).contains("not an Ainthu weights file"));
    assert!(refusal(|bytes| bytes[8] = 9).contains("version 9"));
    assert!(refusal(|bytes| bytes.truncate(5000)).contains("shorter"));
    assert!(refusal(|bytes| bytes[11] = 3).contains("one side or two"));
    assert!(refusal(|bytes| bytes.push(0)).contains("longer"));
    assert!(refusal(|bytes| bytes[5000] ^= 1).contains("checksum"));
}
