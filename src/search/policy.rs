//! The evaluator's move ratings, as chances.

use super::worker::Worker;
use crate::{
    eval::{Evaluator, RATING_PER_LOGIT},
    rules::{Board, Point},
};

impl<E: Evaluator> Worker<E> {
    /// Each legal move's chance of being the best on the board that is loaded, the likeliest first.
    ///
    /// Evaluators have learned to rate only the moves that a search lists, so the others get none.
    pub fn policy(&mut self, board: &Board) -> Vec<(Point, f32)> {
        let us = board.to_move();
        let legal = board
            .empty_points()
            .filter(|&it| board.foul(it, us).is_none());
        let mut odds: Vec<(Point, f32)> = legal.map(|point| (point, 0.0)).collect();
        let fives = |colour| {
            let points = board
                .empty_points()
                .filter(|&it| board.makes_five(it, colour));
            Some(Vec::from_iter(points.map(|point| (point, 0)))).filter(|it| !it.is_empty())
        };
        let rated = (fives(us).or_else(|| fives(!us))).unwrap_or_else(|| self.rated_points());

        odds.sort_by_key(|&(point, _)| point);
        let places = rated.iter().filter_map(|&(point, rating)| {
            Some((odds.binary_search_by_key(&point, |it| it.0).ok()?, rating))
        });
        let places: Vec<(usize, i32)> = places.collect();
        match places.iter().map(|&(_, rating)| rating).max() {
            Some(top) => places.iter().for_each(|&(place, rating)| {
                odds[place].1 = ((rating - top) as f32 / RATING_PER_LOGIT as f32).exp();
            }),
            // Nothing helps, so all are alike.
            None => odds.iter_mut().for_each(|it| it.1 = 1.0),
        }
        let total: f32 = odds.iter().map(|it| it.1).sum();
        odds.iter_mut().for_each(|it| it.1 /= total);
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }

    fn rated_points(&mut self) -> Vec<(Point, i32)> {
        let mark = self.moves.mark();
        let list = self.moves.generate(&mut self.position);
        let moves = self.moves.moves(&list);
        self.evaluator.rate(&mut self.position, moves);
        self.evaluator.refine(&mut self.position, moves);
        let geometry = self.position.geometry();
        let rated = moves
            .iter()
            .map(|it| (geometry.point(it.cell()), it.rating()));
        let rated = rated.collect();
        self.moves.release(mark);
        rated
    }
}
