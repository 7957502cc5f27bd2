//! Times and counts, as people type them.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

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
