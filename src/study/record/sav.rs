//! Yixin-Board's saved games: the height, the width and the number of moves, each on a line, and
//! then each move's row and column, counted from 0 at the top left.

use anyhow::{Context, Result, bail, ensure};

use super::{Given, Record, Tree, span::Excerpt};
use crate::{
    rules::{Move, Rows, Size},
    support::quoted,
};

fn heading<'a>(lines: &mut impl Iterator<Item = &'a str>) -> Option<[usize; 3]> {
    let mut number = || lines.next()?.parse().ok();
    Some([number()?, number()?, number()?])
}

pub fn is_sav(start: &str) -> bool {
    let heading = heading(&mut Excerpt::whole(start).lines());
    heading.is_some_and(|[height, width, _]| Size::new(width, height).is_ok())
}

pub fn read(text: &str, given: Given) -> Result<Tree> {
    let game = Excerpt::whole(text);
    let mut lines = game.lines();
    let [height, width, count] = heading(&mut lines).context("it is cut short")?;
    let mut record = Record::new(given.or(None, Some(Size::new(width, height)?)));
    // Its coordinates are places in the picture.
    record.rows = Rows::Down;
    for line in lines.take(Record::MAX_PLIES + 1) {
        let fields = line.split_whitespace().take(3).map(|it| it.parse().ok());
        record.moves.push(match fields.collect::<Vec<_>>()[..] {
            [Some(-1), Some(-1)] => Move::Pass,
            [Some(y), Some(x)] => Move::Stone(record.size.point(x, y).with_context(|| {
                format!(
                    "{}: {y} {x} is off the {} board",
                    game.place(line),
                    record.size
                )
            })?),
            _ => bail!("{}: {} is not a move", game.place(line), quoted(line)),
        });
    }
    ensure!(
        record.moves.len() == count,
        "it says that it has {count} moves, and it has {}",
        record.moves.len()
    );
    Tree::of(&record)
}
