//! Five in a row with no edges. The tournament engine plays it, on a board that follows the stones.

use anyhow::{Context, Result, ensure};

use super::{Ending, Listing, quote};
use crate::{
    engine::{Engine, Options},
    eval::MAX_EVALUATION,
    games::game::{OnIteration, Playable},
    proof::Proof,
    rules::{Board, Colour, Content, Point, Rows, Rule, Size},
    search::{Limits, Line, score},
    solver::{Verdict, WinKind},
    study::{
        analysis::{Analysis, Appraisal, Solved},
        render::Picture,
    },
};

pub const INFINITE: Listing = Listing {
    name: "infinite",
    title: "Endless board",
    summary: "Five or more in a row wins, on a board with no edges.",
    flags: &[],
    example: "-1:2",
    rules: "Five or more in a row on a board with no edges, played by the tournament engine. A move is x:y, signed. \
            The stones may drift anywhere, but must fit within 90 cells each way.",
    start: |_| Ok(Box::<Infinite>::default()),
};

type PlanePoint = [i64; 2];

/// The most cells that the stones may span along either axis.
const SPREAD: i64 = 90;
/// How far from 0:0 the first may be.
const FIRST_REACH: u64 = 1_000_000_000;
/// The empty cells that are kept beyond the stones: to search, and to prove.
const SEARCHED: i64 = 10;
const JUDGED: i64 = 4;
const PROVED: i64 = 30;
/// The nodes for proving a win that the search has seen.
const CONFIRMING_NODES: u64 = 2_000_000;

#[derive(Default)]
struct Infinite {
    stones: Vec<PlanePoint>,
    outcome: Option<Ending>,
    engine: Engine,
}

/// A part of the plane as a board.
struct Excerpt {
    board: Board,
    /// The place of its a1.
    corner: PlanePoint,
}

impl Excerpt {
    fn name(&self, point: Point) -> String {
        format!(
            "{}:{}",
            self.corner[0] + i64::from(point.x),
            self.corner[1] + i64::from(point.y)
        )
    }

    fn names(&self, points: &[Point]) -> Vec<String> {
        points.iter().map(|&point| self.name(point)).collect()
    }

    fn picture(&self) -> Picture {
        let size = self.board.size();
        let labels = |axis: usize, count: usize| {
            (0..count).map(move |at| (self.corner[axis] + at as i64).to_string())
        };
        let mut picture = Picture {
            columns: labels(0, size.width()).collect(),
            rows: labels(1, size.height()).rev().collect(),
            is_endless: true,
            ..Picture::of(&self.board, self.board.moves().last().copied())
        };
        for (spot, place) in picture.spots.iter_mut().zip(size.points()) {
            spot.name = self.name(Rows::Up.flip(size, place));
        }
        picture
    }

    /// Whether a proof holds without edges too: no line through any of its stones may leave the
    /// excerpt.
    fn is_clear_of(&self, proof: &Proof) -> bool {
        let steps = proof
            .steps
            .iter()
            .flat_map(|step| step.replies.iter().map(|(reply, _)| reply).chain(step.play));
        let is_inside = |point| {
            [(1, 1), (-1, -1)]
                .iter()
                .all(|&step| self.board.size().step(point, step, 4).is_some())
        };
        self.board
            .moves()
            .iter()
            .copied()
            .chain(steps)
            .all(is_inside)
    }
}

impl Infinite {
    /// The least and greatest coordinate of a stone.
    fn span(&self, axis: usize) -> (i64, i64) {
        let along = || self.stones.iter().map(|place| place[axis]);
        (along().min().unwrap_or(0), along().max().unwrap_or(0))
    }

    fn excerpt(&self, margin: i64) -> Excerpt {
        let [(left, width), (top, height)] = [0, 1].map(|axis| {
            let (least, most) = self.span(axis);
            let span = most - least + 1;
            // Every cell of the excerpt must be one that may be played.
            let margin = margin.min(SPREAD - span).min((Size::MAX_SIDE - span) / 2);
            (least - margin, span + 2 * margin)
        });
        let mut board = Board::new(
            Size::from_signed(width, height).expect("the spread is limited"),
            Rule::Freestyle,
        );
        for (ply, [x, y]) in self.stones.iter().enumerate() {
            let point = Point::new((x - left) as u8, (y - top) as u8);
            board
                .place(point, Content::Stone(Colour::after(ply)))
                .expect("no cell is played twice");
        }
        board.set_to_move(self.mover());
        Excerpt {
            board,
            corner: [left, top],
        }
    }
}

impl Playable for Infinite {
    fn play(&mut self, text: &str) -> Result<String> {
        let place = text
            .split_once(':')
            .and_then(|(x, y)| Some([x.parse().ok()?, y.parse().ok()?]));
        let place @ [x, y]: PlanePoint = place.with_context(|| {
            format!("{} is not a cell: write one like 0:0 or -3:2", quote(text))
        })?;
        let is_in_reach =
            !self.stones.is_empty() || place.iter().all(|at| at.unsigned_abs() <= FIRST_REACH);
        ensure!(
            is_in_reach,
            "{x}:{y} is too far out: the first stone must be within a billion of 0:0"
        );
        ensure!(!self.stones.contains(&place), "{x}:{y} is already taken");
        let fits =
            |stone: &PlanePoint| stone[0].abs_diff(x).max(stone[1].abs_diff(y)) < SPREAD as u64;
        ensure!(
            self.stones.iter().all(fits),
            "{x}:{y} is too far out: the stones must fit within {SPREAD} cells each way"
        );
        let us = self.mover();
        self.stones.push(place);
        let board = self.excerpt(JUDGED).board;
        self.outcome = if board
            .moves()
            .last()
            .is_some_and(|&last| board.makes_five(last, us))
        {
            Some(Ending {
                winner: Some(us),
                reason: ["X has five", "O has five"][us.index()],
            })
        } else {
            (self.stones.len() as i64 == SPREAD * SPREAD).then_some(Ending {
                winner: None,
                reason: "no cell is left",
            })
        };
        Ok(format!("{x}:{y}"))
    }

    fn undo(&mut self) {
        self.stones.pop();
        self.outcome = None;
    }

    fn mover(&self) -> Colour {
        Colour::after(self.stones.len())
    }

    fn outcome(&self) -> Option<Ending> {
        self.outcome
    }

    fn legal(&self) -> Option<Vec<String>> {
        None
    }

    fn picture(&self, hint: Option<&str>, margin: usize) -> Picture {
        self.excerpt(margin as i64).picture().with_hint(hint)
    }

    fn engine_rule(&self) -> Option<Rule> {
        Some(Rule::Freestyle)
    }

    fn analyze(&mut self, options: &Options, limits: &Limits, _: OnIteration) -> Result<Analysis> {
        let started = limits.start();
        let excerpt = self.excerpt(SEARCHED);
        self.engine.options = options.clone();
        let report = self.engine.search(&excerpt.board, limits)?;
        // A win between edges is not yet one without them, so it is claimed only if the prover
        // agrees.
        let confirmed = (limits.analysis && score::is_decided(report.score())).then(|| {
            let limits = Limits {
                clock: limits.clock,
                nodes: Some(CONFIRMING_NODES),
                stop: limits.stop.clone(),
                ..Limits::default()
            };
            self.solve(options, &limits, WinKind::Vct)
        });
        let confirmed = confirmed
            .transpose()?
            .filter(|solved| matches!(solved.verdict, Verdict::Win | Verdict::Loss));
        let appraise = |line: &Line| {
            let moves = excerpt.names(&line.moves);
            Appraisal::estimate(line.score.clamp(-MAX_EVALUATION, MAX_EVALUATION), moves)
        };
        let mut lines: Vec<Appraisal> = report.lines.iter().map(appraise).collect();
        if let Some(Solved { verdict, line, .. }) =
            confirmed.filter(|solved| !solved.line.is_empty())
        {
            lines.retain(|other| other.line[0] != line[0]);
            lines.insert(
                0,
                Appraisal {
                    distance: None,
                    ..Appraisal::proved(verdict, line.len(), false, line)
                },
            );
        }
        Ok(Analysis {
            lines,
            is_exact: false,
            depth: report.depth,
            nodes: report.nodes,
            time: started.elapsed(),
        })
    }

    fn solve(&mut self, options: &Options, limits: &Limits, kind: WinKind) -> Result<Solved> {
        let excerpt = self.excerpt(PROVED);
        self.engine.options = options.clone();
        let solution = self.engine.prove(&excerpt.board, limits, kind)?;
        let holds = match solution.verdict {
            Verdict::Win | Verdict::Loss => solution
                .proof
                .as_ref()
                .is_some_and(|proof| excerpt.is_clear_of(proof)),
            _ => true,
        };
        let (verdict, line) = if holds {
            (solution.verdict, excerpt.names(&solution.line))
        } else {
            (Verdict::Unknown, Vec::new())
        };
        Ok(Solved::new(verdict, line, None, solution.nodes))
    }
}
