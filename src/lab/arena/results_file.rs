//! A shard's results, in JSON lines: a [`Header`], and then a [`GameResult`] for each game.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    builds::{Build, Builds, Mixing},
    game_result::GameResult,
    settings::MatchSettings,
};
use crate::support::{files, jobs::Shard};

const FORMAT: &str = "ainthu-match";
const VERSION: u64 = 2;
/// Far above the record of a full 100x100 board.
const MAX_LINE: u64 = 1 << 20;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Header {
    format: String,
    version: u64,
    /// I and N.
    pub shard: [u64; 2],
    pub settings: MatchSettings,
    /// For each engine, those that played this file's games. Version 1 recorded none.
    #[serde(default)]
    pub builds: Vec<Builds>,
}

impl Header {
    pub fn new(shard: Shard, settings: MatchSettings, builds: Vec<Builds>) -> Self {
        Self {
            format: FORMAT.into(),
            version: VERSION,
            shard: [shard.number, shard.of],
            settings,
            builds,
        }
    }

    /// Refuses the games of the file at `path`, which this heads, unless they can be added to
    /// those of `here`.
    pub fn check(&self, path: &Path, here: &Self, mixing: Mixing) -> Result<()> {
        check_settings(path, &self.settings, &here.settings)?;
        let builds = self.builds.iter().zip(&here.builds);
        for (engine, (there, here)) in self.settings.engines.iter().zip(builds) {
            there
                .check(here, &engine.name, mixing)
                .with_context(|| format!("{} is from another build", path.display()))?;
        }
        Ok(())
    }

    pub fn add_builds(&mut self, others: &[Builds]) {
        for (builds, others) in self.builds.iter_mut().zip(others) {
            builds.add(others);
        }
    }
}

/// Reads a results file a line at a time.
pub struct Reader<R> {
    input: BufReader<R>,
    path: PathBuf,
    lines: usize,
    /// The length of the lines read so far.
    pub end: u64,
    /// Whether the last of them lacks its line end.
    pub unended: bool,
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
    pub fn new(input: R, path: &Path) -> Self {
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
        let version = &value["version"];
        ensure!(
            version
                .as_u64()
                .is_some_and(|own| (1..=VERSION).contains(&own)),
            "{path} is of version {version}, and this program reads up to version {VERSION}"
        );
        let mut header: Header = serde_json::from_value(value)
            .with_context(|| format!("{path}: line {}", self.lines))?;
        // A build that finished no game is no part of the results.
        let builds = if self.input.fill_buf()?.is_empty() {
            header.builds.clear();
            Builds::default()
        } else {
            Build::default().into()
        };
        header.builds.resize(header.settings.engines.len(), builds);
        Ok(Some(header))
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

/// Refuses a header from another match, naming the first setting that differs. The number of games
/// may differ, since a match can be extended.
fn check_settings(path: &Path, found: &MatchSettings, expected: &MatchSettings) -> Result<()> {
    fn difference(name: String, found: &Value, expected: &Value) -> Option<String> {
        let inner = match (found, expected) {
            _ if found == expected => return None,
            (Value::Object(a), Value::Object(b)) => a
                .keys()
                .chain(b.keys())
                .find_map(|key| difference(format!("{name}.{key}"), &found[key], &expected[key])),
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
    let found = MatchSettings {
        games: expected.games,
        ..found.clone()
    };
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
