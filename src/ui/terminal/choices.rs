//! An opening rule in a person's words: what they may do, and what a player has done.

use crate::rules::{
    Colour,
    opening::{Action, Detour, OpeningPhase, Task, Zone},
};

/// What the person may do. `mover` is the colour of the next stone, with its mark.
pub fn prompt(phase: &OpeningPhase, mover: &str) -> Option<String> {
    let step = phase.step()?;
    let duty = phase.duty()?;
    let mut text = match step.task {
        Task::Place(Zone::Anywhere) => {
            format!("Place move {}, {mover}", phase.board().moves().len() + 1)
        }
        Task::Place(_) => format!("{}, {mover}", capitalised(&duty)),
        Task::PlayOn => format!("Play on as {mover}"),
        Task::Declare => format!("{}: type the number", capitalised(&duty)),
        Task::Offer | Task::Keep => capitalised(&duty),
    };
    if phase.may_swap() {
        text += &format!(", or type swap to take {}", !step.by);
    }
    text += match step.detour {
        Some(Detour::AddTwo) => ", or add to place two more.",
        Some(Detour::OfferTen) => ", or offer to name ten.",
        None => ".",
    };
    Some(text)
}

/// Who did something.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    Person,
    Engine,
}

/// What `actions` did from `phase` on, as in "keeps g7 and plays i8".
pub fn describe(phase: &OpeningPhase, actions: &[Action], subject: Subject) -> String {
    let mut phase = phase.clone();
    let mut deeds: Vec<(&str, Vec<String>)> = Vec::new();
    for &action in actions {
        let Some(step) = phase.step() else { break };
        let is_own = phase.is_settled() && step.by == Colour::after(phase.board().moves().len());
        let (verb, object) = match (action, step.task) {
            (Action::Swap, _) => ("take", (!step.by).to_string()),
            (Action::Declare(1), _) => ("declare", "one fifth move".into()),
            (Action::Declare(offers), _) => ("declare", format!("{offers} fifth moves")),
            (Action::Take(Detour::AddTwo), _) => ("add", "two stones".into()),
            (Action::Take(Detour::OfferTen), _) => ("choose", "to offer ten".into()),
            (_, Task::Offer) => ("offer", action.to_string()),
            (_, Task::Keep) => ("keep", action.to_string()),
            (_, Task::PlayOn) => ("take", format!("white, with {action}")),
            _ if is_own => ("play", action.to_string()),
            _ => ("place", action.to_string()),
        };
        match deeds.last_mut() {
            Some((last, objects)) if *last == verb => objects.push(object),
            _ => deeds.push((verb, vec![object])),
        }
        if phase.act(action).is_err() {
            break;
        }
    }
    let ending = if subject == Subject::Engine { "s" } else { "" };
    let deeds = deeds
        .iter()
        .map(|(verb, objects)| format!("{verb}{ending} {}", objects.join(" ")));
    deeds.collect::<Vec<_>>().join(" and ")
}

fn capitalised(text: &str) -> String {
    text[..1].to_uppercase() + &text[1..]
}
