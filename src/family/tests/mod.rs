//! The rules against their naive twins, and the solver against plain minimax.

mod naive;
mod sparring;

use clap::Parser;
use naive::Naive;
use proptest::prelude::*;
use rand::{Rng, seq::SliceRandom};

use super::{Contest, Flags, Record, bounded::bounded, games};
use crate::{
    engine::Options,
    render::sheet::Symbol,
    rules::Colour,
    search::{Limits, Verdict, WinKind},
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
fn start(title: &str) -> Record {
    #[derive(Parser)]
    struct Typed {
        #[command(flatten)]
        flags: Flags,
    }
    Record::new(
        title.split(' ').next().unwrap(),
        &Typed::parse_from(title.split(' ')).flags,
    )
    .unwrap()
}

/// Plays one of `moves` at random. So that games run long, it is seldom one that ends them.
fn wander(contest: &mut dyn Contest, mut moves: Vec<String>, rng: &mut impl Rng) -> String {
    moves.shuffle(rng);
    let mut goes_on = |text: &&String| {
        contest.play(text).unwrap();
        let goes_on = contest.outcome().is_none();
        contest.undo();
        goes_on
    };
    let text = moves
        .iter()
        .filter(|_| rng.random_bool(0.995))
        .find(&mut goes_on)
        .unwrap_or(&moves[0]);
    contest.play(text).unwrap()
}

fn status(contest: &dyn Contest) -> Option<&'static str> {
    contest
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
    let (mut contest, mut naive, mut rng) =
        (start(title).contest, Naive::new(title), jobs::rng(seed, 0));
    let (mut ever_legal, length) = (Vec::new(), rng.random_range(0..800));
    for ply in 0.. {
        assert_eq!(status(&*contest), naive.result, "{title}");
        let sheet = contest.sheet(None);
        let stones = sheet
            .squares
            .iter()
            .filter(|square| matches!(square.symbol, Symbol::Stone(_)));
        assert_eq!(stones.count(), naive.cells.len(), "{title}");
        assert_eq!(
            contest.points().unwrap_or_default(),
            [0, 1].map(|player| naive.scored[player].len() as u32)
        );
        if naive.result.is_some() {
            break;
        }
        assert_eq!(contest.mover().index(), naive.mover(), "{title}");
        let mut legal: Vec<String> = naive.legal().into_keys().collect();
        if let Some(mut listed) = contest.legal() {
            listed.sort();
            assert_eq!(listed, legal, "{title}");
        }
        ever_legal.retain(|text| !legal.contains(text));
        assert!(
            ever_legal
                .iter()
                .rev()
                .take(40)
                .all(|text: &String| contest.play(text).is_err()),
            "{title}"
        );
        ever_legal.extend(legal.iter().cloned());
        // On the largest boards, stones must be crowded to meet.
        legal.truncate(if legal.len() > 200 { 30 } else { 200 });
        let text = if ply < length {
            wander(&mut *contest, legal, &mut rng)
        } else {
            contest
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

/// What a position is worth to `us` within `depth` moves: 1000 less the moves to a win, the opposite for a loss, or 0.
/// Clears `is_whole` if any line runs past that depth.
fn minimax(contest: &mut dyn Contest, us: Colour, depth: usize, is_whole: &mut bool) -> i32 {
    if let Some(outcome) = contest.outcome() {
        return outcome
            .winner
            .map_or(0, |winner| if winner == us { 1000 } else { -1000 });
    }
    if depth == 0 {
        *is_whole = false;
        return 0;
    }
    let is_ours = contest.mover() == us;
    let worths = contest
        .legal()
        .unwrap()
        .into_iter()
        .map(|text| worth_of(contest, &text, us, depth, is_whole));
    if is_ours {
        worths.max().unwrap()
    } else {
        worths.min().unwrap()
    }
}

fn worth_of(
    contest: &mut dyn Contest,
    text: &str,
    us: Colour,
    depth: usize,
    is_whole: &mut bool,
) -> i32 {
    contest.play(text).unwrap();
    let worth = minimax(contest, us, depth - 1, is_whole);
    contest.undo();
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
fn compare_solvers(mut contest: Box<dyn Contest>, seed: u64) {
    let (contest, mut rng, mut played) = (&mut *contest, jobs::rng(seed, 1), 0);
    while contest.outcome().is_none() {
        let legal = contest.legal().unwrap();
        wander(contest, legal, &mut rng);
        played += 1;
    }
    (0..rng.random_range(1..=9).min(played)).for_each(|_| contest.undo());
    let (us, width, mut is_whole) = (contest.mover(), contest.legal().unwrap().len(), true);
    let depth = if width <= 7 {
        7
    } else {
        60_000usize.ilog(width) as usize
    };
    let expected = minimax(contest, us, depth, &mut is_whole);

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
    let solved = contest.solve(&options, &limits, WinKind::Vct).unwrap();
    if is_whole || expected != 0 {
        assert_eq!(as_worth(solved.verdict, solved.distance), Some(expected));
        assert_eq!(
            worth_of(contest, &solved.line[0], us, depth, &mut true),
            expected
        );
    } else {
        assert!(solved.distance.is_none_or(|moves| moves > depth));
    }
    if is_whole && width <= 7 {
        let analysis = contest.analyze(&options, &limits).unwrap();
        assert!(!analysis.is_exact || analysis.lines.len() == width);
        for one in analysis.lines.iter().filter(|_| analysis.is_exact) {
            assert_eq!(
                as_worth(one.verdict, one.distance),
                Some(worth_of(contest, &one.line[0], us, depth, &mut true))
            );
            assert!(one.distance.is_none_or(|moves| moves == one.line.len()));
        }
    }
}

proptest! {
    #![proptest_config(cases(4))]

    #[test]
    fn the_rules_equal_their_naive_twins(seed: u64) {
        VARIANTS.iter().for_each(|title| _ = compare_rules(title, seed));
    }
}

proptest! {
    #![proptest_config(cases(12))]

    #[test]
    fn the_solver_equals_minimax(seed: u64) {
        for title in VARIANTS.iter().filter(|title| !["infinite", "connect6", "falling"].contains(title)) {
            println!("{title}");
            compare_solvers(start(title).contest, seed);
        }
        (0..6).for_each(|i| compare_solvers(bounded(games::Connect6::new(7, 6)).unwrap(), seed ^ i));
    }
}
