//! The flags that name a position: moves, a puzzle's stones, or a record.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};

use super::args;
use crate::{
    family::{self, Flags, Saved},
    record::{self, Record},
    rules::{Colour, Rule, parse_points},
    support::text,
};

pub enum Position {
    Gomoku(Record),
    Family(family::Record),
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
    /// A record: .psq, .sgf, pos text, the engine's log or a saved game. - is stdin
    #[arg(conflicts_with_all = ["moves", "black", "white", "to_move"])]
    pub file: Option<PathBuf>,
    /// Which of the file's games, from 1
    #[arg(long, value_name = "N", requires = "file", value_parser = args::count::<{ usize::MAX >> 1 }>)]
    index: Option<usize>,
    /// The position after this many moves [default: all]
    #[arg(long, value_name = "N")]
    ply: Option<usize>,
    /// The game: `ainthu games` lists them [default: what the file says, or gomoku]
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
    /// freestyle, standard, renju, caro or caro-exact [default: what the file says, or freestyle]
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    flags: Flags,
    /// The moves so far, black first: "h8 i9" or h8i9
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["black", "white", "to_move"])]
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
    pub fn read(&self) -> Result<Position> {
        let text = self
            .file
            .as_deref()
            .map(|path| text::read_at_most(path, record::MAX_BYTES))
            .transpose()?;
        let read = || match (
            text.as_deref().map(Saved::read).transpose()?.flatten(),
            self.game.as_deref(),
        ) {
            (Some(saved), asked) => {
                let agrees = asked.is_none_or(|game| game.eq_ignore_ascii_case(&saved.game))
                    && [&saved.flags, &Flags::default()].contains(&&self.flags);
                ensure!(
                    agrees,
                    "it names its own game and flags, so leave those out"
                );
                self.family(
                    &saved.game,
                    &saved.flags,
                    saved.moves.iter().map(String::as_str).collect(),
                )
            }
            (None, Some(game)) if !game.eq_ignore_ascii_case("gomoku") => {
                ensure!(
                    text.as_ref().is_none_or(|text| !text.trim().is_empty()),
                    "it is empty"
                );
                let lines = text
                    .as_ref()
                    .or(self.moves.as_ref())
                    .into_iter()
                    .flat_map(|text| text.lines());
                let words = lines
                    .flat_map(|line| line.split('#').next())
                    .flat_map(|line| line.split(|c: char| c == ',' || c.is_whitespace()));
                self.family(
                    game,
                    &self.flags,
                    words.filter(|word| !word.is_empty()).collect(),
                )
            }
            (None, _) => self.gomoku(text.as_deref()).map(Position::Gomoku),
        };
        read().map_err(|error| match &self.file {
            Some(path) => error.context(path.display().to_string()),
            None => error,
        })
    }

    /// The same, for a command that knows only five in a row.
    pub fn record(&self) -> Result<Record> {
        match self.read()? {
            Position::Gomoku(record) => Ok(record),
            Position::Family(record) => bail!("this command is for gomoku, not {}", record.name),
        }
    }

    fn family(&self, game: &str, flags: &Flags, mut moves: Vec<&str>) -> Result<Position> {
        let mut record = family::Record::new(game, flags)?;
        ensure!(self.rule.is_none(), "{} takes no --rule", record.name);
        ensure!(
            self.black.is_none() && self.white.is_none() && self.to_move.is_none(),
            "only gomoku has puzzles; give {} its --moves",
            record.name
        );
        ensure!(
            self.index.is_none_or(|index| index == 1),
            "it holds one game"
        );
        self.cut(&mut moves)?;
        record.play_all(moves)?;
        Ok(Position::Family(record))
    }

    fn gomoku(&self, text: Option<&str>) -> Result<Record> {
        self.flags.check("gomoku", &["size"])?;
        let given = record::Given {
            rule: self.rule,
            size: self.flags.size.as_deref().map(str::parse).transpose()?,
        };
        let points = |text: &Option<String>| parse_points(text.as_deref().unwrap_or_default());
        let mut record = match self.file.as_deref().zip(text) {
            Some((path, text)) => record::pick(text, path, self.index, given)?,
            None => {
                let setup = [points(&self.black)?, points(&self.white)?];
                let first = self.to_move.map_or(Record::due_after(&setup), Into::into);
                Record {
                    setup,
                    first,
                    moves: points(&self.moves)?,
                    ..Record::new(given)
                }
            }
        };
        self.cut(&mut record.moves)?;
        record.replay()?;
        Ok(record)
    }

    fn cut<T>(&self, moves: &mut Vec<T>) -> Result<()> {
        let ply = self.ply.unwrap_or(moves.len());
        ensure!(
            ply <= moves.len(),
            "--ply is {ply}, and the game has {} moves",
            moves.len()
        );
        moves.truncate(ply);
        Ok(())
    }
}
