//! Where growth starts under an opening rule.
//!
//! The rule's decisions are few enough to be gone through whole. They end in positions, each at the
//! cost of the regret on the way to it, and from there the book grows as it does from any root.

use std::collections::BTreeMap;

use anyhow::Result;

use super::{
    job::Job,
    queue::{Start, Visit},
};
use crate::{
    engine::{AS_GOOD, Fourth, Need, Negamax},
    eval::{MAX_EVALUATION, Score},
    rules::{Board, Point, opening::OpeningPhase},
    study::book::{
        BookPosition, Entries,
        decisions::{BookScores, Grown, placements},
        params::grow::*,
    },
};

/// The least regret at which each thing is asked of one position.
struct Needs {
    board: Board,
    regrets: Vec<(Need, Score)>,
}

pub fn starts(book: &impl Entries, phase: &OpeningPhase) -> Result<Vec<Start>> {
    // Adding two stones is never better than taking the better colour.
    if let Some(count) = phase.stones_for_balance().filter(|_| !phase.may_swap()) {
        return for_balance(book, phase.board(), count);
    }
    let mut scores = BookScores::new(book);
    let mut all: BTreeMap<Vec<Point>, Needs> = BTreeMap::new();
    Negamax::new(&mut scores).needs(phase, 0, &mut |board, need, regret| {
        let needs = all.entry(board.moves().into()).or_insert_with(|| Needs {
            board: board.clone(),
            regrets: Vec::new(),
        });
        needs.regrets.push((need, regret));
    });
    let mut starts = Vec::new();
    for Needs { board, regrets } in all.into_values() {
        let position = BookPosition::new(board)?;
        match regrets[..] {
            [(Need::Score, _), ..] => {
                let regret = regrets.iter().map(|it| it.1).min().unwrap_or_default();
                starts.push((cost(regret), Visit::Enter(position)));
            }
            _ => for_fifths(
                scores.grown(position.board()),
                &position,
                &regrets,
                &mut starts,
            )?,
        }
    }
    scores.finish(starts)
}

/// Each need has a *pivot*: the score at which a fifth move decides it. A move matters the more the
/// nearer it is to that, from either side, and so do the moves that have no score yet.
fn for_fifths(
    grown: Option<&Grown>,
    position: &BookPosition,
    regrets: &[(Need, Score)],
    starts: &mut Vec<Start>,
) -> Result<()> {
    let count = |need| match need {
        Need::NthBest(count) => count,
        _ => Fourth::FIFTHS,
    };
    let most = regrets.iter().map(|it| count(it.0)).max().unwrap_or(1);
    let Some(grown) = grown.filter(|it| it.has(most)) else {
        let known = grown.map_or(0, |it| it.moves.len());
        let job = Job::search(position.clone(), LINES.max(most - known));
        starts.push((UNSEEN_COST, Visit::Do(job)));
        return Ok(());
    };
    let bounded = |score: Score| score.clamp(-MAX_EVALUATION, MAX_EVALUATION);
    let scores = Vec::from_iter(grown.moves.iter().map(|it| bounded(it.score)));
    let evenest = scores.iter().map(|it| it.abs()).min().unwrap_or_default();
    let pivot = |need| match need {
        Need::NthBest(count) => *scores.get(count - 1).or(scores.last()).unwrap_or(&0),
        _ => -evenest,
    };
    let cheapest = |distance: &dyn Fn(Need) -> Score| {
        let all = regrets.iter().map(|&(need, it)| it + distance(need));
        cost(all.min().unwrap_or_default())
    };
    for (fifth, &score) in grown.moves.iter().zip(&scores) {
        let distance = |need| match need {
            Need::Evenest => score.abs() - evenest,
            _ => (score - pivot(need)).abs(),
        };
        let next = position.after(fifth.point.into())?;
        starts.push((cheapest(&distance), Visit::Enter(next)));
    }
    if let Some(rest) = grown
        .rest
        .filter(|_| scores.len() < most + MOST_SPARE_FIFTHS)
    {
        let widening = cheapest(&|need| (pivot(need) - bounded(rest)).max(0)) + PLY_COST;
        starts.push((widening, Visit::Do(Job::search(position.clone(), LINES))));
    }
    Ok(())
}

/// There are too many ways to place stones to weigh them all. So the even ones are searched until
/// they turn out not to be, and new ones are proposed whenever too few are left.
fn for_balance(book: &impl Entries, board: &Board, count: usize) -> Result<Vec<Start>> {
    let placements = placements(book, board, count)?;
    let even = placements.iter().filter(|it| it.1.abs() <= AS_GOOD).count();
    let proposal = || (UNSEEN_COST, Visit::Do(Job::propose(board.clone(), count)));
    let mut starts = Vec::from_iter((even..EVEN_PLACEMENTS).map(|_| proposal()));
    for (cells, score) in placements {
        let mut after = board.clone();
        cells.iter().try_for_each(|&it| after.play(it).map(drop))?;
        starts.push((score.abs(), Visit::Enter(BookPosition::new(after)?)));
    }
    Ok(starts)
}

fn cost(regret: Score) -> Score {
    regret / REGRET_DIVISOR
}
