//! Backs scores up through an opening rule's own steps.
//!
//! This is negamax between *seats* and not colours, so swaps and declarations need no arithmetic of
//! their own. Its leaves are positions, whose [`Scores`] come from searches, a table or a book.

use std::collections::HashMap;

use super::{
    prepared::{Fourth, Scored},
    ring,
};
use crate::{
    engine::params::opening::values::{FOURTH_REACH, SECOND_REACH},
    eval::{MAX_EVALUATION, Score},
    rules::{
        Board, Point, images,
        opening::{Action, Detour, OpeningPhase, Task, Zone},
        repeated_moves,
    },
};

/// Up to here the choices are whole openings, and it is no loss to know only some of them.
const OPENING_STONES: usize = 3;
const BEFORE_THE_FIFTH: usize = 4;

/// What is known of positions, for the side to move. Lists have the best first, and no two moves
/// that are symmetric.
pub trait Scores {
    /// At `least` so many of renju's fifth moves.
    fn fifths(&mut self, board: &Board, least: usize) -> Option<Vec<Scored>>;
    fn moves(&mut self, board: &Board) -> Option<Vec<Scored>>;
    fn score(&mut self, board: &Board) -> Option<Score>;

    /// Whether one of the first four stones is to be weighed at all.
    fn weighs(&self, _board: &Board, _point: Point) -> bool {
        true
    }
}

/// A choice, with its score for the player who makes it.
#[derive(Clone, Debug)]
pub struct Valued {
    pub actions: Vec<Action>,
    pub score: Score,
    /// For an offer or a fifth stone: black's score after it, which the rule may not let it keep.
    pub own_score: Option<Score>,
}

impl Valued {
    /// Stones that are placed for balance and leave this score. The opponent takes the better side.
    pub fn placement(phase: &OpeningPhase, cells: &[Point], score: Score) -> Self {
        let detour = phase.step().and_then(|step| step.detour).map(Action::Take);
        let cells = cells.iter().copied().map(Action::Cell);
        Self {
            actions: detour.into_iter().chain(cells).collect(),
            score: -score.abs().min(MAX_EVALUATION),
            own_score: None,
        }
    }
}

/// What some decision asks of a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Need {
    Score,
    /// The score of the Nth best fifth move, which is the one that white keeps of N offers.
    NthBest(usize),
    /// The fifth move that is nearest to even.
    Evenest,
}

/// Hears of each need, with its *regret*: the points that both seats give up on the way there.
pub type OnNeed<'a> = &'a mut dyn FnMut(&Board, Need, Score);

struct Choice {
    action: Action,
    /// `None` while some position that it turns on has no score.
    score: Option<Score>,
    own_score: Option<Score>,
}

impl Choice {
    fn new(action: Action, score: Option<Score>) -> Self {
        Self {
            action,
            score,
            own_score: None,
        }
    }

    fn fifth(fifth: Scored, score: Score) -> Self {
        Self {
            own_score: Some(fifth.score),
            ..Self::new(Action::Cell(fifth.point), Some(score))
        }
    }
}

/// A point of the opening. Earlier swaps change only who stands there, not what it is worth.
#[derive(PartialEq, Eq, Hash)]
struct Node(Vec<Action>, bool);

impl Node {
    fn of(phase: &OpeningPhase) -> Self {
        let history = phase.history().iter().copied();
        let rest = history.filter(|&action| action != Action::Swap);
        Self(rest.collect(), phase.follows_swap())
    }
}

pub struct Negamax<'a> {
    scores: &'a mut dyn Scores,
    values: HashMap<Node, Option<Score>>,
    least_regrets: HashMap<Node, Score>,
}

impl<'a> Negamax<'a> {
    pub fn new(scores: &'a mut dyn Scores) -> Self {
        Self {
            scores,
            values: HashMap::new(),
            least_regrets: HashMap::new(),
        }
    }

    /// The choices that have a score, the best first. Stones for balance are not among them.
    pub fn ranked(&mut self, phase: &OpeningPhase) -> Vec<Valued> {
        let valued = self.choices(phase).into_iter().filter_map(|choice| {
            Some(Valued {
                actions: vec![choice.action],
                score: choice.score?,
                own_score: choice.own_score,
            })
        });
        let mut valued: Vec<Valued> = valued.collect();
        valued.sort_by_key(|it| -it.score);
        valued
    }

    /// For the seat to act, unless a choice that could change it has no score.
    pub fn value(&mut self, phase: &OpeningPhase) -> Option<Score> {
        let node = Node::of(phase);
        if let Some(&value) = self.values.get(&node) {
            return value;
        }
        let choices = self.choices(phase);
        let is_known = phase.board().moves().len() < OPENING_STONES
            || choices.iter().all(|it| it.score.is_some());
        let value = best(&choices).filter(|_| is_known);
        self.values.insert(node, value);
        value
    }

    /// Lists what the decisions from here on turn on. A choice with no score has no regret.
    pub fn needs(&mut self, phase: &OpeningPhase, regret: Score, on_need: OnNeed) {
        let board = phase.board();
        let Some(step) = phase.step() else {
            return on_need(board, Need::Score, regret);
        };
        let least = self.least_regrets.entry(Node::of(phase));
        let least = least.or_insert(Score::MAX);
        if regret >= *least {
            return;
        }
        *least = regret;

        let choices = self.choices(phase);
        let top = best(&choices);
        let with = |score: Option<Score>| regret + top.zip(score).map_or(0, |(top, it)| top - it);
        let is_cell = |choice: &Choice| matches!(choice.action, Action::Cell(_));
        let need = need_of(phase, step.task);
        if let Some(need) = need {
            let own = choices.iter().filter(|it| is_cell(it));
            on_need(board, need, with(own.filter_map(|it| it.score).max()));
        }
        for choice in choices.iter().filter(|it| need.is_none() || !is_cell(it)) {
            let mut next = phase.clone();
            if next.act(choice.action).is_ok() {
                self.needs(&next, with(choice.score), on_need);
            }
        }
    }

    fn choices(&mut self, phase: &OpeningPhase) -> Vec<Choice> {
        let Some(step) = phase.step() else {
            return Vec::new();
        };
        let mut choices = self.own_task(phase, step.task).unwrap_or_default();
        if phase.may_swap() && step.task == Task::PlayOn {
            choices.push(Choice::new(Action::Swap, best(&choices).map(|it| -it)));
        } else if phase.may_swap() {
            choices.extend(self.after(phase, Action::Swap));
        }
        if step.detour == Some(Detour::OfferTen) {
            choices.extend(self.after(phase, Action::Take(Detour::OfferTen)));
        }
        choices
    }

    /// Nothing if the action is not allowed. Not every answer to it is weighed, so its score is
    /// never that of a proof.
    fn after(&mut self, phase: &OpeningPhase, action: Action) -> Option<Choice> {
        let mut next = phase.clone();
        next.act(action).ok()?;
        let score = match next.seat_to_act() {
            None => self.scores.score(next.board()).map(|it| -it),
            seat if seat == phase.seat_to_act() => self.value(&next),
            _ => self.value(&next).map(|it| -it),
        };
        Some(Choice::new(action, score.map(unproved)))
    }

    /// For white, after black's stone.
    fn score_after(&mut self, board: &Board, point: Point) -> Option<Score> {
        let mut after = board.clone();
        after.play(point).expect("the rule has checked the offer");
        self.scores.score(&after)
    }

    fn own_task(&mut self, phase: &OpeningPhase, task: Task) -> Option<Vec<Choice>> {
        let board = phase.board();
        let actions: Vec<Action> = match (need_of(phase, task), task) {
            (Some(Need::NthBest(_)), _) => return self.offers(phase),
            (Some(Need::Evenest), Task::Place(zone)) => {
                let mut fifths = self.scores.fifths(board, phase.offers_due())?;
                fifths.retain(|it| zone.contains(board.size(), it.point));
                // The opponent will take the better side.
                let placed = |fifth: Scored| Choice::fifth(fifth, -fifth.score.abs());
                return Some(fifths.into_iter().map(placed).collect());
            }
            (Some(_), _) => {
                let played = |it: Scored| Choice::new(Action::Cell(it.point), Some(it.score));
                return Some(self.scores.moves(board)?.into_iter().map(played).collect());
            }
            (None, Task::Keep) => {
                let kept = |&it: &Point| Choice::new(Action::Cell(it), self.score_after(board, it));
                return Some(phase.offers().iter().map(kept).collect());
            }
            (None, Task::Place(zone)) => {
                let cells = self.places(phase, zone).into_iter();
                cells.map(Action::Cell).collect()
            }
            (None, _) => (1..=phase.offers_due().min(Fourth::FIFTHS))
                .map(Action::Declare)
                .collect(),
        };
        let choices = actions.into_iter().filter_map(|it| self.after(phase, it));
        Some(choices.collect())
    }

    /// White keeps the worst offer, so no offer is worth more than the worst of the best set that
    /// can still be made.
    fn offers(&mut self, phase: &OpeningPhase) -> Option<Vec<Choice>> {
        let (board, made) = (phase.board(), phase.offers());
        let twins: Vec<Point> = made.iter().flat_map(|&it| images(board, it)).collect();
        let mut fifths = self.scores.fifths(board, phase.offers_due())?;
        fifths.retain(|it| !twins.contains(&it.point));
        let last = fifths.get(phase.offers_due() - made.len() - 1);
        let mut worst = last.or(fifths.last()).map_or(0, |it| it.score);
        for &point in made {
            worst = worst.min(-self.score_after(board, point)?);
        }
        let offered = |fifth: Scored| Choice::fifth(fifth, unproved(fifth.score.min(worst)));
        Some(fifths.into_iter().map(offered).collect())
    }

    /// The cells that are weighed for one of the first four stones, no two of them symmetric.
    fn places(&self, phase: &OpeningPhase, zone: Zone) -> Vec<Point> {
        let board = phase.board();
        if let Zone::Outside(reach) = zone {
            return ring(board, reach);
        }
        let size = board.size();
        let reach = if phase.rule().is_for_renju() {
            FOURTH_REACH
        } else {
            SECOND_REACH
        };
        let (mut cells, others): (Vec<Point>, Vec<Point>) = board.empty_points().partition(|&it| {
            zone.contains(size, it)
                && it.distance(size.centre()) <= reach
                && self.scores.weighs(board, it)
        });
        let repeated = repeated_moves(board, &others);
        cells.retain(|it| !repeated.contains(it));
        cells
    }
}

/// If the task's cells are valued by the position's own scores, and not by the steps after them.
fn need_of(phase: &OpeningPhase, task: Task) -> Option<Need> {
    let stones = phase.board().moves().len();
    match task {
        Task::Offer => Some(Need::NthBest(phase.offers_due())),
        Task::Place(_) if stones < BEFORE_THE_FIFTH => None,
        Task::Place(_) if stones == BEFORE_THE_FIFTH => Some(Need::Evenest),
        Task::Place(_) | Task::PlayOn => Some(Need::Score),
        Task::Declare | Task::Keep => None,
    }
}

fn best(choices: &[Choice]) -> Option<Score> {
    choices.iter().filter_map(|it| it.score).max()
}

fn unproved(score: Score) -> Score {
    score.clamp(-MAX_EVALUATION, MAX_EVALUATION)
}
