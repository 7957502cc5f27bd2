//! Five in a row on a board with edges, under any of its rules.

use anyhow::{Result, bail};
use rand_chacha::ChaCha8Rng;

use super::playable::{Ending, OnIteration, Playable};
use crate::{
    engine::{Engine, Options},
    eval::Score,
    rules::{
        Board, Colour, Move, Point, Rule,
        opening::{Action, OpeningPhase},
    },
    search::{Limits, Report},
    solver::{FullSolveOptions, Solution, Verdict, WinKind},
    study::{
        analysis::{Analysis, Appraisal, GameCount, Policy, SettledMove, Solved, with_draws},
        record::Record,
        render,
        render::Picture,
    },
    support::jobs,
};
#[cfg(feature = "cli")]
use crate::{study::book::Book, study::book::study};

pub struct Gomoku {
    record: Record,
    /// The record's last position.
    board: Board,
    engine: Engine,
    #[cfg(feature = "cli")]
    book: Option<std::sync::Arc<Book>>,
}

impl Gomoku {
    pub fn new(record: Record) -> Result<Self> {
        Ok(Self {
            board: record.replay()?,
            record,
            engine: Engine::default(),
            #[cfg(feature = "cli")]
            book: None,
        })
    }

    fn legal_points(&self) -> impl Iterator<Item = Point> {
        let us = self.board.to_move();
        self.board
            .empty_points()
            .filter(move |&point| self.board.foul(point, us).is_none())
    }

    fn solved(&self, solution: Solution, kind: WinKind) -> Solved {
        // The solver tries only stones. If they all lose, a second pass still draws.
        let mut solved = if solution.verdict == Verdict::Loss && self.board.follows_pass() {
            Solved::new(
                Verdict::Draw,
                vec![Move::Pass.to_string()],
                None,
                solution.nodes,
            )
        } else {
            let line = solution.line.iter().map(Point::to_string).collect();
            let mut solved = Solved::new(solution.verdict, line, None, solution.nodes);
            solved.proof = solution.proof;
            solved
        };
        solved.kind = Some(kind);
        solved
    }
}

/// Puts a pass that draws the game among the best lines, ahead of those that are worse.
fn offer_pass(lines: &mut Vec<Appraisal>, most: usize) {
    let pass = Appraisal {
        win_chance: Some(0.5),
        draw_chance: Some(1.0),
        ..Appraisal::proved(Verdict::Draw, 1, true, vec![Move::Pass.to_string()])
    };
    lines.insert(lines.partition_point(|line| line.score >= 0), pass);
    lines.truncate(most.max(1));
}

impl Playable for Gomoku {
    fn play(&mut self, text: &str) -> Result<String> {
        let played = text.parse()?;
        self.board.make(played)?;
        self.record.moves.push(played);
        Ok(played.to_string())
    }

    fn undo(&mut self) {
        self.board.take_back();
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

    fn picture(&self, hint: Option<&str>, _margin: usize) -> Picture {
        let last = self.record.moves.last().and_then(|last| last.point());
        Picture::of(&self.board, last).with_hint(hint)
    }

    fn analyze(
        &mut self,
        options: &Options,
        limits: &Limits,
        mut progress: OnIteration,
    ) -> Result<Analysis> {
        self.engine.options = options.clone();
        let board = &self.board;
        let analysis = |engine: &mut Engine, report: &Report| {
            let mut analysis = with_draws(engine, board, report);
            if board.follows_pass() {
                offer_pass(&mut analysis.lines, limits.lines);
            }
            analysis
        };
        // While the engine searches, another judges its lines. That one never takes any tables.
        let mut judge = Engine::new(options.clone().with_threads(1));
        let on_iteration = |report: &Report| {
            if let Some(progress) = &mut progress {
                progress(&analysis(&mut judge, report));
            }
        };
        let engine = &mut self.engine;
        #[cfg(feature = "cli")]
        if let Some(book) = &self.book {
            let report = study::analyze(book, engine, board, limits, on_iteration)?;
            return Ok(analysis(engine, &report));
        }
        let report = engine.search_with_progress(board, limits, on_iteration)?;
        Ok(analysis(engine, &report))
    }

    #[cfg(feature = "cli")]
    fn use_book(&mut self, book: Option<std::sync::Arc<Book>>) -> Result<()> {
        self.book = book;
        Ok(())
    }

    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.engine.options = options.clone();
        let solution = self.engine.solve(&self.board, limits, kind)?;
        Ok(self.solved(solution, kind))
    }

    fn prove(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        self.engine.options = options.clone();
        let solution = self.engine.prove(&self.board, limits, kind)?;
        Ok(self.solved(solution, kind))
    }

    fn prove_fully(
        &mut self,
        options: &Options,
        limits: &Limits,
        settings: FullSolveOptions,
    ) -> Result<Solved> {
        self.engine.options = options.clone();
        let (solution, halt) = self.engine.prove_fully(&self.board, limits, settings)?;
        let mut solved = self.solved(solution, WinKind::Full);
        solved.halt = halt;
        Ok(solved)
    }

    fn settle_each(
        &mut self,
        options: &Options,
        limits: &Limits,
        kind: WinKind,
    ) -> Result<Vec<SettledMove>> {
        self.engine.options = options.clone();
        let stones = self.engine.settle_each(&self.board, limits, kind)?;
        let stones = stones.into_iter().map(|(at, result)| (at.into(), result));
        let pass = (self.board.follows_pass()).then_some((Move::Pass, Verdict::Draw));
        let settled = |(played, result): (Move, Verdict)| SettledMove {
            played: played.to_string(),
            result,
        };
        Ok(stones.chain(pass).map(settled).collect())
    }

    fn policy(&mut self, options: &Options) -> Result<Policy> {
        self.engine.options = options.clone();
        let chances = self.engine.policy(&self.board)?.into_iter();
        Ok(Policy(
            chances
                .map(|(point, chance)| (point.to_string(), chance))
                .collect(),
        ))
    }

    fn engine(&mut self) -> Option<&mut Engine> {
        Some(&mut self.engine)
    }

    fn count_games(&self, _: &Limits) -> Result<GameCount> {
        bail!("--count is for the small games, such as --game tictactoe")
    }

    fn open(
        &mut self,
        phase: &OpeningPhase,
        options: &Options,
        limits: &Limits,
        rng: &mut ChaCha8Rng,
    ) -> Result<Vec<Action>> {
        self.engine.options = options.clone();
        self.engine.take_turn(phase, limits, rng)
    }

    fn balance(
        &mut self,
        options: &Options,
        limits: &Limits,
        moves: usize,
        target: Score,
    ) -> Result<Analysis> {
        self.engine.options = options.clone();
        let mut rng = jobs::rng(options.seed, 0);
        let report = (self.engine).balance(&self.board, moves, target, limits, &mut rng)?;
        Ok(with_draws(&mut self.engine, &self.board, &report))
    }

    fn check_intended(&self, text: &str) -> Result<()> {
        if let Move::Stone(point) = text.parse()?
            && let Some(foul) = self.board.foul(point, self.board.to_move())
        {
            bail!("{point} is a foul, a {foul}");
        }
        Ok(())
    }

    fn svg(&self, line: &[String]) -> String {
        let moves: Vec<String> = self.record.moves.iter().map(Move::to_string).collect();
        let picture = self
            .picture(None, 0)
            .with_numbers(&moves)
            .with_rows(self.record.rows);
        render::stones_svg(&picture, self.mover(), line)
    }

    fn engine_rule(&self) -> Option<Rule> {
        Some(self.record.rule)
    }

    fn record(&self) -> Option<&Record> {
        Some(&self.record)
    }
}
