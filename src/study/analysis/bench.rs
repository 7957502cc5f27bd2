//! The bench: fixed positions at a fixed depth.
//!
//! With one thread the node count is the same on every machine. It is the engine's signature: a
//! change that is meant to alter nothing must leave it alone.

use std::time::Duration;

use anyhow::Result;
use serde::Serialize;

use crate::{
    engine::{Engine, Options},
    rules::{Board, Point, Rule, Size, parse_points},
    search::Limits,
};

/// The depth of the signature.
pub const DEPTH: u32 = 14;

/// Openings and middle games from the engine's own play.
const POSITIONS: [(Rule, &str, &str); 12] = [
    (Rule::Freestyle, "15", "m1n2k3k2i2j5l4i5j3l5m5j2h5k6m4m2"),
    (Rule::Freestyle, "15", "k12i10l15m9l11l9m10"),
    (
        Rule::Freestyle,
        "15",
        "d8c8b9b8c12f8a13f11d10f10f9d11e9c9e11e12g10e8c11b12f13d9b7f7",
    ),
    (Rule::Freestyle, "15", "l13k10j9i10l10i11i9h9j11j10k9"),
    (Rule::Freestyle, "20", "c4b1h1e6d3f4c5c6d6d4e7f8f3f6f5g6"),
    (Rule::Freestyle, "20", "t8n12q14s14q13q12p14"),
    (
        Rule::Standard,
        "15",
        "b14b15a14e13c15a15f11g10e9e11h10d10g9f8h9f9",
    ),
    (Rule::Standard, "15", "d12a14e15c14b12d14c15"),
    (
        Rule::Renju,
        "15",
        "l15m13l12m15i14j13k15l10k10j11j12l13k13m11m12k12",
    ),
    (Rule::Renju, "15", "b14c14a14c13c12a12b15"),
    (
        Rule::Caro,
        "15",
        "c10c13e13d10b8f9d12c11e9e10d11e12g10g6h10g8",
    ),
    (
        Rule::CaroExact,
        "15",
        "c10c13e13d10b8d12e11e12d9e8d6c7f11g11e6g12",
    ),
];

#[derive(Serialize)]
pub struct BenchSearch {
    pub rule: Rule,
    pub size: Size,
    pub best: Point,
    pub nodes: u64,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct BenchTotal {
    pub nodes: u64,
    pub nps: u64,
    pub time_ms: u64,
}

pub fn run(
    options: Options,
    depth: u32,
    mut progress: impl FnMut(&BenchSearch),
) -> Result<BenchTotal> {
    let mut engine = Engine::new(options);
    let limits = Limits::default().with_depth(depth).for_analysis();
    let mut nodes = 0;
    let mut time = Duration::ZERO;
    for (rule, size, moves) in POSITIONS {
        let board = Board::with_moves(size.parse()?, rule, &parse_points(moves)?)?;
        engine.new_game();
        let report = engine.search(&board, &limits)?;
        nodes += report.nodes;
        time += report.time;
        progress(&BenchSearch {
            rule,
            size: board.size(),
            best: report.best(),
            nodes: report.nodes,
        });
    }
    Ok(BenchTotal {
        nodes,
        nps: (nodes as f64 / time.as_secs_f64()) as u64,
        time_ms: time.as_millis() as u64,
    })
}
