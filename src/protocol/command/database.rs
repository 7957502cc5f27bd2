//! Yixin-Board's database commands, parsed.

use anyhow::{Context, Result, bail};

use crate::{
    protocol::command::{Command, Parsed, Yixin, first_word, opening_stone},
    rules::Point,
    support::quoted,
};

#[derive(Debug, PartialEq, Eq)]
pub enum Database {
    /// Something about the position after these moves.
    At(Action, Vec<Point>),
    Open(String),
    Save,
    Import(String),
    /// Copies the current position's branch to another book.
    Split(String),
    Export(Export, String),
    Check,
    Fix,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    /// CSV of the current rule and size.
    Table,
    WholeTable,
    Lines,
    Library,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Action {
    Query(Query),
    /// Each field is set if it is given. A label that is no character clears the old one.
    Edit {
        label: Option<i64>,
        score: Option<i16>,
        depth: Option<u16>,
    },
    Comment(String),
    CellText(Point, String),
    MarkBest(bool),
    DeleteOne,
    DeleteBelow {
        filter: Filter,
        is_recursive: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    Moves,
    MovesAndComment,
    Entry,
    Comment,
}

/// Which children are deleted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    All,
    Won,
    Lost,
    Decided,
    Undecided,
    DecidedOrDrawn,
    NeitherDecidedNorDrawn,
    DecidedWithoutDistance,
    DecidedWithin(i32),
}

#[cfg(not(feature = "book"))]
impl Database {
    pub fn is_query(&self) -> bool {
        matches!(self, Self::At(Action::Query(_), _))
    }
}

impl From<Database> for Command {
    fn from(command: Database) -> Self {
        Self::Yixin(Yixin::Database(command))
    }
}

/// Parses the command whose name, in lower case and without its `yx`, is `name`, if it is one.
pub fn parse(name: &str, rest: &str) -> Option<Parsed> {
    let at = |action| Parsed::Action(Ok(action));
    Some(match name {
        "querydatabaseall" => at(Action::Query(Query::Moves)),
        "querydatabaseallt" => at(Action::Query(Query::MovesAndComment)),
        "querydatabaseone" => at(Action::Query(Query::Entry)),
        "querydatabasetext" => at(Action::Query(Query::Comment)),
        "edittvddatabase" => Parsed::Action(edit(rest)),
        "edittextdatabase" => Parsed::Comment,
        "editlabeldatabase" => {
            let (cell, text) = first_word(rest);
            Parsed::Action(opening_stone(cell).map(|at| Action::CellText(at, text.into())))
        }
        "setbestmovedatabase" => at(Action::MarkBest(true)),
        "clearbestmovedatabase" => at(Action::MarkBest(false)),
        "deletedatabaseone" => at(Action::DeleteOne),
        "deletedatabaseall" => Parsed::Action(delete_below(rest)),
        "setdatabase" => Parsed::Path(|path| Database::Open(path).into()),
        "dbmerge" | "libtodb" | "txttodb" => Parsed::Path(|path| Database::Import(path).into()),
        "dbsplit" => Parsed::Path(|path| Database::Split(path).into()),
        "dbtotxt" => Parsed::Path(|path| Database::Export(Export::Table, path).into()),
        "dbtotxtall" => Parsed::Path(|path| Database::Export(Export::WholeTable, path).into()),
        "dbtopos" => Parsed::Path(|path| Database::Export(Export::Lines, path).into()),
        "dbtolib" => Parsed::Path(|path| Database::Export(Export::Library, path).into()),
        "savedatabase" => Parsed::Command(Database::Save.into()),
        "dbcheck" => Parsed::Command(Database::Check.into()),
        "dbfix" => Parsed::Command(Database::Fix.into()),
        _ => return None,
    })
}

fn edit(rest: &str) -> Result<Action> {
    let numbers = rest.split_whitespace().map(|word| word.parse().ok());
    let numbers: Option<Vec<i64>> = numbers.collect();
    let Some(&[mask @ 0..8, label, score, depth]) = numbers.as_deref() else {
        bail!("expected mask label value depth but got {}", quoted(rest));
    };
    let field = |bit: i64, number: i64| (mask & bit != 0).then_some(number);
    let score = field(2, score).map(i16::try_from).transpose().ok();
    let depth = field(4, depth).map(u16::try_from).transpose().ok();
    Ok(Action::Edit {
        label: field(1, label),
        score: score.context("a value is from -32768 to 32767")?,
        depth: depth.context("a depth is from 0 to 65535")?,
    })
}

fn delete_below(rest: &str) -> Result<Action> {
    let (word, plies) = first_word(rest);
    let word = word.to_ascii_lowercase();
    let name = word.strip_suffix("recursive");
    let filter = match (name.unwrap_or(&word), plies.parse()) {
        ("wlinstep", Ok(plies)) => Filter::DecidedWithin(plies),
        _ if !plies.is_empty() => bail!("{} is not a filter", quoted(rest)),
        ("", _) => Filter::All,
        ("w", _) => Filter::Won,
        ("l", _) => Filter::Lost,
        ("wl", _) => Filter::Decided,
        ("nonwl", _) => Filter::Undecided,
        ("wld", _) => Filter::DecidedOrDrawn,
        ("nonwld", _) => Filter::NeitherDecidedNorDrawn,
        ("wlnostep", _) => Filter::DecidedWithoutDistance,
        _ => bail!("{} is not a filter", quoted(rest)),
    };
    Ok(Action::DeleteBelow {
        filter,
        is_recursive: name.is_some(),
    })
}
