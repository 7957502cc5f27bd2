//! An engine in a match: its command and its limits.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use crate::{engine::Options, support::parse};

/// The time for a move when no limit of any kind is given.
const DEFAULT_TURN_MS: u64 = 1000;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Player {
    pub name: String,
    /// The program and its arguments. No shell sees them.
    pub command: Vec<String>,
    pub dir: Option<PathBuf>,
    pub turn_ms: Option<u64>,
    pub clock_ms: Option<u64>,
    pub increment_ms: u64,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub threads: usize,
    /// 0 is no limit.
    pub memory_mb: u64,
    /// Further INFO keys, sent last.
    pub info: BTreeMap<String, String>,
}

/// The limits of every engine that has none of its own.
#[derive(Default)]
pub struct SharedLimits {
    pub turn: Option<Duration>,
    pub clock: Option<Duration>,
    pub increment: Option<Duration>,
    pub nodes: Option<u64>,
    pub depth: Option<u64>,
    pub threads: usize,
    pub memory_mb: u32,
}

/// A player for each list of words: a command, and then its `KEY=VALUE` settings. Their names are
/// made distinct.
pub fn players(engines: &[Vec<String>], limits: &SharedLimits) -> Result<Vec<Player>> {
    let mut players: Vec<Player> = Vec::new();
    for words in engines {
        let mut player = Player::new(words, limits)
            .with_context(|| format!("--engine {}", words[0].escape_debug()))?;
        let mut names = [player.name.clone()]
            .into_iter()
            .chain((2..).map(|n| format!("{}-{n}", player.name)));
        player.name = names
            .find(|name| players.iter().all(|other| other.name != *name))
            .unwrap_or_default();
        players.push(player);
    }
    Ok(players)
}

fn ms(time: Duration) -> u64 {
    time.as_millis() as u64
}

impl Player {
    fn new(words: &[String], limits: &SharedLimits) -> Result<Self> {
        // A path with spaces or backslashes needs no quotes if it is the whole command.
        let dir = words[1..]
            .iter()
            .rev()
            .find_map(|word| word.strip_prefix("dir="));
        let is_file = |dir: &str| Path::new(dir).join(&words[0]).is_file();
        let whole = (is_file("") || dir.is_some_and(is_file)).then(|| vec![words[0].clone()]);
        let command = whole
            .or_else(|| shlex::split(&words[0]))
            .context("a quote is not closed")?;
        let stem = Path::new(command.first().context("the command is empty")?)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut player = Self {
            name: stem
                .strip_prefix("pbrain-")
                .unwrap_or(&stem)
                .replace(char::is_control, " "),
            command: command.clone(),
            dir: None,
            turn_ms: limits.turn.map(ms),
            clock_ms: limits.clock.map(ms),
            increment_ms: limits.increment.map_or(0, ms),
            nodes: limits.nodes,
            depth: limits.depth,
            threads: limits.threads,
            memory_mb: limits.memory_mb.into(),
            info: BTreeMap::new(),
        };
        for word in &words[1..] {
            player
                .set(word)
                .with_context(|| word.escape_debug().to_string())?;
        }
        ensure!(player.clock_ms != Some(0), "the clock must be at least 1ms");
        ensure!(
            player.increment_ms == 0 || player.clock_ms.is_some(),
            "an increment needs a clock"
        );
        if [player.turn_ms, player.clock_ms, player.nodes, player.depth] == [None; 4] {
            player.turn_ms = Some(DEFAULT_TURN_MS);
        }
        Ok(player)
    }

    fn set(&mut self, word: &str) -> Result<()> {
        // A line break would smuggle a command to the engine, or a move into a record.
        ensure!(
            !word.contains(char::is_control),
            "it holds a control character"
        );
        let (key, value) = word
            .split_once('=')
            .context("expected KEY=VALUE: put a command with arguments in quotes")?;
        let limit = || parse::count::<{ usize::MAX >> 1 }>(value).map(|count| Some(count as u64));
        match key {
            "name" if value.trim().is_empty() => bail!("the name is empty"),
            "name" => self.name = value.into(),
            "dir" => self.dir = Some(value.into()),
            "turn" => self.turn_ms = Some(ms(parse::time(value)?)),
            "clock" => self.clock_ms = Some(ms(parse::time(value)?)),
            "increment" => self.increment_ms = ms(parse::time(value)?),
            "nodes" => self.nodes = limit()?,
            "depth" => self.depth = limit()?,
            "threads" => self.threads = parse::count::<{ Options::MAX_THREADS }>(value)?,
            "memory" => self.memory_mb = value.parse::<u32>().context("expected megabytes")?.into(),
            _ => match key
                .strip_prefix("info.")
                .filter(|key| !key.is_empty() && !key.contains(' '))
            {
                Some(key) => _ = self.info.insert(key.into(), value.into()),
                None => bail!(
                    "the keys are name, turn, clock, increment, nodes, depth, threads, memory, dir and info.KEY"
                ),
            },
        }
        Ok(())
    }

    pub fn with_nodes_times(&self, factor: f64) -> Self {
        let nodes = self.nodes.map(|it| (it as f64 * factor).ceil() as u64);
        Self {
            nodes,
            ..self.clone()
        }
    }

    /// The INFO lines that give the engine its limits.
    pub fn info_lines(&self) -> String {
        let standard = [
            // Here 0 would mean "at once", so no limit is said by saying nothing.
            ("timeout_turn", self.turn_ms.or(self.clock_ms)),
            ("timeout_match", self.clock_ms.or(Some(0))),
            (
                "time_increment",
                Some(self.increment_ms).filter(|&ms| ms > 0),
            ),
            ("max_depth", self.depth),
            ("max_node", self.nodes),
            ("max_memory", Some(self.memory_mb << 20)),
            ("thread_num", Some(self.threads as u64)),
        ];
        let standard = standard
            .into_iter()
            .filter(|(key, _)| !self.info.contains_key(*key));
        let standard = standard.filter_map(|(key, value)| Some(format!("INFO {key} {}\n", value?)));
        standard
            .chain(
                self.info
                    .iter()
                    .map(|(key, value)| format!("INFO {key} {value}\n")),
            )
            .collect()
    }
}
