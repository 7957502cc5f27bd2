//! What stands for the book in a build without the `book` feature, and says so to whoever asks.

use anyhow::Result;
use rand_chacha::ChaCha8Rng;

use crate::{
    engine::{Engine, Options, SearchError},
    rules::{
        Board,
        opening::{Action, OpeningPhase},
    },
    search::{Limits, Progress, Report},
};

pub const ABSENT: &str = "this engine was built without books";

#[derive(Default)]
pub struct EngineBook {
    is_asked_for: bool,
}

pub struct BookSearch;

impl EngineBook {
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

    pub fn study(&mut self, _: Option<usize>) -> BookSearch {
        BookSearch
    }

    pub fn complaint(&mut self) -> Option<String> {
        std::mem::take(&mut self.is_asked_for).then(|| format!("MESSAGE book refused: {ABSENT}"))
    }
}

impl BookSearch {
    pub fn open(self, _: &Engine, _: &OpeningPhase, _: &Limits, _: ChaCha8Rng) -> Vec<Action> {
        Vec::new()
    }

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
