//! What each position of a game teaches: a share of the points, a draw or not, and good moves.

use std::sync::Arc;

use super::{
    dataset::Replay,
    games::{TrainingGame, TrainingTurn},
    params::fit::POLICY_TEMPERATURE,
};
use crate::{
    patterns::{Cell, Geometry, MAX_PLY, Position, Threat},
    rules::{Board, Colour, Rule, Size},
    search::score,
};

/// One replay yields every so-manyth position, so that a batch is not filled by a few games.
pub const STRIDE: usize = 6;
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// The share of the points that the mover should expect.
    pub value: f32,
    pub drawn: bool,
    /// Good moves with their odds, the best first. There are none if every move loses.
    pub moves: &'a [(Cell, f32)],
}

/// Each turn's value by TD(lambda): its own search's verdict, blended with all later ones and at
/// last the result. `lambda` is the weight of what comes later, applied again at every ply.
fn values(game: &TrainingGame, lambda: f32) -> Vec<f32> {
    let after_last = Colour::after(game.opening.len() + game.turns.len());
    let result = |winner| f32::from(winner == after_last);
    let mut later = game.winner.map_or(0.5, result);
    let mut values = vec![0.0; game.turns.len()];
    for (turn, value) in game.turns.iter().zip(&mut values).rev() {
        *value = score::expectation(turn.best.score);
        // What follows a detour says nothing of the position before it, and a proof needs no
        // second opinion.
        if turn.played == turn.best.point && !score::is_decided(turn.best.score) {
            *value += lambda * (1.0 - later - *value);
        }
        later = *value;
    }
    values
}

fn good_moves(turn: &TrainingTurn, geometry: &Geometry) -> impl Iterator<Item = (Cell, f32)> {
    let scored = std::iter::once(&turn.best).chain(&turn.rivals);
    let playable = scored.filter(|scored| !score::is_loss(scored.score));
    playable.map(|scored| {
        let behind = (turn.best.score - scored.score).max(0) as f32;
        let odds = (-behind / POLICY_TEMPERATURE).max(-30.0).exp();
        (geometry.cell(scored.point), odds)
    })
}

/// Replays games on the engine's own incremental board.
pub struct Replayer {
    lambda: f32,
    /// An empty position of each rule and size met so far.
    positions: Vec<Position>,
    moves: Vec<(Cell, f32)>,
}

impl Replayer {
    pub fn new(lambda: f32) -> Self {
        Self {
            lambda,
            positions: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Visits the replay's positions, leaving out those that the search never evaluates.
    pub fn replay(
        &mut self,
        rule: Rule,
        Replay { game, first }: Replay,
        mut visit: impl FnMut(&mut Position, Target),
    ) {
        let position = empty_position(&mut self.positions, rule, game.size);
        let (values, mut played) = (values(game, self.lambda), game.moves());
        let turns = MAX_PLY.saturating_sub(game.opening.len());
        for turn in (first..game.turns.len().min(turns)).step_by(STRIDE) {
            let behind = game.opening.len() + turn - position.ply();
            for point in played.by_ref().take(behind) {
                position.make(position.geometry().cell(point));
            }
            if position.quick_win().is_some() || position.has(!position.to_move(), Threat::Five) {
                continue;
            }
            self.moves.clear();
            self.moves
                .extend(good_moves(&game.turns[turn], position.geometry()));
            let target = Target {
                value: values[turn],
                drawn: game.winner.is_none(),
                moves: &self.moves,
            };
            visit(position, target);
        }
        while position.ply() > 0 {
            position.undo();
        }
    }
}

fn empty_position(known: &mut Vec<Position>, rule: Rule, size: Size) -> &mut Position {
    let fits = |position: &Position| position.rule() == rule && position.geometry().size() == size;
    let index = known.iter().position(fits).unwrap_or(known.len());
    if index == known.len() {
        let geometry = Arc::new(Geometry::new(size));
        known.push(Position::sharing(&Board::new(size, rule), geometry));
    }
    &mut known[index]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{learn::games::ScoredMove, rules::Point};

    fn scored(x: u8, score: i32) -> ScoredMove {
        let point = Point::new(x, 0);
        ScoredMove { point, score }
    }

    fn turn(played: u8, best: u8) -> TrainingTurn {
        TrainingTurn {
            played: Point::new(played, 0),
            best: scored(best, 0),
            rivals: Vec::new(),
        }
    }

    #[test]
    fn the_result_fades_backwards_and_stops_at_a_detour() {
        let game = TrainingGame {
            number: 0,
            size: Size::STANDARD,
            winner: Some(Colour::White),
            opening: Vec::new(),
            turns: vec![turn(0, 0), turn(1, 9), turn(2, 2), turn(3, 3)],
        };
        assert_eq!(values(&game, 0.5), [0.5, 0.5, 0.375, 0.75]);
    }

    #[test]
    fn rivals_are_taught_by_how_near_they_came_and_never_if_they_lose() {
        let turn = TrainingTurn {
            rivals: vec![scored(1, -50), scored(2, score::loss_in(6))],
            ..turn(0, 0)
        };
        let moves: Vec<_> = good_moves(&turn, &Geometry::new(Size::STANDARD)).collect();
        assert_eq!(moves, [(Cell(0), 1.0), (Cell(1), (-1.0f32).exp())]);
    }
}
