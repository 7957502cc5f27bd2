//! Crazy tic-tac-toe: either player places either mark. A move's tag is its mark.

use anyhow::{Result, bail};

use super::{
    Cell, Ending, Goal, Gravity, Grid, Listing, Move, Parts, Rules, State, bounded, quote,
};
use crate::{eval::Score, rules::Colour};

pub const CRAZY: Listing = Listing {
    name: "crazy",
    title: "Crazy tic-tac-toe",
    summary: "Either player may place an X or an O. The first wins if four equal marks ever \
            stand in a row, and the second if the board fills without that.",
    flags: &[],
    example: "b2=x",
    rules: "4x4, and either player places either mark. The first player wins as soon as anyone completes four equal \
            marks. The second wins on a full board without that.",
    start: |_| {
        bounded(Crazy(Parts::new(
            Grid::flat(4, 4, 4),
            Gravity::NONE,
            Goal::Order,
        )))
    },
};

struct Crazy(Parts);

fn mark(play: Move) -> Colour {
    Colour::BOTH[usize::from(play.tag)]
}

impl Rules for Crazy {
    fn parts(&self) -> &Parts {
        &self.0
    }

    fn moves(&self, state: &State) -> Vec<Move> {
        self.0
            .gravity
            .playable(state)
            .into_iter()
            .flat_map(|cell| [0, 1].map(|tag| Move { cell, tag }))
            .collect()
    }

    fn apply(&self, state: &mut State, play: Move) -> Option<Ending> {
        self.0.place(state, play.cell, mark(play))
    }

    fn read(&self, state: &State, text: &str) -> Result<Move> {
        let (cell, tag) = match text.split_once('=') {
            Some((cell, "x")) => (cell, 0),
            Some((cell, "o")) => (cell, 1),
            _ => bail!(
                "{} names no mark: write a move like b2=x or b2=o",
                quote(text)
            ),
        };
        Ok(Move {
            tag,
            ..self.0.read(state, cell)?
        })
    }

    fn write(&self, play: Move) -> String {
        format!(
            "{}={}",
            self.0.name(play.cell),
            ['x', 'o'][mark(play).index()]
        )
    }

    fn has_own_marks(&self) -> bool {
        false
    }

    fn pointed(&self, _: &State, cell: Cell) -> String {
        self.0.name(cell) + "="
    }

    fn rate(&self, state: &State, play: Move) -> Score {
        self.0
            .goal
            .gain(state, &self.0.worths, play.cell, mark(play))
    }
}
