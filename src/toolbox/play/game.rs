//! A game between a person and the engine, driven by typed commands.

use std::{path::Path, time::Duration};

use anyhow::{Context, Result, bail, ensure};

use crate::{
    rules::{Board, Colour, Outcome, Point, pos_text},
    search::{Clock, Decision, Engine, FULL_STRENGTH, Limits, Stop, score},
    toolbox::{
        jobs,
        record::{Format, Record},
    },
};

pub const HELP: &str = "Type a cell such as h8, or hint, undo, save FILE, level 0-100, new or quit.";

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

pub struct Game {
    state: State,
    start: State,
    /// The state before each of the person's actions.
    earlier: Vec<State>,
    opening: Option<Opening>,
    engine: Engine,
    time: Duration,
    /// What has just happened.
    pub message: String,
    pub hint: Option<Point>,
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
        self.human = if self.actor() == self.human { colour } else { !colour };
        self.phase = Phase::Playing;
    }
}

impl Game {
    pub fn new(
        record: Record,
        opening: Option<Opening>,
        human: Option<Colour>,
        engine: Engine,
        time: Duration,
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
        let mut state = State { record, board, outcome, phase, human: Colour::Black };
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
            time,
            message: HELP.into(),
            hint: None,
        })
    }

    pub fn board(&self) -> &Board {
        &self.state.board
    }

    pub fn moves(&self) -> &[Point] {
        &self.state.record.moves
    }

    /// The person's colour, once it is settled.
    pub fn human(&self) -> Option<Colour> {
        (self.state.phase == Phase::Playing).then_some(self.state.human)
    }

    pub fn title(&self) -> String {
        format!(
            "Ainthu, {} {}, level {}",
            self.board().rule(),
            self.board().size(),
            self.engine.options.strength
        )
    }

    pub fn is_engine_s_turn(&self) -> bool {
        self.state.outcome.is_none() && self.state.actor() != self.state.human
    }

    pub fn prompt(&self) -> String {
        let State { board, human, .. } = &self.state;
        let stone = format!("{} ({})", board.to_move(), ['X', 'O'][board.to_move().index()]);
        match (self.state.outcome, self.state.phase) {
            (Some(outcome), _) => {
                let result = outcome
                    .winner()
                    .map_or("A draw", |winner| if winner == *human { "You win" } else { "The engine wins" });
                format!("{result}: {outcome}.")
            }
            _ if self.is_engine_s_turn() => "The engine is thinking...".into(),
            (_, Phase::Placing(stones)) => {
                format!("Place opening stone {} of {stones}, {stone}.", board.moves().len() + 1)
            }
            (_, Phase::Choosing) if self.may_add() => {
                "Play on as white (O), or type swap to take black, or add to place two more.".into()
            }
            (_, Phase::Choosing) => "Play on as white (O), or type swap to take black.".into(),
            (_, Phase::Playing) => format!("Your move, {stone}."),
        }
    }

    fn may_add(&self) -> bool {
        self.opening == Some(Opening::Swap2)
            && self.state.phase == Phase::Choosing
            && self.board().moves().len() == 3
    }

    fn limits(&self, stop: &Stop) -> Limits {
        Limits { clock: Clock::per_move(self.time), stop: stop.clone(), ..Limits::default() }
    }

    /// Lets the engine act until it is the person's turn.
    pub fn let_engine_play(&mut self, stop: &Stop) -> Result<()> {
        let mut deeds = Vec::new();
        while self.is_engine_s_turn() {
            let (limits, may_add) = (self.limits(stop), self.may_add());
            let state = &mut self.state;
            let mut rng = jobs::rng(self.engine.options.seed, self.earlier.len() as u64);
            let decision = match state.phase {
                // A game resumed between the two added stones is played on as it stands.
                Phase::Playing | Phase::Placing(5) => {
                    Decision::Place(vec![self.engine.search(&state.board, &limits)?.best()])
                }
                _ => self.engine.open(&state.board, may_add, &limits, &mut rng)?,
            };
            let Decision::Place(points) = decision else {
                state.choose(Colour::Black);
                deeds.push("takes black".into());
                continue;
            };
            match (state.phase, points.len()) {
                (Phase::Choosing, 1) => {
                    state.choose(Colour::White);
                    deeds.push("takes white".into());
                }
                (Phase::Choosing, _) => state.phase = Phase::Placing(5),
                _ => (),
            }
            deeds.push(format!(
                "{} {}",
                if state.phase == Phase::Playing { "plays" } else { "places" },
                pos_text(&points)
            ));
            points.into_iter().try_for_each(|point| state.place(point))?;
        }
        if !deeds.is_empty() {
            self.message = format!("The engine {}.", deeds.join(" and "));
        }
        Ok(())
    }

    /// Carries out a typed command, or says why not. Returns false for quit.
    pub fn obey(&mut self, line: &str, stop: &Stop) -> bool {
        let (word, rest) =
            line.trim().split_once(' ').map_or((line.trim(), ""), |(word, rest)| (word, rest.trim()));
        self.hint = None;
        let done = match word.to_lowercase().as_str() {
            "quit" | "exit" | "q" => return false,
            "help" => Ok(HELP.into()),
            "hint" | "?" => self.give_hint(stop),
            "undo" | "u" => self.undo(),
            "save" => self.save(rest),
            "level" => self.set_level(rest),
            "new" => {
                self.engine.options.seed = self.engine.options.seed.wrapping_add(1);
                self.earlier.push(std::mem::replace(&mut self.state, self.start.clone()));
                Ok("A new game. Undo brings the last one back.".into())
            }
            _ => self.act(&line.trim().to_lowercase()),
        };
        self.message = done.unwrap_or_else(|error| format!("No: {error:#}."));
        true
    }

    fn act(&mut self, action: &str) -> Result<String> {
        let mut next = self.state.clone();
        ensure!(next.outcome.is_none(), "the game is over; type undo, new, save or quit");
        let done = match action {
            "swap" | "add" if next.phase != Phase::Choosing => bail!("there is no choice of colours now"),
            "swap" => {
                next.choose(Colour::Black);
                "You take black.".into()
            }
            "add" => {
                ensure!(self.may_add(), "stones can be added only to the first three of swap2");
                next.phase = Phase::Placing(5);
                "You add two stones.".into()
            }
            cell => {
                let point: Point = cell.parse()?;
                if let Some(foul) = next.board.foul(point, next.board.to_move()) {
                    // With nothing else left, the foul has to be played.
                    let is_legal = |other| next.board.foul(other, Colour::Black).is_none();
                    ensure!(!next.board.empty_points().any(is_legal), "{point} is a foul, a {foul}");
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

    fn undo(&mut self) -> Result<String> {
        if let Some(earlier) = self.earlier.pop() {
            self.state = earlier;
            return Ok("Taken back.".into());
        }
        // A resumed game has no earlier states, but it has its moves.
        let State { record, human, phase, .. } = &mut self.state;
        let kept = (0..record.moves.len()).rfind(|ply| Colour::after(record.first.index() + ply) == *human);
        record.moves.truncate(
            kept.filter(|_| *phase == Phase::Playing && self.opening.is_none())
                .context("there is nothing to undo")?,
        );
        record.times.truncate(record.moves.len());
        (self.state.board, self.state.outcome) = self.state.record.replay()?;
        Ok("Taken back.".into())
    }

    fn give_hint(&mut self, stop: &Stop) -> Result<String> {
        ensure!(self.state.outcome.is_none(), "the game is over");
        let strength = std::mem::replace(&mut self.engine.options.strength, FULL_STRENGTH);
        let report = self.engine.search(&self.state.board, &Limits { analysis: true, ..self.limits(stop) });
        self.engine.options.strength = strength;
        let (best, score) = report.map(|report| (report.best(), report.score()))?;
        self.hint = Some(best);
        let outlook = match score::result(score) {
            "unknown" => format!("a {:.0}% chance", 100.0 * score::expectation(score)),
            result => format!("a forced {result}"),
        };
        Ok(format!("Try {best}: {} has {outlook}.", self.board().to_move()))
    }

    fn save(&self, name: &str) -> Result<String> {
        ensure!(!name.is_empty(), "name a file, as in: save game.sgf");
        let path = Path::new(name);
        self.state.record.save(path, Format::of(path)?)?;
        let opening = match self.opening.filter(|_| self.state.phase != Phase::Playing) {
            Some(Opening::Swap) => " --opening swap",
            Some(Opening::Swap2) => " --opening swap2",
            None => "",
        };
        let name = shlex::try_quote(name).unwrap_or_default();
        Ok(format!(
            "Saved. Resume with: ainthu play {name} --strength {}{opening}",
            self.engine.options.strength
        ))
    }

    fn set_level(&mut self, level: &str) -> Result<String> {
        self.engine.options.strength =
            level.parse().ok().filter(|&level| level <= FULL_STRENGTH).context("the levels are 0 to 100")?;
        Ok(format!("The level is now {level}."))
    }
}
