//! A plain board: what stands where, whose turn it is, and how a move ends the game.

use std::fmt;

use thiserror::Error;

use super::{Colour, DIRECTIONS, Foul, Move, Point, Rule, Size, Stone, Symmetry};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    Empty,
    Stone(Colour),
    /// Off the board, or a dead cell of the continuous game.
    Wall,
}

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// This colour has made a winning line.
    Five(Colour),
    /// Black's foul, which wins the game for white.
    Foul(Foul),
    /// No cell is left, and the game is drawn.
    Full,
    /// Each side has passed in turn, and the game is drawn.
    Passes,
}

impl Outcome {
    /// The winner, or `None` for a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul(_) => Some(Colour::White),
            Self::Full | Self::Passes => None,
        }
    }

    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Five(Colour::Black) => "black has five",
            Self::Five(Colour::White) => "white has five",
            Self::Foul(Foul::Overline) => "black's overline is a foul",
            Self::Foul(Foul::DoubleFour) => "black's double four is a foul",
            Self::Foul(Foul::DoubleThree) => "black's double three is a foul",
            Self::Full => "the board is full",
            Self::Passes => "both sides have passed",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.reason())
    }
}

/// Why a move, or a stone of a position, was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum MoveError {
    /// The point is not on a board of this size.
    #[error("{0} is off the {1} board")]
    OffBoard(Point, Size),
    /// The point has a stone already.
    #[error("{0} is already taken")]
    Taken(Point),
    /// An earlier move ended the game.
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    /// The move ends the game, where an unfinished one was asked for.
    #[error("the game ends at {0}")]
    EndsGame(Point),
}

/// A refused move in a list of them.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("move {number}: {cause}")]
#[non_exhaustive]
pub struct MoveListError {
    /// The move's place in the list, from 1.
    pub number: usize,
    /// What is wrong with it.
    pub cause: MoveError,
}

/// A position, with the rule that it is played under.
///
/// ```
/// use ainthu::{Board, Colour, Foul, Outcome, Rule, Size, parse_points};
///
/// let moves = parse_points("f8 a1 g8 a3 h6 a5 h7 a7")?;
/// let mut board = Board::with_moves(Size::STANDARD, Rule::Renju, &moves)?;
/// let h8 = "h8".parse()?;
/// assert_eq!(board.foul(h8, Colour::Black), Some(Foul::DoubleThree));
/// assert_eq!(board.play(h8)?, Some(Outcome::Foul(Foul::DoubleThree)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Board {
    size: Size,
    rule: Rule,
    cells: Vec<Content>,
    /// Every filled cell, oldest first.
    moves: Vec<Point>,
    /// For each pass, how many stones came before it.
    passes: Vec<usize>,
    to_move: Colour,
    /// How the game has ended. Stones that are placed rather than played leave it alone.
    ended: Option<Outcome>,
}

impl Board {
    /// An empty board, with black to move.
    pub fn new(size: Size, rule: Rule) -> Self {
        Self {
            size,
            rule,
            cells: vec![Content::Empty; size.area()],
            moves: Vec::new(),
            passes: Vec::new(),
            to_move: Colour::Black,
            ended: None,
        }
    }

    /// The board after `moves`, black first, which must leave the game unfinished.
    ///
    /// # Errors
    /// If a move cannot be played, or ends the game.
    pub fn with_moves(size: Size, rule: Rule, moves: &[Point]) -> Result<Self, MoveListError> {
        let mut board = Self::new(size, rule);
        for (number, &point) in (1..).zip(moves) {
            let cause = match board.play(point) {
                Ok(None) => continue,
                Ok(Some(_)) => MoveError::EndsGame(point),
                Err(cause) => cause,
            };
            return Err(MoveListError { number, cause });
        }
        Ok(board)
    }

    /// A position that is set up rather than played, with any number of stones of each colour.
    ///
    /// # Errors
    /// If a stone is off the board or given twice.
    pub fn with_stones(
        size: Size,
        rule: Rule,
        black: &[Point],
        white: &[Point],
        to_move: Colour,
    ) -> Result<Self, MoveError> {
        let mut board = Self::new(size, rule);
        for (colour, stones) in [(Colour::Black, black), (Colour::White, white)] {
            for &point in stones {
                board.place(point, Content::Stone(colour))?;
            }
        }
        board.to_move = to_move;
        board.ended = board.outcome();
        Ok(board)
    }

    /// The position's image under one of its size's symmetries. Passes are forgotten.
    pub(crate) fn reflected(&self, symmetry: Symmetry) -> Self {
        let mut image = Self::new(self.size, self.rule);
        for &point in &self.moves {
            let place = symmetry.apply(point);
            image.set(place, self.at(point));
            image.moves.push(place);
        }
        (image.to_move, image.ended) = (self.to_move, self.ended);
        image
    }

    /// The width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What counts as a win here.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Every stone, oldest first.
    pub fn moves(&self) -> &[Point] {
        &self.moves
    }

    /// Whose turn it is.
    pub fn to_move(&self) -> Colour {
        self.to_move
    }

    pub(crate) fn set_to_move(&mut self, colour: Colour) {
        self.to_move = colour;
    }

    pub(crate) fn at(&self, point: Point) -> Content {
        if self.size.contains(point) {
            self.cells[self.size.index(point)]
        } else {
            Content::Wall
        }
    }

    /// The colour of the stone on `point`, if there is one.
    pub fn stone_at(&self, point: Point) -> Option<Colour> {
        match self.at(point) {
            Content::Stone(colour) => Some(colour),
            Content::Empty | Content::Wall => None,
        }
    }

    /// The empty points, in reading order. In renju some may be fouls.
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

    /// Every stone with its colour, oldest first.
    pub(crate) fn coloured_stones(&self) -> impl Iterator<Item = Stone> + Clone + '_ {
        let points = self.moves.iter();
        points.filter_map(|&point| Some((self.stone_at(point)?, point)))
    }

    /// A colour that has five on the board, and its newest stone in such a line.
    pub(crate) fn five(&self) -> Option<(Colour, Point)> {
        let stones = Colour::BOTH
            .into_iter()
            .flat_map(|colour| self.stones(colour).map(move |point| (colour, point)));
        stones
            .filter(|&(colour, point)| self.makes_five(point, colour))
            .last()
    }

    /// The stones of every winning line.
    pub(crate) fn winning_stones(&self) -> Vec<Point> {
        let is_winning = |&point: &Point| {
            let colour = self.stone_at(point);
            colour.is_some_and(|colour| self.makes_five(point, colour))
        };
        self.moves.iter().copied().filter(is_winning).collect()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.moves.len() == self.size.area()
    }

    /// How the game has ended, if it has.
    pub fn outcome(&self) -> Option<Outcome> {
        self.ended
            .or_else(|| self.five().map(|(colour, _)| Outcome::Five(colour)))
            .or(self.is_full().then_some(Outcome::Full))
    }

    /// Fills an empty cell, whoever's turn it is and whatever it makes.
    pub(crate) fn place(&mut self, point: Point, content: Content) -> Result<(), MoveError> {
        if !self.size.contains(point) {
            return Err(MoveError::OffBoard(point, self.size));
        }
        if self.at(point) != Content::Empty {
            return Err(MoveError::Taken(point));
        }
        self.set(point, content);
        self.moves.push(point);
        Ok(())
    }

    /// Plays for the side to move, and says whether that ends the game. A foul can be played, and
    /// loses.
    ///
    /// # Errors
    /// If the point is off the board or taken, or the game is over. The board is then as it was.
    pub fn play(&mut self, point: Point) -> Result<Option<Outcome>, MoveError> {
        if let Some(outcome) = self.ended {
            return Err(MoveError::GameOver(outcome));
        }
        let colour = self.to_move;
        let foul = self.foul(point, colour);
        self.place(point, Content::Stone(colour))?;
        self.to_move = !colour;
        self.ended = if self.makes_five(point, colour) {
            Some(Outcome::Five(colour))
        } else {
            foul.map(Outcome::Foul)
                .or(self.is_full().then_some(Outcome::Full))
        };
        Ok(self.ended)
    }

    /// As [`Board::play`], for a stone or a pass.
    pub(crate) fn make(&mut self, played: Move) -> Result<Option<Outcome>, MoveError> {
        match (played, self.ended) {
            (Move::Stone(point), _) => self.play(point),
            (Move::Pass, Some(outcome)) => Err(MoveError::GameOver(outcome)),
            (Move::Pass, None) => {
                self.ended = self.follows_pass().then_some(Outcome::Passes);
                self.passes.push(self.moves.len());
                self.to_move = !self.to_move;
                Ok(self.ended)
            }
        }
    }

    /// Whether the last move was a pass, so that another would draw.
    pub(crate) fn follows_pass(&self) -> bool {
        self.passes.last() == Some(&self.moves.len())
    }

    /// Takes back the last move, be it a stone or a pass.
    pub(crate) fn take_back(&mut self) {
        if self.follows_pass() {
            self.passes.pop();
            (self.to_move, self.ended) = (!self.to_move, None);
        } else {
            self.undo();
        }
    }

    /// Takes the newest stone off the board and gives its owner the turn. Returns where it stood,
    /// or `None` if the board is empty.
    pub fn undo(&mut self) -> Option<Point> {
        let point = self.moves.pop()?;
        self.passes.retain(|&stones| stones <= self.moves.len());
        self.to_move = self.stone_at(point).unwrap_or(self.to_move);
        self.set(point, Content::Empty);
        // A position that was set up may have a five without this stone.
        self.ended = None;
        self.ended = self.outcome();
        Some(point)
    }

    /// Whether a stone of `colour` at `point` is, or would be, part of a winning line.
    pub(crate) fn makes_five(&self, point: Point, colour: Colour) -> bool {
        DIRECTIONS
            .iter()
            .any(|&direction| self.wins_along(point, colour, direction))
    }

    /// The points just past the ends of a winning line through `point`, if there is one.
    pub(crate) fn ends_of_five(&self, point: Point, colour: Colour) -> impl Iterator<Item = Point> {
        let mut directions = DIRECTIONS.into_iter();
        let direction = directions.find(|&direction| self.wins_along(point, colour, direction));
        let ends = direction.map(|direction| self.run(point, colour, direction).1);
        ends.into_iter().flatten().flatten()
    }

    pub(super) fn wins_along(&self, point: Point, colour: Colour, direction: (i32, i32)) -> bool {
        let (length, ends) = self.run(point, colour, direction);
        if length < 5 {
            return false;
        }
        let shut = ends
            .iter()
            .all(|end| end.is_some_and(|end| self.at(end) == Content::Stone(!colour)));
        self.rule.wins(colour, length, shut)
    }

    /// The length of the unbroken run through `point`, itself counted as `colour`, and the point
    /// just past each end unless that is off the board.
    #[inline(always)]
    pub(super) fn run(
        &self,
        point: Point,
        colour: Colour,
        direction: (i32, i32),
    ) -> (usize, [Option<Point>; 2]) {
        let mut length = 1;
        let mut ends = [None; 2];
        for (end, sense) in ends.iter_mut().zip([-1, 1]) {
            *end = self.size.step(point, direction, sense);
            while let Some(stone) = end.filter(|&next| self.at(next) == Content::Stone(colour)) {
                length += 1;
                *end = self.size.step(stone, direction, sense);
            }
        }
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
    fn a_finished_game_takes_no_move_until_one_is_undone() {
        let moves = crate::rules::parse_points("a1 a2 b1 b2 c1 c2 d1 d2").unwrap();
        let mut board = Board::with_moves(Size::STANDARD, Rule::Freestyle, &moves).unwrap();
        let before = board.clone();
        let five = Outcome::Five(Colour::Black);
        assert_eq!(board.play(Point::new(4, 0)), Ok(Some(five)));
        assert_eq!(board.play(Point::new(4, 1)), Err(MoveError::GameOver(five)));
        assert_eq!(board.undo(), Some(Point::new(4, 0)));
        assert_eq!(board, before);
    }

    #[test]
    fn two_passes_in_a_row_draw_and_every_move_can_be_taken_back() {
        let mut boards = vec![Board::new(Size::STANDARD, Rule::Renju)];
        for played in crate::rules::parse_moves("pass h8 pass i9 j9 pass pass").unwrap() {
            let mut board = boards.last().unwrap().clone();
            assert_eq!(board.outcome(), None);
            board.make(played).unwrap();
            boards.push(board);
        }
        let mut board = boards.pop().unwrap();
        assert_eq!(board.outcome(), Some(Outcome::Passes));
        assert_eq!(board.stones(Colour::White).count(), 2);
        while let Some(before) = boards.pop() {
            board.take_back();
            assert_eq!(board, before);
        }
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
