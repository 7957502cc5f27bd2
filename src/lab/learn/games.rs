//! Files of training games.
//!
//! ```text
//! "AINTHUGM"  version: u16  then records, each:  length: u32  body  CRC-32 of the body: u32
//!
//! first body   the settings, as JSON
//! other bodies number: u32  width: u8  height: u8  winner: u8 (0 black, 1 white, 2 nobody)
//!              opening length: u8  the opening's cells: x, y
//!              for each turn: played x, y  best x, y  score: i16
//!                             alternatives: u8  for each: x, y  score: i16
//!                             offshoots: u8  for each: length: u8  its line: x, y
//!                                                      best x, y  score: i16
//! ```
//!
//! Numbers are little-endian. Version 1 has no alternatives or offshoots, nor their counts.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    eval::{EvaluatorKind, Score},
    rules::{Colour, Point, Rule, Size},
    support::{
        files,
        log::{Framing, LogFormat, LogReader, LogWriter},
        version::Versions,
    },
};

pub const EXTENSION: &str = "games";
const MAGIC: &[u8; 8] = b"AINTHUGM";
const VERSIONS: Versions = Versions(&[1, 3]);
const LOG: LogFormat = LogFormat {
    framing: Framing::CheckedBlock,
    // Far above the longest game on the largest board.
    longest: 1 << 17,
};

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
    pub alternatives: Vec<ScoredMove>,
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
            if version > 1 {
                body.push(turn.alternatives.len() as u8);
                body.extend(turn.alternatives.iter().flat_map(ScoredMove::encode));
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
            let mut turn = TrainingTurn {
                played: body.point()?,
                best: body.scored_move()?,
                alternatives: Vec::new(),
                offshoots: Vec::new(),
            };
            if version > 1 {
                turn.alternatives = body.list(Body::scored_move)?;
                turn.offshoots = body.list(Body::offshoot)?;
            }
            game.turns.push(turn);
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
            for scored in turn.alternatives.iter().chain([&turn.best]) {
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

/// What stands before a file's games.
struct Header {
    version: u16,
    settings: GameSettings,
}

impl Header {
    /// Gives nothing for a file that was cut short before its settings.
    fn read(log: &mut LogReader) -> Result<Option<Self>> {
        let start = log.signature(MAGIC.len() as u64 + 2)?;
        ensure!(
            start.iter().zip(MAGIC).all(|(a, b)| a == b),
            "it is not a file of Ainthu training games"
        );
        let Some(&[low, high]) = start.get(MAGIC.len()..) else {
            return Ok(None);
        };
        let version = u16::from_le_bytes([low, high]);
        VERSIONS.check(version)?;
        let Some(body) = log.record()? else {
            return Ok(None);
        };
        let settings = serde_json::from_slice(&body).context("its settings are damaged")?;
        Ok(Some(Self { version, settings }))
    }
}

fn read_game(log: &mut LogReader, version: u16) -> Result<Option<TrainingGame>> {
    let start = log.offset();
    let game = log
        .record()?
        .map(|body| TrainingGame::decode(&body, version));
    game.transpose()
        .with_context(|| format!("the game at byte {start}"))
}

/// Reads a file's games one at a time, up to the last whole one.
pub struct GameReader {
    log: LogReader,
    version: u16,
    pub settings: GameSettings,
}

impl GameReader {
    /// Gives nothing for a file that was cut short before its settings.
    pub fn open(path: &Path) -> Result<Option<Self>> {
        let mut log = LogReader::open(path, LOG)?;
        let header = Header::read(&mut log)?;
        Ok(header.map(|Header { version, settings }| Self {
            log,
            version,
            settings,
        }))
    }

    /// Where the next game begins.
    pub fn offset(&self) -> u64 {
        self.log.offset()
    }

    pub fn next_game(&mut self) -> Result<Option<TrainingGame>> {
        read_game(&mut self.log, self.version)
    }

    /// The games between two values of [`GameReader::offset`].
    pub fn games_in(&mut self, bytes: Range<u64>) -> Result<Vec<TrainingGame>> {
        self.log.seek(bytes.start)?;
        let mut games = Vec::new();
        while self.offset() < bytes.end {
            games.push(self.next_game()?.context("it has been cut short")?);
        }
        Ok(games)
    }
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
    log: LogWriter,
    version: u16,
}

impl GameWriter {
    /// Opens a file, passing the games already in it to `visit`.
    pub fn resume(
        path: &Path,
        settings: &GameSettings,
        mut visit: impl FnMut(TrainingGame),
    ) -> Result<Self> {
        let context = || format!("cannot resume {}", path.display());
        let (mut log, stored_version) = LogWriter::resume(path, LOG, |log| {
            let Some(old) = Header::read(log).with_context(context)? else {
                return Ok(None);
            };
            if old.settings != *settings {
                let old = serde_json::to_string(&old.settings)?;
                bail!("{} was played with other settings: {old}", path.display())
            }
            while let Some(game) = read_game(log, old.version).with_context(context)? {
                visit(game);
            }
            Ok(Some(old.version))
        })?;
        let version = stored_version.unwrap_or(VERSIONS.newest() as u16);
        if stored_version.is_none() {
            let signature = [&MAGIC[..], &version.to_le_bytes()].concat();
            log.append_after(&signature, &serde_json::to_vec(settings)?)?;
        }
        Ok(Self { log, version })
    }

    pub fn append(&mut self, game: &TrainingGame) -> Result<()> {
        self.log.append(&game.encode(self.version))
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
        for version in [1, 3] {
            let (path, settings, games) = sample(version);
            let has_alternatives =
                |game: &TrainingGame| game.turns.iter().any(|t| !t.alternatives.is_empty());
            assert_eq!(games.iter().any(has_alternatives), version == 3);
            let has_offshoots = |turn: &TrainingTurn| !turn.offshoots.is_empty();
            let mut turns = games.iter().flat_map(|game| &game.turns);
            assert_eq!(turns.any(has_offshoots), version == 3);

            let folder = tempfile::tempdir().unwrap();
            let bytes = std::fs::read(path).unwrap();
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
        let refusal = TrainingGame::decode(&game.encode(3), 3).unwrap_err();
        assert!(refusal.to_string().contains("not to an empty cell"));
    }

    #[test]
    fn a_scored_move_to_a_filled_cell_is_refused() {
        let mut game = sample(3).2.remove(0);
        let point = game.opening[0];
        let score = 0;
        game.turns[0].alternatives.push(ScoredMove { point, score });
        let refusal = TrainingGame::decode(&game.encode(3), 3).unwrap_err();
        assert!(refusal.to_string().contains("not to an empty cell"));
    }
}
