//! Opens a book's file. The store trusts its pages, and can abort or lose positions on a damaged
//! one, so their checksums are all checked first.

use std::{fs, io::ErrorKind, path::Path};

use anyhow::{Result, anyhow, ensure};
use redb::{Database, DatabaseError, ReadOnlyDatabase, StorageError, backends::InMemoryBackend};

use super::{
    access::{Access, Damaged, Memory, surviving_damage},
    pages,
};
use crate::support::files;

pub enum Handle {
    Shared(ReadOnlyDatabase),
    Exclusive(Database),
}

pub fn in_memory() -> Result<Handle> {
    Ok(Handle::Exclusive(
        Database::builder().create_with_backend(InMemoryBackend::new())?,
    ))
}

pub fn connect(path: &Path, access: Access, memory: Memory) -> Result<Handle> {
    ensure!(!files::is_standard_stream(path), "a book must be a file");
    let is_there = path.exists();
    // Opening a pipe could wait for ever.
    ensure!(!is_there || path.is_file(), "it is not a file");
    let mut builder = Database::builder();
    builder.set_cache_size(memory.cache());
    if is_there || access == Access::Read {
        match (surviving_damage(|| open_checked(path, memory))?, access) {
            (Some(checked), Access::Read) => return Ok(Handle::Shared(checked)),
            (Some(_), Access::Write) => (),
            (None, Access::Read) => return in_memory(),
            (None, Access::Write) => fs::OpenOptions::new().write(true).open(path)?.set_len(0)?,
        }
    }
    builder.create(path).map(Handle::Exclusive).map_err(explain)
}

/// Nothing, if the file was being made when its writer was killed or its disk filled.
fn open_checked(path: &Path, memory: Memory) -> Result<Option<ReadOnlyDatabase>> {
    let mut builder = Database::builder();
    builder
        .set_cache_size(memory.cache())
        .set_check_integrity_on_open(true);
    let opened = match builder.open_read_only(path) {
        Err(error @ DatabaseError::DatabaseAlreadyOpen) => Err(error),
        Err(_) if pages::is_unborn(path).is_ok_and(|it| it) => return Ok(None),
        // Only a writer can take up a killed writer's last commit. It lets go at once.
        Err(_) if pages::was_left_open(path).is_ok_and(|it| it) => builder
            .open(path)
            .and_then(Database::close)
            .and_then(|()| builder.open_read_only(path)),
        opened => opened,
    };
    match opened {
        Err(DatabaseError::Storage(StorageError::Io(error)))
            if matches!(
                error.kind(),
                ErrorKind::InvalidData | ErrorKind::UnexpectedEof
            ) =>
        {
            Err(if pages::resembles_book(path)? {
                Damaged.into()
            } else {
                anyhow!("it is not a book, though `ainthu book import` may bring it into one")
            })
        }
        opened => opened.map(Some).map_err(explain),
    }
}

fn explain(error: DatabaseError) -> anyhow::Error {
    match error {
        DatabaseError::DatabaseAlreadyOpen => anyhow!("it is in use by another process"),
        DatabaseError::Storage(StorageError::Io(error)) => error.into(),
        error => {
            log::info!("the store says: {error}");
            Damaged.into()
        }
    }
}
