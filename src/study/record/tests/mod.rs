mod properties;
mod published;
mod reading;
mod writing;

use anyhow::{Result, bail};

use super::*;
use crate::rules::{Rows, moves_text};

const LOG: &str = "\
2026-01-02T03:04:05.678Z 11 INFO  < TURN 7,7
2026-01-02T03:04:05.679Z 11 INFO  searched renju 15x15; black h8; white ; white plays i9
2026-01-02T03:04:05.679Z 12 INFO  searched caro 20x20; black a1 a2; white ; black plays a3
2026-01-02T03:04:05.680Z 11 INFO  searched renju 15x15; black h8 g9; white i9; white plays j7
2026-01-02T03:04:05.681Z 11 INFO  searched renju 15x15; black ; white ; black plays h8
";

fn sample(name: &str) -> Vec<u8> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/records");
    std::fs::read(format!("{folder}/{name}")).unwrap()
}

fn open_as(bytes: impl AsRef<[u8]>, name: &str, reading: Reading) -> Result<Collection> {
    match Contents::read(bytes.as_ref(), name, reading)? {
        Contents::Games(games) => Ok(games),
        Contents::Saved(_) => bail!("it is not gomoku"),
    }
}

fn open_in(
    bytes: impl AsRef<[u8]>,
    encoding: Option<&'static encoding_rs::Encoding>,
) -> Result<Collection> {
    open_as(
        bytes,
        "",
        Reading {
            encoding,
            ..Reading::default()
        },
    )
}

fn open(bytes: impl AsRef<[u8]>) -> Result<Collection> {
    open_as(bytes, "", Reading::default())
}

fn trees(bytes: impl AsRef<[u8]>) -> Result<Vec<Tree>> {
    let games = open(bytes)?;
    (1..=games.games()).map(|at| games.game(at)).collect()
}

fn tree(bytes: impl AsRef<[u8]>) -> Tree {
    trees(bytes).unwrap().swap_remove(0)
}

/// The main line of each game.
fn records(bytes: impl AsRef<[u8]>) -> Result<Vec<Record>> {
    let games = open(bytes)?;
    let record = |at| games.game(at)?.record(games.rows);
    (1..=games.games()).map(record).collect()
}

/// Each game as its rule, its board and its moves.
fn briefs(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let brief = |it: &Record| format!("{} {}: {}", it.rule, it.size, moves_text(&it.moves));
    records(bytes).unwrap().iter().map(brief).collect()
}

fn lines(tree: &Tree, rows: Rows) -> Vec<String> {
    let line = |number| tree.only_line(number, None)?.record(rows);
    let text = |number| moves_text(&line(number).unwrap().moves);
    (1..=tree.lines()).map(text).collect()
}

fn text(tree: &Tree, format: Format) -> String {
    String::from_utf8(Writer::one(tree, format, Rows::Up).unwrap().bytes).unwrap()
}

fn fault(bytes: impl AsRef<[u8]>) -> String {
    let replayed = records(bytes).and_then(|games| games[0].replay());
    format!("{:#}", replayed.unwrap_err())
}

/// A library with these nodes.
fn library(nodes: &[u8]) -> Vec<u8> {
    [b"\xFFRenLib\xFF\x03\x04", &[0xFF; 10][..], nodes].concat()
}
