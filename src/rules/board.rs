//! A plain board: what stands where, whose turn it is, and how a move ends the game.

use std::fmt;

use anyhow::{Result, bail, ensure};

use super::{Colour, DIRECTIONS, Point, Rule, Size, renju::Foul};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Stone(Colour),
    /// Off the board, or a dead cell of the continuous game.
    Wall,
}

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Five(Colour),
    /// Black's foul, which wins the game for white.
    Foul(Foul),
    Full,
}

impl Outcome {
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul(_) => Some(Colour::White),
            Self::Full => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Five(colour) => write!(f, "{colour} has five"),
            Self::Foul(foul) => write!(f, "black's {foul} is a foul"),
            Self::Full => write!(f, "the board is full"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    rule: Rule,
    cells: Vec<Content>,
    /// Every filled cell, oldest first.
    moves: Vec<Point>,
    to_move: Colour,
}

impl Board {
    pub fn new(size: Size, rule: Rule) -> Self {
        Self {
            size,
            rule,
            cells: vec![Content::Empty; size.area()],
            moves: Vec::new(),
            to_move: Colour::Black,
        }
    }

    /// The board after `moves`, black first, which must leave the game unfinished.
    pub fn with_moves(size: Size, rule: Rule, moves: &[Point]) -> Result<Self> {
        let mut board = Self::new(size, rule);
        for (number, &point) in (1..).zip(moves) {
            let outcome = board
                .play(point)
                .map_err(|error| error.context(format!("move {number}")))?;
            ensure!(outcome.is_none(), "move {number}: the game ends at {point}");
        }
        Ok(board)
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn rule(&self) -> Rule {
        self.rule
    }

    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    pub fn set_to_move(&mut self, colour: Colour) {
        self.to_move = colour;
    }

    pub fn at(&self, point: Point) -> Content {
        if self.size.contains(point) {
            self.cells[self.size.index(point)]
        } else {
            Content::Wall
        }
    }

    pub fn empty_points(&self) -> impl Iterator<Item = Point> + '_ {
        self.size
            .points()
            .filter(|&point| self.at(point) == Content::Empty)
    }

    /// The stones of one colour, oldest first.
    pub fn stones(&self, colour: Colour) -> impl Iterator<Item = Point> + '_ {
        self.moves
            .iter()
            .copied()
            .filter(move |&point| self.at(point) == Content::Stone(colour))
    }

    /// A colour that has five on the board, and its newest stone in such a line.
    pub fn five(&self) -> Option<(Colour, Point)> {
        let stones = Colour::BOTH
            .into_iter()
            .flat_map(|colour| self.stones(colour).map(move |point| (colour, point)));
        stones
            .filter(|&(colour, point)| self.makes_five(point, colour))
            .last()
    }

    pub fn check_ongoing(&self) -> Result<()> {
        self.five().map_or(Ok(()), |(colour, point)| {
            bail!("the game is over: {colour} has five through {point}")
        })
    }

    /// Fills an empty cell, whoever's turn it is and whatever it makes.
    pub fn place(&mut self, point: Point, content: Content) -> Result<()> {
        ensure!(
            self.size.contains(point),
            "{point} is off the {} board",
            self.size
        );
        ensure!(self.at(point) == Content::Empty, "{point} is already taken");
        self.set(point, content);
        self.moves.push(point);
        Ok(())
    }

    /// Plays for the side to move, and says whether that ends the game.
    pub fn play(&mut self, point: Point) -> Result<Option<Outcome>> {
        let colour = self.to_move;
        let foul = self.foul(point, colour);
        self.place(point, Content::Stone(colour))?;
        self.to_move = !colour;
        Ok(if self.makes_five(point, colour) {
            Some(Outcome::Five(colour))
        } else {
            foul.map(Outcome::Foul)
                .or((self.moves.len() == self.size.area()).then_some(Outcome::Full))
        })
    }

    /// Whether a stone of `colour` at `point` is, or would be, part of a winning line.
    pub fn makes_five(&self, point: Point, colour: Colour) -> bool {
        DIRECTIONS
            .iter()
            .any(|&direction| self.wins_along(point, colour, direction))
    }

    pub(super) fn wins_along(&self, point: Point, colour: Colour, direction: (i32, i32)) -> bool {
        let (length, ends) = self.run(point, colour, direction);
        let shut = ends
            .iter()
            .all(|end| end.is_some_and(|end| self.at(end) == Content::Stone(!colour)));
        self.rule.wins(colour, length, shut)
    }

    /// The length of the unbroken run through `point`, itself counted as `colour`, and the point
    /// just past each end unless that is off the board.
    pub(super) fn run(
        &self,
        point: Point,
        colour: Colour,
        direction: (i32, i32),
    ) -> (usize, [Option<Point>; 2]) {
        let mut length = 1;
        let ends = [-1, 1].map(|sense| {
            let mut next = self.size.step(point, direction, sense);
            while let Some(stone) = next.filter(|&next| self.at(next) == Content::Stone(colour)) {
                length += 1;
                next = self.size.step(stone, direction, sense);
            }
            next
        });
        (length, ends)
    }

    pub(super) fn set(&mut self, point: Point, content: Content) {
        self.cells[self.size.index(point)] = content;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::drawn;

    /// The rules under which black wins by playing at the `*` of one row.
    fn winning_rules(row: &str) -> Vec<Rule> {
        let wins = |&rule: &Rule| {
            let (board, marks) = drawn(rule, row);
            board.makes_five(marks[0], Colour::Black)
        };
        Rule::ALL.into_iter().filter(wins).collect()
    }

    #[test]
    fn each_rule_has_its_own_five() {
        use Rule::*;
        assert_eq!(winning_rules(". X X * X X ."), Rule::ALL);
        assert_eq!(
            winning_rules("X X * X X O"),
            Rule::ALL,
            "the edge shuts nothing"
        );
        assert_eq!(
            winning_rules("# X X * X X O"),
            Rule::ALL,
            "nor does a dead cell"
        );
        assert_eq!(winning_rules("O X X * X X O"), [Freestyle, Standard, Renju]);
        assert_eq!(winning_rules("O X X * X X X O"), [Freestyle, Caro]);
        assert_eq!(winning_rules(". X X * X . X"), []);
    }

    #[test]
    fn a_refused_move_changes_nothing() {
        let mut board =
            Board::with_moves(Size::STANDARD, Rule::Renju, &[Point::new(7, 7)]).unwrap();
        let before = board.clone();
        assert_eq!(
            board.play(Point::new(7, 7)).unwrap_err().to_string(),
            "h8 is already taken"
        );
        assert_eq!(
            board.play(Point::new(15, 0)).unwrap_err().to_string(),
            "p1 is off the 15x15 board"
        );
        assert_eq!(board, before);
    }
}
