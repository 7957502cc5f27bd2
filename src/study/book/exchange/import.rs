//! One file into the book, whole or not at all.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{
    FileType,
    importer::{Imported, Importer},
    rapfi, records, table,
};
use crate::{
    proof::Proof,
    study::{
        book::{
            Access, Book, BookPosition, params::memory::BYTES_A_RECORD_BYTE, proved, prune::branch,
        },
        record::{ArchiveFile, Filter, Reading, Record},
    },
    support::{overwrite, stop::Stop},
};

/// Adds a file of any type. `progress` hears how many positions have been read.
pub fn import(
    book: &Book,
    path: &Path,
    reading: Reading,
    stop: &Stop,
    progress: &dyn Fn(u64),
) -> Result<Imported> {
    import_some(
        book,
        &ArchiveFile::named(path),
        reading,
        &Filter::default(),
        stop,
        progress,
    )
}

/// The same, but of a file of records only the games that the filter keeps.
pub fn import_some(
    book: &Book,
    file: &ArchiveFile,
    reading: Reading,
    filter: &Filter,
    stop: &Stop,
    progress: &dyn Fn(u64),
) -> Result<Imported> {
    let path = file.path.as_path();
    ensure!(
        !overwrite::is_same_file(book.path(), path),
        "{} is the book itself",
        path.display()
    );
    let file_type = FileType::of(path)?;
    ensure!(
        file_type == FileType::Other || *filter == Filter::default(),
        "{} holds positions, and only games can be filtered",
        path.display()
    );
    if matches!(
        file_type,
        FileType::Table | FileType::Proof | FileType::Other
    ) {
        // These are read whole.
        let length = path.metadata().map_or(0, |found| found.len() as usize);
        book.memory
            .check(length.saturating_mul(BYTES_A_RECORD_BYTE))?;
    }
    let name = || path.display().to_string();
    Importer::run(
        book,
        reading.encoding,
        stop,
        progress,
        |importer| match file_type {
            FileType::Book => {
                importer.merge(&Book::open(path, Access::Read, book.memory)?.read()?, None)
            }
            FileType::Rapfi => rapfi::read(importer, path, reading.encoding).with_context(name),
            FileType::Table => table::read(importer, path, reading.encoding).with_context(name),
            FileType::Proof => importer.merge(
                &proved_in(path, book, stop).with_context(name)?.read()?,
                None,
            ),
            FileType::Other => records::read(importer, file, reading, filter),
        },
    )
}

/// A book in memory with the positions of a proof, once that is verified.
fn proved_in(path: &Path, like: &Book, stop: &Stop) -> Result<Book> {
    let proof = Proof::read(path)??;
    proof.verify_until(stop).context("the proof is not valid")?;
    let book = Book::in_memory(path, like.memory)?;
    proved::keep(&book, &Record::of_proof(&proof)?.replay()?, &proof)?;
    Ok(book)
}

/// Adds a position and all below it to the book at `path`, which is made if it is not there.
pub fn split(book: &Book, root: &BookPosition, path: &Path) -> Result<Imported> {
    ensure!(
        !overwrite::is_same_file(path, book.path()),
        "{} is the book itself",
        path.display()
    );
    let keys = branch(book, root)?;
    let part = Book::open(path, Access::Write, book.memory)?;
    Importer::run(&part, None, &Stop::default(), &|_| (), |importer| {
        importer.merge(&book.read()?, Some(&keys))
    })
}
