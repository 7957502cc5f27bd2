//! Gomotur's records, which Piskvork also writes. They are freestyle on 20x20.
//!
//! ```text
//! one           two names
//! two
//! 10,10,703     x,y,milliseconds for each move, counted from 0
//! 0             perhaps how the game ended
//! ```

use anyhow::{Context, Result, bail};

use super::{Given, Record, Tree, psq, span::Excerpt};
use crate::{
    rules::{Rows, Size},
    support::quoted,
};

fn is_move(line: &str) -> bool {
    matches!(psq::fields(line)[..], [Some(_), Some(_), Some(_)])
}

pub fn is_rec(start: &str) -> bool {
    let lines = Excerpt::whole(start).lines().take(3);
    lines.map(is_move).eq([false, false, true])
}

/// Gomotur calls a pair's games `0102AIBe01.rec` and so on, and gives the names in one order in
/// all of them. The second begins the even ones.
fn second_begins(file_name: &str) -> bool {
    let name = file_name.as_bytes();
    let is_digit = |at: usize| name.get(at).is_some_and(u8::is_ascii_digit);
    [0, 1, 2, 3, 8, 9].into_iter().all(is_digit)
        && name.get(10) == Some(&b'.')
        && name[9].is_multiple_of(2)
}

pub fn read(text: &str, file_name: &str, given: Given) -> Result<Tree> {
    let game = Excerpt::whole(text);
    let mut lines = game.lines().peekable();
    let mut record = Record::new(given.or(None, Some(Size::new(20, 20)?)));
    // Its coordinates are places in the picture.
    record.rows = Rows::Down;
    record.is_rule_assumed = false;
    record.names = [(); 2].map(|()| psq::name(lines.next().unwrap_or_default()));
    if second_begins(file_name) {
        record.names.reverse();
    }
    while let Some(line) = lines.next() {
        match psq::fields(line)[..] {
            [Some(x), Some(y), Some(time)] => {
                psq::add_move(&mut record, [x, y], 0, time).with_context(|| game.place(line))?
            }
            [Some(_)] if lines.peek().is_none() => (),
            _ => bail!("{}: {} is not a move", game.place(line), quoted(line)),
        }
    }
    Tree::of(&record)
}
