//! A search that starts from what the book knows, and leaves what it finds there.
//!
//! The three steps are apart, so that the engine can read and write on another thread, and need not
//! wait for either.

use std::cmp::Reverse;

use anyhow::Result;

use super::{
    Book, BookPosition, Entries, Label,
    backup::{Backup, add_trail, reviewed},
    entry::{Bound, Value},
    params::STILL_BEST,
    position::Child,
    store::Edit,
};
use crate::{
    engine::Engine,
    eval::Score,
    rules::{Board, Move, Point},
    search::{Limits, Line, Progress, Report, score},
};

/// What the book knows of a position's moves.
pub struct Knowledge {
    position: BookPosition,
    /// The moves that have an exact value of this engine's own.
    lines: Vec<Value>,
    /// The best of all moves, if the position has been searched and that still stands.
    best: Option<Value>,
    /// Whether some move is known to a greater depth than the position is.
    has_deeper_move: bool,
    /// The moves that labels keep the engine from playing.
    unwanted: Vec<Point>,
}

/// What a search has to tell the book.
pub struct Findings {
    position: BookPosition,
    /// The position's value, unless some moves were kept from the search.
    value: Option<Value>,
    lines: Vec<Value>,
    /// Other moves, and the most that each is worth.
    others: Vec<Value>,
}

/// All three steps in one.
pub fn analyze(
    book: &Book,
    engine: &mut Engine,
    board: &Board,
    limits: &Limits,
    mut progress: impl FnMut(&Report) + Send,
) -> Result<Report> {
    let known = Knowledge::recall(&book.read()?, BookPosition::to_search(board)?)?;
    let (report, findings) = known.search(limits, false, &mut progress, |limits, progress| {
        engine.search_with_progress(board, limits, progress)
    })?;
    if let Some(findings) = findings {
        book.write(|edit| findings.keep(edit))?;
    }
    Ok(report)
}

impl Knowledge {
    pub fn none(position: BookPosition) -> Self {
        Self {
            position,
            lines: Vec::new(),
            best: None,
            has_deeper_move: false,
            unwanted: Vec::new(),
        }
    }

    pub fn recall(book: &impl Entries, position: BookPosition) -> Result<Self> {
        let mut children = position.children(book)?;
        let entry = reviewed(position.entry(book)?, &children);
        let board = position.board();
        let own = entry.own();
        let is_legal = |point| board.foul(point, board.to_move()).is_none();
        children.retain(|child| child.played.point().is_some_and(is_legal));

        let is_exact = |value: &Value| value.bound == Bound::Exact && !value.line.is_empty();
        let lines = children.iter().filter_map(Child::value).filter(is_exact);
        let lines: Vec<Value> = lines.collect();
        let searched = own.filter(|own| is_exact(own) && is_legal(own.line[0]));
        let depth = own.map_or(0, |own| own.depth);

        let labelled = |label| {
            let children = children.iter().filter(|it| it.entry.label == Some(label));
            children.filter_map(|it| it.played.point()).collect()
        };
        let (chosen, mut unwanted): (Vec<Point>, Vec<Point>) =
            (labelled(Label::BEST), labelled(Label::BARRED));
        if !chosen.is_empty() {
            let others = board.empty_points().filter(|point| !chosen.contains(point));
            unwanted = others.collect();
        }
        Ok(Self {
            best: searched.and_then(|searched| still_best(searched, &lines)),
            has_deeper_move: lines.iter().any(|it| !it.is_decided() && it.depth > depth),
            lines,
            unwanted,
            position,
        })
    }

    /// With its score. Of a position that has not been searched, only a proved win is known to be best.
    pub(super) fn best_move(&self) -> Option<(Point, Score)> {
        let wins = self.lines.iter().filter(|it| score::is_win(it.score));
        let best = self.best.iter().chain(wins).max_by_key(|it| it.score)?;
        Some((best.line[0], best.score))
    }

    /// Answers from the book if that is enough, and otherwise runs `search` and gives each move the
    /// better of the two values. With `may_vary` the search need not return its best move.
    pub fn search<E>(
        mut self,
        limits: &Limits,
        may_vary: bool,
        progress: Progress,
        search: impl FnOnce(&Limits, Progress) -> Result<Report, E>,
    ) -> Result<(Report, Option<Findings>), E> {
        let wanted = limits.lines;
        let mut limits = limits.running();
        if !limits.barred.is_empty() {
            // Scores then hold for another game than the book's.
            return Ok((search(&limits, progress)?, None));
        }
        if !limits.analysis {
            limits.blocked.append(&mut self.unwanted);
        }
        let blocked = limits.blocked.clone();
        self.lines.retain(|it| !blocked.contains(&it.line[0]));
        self.best.take_if(|it| blocked.contains(&it.line[0]));

        let is_enough = |best: &&Value| {
            best.is_decided() || limits.depth.is_some_and(|depth| depth <= best.depth)
        };
        if let Some(best) = self.best.as_ref().filter(is_enough).filter(|_| wanted == 1) {
            let report = Report {
                lines: vec![line_of(best)],
                refuted: Vec::new(),
                sample: Vec::new(),
                depth: best.depth,
                nodes: 0,
                time: limits.start().elapsed(),
            };
            progress(&report);
            return Ok((report, None));
        }

        let lost = self.lines.iter().filter(|it| score::is_loss(it.score));
        let lost: Vec<Point> = lost.map(|it| it.line[0]).collect();
        let board = self.position.board();
        let is_left = |point| {
            !lost.contains(&point)
                && !blocked.contains(&point)
                && board.foul(point, board.to_move()).is_none()
        };
        // With nothing left to search, a lost move would be given a loss that is too short.
        if board.empty_points().any(is_left) {
            limits.blocked.extend(lost);
        }
        // If the book knows the search's favourite to be bad, there must be another to turn to.
        limits.lines += usize::from(self.has_deeper_move);
        let open_lines = |report: &Report| {
            let mut lines = self.combined(report);
            if lines.iter().any(|it| !blocked.contains(&it.line[0])) {
                lines.retain(|it| !blocked.contains(&it.line[0]));
            }
            lines
        };
        let report = search(&limits, &mut |report| {
            progress(&with_lines(report.clone(), &open_lines(report), wanted));
        })?;

        let lines = open_lines(&report);
        let is_whole = !may_vary && blocked.is_empty();
        let findings = self.findings(&report, &lines[0], is_whole, &limits.blocked);
        Ok((with_lines(report, &lines, wanted), Some(findings)))
    }

    /// The search's lines and the book's, best first.
    fn combined(&self, report: &Report) -> Vec<Value> {
        let mut lines = searched_lines(report);
        let is_lost = score::is_loss(report.score());
        let is_refuted = |point| {
            let mut refuted = report.refuted.iter();
            is_lost || refuted.any(|it| it.point == point && score::is_loss(it.upper_bound))
        };
        for known in self.best.iter().chain(&self.lines) {
            let point = known.line[0];
            let stands = known.is_decided() || known.depth > report.depth && !is_refuted(point);
            match lines.iter_mut().find(|it| it.line[0] == point) {
                Some(line) if stands && known.rank() > line.rank() => line.clone_from(known),
                None if stands => lines.push(known.clone()),
                _ => (),
            }
        }
        // A deeper search has seen all the other moves, and found them no better.
        let is_deeper = |best: &&Value| best.depth > report.depth && !best.is_decided();
        let leader = self.best.as_ref().filter(is_deeper);
        let leader = leader.filter(|best| lines.contains(best));
        if let Some(leader) = leader {
            for line in lines.iter_mut().filter(|line| !line.is_decided()) {
                line.score = line.score.min(leader.score);
            }
        }
        lines.sort_by_key(|line| (Reverse(line.score), Some(line) != leader));
        lines
    }

    fn findings(self, report: &Report, best: &Value, is_whole: bool, unseen: &[Point]) -> Findings {
        let tells = |value: &Value| value.is_decided() || value.depth > 0;
        let mut lines = searched_lines(report);
        let ceiling = lines.last().map(|last| last.score);
        let ceiling = ceiling.filter(|&it| !score::is_decided(it) && report.depth > 0);
        let bound = |point, score: Score| Value {
            score,
            bound: [Bound::Upper, Bound::Exact][usize::from(score::is_loss(score))],
            depth: report.depth,
            line: vec![point],
        };
        let refuted = report.refuted.iter();
        let mut others: Vec<Value> = refuted
            .filter(|it| score::is_loss(it.upper_bound))
            .map(|it| bound(it.point, it.upper_bound))
            .collect();
        for known in &self.lines {
            let is_listed = |twin| lines.iter().any(|it| it.line[0] == twin);
            let point = known.line[0];
            if let Some(ceiling) = ceiling.filter(|&ceiling| known.score > ceiling)
                && !unseen.contains(&point)
                && !self.position.twins(point).any(is_listed)
            {
                others.push(bound(point, ceiling));
            }
        }
        lines.retain(tells);
        let value = Value {
            depth: report.depth,
            ..best.clone()
        };
        Findings {
            position: self.position,
            value: Some(value).filter(|it| is_whole && tells(it) || score::is_win(it.score)),
            lines,
            others,
        }
    }
}

/// The report with the first few of these lines in place of its own.
fn with_lines(mut report: Report, lines: &[Value], wanted: usize) -> Report {
    report.depth = report.depth.max(lines[0].depth);
    report.lines = lines.iter().take(wanted).map(line_of).collect();
    let is_listed = |point| report.lines.iter().any(|it| it.moves[0] == point);
    report.refuted.retain(|it| !is_listed(it.point));
    report
}

/// The best move, given a search's and what has been learned of each move since.
fn still_best(searched: &Value, lines: &[Value]) -> Option<Value> {
    if searched.is_decided() {
        return Some(searched.clone());
    }
    let is_as_deep = |line: &&Value| line.is_decided() || line.depth >= searched.depth;
    let deep = lines.iter().filter(is_as_deep);
    let same = deep.clone().find(|it| it.line[0] == searched.line[0]);
    // Of equal scores the last is taken.
    let best = deep
        .chain(same.or(Some(searched)))
        .max_by_key(|it| it.score);
    best.filter(|best| best.score >= searched.score - STILL_BEST)
        .cloned()
}

pub(super) fn searched_lines(report: &Report) -> Vec<Value> {
    let value = |line: &Line| Value::exact(line.score, report.depth, line.moves.clone());
    report.lines.iter().map(value).collect()
}

fn line_of(value: &Value) -> Line {
    Line {
        score: value.score,
        moves: value.line.clone(),
    }
}

impl Findings {
    /// A win or a loss. Only a win says what its first move is worth.
    pub fn proved(position: BookPosition, value: Value) -> Self {
        Self {
            position,
            lines: Vec::from_iter(score::is_win(value.score).then(|| value.clone())),
            value: Some(value),
            others: Vec::new(),
        }
    }

    pub fn keep(self, edit: &mut Edit) -> Result<()> {
        let position = &self.position;
        let mut backup = Backup::default();
        add_trail(edit, position)?;
        backup.update(edit, &position.address(), |entry| {
            if let Some(value) = self.value {
                entry.learn(value, false);
            }
        })?;
        // In reverse, so that of two twins the better placed has the last word.
        for line in self.lines.iter().rev() {
            keep_line(edit, &mut backup, position, line, false)?;
        }
        // A move that is only known not to be the best is not worth an entry of its own.
        for other in &self.others {
            if edit.has(&position.address_after(other.line[0].into()).key)? {
                keep_line(edit, &mut backup, position, other, false)?;
            }
        }
        backup.finish(edit)
    }
}

/// Stores the value of a move in the position that it leads to.
pub(super) fn keep_line(
    edit: &mut Edit,
    backup: &mut Backup,
    position: &BookPosition,
    line: &Value,
    is_provisional: bool,
) -> Result<()> {
    let mut child = position.clone();
    let ending = child.make(Move::Stone(line.line[0]))?;
    backup.update(edit, &child.address(), |entry| {
        if ending.is_none() {
            entry.learn(line.after(), is_provisional);
        }
    })
}
