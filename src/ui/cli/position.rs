//! The flags that name a position: moves, a puzzle's stones, or a record.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use encoding_rs::Encoding;

use super::{args, output::note};
use crate::{
    games::{
        game::Game,
        source::{Opened, Source},
    },
    rules::{Colour, Rows, Rule},
    study::record::{Given, Reading, Variant, rule_assumption},
    support::text,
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
    /// A record or a link: SGF, .lib, .psq, RIF, PlayOK or pos text, .sav, .rec, a proof, the
    /// engine's log or a saved game. - is stdin
    #[arg(conflicts_with_all = ["moves", "black", "white", "to_move"])]
    file: Option<PathBuf>,
    /// Which of the file's games, from 1
    #[arg(long, value_name = "N", requires = "file", value_parser = args::count::<{ usize::MAX >> 1 }>)]
    index: Option<usize>,
    /// Which of the game's lines, from 1, the main line
    #[arg(long, value_name = "N", requires = "file", value_parser = args::count::<{ usize::MAX >> 1 }>)]
    line: Option<usize>,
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
    #[command(flatten)]
    reading: ReadingArgs,
    /// The moves so far, black first: "h8 i9 pass", h8i9, "1. h8 i9" or a link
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
pub struct ReadingArgs {
    /// up, with row 1 at the bottom, or down, as in Piskvork [default: AINTHU_ROWS, or else up]
    #[arg(long, value_name = "up|down")]
    pub rows: Option<Rows>,
    /// The record's encoding, such as gbk or shift_jis [default: what it declares, or UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = text::encoding)]
    pub encoding: Option<&'static Encoding>,
}

impl ReadingArgs {
    pub fn reading(&self, given: Given) -> Result<Reading> {
        Ok(Reading {
            given,
            rows: self.rows.map_or_else(usual_rows, Ok)?,
            encoding: self.encoding,
        })
    }
}

/// The user's standing choice, which unlike the flag is not an error in a game that it means
/// nothing to.
fn usual_rows() -> Result<Rows> {
    let value = std::env::var_os("AINTHU_ROWS").filter(|value| !value.is_empty());
    let rows = value
        .map(|value| value.to_string_lossy().parse())
        .transpose();
    rows.map(Option::unwrap_or_default)
        .map_err(|cause| anyhow!("AINTHU_ROWS: {cause}"))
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
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn source(&self) -> Result<Source> {
        let VariantArgs {
            ref size,
            row,
            wrap,
            misere,
            stones,
        } = self.variant;
        Ok(Source {
            file: self.file.clone(),
            index: self.index,
            line: self.line,
            ply: self.ply,
            rows: self.reading.rows,
            usual_rows: usual_rows()?,
            encoding: self.reading.encoding,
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
        })
    }

    /// With `--all`: the files, of which its own is the first, and how they are to be read.
    pub fn all_files(&self, more: &[PathBuf]) -> Result<(Vec<PathBuf>, Reading)> {
        let paths = self.file.iter().chain(more).cloned().collect();
        Ok((paths, self.source()?.gomoku_reading()?))
    }

    pub fn open(&self) -> Result<Opened> {
        open(&self.source()?)
    }

    pub fn read(&self) -> Result<Game> {
        Ok(self.open()?.game)
    }
}

/// Opens a position, and notes what else the user should know of its file.
pub fn open(source: &Source) -> Result<Opened> {
    let opened = source.open()?;
    let name = source
        .file
        .as_deref()
        .map_or("--moves".into(), |it| it.display().to_string());
    let games = opened.games;
    if games > 1 && source.index.is_none() {
        note(format!(
            "{name} holds {games} games: this is the first, and --index picks another"
        ));
    }
    for doubt in &opened.doubts {
        note(format!("{name}: {doubt}"));
    }
    if let Some(record) = opened
        .game
        .position
        .record()
        .filter(|_| opened.is_rule_assumed)
    {
        note(format!("{name}: {}", assumed_rule(record.rule)));
    }
    Ok(opened)
}

pub fn assumed_rule(rule: Rule) -> String {
    rule_assumption(rule) + ", and --rule names another"
}
