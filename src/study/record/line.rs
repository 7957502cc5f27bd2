//! One line of play, from its first position. This is what is shown, searched and played on.

use anyhow::{Context, Result, bail, ensure};

use crate::rules::{
    Board, Colour, Content, Move, Outcome, Point, Rows, Rule, Size,
    opening::{Action, NO_PASS, NamedOpening, OpeningPhase, OpeningRule, Task},
};

/// What the user said on the command line, which overrules the file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Given {
    pub rule: Option<Rule>,
    pub size: Option<Size>,
}

impl Given {
    /// With whatever is not given taken from what a file states.
    pub(super) fn or(self, rule: Option<Rule>, size: Option<Size>) -> Self {
        Self {
            rule: self.rule.or(rule),
            size: self.size.or(size),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub rule: Rule,
    /// Whether neither the user nor the file named the rule.
    pub is_rule_assumed: bool,
    pub size: Size,
    /// Where in the picture the points below lie.
    pub rows: Rows,
    /// Stones that stand before the first move, by colour.
    pub setup: [Vec<Point>; 2],
    /// Who makes the first move.
    pub first: Colour,
    pub moves: Vec<Move>,
    /// Milliseconds for each move, as far as they are known.
    pub times: Vec<u64>,
    /// By colour.
    pub names: [String; 2],
}

impl Record {
    /// A stone on every cell of the largest board, a pass before each, and two at the end.
    pub(super) const MAX_PLIES: usize = 2 * Size::MAX_AREA + 2;

    pub fn new(given: Given) -> Self {
        Self {
            rule: given.rule.unwrap_or_default(),
            size: given.size.unwrap_or(Size::STANDARD),
            rows: Rows::default(),
            is_rule_assumed: given.rule.is_none(),
            setup: Default::default(),
            first: Colour::Black,
            moves: Vec::new(),
            times: Vec::new(),
            names: Default::default(),
        }
    }

    /// Whose turn it is when only the stones are given: black's, unless it has more.
    pub fn due_after(setup: &[Vec<Point>; 2]) -> Colour {
        Colour::BOTH[usize::from(setup[0].len() > setup[1].len())]
    }

    /// Who makes the move at this place in `moves`.
    pub fn mover(&self, ply: usize) -> Colour {
        Colour::after(self.first.index() + ply)
    }

    /// Whether it starts otherwise than on an empty board with black to move.
    pub fn is_set_up(&self) -> bool {
        self.first == Colour::White || self.setup.iter().any(|stones| !stones.is_empty())
    }

    /// The stones that are played before any pass, unless some were set up.
    pub fn first_stones(&self) -> Vec<Point> {
        let stones = self.moves.iter().map_while(|played| played.point());
        stones.filter(|_| !self.is_set_up()).collect()
    }

    pub fn opening(&self) -> Option<NamedOpening> {
        NamedOpening::of(self.size, &self.first_stones())
    }

    /// Where the game stands under an opening rule, if it has kept to it. See [`OpeningPhase::replay`].
    pub fn phase_under(&self, rule: OpeningRule) -> Result<OpeningPhase> {
        ensure!(
            !self.is_set_up(),
            "an opening rule needs a game that is played from the start"
        );
        let stones = self.first_stones();
        let phase = OpeningPhase::new(rule, self.size, self.rule)?.replay(&stones, None)?;
        let may_pass = phase.step().is_none_or(|step| step.task == Task::PlayOn);
        ensure!(may_pass || stones.len() == self.moves.len(), NO_PASS);
        Ok(phase)
    }

    /// The same after `choices`, as they were typed. They must lead to the game's stones, if it has
    /// any. Without them, nobody is taken to have swapped.
    pub fn phase_after(&self, rule: OpeningRule, choices: Option<&str>) -> Result<OpeningPhase> {
        let mut phase = OpeningPhase::new(rule, self.size, self.rule)?;
        if let Some(choices) = choices {
            for word in choices.split([' ', ',']).filter(|word| !word.is_empty()) {
                phase.act(word.parse()?).context("--choices")?;
            }
            let placed = phase.board().moves();
            let stones = self.first_stones();
            let goes_on = phase.step().is_none() && stones.starts_with(placed);
            ensure!(
                !self.is_set_up()
                    && (self.moves.is_empty()
                        || goes_on
                        || stones == placed && stones.len() == self.moves.len()),
                "--choices does not lead to the game's stones"
            );
        } else {
            phase = self.phase_under(rule)?;
        }
        if rule == OpeningRule::Swap && phase.history().is_empty() {
            phase.act(Action::Cell(self.size.centre()))?;
        }
        Ok(phase)
    }

    /// The board before the first move.
    pub fn start(&self) -> Result<Board> {
        let mut board = Board::new(self.size, self.rule);
        for (colour, stones) in Colour::BOTH.into_iter().zip(&self.setup) {
            for &point in stones {
                ensure!(board.stone_at(point).is_none(), "{point} is given twice");
                board.place(point, Content::Stone(colour))?;
            }
        }
        board.set_to_move(self.first);
        Ok(board)
    }

    /// The board after the last move.
    pub fn replay(&self) -> Result<Board> {
        let mut board = self.start()?;
        let mut outcome = board.outcome();
        for (number, &played) in (1..).zip(&self.moves) {
            if let Some(outcome) = outcome {
                bail!(
                    "move {number}: {played} comes after the end of this {} game: {outcome}",
                    self.rule
                );
            }
            outcome = board
                .make(played)
                .with_context(|| format!("move {number}"))?;
        }
        Ok(board)
    }

    /// The first move that ends the game, counted from 1, and how. Unlike [`Record::replay`] it
    /// does not search the stones that are set up for a five, so it is quick on any board.
    pub(super) fn ending(&self) -> Option<(usize, Outcome)> {
        if self.moves.is_empty() {
            return None;
        }
        let mut board = self.start().ok()?;
        let outcomes = self.moves.iter().map_while(|&one| board.make(one).ok());
        (1..)
            .zip(outcomes)
            .find_map(|(ply, outcome)| Some((ply, outcome?)))
    }
}
