//! A proof's main lines, for people to read.

use std::collections::VecDeque;

use super::{
    Proof, ProofError, StepId,
    verify::{fives_among, lines_through},
};
use crate::rules::{Board, Move, Point};

pub struct MainLines {
    /// Each runs to the five, or to the four that black may not block. The longest defence is
    /// first, and then come those that leave it least often.
    pub lines: Vec<Vec<Move>>,
    /// Whether every defence that the proof lists is among them.
    pub is_whole: bool,
}

impl Proof {
    /// Up to `most` lines of a proof that has been verified. They try the defences that it lists,
    /// and not the many other moves that defend nothing.
    pub(crate) fn main_lines(&self, most: usize) -> Result<MainLines, ProofError> {
        let (start, heights) = (self.board()?, self.heights());
        // Each line that is begun, with the step that it goes on with.
        let mut waiting = VecDeque::from([(Vec::new(), self.steps.len() - 1)]);
        let (mut lines, mut is_whole) = (Vec::new(), true);
        while let Some((mut line, mut id)) = waiting.pop_front() {
            let mut board = start.clone();
            for &played in &line {
                board.make(played).map_err(ProofError::malformed)?;
            }
            loop {
                let attack = self.steps[id].play;
                if let Some(point) = attack {
                    line.push(point.into());
                    if board.play(point).map_err(ProofError::malformed)?.is_some() {
                        break;
                    }
                }
                let chances: Vec<Point> = match attack {
                    Some(point) if line.len() > 1 => lines_through(&board, point),
                    _ => board.empty_points().collect(),
                };
                let fives = fives_among(&board, &chances, self.winner);
                let mut defences = self.defences(&board, id, &fives);
                defences.sort_by_key(|&(_, next)| std::cmp::Reverse(heights[next]));
                let Some((&(defence, next), others)) = defences.split_first() else {
                    line.extend(self.finish(&board, &fives));
                    break;
                };
                let room = most.saturating_sub(lines.len() + waiting.len() + 1);
                is_whole &= others.len() <= room;
                for &(other, next) in others.iter().take(room) {
                    waiting.push_back(([&line[..], &[other]].concat(), next));
                }
                board.make(defence).map_err(ProofError::malformed)?;
                line.push(defence);
                id = next;
            }
            lines.push(line);
        }
        Ok(MainLines { lines, is_whole })
    }

    /// For each step, the most steps that can follow it.
    fn heights(&self) -> Vec<usize> {
        let mut heights: Vec<usize> = Vec::new();
        for step in &self.steps {
            let next = step.replies.values().chain(&step.otherwise);
            heights.push(next.map(|&next| heights[next] + 1).max().unwrap_or(0));
        }
        heights
    }

    /// The replies that stop all of the winner's `fives`, each with its answer. A step serves many
    /// positions, so not all that it lists can be played in this one.
    pub(super) fn defences(
        &self,
        board: &Board,
        id: StepId,
        fives: &[Point],
    ) -> Vec<(Move, StepId)> {
        let step = &self.steps[id];
        let block = fives
            .first()
            .filter(|five| !step.replies.contains_key(five));
        let holds = |&reply: &Point| {
            let mut next = board.clone();
            next.play(reply) == Ok(None) && fives_among(&next, fives, self.winner).is_empty()
        };
        let listed = step
            .replies
            .iter()
            .chain(block.zip(step.otherwise.as_ref()));
        let mut defences: Vec<_> = listed
            .filter(|(reply, _)| holds(reply))
            .map(|(&reply, &next)| (reply.into(), next))
            .collect();
        if defences.is_empty() && fives.is_empty() {
            // Nothing defends, so any move shows the threat.
            let idle = board.empty_points().find(holds);
            defences.extend(idle.map(Move::Stone).zip(step.otherwise));
        }
        defences
    }

    /// A block that is not enough, and the five. There are none if the block is a foul.
    fn finish(&self, board: &Board, fives: &[Point]) -> Vec<Move> {
        let after = |&block: &Point| {
            let mut next = board.clone();
            next.play(block).ok().filter(Option::is_none)?;
            let five = *fives_among(&next, fives, self.winner).first()?;
            Some(vec![block.into(), five.into()])
        };
        fives.iter().find_map(after).unwrap_or_default()
    }
}
