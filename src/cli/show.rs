//! `ainthu show`: draws a position.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use super::{
    Output,
    position::{Position, PositionArgs},
};
use crate::{
    family,
    render::{draw, sheet::Sheet},
    rules::{Colour, Point, pos_text},
    support::files,
};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Also draw it in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let record = match args.position.read()? {
        Position::Gomoku(record) => record,
        Position::Family(record) => {
            return family::commands::show(&record, args.svg.as_deref(), output);
        }
    };
    let (board, outcome) = record.replay()?;
    if let Some(path) = &args.svg {
        files::write_atomically(path, draw::svg(&board, &record.moves, &[]).as_bytes())?;
    }
    let (us, fouls) = (board.to_move(), board.fouls().collect::<Vec<_>>());
    let legal: Vec<Point> = board
        .empty_points()
        .filter(|&point| outcome.is_none() && board.foul(point, us).is_none())
        .collect();
    let status = outcome.map_or("ongoing", |outcome| {
        outcome.winner().map_or("draw", Colour::seat)
    });
    let json = json!({
        "status": status, "to_move": us.seat(), "moves": record.moves, "legal": legal,
        "game": "gomoku", "rule": record.rule, "size": record.size, "fouls": fouls,
    });
    output.print(&json, || {
        let mut lines = vec![Sheet::of(&board, record.moves.last().copied(), None).to_string()];
        let last = record
            .moves
            .last()
            .map(|last| format!(", after move {}, {last}", record.moves.len()))
            .unwrap_or_default();
        lines.push(format!("\n{} {}{last}", record.rule, record.size));
        lines.extend(
            (!fouls.is_empty()).then(|| format!("Fouls for black (!): {}", pos_text(&fouls))),
        );
        lines.push(match outcome {
            None => format!("To move: {us} ({})", ['X', 'O'][us.index()]),
            Some(outcome) => format!(
                "{}: {outcome}",
                outcome
                    .winner()
                    .map_or("Drawn".into(), |winner| format!("Won by {winner}"))
            ),
        });
        lines.join("\n")
    });
    Ok(())
}
