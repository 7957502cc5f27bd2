//! A board, and its neighbours in the book.

use anyhow::{Result, bail, ensure};

use super::{
    Entries, Entry,
    entry::{Finding, Value},
    key::{Address, Key, Locator},
    params::{MAX_CELL_TEXT, MAX_STONES},
};
use crate::{
    rules::{Board, Colour, Move, Outcome, Point},
    search::score,
};

#[derive(Clone)]
pub struct BookPosition {
    board: Board,
    locator: Locator,
}

/// A move that leads to a position in the book.
pub struct Child {
    pub played: Move,
    pub address: Address,
    /// If the move ends the game, its value is the result.
    pub entry: Entry,
    pub ending: Option<Outcome>,
}

impl Child {
    /// What this engine makes of the move, for its player. A pass has no value: the opponent may
    /// answer it with another, which the position after it does not allow for.
    pub(super) fn value(&self) -> Option<Value> {
        let point = self.played.point()?;
        Some(self.entry.own()?.before(Some(point)))
    }
}

impl BookPosition {
    pub fn new(board: Board) -> Result<Self> {
        let locator = Locator::of(&board)?;
        Ok(Self { board, locator })
    }

    /// A position that has a move to find, and room in the book for it.
    pub fn to_search(board: &Board) -> Result<Self> {
        if let Some(outcome) = board.outcome() {
            bail!("the game is over: {outcome}");
        }
        ensure!(
            board.moves().len() < MAX_STONES,
            "a book holds no position of over {MAX_STONES} stones"
        );
        Self::new(board.clone())
    }

    /// The position of a key, the way round that it is stored.
    pub(super) fn of(key: &Key) -> Result<Self> {
        Self::new(key.board()?)
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Says whether the move ends the game. After an error the position is of no further use.
    pub(super) fn make(&mut self, played: Move) -> Result<Option<Outcome>> {
        let stone = self.stone(played);
        let ending = self.board.make(played)?;
        if let Some((colour, point)) = stone {
            self.locator.add(colour, point)?;
        }
        Ok(ending)
    }

    pub fn after(&self, played: Move) -> Result<Self> {
        let mut next = self.clone();
        next.make(played).map(|_| next)
    }

    fn stone(&self, played: Move) -> Option<(Colour, Point)> {
        Some((self.board.to_move(), played.point()?))
    }

    pub fn address(&self) -> Address {
        self.locator.address(None, self.board.to_move())
    }

    /// The move's cell must be empty.
    pub(super) fn address_after(&self, played: Move) -> Address {
        let next = !self.board.to_move();
        self.locator.address(self.stone(played), next)
    }

    /// The positions that lack one stone of the player who has just moved.
    pub(super) fn parents(&self) -> impl Iterator<Item = Key> {
        let last = !self.board.to_move();
        let stones = self.board.stones(last);
        stones.map(move |point| self.locator.address(Some((last, point)), last).key)
    }

    /// A quick hash of the position, or with a move of the position after it.
    pub(super) fn fingerprints(&self) -> impl Fn(Option<Move>) -> u64 {
        let fingerprint = self.locator.fingerprints();
        let to_move = self.board.to_move();
        move |played| match played {
            Some(played) => fingerprint(self.stone(played), !to_move),
            None => fingerprint(None, to_move),
        }
    }

    /// The cells that the position's own symmetry makes the same as `point`, itself among them.
    pub(super) fn twins(&self, point: Point) -> impl Iterator<Item = Point> {
        self.locator.twins(point)
    }

    /// Whether a move stands for its twins. These are the ones that renju's diagrams show: the
    /// second stone above the first, and later ones to the right.
    pub(super) fn leads_its_twins(&self, point: Point) -> bool {
        let order = |at: Point| match self.board.moves().len() {
            0 | 1 => (at.y, !at.x),
            _ => (!at.x, at.y),
        };
        self.twins(point).all(|twin| order(point) <= order(twin))
    }

    /// Every empty cell, and a pass unless that would end the game.
    pub(super) fn moves(&self) -> impl Iterator<Item = Move> {
        let pass = (!self.board.follows_pass()).then_some(Move::Pass);
        self.board.empty_points().map(Move::Stone).chain(pass)
    }

    /// Its entry, which is empty if the book lacks it.
    pub fn entry(&self, book: &impl Entries) -> Result<Entry> {
        Ok(book.get(&self.address())?.unwrap_or_default())
    }

    /// Twins are all listed.
    pub fn children(&self, book: &impl Entries) -> Result<Vec<Child>> {
        if self.board.outcome().is_some() {
            return Ok(Vec::new());
        }
        let children = self.moves().map(|played| self.child(book, played));
        children.filter_map(Result::transpose).collect()
    }

    pub(super) fn child(&self, book: &impl Entries, played: Move) -> Result<Option<Child>> {
        let address = self.address_after(played);
        let Some(mut entry) = book.get(&address)? else {
            return Ok(None);
        };
        // An ending is never stored: the stones of a foul may also be reached without one.
        let ending = self.board.clone().make(played)?;
        if let Some(ending) = ending {
            let score = match ending.winner() {
                Some(winner) if winner == self.board.to_move() => score::loss_in(0),
                Some(_) => score::win_in(0),
                None => 0,
            };
            entry.expansion = None;
            entry.found = Some(Finding {
                value: Value::exact(score, 0, Vec::new()),
                is_provisional: false,
            });
        }
        Ok(Some(Child {
            played,
            address,
            entry,
            ending,
        }))
    }

    /// The text on a cell, or on a twin of it.
    pub fn text_at<'a>(&self, entry: &'a Entry, point: Point) -> Option<&'a str> {
        let mut texts = entry.texts.iter();
        let found = texts.find(|(at, _)| self.twins(*at).any(|twin| twin == point));
        found.map(|(_, text)| text.as_str())
    }

    /// Of a cell and its twins, the one that holds their text, whichever way round the board is.
    pub(super) fn home_of(&self, point: Point) -> Point {
        let stored = self.address().symmetry;
        let home = self.twins(point).min_by_key(|&twin| stored.apply(twin));
        home.unwrap_or(point)
    }

    /// Empty text clears the cell.
    pub fn set_text(&self, entry: &mut Entry, point: Point, text: &str) -> Result<()> {
        let size = self.board.size();
        ensure!(size.contains(point), "the cell is off the {size} board");
        ensure!(
            text.len() <= MAX_CELL_TEXT,
            "a cell's text may hold {MAX_CELL_TEXT} bytes"
        );
        let home = self.home_of(point);
        entry.texts.retain(|(at, _)| *at != home);
        let text = (!text.is_empty()).then(|| (home, text.into()));
        entry.texts.extend(text);
        Ok(())
    }

    /// The positions on the way here, as far as the board's stones are in the order of a game.
    pub(super) fn trail(&self) -> Vec<Key> {
        let board = &self.board;
        let mut keys = Vec::new();
        let Ok(mut position) = Self::new(Board::new(board.size(), board.rule())) else {
            return keys;
        };
        for &point in board.moves() {
            keys.push(position.address().key);
            let is_in_turn = board.stone_at(point) == Some(position.board.to_move());
            if !is_in_turn || position.make(point.into()).is_err() {
                return Vec::new();
            }
        }
        if position.board.to_move() != board.to_move() {
            keys.clear();
        }
        keys
    }
}
