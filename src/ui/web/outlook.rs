//! An analysis as the page shows it, with the chances of a win, a draw and a loss.

use serde::Serialize;

use crate::{
    eval::Score,
    solver::Verdict,
    study::analysis::{Analysis, Appraisal},
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Outlooks {
    /// Best first.
    lines: Vec<Outlook>,
    /// Whether the position is solved, and every move listed.
    is_solved: bool,
    depth: u32,
    nodes: u64,
}

/// What a move comes to for its player.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Outlook {
    line: Vec<String>,
    result: Verdict,
    /// For a win or a loss: the moves until the end, at most, if that is known.
    distance: Option<usize>,
    /// Whether best play takes exactly that many.
    is_shortest: bool,
    score: Score,
    /// Of a win, a draw and a loss, in a game whose scores say that.
    chances: Option<[f32; 3]>,
}

impl From<&Analysis> for Outlooks {
    fn from(analysis: &Analysis) -> Self {
        Self {
            lines: analysis.lines.iter().map(Outlook::from).collect(),
            is_solved: analysis.is_exact,
            depth: analysis.depth,
            nodes: analysis.nodes,
        }
    }
}

impl From<&Appraisal> for Outlook {
    fn from(appraisal: &Appraisal) -> Self {
        Self {
            line: appraisal.line.clone(),
            result: appraisal.verdict,
            distance: appraisal.distance,
            is_shortest: appraisal.is_shortest,
            score: appraisal.score,
            chances: appraisal.wdl(),
        }
    }
}
