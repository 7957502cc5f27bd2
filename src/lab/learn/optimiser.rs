//! Adam with decoupled weight decay, and its checkpoints.
//!
//! ```text
//! "AINTHUCP"  version: u16  header length: u32  the header, as JSON
//! the parameters, then each one's two moments: f32      little-endian throughout
//! ```
//!
//! The version says whose parameters they are: 1 for the linear evaluator or a version 1 network,
//! and 2 for the network.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{model::Gradient, params::adam::*};
use crate::support::{files, version::Versions};

const MAGIC: &[u8; 8] = b"AINTHUCP";
const VERSIONS: Versions = Versions(&[1, 2]);
/// How many parameters a thread takes at a time.
const SLICE: usize = 1 << 14;

/// One pass over the games. The mean losses are of the value and of the policy.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Epoch {
    pub training: [f64; 2],
    pub validation: [f64; 2],
    #[serde(default)]
    pub positions_per_second: u64,
}

#[derive(Default, Serialize, Deserialize)]
pub struct FitHistory {
    /// Describes the run, so that no other resumes it.
    run: String,
    steps: i32,
    pub epochs: Vec<Epoch>,
}

pub struct Optimiser {
    version: u16,
    pub progress: FitHistory,
    pub parameters: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Optimiser {
    pub fn new(version: u16, run: String, parameters: Vec<f32>) -> Self {
        Self {
            version,
            progress: FitHistory {
                run,
                ..FitHistory::default()
            },
            means: vec![0.0; parameters.len()],
            squares: vec![0.0; parameters.len()],
            parameters,
        }
    }

    pub fn step(&mut self, gradient: &Gradient, rate: f32) {
        self.progress.steps += 1;
        let [mean_scale, square_scale] =
            [BETA_1, BETA_2].map(|beta| 1.0 / (1.0 - beta.powi(self.progress.steps)));
        let per_position = 1.0 / gradient.loss.values.max(1) as f32;
        for group in gradient.groups {
            let rate = rate * group.rate;
            let decay = group.decay;
            let range = || group.range.clone();
            let slices = (
                self.parameters[range()].par_chunks_mut(SLICE),
                gradient.slopes[range()].par_chunks(SLICE),
                self.means[range()].par_chunks_mut(SLICE),
                self.squares[range()].par_chunks_mut(SLICE),
            );
            slices
                .into_par_iter()
                .for_each(|(parameters, slopes, means, squares)| {
                    let moments = means.iter_mut().zip(squares);
                    let each = parameters.iter_mut().zip(slopes).zip(moments);
                    for ((parameter, slope), (mean, square)) in each {
                        // The tiny term keeps unused weights out of the slow, denormal numbers.
                        let slope = slope * per_position + 1e-15;
                        *mean += (1.0 - BETA_1) * (slope - *mean);
                        *square += (1.0 - BETA_2) * (slope * slope - *square);
                        let spread = (*square * square_scale).sqrt() + EPSILON;
                        *parameter -= rate * (*mean * mean_scale / spread + decay * *parameter);
                    }
                });
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let header = serde_json::to_vec(&self.progress)?;
        let length = (header.len() as u32).to_le_bytes();
        let mut bytes = [&MAGIC[..], &self.version.to_le_bytes(), &length, &header].concat();
        for numbers in [&self.parameters, &self.means, &self.squares] {
            bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        }
        files::write_atomically(path, &bytes)
    }

    /// The checkpoint at `path`, whichever run it is of.
    pub fn read(path: &Path) -> Result<Self> {
        let read = || Self::parse(&std::fs::read(path)?);
        read().with_context(|| format!("cannot resume from {}", path.display()))
    }

    fn parse(bytes: &[u8]) -> Result<Self> {
        let (&[low, high, a, b, c, d], rest) = bytes
            .strip_prefix(MAGIC)
            .and_then(<[u8]>::split_first_chunk)
            .context("it is not a checkpoint")?;
        let version = u16::from_le_bytes([low, high]);
        VERSIONS.check(version)?;
        let (header, numbers) = rest
            .split_at_checked(u32::from_le_bytes([a, b, c, d]) as usize)
            .filter(|(_, numbers)| numbers.len() % (3 * size_of::<f32>()) == 0)
            .context("it is cut short")?;
        let numbers = numbers.as_chunks().0;
        let count = numbers.len() / 3;
        let [parameters, means, squares] = [0, 1, 2].map(|third| {
            numbers[third * count..][..count]
                .iter()
                .map(|&bytes| f32::from_le_bytes(bytes))
                .collect()
        });
        Ok(Self {
            version,
            progress: serde_json::from_slice(header)?,
            parameters,
            means,
            squares,
        })
    }

    /// The text that names the run.
    pub fn run(&self) -> &str {
        &self.progress.run
    }

    /// Whether these are the parameters of that version, in that run.
    pub fn is_of(&self, version: u16, run: &str) -> bool {
        self.version == version && self.progress.run == run
    }

    /// Carries on from the checkpoint at `path`.
    pub fn resume(&mut self, path: &Path) -> Result<()> {
        let stored = Self::read(path)?;
        let path = path.display();
        ensure!(
            stored.is_of(self.version, &self.progress.run),
            "cannot resume from {path}: it is from other games or settings: delete it to start afresh"
        );
        ensure!(
            stored.parameters.len() == self.parameters.len(),
            "cannot resume from {path}: it is cut short"
        );
        *self = stored;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_of_each_version_opens_whole() {
        for version in [1, 2] {
            let samples = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples");
            let path = samples.join(format!("checkpoint-v{version}"));
            let mut optimiser = Optimiser::new(version, "a run".into(), vec![0.0; 2]);
            optimiser.resume(&path).unwrap();
            assert_eq!(
                [optimiser.parameters, optimiser.means, optimiser.squares],
                [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]
            );
            assert_eq!(optimiser.progress.steps, 7);
            assert_eq!(optimiser.progress.epochs[0].validation, [0.25, 1.5]);
        }
    }
}
