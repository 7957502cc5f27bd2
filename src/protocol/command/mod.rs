//! What a manager can say, parsed but not yet checked against the game.

pub mod database;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use database::{Action, Database};

use super::{
    game::Owner,
    opening::{StepCommand, StepRequest},
};
use crate::{
    eval::{MAX_EVALUATION, Score},
    rules::{Point, Size},
    support::quoted,
};

#[derive(Debug, PartialEq, Eq)]
pub enum Command {
    Start(Size),
    /// START with two numbers, whose order depends on who is asking.
    StartPair(Size),
    Restart,
    Begin,
    Turn(Point),
    Board(Vec<(Point, Owner)>),
    Swap2Board(Vec<Point>),
    /// A turn under another opening rule.
    Step(StepRequest),
    Play(Point),
    Takeback(Point),
    /// The key in lower case, and the rest of the line.
    Info(String, String),
    About,
    /// Ends every search. It is `yxstop`, without saying that Yixin-Board is in charge.
    Stop,
    Yixin(Yixin),
    End,
    /// The word that was not understood.
    Unknown(String),
    /// Why a known command cannot be obeyed.
    Invalid(String),
}

/// What one line turns out to be.
pub enum Parsed {
    Command(Command),
    /// Lines `x,y,field` follow, up to DONE.
    Stones(fn(Vec<(Point, Owner)>) -> Command),
    /// Lines `x,y` follow, up to DONE.
    Points(fn(Vec<Point>) -> Command),
    /// The same, for a step of an opening rule, which may have a number. A line of offers may follow.
    Step(&'static StepCommand, Result<Option<usize>>),
    /// The same, for one of Yixin-Board's own steps, which has no such line.
    Soosorv(usize, Result<Option<usize>>),
    /// Lines that are of no use follow, up to DONE.
    SkipBlock(Command),
    /// Lines `x,y` follow, up to DONE, and name the position that this is to be done to.
    Action(Result<Action>),
    /// A quoted comment begins on this line, and such a block follows it.
    Comment,
    /// One line follows, which holds a path.
    Path(fn(String) -> Command),
}

impl Command {
    pub fn asks_for_move(&self) -> bool {
        matches!(
            self,
            Self::Begin | Self::Turn(_) | Self::Board(_) | Self::Swap2Board(_) | Self::Step(_)
        ) || matches!(self, Self::Yixin(command) if command.searches())
    }

    pub fn is_move_now(&self) -> bool {
        matches!(self, Self::Info(key, value) if key == "timeout_turn" && value.parse() == Ok(0))
    }

    /// Whether it ends every search that is under way or waiting.
    pub fn stops_all(&self) -> bool {
        matches!(self, Self::End | Self::Stop | Self::Yixin(Yixin::Stop))
    }

    /// Whether pondering may go on after it. Yixin-Board sends all of these around a move.
    pub fn lets_pondering_go_on(&self) -> bool {
        use Yixin::*;
        match self {
            Self::Info(key, _) => key == "time_left",
            Self::Yixin(command) => matches!(
                command,
                ShowForbid
                    | ShowInfo
                    | HashUsage
                    | HashDump(_)
                    | Database(_)
                    | BlockReset
                    | PathReset
                    | Unsupported(_)
            ),
            _ => *self == Self::About,
        }
    }
}

/// Splits off the first word.
pub fn first_word(line: &str) -> (&str, &str) {
    line.split_once(char::is_whitespace)
        .map_or((line, ""), |(word, rest)| (word, rest.trim_start()))
}

/// Parses a line that is trimmed and not empty.
pub fn parse(line: &str) -> Parsed {
    let (word, rest) = first_word(line);
    let name = word.to_ascii_uppercase();
    if let Some(step) = StepCommand::named(&name) {
        return Parsed::Step(step, count(rest));
    }
    let command = match name.as_str() {
        "BOARD" => return Parsed::Stones(Command::Board),
        "SWAP2BOARD" => return Parsed::Points(Command::Swap2Board),
        _ if name.starts_with("YX") => return parse_yixin(&word.to_ascii_lowercase(), rest),
        "START" if rest.split_whitespace().count() == 2 && !rest.contains(',') => {
            size(rest).map(Command::StartPair)
        }
        "START" | "RECTSTART" => size(rest).map(Command::Start),
        "RESTART" => Ok(Command::Restart),
        "BEGIN" => Ok(Command::Begin),
        "TURN" => point(rest).map(Command::Turn),
        "PLAY" => point(rest).map(Command::Play),
        "TAKEBACK" => point(rest).map(Command::Takeback),
        "INFO" => {
            let (key, value) = first_word(rest);
            Ok(Command::Info(key.to_ascii_lowercase(), value.to_string()))
        }
        "ABOUT" => Ok(Command::About),
        "STOP" => Ok(Command::Stop),
        "END" => Ok(Command::End),
        _ => Ok(Command::Unknown(quoted(word))),
    };
    Parsed::Command(command.unwrap_or_else(|error| Command::Invalid(format!("{name}: {error:#}"))))
}

/// A line of a BOARD block.
pub fn stone(line: &str) -> Result<(Point, Owner)> {
    let Some(&[x, y, field]) = numbers(line).as_deref() else {
        bail!("expected x,y,field but got {}", quoted(line));
    };
    let owner = match field {
        1 => Owner::Engine,
        2 => Owner::Opponent,
        3 => Owner::Nobody,
        _ => bail!("the field of {x},{y} is {field}, and must be 1, 2 or 3"),
    };
    Ok((coordinates(x, y)?, owner))
}

/// A line of a block of points. Some managers add a field, which says nothing that the order does
/// not.
pub fn opening_stone(line: &str) -> Result<Point> {
    match numbers(line).as_deref() {
        Some(&[x, y, _]) => coordinates(x, y),
        _ => point(line),
    }
}

/// A line of points, `x,y x,y`.
pub fn offers(line: &str) -> Result<Vec<Point>> {
    let tight: Vec<&str> = line.split(',').map(str::trim).collect();
    tight.join(",").split_whitespace().map(point).collect()
}

/// A number that may be left out.
fn count(text: &str) -> Result<Option<usize>> {
    let number = (!text.is_empty()).then(|| text.parse().ok());
    let cause = || format!("expected a number of fifth moves but got {}", quoted(text));
    number.map(|number| number.with_context(cause)).transpose()
}

fn size(text: &str) -> Result<Size> {
    match numbers(text).as_deref() {
        Some(&[side]) => Ok(Size::from_signed(side, side)?),
        Some(&[width, height]) => Ok(Size::from_signed(width, height)?),
        _ => bail!("expected a board size but got {}", quoted(text)),
    }
}

fn point(text: &str) -> Result<Point> {
    match numbers(text).as_deref() {
        Some(&[x, y]) => coordinates(x, y),
        _ => bail!("expected x,y but got {}", quoted(text)),
    }
}

fn coordinates(x: i64, y: i64) -> Result<Point> {
    let point = || Some(Point::new(x.try_into().ok()?, y.try_into().ok()?));
    point().with_context(|| format!("{x},{y} is off the board"))
}

fn numbers(text: &str) -> Option<Vec<i64>> {
    let words: Vec<&str> = if text.contains(',') {
        text.split(',').collect()
    } else {
        text.split_whitespace().collect()
    };
    words
        .into_iter()
        .map(|word| word.trim().parse().ok())
        .collect()
}

/// The most best lines that may be asked for.
const MAX_LINES: usize = 100;

#[derive(Debug, PartialEq, Eq)]
pub struct SoosorvStep {
    /// From 1 to 6.
    pub step: usize,
    pub number: Option<usize>,
    pub block: Vec<Point>,
}

/// Yixin-Board's own commands.
#[derive(Debug, PartialEq, Eq)]
pub enum Yixin {
    /// As BOARD, with no search.
    Board(Vec<(Point, Owner)>),
    Stop,
    ShowForbid,
    ShowInfo,
    HashClear,
    HashUsage,
    HashDump(String),
    HashLoad(String),
    Database(Database),
    /// A line for every move that does not lose at once, and then a move.
    Defend,
    /// So many best lines, and then a move.
    Best(usize),
    /// So many moves that leave the mover this score.
    Balance(usize, Score),
    Block(Vec<Point>),
    Unblock(Vec<Point>),
    BlockReset,
    /// A game from its first move, whose last move is to be barred.
    BlockPath(Vec<Point>),
    UnblockPath(Vec<Point>),
    PathReset,
    Swap2(usize),
    Soosorv(SoosorvStep),
    Unsupported(String),
}

impl Yixin {
    pub fn searches(&self) -> bool {
        matches!(
            self,
            Self::Defend | Self::Best(_) | Self::Balance(..) | Self::Swap2(_) | Self::Soosorv(_)
        )
    }
}

/// Parses a command whose name, in lower case, begins with `yx`.
fn parse_yixin(name: &str, rest: &str) -> Parsed {
    if let Some(parsed) = database::parse(&name[2..], rest) {
        return parsed;
    }
    let number = || {
        rest.parse::<i32>()
            .ok()
            .with_context(|| format!("{name}: expected a number but got {}", quoted(rest)))
    };
    let balance = |stones| {
        Ok(Yixin::Balance(
            stones,
            if rest.is_empty() { 0 } else { number()? }.clamp(-MAX_EVALUATION, MAX_EVALUATION),
        ))
    };
    let unsupported = Yixin::Unsupported(quoted(name));
    let command: Result<Yixin> = match &name[2..] {
        "board" => return Parsed::Stones(|stones| Command::Yixin(Yixin::Board(stones))),
        "block" => return Parsed::Points(|points| Command::Yixin(Yixin::Block(points))),
        "blockundo" => return Parsed::Points(|points| Command::Yixin(Yixin::Unblock(points))),
        "blockreset" => Ok(Yixin::BlockReset),
        "blockpath" => return Parsed::Points(|path| Command::Yixin(Yixin::BlockPath(path))),
        "blockpathundo" => return Parsed::Points(|path| Command::Yixin(Yixin::UnblockPath(path))),
        "blockpathreset" => Ok(Yixin::PathReset),
        "hashdump" => return Parsed::Path(|path| Command::Yixin(Yixin::HashDump(path))),
        "hashload" => return Parsed::Path(|path| Command::Yixin(Yixin::HashLoad(path))),
        "searchdefend" => Ok(Yixin::Defend),
        "stop" => Ok(Yixin::Stop),
        "showforbid" => Ok(Yixin::ShowForbid),
        "showinfo" => Ok(Yixin::ShowInfo),
        "hashclear" => Ok(Yixin::HashClear),
        "showhashusage" => Ok(Yixin::HashUsage),
        "nbest" => number().map(|lines| Yixin::Best((lines.max(1) as usize).min(MAX_LINES))),
        "balanceone" => balance(1),
        "balancetwo" => balance(2),
        "swap2step1" => Ok(Yixin::Swap2(1)),
        "swap2step2" => Ok(Yixin::Swap2(2)),
        "swap2step3" => Ok(Yixin::Swap2(3)),
        "soosorvstep1" => Ok(Yixin::Soosorv(SoosorvStep {
            step: 1,
            number: None,
            block: Vec::new(),
        })),
        "soosorvstep2" => return Parsed::Soosorv(2, count(rest)),
        "soosorvstep3" => return Parsed::Soosorv(3, count(rest)),
        "soosorvstep4" => return Parsed::Soosorv(4, count(rest)),
        "soosorvstep5" => return Parsed::Soosorv(5, count(rest)),
        "soosorvstep6" => return Parsed::Soosorv(6, count(rest)),
        // What follows these must not be taken for commands of its own.
        other if other.contains("database") => {
            return Parsed::SkipBlock(Command::Yixin(unsupported));
        }
        _ => Ok(unsupported),
    };
    Parsed::Command(
        command.map_or_else(|error| Command::Invalid(error.to_string()), Command::Yixin),
    )
}

/// A path from the GUI, which writes in the console's code page.
pub fn file(path: &str) -> Result<&Path> {
    ensure!(
        !path.contains(char::REPLACEMENT_CHARACTER),
        "the path is not in UTF-8"
    );
    // To the toolbox, `-` is stdin or stdout, which here carry the protocol.
    ensure!(path != "-", "- is not a file");
    Ok(Path::new(path))
}
