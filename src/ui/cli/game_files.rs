//! The games of some files and folders, for the commands that work through them side by side.

use std::{
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Result, ensure};

use super::{
    args,
    interrupt::{check_finished, interrupt},
    output::progress_bar,
    position::ReadingArgs,
};
use crate::{
    engine::Options,
    rules::Rule,
    study::record::{Collection, Given, Record, Tree},
    support::{files, jobs},
};

#[derive(clap::Args)]
pub struct GameFiles {
    /// Records, or the folders of matches
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// [default: what each file says]
    #[arg(long)]
    rule: Option<Rule>,
    #[command(flatten)]
    reading: ReadingArgs,
    /// Games at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    concurrency: Option<usize>,
}

pub struct NamedGame {
    /// Its file, with its number there if that has several.
    pub name: String,
    pub tree: Tree,
    pub record: Record,
}

impl GameFiles {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.paths.iter().map(PathBuf::as_path)
    }

    pub fn read(&self) -> Result<Vec<NamedGame>> {
        let reading = self.reading.reading(Given {
            rule: self.rule,
            size: None,
        })?;
        let mut games = Vec::new();
        for path in &self.paths {
            let files = if path.is_dir() {
                files::files_in(path, "psq")?
            } else {
                vec![path.clone()]
            };
            ensure!(!files.is_empty(), "there is no .psq in {}", path.display());
            for file in files {
                let collection = Collection::open(&file, reading)?;
                for number in 1..=collection.games() {
                    let name = match collection.games() {
                        1 => file.display().to_string(),
                        _ => format!("{} #{number}", file.display()),
                    };
                    let read = || -> Result<_> {
                        let tree = collection.game(number)?;
                        let record = tree.record(collection.rows)?;
                        record.replay().map(|_| (tree, record))
                    };
                    let (tree, record) = read().with_context(|| name.clone())?;
                    games.push(NamedGame { name, tree, record });
                }
            }
        }
        Ok(games)
    }

    /// Does `work` on each game, and returns the results in the games' order.
    pub fn map<T: Send>(
        &self,
        games: &[NamedGame],
        work: impl Fn(&NamedGame) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let workers = self.concurrency.unwrap_or_else(Options::default_threads);
        let bar = progress_bar(0, games.len() as u64);
        let results = Mutex::new(Vec::new());
        let shared = jobs::share_out(
            workers,
            interrupt(),
            games.iter().enumerate(),
            || (),
            |(), (place, game)| {
                let result = work(game).with_context(|| game.name.clone())?;
                results
                    .lock()
                    .expect("a worker panicked")
                    .push((place, result));
                bar.inc(1);
                Ok(())
            },
        );
        bar.finish_and_clear();
        check_finished("not every game was searched").and(shared)?;
        let mut results = results.into_inner().expect("a worker panicked");
        results.sort_by_key(|&(place, _)| place);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }
}
