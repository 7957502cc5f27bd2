//! Positions on their way into a book, whichever file they come from.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8};
use serde::Serialize;

use crate::{
    study::book::{
        Book, BookPosition, Entries, Entry,
        backup::Backup,
        entry::{GameId, PlayedGame},
        key::Key,
        params::memory::{BYTES_A_POSITION, LEAST_FOR_WHOLE_FILES},
        store::{Edit, Snapshot},
    },
    support::{stop::Stop, text},
};

#[derive(Default, Serialize)]
pub struct Imported {
    /// In the whole book.
    pub positions: u64,
    pub added: u64,
    /// Games that the book had not counted before.
    pub games: u64,
    /// Games, variations or records that could not be taken.
    pub left_out: u64,
    /// Comments and texts that did not fit, or that another book holds garbled.
    pub dropped_texts: usize,
    /// The first of those left out, and why, and whatever else the user should know.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

impl Imported {
    /// Counts a later file in.
    pub fn add(&mut self, next: &Self) {
        self.positions = next.positions;
        self.added += next.added;
        self.games += next.games;
        self.left_out += next.left_out;
        self.dropped_texts += next.dropped_texts;
    }
}

/// Takes positions in any order, and stores them in sorted batches.
pub(super) struct Importer<'a, 'b> {
    edit: &'a mut Edit<'b>,
    backup: Backup,
    batch: Vec<(Key, Entry)>,
    batch_bytes: usize,
    taken: u64,
    pub stop: &'a Stop,
    progress: &'a dyn Fn(u64),
    /// What the user said that the file is in.
    encoding: Option<&'static Encoding>,
    imported: Imported,
}

impl Importer<'_, '_> {
    const MOST_REMARKS: usize = 20;

    pub fn run(
        book: &Book,
        encoding: Option<&'static Encoding>,
        stop: &Stop,
        progress: &dyn Fn(u64),
        read: impl FnOnce(&mut Importer) -> Result<()>,
    ) -> Result<Imported> {
        book.memory.check(LEAST_FOR_WHOLE_FILES)?;
        book.write(|edit| {
            let before = edit.count()?;
            let mut importer = Importer {
                edit,
                backup: Backup::default(),
                batch: Vec::new(),
                batch_bytes: 0,
                taken: 0,
                stop,
                progress,
                encoding,
                imported: Imported::default(),
            };
            read(&mut importer)?;
            importer.flush()?;
            let backup = importer.backup;
            let mut imported = importer.imported;
            if imported.dropped_texts > 0 {
                let count = imported.dropped_texts;
                let remark = format!("{count} texts are dropped, being too long or garbled");
                imported.remarks.push(remark);
            }
            backup.finish(edit)?;
            imported.positions = edit.count()?;
            imported.added = imported.positions - before;
            Ok(imported)
        })
    }

    /// The entry is turned as the key has it.
    fn add_stored(&mut self, key: Key, entry: Entry) -> Result<()> {
        ensure!(
            !self.stop.is_raised(),
            "interrupted, and nothing of this file is kept"
        );
        self.batch_bytes += BYTES_A_POSITION + entry.comment.len();
        self.taken += 1;
        self.batch.push((key, entry));
        if self.batch_bytes >= self.edit.memory.batch() * BYTES_A_POSITION {
            self.flush()?;
        }
        Ok(())
    }

    pub fn add(&mut self, position: &BookPosition, mut entry: Entry) -> Result<()> {
        entry.all_text().try_for_each(text::check_decoded)?;
        for (point, _) in &mut entry.texts {
            *point = position.home_of(*point);
        }
        let address = position.address();
        self.add_stored(address.key, entry.turned(address.symmetry))
    }

    pub fn has_game(&self, id: &GameId) -> Result<bool> {
        self.edit.has_game(id)
    }

    /// Counts a game at the positions that are wanted, unless the book has counted it.
    pub fn add_game(
        &mut self,
        id: &GameId,
        game: &PlayedGame,
        is_wanted: impl Fn(&Key) -> Result<bool>,
    ) -> Result<()> {
        let mut keys = Vec::new();
        for key in game.keys()? {
            keys.extend(is_wanted(&key)?.then_some(key));
        }
        if !keys.is_empty() && self.edit.add_game(id, game)? {
            self.imported.games += 1;
            for key in keys {
                let entry = Entry {
                    games: game.tally,
                    ..Entry::default()
                };
                self.add_stored(key, entry)?;
            }
        }
        Ok(())
    }

    pub fn leave_out(&mut self, what: &str, cause: &anyhow::Error) {
        self.imported.left_out += 1;
        if self.imported.remarks.len() < Self::MOST_REMARKS {
            self.remark(format!("{what} is left out: {cause:#}"));
        }
    }

    /// Each remark is made once.
    pub fn remark(&mut self, remark: String) {
        if !self.imported.remarks.contains(&remark) {
            self.imported.remarks.push(remark);
        }
    }

    fn flush(&mut self) -> Result<()> {
        let mut batch = std::mem::take(&mut self.batch);
        // A stable sort, so that comments stay in the order of the file.
        batch.sort_by(|(one, _), (other, _)| one.cmp(other));
        for same in batch.chunk_by_mut(|(one, _), (other, _)| one == other) {
            let old = self.edit.stored(&same[0].0)?;
            let mut entry = old.clone().unwrap_or_default();
            for (_, other) in &mut *same {
                mend(&mut entry, other, self.encoding);
                self.imported.dropped_texts += entry.absorb(std::mem::take(other));
            }
            if old.as_ref() != Some(&entry) {
                self.backup.put(self.edit, &same[0].0, &entry, false)?;
            }
        }
        batch.clear();
        (self.batch, self.batch_bytes) = (batch, 0);
        (self.progress)(self.taken);
        Ok(())
    }

    /// Adds another book, or `only` some of its positions.
    pub fn merge(&mut self, other: &Snapshot, only: Option<&HashSet<Key>>) -> Result<()> {
        let is_wanted = |key: &Key| only.is_none_or(|keys| keys.contains(key));
        for game in other.games()? {
            let (id, game) = game?;
            self.add_game(&id, &game, |key| Ok(is_wanted(key) && other.has(key)?))?;
        }
        self.flush()?;
        for row in other.all(None)? {
            let (key, entry) = row?;
            if is_wanted(&key) {
                // Its games are counted by now, except where this book had lost the position.
                let mut entry = entry?;
                let own = self.edit.stored(&key)?.unwrap_or_default();
                self.imported.dropped_texts += entry.drop_text(text::is_garbled);
                entry.games = entry.games.combine(own.games, u32::saturating_sub);
                self.add_stored(key, entry)?;
            }
        }
        Ok(())
    }
}

/// Drops what an earlier import made of `right`'s text by reading it in another encoding.
fn mend(entry: &mut Entry, right: &Entry, encoding: Option<&'static Encoding>) {
    if entry.all_text().all(str::is_ascii) {
        return;
    }
    let encoding = encoding.unwrap_or(UTF_8);
    for text in right.all_text().filter(|text| !text.is_ascii()) {
        let as_utf_8 = text::decode(&encoding.encode(text).0);
        entry.drop_text(|old| old != text && (old == as_utf_8 || text::is_garbled(old)));
    }
}
