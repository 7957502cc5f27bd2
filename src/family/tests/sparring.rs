//! Matches against simple players.

use std::time::Duration;

use rand::{Rng, seq::SliceRandom};

use super::start;
use crate::{
    engine::Options,
    family::{Record, game::Game, games::Connect6},
    render::sheet::Symbol,
    rules::Colour,
    search::{Clock, Limits},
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
fn shuffled(record: &Record, rng: &mut impl Rng) -> Vec<String> {
    let near = |symbol| {
        record
            .picture(None)
            .squares
            .into_iter()
            .filter(|square| square.symbol == symbol)
            .map(|square| square.name)
            .collect()
    };
    let mut moves: Vec<String> = match record.name {
        "infinite" => near(Symbol::Empty),
        "falling" => near(Symbol::Playable),
        _ => record.contest.legal().unwrap(),
    };
    moves.shuffle(rng);
    moves
}

/// The result for `us`, or else the lead in points.
fn standing(record: &Record, us: Colour) -> i32 {
    let points = record.contest.points().unwrap_or_default();
    match record.contest.outcome() {
        Some(outcome) => outcome
            .winner
            .map_or(0, |winner| if winner == us { 100 } else { -100 }),
        None => points[us.index()] as i32 - points[(!us).index()] as i32,
    }
}

/// A random one of the moves that stand best after the opponent's best reply.
fn one_turn_ahead(record: &mut Record, rng: &mut impl Rng) -> String {
    let (us, played, moves) = (
        record.contest.mover(),
        record.moves.len(),
        shuffled(record, rng),
    );
    if record.name == "connect6" {
        // Four stones are too many to try in turn, and the forced moves are the same thing.
        let game: &dyn Game = &Connect6::new(19, 19);
        let mut state = game.start();
        for text in &record.moves {
            let play = game.read(&state, text).unwrap();
            game.play(&mut state, play);
        }
        return game
            .forced(&state)
            .first()
            .map_or(moves[0].clone(), |&play| game.write(play));
    }
    let mut best = (i32::MIN, &moves[0]);
    for text in &moves {
        record.play(text).unwrap();
        let mut worst = standing(record, us);
        if record.contest.outcome().is_none() {
            worst = i32::MAX;
            for reply in shuffled(record, rng) {
                record.play(&reply).unwrap();
                worst = worst.min(standing(record, us));
                record.truncate(played + 1);
                if worst <= best.0 {
                    break;
                }
            }
        }
        record.truncate(played);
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
        let (mut record, mut rng, engine) = (
            start(title),
            jobs::rng(1, number),
            Colour::after(number as usize),
        );
        while record.contest.outcome().is_none() {
            let text = match looks_ahead {
                _ if record.contest.mover() == engine => record
                    .contest
                    .analyze(&Options::default(), &limits())
                    .unwrap()
                    .lines[0]
                    .line[0]
                    .clone(),
                true => one_turn_ahead(&mut record, &mut rng),
                false => shuffled(&record, &mut rng).swap_remove(0),
            };
            record.play(&text).unwrap();
        }
        standing(&record, engine).signum()
    };
    // Plain threads, since a pool's thread that waited for a search would take up another game meanwhile.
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
