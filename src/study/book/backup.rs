//! Values on their way up to the root, through every transposition.
//!
//! A proof climbs into any parent that the book has. An estimate climbs only into a parent that is
//! expanded, since only there is it known that no missing move is better.

use std::collections::BTreeSet;

use anyhow::Result;

use super::{
    BookPosition, Entries, Entry,
    entry::{Bound, Value},
    key::{Address, Key},
    params::{BACKED_LINE, grow::PLY_COST},
    position::Child,
    store::Edit,
};
use crate::{
    eval::{MAX_EVALUATION, Score},
    rules::Move,
    search::score,
};

/// Changes one entry, adds the positions on the way to it, and backs up whatever follows.
pub fn change(
    edit: &mut Edit,
    position: &BookPosition,
    how: impl FnOnce(&mut Entry) -> Result<()>,
) -> Result<Entry> {
    let mut entry = position.entry(edit)?;
    how(&mut entry)?;
    add_trail(edit, position)?;
    let mut backup = Backup::default();
    backup.update(edit, &position.address(), |old| *old = entry)?;
    backup.finish(edit)?;
    position.entry(edit)
}

/// So that a position can be found by following moves from the empty board.
pub(super) fn add_trail(edit: &mut Edit, position: &BookPosition) -> Result<()> {
    for key in position.trail() {
        if !edit.has(&key)? {
            edit.store(&key, &Entry::default())?;
        }
    }
    Ok(())
}

/// The positions whose children have changed.
#[derive(Default)]
pub(super) struct Backup {
    due: BTreeSet<Key>,
}

impl Backup {
    /// Changes an entry, or makes it.
    pub fn update(
        &mut self,
        edit: &mut Edit,
        address: &Address,
        how: impl FnOnce(&mut Entry),
    ) -> Result<()> {
        let old = edit.get(address)?;
        let mut entry = old.clone().unwrap_or_default();
        how(&mut entry);
        if old.as_ref() == Some(&entry) {
            return Ok(());
        }
        let had_value = old.is_some_and(|old| old.own().is_some());
        self.put(
            edit,
            &address.key,
            &entry.turned(address.symmetry),
            had_value,
        )
    }

    /// Stores an entry that is turned as its key has it.
    pub fn put(
        &mut self,
        edit: &mut Edit,
        key: &Key,
        entry: &Entry,
        had_value: bool,
    ) -> Result<()> {
        edit.store(key, entry)?;
        if entry.expansion.is_some() {
            self.review(key.clone());
        }
        if had_value || entry.own().is_some() {
            self.tell_parents(edit, &BookPosition::of(key)?, entry)?;
        }
        Ok(())
    }

    pub fn review(&mut self, key: Key) {
        self.due.insert(key);
    }

    pub fn tell_parents(&mut self, edit: &Edit, child: &BookPosition, entry: &Entry) -> Result<()> {
        let is_lost = entry.proof().is_some_and(|it| score::is_loss(it.score));
        for key in child.parents() {
            let parent = edit.stored(&key)?;
            if parent.is_some_and(|parent| is_lost || parent.expansion.is_some()) {
                self.review(key);
            }
        }
        edit.memory.check_positions(self.due.len())
    }

    /// Reviews the positions with the most stones first, so that each is reviewed once.
    pub fn finish(mut self, edit: &mut Edit) -> Result<()> {
        while let Some(key) = self.due.pop_last() {
            let Some(old) = edit.stored(&key)? else {
                continue;
            };
            let position = BookPosition::of(&key)?;
            let entry = reviewed(old.clone(), &position.children(edit)?);
            if entry != old {
                edit.store(&key, &entry)?;
                self.tell_parents(edit, &position, &entry)?;
            }
        }
        Ok(())
    }
}

/// The entry as its children now make it.
pub(super) fn reviewed(mut entry: Entry, children: &[Child]) -> Entry {
    let values = children.iter().filter_map(Child::value);
    let best = values.max_by_key(|value| (value.score, value.bound == Bound::Exact, value.depth));
    let mut best = best.map(|mut best| {
        best.line.truncate(BACKED_LINE);
        best
    });
    if let Some(win) = best.take_if(|best| score::is_win(best.score)) {
        return proved(entry, win);
    }
    let Some(mut expansion) = entry.expansion.take().filter(|_| entry.proof().is_none()) else {
        return entry;
    };
    // `rest` speaks only for the other moves, so without one of these it says too little.
    let has_value = |&point| {
        let mut children = children.iter();
        children.any(|child| child.played == Move::Stone(point) && child.value().is_some())
    };
    if !expansion.moves.iter().all(has_value) {
        return entry;
    }
    let best = best.unwrap_or(Value::exact(score::loss_in(0), 0, Vec::new()));
    let depth = expansion.backed.depth;
    expansion.backed = match (score::is_loss(best.score), score::is_loss(expansion.rest)) {
        (false, _) => Value { depth, ..best },
        (true, true) => {
            let score = best.score.max(expansion.rest);
            return proved(entry, Value { score, ..best });
        }
        (true, false) => Value {
            score: expansion.rest,
            bound: Bound::Upper,
            depth,
            line: Vec::new(),
        },
    };
    let best = expansion.backed.score;
    let costs = children.iter().filter_map(|child| {
        let (step, further) = costs_of(child, best)?;
        Some(step + further)
    });
    expansion.cost = costs.chain(step_cost(best, expansion.rest)).min();
    entry.expansion = Some(expansion);
    entry
}

fn proved(mut entry: Entry, proof: Value) -> Entry {
    let is_shorter = |old: &Value| proof.score.abs() > old.score.abs();
    if entry.proof().is_none_or(is_shorter) {
        entry.learn(proof, false);
    }
    entry.expansion = None;
    entry
}

/// What it costs to follow a move with this score where another has the `best`, unless it loses.
pub(super) fn step_cost(best: Score, score: Score) -> Option<Score> {
    let gap = (best - score).clamp(0, 2 * MAX_EVALUATION);
    (!score::is_decided(score)).then_some(gap + PLY_COST)
}

/// The cost of the step to a child, and from there to a search, if any is left to do.
pub(super) fn costs_of(child: &Child, best: Score) -> Option<(Score, Score)> {
    let value = child.value().filter(|_| child.ending.is_none())?;
    let expansion = child.entry.expansion.as_ref();
    let further = expansion.map_or(Some(0), |expansion| expansion.cost)?;
    Some((step_cost(best, value.score)?, further))
}
