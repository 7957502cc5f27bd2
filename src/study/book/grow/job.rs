//! One search of a growing book, and what it leaves there.

use anyhow::Result;
use rand::Rng;

use crate::{
    engine::{Balancer, Engine},
    eval::MAX_EVALUATION,
    rules::{Board, Point},
    search::{Limits, Report, score},
    study::book::{
        BookPosition, Entries,
        backup::{Backup, add_trail},
        entry::{Expansion, Value},
        key::Key,
        params::grow::LINES,
        store::Edit,
        study::{keep_line, searched_lines},
    },
};

/// The search lists no move that ignores a threat. Such a move loses within this many plies.
const IGNORED_THREAT: i32 = 6;

pub enum Job {
    /// For so many of the best moves that have no value yet.
    Search(Box<BookPosition>, usize),
    /// For so many stones that leave the game even, and then for the best moves after them.
    Propose(Board, usize),
}

pub struct Searched {
    position: BookPosition,
    /// The moves that were left out.
    valued: Vec<Point>,
    wanted: usize,
    pub report: Report,
}

impl Job {
    pub fn search(position: BookPosition, lines: usize) -> Self {
        Self::Search(Box::new(position), lines)
    }

    pub fn propose(board: Board, count: usize) -> Self {
        Self::Propose(board, count)
    }

    /// No two jobs for one key run at once.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Search(position, _) => Some(position.address().key),
            Self::Propose(..) => None,
        }
    }

    /// Nothing if the stones that it proposes are in the book already.
    pub fn run(
        self,
        book: &impl Entries,
        engine: &mut Engine,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Option<Searched>> {
        let (position, wanted) = match self {
            Self::Search(position, lines) => (*position, lines),
            Self::Propose(mut board, count) => {
                engine.new_game();
                let around = Balancer::usual_place(&board, rng);
                let (cells, _) = Balancer::within(engine, limits, &board)
                    .add_stones(&board, count, around, rng)?;
                cells.iter().try_for_each(|&it| board.play(it).map(drop))?;
                let position = BookPosition::new(board)?;
                let entry = position.entry(book)?;
                if entry.expansion.is_some() || entry.proof().is_some() {
                    return Ok(None);
                }
                (position, LINES)
            }
        };
        let mut children = position.children(book)?;
        children.retain(|child| child.value().is_some());
        let valued = Vec::from_iter(children.iter().filter_map(|it| it.played.point()));
        let mut limits = limits.clone().with_lines(wanted);
        let points = position.board().empty_points();
        limits.blocked = points
            .filter(|&point| valued.contains(&point) || !position.leads_its_twins(point))
            .collect();
        engine.new_game();
        let report = engine.search(position.board(), &limits)?;
        Ok(Some(Searched {
            position,
            valued,
            wanted,
            report,
        }))
    }
}

impl Searched {
    /// Stores the search's lines, until `room` positions are added. Returns how many were.
    pub fn keep(self, edit: &mut Edit, room: u64) -> Result<u64> {
        let Self {
            position,
            valued,
            wanted,
            report,
        } = self;
        add_trail(edit, &position)?;
        let before = edit.count()?;
        let mut backup = Backup::default();
        backup.update(edit, &position.address(), |_| ())?;

        let mut lines = searched_lines(&report);
        // Where every move that answers a threat is blocked, the search takes those after all.
        lines.retain(|it| !valued.contains(&it.line[0]) && position.leads_its_twins(it.line[0]));
        let mut rest = match &lines[..] {
            [best, ..] if score::is_loss(best.score) => {
                best.score.max(score::loss_in(IGNORED_THREAT))
            }
            [.., last] if lines.len() == wanted => {
                last.score.clamp(-MAX_EVALUATION, MAX_EVALUATION)
            }
            _ => score::loss_in(IGNORED_THREAT),
        };
        let mut moves = valued;
        for line in &lines {
            if edit.count()? - before == room {
                rest = line.score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
                break;
            }
            keep_line(edit, &mut backup, &position, line, true)?;
            moves.push(line.line[0]);
        }
        backup.update(edit, &position.address(), |entry| {
            let depth = entry
                .expansion
                .as_ref()
                .map_or(report.depth, |first| first.backed.depth);
            entry.expansion = Some(Box::new(Expansion {
                moves,
                rest,
                backed: Value {
                    depth,
                    ..Value::default()
                },
                cost: Some(0),
            }));
        })?;
        backup.finish(edit)?;
        Ok(edit.count()? - before)
    }
}
