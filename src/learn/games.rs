//! Files of training games.
//!
//! ```text
//! "AINTHUGM"  version: u16  then records, each:  length: u32  body  CRC-32 of the body: u32
//!
//! first body   the settings, as JSON
//! other bodies number: u32  width: u8  height: u8  winner: u8 (0 black, 1 white, 2 nobody)
//!              opening length: u8  the opening's cells: x, y
//!              for each move: played x, y  best x, y  score: i16       little-endian throughout
//! ```
//!
//! Games are only ever appended, so a file cut short loses only its last one.

use std::{
    fs::File,
    io::{BufReader, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    eval::{EvaluatorKind, Score},
    rules::{Board, Colour, Content, Point, Rule, Size},
    support::files,
};

pub const EXTENSION: &str = "games";
const MAGIC: &[u8; 8] = b"AINTHUGM";
const VERSION: u16 = 1;
/// Far above the longest game on the largest board.
const MAX_RECORD: usize = 1 << 17;

/// Everything that decides which games are played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    pub rule: Rule,
    pub sizes: Vec<Size>,
    pub nodes: u64,
    pub seed: u64,
    pub evaluator: EvaluatorKind,
    /// The checksum of the weights that played.
    pub weights: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    /// The search's choice, except for the occasional random detour.
    pub played: Point,
    pub best: Point,
    pub score: i16,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    pub number: u32,
    pub size: Size,
    pub winner: Option<Colour>,
    pub opening: Vec<Point>,
    pub turns: Vec<Turn>,
}

impl Turn {
    pub fn score(self) -> Score {
        self.score.into()
    }
}

impl Game {
    pub fn moves(&self) -> impl Iterator<Item = Point> + '_ {
        self.opening
            .iter()
            .copied()
            .chain(self.turns.iter().map(|turn| turn.played))
    }

    fn encode(&self) -> Vec<u8> {
        let mut body = self.number.to_le_bytes().to_vec();
        let winner = self.winner.map_or(2, |colour| colour as u8);
        body.extend([
            self.size.width() as u8,
            self.size.height() as u8,
            winner,
            self.opening.len() as u8,
        ]);
        body.extend(self.opening.iter().flat_map(|point| [point.x, point.y]));
        for Turn {
            played,
            best,
            score,
        } in &self.turns
        {
            body.extend(
                [played.x, played.y, best.x, best.y]
                    .into_iter()
                    .chain(score.to_le_bytes()),
            );
        }
        body
    }

    fn decode(body: &[u8]) -> Result<Self> {
        let (&[a, b, c, d, width, height, winner, stones], rest) =
            body.split_first_chunk().context("it is too short")?;
        let (opening, turns) = rest
            .split_at_checked(2 * usize::from(stones))
            .context("it is too short")?;
        let turn = |&[x, y, best_x, best_y, low, high]: &[u8; 6]| Turn {
            played: Point::new(x, y),
            best: Point::new(best_x, best_y),
            score: i16::from_le_bytes([low, high]),
        };
        let game = Self {
            number: u32::from_le_bytes([a, b, c, d]),
            size: Size::new(width.into(), height.into())?,
            winner: Colour::BOTH.get(usize::from(winner)).copied(),
            opening: opening
                .as_chunks()
                .0
                .iter()
                .map(|&[x, y]| Point::new(x, y))
                .collect(),
            turns: turns.as_chunks().0.iter().map(turn).collect(),
        };
        let mut board = Board::new(game.size, Rule::Freestyle);
        game.moves()
            .try_for_each(|point| board.place(point, Content::Wall))?;
        Ok(game)
    }
}

fn record(body: &[u8]) -> Vec<u8> {
    [
        &(body.len() as u32).to_le_bytes(),
        body,
        &crc32fast::hash(body).to_le_bytes(),
    ]
    .concat()
}

/// Passes each whole game to `visit`. Returns the settings and the length of the whole records,
/// or nothing for a file that was cut short before its settings.
fn scan(file: &File, mut visit: impl FnMut(Game)) -> Result<Option<(Settings, u64)>> {
    let mut reader = BufReader::new(file);
    let mut take = |count: usize| -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count);
        reader.by_ref().take(count as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let start = take(MAGIC.len() + 2)?;
    ensure!(
        start.iter().zip(MAGIC).all(|(a, b)| a == b),
        "it is not a file of Ainthu training games"
    );
    let Some(&[low, high]) = start.get(MAGIC.len()..) else {
        return Ok(None);
    };
    let version = u16::from_le_bytes([low, high]);
    ensure!(
        version == VERSION,
        "its format is version {version}, and this program reads version {VERSION}"
    );

    let (mut settings, mut end) = (None, start.len() as u64);
    while let Ok(length) = <[u8; 4]>::try_from(take(4)?) {
        let length = u32::from_le_bytes(length) as usize;
        ensure!(length <= MAX_RECORD, "it is damaged at byte {end}");
        let bytes = take(length + 4)?;
        let Some((body, checksum)) = bytes
            .split_last_chunk()
            .filter(|(body, _)| body.len() == length)
        else {
            break;
        };
        ensure!(
            *checksum == crc32fast::hash(body).to_le_bytes(),
            "it is damaged at byte {end}"
        );
        match settings {
            None => {
                settings = Some(serde_json::from_slice(body).context("its settings are damaged")?)
            }
            Some(_) => {
                visit(Game::decode(body).with_context(|| format!("the game at byte {end}"))?)
            }
        }
        end += length as u64 + 8;
    }
    Ok(settings.map(|settings| (settings, end)))
}

/// Reads a file's games into `games`, and returns its settings if it has any yet.
pub fn read(path: &Path, games: &mut Vec<Game>) -> Result<Option<Settings>> {
    let scanned = File::open(path)
        .map_err(Into::into)
        .and_then(|file| scan(&file, |game| games.push(game)));
    Ok(scanned
        .with_context(|| format!("cannot read {}", path.display()))?
        .map(|(settings, _)| settings))
}

/// The path itself if it is a file, or else the game files in that folder, in order of name.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        Ok(vec![path.into()])
    } else {
        files::files_in(path, EXTENSION)
    }
}

pub struct Writer(File);

impl Writer {
    /// Opens a file to add games to, passing those already in it to `visit`.
    pub fn resume(path: &Path, settings: &Settings, visit: impl FnMut(Game)) -> Result<Self> {
        let mut file = files::open_exclusively(path)?;
        match scan(&file, visit).with_context(|| format!("cannot resume {}", path.display()))? {
            Some((old, _)) if old != *settings => {
                bail!(
                    "{} was played with other settings: {}",
                    path.display(),
                    serde_json::to_string(&old)?
                )
            }
            Some((_, end)) => files::truncate(&mut file, end)?,
            None => {
                files::truncate(&mut file, 0)?;
                file.write_all(
                    &[
                        &MAGIC[..],
                        &VERSION.to_le_bytes(),
                        &record(&serde_json::to_vec(settings)?),
                    ]
                    .concat(),
                )?;
            }
        }
        Ok(Self(file))
    }

    pub fn append(&mut self, game: &Game) -> Result<()> {
        self.0
            .write_all(&record(&game.encode()))
            .context("cannot save a game")
    }
}
