//! The one interface that gomoku and every game of the family stand behind.

use anyhow::{Result, bail};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;

#[cfg(feature = "cli")]
use crate::study::book::Book;
use crate::{
    engine::{Engine, Options},
    eval::Score,
    rules::{
        Colour, Rows, Rule,
        opening::{Action, OpeningPhase},
    },
    search::Limits,
    solver::{FullSolveOptions, WinKind},
    study::{
        analysis::{Analysis, GameCount, Policy, SettledMove, Solved},
        record::Record,
        render,
        render::{Diagram, Picture},
    },
};

/// The empty cells around the stones of an endless board, in a picture that cannot be panned.
const FIXED_MARGIN: usize = 4;

/// How a game has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ending {
    pub winner: Option<Colour>,
    pub reason: &'static str,
}

/// A side of a flat board, as it is drawn.
#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Bottom,
    Top,
    Left,
    Right,
}

/// Hears of each finished iteration, in the games whose search reports them.
pub type OnIteration<'a> = Option<&'a mut (dyn FnMut(&Analysis) + Send)>;

/// A position that can be played on, drawn and searched. Moves are text, in the game's notation.
/// The game must not be over for any method that plays or searches.
pub trait Playable: Send {
    /// Plays the move that some lower-case text names, and returns its usual spelling.
    fn play(&mut self, text: &str) -> Result<String>;
    fn undo(&mut self);
    fn mover(&self) -> Colour;
    fn outcome(&self) -> Option<Ending>;
    /// The legal moves of a game that is not over, if they can be listed.
    fn legal(&self) -> Option<Vec<String>>;
    /// The board, with the cell of a legal move marked as a hint. An endless board has `margin`
    /// empty cells around its stones.
    fn picture(&self, hint: Option<&str>, margin: usize) -> Picture;
    fn analyze(
        &mut self,
        options: &Options,
        limits: &Limits,
        progress: OnIteration,
    ) -> Result<Analysis>;
    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved>;

    /// As [`Playable::solve`], and a win or a loss comes with its proof.
    fn prove(&mut self, _: &Options, _: &Limits, _: WinKind) -> Result<Solved> {
        bail!("proofs can be written only for gomoku")
    }

    /// As [`Playable::prove`], for a win that may need quiet moves.
    fn prove_fully(&mut self, _: &Options, _: &Limits, _: FullSolveOptions) -> Result<Solved> {
        bail!("--kind full is only for gomoku")
    }

    /// Has each analysis start from the book, and keep its result there.
    #[cfg(feature = "cli")]
    fn use_book(&mut self, _: Option<std::sync::Arc<Book>>) -> Result<()> {
        bail!("a book is only for gomoku")
    }

    /// Each legal move's chance of being the best, before any search. The likeliest is first.
    fn policy(&mut self, _: &Options) -> Result<Policy> {
        bail!("only gomoku has a policy")
    }

    /// The engine that it searches with, which may be exchanged for one that is already set up.
    fn engine(&mut self) -> Option<&mut Engine> {
        None
    }

    /// What each legal move comes to.
    fn settle_each(&mut self, _: &Options, _: &Limits, _: WinKind) -> Result<Vec<SettledMove>> {
        bail!("there is no end to this game's moves, so they cannot all be settled")
    }

    fn count_games(&self, _: &Limits) -> Result<GameCount> {
        bail!("there is no end to this game's moves, so its games cannot be counted")
    }

    /// The engine's turn under an opening rule.
    fn open(
        &mut self,
        _: &OpeningPhase,
        _: &Options,
        _: &Limits,
        _: &mut ChaCha8Rng,
    ) -> Result<Vec<Action>> {
        bail!("this game has no opening rules")
    }

    /// So many moves that leave the mover a score near `target`, as one line.
    fn balance(
        &mut self,
        _: &Options,
        _: &Limits,
        _moves: usize,
        _target: Score,
    ) -> Result<Analysis> {
        bail!("only gomoku can be balanced")
    }

    /// Refuses a move that can be played but that no person would mean to.
    fn check_intended(&self, _text: &str) -> Result<()> {
        Ok(())
    }

    /// The board for a terminal.
    fn diagram(&self, hint: Option<&str>) -> Diagram {
        let rows = self.record().map_or(Rows::Up, |record| record.rows);
        Diagram::of(&self.picture(hint, FIXED_MARGIN).with_rows(rows))
    }

    /// The board as SVG, with as much of `line` as the game can show.
    fn svg(&self, line: &[String]) -> String {
        render::squares_svg(&self.diagram(line.first().map(String::as_str)))
    }

    /// Whose turn it will be after so many more moves.
    fn mover_after(&self, plies: usize) -> Colour {
        Colour::after(self.mover().index() + plies)
    }

    /// How many stones make a line, in a game that is built on a grid of them.
    fn line_length(&self) -> Option<usize> {
        None
    }

    /// Each player's points, in a game that has them.
    fn points(&self) -> Option<[u32; 2]> {
        None
    }

    /// The stones that each player has yet to place, in a game where they run out.
    fn stones_left(&self) -> Option<[u32; 2]> {
        None
    }

    /// The full side that the last move made vanish.
    fn vanished(&self) -> Option<Side> {
        None
    }

    /// Whether the first player places X and the second O.
    fn has_own_marks(&self) -> bool {
        true
    }

    /// The rule whose evaluators and weights are used, if the tournament engine plays this game.
    fn engine_rule(&self) -> Option<Rule> {
        None
    }

    /// The game so far, if the formats of gomoku can hold it.
    fn record(&self) -> Option<&Record> {
        None
    }
}
