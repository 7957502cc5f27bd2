//! Files of training games.
//!
//! ```text
//! "AINTHUGM"  version: u16  then records, each:  length: u32  body  CRC-32 of the body: u32
//!
//! first body   the settings, as JSON
//! other bodies number: u32  width: u8  height: u8  winner: u8 (0 black, 1 white, 2 nobody)
//!              opening length: u8  the opening's cells: x, y
//!              for each turn: played x, y  best x, y  score: i16
//!                             rivals: u8  for each: x, y  score: i16
//!                             offshoots: u8  for each: length: u8  its line: x, y
//!                                                      best x, y  score: i16
//! ```
//!
//! Numbers are little-endian. Version 2 has no offshoots, nor their count, and version 1 no rivals
//! either. Games are only ever appended, so a file cut short loses only its last one.

use std::{
    fs::File,
    io::{BufReader, Read, Seek, SeekFrom, Write},
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    eval::{EvaluatorKind, Score},
    rules::{Colour, Point, Rule, Size},
    support::files,
};

pub const EXTENSION: &str = "games";
const MAGIC: &[u8; 8] = b"AINTHUGM";
const VERSION: u16 = 3;
const FIRST_VERSION_WITH_RIVALS: u16 = 2;
const FIRST_VERSION_WITH_OFFSHOOTS: u16 = 3;
/// Far above the longest game on the largest board.
const MAX_RECORD: usize = 1 << 17;

/// Everything that decides which games are played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GameSettings {
    pub rule: Rule,
    pub sizes: Vec<Size>,
    pub nodes: u64,
    pub seed: u64,
    pub evaluator: EvaluatorKind,
    /// The checksum of the weights that played.
    pub weights: u32,
}

/// A move, and the search's exact score for the side that plays it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ScoredMove {
    pub point: Point,
    pub score: Score,
}

/// A position off the game's line that a search met, and what a search of its own made of it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Offshoot {
    /// The moves to it: from the offshoot before it, or for the first from the turn's position.
    pub line: Vec<Point>,
    pub best: ScoredMove,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingTurn {
    /// The best move, except for the occasional random detour.
    pub played: Point,
    pub best: ScoredMove,
    /// The next best moves, on the turns that were searched for several lines.
    pub rivals: Vec<ScoredMove>,
    pub offshoots: Vec<Offshoot>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TrainingGame {
    pub number: u32,
    pub size: Size,
    pub winner: Option<Colour>,
    pub opening: Vec<Point>,
    pub turns: Vec<TrainingTurn>,
}

/// The unread part of a record's body.
struct Body<'a>(&'a [u8]);

impl Body<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.0.split_first_chunk().context("it is too short")?;
        self.0 = rest;
        Ok(*taken)
    }

    fn point(&mut self) -> Result<Point> {
        let [x, y] = self.take()?;
        Ok(Point::new(x, y))
    }

    fn scored_move(&mut self) -> Result<ScoredMove> {
        Ok(ScoredMove {
            point: self.point()?,
            score: i16::from_le_bytes(self.take()?).into(),
        })
    }

    fn offshoot(&mut self) -> Result<Offshoot> {
        Ok(Offshoot {
            line: self.list(Self::point)?,
            best: self.scored_move()?,
        })
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let [count] = self.take()?;
        (0..count).map(|_| item(self)).collect()
    }
}

impl ScoredMove {
    fn encode(&self) -> [u8; 4] {
        let [low, high] = (self.score as i16).to_le_bytes();
        [self.point.x, self.point.y, low, high]
    }
}

fn encode_line(line: &[Point]) -> impl Iterator<Item = u8> {
    let cells = line.iter().flat_map(|point| [point.x, point.y]);
    std::iter::once(line.len() as u8).chain(cells)
}

impl TrainingGame {
    pub fn moves(&self) -> impl Iterator<Item = Point> + '_ {
        let played = self.turns.iter().map(|turn| turn.played);
        self.opening.iter().copied().chain(played)
    }

    fn encode(&self, version: u16) -> Vec<u8> {
        let mut body = self.number.to_le_bytes().to_vec();
        body.extend([
            self.size.width() as u8,
            self.size.height() as u8,
            self.winner.map_or(2, |colour| colour as u8),
        ]);
        body.extend(encode_line(&self.opening));
        for turn in &self.turns {
            body.extend([turn.played.x, turn.played.y]);
            body.extend(turn.best.encode());
            if version >= FIRST_VERSION_WITH_RIVALS {
                body.push(turn.rivals.len() as u8);
                body.extend(turn.rivals.iter().flat_map(ScoredMove::encode));
            }
            if version >= FIRST_VERSION_WITH_OFFSHOOTS {
                body.push(turn.offshoots.len() as u8);
                for offshoot in &turn.offshoots {
                    body.extend(encode_line(&offshoot.line).chain(offshoot.best.encode()));
                }
            }
        }
        body
    }

    fn decode(body: &[u8], version: u16) -> Result<Self> {
        let mut body = Body(body);
        let number = u32::from_le_bytes(body.take()?);
        let [width, height, winner] = body.take()?;
        let mut game = Self {
            number,
            size: Size::new(width.into(), height.into())?,
            winner: Colour::BOTH.get(usize::from(winner)).copied(),
            opening: body.list(Body::point)?,
            turns: Vec::new(),
        };
        while !body.0.is_empty() {
            game.turns.push(TrainingTurn {
                played: body.point()?,
                best: body.scored_move()?,
                rivals: match version >= FIRST_VERSION_WITH_RIVALS {
                    true => body.list(Body::scored_move)?,
                    false => Vec::new(),
                },
                offshoots: match version >= FIRST_VERSION_WITH_OFFSHOOTS {
                    true => body.list(Body::offshoot)?,
                    false => Vec::new(),
                },
            });
        }
        game.check_cells()?;
        Ok(game)
    }

    /// The trainer's board takes it on trust that a move is to an empty cell.
    fn check_cells(&self) -> Result<()> {
        let is_free =
            |filled: &[Point], point| self.size.contains(point) && !filled.contains(&point);
        let play = |filled: &mut Vec<Point>, line: &[Point]| {
            line.iter().try_for_each(|&point| {
                ensure!(
                    is_free(filled, point),
                    "it plays a move that is not to an empty cell"
                );
                filled.push(point);
                Ok(())
            })
        };
        let score = |filled: &[Point], scored: &ScoredMove| {
            ensure!(
                is_free(filled, scored.point),
                "it scores a move that is not to an empty cell"
            );
            Ok(())
        };
        let mut filled = Vec::new();
        play(&mut filled, &self.opening)?;
        for turn in &self.turns {
            let stones = filled.len();
            for scored in turn.rivals.iter().chain([&turn.best]) {
                score(&filled, scored)?;
            }
            for offshoot in &turn.offshoots {
                play(&mut filled, &offshoot.line)?;
                score(&filled, &offshoot.best)?;
            }
            filled.truncate(stones);
            play(&mut filled, &[turn.played])?;
        }
        Ok(())
    }
}

fn record(body: &[u8]) -> Vec<u8> {
    let length = (body.len() as u32).to_le_bytes();
    [&length, body, &crc32fast::hash(body).to_le_bytes()].concat()
}

/// Reads a file's games one at a time, up to the last whole one.
pub struct GameReader {
    reader: BufReader<File>,
    version: u16,
    pub settings: GameSettings,
    /// Where the next record begins.
    offset: u64,
}

impl GameReader {
    /// Gives nothing for a file that was cut short before its settings.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        Self::over(File::open(path)?)
    }

    fn over(file: File) -> Result<Option<Self>> {
        let mut reader = BufReader::new(file);
        let start = take(&mut reader, MAGIC.len() + 2)?;
        ensure!(
            start.iter().zip(MAGIC).all(|(a, b)| a == b),
            "it is not a file of Ainthu training games"
        );
        let Some(&[low, high]) = start.get(MAGIC.len()..) else {
            return Ok(None);
        };
        let version = u16::from_le_bytes([low, high]);
        ensure!(
            (1..=VERSION).contains(&version),
            "its format is version {version}, and this program reads up to version {VERSION}"
        );
        let mut offset = start.len() as u64;
        let Some(body) = next_body(&mut reader, &mut offset)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            reader,
            version,
            settings: serde_json::from_slice(&body).context("its settings are damaged")?,
            offset,
        }))
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn next_game(&mut self) -> Result<Option<TrainingGame>> {
        let start = self.offset;
        next_body(&mut self.reader, &mut self.offset)?
            .map(|body| TrainingGame::decode(&body, self.version))
            .transpose()
            .with_context(|| format!("the game at byte {start}"))
    }

    /// The games between two values of [`GameReader::offset`].
    pub fn games_in(&mut self, bytes: Range<u64>) -> Result<Vec<TrainingGame>> {
        self.offset = self.reader.seek(SeekFrom::Start(bytes.start))?;
        let mut games = Vec::new();
        while self.offset < bytes.end {
            games.push(self.next_game()?.context("it has been cut short")?);
        }
        Ok(games)
    }
}

/// Up to `count` bytes.
fn take(reader: &mut impl Read, count: usize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    reader.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The body of the record at `offset`, which moves past it, or nothing if it is not whole.
fn next_body(reader: &mut impl Read, offset: &mut u64) -> Result<Option<Vec<u8>>> {
    let Ok(length) = <[u8; 4]>::try_from(take(reader, 4)?) else {
        return Ok(None);
    };
    let length = u32::from_le_bytes(length) as usize;
    ensure!(length <= MAX_RECORD, "it is damaged at byte {offset}");
    let mut body = take(reader, length + 4)?;
    if body.len() < length + 4 {
        return Ok(None);
    }
    let checksum = body.split_off(length);
    ensure!(
        checksum == crc32fast::hash(&body).to_le_bytes(),
        "it is damaged at byte {offset}"
    );
    *offset += length as u64 + 8;
    Ok(Some(body))
}

/// The path itself if it is a file, or else the game files in that folder, in order of name.
pub fn files(path: &Path) -> Result<Vec<PathBuf>> {
    if path.is_file() {
        Ok(vec![path.into()])
    } else {
        files::files_in(path, EXTENSION)
    }
}

/// Adds games to a file, in the version that the file already has.
pub struct GameWriter {
    file: File,
    version: u16,
}

impl GameWriter {
    /// Opens a file, passing the games already in it to `visit`.
    pub fn resume(
        path: &Path,
        settings: &GameSettings,
        mut visit: impl FnMut(TrainingGame),
    ) -> Result<Self> {
        let mut file = files::open_exclusively(path)?;
        let context = || format!("cannot resume {}", path.display());
        let Some(mut old) = GameReader::over(file.try_clone()?).with_context(context)? else {
            files::truncate(&mut file, 0)?;
            let settings = record(&serde_json::to_vec(settings)?);
            file.write_all(&[&MAGIC[..], &VERSION.to_le_bytes(), &settings].concat())?;
            let version = VERSION;
            return Ok(Self { file, version });
        };
        if old.settings != *settings {
            let old = serde_json::to_string(&old.settings)?;
            bail!("{} was played with other settings: {old}", path.display())
        }
        while let Some(game) = old.next_game().with_context(context)? {
            visit(game);
        }
        files::truncate(&mut file, old.offset)?;
        let version = old.version;
        Ok(Self { file, version })
    }

    pub fn append(&mut self, game: &TrainingGame) -> Result<()> {
        let record = record(&game.encode(self.version));
        self.file.write_all(&record).context("cannot save a game")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(version: u16) -> (PathBuf, GameSettings, Vec<TrainingGame>) {
        let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
        let path = samples.join(format!("games-v{version}/seed-0.games"));
        let mut reader = GameReader::open(&path).unwrap().unwrap();
        let games = std::iter::from_fn(|| reader.next_game().unwrap()).collect();
        (path, reader.settings, games)
    }

    #[test]
    fn each_version_opens_whole_and_resumes_in_its_own_layout() {
        for version in 1..=VERSION {
            let (path, settings, games) = sample(version);
            let has_rivals = |game: &TrainingGame| game.turns.iter().any(|t| !t.rivals.is_empty());
            assert_eq!(games.iter().any(has_rivals), version >= 2);
            let has_offshoots = |turn: &TrainingTurn| !turn.offshoots.is_empty();
            let mut turns = games.iter().flat_map(|game| &game.turns);
            assert_eq!(turns.any(has_offshoots), version >= 3);

            let (folder, bytes) = (tempfile::tempdir().unwrap(), std::fs::read(path).unwrap());
            let copy = folder.path().join("cut.games");
            std::fs::write(&copy, &bytes[..bytes.len() - 1]).unwrap();
            let mut kept = Vec::new();
            let mut writer = GameWriter::resume(&copy, &settings, |game| kept.push(game)).unwrap();
            assert_eq!(kept, games[..games.len() - 1]);
            writer.append(&games[games.len() - 1]).unwrap();
            drop(writer);
            assert!(std::fs::read(&copy).unwrap() == bytes);
        }
    }

    #[test]
    fn an_offshoot_through_a_filled_cell_is_refused() {
        let mut game = sample(3).2.remove(0);
        let first = game.turns[0].offshoots[0].clone();
        game.turns[0].offshoots.push(first);
        let refusal = TrainingGame::decode(&game.encode(VERSION), VERSION).unwrap_err();
        assert!(refusal.to_string().contains("not to an empty cell"));
    }

    #[test]
    fn a_scored_move_to_a_filled_cell_is_refused() {
        let mut game = sample(2).2.remove(0);
        let (point, score) = (game.opening[0], 0);
        game.turns[0].rivals.push(ScoredMove { point, score });
        let refusal = TrainingGame::decode(&game.encode(VERSION), VERSION).unwrap_err();
        assert!(refusal.to_string().contains("not to an empty cell"));
    }
}
