//! The decisions of renju's opening rules.
//!
//! They all come down to one number: black's score after the Nth best fifth move, which is the one
//! that white keeps of N offers. A player who may still lose the colours to a swap brings it near
//! zero, and a player who may swap takes the side that it favours.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use rand::{Rng, seq::IteratorRandom};

use super::prepared::{Fourth, Scored};
use crate::{
    engine::{Engine, balance::affordable_nodes, params::opening::*},
    eval::Score,
    rules::{
        Board, Point, images,
        opening::{Action, Detour, OpeningPhase, OpeningRule, Zone},
        repeated_moves,
    },
    search::Limits,
};

impl Engine {
    /// The `count` best fifth moves, best first. None is one of the `offered`, or symmetric to one
    /// of them or to another.
    pub fn search_fifths(
        &mut self,
        board: &Board,
        count: usize,
        offered: &[Point],
        limits: &Limits,
    ) -> Vec<Scored> {
        let twins = offered.iter().map(|&offer| images(board, offer));
        let mut blocked: Vec<Point> = twins.flatten().collect();
        blocked.extend(repeated_moves(board, &blocked));
        let limits = Limits {
            blocked,
            ..limits.clone().with_lines(count).for_analysis()
        };
        let lines = self.search_fully(board, &limits, &mut |_| ()).lines;
        let fifths = lines.iter().map(|line| Scored {
            point: line.moves[0],
            score: line.score,
        });
        fifths.collect()
    }

    /// The same, but prepared ones serve unless `limits` allow a deeper look than they had.
    fn fifths(&mut self, board: &Board, count: usize, limits: &Limits) -> Vec<Scored> {
        let is_hurried = affordable_nodes(self, limits, board) < PREPARED_NODES;
        match Fourth::after(board.moves()).pop() {
            Some(fourth) if is_hurried && count <= Fourth::FIFTHS => fourth.fifths[..count].into(),
            _ => self.search_fifths(board, count, &[], limits),
        }
    }

    /// Under RIF and Yamaguchi the offers are fixed by now, and nobody may swap later. So white
    /// wants the fourth move that is worst for black, or else the other colour.
    pub(super) fn fourth_or_swap(
        &mut self,
        phase: &OpeningPhase,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        let offers = phase.offers_due();
        let mut board = phase.board().clone();
        let fourths = Fourth::after(board.moves()).into_iter();
        let valued = fourths.map(|fourth| (fourth.stones[3], fourth.value(offers)));
        let (fourth, _) = among_the_least(valued, rng)?;
        board.play(fourth)?;
        let swaps = phase.may_swap() && worst(&self.fifths(&board, offers, limits)) > 0;
        Ok(vec![if swaps {
            Action::Swap
        } else {
            Action::Cell(fourth)
        }])
    }

    /// The number of offers for four stones that are already placed.
    pub(super) fn declare(&mut self, phase: &OpeningPhase, limits: &Limits) -> Result<Vec<Action>> {
        let fifths = self.fifths(phase.board(), phase.offers_due(), limits);
        let evenest = (1..).zip(fifths).min_by_key(|(_, fifth)| fifth.score.abs());
        let (offers, _) = evenest.context("there is no fifth move")?;
        Ok(vec![Action::Declare(offers)])
    }

    pub(super) fn offer_or_swap(&mut self, phase: &OpeningPhase, limits: &Limits) -> Vec<Action> {
        let board = phase.board();
        let due = phase.offers_due();
        let fifths = match phase.offers() {
            [] => self.fifths(board, due, limits),
            offered => self.search_fifths(board, due - offered.len(), offered, limits),
        };
        if phase.may_swap() && worst(&fifths) < 0 {
            return vec![Action::Swap];
        }
        offering(&fifths).collect()
    }

    /// Taraguchi-10 after four stones. Ten offers pay only if even the worst favours black.
    /// Otherwise one of the ten is about even, or else the best is.
    pub(super) fn fifth_of_taraguchi(
        &mut self,
        phase: &OpeningPhase,
        zone: Zone,
        limits: &Limits,
        rng: &mut impl Rng,
    ) -> Result<Vec<Action>> {
        let board = phase.board();
        let fifths = self.fifths(board, phase.offers_due(), limits);
        // The detour is open exactly when the swap is.
        if phase.may_swap() && worst(&fifths) > 0 {
            let detour = Action::Take(Detour::OfferTen);
            return Ok([detour].into_iter().chain(offering(&fifths)).collect());
        }
        let allowed = fifths
            .iter()
            .filter(|fifth| zone.contains(board.size(), fifth.point));
        let (fifth, imbalance) =
            among_the_least(allowed.map(|fifth| (fifth.point, fifth.score.abs())), rng)?;
        Ok(unless_swapping(
            phase,
            vec![Action::Cell(fifth)],
            imbalance,
            rng,
        ))
    }
}

/// Under RIF and Yamaguchi: the rest of an opening, and a number of offers where that is declared,
/// that are even after white's best fourth move.
pub fn even_opening(phase: &OpeningPhase, rng: &mut impl Rng) -> Result<Vec<Action>> {
    let placed = phase.board().moves();
    let declares = phase.rule() != OpeningRule::Rif;
    let counts = if declares {
        1..=Fourth::FIFTHS
    } else {
        phase.offers_due()..=phase.offers_due()
    };
    let mut values: BTreeMap<(Vec<Point>, usize), Score> = BTreeMap::new();
    for fourth in Fourth::after(placed) {
        for offers in counts.clone() {
            let rest = fourth.stones[placed.len()..3].to_vec();
            let value = values.entry((rest, offers)).or_insert(Score::MAX);
            *value = fourth.value(offers).min(*value);
        }
    }
    let imbalances = values.into_iter().map(|(way, value)| (way, value.abs()));
    let ((stones, offers), _) = among_the_least(imbalances, rng)?;
    let stones = stones.into_iter().map(Action::Cell);
    Ok(stones
        .chain(declares.then_some(Action::Declare(offers)))
        .collect())
}

/// Under Soosõrv-8 and Taraguchi-10, up to the fourth move: the next stone on the way to some
/// position in which a fifth move is even.
pub fn towards_an_even_fifth(phase: &OpeningPhase, rng: &mut impl Rng) -> Result<Vec<Action>> {
    let placed = phase.board().moves();
    let declares = placed.len() == 3 && phase.rule() == OpeningRule::Soosorv8;
    let ways = Fourth::after(placed).into_iter().flat_map(|fourth| {
        let stone = fourth.stones[placed.len()];
        (1..=phase.offers_due()).map(move |offers| ((stone, offers), fourth.value(offers).abs()))
    });
    let ((stone, offers), imbalance) = among_the_least(ways, rng)?;
    let mut actions = vec![Action::Cell(stone)];
    actions.extend(declares.then_some(Action::Declare(offers)));
    Ok(unless_swapping(phase, actions, imbalance, rng))
}

/// Whoever places gives the other side the choice, and so loses the `imbalance`. Where there is
/// none to speak of, either will do, and games vary.
fn unless_swapping(
    phase: &OpeningPhase,
    actions: Vec<Action>,
    imbalance: Score,
    rng: &mut impl Rng,
) -> Vec<Action> {
    if phase.may_swap() && (imbalance > AS_GOOD || rng.random()) {
        vec![Action::Swap]
    } else {
        actions
    }
}

/// Any of the choices that cost about the least, with its cost.
fn among_the_least<T>(
    choices: impl Iterator<Item = (T, Score)>,
    rng: &mut impl Rng,
) -> Result<(T, Score)> {
    let choices: Vec<_> = choices.collect();
    let least = choices.iter().map(|&(_, cost)| cost).min().unwrap_or(0);
    let good = choices
        .into_iter()
        .filter(|&(_, cost)| cost <= least + AS_GOOD);
    good.choose(rng).context("there is nothing to choose from")
}

fn worst(fifths: &[Scored]) -> Score {
    fifths.last().map_or(0, |fifth| fifth.score)
}

fn offering(fifths: &[Scored]) -> impl Iterator<Item = Action> {
    fifths.iter().map(|fifth| Action::Cell(fifth.point))
}
