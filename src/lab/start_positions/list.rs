//! Lists of openings, one a line, black first.
//!
//! A *pos* line names cells: `h8i7f11`. An *offset* line gives steps from the centre: `0,0, 1,-1`.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::{
    rules::{Board, Colour, Images, Point, Rule, Size, parse_points},
    study::record::pos_line,
    support::text::read_at_most,
};

const MAX_BYTES: u64 = 32 << 20;

pub type StartPosition = Vec<Point>;

pub fn read(path: &Path, size: Size, rule: Rule) -> Result<Vec<StartPosition>> {
    parse(&read_at_most(path, MAX_BYTES)?, size, rule).with_context(|| path.display().to_string())
}

/// The openings that ship with the program, where it has some for this game.
pub fn built_in(size: Size, rule: Rule) -> Option<Vec<StartPosition>> {
    let text = match (rule, size.width(), size.height()) {
        (Rule::Freestyle, 15, 15) => include_str!("../../../openings/freestyle15.txt"),
        (Rule::Freestyle, 20, 20) => include_str!("../../../openings/freestyle20.txt"),
        (Rule::Standard, 15, 15) => include_str!("../../../openings/standard15.txt"),
        (Rule::Renju, 15, 15) => include_str!("../../../openings/renju15.txt"),
        (Rule::Caro | Rule::CaroExact, 15, 15) => include_str!("../../../openings/caro15.txt"),
        _ => return None,
    };
    Some(parse(text, size, rule).expect("a test reads every built-in list"))
}

fn parse(text: &str, size: Size, rule: Rule) -> Result<Vec<StartPosition>> {
    let lines = (1..).zip(
        text.lines()
            .map(|line| line.split('#').next().unwrap_or_default().trim()),
    );
    let openings = lines
        .filter(|(_, line)| !line.is_empty())
        .map(|(number, line)| {
            let checked = parse_line(line, size)
                .and_then(|moves| Ok(Board::with_moves(size, rule, &moves).map(|_| moves)?));
            checked.with_context(|| format!("line {number}"))
        });
    let openings = openings.collect::<Result<Vec<_>>>()?;
    ensure!(!openings.is_empty(), "there are no openings in it");
    Ok(openings)
}

fn parse_line(line: &str, size: Size) -> Result<StartPosition> {
    if line.contains(|c: char| c.is_alphabetic() || c == ':') {
        return Ok(parse_points(line)?);
    }
    let words = line
        .split(|c: char| matches!(c, ',' | ';') || c.is_whitespace())
        .filter(|word| !word.is_empty());
    let number = |word: &str| {
        word.parse::<i16>()
            .ok()
            .with_context(|| format!("'{word:.20}' is not an offset"))
    };
    let numbers = words.map(number).collect::<Result<Vec<_>>>()?;
    let (pairs, odd) = numbers.as_chunks();
    ensure!(
        odd.is_empty() && !pairs.is_empty(),
        "offsets come in pairs, and there are {} numbers",
        numbers.len()
    );
    let point = |&[x, y]: &[i16; 2]| {
        size.step(size.centre(), (x.into(), y.into()), 1)
            .with_context(|| format!("the offset {x},{y} is off the {size} board"))
    };
    pairs.iter().map(point).collect()
}

pub fn text(openings: &[StartPosition]) -> String {
    openings
        .iter()
        .map(|opening| pos_line(opening) + "\n")
        .collect()
}

/// The same value for all that reach one position, up to the board's symmetries.
pub fn canonical(size: Size, moves: &[Point]) -> Vec<u16> {
    let stones = (0..).map(Colour::after).zip(moves.iter().copied());
    Images::of(size, stones).canonical(None).1.collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::testing::shared_data;

    fn parsed(text: &str) -> Result<Vec<StartPosition>> {
        parse(text, Size::STANDARD, Rule::Freestyle)
    }

    #[test]
    fn both_formats_give_the_same_cells() {
        let expected = parse_points("h8 i7 f11").unwrap();
        let text = "0,0, 1,-1, -2,3\n\n0,0,1,-1,-2,3,\nH8I7F11  # a comment\n7:7 8:6 5:10";
        assert_eq!(parsed(text).unwrap(), vec![expected; 4]);
    }

    #[test]
    fn a_bad_line_is_named_by_its_number() {
        for (line, cause) in [
            (
                "0,0, 1",
                "line 3: offsets come in pairs, and there are 3 numbers",
            ),
            ("0,0, 8,0", "line 3: the offset 8,0 is off the 15x15 board"),
            ("0,0, 1.5,0", "line 3: '1.5' is not an offset"),
            ("h8h8", "line 3: move 2: h8 is already taken"),
            ("a1b1a2b2a3b3a4b4a5", "line 3: move 9: the game ends at a5"),
        ] {
            assert_eq!(
                format!("{:#}", parsed(&format!("h8\n\n{line}")).unwrap_err()),
                cause
            );
        }
    }

    #[test]
    fn mirror_images_and_other_move_orders_are_one_opening() {
        let key = |text| canonical(Size::STANDARD, &parse_points(text).unwrap());
        assert_eq!(key("a2 c3 d7"), key("g12 c13 b15"));
        assert_ne!(key("a2 c3 d7"), key("c3 a2 d7"));
    }

    #[test]
    fn the_built_in_lists_have_no_duplicates() {
        let games = Rule::ALL.map(|rule| (Size::STANDARD, rule));
        for (size, rule) in games
            .into_iter()
            .chain([(Size::new(20, 20).unwrap(), Rule::Freestyle)])
        {
            let openings = built_in(size, rule).unwrap();
            assert!(openings.len() >= 200);
            assert_eq!(
                openings
                    .iter()
                    .map(|opening| canonical(size, opening))
                    .collect::<HashSet<_>>()
                    .len(),
                openings.len()
            );
        }
    }

    #[test]
    fn the_published_lists_all_load() {
        let Some(folder) = shared_data("openings") else {
            return;
        };
        let lists = std::fs::read_dir(folder).unwrap().map(|entry| {
            let path = entry.unwrap().path();
            let name = path.file_name().unwrap().to_string_lossy().into_owned();
            let size = if name.contains("freestyle20") {
                "20"
            } else {
                "15"
            };
            let rule = Rule::ALL
                .into_iter()
                .find(|rule| name.contains(rule.name()))
                .unwrap();
            read(&path, size.parse().unwrap(), rule).unwrap().len()
        });
        let counts: Vec<usize> = lists.collect();
        assert_eq!((counts.len(), counts.iter().sum()), (20, 211));
    }
}
