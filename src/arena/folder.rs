//! A match on disk: a results file in JSON lines, and a `.psq` for each game.
//!
//! The first line of a results file is its [`Header`], and each later one a [`GameResult`]. A game
//! counts once its line is whole, and that is written last, so a kill can neither lose a counted
//! game nor count one twice.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    referee::{Played, Termination},
    settings::MatchSettings,
};
use crate::{
    record::{Given, Record},
    rules::{Colour, Point},
    support::{files, jobs::Shard},
};

const FORMAT: &str = "ainthu-match";
const VERSION: u64 = 1;
/// Far above the record of a full 100x100 board.
const MAX_LINE: u64 = 1 << 20;

#[derive(Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    /// I and N.
    shard: [u64; 2],
    pub settings: MatchSettings,
}

/// One game. Its pairs are black's and then white's.
#[derive(Serialize, Deserialize)]
pub struct GameResult {
    pub game: usize,
    pub black: String,
    pub white: String,
    pub winner: Option<Colour>,
    pub ending: Termination,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// How many of the moves are the opening.
    pub opening: usize,
    pub moves: Vec<Point>,
    pub thinking_us: [u64; 2],
    pub requests: [u32; 2],
}

impl GameResult {
    /// `names` are by seat.
    pub fn new(game: usize, names: [&str; 2], played: &Played) -> Self {
        let seats = [played.black_seat, 1 - played.black_seat];
        Self {
            game,
            black: names[seats[0]].into(),
            white: names[seats[1]].into(),
            winner: played.winner,
            ending: played.ending,
            detail: played.detail.clone(),
            opening: played.opening,
            moves: played.moves.iter().map(|&(point, _)| point).collect(),
            thinking_us: seats.map(|seat| played.thinking[seat].time.as_micros() as u64),
            requests: seats.map(|seat| played.thinking[seat].requests),
        }
    }

    pub fn name(&self, colour: Colour) -> &str {
        [&self.black, &self.white][colour.index()]
    }

    /// The engine that forfeited, if one did.
    pub fn forfeiter(&self) -> Option<&str> {
        self.winner
            .filter(|_| self.ending.is_forfeit())
            .map(|winner| self.name(!winner))
    }
}

/// Reads a results file a line at a time.
pub struct Reader<R> {
    input: BufReader<R>,
    path: PathBuf,
    lines: usize,
    /// The length of the lines read so far.
    end: u64,
    /// Whether the last of them lacks its line end.
    unended: bool,
}

impl Reader<File> {
    pub fn open(path: &Path) -> Result<Self> {
        Ok(Self::new(
            File::open(path).with_context(|| format!("cannot read {}", path.display()))?,
            path,
        ))
    }
}

impl<R: Read> Reader<R> {
    fn new(input: R, path: &Path) -> Self {
        Self {
            input: BufReader::new(input),
            path: path.into(),
            lines: 0,
            end: 0,
            unended: false,
        }
    }

    /// The first line, or nothing if a kill cut it short.
    pub fn header(&mut self) -> Result<Option<Header>> {
        let Some(value) = self.next::<Value>()? else {
            return Ok(None);
        };
        let path = self.path.display();
        ensure!(
            value["format"] == FORMAT,
            "{path} does not hold the results of an Ainthu match"
        );
        ensure!(
            value["version"] == VERSION,
            "{path} is of version {}, and this program reads version {VERSION}",
            value["version"]
        );
        Ok(Some(
            serde_json::from_value(value)
                .with_context(|| format!("{path}: line {}", self.lines))?,
        ))
    }

    pub fn records(&mut self, mut visit: impl FnMut(GameResult) -> Result<()>) -> Result<()> {
        while let Some(result) = self.next()? {
            visit(result)
                .with_context(|| format!("{}: line {}", self.path.display(), self.lines))?;
        }
        Ok(())
    }

    fn next<T: serde::de::DeserializeOwned>(&mut self) -> Result<Option<T>> {
        let mut bytes = Vec::new();
        loop {
            bytes.clear();
            self.lines += 1;
            let place = || format!("{}: line {}", self.path.display(), self.lines);
            let length = self
                .input
                .by_ref()
                .take(MAX_LINE)
                .read_until(b'\n', &mut bytes)
                .with_context(place)? as u64;
            ensure!(length < MAX_LINE, "{} is too long", place());
            // The file is appended to as UTF-8, so no other encoding can be taken.
            let (text, _) = encoding_rs::UTF_8.decode_with_bom_removal(&bytes);
            let (text, ended) = (text.trim_ascii(), bytes.ends_with(b"\n"));
            if text.is_empty() && ended {
                self.end += length;
                continue;
            }
            return match serde_json::from_str(text) {
                Ok(value) => {
                    (self.end, self.unended) = (self.end + length, !ended);
                    Ok(Some(value))
                }
                // What a kill leaves: the start of a line.
                Err(error) if !ended && (error.is_eof() || self.end > 0) => Ok(None),
                Err(error) if error.is_syntax() => {
                    Err(error).context(format!("{} is not JSON in UTF-8", place()))
                }
                Err(error) => Err(error).with_context(place),
            };
        }
    }
}

/// The results files in a folder, in order of name.
pub fn results_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = files::files_in(folder, "jsonl")?;
    files.retain(|file| {
        file.file_name()
            .is_some_and(|name| name.to_string_lossy().starts_with("results"))
    });
    Ok(files)
}

/// Refuses a header from another match, naming the first setting that differs.
pub fn check_settings(path: &Path, found: &MatchSettings, expected: &MatchSettings) -> Result<()> {
    fn difference(name: String, found: &Value, expected: &Value) -> Option<String> {
        let inner = match (found, expected) {
            _ if found == expected => return None,
            (Value::Object(a), Value::Object(b)) => a.iter().find_map(|(key, a)| {
                difference(
                    format!("{name}.{key}"),
                    a,
                    b.get(key).unwrap_or(&Value::Null),
                )
            }),
            (Value::Array(a), Value::Array(b)) if a.len() == b.len() => (1..)
                .zip(a.iter().zip(b))
                .find_map(|(i, (a, b))| difference(format!("{name}.{i}"), a, b)),
            _ => None,
        };
        inner.or_else(|| {
            Some(format!(
                "{} is {:.80} there and {:.80} here",
                &name[1..],
                found.to_string(),
                expected.to_string()
            ))
        })
    }
    match difference(
        String::new(),
        &serde_json::to_value(found)?,
        &serde_json::to_value(expected)?,
    ) {
        Some(difference) => bail!(
            "{} is from a match with other settings: {difference}",
            path.display()
        ),
        None => Ok(()),
    }
}

pub struct Folder {
    path: PathBuf,
    results: File,
    game: Given,
}

impl Folder {
    /// Opens a shard's results to add to, passing the games already there to `visit`.
    pub fn resume(
        path: &Path,
        shard: Shard,
        settings: &MatchSettings,
        visit: impl FnMut(GameResult) -> Result<()>,
    ) -> Result<Self> {
        for file in if path.is_dir() {
            results_files(path)?
        } else {
            Vec::new()
        } {
            if let Some(header) = Reader::open(&file)?.header()? {
                check_settings(&file, &header.settings, settings)?;
                ensure!(
                    header.shard[1] == shard.of,
                    "{} is from a match in {} shards, not {}",
                    file.display(),
                    header.shard[1],
                    shard.of
                );
            }
        }
        let file = path.join(shard.file("results", "jsonl"));
        let mut results = files::open_exclusively(&file)?;
        let mut reader = Reader::new(&results, &file);
        let is_new = reader.header()?.is_none();
        reader.records(visit)?;
        let (end, unended) = (reader.end, reader.unended);
        files::truncate(&mut results, end)?;
        if unended {
            results.write_all(b"\n")?;
        }
        let mut folder = Self {
            path: path.into(),
            results,
            game: Given {
                rule: Some(settings.conditions.rule),
                size: Some(settings.conditions.size),
            },
        };
        if is_new {
            folder.append(&Header {
                format: FORMAT.into(),
                version: VERSION,
                shard: [shard.number, shard.of],
                settings: settings.clone(),
            })?;
        }
        Ok(folder)
    }

    pub fn save(&mut self, result: &GameResult, played: &Played) -> Result<()> {
        let write = |ending: &str, text: &str| {
            let path = self.path.join(format!("{:06}{ending}", result.game));
            files::write_atomically(&path, text.as_bytes())
        };
        write(".psq", &psq(self.game, result, played))?;
        for (seat, transcript) in played.transcripts.iter().enumerate() {
            let colour = Colour::BOTH[seat ^ played.black_seat];
            if let Some(text) = transcript {
                write(&format!("-{colour}.log"), text)?;
            }
        }
        self.append(result)
    }

    fn append(&mut self, line: &impl Serialize) -> Result<()> {
        let line = serde_json::to_string(line)? + "\n";
        self.results
            .write_all(line.as_bytes())
            .with_context(|| format!("cannot write the results in {}", self.path.display()))
    }
}

/// The game as Piskvork saves one from a tournament.
fn psq(game: Given, result: &GameResult, played: &Played) -> String {
    let status = match result.ending {
        Termination::Late | Termination::Hang => 15,
        ending if ending.is_forfeit() => -2,
        _ => 0,
    };
    let ((moves, times), names) = (
        played.moves.iter().copied().unzip(),
        Colour::BOTH.map(|colour| result.name(colour).into()),
    );
    Record {
        moves,
        times,
        names,
        ..Record::new(game)
    }
    .psq_with_status(status)
}
