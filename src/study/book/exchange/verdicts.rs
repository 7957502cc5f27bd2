//! RenLib's players mark a move as won or lost by its label. Rapfi's database reads them so too.
//!
//! | Label | The move |
//! |---|---|
//! | `a` or `W`; `c` or `L` | Wins; loses |
//! | `W21`; `L22` | The same, and the five is that move of the game |

use crate::{
    search::score,
    study::book::{Entry, Label, Shown, entry::Value},
};

/// What a label says of the position after its move, which is the game's move `ply`.
pub fn read(label: &str, ply: usize) -> Option<Entry> {
    let (letter, number) = label.split_at_checked(1)?;
    let label = match (letter, number) {
        ("a", "") | ("W", _) => Label::WIN,
        ("c", "") | ("L", _) => Label::LOSS,
        _ => return None,
    };
    let five = if number.is_empty() {
        None
    } else {
        Some(number.parse::<u8>().ok()?)
    };
    let plies = five
        .map(|five| i32::from(five) - ply as i32)
        .filter(|&plies| plies > 0);
    let score = if label == Label::WIN {
        score::loss_in
    } else {
        score::win_in
    };
    Some(Entry {
        label: Some(label),
        given: plies.map(|plies| Value::exact(score(plies), 0, Vec::new())),
        ..Entry::default()
    })
}

/// The label of move `ply`, if the position after it is won or lost.
pub fn write(after: &Shown, ply: usize) -> Option<String> {
    let (bare, counted) = match after.label? {
        Label::WIN => ('a', 'W'),
        Label::LOSS => ('c', 'L'),
        _ => return None,
    };
    let five = after
        .plies()
        .and_then(|plies| u8::try_from(ply as i32 + plies - 1).ok());
    Some(five.map_or(bare.into(), |five| format!("{counted}{five}")))
}
