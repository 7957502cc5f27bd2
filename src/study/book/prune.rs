//! Deleting positions, and the branches that hang from them.

use std::collections::{BTreeSet, HashSet};

use anyhow::Result;

use super::{Book, BookPosition, Entries, Entry, Shown, backup::Backup, key::Key, store::Edit};

/// Says whether the book had the position.
pub fn delete_one(edit: &mut Edit, position: &BookPosition) -> Result<bool> {
    let was_there = edit.remove(&position.address().key)?;
    let mut backup = Backup::default();
    backup.tell_parents(edit, position, &Entry::default())?;
    backup.finish(edit).map(|()| was_there)
}

/// Deletes the children of `root` that are chosen, with all below them, except what another parent
/// reaches. If `is_recursive`, the children of those that are not chosen are judged in turn.
/// Returns how many positions are gone.
pub fn delete_below(
    edit: &mut Edit,
    root: &BookPosition,
    is_chosen: impl Fn(&Shown) -> bool,
    is_recursive: bool,
) -> Result<u64> {
    let before = edit.count()?;
    let mut backup = Backup::default();
    // Those whose children are judged. They are no reason to spare a child that is chosen.
    let mut judges = HashSet::from([root.address().key]);
    let mut chosen = HashSet::new();
    let mut waiting = vec![root.clone()];
    while let Some(position) = waiting.pop() {
        backup.review(position.address().key);
        for child in position.children(edit)? {
            if is_chosen(&child.entry.shown()) {
                chosen.insert(child.address.key);
            } else if is_recursive && judges.insert(child.address.key) {
                waiting.push(position.after(child.played)?);
            }
        }
        edit.memory.check_positions(judges.len() + chosen.len())?;
    }
    let mut orphans: BTreeSet<Key> = chosen.iter().cloned().collect();

    // Fewest stones first, so that all of a position's parents are settled before it.
    while let Some(key) = orphans.pop_first() {
        let position = BookPosition::of(&key)?;
        let mut is_spared = judges.contains(&key);
        for parent in position.parents() {
            is_spared |=
                !(chosen.contains(&key) && judges.contains(&parent)) && edit.has(&parent)?;
        }
        if !is_spared && edit.remove(&key)? {
            let children = position.children(edit)?.into_iter();
            orphans.extend(children.map(|child| child.address.key));
            edit.memory.check_positions(orphans.len())?;
        }
    }
    backup.finish(edit)?;
    Ok(before - edit.count()?)
}

/// A position, and all that can be reached from it in the book.
pub(super) fn branch(book: &Book, root: &BookPosition) -> Result<HashSet<Key>> {
    let entries = book.read()?;
    let key = root.address().key;
    let mut keys = HashSet::from([key.clone()]);
    let mut waiting = vec![key];
    while let Some(key) = waiting.pop() {
        for child in BookPosition::of(&key)?.children(&entries)? {
            if keys.insert(child.address.key.clone()) {
                waiting.push(child.address.key);
            }
        }
        book.memory.check_positions(keys.len())?;
    }
    Ok(keys)
}
