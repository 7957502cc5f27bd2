//! A game that is at fault does not stop a command that goes through all of a file's.

use anyhow::{Result, ensure};

/// The games of a file that had to be left out.
#[derive(Default)]
pub struct Faults {
    count: usize,
    first: Vec<(usize, String)>,
}

impl Faults {
    const MOST_SHOWN: usize = 20;

    pub fn add(&mut self, number: usize, fault: &anyhow::Error) {
        self.count += 1;
        if self.count <= Self::MOST_SHOWN {
            self.first.push((number, format!("{fault:#}")));
        }
    }

    /// Names them on stderr and says how many they are, or fails if they are all of the `games`.
    pub fn report(&self, games: usize) -> Result<usize> {
        ensure!(self.count < games, "{}", self.first[0].1);
        for (number, fault) in &self.first {
            eprintln!("game {number} is left out: {fault}");
        }
        if self.count > self.first.len() {
            eprintln!("and so are {} more", self.count - self.first.len());
        }
        Ok(self.count)
    }
}
