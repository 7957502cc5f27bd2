//! An opening rule as the page explains it: what is due, and what each seat has done.

use serde::Serialize;

use crate::rules::{
    Colour, Point,
    opening::{Action, Detour, OpeningPhase, Task, Zone},
};

/// What an opening rule asks for now.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Pending {
    duty: Duty,
    /// That of the next stone.
    number: usize,
    zone: Option<Square>,
    /// What may be done besides pointing at a cell: `swap`, `add`, `offer` or a number.
    choices: Vec<String>,
    /// The fifth moves that have been offered.
    offers: Vec<Point>,
    offers_due: usize,
    /// Whether each seat is sure of its colour.
    is_settled: bool,
    /// Whether stones may be placed that are only to leave the game even.
    is_for_balance: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
enum Duty {
    Place,
    Declare,
    Offer,
    Keep,
}

/// The square around the centre that a stone must be within, or outside.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Square {
    centre: Point,
    reach: u8,
    is_barred: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Deed {
    seat: Colour,
    kind: DeedKind,
    /// The cell, or the number that was declared.
    what: String,
    /// That of the stone, or else the one that the seat then holds.
    colour: Colour,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
enum DeedKind {
    Place,
    Swap,
    /// It could have swapped, and did not.
    Stay,
    AddTwo,
    OfferTen,
    Declare,
    Offer,
    Keep,
}

pub fn allows(phase: &OpeningPhase, action: Action) -> bool {
    phase.clone().act(action).is_ok()
}

impl Pending {
    pub fn of(phase: &OpeningPhase) -> Option<Self> {
        let square = |reach, is_barred| Square {
            centre: phase.board().size().centre(),
            reach,
            is_barred,
        };
        let (duty, zone) = match phase.step()?.task {
            Task::Place(Zone::Anywhere) | Task::PlayOn => (Duty::Place, None),
            Task::Place(Zone::Within(reach)) => (Duty::Place, Some(square(reach, false))),
            Task::Place(Zone::Outside(reach)) => (Duty::Place, Some(square(reach, true))),
            Task::Declare => (Duty::Declare, None),
            Task::Offer => (Duty::Offer, None),
            Task::Keep => (Duty::Keep, None),
        };
        let detours = [Detour::AddTwo, Detour::OfferTen].map(Action::Take);
        let counts = (1..=phase.offers_due()).map(Action::Declare);
        let choices = [Action::Swap].into_iter().chain(detours).chain(counts);
        let choices = choices.filter(|&action| allows(phase, action));
        let number = phase.board().moves().len() + 1;
        Some(Self {
            duty,
            number,
            zone,
            choices: choices.map(|action| action.to_string()).collect(),
            // Once the fifth stone is on the board, the other offers are gone.
            offers: (phase.offers().iter().copied().filter(|_| number == 5)).collect(),
            offers_due: phase.offers_due(),
            is_for_balance: phase.stones_for_balance().is_some(),
            is_settled: phase.is_settled(),
        })
    }
}

pub fn deeds(phase: &OpeningPhase) -> Vec<Deed> {
    const TAKEN: &str = "the phase has been through this once";
    let board = phase.board();
    let mut now = OpeningPhase::new(phase.rule(), board.size(), board.rule()).expect(TAKEN);
    let mut deeds = Vec::new();
    for &action in phase.history() {
        let (seat, step) = now.seat_to_act().zip(now.step()).expect(TAKEN);
        let kind = match (action, step.task) {
            (Action::Swap, _) => DeedKind::Swap,
            (Action::Take(Detour::AddTwo), _) => DeedKind::AddTwo,
            (Action::Take(Detour::OfferTen), _) => DeedKind::OfferTen,
            (Action::Declare(_), _) => DeedKind::Declare,
            (Action::Cell(_), Task::Offer) => DeedKind::Offer,
            (Action::Cell(_), Task::Keep) => DeedKind::Keep,
            (Action::Cell(_), _) => DeedKind::Place,
        };
        let stays = now.may_swap() && matches!(action, Action::Cell(_));
        let stone = now.board().to_move();
        now.act(action).expect(TAKEN);
        let deed = |kind| Deed {
            seat,
            kind,
            what: action.to_string(),
            colour: if kind == DeedKind::Place {
                stone
            } else {
                now.colour_of(seat)
            },
        };
        deeds.extend(stays.then(|| deed(DeedKind::Stay)));
        deeds.push(deed(kind));
    }
    deeds
}
