//! From a tree to one line of it, and back.

use std::iter::successors;

use anyhow::{Context, Result, ensure};

use super::{NodeId, Note, Rectangle, Tree};
use crate::{
    rules::{Colour, Move, MoveError, Point, Rows},
    study::record::{Given, Record, details::Winner},
};

impl Tree {
    /// A tree of one line. Its points must be on the board, and nothing else is checked.
    pub fn of(record: &Record) -> Result<Self> {
        let size = record.size;
        let placed = |point| {
            if size.contains(point) {
                Ok(record.rows.flip(size, point))
            } else {
                Err(MoveError::OffBoard(point, size))
            }
        };
        ensure!(
            record.moves.len() <= Record::MAX_PLIES,
            "the game has more moves than any board"
        );
        let mut tree = Self::new(Given::default().or(Some(record.rule), Some(size)));
        tree.is_rule_assumed = record.is_rule_assumed;
        tree.details.names = record.names.clone();
        for (colour, stones) in Colour::BOTH.into_iter().zip(&record.setup) {
            for &point in stones {
                let cell = Rectangle(placed(point)?, placed(point)?);
                tree.annotate(NodeId::ROOT, [Note::Setup(Some(colour), cell)]);
            }
        }
        let turn = record.is_set_up().then_some(Note::Turn(record.first));
        tree.annotate(NodeId::ROOT, turn);
        let mut id = NodeId::ROOT;
        for (ply, played) in record.moves.iter().enumerate() {
            let point = played.point().map(placed).transpose();
            let point = point.with_context(|| format!("move {}", ply + 1))?;
            let played = point.map_or(Move::Pass, Move::Stone);
            id = tree.add(id, Some((record.mover(ply), played)))?;
            let time = record.times.get(ply).filter(|&&time| time > 0);
            tree.annotate(id, time.copied().map(Note::Time));
        }
        Ok(tree)
    }

    /// The path to the leaf with this number, from 1, as a tree of its own. With `plies` it stops
    /// after so many moves.
    pub fn only_line(&self, number: usize, plies: Option<usize>) -> Result<Self> {
        let mut leaves = self.in_order().filter(|&id| self.is_leaf(id));
        let leaf = leaves
            .nth(number - 1)
            .with_context(|| format!("--line is {number}, and the game has {}", self.lines()))?;
        let mut path: Vec<NodeId> = successors(Some(leaf), |&id| self.parent(id)).collect();
        path.reverse();
        let moves: Vec<usize> = (0..path.len())
            .filter(|&at| self.play(path[at]).is_some())
            .collect();
        let plies = plies.unwrap_or(moves.len());
        ensure!(
            plies <= moves.len(),
            "--ply is {plies}, and the game has {} moves",
            moves.len()
        );
        path.truncate(moves.get(plies).copied().unwrap_or(path.len()));

        let mut line = Self::new(Given::default().or(Some(self.rule), Some(self.size)));
        line.details = self.details.clone();
        if number > 1 || plies < moves.len() {
            line.details.result.clear();
        }
        let mut copy = NodeId::ROOT;
        for id in path {
            if id != NodeId::ROOT {
                copy = line.add(copy, self.play(id))?;
            }
            line.edit_notes(copy, |notes| notes.extend_from_slice(self.notes(id)));
        }
        Ok(line)
    }

    /// The main line, with its points named as `rows` has them. It is not replayed.
    pub fn record(&self, rows: Rows) -> Result<Record> {
        Ok(self.record_with_nodes(rows)?.0)
    }

    /// The same, and the node of each move.
    ///
    /// Where stones are set up in the middle of the line the record starts anew, with all that was
    /// played before among them.
    pub fn record_with_nodes(&self, rows: Rows) -> Result<(Record, Vec<NodeId>)> {
        let mut record = Record {
            rows,
            names: self.details.names.clone(),
            ..Record::new(Given::default().or(Some(self.rule), Some(self.size)))
        };
        let mut stones = Stones::default();
        let mut nodes = Vec::new();
        let mut first = None;
        let named = |point| rows.flip(self.size, point);
        for id in self.main_line() {
            if let Some((colour, played)) = self.play(id) {
                if record.moves.is_empty() {
                    (record.first, first) = (colour, Some(colour));
                }
                let due = record.mover(record.moves.len());
                // A pass out of turn leaves the turn where it is.
                ensure!(
                    colour == due || played == Move::Pass,
                    "move {} is {colour}'s, but it is {due}'s turn",
                    record.moves.len() + 1
                );
                if colour == due {
                    record.moves.push(played.map(named));
                    nodes.push(id);
                }
            }
            stones.settle();
            for note in self.notes(id) {
                let due = record.mover(record.moves.len());
                let starts_anew = match note {
                    Note::Turn(colour) => *colour != due,
                    note => matches!(note, Note::Setup(..)),
                };
                if starts_anew && !record.moves.is_empty() {
                    stones.take_moves(&mut record)?;
                    nodes.clear();
                    first = Some(due);
                }
                match note {
                    Note::Setup(colour, cells) => {
                        for point in cells.points() {
                            stones.set(&record, named(point), *colour)?;
                        }
                    }
                    Note::Turn(colour) if record.moves.is_empty() => first = Some(*colour),
                    Note::Other(property) => property.check_harmless()?,
                    _ => (),
                }
            }
        }
        record.setup = stones.lists();
        record.first = first.unwrap_or(Record::due_after(&record.setup));
        // Programs made for go close every game with passes, even one that is won.
        if record.moves.last() == Some(&Move::Pass)
            && let Some((end, _)) = record.ending()
            && record.moves[end..].iter().all(|&idle| idle == Move::Pass)
        {
            record.moves.truncate(end);
            nodes.truncate(end);
        }
        let time = |&id: &NodeId| {
            self.notes(id).iter().find_map(|note| match note {
                Note::Time(time) => Some(*time),
                _ => None,
            })
        };
        if nodes.iter().any(|id| time(id).is_some()) {
            record.times = nodes.iter().map(|id| time(id).unwrap_or(0)).collect();
        }
        Ok((record, nodes))
    }

    /// As the file states it, or else as the board shows it.
    pub fn winner(&self) -> Option<Winner> {
        self.details.winner().or_else(|| self.winner_on_board())
    }

    /// Who has won on the board at the end of the main line.
    pub fn winner_on_board(&self) -> Option<Winner> {
        let record = self.has_moves().then(|| self.record(Rows::Down).ok())??;
        let (end, outcome) = record.ending()?;
        (end == record.moves.len()).then(|| outcome.into())
    }
}

/// Stones as they are set up and taken off, in the order in which they came.
#[derive(Default)]
struct Stones {
    /// By cell, once there are any: when the stone came, and what it is.
    cells: Vec<Option<(usize, Colour, Point)>>,
    clock: usize,
    /// Stones from before this time may be replaced. One node may not give a cell both colours.
    settled: usize,
}

impl Stones {
    fn settle(&mut self) {
        self.settled = self.clock;
    }

    fn cell(&mut self, record: &Record, point: Point) -> &mut Option<(usize, Colour, Point)> {
        self.cells.resize(record.size.area(), None);
        &mut self.cells[record.size.index(point)]
    }

    fn set(&mut self, record: &Record, point: Point, colour: Option<Colour>) -> Result<()> {
        let now = self.clock;
        let settled = self.settled;
        let cell = self.cell(record, point);
        let clashes = cell.is_some_and(|(time, old, _)| time >= settled && colour == Some(!old));
        ensure!(!clashes, "{point} is given twice");
        *cell = colour.map(|colour| (now, colour, point));
        self.clock += 1;
        Ok(())
    }

    fn take_moves(&mut self, record: &mut Record) -> Result<()> {
        for (ply, played) in std::mem::take(&mut record.moves).into_iter().enumerate() {
            if let Move::Stone(point) = played {
                let is_free = self.cell(record, point).is_none();
                ensure!(is_free, "move {}: {}", ply + 1, MoveError::Taken(point));
                self.set(record, point, Some(record.mover(ply)))?;
            }
        }
        self.settle();
        Ok(())
    }

    fn lists(self) -> [Vec<Point>; 2] {
        let mut stones: Vec<_> = self.cells.into_iter().flatten().collect();
        stones.sort_unstable_by_key(|&(time, ..)| time);
        let mut lists = [Vec::new(), Vec::new()];
        for (_, colour, point) in stones {
            lists[colour.index()].push(point);
        }
        lists
    }
}
