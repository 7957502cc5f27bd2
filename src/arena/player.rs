//! An engine in a match: its command and its limits.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, bail, ensure};
use clap::{Arg, ArgAction, ArgMatches, Command};
use serde::{Deserialize, Serialize};

use crate::cli::args;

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
#[derive(clap::Args)]
pub struct LimitArgs {
    /// Time for each move [default: 1s, if there is no other limit]
    #[arg(long, value_parser = args::time)]
    turn: Option<Duration>,
    /// Time for each game
    #[arg(long, value_parser = args::time)]
    clock: Option<Duration>,
    /// Time added to the clock after each move
    #[arg(long, value_parser = args::time)]
    increment: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Depth for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    depth: Option<u64>,
    /// Threads for each engine
    #[arg(long, default_value = "1", value_parser = args::threads)]
    threads: usize,
    /// Memory for each engine, or 0 for no limit
    #[arg(long, value_name = "MB", default_value = "350")]
    memory: u32,
}

/// The `--engine` flags, each with the words that follow it. Clap's derive cannot keep them apart.
pub struct EngineArgs(Vec<Vec<String>>);

impl clap::Args for EngineArgs {
    fn augment_args(command: Command) -> Command {
        let help = "An engine's command, then any of its own name=, turn=, clock=, increment=, nodes=, depth=, \
                    threads=, memory=, dir= and info.KEY=";
        let engine = Arg::new("engine")
            .long("engine")
            .value_names(["CMD", "KEY=VALUE"])
            .num_args(1..);
        command.arg(engine.action(ArgAction::Append).required(true).help(help))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl clap::FromArgMatches for EngineArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let engines = matches
            .get_occurrences::<String>("engine")
            .into_iter()
            .flatten();
        Ok(Self(
            engines.map(|words| words.cloned().collect()).collect(),
        ))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|updated| *self = updated)
    }
}

impl EngineArgs {
    /// The players, with names made distinct.
    pub fn players(&self, limits: &LimitArgs) -> Result<Vec<Player>> {
        let mut players: Vec<Player> = Vec::new();
        for words in &self.0 {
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
}

fn ms(time: Duration) -> u64 {
    time.as_millis() as u64
}

impl Player {
    fn new(words: &[String], limits: &LimitArgs) -> Result<Self> {
        // A path with spaces or backslashes needs no quotes if it is the whole command.
        let whole = Path::new(&words[0])
            .is_file()
            .then(|| vec![words[0].clone()]);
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
            memory_mb: limits.memory.into(),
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
        let limit = || args::count::<{ usize::MAX >> 1 }>(value).map(|count| Some(count as u64));
        match key {
            "name" if value.trim().is_empty() => bail!("the name is empty"),
            "name" => self.name = value.into(),
            "dir" => self.dir = Some(value.into()),
            "turn" => self.turn_ms = Some(ms(args::time(value)?)),
            "clock" => self.clock_ms = Some(ms(args::time(value)?)),
            "increment" => self.increment_ms = ms(args::time(value)?),
            "nodes" => self.nodes = limit()?,
            "depth" => self.depth = limit()?,
            "threads" => self.threads = args::threads(value)?,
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
