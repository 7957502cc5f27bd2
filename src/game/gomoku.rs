//! Five in a row on a board with edges, under any of its rules.

use anyhow::{Result, bail, ensure};
use rand_chacha::ChaCha8Rng;

use super::playable::{Ending, OnIteration, Playable};
use crate::{
    analysis::{Analysis, DrawJudge, GameCount, Solved},
    engine::{Decision, Engine, Options},
    record::Record,
    render::{self, Diagram},
    rules::{Board, Colour, Point, Rule},
    search::{Limits, Report, Solution, WinKind},
};

pub struct Gomoku {
    record: Record,
    /// The record's last position.
    board: Board,
    engine: Engine,
}

impl Gomoku {
    pub fn new(record: Record) -> Result<Self> {
        Ok(Self {
            board: record.replay()?,
            record,
            engine: Engine::default(),
        })
    }

    fn legal_points(&self) -> impl Iterator<Item = Point> {
        let us = self.board.to_move();
        self.board
            .empty_points()
            .filter(move |&point| self.board.foul(point, us).is_none())
    }
}

fn solved(solution: Solution, kind: WinKind) -> Solved {
    let line = solution.line.iter().map(Point::to_string).collect();
    let mut solved = Solved::new(solution.verdict, line, None, solution.nodes);
    solved.kind = Some(kind);
    solved.proof = solution.proof;
    solved
}

impl Playable for Gomoku {
    fn play(&mut self, text: &str) -> Result<String> {
        let point = text.parse()?;
        self.board.play(point)?;
        self.record.moves.push(point);
        Ok(point.to_string())
    }

    fn undo(&mut self) {
        self.board.undo();
        self.record.moves.pop();
        self.record.times.truncate(self.record.moves.len());
    }

    fn mover(&self) -> Colour {
        self.board.to_move()
    }

    fn outcome(&self) -> Option<Ending> {
        let outcome = self.board.outcome()?;
        Some(Ending {
            winner: outcome.winner(),
            reason: outcome.reason(),
        })
    }

    fn legal(&self) -> Option<Vec<String>> {
        Some(self.legal_points().map(|point| point.to_string()).collect())
    }

    fn diagram(&self, hint: Option<&str>) -> Diagram {
        let hint = hint.and_then(|text| text.parse().ok());
        Diagram::of(&self.board, self.record.moves.last().copied(), hint)
    }

    fn analyze(
        &mut self,
        options: &Options,
        limits: &Limits,
        progress: OnIteration,
    ) -> Result<Analysis> {
        self.engine.options = options.clone();
        let mut judge = DrawJudge::new(&self.board, options);
        let on_iteration = |report: &Report| progress(&judge.analysis(report));
        let report = self
            .engine
            .search_with_progress(&self.board, limits, on_iteration)?;
        Ok(judge.analysis(&report))
    }

    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.engine.options = options.clone();
        Ok(solved(self.engine.solve(&self.board, limits, kind)?, kind))
    }

    fn prove(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.engine.options = options.clone();
        Ok(solved(self.engine.prove(&self.board, limits, kind)?, kind))
    }

    fn count_games(&self, _: &Limits) -> Result<GameCount> {
        bail!("--count is for the small games, such as --game tictactoe")
    }

    fn open(
        &mut self,
        options: &Options,
        limits: &Limits,
        may_add: bool,
        rng: &mut ChaCha8Rng,
    ) -> Result<Decision> {
        self.engine.options = options.clone();
        self.engine.open(&self.board, may_add, limits, rng)
    }

    fn check_intended(&self, text: &str) -> Result<()> {
        let point: Point = text.parse()?;
        if let Some(foul) = self.board.foul(point, self.board.to_move()) {
            // With nothing else left, the foul has to be played.
            ensure!(
                self.legal_points().next().is_none(),
                "{point} is a foul, a {foul}"
            );
        }
        Ok(())
    }

    fn svg(&self, line: &[String]) -> String {
        let line: Vec<Point> = line.iter().map_while(|text| text.parse().ok()).collect();
        render::stones_svg(&self.board, &self.record.moves, &line)
    }

    fn engine_rule(&self) -> Option<Rule> {
        Some(self.record.rule)
    }

    fn record(&self) -> Option<&Record> {
        Some(&self.record)
    }
}
