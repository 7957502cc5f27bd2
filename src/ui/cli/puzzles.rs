//! `ainthu puzzles`: mines games for positions with exactly one winning move.

use std::{collections::HashSet, path::PathBuf};

use anyhow::Result;
use serde::Serialize;
use serde_json::json;

use super::{
    Output,
    args::OverwriteArgs,
    game_files::{self, Concurrency, GameFiles},
    interrupt::interrupt,
    output::{counted, note, plain, report_losses},
};
use crate::{
    engine::Engine,
    rules::{Colour, Move, Point, Rule, Size, pos_text},
    search::Limits,
    study::{
        puzzles,
        record::{Format, Writer},
    },
    support::{files, overwrite::Product, text},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
    /// Also write them as SGF, each with its solution
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// For each search of a won position. The others get a tenth
    #[arg(long, default_value_t = puzzles::USUAL_NODES, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    concurrency: Concurrency,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Serialize)]
struct Found<'a> {
    file: String,
    index: usize,
    rule: Rule,
    size: Size,
    /// Stones that were set up before the moves.
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    black: &'a [Point],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    white: &'a [Point],
    moves: &'a [Move],
    to_move: Colour,
    solution: &'a [Point],
    grade: usize,
    /// What the game's player did there.
    played: Option<Move>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let archive = args.games.open_with(args.games.filter.for_one_side()?)?;
    let out = args.out.as_deref();
    args.overwrite
        .outputs()
        .reading(game_files::paths(&archive))
        .claim(out, Product::Work)?;
    let output = output.beside(&[out])?.with_rows(Some(archive.reading.rows));
    let (games, left_out) = game_files::read(&archive)?;
    // What cannot be written is refused before the search rather than after it.
    if out.is_some() {
        games
            .iter()
            .try_for_each(|game| text::check_decoded(&game.record.names.concat()))?;
    }
    let limits = Limits::default()
        .with_nodes(args.nodes)
        .for_analysis()
        .with_stop(interrupt().clone());
    let mined = args.concurrency.map(&games, |game| {
        puzzles::mine(&game.record, game.sides, &mut Engine::default(), &limits)
    })?;

    let mut seen = HashSet::new();
    let mut writer = Writer::new(Format::Sgf, archive.reading.rows);
    for (game, puzzle) in games
        .iter()
        .zip(&mined)
        .flat_map(|(game, all)| all.iter().map(move |it| (game, it)))
    {
        if !seen.insert(puzzle.key()?) {
            continue;
        }
        let (record, ply) = (&puzzle.record, puzzle.record.moves.len());
        let found = Found {
            file: game.place.path.display().to_string(),
            index: game.place.index,
            rule: record.rule,
            size: record.size,
            black: &record.setup[0],
            white: &record.setup[1],
            moves: &record.moves,
            to_move: puzzle.mover(),
            solution: &puzzle.solution,
            grade: puzzle.grade()?,
            played: game.record.moves.get(ply).copied(),
        };
        output.print(&found, || {
            let missed = found.played.filter(|&it| it != puzzle.solution[0].into());
            let missed = missed
                .map(|it| format!(" (the game had {it})"))
                .unwrap_or_default();
            format!(
                "{} --ply {ply}: grade {}, {} wins by {}{missed}",
                plain(&game.name),
                found.grade,
                found.to_move,
                pos_text(found.solution)
            )
        });
        if out.is_some() {
            writer.add(&puzzle.tree()?)?;
        }
    }
    match out {
        Some(path) if seen.is_empty() => note(format!("{} was not written", path.display())),
        Some(path) => {
            let written = writer.finish(None)?;
            files::write_atomically(path, &written.bytes)?;
            report_losses(&written.losses);
        }
        None => (),
    }
    let totals = json!({ "puzzles": seen.len(), "games": games.len(), "left_out": left_out });
    output.print(&totals, || {
        format!(
            "{} in {}",
            counted(seen.len(), "puzzle"),
            counted(games.len(), "game")
        )
    });
    Ok(())
}
