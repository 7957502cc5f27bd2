//! The flags that `match`, `report` and `tune` share: the engines, their limits, and the
//! referee's rules.

use std::time::Duration;

use anyhow::Result;
use clap::{Arg, ArgAction, ArgMatches, Command};

use super::args::{self, GameArgs};
use crate::{
    lab::{
        arena,
        arena::{Conditions, Mixing, Player, Resignation, SharedLimits},
    },
    rules::Size,
};

#[derive(clap::Args)]
pub struct ConditionArgs {
    #[command(flatten)]
    game: GameArgs,
    /// Draw at this many stones [default: with 25 cells left in renju, otherwise a full board]
    #[arg(long, value_name = "STONES", value_parser = args::count::<{ Size::MAX_AREA }>)]
    draw_after: Option<usize>,
    /// End a game once both engines have put one side SCORE ahead, for MOVES moves each
    #[arg(long, value_name = "MOVES,SCORE")]
    resign: Option<Resignation>,
    /// How late a reply may be. On the time for a game, lateness adds up
    #[arg(long, default_value = "100ms", value_parser = args::time)]
    tolerance: Duration,
    /// How long to wait for a move that has only a node or depth limit
    #[arg(long, default_value = "1m", value_parser = args::time)]
    patience: Duration,
}

impl ConditionArgs {
    pub fn conditions(&self) -> Conditions {
        let GameArgs { rule, size } = self.game;
        Conditions {
            rule,
            size,
            draw_after: self
                .draw_after
                .unwrap_or(Conditions::usual_draw(rule, size)),
            tolerance_ms: self.tolerance.as_millis() as u64,
            patience_ms: self.patience.as_millis() as u64,
            resign: self.resign,
        }
    }

    pub fn has_default_draw(&self) -> bool {
        self.draw_after.is_none()
    }
}

#[derive(clap::Args)]
pub struct MixingArgs {
    /// Add up games even though an engine's program has changed between them
    #[arg(long)]
    mix_builds: bool,
}

impl MixingArgs {
    pub fn mixing(&self) -> Mixing {
        if self.mix_builds {
            Mixing::Allowed
        } else {
            Mixing::Refused
        }
    }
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
    pub fn players(&self, limits: &LimitArgs) -> Result<Vec<Player>> {
        let LimitArgs {
            turn,
            clock,
            increment,
            nodes,
            depth,
            threads,
            memory,
        } = *limits;
        arena::players(
            &self.0,
            &SharedLimits {
                turn,
                clock,
                increment,
                nodes,
                depth,
                threads,
                memory_mb: memory,
            },
        )
    }
}
