//! Games, studies and libraries, with their variations, comments and labels.

use std::{collections::HashMap, rc::Rc};

use anyhow::{Context, Result, ensure};

use super::{importer::Importer, verdicts};
use crate::{
    rules::{Board, Colour, Move, Rows},
    study::{
        book::{
            BookPosition, Entry,
            entry::{GameId, PlayedGame},
        },
        record::{
            ArchiveFile, Collection, Filter, NodeId, Note, Reading, Record, Tree, rule_assumption,
        },
    },
};

/// How many nodes past a setup its first move is looked for.
const LOOK_AHEAD: usize = 16;

pub fn read(
    importer: &mut Importer,
    file: &ArchiveFile,
    reading: Reading,
    filter: &Filter,
) -> Result<()> {
    let path = &file.path;
    let collection = Collection::open(path, reading)?;
    if let Some(doubt) = &collection.doubt {
        importer.remark(doubt.clone());
    }
    let mut repeats = HashMap::new();
    let mut faults = 0;
    for number in 1..=collection.games() {
        let tree = collection
            .game_until(number, importer.stop)
            .map(|it| file.complete(it));
        if tree.as_ref().is_ok_and(|tree| filter.apply(tree).is_none()) {
            continue;
        }
        let read = tree.and_then(|tree| {
            let game = match PlayedGame::of(&tree, Rows::Down) {
                // The variations may be sound, and the walk names the fault.
                Err(_) if tree.lines() > 1 => None,
                game => game?,
            };
            Ok((start_of(&tree)?, tree, game))
        });
        match read {
            Ok((start, tree, game)) => {
                add_tree(importer, &tree, start, number, collection.is_library)
                    .with_context(|| path.display().to_string())?;
                tree.doubt
                    .iter()
                    .for_each(|doubt| importer.remark(doubt.clone()));
                if tree.is_rule_assumed {
                    importer.remark(rule_assumption(tree.rule));
                }
                if let Some(game) = game.filter(|_| collection.has_games) {
                    count_game(importer, &tree, &game, &mut repeats)?;
                }
            }
            Err(fault) => {
                faults += 1;
                if faults == collection.games() {
                    return Err(fault).with_context(|| path.display().to_string());
                }
                importer.leave_out(&format!("game {number}"), &fault);
            }
        }
    }
    Ok(())
}

/// A game and the same upside down are one, since which it is read as depends on `--rows`.
fn count_game(
    importer: &mut Importer,
    tree: &Tree,
    game: &PlayedGame,
    repeats: &mut HashMap<GameId, u32>,
) -> Result<()> {
    let flipped = PlayedGame::of(tree, Rows::Up)?.context("it is a game either way up")?;
    let first = game.id(tree, 0)?.min(flipped.id(tree, 0)?);
    let repeat = repeats.entry(first).or_insert(0);
    if !importer.has_game(&flipped.id(tree, *repeat)?)? {
        importer.add_game(&game.id(tree, *repeat)?, game, |_| Ok(true))?;
    }
    *repeat += 1;
    Ok(())
}

fn start_of(tree: &Tree) -> Result<BookPosition> {
    let mut start = BookPosition::new(Board::new(tree.size, tree.rule))?;
    enter(&mut start, tree, NodeId::ROOT)?;
    Ok(start)
}

fn add_tree(
    importer: &mut Importer,
    tree: &Tree,
    start: BookPosition,
    number: usize,
    has_verdicts: bool,
) -> Result<()> {
    // Nodes with their plies, their parents' positions and their verdicts. A last child takes the
    // position over, and the others copy it.
    let mut waiting = vec![(NodeId::ROOT, 0, Rc::new(start), None)];
    while let Some((id, ply, mut position, verdict)) = waiting.pop() {
        if id != NodeId::ROOT
            && let Err(fault) = enter(Rc::make_mut(&mut position), tree, id)
        {
            importer.leave_out(&format!("a line of game {number}"), &fault);
            continue;
        }
        let texts = tree.notes(id).iter().filter_map(|note| match note {
            Note::Label(point, text) if !text.trim().is_empty() => Some((*point, text.to_string())),
            _ => None,
        });
        let mut texts: Vec<_> = texts.collect();
        let elder = waiting.len();
        for child in tree.children(id) {
            let played = tree.play(child).and_then(|(_, played)| played.point());
            let place = texts
                .iter()
                .position(|&(point, _)| has_verdicts && Some(point) == played);
            let verdict = place.and_then(|at| Some((at, verdicts::read(&texts[at].1, ply + 1)?)));
            if let Some((at, _)) = verdict {
                texts.remove(at);
            }
            waiting.push((
                child,
                ply + 1,
                position.clone(),
                verdict.map(|(_, entry)| entry),
            ));
        }
        let entry = Entry {
            comment: tree.comment(id).unwrap_or_default(),
            texts,
            ..verdict.unwrap_or_default()
        };
        importer.add(&position, entry)?;
        waiting[elder..].reverse();
    }
    Ok(())
}

/// Makes a node's move, and sets up its stones.
fn enter(position: &mut BookPosition, tree: &Tree, id: NodeId) -> Result<()> {
    if let Some((colour, played)) = tree.play(id) {
        let board = position.board();
        let due = position.board().to_move();
        // A pass out of turn leaves the turn where it is, and one after the end does no harm.
        if played != Move::Pass || colour == due && board.outcome().is_none() {
            let stones = board.moves().len();
            ensure!(colour == due, "after {stones} stones it is {due}'s turn");
            let made = position.make(played);
            made.with_context(|| format!("after {stones} stones"))?;
        }
    }
    let notes = tree.notes(id);
    let is_set_up = notes
        .iter()
        .any(|it| matches!(it, Note::Setup(..) | Note::Turn(_)));
    if !is_set_up && id != NodeId::ROOT {
        return Ok(());
    }
    let board = position.board();
    let mut stones = Colour::BOTH.map(|colour| board.stones(colour).collect::<Vec<_>>());
    let mut turn = (!board.moves().is_empty()).then_some(board.to_move());
    for note in notes {
        match *note {
            Note::Setup(colour, cells) => {
                let [from, to] = cells.corners();
                for own in &mut stones {
                    own.retain(|at| {
                        !(from.x..=to.x).contains(&at.x) || !(from.y..=to.y).contains(&at.y)
                    });
                }
                if let Some(colour) = colour {
                    stones[colour.index()].extend(cells.points());
                }
            }
            Note::Turn(colour) => turn = Some(colour),
            _ => (),
        }
    }
    // The next move has the last word on whose turn it is.
    let line = std::iter::successors(tree.children(id).next(), |&id| tree.children(id).next());
    let next = line.take(LOOK_AHEAD).find_map(|id| Some(tree.play(id)?.0));
    let turn = next.or(turn).unwrap_or(Record::due_after(&stones));
    let [black, white] = &stones;
    *position = BookPosition::new(Board::with_stones(
        tree.size, tree.rule, black, white, turn,
    )?)?;
    Ok(())
}
