//! `ainthu review`: a game's mistakes, its missed wins, and the move that lost it.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use serde::Serialize;
use serde_json::json;

use super::{
    Output,
    args::{self, EvaluatorArgs},
    interrupt::interrupt,
    output::{progress_bar, word},
    position::PositionArgs,
};
use crate::{
    engine::{Engine, Options},
    eval::{MAX_EVALUATION, Score},
    record::Record,
    rules::{Colour, Point, pos_text},
    search::{Clock, Limits, Line, score},
    support::files,
};

const DEFAULT_TIME: Duration = Duration::from_millis(300);
/// The win chance that a move must throw away to earn each mark.
const MARKS: [(f32, Mark); 3] = [
    (0.3, Mark::Blunder),
    (0.15, Mark::Mistake),
    (0.08, Mark::Inaccuracy),
];
/// A move that leaves this chance may well win too, by a longer road than the search had time for.
/// It is said to miss a win only if that win was within so few plies.
const STILL_WINNING: f32 = 0.95;
const PLAIN_WIN: i32 = 9;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// Also write one self-contained page to step through
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Time for each move [default: 300ms, unless there is a node limit]
    #[arg(long, value_parser = args::time)]
    time: Option<Duration>,
    /// Nodes for each move
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// [default: all cores, or one with a node limit, so that the result repeats]
    #[arg(long, value_parser = args::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    evaluator: EvaluatorArgs,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Mark {
    Inaccuracy,
    Mistake,
    Blunder,
    MissedWin,
}

/// Scores and chances are for the side that made the move.
#[derive(Serialize)]
struct Verdict {
    ply: usize,
    colour: Colour,
    #[serde(rename = "move")]
    played: Point,
    score: Score,
    win_chance: f32,
    /// `win` or `loss` where that is proved after the move, and otherwise `unknown`.
    result: &'static str,
    best: Point,
    best_score: Score,
    best_win_chance: f32,
    best_result: &'static str,
    /// The best line in place of the move.
    line: Vec<Point>,
    /// The best play after it.
    reply: Vec<Point>,
    mark: Option<Mark>,
    /// From this move on the game was lost by force.
    lost: bool,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let record = args.position.record()?;
    ensure!(!record.moves.is_empty(), "the game has no moves to review");
    let verdicts = judge(&record, &best_lines(args, &record)?);
    for verdict in &verdicts {
        output.print(verdict, || verdict.describe());
    }
    if let Some(path) = &args.html {
        files::write_atomically(path, page(&record, &verdicts).as_bytes())?;
    }
    Ok(())
}

/// The best line before each move and after the last. The search goes backwards through the game,
/// so that the hash table already knows where each move led.
fn best_lines(args: &Args, record: &Record) -> Result<Vec<Line>> {
    let threads = args.threads.unwrap_or_else(|| {
        if args.nodes.is_some() {
            1
        } else {
            Options::default_threads()
        }
    });
    let mut engine = Engine::new(Options {
        threads,
        ..args.evaluator.options(record.rule)?
    });
    let clock = args
        .time
        .or(args.nodes.is_none().then_some(DEFAULT_TIME))
        .map(Clock::per_move)
        .unwrap_or_default();
    let bar = progress_bar(0, record.moves.len() as u64 + 1);
    let (mut shorter, mut lines) = (record.clone(), Vec::<Line>::new());
    for ply in (0..=record.moves.len()).rev() {
        shorter.moves.truncate(ply);
        let (board, outcome) = shorter.replay()?;
        let mut line = match outcome {
            Some(outcome) => {
                let score = outcome.winner().map_or(0, |winner| {
                    if winner == board.to_move() {
                        score::WIN
                    } else {
                        -score::WIN
                    }
                });
                Line {
                    score,
                    moves: Vec::new(),
                }
            }
            None => {
                let limits = Limits {
                    clock,
                    nodes: args.nodes,
                    analysis: true,
                    stop: interrupt().clone(),
                    ..Limits::default()
                };
                engine.search(&board, &limits)?.lines.swap_remove(0)
            }
        };
        ensure!(!interrupt().is_raised(), "interrupted");
        if let Some(next) = lines.last() {
            // The played move has been searched more deeply than any other, so its score counts for more.
            let played = Line {
                score: -score::shifted(next.score, 1),
                moves: [&[record.moves[ply]], &next.moves[..]].concat(),
            };
            let is_same = line.moves[0] == played.moves[0]
                && !score::is_decided(line.score)
                && !score::is_loss(played.score);
            if played.score > line.score && !score::is_loss(line.score) || is_same {
                line = played;
            }
        }
        lines.push(line);
        bar.inc(1);
    }
    bar.finish_and_clear();
    lines.reverse();
    Ok(lines)
}

fn judge(record: &Record, lines: &[Line]) -> Vec<Verdict> {
    let verdict = |(i, &played): (usize, &Point)| {
        let (best, mut score) = (&lines[i], -score::shifted(lines[i + 1].score, 1));
        // A proof from before the move holds after it, whether or not it was found again.
        if score::is_loss(best.score) && score > -MAX_EVALUATION
            || score::is_win(best.score) && best.moves[0] == played
        {
            score = best.score;
        }
        let [best_win_chance, win_chance] =
            [best.score, score].map(|score| (score::expectation(score) * 1000.0).round() / 1000.0);
        let mark = match MARKS
            .iter()
            .find(|(least, _)| best_win_chance - win_chance >= *least)
        {
            _ if best.moves[0] == played => None,
            _ if score::is_win(best.score)
                && !score::is_win(score)
                && (win_chance < STILL_WINNING || score::plies(best.score) <= PLAIN_WIN) =>
            {
                Some(Mark::MissedWin)
            }
            found => found.map(|&(_, mark)| mark),
        };
        Verdict {
            ply: i + 1,
            colour: Colour::after(record.first.index() + i),
            played,
            score,
            win_chance,
            result: score::result(score),
            best: best.moves[0],
            best_score: best.score,
            best_win_chance,
            best_result: score::result(best.score),
            line: best.moves.clone(),
            reply: lines[i + 1].moves.clone(),
            mark,
            lost: false,
        }
    };
    let mut verdicts: Vec<Verdict> = record.moves.iter().enumerate().map(verdict).collect();
    // The first of the loser's unbroken run of lost moves at the end of the game.
    let last = verdicts.last().filter(|last| score::is_decided(last.score));
    if let Some(loser) = last.map(|last| {
        if last.score < 0 {
            last.colour
        } else {
            !last.colour
        }
    }) {
        let own = verdicts
            .iter_mut()
            .rev()
            .filter(|verdict| verdict.colour == loser);
        own.take_while(|verdict| score::is_loss(verdict.score))
            .last()
            .into_iter()
            .for_each(|verdict| verdict.lost = true);
    }
    verdicts
}

impl Verdict {
    fn describe(&self) -> String {
        let chance = |score, chance: f32| {
            if score::is_decided(score) {
                score::text(score)
            } else {
                format!("{:.0}%", 100.0 * chance)
            }
        };
        let mut text = format!(
            "{:>3}. {} {:<5} {:>5}",
            self.ply,
            self.colour,
            self.played.to_string(),
            chance(self.score, self.win_chance)
        );
        let notes: Vec<String> = self
            .mark
            .map(|mark| word(mark).replace('-', " "))
            .into_iter()
            .chain(self.lost.then(|| "lost from here".into()))
            .collect();
        if !notes.is_empty() {
            text += &format!("  {}", notes.join(", "));
            if self.best != self.played && !score::is_loss(self.best_score) {
                text += &format!(
                    "; better was {} ({})",
                    pos_text(&self.line),
                    chance(self.best_score, self.best_win_chance)
                );
            }
        }
        text
    }
}

fn page(record: &Record, verdicts: &[Verdict]) -> String {
    let game = json!({
        "rule": record.rule, "width": record.size.width(), "height": record.size.height(),
        "names": record.names, "setup": record.setup, "moves": verdicts,
    });
    // With no '<' left, no name can end the script that holds it. The page shows names only as text.
    include_str!("page.html").replace("\"GAME\"", &game.to_string().replace('<', "\\u003c"))
}
