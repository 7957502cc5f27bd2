//! The flags that name a position: moves, a puzzle's stones, or a record.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::args;
use crate::{
    catalogue::{Opened, Source},
    game::Game,
    record::{Record, Variant},
    rules::{Colour, Rule},
};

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
    file: Option<PathBuf>,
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
    variant: VariantArgs,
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

#[derive(clap::Args)]
struct VariantArgs {
    /// The board: 15, or 20x15. For gomoku, from 5 to 100 a side [default: what the file says, or
    /// 15]
    #[arg(long)]
    size: Option<String>,
    /// For mnk: how many in a row
    #[arg(long, value_name = "K", value_parser = args::count::<100>)]
    row: Option<usize>,
    /// For mnk: join the left and right edges
    #[arg(long)]
    wrap: bool,
    /// For mnk, cube, falling8 and linetris: making a line loses
    #[arg(long, alias = "misère")]
    misere: bool,
    /// For gobang: the stones of each player
    #[arg(long, value_name = "N")]
    stones: Option<usize>,
}

impl PositionArgs {
    pub fn read(&self) -> Result<Game> {
        let VariantArgs {
            ref size,
            row,
            wrap,
            misere,
            stones,
        } = self.variant;
        let source = Source {
            file: self.file.clone(),
            index: self.index,
            ply: self.ply,
            game: self.game.clone(),
            rule: self.rule,
            variant: Variant {
                size: size.clone(),
                row,
                wrap,
                misere,
                stones,
            },
            moves: self.moves.clone(),
            stones: [self.black.clone(), self.white.clone()],
            to_move: self.to_move.map(Into::into),
        };
        let Opened { game, games } = source.open()?;
        if let Some(path) = &self.file
            && games > 1
            && self.index.is_none()
        {
            let path = path.display();
            eprintln!("{path} holds {games} games: this is the first, and --index picks another");
        }
        Ok(game)
    }

    /// The same, for a command that knows only five in a row.
    pub fn record(&self) -> Result<Record> {
        let game = self.read()?;
        let record = game.position.record().cloned();
        record.with_context(|| format!("this command is for gomoku, not {}", game.name))
    }
}
