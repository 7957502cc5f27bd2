//! Matches against simple players.

use std::time::Duration;

use rand::{Rng, seq::SliceRandom};

use super::start;
use crate::{
    engine::Options,
    games::{
        family::{games::Connect6, rules::Rules},
        game::Game,
    },
    rules::Colour,
    search::{Clock, Limits},
    study::render::Symbol,
    support::jobs,
};

const OPEN_GAMES: [&str; 11] = [
    "infinite",
    "connect6",
    "cube --size 4",
    "cube --size 5",
    "falling",
    "falling8",
    "linetris",
    "circular",
    "circular-linetris",
    "falling8 --misere",
    "gobang",
];

/// The legal moves in a random order. On an endless board, those near the stones.
fn shuffled(game: &Game, rng: &mut impl Rng) -> Vec<String> {
    let near = |symbol| {
        game.position
            .diagram(None)
            .squares
            .into_iter()
            .filter(|square| square.symbol == symbol)
            .map(|square| square.name)
            .collect()
    };
    let mut moves: Vec<String> = match game.name {
        "infinite" => near(Symbol::Empty),
        "falling" => near(Symbol::Playable),
        _ => game.position.legal().unwrap(),
    };
    moves.shuffle(rng);
    moves
}

/// The result for `us`, or else the lead in points.
fn standing(game: &Game, us: Colour) -> i32 {
    let points = game.position.points().unwrap_or_default();
    match game.position.outcome() {
        Some(outcome) => outcome
            .winner
            .map_or(0, |winner| if winner == us { 100 } else { -100 }),
        None => points[us.index()] as i32 - points[(!us).index()] as i32,
    }
}

/// A random one of the moves that stand best after the opponent's best reply.
fn one_turn_ahead(game: &mut Game, rng: &mut impl Rng) -> String {
    let us = game.position.mover();
    let played = game.moves().len();
    let moves = shuffled(game, rng);
    if game.name == "connect6" {
        // Four stones are too many to try in turn, and the forced moves are the same thing.
        let rules: &dyn Rules = &Connect6::new(19, 19);
        let mut state = rules.start();
        for text in game.moves() {
            let play = rules.read(&state, text).unwrap();
            rules.play(&mut state, play);
        }
        return rules
            .forced(&state)
            .first()
            .map_or(moves[0].clone(), |&play| rules.write(play));
    }
    let mut best = (i32::MIN, &moves[0]);
    for text in &moves {
        game.play(text).unwrap();
        let mut worst = standing(game, us);
        if game.position.outcome().is_none() {
            worst = i32::MAX;
            for reply in shuffled(game, rng) {
                game.play(&reply).unwrap();
                worst = worst.min(standing(game, us));
                game.truncate(played + 1);
                if worst <= best.0 {
                    break;
                }
            }
        }
        game.truncate(played);
        best = if worst > best.0 { (worst, text) } else { best };
    }
    best.1.clone()
}

/// The engine's wins, losses and draws, as it takes each seat in turn.
fn spar(
    title: &str,
    looks_ahead: bool,
    games: u64,
    limits: impl Fn() -> Limits + Sync,
) -> [usize; 3] {
    let game = |number: u64| {
        let mut game = start(title);
        let mut rng = jobs::rng(1, number);
        let engine = Colour::after(number as usize);
        while game.position.outcome().is_none() {
            let text = match looks_ahead {
                _ if game.position.mover() == engine => game
                    .position
                    .analyze(&Options::default(), &limits(), None)
                    .unwrap()
                    .lines[0]
                    .line[0]
                    .clone(),
                true => one_turn_ahead(&mut game, &mut rng),
                false => shuffled(&game, &mut rng).swap_remove(0),
            };
            game.play(&text).unwrap();
        }
        standing(&game, engine).signum()
    };
    // Plain threads, since a pool's thread that waited for a search would take up another game
    // meanwhile.
    let results = std::sync::Mutex::new(Vec::new());
    let next = std::sync::atomic::AtomicU64::new(0);
    std::thread::scope(|scope| {
        for _ in 0..rayon::current_num_threads() {
            scope.spawn(|| {
                let numbers = std::iter::repeat_with(|| {
                    next.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
                });
                let own: Vec<i32> = numbers
                    .take_while(|&number| number < games)
                    .map(game)
                    .collect();
                results.lock().unwrap().extend(own);
            });
        }
    });
    let results = results.into_inner().unwrap();
    [1, -1, 0].map(|sign| results.iter().filter(|&&result| result == sign).count())
}

#[test]
fn a_short_search_beats_a_look_one_turn_ahead() {
    for title in OPEN_GAMES {
        let [wins, losses, _] = spar(title, true, 4, || Limits {
            nodes: Some(2000),
            ..Limits::default()
        });
        assert!(
            wins >= 3 && losses == 0,
            "{title}: {wins} won, {losses} lost"
        );
    }
}

#[test]
#[ignore = "takes minutes, and gives the figures in docs/games.md"]
fn figures() {
    let limits = || Limits {
        clock: Clock::per_move(Duration::from_millis(100)),
        ..Limits::default()
    };
    for title in OPEN_GAMES {
        let [random, careful] =
            [false, true].map(|looks_ahead| spar(title, looks_ahead, 100, limits));
        println!(
            "{title:<20} won, lost, drawn: {random:?} against random moves, {careful:?} against one turn ahead"
        );
    }
}
