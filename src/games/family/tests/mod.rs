//! The rules against their naive twins, and the solver against plain minimax.

mod naive;
mod sparring;

use naive::Naive;
use proptest::prelude::*;
use rand::{Rng, seq::SliceRandom};

use super::{bounded::bounded, games};
use crate::{
    engine::Options,
    games::game::{Game, Playable},
    rules::Colour,
    search::Limits,
    solver::{Verdict, WinKind},
    study::{record::Variant, render::Symbol},
    support::jobs,
    testing::cases,
};

const VARIANTS: &[&str] = &[
    "infinite",
    "tictactoe",
    "mnk --size 5x4 --row 4",
    "mnk --size 12x1 --row 3",
    "mnk --size 4x4 --row 3 --misere",
    "mnk --size 5x3 --row 4 --wrap",
    "mnk --size 2x6 --row 3 --wrap",
    "mnk --size 4x4 --row 4 --wrap --misere",
    "connect4",
    "connect6",
    "cube --size 3",
    "cube --size 3 --misere",
    "cube --size 4",
    "cube --size 5",
    "falling",
    "falling8",
    "falling8 --misere",
    "linetris",
    "linetris --misere",
    "circular",
    "circular-linetris",
    "crazy",
    "silverman",
    "silverman-hard",
    "gobang",
    "gobang --stones 30",
];

/// A game from its name and flags, as they would be typed.
fn start(title: &str) -> Game {
    let value = |flag: &str| title.split(' ').skip_while(|word| *word != flag).nth(1);
    let number = |flag| value(flag).map(|text| text.parse().unwrap());
    let variant = Variant {
        size: value("--size").map(String::from),
        row: number("--row"),
        wrap: title.contains("--wrap"),
        misere: title.contains("--misere"),
        stones: number("--stones"),
    };
    super::start(title.split(' ').next().unwrap(), &variant).unwrap()
}

/// Plays one of `moves` at random. So that games run long, it is seldom one that ends them.
fn wander(position: &mut dyn Playable, mut moves: Vec<String>, rng: &mut impl Rng) -> String {
    moves.shuffle(rng);
    let mut goes_on = |text: &&String| {
        position.play(text).unwrap();
        let goes_on = position.outcome().is_none();
        position.undo();
        goes_on
    };
    let text = moves
        .iter()
        .filter(|_| rng.random_bool(0.995))
        .find(&mut goes_on)
        .unwrap_or(&moves[0]);
    position.play(text).unwrap()
}

fn status(position: &dyn Playable) -> Option<&'static str> {
    position
        .outcome()
        .map(|outcome| outcome.winner.map_or("draw", Colour::seat))
}

#[test]
fn every_game_is_tested() {
    assert!(games::ALL.iter().all(|entry| {
        VARIANTS
            .iter()
            .any(|title| title.split(' ').next() == Some(entry.name))
    }));
}

/// Plays one game by both sets of rules, and returns the naive one's end.
fn compare_rules(title: &'static str, seed: u64) -> Naive {
    let mut position = start(title).position;
    let mut naive = Naive::new(title);
    let mut rng = jobs::rng(seed, 0);
    let mut ever_legal = Vec::new();
    let length = rng.random_range(0..800);
    for ply in 0.. {
        assert_eq!(status(&*position), naive.result, "{title}");
        let diagram = position.diagram(None);
        let stones = diagram
            .squares
            .iter()
            .filter(|square| matches!(square.symbol, Symbol::Stone(_)));
        assert_eq!(stones.count(), naive.cells.len(), "{title}");
        assert_eq!(
            position.points().unwrap_or_default(),
            [0, 1].map(|player| naive.scored[player].len() as u32)
        );
        if naive.result.is_some() {
            break;
        }
        assert_eq!(position.mover().index(), naive.mover(), "{title}");
        let mut legal: Vec<String> = naive.legal().into_keys().collect();
        if let Some(mut listed) = position.legal() {
            listed.sort();
            assert_eq!(listed, legal, "{title}");
        }
        ever_legal.retain(|text| !legal.contains(text));
        assert!(
            ever_legal
                .iter()
                .rev()
                .take(40)
                .all(|text: &String| position.play(text).is_err()),
            "{title}"
        );
        ever_legal.extend(legal.iter().cloned());
        // On the largest boards, stones must be crowded to meet.
        legal.truncate(if legal.len() > 200 { 30 } else { 200 });
        let text = if ply < length {
            wander(&mut *position, legal, &mut rng)
        } else {
            position
                .play(&legal[rng.random_range(0..legal.len())])
                .unwrap()
        };
        naive.play(&text);
    }
    naive
}

#[test]
fn floors_vanish_and_points_are_scored_in_these_games() {
    for title in ["linetris", "circular-linetris"] {
        assert!(
            (0..8)
                .map(|seed| compare_rules(title, seed).shifts)
                .sum::<usize>()
                >= 8,
            "{title}"
        );
    }
    assert!((0..3).any(|seed| compare_rules("gobang --stones 30", seed).scored[0].len() > 3));
}

/// What a position is worth to `us` within `depth` moves: 1000 less the moves to a win, the
/// opposite for a loss, or 0. Clears `is_whole` if any line runs past that depth.
fn minimax(position: &mut dyn Playable, us: Colour, depth: usize, is_whole: &mut bool) -> i32 {
    if let Some(outcome) = position.outcome() {
        return outcome
            .winner
            .map_or(0, |winner| if winner == us { 1000 } else { -1000 });
    }
    if depth == 0 {
        *is_whole = false;
        return 0;
    }
    let is_ours = position.mover() == us;
    let worths = position
        .legal()
        .unwrap()
        .into_iter()
        .map(|text| worth_of(position, &text, us, depth, is_whole));
    if is_ours {
        worths.max().unwrap()
    } else {
        worths.min().unwrap()
    }
}

fn worth_of(
    position: &mut dyn Playable,
    text: &str,
    us: Colour,
    depth: usize,
    is_whole: &mut bool,
) -> i32 {
    position.play(text).unwrap();
    let worth = minimax(position, us, depth - 1, is_whole);
    position.undo();
    worth - worth.signum()
}

fn as_worth(verdict: Verdict, distance: Option<usize>) -> Option<i32> {
    match verdict {
        Verdict::Win => Some(1000 - distance? as i32),
        Verdict::Loss => Some(distance? as i32 - 1000),
        _ => (verdict == Verdict::Draw).then_some(0),
    }
}

/// Goes to the end of a random game and a few moves back, and asks both there.
fn compare_solvers(mut position: Box<dyn Playable>, seed: u64) {
    let position = &mut *position;
    let mut rng = jobs::rng(seed, 1);
    let mut played = 0;
    while position.outcome().is_none() {
        let legal = position.legal().unwrap();
        wander(position, legal, &mut rng);
        played += 1;
    }
    (0..rng.random_range(1..=9).min(played)).for_each(|_| position.undo());
    let us = position.mover();
    let width = position.legal().unwrap().len();
    let mut is_whole = true;
    let depth = if width <= 7 {
        7
    } else {
        60_000usize.ilog(width) as usize
    };
    let expected = minimax(position, us, depth, &mut is_whole);

    let options = Options {
        threads: 1 + seed as usize % 2,
        ..Options::default()
    };
    let limits = Limits {
        nodes: Some(if is_whole || expected != 0 {
            1_000_000
        } else {
            20_000
        }),
        analysis: true,
        ..Limits::default()
    };
    let solved = position.solve(&options, &limits, WinKind::Vct).unwrap();
    if is_whole || expected != 0 {
        assert_eq!(as_worth(solved.verdict, solved.distance), Some(expected));
        assert_eq!(
            worth_of(position, &solved.line[0], us, depth, &mut true),
            expected
        );
    } else {
        assert!(solved.distance.is_none_or(|moves| moves > depth));
    }
    if is_whole && width <= 7 {
        let analysis = position.analyze(&options, &limits, None).unwrap();
        assert!(!analysis.is_exact || analysis.lines.len() == width);
        for one in analysis.lines.iter().filter(|_| analysis.is_exact) {
            assert_eq!(
                as_worth(one.verdict, one.distance),
                Some(worth_of(position, &one.line[0], us, depth, &mut true))
            );
            assert!(one.distance.is_none_or(|moves| moves == one.line.len()));
        }
    }
}

proptest! {
    #![proptest_config(cases(2))]

    #[test]
    fn the_rules_equal_their_naive_twins(seed: u64) {
        VARIANTS.iter().for_each(|title| _ = compare_rules(title, seed));
    }
}

proptest! {
    #![proptest_config(cases(6))]

    #[test]
    fn the_solver_equals_minimax(seed: u64) {
        for title in VARIANTS.iter().filter(|title| !["infinite", "connect6", "falling"].contains(title)) {
            println!("{title}");
            compare_solvers(start(title).position, seed);
        }
        (0..6).for_each(|i| compare_solvers(bounded(games::Connect6::new(7, 6)).unwrap(), seed ^ i));
    }
}
