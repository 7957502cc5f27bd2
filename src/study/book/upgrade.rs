//! Version 1 added a ply to a value's depth for each step that it was backed up. So a long line of
//! small searches passed for one deep search.

use anyhow::Result;

use super::{
    Entry,
    key::{Key, Locator},
};

/// Gives an expanded entry the depth of its own search, which left its mark on the children.
/// `stored` reads an entry as it is in the file.
pub fn from_version_1(
    key: &Key,
    mut entry: Entry,
    stored: impl Fn(&Key) -> Result<Option<Entry>>,
) -> Result<Entry> {
    let Some(expansion) = &mut entry.expansion else {
        return Ok(entry);
    };
    let board = key.board()?;
    let (locator, mover) = (Locator::of(&board)?, board.to_move());
    let children = expansion.moves.iter().filter_map(|&point| {
        stored(&locator.address(Some((mover, point)), !mover).key)
            .ok()??
            .found
    });
    // A first look is the search's own. Any other has replaced one, and so is at least as deep.
    let looks = children.map(|found| {
        (
            !found.is_provisional,
            found.value.is_decided(),
            found.value.depth + 1,
        )
    });
    let depth = looks.min().map_or(1, |(.., depth)| depth);
    expansion.backed.depth = expansion.backed.depth.min(depth);
    Ok(entry)
}
