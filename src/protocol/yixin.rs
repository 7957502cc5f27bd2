//! Yixin-Board's extensions, whose commands all begin with `yx`.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::{
    command::{Command, Parsed, quoted},
    game::{Game, Owner, wire},
    session::{Responder, say},
};
use crate::{
    engine::{Balancer, Decision, Options},
    eval::{MAX_EVALUATION, Score},
    rules::{Point, Size, pos_text},
    search::{Limits, Report, score},
};

const MAX_LINES: usize = 100;
/// The largest `hash_size` on offer is two to this power, in kilobytes.
const MAX_HASH_EXPONENT: u32 = 24;

#[derive(Debug, PartialEq, Eq)]
pub enum Yixin {
    /// As BOARD, with no search.
    Board(Vec<(Point, Owner)>),
    Stop,
    ShowForbid,
    ShowInfo,
    HashClear,
    HashUsage,
    /// So many best lines, and then a move.
    Best(usize),
    /// So many moves that leave the mover this score.
    Balance(usize, Score),
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    BlockReset,
    Swap2(usize),
    Unsupported(String),
}

impl Yixin {
    pub fn searches(&self) -> bool {
        matches!(self, Self::Best(_) | Self::Balance(..) | Self::Swap2(_))
    }
}

/// Parses a command whose name, in lower case, begins with `yx`.
pub fn parse(name: &str, rest: &str) -> Parsed {
    let number = || {
        rest.parse::<i32>()
            .ok()
            .with_context(|| format!("{name}: expected a number but got {}", quoted(rest)))
    };
    let balance = |stones| {
        Ok(Yixin::Balance(
            stones,
            if rest.is_empty() { 0 } else { number()? }.clamp(-MAX_EVALUATION, MAX_EVALUATION),
        ))
    };
    let unsupported = Yixin::Unsupported(quoted(name));
    let command: Result<Yixin> = match &name[2..] {
        "board" => return Parsed::Stones(|stones| Command::Yixin(Yixin::Board(stones))),
        "block" => return Parsed::Points(|points| Command::Yixin(Yixin::Block(points))),
        "blockundo" => return Parsed::Points(|points| Command::Yixin(Yixin::Unblock(points))),
        "blockreset" => Ok(Yixin::BlockReset),
        "stop" => Ok(Yixin::Stop),
        "showforbid" => Ok(Yixin::ShowForbid),
        "showinfo" => Ok(Yixin::ShowInfo),
        "hashclear" => Ok(Yixin::HashClear),
        "showhashusage" => Ok(Yixin::HashUsage),
        "nbest" => number().map(|lines| Yixin::Best((lines.max(1) as usize).min(MAX_LINES))),
        "balanceone" => balance(1),
        "balancetwo" => balance(2),
        "swap2step1" => Ok(Yixin::Swap2(1)),
        "swap2step2" => Ok(Yixin::Swap2(2)),
        "swap2step3" => Ok(Yixin::Swap2(3)),
        // What follows these must not be taken for commands of its own.
        "hashdump" | "hashload" | "setdatabase" | "dbtopos" | "dbtotxt" | "txttodb" => {
            return Parsed::SkipLine(Command::Yixin(unsupported));
        }
        other
            if other.contains("database")
                || matches!(other, "blockpath" | "blockpathundo")
                || other.starts_with("soosorvstep") && other != "soosorvstep1" =>
        {
            return Parsed::SkipBlock(Command::Yixin(unsupported));
        }
        _ => Ok(unsupported),
    };
    Parsed::Command(
        command.map_or_else(|error| Command::Invalid(error.to_string()), Command::Yixin),
    )
}

impl<W: Write + Send> Responder<W> {
    pub(super) fn answer_yixin(
        &mut self,
        command: Yixin,
        limits: Limits,
    ) -> Result<Option<String>> {
        self.settings.yixin = true;
        match command {
            Yixin::Board(stones) => {
                self.game = Some(Game::with_stones(self.game()?.size(), stones)?)
            }
            // The reading thread has already stopped any search.
            Yixin::Stop => (),
            Yixin::HashClear => self.engine.forget(),
            Yixin::Block(points) => self.blocked.extend(points),
            Yixin::Unblock(points) => points
                .iter()
                .for_each(|point| _ = self.blocked.remove(point)),
            Yixin::BlockReset => self.blocked.clear(),
            Yixin::ShowForbid => {
                let rule = self.settings.rule();
                let fouls: String = self
                    .game()?
                    .board(rule)
                    .fouls()
                    .map(|point| format!("{:02}{:02}", point.x, point.y))
                    .collect();
                return Ok(Some(format!("FORBID {fouls}.")));
            }
            Yixin::ShowInfo => {
                say(
                    &mut self.output,
                    &format!("MESSAGE INFO MAX_THREAD_NUM {}", Options::cores()),
                )?;
                return Ok(Some(format!(
                    "MESSAGE INFO MAX_HASH_SIZE {MAX_HASH_EXPONENT}"
                )));
            }
            Yixin::HashUsage => {
                let (bytes, full) = self.engine.table_use();
                return Ok(Some(format!(
                    "MESSAGE the hash table has {} KB and is {:.1}% full",
                    bytes >> 10,
                    100.0 * full
                )));
            }
            Yixin::Best(lines) => {
                let game = self.game()?.clone();
                return self
                    .play(
                        game,
                        Limits {
                            lines,
                            analysis: true,
                            ..limits
                        },
                    )
                    .map(Some);
            }
            Yixin::Balance(stones, target) => {
                return self.balance(stones, target, &limits).map(Some);
            }
            Yixin::Swap2(step) => self.swap2_step(step, &limits)?,
            Yixin::Unsupported(name) => {
                return Ok(Some(format!("UNKNOWN {name} is not supported")));
            }
        }
        Ok(None)
    }

    fn balance(&mut self, stones: usize, target: Score, limits: &Limits) -> Result<String> {
        let (mut game, mut rng) = (self.game()?.clone(), self.settings.rng());
        let board = game.board(self.settings.rule());
        let around = board
            .moves()
            .last()
            .copied()
            .unwrap_or(board.size().centre());
        // The balancer's scores are for whoever moves after the stones.
        let target = if stones == 1 { -target } else { target };
        let found = self.guarded(|engine, _| {
            Balancer::within(engine, limits)
                .aiming_at(target)
                .add_stones(&board, stones, around, &mut rng)
        });
        let (points, _) = found.context("the search failed")??;
        points
            .iter()
            .zip([Owner::Engine, Owner::Opponent])
            .try_for_each(|(&point, owner)| game.place(point, owner))?;
        self.game = Some(game);
        Ok(points.into_iter().map(wire).collect::<Vec<_>>().join(" "))
    }

    /// The GUI places the stones and asks for the next move itself, so these replies are only messages.
    fn swap2_step(&mut self, step: usize, limits: &Limits) -> Result<()> {
        let (rule, expected) = (self.settings.rule(), [0, 3, 5][step - 1]);
        // The first step comes without a board, and may follow another game.
        let game = if step == 1 {
            Game::new(self.game()?.size())
        } else {
            self.game()?.clone()
        };
        ensure!(
            game.stones() == expected,
            "yxswap2step{step} needs {expected} stones, and the board has {}",
            game.stones()
        );
        let lines = match self.decide_opening(&game.board(rule), limits)? {
            Decision::Swap => vec![format!("SWAP{} YES", step - 1)],
            Decision::Place(points) if points.len() == 1 => vec![format!("SWAP{} NO", step - 1)],
            Decision::Place(points) => (expected + 1..)
                .zip(points)
                .map(|(n, point)| format!("MOVE{n} {} {}", point.x, point.y))
                .collect(),
        };
        Ok(lines
            .iter()
            .try_for_each(|line| say(&mut self.output, &format!("MESSAGE SWAP2 {line}")))?)
    }
}

/// A line in the GUI's own letters. It sends the row first, and numbers its rows from the bottom.
pub fn line_text(line: &[Point], size: Size) -> String {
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
