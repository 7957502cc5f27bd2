//! A file's games in brief, and those of them that are wanted.

use std::collections::HashSet;

use anyhow::{Result, bail};
use rayon::prelude::*;
use serde::Serialize;

use super::{
    Collection, Contents, Given, Reading, Tree,
    details::Winner,
    reaching::{Reached, reached},
};
use crate::rules::{Move, MoveError, Rule, Size, parse_moves};

/// So many games are read side by side, and then given out in order.
const BATCH: usize = 1024;

pub struct Filter {
    /// Parts of one player's name, in lower case.
    player: Vec<String>,
    /// The moves to a position, which may be reached in any order and under any symmetry. A
    /// mirror is one, so it does not matter which way their rows run.
    reaching: Option<Vec<Move>>,
}

impl Filter {
    /// The moves may be bare cells, a numbered list or a link.
    pub fn new(player: Option<&str>, reaching: Option<&str>) -> Result<Self> {
        let moves = |text| {
            let given = Given::default().or(None, Some(Size::new(100, 100)?));
            let reading = Reading {
                given,
                ..Reading::default()
            };
            let moves = match Contents::typed(text, reading)? {
                Some(games) => games.game(1)?.record(games.rows)?.moves,
                None => parse_moves(text)?,
            };
            let mut seen = HashSet::new();
            match moves
                .iter()
                .filter_map(|it| it.point())
                .find(|&it| !seen.insert(it))
            {
                Some(point) => bail!(MoveError::Taken(point)),
                None => Ok(moves),
            }
        };
        Ok(Self {
            player: player
                .unwrap_or_default()
                .split(|c: char| c == ',' || c.is_whitespace())
                .map(str::to_lowercase)
                .collect(),
            reaching: reaching.map(moves).transpose()?,
        })
    }
}

#[derive(Serialize)]
pub struct Summary {
    pub index: usize,
    pub black: String,
    pub white: String,
    /// As the file states it, or else as the board shows it.
    pub result: Option<Winner>,
    /// Of the main line.
    pub plies: usize,
    pub lines: usize,
    pub rule: Rule,
    /// Whether the file names no rule.
    #[serde(rename = "rule_assumed")]
    pub is_rule_assumed: bool,
    pub size: Size,
    pub date: String,
    pub event: String,
    pub opening_rule: String,
    #[serde(flatten)]
    pub reached: Option<Reached>,
    #[serde(skip)]
    pub is_garbled: bool,
    #[serde(skip)]
    pub doubt: Option<String>,
}

impl Collection {
    /// Each game that passes the filter, and the fault of each that cannot be read.
    pub fn list(&self, filter: &Filter) -> impl Iterator<Item = (usize, Result<Summary>)> {
        (1..=self.games()).step_by(BATCH).flat_map(move |first| {
            let numbers = (first..self.games().min(first + BATCH - 1) + 1).into_par_iter();
            let summary = |number| {
                let wanted = |tree| summarise(number, tree, filter);
                Some((number, self.game(number).map(wanted).transpose()?))
            };
            numbers.filter_map(summary).collect::<Vec<_>>()
        })
    }
}

fn summarise(index: usize, tree: Tree, filter: &Filter) -> Option<Summary> {
    if !tree.details.has_player(&filter.player) {
        return None;
    }
    let reached = match &filter.reaching {
        Some(moves) => Some(reached(&tree, moves)?),
        None => None,
    };
    let plies = tree.main_line().filter_map(|id| tree.play(id)).count();
    let result = tree.details.winner().or_else(|| tree.winner_on_board());
    let lines = tree.lines();
    let is_garbled = tree.is_garbled();
    let details = tree.details;
    let [black, white] = details.names;
    Some(Summary {
        index,
        black,
        white,
        result,
        plies,
        lines,
        rule: tree.rule,
        size: tree.size,
        date: details.date,
        event: details.event,
        opening_rule: details.opening_rule,
        reached,
        is_garbled,
        is_rule_assumed: tree.is_rule_assumed,
        doubt: tree.doubt,
    })
}
