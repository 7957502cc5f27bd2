//! A proof's main lines, for people to read.

use std::collections::VecDeque;

use super::{Guidance, Proof, ProofError, oriented::OrientedStep, verify::fives_among};
use crate::rules::{Board, Content, DIRECTIONS, Move, Point};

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
        let start = self.board()?;
        let heights = self.heights();
        // Each line that is begun, with the step that it goes on with.
        let mut waiting = VecDeque::from([(Vec::new(), self.first_step())]);
        let mut lines = Vec::new();
        let mut is_whole = true;
        while let Some((mut line, mut oriented)) = waiting.pop_front() {
            let mut board = start.clone();
            for &played in &line {
                board.make(played).map_err(ProofError::malformed)?;
            }
            loop {
                let attack = oriented.play();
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
                let mut defences = self.defences(&board, oriented, &fives);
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
                oriented = next;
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
        self.first_step().plies(&self.heights()) - usize::from(self.to_move != self.winner)
    }

    /// Up to `most` positions of a verified proof, played on from `start`, which is the proof's.
    /// Each has the winner to move, and the nearest come first.
    pub(crate) fn positions(&self, start: &Board, most: usize) -> Vec<(Board, Guidance)> {
        let heights = self.heights();
        let mut found = Vec::new();
        let mut waiting = VecDeque::from([(start.clone(), self.first_step())]);
        while let Some((mut board, oriented)) = waiting.pop_front() {
            if let Some(point) = oriented.play() {
                let plies = oriented.plies(&heights);
                found.push((board.clone(), Guidance { point, plies }));
                if board.play(point) != Ok(None) {
                    continue;
                }
            }
            let room = most.saturating_sub(found.len() + waiting.len());
            let defences = self.defences(&board, oriented, &self.fives(&board));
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
        oriented: OrientedStep<'a>,
        fives: &[Point],
    ) -> Vec<(Move, OrientedStep<'a>)> {
        let is_unlisted = |&five: &Point| oriented.listed().all(|(reply, _)| reply != five);
        let block = fives.first().copied().filter(is_unlisted);
        let holds = |&reply: &Point| {
            let mut next = board.clone();
            next.play(reply) == Ok(None) && fives_among(&next, fives, self.winner).is_empty()
        };
        let listed = oriented.listed().chain(block.zip(oriented.otherwise()));
        let mut defences: Vec<_> = listed
            .filter(|(reply, _)| holds(reply))
            .map(|(reply, next)| (reply.into(), next))
            .collect();
        if defences.is_empty() && fives.is_empty() {
            // Nothing defends, so any move shows the threat.
            let idle = board.empty_points().find(holds);
            defences.extend(idle.map(Move::Stone).zip(oriented.otherwise()));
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

/// The empty cells within five steps of `point` along its lines.
fn lines_through(board: &Board, point: Point) -> Vec<Point> {
    let steps = DIRECTIONS
        .into_iter()
        .flat_map(|direction| (-5..=5).map(move |times| (direction, times)));
    let cells = steps.filter_map(|(direction, times)| board.size().step(point, direction, times));
    cells
        .filter(|&cell| cell != point && board.at(cell) == Content::Empty)
        .collect()
}
