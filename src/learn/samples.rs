//! What each position of a game teaches: a chance of winning, and a move.

use std::sync::Arc;

use super::games::Game;
use crate::{
    patterns::{Cell, Geometry, MAX_PLY, Position, Threat},
    rules::{Board, Colour, Rule, Size},
    search::score,
};

/// One replay of a game yields every so-manyth position, so that a batch is not filled by a few games.
pub const STRIDE: usize = 6;

#[derive(Clone, Copy)]
pub struct Target {
    /// The share of the points that the mover should expect.
    pub value: f32,
    /// The search's move, unless every move loses.
    pub best: Option<Cell>,
}

/// Each move's value target: its own search's verdict, blended with all later ones and at last
/// the result. `foresight` is the weight of what comes later, applied again at every ply.
fn values(game: &Game, foresight: f32) -> Vec<f32> {
    let after_last = Colour::after(game.opening.len() + game.turns.len());
    let mut later = game
        .winner
        .map_or(0.5, |winner| f32::from(winner == after_last));
    let mut values = vec![0.0; game.turns.len()];
    for (turn, value) in game.turns.iter().zip(&mut values).rev() {
        let own = score::expectation(turn.score());
        // What follows a detour says nothing of the position before it, and a proof needs no second opinion.
        let alone = turn.played != turn.best || score::is_decided(turn.score());
        *value = if alone {
            own
        } else {
            own + foresight * (1.0 - later - own)
        };
        later = *value;
    }
    values
}

/// Replays games on the engine's own incremental board.
pub struct Replayer {
    rule: Rule,
    foresight: f32,
    /// An empty position of each size met so far.
    positions: Vec<(Size, Position)>,
}

impl Replayer {
    pub fn new(rule: Rule, foresight: f32) -> Self {
        Self {
            rule,
            foresight,
            positions: Vec::new(),
        }
    }

    /// Visits the positions of `game` from its move `first` on, [`STRIDE`] apart, leaving out
    /// those that the search never evaluates.
    #[inline(always)]
    pub fn replay(
        &mut self,
        game: &Game,
        first: usize,
        mut visit: impl FnMut(&mut Position, Target),
    ) {
        let index = self
            .positions
            .iter()
            .position(|(size, _)| *size == game.size)
            .unwrap_or_else(|| {
                let geometry = Arc::new(Geometry::new(game.size));
                self.positions.push((
                    game.size,
                    Position::sharing(&Board::new(game.size, self.rule), geometry),
                ));
                self.positions.len() - 1
            });
        let position = &mut self.positions[index].1;
        let (values, mut moves) = (values(game, self.foresight), game.moves());
        for i in (first
            ..game
                .turns
                .len()
                .min(MAX_PLY.saturating_sub(game.opening.len())))
            .step_by(STRIDE)
        {
            for point in moves.by_ref().take(game.opening.len() + i - position.ply()) {
                position.make(position.geometry().cell(point));
            }
            if position.quick_win().is_none() && !position.has(!position.to_move(), Threat::Five) {
                let turn = game.turns[i];
                let best =
                    (!score::is_loss(turn.score())).then(|| position.geometry().cell(turn.best));
                visit(
                    position,
                    Target {
                        value: values[i],
                        best,
                    },
                );
            }
        }
        (0..position.ply()).for_each(|_| position.undo());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{learn::games::Turn, rules::Point};

    #[test]
    fn the_result_fades_backwards_and_stops_at_a_detour() {
        let turn = |x, best_x| Turn {
            played: Point::new(x, 0),
            best: Point::new(best_x, 0),
            score: 0,
        };
        let turns = vec![turn(0, 0), turn(1, 9), turn(2, 2), turn(3, 3)];
        let game = Game {
            number: 0,
            size: Size::STANDARD,
            winner: Some(Colour::White),
            opening: Vec::new(),
            turns,
        };
        assert_eq!(values(&game, 0.5), [0.5, 0.5, 0.375, 0.75]);
    }
}
