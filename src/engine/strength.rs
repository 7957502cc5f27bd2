//! Playing against people: varied openings, and reduced strength with the errors that people make.
//!
//! A weaker player looks less far ahead, picks among the moves that look good rather than always
//! the best, and now and then overlooks one of the opponent's stones. No level misses its own five
//! or fails to block a four.

use rand::{Rng, SeedableRng, seq::IteratorRandom};
use rand_chacha::ChaCha8Rng;

use super::{Engine, FULL_STRENGTH, params::strength::*};
use crate::{
    eval::MAX_EVALUATION,
    patterns::mix,
    rules::{Board, Content, Symmetry},
    search::{Limits, Progress, Report, score},
};

impl Engine {
    /// The same seed gives the same choices in the same position.
    fn rng_for(&self, board: &Board) -> ChaCha8Rng {
        let stones = board
            .moves()
            .iter()
            .map(|&point| board.size().index(point) as u64);
        ChaCha8Rng::seed_from_u64(
            stones.fold(mix(self.options.seed), |hash, stone| mix(hash ^ stone)),
        )
    }

    pub(super) fn may_vary(&self, board: &Board, limits: &Limits) -> bool {
        self.options.varies_openings && !limits.analysis && board.moves().len() < VARIED_STONES
    }

    pub(super) fn search_variously(
        &mut self,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Report {
        let mut report = self.search_fully(
            board,
            &Limits {
                lines: CHOICES,
                ..limits.clone()
            },
            progress,
        );
        let within = if score::is_decided(report.score()) {
            0
        } else {
            VARIED_WITHIN
        };
        let good = report
            .lines
            .iter()
            .filter(|line| (0..=within).contains(&(report.score() - line.score)));
        let mut rng = self.rng_for(board);
        report.lines = good.choose(&mut rng).cloned().into_iter().collect();
        // A mirror image is as good, though its own search may have scored it lower. A proof is
        // not mirrored, since the hash table holds it one way round.
        if within > 0 && limits.blocked.is_empty() && limits.barred.is_empty() {
            let keeps_board = |symmetry: &Symmetry| {
                let mut points = board.size().points();
                points.all(|point| board.at(point) == board.at(symmetry.apply(point)))
            };
            let symmetries = Symmetry::all(board.size()).filter(keeps_board);
            let symmetry = symmetries.choose(&mut rng).expect("the identity keeps it");
            for point in report.lines.iter_mut().flat_map(|line| &mut line.moves) {
                *point = symmetry.apply(*point);
            }
        }
        report
    }

    pub(super) fn search_weakly(&mut self, board: &Board, limits: &Limits) -> Report {
        let strength = f64::from(self.options.strength);
        let weakness = 1.0 - strength / f64::from(FULL_STRENGTH);
        let mut rng = self.rng_for(board);
        let nodes = (FEWEST_NODES * (strength / STEPS_TO_DOUBLE).exp2()) as u64;
        let most = limits.nodes.unwrap_or(u64::MAX).min(most_nodes(nodes));
        let limits = Limits {
            soft_nodes: Some(nodes),
            nodes: Some(most),
            lines: CHOICES,
            ..limits.clone()
        };

        let overlooks = rng.random::<f64>() < OVERSIGHT * (2.0 * weakness - 1.0);
        let seen = if overlooks {
            overlooking(board, &mut rng)
        } else {
            board.clone()
        };
        let mut report = self.search_fully(&seen, &limits, &mut |_| ());
        if overlooks {
            // Nothing proved on the wrong board may be claimed, and its fouls are not quite the
            // real ones.
            report
                .lines
                .retain(|line| board.foul(line.moves[0], board.to_move()).is_none());
            for line in &mut report.lines {
                line.score = line.score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
            }
            if report.lines.is_empty() {
                report = self.search_fully(board, &limits, &mut |_| ());
            }
        }
        // Only a finished iteration has scores that can be compared.
        if report.depth > 0 && !score::is_win(report.score()) {
            let mut misjudged = |score| {
                f64::from(score)
                    - MISJUDGEMENT * weakness * weakness * (-rng.random::<f64>().ln()).ln()
            };
            let judged: Vec<f64> = report
                .lines
                .iter()
                .map(|line| misjudged(line.score))
                .collect();
            let chosen = (0..judged.len())
                .max_by(|&a, &b| judged[a].total_cmp(&judged[b]))
                .unwrap_or(0);
            report.lines.swap(0, chosen);
        }
        report.lines.truncate(1);
        report
    }
}

/// The board with one of the opponent's recent stones turned to a wall, which hides its lines.
fn overlooking(board: &Board, rng: &mut impl Rng) -> Board {
    let them = !board.to_move();
    let stones: Vec<_> = board.stones(them).collect();
    let faces_four = board
        .empty_points()
        .any(|point| board.makes_five(point, them));
    let hidden = stones
        .iter()
        .rev()
        .take(RECENT)
        .choose(rng)
        .filter(|_| !faces_four);
    let mut seen = Board::new(board.size(), board.rule());
    seen.set_to_move(board.to_move());
    for point in board.moves() {
        let content = if Some(point) == hidden {
            Content::Wall
        } else {
            board.at(*point)
        };
        seen.place(*point, content)
            .expect("the stones fit the same board");
    }
    seen
}
