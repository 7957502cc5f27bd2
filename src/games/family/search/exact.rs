//! The exact solver. It asks one question, over and over: can this player force a win by that ply?
//!
//! A draw is two noes, and a distance is the first ply that gets a yes.

use std::{
    collections::HashMap,
    sync::atomic::{AtomicU32, Ordering::Relaxed},
};

use super::{
    searcher::{FamilySearcher, Pace, promote},
    tables::Finding,
};
use crate::{
    games::family::{parts::Ply, rules::Move},
    rules::Colour,
};

/// What best play by both sides comes to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Value {
    pub winner: Option<Colour>,
    /// The ply by which the game is over.
    pub by: Ply,
    /// Whether it is proved that the winner cannot be quicker.
    pub is_shortest: bool,
    /// The start of such play.
    pub line: Vec<Move>,
}

impl FamilySearcher<'_> {
    /// The ply by which `attacker` can force a win, if that is no later than `horizon`.
    fn wins_by(&mut self, attacker: Colour, horizon: Ply) -> Option<Ply> {
        let plies = horizon.saturating_sub(self.state.ply()).into();
        if plies == 0 || !self.is_at_root() && !self.rules.may_win(&self.state, attacker, plies) {
            return None;
        }
        let hash = self.symmetric_hash();
        let before = self.work;
        let known = self.recall(hash, attacker);
        if known.won_by.is_some_and(|by| by <= horizon) || known.held_until >= horizon {
            return known.won_by.filter(|&by| by <= horizon);
        }
        let won_by = self.decide(attacker, self.choices(), None, |searcher, _, _| {
            searcher.wins_by(attacker, horizon)
        });
        let held_until = if won_by.is_none() {
            horizon
        } else {
            known.held_until
        };
        self.rules(
            hash,
            attacker,
            before,
            Finding {
                won_by: won_by.or(known.won_by),
                held_until,
                ..known
            },
        );
        won_by
    }

    /// Settles a node from what `child` says after each move: the attacker needs one win, and the
    /// defender one escape. The defender's `moves` must hold every defence. With a `pace`, its
    /// killer goes first.
    pub fn decide(
        &mut self,
        attacker: Colour,
        mut moves: Vec<Move>,
        pace: Option<Pace>,
        child: impl Fn(&mut FamilySearcher, Move, usize) -> Option<Ply> + Sync,
    ) -> Option<Ply> {
        let is_attack = self.state.mover() == attacker;
        pace.inspect(|&pace| promote(&mut moves, *self.killer(pace)));
        // The latest win so far, above its move's rank.
        let latest = AtomicU32::new(0);
        let found = self.find(&moves, |searcher, rank| {
            let by = match searcher.state.outcome() {
                Some(outcome) => (outcome.winner == Some(attacker)).then(|| searcher.state.ply()),
                None => child(searcher, moves[rank], rank),
            };
            by.inspect(|&by| {
                _ = latest.fetch_max(u32::from(by) << 16 | u32::from(!(rank as u16)), Relaxed)
            })
            .is_some()
                == is_attack
        });
        if self.is_stopped() {
            return None;
        }
        let won = (found.is_some() == is_attack).then_some(latest.into_inner());
        if let Some((play, pace)) = found.zip(pace).filter(|_| moves.len() > 1) {
            *self.killer(pace) = play;
        }
        if self.is_at_root() {
            self.choice = won
                .map(|latest| moves[usize::from(!(latest as u16))])
                .or(found);
        }
        won.map(|latest| (latest >> 16) as Ply)
    }

    pub fn recall(&self, hash: u64, attacker: Colour) -> Finding {
        self.tables
            .findings
            .get(key(hash, attacker))
            .filter(|_| !self.is_at_root())
            .unwrap_or_default()
    }

    /// Keeps a finding for which the work began at `before`.
    pub fn rules(&self, hash: u64, attacker: Colour, before: u64, finding: Finding) {
        if !self.is_stopped() {
            let work = finding.work.max((self.work - before + 1).ilog2() as u8);
            self.tables
                .findings
                .put(key(hash, attacker), Finding { work, ..finding });
        }
    }

    /// The value that the last search at the root has proved, unless it was cut short.
    pub fn proved(&self, winner: Option<Colour>, by: Ply, is_shortest: bool) -> Option<Value> {
        (!self.is_stopped()).then(|| Value {
            winner,
            by,
            is_shortest,
            line: self.choice.into_iter().collect(),
        })
    }

    /// Who wins, however long it takes.
    pub fn value(&mut self) -> Option<Value> {
        let us = self.state.mover();
        let last = self.rules.parts().last_ply;
        let won = [us, !us]
            .into_iter()
            .find_map(|player| Some((player, self.wins_by(player, last)?)));
        self.proved(
            won.map(|(player, _)| player),
            won.map_or(last, |(_, by)| by),
            false,
        )
    }

    /// The quickest win that any of `players` can force by `horizon`.
    pub fn quickest(&mut self, players: &[Colour], horizon: Ply) -> Option<Value> {
        let mut plies = (self.state.ply() + 1..=horizon)
            .flat_map(|by| players.iter().map(move |&player| (player, by)));
        let (winner, by) =
            plies.find(|&(player, by)| self.is_stopped() || self.wins_by(player, by).is_some())?;
        let value = self.proved(Some(winner), by, true)?;
        // The loser's move has to be the one that holds out longest.
        let first = self.best_move(&value).filter(|_| !self.is_stopped())?;
        Some(Value {
            line: vec![first],
            ..value
        })
    }

    /// A move that keeps to this value.
    pub fn best_move(&mut self, value: &Value) -> Option<Move> {
        let us = self.state.mover();
        self.choice = None;
        if value.winner == Some(!us) && value.is_shortest {
            self.wins_by(!us, value.by - 1);
        }
        if self.choice.is_none() {
            self.wins_by(value.winner.unwrap_or(!us), value.by);
        }
        self.choice
    }

    /// How many different games can be played from here, unless there are too many to count.
    pub fn count_games(&mut self, counted: &mut HashMap<u64, u64>) -> Option<u64> {
        const MOST_POSITIONS: usize = 25_000_000;
        if self.state.outcome().is_some() {
            return Some(1);
        }
        let hash = self.symmetric_hash();
        if counted.contains_key(&hash) || counted.len() >= MOST_POSITIONS || self.is_stopped() {
            return counted.get(&hash).copied();
        }
        let mut moves = self.rules.moves(&self.state).into_iter();
        let games = moves.try_fold(0, |sum: u64, play| {
            sum.checked_add(self.after(play, |searcher| searcher.count_games(counted))?)
        })?;
        counted.insert(hash, games);
        Some(games)
    }
}

fn key(hash: u64, attacker: Colour) -> u64 {
    if attacker == Colour::Black {
        hash
    } else {
        !hash
    }
}
