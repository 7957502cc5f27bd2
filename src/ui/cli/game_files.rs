//! The games of some files and folders, and the flags that narrow them.

use std::{
    collections::{BTreeMap, HashMap},
    path::{Path, PathBuf},
    sync::Mutex,
};

use anyhow::{Context, Error, Result, ensure};

use super::{
    args,
    interrupt::{check_finished, interrupt},
    output::{note, progress_bar},
    position::{ReadingArgs, Side, assumed_rule},
};
use crate::{
    engine::Options,
    lab::arena,
    rules::{Rule, Size},
    study::record::{
        Archive, ArchiveFile, ENDINGS, Event, Fate, Filter, Given, Match, Period, Place, Reading,
        Record, Tree, Winner, typed_moves,
    },
    support::{jobs, text::Undecodable},
};

const MOST_NAMED_FAULTS: usize = 20;

#[derive(Clone, Copy, clap::ValueEnum)]
enum FateArg {
    Win,
    Loss,
    Draw,
}

#[derive(clap::Args)]
pub struct FilterArgs {
    /// Only the games of a player with all these words in its name
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,
    /// Only those in which the player had this colour
    #[arg(long, alias = "color", ignore_case = true)]
    colour: Option<Side>,
    /// Only those with this result for the player, or the colour
    #[arg(long, ignore_case = true)]
    result: Option<FateArg>,
    /// Only those played from this year, month or day on: 2024, 2024-05 or 2024-05-31
    #[arg(long, value_name = "DATE")]
    since: Option<Period>,
    /// Only those played up to the end of this one
    #[arg(long, value_name = "DATE")]
    until: Option<Period>,
    /// Only those that reach this position, in any line and order and under any symmetry
    #[arg(long, value_name = "MOVES")]
    reaching: Option<String>,
}

impl FilterArgs {
    /// For a command that looks at the player's side of each game.
    pub fn for_one_side(&self) -> Result<Filter> {
        let filter = Filter {
            player: self.player.clone(),
            colour: self.colour.map(Into::into),
            result: self
                .result
                .map(|it| [Fate::Win, Fate::Loss, Fate::Draw][it as usize]),
            since: self.since,
            until: self.until,
            reaching: self
                .reaching
                .as_deref()
                .map(typed_moves)
                .transpose()
                .context("--reaching")?,
        };
        ensure!(
            filter.says_whose_result(),
            "--result needs --player or --colour, to say whose it is"
        );
        Ok(filter)
    }

    /// For one that takes games whole.
    pub fn filter(&self) -> Result<Filter> {
        ensure!(
            self.colour.is_none() || self.player.is_some() || self.result.is_some(),
            "--colour needs --player or --result, since every game has both colours"
        );
        self.for_one_side()
    }

    pub fn check_unused(&self) -> Result<()> {
        let is_unused = self.for_one_side().is_ok_and(|it| it == Filter::default());
        ensure!(is_unused, "the flags that narrow the games need --all");
        Ok(())
    }
}

#[derive(clap::Args)]
pub struct GameFiles {
    /// Records in any format, or folders of them, such as a match's. - is stdin
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// freestyle, standard, renju, caro or caro-exact [default: what each file says]
    #[arg(long)]
    rule: Option<Rule>,
    /// The board: 15, or 20x15 [default: what each file says]
    #[arg(long)]
    pub size: Option<Size>,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    pub filter: FilterArgs,
}

impl GameFiles {
    pub fn open(&self) -> Result<Archive> {
        self.open_with(self.filter.filter()?)
    }

    pub fn open_with(&self, filter: Filter) -> Result<Archive> {
        let reading = self.reading.reading(Given {
            rule: self.rule,
            size: self.size,
        })?;
        archive(&self.paths, reading, filter)
    }
}

pub fn archive(paths: &[PathBuf], reading: Reading, filter: Filter) -> Result<Archive> {
    let mut files = Vec::new();
    let mut winners = HashMap::new();
    for path in paths {
        if !path.is_dir() {
            files.push(ArchiveFile::named(path));
            continue;
        }
        let found = ArchiveFile::find_in(path)?;
        ensure!(
            !found.is_empty(),
            "there is no record in {}: those end in .{}",
            path.display(),
            ENDINGS.join(", .")
        );
        for mut file in found {
            let folder = file.path.parent().unwrap_or(path);
            if !winners.contains_key(folder) {
                winners.insert(folder.to_owned(), arena::winners(folder)?);
            }
            file.winner = winners[folder]
                .get(&file.path)
                .map(|it| it.map_or(Winner::Draw, Winner::of));
            // What else lies in a match's folder was made from its games, or is not finished.
            if file.winner.is_some() || winners[folder].is_empty() {
                files.push(file);
            }
        }
    }
    Ok(Archive {
        files,
        reading,
        filter,
    })
}

pub fn paths(archive: &Archive) -> impl Iterator<Item = &Path> {
    archive.files.iter().map(|file| file.path.as_path())
}

/// Goes through the games that are kept. One that is at fault, in reading or in `work` or `take`, is
/// named and left out, unless all are. Returns how many were.
pub fn each<'a, T: Send>(
    archive: &'a Archive,
    work: impl Fn(Place<'a>, Tree, Match) -> Result<T> + Sync,
    mut take: impl FnMut(T) -> Result<()>,
) -> Result<usize> {
    let work = |place, mut tree: Tree, found| {
        let assumed = tree.is_rule_assumed.then(|| assumed_rule(tree.rule));
        let garbled = tree.is_garbled().then(|| Undecodable.to_string());
        Ok((
            place,
            [assumed, garbled, tree.doubt.take()],
            work(place, tree, found)?,
        ))
    };
    let (mut sound, mut faults) = (0, 0);
    let mut named: Vec<(Place, Error)> = Vec::new();
    // Each with the first file that raised it.
    let mut doubts: BTreeMap<String, &Path> = BTreeMap::new();
    archive.walk(work, |event| {
        let fault = match event {
            Event::Doubt(path, doubt) => {
                doubts.entry(doubt).or_insert(path);
                return Ok(());
            }
            Event::Skipped => None,
            Event::Fault(place, fault) => Some((place, fault)),
            Event::Kept((place, own, kept)) => {
                for doubt in own.into_iter().flatten() {
                    doubts.entry(doubt).or_insert(place.path);
                }
                take(kept).err().map(|fault| (place, fault))
            }
        };
        match fault {
            None => sound += 1,
            // The right encoding would mend it, so nothing is written without it.
            Some((place, fault)) if fault.is::<Undecodable>() => {
                return Err(fault.context(name(archive, place)));
            }
            Some(fault) => {
                faults += 1;
                named.extend((faults <= MOST_NAMED_FAULTS).then_some(fault));
            }
        }
        Ok(())
    })?;
    if sound == 0 {
        let (place, fault) = named.into_iter().next().context("no game was found")?;
        return Err(fault.context(place.path.display().to_string()));
    }
    for (place, fault) in &named {
        note(format!("{} is left out: {fault:#}", name(archive, *place)));
    }
    if faults > named.len() {
        note(format!("and so are {} more", faults - named.len()));
    }
    for (doubt, path) in doubts {
        note(format!("{}: {doubt}", path.display()));
    }
    Ok(faults)
}

fn name(archive: &Archive, place: Place) -> String {
    match archive.files.len() {
        1 => format!("game {}", place.index),
        _ => place.to_string(),
    }
}

pub struct NamedGame<'a> {
    pub place: Place<'a>,
    pub name: String,
    pub tree: Tree,
    pub record: Record,
    /// By colour: whether that is the player whom the filter names.
    pub sides: [bool; 2],
}

/// The games that are kept, each checked move by move, and how many were left out.
pub fn read(archive: &Archive) -> Result<(Vec<NamedGame<'_>>, usize)> {
    let mut games = Vec::new();
    let game = |place, tree: Tree, found: Match| {
        let record = tree.record(archive.reading.rows)?;
        record.replay()?;
        Ok(NamedGame {
            place,
            name: Place::to_string(&place),
            tree,
            record,
            sides: found.sides,
        })
    };
    let left_out = each(archive, game, |game| {
        games.push(game);
        Ok(())
    })?;
    ensure!(!games.is_empty(), "no game is kept by those flags");
    Ok((games, left_out))
}

#[derive(clap::Args)]
pub struct Concurrency {
    /// Games at a time [default: all cores]
    #[arg(long, value_parser = args::threads)]
    pub concurrency: Option<usize>,
}

impl Concurrency {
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
