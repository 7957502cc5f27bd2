//! Any games as the one kind of tree that a library holds: every node but the root has a move,
//! black's and white's in turn.

use anyhow::{Result, ensure};

use super::MAX_PLIES;
use crate::{
    rules::{Colour, Move, Size},
    study::record::{NodeId, Note, Tree, tree::Visit},
};

/// A node of the library, and how many moves lead to it.
type Place = (NodeId, usize);

/// Adds a game whose main line starts on an empty board. Returns false if it has variations that
/// cannot be added.
pub fn merge(library: &mut Tree, game: &Tree) -> Result<bool> {
    ensure!(
        game.size == Size::STANDARD,
        "a RenLib library is always on 15x15, and this game is on {}",
        game.size
    );
    ensure!(
        game.main_line().filter_map(|id| game.play(id)).count() < MAX_PLIES,
        "the game has more moves than the board has room for"
    );
    // The place of each node that is entered and not left, unless its variation is left out.
    let mut path = Vec::<Option<Place>>::new();
    let mut is_whole = true;
    for visit in game.walk() {
        match visit {
            Visit::Enter(id) => {
                let place = match path.last().copied().unwrap_or(Some((NodeId::ROOT, 0))) {
                    Some(parent) => merge_node(library, parent, game, id)?,
                    None => None,
                };
                is_whole &= place.is_some();
                path.push(place);
            }
            Visit::Leave(_) => _ = path.pop(),
        }
    }
    Ok(is_whole)
}

fn merge_node(library: &mut Tree, parent: Place, game: &Tree, id: NodeId) -> Result<Option<Place>> {
    let (mut place, mut plies) = parent;
    let due = Colour::after(plies);
    // A pass out of turn leaves the turn where it is.
    let play = game.play(id).filter(|&play| play != (!due, Move::Pass));
    plies += usize::from(play.is_some());
    let is_regular = |note: &Note| match note {
        Note::Setup(..) => false,
        // At the start the first move has the last word on whose turn it is.
        Note::Turn(colour) => plies == 0 || *colour == Colour::after(plies),
        Note::Other(property) => property.check_harmless().is_ok(),
        _ => true,
    };
    if play.is_some_and(|(colour, _)| colour != due)
        || plies >= MAX_PLIES
        || !game.notes(id).iter().all(is_regular)
    {
        return Ok(None);
    }
    if let Some((colour, played)) = play {
        place = library.graft(place, colour, &[played])?;
    }
    let is_kept = |note: &&Note| {
        matches!(
            note,
            Note::Comment(_) | Note::Label(..) | Note::Mark | Note::Start
        )
    };
    library.annotate(place, game.notes(id).iter().filter(is_kept).cloned());
    Ok(Some((place, plies)))
}
