//! Black's fouls in renju, straight from their definition.

use super::{
    Board,
    Colour::{self, Black},
    Content, DIRECTIONS, Foul, Point,
};

impl Board {
    /// The foul that `colour` would commit by playing at `point`.
    pub fn foul(&self, point: Point, colour: Colour) -> Option<Foul> {
        let applies = self.rule().has_fouls(colour) && self.at(point) == Content::Empty;
        if applies && self.has_stones_for_a_foul(point) {
            self.clone().black_foul(point)
        } else {
            None
        }
    }

    /// Every point where black would foul, whoever is to move.
    pub fn fouls(&self) -> impl Iterator<Item = Point> + '_ {
        self.empty_points()
            .filter(|&point| self.foul(point, Black).is_some())
    }

    /// Whether a stone of `colour` on the empty `point` would be a foul if all its threes were real.
    pub(crate) fn looks_like_double_three(&self, point: Point, colour: Colour) -> bool {
        let applies = self.rule().has_fouls(colour) && self.has_stones_for_a_foul(point);
        let has_two = |board: &mut Self| {
            let looks_like_three = |&direction: &(i32, i32)| {
                let mut ends = board.run(point, Black, direction).1.into_iter().flatten();
                ends.any(|end| board.makes_open_four(end, point, direction))
            };
            DIRECTIONS.into_iter().filter(looks_like_three).count() >= 2
        };
        applies && !self.makes_five(point, Black) && self.clone().with_stone(point, has_two)
    }

    /// The rows of stones that make `point` a foul, each from one end to the other.
    pub(crate) fn foul_lines(&self, point: Point) -> Vec<Vec<Point>> {
        let Some(foul) = self.foul(point, Black) else {
            return Vec::new();
        };
        let line = |board: &mut Self, direction| {
            let ends: Vec<Point> = board.open_ends(point, direction).collect();
            let (counts, gaps): (bool, Vec<Point>) = match foul {
                Foul::Overline => (board.run(point, Black, direction).0 > 5, Vec::new()),
                Foul::DoubleFour => {
                    let wins = |&end: &Point| board.wins_along(end, Black, direction);
                    let gaps: Vec<Point> = ends.into_iter().filter(wins).collect();
                    (!gaps.is_empty(), gaps)
                }
                Foul::DoubleThree => {
                    let gap = board.open_four_cell(point, direction);
                    (gap.is_some(), Vec::from_iter(gap))
                }
            };
            counts.then(|| board.stones_along(point, direction, &gaps))
        };
        self.clone().with_stone(point, |board| {
            let lines = DIRECTIONS.into_iter().map(|it| line(board, it));
            lines.flatten().collect()
        })
    }

    /// The black stones that would be in one run with `point` if the `gaps` were filled.
    fn stones_along(&self, point: Point, direction: (i32, i32), gaps: &[Point]) -> Vec<Point> {
        let is_black = |cell: &Point| self.at(*cell) == Content::Stone(Black);
        let walk = |from: Point, sense| {
            std::iter::successors(Some(from), move |&it| {
                self.size().step(it, direction, sense)
            })
            .take_while(|cell| is_black(cell) || gaps.contains(cell))
        };
        let end = walk(point, -1).last().unwrap_or(point);
        walk(end, 1).filter(is_black).collect()
    }

    /// Within four steps of the point, a foul takes two other stones on each of two lines, or four
    /// on one.
    fn has_stones_for_a_foul(&self, point: Point) -> bool {
        let mut pairs = 0;
        for direction in DIRECTIONS {
            let near = (-4..5).filter_map(|steps| self.size().step(point, direction, steps));
            pairs += near
                .filter(|&it| self.at(it) == Content::Stone(Black))
                .count()
                / 2;
        }
        pairs >= 2
    }

    fn black_foul(&mut self, point: Point) -> Option<Foul> {
        // An exact five wins whatever else the move makes.
        if self.makes_five(point, Black) {
            return None;
        }
        self.with_stone(point, |board| {
            if DIRECTIONS
                .iter()
                .any(|&direction| board.run(point, Black, direction).0 > 5)
            {
                Some(Foul::Overline)
            } else if DIRECTIONS
                .iter()
                .map(|&direction| board.fours(point, direction))
                .sum::<usize>()
                >= 2
            {
                Some(Foul::DoubleFour)
            } else if DIRECTIONS
                .iter()
                .filter(|&&direction| board.is_three(point, direction))
                .count()
                >= 2
            {
                Some(Foul::DoubleThree)
            } else {
                None
            }
        })
    }

    /// The fours through the stone at `point` on one line. `X.XXX.X` holds two; `.XXXX.` is one.
    fn fours(&self, point: Point, direction: (i32, i32)) -> usize {
        if self.is_open_four(point, direction) {
            1
        } else {
            self.five_cells(point, direction)
        }
    }

    fn is_open_four(&self, point: Point, direction: (i32, i32)) -> bool {
        self.run(point, Black, direction).0 == 4 && self.five_cells(point, direction) == 2
    }

    /// How many ends of the run through `point` complete it to exactly five.
    fn five_cells(&self, point: Point, direction: (i32, i32)) -> usize {
        self.open_ends(point, direction)
            .filter(|&end| self.wins_along(end, Black, direction))
            .count()
    }

    fn is_three(&mut self, point: Point, direction: (i32, i32)) -> bool {
        self.open_four_cell(point, direction).is_some()
    }

    /// A three can become an open four by a move that is neither a five nor a foul itself.
    fn open_four_cell(&mut self, point: Point, direction: (i32, i32)) -> Option<Point> {
        let mut ends = self.run(point, Black, direction).1.into_iter().flatten();
        ends.find(|&end| {
            self.makes_open_four(end, point, direction)
                && !self.makes_five(end, Black)
                && self.black_foul(end).is_none()
        })
    }

    fn makes_open_four(&mut self, end: Point, point: Point, direction: (i32, i32)) -> bool {
        self.at(end) == Content::Empty
            && self.with_stone(end, |board| board.is_open_four(point, direction))
    }

    fn open_ends(&self, point: Point, direction: (i32, i32)) -> impl Iterator<Item = Point> + '_ {
        self.run(point, Black, direction)
            .1
            .into_iter()
            .flatten()
            .filter(|&end| self.at(end) == Content::Empty)
    }

    fn with_stone<T>(&mut self, point: Point, look: impl FnOnce(&mut Self) -> T) -> T {
        self.set(point, Content::Stone(Black));
        let seen = look(self);
        self.set(point, Content::Empty);
        seen
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{rules::Rule, testing::drawn};

    fn foul(diagram: &str) -> Option<Foul> {
        let (board, marks) = drawn(Rule::Renju, diagram);
        assert_eq!(board.foul(marks[0], Colour::White), None);
        board.foul(marks[0], Black)
    }

    #[test]
    fn fouls_on_one_line() {
        assert_eq!(foul("X X X * X X"), Some(Foul::Overline));
        assert_eq!(foul("X . X * X . X"), Some(Foul::DoubleFour));
        assert_eq!(foul("X X . * X . X X"), Some(Foul::DoubleFour));
        assert_eq!(foul("X X X . * . X X X"), Some(Foul::DoubleFour));
        assert_eq!(foul(". X X * X ."), None);
        assert_eq!(
            foul("X X . X * X . X"),
            None,
            "the left four completes to six"
        );
    }

    #[test]
    fn a_foul_s_lines_hold_only_the_stones_that_make_it() {
        let lengths = |diagram| {
            let (board, marks) = drawn(Rule::Renju, diagram);
            let lines = board.foul_lines(marks[0]);
            assert!(lines.iter().all(|line| line.contains(&marks[0])));
            lines.iter().map(Vec::len).collect::<Vec<_>>()
        };
        assert_eq!(lengths("X X X * X X . X"), [6]);
        assert_eq!(lengths("X . X * X . X"), [5]);
        assert_eq!(lengths(". X X * X ."), [0; 0]);
        let threes = ". . . . . . . . . .
                      . . . . . . . . . .
                      . . * . X X . . . X
                      . . X X . . . . . .
                      . . X . . . . . . .";
        assert_eq!(lengths(threes), [3, 3]);
    }

    #[test]
    fn a_three_must_be_able_to_become_an_open_four() {
        let real = ". . . . . .
                    . . . . . .
                    . . * X X .
                    . . X . . .
                    . . X . . .";
        assert_eq!(foul(real), Some(Foul::DoubleThree));
        assert_eq!(foul(&real.replace(". . * X X .", "O . * X X . O")), None);
    }

    #[test]
    fn a_three_whose_only_extension_is_a_foul_does_not_count() {
        // The row's three needs column d, where black would have six.
        let diagram = ". . . X . .
                       . . . X . .
                       . . . X . .
                       . . * . X X .
                       . . X X . .
                       . . X X . .";
        assert_eq!(foul(diagram), None);
    }
}
