//! A reviewed game, with all that it takes to step through it and no engine.

use anyhow::Result;
use serde::Serialize;

use super::{
    position::{GameChoice, PathItem},
    view::numbered_picture,
};
use crate::{
    games::game::Game,
    study::{analysis::review::MoveReview, record::Record, render::Picture},
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Reviewed {
    game: GameChoice,
    names: [String; 2],
    /// What stood before the first move.
    start: PathItem,
    /// The board after the last. The stones' numbers give every board before it.
    end: Picture,
    moves: Vec<MoveReview>,
}

impl Reviewed {
    pub fn new(record: &Record, moves: Vec<MoveReview>) -> Result<Self> {
        let end = numbered_picture(&Game::gomoku(record.clone())?).with_rows(record.rows);
        Ok(Self {
            game: GameChoice::gomoku(record.rule, record.size),
            names: record.names.clone(),
            start: PathItem::start_of(record),
            end,
            moves,
        })
    }
}
