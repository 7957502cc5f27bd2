//! Finding where a sound book disagrees with itself, and mending that.

use anyhow::Result;

use super::{
    Book, BookPosition, Entries, Entry, Label,
    backup::{Backup, reviewed},
    key::Key,
};

#[derive(Default)]
pub struct Faults {
    /// The entries that are labelled as won or lost, against a proof.
    pub contradicted: Vec<Key>,
    /// Those whose value does not follow from their children's.
    pub stale: Vec<Key>,
}

fn is_contradicted(entry: &Entry) -> bool {
    let claim = entry
        .label
        .filter(|it| [Label::WIN, Label::LOSS].contains(it));
    claim.is_some_and(|claim| entry.shown().label != Some(claim))
}

impl Faults {
    pub fn find(book: &Book) -> Result<Self> {
        let entries = book.read()?;
        let mut faults = Self::default();
        for row in entries.all(None)? {
            let (key, entry) = row?;
            let entry = entry?;
            if is_contradicted(&entry) {
                faults.contradicted.push(key);
            } else if entry.expansion.is_some()
                && reviewed(entry.clone(), &BookPosition::of(&key)?.children(&entries)?) != entry
            {
                faults.stale.push(key);
            }
            let count = faults.contradicted.len() + faults.stale.len();
            book.memory.check_positions(count)?;
        }
        Ok(faults)
    }

    /// Deletes the contradicted labels, and backs the values up again.
    pub fn mend(&self, book: &Book) -> Result<()> {
        book.write(|edit| {
            for key in &self.contradicted {
                let entry = Entry {
                    label: None,
                    given: None,
                    ..edit.stored(key)?.unwrap_or_default()
                };
                edit.store(key, &entry)?;
            }
            let mut backup = Backup::default();
            self.stale.iter().for_each(|key| backup.review(key.clone()));
            backup.finish(edit)
        })
    }
}
