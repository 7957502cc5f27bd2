//! What each position of a game teaches: a share of the points, a draw or not, and good moves.

use std::sync::Arc;

use super::{
    games::{Offshoot, ScoredMove, TrainingGame, TrainingTurn},
    params::fit::POLICY_TEMPERATURE,
};
use crate::{
    eval::Score,
    patterns::{Cell, Geometry, MAX_PLY, Position, Threat},
    rules::{Board, Colour, Rule, Size},
    search::{is_found_at_leaves, score},
};

/// One replay yields every so-manyth position, so that a batch is not filled by a few games.
pub const STRIDE: usize = 6;

/// A game, and the first of its turns to learn from.
#[derive(Clone, Copy)]
pub struct Replay<'a> {
    pub game: &'a TrainingGame,
    pub first: usize,
}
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
    let scored = std::iter::once(&turn.best).chain(&turn.alternatives);
    let playable = scored.filter(|scored| !score::is_loss(scored.score));
    playable.map(|scored| {
        let behind = (turn.best.score - scored.score).max(0) as f32;
        let odds = (-behind / POLICY_TEMPERATURE).max(-30.0).exp();
        (geometry.cell(scored.point), odds)
    })
}

/// Which positions a game teaches. Those with a quick win or a five to block never do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Selection {
    /// The game's own. Version 1 models are frozen with this.
    Played,
    /// More like those that a search evaluates. This gained 10 ± 9 Elo in 4,192 games.
    ///
    /// - Most of them follow a move that is plausible but not the best, so the positions after
    ///   the alternatives are added, and the offshoots.
    /// - A leaf's value counts only if it has no win by fours, so those with one are left out.
    Searched,
}

impl Selection {
    /// Whether it takes a position that the search has given `score`.
    fn takes(self, position: &mut Position, score: Score) -> bool {
        !(position.quick_win().is_some()
            || position.has(!position.to_move(), Threat::Five)
            || self == Self::Searched && score::is_win(score) && is_found_at_leaves(position))
    }

    fn alternatives(self, turn: &TrainingTurn) -> &[ScoredMove] {
        match self {
            Self::Played => &[],
            Self::Searched => &turn.alternatives,
        }
    }

    fn offshoots(self, turn: &TrainingTurn) -> &[Offshoot] {
        match self {
            Self::Played => &[],
            Self::Searched => &turn.offshoots,
        }
    }

    /// Visits the offshoots of a `turn` that was played in `position`. No game went on from them,
    /// so each teaches its own search's score.
    fn visit_offshoots(
        self,
        position: &mut Position,
        turn: &TrainingTurn,
        drawn: bool,
        visit: &mut impl FnMut(&mut Position, Target),
    ) {
        let start = position.ply();
        for Offshoot { line, best } in self.offshoots(turn) {
            if position.ply() + line.len() >= MAX_PLY {
                break;
            }
            for &point in line {
                position.make(position.geometry().cell(point));
            }
            if self.takes(position, best.score) {
                let moves = [(position.geometry().cell(best.point), 1.0)];
                let target = Target {
                    value: score::expectation(best.score),
                    drawn: drawn && !score::is_decided(best.score),
                    moves: if score::is_loss(best.score) {
                        &[]
                    } else {
                        &moves
                    },
                };
                visit(position, target);
            }
        }
        while position.ply() > start {
            position.undo();
        }
    }
}

/// Replays games on the engine's own incremental board.
pub struct Replayer {
    lambda: f32,
    selection: Selection,
    /// An empty position of each rule and size met so far.
    positions: Vec<Position>,
    moves: Vec<(Cell, f32)>,
}

impl Replayer {
    pub fn new(lambda: f32, selection: Selection) -> Self {
        Self {
            lambda,
            selection,
            positions: Vec::new(),
            moves: Vec::new(),
        }
    }

    /// Visits the replay's positions.
    pub fn replay(
        &mut self,
        rule: Rule,
        Replay { game, first }: Replay,
        mut visit: impl FnMut(&mut Position, Target),
    ) {
        let position = empty_position(&mut self.positions, rule, game.size);
        let values = values(game, self.lambda);
        let mut played = game.moves();
        let turns = MAX_PLY.saturating_sub(game.opening.len());
        for turn in (first..game.turns.len().min(turns)).step_by(STRIDE) {
            let behind = game.opening.len() + turn - position.ply();
            for point in played.by_ref().take(behind) {
                position.make(position.geometry().cell(point));
            }
            let value = values[turn];
            let turn = &game.turns[turn];
            let drawn = game.winner.is_none();
            if self.selection.takes(position, turn.best.score) {
                self.moves.clear();
                self.moves.extend(good_moves(turn, position.geometry()));
                let moves = &self.moves;
                visit(
                    position,
                    Target {
                        value,
                        drawn,
                        moves,
                    },
                );
            }
            for alternative in self.selection.alternatives(turn) {
                position.make(position.geometry().cell(alternative.point));
                if !score::is_win(alternative.score)
                    && self.selection.takes(position, -alternative.score)
                {
                    let target = Target {
                        value: score::expectation(-alternative.score),
                        drawn: drawn && !score::is_decided(alternative.score),
                        moves: &[],
                    };
                    visit(position, target);
                }
                position.undo();
            }
            self.selection
                .visit_offshoots(position, turn, drawn, &mut visit);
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
    use crate::rules::{Point, parse_points};

    fn scored(x: u8, score: i32) -> ScoredMove {
        let point = Point::new(x, 0);
        ScoredMove { point, score }
    }

    fn turn(played: u8, best: u8) -> TrainingTurn {
        TrainingTurn {
            played: Point::new(played, 0),
            best: scored(best, 0),
            alternatives: Vec::new(),
            offshoots: Vec::new(),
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
    fn alternatives_are_taught_by_how_near_they_came_and_never_if_they_lose() {
        let turn = TrainingTurn {
            alternatives: vec![scored(1, -50), scored(2, score::loss_in(6))],
            ..turn(0, 0)
        };
        let moves: Vec<_> = good_moves(&turn, &Geometry::new(Size::STANDARD)).collect();
        assert_eq!(moves, [(Cell(0), 1.0), (Cell(1), (-1.0f32).exp())]);
    }

    /// The stones and the value of each position that is taught by one turn after `opening`.
    fn taught(opening: &str, turn: TrainingTurn, selection: Selection) -> Vec<(usize, f32)> {
        let game = &TrainingGame {
            number: 0,
            size: Size::STANDARD,
            winner: None,
            opening: parse_points(opening).unwrap(),
            turns: vec![turn],
        };
        let mut replayer = Replayer::new(0.0, selection);
        let mut found = Vec::new();
        replayer.replay(
            Rule::Freestyle,
            Replay { game, first: 0 },
            |position, target| {
                found.push((position.ply(), target.value));
            },
        );
        found
    }

    #[test]
    fn the_position_after_an_alternative_is_taught_as_the_opponent_sees_it() {
        let turn = || TrainingTurn {
            alternatives: vec![scored(1, -200)],
            ..turn(0, 0)
        };
        assert_eq!(taught("h8 i9", turn(), Selection::Played), [(2, 0.5)]);
        assert_eq!(
            taught("h8 i9", turn(), Selection::Searched),
            [(2, 0.5), (3, score::expectation(200))]
        );
    }

    #[test]
    fn each_offshoot_goes_on_from_the_last_and_teaches_its_own_score() {
        let offshoot = |line, score| Offshoot {
            line: parse_points(line).unwrap(),
            best: scored(1, score),
        };
        let turn = || TrainingTurn {
            offshoots: vec![offshoot("g9 j8 f7", 200), offshoot("k5", -100)],
            ..turn(0, 0)
        };
        assert_eq!(taught("h8 i9", turn(), Selection::Played), [(2, 0.5)]);
        assert_eq!(
            taught("h8 i9", turn(), Selection::Searched),
            [
                (2, 0.5),
                (5, score::expectation(200)),
                (6, score::expectation(-100))
            ]
        );
    }

    #[test]
    fn a_win_by_fours_is_left_to_the_search_and_a_deeper_one_is_taught() {
        let turn = || TrainingTurn {
            best: scored(0, score::win_in(9)),
            ..turn(0, 0)
        };
        // h8 is a four, and then h11 is a four with an open three.
        let by_fours = "e8 d8 f8 h7 g8 a15 h9 b15 h10 c15 e11 o15 g11 o13";
        assert_eq!(taught(by_fours, turn(), Selection::Played).len(), 1);
        assert_eq!(taught(by_fours, turn(), Selection::Searched), []);
        assert_eq!(
            taught("h8 a15 h9 o15", turn(), Selection::Searched),
            [(4, 1.0)]
        );
    }
}
