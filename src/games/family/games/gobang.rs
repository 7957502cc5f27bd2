//! Go-bang: place a dozen stones, then slide them, scoring for each new five.
//!
//! A move's tag is 0 for a new stone, [`PASS`], or one more than the cell that the stone slides
//! from.

use anyhow::{Context, Result, ensure};

use super::{
    Cell, Ending, Goal, Gravity, Grid, Listing, MOVE_LIMIT, Move, Parts, Ply, Rules, State,
    bounded, quote,
};
use crate::{eval::Score, rules::Colour};

pub const GOBANG: Listing = Listing {
    name: "gobang",
    title: "Go-bang",
    summary: "Place all your stones, and then slide one a step each turn. Each new five in a row \
            scores a point, and ten points win.",
    flags: &["stones"],
    example: "d4-e5",
    rules: "8x8. Each player places 12 stones, or --stones from 5 to 30. A placement is written d4. After that a move slides one's own stone to \
            any of its eight free neighbours, or is a pass when none can move. A stone, placed or moved, scores a \
            point for each run of five through it that its player has not scored before. Ten points win, or the \
            higher score after 400 moves.",
    start: |flags| {
        let stones = flags.stones.unwrap_or(12);
        ensure!(
            (5..=30).contains(&stones),
            "each player must have from 5 to 30 stones"
        );
        let parts = Parts {
            last_ply: MOVE_LIMIT,
            ..Parts::new(Grid::flat(8, 8, 5), Gravity::NONE, Goal::Own)
        };
        let runs = (0..parts.grid.line_count())
            .map(|line| {
                parts
                    .grid
                    .line(line as u32)
                    .iter()
                    .map(|cell| 1 << cell)
                    .sum()
            })
            .collect();
        bounded(Gobang {
            parts,
            stones: stones as Ply,
            runs,
        })
    },
};

const PASS: Move = Move {
    cell: 0,
    tag: u8::MAX,
};
const POINTS_TO_WIN: u32 = 10;

/// What a point is worth, and a run that has yet to score, by the moves that it would take to fill.
const POINT: Score = 400;
const BY_MOVES_AWAY: [Score; 10] = [0, 100, 48, 26, 14, 8, 5, 3, 2, 1];
/// An opposing stone in a run is like this many more moves.
const OBSTACLE: u32 = 7;

/// A set of cells, one bit each.
type Cells = u64;

struct Gobang {
    parts: Parts,
    stones: Ply,
    /// The cells of each line.
    runs: Vec<Cells>,
}

/// These cells and their eight neighbours.
fn around(cells: Cells) -> Cells {
    const COLUMN_A: Cells = 0x0101_0101_0101_0101;
    let wide = cells | (cells << 1 & !COLUMN_A) | (cells & !COLUMN_A) >> 1;
    wide | wide << 8 | wide >> 8
}

fn each(cells: Cells) -> impl Iterator<Item = Cell> {
    std::iter::successors(Some(cells), |rest| Some(rest & rest.wrapping_sub(1)))
        .take_while(|&rest| rest != 0)
        .map(Cells::trailing_zeros)
}

fn stones_of(state: &State, player: Colour) -> Cells {
    (0..64).fold(0, |cells, cell| {
        cells | Cells::from(state.at(cell) == Some(player)) << cell
    })
}

fn origin(play: Move) -> Option<Cell> {
    Cell::from(play.tag).checked_sub(1).filter(|_| play != PASS)
}

impl Gobang {
    fn in_hand(&self, state: &State, player: Colour) -> u32 {
        self.stones
            .saturating_sub((state.ply() + 1 - player.index() as Ply) / 2)
            .into()
    }

    /// A player's points, and the promise of the runs that it has yet to score.
    fn standing(&self, state: &State, player: Colour, own: Cells, other: Cells) -> Score {
        let scored = state.notes.scored[player.index()];
        let in_hand = self.in_hand(state, player);
        let mut worth = POINT * scored.count_ones() as Score;
        for (line, &run) in self.runs.iter().enumerate() {
            let gaps = run & !own;
            let mut moves = gaps.count_ones() + OBSTACLE * (run & other).count_ones();
            if moves == 0 && scored >> line & 1 == 0 {
                worth += POINT;
            } else if scored >> line & 1 == 0
                && gaps.count_ones() <= 3
                && moves < BY_MOVES_AWAY.len() as u32
            {
                // Each gap that a stone in hand cannot fill waits for the nearest stone outside the
                // run.
                let mut reached = own & !run;
                for _ in 0..4 {
                    reached = around(reached) & !other;
                    moves += (gaps & !reached).count_ones().saturating_sub(in_hand);
                }
                worth += BY_MOVES_AWAY.get(moves as usize).unwrap_or(&0);
            }
        }
        worth
    }
}

impl Rules for Gobang {
    fn parts(&self) -> &Parts {
        &self.parts
    }

    fn moves(&self, state: &State) -> Vec<Move> {
        if self.in_hand(state, state.mover()) > 0 {
            return self.parts.moves(state);
        }
        let own = stones_of(state, state.mover());
        let free = !own & !stones_of(state, !state.mover());
        let slides = each(own).flat_map(|from| {
            each(around(1 << from) & free).map(move |cell| Move {
                cell,
                tag: from as u8 + 1,
            })
        });
        let slides: Vec<Move> = slides.collect();
        if slides.is_empty() {
            vec![PASS]
        } else {
            slides
        }
    }

    fn apply(&self, state: &mut State, play: Move) -> Option<Ending> {
        let us = state.mover();
        origin(play).inspect(|&from| state.put(from, None));
        if play != PASS {
            state.put(play.cell, Some(us));
            // A full run that does not hold this stone scored when it was made.
            state.notes.scored[us.index()] |= state
                .lines(us, 0)
                .iter()
                .map(|line| 1 << line)
                .sum::<u128>();
        }
        let [x, o] = state.notes.scored.map(u128::count_ones);
        let winner = (x != o).then_some(Colour::BOTH[usize::from(o > x)]);
        if x.max(o) >= POINTS_TO_WIN {
            return Some(Ending {
                winner,
                reason: "ten points are scored",
            });
        }
        self.parts
            .exhausted(state)
            .map(|outcome| Ending { winner, ..outcome })
    }

    fn points(&self, state: &State) -> Option<[u32; 2]> {
        Some(state.notes.scored.map(u128::count_ones))
    }

    fn stones_left(&self, state: &State) -> Option<[u32; 2]> {
        Some(Colour::BOTH.map(|player| self.in_hand(state, player)))
    }

    fn read(&self, state: &State, text: &str) -> Result<Move> {
        if text == "pass" {
            ensure!(
                self.moves(state) == [PASS],
                "a pass is allowed only when no stone can move"
            );
            return Ok(PASS);
        }
        if self.in_hand(state, state.mover()) > 0 {
            ensure!(
                !text.contains('-'),
                "no stone may slide until each player has placed {}",
                self.stones
            );
            return self.parts.read(state, text);
        }
        let (from, to) = text.split_once('-').with_context(|| {
            format!(
                "{} is no slide: all stones are placed, so write a move like d4-e5",
                quote(text)
            )
        })?;
        let origin = self.parts.notation.read(state, from)?;
        ensure!(
            state.at(origin) == Some(state.mover()),
            "{from} holds no stone of the player to move"
        );
        let play = self.parts.read(state, to)?;
        ensure!(
            around(1 << origin) >> play.cell & 1 == 1,
            "a stone slides one step, and {to} is not next to {from}"
        );
        Ok(Move {
            tag: origin as u8 + 1,
            ..play
        })
    }

    fn write(&self, play: Move) -> String {
        match origin(play) {
            Some(from) => format!("{}-{}", self.parts.name(from), self.parts.name(play.cell)),
            None if play == PASS => "pass".into(),
            None => self.parts.name(play.cell),
        }
    }

    fn pointed(&self, state: &State, cell: Cell) -> String {
        let slides =
            self.in_hand(state, state.mover()) == 0 && state.at(cell) == Some(state.mover());
        self.parts.name(cell) + if slides { "-" } else { "" }
    }

    fn evaluate(&self, state: &State) -> Score {
        let us = state.mover();
        let [own, other] = [us, !us].map(|player| stones_of(state, player));
        self.standing(state, us, own, other) - self.standing(state, !us, other, own)
    }

    fn rate(&self, state: &State, play: Move) -> Score {
        let us = state.mover();
        let own = stones_of(state, us) & !origin(play).map_or(0, |from| 1 << from) | 1 << play.cell;
        let other = stones_of(state, !us);
        self.standing(state, us, own, other) - self.standing(state, !us, other, own)
    }
}
