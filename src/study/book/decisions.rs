//! The decisions of an opening rule, by what the book has been grown to know.

use std::collections::HashMap;

use anyhow::Result;
use rand::{Rng, seq::IteratorRandom};

use super::{BookPosition, Entries, Entry, Kind, params::decisions::MOST_CONCEDED};
use crate::{
    engine::{AS_GOOD, Negamax, Scored, Scores, Valued},
    eval::Score,
    rules::{
        Board, Point, Symmetry, images,
        opening::{Action, OpeningPhase, Task},
    },
    search::score,
};

/// A position that `grow` has searched for its best moves.
pub(super) struct Grown {
    /// The best first, and no two of them symmetric.
    pub moves: Vec<Scored>,
    /// What a move that is not among them may be worth, unless none can matter.
    pub rest: Option<Score>,
}

impl Grown {
    /// Whether the best `count` moves are there.
    pub fn has(&self, count: usize) -> bool {
        self.moves.len() >= count || self.rest.is_none()
    }
}

/// The book's scores. A fault in reading them is kept for [`BookScores::finish`].
pub(super) struct BookScores<'a, B> {
    book: &'a B,
    grown: HashMap<Vec<Point>, Option<Grown>>,
    fault: Option<anyhow::Error>,
}

impl<'a, B: Entries> BookScores<'a, B> {
    pub fn new(book: &'a B) -> Self {
        Self {
            book,
            grown: HashMap::new(),
            fault: None,
        }
    }

    pub fn finish<T>(self, result: T) -> Result<T> {
        self.fault.map_or(Ok(result), Err)
    }

    pub fn grown(&mut self, board: &Board) -> Option<&Grown> {
        if !self.grown.contains_key(board.moves()) {
            let grown = self.read(board).map_err(|it| self.fault = Some(it));
            self.grown
                .insert(board.moves().into(), grown.ok().flatten());
        }
        self.grown[board.moves()].as_ref()
    }

    fn read(&self, board: &Board) -> Result<Option<Grown>> {
        let position = BookPosition::new(board.clone())?;
        let entry = position.entry(self.book)?;
        let (children, rest) = match (&entry.expansion, entry.proof()) {
            (Some(expansion), _) => {
                let children = expansion.moves.iter();
                let children = children.map(|&it| position.child(self.book, it.into()));
                let children = children.filter_map(Result::transpose);
                (children.collect::<Result<Vec<_>>>()?, Some(expansion.rest))
            }
            // A proof takes the place of the expansion, though the second best move still counts.
            (None, Some(proof)) => (position.children(self.book)?, Some(proof.score)),
            (None, None) => return Ok(None),
        };
        let scored = children.iter().filter_map(|child| {
            Some(Scored {
                point: child.played.point()?,
                score: child.value()?.score,
            })
        });
        let mut moves: Vec<Scored> = scored.collect();
        moves.sort_by_key(|it| -it.score);
        let mut taken = Vec::new();
        moves.retain(|it| {
            let is_new = !taken.contains(&it.point);
            taken.extend(images(board, it.point));
            is_new
        });
        // After a win nothing is known of the other moves, and the last that is known stands in.
        let rest = match (rest, moves.last()) {
            (Some(rest), Some(last)) if score::is_win(rest) => Some(last.score),
            (rest, _) => rest,
        };
        let rest = rest.filter(|&it| !score::is_loss(it));
        Ok(Some(Grown { moves, rest }))
    }
}

impl<B: Entries> Scores for BookScores<'_, B> {
    fn fifths(&mut self, board: &Board, least: usize) -> Option<Vec<Scored>> {
        let grown = self.grown(board).filter(|it| it.has(least))?;
        Some(grown.moves.clone())
    }

    fn moves(&mut self, board: &Board) -> Option<Vec<Scored>> {
        self.fifths(board, 1)
    }

    fn score(&mut self, board: &Board) -> Option<Score> {
        let entry = BookPosition::new(board.clone()).and_then(|it| it.entry(self.book));
        let entry = entry.map_err(|it| self.fault = Some(it)).ok()?;
        Some(entry.own()?.score)
    }
}

/// The choices that the book has a score for, the best first.
pub fn ranked(book: &impl Entries, phase: &OpeningPhase) -> Result<Vec<Valued>> {
    let mut scores = BookScores::new(book);
    let placed = phase.stones_for_balance();
    let mut valued = Vec::new();
    if placed.is_none() || phase.may_swap() {
        valued = Negamax::new(&mut scores).ranked(phase);
    }
    if let Some(count) = placed {
        let placements = placements(book, phase.board(), count)?.into_iter();
        valued.extend(placements.map(|(cells, score)| Valued::placement(phase, &cells, score)));
    }
    valued.sort_by_key(|it| -it.score);
    scores.finish(valued)
}

/// The ways to place `count` more stones that lead to a grown position, each with its score.
pub(super) fn placements(
    book: &impl Entries,
    board: &Board,
    count: usize,
) -> Result<Vec<(Vec<Point>, Score)>> {
    let wanted = board.moves().len() + count;
    let mut found = Vec::new();
    for row in book.all(Some(Kind::of(board)))? {
        let (key, entry) = row?;
        if key.stones() > wanted {
            break;
        }
        let score = |entry: Entry| Some(entry.own()?.score).filter(|_| entry.expansion.is_some());
        if key.stones() == wanted
            && let Some(score) = score(entry?)
        {
            let stored = key.board()?;
            let mut images = Symmetry::all(board.size()).map(|it| stored.reflected(it));
            let cells = images.find_map(|image| moves_between(board, &image));
            found.extend(cells.map(|cells| (cells, score)));
        }
    }
    Ok(found)
}

fn moves_between(from: &Board, to: &Board) -> Option<Vec<Point>> {
    let mut stones = from.coloured_stones();
    if !stones.all(|(colour, point)| to.stone_at(point) == Some(colour)) {
        return None;
    }
    let mut board = from.clone();
    while board.moves().len() < to.moves().len() {
        let mut own = to.stones(board.to_move());
        let next = own.find(|&it| board.stone_at(it).is_none())?;
        board.play(next).ok()?;
    }
    (board.to_move() == to.to_move()).then(|| board.moves()[from.moves().len()..].into())
}

/// As much of the turn as the book can decide, which may be none of it.
pub fn turn(book: &impl Entries, phase: &OpeningPhase, rng: &mut impl Rng) -> Result<Vec<Action>> {
    let mut after = phase.clone();
    while after.step().is_some()
        && after.seat_to_act() == phase.seat_to_act()
        && let Some(chosen) = choose(book, &after, rng)?
    {
        chosen.into_iter().try_for_each(|it| after.act(it))?;
    }
    // Of symmetric choices only one is ranked, and games would always face the same way.
    let board = phase.board();
    let keeps_the_stones = |symmetry: &Symmetry| {
        let mut stones = board.coloured_stones();
        stones.all(|(colour, point)| board.stone_at(symmetry.apply(point)) == Some(colour))
            && (phase.offers().is_empty() || symmetry.number() == 0)
    };
    let symmetries = Symmetry::all(board.size()).filter(keeps_the_stones);
    let symmetry = symmetries.choose(rng).expect("the identity keeps them");
    let turned = |&action: &Action| match action {
        Action::Cell(point) => Action::Cell(symmetry.apply(point)),
        other => other,
    };
    let actions = after.history()[phase.history().len()..].iter();
    Ok(actions.map(turned).collect())
}

fn choose(
    book: &impl Entries,
    phase: &OpeningPhase,
    rng: &mut impl Rng,
) -> Result<Option<Vec<Action>>> {
    let stones = phase.board().moves().len();
    let only_places = phase.stones_for_balance().is_some() && !phase.may_swap();
    if !only_places {
        let mut scores = BookScores::new(book);
        let is_known = Negamax::new(&mut scores).value(phase).is_some();
        if !scores.finish(is_known)? {
            return Ok(None);
        }
    }
    let valued = ranked(book, phase)?;
    let Some(best) = valued.first().map(|it| it.score) else {
        return Ok(None);
    };
    // A book may hold only lopsided openings, which the opponent would gladly take over.
    if (only_places || stones < 3) && best < -MOST_CONCEDED {
        return Ok(None);
    }
    let task = phase.step().map(|step| step.task);
    let varies = only_places || matches!(task, Some(Task::Place(_) | Task::Declare)) && stones < 5;
    let mut good = valued.into_iter().filter(|it| it.score >= best - AS_GOOD);
    let chosen = if varies {
        good.choose(rng)
    } else {
        good.next()
    };
    Ok(chosen.map(|it| it.actions))
}

/// The fifth moves that the book has after four stones, if it has `least` of them.
pub fn fifths(book: &impl Entries, board: &Board, least: usize) -> Result<Option<Vec<Scored>>> {
    let mut scores = BookScores::new(book);
    let fifths = scores.fifths(board, least);
    scores.finish(fifths)
}
