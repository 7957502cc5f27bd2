//! A game in brief.

use serde::Serialize;

use super::{Tree, details::Winner, reaching::Reached};
use crate::rules::{Rule, Size};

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
}

impl Summary {
    pub fn of(index: usize, tree: Tree, reached: Option<Reached>) -> Self {
        let plies = tree.main_line().filter_map(|id| tree.play(id)).count();
        let (result, lines) = (tree.winner(), tree.lines());
        let details = tree.details;
        let [black, white] = details.names;
        Self {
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
            is_rule_assumed: tree.is_rule_assumed,
        }
    }
}
