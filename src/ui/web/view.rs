//! All that the page shows of a position, so that it needs to know no rule.

use serde::Serialize;

use super::position::{PathItem, Standing};
use crate::{
    eval::Weights,
    games::{catalogue, game::Game},
    rules::{
        Colour, Point,
        opening::{Action, Detour, OpeningPhase},
    },
    study::render::{Look, Picture},
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct View {
    pub picture: Picture,
    pub rules: String,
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
    pub pending: Option<Pending>,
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

/// What an opening rule asks for now.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pending {
    duty: String,
    /// What may be done besides pointing at a cell: `swap`, `add`, `offer` or a number.
    choices: Vec<String>,
    /// The fifth moves that have been offered.
    offers: Vec<Point>,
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
        Self {
            picture,
            rules: catalogue::rules_in_words(game),
            players,
            mover,
            movers: std::array::from_fn(|plies| position.mover_after(plies)),
            seat: (standing.pending().and_then(OpeningPhase::seat_to_act))
                .unwrap_or(seat_of(mover)),
            is_swapped: seat_of(Colour::Black) == Colour::White,
            ending,
            points: position.points(),
            path: ([start].into_iter())
                .chain(game.moves().iter().map(PathItem::of_move))
                .collect(),
            legal: legal.unwrap_or_default(),
            pending: standing.pending().map(Pending::of),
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

fn allows(phase: &OpeningPhase, action: Action) -> bool {
    phase.clone().act(action).is_ok()
}

impl Pending {
    fn of(phase: &OpeningPhase) -> Self {
        let detours = [Detour::AddTwo, Detour::OfferTen].map(Action::Take);
        let counts = (1..=phase.offers_due()).map(Action::Declare);
        let choices = [Action::Swap].into_iter().chain(detours).chain(counts);
        let choices = choices.filter(|&action| allows(phase, action));
        // Once the fifth stone is on the board, the other offers are gone.
        let is_offering = phase.board().moves().len() == 4;
        Self {
            duty: phase.duty().unwrap_or_default(),
            choices: choices.map(|action| action.to_string()).collect(),
            offers: (phase.offers().iter().copied().filter(|_| is_offering)).collect(),
        }
    }
}
