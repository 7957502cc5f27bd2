//! The flags that choose among a game's variants.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};

use crate::support::text::quote;

#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(default, deny_unknown_fields)]
pub struct Variant {
    /// The board: 15, or 20x15. For gomoku, from 5 to 100 a side
    pub size: Option<String>,
    /// For mnk: how many in a row
    pub row: Option<usize>,
    /// For mnk: join the left and right edges
    pub wrap: bool,
    /// For mnk, cube, falling8 and linetris: making a line loses
    pub misere: bool,
    /// For gobang: the stones of each player
    pub stones: Option<usize>,
}

impl Variant {
    /// The flags that were given, each with its value if it takes one.
    pub fn given(&self) -> impl Iterator<Item = (&'static str, Option<String>)> {
        let text = |number: usize| Some(number.to_string());
        let all = [
            ("size", self.size.clone().map(Some)),
            ("row", self.row.map(text)),
            ("wrap", self.wrap.then_some(None)),
            ("misere", self.misere.then_some(None)),
            ("stones", self.stones.map(text)),
        ];
        all.into_iter()
            .filter_map(|(name, value)| Some((name, value?)))
    }

    /// Refuses any flag that `game` would ignore.
    pub fn check(&self, game: &str, taken: &[&str]) -> Result<()> {
        match self.given().find(|(name, _)| !taken.contains(name)) {
            Some((name, _)) => bail!("{game} takes no --{name}"),
            None => Ok(()),
        }
    }

    /// The width and height in `--size`.
    pub fn sides(&self, range: RangeInclusive<usize>) -> Result<Option<[usize; 2]>> {
        let read = |text: &str| {
            let (width, height) = text.split_once(['x', 'X']).unwrap_or((text, text));
            let side = |text: &str| text.parse().ok().filter(|side| range.contains(side));
            let sides = side(width).zip(side(height)).map(Into::into);
            sides.with_context(|| {
                format!(
                    "the size cannot be {}: each side must be from {} to {}",
                    quote(text),
                    range.start(),
                    range.end()
                )
            })
        };
        self.size.as_deref().map(read).transpose()
    }
}
