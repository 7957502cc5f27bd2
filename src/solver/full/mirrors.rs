//! Turns a strategy that was found for a mirror image into one for the board as it stands.
//!
//! A proof may say "turn the board, and go on as there". That is of no use as a hint, since a
//! position that is only like the proof's has other stones to turn.

use std::collections::HashSet;

use super::Lemmas;
use crate::{
    patterns::MAX_PLY,
    proof::{Step, StepId},
    rules::{Size, Symmetry},
};

impl Lemmas {
    /// A step that turns the board by `symmetry`, and goes on with `step`.
    pub(super) fn after_turning(&mut self, symmetry: Symmetry, step: StepId) -> StepId {
        match symmetry.number() {
            0 => step,
            mirror => self.steps.add(Step {
                mirror: Some((mirror, step)),
                ..Step::default()
            }),
        }
    }

    /// The same strategy, as a step with a move. Only a damaged work folder's may have none.
    pub(super) fn unmirrored(&mut self, mut id: StepId, size: Size) -> Option<StepId> {
        let mut symmetry = Symmetry::identity(size);
        while let Some((number, next)) = self.steps.get(id).mirror {
            symmetry = symmetry.then(Symmetry::numbered(size, number)?);
            id = next;
        }
        self.turned_back(id, symmetry, size, MAX_PLY / 2)
    }

    /// For each cell, how many of a strategy's steps play there.
    pub(super) fn uses_of_cells(&self, first: StepId, size: Size) -> Vec<u32> {
        let mut uses = vec![0; size.area()];
        let mut seen = HashSet::new();
        let mut waiting = vec![(first, Symmetry::identity(size))];
        while let Some((id, symmetry)) = waiting.pop() {
            let step = self.steps.get(id);
            if let Some(point) = step.play.filter(|&it| size.contains(it)) {
                uses[size.index(symmetry.inverse().apply(point))] += 1;
            }
            let mirror = (step.mirror).and_then(|(number, _)| Symmetry::numbered(size, number));
            let symmetry = mirror.map_or(symmetry, |it| symmetry.then(it));
            let next = step.successors().map(|next| (next, symmetry));
            waiting.extend(next.filter(|&it| seen.insert(it)));
        }
        uses
    }

    /// Threats are copied to their end, to be replayed. Quiet play is copied a step at a time, as
    /// it is needed.
    fn turned_back(
        &mut self,
        id: StepId,
        symmetry: Symmetry,
        size: Size,
        most_moves: usize,
    ) -> Option<StepId> {
        if symmetry.number() == 0 {
            return Some(id);
        } else if let Some(&copy) = self.turned.get(&(id, symmetry)) {
            return Some(copy);
        }
        let most_moves = most_moves.checked_sub(1)?;
        let step = self.steps.get(id).clone();
        let is_quiet = self.is_quiet(id);
        let back = |point| {
            size.contains(point)
                .then(|| symmetry.inverse().apply(point))
        };
        let mut go_on = |next| {
            if is_quiet {
                Some(self.after_turning(symmetry, next))
            } else {
                self.turned_back(next, symmetry, size, most_moves)
            }
        };
        let replies = step.replies.iter();
        let replies = replies.map(|(reply, next)| Some((back(reply)?, go_on(next)?)));
        let copy = Step {
            play: Some(back(step.play?)?),
            replies: replies.collect::<Option<_>>()?,
            otherwise: step.otherwise.and_then(go_on),
            mirror: None,
        };
        let copy = self.steps.add(copy);
        self.quiet.extend(is_quiet.then_some(copy));
        self.turned.insert((id, symmetry), copy);
        Some(copy)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Point;

    #[test]
    fn a_chain_of_mirrors_gives_the_moves_that_it_stands_for() {
        let size = Size::new(15, 15).unwrap();
        let [first, reply, second] = [(1, 2), (3, 5), (4, 9)].map(|(x, y)| Point::new(x, y));
        for is_quiet in [false, true] {
            let mut lemmas = Lemmas::default();
            let last = lemmas.steps.add(Step {
                play: Some(second),
                ..Step::default()
            });
            let step = lemmas.steps.add(Step {
                play: Some(first),
                replies: [(reply, last)].into_iter().collect(),
                ..Step::default()
            });
            lemmas.quiet.extend(is_quiet.then_some(step));
            for outer in Symmetry::all(size) {
                for inner in Symmetry::all(size) {
                    let turned = lemmas.after_turning(inner, step);
                    let turned = lemmas.after_turning(outer, turned);
                    let ours = |point| outer.inverse().apply(inner.inverse().apply(point));

                    let uses = lemmas.uses_of_cells(turned, size);
                    assert_eq!([first, second].map(|it| uses[size.index(ours(it))]), [1, 1]);
                    assert_eq!(uses.iter().sum::<u32>(), 2);

                    let copy = lemmas.unmirrored(turned, size).unwrap();
                    assert_eq!(lemmas.is_quiet(copy), is_quiet);
                    assert_eq!(lemmas.steps.get(copy).play, Some(ours(first)));
                    let answer = lemmas.steps.get(copy).answer(ours(reply)).unwrap();
                    let answer = lemmas.unmirrored(answer, size).unwrap();
                    assert_eq!(lemmas.steps.get(answer).play, Some(ours(second)));
                }
            }
        }
    }
}
