//! The flags that name a position: moves, a puzzle's stones, or a record.

use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::{
    args,
    record::{self, Record},
};
use crate::rules::{Colour, Rule, Size, parse_points};

#[derive(Clone, Copy, clap::ValueEnum)]
enum Game {
    Gomoku,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Side {
    #[value(alias = "first")]
    Black,
    #[value(alias = "second")]
    White,
}

impl From<Side> for Colour {
    fn from(side: Side) -> Self {
        Self::BOTH[side as usize]
    }
}

#[derive(clap::Args)]
pub struct PositionArgs {
    /// A record: .psq, .sgf, pos text or the engine's log. - is stdin
    #[arg(conflicts_with_all = ["moves", "black", "white", "to_move"])]
    pub file: Option<PathBuf>,
    /// Which of the file's games, from 1
    #[arg(long, value_name = "N", requires = "file", value_parser = args::count::<{ usize::MAX >> 1 }>)]
    index: Option<usize>,
    /// The position after this many moves [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// The game
    #[arg(long, value_name = "NAME", default_value = "gomoku", ignore_case = true)]
    game: Game,
    /// freestyle, standard, renju, caro or caro-exact [default: what the file says, or freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board, from 5 to 100 a side: 15, or 20x15 [default: what the file says, or 15]
    #[arg(long)]
    size: Option<Size>,
    /// The moves so far, black first: "h8 i9" or h8i9
    #[arg(long, conflicts_with_all = ["black", "white", "to_move"])]
    moves: Option<String>,
    /// Black's stones, for a puzzle with uneven counts
    #[arg(long, value_name = "CELLS")]
    black: Option<String>,
    /// White's stones
    #[arg(long, value_name = "CELLS")]
    white: Option<String>,
    /// Whose turn it is in a puzzle [default: black, unless it has more stones]
    #[arg(long, ignore_case = true)]
    to_move: Option<Side>,
}

impl PositionArgs {
    /// The game up to `--ply`, checked move by move.
    pub fn record(&self) -> Result<Record> {
        let Game::Gomoku = self.game;
        let given = record::Given { rule: self.rule, size: self.size };
        let points = |text: &Option<String>| parse_points(text.as_deref().unwrap_or_default());
        let mut record = match &self.file {
            Some(path) => record::read(path, self.index, given)?,
            None => {
                let setup = [points(&self.black)?, points(&self.white)?];
                let first = self
                    .to_move
                    .map_or(Colour::BOTH[usize::from(setup[0].len() > setup[1].len())], Into::into);
                Record { setup, first, moves: points(&self.moves)?, ..Record::new(given) }
            }
        };
        if let Some(ply) = self.ply {
            ensure!(
                ply <= record.moves.len(),
                "--ply is {ply}, and the game has {} moves",
                record.moves.len()
            );
            record.moves.truncate(ply);
        }
        let replayed = record.replay().map(drop);
        replayed.map_err(|error| match &self.file {
            Some(path) => error.context(path.display().to_string()),
            None => error,
        })?;
        Ok(record)
    }
}
