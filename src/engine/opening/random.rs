//! Opening decisions made by chance: a yardstick for the real ones, and a last resort.

use rand::{Rng, seq::IteratorRandom};

use super::Fourth;
use crate::{
    engine::params::opening::RANDOM_REACH,
    rules::opening::{Action, OpeningPhase, Task, Zone},
};

/// Any legal action, with even odds for a swap or a detour. Stones keep near the centre if they may.
pub fn any_action(phase: &OpeningPhase, rng: &mut impl Rng) -> Option<Action> {
    let step = phase.step()?;
    let board = phase.board();
    if phase.may_swap() && rng.random() {
        return Some(Action::Swap);
    }
    if let Some(detour) = step.detour.filter(|_| rng.random()) {
        return Some(Action::Take(detour));
    }
    if step.task == Task::Declare {
        let most = phase.offers_due().min(Fourth::FIFTHS);
        return Some(Action::Declare(rng.random_range(1..=most)));
    }
    [Zone::Within(RANDOM_REACH), Zone::Anywhere]
        .into_iter()
        .find_map(|zone| {
            let cells = board.empty_points();
            let cells = cells.filter(|&point| zone.contains(board.size(), point));
            let legal = cells
                .map(Action::Cell)
                .filter(|&action| phase.clone().act(action).is_ok());
            legal.choose(rng)
        })
}
