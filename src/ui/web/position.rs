//! A position as the page names it: a game, and the steps that lead there.

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::{
    games::{
        family,
        game::{GOMOKU, Game},
    },
    rules::{
        Colour, Move, MoveError, Point, Rows, Rule, Size,
        opening::{NO_PASS, OpeningPhase, OpeningRule},
    },
    study::record::{Given, NodeId, Note, Record, Rectangle, Tree, Variant},
};

/// Twice the longest game on the largest board.
const MAX_STEPS: usize = 40_000;

#[derive(Clone, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameChoice {
    pub name: String,
    /// Only gomoku has one.
    pub rule: Option<Rule>,
    pub flags: Variant,
}

/// A move, or stones that are set up, or the one and then the other.
#[derive(Clone, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PathItem {
    /// Under an opening rule it may be a choice, such as `swap`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub played: Option<String>,
    /// Whose move it is, if not the other player's than the last.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Colour>,
    /// Cells that get a stone, or lose one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub setup: Vec<(Point, Option<Colour>)>,
    /// Who is to move after it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub turn: Option<Colour>,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    pub game: GameChoice,
    pub opening: Option<OpeningRule>,
    pub path: Vec<PathItem>,
}

/// A position that has been checked step by step.
pub struct Standing {
    pub game: Game,
    /// It stays once it is over, since it knows which seat has which colour.
    pub opening: Option<OpeningPhase>,
}

impl GameChoice {
    pub fn gomoku(rule: Rule, size: Size) -> Self {
        Self {
            name: GOMOKU.name.into(),
            rule: Some(rule),
            flags: Variant {
                size: Some(size.to_string()),
                ..Variant::default()
            },
        }
    }

    pub fn is_gomoku(&self) -> bool {
        self.name == GOMOKU.name
    }

    pub fn given(&self) -> Result<Given> {
        self.flags.check(GOMOKU.name, GOMOKU.flags)?;
        Ok(Given {
            rule: self.rule,
            size: self.flags.size.as_deref().map(str::parse).transpose()?,
        })
    }
}

/// A tree's point for the page's, or the page's for a tree's.
pub fn flipped(size: Size, point: Point) -> Result<Point> {
    ensure!(size.contains(point), MoveError::OffBoard(point, size));
    Ok(Rows::Up.flip(size, point))
}

impl PathItem {
    pub fn of_move(played: &impl ToString) -> Self {
        Self {
            played: Some(played.to_string()),
            ..Self::default()
        }
    }

    /// The stones and the turn that a record begins with.
    pub fn start_of(record: &Record) -> Self {
        let stones = Colour::BOTH.into_iter().zip(&record.setup);
        let stones = stones.flat_map(|(colour, all)| all.iter().map(move |&at| (at, Some(colour))));
        Self {
            setup: stones.collect(),
            turn: record.is_set_up().then_some(record.first),
            ..Self::default()
        }
    }

    /// Adds the step below `parent`, where `due` is to move, or without a move or a parent makes it
    /// the root. Returns its node, and who is then to move.
    pub fn grow(
        &self,
        tree: &mut Tree,
        parent: Option<NodeId>,
        due: Colour,
    ) -> Result<(NodeId, Colour)> {
        let size = tree.size;
        let played = match self.played.as_deref().map(str::parse).transpose()? {
            Some(Move::Stone(point)) => Some(Move::Stone(flipped(size, point)?)),
            other => other,
        };
        let play = played.map(|played| (self.colour.unwrap_or(due), played));
        let id = match (parent, play) {
            (None, None) => NodeId::ROOT,
            _ => tree.add(parent.unwrap_or(NodeId::ROOT), play)?,
        };
        let mut notes = Vec::new();
        for &(cell, stone) in &self.setup {
            let cell = flipped(size, cell)?;
            notes.push(Note::Setup(stone, Rectangle(cell, cell)));
        }
        notes.extend(self.turn.map(Note::Turn));
        tree.edit_notes(id, |old| old.append(&mut notes));
        let next = play.map_or(due, |(colour, _)| !colour);
        Ok((id, self.turn.unwrap_or(next)))
    }
}

impl Position {
    pub fn stand(&self) -> Result<Standing> {
        ensure!(
            self.path.len() <= MAX_STEPS,
            "the line has more than {MAX_STEPS} steps"
        );
        if let Some(rule) = self.opening {
            return self.stand_under(rule);
        }
        let game = if self.game.is_gomoku() {
            Game::gomoku(self.record()?)?
        } else {
            let mut game = family::start(&self.game.name, &self.game.flags)?;
            game.play_all(&self.moves()?)?;
            game
        };
        Ok(Standing {
            game,
            opening: None,
        })
    }

    fn record(&self) -> Result<Record> {
        let mut tree = Tree::new(self.game.given()?);
        let mut parent = None;
        let mut due = Colour::Black;
        for step in &self.path {
            let (id, next) = step.grow(&mut tree, parent, due)?;
            (parent, due) = (Some(id), next);
        }
        tree.record(Rows::Up)
    }

    fn moves(&self) -> Result<Vec<String>> {
        let is_played = |step: &PathItem| step.setup.is_empty() && step.turn.is_none();
        ensure!(
            self.path.iter().all(is_played),
            "stones can be set up only in gomoku, and not under an opening rule"
        );
        let moves = self.path.iter().filter_map(|step| step.played.clone());
        Ok(moves.collect())
    }

    fn stand_under(&self, rule: OpeningRule) -> Result<Standing> {
        ensure!(self.game.is_gomoku(), "only gomoku has opening rules");
        let mut record = Record {
            ..Record::new(self.game.given()?)
        };
        let mut phase = OpeningPhase::new(rule, record.size, record.rule)?;
        let mut words = self.moves()?.into_iter();
        while phase.step().is_some()
            && let Some(word) = words.next()
        {
            ensure!(word.parse() != Ok(Move::Pass), NO_PASS);
            phase.act(word.parse()?)?;
        }
        record.moves = phase.board().moves().iter().map(|&it| it.into()).collect();
        let mut game = Game::gomoku(record)?;
        game.play_all(words.as_slice())?;
        Ok(Standing {
            game,
            opening: Some(phase),
        })
    }
}

impl Standing {
    /// The opening, unless it is over.
    pub fn pending(&self) -> Option<&OpeningPhase> {
        self.opening.as_ref().filter(|phase| phase.step().is_some())
    }

    /// For what can be done only in gomoku.
    pub fn record(&self) -> Result<&Record> {
        let record = self.game.position.record();
        record.context("that can be done only in five in a row")
    }
}
