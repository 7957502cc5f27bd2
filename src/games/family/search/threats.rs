//! Threat-space search: the exact solver's question, with the attacker held to a few promising
//! moves.
//!
//! The defender keeps every move, so a win is proved. A failure proves nothing.

use super::{
    exact::Value,
    params::threats::*,
    searcher::{FamilySearcher, Pace},
    tables::Finding,
};
use crate::{
    games::family::{
        parts::{Cell, Ply},
        rules::Move,
    },
    rules::Colour,
};

/// The budget for a complete search: it is never spent, and every move is tried as a threat.
pub const UNLIMITED: u8 = u8::MAX;

fn effort_of(rank: usize) -> u8 {
    QUIET + (rank / FAVOURITES + 1).ilog2() as u8
}

impl FamilySearcher<'_> {
    /// A win by a chain of threats, each of which leaves the defender forced. `previous` is the
    /// attacker's last stone.
    pub fn chain(&mut self, attacker: Colour, budget: u8, previous: Option<Cell>) -> Option<Ply> {
        let forced = self.rules.forced(&self.state);
        let is_attack = self.state.mover() == attacker;
        if !forced.is_empty() {
            return self.decide(attacker, forced, None, |searcher, play, _| {
                searcher.chain(
                    attacker,
                    budget,
                    if is_attack { Some(play.cell) } else { previous },
                )
            });
        }
        if !is_attack || budget == 0 {
            return None;
        }
        let grid = &self.rules.parts().grid;
        let open = previous
            .iter()
            .flat_map(|&cell| grid.through(cell))
            .filter(|&&line| self.state.count(line, !attacker) == 0);
        let related: Vec<Cell> = open.flat_map(|&line| self.state.gaps(line)).collect();
        let price = |cell| match budget {
            UNLIMITED => 0,
            _ if previous.is_none() || related.contains(&cell) => 1,
            _ => UNRELATED,
        };
        let mut threats = if budget == UNLIMITED {
            self.rules.moves(&self.state)
        } else {
            self.rules.threats(&self.state)
        };
        threats.retain(|play| price(play.cell) <= budget);
        if threats.is_empty() {
            return None;
        }
        let hash = self.state.hash();
        let before = self.work;
        let known = self.recall(hash, attacker);
        if known.won_by.is_some() || known.failed_budget >= budget {
            return known.won_by;
        }
        let won_by = self.decide(
            attacker,
            self.ranked(threats),
            Some(Pace::Forcing),
            |searcher, play, _| {
                searcher.chain(attacker, budget - price(play.cell), Some(play.cell))
            },
        );
        self.rules(
            hash,
            attacker,
            before,
            Finding {
                won_by,
                failed_budget: budget,
                ..known
            },
        );
        won_by
    }

    /// A win by quiet moves, as many and as unlikely as `effort` pays for, and then a chain.
    fn siege(&mut self, attacker: Colour, effort: u8) -> Option<Ply> {
        let is_attack = self.state.mover() == attacker;
        let is_free = self.rules.forced(&self.state).is_empty();
        if is_attack && is_free {
            let won_by = self.chain(attacker, CHAIN, None);
            if won_by.is_some() || effort < QUIET {
                return won_by;
            }
        }
        let hash = self.symmetric_hash();
        let before = self.work;
        let known = self.recall(hash, attacker);
        if known.won_by.is_some() || known.failed_effort > effort {
            return known.won_by;
        }
        let won_by = if is_attack && is_free {
            let mut moves = self.quiet_first();
            self.drop_images(&mut moves);
            // The cheapest win has by far the smallest proof, so the effort rises by steps.
            (known.failed_effort.max(QUIET)..=effort).find_map(|effort| {
                let affordable = moves[..(0..moves.len())
                    .take_while(|&rank| effort_of(rank) <= effort)
                    .count()]
                    .to_vec();
                self.decide(attacker, affordable, None, |searcher, _, rank| {
                    searcher.siege(attacker, effort - effort_of(rank))
                })
            })
        } else if is_free && self.chain(!attacker, CHAIN, None).is_some() {
            None
        } else {
            self.decide(
                attacker,
                self.quiet_first(),
                Some(Pace::Quiet),
                |searcher, _, _| searcher.siege(attacker, effort),
            )
        };
        self.rules(
            hash,
            attacker,
            before,
            Finding {
                won_by,
                failed_effort: effort + 1,
                ..known
            },
        );
        won_by
    }

    /// A threat rates well, but one that starts no winning chain seldom helps either side.
    fn quiet_first(&self) -> Vec<Move> {
        let mut moves = self.choices();
        let threats = self.rules.threats(&self.state);
        moves.sort_by_cached_key(|play| threats.contains(play));
        moves
    }

    /// A win for `attacker` by threats alone, the simpler ones first, with a budget of up to
    /// `most`.
    pub fn win_by_chain(&mut self, attacker: Colour, most: u8) -> Option<Value> {
        let by = [1, 2, 4, 6, 9, most]
            .into_iter()
            .find_map(|budget| self.chain(attacker, budget, None))?;
        self.proved(Some(attacker), by, false)
    }

    /// A win for `attacker` by ever wider and deeper sieges.
    pub fn win_by_threats(&mut self, attacker: Colour) -> Option<Value> {
        self.win_by_chain(attacker, CHAIN).or_else(|| {
            let by = (0..=MOST_EFFORT)
                .find_map(|effort| (!self.is_stopped()).then(|| self.siege(attacker, effort))?)?;
            self.proved(Some(attacker), by, false)
        })
    }
}
