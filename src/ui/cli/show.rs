//! `ainthu show`: draws a position.

use std::path::PathBuf;

use anyhow::Result;

use super::{Output, args::OverwriteArgs, output::paint, position::PositionArgs};
use crate::{
    games::game::{Game, Status},
    rules::pos_text,
    support::{files, overwrite::Product},
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Also draw it in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let svg = args.svg.as_deref();
    args.overwrite
        .outputs()
        .reading(args.position.file())
        .claim(svg, Product::Picture)?;
    let output = output.beside(&[svg])?;
    let game = args.position.read()?;
    let output = output.with_rows(game.rows());
    if let Some(path) = &args.svg {
        files::write_atomically(path, game.position.svg(&[]).as_bytes())?;
    }
    let status = game.status()?;
    output.print(&status, || describe(&game, &status));
    Ok(())
}

fn describe(game: &Game, status: &Status) -> String {
    let mut text = format!(
        "{}\n\n{}",
        game.position.diagram(None).text(paint),
        game.title()
    );
    if let Some(last) = game.moves().last() {
        text += &format!(", after move {}, {last}", game.moves().len());
    }
    if let Some(name) = status.opening {
        text += &format!("\nOpening: {name}");
    }
    if let Some(gomoku) = &status.gomoku
        && !gomoku.fouls.is_empty()
    {
        text += &format!("\nFouls for black (!): {}", pos_text(&gomoku.fouls));
    }
    let state = match game.position.outcome() {
        None => format!("To move: {}", game.mover_with_mark()),
        Some(ending) => match ending.winner {
            Some(winner) => format!("Won by {}: {}", game.player(winner), ending.reason),
            None => format!("Drawn: {}", ending.reason),
        },
    };
    format!("{text}\n{state}")
}
