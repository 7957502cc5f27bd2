//! The chance of a draw, which a score alone cannot give: an even score may be a fight or a dead end.

use super::{Analysis, Appraisal};
use crate::{
    engine::Engine,
    eval::Evaluator,
    patterns::{Class, Position},
    rules::{Board, Rule},
    search::{Line, Report, score},
};

/// A report of a search of the board, with the chance of a draw in each line.
pub fn with_draws(engine: &mut Engine, board: &Board, report: &Report) -> Analysis {
    engine.at_root(board, |position, evaluator| {
        DrawJudge {
            position,
            evaluator,
        }
        .analysis(report)
    })
}

struct DrawJudge<'a> {
    position: &'a mut Position,
    evaluator: &'a mut dyn Evaluator,
}

impl DrawJudge<'_> {
    fn analysis(&mut self, report: &Report) -> Analysis {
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

    /// The evaluator's opinion where the line ends, which is where its score comes from.
    fn at_end_of(&mut self, line: &Line) -> Option<f32> {
        let position = &mut *self.position;
        for &point in &line.moves {
            position.make(position.geometry().cell(point));
        }
        let chance = if position.is_full() {
            Some(1.0)
        } else {
            self.evaluator.draw_chance(position)
        };
        while position.ply() > 0 {
            position.undo();
        }
        chance
    }
}
