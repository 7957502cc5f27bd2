//! What is sound in a damaged book. Every entry has a checksum of its own, so it can be trusted
//! wherever in the file it is found.

use std::{
    collections::HashSet,
    fmt, fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::{
    Access, Book, Entries, Entry, Memory,
    access::Damaged,
    check::Faults,
    entry::{GameId, PlayedGame},
    key::Key,
    pages::Pages,
    store::{self, Edit},
};

#[derive(Clone, Copy, Serialize)]
pub struct Survey {
    /// Those that can be read.
    pub positions: u64,
    /// The positions and games that are unreadable or cut off from the rest. Damage elsewhere in the
    /// file counts as one.
    pub damaged: u64,
    /// The positions of which no sound copy was found, unless even their number is lost.
    pub lost: Option<u64>,
}

impl fmt::Display for Survey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            positions,
            damaged,
            lost,
        } = *self;
        if damaged == 0 {
            return write!(f, "the book is sound, and has {positions} positions");
        }
        let lost = lost.map_or("an unknown number".into(), |lost| lost.to_string());
        write!(
            f,
            "the book is damaged: {positions} positions can be read, and {lost} cannot"
        )
    }
}

/// The book if it is sound, and otherwise what can be saved of it, in memory.
pub fn open_what_is_sound(path: &Path, memory: Memory) -> Result<(Book, Survey)> {
    let sound =
        Book::open(path, Access::Read, memory).and_then(|book| Ok((count_all(&book)?, book)));
    match sound {
        Ok((positions, book)) => Ok((
            book,
            Survey {
                positions,
                damaged: 0,
                lost: Some(0),
            },
        )),
        Err(error) if error.is::<Damaged>() => {
            memory.check(path.metadata()?.len() as usize * 2)?;
            let book = Book::in_memory(path, memory)?;
            let survey = gather(path, &book)?;
            Ok((
                book,
                Survey {
                    damaged: survey.damaged.max(1),
                    ..survey
                },
            ))
        }
        Err(error) => Err(error),
    }
}

/// Makes a new book of all that is in `sound`.
pub fn copy(sound: &Book, path: &Path) -> Result<()> {
    ensure!(
        !path.exists(),
        "{} is there, and would be overwritten",
        path.display()
    );
    let (entries, copy) = (
        sound.read()?,
        Book::open(path, Access::Write, sound.memory)?,
    );
    copy.write(|edit| {
        for row in entries.all(None)? {
            let (key, entry) = row?;
            edit.store(&key, &entry?)?;
        }
        for row in entries.games()? {
            let (id, game) = row?;
            edit.add_game(&id, &game)?;
        }
        Ok(())
    })
}

/// Puts a sound copy in the place of a damaged book, which is kept under the name that it returns.
pub fn replace(sound: &Book, path: &Path) -> Result<PathBuf> {
    let free_name = |ending: &str| {
        let mut names = (1..).map(|number| path.with_added_extension(format!("{ending}-{number}")));
        names.find(|name| !name.exists()).context("no name is free")
    };
    let (new, kept) = (free_name("new")?, free_name("damaged")?);
    copy(sound, &new)?;
    fs::rename(path, &kept)?;
    fs::rename(new, path)?;
    Ok(kept)
}

/// Reads every entry, and returns the number of positions.
fn count_all(book: &Book) -> Result<u64> {
    let entries = book.read()?;
    let mut count = 0;
    for row in entries.all(None)? {
        row?.1?;
        count += 1;
    }
    entries.games()?.try_for_each(|game| game.map(drop))?;
    ensure!(count == entries.count()?, Damaged);
    Ok(count)
}

fn gather(path: &Path, into: &Book) -> Result<Survey> {
    let mut pages = Pages::open(path)?;
    let tables = pages.tables()?;
    let named = |name: &str| {
        tables
            .iter()
            .find(|(own, _)| own == name.as_bytes())
            .map(|&(_, table)| table)
    };
    let [positions, games] = [store::POSITIONS_NAME, store::GAMES_NAME].map(named);
    let survey = into.write(|edit| {
        let mut reached = 0;
        for table in [positions, games].into_iter().flatten() {
            pages.walk(table, &mut |key, value| {
                reached += u64::from(take(edit, key, value, &mut HashSet::new())?);
                Ok(())
            })?;
        }
        let expected = positions
            .zip(games)
            .map(|(one, other)| one.length.saturating_add(other.length));
        // The pages that are out of use hold older entries, and deleted ones, so they come last.
        if expected != Some(reached) {
            let mut strays = HashSet::new();
            pages.scan(&mut |key, value| take(edit, key, value, &mut strays).map(drop))?;
        }
        let count = edit.count()?;
        Ok(Survey {
            positions: count,
            damaged: expected.map_or(count, |expected| expected.abs_diff(reached)),
            lost: positions.map(|table| table.length.saturating_sub(count)),
        })
    })?;
    // Its version may be lost too, and an entry of today's is no worse for this.
    into.upgrade()?;
    let stale = Faults::find(into)?.stale;
    Faults {
        stale,
        ..Faults::default()
    }
    .mend(into)?;
    Ok(survey)
}

/// Stores a sound entry or game, and says whether it is new. Of the entries that were found as
/// `strays`, the fullest copy stands.
fn take(edit: &mut Edit, key: &[u8], value: &[u8], strays: &mut HashSet<Key>) -> Result<bool> {
    let position = Key(key.into());
    if position.board().is_ok()
        && let Ok(entry) = store::decode::<Entry>(key, value)
    {
        let fullness = |entry: &Entry| {
            (
                entry.games.games,
                entry.comment.len(),
                entry.own().map(|own| own.rank()),
            )
        };
        let old = edit.stored(&position)?;
        let is_fuller =
            |old: &Entry| strays.contains(&position) && fullness(&entry) > fullness(old);
        if old.as_ref().is_none_or(is_fuller) {
            edit.store(&position, &entry)?;
            strays.insert(position);
        }
        return Ok(old.is_none());
    }
    match (
        GameId::try_from(key),
        store::decode::<PlayedGame>(key, value),
    ) {
        (Ok(id), Ok(game)) => edit.add_game(&id, &game),
        _ => Ok(false),
    }
}
