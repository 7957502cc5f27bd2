//! What was played from a position, in many games.
//!
//! A position with n stones can only be a game's first n, in some order and under some symmetry.
//! Nearly every game is ruled out by its first few stones, so a scan needs no index.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
    iter,
};

use anyhow::{Result, bail, ensure};
use indexmap::IndexMap;
use serde::Serialize;

use super::record::{Choices, Period, Tree, Winner};
use crate::rules::{Colour, Move, MoveError, Point, Rows, Rule, Size, Symmetry};

/// Under renju's rules the offers follow so many stones.
const BEFORE_THE_OFFERS: usize = 4;

/// A game's main line, up to any pass. `Source` is whatever says where it came from.
pub struct ExploredGame<Source> {
    pub source: Source,
    pub rule: Rule,
    pub size: Size,
    pub winner: Option<Winner>,
    date: Option<Period>,
    /// Those that were set up come first.
    stones: Box<[(Colour, Point)]>,
    set_up: usize,
    choices: Choices,
}

impl<Source> ExploredGame<Source> {
    pub fn of(tree: &Tree, rows: Rows, source: Source) -> Result<Self> {
        let record = tree.record(rows)?;
        let set_up = Colour::BOTH.into_iter().zip(&record.setup);
        let set_up = set_up.flat_map(|(colour, points)| points.iter().map(move |&it| (colour, it)));
        let played = record.moves.iter().map_while(|it| it.point());
        let played = played
            .enumerate()
            .map(|(ply, point)| (record.mover(ply), point));
        let stones: Box<[_]> = set_up.clone().chain(played).collect();
        // Positions are matched stone by stone, so one that stood twice would pass for another.
        let mut is_taken = vec![false; record.size.area()];
        for &(_, point) in &stones {
            let was_taken = std::mem::replace(&mut is_taken[record.size.index(point)], true);
            ensure!(!was_taken, MoveError::Taken(point));
        }
        let mut choices = Choices::of(tree);
        choices.others.retain(|&point| record.size.contains(point));
        Ok(Self {
            source,
            rule: record.rule,
            size: record.size,
            winner: tree.winner(),
            date: Period::within(&tree.details.date),
            set_up: set_up.count(),
            stones,
            choices,
        })
    }
}

/// The games without a known result count only in `games`.
#[derive(Clone, Copy, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Tally {
    pub games: usize,
    pub black_wins: usize,
    pub white_wins: usize,
    pub draws: usize,
}

impl Tally {
    fn of<Source>(games: &[&ExploredGame<Source>]) -> Self {
        let mut tally = Self::default();
        games.iter().for_each(|game| tally.add(game.winner));
        tally
    }

    fn add(&mut self, winner: Option<Winner>) {
        self.games += 1;
        self.black_wins += usize::from(winner == Some(Winner::Black));
        self.white_wins += usize::from(winner == Some(Winner::White));
        self.draws += usize::from(winner == Some(Winner::Draw));
    }

    /// A colour's share of the points, if any result is known.
    pub fn points_of(&self, colour: Colour) -> Option<f64> {
        let known = self.black_wins + self.white_wins + self.draws;
        let wins = [self.black_wins, self.white_wins][colour.index()];
        (known > 0).then(|| (wins as f64 + self.draws as f64 / 2.0) / known as f64)
    }
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Continuation<Example> {
    /// Of moves that the position's symmetry makes the same, one stands for all.
    #[serde(rename = "move")]
    pub played: Point,
    #[serde(flatten)]
    pub tally: Tally,
    /// The latest games with it.
    pub examples: Vec<Example>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    #[serde(rename = "move")]
    pub point: Point,
    pub offered: usize,
    pub kept: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Swaps {
    /// In the file's own signs.
    pub swaps: String,
    #[serde(flatten)]
    pub tally: Tally,
}

/// Each list has the most frequent first.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Explored<Example> {
    #[serde(flatten)]
    pub tally: Tally,
    #[cfg_attr(test, ts(type = "string"))]
    pub size: Size,
    pub moves: Vec<Continuation<Example>>,
    /// Of the games that record their offers.
    pub offers: Vec<Offer>,
    pub swaps: Vec<Swaps>,
}

/// The position that is asked about.
struct Wanted {
    size: Size,
    stones: usize,
    mover: Colour,
    /// By cell and colour: the symmetries that take such a stone onto one of ours, a bit for each.
    fits: Vec<[u8; 2]>,
}

impl Wanted {
    fn new(size: Size, moves: &[Move]) -> Result<Self> {
        let mut fits = vec![[0; 2]; size.area()];
        for (ply, played) in moves.iter().enumerate() {
            let Some(point) = played.point() else {
                bail!("games are explored only up to a pass");
            };
            if !size.contains(point) {
                bail!(MoveError::OffBoard(point, size));
            }
            for symmetry in Symmetry::all(size) {
                fits[size.index(symmetry.inverse().apply(point))][ply % 2] |=
                    1 << symmetry.number();
            }
        }
        Ok(Self {
            size,
            stones: moves.len(),
            mover: Colour::after(moves.len()),
            fits,
        })
    }

    /// If the game reaches the position: what turns its cells into ours.
    fn naming<S>(&self, game: &ExploredGame<S>) -> Option<impl Fn(Point) -> Point + use<S>> {
        let size = self.size;
        let is_in_turn = game
            .stones
            .get(self.stones)
            .is_none_or(|next| next.0 == self.mover);
        let start = game.stones.get(..self.stones);
        let start =
            start.filter(|_| game.size == size && game.set_up <= self.stones && is_in_turn)?;
        let fitting = start
            .iter()
            .try_fold(u8::MAX, |fitting, &(colour, point)| {
                Some(fitting & self.fits[size.index(point)][colour.index()]).filter(|&it| it != 0)
            })?;
        Some(move |point| {
            let symmetries = Symmetry::all(size).filter(|it| fitting >> it.number() & 1 == 1);
            let images = symmetries.map(|it| it.apply(point));
            // Players draw an opening towards the top right.
            images
                .max_by_key(|it| (it.y, it.x))
                .expect("one symmetry fits")
        })
    }
}

/// Each size of board with the rule that it has most often, the commonest first.
pub fn boards<Source>(games: &[ExploredGame<Source>]) -> Vec<(Size, Rule)> {
    let mut counts: IndexMap<Size, IndexMap<Rule, usize>> = IndexMap::new();
    for game in games {
        *counts
            .entry(game.size)
            .or_default()
            .entry(game.rule)
            .or_default() += 1;
    }
    counts.sort_by_key(|size, rules| Reverse((rules.values().sum::<usize>(), size.area())));
    let usual = |(size, rules): (Size, IndexMap<Rule, usize>)| {
        Some((size, rules.into_iter().max_by_key(|it| it.1)?.0))
    };
    counts.into_iter().filter_map(usual).collect()
}

/// Up to `count` of the games, by date and then by their order, the last first.
pub fn latest<'a, Source>(
    games: &[&'a ExploredGame<Source>],
    count: usize,
) -> impl Iterator<Item = &'a ExploredGame<Source>> {
    let mut dates: BinaryHeap<_> = games.iter().map(|it| it.date).zip(0..).collect();
    iter::from_fn(move || dates.pop())
        .take(count)
        .map(|(_, at): (_, usize)| games[at])
}

/// What was played, and the games that have the position. Those on boards of another size are
/// passed over. `examples` picks from the games of a move.
pub fn explore<'a, Source, Example>(
    games: impl IntoIterator<Item = &'a ExploredGame<Source>>,
    size: Size,
    moves: &[Move],
    examples: impl Fn(&[&'a ExploredGame<Source>]) -> Vec<Example>,
) -> Result<(Explored<Example>, Vec<&'a ExploredGame<Source>>)> {
    let wanted = Wanted::new(size, moves)?;
    let mut reaching = Vec::new();
    let mut by_move: BTreeMap<Point, Vec<&ExploredGame<Source>>> = BTreeMap::new();
    let mut offers: BTreeMap<Point, [usize; 2]> = BTreeMap::new();
    let mut swaps: BTreeMap<&str, Tally> = BTreeMap::new();
    for game in games {
        let Some(name) = wanted.naming(game) else {
            continue;
        };
        reaching.push(game);
        if let Some(signs) = &game.choices.swaps {
            swaps.entry(signs).or_default().add(game.winner);
        }
        let Some(next) = game.stones.get(wanted.stones).map(|it| name(it.1)) else {
            continue;
        };
        by_move.entry(next).or_default().push(game);
        if wanted.stones == BEFORE_THE_OFFERS && !game.choices.others.is_empty() {
            let others = game
                .choices
                .others
                .iter()
                .map(|&it| name(it))
                .filter(|&it| it != next);
            others
                .chain([next])
                .for_each(|it| offers.entry(it).or_default()[0] += 1);
            offers.entry(next).or_default()[1] += 1;
        }
    }

    let continuation = |(played, games): (Point, Vec<&'a ExploredGame<Source>>)| Continuation {
        played,
        tally: Tally::of(&games),
        examples: examples(&games),
    };
    let offer = |(point, [offered, kept]): (Point, [usize; 2])| Offer {
        point,
        offered,
        kept,
    };
    let mut explored = Explored {
        tally: Tally::of(&reaching),
        size,
        moves: by_move.into_iter().map(continuation).collect(),
        offers: offers.into_iter().map(offer).collect(),
        swaps: swaps
            .into_iter()
            .map(|(swaps, tally)| Swaps {
                swaps: swaps.into(),
                tally,
            })
            .collect(),
    };
    explored.moves.sort_by_key(|it| Reverse(it.tally.games));
    explored
        .offers
        .sort_by_key(|it| Reverse((it.offered, it.kept)));
    explored.swaps.sort_by_key(|it| Reverse(it.tally.games));
    Ok((explored, reaching))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::{
        rules::Images,
        study::record::{Given, Record},
    };

    fn form(size: Size, line: &[Point]) -> Vec<u16> {
        let stones = line
            .iter()
            .enumerate()
            .map(|(ply, &it)| (Colour::after(ply), it));
        Images::of(size, stones).canonical(None).1.collect()
    }

    proptest! {
        #![proptest_config(crate::testing::cases(40))]

        #[test]
        fn the_counts_are_those_of_the_canonical_forms(
            lines in prop::collection::vec(Just(Vec::from_iter(0..9u8)).prop_shuffle(), 150),
            stones in 0..4usize,
            width in 5..7usize,
        ) {
            let size = Size::new(width, 5).unwrap();
            let line = |cells: &Vec<u8>| Vec::from_iter(cells[..4].iter().map(|it| Point::new(1 + it % 3, 1 + it / 3)));
            let lines: Vec<Vec<Point>> = lines.iter().map(line).collect();
            let moves = |line: &[Point]| Vec::from_iter(line.iter().copied().map(Move::Stone));
            let game = |line: &Vec<Point>| {
                let record = Record { moves: moves(line), ..Record::new(Given { rule: None, size: Some(size) }) };
                ExploredGame::of(&Tree::of(&record).unwrap(), record.rows, ()).unwrap()
            };
            let games: Vec<_> = lines.iter().map(game).collect();
            let asked = &lines[0][..stones];
            let (explored, _) = explore(&games, size, &moves(asked), |_| vec![()]).unwrap();

            let reaching = lines.iter().filter(|it| form(size, &it[..stones]) == form(size, asked));
            prop_assert_eq!(explored.tally.games, reaching.clone().count());
            let mut counts: BTreeMap<Vec<u16>, usize> = BTreeMap::new();
            for it in &explored.moves {
                *counts.entry(form(size, &[asked, &[it.played]].concat())).or_default() += it.tally.games;
            }
            for (after, count) in counts {
                prop_assert_eq!(count, reaching.clone().filter(|it| form(size, &it[..=stones]) == after).count());
            }
        }
    }
}
