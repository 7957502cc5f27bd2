//! The turns of a game between a person and the engine, with its opening rule and its undo.

use anyhow::{Context, Result, bail, ensure};

use crate::{
    engine::{Decision, FULL_STRENGTH, Options},
    game::Game,
    rules::{Colour, Move, Point},
    search::{Limits, Verdict},
    support::jobs,
};

const NO_PASS: &str = "nobody may pass until the opening is over";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SwapRule {
    Swap,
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
struct Snapshot {
    moves: Vec<String>,
    phase: Phase,
    human: Colour,
}

/// Whatever it refuses changes nothing.
pub struct HumanGame {
    pub game: Game,
    pub options: Options,
    swap_rule: Option<SwapRule>,
    phase: Phase,
    /// Until the colours are chosen, black stands for the seat that opens.
    human: Colour,
    start: Snapshot,
    /// How things stood before each of the person's actions.
    earlier: Vec<Snapshot>,
}

impl HumanGame {
    /// Without a colour, the person acts first.
    pub fn new(
        mut game: Game,
        swap_rule: Option<SwapRule>,
        human: Option<Colour>,
        options: Options,
    ) -> Result<Self> {
        if let Some(rule) = swap_rule {
            let record = game
                .position
                .record()
                .with_context(|| format!("{} takes no --opening", game.name))?;
            ensure!(
                !record.is_set_up(),
                "an opening rule needs a game that is played from the start"
            );
            let opening = if rule == SwapRule::Swap { 3 } else { 5 };
            ensure!(
                !record
                    .moves
                    .iter()
                    .take(opening)
                    .any(|&it| it == Move::Pass),
                NO_PASS
            );
            if rule == SwapRule::Swap && record.moves.is_empty() {
                game.play(&record.size.centre().to_string())?;
            }
        }
        let phase = match (swap_rule, game.moves().len()) {
            (Some(_), 0..3) => Phase::Placing(3),
            (Some(SwapRule::Swap2), 4) => Phase::Placing(5),
            (Some(_), 3) | (Some(SwapRule::Swap2), 5) => Phase::Choosing,
            _ => Phase::Playing,
        };
        let human = human.unwrap_or(actor(&game, phase));
        let start = Snapshot {
            moves: game.moves().to_vec(),
            phase,
            human,
        };
        Ok(Self {
            game,
            options,
            swap_rule,
            phase,
            human,
            start,
            earlier: Vec::new(),
        })
    }

    /// The person's colour, once it is settled.
    pub fn human(&self) -> Option<Colour> {
        (self.phase == Phase::Playing).then_some(self.human)
    }

    /// The opening rule, while it still has a part to play.
    pub fn pending_swap_rule(&self) -> Option<SwapRule> {
        self.swap_rule.filter(|_| self.phase != Phase::Playing)
    }

    pub fn is_over(&self) -> bool {
        self.game.position.outcome().is_some()
    }

    pub fn is_engine_s_turn(&self) -> bool {
        !self.is_over() && actor(&self.game, self.phase) != self.human
    }

    /// What the person is to do, or how the game has ended.
    pub fn prompt(&self) -> String {
        if let Some(ending) = self.game.position.outcome() {
            let result = match ending.winner {
                None => "A draw",
                Some(winner) if winner == self.human => "You win",
                Some(_) => "The engine wins",
            };
            return format!("{result}: {}.", ending.reason);
        }
        let (mover, next) = (self.game.mover_with_mark(), self.game.moves().len() + 1);
        match self.phase {
            Phase::Placing(stones) => format!("Place opening stone {next} of {stones}, {mover}."),
            Phase::Choosing if self.may_add() => {
                "Play on as white (O), or type swap to take black, or add to place two more.".into()
            }
            Phase::Choosing => "Play on as white (O), or type swap to take black.".into(),
            Phase::Playing => format!("Your move, {mover}."),
        }
    }

    /// Lets the engine do one thing, and says what: "plays h8".
    pub fn engine_acts(&mut self, limits: &Limits) -> Result<String> {
        // A game resumed between the two added stones is played on as it stands.
        let moves = if matches!(self.phase, Phase::Playing | Phase::Placing(5)) {
            let analysis = self.game.analyze(&self.options, limits, &mut |_| ())?;
            vec![analysis.best_move().to_string()]
        } else {
            let may_add = self.may_add();
            let mut rng = jobs::rng(self.options.seed, self.earlier.len() as u64);
            match self
                .game
                .position
                .open(&self.options, limits, may_add, &mut rng)?
            {
                Decision::Place(points) => points.iter().map(Point::to_string).collect(),
                Decision::Swap => {
                    self.choose(Colour::Black);
                    return Ok("takes black".into());
                }
            }
        };
        let verb = match (self.phase, moves.len()) {
            (Phase::Choosing, 1) => {
                self.choose(Colour::White);
                "takes white and plays"
            }
            (Phase::Choosing, _) => {
                self.phase = Phase::Placing(5);
                "places"
            }
            (Phase::Playing, _) => "plays",
            (Phase::Placing(_), _) => "places",
        };
        for text in &moves {
            self.place(text)?;
        }
        Ok(format!("{verb} {}", moves.join(" ")))
    }

    /// Carries out the person's move or choice, given in lower case, and says what it was.
    pub fn act(&mut self, action: &str) -> Result<String> {
        let before = self.snapshot();
        let done = match action {
            "swap" | "add" if self.phase != Phase::Choosing => {
                bail!("there is no choice of colours now")
            }
            "swap" => {
                self.choose(Colour::Black);
                "You take black.".into()
            }
            "add" => {
                ensure!(
                    self.may_add(),
                    "stones can be added only to the first three of swap2"
                );
                self.phase = Phase::Placing(5);
                "You add two stones.".into()
            }
            moves => {
                self.place_for_person(moves)
                    .inspect_err(|_| self.restore(&before))?;
                format!(
                    "You play {}.",
                    self.game.moves()[before.moves.len()..].join(" ")
                )
            }
        };
        self.earlier.push(before);
        Ok(done)
    }

    /// Starts again, in a way that can be undone.
    pub fn restart(&mut self) {
        self.earlier.push(self.snapshot());
        self.options.seed = self.options.seed.wrapping_add(1);
        self.restore(&self.start.clone());
    }

    pub fn undo(&mut self) -> Result<()> {
        let earlier = self.earlier.pop().or_else(|| self.before_last_own_move());
        self.restore(&earlier.context("there is nothing to undo")?);
        Ok(())
    }

    /// The best move at full strength, and what it comes to.
    pub fn hint(&mut self, limits: &Limits) -> Result<(String, String)> {
        let options = self.options.clone().with_strength(FULL_STRENGTH);
        let analysis = self.game.analyze(&options, limits, &mut |_| ())?;
        let (best, us) = (
            analysis.best(),
            self.game.player(self.game.position.mover()),
        );
        let outlook = match (best.win_chance, best.verdict) {
            (None, _) => format!("it {}", best.outlook()),
            (Some(_), Verdict::Win) => format!("{us} has a forced win"),
            (Some(_), Verdict::Loss) => format!("{us} has a forced loss"),
            (Some(chance), _) => format!("{us} has a {:.0}% chance", 100.0 * chance),
        };
        Ok((analysis.best_move().into(), outlook))
    }

    fn may_add(&self) -> bool {
        self.swap_rule == Some(SwapRule::Swap2)
            && self.phase == Phase::Choosing
            && self.game.moves().len() == 3
    }

    /// The seat that is choosing takes `colour`.
    fn choose(&mut self, colour: Colour) {
        let is_human = actor(&self.game, self.phase) == self.human;
        self.human = if is_human { colour } else { !colour };
        self.phase = Phase::Playing;
    }

    fn place(&mut self, text: &str) -> Result<()> {
        self.game.play(text)?;
        if self.phase == Phase::Placing(self.game.moves().len()) {
            self.phase = Phase::Choosing;
        }
        Ok(())
    }

    /// All the stones of one turn may be typed at once.
    fn place_for_person(&mut self, moves: &str) -> Result<()> {
        let words: Vec<&str> = moves
            .split([' ', ','])
            .filter(|word| !word.is_empty())
            .collect();
        ensure!(
            !words.is_empty(),
            "type a move such as {}",
            self.game.example
        );
        let has_pass = words.iter().any(|word| word.parse() == Ok(Move::Pass));
        ensure!(self.phase == Phase::Playing || !has_pass, NO_PASS);
        if self.phase == Phase::Choosing {
            self.choose(Colour::White);
        }
        for word in words {
            ensure!(
                actor(&self.game, self.phase) == self.human,
                "that is more than one turn"
            );
            self.game.position.check_intended(word)?;
            self.place(word)?;
        }
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot {
            moves: self.game.moves().to_vec(),
            phase: self.phase,
            human: self.human,
        }
    }

    fn restore(&mut self, snapshot: &Snapshot) {
        let pairs = self.game.moves().iter().zip(&snapshot.moves);
        let shared = pairs.take_while(|(now, then)| now == then).count();
        self.game.truncate(shared);
        self.game
            .play_all(&snapshot.moves[shared..])
            .expect("these moves have been played before");
        (self.phase, self.human) = (snapshot.phase, snapshot.human);
    }

    /// A resumed game has no snapshots, but it has its moves. They do not say who chose which
    /// colour, so under an opening rule they are not enough.
    fn before_last_own_move(&mut self) -> Option<Snapshot> {
        if self.swap_rule.is_some() {
            return None;
        }
        let now = self.snapshot();
        for moves in (0..now.moves.len()).rev() {
            self.game.truncate(moves);
            if self.game.position.mover() == self.human {
                return Some(self.snapshot());
            }
        }
        self.restore(&now);
        None
    }
}

/// The seat, or once they are chosen the colour, that acts next.
fn actor(game: &Game, phase: Phase) -> Colour {
    match (phase, game.moves().len()) {
        (Phase::Playing, _) => game.position.mover(),
        (_, 3 | 4) => Colour::White,
        _ => Colour::Black,
    }
}
