//! Numbered move lists, and PlayOK's text, which puts tags before one.
//!
//! ```text
//! [Black "one"]
//! [White "two"]
//! [GameType "61,15"]
//!
//! 1. h8 l12 2. g3 black 3. j12 i7 0-1
//! ```
//!
//! The tags and the result name seats, not colours: "Black" is whoever acts first. The seats take
//! turns at every word, swap2's choices among them. Above, "two" takes black and wins.

use anyhow::{Context, Result, bail, ensure};

use super::{
    Given, NodeId, Note, Record, Tree,
    details::{Winner, rule_of_field},
    span::Excerpt,
};
use crate::{
    rules::{Colour, Move, Rows, Rule, parse_moves},
    support::quoted,
};

/// Taking black, taking white, and waiting for the other seat. None is a move.
pub const CHOICES: [&str; 3] = ["black", "white", "--"];
const RESULTS: [&str; 5] = ["1-0", "0-1", "1/2-1/2", "½-½", "*"];
const PLAYOK_GOMOKU: &str = "61";

/// The name and the value of `[Name "value"]`.
fn tag(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.strip_prefix('[')?.strip_suffix(']')?.split_once(' ')?;
    let value = value.trim().strip_prefix(['"', '“'])?;
    Some((name, value.strip_suffix(['"', '”'])?))
}

/// A word's place among the [`CHOICES`].
fn choice(word: &str) -> Option<usize> {
    CHOICES.iter().position(|it| it.eq_ignore_ascii_case(word))
}

fn is_move_one(line: &str) -> bool {
    let rest = line.strip_prefix("1.").or(line.strip_prefix("1)"));
    rest.is_some_and(|rest| !rest.starts_with(|c: char| c == '.' || c.is_ascii_digit()))
}

pub fn starts_game(line: &str) -> bool {
    tag(line).is_some() || is_move_one(line)
}

/// Says of each line in turn whether a game starts there.
pub fn splitter<'a>() -> impl FnMut(&'a str) -> bool {
    // The first tag of a game whose moves have not begun.
    let mut heading = None;
    move |line| match tag(line) {
        Some((name, _)) if heading.is_some_and(|first| first != name) => false,
        Some((name, _)) => {
            heading = Some(name);
            true
        }
        None => heading.take().is_none() && is_move_one(line),
    }
}

/// The part of a game after its tags.
#[derive(Default)]
struct MoveList<'a> {
    moves: Vec<Move>,
    /// Each with the number of moves before it.
    comments: Vec<(usize, &'a str)>,
    /// Moves and choices so far.
    turns: usize,
    /// The last number, and how many turns each has.
    number: usize,
    turns_each: Option<usize>,
    /// The seat that has chosen black, or left it to be had.
    black_seat: Option<usize>,
    result: Option<&'a str>,
}

impl<'a> MoveList<'a> {
    fn read(game: Excerpt, mut rest: &'a str) -> Result<Self> {
        let mut list = Self::default();
        loop {
            rest = rest.trim_start_matches(|c: char| c.is_whitespace() || matches!(c, ',' | ';'));
            let place = move || game.place(rest);
            if rest.is_empty() {
                return Ok(list);
            } else if let Some(comment) = rest.strip_prefix('{') {
                let parts = comment.split_once('}');
                let parts =
                    parts.with_context(|| format!("{}: a '{{' is never closed", place()))?;
                list.comments.push((list.moves.len(), parts.0.trim()));
                rest = parts.1;
            } else if rest.starts_with('#') {
                let (comment, after) = rest[1..].split_once('\n').unwrap_or((&rest[1..], ""));
                list.comments.push((list.moves.len(), comment.trim()));
                rest = after;
            } else {
                let ends = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '{');
                let (word, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
                list.take(word).with_context(place)?;
                rest = after;
            }
        }
    }

    fn take(&mut self, mut word: &'a str) -> Result<()> {
        ensure!(
            self.result.is_none(),
            "{} comes after the result",
            quoted(word)
        );
        ensure!(
            self.turns <= Record::MAX_PLIES,
            "the game has more moves than any board"
        );
        if RESULTS.contains(&word) {
            self.result = Some(word);
            return Ok(());
        }
        if let Some((number, rest)) = word.split_once(['.', ')'])
            && let Ok(number) = number.parse()
        {
            // `3...` repeats a number before the second move of its pair.
            if !rest.starts_with('.') {
                self.check(number)?;
            }
            word = rest.trim_start_matches('.');
        }
        match choice(word) {
            Some(colour @ (0 | 1)) => self.black_seat = Some((self.turns + colour) % 2),
            Some(_) => (),
            None => {
                let moves = parse_moves(word.trim_end_matches(['!', '?']))?;
                self.turns += moves.len();
                self.moves.extend(moves);
                return Ok(());
            }
        }
        self.turns += 1;
        Ok(())
    }

    /// A number out of step means that a move was left out, and every colour after it changed.
    fn check(&mut self, number: usize) -> Result<()> {
        if number == 2 && (1..=2).contains(&self.turns) {
            self.turns_each.get_or_insert(self.turns);
        }
        self.number += 1;
        ensure!(
            number == self.number && self.turns == (number - 1) * self.turns_each.unwrap_or(2),
            "the number {number} is out of step with the {} moves before it",
            self.turns
        );
        Ok(())
    }
}

pub fn read(game: Excerpt, given: Given, rows: Rows) -> Result<Tree> {
    let mut lines = game.lines().skip_while(|line| line.starts_with('#'));
    let tags: Vec<(&str, &str)> = lines.clone().map_while(tag).collect();
    let start = lines.nth(tags.len()).map(|line| game.offset(line));
    let list = MoveList::read(game, &game.text[start.unwrap_or(game.text.len())..])?;
    let value = |name: &str| {
        let found = tags.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        found.map(|&(_, value)| value)
    };

    let mut stated = given.or(
        rule_of_field(
            value("Rule").or(value("Variant")).unwrap_or_default(),
            given.rule,
        )?,
        (value("Size").or(value("BoardSize")).map(str::parse)).transpose()?,
    );
    if let Some(game_type) = value("GameType") {
        let mut fields = game_type.split(',').map(str::trim);
        if fields.next() != Some(PLAYOK_GOMOKU) {
            bail!("its GameType is {}, which is not gomoku", quoted(game_type));
        }
        stated = stated.or(
            Some(Rule::Standard),
            fields.next().map(str::parse).transpose()?,
        );
    }
    let mut tree = Tree::of(&Record {
        rows,
        moves: list.moves,
        ..Record::new(stated)
    })?;
    let nodes: Vec<NodeId> = tree.main_line().collect();
    for (ply, comment) in list.comments {
        tree.annotate(nodes[ply], [Note::Comment(comment.into())]);
    }
    // Without a choice, each seat has the colour of the stones that it goes on to play.
    let black_seat = (list.black_seat).unwrap_or((list.turns + 1 - nodes.len()) % 2);
    let colour_of = |seat: usize| Colour::after(seat + black_seat);
    if list.black_seat.is_some() {
        tree.details.opening_rule = "Swap2".into();
    }
    // As in chess, a result starts with the score of the player whose tag is first.
    let first_name = tags.iter().find_map(|(name, _)| choice(name));
    let scorer = usize::from(first_name == Some(1));
    let results = [value("Result"), list.result].map(|result| match result? {
        "1-0" => Some(Winner::of(colour_of(scorer))),
        "0-1" => Some(Winner::of(!colour_of(scorer))),
        "1/2-1/2" | "½-½" => Some(Winner::Draw),
        _ => None,
    });
    let result = results[0].or(results[1]).map(Winner::result);
    tree.details.result = result.unwrap_or_default().into();
    describe(&mut tree, &tags, colour_of);
    Ok(tree)
}

fn describe(tree: &mut Tree, tags: &[(&str, &str)], colour_of: impl Fn(usize) -> Colour) {
    let mut notes = Vec::new();
    let mut others = Vec::new();
    for &(name, value) in tags {
        if ["", "?", "-", "????.??.??"].contains(&value) {
            continue;
        }
        let value = value.replace("\\\"", "\"").replace("\\\\", "\\");
        let rating = |seat| Note::property(["BR", "WR"][colour_of(seat).index()], &value);
        match name.to_ascii_lowercase().as_str() {
            "black" => tree.details.names[colour_of(0).index()] = value,
            "white" => tree.details.names[colour_of(1).index()] = value,
            "event" => tree.details.event = value,
            "date" => tree.details.date = value.replace('.', "-"),
            "blackelo" => notes.push(rating(0)),
            "whiteelo" => notes.push(rating(1)),
            "site" => notes.push(Note::property("PC", &value)),
            "round" => notes.push(Note::property("RO", &value)),
            "result" | "gametype" => (),
            _ => others.push(format!("{name}: {value}")),
        }
    }
    notes.extend((!others.is_empty()).then(|| Note::property("GC", &others.join("\n"))));
    tree.annotate(NodeId::ROOT, notes);
}
