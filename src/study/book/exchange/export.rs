//! The book in other formats.
//!
//! A tree goes on from each position once. Another move order that reaches it ends there, and of
//! twins only one is written.

use std::{cmp::Reverse, collections::HashMap, fmt::Write, io, path::Path, rc::Rc, str::FromStr};

use anyhow::{Context, Result, ensure};
use encoding_rs::Encoding;
use serde::Serialize;

use super::{FileType, table, verdicts};
use crate::{
    rules::{Board, Colour, Move, Point, Rows, Size, moves_text, pos_text},
    search::score,
    study::{
        book::{Book, BookPosition, Entries, Entry, Kind, prune::branch, store::Snapshot},
        record::{Format, Given, NodeId, Note, Record, Tree, Writer},
    },
    support::{files, text},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Target {
    Sgf,
    Lib,
    Csv,
    /// Each line of the tree, as pos text.
    Pos,
}

impl Target {
    pub fn of(path: &Path) -> Result<Self> {
        let ending = path.extension().unwrap_or_default().to_string_lossy();
        ending.parse().ok().with_context(|| {
            format!(
                "{} must end in .sgf, .lib, .csv or .pos, or --to must name one",
                path.display()
            )
        })
    }
}

impl FromStr for Target {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        match name.to_lowercase().as_str() {
            "sgf" => Ok(Self::Sgf),
            "lib" => Ok(Self::Lib),
            "csv" => Ok(Self::Csv),
            "pos" => Ok(Self::Pos),
            _ => Err("the formats are sgf, lib, csv and pos"),
        }
    }
}

#[derive(Default, Serialize)]
pub struct Exported {
    /// The book's positions that are in the file.
    pub positions: u64,
    /// Those that the format cannot hold, since no game reaches them.
    pub left_out: u64,
    /// Comments and texts that the book holds garbled, and which were left out.
    pub garbled_texts: usize,
    /// As the survey has it, if the book is what was saved of a damaged one.
    pub damaged: u64,
}

/// Writes the positions of the rule and the size that are given, or all.
pub fn export(
    book: &Book,
    only: Given,
    target: Target,
    encoding: Option<&'static Encoding>,
    path: &Path,
) -> Result<Exported> {
    ensure!(
        !matches!(FileType::of(path)?, FileType::Book | FileType::Rapfi),
        "{} is a book, and would be overwritten: name another file",
        path.display()
    );
    let entries = book.read()?;
    let mut exported = Exported::default();
    let kinds = kinds(&entries, only)?;
    if target == Target::Csv {
        files::stream_atomically(path, |file| {
            table::write(
                &entries,
                &kinds,
                file,
                &mut exported.positions,
                &mut exported.garbled_texts,
            )
            .map_err(io::Error::other)?;
            Ok(())
        })?;
        return Ok(exported);
    }
    ensure!(!kinds.is_empty(), "the book has no position to write");
    if target == Target::Lib {
        let names: Vec<String> = kinds.iter().map(Kind::to_string).collect();
        ensure!(
            kinds.len() == 1 && kinds[0].size == Size::STANDARD,
            "a RenLib library holds one rule on 15x15, and the book has {}: choose by --rule and --size",
            names.join(", ")
        );
    }
    book.memory.check_positions(entries.count()? as usize)?;

    let format = [Format::Sgf, Format::Lib][usize::from(target == Target::Lib)];
    let mut writer = Writer::new(format, Rows::Up);
    let mut lines = String::new();
    for kind in kinds {
        for (mut tree, positions) in
            TreeBuilder::trees(&entries, kind, target, &mut exported.garbled_texts)?
        {
            let is_set_up = tree
                .notes(NodeId::ROOT)
                .iter()
                .any(|it| matches!(it, Note::Turn(_)));
            match target {
                Target::Lib | Target::Pos if is_set_up => {
                    exported.left_out += positions;
                    continue;
                }
                Target::Pos => write_lines(&tree, &mut lines)?,
                _ => {
                    tree.mark_as_study();
                    writer.add(&tree)?;
                }
            }
            exported.positions += positions;
        }
    }
    ensure!(
        exported.positions > 0,
        "only SGF and CSV can hold positions that no game reaches"
    );
    let written = writer.finish(encoding)?;
    let bytes = if target == Target::Pos {
        lines.as_bytes()
    } else {
        &written.bytes
    };
    files::write_atomically(path, bytes)?;
    Ok(exported)
}

/// A book in memory with only the position after `moves`, the way there, and all that follows.
pub fn one_opening(book: &Book, only: Given, moves: &[Point]) -> Result<Book> {
    let entries = book.read()?;
    let part = Book::in_memory(book.path(), book.memory)?;
    part.write(|edit| {
        for kind in kinds(&entries, only)? {
            let Ok(board) = Board::with_moves(kind.size, kind.rule, moves) else {
                continue;
            };
            let root = BookPosition::new(board)?;
            if entries.has(&root.address().key)? {
                for key in root.trail().into_iter().chain(branch(book, &root)?) {
                    edit.store(&key, &entries.stored(&key)?.unwrap_or_default())?;
                }
            }
        }
        let moves = pos_text(moves);
        ensure!(edit.count()? > 0, "the book has no position after {moves}");
        Ok(())
    })?;
    Ok(part)
}

fn kinds(entries: &Snapshot, only: Given) -> Result<Vec<Kind>> {
    let mut kinds = entries.kinds()?;
    kinds.retain(|kind| {
        only.rule.is_none_or(|it| it == kind.rule) && only.size.is_none_or(|it| it == kind.size)
    });
    Ok(kinds)
}

fn write_lines(tree: &Tree, text: &mut String) -> Result<()> {
    writeln!(text, "# {} {} lines", tree.rule, tree.size)?;
    for leaf in tree.in_order().filter(|&id| tree.is_leaf(id)) {
        let path = std::iter::successors(Some(leaf), |&id| tree.parent(id));
        let named = |id| {
            Some(
                tree.play(id)?
                    .1
                    .map(|point| Rows::Up.flip(tree.size, point)),
            )
        };
        let mut moves: Vec<Move> = path.filter_map(named).collect();
        moves.reverse();
        writeln!(text, "{}", moves_text(&moves))?;
    }
    Ok(())
}

/// Makes trees of the positions of one kind.
struct TreeBuilder<'a> {
    book: &'a Snapshot,
    /// By fingerprint, each position of the book and whether it is in a tree yet. It spares a
    /// look-up for each move that leads out of the book.
    is_planted: HashMap<u64, bool>,
    target: Target,
    garbled_texts: &'a mut usize,
}

impl TreeBuilder<'_> {
    /// The tree from the empty board, and one for each position that no game reaches, each with the
    /// number of the book's positions in it.
    fn trees(
        book: &Snapshot,
        kind: Kind,
        target: Target,
        garbled_texts: &mut usize,
    ) -> Result<Vec<(Tree, u64)>> {
        let mut fingerprints = Vec::new();
        for row in book.all(Some(kind))? {
            fingerprints.push(BookPosition::of(&row?.0)?.fingerprints()(None));
        }
        let mut builder = TreeBuilder {
            book,
            is_planted: fingerprints.iter().map(|&it| (it, false)).collect(),
            target,
            garbled_texts,
        };
        let given = Given {
            rule: Some(kind.rule),
            size: Some(kind.size),
        };
        let mut trees = vec![(Tree::new(given), 0)];
        // Fewest stones first, so whatever is not planted by its turn has no parent in the book.
        for (row, fingerprint) in book.all(Some(kind))?.zip(fingerprints) {
            if builder.is_planted[&fingerprint] {
                continue;
            }
            let position = BookPosition::of(&row?.0)?;
            let board = position.board();
            // Passes stand in for set-up stones only where the format has none.
            let suits = |moves: &Vec<Move>| target != Target::Sgf || !moves.contains(&Move::Pass);
            let (place, id) = match order_of_play(board).filter(suits) {
                Some(moves) => (0, trees[0].0.graft(NodeId::ROOT, Colour::Black, &moves)?),
                None => {
                    let record = Record {
                        // The book's points are taken as places in the picture.
                        rows: Rows::Down,
                        setup: Colour::BOTH.map(|colour| board.stones(colour).collect()),
                        first: board.to_move(),
                        ..Record::new(given)
                    };
                    trees.push((Tree::of(&record)?, 0));
                    (trees.len() - 1, NodeId::ROOT)
                }
            };
            let (tree, positions) = &mut trees[place];
            *positions += builder.plant(tree, id, position)?;
        }
        trees.retain(|&(_, positions)| positions > 0);
        Ok(trees)
    }

    /// Adds all that follows a node's position and is not planted yet, and counts it.
    fn plant(&mut self, tree: &mut Tree, id: NodeId, position: BookPosition) -> Result<u64> {
        // Nodes, with their parents' positions and their moves.
        let mut waiting = vec![(id, Rc::new(position), None)];
        let mut count = 0;
        while let Some((id, mut position, played)) = waiting.pop() {
            let mut ending = position
                .board()
                .outcome()
                .filter(|_| Option::is_none(&played));
            if let Some(played) = played {
                ending = Rc::make_mut(&mut position).make(played)?;
            }
            let fingerprint = position.fingerprints();
            let is_new = self.is_planted.get(&fingerprint(None)) == Some(&false);
            let mut entry = position.entry(self.book)?;
            *self.garbled_texts += entry.drop_text(text::is_garbled);
            if self.target == Target::Lib {
                mark_verdict(tree, id, &entry);
            }
            tree.annotate(id, self.notes(entry, position.board().to_move()));
            count += u64::from(is_new);
            self.is_planted.insert(fingerprint(None), true);
            if !is_new || ending.is_some() {
                continue;
            }
            let mut children = Vec::new();
            for played in position.moves() {
                if self.is_planted.contains_key(&fingerprint(Some(played)))
                    && played.point().is_none_or(|it| position.leads_its_twins(it))
                {
                    children.extend(position.child(self.book, played)?);
                }
            }
            children.sort_by_cached_key(|child| {
                Reverse((child.value().map(|it| it.score), child.entry.games.games))
            });
            let mover = position.board().to_move();
            let elder = waiting.len();
            for child in children {
                let id = tree.graft(id, mover, &[child.played])?;
                waiting.push((id, position.clone(), Some(child.played)));
            }
            waiting[elder..].reverse();
        }
        Ok(count)
    }

    fn notes(&self, entry: Entry, to_move: Colour) -> Vec<Note> {
        let mut notes = Vec::new();
        if let Some(value) = entry
            .shown()
            .honest_value()
            .filter(|_| self.target == Target::Sgf)
        {
            let for_black = [value.score, -value.score][to_move.index()];
            notes.push(Note::property("V", &for_black.to_string()));
            if score::is_decided(for_black) {
                notes.push(Note::property(if for_black > 0 { "GB" } else { "GW" }, "2"));
            }
        }
        let texts = entry.texts.into_iter();
        notes.extend(texts.map(|(point, text)| Note::Label(point, text.into())));
        notes.extend((!entry.comment.is_empty()).then(|| Note::Comment(entry.comment.into())));
        notes
    }
}

/// Labels a node's move if it wins or loses. That goes before any other text on its cell.
fn mark_verdict(tree: &mut Tree, id: NodeId, entry: &Entry) {
    let ply = std::iter::successors(tree.parent(id), |&id| tree.parent(id)).count();
    if let (Some(parent), Some((_, Move::Stone(point)))) = (tree.parent(id), tree.play(id))
        && let Some(label) = verdicts::write(&entry.shown(), ply)
    {
        tree.edit_notes(parent, |notes| {
            notes.insert(0, Note::Label(point, label.into()))
        });
    }
}

/// The stones as a game, with a pass for each one that a side lacks, if they can be played so.
fn order_of_play(board: &Board) -> Option<Vec<Move>> {
    let mut stones = Colour::BOTH.map(|colour| board.stones(colour));
    let mut replay = Board::new(board.size(), board.rule());
    let mut moves = Vec::new();
    while replay.moves().len() < board.moves().len() || replay.to_move() != board.to_move() {
        let played = stones[replay.to_move().index()].next();
        let played = played.map_or(Move::Pass, Move::Stone);
        replay.make(played).ok()?;
        moves.push(played);
    }
    // An ending by a foul would keep the tree from going on.
    (replay.outcome() == board.outcome()).then_some(moves)
}
