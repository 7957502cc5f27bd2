//! All that the page shows of a position, so that it needs to know no rule.

use serde::Serialize;

use super::{
    opening::{Deed, Pending, allows, deeds},
    position::{PathItem, Standing},
};
use crate::{
    eval::Weights,
    games::{
        catalogue,
        game::{Game, Side},
    },
    rules::{
        Colour, Point,
        opening::{Action, OpeningPhase},
    },
    study::{
        record::Record,
        render::{Look, Picture},
    },
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    pub picture: Picture,
    /// In sentences, which the page translates one by one.
    pub rules: Vec<String>,
    /// What the first and the second colour are called.
    pub players: [&'static str; 2],
    pub mover: Colour,
    /// Who makes each of the next moves. In every game the order repeats after these.
    pub movers: [Colour; 4],
    /// Who is to act. A seat is named by the colour that it starts with.
    pub seat: Colour,
    /// Whether each seat now holds the other's colour.
    pub is_swapped: bool,
    pub ending: Option<Finish>,
    pub points: Option<[u32; 2]>,
    /// The same position without an opening rule's choices: where it starts, and then each move.
    pub path: Vec<PathItem>,
    /// Every legal move, except in gomoku and on a board without edges.
    pub legal: Vec<String>,
    pub fouls: Vec<FoulSpot>,
    /// The stones that each player has yet to place, in a game where they run out.
    pub stones_left: Option<[u32; 2]>,
    pub vanished: Option<Side>,
    /// Whether the left and right edges are joined.
    pub is_wrapped: bool,
    pub pending: Option<Pending>,
    /// All that has been done under an opening rule.
    pub deeds: Vec<Deed>,
    /// Which of renju's 26 openings this is.
    pub opening_name: Option<&'static str>,
    /// The weights that a search here needs.
    pub weights: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Finish {
    winner: Option<Colour>,
    reason: String,
}

/// A cell where black may not play.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct FoulSpot {
    cell: Point,
    kind: String,
    /// The rows of stones that make it one.
    lines: Vec<Vec<Point>>,
}

impl View {
    pub fn of(standing: &Standing) -> Self {
        let game = &standing.game;
        let position = &standing.game.position;
        let mut picture = numbered_picture(game);
        let players = match picture.look {
            Look::Stones => ["Black", "White"],
            _ if position.has_own_marks() => ["X", "O"],
            _ => ["First", "Second"],
        };
        let ending = position.outcome().map(|ending| Finish {
            winner: ending.winner,
            reason: match picture.look {
                // The terminal draws these stones as X and O.
                Look::Stones => ending.reason.replace('X', "black").replace('O', "white"),
                _ => ending.reason.into(),
            },
        });
        for spot in &mut picture.spots {
            let is_allowed = |phase| {
                let cell = spot.name.parse().map(Action::Cell);
                cell.is_ok_and(|cell| allows(phase, cell))
            };
            spot.is_open &= ending.is_none() && standing.pending().is_none_or(is_allowed);
        }

        let record = position.record();
        let mover = position.mover();
        let seat_of =
            |colour| (standing.opening.as_ref()).map_or(colour, |it| it.colour_of(colour));
        let start = record.map(PathItem::start_of).unwrap_or_default();
        let lists_moves = record.is_none() && ending.is_none();
        let legal = lists_moves.then(|| position.legal()).flatten();
        let movers = std::array::from_fn(|plies| position.mover_after(plies));
        mark_whole_turn(&mut picture, game.moves(), movers);
        Self {
            picture,
            rules: catalogue::rules_in_sentences(game),
            players,
            mover,
            movers,
            seat: (standing.pending().and_then(OpeningPhase::seat_to_act))
                .unwrap_or(seat_of(mover)),
            is_swapped: seat_of(Colour::Black) == Colour::White,
            ending,
            points: position.points(),
            path: ([start].into_iter())
                .chain(game.moves().iter().map(PathItem::of_move))
                .collect(),
            legal: legal.unwrap_or_default(),
            fouls: record.map(fouls).unwrap_or_default(),
            stones_left: position.stones_left(),
            vanished: position.vanished(),
            is_wrapped: game.variant().wrap,
            deeds: standing.opening.as_ref().map(deeds).unwrap_or_default(),
            pending: standing.pending().and_then(Pending::of),
            opening_name: record.and_then(|it| it.opening()).map(|it| it.name),
            weights: position.engine_rule().map(Weights::file_name),
        }
    }
}

pub fn numbered_picture(game: &Game) -> Picture {
    /// The empty cells around the stones of an endless board, which the page can pan over.
    const MARGIN: usize = 20;
    let picture = game.position.picture(None, MARGIN);
    match picture.look {
        Look::Stones => picture.with_numbers(game.moves()),
        Look::Marks | Look::Discs => picture,
    }
}

fn fouls(record: &Record) -> Vec<FoulSpot> {
    let Ok(board) = record.replay() else {
        return Vec::new();
    };
    let spot = |cell| {
        Some(FoulSpot {
            cell,
            kind: board.foul(cell, Colour::Black)?.to_string(),
            lines: board.foul_lines(cell),
        })
    };
    board.empty_points().filter_map(spot).collect()
}

/// Marks the first stone of a turn of two, as well as the second.
fn mark_whole_turn(picture: &mut Picture, moves: &[String], movers: [Colour; 4]) {
    if let [.., first, _] = moves
        && movers[2] == movers[3]
    {
        let spots = picture.spots.iter_mut();
        spots.for_each(|spot| spot.is_last |= spot.name == *first);
    }
}
