//! Renju's 26 openings by their fourth and fifth moves, from a book that is grown by the rules.

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use crate::{
    engine::{AS_GOOD, Fourth, Options},
    eval::{MAX_EVALUATION, Score},
    rules::{
        Board, Point, Rule, Size,
        opening::{NamedOpening, OpeningPhase, OpeningRule, Zone},
        repeated_moves,
    },
    study::book::{Book, BookPosition, Entries, decisions, grow, grow::Plan},
    support::{jobs::Shard, stop::Stop},
};

/// The fourth moves that Taraguchi-10 allows.
const FOURTHS: Zone = Zone::Within(3);
/// So many of an opening's are kept, the best for white, and any other that has an even fifth move.
const KEPT: usize = 14;
/// The first gives every fourth move its ten fifths, which all the others need.
const RULES: [OpeningRule; 4] = [
    OpeningRule::Yamaguchi,
    OpeningRule::Rif,
    OpeningRule::Soosorv8,
    OpeningRule::Taraguchi10,
];
/// The searches under each of those: about what a first look at every fourth move takes, and as
/// many again to follow it up.
const SEARCHES: [u64; 4] = [3000, 1000, 1500, 1500];
pub const ALL_SEARCHES: u64 = SEARCHES[0] + SEARCHES[1] + SEARCHES[2] + SEARCHES[3];
/// A search has this part of the nodes that a kept fourth move gets in all.
const SEARCH_DIVISOR: u64 = 20;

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

/// Grows a book by each of renju's rules in turn, with about `nodes` for each kept fourth move.
/// `progress` hears how many searches are done.
pub fn grow(
    book: &Book,
    nodes: u64,
    workers: usize,
    stop: &Stop,
    progress: &dyn Fn(u64),
) -> Result<()> {
    let mut done = 0;
    for (rule, searches) in RULES.into_iter().zip(SEARCHES) {
        let phase = OpeningPhase::new(rule, Size::STANDARD, Rule::Renju)?;
        let root = BookPosition::new(phase.board().clone())?;
        let plan = Plan {
            options: Options::default(),
            nodes: nodes.div_ceil(SEARCH_DIVISOR),
            workers,
            time: None,
            positions: None,
            shard: Shard { number: 1, of: 1 },
            opening: Some(phase),
        };
        let outer = stop.clone();
        let enough = Stop::when(move || outer.is_raised());
        grow::grow(book, &root, &plan, &enough, |growth| {
            progress(done + growth.searches);
            if growth.searches >= searches {
                enough.raise();
            }
        })?;
        ensure!(!stop.is_raised(), "interrupted");
        done += searches;
    }
    Ok(())
}

pub fn value_all(book: &impl Entries) -> Result<Vec<OpeningValue>> {
    NamedOpening::all().map(|it| value(book, it)).collect()
}

fn value(book: &impl Entries, opening: NamedOpening) -> Result<OpeningValue> {
    let board = Board::with_moves(Size::STANDARD, Rule::Renju, &opening.stones)?;
    let repeated = repeated_moves(&board, &[]);
    let cells = board
        .empty_points()
        .filter(|point| FOURTHS.contains(board.size(), *point) && !repeated.contains(point));
    let look_up = |fourth: Point| {
        let [first, second, third] = opening.stones;
        let stones = [first, second, third, fourth];
        let board = Board::with_moves(Size::STANDARD, Rule::Renju, &stones)?;
        let fifths = decisions::fifths(book, &board, Fourth::FIFTHS)?;
        let mut fifths = fifths.with_context(|| {
            format!(
                "the book lacks ten fifth moves after {}: grow it with --opening yamaguchi",
                crate::rules::pos_text(&stones)
            )
        })?;
        fifths.truncate(Fourth::FIFTHS);
        anyhow::Ok(Fourth { stones, fifths })
    };
    let mut fourths = cells.map(look_up).collect::<Result<Vec<_>>>()?;
    fourths.retain(|fourth| fourth.fifths.len() == Fourth::FIFTHS);
    fourths.sort_by_key(|fourth| {
        let scores = fourth.fifths.iter().map(|fifth| fifth.score);
        scores.map(|score| score.min(MAX_EVALUATION)).sum::<Score>()
    });
    let mut places = 0..;
    fourths.retain(|it| places.next() < Some(KEPT) || it.value(Fourth::FIFTHS) <= AS_GOOD);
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
