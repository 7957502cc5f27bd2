//! Moves that symmetry makes one and the same.

use std::collections::HashSet;

use super::{Board, Content, Point, Symmetry};

/// The stones on the board when renju's fifth moves are offered.
const BEFORE_THE_FIFTH: usize = 4;

type Place = (i64, i64);

/// The empty points that mirror another, which is no further from the centre. Of each set of like
/// moves that are not `blocked`, one is left out of the answer.
///
/// For the fifth move the stones' own symmetry counts, about whatever axis, since that is how the
/// rules of renju judge offers. Otherwise only the board's does.
pub fn repeated_moves(board: &Board, blocked: &[Point]) -> Vec<Point> {
    let size = board.size();
    let mirrors = mirrors(board);
    let mut moves: Vec<Point> = board.empty_points().collect();
    moves.retain(|point| !blocked.contains(point));
    moves.sort_by_key(|point| point.distance(size.centre()));
    let mut seen = HashSet::new();
    moves.retain(|&point| {
        let is_repeated = seen.contains(&point);
        seen.extend(mirrors.iter().filter_map(|mirror| mirror.image(point)));
        is_repeated
    });
    moves
}

/// All the points that are the same move as `point`, itself among them.
pub fn images(board: &Board, point: Point) -> Vec<Point> {
    let mirrors = mirrors(board);
    let images = mirrors.iter().filter_map(|mirror| mirror.image(point));
    images.collect()
}

fn mirrors(board: &Board) -> Vec<Mirror<'_>> {
    Symmetry::all(board.size())
        .map(|symmetry| Mirror::new(board, symmetry))
        .filter(|mirror| mirror.keeps_the_stones())
        .collect()
}

/// A rotation or reflection of the board, and a shift after it.
struct Mirror<'a> {
    board: &'a Board,
    symmetry: Symmetry,
    shift: Place,
}

impl<'a> Mirror<'a> {
    fn new(board: &'a Board, symmetry: Symmetry) -> Self {
        let stones = board.moves().iter().copied();
        let images = stones.clone().map(|at| symmetry.apply(at));
        let shift = if stones.len() == BEFORE_THE_FIFTH {
            let from = corner(images);
            let to = corner(stones);
            (to.0 - from.0, to.1 - from.1)
        } else {
            (0, 0)
        };
        Self {
            board,
            symmetry,
            shift,
        }
    }

    fn image(&self, point: Point) -> Option<Point> {
        let size = self.board.size();
        let Point { x, y } = self.symmetry.apply(point);
        size.point(i64::from(x) + self.shift.0, i64::from(y) + self.shift.1)
    }

    fn keeps_the_stones(&self) -> bool {
        let at = |point: Option<Point>| point.map_or(Content::Empty, |at| self.board.at(at));
        let mut stones = self.board.moves().iter();
        stones.all(|&stone| at(self.image(stone)) == at(Some(stone)))
    }
}

/// The least column and row among the points.
fn corner(points: impl Iterator<Item = Point>) -> Place {
    points.fold((i64::MAX, i64::MAX), |(x, y), point| {
        (x.min(point.x.into()), y.min(point.y.into()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::{Rule, Size, parse_points};

    /// How many of `moves` are left as distinct after `game`.
    fn distinct(game: &str, moves: &str, blocked: &str) -> usize {
        let points = |text| parse_points(text).unwrap();
        let board = Board::with_moves(Size::STANDARD, Rule::Renju, &points(game)).unwrap();
        let blocked = points(blocked);
        let mut moves = points(moves);
        let repeated = repeated_moves(&board, &blocked);
        moves.retain(|point| !repeated.contains(point) && !blocked.contains(point));
        moves.len()
    }

    #[test]
    fn one_move_of_each_kind_is_left() {
        let neighbours = "g7 h7 i7 g8 i8 g9 h9 i9";
        assert_eq!(distinct("h8", neighbours, ""), 2);
        assert_eq!(distinct("h8", neighbours, "g7 h7 i7 g8"), 2);
        assert_eq!(distinct("h8 h10", neighbours, ""), 5);
        assert_eq!(distinct("h8 i10", neighbours, ""), 8);
    }

    #[test]
    fn fifth_moves_are_alike_about_an_axis_between_rows() {
        assert_eq!(distinct("h8 h9 h7 h6", "g7 g8 i7 i8", ""), 1);
        assert_eq!(distinct("h8 h9 h7 h6 h10 h11", "g7 g8 i7 i8", ""), 2);
    }
}
