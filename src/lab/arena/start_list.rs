//! The prepared openings of a match, in the order of play.

use std::path::Path;

use anyhow::Result;
use rand::seq::SliceRandom;

use super::settings::Conditions;
use crate::{
    engine::Options,
    lab::{
        start_positions,
        start_positions::{Generator, StartPosition},
    },
    rules::{Rule, Size, Symmetry},
    support::{jobs, stop::Stop},
};

/// Where there is no list, at most so many openings are made on the spot, with so many nodes each.
const MOST_MADE: usize = 100;
const NODES: u64 = 10_000;

pub struct StartList {
    openings: Vec<StartPosition>,
    size: Size,
    rule: Rule,
}

impl StartList {
    /// The list in `file`, or else the built-in one, or else up to `wanted` made on the spot.
    /// `progress` then hears how many are made, and of how many.
    pub fn new(
        file: Option<&Path>,
        conditions: Conditions,
        wanted: usize,
        stop: &Stop,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Self> {
        let Conditions { size, rule, .. } = conditions;
        let openings = match file {
            Some(file) => start_positions::read(file, size, rule)?,
            None => start_positions::built_in(size, rule).unwrap_or_default(),
        };
        let mut list = Self {
            openings,
            size,
            rule,
        };
        if list.openings.is_empty() {
            list.fill(wanted, stop, progress)?;
        }
        Ok(list)
    }

    /// Makes openings, and adds them at the end until there are up to `wanted`.
    pub fn fill(
        &mut self,
        wanted: usize,
        stop: &Stop,
        progress: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<()> {
        let count = wanted.min(MOST_MADE);
        if self.openings.len() < count {
            let generator = Generator {
                size: self.size,
                rule: self.rule,
                nodes: NODES,
                stones: None,
                within: Generator::MATCH_BALANCE,
            };
            let progress = |made| progress(made, count);
            let mut made = generator.make(count, 0, Options::default_threads(), stop, &progress)?;
            made.retain(|opening| !self.openings.contains(opening));
            self.openings.extend(made);
            self.openings.truncate(count);
        }
        Ok(())
    }

    pub fn count(&self) -> usize {
        self.openings.len()
    }

    pub fn text(&self) -> String {
        start_positions::text(&self.openings)
    }

    pub fn shuffle(&mut self, seed: u64) {
        self.openings.shuffle(&mut jobs::rng(seed, 0));
    }

    /// Each pass through the list turns or mirrors it anew, so that games do not simply repeat.
    pub fn opening(&self, round: usize) -> StartPosition {
        let symmetry = Symmetry::cycling(self.size, round / self.openings.len());
        self.openings[round % self.openings.len()]
            .iter()
            .map(|&point| symmetry.apply(point))
            .collect()
    }
}
