//! Opening rules, as one state machine. It says who is to act and what they may do, and refuses
//! anything else with the rule that it breaks.
//!
//! The two players are known by their *seats*, and a seat by the colour that it starts with.

mod action;
mod names;
mod steps;
#[cfg(test)]
mod tests;

pub use action::{Action, Turn, actions_text};
pub use names::NamedOpening;
pub use steps::{Detour, OpeningRule, Stage, Task, Zone};
use thiserror::Error;

use super::{Board, Colour, MoveError, Point, Rule, Size, alike::images, pos_text};

pub const NO_PASS: &str = "nobody may pass until the opening is over";

/// The least side on which every stone of Long Pro has a place.
const LEAST_PRO_SIDE: usize = 9;

#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum IllegalChoice {
    #[error(transparent)]
    Move(#[from] MoveError),
    #[error("under {0}, {1}")]
    Breach(OpeningRule, Breach),
}

/// The part of an opening rule that a choice breaks.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
pub enum Breach {
    #[error("the game must be renju on 15x15")]
    NotRenju,
    #[error("the board must be at least {LEAST_PRO_SIDE} a side")]
    SmallBoard,
    #[error("move {0} must be {1}, and {2} is not")]
    Zone(usize, Zone, Point),
    #[error("there is no choice of colours now")]
    NoSwap,
    #[error("from 1 to {most} fifth moves may be declared, not {declared}")]
    Count { most: usize, declared: usize },
    #[error("{0} is offered already")]
    OfferedTwice(Point),
    #[error("no two offers may be symmetric, and {0} and {1} are")]
    Symmetric(Point, Point),
    #[error("the fifth move must be one of the offers, and {0} is not")]
    NotOffered(Point),
    #[error("what is due is to {0}")]
    Due(String),
    #[error("the turn is only to {0}")]
    TooMuch(String),
    #[error("the opening is over")]
    Over,
}

/// An opening in progress. Whatever it refuses changes nothing.
#[derive(Clone)]
pub struct OpeningPhase {
    rule: OpeningRule,
    board: Board,
    /// Those still to come.
    steps: &'static [Stage],
    /// Whether each seat now holds the other's colour.
    is_swapped: bool,
    /// How many fifth moves are due. Until that is declared, the most that may be.
    offers_due: usize,
    offers: Vec<Point>,
    history: Vec<Action>,
}

impl OpeningPhase {
    pub fn new(rule: OpeningRule, size: Size, game: Rule) -> Result<Self, IllegalChoice> {
        let is_pro = matches!(rule, OpeningRule::Pro | OpeningRule::LongPro);
        if rule.is_for_renju() && (game, size) != (Rule::Renju, Size::STANDARD) {
            return Err(IllegalChoice::Breach(rule, Breach::NotRenju));
        }
        if is_pro && size.width().min(size.height()) < LEAST_PRO_SIDE {
            return Err(IllegalChoice::Breach(rule, Breach::SmallBoard));
        }
        Ok(Self {
            rule,
            board: Board::new(size, game),
            steps: rule.steps(),
            is_swapped: false,
            offers_due: rule.offers(),
            offers: Vec::new(),
            history: Vec::new(),
        })
    }

    pub fn rule(&self) -> OpeningRule {
        self.rule
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// What is to be done now, unless the opening is over.
    pub fn step(&self) -> Option<Stage> {
        let step = *self.steps.first()?;
        Some(if self.follows_swap() {
            Stage {
                may_swap: false,
                detour: None,
                ..step
            }
        } else {
            step
        })
    }

    pub fn follows_swap(&self) -> bool {
        self.history.last() == Some(&Action::Swap)
    }

    pub fn seat_to_act(&self) -> Option<Colour> {
        self.step().map(|step| self.colour_of(step.by))
    }

    /// The colour that a seat holds, which is also the seat that holds a colour.
    pub fn colour_of(&self, seat: Colour) -> Colour {
        if self.is_swapped { !seat } else { seat }
    }

    /// Whether each seat is sure of its colour.
    pub fn is_settled(&self) -> bool {
        let later = self.steps.iter().skip(1).copied();
        let mut steps = self.step().into_iter().chain(later);
        steps.all(|step| !step.may_swap || self.is_offering())
    }

    /// Whether some of the offers have been named, which gives up any swap.
    fn is_offering(&self) -> bool {
        !self.offers.is_empty()
    }

    pub fn may_swap(&self) -> bool {
        self.step().is_some_and(|step| step.may_swap) && !self.is_offering()
    }

    /// Under swap and swap2: how many stones the seat to act must or may place, before the other
    /// chooses a colour.
    pub fn stones_for_balance(&self) -> Option<usize> {
        let step = self.step()?;
        let is_swap = matches!(self.rule, OpeningRule::Swap | OpeningRule::Swap2);
        let places = step.task != Task::PlayOn || step.detour.is_some();
        let stones = self.board.moves().len();
        (is_swap && places).then(|| if stones < 3 { 3 } else { 5 } - stones)
    }

    pub fn offers_due(&self) -> usize {
        self.offers_due
    }

    pub fn offers(&self) -> &[Point] {
        &self.offers
    }

    pub fn history(&self) -> &[Action] {
        &self.history
    }

    /// The step's task in words, without its swap and its detour.
    pub fn duty(&self) -> Option<String> {
        let next = self.board.moves().len() + 1;
        Some(match self.step()?.task {
            Task::Place(zone) => format!("place move {next} {zone}"),
            Task::PlayOn => format!("play move {next}"),
            Task::Declare => format!("declare from 1 to {} fifth moves", self.offers_due),
            Task::Offer => format!(
                "offer fifth move {} of {}",
                self.offers.len() + 1,
                self.offers_due
            ),
            Task::Keep => format!("keep one of the offers {}", pos_text(&self.offers)),
        })
    }

    pub fn act(&mut self, action: Action) -> Result<(), IllegalChoice> {
        let step = self.step().ok_or(self.breach(Breach::Over))?;
        let is_finished = match (action, step.task) {
            (Action::Swap, _) if !self.may_swap() => return Err(self.breach(Breach::NoSwap)),
            (Action::Swap, task) => {
                self.is_swapped ^= true;
                task == Task::PlayOn
            }
            (Action::Take(detour), _) if step.detour == Some(detour) => {
                // Whoever adds stones stands where the opener did.
                self.is_swapped ^= detour == Detour::AddTwo;
                self.steps = detour.steps();
                false
            }
            (Action::Declare(declared), Task::Declare) => {
                let most = self.offers_due;
                if !(1..=most).contains(&declared) {
                    return Err(self.breach(Breach::Count { most, declared }));
                }
                self.offers_due = declared;
                true
            }
            (Action::Cell(point), Task::Place(zone)) => self.place(point, zone).map(|()| true)?,
            (Action::Cell(point), Task::PlayOn) => self.board.play(point).map(|_| true)?,
            (Action::Cell(point), Task::Offer) => {
                self.check_offer(point)?;
                self.offers.push(point);
                self.offers.len() == self.offers_due
            }
            (Action::Cell(point), Task::Keep) if self.offers.contains(&point) => {
                self.board.play(point).map(|_| true)?
            }
            (Action::Cell(point), Task::Keep) => return Err(self.breach(Breach::NotOffered(point))),
            _ => return Err(self.unfinished()),
        };
        self.steps = &self.steps[usize::from(is_finished)..];
        self.history.push(action);
        Ok(())
    }

    /// The opening after the seat that is to act has done all of its turn, and no more.
    pub fn after(&self, turn: &Turn) -> Result<Self, IllegalChoice> {
        let step = self.step().ok_or(self.breach(Breach::Over))?;
        let detour = step.detour.filter(|_| turn.cells.len() > 1);
        let actions = (turn.is_swap().then_some(Action::Swap).into_iter())
            .chain(detour.map(Action::Take))
            .chain(turn.cells.iter().copied().map(Action::Cell))
            .chain(turn.declared.map(Action::Declare));
        let mut after = self.clone();
        let mut last_duty = None;
        for action in actions {
            if after.seat_to_act() != self.seat_to_act() {
                return Err(self.breach(Breach::TooMuch(last_duty.unwrap_or_default())));
            }
            last_duty = match after.step().map(|step| step.task) {
                Some(Task::Offer) => Some(format!("offer {} fifth moves", after.offers_due)),
                _ => after.duty(),
            };
            after.act(action)?;
        }
        if after.seat_to_act() == self.seat_to_act() {
            return Err(after.unfinished());
        }
        Ok(after)
    }

    /// Plays a game's first stones as if nobody had swapped, and ignores those after the opening.
    /// Stones do not tell how many fifth moves were `declared`, which matters until one is kept.
    pub fn replay(
        mut self,
        stones: &[Point],
        declared: Option<usize>,
    ) -> Result<Self, IllegalChoice> {
        while let Some(step) = self.step() {
            let placed = self.board.moves().len();
            let next = stones.get(placed).copied();
            let has_fifth = stones.len() > 4;
            let action = match (step.task, step.detour, next) {
                (Task::Declare, ..) if has_fifth => Action::Declare(1),
                (Task::Declare, ..) => match declared {
                    Some(offers) => Action::Declare(offers),
                    None if next.is_none() => break,
                    None => return Err(self.unfinished()),
                },
                (_, _, None) => break,
                (_, Some(Detour::AddTwo), _) if stones.len() <= 5 => Action::Take(Detour::AddTwo),
                (Task::Place(zone), Some(Detour::OfferTen), Some(fifth))
                    if !zone.contains(self.board.size(), fifth) =>
                {
                    Action::Take(Detour::OfferTen)
                }
                (Task::Offer, _, Some(fifth)) => {
                    // The other offers have vanished.
                    self.offers_due = 1;
                    Action::Cell(fifth)
                }
                (_, _, Some(stone)) => Action::Cell(stone),
            };
            self.act(action)?;
        }
        Ok(self)
    }

    fn place(&mut self, point: Point, zone: Zone) -> Result<(), IllegalChoice> {
        let size = self.board.size();
        let number = self.board.moves().len() + 1;
        if size.contains(point) && !zone.contains(size, point) {
            return Err(self.breach(Breach::Zone(number, zone, point)));
        }
        // Three stones of a colour can neither win nor foul.
        self.board.play(point)?;
        Ok(())
    }

    fn check_offer(&self, point: Point) -> Result<(), IllegalChoice> {
        self.board.clone().play(point)?;
        if self.offers.contains(&point) {
            return Err(self.breach(Breach::OfferedTwice(point)));
        }
        let twins = images(&self.board, point);
        match self.offers.iter().find(|offer| twins.contains(offer)) {
            Some(&twin) => Err(self.breach(Breach::Symmetric(twin, point))),
            None => Ok(()),
        }
    }

    fn unfinished(&self) -> IllegalChoice {
        self.breach(self.duty().map_or(Breach::Over, Breach::Due))
    }

    fn breach(&self, breach: Breach) -> IllegalChoice {
        IllegalChoice::Breach(self.rule, breach)
    }
}
