//! What there is to choose from: the games, the rules and the opening rules.

use serde::Serialize;

use crate::{
    games::catalogue,
    rules::{Rule, opening::OpeningRule},
    study::record::ENDINGS,
};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Catalogue {
    games: Vec<GameEntry>,
    rules: Vec<RuleEntry>,
    openings: Vec<OpeningEntry>,
    /// Those of the files in a folder that are records.
    endings: Vec<&'static str>,
    threads: usize,
    has_book: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct GameEntry {
    name: &'static str,
    title: &'static str,
    summary: &'static str,
    flags: &'static [&'static str],
    /// How a move is written.
    example: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct RuleEntry {
    rule: Rule,
    summary: &'static str,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct OpeningEntry {
    rule: OpeningRule,
    title: String,
    is_for_renju: bool,
}

impl Catalogue {
    pub fn new(threads: usize, has_book: bool) -> Self {
        let games = catalogue::descriptions().map(|it| GameEntry {
            name: it.name,
            title: it.title,
            summary: it.summary,
            flags: it.flags,
            example: it.example,
        });
        let rules = Rule::ALL.map(|rule| RuleEntry {
            rule,
            summary: catalogue::rule_summary(rule),
        });
        let openings = OpeningRule::ALL.map(|rule| OpeningEntry {
            rule,
            title: rule.to_string(),
            is_for_renju: rule.is_for_renju(),
        });
        Self {
            games: games.collect(),
            rules: rules.into(),
            openings: openings.into(),
            endings: ENDINGS.into(),
            threads,
            has_book,
        }
    }
}
