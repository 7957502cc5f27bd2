//! How many nodes the engine needs to avoid a losing move. It is far cheaper than games, and only a
//! hint: the positions were chosen because one engine failed in them, so any change looks good.

use anyhow::{Context, Result};
use serde::Serialize;

use crate::{
    engine::{Engine, Options},
    rules::Point,
    search::{Limits, Report},
    study::record::Record,
};

#[derive(Serialize)]
pub struct Trial {
    pub avoid: Point,
    pub best: Point,
    /// Those at the end of the first iteration from which on the move was avoided, if it was.
    pub nodes: Option<u64>,
}

/// Searches the position before the record's last move, which is the one to avoid.
pub fn try_position(record: &Record, options: Options, limits: &Limits) -> Result<Trial> {
    let avoid = record.moves.last().and_then(|last| last.point());
    let avoid = avoid.context("it ends with no stone to avoid")?;
    let mut board = record.replay()?;
    board.take_back();
    let mut nodes = None;
    let mut note = |report: &Report| {
        nodes = nodes
            .or(Some(report.nodes))
            .filter(|_| report.best() != avoid);
    };
    let report = Engine::new(options).search_with_progress(&board, limits, &mut note)?;
    note(&report);
    Ok(Trial {
        avoid,
        best: report.best(),
        nodes,
    })
}
