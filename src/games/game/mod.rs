//! A game in progress, whichever game it is. Whatever shows, analyses, solves or plays one goes
//! through [`Game`], and each kind of game implements [`Playable`].

mod gomoku;
mod playable;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use gomoku::Gomoku;
pub use playable::{Ending, OnIteration, Playable, Side};
use serde::Serialize;
use web_time::Instant;

use crate::{
    engine::Options,
    rules::{
        Colour, Move, MoveError, Point, Rows, Rule, Size, opening::OpeningRule, repeated_moves,
    },
    search::Limits,
    solver::{FullSolveOptions, WinKind},
    study::{
        analysis::{Analysis, Solved},
        record::{Format, Losses, Record, SavedGame, Tree, Variant, Writer},
    },
    support::{text, text::quote},
};

/// How a game is listed.
#[derive(Serialize)]
pub struct Description {
    pub name: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// Its rules for a player, in a sentence or two and without its flags.
    pub summary: &'static str,
    /// The flags that it takes.
    pub flags: &'static [&'static str],
    /// How a move is written.
    #[serde(rename = "move")]
    pub example: &'static str,
    pub rules: &'static str,
}

pub const GOMOKU: Description = Description {
    name: "gomoku",
    title: "Five in a row",
    summary: "Take turns to place a stone. Five in a row wins: across, down or diagonally.",
    flags: &["size", "rule"],
    example: "h8",
    rules: "The default. Five in a row on a board of --size 15, or 5 to 100 a side, played by the \
            tournament engine. --rule is freestyle (five or more), standard (exactly five), renju \
            (black may not make a double three, a double four or an overline), caro (five or \
            more, not shut in at both ends) or caro-exact.",
};

pub struct Game {
    pub name: &'static str,
    /// How a move is written.
    pub example: &'static str,
    variant: Variant,
    moves: Vec<String>,
    /// Moves are made and taken back through the game, which keeps their list.
    pub position: Box<dyn Playable>,
}

/// Where a game stands.
#[derive(Serialize)]
pub struct Status<'a> {
    game: &'static str,
    /// `ongoing`, `draw`, or the winner's seat.
    status: &'static str,
    /// Why the game has ended.
    reason: Option<&'static str>,
    to_move: &'static str,
    moves: &'a [String],
    /// Which of renju's 26 openings the game begins with.
    pub opening: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    legal: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<[u32; 2]>,
    #[serde(flatten)]
    pub gomoku: Option<GomokuStatus>,
}

#[derive(Serialize)]
pub struct GomokuStatus {
    rule: Rule,
    size: Size,
    /// Where black may not play.
    pub fouls: Vec<Point>,
}

/// What [`Game::solve`] is asked for.
#[derive(Clone, Copy)]
pub struct SolveRequest {
    pub kind: WinKind,
    pub with_proof: bool,
    /// Also count the different games that can be played.
    pub counts_games: bool,
    /// Also settle every move.
    pub settles_each: bool,
}

impl Game {
    /// A game at its start.
    pub fn new(description: &Description, variant: Variant, position: Box<dyn Playable>) -> Self {
        Self {
            name: description.name,
            example: description.example,
            variant,
            moves: Vec::new(),
            position,
        }
    }

    /// A game of gomoku at the end of its record, which is checked move by move.
    pub fn gomoku(record: Record) -> Result<Self> {
        let moves = record.moves.iter().map(Move::to_string).collect();
        let position = Box::new(Gomoku::new(record)?);
        Ok(Self {
            moves,
            ..Self::new(&GOMOKU, Variant::default(), position)
        })
    }

    pub fn variant(&self) -> &Variant {
        &self.variant
    }

    pub fn moves(&self) -> &[String] {
        &self.moves
    }

    pub fn play(&mut self, text: &str) -> Result<()> {
        if let Some(ending) = self.position.outcome() {
            bail!(
                "{} comes after the end of the game: {}",
                quote(text),
                ending.reason
            );
        }
        self.moves.push(self.position.play(&text.to_lowercase())?);
        Ok(())
    }

    pub fn play_all(&mut self, moves: &[String]) -> Result<()> {
        for text in moves {
            self.play(text)
                .with_context(|| format!("move {}", self.moves.len() + 1))?;
        }
        Ok(())
    }

    /// Takes back every move after the first `moves`.
    pub fn truncate(&mut self, moves: usize) {
        for _ in self.moves.drain(moves..) {
            self.position.undo();
        }
    }

    pub fn check_ongoing(&self) -> Result<()> {
        match self.position.outcome() {
            Some(ending) => bail!("the game is over: {}", ending.reason),
            None => Ok(()),
        }
    }

    pub fn status(&self) -> Result<Status<'_>> {
        let position = &self.position;
        let ending = self.position.outcome();
        let gomoku = match position.record() {
            Some(record) => Some(GomokuStatus {
                rule: record.rule,
                size: record.size,
                fouls: record.replay()?.fouls().collect(),
            }),
            None => None,
        };
        Ok(Status {
            game: self.name,
            status: ending.map_or("ongoing", |ending| {
                ending.winner.map_or("draw", Colour::seat)
            }),
            reason: ending.map(|ending| ending.reason),
            to_move: position.mover().seat(),
            moves: &self.moves,
            opening: position
                .record()
                .and_then(Record::opening)
                .map(|it| it.name),
            legal: if ending.is_some() {
                Some(Vec::new())
            } else {
                position.legal()
            },
            points: position.points(),
            gomoku,
        })
    }

    /// The cells that a search is to leave out: those `excluded`, and with `distinct` all but one
    /// of each set of moves that symmetry makes the same.
    pub fn left_out(&self, excluded: &[Point], distinct: bool) -> Result<Vec<Point>> {
        if excluded.is_empty() && !distinct {
            return Ok(Vec::new());
        }
        let record = self.position.record();
        let record =
            record.with_context(|| format!("{} takes no --distinct or --exclude", self.name))?;
        let board = record.replay()?;
        if let Some(&point) = excluded.iter().find(|&&at| !record.size.contains(at)) {
            bail!(MoveError::OffBoard(point, record.size));
        }
        let mut cells = excluded.to_vec();
        if distinct {
            cells.extend(repeated_moves(&board, excluded));
        }
        let is_open =
            |point| !cells.contains(&point) && board.foul(point, board.to_move()).is_none();
        ensure!(
            board.empty_points().any(is_open),
            "every legal move is excluded"
        );
        Ok(cells)
    }

    /// As many best moves as `limits` asks for, or every move if the position is solved.
    pub fn analyze(
        &mut self,
        options: &Options,
        limits: &Limits,
        progress: OnIteration,
    ) -> Result<Analysis> {
        self.check_ongoing()?;
        let mut analysis = self.position.analyze(options, limits, progress)?;
        if !analysis.is_exact {
            analysis.lines.truncate(limits.lines);
        }
        Ok(analysis)
    }

    /// Counting games has the whole of `limits`, and then so have settling each move and solving.
    pub fn solve(
        &mut self,
        options: &Options,
        limits: &Limits,
        request: SolveRequest,
    ) -> Result<Solved> {
        self.check_ongoing()?;
        let games = request
            .counts_games
            .then(|| self.position.count_games(limits))
            .transpose()?;
        let started = Instant::now();
        let moves = (request.settles_each)
            .then(|| self.position.settle_each(options, limits, request.kind))
            .transpose()?;
        let mut solved = if request.with_proof {
            self.position.prove(options, limits, request.kind)?
        } else {
            self.position.solve(options, limits, request.kind)?
        };
        solved.games = games;
        if let Some(moves) = moves {
            solved.add_moves(moves);
        }
        solved.time_ms = started.elapsed().as_millis() as u64;
        Ok(solved)
    }

    /// As [`Game::solve`], for a win that may need quiet moves.
    pub fn solve_fully(
        &mut self,
        options: &Options,
        limits: &Limits,
        settings: FullSolveOptions,
    ) -> Result<Solved> {
        self.check_ongoing()?;
        let started = Instant::now();
        let mut solved = self.position.prove_fully(options, limits, settings)?;
        solved.time_ms = started.elapsed().as_millis() as u64;
        Ok(solved)
    }

    /// Gomoku's rule and board, or another game's name and flags as they would be typed.
    pub fn title(&self) -> String {
        if let Some(record) = self.position.record() {
            return format!("{} {}", record.rule, record.size);
        }
        let flag = |(name, value): (_, Option<String>)| match value {
            Some(value) => format!(" --{name} {value}"),
            None => format!(" --{name}"),
        };
        self.name.to_string() + &self.variant.given().map(flag).collect::<String>()
    }

    /// A player as people are told of it. Gomoku's are known by their colours.
    pub fn player(&self, player: Colour) -> String {
        match self.position.record() {
            Some(_) => player.to_string(),
            None => format!("{}{}", player.seat(), self.mark(player)),
        }
    }

    /// The player to move, always with its mark on the board if it has one.
    pub fn mover_with_mark(&self) -> String {
        let mover = self.position.mover();
        match self.position.record() {
            Some(_) => format!("{mover}{}", self.mark(mover)),
            None => self.player(mover),
        }
    }

    fn mark(&self, player: Colour) -> &'static str {
        if self.position.has_own_marks() {
            [" (X)", " (O)"][player.index()]
        } else {
            ""
        }
    }

    /// Which way gomoku's rows run. The other games each have their own names for cells.
    pub fn rows(&self) -> Option<Rows> {
        self.position.record().map(|record| record.rows)
    }

    /// Returns what the file's format has no place for.
    #[cfg(feature = "cli")]
    pub fn save(&self, path: &Path, opening: Option<OpeningRule>) -> Result<Losses> {
        let Some(record) = self.position.record() else {
            SavedGame::new(self.name, self.variant.clone(), self.moves.clone()).save(path)?;
            return Ok(Losses::default());
        };
        let mut tree = Tree::of(record)?;
        // The game being played matters more than a name that could not be read.
        tree.details
            .names
            .iter_mut()
            .filter(|name| text::is_garbled(name))
            .for_each(String::clear);
        tree.details.opening_rule = opening.map(|rule| rule.to_string()).unwrap_or_default();
        let written = Writer::one(&tree, Format::of(path)?, record.rows)?;
        crate::support::files::write_atomically(path, &written.bytes)?;
        Ok(written.losses)
    }
}
