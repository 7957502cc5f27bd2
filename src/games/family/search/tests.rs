use proptest::prelude::*;
use rand::seq::IndexedRandom;

use super::*;
use crate::{
    games::family::{
        games::Connect6,
        parts::{Gravity, Grid, Parts, Ply, State},
        rules::Rules,
    },
    support::jobs,
    testing::cases,
};

/// Games that are large enough for threats to matter, each with the moves after which it can be
/// solved.
fn games() -> [(Box<dyn Rules>, usize); 5] {
    let rules = |sides, wraps, gravity| {
        Box::new(Parts::new(Grid::new(sides, 4, wraps), gravity, Goal::Make))
    };
    [
        (rules([5, 5, 1], false, Gravity::NONE), 8),
        (rules([5, 4, 1], true, Gravity::NONE), 4),
        (rules([6, 5, 1], false, Gravity::DOWN), 10),
        (rules([5, 5, 1], false, Gravity::ALL_ROUND), 7),
        (Box::new(Connect6::new(7, 6)), 26),
    ]
}

/// A position after some random moves, each a forced one where there is any.
fn position(rules: &dyn Rules, moves: usize, seed: u64) -> Option<State> {
    let mut state = rules.start();
    let mut rng = jobs::rng(seed, 0);
    for _ in 0..moves {
        let play = rules
            .forced(&state)
            .first()
            .copied()
            .unwrap_or(*rules.moves(&state).choose(&mut rng)?);
        rules.play(&mut state, play);
        state.outcome().is_none().then_some(())?;
    }
    Some(state)
}

/// Runs one search on tables of its own.
fn alone<T: Send>(
    rules: &dyn Rules,
    state: &State,
    threads: usize,
    nodes: u64,
    search: impl FnOnce(&mut FamilySearcher) -> T + Send,
) -> T {
    SearchRun::new(
        rules,
        state,
        &crate::Options::default().with_threads(threads),
        &Limits {
            nodes: Some(nodes),
            ..Limits::default()
        },
    )
    .unwrap()
    .run(Allowance::Share(1.0), search)
}

#[test]
fn a_win_by_threats_or_by_alpha_beta_is_one_for_the_exact_solver() {
    let mut wins = 0;
    for (rules, moves) in games() {
        for (seed, state) in (0..15)
            .flat_map(|seed| Some((seed, position(&*rules, moves + seed as usize % 3, seed)?)))
        {
            let rules = &*rules;
            let us = state.mover();
            let threads = 1 + seed as usize % 2;
            let exact = alone(rules, &state, 1, 5_000_000, |searcher| {
                searcher.value().map(|value| searcher.refine(value))
            })
            .unwrap();
            for attacker in [us, !us] {
                if let Some(value) = alone(rules, &state, threads, 40_000, |searcher| {
                    searcher.win_by_threats(attacker)
                }) {
                    assert!(
                        value.winner == exact.winner && value.by >= exact.by,
                        "{value:?} {exact:?}"
                    );
                    wins += 1;
                }
            }
            let score = alone(rules, &state, threads, 40_000, |searcher| {
                searcher.deepen(None, 1, true)
            })
            .0[0]
                .score;
            if score::is_decided(score) {
                assert_eq!(exact.winner, Some(if score > 0 { us } else { !us }));
                assert!(state.ply() + score::plies(score) as Ply >= exact.by);
            }
        }
    }
    assert!(wins >= 30, "{wins}");
}

#[test]
fn threads_find_the_same_values() {
    for (width, height, goal) in [(5, 5, Goal::Make), (5, 4, Goal::Avoid), (5, 4, Goal::Order)] {
        let rules: &dyn Rules = &Parts::new(Grid::flat(width, height, 4), Gravity::NONE, goal);
        let state = position(rules, 2, 2).unwrap();
        let [one, four] = [1, 4].map(|threads| {
            let (value, work) = alone(rules, &state, threads, 50_000_000, |searcher| {
                (
                    searcher.value().map(|value| searcher.refine(value)),
                    searcher.work,
                )
            });
            assert!(work > 20_000, "too small to be shared out: {work}");
            value.map(|value| (value.winner, value.by)).unwrap()
        });
        assert_eq!(one, four);
    }
}

#[test]
fn boards_have_their_known_lines_and_symmetries() {
    for (sides, row, wraps, lines, symmetries) in [
        ([3, 3, 1], 3, false, 8, 8),
        ([3, 3, 1], 3, true, 12, 12),
        ([4, 4, 1], 4, false, 10, 32),
        ([3; 3], 3, false, 49, 48),
        ([4; 3], 4, false, 76, 192),
        ([5; 3], 5, false, 109, 192),
    ] {
        let parts = Parts::new(Grid::new(sides, row, wraps), Gravity::NONE, Goal::Make);
        assert_eq!(
            (parts.grid.line_count(), parts.symmetries.len()),
            (lines, symmetries),
            "{sides:?}"
        );
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn a_symmetry_takes_lines_to_lines(width in 1..8usize, height in 1..8usize, is_square: bool, shorter in 0..3usize, wraps: bool) {
        let sides = [width, if is_square { width } else { height }, 1];
        let parts = Parts::new(Grid::new(sides, width.saturating_sub(shorter).max(1), wraps), Gravity::NONE, Goal::Make);
        let lines = |symmetry: &Vec<u32>| -> std::collections::BTreeSet<std::collections::BTreeSet<u32>> {
            (0..parts.grid.line_count() as u32).map(|line| parts.grid.line(line).iter().map(|&cell| symmetry[cell as usize]).collect()).collect()
        };
        prop_assert!(parts.symmetries.iter().all(|symmetry| lines(symmetry) == lines(&parts.symmetries[0])));
    }
}
