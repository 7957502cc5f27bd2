//! The folder of a run of rounds.
//!
//! ```text
//! run.json                  the format's version and the rules
//! start/RULE.bin            the weights that the run began with
//! round-0001/RULE/          the round's games, a file for each shard
//! round-0001/RULE.bin       the weights fitted after them
//! round-0001/floats         the trainer's checkpoint, kept for the last round only
//! round-0001/result.json    written last: a round is finished once it has one
//! rounds.jsonl              a copy of every result
//! best/RULE.bin             a copy of the last weights that won their test
//! ```
//!
//! Whatever a kill interrupts is done again from the files before it.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use crate::{
    eval::Weights,
    lab::learn::{Epoch, games},
    rules::Rule,
    support::{
        files,
        version::{Label, Versions},
    },
};

const VERSIONS: Versions = Versions(&[1]);

/// What may not change when a run is resumed.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct RunHeader {
    version: u64,
    rules: Vec<Rule>,
    afresh: bool,
}

/// An Elo difference, and half the width of its 95% interval.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Elo {
    pub elo: f64,
    pub error: f64,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct RoundResult {
    pub round: usize,
    /// What the fit was on: this round's games, and those of the rounds just before it.
    pub games: u64,
    pub positions: u64,
    #[serde(flatten)]
    pub fit: Epoch,
    /// The new weights against the best so far, in all rules together and in each.
    pub test_games: u64,
    #[serde(flatten)]
    pub test: Elo,
    pub rules: BTreeMap<String, Elo>,
    pub kept: bool,
}

pub struct RunFolder {
    path: PathBuf,
    rules: Vec<Rule>,
    /// Keeps a second run from leading.
    _lock: Option<File>,
}

impl RunFolder {
    /// Opens a folder for the shard that trains. A new one begins with `start`, by rule.
    pub fn lead(path: &Path, rules: &[Rule], afresh: bool, start: &[Weights]) -> Result<Self> {
        let folder = Self {
            _lock: Some(files::open_exclusively(&path.join("lock"))?),
            ..Self::at(path, rules)
        };
        if !folder.header_file().exists() {
            for name in ["best", "rounds.jsonl"] {
                let file = path.join(name);
                ensure!(
                    !file.exists(),
                    "{} is there, and would be overwritten: name a new folder",
                    file.display()
                );
            }
            for (&rule, weights) in rules.iter().zip(start) {
                let file = weights_file(&path.join("start"), rule);
                let is_other = std::fs::read(&file).is_ok_and(|bytes| bytes != weights.bytes());
                ensure!(
                    !is_other,
                    "{} is there, and would be overwritten: name a new folder",
                    file.display()
                );
            }
            folder.write_weights(&path.join("start"), start)?;
            let header = serde_json::to_vec(&folder.header(afresh))?;
            files::write_atomically(&folder.header_file(), &header)?;
        }
        folder.check(afresh)?;
        folder.publish()?;
        Ok(folder)
    }

    /// Opens a folder for a shard that only plays, if the leading one has made it yet.
    pub fn follow(path: &Path, rules: &[Rule], afresh: bool) -> Result<Option<Self>> {
        let folder = Self::at(path, rules);
        if !folder.header_file().exists() {
            return Ok(None);
        }
        folder.check(afresh)?;
        Ok(Some(folder))
    }

    fn at(path: &Path, rules: &[Rule]) -> Self {
        Self {
            path: path.into(),
            rules: rules.into(),
            _lock: None,
        }
    }

    fn header(&self, afresh: bool) -> RunHeader {
        RunHeader {
            version: VERSIONS.newest(),
            rules: self.rules.clone(),
            afresh,
        }
    }

    fn header_file(&self) -> PathBuf {
        self.path.join("run.json")
    }

    fn check(&self, afresh: bool) -> Result<()> {
        let label: Label = read_json(&self.header_file())?;
        VERSIONS
            .check(label.version)
            .with_context(|| format!("cannot resume {}", self.path.display()))?;
        let stored: RunHeader = read_json(&self.header_file())?;
        ensure!(
            stored == self.header(afresh),
            "{} holds a run with other settings: {}",
            self.path.display(),
            serde_json::to_string(&stored)?
        );
        Ok(())
    }

    fn round(&self, round: usize) -> PathBuf {
        self.path.join(format!("round-{round:04}"))
    }

    fn result_file(&self, round: usize) -> PathBuf {
        self.round(round).join("result.json")
    }

    pub fn games(&self, round: usize, rule: Rule) -> PathBuf {
        self.round(round).join(rule.name())
    }

    /// Every file of games that a round has. The user may have deleted those of old rounds.
    pub fn game_files(&self, round: usize) -> Result<Vec<PathBuf>> {
        let folders = self.rules.iter().map(|&rule| self.games(round, rule));
        let files = folders.filter(|it| it.exists()).map(|it| games::files(&it));
        Ok(files.collect::<Result<Vec<_>>>()?.concat())
    }

    pub fn floats(&self, round: usize) -> PathBuf {
        self.round(round).join("floats")
    }

    pub fn best_folder(&self) -> PathBuf {
        self.path.join("best")
    }

    pub fn is_finished(&self, round: usize) -> bool {
        self.result_file(round).exists()
    }

    pub fn results(&self) -> Result<Vec<RoundResult>> {
        let finished = (1..).take_while(|&round| self.is_finished(round));
        let results = finished.map(|round| read_json(&self.result_file(round)));
        results.collect()
    }

    pub fn start(&self) -> Result<Vec<Weights>> {
        read_weights(&self.path.join("start"), &self.rules)
    }

    /// The weights that play the round after `results`.
    pub fn best(&self, results: &[RoundResult]) -> Result<Vec<Weights>> {
        match results.iter().rfind(|result| result.kept) {
            Some(result) => read_weights(&self.round(result.round), &self.rules),
            None => self.start(),
        }
    }

    /// Finishes a round, whose floats must have been saved.
    pub fn finish(&self, result: &RoundResult, fitted: &[Weights]) -> Result<()> {
        self.write_weights(&self.round(result.round), fitted)?;
        let json = serde_json::to_vec(result)?;
        files::write_atomically(&self.result_file(result.round), &json)?;
        let stale = self.floats(result.round - 1);
        if stale.exists() {
            fs::remove_file(stale)?;
        }
        self.publish()
    }

    /// Rewrites the copies that are for people.
    fn publish(&self) -> Result<()> {
        let results = self.results()?;
        let mut lines = String::new();
        for result in &results {
            lines += &(serde_json::to_string(result)? + "\n");
        }
        files::write_atomically(&self.path.join("rounds.jsonl"), lines.as_bytes())?;
        self.write_weights(&self.best_folder(), &self.best(&results)?)
    }

    fn write_weights(&self, folder: &Path, weights: &[Weights]) -> Result<()> {
        make_folder(folder)?;
        for (&rule, weights) in self.rules.iter().zip(weights) {
            files::write_atomically(&weights_file(folder, rule), weights.bytes())?;
        }
        Ok(())
    }
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| format!("cannot make {}", path.display()))
}

fn weights_file(folder: &Path, rule: Rule) -> PathBuf {
    folder.join(format!("{rule}.bin"))
}

/// Reads `RULE.bin` for each rule.
pub fn read_weights(folder: &Path, rules: &[Rule]) -> Result<Vec<Weights>> {
    let read = |&rule: &Rule| {
        let path = weights_file(folder, rule);
        let weights = Weights::read(&path)?;
        let fits = weights.check_rule(rule);
        fits.with_context(|| format!("cannot use {}", path.display()))?;
        Ok(weights)
    };
    rules.iter().map(read).collect()
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}
