//! The searches that serve every game, and the order in which they are tried.
//!
//! | File | Finds |
//! |---|---|
//! | `exact.rs` | The value and distance of a small position |
//! | `threats.rs` | A proved win in a large one |
//! | `alphabeta.rs` | A good move in any |

mod alphabeta;
mod exact;
mod params;
mod run;
mod searcher;
mod tables;
#[cfg(test)]
mod tests;
mod threats;

use std::{cmp::Reverse, collections::HashMap};

use anyhow::{Result, ensure};
use exact::Value;
use params::plan::*;
use rand::{Rng, seq::IndexedRandom};
use run::Allowance;
pub use run::SearchRun;
use searcher::FamilySearcher;

use super::{parts::Goal, rules::Move};
use crate::{
    engine::FULL_STRENGTH,
    search::{Limits, score},
    solver::{Verdict, WinKind},
    study::analysis::{Analysis, Appraisal, Solved},
};

const READING: Allowance = Allowance::Extra(READING_NODES);
const MEASURING: Allowance = Allowance::Extra(MEASURING_NODES);

impl SearchRun<'_> {
    fn has_threats(&self) -> bool {
        self.rules.parts().goal == Goal::Make
    }

    fn names(&self, line: &[Move]) -> Vec<String> {
        line.iter().map(|&play| self.rules.write(play)).collect()
    }

    fn appraise(&self, value: &Value) -> Appraisal {
        let verdict = match value.winner {
            None => Verdict::Draw,
            Some(winner) if winner == self.state.mover() => Verdict::Win,
            Some(_) => Verdict::Loss,
        };
        Appraisal::proved(
            verdict,
            (value.by - self.state.ply()).into(),
            value.is_shortest,
            self.names(&value.line),
        )
    }

    /// The best moves. In an analysis of a position that can be solved, every move.
    pub fn analyze(&mut self, limits: &Limits) -> Analysis {
        let share = Allowance::Share(if self.plies_left() <= SMALL {
            SMALL_EXACT_SHARE
        } else {
            LARGE_EXACT_SHARE
        });
        if let Some(value) = (self.plies_left() <= LARGE)
            .then(|| self.run(share, |searcher| searcher.value()))
            .flatten()
        {
            let value = self.run(Allowance::Share(DISTANCE_SHARE), |searcher| {
                searcher.refine(value)
            });
            let lines = if limits.analysis {
                self.every_move(value)
            } else {
                vec![self.appraise(&value)]
            };
            return Analysis {
                lines,
                is_exact: true,
                depth: self.plies_left() as u32,
                nodes: self.nodes,
                time: self.started.elapsed(),
            };
        }
        if let Some(value) = (self.has_threats() && limits.lines == 1 && limits.depth.is_none())
            .then(|| self.threat_win(Allowance::Share(THREATS_SHARE)))
            .flatten()
        {
            let value = if limits.analysis {
                self.read_out_threats(value)
            } else {
                value
            };
            return Analysis {
                lines: vec![self.appraise(&value)],
                is_exact: false,
                depth: 0,
                nodes: self.nodes,
                time: self.started.elapsed(),
            };
        }
        self.estimate(limits.depth, limits.lines, limits.analysis)
    }

    fn estimate(&mut self, depth: Option<u32>, lines: usize, is_analysis: bool) -> Analysis {
        let (scored, depth) = self.run(Allowance::Share(1.0), |searcher| {
            searcher.deepen(depth, lines, is_analysis)
        });
        let appraise = |one: &alphabeta::Scored| {
            let mut line = if is_analysis {
                self.run(READING, |searcher| searcher.expected_line(one.play))
            } else {
                Vec::new()
            };
            line.splice(..line.len().min(1), [one.play]);
            let verdict = if one.score > 0 {
                Verdict::Win
            } else {
                Verdict::Loss
            };
            if score::is_decided(one.score) {
                Appraisal::proved(
                    verdict,
                    score::plies(one.score) as usize,
                    false,
                    self.names(&line),
                )
            } else {
                Appraisal::estimate(one.score, self.names(&line))
            }
        };
        Analysis {
            lines: scored.iter().map(appraise).collect(),
            is_exact: false,
            depth,
            nodes: self.nodes,
            time: self.started.elapsed(),
        }
    }

    /// Each legal move's value, best first, as far as the limits allow. `best` is the position's.
    fn every_move(&mut self, best: Value) -> Vec<Appraisal> {
        let moves = self.run(READING, |searcher| {
            searcher.ranked(searcher.rules.moves(&searcher.state))
        });
        // Who wins matters more than how soon, so that comes first for all.
        let values = self.run(Allowance::Share(EVERY_MOVE_SHARE), |searcher| {
            let values: Vec<_> = moves
                .iter()
                .map(|&play| searcher.after_move(play, |searcher| searcher.value()))
                .collect();
            let refine = |(&play, value): (_, Option<Value>)| {
                let rest = Value {
                    line: value.as_ref()?.line[1..].to_vec(),
                    ..value?
                };
                searcher.after_move(play, |searcher| Some(searcher.refine(rest)))
            };
            moves.iter().zip(values).map(refine).collect::<Vec<_>>()
        });
        let appraise = |(&play, value): (&Move, Option<Value>)| match value {
            _ if play == best.line[0] && (best.is_shortest || value.is_none()) => {
                self.appraise(&best)
            }
            Some(value) => self.appraise(&value),
            None => Appraisal::estimate(0, self.names(&[play])),
        };
        let mut lines: Vec<Appraisal> = moves.iter().zip(values).map(appraise).collect();
        // An unknown move cannot be better than the best, whatever their scores say.
        let first = self.rules.write(best.line[0]);
        lines.sort_by_key(|one| {
            (
                one.verdict == Verdict::Unknown,
                Reverse(one.score),
                one.line[0] != first,
            )
        });
        lines
    }

    fn threat_win(&mut self, allowance: Allowance) -> Option<Value> {
        self.run(allowance, |searcher| {
            searcher.win_by_threats(searcher.state.mover())
        })
    }

    fn read_out_threats(&mut self, mut value: Value) -> Value {
        let winner = value.winner.expect("threats prove only wins");
        let first = value.line[0];
        let rest = self.run(
            Allowance::Extra(READING_NODES.max(self.nodes / READING_DIVISOR)),
            |searcher| {
                searcher.after(first, |searcher| {
                    searcher.trace(|searcher| searcher.win_by_threats(winner).and(searcher.choice))
                })
            },
        );
        value.line.extend(rest);
        value
    }

    /// A move as a weaker player would find it: by a short search, or now and then at a glance.
    /// No level misses a line that it can make or must block.
    pub fn play_weakly(&mut self, strength: u8, rng: &mut impl Rng) -> Analysis {
        let weakness = 1.0 - f64::from(strength) / f64::from(FULL_STRENGTH);
        if rng.random_bool(CARELESSNESS * weakness * weakness) {
            let moves = self.run(READING, |searcher| {
                let mut moves = searcher.choices();
                let them = Some(!searcher.state.mover());
                moves.truncate(GLANCED_AT);
                moves.retain(|&play| {
                    searcher.after(play, |searcher| {
                        searcher
                            .state
                            .outcome()
                            .is_none_or(|end| end.winner != them)
                    })
                });
                moves
            });
            if let Some(&play) = moves.choose(rng) {
                return Analysis {
                    lines: vec![Appraisal::estimate(0, self.names(&[play]))],
                    is_exact: false,
                    depth: 0,
                    nodes: self.nodes,
                    time: self.started.elapsed(),
                };
            }
        }
        self.estimate(Some(1 + u32::from(strength) / STRENGTH_PER_PLY), 1, false)
    }

    /// The outcome for the mover, if it can be proved within the limits.
    pub fn solve(&mut self, kind: WinKind) -> Result<Solved> {
        let value = if kind == WinKind::Vcf {
            ensure!(
                self.has_threats(),
                "this game has no forcing threats, so leave out --kind"
            );
            let chain = |searcher: &mut FamilySearcher| {
                (
                    searcher.win_by_chain(searcher.state.mover(), threats::UNLIMITED),
                    searcher.is_stopped(),
                )
            };
            match self.run(Allowance::Share(1.0), chain) {
                (None, false) => {
                    return Ok(Solved::new(Verdict::None, Vec::new(), None, self.nodes));
                }
                (value, _) => value.map(|value| self.read_out_threats(value)),
            }
        } else {
            self.prove()
        };
        let Appraisal {
            verdict,
            line,
            distance,
            is_shortest,
            ..
        } = value.map_or(Appraisal::estimate(0, Vec::new()), |value| {
            self.appraise(&value)
        });
        Ok(Solved::new(
            verdict,
            line,
            distance.filter(|_| is_shortest),
            self.nodes,
        ))
    }

    /// Gives each way of proving a turn, and then turns twice as long. The tables carry the work
    /// over.
    fn prove(&mut self) -> Option<Value> {
        let us = self.state.mover();
        let is_small = self.plies_left() <= SMALL;
        let has_threats = self.has_threats();
        let horizon = self.rules.parts().last_ply.min(self.state.ply() + HORIZON);
        let mut round = FIRST_ROUND;
        while !self.is_spent() {
            let allowance =
                |is_likeliest| Allowance::Nodes(if is_likeliest { FAVOUR * round } else { round });
            let value = (self.plies_left() <= LARGE)
                .then(|| self.run(allowance(is_small), |searcher| searcher.value()))
                .flatten();
            if let Some(value) = value.or_else(|| {
                self.run(allowance(false), |searcher| {
                    searcher.quickest(&[us, !us], horizon)
                })
            }) {
                return Some(self.run(MEASURING, |searcher| searcher.refine(value)));
            }
            for attacker in [us, !us].into_iter().filter(|_| has_threats) {
                if let Some(value) = self.run(allowance(attacker == us && !is_small), |searcher| {
                    searcher.win_by_threats(attacker)
                }) {
                    return Some(self.read_out_threats(value));
                }
            }
            round *= 2;
        }
        None
    }

    /// How many different games can be played from here.
    pub fn count_games(&mut self) -> Result<Option<u64>> {
        ensure!(
            self.plies_left() <= SMALL,
            "games can be counted only when at most {SMALL} moves are left"
        );
        Ok(self.run(Allowance::Share(1.0), |searcher| {
            searcher.count_games(&mut HashMap::new())
        }))
    }
}

impl FamilySearcher<'_> {
    /// The same value with its shortest distance and its whole line, as far as the limits allow.
    fn refine(&mut self, value: Value) -> Value {
        let value = self.with_line(value);
        let shortest = value
            .winner
            .and_then(|winner| self.quickest(&[winner], value.by));
        shortest.map_or(value, |shortest| self.with_line(shortest))
    }

    fn with_line(&mut self, value: Value) -> Value {
        let line = self.trace(|searcher| searcher.best_move(&value));
        if line.is_empty() {
            value
        } else {
            Value { line, ..value }
        }
    }

    /// The value of a move, from what `judge` makes of the position after it.
    fn after_move(
        &mut self,
        play: Move,
        judge: impl FnOnce(&mut Self) -> Option<Value>,
    ) -> Option<Value> {
        self.root += 1;
        let value = self.after(play, |searcher| match searcher.state.outcome() {
            Some(outcome) => Some(Value {
                winner: outcome.winner,
                by: searcher.root,
                is_shortest: true,
                line: Vec::new(),
            }),
            None => judge(searcher),
        });
        self.root -= 1;
        value.map(|value| Value {
            line: [vec![play], value.line].concat(),
            ..value
        })
    }
}
