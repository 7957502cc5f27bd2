//! Flags that several commands share.

use std::{path::PathBuf, sync::Arc, time::Duration};

use anyhow::{Context, Result, ensure};

use crate::{
    engine::Options,
    eval::{EvaluatorKind, Weights},
    rules::{Rule, Size},
};

/// Reads a time such as `100ms`, `1.5s` or `3m`.
pub fn time(text: &str) -> Result<Duration> {
    const LONGEST: Duration = Duration::from_millis(i32::MAX as u64 - 1);
    let time = humantime::parse_duration(&text.to_lowercase())
        .ok()
        .context("write a time like 100ms, 5s or 3m")?;
    ensure!(time <= LONGEST, "the longest time is 24 days");
    Ok(time)
}

/// Reads a whole number from 1 to `MAX`.
pub fn count<const MAX: usize>(text: &str) -> Result<usize> {
    text.parse()
        .ok()
        .filter(|count| (1..=MAX).contains(count))
        .with_context(|| format!("expected a number from 1 to {MAX}"))
}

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

    /// Options for an engine with one thread.
    pub fn options(&self, rule: Rule) -> Result<Options> {
        let weights = self.weights.as_deref().map(Weights::read).transpose()?;
        weights
            .iter()
            .try_for_each(|weights| weights.check_rule(rule))?;
        Ok(Options {
            evaluator: self.evaluator,
            weights: weights.map(Arc::new),
            ..Options::default()
        })
    }
}
