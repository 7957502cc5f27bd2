//! The verifier against one that is too plain to be wrong, on true proofs and on damaged ones.

use std::collections::BTreeMap;

use proptest::prelude::*;
use rand::{
    Rng,
    seq::{IteratorRandom, SliceRandom},
};
use rand_chacha::ChaCha8Rng;

use super::{
    Proof, ProofError, Step, StepId, effort::Effort, oriented::OrientedStep, verify::Verifier,
};
use crate::{
    Engine, Limits, Stop, WinKind,
    rules::{Board, Colour, Content, Point, Rule, Size, parse_points},
    support::jobs,
    testing::{boards, cases},
};

/// Whether the proof wins, by playing out every game and sharing nothing.
fn holds_naively(proof: &Proof) -> bool {
    fn attack(board: &Board, oriented: OrientedStep, winner: Colour) -> bool {
        let mut next = board.clone();
        match oriented.play().map(|point| next.play(point)) {
            Some(Ok(None)) => defend(&next, oriented, winner),
            Some(Ok(Some(end))) => end.winner() == Some(winner),
            _ => false,
        }
    }
    fn defend(board: &Board, oriented: OrientedStep, winner: Colour) -> bool {
        let fives = Vec::from_iter(
            board
                .empty_points()
                .filter(|&it| board.makes_five(it, winner)),
        );
        board.empty_points().all(|reply| {
            let mut next = board.clone();
            match next.play(reply).unwrap() {
                Some(end) => end.winner() == Some(winner),
                None if fives
                    .iter()
                    .any(|&it| it != reply && next.makes_five(it, winner)) =>
                {
                    true
                }
                None => oriented
                    .answer(reply)
                    .is_some_and(|then| attack(&next, then, winner)),
            }
        })
    }
    let Ok(board) = proof.well_formed().and(proof.board()) else {
        return false;
    };
    if board.outcome().is_some() {
        false
    } else if board.to_move() == proof.winner {
        attack(&board, proof.first_step(), proof.winner)
    } else {
        defend(&board, proof.first_step(), proof.winner)
    }
}

/// Changes one thing of those that the format holds.
fn damage(proof: &mut Proof, rng: &mut ChaCha8Rng) {
    let cell = proof
        .board()
        .ok()
        .and_then(|it| it.empty_points().choose(rng));
    let cell = cell.unwrap_or(Point::new(0, 0));
    let id = rng.random_range(0..proof.steps.len());
    let earlier = rng.random_range(0..id.max(1)) as StepId;
    let step = &mut proof.steps[id];
    let mut replies = BTreeMap::from(step.replies.clone());
    let listed = replies.keys().copied().choose(rng).unwrap_or(cell);
    let (winners, losers) = match proof.winner {
        Colour::Black => (&mut proof.black, &mut proof.white),
        Colour::White => (&mut proof.white, &mut proof.black),
    };
    match rng.random_range(0..16) {
        0 => step.play = Some(cell),
        1 => step.play = None,
        2 => _ = replies.remove(&listed),
        3 => _ = replies.insert(listed, earlier),
        4 => _ = replies.insert(cell, earlier),
        5 => step.otherwise = None,
        6 => step.otherwise = Some(earlier),
        7 => {
            replies.clear();
            *step = Step::default();
            step.mirror = Some((rng.random_range(0..9), earlier));
        }
        8 => _ = winners.pop(),
        9 => proof.rule = Rule::ALL.into_iter().choose(rng).unwrap(),
        10 => proof.to_move = !proof.to_move,
        // This is what the zones are about, and many proofs survive it.
        _ => losers.push(cell),
    }
    proof.steps[id].replies = replies.into();
}

fn full_proof(board: &Board, nodes: u64) -> Option<Proof> {
    let limits = Limits::default().with_nodes(nodes);
    let solution = Engine::default().prove(board, &limits, WinKind::Full);
    solution.unwrap().proof
}

/// Tries every game, with no passes. Returns whether `winner` wins them all, and a step for the
/// best attempt, which is the last in `steps`.
fn search_exhaustively(board: &Board, winner: Colour, steps: &mut Vec<Step>) -> bool {
    let mut step = Step::default();
    let mut wins = false;
    let attacks: Vec<Option<Point>> = if board.outcome().is_some() {
        Vec::new()
    } else if board.to_move() == winner {
        board.empty_points().map(Some).collect()
    } else {
        vec![None]
    };
    for play in attacks {
        let mut after = board.clone();
        let mut replies = BTreeMap::new();
        wins = match play.and_then(|point| after.play(point).unwrap()) {
            Some(end) => end.winner() == Some(winner),
            None => {
                let mut all = true;
                for reply in after.empty_points() {
                    let mut next = after.clone();
                    all &= match next.play(reply).unwrap() {
                        Some(end) => end.winner() == Some(winner),
                        None => {
                            let wins = search_exhaustively(&next, winner, steps);
                            replies.insert(reply, steps.len() as StepId - 1);
                            wins
                        }
                    };
                }
                all
            }
        };
        step = Step {
            play,
            replies: replies.into(),
            ..Step::default()
        };
        if wins {
            break;
        }
    }
    steps.push(step);
    wins
}

/// Random stones on all but `empty` cells, with no five where that can be helped.
fn nearly_full(rule: Rule, empty: usize, rng: &mut ChaCha8Rng) -> Board {
    let size = Size::new(rng.random_range(5..8), rng.random_range(5..7)).unwrap();
    let favourite = Colour::BOTH[rng.random_range(0..2)];
    let mut board = Board::new(size, rule);
    for point in size.points().choose_multiple(rng, size.area() - empty) {
        let colour = if rng.random_bool(0.7) {
            favourite
        } else {
            !favourite
        };
        let colour = if board.makes_five(point, colour) {
            !colour
        } else {
            colour
        };
        board.place(point, Content::Stone(colour)).unwrap();
    }
    let [black, white] = Colour::BOTH.map(|colour| Vec::from_iter(board.stones(colour)));
    Board::with_stones(
        size,
        rule,
        &black,
        &white,
        Colour::BOTH[rng.random_range(0..2)],
    )
    .unwrap()
}

#[test]
fn on_full_and_nearly_full_boards_it_accepts_just_the_wins_of_an_exhaustive_search() {
    let mut verdicts = [0; 2];
    for seed in 0..3000 {
        let rule = Rule::ALL[seed % Rule::ALL.len()];
        let board = nearly_full(rule, seed % 6, &mut jobs::rng(seed as u64, 0));
        for winner in Colour::BOTH {
            let mut steps = Vec::new();
            let wins = search_exhaustively(&board, winner, &mut steps);
            let proof = Proof::new(&board, winner, steps);
            assert_eq!(proof.verify().is_ok(), wins, "{}", proof.to_json());
            verdicts[usize::from(wins)] += 1;
        }
    }
    assert!(verdicts.iter().all(|&count| count > 500), "{verdicts:?}");
}

#[test]
fn a_check_that_is_stopped_says_nothing_of_the_proof() {
    let proof = Proof::from_json(include_str!("../../tests/samples/proof-v1.json")).unwrap();
    assert_eq!(
        proof.verify_until(&Stop::when(|| true)),
        Err(ProofError::Stopped)
    );
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn it_accepts_exactly_what_playing_out_every_game_does(board in boards(&[(7, 7), (8, 6)], true), seed: u64) {
        let is_alive = |&point: &Point| board.at(point) != Content::Wall;
        let proof = board.moves().iter().all(is_alive).then(|| full_proof(&board, 20_000)).flatten();
        if let Some(proof) = proof.filter(|proof| proof.steps.len() < 100) {
            prop_assert!(proof.verify().is_ok() && holds_naively(&proof));
            for attempt in 0..20 {
                let mut damaged = proof.clone();
                let mut rng = jobs::rng(seed, attempt);
                (0..=attempt % 3).for_each(|_| damage(&mut damaged, &mut rng));
                prop_assert_eq!(damaged.verify().is_ok(), holds_naively(&damaged), "{}", damaged.to_json());
            }
        }
    }
}

#[test]
fn sparing_replies_never_changes_the_verdict_on_a_proof_with_quiet_moves() {
    let moves = parse_points("h7 a8 h9 o8").unwrap();
    let board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap();
    let (proof, mut verdicts) = (full_proof(&board, 50_000_000).unwrap(), [0; 2]);
    assert!(proof.wide_steps().contains(&true));
    let [spared, whole] = [true, false].map(|it| {
        proof
            .check_sparing(it, &Stop::default(), &|_| ())
            .unwrap()
            .positions
    });
    assert!(spared < whole / 2, "{spared} of {whole}");
    for seed in 0..24 {
        let mut damaged = proof.clone();
        damage(&mut damaged, &mut jobs::rng(seed, 0));
        let [spared, whole] =
            [true, false].map(|it| damaged.check_sparing(it, &Stop::default(), &|_| ()).is_ok());
        assert_eq!(spared, whole, "seed {seed}");
        verdicts[usize::from(whole)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 0), "{verdicts:?}");
}

/// Each further stone that a zone lets through is one that the whole check would not notice.
#[test]
fn stones_far_from_the_play_are_noticed_once_they_could_make_a_four() {
    let moves = parse_points("h8 a1 i8 o1 h9 a15").unwrap();
    let board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap();
    let mut proof = full_proof(&board, 5_000_000).unwrap();
    for (stone, holds) in [("c1", true), ("e1", false)] {
        proof.white.push(stone.parse().unwrap());
        assert_eq!(
            proof
                .check_sparing(false, &Stop::default(), &|_| ())
                .is_ok(),
            holds,
            "{stone}"
        );
        assert_eq!(proof.verify().is_ok(), holds, "{stone}");
    }
}

/// The cells that the verifier would spare, if the loser had one more move before the proof begins.
fn idle_cells(proof: &Proof) -> Vec<Point> {
    let stop = Stop::default();
    let verifier = Verifier::new(proof, true, Effort::new(proof, &stop, &|_| ()));
    let mut board = proof.board().unwrap();
    board.set_to_move(!proof.winner);
    let zone = verifier
        .after_pass(&board, proof.well_formed().unwrap(), 0)
        .ok();
    let is_idle = |&it: &Point| zone.as_ref().is_some_and(|zone| zone.is_idle(it));
    board.empty_points().filter(is_idle).collect()
}

fn holds_against(proof: &Proof, stone: Point) -> bool {
    let mut changed = proof.clone();
    [&mut changed.black, &mut changed.white][(!proof.winner).index()].push(stone);
    changed
        .check_sparing(false, &Stop::default(), &|_| ())
        .is_ok()
}

#[test]
fn every_stone_that_would_be_spared_loses_when_all_is_played_out() {
    for rule in Rule::ALL {
        let (mut spared, size) = (0, Size::new(9, 8).unwrap());
        for seed in 0..150 {
            let mut rng = jobs::rng(seed, 0);
            let mut stones = size.points().choose_multiple(&mut rng, 18);
            stones.shuffle(&mut rng);
            let (black, white) = stones.split_at(rng.random_range(7..13));
            let mover = Colour::BOTH[usize::from(black.len() < white.len())];
            let board = Board::with_stones(size, rule, black, white, mover).unwrap();
            let limits = Limits::default().with_nodes(2000);
            let solved = Engine::default().prove(&board, &limits, WinKind::Vct);
            let proof = solved.ok().and_then(|it| it.proof);
            let Some(proof) = proof.filter(|it| it.winner == mover && it.steps.len() < 40) else {
                continue;
            };
            for stone in idle_cells(&proof) {
                assert!(holds_against(&proof, stone), "{stone} {}", proof.to_json());
                spared += 1;
            }
        }
        assert!(spared > 500, "{rule}: {spared}");
    }
}

#[test]
fn a_stone_that_shuts_a_five_or_changes_a_foul_is_not_spared() {
    use {Colour::*, Rule::*};
    for (rule, black, white, winner, attack, stone) in [
        (Caro, "h8 i8 j8 k8", "g8", Black, "l8", "m8"),
        // It lifts the foul at j10, which made the diagonal three false.
        (
            Renju,
            "e8 f8 g8 h9 h10 g7 i9 j11 j12 j13",
            "e5 j14",
            Black,
            "h8",
            "j9",
        ),
        // It makes the block at h8 a four and a three.
        (Renju, "f8 g8 h6 h7 m13", "i9 j10 k11", White, "l12", "e8"),
    ] {
        let [black, white] = [black, white].map(|it| parse_points(it).unwrap());
        let board = Board::with_stones(Size::STANDARD, rule, &black, &white, winner).unwrap();
        let step = Step {
            play: attack.parse().ok(),
            ..Step::default()
        };
        let (proof, stone) = (
            Proof::new(&board, winner, vec![step]),
            stone.parse().unwrap(),
        );
        assert!(
            proof.verify().is_ok() && !holds_against(&proof, stone),
            "{stone}"
        );
        assert!(!idle_cells(&proof).contains(&stone), "{stone}");
    }
}

#[test]
#[cfg(feature = "cli")]
fn every_damaged_mirror_is_refused() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/tests/samples/proof-v2.json.gz"
    );
    let proof = Proof::read(path.as_ref()).unwrap().unwrap();
    let id = proof
        .steps
        .iter()
        .rposition(|step| step.mirror.is_some())
        .unwrap();
    let (symmetry, next) = proof.steps[id].mirror.unwrap();
    let verdict = |change: &dyn Fn(&mut Proof)| {
        let mut damaged = proof.clone();
        change(&mut damaged);
        damaged.verify().unwrap_err()
    };
    let unmirrored = verdict(&|it| it.steps[id].mirror = Some((0, next)));
    assert!(matches!(unmirrored, ProofError::Refuted { .. }));
    let says = |cause: &str, change: &dyn Fn(&mut Proof)| {
        let error = verdict(change).to_string();
        assert!(error.contains(cause), "{error}");
    };
    says("symmetry", &|it| it.steps[id].mirror = Some((8, next)));
    says("cycle", &|it| {
        it.steps[id].mirror = Some((symmetry, id as StepId))
    });
    says("nothing else", &|it| it.steps[id].otherwise = Some(next));
    says("nothing else", &|it| {
        it.steps[id].play = Some(Point::new(0, 0))
    });
    says("version 1", &|it| it.version = 1);
    says("off the board", &|it| {
        it.steps[next as usize].play = Some(Point::new(200, 0))
    });
    says("mirror of a mirror", &|it| {
        let mirror = Some((1, id as StepId));
        it.steps.push(Step {
            mirror,
            ..Step::default()
        });
    });
}
