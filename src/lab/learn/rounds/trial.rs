//! The test of a round: new weights against the best so far, at equal nodes and in this process.

use std::sync::{Arc, Mutex};

use anyhow::{Context, Result};

use crate::{
    engine::{Engine, Options},
    eval::Weights,
    lab::start_positions::Generator,
    rules::{Board, Colour, Rule, Size},
    search::Limits,
    support::{jobs, stop::Stop},
};

const DRAW_STONES: usize = 150;
const OPENING_TRIES: usize = 1000;

pub struct Trial {
    pub rule: Rule,
    /// Played in turn.
    pub sizes: Vec<Size>,
    pub pairs: usize,
    pub nodes: u64,
    /// Each seed gives other openings, so that no weights are chosen for suiting a few.
    pub seed: u64,
    pub workers: usize,
}

impl Trial {
    /// The half points that `new` took in each game of each colour-swapped pair.
    pub fn run(&self, new: &Weights, best: &Weights, stop: &Stop) -> Result<Vec<[u8; 2]>> {
        let engine = |weights: &Weights| {
            Engine::new(Options {
                weights: Some(Arc::new(weights.clone())),
                ..Options::default()
            })
        };
        let engines = || [engine(new), engine(best)];
        let pairs = Mutex::new(Vec::new());
        jobs::share_out(
            self.workers,
            stop,
            0..self.pairs,
            engines,
            |engines, pair| {
                let opening = self.opening(&mut engines[1], pair)?;
                let mut half_points = [0; 2];
                for (points, colour) in half_points.iter_mut().zip(Colour::BOTH) {
                    let winner = self.play(engines, opening.clone(), colour)?;
                    *points = winner.map_or(1, |winner| 2 * u8::from(winner == colour));
                }
                pairs.lock().expect("a worker panicked").push(half_points);
                Ok(())
            },
        )?;
        Ok(pairs.into_inner().expect("a worker panicked"))
    }

    fn opening(&self, judge: &mut Engine, pair: usize) -> Result<Board> {
        let size = self.sizes[pair % self.sizes.len()];
        let generator = Generator {
            size,
            rule: self.rule,
            nodes: self.nodes,
            stones: None,
            within: 2 * Generator::MATCH_BALANCE,
        };
        let mut rng = jobs::rng(self.seed, pair as u64);
        let moves = (0..OPENING_TRIES).find_map(|_| generator.attempt(judge, &mut rng));
        let moves = moves.context("found no balanced opening for the test")?;
        Ok(Board::with_moves(size, self.rule, &moves)?)
    }

    /// The winner of a game in which the first engine has `colour`.
    fn play(
        &self,
        engines: &mut [Engine; 2],
        mut board: Board,
        colour: Colour,
    ) -> Result<Option<Colour>> {
        engines.iter_mut().for_each(Engine::new_game);
        while board.moves().len() < DRAW_STONES {
            let engine = &mut engines[usize::from(board.to_move() != colour)];
            let report = engine.search(&board, &Limits::default().with_nodes(self.nodes))?;
            if let Some(outcome) = board.play(report.best())? {
                return Ok(outcome.winner());
            }
        }
        Ok(None)
    }
}
