//! Every game by name, and its rules in words.

use super::{
    family,
    game::{Description, GOMOKU, Game},
};
use crate::rules::Rule;

pub fn descriptions() -> impl Iterator<Item = Description> {
    [GOMOKU].into_iter().chain(family::descriptions())
}

/// The rules of a game as it is being played, in a few sentences for a player.
pub fn rules_in_sentences(game: &Game) -> Vec<String> {
    if let Some(record) = game.position.record() {
        return vec![rule_summary(record.rule).into()];
    }
    let described = descriptions().find(|it| it.name == game.name);
    let variant = game.variant();
    let mut sentences = Vec::from_iter(described.map(|it| it.summary.to_string()));
    if let Some(row) = game.position.line_length().filter(|_| game.name == "mnk") {
        sentences.push(format!("Here a line is {row} in a row."));
    }
    if variant.wrap {
        sentences.push("The left and right edges are joined.".into());
    }
    if variant.misere {
        sentences.push("But this is the reverse game: whoever makes a line loses.".into());
        if matches!(game.name, "falling8" | "linetris") {
            sentences.push(
                "No disc may go straight on the last one while another column is open.".into(),
            );
        }
    }
    sentences
}

pub fn rule_summary(rule: Rule) -> &'static str {
    match rule {
        Rule::Freestyle => "Five or more in a row wins: across, down or diagonally.",
        Rule::Standard => "Exactly five in a row wins. Six or more do not count.",
        Rule::Renju => {
            "Five in a row wins. Black may not make two open threes at once, two fours at once, or \
             six in a row."
        }
        Rule::Caro => {
            "Five in a row wins unless both its ends are blocked. Six or more always win."
        }
        Rule::CaroExact => "Exactly five in a row wins, unless both its ends are blocked.",
    }
}
