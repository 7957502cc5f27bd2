//! Adam with decoupled weight decay, and its checkpoints.
//!
//! ```text
//! "AINTHUCP"  version: u16  header length: u32  the header, as JSON
//! the parameters, then each one's two moments: f32      little-endian throughout
//! ```

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::tying::Tying;
use crate::support::files;

const MAGIC: &[u8; 10] = b"AINTHUCP\x01\x00";
const MOMENTUM: f32 = 0.9;
const MEMORY: f32 = 0.998;
/// Larger than is usual, so that a weight seen once in a long while does not take a full step.
const EPSILON: f32 = 3e-7;

/// The mean losses after one pass over the games, as value and policy.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Epoch {
    pub training: [f64; 2],
    pub validation: [f64; 2],
}

#[derive(Default, Serialize, Deserialize)]
pub struct Progress {
    /// Describes the run, so that no other resumes it.
    run: String,
    steps: i32,
    pub epochs: Vec<Epoch>,
}

pub struct Optimiser {
    pub progress: Progress,
    pub parameters: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
}

impl Optimiser {
    pub fn new(run: String, parameters: Vec<f32>) -> Self {
        let zeros = vec![0.0; parameters.len()];
        Self {
            progress: Progress {
                run,
                ..Progress::default()
            },
            parameters,
            means: zeros.clone(),
            squares: zeros,
        }
    }

    /// Takes one step down a gradient summed over `count` positions, and zeroes it.
    pub fn step(&mut self, tying: &Tying, gradient: &mut [f32], count: u64, rate: f32) {
        self.progress.steps += 1;
        let [mean_scale, square_scale] =
            [MOMENTUM, MEMORY].map(|beta| 1.0 / (1.0 - beta.powi(self.progress.steps)));
        let scale = 1.0 / count.max(1) as f32;
        for group in tying.groups() {
            let (rate, range) = (rate * group.manner.rate, || group.range.clone());
            let moments = self.means[range()]
                .iter_mut()
                .zip(&mut self.squares[range()]);
            for ((parameter, slope), (mean, square)) in self.parameters[range()]
                .iter_mut()
                .zip(&mut gradient[range()])
                .zip(moments)
            {
                // The tiny terms keep unused weights out of the denormal numbers, which are slow.
                let slope = std::mem::take(slope) * scale + 1e-15;
                *mean += (1.0 - MOMENTUM) * (slope - *mean);
                *square += (1.0 - MEMORY) * (slope * slope - *square);
                *parameter -= rate
                    * (*mean * mean_scale / ((*square * square_scale).sqrt() + EPSILON)
                        + group.manner.decay * *parameter);
            }
        }
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        let header = serde_json::to_vec(&self.progress)?;
        let mut bytes = [MAGIC, &(header.len() as u32).to_le_bytes()[..], &header].concat();
        bytes.extend(
            [&self.parameters, &self.means, &self.squares]
                .into_iter()
                .flatten()
                .flat_map(|x| x.to_le_bytes()),
        );
        files::write_atomically(path, &bytes)
    }

    /// Carries on from the checkpoint at `path`, if there is one.
    pub fn resume(&mut self, path: &Path) -> Result<()> {
        if !path.exists() {
            return Ok(());
        }
        let mut read = || {
            let bytes = std::fs::read(path)?;
            let (length, rest) = bytes
                .strip_prefix(MAGIC)
                .and_then(<[u8]>::split_first_chunk)
                .context("it is not a checkpoint")?;
            let (header, rest) = rest
                .split_at_checked(u32::from_le_bytes(*length) as usize)
                .context("it is cut short")?;
            let progress: Progress = serde_json::from_slice(header)?;
            ensure!(
                progress.run == self.progress.run,
                "it is from other games or settings: delete it to start afresh"
            );
            ensure!(rest.len() == 12 * self.parameters.len(), "it is cut short");
            let numbers = [&mut self.parameters, &mut self.means, &mut self.squares]
                .into_iter()
                .flatten();
            numbers
                .zip(rest.as_chunks().0)
                .for_each(|(number, &bytes)| *number = f32::from_le_bytes(bytes));
            self.progress = progress;
            Ok(())
        };
        read().with_context(|| format!("cannot resume from {}", path.display()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_version_1_checkpoint_opens_whole() {
        let mut optimiser = Optimiser::new("a run".into(), vec![0.0; 2]);
        optimiser
            .resume(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/checkpoint-v1").as_ref())
            .unwrap();
        assert_eq!(
            [optimiser.parameters, optimiser.means, optimiser.squares],
            [[1.0, 2.0], [3.0, 4.0], [5.0, 6.0]]
        );
        assert_eq!(
            (
                optimiser.progress.steps,
                optimiser.progress.epochs[0].validation
            ),
            (7, [0.25, 1.5])
        );
    }
}
