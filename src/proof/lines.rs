//! A proof's main lines, for people to read.

use std::collections::VecDeque;

use super::{
    Guidance, Proof, ProofError,
    cue::Cue,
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
        let mut waiting = VecDeque::from([(Vec::new(), self.first_cue())]);
        let (mut lines, mut is_whole) = (Vec::new(), true);
        while let Some((mut line, mut cue)) = waiting.pop_front() {
            let mut board = start.clone();
            for &played in &line {
                board.make(played).map_err(ProofError::malformed)?;
            }
            loop {
                let attack = cue.play();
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
                let mut defences = self.defences(&board, cue, &fives);
                defences.sort_by_key(|&(_, next)| std::cmp::Reverse(next.plies(&heights)));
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
                cue = next;
            }
            lines.push(line);
        }
        Ok(MainLines { lines, is_whole })
    }

    /// The stones of the first of those lines.
    pub(crate) fn main_line(&self) -> Vec<Point> {
        let lines = self.main_lines(1).into_iter().flat_map(|it| it.lines);
        lines.flatten().filter_map(Move::point).collect()
    }

    /// The most plies from the position of a verified proof to the five.
    pub(crate) fn plies(&self) -> usize {
        self.first_cue().plies(&self.heights()) - usize::from(self.to_move != self.winner)
    }

    /// Up to `most` positions of a verified proof, played on from `start`, which is the proof's.
    /// Each has the winner to move, and the nearest come first.
    pub(crate) fn positions(&self, start: &Board, most: usize) -> Vec<(Board, Guidance)> {
        let (heights, mut found) = (self.heights(), Vec::new());
        let mut waiting = VecDeque::from([(start.clone(), self.first_cue())]);
        while let Some((mut board, cue)) = waiting.pop_front() {
            if let Some(point) = cue.play() {
                let plies = cue.plies(&heights);
                found.push((board.clone(), Guidance { point, plies }));
                if board.play(point) != Ok(None) {
                    continue;
                }
            }
            let room = most.saturating_sub(found.len() + waiting.len());
            let defences = self.defences(&board, cue, &self.fives(&board));
            for (defence, next) in defences.into_iter().take(room) {
                let mut after = board.clone();
                waiting.extend(after.make(defence).ok().map(|_| (after, next)));
            }
        }
        found
    }

    /// The replies that stop all of the winner's `fives`, each with its answer. A step serves many
    /// positions, so not all that it lists can be played in this one.
    pub(super) fn defences<'a>(
        &self,
        board: &Board,
        cue: Cue<'a>,
        fives: &[Point],
    ) -> Vec<(Move, Cue<'a>)> {
        let is_unlisted = |&five: &Point| cue.listed().all(|(reply, _)| reply != five);
        let block = fives.first().copied().filter(is_unlisted);
        let holds = |&reply: &Point| {
            let mut next = board.clone();
            next.play(reply) == Ok(None) && fives_among(&next, fives, self.winner).is_empty()
        };
        let listed = cue.listed().chain(block.zip(cue.otherwise()));
        let mut defences: Vec<_> = listed
            .filter(|(reply, _)| holds(reply))
            .map(|(reply, next)| (reply.into(), next))
            .collect();
        if defences.is_empty() && fives.is_empty() {
            // Nothing defends, so any move shows the threat.
            let idle = board.empty_points().find(holds);
            defences.extend(idle.map(Move::Stone).zip(cue.otherwise()));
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
