//! Node-limited games against itself, with the search's verdict on each turn.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::Result;
use rand::{Rng, seq::IndexedRandom};

use super::{
    games::{self, GameSettings, GameWriter, Offshoot, ScoredMove, TrainingGame, TrainingTurn},
    params::selfplay::*,
    random_starts,
};
use crate::{
    engine::{Engine, Options},
    eval::{EvaluatorKind, Weights},
    patterns::MAX_PLY,
    rules::{Board, Point, Rule, Size},
    search::{Limits, Report, score},
    support::{jobs, jobs::Shard, stop::Stop},
};

/// Gomocup draws a renju game at this many stones.
const RENJU_STONES: usize = 200;
/// One shard's part of a run of games. A game depends on its number and these alone.
pub struct SelfPlay {
    pub rule: Rule,
    /// Played in turn.
    pub sizes: Vec<Size>,
    pub nodes: u64,
    pub seed: u64,
    pub evaluator: EvaluatorKind,
    pub weights: Arc<Weights>,
    /// How many there should be in all shards together.
    pub games: u32,
    pub shard: Shard,
    pub workers: usize,
}

/// What a shard's file holds.
#[derive(Clone, Copy, Default)]
pub struct GameTotals {
    pub games: u64,
    pub positions: u64,
}

impl GameTotals {
    pub fn add(&mut self, game: &TrainingGame) {
        self.games += 1;
        self.positions += game.turns.len() as u64;
    }
}

impl SelfPlay {
    pub fn file(&self, folder: &Path) -> PathBuf {
        let stem = format!("seed-{}", self.seed);
        folder.join(self.shard.file(&stem, games::EXTENSION))
    }

    /// The numbers of this shard's games.
    pub fn numbers(&self) -> impl Iterator<Item = u32> + Send {
        (0..self.games).filter(|&number| self.shard.owns(number.into()))
    }

    /// Plays the games that the shard's file in `folder` lacks. `progress` hears the count at the
    /// start and after each game, and says whether to go on.
    pub fn run(
        &self,
        folder: &Path,
        stop: &Stop,
        progress: impl Fn(GameTotals) -> bool + Sync,
    ) -> Result<GameTotals> {
        let settings = GameSettings {
            rule: self.rule,
            sizes: self.sizes.clone(),
            nodes: self.nodes,
            seed: self.seed,
            evaluator: self.evaluator,
            weights: self.weights.checksum(),
        };
        let mut done = HashSet::new();
        let mut count = GameTotals::default();
        let writer = GameWriter::resume(&self.file(folder), &settings, |game| {
            done.insert(game.number);
            count.add(&game);
        })?;
        let enough = Stop::default();
        let report = |count| {
            if !progress(count) {
                enough.raise();
            }
        };
        report(count);

        let to_play = self.numbers().filter(|number| !done.contains(number));
        let to_play = to_play.take_while(|_| !enough.is_raised());
        let saved = Mutex::new((writer, count));
        // An engine for each size, since changing size rebuilds one.
        let engines = || -> Vec<Engine> { self.sizes.iter().map(|_| self.engine()).collect() };
        jobs::share_out(self.workers, stop, to_play, engines, |engines, number| {
            let size = self.sizes[number as usize % self.sizes.len()];
            let first_of_size = self.sizes.iter().position(|&other| other == size);
            let game = self.play(&mut engines[first_of_size.unwrap_or(0)], size, number)?;
            let (writer, count) = &mut *saved.lock().expect("a worker panicked");
            writer.append(&game)?;
            count.add(&game);
            report(*count);
            Ok(())
        })?;
        Ok(saved.into_inner().expect("a worker panicked").1)
    }

    fn engine(&self) -> Engine {
        Engine::new(Options {
            evaluator: self.evaluator,
            weights: Some(self.weights.clone()),
            // One size for all of a game's searches, since a change empties the tables.
            hash_size: Some((self.nodes.min(TABLE_NODES) * TABLE_BYTES_PER_NODE) as usize),
            ..Options::default()
        })
    }

    fn play(&self, engine: &mut Engine, size: Size, number: u32) -> Result<TrainingGame> {
        let mut rng = jobs::rng(self.seed, number.into());
        let mut board = random_starts::make(engine, size, self.rule, &mut rng)?;
        let mut game = TrainingGame {
            number,
            size,
            winner: None,
            opening: board.moves().to_vec(),
            turns: Vec::new(),
        };
        while !self.is_drawn(&game) {
            let us = board.to_move();
            let turn = self.turn(engine, &board, &mut rng)?;
            let played = turn.played;
            let score = turn.best.score;
            game.turns.push(turn);
            if score::is_decided(score) && score::plies(score) <= PLAYED_OUT {
                game.winner = Some(if score > 0 { us } else { !us });
                break;
            }
            if let Some(outcome) = board.play(played)? {
                game.winner = outcome.winner();
                break;
            }
        }
        Ok(game)
    }

    fn turn(&self, engine: &mut Engine, board: &Board, rng: &mut impl Rng) -> Result<TrainingTurn> {
        let limits = if rng.random_bool(STUDIED) {
            Limits {
                lines: STUDY_LINES,
                ..Limits::about(STUDY_NODES * self.nodes)
            }
        } else {
            Limits::about(self.nodes)
        };
        let report = engine.search(board, &limits)?;
        let mut moves = report.lines.iter().map(|line| ScoredMove {
            point: line.moves[0],
            score: line.score,
        });
        let best = moves.next().expect("a report has a line");
        let strays = !score::is_decided(best.score) && rng.random_bool(DETOUR);
        let detour = strays.then(|| detour(board, best.point, rng)).flatten();
        Ok(TrainingTurn {
            played: detour.unwrap_or(best.point),
            best,
            alternatives: moves.collect(),
            offshoots: self.offshoots(engine, board.clone(), report)?,
        })
    }

    /// Searches a position that the search of `board` met, then one that this search met, and so
    /// on. That leads as far from the game as a deep search would go.
    fn offshoots(
        &self,
        engine: &mut Engine,
        mut board: Board,
        mut report: Report,
    ) -> Result<Vec<Offshoot>> {
        let mut offshoots = Vec::new();
        // The other evaluators are fitted to the games alone.
        while self.evaluator == EvaluatorKind::Network
            && offshoots.len() < MOST_OFFSHOOTS
            && board.moves().len() < OFFSHOOT_STONES
            && report.score().abs() <= OFFSHOOT_SCORE
            && !report.sample.is_empty()
        {
            let line = report.sample;
            for &point in &line {
                board.play(point)?;
            }
            report = engine.search(&board, &Limits::about(self.nodes))?;
            let best = ScoredMove {
                point: report.best(),
                score: report.score(),
            };
            offshoots.push(Offshoot { line, best });
        }
        Ok(offshoots)
    }

    fn is_drawn(&self, game: &TrainingGame) -> bool {
        let stones = game.opening.len() + game.turns.len();
        let most = match self.rule {
            Rule::Renju => RENJU_STONES,
            _ => MAX_PLY,
        };
        let mut latest = game.turns.iter().rev().take(DRAW_TURNS);
        stones >= most
            || stones >= DRAW_STONES && latest.all(|turn| turn.best.score.abs() <= DRAW_SCORE)
    }
}

/// A legal move near the best one, unless that one blocks a five.
fn detour(board: &Board, best: Point, rng: &mut impl Rng) -> Option<Point> {
    let us = board.to_move();
    if board.makes_five(best, !us) {
        return None;
    }
    let is_near = |point: &Point| point.distance(best) <= 2;
    let near: Vec<Point> = board.empty_points().filter(is_near).collect();
    let point = *near.choose(rng)?;
    board.foul(point, us).is_none().then_some(point)
}
