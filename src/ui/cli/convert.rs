//! `ainthu convert`: writes games in another format.

use std::{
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
    game_files::{self, FilterArgs},
    output::{counted, report_losses, write_out},
    position::{self, PositionArgs},
};
use crate::{
    games::source::Source,
    lab::learn::{self, TrainingLines},
    rules::{Move, Rows, Rule, Size},
    study::record::{Archive, Format, Losses, Place, Tree, Writer},
    support::{files, overwrite::Product, text},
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
    /// The file to write, whose ending says the format [default: stdout]. With --all, more records
    /// or folders may come before it
    #[arg(value_name = "OUT")]
    rest: Vec<PathBuf>,
    /// The same, for a game given by flags
    #[arg(long = "out", value_name = "FILE")]
    out_flag: Option<PathBuf>,
    /// The format [default: by the file's ending, or pos on stdout]
    #[arg(long, ignore_case = true)]
    to: Option<FormatArg>,
    /// Every game of the files. A library merges them into one tree
    #[arg(long, requires = "file", conflicts_with_all = ["index", "line", "ply"])]
    all: bool,
    /// For a library: the encoding of its text, such as gbk [default: UTF-8]
    #[arg(long, value_name = "LABEL", value_parser = text::encoding)]
    out_encoding: Option<&'static Encoding>,
    #[command(flatten)]
    filter: FilterArgs,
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
    let (out, more) = match (&args.out_flag, args.rest.split_last()) {
        (None, Some((out, more))) => (Some(out.as_path()), more),
        (out, _) => (out.as_deref(), &args.rest[..]),
    };
    if !args.all {
        ensure!(
            more.is_empty(),
            "name one file to write, or give --all to read several"
        );
        args.filter.check_unused()?;
    }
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
    let claim = |inputs: Vec<&Path>| {
        args.overwrite
            .outputs()
            .reading(inputs)
            .claim(out, Product::Work)
    };
    let (writer, taken) = if args.all {
        let (paths, reading) = args.position.all_files(more)?;
        let archive = game_files::archive(&paths, reading, args.filter.filter()?)?;
        claim(game_files::paths(&archive).collect())?;
        take_all(&archive, format)?
    } else {
        claim(Vec::from_iter(args.position.file()))?;
        take_one(&args.position.source()?, format)?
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
    args.filter.check_unused()?;
    let files = args.rest.len() + usize::from(args.out_flag.is_some());
    let is_plain =
        files <= 1 && args.out_encoding.is_none() && source.index.or(source.line).is_none();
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

fn take_all(archive: &Archive, format: Format) -> Result<(Writer, Taken)> {
    let rows = archive.reading.rows;
    let mut writer = Writer::new(format, rows);
    let mut games = 0;
    let checked = |place: Place, tree: Tree, _| {
        let is_only = place.is_alone && archive.files.len() == 1;
        ensure!(
            format != Format::Pos || is_only || tree.has_moves(),
            "pos text has no line for a game without moves"
        );
        Ok(tree)
    };
    let left_out = game_files::each(archive, checked, |tree| {
        writer.add(&tree).map(|()| games += 1)
    });
    let left_out = left_out.context("no game can be converted")?;
    ensure!(games > 0, "no game is kept by those flags");
    let taken = Taken {
        game: None,
        games,
        lines: writer.lines(),
        left_out,
        rows,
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
