//! The games of many files, read side by side and handed on in order.

use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result};
use rayon::prelude::*;

use super::{
    Collection, Reading, Tree,
    details::Winner,
    filter::{Filter, Match},
};

/// So many files are opened at a time, or fewer if they come to so many bytes.
const FILES: usize = 1024;
const BYTES: u64 = 32 << 20;
/// So many games are read at a time.
const BATCH: usize = 4096;
/// A folder's records are known by these, with or without `.gz`. It often holds other files too.
pub const ENDINGS: [&str; 7] = ["sgf", "psq", "lib", "rif", "rec", "sav", "pos"];

pub struct ArchiveFile {
    pub path: PathBuf,
    /// Whether it was found in a folder, so that it may be left out if it cannot be read.
    pub is_found: bool,
    /// From the results of its match. A `.psq` does not tell who resigned or forfeited.
    pub winner: Option<Winner>,
}

pub struct Archive {
    pub files: Vec<ArchiveFile>,
    pub reading: Reading,
    pub filter: Filter,
}

/// Where a game is.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub path: &'a Path,
    /// From 1.
    pub index: usize,
    /// Whether its file has no other.
    pub is_alone: bool,
}

/// What comes of reading.
pub enum Event<'a, T> {
    Kept(T),
    Skipped,
    Fault(Place<'a>, Error),
    /// Something in a file that may not have been read as it was meant.
    Doubt(&'a Path, String),
}

impl ArchiveFile {
    pub fn named(path: &Path) -> Self {
        Self {
            path: path.into(),
            is_found: false,
            winner: None,
        }
    }

    /// The records in a folder and in those below it, in order of name. Links to folders are not
    /// followed, so there is no circle.
    pub fn find_in(folder: &Path) -> Result<Vec<Self>> {
        let mut files = Vec::new();
        for entry in walkdir::WalkDir::new(folder).sort_by_file_name() {
            let entry = entry.with_context(|| format!("cannot read {}", folder.display()))?;
            let name = entry.file_name().to_string_lossy().to_lowercase();
            let ending = name.trim_end_matches(".gz").rsplit_once('.').map(|it| it.1);
            if ending.is_some_and(|it| ENDINGS.contains(&it))
                && !name.starts_with('.')
                && entry.path().is_file()
            {
                files.push(Self {
                    is_found: true,
                    ..Self::named(entry.path())
                });
            }
        }
        Ok(files)
    }

    /// Gives its game the result that is known of it.
    pub fn complete(&self, mut tree: Tree) -> Tree {
        if let Some(winner) = self.winner {
            tree.details.result = winner.result().into();
        }
        tree
    }
}

impl Archive {
    /// Does `work` on each game that the filter keeps, on every core, and tells `hear` in order.
    pub fn walk<'a, T: Send>(
        &'a self,
        work: impl Fn(Place<'a>, Tree, Match) -> Result<T> + Sync,
        mut hear: impl FnMut(Event<'a, T>) -> Result<()>,
    ) -> Result<()> {
        let mut rest = &self.files[..];
        while !rest.is_empty() {
            let (files, later) = rest.split_at(batch_length(rest));
            rest = later;
            let opened = files
                .par_iter()
                .map(|file| Collection::open(&file.path, self.reading));
            let mut collections = Vec::new();
            for (file, opened) in files.iter().zip(opened.collect::<Vec<_>>()) {
                match opened {
                    Ok(mut games) => {
                        games
                            .doubt
                            .take()
                            .map(|it| hear(Event::Doubt(&file.path, it)))
                            .transpose()?;
                        collections.push((file, games));
                    }
                    Err(fault) if file.is_found => {
                        let place = Place {
                            path: &file.path,
                            index: 1,
                            is_alone: true,
                        };
                        hear(Event::Fault(place, fault))?;
                    }
                    Err(fault) => return Err(fault),
                }
            }
            let mut games = collections
                .iter()
                .flat_map(|it| (1..=it.1.games()).map(move |index| (it, index)));
            while let batch @ [_, ..] = &games.by_ref().take(BATCH).collect::<Vec<_>>()[..] {
                let read = batch
                    .par_iter()
                    .map(|&((file, games), index)| self.read(file, games, index, &work));
                read.collect::<Vec<_>>()
                    .into_iter()
                    .try_for_each(&mut hear)?;
            }
        }
        Ok(())
    }

    fn read<'a, T>(
        &self,
        file: &'a ArchiveFile,
        games: &Collection,
        index: usize,
        work: impl Fn(Place<'a>, Tree, Match) -> Result<T>,
    ) -> Event<'a, T> {
        let place = Place {
            path: &file.path,
            index,
            is_alone: games.games() == 1,
        };
        let kept = games.game(index).and_then(|tree| {
            let tree = file.complete(tree);
            self.filter
                .apply(&tree)
                .map(|found| work(place, tree, found))
                .transpose()
        });
        match kept {
            Ok(kept) => kept.map_or(Event::Skipped, Event::Kept),
            Err(fault) => Event::Fault(place, fault),
        }
    }
}

fn batch_length(files: &[ArchiveFile]) -> usize {
    let mut bytes = 0;
    let fitting = files.iter().take(FILES).take_while(|file| {
        bytes += file.path.metadata().map_or(0, |it| it.len());
        bytes <= BYTES
    });
    fitting.count().max(1)
}

impl std::fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}", self.path.display())?;
        if !self.is_alone {
            write!(f, " #{}", self.index)?;
        }
        Ok(())
    }
}
