//! Pos text: a game to a line, such as `h8i7f11`. Anything after `#` is a comment, and a comment
//! such as `# renju 20x20` is a heading, which gives the rule or the board from there on.

use anyhow::{Context, Result};

use super::{
    Given, NodeId, Note, Record, Tree,
    details::rule_among_words,
    span::{self, Excerpt, Span},
};
use crate::rules::{Move, Point, Rows, Rule, Size, moves_text, parse_moves};

/// Words that a heading may have besides the rule and the size.
const FILLERS: [&str; 8] = [
    "rule", "rules", "size", "board", "on", "game", "games", LINES,
];
/// A heading that ends so is over the lines of a study, which nobody played.
const LINES: &str = "lines";

pub struct Index {
    /// Each has the comments above its line.
    pub games: Vec<Span>,
    /// The rule and the board of each.
    pub stated: Vec<Given>,
    pub doubt: Option<String>,
    pub is_study: bool,
}

pub fn starts_with_move(line: &str) -> bool {
    let word = line.split([' ', '\t', ',', '#']).next().unwrap_or_default();
    parse_moves(word).is_ok_and(|moves| !moves.is_empty())
}

fn parts(line: &str) -> (&str, &str) {
    let (moves, comment) = line.split_once('#').unwrap_or((line, ""));
    (moves, comment.trim_start_matches('#').trim())
}

/// What a comment states, if it is a heading.
fn heading(comment: &str) -> Option<Given> {
    if comment.is_empty() {
        return None;
    }
    let comment = comment.to_lowercase().replace('×', "x").replace(" x ", "x");
    let words = comment.split(|c: char| !c.is_alphanumeric() && c != '-');
    let mut stated = Given::default();
    let mut is_numbering = true;
    for word in words.filter(|word| !word.trim_matches('-').is_empty()) {
        if let Some(rule) = Rule::ALL.into_iter().find(|rule| rule.name() == word) {
            stated.rule.replace(rule).is_none().then_some(())?;
        } else if let Ok(size) = word.parse::<Size>() {
            // `# game 12` and `# renju game 12` count games.
            let is_count = !word.contains('x') && comment.contains("game");
            (stated.size.replace(size).is_none() && !is_count).then_some(())?;
        } else if !FILLERS.contains(&word) {
            return None;
        }
        is_numbering &= word.parse::<u32>().is_ok();
    }
    (stated != Given::default() && !is_numbering).then_some(stated)
}

pub fn index(text: &str, given: Given) -> Result<Index> {
    let file = Excerpt::whole(text);
    let mut games = Vec::new();
    let mut stated = Vec::new();
    let mut doubt = None;
    let mut is_study = false;
    let mut now = given;
    let mut start = 0;
    for line in file.lines() {
        let (moves, comment) = parts(line);
        if let Some(heading) = heading(comment) {
            is_study |= comment.to_lowercase().ends_with(LINES);
            now = given.or(heading.rule, heading.size).or(now.rule, now.size);
        } else if now.rule.is_none()
            && doubt.is_none()
            && !comment.is_empty()
            && let Some(rule) = rule_among_words(comment).filter(|&rule| rule != Rule::default())
        {
            doubt = Some(format!(
                "{} mentions {rule} but is not a heading such as '# {rule} 15x15', so give --rule \
                 if that is the rule",
                file.place(line)
            ));
        }
        if !moves.is_empty() {
            let end = file.offset(line) + line.len();
            span::push_span(&mut games, text, start..end)?;
            stated.push(now);
            start = end;
        }
    }
    // A heading alone is a game that has not begun.
    if games.is_empty() && now != Given::default() {
        span::push_span(&mut games, text, 0..text.len())?;
        stated.push(now);
    }
    Ok(Index {
        games,
        stated,
        doubt,
        is_study,
    })
}

pub fn read(game: Excerpt, stated: Given, rows: Rows) -> Result<Tree> {
    let line = game.lines().last().unwrap_or(game.text);
    let record = Record {
        rows,
        moves: parse_moves(parts(line).0).with_context(|| game.place(line))?,
        ..Record::new(stated)
    };
    let mut tree = Tree::of(&record)?;
    let comments = game.lines().map(|line| parts(line).1);
    let comments: Vec<&str> = comments
        .filter(|comment| !comment.is_empty() && heading(comment).is_none())
        .collect();
    let comment = (!comments.is_empty()).then(|| Note::Comment(comments.join("\n").into()));
    tree.annotate(NodeId::ROOT, comment);
    Ok(tree)
}

/// A game after one with this rule and board. The usual game needs no heading at the top of a
/// file, and so stays readable by other programs.
pub fn write(record: &Record, before: (Rule, Size)) -> String {
    let heading = if (record.rule, record.size) == before && !record.moves.is_empty() {
        String::new()
    } else {
        format!("# {} {}\n", record.rule, record.size)
    };
    heading + &run_together(&record.moves) + "\n"
}

/// Moves as one line: run together, as other programs expect, where letters allow it.
pub fn run_together(moves: &[Move]) -> String {
    let text = moves_text(moves);
    if text.contains(':') || moves.contains(&Move::Pass) {
        text
    } else {
        text.replace(' ', "")
    }
}

pub fn line(points: &[Point]) -> String {
    run_together(&points.iter().copied().map(Move::Stone).collect::<Vec<_>>())
}
