//! The turns of a game between a person and the engine, with its opening rule and its undo.

use anyhow::{Context, Result, ensure};

use super::choices::{self, Subject};
use crate::{
    engine::{FULL_STRENGTH, Options},
    games::game::Game,
    proof::{Guidance, Guide},
    rules::{
        Colour, Move, Point,
        opening::{Action, NO_PASS, OpeningPhase, OpeningRule, actions_text},
    },
    search::Limits,
    solver::Verdict,
    study::record::Record,
    support::jobs,
};

/// All that undo takes back.
#[derive(Clone)]
struct Snapshot {
    moves: Vec<String>,
    opening: Option<OpeningPhase>,
    has_resigned: bool,
}

/// Whatever it refuses changes nothing.
pub struct HumanGame {
    pub game: Game,
    pub options: Options,
    /// The engine plays from it for as long as the game is in it.
    pub guide: Option<Guide>,
    /// It stays once it is over, since it knows which seat has which colour.
    opening: Option<OpeningPhase>,
    /// The person's, named by the colour that it starts with.
    seat: Colour,
    has_resigned: bool,
    start: Snapshot,
    /// How things stood before each of the person's actions.
    earlier: Vec<Snapshot>,
    /// How they stood before each undo since the last action.
    later: Vec<Snapshot>,
}

impl HumanGame {
    pub fn new(game: Game, options: Options) -> Self {
        Self {
            start: Snapshot {
                moves: game.moves().to_vec(),
                opening: None,
                has_resigned: false,
            },
            game,
            options,
            guide: None,
            opening: None,
            seat: Colour::Black,
            has_resigned: false,
            earlier: Vec::new(),
            later: Vec::new(),
        }
    }

    /// A game under an opening rule. Without the `choices` that led to its stones, nobody is taken
    /// to have swapped.
    pub fn under(
        rule: OpeningRule,
        choices: Option<&str>,
        game: Game,
        options: Options,
    ) -> Result<Self> {
        let record = game.position.record();
        let record = record.with_context(|| format!("{} takes no --opening", game.name))?;
        let phase = record.phase_after(rule, choices)?;
        let mut turns = Self::new(game, options);
        turns.follow(phase)?;
        turns.start = turns.snapshot();
        Ok(turns)
    }

    /// Gives the person a colour, or under an opening rule a seat. Without one, they act first.
    pub fn seating(self, seat: Option<Colour>) -> Self {
        Self {
            seat: seat.unwrap_or(self.seat_to_act()),
            ..self
        }
    }

    /// The person's colour, once it is settled.
    pub fn human(&self) -> Option<Colour> {
        let is_settled = self.opening.as_ref().is_none_or(OpeningPhase::is_settled);
        is_settled.then(|| self.colour_of(self.seat))
    }

    /// The fifth moves that have been offered, until one is kept.
    pub fn offers(&self) -> &[Point] {
        match self.pending() {
            Some(phase) if self.game.moves().len() == 4 => phase.offers(),
            _ => &[],
        }
    }

    /// What a saved game needs beside its moves, so as to go on from the middle of its opening.
    pub fn resuming_flags(&self) -> String {
        self.pending().map_or_else(String::new, |phase| {
            let rule = phase.rule().name();
            let choices = actions_text(phase.history());
            format!(" --opening {rule} --choices \"{choices}\"")
        })
    }

    pub fn is_over(&self) -> bool {
        self.has_resigned || self.game.position.outcome().is_some()
    }

    pub fn is_engine_s_turn(&self) -> bool {
        !self.is_over() && self.seat_to_act() != self.seat
    }

    /// What the person is to do, or how the game has ended.
    pub fn prompt(&self) -> String {
        if self.has_resigned {
            return "The engine wins: you resigned.".into();
        }
        if let Some(ending) = self.game.position.outcome() {
            let result = match ending.winner {
                None => "A draw",
                Some(winner) if winner == self.colour_of(self.seat) => "You win",
                Some(_) => "The engine wins",
            };
            return format!("{result}: {}.", ending.reason);
        }
        let mover = self.game.mover_with_mark();
        let choices = self.pending().and_then(|it| choices::prompt(it, &mover));
        choices.unwrap_or_else(|| format!("Your move, {mover}."))
    }

    /// Lets the engine make a move or take its turn in the opening, and says what: "plays h8".
    pub fn engine_acts(&mut self, limits: &Limits) -> Result<String> {
        if let Some(phase) = self.pending().cloned() {
            let actions = self.engine_s_choices(&phase, &self.options.clone(), limits)?;
            actions.iter().try_for_each(|&action| self.choose(action))?;
            return Ok(choices::describe(&phase, &actions, Subject::Engine));
        }
        let board = self
            .game
            .position
            .record()
            .map(Record::replay)
            .transpose()?;
        let guided = self.guide.as_ref().zip(board);
        if let Some(Guidance { point, plies }) = guided.and_then(|(it, board)| it.guidance(&board))
        {
            self.game.play(&point.to_string())?;
            return Ok(format!(
                "plays {point} from the proof, which wins within {}",
                plies.div_ceil(2)
            ));
        }
        let analysis = self.game.analyze(&self.options, limits, None)?;
        self.game.play(analysis.best_move())?;
        Ok(format!("plays {}", analysis.best_move()))
    }

    /// Carries out the person's moves or choices, given in lower case, and says what they were.
    /// All of one turn may be typed at once.
    pub fn act(&mut self, typed: &str) -> Result<String> {
        let example = self.game.example;
        ensure!(
            words(typed).next().is_some(),
            "type a move such as {example}"
        );
        let before = self.snapshot();
        let phase = self.pending().cloned();
        let acted = words(typed).try_for_each(|word| self.act_once(word));
        acted.inspect_err(|_| self.restore(&before))?;
        let done = match phase.zip(self.opening.as_ref()) {
            Some((phase, now)) => {
                let actions = &now.history()[phase.history().len()..];
                choices::describe(&phase, actions, Subject::Person)
            }
            None => format!("play {}", self.game.moves()[before.moves.len()..].join(" ")),
        };
        self.remember(before);
        Ok(format!("You {done}."))
    }

    /// Gives the game up, in a way that can be undone.
    pub fn resign(&mut self) -> Result<()> {
        ensure!(!self.is_over(), "the game is over");
        self.remember(self.snapshot());
        self.has_resigned = true;
        Ok(())
    }

    /// Starts again, in a way that can be undone.
    pub fn restart(&mut self) {
        self.remember(self.snapshot());
        self.options.seed = self.options.seed.wrapping_add(1);
        self.restore(&self.start.clone());
    }

    pub fn undo(&mut self) -> Result<()> {
        let now = self.snapshot();
        let earlier = self.earlier.pop().or_else(|| self.before_last_own_move());
        self.restore(&earlier.context("there is nothing to undo")?);
        self.later.push(now);
        Ok(())
    }

    /// Puts back what the last undo took, the engine's reply included.
    pub fn redo(&mut self) -> Result<()> {
        let later = self.later.pop().context("there is nothing to redo")?;
        self.earlier.push(self.snapshot());
        self.restore(&later);
        Ok(())
    }

    /// The best move at full strength, and what it comes to.
    pub fn hint(&mut self, limits: &Limits) -> Result<(String, String)> {
        let options = self.options.clone().with_strength(FULL_STRENGTH);
        if let Some(phase) = self.pending().cloned() {
            let actions = self.engine_s_choices(&phase, &options, limits)?;
            let deeds = choices::describe(&phase, &actions, Subject::Engine);
            return Ok((actions_text(&actions), format!("the engine {deeds} here")));
        }
        let analysis = self.game.analyze(&options, limits, None)?;
        let best = analysis.best();
        let us = self.game.player(self.game.position.mover());
        let outlook = match (best.win_chance, best.verdict) {
            (None, _) => format!("it {}", best.outlook()),
            (Some(_), Verdict::Win) => format!("{us} has a forced win"),
            (Some(_), Verdict::Loss) => format!("{us} has a forced loss"),
            (Some(chance), _) => format!("{us} has a {:.0}% chance", 100.0 * chance),
        };
        Ok((analysis.best_move().into(), outlook))
    }

    /// The opening, unless it is over.
    fn pending(&self) -> Option<&OpeningPhase> {
        self.opening.as_ref().filter(|phase| phase.step().is_some())
    }

    fn colour_of(&self, seat: Colour) -> Colour {
        self.opening.as_ref().map_or(seat, |it| it.colour_of(seat))
    }

    fn seat_to_act(&self) -> Colour {
        let in_opening = self.opening.as_ref().and_then(OpeningPhase::seat_to_act);
        in_opening.unwrap_or_else(|| self.colour_of(self.game.position.mover()))
    }

    fn engine_s_choices(
        &mut self,
        phase: &OpeningPhase,
        options: &Options,
        limits: &Limits,
    ) -> Result<Vec<Action>> {
        let mut rng = jobs::rng(options.seed, phase.history().len() as u64);
        self.game.position.open(phase, options, limits, &mut rng)
    }

    fn act_once(&mut self, word: &str) -> Result<()> {
        ensure!(!self.has_resigned, "the game is over");
        ensure!(
            self.seat_to_act() == self.seat,
            "that is more than one turn"
        );
        if self.pending().is_some() {
            ensure!(word.parse() != Ok(Move::Pass), NO_PASS);
            return self.choose(word.parse()?);
        }
        ensure!(
            !matches!(word, "swap" | "add"),
            "there is no choice of colours now"
        );
        self.game.position.check_intended(word)?;
        self.game.play(word)
    }

    fn choose(&mut self, action: Action) -> Result<()> {
        let mut phase = self.opening.clone().context("there is no opening rule")?;
        phase.act(action)?;
        self.follow(phase)
    }

    /// Takes up a later point of the opening, and plays the stones that it has added.
    fn follow(&mut self, phase: OpeningPhase) -> Result<()> {
        for point in phase.board().moves().iter().skip(self.game.moves().len()) {
            self.game.play(&point.to_string())?;
        }
        self.opening = Some(phase);
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            moves: self.game.moves().to_vec(),
            opening: self.opening.clone(),
            has_resigned: self.has_resigned,
        }
    }

    /// Keeps how things stood before an action, which leaves nothing to redo.
    fn remember(&mut self, before: Snapshot) {
        self.earlier.push(before);
        self.later.clear();
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        let pairs = self.game.moves().iter().zip(&snapshot.moves);
        let shared = pairs.take_while(|(now, then)| now == then).count();
        self.game.truncate(shared);
        self.game
            .play_all(&snapshot.moves[shared..])
            .expect("these moves have been played before");
        self.opening = snapshot.opening.clone();
        self.has_resigned = snapshot.has_resigned;
    }

    /// A resumed game has no snapshots, but it has its moves. They do not say who chose which
    /// colour, so under an opening rule they are not enough.
    fn before_last_own_move(&mut self) -> Option<Snapshot> {
        if self.opening.is_some() {
            return None;
        }
        let now = self.snapshot();
        for moves in (0..now.moves.len()).rev() {
            self.game.truncate(moves);
            if self.game.position.mover() == self.seat {
                return Some(self.snapshot());
            }
        }
        self.restore(&now);
        None
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split([' ', ',']).filter(|word| !word.is_empty())
}
