//! The proof that a person is defending against. It may be large, so it is sent and verified once.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use anyhow::{Context, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde::Serialize;

use crate::{proof::Proof, rules::Point, support::stop::Stop};

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Defended {
    /// If not, there is nothing else, and the proof must be sent.
    is_held: bool,
    /// Both sides' moves from the proof's position.
    line: Vec<Point>,
    /// The replies that hold out longer than the rest.
    defences: Vec<Point>,
}

/// A verified proof, under the page's name for it.
#[derive(Default)]
pub struct HeldProof(Option<(String, Proof)>);

impl HeldProof {
    pub fn hold(&mut self, name: String, verified: Proof) {
        self.0 = Some((name, verified));
    }

    /// `progress` hears each further hundredth.
    pub fn load(
        &mut self,
        name: String,
        base64: &str,
        stop: &Stop,
        progress: &(dyn Fn(f32) + Sync),
    ) -> Result<()> {
        self.0 = None;
        let proof = Proof::from_bytes(&BASE64_STANDARD.decode(base64)?)?;
        let told = AtomicU32::new(0);
        let checked = proof.check(stop, &|checked| {
            let hundredths = (100.0 * checked.share) as u32;
            if told.fetch_max(hundredths, Relaxed) < hundredths {
                progress(checked.share);
            }
        });
        checked.context("the proof is not valid")?;
        self.hold(name, proof);
        Ok(())
    }

    pub fn answer(&self, name: &str, tries: &[Point]) -> Result<Defended> {
        let Some((_, proof)) = self.0.as_ref().filter(|held| held.0 == name) else {
            return Ok(Defended::default());
        };
        let attack = proof.attack(tries)?;
        Ok(Defended {
            is_held: true,
            line: attack.line,
            defences: attack.defences,
        })
    }
}
