//! The best moves of a position in any game.

use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::{
    eval::Score,
    rules::Point,
    search::{Line, Report, score, score::Evaluation},
    solver::Verdict,
};

/// What a move is worth to its player.
pub struct Appraisal {
    pub verdict: Verdict,
    pub score: Score,
    /// The share of the points to expect, in a game whose scores say that.
    pub win_chance: Option<f32>,
    /// The chance of a draw, if the evaluator can tell. `win_chance` counts half of it.
    pub draw_chance: Option<f32>,
    /// For a win or a loss: the moves until the end, this one included, at most, if that is known.
    pub distance: Option<usize>,
    /// Whether best play takes exactly that many.
    pub is_shortest: bool,
    /// The move, and the play that is expected after it.
    pub line: Vec<String>,
}

impl Appraisal {
    pub fn estimate(score: Score, line: Vec<String>) -> Self {
        Self {
            verdict: Verdict::Unknown,
            score,
            win_chance: None,
            draw_chance: None,
            distance: None,
            is_shortest: false,
            line,
        }
    }

    pub fn proved(verdict: Verdict, plies: usize, is_shortest: bool, line: Vec<String>) -> Self {
        let sign = i32::from(verdict == Verdict::Win) - i32::from(verdict == Verdict::Loss);
        Self {
            verdict,
            distance: (sign != 0).then_some(plies),
            is_shortest,
            ..Self::estimate(sign * score::win_in(plies as i32), line)
        }
    }

    /// The chances of a win, a draw and a loss, where the score says them or the result is proved.
    pub fn wdl(&self) -> Option<[f32; 3]> {
        match self.verdict {
            Verdict::Win => Some([1.0, 0.0, 0.0]),
            Verdict::Draw => Some([0.0, 1.0, 0.0]),
            Verdict::Loss => Some([0.0, 0.0, 1.0]),
            Verdict::None | Verdict::Unknown => {
                let (points, draw) = (self.win_chance?, self.draw_chance.unwrap_or(0.0));
                let chances = [points - draw / 2.0, draw, 1.0 - points - draw / 2.0];
                Some(chances.map(|it| it.clamp(0.0, 1.0)))
            }
        }
    }

    /// What the move comes to, as in "it wins in 5 moves".
    pub fn outlook(&self) -> String {
        let moves = |count| {
            let bound = if self.is_shortest { "in" } else { "within" };
            format!("{bound} {count} move{}", if count == 1 { "" } else { "s" })
        };
        match (self.verdict, self.distance) {
            (Verdict::Win, Some(count)) => format!("wins {}", moves(count)),
            (Verdict::Loss, Some(count)) => format!("loses {}", moves(count)),
            (Verdict::Win, None) => "wins".into(),
            (Verdict::Loss, None) => "loses".into(),
            (Verdict::Draw, _) => "draws".into(),
            _ => format!("scores {:+}", self.score),
        }
    }
}

impl From<&Line> for Appraisal {
    fn from(line: &Line) -> Self {
        let moves = line.moves.iter().map(Point::to_string).collect();
        let appraisal = match line.evaluation() {
            Evaluation::Estimate(score) => Self::estimate(score, moves),
            Evaluation::WinIn(plies) => Self::proved(Verdict::Win, plies as usize, false, moves),
            Evaluation::LossIn(plies) => Self::proved(Verdict::Loss, plies as usize, false, moves),
        };
        Self {
            win_chance: Some(score::expectation(line.score)),
            ..appraisal
        }
    }
}

impl Serialize for Appraisal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct AppraisalFields<'a> {
            best: &'a str,
            score: Score,
            #[serde(skip_serializing_if = "Option::is_none")]
            win_chance: Option<f64>,
            draw_chance: Option<f64>,
            wdl: Option<[f32; 3]>,
            result: Verdict,
            distance: Option<usize>,
            pv: &'a [String],
        }
        AppraisalFields {
            best: &self.line[0],
            score: self.score,
            win_chance: self.win_chance.map(f64::from),
            draw_chance: self.draw_chance.map(f64::from),
            wdl: self.wdl(),
            result: self.verdict,
            distance: self.distance.filter(|_| self.is_shortest),
            pv: &self.line,
        }
        .serialize(serializer)
    }
}

/// Each legal move with its chance of being the best, the likeliest first.
pub struct Policy(pub Vec<(String, f32)>);

impl Serialize for Policy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, chance)| (name, chance)))
    }
}

pub struct Analysis {
    /// Best first, and never empty.
    pub lines: Vec<Appraisal>,
    /// Whether the position is solved.
    pub is_exact: bool,
    pub depth: u32,
    pub nodes: u64,
    pub time: Duration,
}

impl Analysis {
    pub fn best(&self) -> &Appraisal {
        &self.lines[0]
    }

    pub fn best_move(&self) -> &str {
        &self.best().line[0]
    }

    pub fn nodes_per_second(&self) -> u64 {
        (self.nodes as f64 / self.time.as_secs_f64().max(1e-6)) as u64
    }
}

impl From<&Report> for Analysis {
    fn from(report: &Report) -> Self {
        Self {
            lines: report.lines.iter().map(Appraisal::from).collect(),
            is_exact: false,
            depth: report.depth,
            nodes: report.nodes,
            time: report.time,
        }
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct AnalysisFields<'a> {
            #[serde(flatten)]
            best: &'a Appraisal,
            solved: bool,
            depth: u32,
            nodes: u64,
            time_ms: u64,
            time_us: u64,
            lines: &'a [Appraisal],
        }
        AnalysisFields {
            best: self.best(),
            solved: self.is_exact,
            depth: self.depth,
            nodes: self.nodes,
            time_ms: self.time.as_millis() as u64,
            time_us: self.time.as_micros() as u64,
            lines: &self.lines,
        }
        .serialize(serializer)
    }
}
