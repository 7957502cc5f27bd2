//! The chance of a draw, which a score alone cannot give: an even score may be a fight or a dead end.

use std::sync::Arc;

use super::{Analysis, Appraisal};
use crate::{
    engine::Options,
    eval::{Evaluator, EvaluatorKind, Network, Weights},
    patterns::{Class, Geometry, Position},
    rules::{Board, Rule},
    search::{Line, Report, score},
};

/// Judges the lines of one board's searches.
pub struct DrawJudge {
    position: Position,
    /// A network of version 1 knows nothing of draws.
    network: Option<Network>,
}

impl DrawJudge {
    pub fn new(board: &Board, options: &Options) -> Self {
        let position = Position::sharing(board, Arc::new(Geometry::new(board.size())));
        let unpack = || match &options.weights {
            Some(weights) => weights.shared_network(board.rule()),
            None => Weights::built_in(board.rule()).shared_network(board.rule()),
        };
        let weights = (options.evaluator == EvaluatorKind::Network).then(unpack);
        let network = weights.flatten().map(|weights| {
            let mut network = Network::new(weights, board.size());
            network.load(&position);
            network
        });
        Self { position, network }
    }

    pub fn analysis(&mut self, report: &Report) -> Analysis {
        let mut analysis = Analysis::from(report);
        for (appraisal, line) in analysis.lines.iter_mut().zip(&report.lines) {
            self.judge(appraisal, line);
        }
        analysis
    }

    fn judge(&mut self, appraisal: &mut Appraisal, line: &Line) {
        if score::is_decided(line.score) {
            appraisal.draw_chance = Some(0.0);
        } else if self.is_dead() {
            (appraisal.score, appraisal.win_chance) = (0, Some(0.5));
            appraisal.draw_chance = Some(1.0);
        } else {
            // A draw is half a point each, so a lopsided score leaves little room for one.
            let points = score::expectation(line.score);
            let room = 2.0 * points.min(1.0 - points);
            appraisal.draw_chance = self.at_end_of(line).map(|chance| chance.min(room));
        }
    }

    /// Whether neither colour could make a five, however it played. Under renju black could
    /// still be left with nothing but fouls.
    fn is_dead(&self) -> bool {
        let position = &self.position;
        let is_dead = |cell| {
            let classes = position.spot(cell).classes;
            classes.iter().all(|lines| lines.all() == [Class::Dead; 4])
        };
        position.rule() != Rule::Renju && position.empty_cells().all(is_dead)
    }

    /// The network's opinion where the line ends, which is where its score comes from.
    fn at_end_of(&mut self, line: &Line) -> Option<f32> {
        let network = self.network.as_mut()?;
        let position = &mut self.position;
        for &point in &line.moves {
            position.make(position.geometry().cell(point));
        }
        let chance = if position.is_full() {
            1.0
        } else {
            network.draw_chance(position)
        };
        while position.ply() > 0 {
            position.undo();
        }
        Some(chance)
    }
}
