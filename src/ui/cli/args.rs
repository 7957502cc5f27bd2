//! Flags that several commands share.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use anyhow::Result;

use super::caller::Caller;
pub use crate::support::parse::{count, time};
use crate::{
    engine::Options,
    eval::{EvaluatorKind, Weights},
    rules::{Rule, Size},
    search::{Clock, Limits},
    support::overwrite::Outputs,
};

pub fn threads(text: &str) -> Result<usize> {
    count::<{ Options::MAX_THREADS }>(text)
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// freestyle, standard, renju, caro or caro-exact
    #[arg(long, default_value_t)]
    pub rule: Rule,
    /// The board, from 5 to 100 a side: 15, or 20x15
    #[arg(long, default_value = "15")]
    pub size: Size,
}

#[derive(clap::Args)]
pub struct EvaluatorArgs {
    /// classic, linear or network
    #[arg(long, default_value_t)]
    evaluator: EvaluatorKind,
    /// A weights file to use in place of the built-in one
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
}

impl EvaluatorArgs {
    pub fn is_default(&self) -> bool {
        self.evaluator == EvaluatorKind::default() && self.weights.is_none()
    }

    pub fn file(&self) -> Option<&Path> {
        self.weights.as_deref()
    }

    /// Options for an engine with one thread.
    pub fn options(&self, rule: Rule) -> Result<Options> {
        let weights = self.weights.as_deref().map(Weights::read).transpose()?;
        if let Some(weights) = &weights {
            weights.check_rule(rule)?;
        }
        Ok(Options {
            evaluator: self.evaluator,
            weights: weights.map(Arc::new),
            ..Options::default()
        })
    }
}

/// How hard an analysis was asked to look. With a depth or node limit it has one thread and no
/// clock, unless those were asked for too, so that its result repeats.
pub struct Effort {
    pub time: Option<Duration>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub threads: Option<usize>,
}

impl Effort {
    fn counted_limits(&self) -> Limits {
        Limits {
            depth: self.depth,
            nodes: self.nodes,
            ..Limits::default()
        }
    }

    pub fn limits(&self, default_time: Duration, caller: Caller) -> Limits {
        let limits = self
            .counted_limits()
            .for_analysis()
            .with_stop(caller.stop().clone());
        let time = self
            .time
            .or((!limits.is_repeatable()).then_some(default_time));
        Limits {
            clock: time.map(Clock::per_move).unwrap_or_default(),
            ..limits
        }
    }

    pub fn options(&self, options: Options, caller: Caller) -> Result<Options> {
        let is_repeatable = self.counted_limits().is_repeatable();
        let usual = if is_repeatable {
            1
        } else {
            Options::default_threads()
        };
        caller.options(options, self.threads, usual)
    }
}

#[derive(clap::Args)]
pub struct OverwriteArgs {
    /// Let an output replace whatever file is there
    #[arg(long)]
    pub overwrite: bool,
}

impl OverwriteArgs {
    pub fn outputs(&self) -> Outputs {
        Outputs::new(self.overwrite)
    }
}

/// The first paragraph of clap's message, which names the cause. The rest is usage.
pub fn cause_of(error: &clap::Error) -> String {
    let text = error.to_string();
    let lines = text.lines().take_while(|line| !line.is_empty());
    lines.map(str::trim).collect::<Vec<_>>().join(" ")
}
