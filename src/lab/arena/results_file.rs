//! A shard's results, in JSON lines: a [`Header`], and then a [`GameResult`] for each game.

use std::path::{Path, PathBuf};

use crate::rules::Colour;
use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::HashMap;

use super::{
    builds::{Build, Builds, Mixing},
    game_result::GameResult,
    settings::MatchSettings,
};
use crate::support::{
    files,
    jobs::Shard,
    log::{Framing, LogFormat, LogReader},
    version::{Label, Versions},
};

const FORMAT: &str = "ainthu-match";
const VERSIONS: Versions = Versions(&[1, 2]);
pub const LOG: LogFormat = LogFormat {
    framing: Framing::JsonLine,
    // Far above the record of a full 100x100 board.
    longest: 1 << 20,
};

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
            version: VERSIONS.newest(),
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

/// The header of the results file at `path`, or nothing if a kill cut it short.
pub fn read_header(log: &mut LogReader, path: &Path) -> Result<Option<Header>> {
    let Some(line) = log.record().with_context(|| place(log, path))? else {
        return Ok(None);
    };
    let label = serde_json::from_slice::<Label>(&line).ok();
    let label = label
        .filter(|label| label.format == FORMAT)
        .with_context(|| {
            format!(
                "{} does not hold the results of an Ainthu match",
                path.display()
            )
        })?;
    VERSIONS
        .check(label.version)
        .with_context(|| path.display().to_string())?;
    let mut header: Header = serde_json::from_slice(&line).with_context(|| place(log, path))?;
    // A build that finished no game is no part of the results.
    let builds = if log.is_at_end()? {
        header.builds.clear();
        Builds::default()
    } else {
        Build::default().into()
    };
    header.builds.resize(header.settings.engines.len(), builds);
    Ok(Some(header))
}

/// Visits the games that follow the header.
pub fn read_games(
    log: &mut LogReader,
    path: &Path,
    mut visit: impl FnMut(GameResult) -> Result<()>,
) -> Result<()> {
    let mut read = || -> Result<()> {
        while let Some(line) = log.record()? {
            visit(serde_json::from_str(&String::from_utf8_lossy(&line))?)?;
        }
        Ok(())
    };
    read().with_context(|| place(log, path))
}

fn place(log: &LogReader, path: &Path) -> String {
    format!("{}: line {}", path.display(), log.line())
}

/// The winner of each game of the match in a folder, by the path of its `.psq`. A folder that holds
/// no match has none.
pub fn winners(folder: &Path) -> Result<HashMap<PathBuf, Option<Colour>>> {
    let mut winners = HashMap::new();
    for path in results_files(folder)? {
        let mut log = LogReader::open(&path, LOG)?;
        if read_header(&mut log, &path).is_ok() {
            read_games(&mut log, &path, |result| {
                winners.insert(folder.join(result.file_name(".psq")), result.winner);
                Ok(())
            })?;
        }
    }
    Ok(winners)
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
            let [there, here] = differing_parts([found, expected].map(Value::to_string));
            Some(format!("{} is {there} there and {here} here", &name[1..]))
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

/// Of two texts that may be long, the parts around where they first differ.
fn differing_parts(texts: [String; 2]) -> [String; 2] {
    const SHOWN: usize = 80;
    let same = texts[0]
        .chars()
        .zip(texts[1].chars())
        .take_while(|(a, b)| a == b)
        .count();
    let skipped = same.saturating_sub(SHOWN / 2);
    texts.map(|text| {
        let start = if skipped > 0 { "..." } else { "" };
        let end = if text.chars().count() > skipped + SHOWN {
            "..."
        } else {
            ""
        };
        format!(
            "{start}{}{end}",
            String::from_iter(text.chars().skip(skipped).take(SHOWN))
        )
    })
}
