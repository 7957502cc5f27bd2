//! What stands for the book in a build without the `cli` feature, and says so to whoever asks.

use anyhow::{Result, bail};

use super::{Action, Database};
use crate::{
    engine::{Engine, Options, SearchError},
    protocol::responder::Responder,
    rules::Board,
    search::{Limits, Progress, Report},
};

const ABSENT: &str = "this engine was built without books";

#[derive(Default)]
pub struct Keeper {
    is_asked_for: bool,
}

pub struct Study;

impl Keeper {
    pub fn set(
        &mut self,
        key: &str,
        value: &str,
        _: Option<usize>,
        _: &mut Engine,
    ) -> Result<bool> {
        let is_ours = matches!(key, "book" | "usedatabase" | "database_readonly");
        self.is_asked_for |= is_ours && !matches!(value, "" | "0");
        Ok(is_ours)
    }

    pub fn leave_room(&self, options: Options) -> Options {
        options
    }

    pub fn study(&mut self, _: Option<usize>) -> Study {
        Study
    }

    pub fn complaint(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_asked_for).then(|| format!("MESSAGE book refused: {ABSENT}"))
    }
}

impl Study {
    pub fn play_on(
        self,
        engine: &mut Engine,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Result<Report, SearchError> {
        engine.play_on(board, limits, progress)
    }
}

pub fn answer<W>(_: &mut Responder<W>, command: Database) -> Result<()> {
    match command {
        Database::At(Action::Query(_), _) => Ok(()),
        _ => bail!(ABSENT),
    }
}
