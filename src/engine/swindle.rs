//! Swindles: in a lost position, the move that a weaker opponent is likeliest to get wrong.
//!
//! Against best play every move there loses, so the highest score is a poor guide. The engine
//! plays each of its best few moves against a *rival*, a small engine with the linear evaluator,
//! and sees what becomes of it:
//!
//! ```text
//!  the usual search    the best few moves,     for each: the rival's reply,
//!  finds it lost   ->  each with its score  -> and our search after that     ->  the most hope
//! ```
//!
//! A swindle never prefers a move that is proved to lose to one that is not.

use std::time::Duration;

use web_time::Instant;

use super::{Engine, Options, params::swindle::*};
use crate::{
    eval::{EvaluatorKind, Score},
    rules::{Board, Point},
    search::{
        Limits, Line, Progress, Report,
        score::{self, is_loss},
    },
};

/// What is left of a move's limits once its position has been found lost.
struct Allowance<'a> {
    limits: &'a Limits,
    /// Time is counted as nodes, at the speed of the search so far.
    nodes: u64,
    deadline: Option<Instant>,
    /// The nodes of all the move's searches so far.
    spent: u64,
}

/// How one of our moves fared against the rival. All scores are ours.
#[derive(Clone, Copy)]
struct Trial {
    /// Against best play.
    sound: Score,
    /// After the rival's reply.
    after_reply: Score,
    /// As the rival sees it.
    apparent: Score,
}

impl Engine {
    pub(super) fn may_swindle(&self, board: &Board, limits: &Limits) -> bool {
        let wants_a_move = !limits.analysis && !limits.pondering && limits.lines == 1;
        self.options.has_rival()
            && wants_a_move
            && limits.depth.is_none()
            && limits.barred.is_empty()
            && board.outcome().is_none()
    }

    pub(super) fn search_or_swindle(
        &mut self,
        board: &Board,
        limits: &Limits,
        progress: Progress,
    ) -> Report {
        let mut limits = limits.running();
        let budget = limits.clock.budget(&self.options.params, board);
        let is_roomy = budget.map_or(limits.nodes.is_some(), |it| it.expected() >= LEAST_TIME)
            && limits.nodes.is_none_or(|nodes| nodes >= LEAST_NODES);
        limits.lost_at = is_roomy.then_some(LOST);
        let usual = self.search_fully(board, &limits, progress);
        if !is_roomy || !is_worth_a_swindle(usual.score()) {
            return usual;
        }

        let by_time = budget.map(|budget| {
            let left = budget.most.saturating_sub(usual.time);
            nodes_in(budget.expected().min(left) * TIME_PERCENT / 100, &usual)
        });
        let by_nodes = limits.nodes.map(|nodes| nodes.saturating_sub(usual.nodes));
        let out_of_time = budget.map(|budget| limits.start() + budget.most);
        let mut allowance = Allowance {
            limits: &limits,
            nodes: by_time.into_iter().chain(by_nodes).min().unwrap_or(0),
            deadline: out_of_time.into_iter().chain(limits.deadline).min(),
            spent: usual.nodes,
        };
        if allowance.nodes < LEAST_NODES / 2 {
            return usual;
        }
        let report = self.swindle(board, &usual, &mut allowance).unwrap_or(usual);
        Report {
            nodes: allowance.spent,
            time: limits.start().elapsed(),
            ..report
        }
    }

    /// A report to replace the `usual` one, unless time ran out first.
    fn swindle(
        &mut self,
        board: &Board,
        usual: &Report,
        allowance: &mut Allowance,
    ) -> Option<Report> {
        let own_move = |limits: Limits, lines| Limits {
            lines,
            analysis: false,
            blocked: allowance.limits.blocked.clone(),
            blocks_are_strict: allowance.limits.blocks_are_strict,
            ..limits
        };
        let listing = own_move(allowance.part(LISTING_PERCENT, 1), CHOICES);
        let deepening = own_move(allowance.part(100 - LISTING_PERCENT, 1), 1);

        let listed = allowance.search_in_time(self, board, &listing)?;
        let choices = choices(&listed);
        if choices.len() < 2 {
            let deeper = allowance.search(self, board, &deepening);
            return (deeper.depth > 0).then_some(deeper);
        }

        let mut rival = self.take_rival();
        let judged: Vec<(&Line, f64)> = choices
            .iter()
            .map_while(|&line| {
                let trial = self.try_on(&mut rival, board, line, choices.len(), allowance)?;
                let is_usual = line.moves[0] == usual.best();
                Some((line, trial.hope() + if is_usual { LOYALTY } else { 0.0 }))
            })
            .collect();
        self.rival = Some(rival);

        let best = judged.into_iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let mut line = best?.0.clone();
        // A loss that is announced must hold against every defence, not only this one.
        if let Some(&loss) = [usual.score(), listed.score()]
            .iter()
            .find(|&&it| is_loss(it))
        {
            line.score = loss;
        }
        Some(Report {
            lines: vec![line],
            refuted: Vec::new(),
            ..listed
        })
    }

    /// Plays the first move of `line`, which is one of `count`, against the rival.
    fn try_on(
        &mut self,
        rival: &mut Engine,
        board: &Board,
        line: &Line,
        count: usize,
        allowance: &mut Allowance,
    ) -> Option<Trial> {
        let mut trial = Trial {
            sound: line.score,
            after_reply: line.score,
            apparent: line.score,
        };
        let Some(board) = after(board, line.moves[0]) else {
            return Some(trial);
        };
        // The rival has one thread, and the allowance is in the nodes of all.
        let threads = self.pool.as_ref().map_or(1, |pool| pool.count());
        let limits = allowance.part(RIVAL_PERCENT, count * threads);
        let reply = allowance.search_in_time(rival, &board, &limits)?;
        trial.apparent = -reply.score();
        if score::is_win(reply.score()) {
            trial.after_reply = trial.apparent;
        } else if let Some(board) = after(&board, reply.best()) {
            let limits = allowance.part(100 - LISTING_PERCENT - RIVAL_PERCENT, count);
            trial.after_reply = allowance.search_in_time(self, &board, &limits)?.score();
        }
        Some(trial)
    }

    /// The rival, which remembers nothing of earlier moves.
    fn take_rival(&mut self) -> Box<Engine> {
        let mut rival = self.rival.take().unwrap_or_default();
        rival.options = Options {
            evaluator: EvaluatorKind::Linear,
            weights: self.options.weights.clone(),
            hash_size: Some(RIVAL_TABLES),
            ..Options::default()
        };
        rival.new_game();
        rival
    }
}

impl Allowance<'_> {
    /// The limits for each of `count` searches that share `percent` of it.
    fn part(&self, percent: u64, count: usize) -> Limits {
        Limits {
            nodes: Some(self.nodes / 100 * percent / count as u64),
            deadline: self.deadline,
            analysis: true,
            stop: self.limits.stop.clone(),
            ..Limits::default()
        }
    }

    fn search(&mut self, engine: &mut Engine, board: &Board, limits: &Limits) -> Report {
        let report = engine.search_fully(board, limits, &mut |_| ());
        self.spent += report.nodes;
        report
    }

    /// A search that is worth nothing unless it gets all of its nodes.
    fn search_in_time(
        &mut self,
        engine: &mut Engine,
        board: &Board,
        limits: &Limits,
    ) -> Option<Report> {
        let report = (!self.is_over()).then(|| self.search(engine, board, limits));
        report.filter(|_| !self.is_over())
    }

    fn is_over(&self) -> bool {
        self.limits.stop.is_raised() || self.deadline.is_some_and(|end| Instant::now() >= end)
    }
}

impl Trial {
    /// A weighted sum of the chances of saving the game, by each of the three scores.
    fn hope(self) -> f64 {
        // Best play is at least as good for the opponent as the rival's reply.
        let sound = self.sound.min(self.after_reply);
        SOUND_WEIGHT * saving_chance(sound)
            + REPLY_WEIGHT * saving_chance(self.after_reply)
            + APPARENT_WEIGHT * saving_chance(self.apparent * RIVAL_SCALE_PERCENT / 100)
    }
}

/// How likely a weaker opponent is to let a position with this score slip.
fn saving_chance(score: Score) -> f64 {
    let behind = f64::from(score.min(0)) / f64::from(EVEN_CHANCE);
    1.0 / (1.0 + behind.powi(3))
}

/// Whether the position is lost, but not so plainly that any opponent would see it.
fn is_worth_a_swindle(score: Score) -> bool {
    (score::loss_in(PLAIN_LOSS_PLIES)..=LOST).contains(&score)
}

/// The lines that are near enough to the best to be worth a trial.
fn choices(listed: &Report) -> Vec<&Line> {
    let best = listed.score();
    let is_near = |line: &&Line| {
        is_worth_a_swindle(line.score)
            && is_loss(line.score) == is_loss(best)
            && saving_chance(line.score) >= saving_chance(best) - MOST_RISK
    };
    // Without a finished iteration, the scores cannot be compared.
    let is_ranked = listed.depth > 0 && is_worth_a_swindle(best);
    let ranked = listed.lines.iter().filter(|_| is_ranked);
    ranked.filter(is_near).collect()
}

/// The board after a move, if the game goes on.
fn after(board: &Board, point: Point) -> Option<Board> {
    let mut board = board.clone();
    matches!(board.play(point), Ok(None)).then_some(board)
}

/// The nodes that would take `time`, at the speed of `report`.
fn nodes_in(time: Duration, report: &Report) -> u64 {
    (time.as_secs_f64() * report.nodes_per_second() as f64) as u64
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::score::loss_in;

    fn choices_among(scores: &[Score]) -> Vec<Score> {
        let line = |&score| Line {
            score,
            moves: vec![Point { x: 0, y: 0 }],
        };
        let listed = Report {
            lines: scores.iter().map(line).collect(),
            refuted: Vec::new(),
            sample: Vec::new(),
            depth: 9,
            nodes: 0,
            time: Duration::ZERO,
        };
        choices(&listed).iter().map(|line| line.score).collect()
    }

    #[test]
    fn a_proved_loss_is_a_choice_only_if_every_move_is_one_and_it_is_long() {
        let (long, longer, short) = (loss_in(30), loss_in(40), loss_in(6));
        assert_eq!(choices_among(&[-2000, -3000, longer]), [-2000, -3000]);
        assert_eq!(choices_among(&[longer, long, short]), [longer, long]);
    }

    #[test]
    fn a_game_with_real_chances_is_not_staked_on_a_trap() {
        assert_eq!(choices_among(&[-500, -550, -1500]), [-500, -550]);
        assert!(choices_among(&[-200, -500, -550]).is_empty());
    }

    #[test]
    fn a_move_that_the_rival_gets_wrong_beats_a_slightly_sounder_one() {
        let hope = |sound, after_reply, apparent| {
            Trial {
                sound,
                after_reply,
                apparent,
            }
            .hope()
        };
        assert!(hope(-1200, -200, -400) > hope(-900, -900, -400));
        assert!(hope(-1000, -1000, -200) > hope(-900, -900, -700));
        assert!(hope(-900, -900, -400) > hope(-1000, -1000, -400));
    }
}
