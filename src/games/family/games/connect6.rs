//! Connect6: two stones a turn, so a line that lacks one stone or two is a threat.

use super::{
    Cell, Goal, Gravity, Grid, LineId, Listing, Move, Parts, Ply, Rules, State, Worths, bounded,
    moves_at,
};
use crate::{eval::Score, rules::Colour};

pub const CONNECT6: Listing = Listing {
    name: "connect6",
    title: "Connect6",
    summary: "Six in a row wins. The first player places one stone, and after that each places \
            two a turn.",
    flags: &[],
    example: "j10",
    rules: "19x19, six in a row. The first player places one stone, and then each places two a turn. Every stone \
            is written as a move of its own.",
    start: |_| bounded(Connect6::new(19, 19)),
};

/// A fifth stone threatens no more than the fourth did.
const WORTHS: Worths = [4000, 70, 90, 36, 9, 1];
/// What it is worth to have used up one stone of the opponent's turn.
const TEMPO: Score = 40;

pub struct Connect6(Parts);

impl Connect6 {
    pub fn new(width: usize, height: usize) -> Self {
        Self(Parts {
            worths: WORTHS,
            ..Parts::new(Grid::flat(width, height, 6), Gravity::NONE, Goal::Make)
        })
    }
}

/// The stones that the mover still has in this turn.
fn stones_in_hand(state: &State) -> usize {
    1 + usize::from(state.ply() % 2)
}

/// The lines that `player` could finish in one turn, the fuller ones first.
fn threatening(state: &State, player: Colour) -> Vec<LineId> {
    [state.lines(player, 1), state.lines(player, 2)].concat()
}

/// Whether so many stones can block all of these lines.
fn can_block(state: &State, lines: &[LineId], stones: usize) -> bool {
    // Some stone must go in the first line.
    lines.first().is_none_or(|&first| {
        stones > 0
            && state
                .gaps(first)
                .any(|cell| can_block(state, &missing(state, lines, cell), stones - 1))
    })
}

/// Those of `lines` that a stone on `cell` would miss.
fn missing(state: &State, lines: &[LineId], cell: Cell) -> Vec<LineId> {
    lines
        .iter()
        .copied()
        .filter(|&line| !state.grid().line(line).contains(&cell))
        .collect()
}

impl Rules for Connect6 {
    fn parts(&self) -> &Parts {
        &self.0
    }

    fn mover(&self, ply: Ply) -> Colour {
        Colour::after(ply.div_ceil(2).into())
    }

    fn forced(&self, state: &State) -> Vec<Move> {
        let us = state.mover();
        let stones = stones_in_hand(state);
        if let Some(win) = (1..=stones).find_map(|lack| self.0.gaps(state, us, lack).min()) {
            return vec![win.into()];
        }
        // The order of a turn's stones does not matter, so the one that blocks this line may go
        // first.
        let lines = threatening(state, !us);
        let all: Vec<Cell> = lines
            .iter()
            .take(1)
            .flat_map(|&line| state.gaps(line))
            .collect();
        let enough = moves_at(
            all.iter()
                .copied()
                .filter(|&cell| can_block(state, &missing(state, &lines, cell), stones - 1)),
        );
        if enough.is_empty() {
            moves_at(all)
        } else {
            enough
        }
    }

    fn may_win(&self, state: &State, player: Colour, plies: usize) -> bool {
        let turns = (state.ply()..)
            .take(plies)
            .filter(|&ply| self.mover(ply) == player);
        state
            .least_lack(player)
            .is_some_and(|lack| turns.take(lack).count() == lack)
    }

    fn threats(&self, state: &State) -> Vec<Move> {
        // A turn is forcing only if it takes both of the opponent's stones to block. So its first
        // stone may make a three, and its second must make a four, unless the first did enough.
        let us = state.mover();
        let may_build = stones_in_hand(state) == 2 || !can_block(state, &threatening(state, us), 1);
        let most_lacking = if may_build { 4 } else { 3 };
        moves_at((3..=most_lacking).flat_map(|lack| self.0.gaps(state, us, lack)))
    }

    fn evaluate(&self, state: &State) -> Score {
        let lines = threatening(state, state.mover());
        let to_block = (0..3)
            .take_while(|&stones| !can_block(state, &lines, stones))
            .count();
        self.0.evaluate(state) + TEMPO * (to_block + stones_in_hand(state)) as Score
    }
}
