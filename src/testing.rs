//! Helpers for the unit tests.

use std::{io::Write, path::PathBuf};

use proptest::{
    prelude::*,
    strategy::ValueTree,
    test_runner::{RngSeed, TestRunner},
};
use rand::{SeedableRng, seq::IndexedRandom};
use rand_chacha::ChaCha8Rng;

use crate::{
    engine::Engine,
    patterns::{Position, Threat},
    rules::{Board, Colour, Content, Point, Rule, Size},
    search::Limits,
    support::{
        control::{Control, NodeCounter},
        stop::Stop,
    },
};

/// So many cases, the same ones on every run.
pub fn cases(count: u32) -> ProptestConfig {
    ProptestConfig {
        cases: count,
        rng_seed: RngSeed::Fixed(5),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..ProptestConfig::default()
    }
}

/// A 15x15 board with the diagram in its a1 corner and black to move, and the cells marked `*`.
/// `X` is black, `O` is white and `#` is dead.
pub fn drawn(rule: Rule, diagram: &str) -> (Board, Vec<Point>) {
    let mut board = Board::new(Size::STANDARD, rule);
    let mut marks = Vec::new();
    for (y, row) in (0..).zip(diagram.lines()) {
        for (point, symbol) in (0..).map(|x| Point::new(x, y)).zip(row.split_whitespace()) {
            match symbol {
                "X" => board.place(point, Content::Stone(Colour::Black)).unwrap(),
                "O" => board.place(point, Content::Stone(Colour::White)).unwrap(),
                "#" => board.place(point, Content::Wall).unwrap(),
                "*" => marks.push(point),
                _ => assert_eq!(symbol, "."),
            }
        }
    }
    (board, marks)
}

/// Boards under every rule with a crowd of stones somewhere, a few dead cells, and no five.
/// With `calm` nobody is threatening five either.
pub fn boards(sizes: &'static [(i64, i64)], calm: bool) -> impl Strategy<Value = Board> {
    (
        proptest::sample::select(&Rule::ALL),
        proptest::sample::select(sizes),
        any::<u64>(),
    )
        .prop_map(move |(rule, (width, height), seed)| {
            use rand::Rng;
            let mut rng = ChaCha8Rng::seed_from_u64(seed);
            let mut board = Board::new(Size::from_signed(width, height).unwrap(), rule);
            let around = *board
                .empty_points()
                .collect::<Vec<_>>()
                .choose(&mut rng)
                .unwrap();
            let near: Vec<Point> = board
                .empty_points()
                .filter(|point| point.distance(around) <= 4)
                .collect();
            let stones = rng.random_range(1..=near.len() / 2);
            let black_share = rng.random_range(0.3..0.85);
            for &point in near.choose_multiple(&mut rng, stones) {
                let colour = if rng.random_bool(black_share) {
                    Colour::Black
                } else {
                    Colour::White
                };
                let mut next = board.clone();
                next.place(
                    point,
                    if rng.random_bool(0.02) {
                        Content::Wall
                    } else {
                        Content::Stone(colour)
                    },
                )
                .unwrap();
                let threatens = || {
                    next.empty_points()
                        .any(|cell| cell.distance(point) <= 5 && next.makes_five(cell, colour))
                };
                if !(board.makes_five(point, colour) || calm && threatens()) {
                    board = next;
                }
            }
            board.set_to_move(Colour::after(rng.random_range(0..2)));
            board
        })
}

/// The first `count` of a strategy's values for which `find` gives something. A test over these
/// cannot pass for want of cases, as one that asserts inside an `if` can.
pub fn found_in<S: Strategy, T>(
    strategy: S,
    count: usize,
    mut find: impl FnMut(S::Value) -> Option<T>,
) -> Vec<T> {
    let mut runner = TestRunner::new(cases(1));
    let values = std::iter::repeat_with(|| strategy.new_tree(&mut runner).unwrap().current());
    let found: Vec<T> = values
        .take(100 * count)
        .filter_map(&mut find)
        .take(count)
        .collect();
    assert_eq!(found.len(), count, "too few cases apply");
    found
}

pub fn unlimited() -> Control {
    Control::new(Stop::default(), None, None, Size::STANDARD.area())
}

pub fn with_counter<T>(search: impl FnOnce(&mut NodeCounter) -> T) -> T {
    search(&mut NodeCounter::new(&unlimited()))
}

/// Whether the mover has neither a quick win nor a five to block.
pub fn is_quiet(position: &Position) -> bool {
    position.quick_win().is_none() && !position.has(!position.to_move(), Threat::Five)
}

/// Every position of a quick game that the engine plays from six random stones.
pub fn own_game(rule: Rule, seed: u64) -> Vec<Board> {
    let points: Vec<Point> = Size::STANDARD.points().collect();
    let opening: Vec<Point> = points
        .choose_multiple(&mut ChaCha8Rng::seed_from_u64(seed), 6)
        .copied()
        .collect();
    let mut engine = Engine::default();
    let next = |board: &Board| {
        let best = engine
            .search(
                board,
                &Limits {
                    nodes: Some(500),
                    ..Limits::default()
                },
            )
            .unwrap()
            .best();
        let mut next = board.clone();
        next.play(best).unwrap().is_none().then_some(next)
    };
    std::iter::successors(Board::with_moves(Size::STANDARD, rule, &opening).ok(), next).collect()
}

/// Plays for the side to move, even past a five or a foul.
pub fn play_on(board: &mut Board, point: Point) {
    board.place(point, Content::Stone(board.to_move())).unwrap();
    board.set_to_move(!board.to_move());
}

/// A file or folder of other people's test data, which is not part of the repository. It is looked
/// for beside it, or in `AINTHU_TEST_DATA`. Says so aloud when it is absent.
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let folder = std::env::var_os("AINTHU_TEST_DATA")
        .unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared/data").into());
    let path = Some(PathBuf::from(folder).join(name)).filter(|path| path.exists());
    if path.is_none() {
        // Written directly, since the test harness hides `eprintln!`.
        writeln!(
            std::io::stderr(),
            "SKIPPED: the test data {name} is absent; set AINTHU_TEST_DATA"
        )
        .unwrap();
    }
    path
}

/// The positions of a JSON-lines file of renju test data, each with its line.
pub fn published_positions(name: &str) -> Option<Vec<(Board, serde_json::Value)>> {
    let text = std::fs::read_to_string(shared_data(name)?).unwrap();
    assert!(!text.is_empty());
    let position = |line| {
        let json: serde_json::Value = serde_json::from_str(line).unwrap();
        let mut board = Board::new(json["size"].to_string().parse().unwrap(), Rule::Renju);
        for colour in Colour::BOTH {
            json_points(&json[colour.to_string()])
                .into_iter()
                .for_each(|point| board.place(point, Content::Stone(colour)).unwrap());
        }
        board.set_to_move(if json["to_move"] == "white" {
            Colour::White
        } else {
            Colour::Black
        });
        (board, json)
    };
    Some(text.lines().map(position).collect())
}

pub fn json_points(json: &serde_json::Value) -> Vec<Point> {
    serde_json::from_value::<Vec<[u8; 2]>>(json.clone())
        .unwrap()
        .into_iter()
        .map(|[x, y]| Point::new(x, y))
        .collect()
}
