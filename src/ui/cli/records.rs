//! `ainthu records`: lists games.

use anyhow::Result;
use serde::Serialize;

use super::{
    Output,
    game_files::{self, GameFiles},
    output::{counted, plain, word, write_out},
};
use crate::study::record::{Place, Summary};

/// So many bytes are printed at a time.
const PAGE: usize = 64 << 10;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    games: GameFiles,
}

#[derive(Serialize)]
struct Listed {
    file: String,
    #[serde(flatten)]
    summary: Summary,
}

#[derive(Default, Serialize)]
struct Totals {
    games: usize,
    lines: usize,
    /// Games that could not be read, and so were not listed.
    unreadable: usize,
}

pub fn run(args: &Args, output: Output) -> Result<()> {
    let archive = args.games.open()?;
    let line = |place: Place, summary| {
        let game = Listed {
            file: place.path.display().to_string(),
            summary,
        };
        let file = (archive.files.len() > 1).then(|| format!("  {}", plain(&game.file)));
        (
            output.line(&game, || {
                describe(&game.summary) + &file.unwrap_or_default()
            }),
            game.summary.lines,
        )
    };
    let mut totals = Totals::default();
    let mut page = String::new();
    let unreadable = game_files::each(
        &archive,
        |place, tree, found| Ok(line(place, Summary::of(place.index, tree, found.reached))),
        |(line, lines)| {
            page += &(line + "\n");
            (totals.games, totals.lines) = (totals.games + 1, totals.lines + lines);
            if page.len() >= PAGE {
                write_out(std::mem::take(&mut page).as_bytes());
            }
            Ok(())
        },
    )?;
    write_out(page.as_bytes());
    totals.unreadable = unreadable;
    output
        .with_rows(Some(archive.reading.rows))
        .print(&totals, || {
            format!(
                "{}, {}",
                counted(totals.games, "game"),
                counted(totals.lines, "line")
            )
        });
    Ok(())
}

fn describe(game: &Summary) -> String {
    let name = |name: &str| if name.is_empty() { "?" } else { name }.to_string();
    let result = game.result.map_or("-".into(), word);
    let lines = (game.lines > 1).then(|| counted(game.lines, "line"));
    let reached = (game.reached).map(|at| format!("at --line {} --ply {}", at.line, at.ply));
    let about = [
        format!("{} - {}", name(&game.black), name(&game.white)),
        game.date.clone(),
        game.event.clone(),
        lines.unwrap_or_default(),
        reached.unwrap_or_default(),
    ];
    let about: Vec<String> = about.into_iter().filter(|it| !it.is_empty()).collect();
    let index = game.index;
    let plies = game.plies;
    let rule = game.rule;
    let about = plain(&about.join(", "));
    format!("{index:>6}  {rule:<9} {plies:>3} moves  {result:<5}  {about}")
}
