//! Every claim of the solver goes to the verifier. The ignored tests give the manual's figures.

use std::time::Duration;

use proptest::prelude::*;
use rayon::prelude::*;

use crate::{
    engine::{Engine, Options},
    proof::Proof,
    rules::{Board, Colour, Content, Outcome, Rule, Size},
    search::Limits,
    solver::{Solution, Verdict, WinKind},
    testing::{boards, cases, found_in, own_game, published_positions},
};

fn nodes(nodes: u64) -> Limits {
    Limits {
        nodes: Some(nodes),
        ..Limits::default()
    }
}

fn all_alive(board: &Board) -> bool {
    board
        .moves()
        .iter()
        .all(|&point| board.at(point) != Content::Wall)
}

/// Solves, and checks the proof and the line of any win or loss.
fn checked(engine: &mut Engine, board: &Board, limits: &Limits, kind: WinKind) -> Verdict {
    let Solution {
        verdict,
        line,
        proof,
        ..
    } = engine.prove(board, limits, kind).unwrap();
    assert_eq!(
        proof.is_some(),
        matches!(verdict, Verdict::Win | Verdict::Loss),
        "{board:?}"
    );
    if let Some(proof) = proof {
        Proof::from_json(&proof.to_json())
            .unwrap()
            .verify()
            .unwrap_or_else(|error| panic!("{error:#}\n{}", proof.to_json()));
        let mut end = board.clone();
        let outcome = line.iter().fold(None, |_, &point| end.play(point).unwrap());
        let is_foul = |point| end.foul(point, Colour::Black).is_some();
        let forces_foul = end
            .empty_points()
            .any(|point| end.makes_five(point, Colour::White) && is_foul(point));
        assert!(
            outcome == Some(Outcome::Five(proof.winner)) || forces_foul,
            "{line:?} {}",
            proof.to_json()
        );
    }
    verdict
}

/// Whether the side to move wins by fours, by the plain rules and brute force.
fn naive_vcf(board: &Board) -> bool {
    let us = board.to_move();
    let has_five = |board: &Board, colour| {
        board
            .empty_points()
            .any(|point| board.makes_five(point, colour))
    };
    let after = |board: &Board, point| {
        let mut next = board.clone();
        next.play(point).unwrap().is_none().then_some(next)
    };
    let mut fours = board
        .empty_points()
        .filter_map(|point| after(board, point))
        .filter(|next| has_five(next, us) && !has_five(next, !us));
    // With no five of its own, a reply ends the game only by a foul or by filling the board.
    let wins = |four: Board| {
        four.empty_points().all(|reply| {
            after(&four, reply).map_or(four.foul(reply, !us).is_some(), |next| naive_vcf(&next))
        })
    };
    has_five(board, us) || fours.any(wins)
}

proptest! {
    #![proptest_config(cases(400))]

    #[test]
    fn a_win_by_fours_is_found_exactly_when_there_is_one(board in boards(&[(7, 7), (6, 8)], false).prop_filter("a proof has no dead cells", all_alive)) {
        let verdict = checked(&mut Engine::default(), &board, &nodes(50_000), WinKind::Vcf);
        prop_assert_ne!(verdict, Verdict::Unknown);
        prop_assert_eq!(verdict == Verdict::Win, naive_vcf(&board));
    }

    #[test]
    fn every_claim_about_a_crowded_board_verifies(board in boards(&[(9, 9), (15, 15)], true).prop_filter("a proof has no dead cells", all_alive), threads in 1..=2usize) {
        checked(&mut Engine::new(Options { threads, ..Options::default() }), &board, &nodes(3000), WinKind::Vct);
    }
}

proptest! {
    #![proptest_config(cases(60))]

    #[test]
    fn each_move_is_settled_as_brute_force_has_it(board in boards(&[(7, 7), (6, 8)], false).prop_filter("a proof has no dead cells", all_alive)) {
        let settled = Engine::default().settle_each(&board, &nodes(2_000_000), WinKind::Vcf).unwrap();
        let is_legal = |&point: &_| board.foul(point, board.to_move()).is_none();
        prop_assert_eq!(settled.len(), board.empty_points().filter(is_legal).count());
        prop_assert_eq!(settled.iter().any(|it| it.1 == Verdict::Win), naive_vcf(&board));
        for (point, verdict) in settled {
            let mut after = board.clone();
            let is_over = after.play(point).unwrap().is_some();
            prop_assert_ne!(verdict, Verdict::Unknown);
            prop_assert_eq!(verdict == Verdict::Loss, !is_over && naive_vcf(&after));
        }
    }

}

#[test]
fn a_table_far_too_small_for_the_proof_only_slows_it() {
    let board = Board::with_moves(
        Size::STANDARD,
        Rule::Renju,
        &crate::rules::parse_points("h8 a1 i8 o1 h9 a15").unwrap(),
    )
    .unwrap();
    let mut engine = Engine::new(Options {
        hash_size: Some(1),
        ..Options::default()
    });
    assert_eq!(
        checked(&mut engine, &board, &Limits::default(), WinKind::Vct),
        Verdict::Win
    );
}

/// Solves positions from the last moves of the engine's own games. Returns the wins and the losses.
fn solve_own_games(rule: Rule, games: u64) -> [usize; 2] {
    const POSITIONS_A_GAME: usize = 10;
    let one_game = |engine: &mut Engine, seed| {
        let line = own_game(rule, seed);
        // Three apart, so that both sides have the move.
        let late = line
            .iter()
            .rev()
            .skip(3)
            .step_by(3)
            .chain(&line)
            .take(POSITIONS_A_GAME);
        late.map(|board| checked(engine, board, &nodes(20_000), WinKind::Vct))
            .collect::<Vec<_>>()
    };
    let verdicts: Vec<Verdict> = (0..games)
        .into_par_iter()
        .map_init(Engine::default, one_game)
        .flatten()
        .collect();
    let counts = [Verdict::Win, Verdict::Loss].map(|wanted| {
        verdicts
            .iter()
            .filter(|&&verdict| verdict == wanted)
            .count()
    });
    println!(
        "{rule}: {} positions, {} wins and {} losses, all verified",
        verdicts.len(),
        counts[0],
        counts[1]
    );
    counts
}

#[test]
fn claims_about_the_engine_s_own_games_verify() {
    assert!(
        Rule::ALL
            .iter()
            .all(|&rule| solve_own_games(rule, 4).iter().all(|&count| count > 0))
    );
}

#[test]
#[ignore = "takes minutes"]
fn figures_for_the_engine_s_own_games() {
    assert!(
        Rule::ALL
            .iter()
            .all(|&rule| solve_own_games(rule, 105)[0] > 0)
    );
}

#[test]
fn each_move_that_is_settled_has_a_proof() {
    let mut engine = Engine::default();
    for (ours, theirs) in [(Verdict::Win, Verdict::Loss), (Verdict::Loss, Verdict::Win)] {
        let after_settled_move = |board: Board| {
            let settled = engine
                .settle_each(&board, &nodes(5000), WinKind::Vct)
                .unwrap();
            settled
                .iter()
                .filter(|it| it.1 == ours)
                .find_map(|&(point, _)| {
                    let mut after = board.clone();
                    after.play(point).unwrap().is_none().then_some(after)
                })
        };
        let boards = boards(&[(9, 9)], true).prop_filter("a proof has no dead cells", all_alive);
        for after in found_in(boards, 25, after_settled_move) {
            assert_eq!(
                checked(&mut engine, &after, &nodes(5_000_000), WinKind::Vct),
                theirs
            );
        }
    }
}

/// Published wins that are not. In the first, black faces an open four and has no five. In the
/// second a complete search finds no win by threats, and both this engine and Rapfi prefer white.
const WRONG_ANSWERS: [&str; 2] = ["lfz084-black-wins-2", "lfz084-shin-zukou-40"];

/// Returns how many of the published answers of a kind are confirmed, and how many there are.
fn solve_puzzles(kind: WinKind, limits: &Limits) -> Option<(usize, usize)> {
    let mut puzzles = published_positions("puzzles.jsonl")?;
    puzzles.retain(|(_, json)| json["kind"] == serde_json::json!(kind));
    let confirms = |(board, json): &&(Board, serde_json::Value)| {
        let verdict = checked(&mut Engine::default(), board, limits, kind);
        let confirmed = verdict != Verdict::Unknown && json["win"] == (verdict == Verdict::Win);
        if !confirmed {
            println!("{} is {verdict:?}", json["id"]);
            assert!(
                verdict == Verdict::Unknown || WRONG_ANSWERS.iter().any(|id| json["id"] == *id)
            );
        }
        confirmed
    };
    assert!(puzzles.len() > 200);
    Some((
        puzzles.par_iter().with_max_len(1).filter(confirms).count(),
        puzzles.len(),
    ))
}

#[test]
fn the_published_puzzles_are_never_contradicted() {
    for (kind, percent) in [(WinKind::Vcf, 90), (WinKind::Vct, 25)] {
        let Some((confirmed, all)) = solve_puzzles(kind, &nodes(10_000)) else {
            return;
        };
        assert!(
            100 * confirmed >= percent * all,
            "{kind:?}: {confirmed} of {all}"
        );
    }
}

#[test]
#[ignore = "timed, and takes minutes"]
fn figures_for_the_published_puzzles() {
    for (kind, seconds) in [(WinKind::Vcf, 1), (WinKind::Vct, 10)] {
        let limits = Limits::default().with_time(Duration::from_secs(seconds));
        let Some((confirmed, all)) = solve_puzzles(kind, &limits) else {
            return;
        };
        println!("{kind:?} at {seconds} s each: {confirmed} of {all}, all verified");
    }
}
