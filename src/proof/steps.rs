//! The steps that a proof is made of, and a store that keeps one of each.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::{
    Deserialize, Deserializer, Serialize,
    de::{Error, SeqAccess, Visitor},
};

use crate::rules::Point;

/// A step's place in its list. A step leads only to steps before it, so there are no cycles.
pub type StepId = u32;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    /// Absent from a mirror, and from the first step of a proof in which the loser moves first.
    #[serde(rename = "move", default, skip_serializing_if = "Option::is_none")]
    pub play: Option<Point>,
    /// A reply that leaves the winner a five, or is a foul, needs no step.
    #[serde(default, skip_serializing_if = "Replies::is_empty")]
    pub replies: Replies,
    /// The step after every other reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub otherwise: Option<StepId>,
    /// In place of all that: reflect the board by this symmetry, and go on with this step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mirror: Option<(u8, StepId)>,
}

impl Step {
    pub fn answer(&self, reply: Point) -> Option<StepId> {
        self.replies.get(reply).or(self.otherwise)
    }

    /// The steps that it leads to, some of them more than once.
    pub fn successors(&self) -> impl Iterator<Item = StepId> + '_ {
        let listed = self.replies.iter().map(|(_, next)| next);
        (listed.chain(self.otherwise)).chain(self.mirror.map(|(_, next)| next))
    }

    /// The same step for another list, in which each step has the place that `place` gives.
    pub fn renumbered(mut self, place: impl Fn(StepId) -> StepId) -> Self {
        for (_, next) in &mut self.replies.0 {
            *next = place(*next);
        }
        self.otherwise = self.otherwise.map(&place);
        self.mirror = self.mirror.map(|(symmetry, next)| (symmetry, place(next)));
        self
    }
}

/// Reads a proof's steps. Only the last may lack a move, and that is checked as they come, since
/// an empty step takes far more memory than text.
pub fn read_list<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Step>, D::Error> {
    struct List;
    impl<'de> Visitor<'de> for List {
        type Value = Vec<Step>;

        fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
            f.write_str("a list of steps")
        }

        fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Vec<Step>, A::Error> {
            let mut steps = Vec::<Step>::new();
            while let Some(step) = items.next_element()? {
                if steps
                    .last()
                    .is_some_and(|last| last.play.is_none() && last.mirror.is_none())
                {
                    return Err(A::Error::custom(format!(
                        "step {} has no move",
                        steps.len() - 1
                    )));
                }
                steps.push(step);
            }
            Ok(steps)
        }
    }
    source.deserialize_seq(List)
}

/// The step after each of some replies. A large proof has millions of these, so it is a sorted
/// slice rather than a tree.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "BTreeMap<Point, StepId>", into = "BTreeMap<Point, StepId>")]
pub struct Replies(Box<[(Point, StepId)]>);

impl Replies {
    pub fn get(&self, reply: Point) -> Option<StepId> {
        let place = self.0.binary_search_by_key(&reply, |&(point, _)| point);
        place.ok().map(|place| self.0[place].1)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Point, StepId)> + '_ {
        self.0.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<BTreeMap<Point, StepId>> for Replies {
    fn from(replies: BTreeMap<Point, StepId>) -> Self {
        Self(replies.into_iter().collect())
    }
}

impl From<Replies> for BTreeMap<Point, StepId> {
    fn from(replies: Replies) -> Self {
        replies.iter().collect()
    }
}

impl FromIterator<(Point, StepId)> for Replies {
    fn from_iter<I: IntoIterator<Item = (Point, StepId)>>(replies: I) -> Self {
        BTreeMap::from_iter(replies).into()
    }
}

/// Collects steps, keeping one of each.
#[derive(Default)]
pub struct Steps {
    steps: IndexSet<Step>,
    bytes: usize,
}

impl Steps {
    /// What the set and the allocator add to a step, counting the index twice for when it grows.
    const OVERHEAD: usize = 56;

    pub fn add(&mut self, mut step: Step) -> StepId {
        let is_needed = |&(_, next): &(Point, StepId)| Some(next) != step.otherwise;
        step.replies = Replies(step.replies.iter().filter(is_needed).collect());
        let bytes = Self::OVERHEAD + size_of::<Step>() + size_of_val(&*step.replies.0);
        let (id, is_new) = self.steps.insert_full(step);
        self.bytes += usize::from(is_new) * bytes;
        id as StepId
    }

    /// Adds a whole list, and returns the place here of its last step.
    pub fn add_all(&mut self, list: Vec<Step>) -> Option<StepId> {
        let mut places = Vec::with_capacity(list.len());
        for step in list {
            places.push(self.add(step.renumbered(|id| places[id as usize])));
        }
        places.pop()
    }

    pub fn get(&self, id: StepId) -> &Step {
        &self.steps[id as usize]
    }

    /// The most memory that the steps take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The list of `first`, which comes last, and all that it leads to.
    pub fn finish(self, first: StepId) -> Vec<Step> {
        let mut is_used = vec![false; self.steps.len()];
        is_used[first as usize] = true;
        for (id, step) in self.steps.iter().enumerate().rev() {
            if is_used[id] {
                (step.successors()).for_each(|next| is_used[next as usize] = true);
            }
        }
        let mut list = Vec::new();
        let mut places = Vec::with_capacity(is_used.len());
        for (step, is_used) in self.steps.into_iter().zip(is_used) {
            places.push(list.len() as StepId);
            if is_used {
                list.push(step.renumbered(|id| places[id as usize]));
            }
        }
        list
    }
}
