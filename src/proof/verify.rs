//! Checks a proof against every legal defence. It uses the plain rules and nothing of the search.
//!
//! [`Verifier::attack`] and [`Verifier::defend`] are the whole of it. `zone.rs` says why some
//! replies need not be played out.

use std::{
    collections::BTreeMap,
    sync::{
        Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    Proof, ProofError, StepId,
    effort::{COUNTED_TOGETHER, Effort, MAX_PLIES, OnChecked},
    visits::{Visit, Visits},
    zone::{Zone, for_gaps},
};
use crate::{
    rules::{Board, Colour, Content, Move, Point},
    support::stop::Stop,
};

/// Deeper than this no work is handed to other threads, which keeps their stacks small.
const SHARED_PLIES: usize = 60;
/// An answer to this many replies is tried after a pass, in the hope of sparing some.
const WORTH_A_PASS: usize = 4;

/// What checking a proof has shown, besides that it holds against every stone.
pub struct Verified {
    pub positions: u64,
    /// Whether it also holds where the loser may pass. One that needs the loser to move does not.
    pub answers_passes: bool,
}

impl Proof {
    /// Checks the proof against every legal defence, by the plain rules and with nothing of the
    /// search. Returns how many positions that took. A proof with quiet moves is checked on every
    /// core.
    ///
    /// # Errors
    /// If it does not hold, with the line on which it fails.
    pub fn verify(&self) -> Result<u64, ProofError> {
        self.verify_until(&Stop::default())
    }

    /// As [`Proof::verify`], and gives up soon after `stop` is raised.
    ///
    /// # Errors
    /// If it does not hold, or was stopped.
    pub fn verify_until(&self, stop: &Stop) -> Result<u64, ProofError> {
        Ok(self.check(stop, &|_| ())?.positions)
    }

    pub(crate) fn check(&self, stop: &Stop, progress: OnChecked) -> Result<Verified, ProofError> {
        self.check_sparing(true, stop, progress)
    }

    /// Without `spares` this is the plain twin, which plays out every reply.
    pub(super) fn check_sparing(
        &self,
        spares: bool,
        stop: &Stop,
        progress: OnChecked,
    ) -> Result<Verified, ProofError> {
        let board = self.board()?;
        let first = self.well_formed()?;
        let verifier = Verifier::new(self, spares, Effort::new(self, stop, progress));
        let fives_of = |colour| fives_among(&board, &Vec::from_iter(board.empty_points()), colour);
        let ours = fives_of(self.winner);
        let theirs = fives_of(!self.winner);
        let result = verifier.in_branch(false, |branch| {
            if board.to_move() == self.winner {
                verifier.attack(&board, first, &theirs, 0, branch)
            } else {
                verifier.defend(&board, first, &ours, &theirs, 0, branch)
            }
        });
        match result {
            _ if stop.is_raised() => Err(ProofError::Stopped),
            Ok(_) => Ok(Verified {
                positions: verifier.effort.positions(),
                answers_passes: verifier.answers_passes.into_inner(),
            }),
            Err(Fault { line, reason }) => Err(ProofError::Refuted { line, reason }),
        }
    }
}

/// Where and why a proof fails.
pub(super) struct Fault {
    line: Vec<Point>,
    reason: String,
}

impl Fault {
    fn new(reason: impl ToString) -> Self {
        let line = Vec::new();
        let reason = reason.to_string();
        Self { line, reason }
    }

    fn after(mut self, point: Point) -> Self {
        self.line.insert(0, point);
        self
    }
}

/// What the threads share.
pub(super) struct Verifier<'a> {
    proof: &'a Proof,
    spares: bool,
    effort: Effort<'a>,
    /// The steps whose replies are worth sharing among threads.
    is_wide: Vec<bool>,
    answers_passes: AtomicBool,
    /// The wide steps that hold, or are being checked and will fail the whole proof if they do not.
    taken: Mutex<Visits>,
}

/// A part of the proof that one thread checks, and that ends at its first fault.
struct Branch {
    /// It follows a pass, so a fault in it is no fault of the proof.
    is_trial: bool,
    zone: Zone,
    /// The narrow steps that it has come to.
    seen: Visits,
    positions: u64,
    uncounted: u64,
}

impl<'a> Verifier<'a> {
    /// The proof must be well formed.
    pub fn new(proof: &'a Proof, spares: bool, effort: Effort<'a>) -> Self {
        Self {
            proof,
            spares,
            effort,
            is_wide: proof.wide_steps(),
            answers_passes: AtomicBool::new(true),
            taken: Mutex::default(),
        }
    }

    /// The winner plays the step's move. The loser can have a five only on `dangers`.
    fn attack(
        &self,
        board: &Board,
        id: StepId,
        dangers: &[Point],
        plies: usize,
        branch: &mut Branch,
    ) -> Result<(), Fault> {
        let step = self.proof.step(id);
        self.effort.reach(id);
        if let Some((symmetry, id)) = self.proof.mirror_of(id) {
            let dangers = Vec::from_iter(dangers.iter().map(|&it| symmetry.apply(it)));
            let result = self.attack(&board.reflected(symmetry), id, &dangers, plies, branch);
            branch.zone.reserve_all();
            return result.map_err(|mut fault| {
                let back = |point: &mut Point| *point = symmetry.inverse().apply(*point);
                fault.line.iter_mut().for_each(back);
                fault
            });
        }
        let point = (step.play).ok_or_else(|| Fault::new(format!("step {id} has no move")))?;
        let result = self.play(board, point, plies, branch).and_then(|next| {
            branch.zone.reserve(board, point, self.proof.winner);
            let Some(next) = next else { return Ok(()) };
            let fives = fives_through(&next, point, self.proof.winner);
            self.defend(&next, id, &fives, dangers, plies + 1, branch)
        });
        result.map_err(|fault| fault.after(point))
    }

    /// The loser tries every reply. The winner threatens to make five on `fives`.
    fn defend(
        &self,
        board: &Board,
        id: StepId,
        fives: &[Point],
        dangers: &[Point],
        plies: usize,
        branch: &mut Branch,
    ) -> Result<(), Fault> {
        let loser = !self.proof.winner;
        // This is checked at every turn, and a new five must run through the loser's newest stone.
        if let Some(point) = dangers.iter().find(|&&it| is_five(board, it, loser)) {
            return Err(Fault::new(format!("{loser} wins at {point}")));
        }
        fives
            .iter()
            .for_each(|&five| branch.zone.reserve(board, five, !loser));
        let is_caro = board.rule().is_caro();
        // A five is stopped only on its cell or, in caro, by shutting it in at its ends.
        if let Some(&five) = fives.first().filter(|_| !is_caro) {
            return self.reply(board, id, five, fives, plies, branch);
        }

        let is_wide = self.is_wide[id as usize] && plies < SHARED_PLIES;
        let visit = Visit::new(id, board);
        let taken = || self.taken.lock().expect("a verifier panicked");
        let is_new = match (is_wide, branch.is_trial) {
            (false, _) => branch.seen.insert(visit.clone(), self.proof),
            (true, false) => taken().insert(visit.clone(), self.proof),
            (true, true) => !taken().has(&visit),
        };
        if is_wide {
            branch.zone.reserve_all();
        }
        if !is_new {
            return Ok(());
        }

        let replies = match fives.first() {
            Some(&five) => stoppers(board, five, self.proof.winner),
            None => self.replies_to_play(board, id, plies, branch)?,
        };
        let play_out = |reply, branch: &mut _| self.reply(board, id, reply, fives, plies, branch);
        if !is_wide {
            return (replies.into_iter()).try_for_each(|reply| play_out(reply, branch));
        }
        let is_trial = branch.is_trial;
        let apart = |reply| self.in_branch(is_trial, |branch| play_out(reply, branch));
        (replies.into_par_iter().with_max_len(1)).try_for_each(|reply| apart(reply).map(drop))?;
        taken().insert(visit, self.proof);
        Ok(())
    }

    /// The loser plays `reply` to step `id`.
    fn reply(
        &self,
        board: &Board,
        id: StepId,
        reply: Point,
        fives: &[Point],
        plies: usize,
        branch: &mut Branch,
    ) -> Result<(), Fault> {
        let winner = self.proof.winner;
        let result = self.play(board, reply, plies, branch).and_then(|next| {
            let Some(next) = next else {
                // The reply is a foul, which a further stone could lift.
                branch.zone.reserve_all();
                return Ok(());
            };
            if fives.iter().any(|&it| is_five(&next, it, winner)) {
                return Ok(());
            }
            let unanswered = || Fault::new(format!("step {id} has no answer to that"));
            let answer = self.proof.step(id).answer(reply).ok_or_else(unanswered)?;
            branch.zone.add_stone(&next, reply, !winner);
            let dangers = fives_through(&next, reply, !winner);
            self.attack(&next, answer, &dangers, plies + 1, branch)
        });
        result.map_err(|fault| fault.after(reply))
    }

    /// Every empty cell, but for those on which a stone is shown to be no better than a pass. A
    /// proof names no answer to a pass, but the answer to a stone that does nothing is one.
    fn replies_to_play(
        &self,
        board: &Board,
        id: StepId,
        plies: usize,
        branch: &mut Branch,
    ) -> Result<Vec<Point>, Fault> {
        let step = self.proof.step(id);
        let mut listed = BTreeMap::<StepId, usize>::new();
        (step.replies.iter()).for_each(|(_, answer)| *listed.entry(answer).or_default() += 1);
        let mut zones: Vec<(StepId, Zone)> = Vec::new();
        for (answer, uses) in step.otherwise.map(|it| (it, 0)).into_iter().chain(listed) {
            let may_spare = self.spares && self.is_wide[id as usize] && uses >= WORTH_A_PASS;
            if (zones.is_empty() || may_spare)
                && let Ok(zone) = self.after_pass(board, answer, plies)
            {
                branch.zone.add_pass(&zone);
                zones.push((answer, zone));
            }
        }
        if zones.is_empty() && branch.is_trial {
            return Err(Fault::new("a pass has no answer"));
        } else if zones.is_empty() {
            self.answers_passes.store(false, Relaxed);
        }
        let is_spared = |reply| {
            let answer = step.answer(reply);
            (zones.iter()).any(|(tried, zone)| answer == Some(*tried) && zone.is_idle(reply))
        };
        let empty = board.empty_points();
        Ok(empty.filter(|&it| !is_spared(it)).collect())
    }

    /// Checks step `answer` after a pass, and returns its zone.
    pub fn after_pass(&self, board: &Board, answer: StepId, plies: usize) -> Result<Zone, Fault> {
        if !self.effort.affords_a_trial() {
            return Err(Fault::new("too many trials have failed"));
        }
        let mut passed = board.clone();
        let loser = !self.proof.winner;
        passed.make(Move::Pass).map_err(Fault::new)?;
        self.in_branch(true, |branch| {
            (board.stones(loser)).for_each(|stone| branch.zone.add_stone(board, stone, loser));
            self.attack(&passed, answer, &[], plies + 1, branch)
        })
    }

    /// Returns the board after a move, or nothing if the winner has now won.
    fn play(
        &self,
        board: &Board,
        point: Point,
        plies: usize,
        branch: &mut Branch,
    ) -> Result<Option<Board>, Fault> {
        if plies >= MAX_PLIES {
            let reason = format!("the proof is more than {MAX_PLIES} plies deep");
            return Err(Fault::new(reason));
        }
        branch.uncounted += 1;
        if branch.uncounted == COUNTED_TOGETHER {
            self.count(branch)?;
        }
        let mut next = board.clone();
        match next.play(point).map_err(Fault::new)? {
            None => Ok(Some(next)),
            Some(outcome) if outcome.winner() == Some(self.proof.winner) => Ok(None),
            Some(outcome) => Err(Fault::new(format!("the game ends: {outcome}"))),
        }
    }

    fn in_branch(
        &self,
        is_trial: bool,
        check: impl FnOnce(&mut Branch) -> Result<(), Fault>,
    ) -> Result<Zone, Fault> {
        let mut branch = Branch {
            is_trial,
            // Only the zone of a trial is ever looked at.
            zone: Zone::new(self.proof.size, is_trial && self.spares),
            seen: Visits::default(),
            positions: 0,
            uncounted: 0,
        };
        let result = check(&mut branch).and(self.count(&mut branch));
        if result.is_err() {
            self.effort.waste(branch.positions);
        }
        result.map(|()| branch.zone)
    }

    fn count(&self, branch: &mut Branch) -> Result<(), Fault> {
        let new = std::mem::take(&mut branch.uncounted);
        branch.positions += new;
        self.effort.add(new).map_err(Fault::new)
    }
}

fn is_five(board: &Board, point: Point, colour: Colour) -> bool {
    board.at(point) == Content::Empty && board.makes_five(point, colour)
}

pub(super) fn fives_among(board: &Board, cells: &[Point], colour: Colour) -> Vec<Point> {
    let cells = cells.iter().copied();
    cells.filter(|&cell| is_five(board, cell, colour)).collect()
}

/// The cells on which `colour` would make a five that has `stone` in it.
fn fives_through(board: &Board, stone: Point, colour: Colour) -> Vec<Point> {
    let mut fives = Vec::new();
    for_gaps(board, stone, colour, 4, |gap, _| fives.push(gap));
    fives.retain(|&gap| board.makes_five(gap, colour));
    fives
}

/// The only cells on which a stone could stop the five that `colour` threatens on `five`.
fn stoppers(board: &Board, five: Point, colour: Colour) -> Vec<Point> {
    let ends = board
        .ends_of_five(five, colour)
        .filter(|&end| board.at(end) == Content::Empty);
    std::iter::once(five).chain(ends).collect()
}
