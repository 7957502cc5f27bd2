//! What the engine writes besides its moves: the search's messages, and Yixin-Board's live marks.

use std::{
    io::{self, Write},
    str::FromStr,
};

use anyhow::bail;

use super::game::wire;
use crate::{
    rules::{Point, Size, pos_text},
    search::{Line, Report, score},
    support::quoted,
};

/// How the search's messages are worded.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum MessageMode {
    #[default]
    Normal,
    /// In the form that clients written for Rapfi parse, and after every depth.
    UciLike,
}

impl FromStr for MessageMode {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> anyhow::Result<Self> {
        match name.to_ascii_lowercase().as_str() {
            "normal" => Ok(Self::Normal),
            "ucilike" => Ok(Self::UciLike),
            _ => bail!("{} is neither normal nor ucilike", quoted(name)),
        }
    }
}

pub fn say(output: &mut impl Write, line: &str) -> io::Result<()> {
    log::info!("> {line}");
    output.write_all(format!("{line}\n").as_bytes())?;
    output.flush()
}

/// A message for each line of the report. `yixin` is the board's size if that GUI is reading.
pub fn messages(report: &Report, mode: MessageMode, yixin: Option<Size>) -> Vec<String> {
    let depth = report.depth;
    let nodes = report.nodes;
    let time = report.time.as_millis();
    let speed = report.nodes_per_second();
    let message = |line: &Line| {
        let moves = yixin.map_or_else(
            || pos_text(&line.moves),
            |size| line_text(&line.moves, size),
        );
        format!(
            "MESSAGE depth {depth} score {} nodes {nodes} time {time} speed {speed} line {moves}",
            score::text(line.score)
        )
    };
    let uci_like = |(rank, line): (usize, &Line)| {
        format!(
            "MESSAGE depth {depth}-{} multipv {rank} ev {} n {nodes} n/ms {} tm {time} pv {}",
            line.moves.len().max(depth as usize),
            score::text(line.score),
            speed / 1000,
            pos_text(&line.moves)
        )
    };
    match mode {
        MessageMode::Normal => report.lines.iter().map(message).collect(),
        MessageMode::UciLike => (1..).zip(&report.lines).map(uci_like).collect(),
    }
}

/// A line in the GUI's own letters. It sends the row first, and numbers its rows from the bottom.
fn line_text(line: &[Point], size: Size) -> String {
    pos_text(
        &line
            .iter()
            .map(|point| Point::new(point.y, size.width() as u8 - 1 - point.x))
            .collect::<Vec<_>>(),
    )
}

/// The marks that the GUI draws on its board after an iteration. From `show_detail` 2 on, the
/// labels of its later fork are added, which would lose a game under any other manager.
pub fn live_lines(report: &Report, size: Size, show_detail: u64) -> Vec<String> {
    let best = wire(report.best());
    let mut marks = vec!["REFRESH".to_string()];
    let others = report.lines[1..]
        .iter()
        .map(|line| (line.moves[0], line.score));
    let refuted = report
        .refuted
        .iter()
        .map(|refuted| (refuted.point, refuted.upper_bound));
    for (point, score) in others.chain(refuted) {
        let kinds: &[&str] = if score::is_loss(score) {
            &["LOSE"]
        } else {
            &["POS", "DONE"]
        };
        marks.extend(kinds.iter().map(|kind| format!("{kind} {}", wire(point))));
    }
    // The next iteration starts with the best move, so that is the one being searched.
    marks.extend([
        format!("POS {best}"),
        format!("BEST {best}"),
        format!("VAL {}", report.score()),
    ]);
    marks.push(format!("PV {}", line_text(&report.lines[0].moves, size)));
    let mut lines: Vec<String> = marks
        .iter()
        .map(|mark| format!("MESSAGE REALTIME {mark}"))
        .collect();

    for (i, line) in report.lines.iter().enumerate().filter(|_| show_detail >= 2) {
        let value = if score::is_decided(line.score) {
            score::text(line.score)
        } else {
            line.score.to_string()
        };
        let labels = [
            format!("PV {i}"),
            format!("NUMPV {}", report.lines.len()),
            format!("DEPTH {}", report.depth),
            format!("EVAL {value}"),
            format!("WINRATE {:.3}", score::expectation(line.score)),
            format!(
                "BESTLINE {}",
                line.moves
                    .iter()
                    .map(|&point| wire(point))
                    .collect::<Vec<_>>()
                    .join(" ")
            ),
            "PV DONE".into(),
        ];
        lines.extend(labels.map(|label| format!("INFO {label}")));
    }
    lines
}
