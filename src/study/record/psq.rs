//! Piskvork's records.
//!
//! ```text
//! Piskvorky 15x15, 11:11, 0     the board, two player codes, and which player began
//! 8,8,120                       x,y,milliseconds for each move; 1,1 is a1
//! one.zip                       in tournaments, the names of player 0 and player 1
//! two.zip
//! -1                            how the game ended
//! 2,Renju                       since 2019, a result and the league. We add any opening rule
//! ```

use anyhow::{Context, Result, bail, ensure};

use super::{
    Given, Record, Tree,
    details::{rule_among_words, rule_stated_by},
    span::Excerpt,
};
use crate::{
    rules::{Colour, Rows, Rule, Size},
    support::quoted,
};

const HEADER: &str = "Piskvorky";
/// Commas, or what a spreadsheet makes of them.
const SEPARATORS: [char; 3] = [',', ';', '\t'];
/// Piskvork takes any other name for an engine to start.
const HUMANS: [&str; 2] = ["homo-1", "homo-2"];

pub fn is_header(line: &str) -> bool {
    line.get(..HEADER.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

/// Says of each line in turn whether a game starts there. Files may be joined end to end.
pub fn splitter() -> impl FnMut(&str) -> bool {
    let mut is_first = true;
    move |line| is_header(line) && (std::mem::take(&mut is_first) || line.contains(':'))
}

/// The numbers on a line, of which no line has more than three.
pub fn fields(line: &str) -> Vec<Option<i64>> {
    let fields = line.trim_end_matches(SEPARATORS).split(SEPARATORS).take(4);
    fields.map(|field| field.trim().parse().ok()).collect()
}

pub fn name(line: &str) -> String {
    let is_human = HUMANS.iter().any(|human| human.eq_ignore_ascii_case(line));
    if is_human { "" } else { line }.into()
}

/// Adds a move whose coordinates count from `origin`.
pub fn add_move(record: &mut Record, [x, y]: [i64; 2], origin: i64, time: i64) -> Result<()> {
    ensure!(
        record.moves.len() < Record::MAX_PLIES,
        "the game has more moves than any board"
    );
    let point = (record.size).point(x.saturating_sub(origin), y.saturating_sub(origin));
    let point = point.with_context(|| format!("{x},{y} is off the {} board", record.size))?;
    record.moves.push(point.into());
    record.times.push(time.max(0) as u64);
    Ok(())
}

pub fn read(game: Excerpt, file_name: &str, given: Given, rows: Rows) -> Result<Tree> {
    const LONGEST_TRAILER: usize = 4;
    let mut lines = game.lines().skip_while(|line| !is_header(line));
    let header = lines.next().context("it has no header")?;
    let mut parts = header[HEADER.len()..].split(SEPARATORS).map(str::trim);
    let size = parts.next().unwrap_or_default().parse::<Size>();
    let size = size.with_context(|| game.place(header))?;
    let mut record = Record::new(given.or(None, Some(size)));
    record.rows = rows;
    let refuse = |line| bail!("{}: {} is not a move", game.place(line), quoted(line));
    let mut trailer = Vec::new();
    for line in lines {
        let fields = fields(line);
        match (&fields[..], trailer.first()) {
            ([Some(_), Some(_), ..], Some(&odd)) => return refuse(odd),
            (&[Some(x), Some(y)] | &[Some(x), Some(y), Some(_)], None) => {
                let time = fields.get(2).copied().flatten().unwrap_or(0);
                add_move(&mut record, [x, y], 1, time).with_context(|| game.place(line))?;
            }
            // Two numbers and a third field, or a move cut short. A league has a name after its
            // number.
            ([Some(_), _, _, ..] | [None, Some(_), _], _) => return refuse(line),
            (_, Some(&odd)) if trailer.len() == LONGEST_TRAILER => return refuse(odd),
            _ => trailer.push(line),
        }
    }
    if let [first, second, _, ..] = trailer[..] {
        record.names = [first, second].map(name);
        if parts.rfind(|part| !part.is_empty()) == Some("1") && header.contains(':') {
            record.names.reverse();
        }
        // The judge keeps the move onto an occupied cell by which an engine forfeited.
        if let Some((last, earlier)) = record.moves.split_last()
            && earlier.contains(last)
        {
            record.moves.pop();
        }
    }
    let league = trailer
        .last()
        .and_then(|line| line.split_once(SEPARATORS))
        .filter(|(result, _)| result.trim().parse::<i8>().is_ok());
    let league = league.map(|(_, league)| league.trim());
    let (stated, opening_rule) = match league {
        Some(league) => read_league(league),
        None => (rule_among_words(file_name), ""),
    };
    let rule = given.rule.or(stated);
    record.rule = rule.unwrap_or_default();
    record.is_rule_assumed = rule.is_none();
    let mut tree = Tree::of(&record)?;
    tree.details.opening_rule = opening_rule.into();
    Ok(tree)
}

/// The rule, and the opening rule if one follows it.
fn read_league(league: &str) -> (Option<Rule>, &str) {
    let (first, rest) = league.split_once(' ').unwrap_or((league, ""));
    match first.parse() {
        Ok(rule) if rest.starts_with(char::is_alphabetic) => (Some(rule), rest),
        _ if league.eq_ignore_ascii_case("fastgame") => (Some(Rule::Freestyle), ""),
        _ => (rule_stated_by(league), ""),
    }
}

impl Record {
    /// As a `.psq` that ends with Piskvork's code for how the game did. It must have no pass.
    pub fn psq_with_status(&self, opening_rule: &str, status: i32) -> String {
        write(self, opening_rule, status)
    }
}

pub fn write(record: &Record, opening_rule: &str, status: i32) -> String {
    let time = |i: usize| record.times.get(i).copied().unwrap_or(0);
    let moves = record
        .moves
        .iter()
        .filter_map(|played| played.point())
        .enumerate()
        .map(|(i, point)| format!("{},{},{}\r\n", point.x + 1, point.y + 1, time(i)));
    // Readers take moves up to the first line that is not one, so a name must not look like one.
    let names = record.names.iter().zip(HUMANS).map(|(name, human)| {
        let name = name.replace(is_special, " ");
        format!(
            "{}\r\n",
            if name.trim().is_empty() {
                human
            } else {
                name.trim()
            }
        )
    });
    let players = if record.names.iter().all(String::is_empty) {
        "0:0"
    } else {
        "11:11"
    };
    let winner = record
        .replay()
        .ok()
        .and_then(|board| board.outcome()?.winner());
    let result = winner.map_or(0, |winner: Colour| 1 + winner.index());
    // Without it a reader would take the rule from whatever the file comes to be called.
    let league = format!(
        "{result},{} {}",
        record.rule,
        opening_rule.replace(is_special, " ")
    );
    let league = league.trim_end().to_string() + "\r\n";
    format!(
        "{HEADER} {}, {players}, 0\r\n{}{status}\r\n{league}",
        record.size,
        moves.chain(names).collect::<String>()
    )
}

/// What would make a line look like a move or a header, or end it.
fn is_special(c: char) -> bool {
    matches!(c, ',' | ';' | ':') || c.is_control()
}
