//! `INFO proof`: playing from a proof.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};

use crate::{
    proof::Guide,
    rules::Board,
    search::{Limits, Line, Report, score},
    support::stop::Stop,
};

#[derive(Default)]
pub struct ProofSetting {
    guide: Option<Guide>,
    /// Why the last file was refused, until the next move request reports it.
    refusal: Option<String>,
}

impl ProofSetting {
    /// Reads and verifies a file. No path, or a bad file, leaves no proof.
    pub fn set(&mut self, path: &str, stop: &Stop) -> Result<()> {
        *self = Self::default();
        if !path.is_empty() {
            let guide = read(Path::new(path), stop).with_context(|| path.to_string());
            self.refusal = guide.as_ref().err().map(|error| format!("{error:#}"));
            self.guide = Some(guide?);
        }
        Ok(())
    }

    pub fn complaint(&mut self) -> Option<String> {
        let refusal = self.refusal.take()?;
        Some(format!("MESSAGE proof refused: {refusal}"))
    }

    /// The proof's move, as a search would report it, unless the manager has blocked that.
    pub fn report(&self, board: &Board, limits: &Limits) -> Option<Report> {
        let guidance = self.guide.as_ref()?.guidance(board)?;
        let line = Line {
            score: score::win_in(guidance.plies as i32),
            moves: vec![guidance.point],
        };
        (!limits.blocked.contains(&guidance.point) && limits.lines == 1).then(|| Report {
            lines: vec![line],
            refuted: Vec::new(),
            sample: Vec::new(),
            depth: 0,
            nodes: 0,
            time: Duration::ZERO,
        })
    }
}

#[cfg(feature = "book")]
fn read(path: &Path, stop: &Stop) -> Result<Guide> {
    // Opening a pipe or a terminal could block for ever, and `-` would be the manager's own.
    anyhow::ensure!(
        path.metadata()?.is_file() && path != Path::new("-"),
        "it is not a file"
    );
    // A script sends END at once, and still wants the moves of a small proof.
    const GRACE: Duration = Duration::from_secs(1);
    let (stop, started) = (stop.clone(), std::time::Instant::now());
    let stop = Stop::when(move || stop.is_raised() && started.elapsed() > GRACE);
    Ok(Guide::new(
        crate::proof::Proof::read(path)??,
        &stop,
        &|_| (),
    )?)
}

#[cfg(not(feature = "book"))]
fn read(_: &Path, _: &Stop) -> Result<Guide> {
    anyhow::bail!("this build reads no proofs, since it lacks the book feature")
}
