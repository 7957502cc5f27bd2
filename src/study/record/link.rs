//! Links that hold a game's moves. They are read as text, and nothing is fetched.
//!
//! ```text
//! https://www.gomocalc.com/#/h8i9g9
//! https://www.playok.com/p/?g=gm+h8i9g9#2     standard gomoku, opened at move 2
//! ```

use anyhow::{Context, Result, bail, ensure};
use percent_encoding::percent_decode_str;

use super::{Given, Note, Record, Shared, Tree, numbered::CHOICES, pos, span::Excerpt};
use crate::{
    rules::{Rows, Rule, parse_moves},
    support::text::quote,
};

const GOMOCALC: &str = "gomocalc.com/";
const PLAYOK: &str = "playok.com/";

fn without_scheme(link: &str) -> &str {
    let link = link.split_once("://").map_or(link, |(_, rest)| rest);
    link.strip_prefix("www.").unwrap_or(link)
}

pub fn is_link(text: &str) -> bool {
    let text = text.trim_start().to_ascii_lowercase();
    let starts = ["http://", "https://", GOMOCALC, PLAYOK];
    let text = text.strip_prefix("www.").unwrap_or(&text);
    starts.iter().any(|start| text.starts_with(start))
}

pub fn read(game: Excerpt, given: Given, rows: Rows) -> Result<Tree> {
    let line = game.lines().find(|line| !line.starts_with('#'));
    match Shared::read(line.unwrap_or_default(), given, rows)? {
        Some(Shared::Gomoku(record)) => return Tree::of(&record),
        Some(Shared::Family(saved)) => bail!("this link is to {}, not gomoku", quote(&saved.game)),
        None => (),
    }
    let link = percent_decode_str(line.unwrap_or_default()).decode_utf8_lossy();
    let link = link.to_lowercase();
    let link = without_scheme(&link);
    let (cells, rule, start) = if let Some(rest) = link.strip_prefix(GOMOCALC) {
        let fragment = rest.split_once('#').map_or(rest, |(_, fragment)| fragment);
        (fragment.trim_matches('/').to_string(), None, None)
    } else {
        let rest = link.strip_prefix(PLAYOK);
        let rest = rest.context(
            "only links to our own board, gomocalc and PlayOK are read, and none is fetched",
        )?;
        let (address, start) = rest.split_once('#').unwrap_or((rest, ""));
        let cells = (address.split(['?', '&']))
            .find_map(|field| field.strip_prefix("g=gm")?.strip_prefix(['+', ' ']))
            .context(
                "this PlayOK link holds no moves, and nothing is fetched: save the game as text",
            )?;
        let spaced = |cells: String, word| cells.replace(word, " ");
        let cells = CHOICES.into_iter().fold(cells.replace('+', " "), spaced);
        (cells, Some(Rule::Standard), start.parse().ok())
    };
    let mut tree = Tree::of(&Record {
        rows,
        moves: parse_moves(&cells)?,
        ..Record::new(given.or(rule, None))
    })?;
    if let Some(id) = start.and_then(|ply| tree.main_line().nth(ply)) {
        tree.annotate(id, [Note::Start]);
    }
    Ok(tree)
}

pub fn write(record: &Record) -> Result<String> {
    ensure!(
        record.size.width() <= 26,
        "a link has no names for the columns past z"
    );
    let cells = pos::run_together(&record.moves);
    Ok(format!("https://www.{GOMOCALC}#/{cells}\n"))
}
