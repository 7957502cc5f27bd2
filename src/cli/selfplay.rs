//! `ainthu selfplay`: node-limited games from balanced openings, with the search's verdict on each move.

use std::{
    collections::HashSet,
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use rand::{Rng, seq::IndexedRandom};
use serde_json::json;

use super::{
    Output,
    args::{self, EvaluatorArgs},
    interrupt::interrupt,
    output::progress_bar,
};
use crate::{
    engine::{Engine, Options},
    eval::{Score, Weights},
    learn::games::{self, Game, Settings, Turn, Writer},
    openings::Generator,
    patterns::MAX_PLY,
    rules::{Board, Rule, Size},
    search::{Limits, score},
    support::jobs::{self, Shard},
};

/// Training openings may be less even than a match's, so that the evaluator learns what an advantage is.
const BALANCE: Score = 200;
/// The chance of playing a random move. The search meets many positions that good play never reaches.
const DETOUR: f64 = 0.025;
/// A game is drawn once it has this many stones and the score has stayed this near even for so many moves.
const DRAW: (usize, Score, usize) = (70, 30, 12);
/// A game ends once the five is this few plies away: the rest teaches nothing.
const PLAYED_OUT: i32 = 5;

#[derive(clap::Args)]
pub struct Args {
    /// freestyle, standard, renju, caro or caro-exact
    #[arg(long, default_value_t)]
    rule: Rule,
    /// The board. Several, as in 15,15,20, are played in turn
    #[arg(long, default_value = "15", value_delimiter = ',')]
    size: Vec<Size>,
    /// How many games there should be in all shards together. It may be raised on resuming
    #[arg(long, default_value = "10000")]
    games: u32,
    /// About how many nodes to search for each move
    #[arg(long, default_value = "5000", value_parser = clap::value_parser!(u64).range(100..=1_000_000_000))]
    nodes: u64,
    /// Stop after this long, to be resumed later
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Each seed gives other games
    #[arg(long, default_value = "0")]
    seed: u64,
    /// Play only this slice of the games
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
    /// The folder for the games [default: ainthu/games/RULE in your cache folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
    /// Play with rough weights that were learned from nothing, as a first round does
    #[arg(long, conflicts_with = "weights")]
    untrained: bool,
}

pub fn default_folder(rule: Rule) -> Result<PathBuf> {
    Ok(dirs::cache_dir()
        .context("there is no cache folder: name a folder for the games")?
        .join("ainthu/games")
        .join(rule.name()))
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let mut options = args.evaluator.options(args.rule)?;
    let fallback = || {
        if args.untrained {
            Weights::untrained(args.rule)
        } else {
            Weights::built_in(args.rule)
        }
    };
    let weights = options
        .weights
        .get_or_insert_with(|| fallback().into())
        .checksum();
    let (rule, sizes, nodes, seed) = (args.rule, args.size.clone(), args.nodes, args.seed);
    let settings = Settings {
        rule,
        sizes,
        nodes,
        seed,
        evaluator: options.evaluator,
        weights,
    };
    let folder = args.out.clone().map_or_else(|| default_folder(rule), Ok)?;
    let path = folder.join(args.shard.file(&format!("seed-{seed}"), games::EXTENSION));

    let (mut done, mut positions) = (HashSet::new(), 0);
    let writer = Writer::resume(&path, &settings, |game| {
        done.insert(game.number);
        positions += game.turns.len();
    })?;
    let numbers = || (0..args.games).filter(|&number| args.shard.owns(number.into()));
    let bar = progress_bar(done.len() as u64, numbers().count() as u64);
    let end = args.time.map(|time| Instant::now() + time);
    let to_play = numbers()
        .filter(|number| !done.contains(number))
        .take_while(|_| end.is_none_or(|end| Instant::now() < end));

    let saved = Mutex::new((writer, positions));
    let workers = args.concurrency.unwrap_or_else(Options::default_threads);
    // An engine for each size, since changing size rebuilds one.
    let engines = || {
        args.size
            .iter()
            .map(|_| Engine::new(options.clone()))
            .collect::<Vec<_>>()
    };
    jobs::share_out(workers, interrupt(), to_play, engines, |engines, number| {
        let size = args.size[number as usize % args.size.len()];
        let engine = &mut engines[args
            .size
            .iter()
            .position(|&first| first == size)
            .unwrap_or(0)];
        let game = play(engine, &settings, size, number)?;
        let (writer, positions) = &mut *saved.lock().expect("a worker panicked");
        writer.append(&game)?;
        *positions += game.turns.len();
        bar.set_message(format!("{positions} positions"));
        bar.inc(1);
        Ok(())
    })?;
    let (games, positions) = (
        bar.position(),
        saved.into_inner().expect("a worker panicked").1,
    );
    bar.finish_and_clear();
    output.print(
        &json!({"games": games, "positions": positions, "file": path.display().to_string()}),
        || {
            format!(
                "{games} games with {positions} positions in {}",
                path.display()
            )
        },
    );
    Ok(())
}

fn play(engine: &mut Engine, settings: &Settings, size: Size, number: u32) -> Result<Game> {
    const OPENING_TRIES: usize = 1000;
    let mut rng = jobs::rng(settings.seed, number.into());
    let generator = Generator {
        size,
        rule: settings.rule,
        nodes: settings.nodes,
        stones: None,
        within: BALANCE,
    };
    let opening = (0..OPENING_TRIES).find_map(|_| generator.attempt(engine, &mut rng));
    let opening = opening.with_context(|| format!("found no balanced opening on {size}"))?;
    let mut board = Board::with_moves(size, settings.rule, &opening)?;
    let mut game = Game {
        number,
        size,
        winner: None,
        opening,
        turns: Vec::new(),
    };

    while board.moves().len() < MAX_PLY && !is_drawn(&game) {
        let report = engine.search(&board, &Limits::about(settings.nodes))?;
        let (us, best, score) = (board.to_move(), report.best(), report.score());
        let mut played = best;
        if !score::is_decided(score) && rng.random_bool(DETOUR) && !board.makes_five(best, !us) {
            let near: Vec<_> = board
                .empty_points()
                .filter(|point| point.distance(best) <= 2)
                .collect();
            played = near
                .choose(&mut rng)
                .copied()
                .filter(|&point| board.foul(point, us).is_none())
                .unwrap_or(best);
        }
        game.turns.push(Turn {
            played,
            best,
            score: score as i16,
        });
        if score::is_decided(score) && score::plies(score) <= PLAYED_OUT {
            game.winner = Some(if score > 0 { us } else { !us });
            break;
        }
        if let Some(outcome) = board.play(played)? {
            game.winner = outcome.winner();
            break;
        }
    }
    Ok(game)
}

fn is_drawn(game: &Game) -> bool {
    let (stones, within, moves) = DRAW;
    game.opening.len() + game.turns.len() >= stones
        && game
            .turns
            .iter()
            .rev()
            .take(moves)
            .all(|turn| turn.score().abs() <= within)
}
