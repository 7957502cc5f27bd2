//! The game as a manager describes it: our stones and theirs, with no colours.

use anyhow::{Context, Result, ensure};

use crate::rules::{Board, Colour, Content, Point, Rule, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    Engine,
    Opponent,
    /// A dead cell of the continuous game.
    Nobody,
}

impl Owner {
    pub fn other(self) -> Self {
        match self {
            Self::Engine => Self::Opponent,
            Self::Opponent => Self::Engine,
            Self::Nobody => Self::Nobody,
        }
    }
}

#[derive(Clone)]
pub struct ManagedGame {
    size: Size,
    stones: Vec<(Point, Owner)>,
    /// A position that is given whole is always the engine's to move in.
    is_opponent_to_move: bool,
}

impl ManagedGame {
    pub fn new(size: Size) -> Self {
        Self {
            size,
            stones: Vec::new(),
            is_opponent_to_move: false,
        }
    }

    pub fn with_stones(
        size: Size,
        stones: impl IntoIterator<Item = (Point, Owner)>,
    ) -> Result<Self> {
        let mut game = Self::new(size);
        let mut taken = vec![false; size.area()];
        for (point, owner) in stones {
            game.check_on_board(point)?;
            ensure!(
                !std::mem::replace(&mut taken[size.index(point)], true),
                "{} is given twice",
                wire(point)
            );
            game.stones.push((point, owner));
        }
        Ok(game)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn stones(&self) -> usize {
        self.stones.len()
    }

    pub fn place(&mut self, point: Point, owner: Owner) -> Result<()> {
        self.check_on_board(point)?;
        ensure!(
            self.find(point).is_none(),
            "{} is already taken",
            wire(point)
        );
        self.stones.push((point, owner));
        self.is_opponent_to_move = owner == Owner::Engine;
        Ok(())
    }

    pub fn take_back(&mut self, point: Point) -> Result<()> {
        let index = self.find(point);
        let index = index.with_context(|| format!("there is no stone on {}", wire(point)))?;
        let (_, owner) = self.stones.remove(index);
        self.is_opponent_to_move = owner == Owner::Opponent;
        Ok(())
    }

    /// The board with whoever is next to move, which gives each side its true colour.
    pub fn current_board(&self, rule: Rule) -> Board {
        if self.is_opponent_to_move {
            self.board_for_opponent(rule)
        } else {
            self.board(rule)
        }
    }

    /// The board with the engine to move. Colours are never sent, and the order of stones cannot
    /// be trusted, so the engine is black exactly when their number is even.
    pub fn board(&self, rule: Rule) -> Board {
        let us = Colour::after(self.stones.len());
        let mut board = Board::new(self.size, rule);
        board.set_to_move(us);
        for &(point, owner) in &self.stones {
            let content = match owner {
                Owner::Engine => Content::Stone(us),
                Owner::Opponent => Content::Stone(!us),
                Owner::Nobody => Content::Wall,
            };
            board
                .place(point, content)
                .expect("stones are checked as they are added");
        }
        board
    }

    pub fn board_for_opponent(&self, rule: Rule) -> Board {
        Self {
            size: self.size,
            stones: self
                .stones
                .iter()
                .map(|&(point, owner)| (point, owner.other()))
                .collect(),
            is_opponent_to_move: !self.is_opponent_to_move,
        }
        .board(rule)
    }

    fn find(&self, point: Point) -> Option<usize> {
        self.stones.iter().position(|stone| stone.0 == point)
    }

    fn check_on_board(&self, point: Point) -> Result<()> {
        ensure!(
            self.size.contains(point),
            "{} is off the {} board",
            wire(point),
            self.size
        );
        Ok(())
    }
}

/// A point as the protocol writes it.
pub fn wire(point: Point) -> String {
    format!("{},{}", point.x, point.y)
}
