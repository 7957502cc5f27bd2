//! The defender's turn: every reply is proved to lose, in parallel.

use std::{
    collections::HashMap,
    sync::{
        Mutex,
        atomic::{AtomicI32, Ordering::Relaxed},
    },
};

use rayon::prelude::*;

use super::{
    Halt, PANICKED, ProofProgress, Run,
    lemmas::Key,
    task::{FAILED, Outcome, Scope, Task},
    tree::{Attack, Defence, Twin},
};
use crate::{
    eval::{Evaluator, Score},
    proof::{Step, StepId},
    rules::{Board, Move, Point},
};

impl<E: Evaluator> Run<'_, E> {
    /// Answers every reply to `played`, which is on the board.
    pub(super) fn defend(
        &self,
        board: &Board,
        played: Option<Point>,
        slot: &mut Option<Defence>,
        task: Task,
    ) -> Outcome {
        if (board.empty_points()).any(|point| board.makes_five(point, board.to_move())) {
            return Outcome::Below(FAILED);
        }
        let node = match slot {
            Some(node) => node,
            None => slot.insert(self.new_defence(board, task)),
        };
        let divides = task.is_undivided && node.hard_replies > 1;
        let is_in_shard = |reply| {
            let (Key([key, _]), _) = Key::of(&after(board, reply));
            self.shard.owns(key)
        };
        let is_ours = |reply: Move| !divides || reply == Move::Pass || is_in_shard(reply);
        let task = Task {
            is_undivided: task.is_undivided && !divides,
            tolls: task.tolls + node.toll,
            ..task
        };
        // The strongest reply is the likeliest to show that the attack is a mistake. The answer to
        // a pass is the hint for the rest. At the root there is no attack to give up.
        let strongest = played.and(node.open.first()).map(|&(reply, _)| reply);
        let first_waves: [&(dyn Fn(Move) -> bool + Sync); 2] = [
            &|reply| Some(reply) == strongest && is_ours(reply),
            &|reply| reply == Move::Pass,
        ];
        for is_due in first_waves {
            if let Some(outcome) = self.answer(board, node, is_due, task) {
                return outcome;
            }
        }
        self.prefer_idle_twins(node);
        if let Some(outcome) = self.answer(board, node, &is_ours, task) {
            return outcome;
        }
        if !node.open.is_empty() {
            self.stop_for(Halt::ShardIsDone);
            return Outcome::Stopped;
        }
        let mut answers = std::mem::take(&mut node.answers);
        for &Twin { reply: twin, .. } in &node.twins {
            let step = self.lemmas_mut().recall(&after(board, twin));
            answers.push((twin, step.expect("its mirror image has been proved")));
        }
        Outcome::Won(self.step_of(played, answers))
    }

    fn new_defence(&self, board: &Board, task: Task) -> Defence {
        let swept = self.sweep(board, task.hint);
        let mut first_of_kind = HashMap::new();
        let mut distinct = Vec::new();
        let mut twins = Vec::new();
        for reply in swept.hard {
            let (key, _) = Key::of(&after(board, reply));
            match *first_of_kind.entry(key).or_insert(reply) {
                of if of == reply => distinct.push(reply),
                of => twins.push(Twin { reply, of }),
            }
        }
        let node = Defence {
            answers: swept.answers,
            hard_replies: distinct.len(),
            open: distinct.iter().map(|&it| (it, Attack::default())).collect(),
            twins,
            toll: swept.toll,
        };
        self.tree_bytes.fetch_add(self.bytes_of(&node), Relaxed);
        node
    }

    /// Of a reply's mirror images, takes the one that is least in the way of the answer to a pass.
    fn prefer_idle_twins(&self, node: &mut Defence) {
        let Some(hint) = answer_to_pass(&node.answers).filter(|_| !node.twins.is_empty()) else {
            return;
        };
        let size = self.root.size();
        let uses = self.lemmas().uses_of_cells(hint, size);
        let uses = |reply: Move| reply.point().map(|point| uses[size.index(point)]);
        for (reply, _) in node.open.iter_mut().filter(|it| it.1.rest.is_none()) {
            let mut twins = Vec::from_iter(node.twins.iter_mut().filter(|it| it.of == *reply));
            for twin in &mut twins {
                if uses(twin.reply) < uses(*reply) {
                    std::mem::swap(&mut twin.reply, reply);
                }
            }
            twins.into_iter().for_each(|twin| twin.of = *reply);
        }
    }

    /// Works on the open replies that are due, in parallel. Returns nothing if it proves them all.
    fn answer(
        &self,
        board: &Board,
        node: &mut Defence,
        is_due: &(dyn Fn(Move) -> bool + Sync),
        task: Task,
    ) -> Option<Outcome> {
        let scope = &Scope::new(Some(task.scope), u64::MAX);
        let lowest = AtomicI32::new(Score::MAX);
        let after_pass = answer_to_pass(&node.answers).and_then(|it| self.as_hint(it));
        let unproved = Mutex::new(Vec::from_iter(node.open.iter().map(|&(reply, _)| reply)));
        self.report(
            task.line,
            node.hard_replies,
            &unproved.lock().expect(PANICKED),
        );
        let answers = Mutex::new(&mut node.answers);
        let work_on = |(reply, attack): &mut (Move, Attack)| {
            let suggested = task.hint.and_then(|hint| self.suggestion(hint, *reply));
            let child = Task {
                hint: (suggested.filter(|&it| self.lemmas().is_quiet(it))).or(after_pass),
                line: &[task.line, &[*reply]].concat(),
                scope,
                ..task
            };
            if self.is_over(child) {
                return;
            }
            match self.attack(&after(board, *reply), attack, child) {
                Outcome::Won(step) => {
                    answers.lock().expect(PANICKED).push((*reply, step));
                    let mut unproved = unproved.lock().expect(PANICKED);
                    unproved.retain(|other| other != reply);
                    self.report(task.line, node.hard_replies, &unproved);
                }
                Outcome::Below(value) => {
                    // Once one reply holds, work on the others is of no use.
                    lowest.fetch_min(value, Relaxed);
                    scope.call_off();
                }
                Outcome::Stopped => (),
            }
        };
        let due = Vec::from_iter(node.open.iter_mut().filter(|it| is_due(it.0)));
        if self.workers.len() > 1 {
            due.into_par_iter().with_max_len(1).for_each(work_on);
        } else {
            due.into_iter().for_each(work_on);
        }
        let unproved = unproved.into_inner().expect(PANICKED);
        for (_, proved) in node.open.extract_if(.., |it| !unproved.contains(&it.0)) {
            proved.into_defences().for_each(|it| self.release(it));
        }
        match lowest.into_inner() {
            Score::MAX => unproved.into_iter().any(is_due).then_some(Outcome::Stopped),
            value => Some(Outcome::Below(value)),
        }
    }

    pub(super) fn step_of(&self, play: Option<Point>, answers: Vec<(Move, StepId)>) -> StepId {
        let listed = answers
            .iter()
            .filter_map(|&(reply, step)| Some((reply.point()?, step)));
        self.lemmas_mut().steps.add(Step {
            play,
            replies: listed.collect(),
            otherwise: answer_to_pass(&answers),
            mirror: None,
        })
    }

    fn report(&self, line: &[Move], hard_replies: usize, open: &[Move]) {
        let positions = self.lemmas().positions();
        (self.progress)(&ProofProgress {
            line: line.to_vec(),
            hard_replies,
            open: open.to_vec(),
            positions,
            bytes: self.bytes(),
        });
    }

    /// Frees a node and all that is below it.
    pub(super) fn release(&self, node: Defence) {
        self.tree_bytes.fetch_sub(self.bytes_of(&node), Relaxed);
        let below = node.open.into_iter().flat_map(|it| it.1.into_defences());
        below.for_each(|defence| self.release(defence));
    }

    fn bytes_of(&self, node: &Defence) -> usize {
        2 * self.root.size().area() * size_of::<(Move, StepId)>()
            + node.hard_replies * Attack::BYTES
    }
}

fn answer_to_pass(answers: &[(Move, StepId)]) -> Option<StepId> {
    let pass = answers.iter().find(|(reply, _)| *reply == Move::Pass);
    pass.map(|&(_, step)| step)
}

/// The board after a legal reply. A pass is not noted as one, so that a second does not end the game.
fn after(board: &Board, reply: Move) -> Board {
    let mut next = board.clone();
    match reply {
        Move::Stone(point) => _ = next.play(point).expect("the reply is legal"),
        Move::Pass => next.set_to_move(!board.to_move()),
    }
    next
}
