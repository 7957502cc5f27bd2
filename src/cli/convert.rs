//! `ainthu convert`: writes a game in another format.

use std::path::PathBuf;

use anyhow::Result;
use serde::Serialize;

use super::{Output, position::PositionArgs};
use crate::{
    record::Format,
    rules::{Point, Rule, Size},
};

#[derive(Clone, Copy, clap::ValueEnum)]
enum FormatArg {
    Psq,
    Sgf,
    Pos,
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
}

#[derive(Serialize)]
struct Converted<'a> {
    rule: Rule,
    size: Size,
    moves: &'a [Point],
    /// Present unless it went to a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<&'a str>,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let record = args.position.record()?;
    let (rule, size, moves) = (record.rule, record.size, &record.moves[..]);
    let converted = |text| Converted {
        rule,
        size,
        moves,
        text,
    };
    let format = args.to.map(|format| match format {
        FormatArg::Psq => Format::Psq,
        FormatArg::Sgf => Format::Sgf,
        FormatArg::Pos => Format::Pos,
    });
    if let Some(path) = args.out.as_ref().or(args.out_flag.as_ref()) {
        record.save(path, format.map_or_else(|| Format::of(path), Ok)?)?;
        output.print(&converted(None), || {
            format!(
                "{} moves of {rule} on {size} in {}",
                moves.len(),
                path.display()
            )
        });
    } else {
        let text = record.write(format.unwrap_or(Format::Pos))?;
        output.print(&converted(Some(&text)), || {
            text.strip_suffix('\n').unwrap_or(&text).into()
        });
    }
    Ok(())
}
