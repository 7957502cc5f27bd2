//! The relatives of five in a row, from tic-tac-toe to Connect6.
//!
//! Each layer imports only from those above it:
//!
//! ```text
//! parts/       geometry, gravity, goals, and a position with its line counts
//! rules.rs     the trait that a game's rules stand behind
//! search/      the exact solver, threat-space search and alpha-beta, for any rules
//! bounded.rs   rules joined to those searches and to their picture, which makes them playable
//! games/       a file for each game
//! ```

mod bounded;
mod games;
mod parts;
mod picture;
mod rules;
mod search;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result};

use crate::{
    games::game::{Description, Game},
    study::record::Variant,
    support::text::quote,
};

pub fn descriptions() -> impl Iterator<Item = Description> {
    games::ALL.iter().map(games::Listing::description)
}

/// The named game at its start.
pub fn start(name: &str, variant: &Variant) -> Result<Game> {
    let listing = games::ALL
        .iter()
        .find(|listing| listing.name.eq_ignore_ascii_case(name))
        .with_context(|| {
            format!(
                "there is no game named {}: `ainthu games` lists them",
                quote(name)
            )
        })?;
    variant.check(listing.name, listing.flags)?;
    Ok(Game::new(
        &listing.description(),
        variant.clone(),
        (listing.start)(variant)?,
    ))
}
