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
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, anyhow, bail};
use redb::{
    ReadOnlyTable, ReadTransaction, ReadableDatabase, ReadableTable, StorageError, Table,
    TableDefinition,
};
use serde::{Serialize, de::DeserializeOwned};

use super::{
    Entry,
    access::{Access, Damaged, Memory},
    connect::{self, Handle, connect},
    entry::{GameId, PlayedGame},
    key::{Address, Key, Kind},
    upgrade,
};
use crate::support::version::Versions;

const VERSIONS: Versions = Versions(&[1, 2]);

pub(super) const POSITIONS_NAME: &str = "positions";
pub(super) const GAMES_NAME: &str = "games";

type Bytes = &'static [u8];
const ABOUT: TableDefinition<&str, u64> = TableDefinition::new("ainthu-book");
const POSITIONS: TableDefinition<Bytes, Bytes> = TableDefinition::new(POSITIONS_NAME);
const GAMES: TableDefinition<Bytes, Bytes> = TableDefinition::new(GAMES_NAME);

pub struct Book {
    /// It is dropped after a failed write, since the store must then be opened anew.
    handle: Mutex<Option<Arc<Handle>>>,
    path: PathBuf,
    access: Access,
    /// Whether it is of version 1 still, as a book that is only read stays.
    is_old: bool,
    pub(super) memory: Memory,
}

impl Book {
    pub fn open(path: &Path, access: Access, memory: Memory) -> Result<Self> {
        let open = || Self::over(connect(path, access, memory)?, path, access, memory);
        open().with_context(|| format!("cannot open the book {}", path.display()))
    }

    /// An empty book that stands in for the one at `path`.
    pub fn in_memory(path: &Path, memory: Memory) -> Result<Self> {
        Self::over(connect::in_memory()?, path, Access::Read, memory)
    }

    fn over(handle: Handle, path: &Path, access: Access, memory: Memory) -> Result<Self> {
        let is_writable = matches!(handle, Handle::Exclusive(_));
        let mut book = Self {
            handle: Mutex::new(Some(handle.into())),
            path: path.into(),
            access,
            is_old: false,
            memory,
        };
        if book.begin_read()?.list_tables()?.next().is_none() {
            if !is_writable {
                return Self::in_memory(path, memory);
            }
            book.write(|edit| edit.note("version", VERSIONS.newest()))?;
        }
        let version = book.noted("version").ok().flatten();
        let version = version.context("it is a database, but no book")?;
        VERSIONS.check(version)?;
        match version {
            1 if is_writable => book.upgrade()?,
            _ => book.is_old = version == 1,
        }
        Ok(book)
    }

    /// Rewrites the entries of version 1.
    pub(super) fn upgrade(&self) -> Result<()> {
        let old = Snapshot {
            is_old: true,
            ..self.read()?
        };
        self.write(|edit| {
            for row in old.all(None)? {
                if let (key, Ok(entry)) = row?
                    && entry.expansion.is_some()
                {
                    edit.store(&key, &entry)?;
                }
            }
            edit.note("version", VERSIONS.newest())
        })
    }

    fn handle(&self) -> Result<Arc<Handle>> {
        let mut slot = self.handle.lock().map_err(|_| Damaged)?;
        let handle = match slot.take() {
            Some(handle) => handle,
            None => connect(&self.path, self.access, self.memory)?.into(),
        };
        Ok(slot.insert(handle).clone())
    }

    fn begin_read(&self) -> Result<ReadTransaction> {
        Ok(match &*self.handle()? {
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
            is_old: self.is_old,
        })
    }

    /// Keeps all that `change` does, or nothing if it fails.
    pub fn write<T>(&self, change: impl FnOnce(&mut Edit) -> Result<T>) -> Result<T> {
        let handle = self.handle()?;
        let Handle::Exclusive(database) = &*handle else {
            bail!("the book is read-only");
        };
        let result = self.transact(database, change);
        if result.is_err() && database.begin_write().is_err() {
            *self.handle.lock().map_err(|_| Damaged)? = None;
        }
        result
    }

    fn transact<T>(
        &self,
        database: &redb::Database,
        change: impl FnOnce(&mut Edit) -> Result<T>,
    ) -> Result<T> {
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

pub(super) fn decode<T: DeserializeOwned>(key: &[u8], bytes: &[u8]) -> Result<T> {
    let sound = bytes.split_last_chunk();
    let sound = sound.filter(|&(body, sum)| *sum == checksum(key, body));
    let value = sound.and_then(|(body, _)| postcard::from_bytes(body).ok());
    value.context(Damaged)
}

/// Reading, from a snapshot or in the middle of a change.
pub trait Entries {
    fn table(&self) -> &impl ReadableTable<Bytes, Bytes>;

    fn decode_entry(&self, key: &Key, bytes: &[u8]) -> Result<Entry> {
        decode(&key.0, bytes)
    }

    fn count(&self) -> Result<u64> {
        Ok(redb::ReadableTableMetadata::len(self.table())?)
    }

    fn has(&self, key: &Key) -> Result<bool> {
        Ok(self.table().get(&*key.0)?.is_some())
    }

    /// An entry, the way round that it is stored.
    fn stored(&self, key: &Key) -> Result<Option<Entry>> {
        let found = self.table().get(&*key.0)?;
        found
            .map(|bytes| self.decode_entry(key, bytes.value()))
            .transpose()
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
            let key = Key(key.value().into());
            let entry = self.decode_entry(&key, bytes.value());
            Ok((key, entry))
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
            let kind = kind.context(Damaged)?;
            from = [&kind.prefix()[..], &[u8::MAX]].concat();
            kinds.push(kind);
        }
    }
}

pub struct Snapshot {
    positions: ReadOnlyTable<Bytes, Bytes>,
    games: ReadOnlyTable<Bytes, Bytes>,
    is_old: bool,
}

impl Entries for Snapshot {
    fn decode_entry(&self, key: &Key, bytes: &[u8]) -> Result<Entry> {
        let entry = decode(&key.0, bytes)?;
        if !self.is_old {
            return Ok(entry);
        }
        upgrade::from_version_1(key, entry, |child| {
            let found = self.positions.get(&*child.0)?;
            found
                .map(|bytes| decode(&child.0, bytes.value()))
                .transpose()
        })
    }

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
