//! Yixin-Board's extensions, whose commands all begin with `yx`.

use std::io::Write;

use anyhow::{Context, Result, ensure};

use super::{
    blocks::Blocks,
    command::{Yixin, file},
    game::{ManagedGame, Owner, wire},
    output::say,
    responder::Responder,
    soosorv,
};
use crate::{
    engine::{Decision, Options},
    eval::Score,
    rules::{Point, repeated_moves},
    search::Limits,
};

/// The largest `hash_size` on offer is two to this power, in kilobytes.
const MAX_HASH_EXPONENT: u32 = 24;

pub fn answer(
    responder: &mut Responder<impl Write + Send>,
    command: Yixin,
    limits: Limits,
) -> Result<Option<String>> {
    responder.settings.yixin = true;
    match command {
        Yixin::Board(stones) => {
            responder.game = Some(ManagedGame::with_stones(responder.game()?.size(), stones)?)
        }
        // The reading thread has already stopped any search.
        Yixin::Stop => (),
        Yixin::HashClear => responder.engine.forget(),
        Yixin::HashDump(path) => {
            let entries = responder.engine.dump_tables(file(&path)?)?;
            return Ok(Some(format!("MESSAGE saved {entries} hash entries")));
        }
        Yixin::HashLoad(path) => {
            let path = file(&path)?;
            let rule = responder.settings.rule();
            let board = responder.game()?.board(rule);
            let entries = responder.guarded(|engine, _| engine.load_tables(path, &board, &limits));
            let entries = entries.context("the loading failed")??;
            return Ok(Some(format!("MESSAGE loaded {entries} hash entries")));
        }
        #[cfg(feature = "book")]
        Yixin::Database(command) => super::database::answer(responder, command)?,
        // The GUI asks after every move, whether or not there is a database.
        #[cfg(not(feature = "book"))]
        Yixin::Database(command) => ensure!(command.is_query(), super::no_book::ABSENT),
        Yixin::Block(points) => responder.blocks.points.extend(points),
        Yixin::Unblock(points) => responder
            .blocks
            .points
            .retain(|point| !points.contains(point)),
        Yixin::BlockReset => responder.blocks.points.clear(),
        Yixin::BlockPath(path) => change_paths(responder, |blocks| blocks.add_path(path))?,
        Yixin::UnblockPath(path) => {
            change_paths(responder, |blocks| Ok(blocks.remove_path(&path)))?
        }
        Yixin::PathReset => change_paths(responder, |blocks| Ok(blocks.clear_paths()))?,
        Yixin::ShowForbid => {
            let rule = responder.settings.rule();
            let fouls: String = responder
                .game()?
                .current_board(rule)
                .fouls()
                .map(|point| format!("{:02}{:02}", point.x, point.y))
                .collect();
            return Ok(Some(format!("FORBID {fouls}.")));
        }
        Yixin::ShowInfo => {
            say(
                &mut responder.output,
                &format!("MESSAGE INFO MAX_THREAD_NUM {}", Options::cores()),
            )?;
            return Ok(Some(format!(
                "MESSAGE INFO MAX_HASH_SIZE {MAX_HASH_EXPONENT}"
            )));
        }
        Yixin::HashUsage => {
            let (bytes, full) = responder.engine.table_use();
            return Ok(Some(format!(
                "MESSAGE the hash table has {} KB and is {:.1}% full",
                bytes >> 10,
                100.0 * full
            )));
        }
        Yixin::Best(lines) => {
            let is_distinct = responder.settings.distinct_lines;
            return best_lines(responder, lines, is_distinct, limits).map(Some);
        }
        Yixin::Defend => {
            let lines = responder.game()?.size().area();
            return best_lines(responder, lines, false, limits).map(Some);
        }
        Yixin::Balance(stones, target) => {
            return balance(responder, stones, target, &limits).map(Some);
        }
        Yixin::Swap2(step) => swap2_step(responder, step, &limits)?,
        Yixin::Soosorv(step) => soosorv::answer(responder, step, &limits).context("Soosorv")?,
        Yixin::Unsupported(name) => {
            return Ok(Some(format!("UNKNOWN {name} is not supported")));
        }
    }
    Ok(None)
}

/// The hash table's scores hold only for the paths that were blocked when they were stored.
fn change_paths<W>(
    responder: &mut Responder<W>,
    change: impl FnOnce(&mut Blocks) -> Result<bool>,
) -> Result<()> {
    if change(&mut responder.blocks)? {
        responder.engine.forget();
    }
    Ok(())
}

fn best_lines(
    responder: &mut Responder<impl Write + Send>,
    lines: usize,
    is_distinct: bool,
    mut limits: Limits,
) -> Result<String> {
    let game = responder.game()?.clone();
    if is_distinct {
        let blocked: Vec<Point> = responder.blocks.points.iter().copied().collect();
        limits.blocked = repeated_moves(&game.board(responder.settings.rule()), &blocked);
    }
    responder.play(game, limits.with_lines(lines).for_analysis())
}

fn balance(
    responder: &mut Responder<impl Write + Send>,
    stones: usize,
    target: Score,
    limits: &Limits,
) -> Result<String> {
    let mut game = responder.game()?.clone();
    let mut rng = responder.settings.rng();
    let board = game.board(responder.settings.rule());
    let found =
        responder.guarded(|engine, _| engine.balance(&board, stones, target, limits, &mut rng));
    let points = found
        .context("the search failed")??
        .lines
        .swap_remove(0)
        .moves;
    points
        .iter()
        .zip([Owner::Engine, Owner::Opponent])
        .try_for_each(|(&point, owner)| game.place(point, owner))?;
    responder.game = Some(game);
    Ok(points.into_iter().map(wire).collect::<Vec<_>>().join(" "))
}

/// The GUI places the stones and asks for the next move itself, so these replies are only messages.
fn swap2_step(
    responder: &mut Responder<impl Write + Send>,
    step: usize,
    limits: &Limits,
) -> Result<()> {
    let rule = responder.settings.rule();
    let expected = [0, 3, 5][step - 1];
    // The first step comes without a board, and may follow another game.
    let game = if step == 1 {
        ManagedGame::new(responder.game()?.size())
    } else {
        responder.game()?.clone()
    };
    ensure!(
        game.stones() == expected,
        "yxswap2step{step} needs {expected} stones, and the board has {}",
        game.stones()
    );
    let lines = match responder.decide_opening(&game.board(rule), limits)? {
        Decision::Swap => vec![format!("SWAP{} YES", step - 1)],
        Decision::Place(points) if points.len() == 1 => vec![format!("SWAP{} NO", step - 1)],
        Decision::Place(points) => (expected + 1..)
            .zip(points)
            .map(|(n, point)| format!("MOVE{n} {} {}", point.x, point.y))
            .collect(),
    };
    Ok(lines
        .iter()
        .try_for_each(|line| say(&mut responder.output, &format!("MESSAGE SWAP2 {line}")))?)
}
