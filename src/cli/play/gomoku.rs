//! Five in a row between a person and the engine, with its opening rules.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::session::{Game, result};
use crate::{
    engine::{Decision, Engine, Options},
    record::{Format, Record},
    render::sheet::Sheet,
    rules::{Board, Colour, Outcome, Point, pos_text},
    search::{Limits, score},
    support::jobs,
};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Opening {
    /// Black in the centre, two more stones anywhere, and then the other player may take black
    Swap,
    /// Three stones anywhere; the other player takes a colour, or adds two and hands the choice back
    Swap2,
}

/// What is to be done next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Phase {
    /// Placing the opening's stones, up to this many.
    Placing(usize),
    Choosing,
    Playing,
}

/// All that undo takes back.
#[derive(Clone)]
struct State {
    record: Record,
    board: Board,
    outcome: Option<Outcome>,
    phase: Phase,
    /// Until the colours are chosen, black stands for the seat that opens.
    human: Colour,
}

pub struct Gomoku {
    state: State,
    start: State,
    /// The state before each of the person's actions.
    earlier: Vec<State>,
    opening: Option<Opening>,
    engine: Engine,
}

impl State {
    /// The seat, or once they are chosen the colour, that acts next.
    fn actor(&self) -> Colour {
        match (self.phase, self.board.moves().len()) {
            (Phase::Playing, _) => self.board.to_move(),
            (_, 3 | 4) => Colour::White,
            _ => Colour::Black,
        }
    }

    fn place(&mut self, point: Point) -> Result<()> {
        self.outcome = self.board.play(point)?;
        self.record.moves.push(point);
        self.phase = match self.phase {
            Phase::Placing(stones) if stones == self.board.moves().len() => Phase::Choosing,
            phase => phase,
        };
        Ok(())
    }

    /// The seat that is choosing takes `colour`.
    fn choose(&mut self, colour: Colour) {
        self.human = if self.actor() == self.human {
            colour
        } else {
            !colour
        };
        self.phase = Phase::Playing;
    }
}

impl Gomoku {
    pub fn new(
        record: Record,
        opening: Option<Opening>,
        human: Option<Colour>,
        engine: Engine,
    ) -> Result<Self> {
        let (board, outcome) = record.replay()?;
        ensure!(
            opening.is_none() || record.moves.len() == board.moves().len(),
            "an opening rule needs a game that is played from the start"
        );
        let phase = match (opening, board.moves().len()) {
            (Some(_), 0..3) => Phase::Placing(3),
            (Some(Opening::Swap2), 4) => Phase::Placing(5),
            (Some(_), 3) | (Some(Opening::Swap2), 5) => Phase::Choosing,
            _ => Phase::Playing,
        };
        let mut state = State {
            record,
            board,
            outcome,
            phase,
            human: Colour::Black,
        };
        if opening == Some(Opening::Swap) && state.board.moves().is_empty() {
            state.place(state.board.size().centre())?;
        }
        state.human = human.unwrap_or(state.actor());
        Ok(Self {
            start: state.clone(),
            state,
            earlier: Vec::new(),
            opening,
            engine,
        })
    }

    fn board(&self) -> &Board {
        &self.state.board
    }

    fn may_add(&self) -> bool {
        self.opening == Some(Opening::Swap2)
            && self.state.phase == Phase::Choosing
            && self.board().moves().len() == 3
    }
}

impl Game for Gomoku {
    fn title(&self) -> String {
        format!("{} {}", self.board().rule(), self.board().size())
    }

    fn example(&self) -> &str {
        "h8"
    }

    fn moves(&self) -> Vec<String> {
        self.state
            .record
            .moves
            .iter()
            .map(Point::to_string)
            .collect()
    }

    fn human(&self) -> Option<Colour> {
        (self.state.phase == Phase::Playing).then_some(self.state.human)
    }

    fn sheet(&self, hint: Option<&str>) -> Sheet {
        Sheet::of(
            self.board(),
            self.state.record.moves.last().copied(),
            hint.and_then(|cell| cell.parse().ok()),
        )
    }

    fn options(&mut self) -> &mut Options {
        &mut self.engine.options
    }

    fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    fn is_engine_s_turn(&self) -> bool {
        self.state.outcome.is_none() && self.state.actor() != self.state.human
    }

    fn prompt(&self) -> String {
        let State { board, human, .. } = &self.state;
        let stone = format!(
            "{} ({})",
            board.to_move(),
            ['X', 'O'][board.to_move().index()]
        );
        match (self.state.outcome, self.state.phase) {
            (Some(outcome), _) => result(outcome.winner(), *human, outcome),
            (_, Phase::Placing(stones)) => {
                format!(
                    "Place opening stone {} of {stones}, {stone}.",
                    board.moves().len() + 1
                )
            }
            (_, Phase::Choosing) if self.may_add() => {
                "Play on as white (O), or type swap to take black, or add to place two more.".into()
            }
            (_, Phase::Choosing) => "Play on as white (O), or type swap to take black.".into(),
            (_, Phase::Playing) => format!("Your move, {stone}."),
        }
    }

    fn engine_acts(&mut self, limits: &Limits) -> Result<String> {
        let (may_add, state) = (self.may_add(), &mut self.state);
        let mut rng = jobs::rng(self.engine.options.seed, self.earlier.len() as u64);
        let decision = match state.phase {
            // A game resumed between the two added stones is played on as it stands.
            Phase::Playing | Phase::Placing(5) => {
                Decision::Place(vec![self.engine.search(&state.board, limits)?.best()])
            }
            _ => self.engine.open(&state.board, may_add, limits, &mut rng)?,
        };
        let Decision::Place(points) = decision else {
            state.choose(Colour::Black);
            return Ok("takes black".into());
        };
        let verb = match (state.phase, points.len()) {
            (Phase::Choosing, 1) => {
                state.choose(Colour::White);
                "takes white and plays"
            }
            (Phase::Choosing, _) => {
                state.phase = Phase::Placing(5);
                "places"
            }
            (Phase::Playing, _) => "plays",
            (Phase::Placing(_), _) => "places",
        };
        points.iter().try_for_each(|&point| state.place(point))?;
        Ok(format!("{verb} {}", pos_text(&points)))
    }

    fn restart(&mut self) {
        self.earlier
            .push(std::mem::replace(&mut self.state, self.start.clone()));
    }

    fn act(&mut self, action: &str) -> Result<String> {
        let mut next = self.state.clone();
        let done = match action {
            "swap" | "add" if next.phase != Phase::Choosing => {
                bail!("there is no choice of colours now")
            }
            "swap" => {
                next.choose(Colour::Black);
                "You take black.".into()
            }
            "add" => {
                ensure!(
                    self.may_add(),
                    "stones can be added only to the first three of swap2"
                );
                next.phase = Phase::Placing(5);
                "You add two stones.".into()
            }
            cell => {
                let point: Point = cell.parse()?;
                if let Some(foul) = next.board.foul(point, next.board.to_move()) {
                    // With nothing else left, the foul has to be played.
                    let is_legal = |other| next.board.foul(other, Colour::Black).is_none();
                    ensure!(
                        !next.board.empty_points().any(is_legal),
                        "{point} is a foul, a {foul}"
                    );
                }
                if next.phase == Phase::Choosing {
                    next.choose(Colour::White);
                }
                next.place(point)?;
                format!("You play {point}.")
            }
        };
        self.earlier.push(std::mem::replace(&mut self.state, next));
        Ok(done)
    }

    fn undo(&mut self) -> Result<()> {
        if let Some(earlier) = self.earlier.pop() {
            self.state = earlier;
            return Ok(());
        }
        // A resumed game has no earlier states, but it has its moves.
        let State {
            record,
            human,
            phase,
            ..
        } = &mut self.state;
        let kept = (0..record.moves.len())
            .rfind(|ply| Colour::after(record.first.index() + ply) == *human);
        record.moves.truncate(
            kept.filter(|_| *phase == Phase::Playing && self.opening.is_none())
                .context("there is nothing to undo")?,
        );
        record.times.truncate(record.moves.len());
        (self.state.board, self.state.outcome) = self.state.record.replay()?;
        Ok(())
    }

    fn hint(&mut self, limits: &Limits) -> Result<(String, String)> {
        let report = self.engine.search(&self.state.board, limits)?;
        let outlook = match score::result(report.score()) {
            "unknown" => format!(
                "a {:.0}% chance",
                100.0 * score::expectation(report.score())
            ),
            result => format!("a forced {result}"),
        };
        Ok((
            report.best().to_string(),
            format!("{} has {outlook}", self.board().to_move()),
        ))
    }

    fn save(&self, path: &Path) -> Result<String> {
        self.state.record.save(path, Format::of(path)?)?;
        let flags = match self.opening.filter(|_| self.state.phase != Phase::Playing) {
            Some(Opening::Swap) => " --opening swap",
            Some(Opening::Swap2) => " --opening swap2",
            None => "",
        };
        Ok(flags.into())
    }
}
