//! What a session keeps between commands, and the searches that it runs on them.

use std::{
    io::Write,
    panic::{AssertUnwindSafe, catch_unwind},
};

use anyhow::{Context, Result, ensure};
use rand_chacha::ChaCha8Rng;

use super::{
    EngineBook,
    blocks::Blocks,
    game::{ManagedGame, Owner, wire},
    guide::ProofSetting,
    opening::{StepRequest, turn_text},
    output::{MessageMode, live_lines, messages, say},
    settings::InfoSettings,
};
use crate::{
    engine::{Decision, Engine, random_turn},
    rules::{
        Board, Colour, Point, Size,
        opening::{OpeningPhase, OpeningRule, Turn},
        pos_text,
    },
    search::Limits,
    support::stop::Stop,
};

pub struct Responder<W> {
    pub output: W,
    pub settings: InfoSettings,
    pub engine: Engine,
    /// `None` before START.
    pub game: Option<ManagedGame>,
    pub blocks: Blocks,
    pub book: EngineBook,
    proof: ProofSetting,
}

impl<W: Write + Send> Responder<W> {
    pub fn new(output: W) -> Self {
        Self {
            output,
            settings: InfoSettings::default(),
            engine: Engine::default(),
            game: None,
            blocks: Blocks::default(),
            book: EngineBook::default(),
            proof: ProofSetting::default(),
        }
    }

    /// Takes an INFO line. `stop` cuts short the verifying of a proof.
    pub fn set(&mut self, key: &str, value: &str, stop: &Stop) -> Result<()> {
        if key == "proof" {
            return self.proof.set(value.trim_matches('"'), stop);
        }
        let max_memory = self.settings.max_memory();
        if self.book.set(key, value, max_memory, &mut self.engine)? {
            Ok(())
        } else {
            self.settings.set(key, value)
        }
    }

    pub fn game(&mut self) -> Result<&mut ManagedGame> {
        self.game
            .as_mut()
            .context("there is no board yet: send START first")
    }

    pub fn start(&mut self, size: Size) -> String {
        self.game = Some(ManagedGame::new(size));
        self.settings.new_game();
        // Yixin-Board starts afresh before every request, and has a command of its own for
        // clearing.
        if !self.settings.yixin {
            self.engine.new_game();
        }
        "OK".into()
    }

    /// Makes the engine's move in `game`, which then becomes the current one.
    pub fn play(&mut self, mut game: ManagedGame, mut limits: Limits) -> Result<String> {
        ensure!(game.stones() < game.size().area(), "the board is full");
        let board = game.board(self.settings.rule());
        limits.blocked.extend(&self.blocks.points);
        limits.barred = self.blocks.barred_from(&board);
        let mode = self.settings.message_mode;
        let show_detail = self.settings.show_detail;
        let yixin = self.settings.yixin.then_some(board.size());
        let study = self.book.study(self.settings.max_memory());
        let proved = self.proof.report(&board, &limits);
        let searched = self.guarded(|engine, output| {
            if let Some(report) = proved {
                return Ok(report);
            }
            study.play_on(engine, &board, &limits, &mut |report| {
                let live = yixin
                    .filter(|_| show_detail > 0)
                    .map(|size| live_lines(report, size, show_detail));
                // If these cannot be written, nor can the move, and that ends the session.
                let messages = (show_detail > 0 || mode == MessageMode::UciLike)
                    .then(|| messages(report, mode, yixin));
                for line in live.into_iter().chain(messages).flatten() {
                    let _ = say(output, &line);
                }
            })
        });
        for complaint in [self.book.complaint(), self.proof.complaint()]
            .into_iter()
            .flatten()
        {
            say(&mut self.output, &complaint)?;
        }
        let point = match searched.transpose()? {
            Some(report) => {
                if let Some(budget) = limits.clock.budget(&self.engine.options.params, &board) {
                    let clock = &mut self.settings.clock;
                    clock.note_search(report.time, report.nodes, budget.most);
                }
                messages(&report, mode, yixin)
                    .iter()
                    .try_for_each(|line| say(&mut self.output, line))?;
                report.best()
            }
            None => emergency_move(&board),
        };
        let stones = |colour| pos_text(&board.stones(colour).collect::<Vec<_>>());
        let rule = board.rule();
        let size = board.size();
        let us = board.to_move();
        log::info!(
            "searched {rule} {size}; black {}; white {}; {us} plays {point}",
            stones(Colour::Black),
            stones(Colour::White)
        );
        game.place(point, Owner::Engine)?;
        self.game = Some(game);
        Ok(wire(point))
    }

    /// Searches the opponent's side until the next command, which leaves the tables ready for every
    /// likely reply.
    pub fn ponder(&mut self, stop: Stop) {
        let Some(board) = self
            .game
            .as_ref()
            .map(|game| game.board_for_opponent(self.settings.rule()))
        else {
            return;
        };
        let limits = Limits {
            barred: self.blocks.barred_from(&board),
            pondering: true,
            analysis: true,
            stop,
            ..self.settings.limits()
        };
        if board.five().is_none() {
            let depth = self.guarded(|engine, _| {
                engine
                    .search(&board, &limits)
                    .map_or(0, |report| report.depth)
            });
            log::info!("pondered to depth {}", depth.unwrap_or(0));
        }
    }

    /// Answers SWAP2BOARD. The stones are kept, so that TURN can follow as well as BOARD.
    pub fn swap2(&mut self, stones: &[Point], limits: &Limits) -> Result<String> {
        ensure!(
            matches!(stones.len(), 0 | 3 | 5),
            "expected 0, 3 or 5 stones but got {}",
            stones.len()
        );
        let size = self.game()?.size();
        let owned = |stones: &[Point], last: Owner| {
            let owners = [last, last.other()];
            ManagedGame::with_stones(
                size,
                (1..)
                    .zip(stones)
                    .map(|(n, &point)| (point, owners[(stones.len() - n) % 2])),
            )
        };
        let board = owned(stones, Owner::Opponent)?.board(self.settings.rule());
        let placed = match self.decide_opening(&board, limits)? {
            Decision::Place(placed) => placed,
            Decision::Swap => Vec::new(),
        };
        // Whatever the reply, the opponent acts next.
        self.game = Some(owned(&[stones, &placed].concat(), Owner::Engine)?);
        Ok(if placed.is_empty() {
            "SWAP".into()
        } else {
            placed.into_iter().map(wire).collect::<Vec<_>>().join(" ")
        })
    }

    /// Answers a step of an opening rule. The stones are kept, as after SWAP2BOARD.
    pub fn step(&mut self, request: &StepRequest, limits: &Limits) -> Result<String> {
        let size = self.game()?.size();
        let phase = request.phase(size, self.settings.rule())?;
        let turn = self.take_turn(&phase, limits)?;
        let after = phase.after(&turn)?;
        let ours = phase.seat_to_act().map(|seat| after.colour_of(seat));
        let owned = after.board().moves().iter().map(|&point| {
            let is_ours = after.board().stone_at(point) == ours;
            (
                point,
                if is_ours {
                    Owner::Engine
                } else {
                    Owner::Opponent
                },
            )
        });
        self.game = Some(ManagedGame::with_stones(size, owned)?);
        Ok(turn_text(&turn))
    }

    pub fn take_turn(&mut self, phase: &OpeningPhase, limits: &Limits) -> Result<Turn> {
        let limits = &limits.running();
        let mut after = self.by_the_book(phase, limits)?;
        if after.seat_to_act() == phase.seat_to_act() {
            let mut rng = self.rng_for(phase);
            let rest = self.guarded(|engine, _| engine.take_turn(&after, limits, &mut rng));
            let rest = rest.unwrap_or_else(|| random_turn(&after, &mut rng))?;
            rest.into_iter().try_for_each(|action| after.act(action))?;
        }
        Ok(Turn::from(&after.history()[phase.history().len()..]))
    }

    /// Each turn has numbers of its own, or one seed would toss the same coin for every swap.
    fn rng_for(&mut self, phase: &OpeningPhase) -> ChaCha8Rng {
        let mut rng = self.settings.rng();
        rng.set_stream(phase.history().len() as u64);
        rng
    }

    /// The opening after as much of the turn as the book decides.
    fn by_the_book(&mut self, phase: &OpeningPhase, limits: &Limits) -> Result<OpeningPhase> {
        let (study, rng) = (
            self.book.study(self.settings.max_memory()),
            self.rng_for(phase),
        );
        let actions = self.guarded(|engine, _| study.open(engine, phase, limits, rng));
        if let Some(complaint) = self.book.complaint() {
            say(&mut self.output, &complaint)?;
        }
        let mut after = phase.clone();
        (actions.into_iter().flatten()).try_for_each(|action| after.act(action))?;
        Ok(after)
    }

    pub fn decide_opening(&mut self, board: &Board, limits: &Limits) -> Result<Decision> {
        let limits = &limits.running();
        let start = OpeningPhase::new(OpeningRule::Swap2, board.size(), board.rule());
        let phase = start.and_then(|it| it.replay(board.moves(), None));
        // A manager may give the stones in any order, and the rule knows only one.
        let is_the_same =
            |it: &OpeningPhase| it.board().coloured_stones().eq(board.coloured_stones());
        if let Some(phase) = phase.ok().filter(is_the_same) {
            let after = self.by_the_book(&phase, limits)?;
            if after.seat_to_act() != phase.seat_to_act() {
                return Ok(match &after.board().moves()[board.moves().len()..] {
                    [] => Decision::Swap,
                    placed => Decision::Place(placed.into()),
                });
            }
        }
        let mut rng = self.settings.rng();
        let after_panic = || match board.moves() {
            [] => Decision::Place(board.empty_points().step_by(2).take(3).collect()),
            _ => Decision::Swap,
        };
        self.guarded(|engine, _| engine.open(board, true, limits, &mut rng))
            .unwrap_or_else(|| Ok(after_panic()))
    }

    /// Runs `job` on the engine as the settings now have it. `None` means that it panicked.
    pub fn guarded<T>(&mut self, job: impl FnOnce(&mut Engine, &mut W) -> T) -> Option<T> {
        let (options, complaint) = self.settings.options();
        if let Some(complaint) = complaint {
            // ERROR would forfeit the game under some managers.
            let _ = say(
                &mut self.output,
                &format!("MESSAGE weights refused: {complaint}"),
            );
        }
        self.engine.options = self.book.leave_room(options);
        let result = catch_unwind(AssertUnwindSafe(|| job(&mut self.engine, &mut self.output)));
        // Nothing that the engine held can be trusted after a panic.
        result.inspect_err(|_| self.engine = Engine::default()).ok()
    }
}

/// A move by the plain rules alone: win, or else block, or else stay near the last stone.
fn emergency_move(board: &Board) -> Point {
    let us = board.to_move();
    let last = board
        .moves()
        .last()
        .copied()
        .unwrap_or(board.size().centre());
    let mut points: Vec<Point> = board.empty_points().collect();
    points.sort_by_cached_key(|&point| {
        (
            !board.makes_five(point, us),
            !board.makes_five(point, !us),
            point.distance(last),
        )
    });
    points
        .iter()
        .copied()
        .find(|&point| board.foul(point, us).is_none())
        .unwrap_or(points[0])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_emergency_move_blocks_a_five_unless_that_is_a_foul() {
        use crate::{rules::Rule, testing::drawn};
        let diagram = "X . . . . .
                       X . . . . .
                       X . . . . .
                       * O O O O X
                       X . . . . .
                       X . . . . .";
        let (board, marks) = drawn(Rule::Standard, diagram);
        assert_eq!(emergency_move(&board), marks[0]);
        assert_ne!(emergency_move(&drawn(Rule::Renju, diagram).0), marks[0]);
    }
}
