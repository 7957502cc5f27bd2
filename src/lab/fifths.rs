//! Values renju's 26 openings by their fourth and fifth moves.

use std::sync::Mutex;

use anyhow::{Result, ensure};
use serde::Serialize;

use crate::{
    engine::{Engine, Fourth},
    eval::{MAX_EVALUATION, Score},
    rules::{
        Board, Point, Rule, Size,
        opening::{NamedOpening, Zone},
        repeated_moves,
    },
    search::Limits,
    support::{jobs, stop::Stop},
};

/// Every fourth move that Taraguchi-10 allows gets a first look, with this part of the nodes.
const FOURTHS: Zone = Zone::Within(3);
const FIRST_LOOK_DIVISOR: u64 = 20;
/// Those of an opening that get the whole search: the best for white.
const KEPT: usize = 14;

#[derive(Serialize)]
pub struct OpeningValue {
    pub name: &'static str,
    pub moves: [Point; 3],
    /// For one offer, for two, and so on.
    pub offers: Vec<BestFourth>,
    #[serde(skip)]
    pub fourths: Vec<Fourth>,
}

/// White's best fourth move, and black's score after the fifth that white would keep.
#[derive(Clone, Copy, Serialize)]
pub struct BestFourth {
    pub fourth: Point,
    pub score: Score,
}

/// The result depends only on `nodes`, which is for each kept fourth move. `progress` is called
/// after each opening.
pub fn value_all(
    nodes: u64,
    workers: usize,
    stop: &Stop,
    progress: &(dyn Fn() + Sync),
) -> Result<Vec<OpeningValue>> {
    let values = Mutex::new(Vec::new());
    let openings = NamedOpening::all().enumerate();
    let work = |engine: &mut Engine, (number, opening)| {
        let value = value(engine, opening, nodes, stop)?;
        let mut values = values.lock().expect("a worker panicked");
        values.push((number, value));
        progress();
        Ok(())
    };
    jobs::share_out(workers, stop, openings, Engine::default, work)?;
    ensure!(!stop.is_raised(), "interrupted");
    let mut values = values.into_inner().expect("a worker panicked");
    values.sort_by_key(|&(number, _)| number);
    Ok(values.into_iter().map(|(_, value)| value).collect())
}

fn value(
    engine: &mut Engine,
    opening: NamedOpening,
    nodes: u64,
    stop: &Stop,
) -> Result<OpeningValue> {
    let board = Board::with_moves(Size::STANDARD, Rule::Renju, &opening.stones)?;
    let repeated = repeated_moves(&board, &[]);
    let cells = board
        .empty_points()
        .filter(|point| FOURTHS.contains(board.size(), *point) && !repeated.contains(point));
    let mut look = |fourth: Point, nodes: u64| {
        let [first, second, third] = opening.stones;
        let stones = [first, second, third, fourth];
        let board = Board::with_moves(Size::STANDARD, Rule::Renju, &stones)?;
        let limits = Limits::default().with_nodes(nodes).with_stop(stop.clone());
        engine.new_game();
        let fifths = engine.search_fifths(&board, Fourth::FIFTHS, &[], &limits);
        anyhow::Ok(Fourth { stones, fifths })
    };
    let glanced = cells.map(|cell| look(cell, nodes / FIRST_LOOK_DIVISOR));
    let mut glanced = glanced.collect::<Result<Vec<_>>>()?;
    glanced.sort_by_key(|fourth| {
        let scores = fourth.fifths.iter().map(|fifth| fifth.score);
        scores.map(|score| score.min(MAX_EVALUATION)).sum::<Score>()
    });
    let kept = glanced.iter().take(KEPT);
    let fourths = kept.map(|fourth| look(fourth.stones[3], nodes));
    let fourths = fourths.collect::<Result<Vec<_>>>()?;
    let best = |offers| {
        let best = fourths.iter().min_by_key(|fourth| fourth.value(offers))?;
        Some(BestFourth {
            fourth: best.stones[3],
            score: best.value(offers),
        })
    };
    Ok(OpeningValue {
        name: opening.name,
        moves: opening.stones,
        offers: (1..=Fourth::FIFTHS).filter_map(best).collect(),
        fourths,
    })
}

/// The file that the engine carries.
pub fn text(values: &[OpeningValue]) -> String {
    let fourths = values.iter().flat_map(|value| &value.fourths);
    fourths.map(|fourth| format!("{fourth}\n")).collect()
}
