//! What each database command does.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{marks, marks::message};
use crate::{
    protocol::{
        command::{
            database::{Action, Database, Export, Filter, Query},
            file,
        },
        engine_book::{BookClient, LazyBook},
        game::{ManagedGame, Owner},
        output::say,
        responder::Responder,
    },
    rules::Point,
    study::{
        book::{
            Access, Book, BookPosition, Entries, Entry, Label, Shown, change,
            check::Faults,
            exchange,
            exchange::{Exported, FileType, Imported, Target},
            prune,
            salvage::{self, Survey},
        },
        record::{Given, Reading},
    },
    support::{
        overwrite::{AlreadyThere, Outputs, Product},
        stop::Stop,
        text::{self, Undecodable},
    },
};

pub fn answer(responder: &mut Responder<impl Write + Send>, command: Database) -> Result<()> {
    if responder.settings.max_memory().is_some() && takes_memory(&command) {
        responder.engine.forget();
    }
    let lines = match command {
        Database::At(action, moves) => at(responder, action, &moves)?,
        Database::Open(path) => open(responder, file(&path)?)?,
        // Every change is on the disk once the jobs before this one are done.
        Database::Save => client(responder)?.run(|lazy| {
            let start = format!("SAVE START {}", lazy.book()?.path().display());
            Ok(vec![message(&start), message("SAVE DONE")])
        })?,
        Database::Import(path) => {
            let path = file(&path)?.to_owned();
            let mut reading = Reading::default();
            // A library names no rule, and is meant for the game on the board.
            if path
                .extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("lib"))
            {
                reading.given.rule = Some(responder.settings.rule());
                reading.encoding = responder.settings.database_encoding()?;
            } else if FileType::of(&path)? == FileType::Rapfi {
                reading.encoding = responder.settings.database_encoding()?;
            }
            client(responder)?.run(move |lazy| import(lazy.for_writing()?, &path, reading))?
        }
        Database::Split(path) => {
            let path = file(&path)?.to_owned();
            let rule = responder.settings.rule();
            let root = BookPosition::new(responder.game()?.current_board(rule))?;
            let split = move |lazy: &mut LazyBook| exchange::split(existing(lazy)?, &root, &path);
            let added = client(responder)?.run(split)?.added;
            vec![format!("MESSAGE copied {added} positions")]
        }
        Database::Export(what, path) => export(responder, what, file(&path)?.into())?,
        Database::Check => client(responder)?.run(|lazy| {
            let (book, survey) = lazy.what_is_sound()?;
            Ok(vec![describe("found", survey, &Faults::find(&book)?)])
        })?,
        Database::Fix => client(responder)?.run(fix)?,
    };
    let mut lines = responder.book.complaint().into_iter().chain(lines);
    Ok(lines.try_for_each(|line| say(&mut responder.output, &line))?)
}

fn fix(lazy: &mut LazyBook) -> Result<Vec<String>> {
    lazy.check_writable()?;
    let (sound, survey) = lazy.what_is_sound()?;
    let kept = (survey.damaged > 0).then(|| salvage::replace(&sound, &lazy.settings.path));
    let kept = kept
        .transpose()?
        .map(|name| format!("MESSAGE the damaged book is kept as {}", name.display()));
    drop(sound);
    let book = lazy.book()?;
    let faults = Faults::find(book)?;
    faults.mend(book)?;
    Ok([describe("mended", survey, &faults)]
        .into_iter()
        .chain(kept)
        .collect())
}

fn takes_memory(command: &Database) -> bool {
    match command {
        Database::At(action, _) => matches!(action, Action::DeleteBelow { .. }),
        other => *other != Database::Save,
    }
}

fn client(responder: &mut Responder<impl Write + Send>) -> Result<BookClient> {
    let client = responder.book.client(responder.settings.max_memory())?;
    client.context("no book is open: send INFO usedatabase 1 first")
}

fn existing<'a>(lazy: &'a mut LazyBook) -> Result<&'a Book> {
    lazy.if_there()?.context("the book is empty")
}

fn position(responder: &mut Responder<impl Write + Send>, moves: &[Point]) -> Result<BookPosition> {
    // The last move is the opponent's, and so the engine has the colour that is to move.
    let owners = [Owner::Engine, Owner::Opponent];
    let stones = (0..).zip(moves);
    let stones = stones.map(|(ply, &point)| (point, owners[(moves.len() - ply) % 2]));
    let game = ManagedGame::with_stones(responder.game()?.size(), stones)?;
    BookPosition::new(game.board(responder.settings.rule()))
}

fn at(
    responder: &mut Responder<impl Write + Send>,
    action: Action,
    moves: &[Point],
) -> Result<Vec<String>> {
    let client = match client(responder) {
        // The GUI asks once before it has said whether it wants a database.
        Err(_) if matches!(action, Action::Query(_)) => return Ok(Vec::new()),
        client => client?,
    };
    let here = position(responder, moves)?;
    let before = moves
        .split_last()
        .map(|(_, rest)| position(responder, rest));
    let before = before.transpose()?;
    client.run(move |lazy| match action {
        Action::Query(query) => {
            let lines = marks::replies(lazy.if_there()?, &here, query)?;
            if matches!(query, Query::Moves | Query::MovesAndComment) {
                note_visit(lazy, &here)?;
            }
            Ok(lines)
        }
        Action::Edit {
            label,
            score,
            depth,
        } => {
            let entry = edit(lazy, &here, |entry| {
                if score.is_some() || depth.is_some() {
                    entry.overrule(score.map(Into::into), depth.map(Into::into));
                }
                entry.label = label.map_or(entry.label, Label::new);
                Ok(())
            })?;
            let note =
                "MESSAGE this position is proved, and the proof is shown until it is deleted";
            let note = entry.proof().map(|_| note.into());
            Ok([message(&marks::one(&entry))]
                .into_iter()
                .chain(note)
                .collect())
        }
        Action::Comment(text) | Action::CellText(_, text) if text::is_garbled(&text) => {
            bail!("the text is not in UTF-8")
        }
        Action::Comment(text) => {
            let set = |entry: &mut Entry| {
                entry.comment = text;
                Ok(())
            };
            edit(lazy, &here, set).map(|_| Vec::new())
        }
        Action::CellText(point, text) => {
            edit(lazy, &here, |entry| here.set_text(entry, point, &text)).map(|_| Vec::new())
        }
        Action::MarkBest(is_best) => {
            let before = before.context("there is no move to mark")?;
            mark_best(lazy.for_writing()?, &before, &here, is_best)
        }
        Action::DeleteOne => {
            let book = lazy.for_writing()?;
            let count = u8::from(book.write(|edit| prune::delete_one(edit, &here))?);
            Ok(vec![format!("MESSAGE deleted {count} position")])
        }
        Action::DeleteBelow {
            filter,
            is_recursive,
        } => {
            let book = lazy.for_writing()?;
            let is_chosen = |it: &Shown| chooses(filter, it);
            let count =
                book.write(|edit| prune::delete_below(edit, &here, is_chosen, is_recursive))?;
            let mut lines = vec![format!("MESSAGE deleted {count} positions")];
            lines.extend(marks::replies(Some(book), &here, Query::Moves)?);
            Ok(lines)
        }
    })
}

/// The GUI asks for the moves of each position that its user goes to, and expects to find that
/// position among its parent's moves afterwards.
fn note_visit(lazy: &mut LazyBook, position: &BookPosition) -> Result<()> {
    if lazy.settings.access == Access::Read || position.board().moves().is_empty() {
        return Ok(());
    }
    let is_known = lazy.book()?.read()?.has(&position.address().key)?;
    if !is_known {
        edit(lazy, position, |_| Ok(()))?;
    }
    Ok(())
}

fn edit(
    lazy: &mut LazyBook,
    position: &BookPosition,
    how: impl FnOnce(&mut Entry) -> Result<()>,
) -> Result<Entry> {
    lazy.for_writing()?
        .write(|edit| change(edit, position, how))
}

/// A position has one best move, so marking one clears the mark of any other.
fn mark_best(
    book: &Book,
    before: &BookPosition,
    after: &BookPosition,
    is_best: bool,
) -> Result<Vec<String>> {
    let label = |label| {
        move |entry: &mut Entry| {
            entry.label = label;
            Ok(())
        }
    };
    book.write(|edit| {
        if !is_best {
            let is_marked = after.entry(edit)?.label == Some(Label::BEST);
            ensure!(is_marked, "the last move is not marked as the best");
            return change(edit, after, label(None));
        }
        for child in before.children(edit)? {
            if child.entry.label == Some(Label::BEST) {
                change(edit, &before.after(child.played)?, label(None))?;
            }
        }
        change(edit, after, label(Some(Label::BEST)))
    })?;
    let now = if is_best { "now" } else { "no longer" };
    Ok(vec![format!(
        "MESSAGE the last move is {now} marked as the best"
    )])
}

fn chooses(filter: Filter, child: &Shown) -> bool {
    match filter {
        Filter::All => true,
        Filter::Won => child.label == Some(Label::WIN),
        Filter::Lost => child.label == Some(Label::LOSS),
        Filter::Decided => child.is_decided(),
        Filter::Undecided => !child.is_decided(),
        Filter::DecidedOrDrawn => child.is_decided() || child.label == Some(Label::DRAW),
        Filter::NeitherDecidedNorDrawn => !chooses(Filter::DecidedOrDrawn, child),
        Filter::DecidedWithoutDistance => child.is_decided() && child.plies().is_none(),
        Filter::DecidedWithin(most) => child.plies().is_some_and(|plies| plies <= most),
    }
}

/// Takes up another book. Rapfi's `.db` is never written, so it is read into a book beside it.
fn open(responder: &mut Responder<impl Write + Send>, named: &Path) -> Result<Vec<String>> {
    let source = (FileType::of(named)? == FileType::Rapfi).then(|| named.to_owned());
    let path = match source {
        Some(_) => named.with_added_extension("book"),
        None => named.into(),
    };
    let encoding = responder.settings.database_encoding()?;
    let client = (responder.book).client_for(path.clone(), responder.settings.max_memory())?;
    client.run(|lazy| lazy.book().map(drop))?;
    let start = message(&format!("LOAD START {}", path.display()));
    say(&mut responder.output, &start)?;
    let loaded = client.run(move |lazy| {
        let source = source.filter(|_| lazy.settings.access == Access::Write);
        let book = lazy.book()?;
        let mut lines = source.map_or(Ok(Vec::new()), |source| {
            import_once(
                book,
                &source,
                Reading {
                    encoding,
                    ..Reading::default()
                },
            )
        })?;
        lines.push(format!(
            "MESSAGE the book has {} positions",
            book.read()?.count()?
        ));
        Ok(lines)
    });
    // The GUI shows a dialog until this comes.
    say(&mut responder.output, &message("LOAD DONE"))?;
    loaded.inspect(|_| responder.book.take_up(path))
}

/// What has been deleted since must not come back each time that the file is opened.
fn import_once(book: &Book, source: &Path, reading: Reading) -> Result<Vec<String>> {
    const NAME: &str = "source";
    // Naming an encoding brings the file in again, which mends what was misread before.
    let encoding = reading
        .encoding
        .map_or(0, |it| crc32fast::hash(it.name().as_bytes()));
    let checksum = (exchange::checksum(source)? ^ encoding).into();
    if book.noted(NAME)? == Some(checksum) {
        return Ok(Vec::new());
    }
    let lines = import(book, source, reading)?;
    book.write(|edit| edit.note(NAME, checksum)).map(|()| lines)
}

fn import(book: &Book, path: &Path, reading: Reading) -> Result<Vec<String>> {
    ensure!(path.is_file(), "{} is not a file", path.display());
    let imported = exchange::import(book, path, reading, &Stop::default(), &|_| ());
    let imported = imported.map_err(|error| {
        if !error.is::<Undecodable>() { return error; }
        anyhow!("some of the text of {} cannot be decoded: name its encoding, such as gbk, by INFO database_encoding or in AINTHU_ENCODING", path.display())
    })?;
    let Imported {
        added, left_out, ..
    } = imported;
    let total = format!("added {added} positions, and left out {left_out} records or lines");
    let lines = imported.remarks.into_iter().chain([total]);
    let line = |line: String| format!("MESSAGE {}", line.replace(char::is_control, " "));
    Ok(lines.map(line).collect())
}

fn export(
    responder: &mut Responder<impl Write + Send>,
    what: Export,
    path: PathBuf,
) -> Result<Vec<String>> {
    let only = match what {
        Export::WholeTable => Given::default(),
        Export::Table | Export::Lines | Export::Library => Given {
            rule: Some(responder.settings.rule()),
            size: Some(responder.game()?.size()),
        },
    };
    let (target, encoding) = match what {
        Export::Table | Export::WholeTable => (Target::Csv, None),
        Export::Lines => (Target::Pos, None),
        Export::Library => (Target::Lib, responder.settings.database_encoding()?),
    };
    Outputs::default()
        .claim(Some(&path), Product::Work)
        .map_err(|error| {
            if !error.is::<AlreadyThere>() {
                return error;
            }
            anyhow!(
                "{} is there, and would be overwritten: name another file",
                path.display()
            )
        })?;
    client(responder)?.run(move |lazy| {
        let (book, survey) = lazy.what_is_sound()?;
        let Exported {
            positions,
            left_out,
            ..
        } = exchange::export(&book, only, target, encoding, &path)?;
        let wrote = format!("MESSAGE wrote {positions} positions, and left out {left_out}");
        let damage =
            (survey.damaged > 0).then(|| format!("MESSAGE {survey}, and yxdbfix mends it"));
        Ok([wrote].into_iter().chain(damage).collect())
    })
}

fn describe(verb: &str, survey: Survey, faults: &Faults) -> String {
    format!(
        "MESSAGE {verb} {} damaged entries, {} labels against a proof and {} stale values",
        survey.damaged,
        faults.contradicted.len(),
        faults.stale.len()
    )
}
