//! `ainthu explore`: what was played from a position, and how it scored.

use std::{borrow::Cow, collections::BTreeSet};

use anyhow::{Context, Result};
use serde::Serialize;

use super::{
    Output,
    game_files::{self, GameFiles},
    output::{counted, note, plain, table, word},
};
use crate::{
    rules::{Colour, Rows, Size},
    study::{
        explorer::{self, Explored, ExploredGame, Tally},
        record::{Place, Tree, Winner, typed_moves},
    },
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// The position [default: the empty board]
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
    /// How many of the latest games to name for each move
    #[arg(long, value_name = "N", default_value_t = 1)]
    examples: usize,
}

#[derive(Serialize)]
struct Example<'a> {
    file: Cow<'a, str>,
    index: usize,
    black: String,
    white: String,
    date: String,
    result: Option<Winner>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let moves = typed_moves(&args.moves).context("--moves")?;
    let archive = args.games.open()?;
    let rows = archive.reading.rows;
    let mut games = Vec::new();
    game_files::each(
        &archive,
        |place, tree, _| read(place, &tree, rows),
        |game| {
            games.push(game);
            Ok(())
        },
    )?;

    let size = args
        .games
        .size
        .or_else(|| Some(explorer::boards(&games).first()?.0))
        .unwrap_or(Size::STANDARD);
    let others = games.iter().filter(|game| game.size != size).count();
    if others > 0 {
        note(format!(
            "this is of the games on {size}, and leaves out {others} on other boards"
        ));
    }
    let rules = BTreeSet::from_iter(
        games
            .iter()
            .filter(|it| it.size == size)
            .map(|it| it.rule.name()),
    );
    if rules.len() > 1 {
        note(format!(
            "the games are of several rules: {}",
            Vec::from_iter(rules).join(", ")
        ));
    }
    let (explored, _) = explorer::explore(&games, size, &moves, |games| {
        Vec::from_iter(explorer::latest(games, args.examples).map(|game| &game.source))
    })
    .context("--moves")?;
    let mover = Colour::after(moves.len());
    output
        .with_rows(Some(rows))
        .print(&explored, || describe(&explored, mover));
    Ok(())
}

fn read<'a>(place: Place<'a>, tree: &Tree, rows: Rows) -> Result<ExploredGame<Example<'a>>> {
    let [black, white] = tree.details.names.clone();
    let example = Example {
        file: place.path.to_string_lossy(),
        index: place.index,
        black,
        white,
        date: tree.details.date.clone(),
        result: None,
    };
    let mut game = ExploredGame::of(tree, rows, example)?;
    game.source.result = game.winner;
    Ok(game)
}

fn describe(explored: &Explored<&Example>, mover: Colour) -> String {
    let row = |name: String, tally: &Tally, last| {
        let points = tally
            .points_of(mover)
            .map(|it| format!("{:.0}%", 100.0 * it));
        let [games, black, draws, white] =
            [tally.games, tally.black_wins, tally.draws, tally.white_wins].map(|it| it.to_string());
        [
            name,
            games,
            black,
            draws,
            white,
            points.unwrap_or_default(),
            last,
        ]
    };
    let points = format!("for {mover}");
    let heading = |first, last| [first, "games", "black", "draws", "white", &points, last];
    let mut parts = vec![format!(
        "{}, with {mover} to move",
        counted(explored.tally.games, "game")
    )];
    if !explored.moves.is_empty() {
        let moves = explored.moves.iter().map(|it| {
            let examples: Vec<String> = it.examples.iter().map(|it| describe_example(it)).collect();
            row(it.played.to_string(), &it.tally, examples.join("\n"))
        });
        parts.push(table(heading("move", "latest"), moves));
    }
    if !explored.offers.is_empty() {
        let offers = explored.offers.iter().map(|it| {
            [
                it.point.to_string(),
                it.offered.to_string(),
                it.kept.to_string(),
                String::new(),
            ]
        });
        parts.push(table(["offer", "made", "kept", ""], offers));
    }
    if !explored.swaps.is_empty() {
        let swaps = explored
            .swaps
            .iter()
            .map(|it| row(plain(&it.swaps), &it.tally, String::new()));
        parts.push(table(heading("swaps", ""), swaps));
    }
    parts.join("\n\n")
}

fn describe_example(game: &Example) -> String {
    let names = (!game.black.is_empty() || !game.white.is_empty())
        .then(|| format!("{} - {}", game.black, game.white));
    let parts = [
        names,
        Some(game.date.clone()),
        game.result.map(word),
        Some(format!("{} #{}", game.file, game.index)),
    ];
    plain(&Vec::from_iter(parts.into_iter().flatten().filter(|it| !it.is_empty())).join(", "))
}
