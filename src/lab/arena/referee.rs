//! Plays one game between two engines and judges it.
//!
//! Each game has fresh processes, as in Gomocup, so none depends on the games before it. ABOUT is
//! never asked, and lines that are not the awaited reply are skipped, and reported if they
//! break the protocol.

use std::time::Duration;

use anyhow::Result;

use super::{
    entrant::Entrant,
    game_result::{GameResult, Termination},
    reply::Opinion,
    seat::{Halt, Seat},
    settings::Conditions,
};
use crate::{
    rules::{
        Board, Colour, Outcome, Point,
        opening::{OpeningPhase, OpeningRule, actions_text},
    },
    support::stop::Stop,
};

pub enum Start<'a> {
    From(&'a [Point]),
    /// The seed is passed on, so that engines which follow one vary their openings.
    Under {
        rule: OpeningRule,
        seed: u64,
    },
}

pub struct Game<'a> {
    pub number: usize,
    pub conditions: Conditions,
    /// By seat. The first has black, until an opening rule changes that.
    pub entrants: [&'a Entrant<'a>; 2],
    pub start: Start<'a>,
    /// What their node limits are multiplied by.
    pub node_factor: f64,
    pub transcripts: bool,
}

pub struct Played {
    pub result: GameResult,
    /// Black's and then white's.
    pub transcripts: [Option<String>; 2],
}

struct Verdict {
    winner: Option<Colour>,
    ending: Termination,
    detail: String,
}

impl Verdict {
    fn new(winner: Option<Colour>, ending: Termination) -> Self {
        Self {
            winner,
            ending,
            detail: String::new(),
        }
    }
}

impl From<Outcome> for Verdict {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Five(colour) => Self::new(Some(colour), Termination::Five),
            Outcome::Full | Outcome::Passes => Self::new(None, Termination::FullBoard),
            Outcome::Foul(foul) => Self {
                detail: foul.to_string(),
                ..Self::new(Some(Colour::White), Termination::Foul)
            },
        }
    }
}

struct Referee<'a> {
    game: &'a Game<'a>,
    seats: [Seat; 2],
    black_seat: usize,
    /// The seat that was asked last, which is the one to blame.
    due: usize,
    board: Board,
    /// For each stone, its milliseconds and what its engine thought.
    notes: Vec<(u64, Opinion)>,
    opening: usize,
    choices: String,
}

impl Game<'_> {
    /// Returns nothing if `stop` is raised. It fails only if a program cannot be started, or is no
    /// longer the one that the match began with.
    pub fn play(&self, stop: &Stop) -> Result<Option<Played>> {
        let check_programs = || {
            let mut entrants = self.entrants.iter();
            entrants.try_for_each(|entrant| entrant.program.check_unchanged())
        };
        let seat = |entrant: &Entrant| {
            let command = entrant.command();
            let player = &entrant.player;
            Seat::start(command, player, self.conditions, self.transcripts, stop)
        };
        check_programs()?;
        let mut referee = Referee {
            game: self,
            seats: [seat(self.entrants[0])?, seat(self.entrants[1])?],
            black_seat: 0,
            due: 0,
            board: Board::new(self.conditions.size, self.conditions.rule),
            notes: Vec::new(),
            opening: 0,
            choices: String::new(),
        };
        let verdict = match referee.play() {
            Ok(verdict) => verdict,
            Err(Halt::Forfeit(ending, detail)) => referee.forfeit(ending, detail),
            Err(Halt::Interrupted) => return Ok(None),
        };
        check_programs()?;
        Ok(Some(referee.finish(verdict)))
    }
}

impl Referee<'_> {
    fn play(&mut self) -> Result<Verdict, Halt> {
        let Game { conditions, .. } = self.game;
        self.greet()?;
        match self.game.start {
            Start::From(opening) => {
                self.place(opening, Duration::ZERO, Opinion::default())?;
            }
            Start::Under { rule, .. } => self.open_under(rule)?,
        }
        self.opening = self.notes.len();
        while self.board.moves().len() < conditions.draw_after {
            let mover = self.board.to_move();
            self.due = self.black_seat ^ mover.index();
            let answer = self.seats[self.due].ask_for_move(self.board.moves())?;
            if let Some(outcome) = self.place(&answer.turn.cells, answer.time, answer.opinion)? {
                return Ok(outcome.into());
            }
            let scores = self.notes[self.opening..].iter().rev();
            let scores = scores.map(|(_, opinion)| opinion.score);
            if let Some(wins) = conditions
                .resign
                .and_then(|rule| rule.last_mover_wins(scores))
            {
                let winner = if wins { mover } else { !mover };
                return Ok(Verdict::new(Some(winner), Termination::Resigned));
            }
        }
        Ok(Verdict::new(None, Termination::MoveLimit))
    }

    fn greet(&mut self) -> Result<(), Halt> {
        for (seat, entrant) in self.game.entrants.iter().enumerate() {
            let seed = match self.game.start {
                Start::Under { seed, .. } if entrant.dialect.takes_seed => {
                    format!("INFO seed {seed}\n")
                }
                _ => String::new(),
            };
            self.due = seat;
            let player = entrant.player.with_nodes_times(self.game.node_factor);
            self.seats[seat].greet(&(seed + &player.info_lines()))?;
        }
        Ok(())
    }

    fn open_under(&mut self, rule: OpeningRule) -> Result<(), Halt> {
        let phase = OpeningPhase::new(rule, self.board.size(), self.board.rule());
        let mut phase = phase.expect("the match has checked that the rule fits the game");
        while let Some(seat) = phase.seat_to_act() {
            self.due = seat.index();
            let stones = self.game.entrants[self.due].dialect.stones;
            let answer = self.seats[self.due].ask_for_turn(&phase, stones)?;
            phase = (phase.after(&answer.turn))
                .map_err(|cause| answer.illegal(&format!("is refused: {cause}")))?;
            self.black_seat = phase.colour_of(Colour::Black).index();
            self.choices = actions_text(phase.history());
            // A score here is for no one side.
            let placed = &phase.board().moves()[self.board.moves().len()..];
            self.place(placed, answer.time, Opinion::default())?;
            self.opening = self.notes.len();
        }
        Ok(())
    }

    fn place(
        &mut self,
        points: &[Point],
        time: Duration,
        opinion: Opinion,
    ) -> Result<Option<Outcome>, Halt> {
        let mut outcome = None;
        for &point in points {
            outcome = self
                .board
                .play(point)
                .map_err(|error| Halt::Forfeit(Termination::IllegalMove, error.to_string()))?;
            let time_ms = time.as_millis() as u64 / points.len() as u64;
            self.notes.push((time_ms, opinion));
        }
        Ok(outcome)
    }

    fn forfeit(&self, ending: Termination, detail: String) -> Verdict {
        Verdict {
            winner: Some(!Colour::BOTH[self.due ^ self.black_seat]),
            ending,
            detail: self.seats[self.due].with_stderr(detail),
        }
    }

    fn finish(mut self, verdict: Verdict) -> Played {
        for seat in &mut self.seats {
            seat.process.send("END\n".into());
        }
        for (index, seat) in self.seats.iter_mut().enumerate() {
            if !(verdict.ending.is_forfeit() && index == self.due) {
                seat.see_out();
            }
        }
        let mut names = self
            .game
            .entrants
            .map(|entrant| entrant.player.name.clone());
        names.rotate_left(self.black_seat);
        self.seats.rotate_left(self.black_seat);
        let [black, white] = names;
        let seats = self.seats.each_ref();
        let result = GameResult {
            game: self.game.number,
            black,
            white,
            winner: verdict.winner,
            ending: verdict.ending,
            detail: verdict.detail,
            opening: self.opening,
            moves: self.board.moves().into(),
            choices: self.choices,
            scores: self.notes.iter().map(|(_, said)| said.score).collect(),
            depths: self.notes.iter().map(|(_, said)| said.depth).collect(),
            times_ms: self.notes.iter().map(|&(time_ms, _)| time_ms).collect(),
            thinking_us: seats.map(|seat| seat.clock.used.as_micros() as u64),
            requests: seats.map(|seat| seat.clock.requests),
            complaints: seats.map(|seat| seat.complaints.clone()),
            protocol_faults: seats.map(|seat| seat.protocol_faults.clone()),
        };
        Played {
            result,
            transcripts: self
                .seats
                .map(|seat| seat.process.transcript.map(|transcript| transcript.text)),
        }
    }
}
