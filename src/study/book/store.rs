//! The file: a `redb` database of three tables.
//!
//! ```text
//! about       "version", and the checksum of a `.db` that it stands for
//! positions   a key -> its entry, turned as the key has it, and a CRC-32 of both
//! games       a game's hash -> its moves and result, and a CRC-32 of both
//! ```
//!
//! Every change is one transaction, which is on the disk when it returns.

use std::{
    io::ErrorKind,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use redb::{
    Database, DatabaseError, ReadOnlyDatabase, ReadOnlyTable, ReadTransaction, ReadableDatabase,
    ReadableTable, StorageError, Table, TableDefinition,
};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Entry,
    entry::{GameId, PlayedGame},
    key::{Address, Key, Kind},
    params::memory::*,
};
use crate::support::{files, version::Versions};

const VERSIONS: Versions = Versions(&[1]);
pub(super) const SIGNATURE: &[u8] = b"redb\x1A\n";

type Bytes = &'static [u8];
const ABOUT: TableDefinition<&str, u64> = TableDefinition::new("ainthu-book");
const POSITIONS: TableDefinition<Bytes, Bytes> = TableDefinition::new("positions");
const GAMES: TableDefinition<Bytes, Bytes> = TableDefinition::new("games");

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    /// Shares the file with other readers.
    Read,
    /// Has the file to itself, and makes it if it is not there.
    Write,
}

/// What work on a book may take, in bytes.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Memory(pub Option<usize>);

impl Memory {
    fn cache(self) -> usize {
        self.0.map_or(CACHE, |_| SMALL_CACHE)
    }

    pub(super) fn batch(self) -> usize {
        let fitting = self.0.map_or(BATCH, |bytes| bytes / 2 / BYTES_A_POSITION);
        fitting.min(BATCH)
    }

    pub(super) fn check(self, bytes: usize) -> Result<()> {
        ensure!(
            self.0.is_none_or(|most| bytes <= most),
            "that may take more memory than max_memory leaves"
        );
        Ok(())
    }

    pub(super) fn check_positions(self, count: usize) -> Result<()> {
        self.check(count.saturating_mul(BYTES_A_POSITION))
    }
}

enum Handle {
    Shared(ReadOnlyDatabase),
    Exclusive(Database),
}

pub struct Book {
    handle: Handle,
    path: PathBuf,
    pub(super) memory: Memory,
}

impl Book {
    pub fn open(path: &Path, access: Access, memory: Memory) -> Result<Self> {
        let open = || {
            let book = Self {
                handle: connect(path, access, memory)?,
                path: path.into(),
                memory,
            };
            book.check_version().map(|()| book)
        };
        open().with_context(|| format!("cannot open the book {}", path.display()))
    }

    fn check_version(&self) -> Result<()> {
        let transaction = self.begin_read()?;
        let is_new = transaction.list_tables()?.next().is_none();
        if is_new && matches!(self.handle, Handle::Exclusive(_)) {
            return self.write(|edit| edit.note("version", VERSIONS.newest()));
        }
        let version = self.noted("version").ok().flatten();
        let version = version.context("it is a database, but no book")?;
        Ok(VERSIONS.check(version)?)
    }

    fn begin_read(&self) -> Result<ReadTransaction> {
        Ok(match &self.handle {
            Handle::Shared(database) => database.begin_read()?,
            Handle::Exclusive(database) => database.begin_read()?,
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// A number that [`Edit::note`] has kept about the book itself.
    pub fn noted(&self, name: &str) -> Result<Option<u64>> {
        let about = self.begin_read()?.open_table(ABOUT)?;
        Ok(about.get(name)?.map(|number| number.value()))
    }

    /// The book as it is now.
    pub fn read(&self) -> Result<Snapshot> {
        let transaction = self.begin_read()?;
        Ok(Snapshot {
            positions: transaction.open_table(POSITIONS)?,
            games: transaction.open_table(GAMES)?,
        })
    }

    /// Keeps all that `change` does, or nothing if it fails.
    pub fn write<T>(&self, change: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let Handle::Exclusive(database) = &self.handle else {
            bail!("the book is read-only");
        };
        let cannot_write = || format!("cannot write the book {}", self.path.display());
        let mut transaction = database.begin_write().with_context(cannot_write)?;
        // Without this, the first opening after a kill would read the whole file.
        transaction.set_quick_repair(true);
        let changed = change(&mut Edit {
            about: transaction.open_table(ABOUT)?,
            positions: transaction.open_table(POSITIONS)?,
            games: transaction.open_table(GAMES)?,
            memory: self.memory,
        });
        let result = changed.map_err(|error| match error.downcast::<StorageError>() {
            Ok(error) => anyhow!(error).context(cannot_write()),
            Err(error) => error,
        })?;
        transaction.commit().with_context(cannot_write)?;
        Ok(result)
    }
}

fn connect(path: &Path, access: Access, memory: Memory) -> Result<Handle> {
    ensure!(!files::is_standard_stream(path), "a book must be a file");
    let found = path.metadata().ok();
    // Opening a pipe could wait for ever.
    ensure!(
        found.as_ref().is_none_or(|found| found.is_file()),
        "it is not a file"
    );
    let mut builder = Database::builder();
    builder.set_cache_size(memory.cache());
    let opened = match access {
        Access::Write => builder.create(path).map(Handle::Exclusive),
        Access::Read => match builder.open_read_only(path) {
            // The last writer was killed, and only a writer can take up its last commit.
            Err(DatabaseError::RepairAborted) => builder.open(path).map(Handle::Exclusive),
            opened => opened.map(Handle::Shared),
        },
    };
    opened.map_err(|error| match error {
        DatabaseError::DatabaseAlreadyOpen => anyhow!("it is in use by another process"),
        DatabaseError::Storage(StorageError::Io(error))
            if error.kind() == ErrorKind::InvalidData =>
        {
            anyhow!("it is not a book, though `ainthu book import` may bring it into one")
        }
        DatabaseError::Storage(StorageError::Io(error)) => {
            if found.is_none() && access == Access::Write {
                // Half of a new file, as a full disk leaves, would never open again.
                let _ = std::fs::remove_file(path);
            }
            error.into()
        }
        error => anyhow!(error).context("it is damaged"),
    })
}

/// Runs `job`, which opens or reads a book. The store trusts its pages, and may panic on one that
/// has been overwritten.
pub fn surviving_damage<T>(job: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(job)).unwrap_or_else(|_| bail!("the book is damaged"))
}

fn checksum(key: &[u8], body: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(body);
    hasher.finalize().to_le_bytes()
}

fn encode(key: &[u8], value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = postcard::to_allocvec(value).map_err(|error| anyhow!("{error}"))?;
    bytes.extend(checksum(key, &bytes));
    Ok(bytes)
}

fn decode<T: DeserializeOwned>(key: &[u8], bytes: &[u8]) -> Result<T> {
    let sound = bytes.split_last_chunk();
    let sound = sound.filter(|&(body, sum)| *sum == checksum(key, body));
    let value = sound.and_then(|(body, _)| postcard::from_bytes(body).ok());
    value.context("the book is damaged: an entry fails its checksum")
}

/// Reading, from a snapshot or in the middle of a change.
pub trait Entries {
    fn table(&self) -> &impl ReadableTable<Bytes, Bytes>;

    fn count(&self) -> Result<u64> {
        Ok(redb::ReadableTableMetadata::len(self.table())?)
    }

    fn has(&self, key: &Key) -> Result<bool> {
        Ok(self.table().get(&*key.0)?.is_some())
    }

    /// An entry, the way round that it is stored.
    fn stored(&self, key: &Key) -> Result<Option<Entry>> {
        let found = self.table().get(&*key.0)?;
        found.map(|bytes| decode(&key.0, bytes.value())).transpose()
    }

    /// An entry, the way round of the board that the address came from.
    fn get(&self, address: &Address) -> Result<Option<Entry>> {
        let entry = self.stored(&address.key)?;
        Ok(entry.map(|entry| entry.turned(address.symmetry.inverse())))
    }

    /// The entries of one kind or of all, fewest stones first. A damaged one spoils no other.
    fn all(
        &self,
        kind: Option<Kind>,
    ) -> Result<impl Iterator<Item = Result<(Key, Result<Entry>)>>> {
        let first = kind.map_or(Vec::new(), |kind| kind.prefix().into());
        let end = [&first[..], &[u8::MAX]].concat();
        Ok(self.table().range(&first[..]..&end[..])?.map(|row| {
            let (key, bytes) = row?;
            Ok((Key(key.value().into()), decode(key.value(), bytes.value())))
        }))
    }

    fn kinds(&self) -> Result<Vec<Kind>> {
        let mut kinds = Vec::new();
        let mut from = Vec::new();
        loop {
            let Some(row) = self.table().range(&from[..]..)?.next() else {
                return Ok(kinds);
            };
            let kind = Key(row?.0.value().into()).kind();
            let kind = kind.filter(|kind| !kinds.contains(kind));
            let kind = kind.context("the book is damaged: a key is no position")?;
            from = [&kind.prefix()[..], &[u8::MAX]].concat();
            kinds.push(kind);
        }
    }
}

pub struct Snapshot {
    positions: ReadOnlyTable<Bytes, Bytes>,
    games: ReadOnlyTable<Bytes, Bytes>,
}

impl Entries for Snapshot {
    fn table(&self) -> &impl ReadableTable<Bytes, Bytes> {
        &self.positions
    }
}

impl Snapshot {
    pub(super) fn games(&self) -> Result<impl Iterator<Item = Result<(GameId, PlayedGame)>>> {
        Ok(self.games.iter()?.map(|row| {
            let (id, bytes) = row?;
            Ok((id.value().try_into()?, decode(id.value(), bytes.value())?))
        }))
    }
}

/// A change under way.
pub struct Edit<'a> {
    about: Table<'a, &'static str, u64>,
    positions: Table<'a, Bytes, Bytes>,
    games: Table<'a, Bytes, Bytes>,
    pub(super) memory: Memory,
}

impl Entries for Edit<'_> {
    fn table(&self) -> &impl ReadableTable<Bytes, Bytes> {
        &self.positions
    }
}

impl Edit<'_> {
    pub fn note(&mut self, name: &str, number: u64) -> Result<()> {
        self.about.insert(name, number)?;
        Ok(())
    }

    /// Stores an entry that is already turned as the key has it.
    pub(super) fn store(&mut self, key: &Key, entry: &Entry) -> Result<()> {
        self.positions.insert(&*key.0, &*encode(&key.0, entry)?)?;
        Ok(())
    }

    /// Says whether there was such an entry.
    pub(super) fn remove(&mut self, key: &Key) -> Result<bool> {
        Ok(self.positions.remove(&*key.0)?.is_some())
    }

    pub(super) fn has_game(&self, id: &GameId) -> Result<bool> {
        Ok(self.games.get(&id[..])?.is_some())
    }

    /// Says whether the game is new.
    pub(super) fn add_game(&mut self, id: &GameId, game: &PlayedGame) -> Result<bool> {
        Ok(self.games.insert(&id[..], &*encode(id, game)?)?.is_none())
    }
}
