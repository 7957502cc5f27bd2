//! The hash tables in a file, so that an analysis can be taken up on another day.
//!
//! ```text
//! "AINTHUHT"  version: u16  transpositions: u64  proof numbers: u64
//! that many of each:  key: u64  entry: u64       as the tables pack them
//! CRC-32 of all the above: u32                   little-endian throughout
//! ```
//!
//! Keys tell rules and sizes apart, and an entry fits a table of any size. So the version changes
//! only with the hash of a position or the packing of an entry.

use std::{
    fs::File,
    io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use super::{Engine, memory::Purpose};
use crate::{
    rules::Board,
    search::Limits,
    support::{
        files,
        table::{Entry, HashTable},
        version::Versions,
    },
};

const MAGIC: &[u8; 8] = b"AINTHUHT";
const VERSIONS: Versions = Versions(&[2]);
const HEADER: u64 = 26;
const ENTRY: u64 = 16;
const CHECKSUM: u64 = 4;

impl Engine {
    /// Writes the tables to `path`, and returns the number of entries. It replaces only a file of
    /// its own kind.
    pub(crate) fn dump_tables(&self, path: &Path) -> Result<u64> {
        let tables = self.tables.as_ref().context("nothing has been searched")?;
        if path.exists() {
            open(path).with_context(|| format!("will not replace {}", path.display()))?;
        }
        let counts = [
            tables.transpositions.entries().count() as u64,
            tables.proofs.entries().count() as u64,
        ];
        files::stream_atomically(path, |file| {
            let mut file = BufWriter::new(file);
            let mut checksum = crc32fast::Hasher::new();
            let mut write = |bytes: &[u8]| {
                checksum.update(bytes);
                file.write_all(bytes)
            };
            write(MAGIC)?;
            write(&(VERSIONS.newest() as u16).to_le_bytes())?;
            counts
                .into_iter()
                .chain(words(&tables.transpositions))
                .chain(words(&tables.proofs))
                .try_for_each(|word| write(&word.to_le_bytes()))?;
            file.write_all(&checksum.finalize().to_le_bytes())?;
            file.flush()
        })?;
        Ok(counts.iter().sum())
    }

    /// Adds the entries in `path` to the tables that a search of `board` would use, and returns
    /// their number. A file that is refused changes nothing.
    pub(crate) fn load_tables(
        &mut self,
        path: &Path,
        board: &Board,
        limits: &Limits,
    ) -> Result<u64> {
        let mut load = || -> Result<u64> {
            let mut file = BufReader::new(open(path)?);
            let counts = check(&mut file)?;
            self.new_game = false;
            let tables = self.prepare(board, limits, Purpose::Playing, false).tables;
            file.seek(SeekFrom::Start(HEADER))?;
            fill(&tables.transpositions, &mut file, counts[0])?;
            fill(&tables.proofs, &mut file, counts[1])?;
            Ok(counts.iter().sum())
        };
        load().with_context(|| format!("cannot load {}", path.display()))
    }
}

fn words<T: Entry>(table: &HashTable<T>) -> impl Iterator<Item = u64> {
    table.entries().flat_map(|(key, entry)| [key, entry.pack()])
}

fn fill<T: Entry>(table: &HashTable<T>, file: &mut impl Read, count: u64) -> io::Result<()> {
    for _ in 0..count {
        let key = u64::from_le_bytes(read(file)?);
        table.put(key, T::unpack(u64::from_le_bytes(read(file)?)));
    }
    Ok(())
}

fn read<const N: usize>(file: &mut impl Read) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    file.read_exact(&mut bytes).map(|()| bytes)
}

/// Opens a hash file, and reads past its magic.
fn open(path: &Path) -> Result<File> {
    // Opening a pipe or a terminal could block for ever.
    ensure!(path.metadata()?.is_file(), "it is not a file");
    let mut file = File::open(path)?;
    ensure!(
        read(&mut file).is_ok_and(|magic| &magic == MAGIC),
        "it is not an Ainthu hash file"
    );
    Ok(file)
}

/// Checks all of the file after its magic, and returns each table's entry count.
fn check(file: &mut BufReader<File>) -> Result<[u64; 2]> {
    let length = file.get_ref().metadata()?.len();
    ensure!(length >= HEADER + CHECKSUM, "it is cut short");
    VERSIONS.check(u16::from_le_bytes(read(file)?))?;
    let counts = [read(file)?, read(file)?].map(u64::from_le_bytes);
    let entries = u128::from(counts[0]) + u128::from(counts[1]);
    ensure!(
        entries * u128::from(ENTRY) == u128::from(length - HEADER - CHECKSUM),
        "it is damaged: its length does not match its header"
    );
    file.rewind()?;
    let mut checksum = crc32fast::Hasher::new();
    checksum.update(&read::<{ HEADER as usize }>(file)?);
    for _ in 0..entries {
        checksum.update(&read::<{ ENTRY as usize }>(file)?);
    }
    ensure!(
        checksum.finalize() == u32::from_le_bytes(read(file)?),
        "it is damaged: the checksum does not match"
    );
    Ok(counts)
}
