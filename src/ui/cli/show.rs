//! `ainthu show`: draws a position.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{args::OverwriteArgs, caller::Caller, output::paint, position::PositionArgs};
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
    /// Add the drawings to the JSON, as `diagram` and `svg`
    #[arg(long)]
    drawings: bool,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

#[derive(Serialize)]
struct Shown<'a> {
    #[serde(flatten)]
    status: &'a Status<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    diagram: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    svg: Option<String>,
}

pub fn run(args: &Args, caller: Caller) -> Result<()> {
    let svg = args.svg.as_deref();
    args.overwrite
        .outputs()
        .reading(args.position.file())
        .claim(svg, Product::Picture)?;
    let caller = caller.beside(&[svg])?;
    let game = args.position.read()?;
    let caller = caller.with_rows(game.rows());
    if let Some(path) = &args.svg {
        files::write_atomically(path, game.position.svg(&[]).as_bytes())?;
    }
    let status = game.status()?;
    let shown = Shown {
        status: &status,
        diagram: (args.drawings).then(|| game.position.diagram(None).text(|it| it.letter().into())),
        svg: args.drawings.then(|| game.position.svg(&[])),
    };
    caller.print(&shown, || describe(&game, &status));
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
