//! Keeps a command from destroying a file. Every output is claimed before the work starts.

use std::{
    fs::File,
    io::Read,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use flate2::read::GzDecoder;
use same_file::Handle;

use super::{files, text};

/// What an output is. The first five can be made again at will, so one may replace another of its
/// own kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Product {
    Picture,
    Plot,
    ReviewPage,
    Proof,
    MatchReport,
    /// Games, studies, tables and weights, which may be someone's work however they look.
    Work,
}

impl Product {
    /// Whether a file that starts so is one that we wrote as this.
    fn begins(self, start: &str) -> bool {
        match self {
            Self::Picture => start.starts_with(r#"<svg font-family="sans-serif" font-size="14" "#),
            Self::Plot => start.starts_with("<svg ") && start.contains(">\nValue loss\n<"),
            Self::ReviewPage => {
                start.starts_with("<!doctype html>") && start.contains("<title>Game review</title>")
            }
            Self::Proof => start.starts_with(r#"{"format":"ainthu-proof""#),
            Self::MatchReport => start.starts_with("[Event \"Ainthu match\"]\n"),
            Self::Work => false,
        }
    }

    fn may_replace(self, path: &Path) -> Result<bool> {
        const START: u64 = 512;
        let mut start = Vec::new();
        File::open(path)?.take(START).read_to_end(&mut start)?;
        if start.starts_with(&text::GZIP) {
            start.clear();
            let unpacked = GzDecoder::new(File::open(path)?)
                .take(START)
                .read_to_end(&mut start);
            return Ok(unpacked.is_ok()
                && self == Self::Proof
                && self.begins(&text::decode(&start)));
        }
        Ok(start.is_empty() || self.begins(&text::decode(&start)))
    }
}

/// The files of one command.
#[derive(Default)]
pub struct Outputs {
    /// The user lets an output replace any file, even an input.
    overwrite: bool,
    inputs: Vec<PathBuf>,
    /// What nothing may replace: books in use, and the outputs so far.
    taken: Vec<PathBuf>,
    /// A folder that the command keeps its work in, and the endings of its files there.
    work: Option<(PathBuf, &'static [&'static str])>,
}

impl Outputs {
    pub fn new(overwrite: bool) -> Self {
        Self {
            overwrite,
            ..Self::default()
        }
    }

    pub fn reading<'a>(mut self, inputs: impl IntoIterator<Item = &'a Path>) -> Self {
        self.inputs.extend(inputs.into_iter().map(Path::to_owned));
        self
    }

    pub fn using_book(mut self, book: Option<&Path>) -> Self {
        self.taken.extend(book.map(Path::to_owned));
        self
    }

    /// The folder need not be there yet.
    pub fn working_in(mut self, folder: Option<&Path>, endings: &'static [&'static str]) -> Self {
        self.work = folder.map(|folder| (files::resolved(folder), endings));
        self
    }

    /// Refuses a path that cannot be written, or at which something would be lost.
    pub fn claim(&mut self, path: Option<&Path>, product: Product) -> Result<()> {
        let Some(path) = path else { return Ok(()) };
        self.check(path, product)
            .with_context(|| format!("cannot write {}", path.display()))?;
        self.taken.push(path.into());
        Ok(())
    }

    fn check(&self, path: &Path, product: Product) -> Result<()> {
        let is_taken = self
            .taken
            .iter()
            .any(|other| other == path || is_same_file(path, other));
        ensure!(!is_taken, "it is the book, or is named for two outputs");
        if files::is_standard_stream(path) {
            return Ok(());
        }
        let place = files::resolved(path);
        let folder = place
            .parent()
            .filter(|_| !place.is_dir())
            .context("it is a folder")?;
        if let Some((work, endings)) = &self.work {
            let name = place.file_name().unwrap_or_default().to_string_lossy();
            let is_work = folder == work && endings.iter().any(|ending| name.ends_with(ending));
            ensure!(
                !is_work && !work.starts_with(&place),
                "this command keeps its work there"
            );
            if !folder.exists() && work.starts_with(folder) {
                return Ok(());
            }
        }
        ensure!(folder.is_dir(), "there is no such folder");
        match path.metadata() {
            // A device or a pipe is written to, and not replaced.
            Ok(found) if !found.is_file() => return Ok(()),
            Ok(_) if self.overwrite => (),
            Ok(_) if self.inputs.iter().any(|input| is_same_file(path, input)) => {
                bail!("it is this command's input: name another file, or give --overwrite")
            }
            Ok(_) => ensure!(product.may_replace(path)?, AlreadyThere),
            Err(_) => (),
        }
        Ok(files::try_writing(path)?)
    }
}

#[derive(Debug, thiserror::Error)]
#[error("it holds something that would be lost: name another file, or give --overwrite")]
pub struct AlreadyThere;

/// Whether writing to `output` would replace `other`, under whatever name, and whether or not it is
/// there yet. As `other`, `-` is stdin.
pub fn is_same_file(output: &Path, other: &Path) -> bool {
    if files::is_standard_stream(output) {
        return false;
    }
    // Opening a pipe to look at it could wait for ever.
    let handle = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok())?;
    let other_handle = if files::is_standard_stream(other) {
        Handle::stdin().ok()
    } else if files::resolved(output) == files::resolved(other) {
        return true;
    } else {
        handle(other)
    };
    handle(output).is_some_and(|own| Some(own) == other_handle)
}
