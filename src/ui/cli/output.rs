//! Results go to stdout, for people or as JSON. Progress goes to stderr.

use std::{
    cell::RefCell,
    io::{ErrorKind, IsTerminal, Write, stdout},
    path::Path,
    sync::LazyLock,
};

use anyhow::{Result, ensure};
use comfy_table::{CellAlignment, Table, presets::NOTHING};
use crossterm::style::Stylize;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::{
    rules::{Colour, Rows},
    study::{record::Losses, render::Symbol},
    support::files,
};

#[derive(Clone, Copy)]
pub struct Output {
    json: bool,
    /// Which way the rows of the cells in a result run.
    rows: Option<Rows>,
    /// Whether stdout is taken by a file, so that the results go to stderr.
    is_aside: bool,
}

#[derive(Serialize)]
struct WithRows<T> {
    #[serde(flatten)]
    result: T,
    rows: Rows,
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self {
            json,
            rows: None,
            is_aside: false,
        }
    }

    /// For the results about a position, which all say which way its rows run.
    pub fn with_rows(self, rows: Option<Rows>) -> Self {
        Self { rows, ..self }
    }

    /// For a command that writes these files, any of which may be `-`.
    pub fn beside(self, paths: &[Option<&Path>]) -> Result<Self> {
        let is_aside = paths
            .iter()
            .flatten()
            .any(|path| files::is_standard_stream(path));
        ensure!(
            !(is_aside && self.json),
            "with --json stdout holds only JSON, so name a file in place of -"
        );
        Ok(Self { is_aside, ..self })
    }

    pub fn is_json(self) -> bool {
        self.json
    }

    /// Prints something that only people need.
    pub fn tell(self, text: impl FnOnce() -> String) {
        if !self.json {
            self.print(&(), text);
        }
    }

    /// Prints one result in whichever form was asked for.
    pub fn print(self, json: &impl Serialize, for_people: impl FnOnce() -> String) {
        let line = self.line(json, for_people);
        if self.is_aside {
            flush_notes();
            eprintln!("{line}");
        } else {
            write_out((line + "\n").as_bytes());
        }
    }

    /// What [`Output::print`] would print.
    pub fn line(self, result: &impl Serialize, for_people: impl FnOnce() -> String) -> String {
        let json = match self.rows {
            _ if !self.json => return for_people(),
            Some(rows) => serde_json::to_string(&WithRows { result, rows }),
            None => serde_json::to_string(result),
        };
        json.expect("results are plain data")
    }
}

thread_local! {
    static NOTES: RefCell<Vec<String>> = RefCell::default();
}

/// Says something on stderr before the first result. A command that is refused says only why.
pub fn note(text: String) {
    NOTES.with_borrow_mut(|notes| notes.push(text));
}

/// This thread's notes, which are then not printed.
pub fn take_notes() -> Vec<String> {
    NOTES.take()
}

pub fn flush_notes() {
    for note in take_notes() {
        eprintln!("{note}");
    }
}

pub fn write_out(bytes: &[u8]) {
    flush_notes();
    match stdout().write_all(bytes).and_then(|()| stdout().flush()) {
        Ok(()) => (),
        // The reader, perhaps `head`, has seen all that it wants.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            eprintln!("error: cannot write the result: {error}");
            std::process::exit(1);
        }
    }
}

pub fn report_losses(losses: &Losses) {
    if !losses.is_empty() {
        eprintln!("what is written drops {losses}");
    }
}

/// A bar with the time left and a message. It shows only on a terminal.
pub fn progress_bar(done: u64, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:24} {pos}/{len}, {eta} left  {wide_msg}")
        .expect("the template is valid");
    let bar = ProgressBar::new(total)
        .with_style(style)
        .with_position(done);
    bar.reset_eta();
    bar
}

/// Gives a bar a new task, of which `done` was done before now.
pub fn restart_bar(bar: &ProgressBar, done: usize, total: usize) {
    bar.set_length(total as u64);
    bar.set_position(done as u64);
    bar.reset_eta();
}

/// Rows of cells under a heading, with all but the first and the last column to the right.
pub fn table<const N: usize>(
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table
        .load_preset(NOTHING)
        .set_header(heading)
        .add_rows(rows);
    for column in table.column_iter_mut().take(N - 1).skip(1) {
        column.set_cell_alignment(CellAlignment::Right);
    }
    table.trim_fmt()
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// A name stays text: it cannot start a line or command the terminal.
pub fn plain(name: &str) -> String {
    name.replace(char::is_control, " ")
}

/// The word that stands for a value in JSON.
pub fn word(value: impl Serialize) -> String {
    serde_json::json!(value).as_str().unwrap_or_default().into()
}

/// A symbol of a board, in colour if stdout can show that.
pub fn paint(symbol: Symbol) -> String {
    static HAS_COLOUR: LazyLock<bool> = LazyLock::new(|| {
        stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
    });
    let letter = symbol.letter();
    let styled = match symbol {
        _ if !*HAS_COLOUR => letter.stylize(),
        Symbol::Stone(Colour::Black) => letter.bold().cyan(),
        Symbol::Stone(Colour::White) => letter.bold().yellow(),
        Symbol::Hint => letter.bold().green(),
        Symbol::Foul => letter.red(),
        Symbol::Empty => letter.dim(),
        Symbol::Playable | Symbol::Gap => letter.stylize(),
    };
    styled.to_string()
}
