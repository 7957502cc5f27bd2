//! `ainthu convert`: writes games in another format.

use std::{
    collections::BTreeSet,
    io::{self, IsTerminal, stdout},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use encoding_rs::Encoding;
use serde::Serialize;
use serde_json::json;

use super::{
    Output,
    args::OverwriteArgs,
    faults::Faults,
    output::{counted, note, report_losses, write_out},
    position::{self, PositionArgs},
};
use crate::{
    games::source::Source,
    lab::learn::{self, TrainingLines},
    rules::{Move, Rows, Rule, Size},
    study::record::{Format, Losses, Writer},
    support::{files, overwrite::Product, text, text::Undecodable},
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatArg {
    Sgf,
    /// RenLib's library
    Lib,
    Psq,
    Pos,
    /// To gomocalc.com
    Link,
    /// JSON lines, from the games of `selfplay`
    Jsonl,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,
    /// The file to write, whose ending says the format [default: stdout]
    #[arg(value_name = "OUT")]
    out: Option<PathBuf>,
    /// The same, for a game given by flags
    #[arg(long = "out", value_name = "FILE", conflicts_with = "out")]
    out_flag: Option<PathBuf>,
    /// The format [default: by the file's ending, or pos on stdout]
    #[arg(long, ignore_case = true)]
    to: Option<FormatArg>,
    /// Every game of the file. A library merges them into one tree
    #[arg(long, requires = "file", conflicts_with_all = ["index", "line", "ply"])]
    all: bool,
    /// For a library: the encoding of its text, such as gbk [default: UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = text::encoding)]
    out_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    overwrite: OverwriteArgs,
}

/// What has been handed to the writer.
#[derive(Serialize)]
struct Taken {
    #[serde(flatten)]
    game: Option<OneGame>,
    games: usize,
    lines: usize,
    /// Games that could not be read or written.
    left_out: usize,
    rows: Rows,
}

#[derive(Serialize)]
struct OneGame {
    rule: Rule,
    size: Size,
    moves: Vec<Move>,
}

#[derive(Serialize)]
struct Converted<'a> {
    #[serde(flatten)]
    taken: &'a Taken,
    dropped: &'a Losses,
    /// Present unless it went to a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let out = args.out.as_deref().or(args.out_flag.as_deref());
    let out = out.filter(|path| !files::is_standard_stream(path));
    let has_ending = |path: Option<&Path>, ending| {
        path.and_then(Path::extension)
            .is_some_and(|it| it.eq_ignore_ascii_case(ending))
    };
    let is_training = has_ending(args.position.file(), learn::GAMES_EXTENSION);
    let format = match (args.to, out) {
        (Some(FormatArg::Jsonl), _) => return export(args, out, output),
        (None, _) if has_ending(out, "jsonl") || is_training && out.is_none() => {
            return export(args, out, output);
        }
        _ if is_training => bail!("training games can be written only as .jsonl"),
        (Some(FormatArg::Sgf), _) => Format::Sgf,
        (Some(FormatArg::Lib), _) => Format::Lib,
        (Some(FormatArg::Psq), _) => Format::Psq,
        (Some(FormatArg::Link), _) => Format::Link,
        (Some(FormatArg::Pos), _) | (None, None) => Format::Pos,
        (None, Some(path)) => Format::of(path)?,
    };
    ensure!(
        format != Format::Lib || out.is_some() || !output.is_json() && !stdout().is_terminal(),
        "a library is not text, so name a file for it"
    );
    ensure!(
        args.out_encoding.is_none() || format == Format::Lib,
        "--out-encoding is for a .lib, and all else is written in UTF-8"
    );
    args.overwrite
        .outputs()
        .reading(args.position.file())
        .claim(out, Product::Work)?;
    let source = args.position.source()?;
    let (writer, taken) = if args.all {
        take_all(&source, format)?
    } else {
        take_one(&source, format)?
    };
    let written = writer.finish(args.out_encoding)?;
    let converted = |text| Converted {
        taken: &taken,
        dropped: &written.losses,
        text,
    };
    if let Some(path) = out {
        files::write_atomically(path, &written.bytes)?;
        output.print(&converted(None), || {
            format!("{} in {}", describe(&taken), path.display())
        });
    } else if output.is_json() {
        output.print(
            &converted(Some(str::from_utf8(&written.bytes)?)),
            String::new,
        );
    } else {
        write_out(&written.bytes);
    }
    report_losses(&written.losses);
    Ok(())
}

fn export(args: &Args, out: Option<&Path>, output: Output) -> Result<()> {
    let source = args.position.source()?;
    let file = source
        .file
        .clone()
        .context("name a file of training games")?;
    let is_plain = args.out_encoding.is_none() && source.index.or(source.line).is_none();
    ensure!(
        is_plain
            && Source {
                file: None,
                ..source
            }
            .is_blank(),
        "training games are written whole, as they were played, so leave out the other flags"
    );
    args.overwrite
        .outputs()
        .reading(Some(file.as_path()))
        .claim(out, Product::Work)?;
    let mut games = TrainingLines::open(&file)?;
    let Some(path) = out else {
        return games.try_for_each(|line| line.map(|line| write_out(line.as_bytes())));
    };
    let mut count = 0;
    files::stream_atomically(path, |file| {
        games.try_for_each(|line| {
            count += 1;
            file.write_all(line.map_err(io::Error::other)?.as_bytes())
        })
    })?;
    output.print(&json!({ "games": count }), || {
        format!("{} in {}", counted(count, "game"), path.display())
    });
    Ok(())
}

fn take_one(source: &Source, format: Format) -> Result<(Writer, Taken)> {
    let (record, tree) = position::open(source)?.into_gomoku()?;
    let mut writer = Writer::new(format, record.rows);
    writer.add(&tree)?;
    let taken = Taken {
        games: 1,
        lines: writer.lines(),
        left_out: 0,
        rows: record.rows,
        game: Some(OneGame {
            rule: record.rule,
            size: record.size,
            moves: record.moves,
        }),
    };
    Ok((writer, taken))
}

fn take_all(source: &Source, format: Format) -> Result<(Writer, Taken)> {
    let collection = source.collection()?;
    let mut writer = Writer::new(format, collection.rows);
    let mut faults = Faults::default();
    let mut doubts = BTreeSet::from_iter(collection.doubt.clone());
    for number in 1..=collection.games() {
        let added = collection.game(number).and_then(|tree| {
            let is_lost = format == Format::Pos && collection.games() > 1 && !tree.has_moves();
            ensure!(!is_lost, "pos text has no line for a game without moves");
            writer.add(&tree)?;
            doubts.extend(tree.doubt);
            doubts.extend(
                tree.is_rule_assumed
                    .then(|| position::assumed_rule(tree.rule)),
            );
            Ok(())
        });
        match added {
            Err(fault) if fault.is::<Undecodable>() => {
                return Err(fault.context(format!("game {number}")));
            }
            Err(fault) => faults.add(number, &fault),
            Ok(()) => (),
        }
    }
    let left_out = faults
        .report(collection.games())
        .context("no game can be converted")?;
    doubts.into_iter().for_each(note);
    let taken = Taken {
        game: None,
        games: collection.games() - left_out,
        lines: writer.lines(),
        left_out,
        rows: collection.rows,
    };
    Ok((writer, taken))
}

fn describe(taken: &Taken) -> String {
    let what = match &taken.game {
        Some(game) => format!(
            "{} moves of {} on {}",
            game.moves.len(),
            game.rule,
            game.size
        ),
        None => counted(taken.games, "game"),
    };
    if taken.lines == taken.games {
        what
    } else {
        format!("{what}, with {},", counted(taken.lines, "line"))
    }
}
