//! Writing files safely: whole or not at all, and by one run at a time.

use std::{
    fs::{File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;

/// Opens a job's file for reading and writing, and keeps a second run from doing the same.
pub fn open_exclusively(path: &Path) -> Result<File> {
    let open = || {
        std::fs::create_dir_all(path.parent().unwrap_or(path))?;
        File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
    };
    let file = open().with_context(|| format!("cannot write to {}", path.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another run is writing to {}", path.display()),
        // Some network file systems have no locks, and there two runs could write at once.
        Err(TryLockError::Error(error)) => bail!(
            "cannot lock {}, and so will not add to it: {error}",
            path.display()
        ),
        Ok(()) => Ok(file),
    }
}

/// Writes a file whole or not at all, and has it on the disk before returning. A symbolic link
/// stays one, and the file that it names is written. `-` is stdout.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    stream_atomically(path, |file| file.write_all(bytes))
}

/// As [`write_atomically`], for contents that are too large to hold in memory.
pub fn stream_atomically(
    path: &Path,
    fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let write = || {
        if is_standard_stream(path) {
            let mut stdout = io::stdout().lock();
            return fill(&mut stdout).and_then(|()| stdout.flush());
        }
        // A device or a pipe, such as /dev/stdout, is there to be written to and not replaced.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return fill(&mut File::create(path)?);
        }
        let mut file = AtomicWriteFile::open(follow_links(path)?)?;
        fill(&mut file)?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Whether the path is `-`, which stands for stdin or stdout.
pub fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

/// Finds out, without changing anything, whether [`write_atomically`] could write a file here.
pub fn try_writing(path: &Path) -> io::Result<()> {
    AtomicWriteFile::open(follow_links(path)?)?.discard()
}

/// One name for all the ways to spell a path, whether or not a file is there yet.
pub fn resolved(path: &Path) -> PathBuf {
    let path = follow_links(path).unwrap_or(path.into());
    let path = std::path::absolute(&path).unwrap_or(path);
    match (path.canonicalize(), path.parent(), path.file_name()) {
        (Ok(whole), ..) => whole,
        (_, Some(folder), Some(name)) => resolved(folder).join(name),
        _ => path,
    }
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_path_buf();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() {
            return Ok(path);
        }
        path.set_file_name(path.read_link()?);
    }
    Err(io::Error::other("its symbolic links go round in a circle"))
}

/// The files in a folder that have this extension, in order of name.
pub fn files_in(folder: &Path, extension: &str) -> Result<Vec<PathBuf>> {
    let list = || {
        std::fs::read_dir(folder)?
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>>>()
    };
    let mut files = list().with_context(|| format!("cannot read {}", folder.display()))?;
    files.retain(|file| file.extension().is_some_and(|own| own == extension));
    files.sort();
    Ok(files)
}

#[cfg(all(test, unix))]
mod tests {
    use std::{fs, os::unix::fs::symlink};

    use super::*;

    #[test]
    fn a_link_is_followed_even_to_a_file_that_is_not_there_yet() {
        let folder = tempfile::tempdir().unwrap();
        let link = folder.path().join("link");
        symlink("target", &link).unwrap();
        for bytes in [&b"first"[..], b"second"] {
            write_atomically(&link, bytes).unwrap();
            assert!(link.is_symlink());
            assert_eq!(fs::read(folder.path().join("target")).unwrap(), bytes);
        }
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    }

    #[test]
    fn a_failure_names_the_file_and_leaves_nothing_behind() {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("folder")).unwrap();
        symlink("circle", folder.path().join("circle")).unwrap();
        for name in ["folder", "circle", "absent/file", &"long".repeat(100)] {
            let error = write_atomically(&folder.path().join(name), b"lost").unwrap_err();
            assert!(error.to_string().ends_with(name), "{error}");
            assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
        }
    }
}
