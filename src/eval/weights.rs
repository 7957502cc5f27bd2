//! Weights files, and the ones built into the program.
//!
//! ```text
//! "AINTHUWT"  version: u16  rule: u8  has a network: u8
//! the linear model                                       i16 each, as in layout.rs
//! if it has a network: its linear model, then the network
//! CRC-32 of all the above: u32                           little-endian throughout
//! ```

use std::{borrow::Cow, fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::{LinearWeights, NetworkWeights, layout};
use crate::rules::Rule;

const MAGIC: &[u8; 8] = b"AINTHUWT";
const VERSION: u16 = 1;
const HEADER: usize = 12;
const CHECKSUM: usize = 4;
/// A network's own linear model, and the rest of it.
const NETWORK_LEN: usize = layout::linear::LEN + layout::network::LEN;

/// A checked weights file. Each evaluator unpacks only its own part.
#[derive(Clone)]
pub struct Weights {
    bytes: Cow<'static, [u8]>,
}

impl Weights {
    pub fn built_in(rule: Rule) -> Self {
        let bytes: &[u8] = match rule {
            Rule::Freestyle => include_bytes!("../../weights/freestyle.bin"),
            Rule::Standard => include_bytes!("../../weights/standard.bin"),
            Rule::Renju => include_bytes!("../../weights/renju.bin"),
            Rule::Caro | Rule::CaroExact => include_bytes!("../../weights/caro.bin"),
        };
        Self {
            bytes: Cow::Borrowed(bytes),
        }
    }

    /// `network` is the network's own linear model followed by the rest of it.
    pub fn new(rule: Rule, linear: &[i16], network: Option<&[i16]>) -> Self {
        assert!(
            linear.len() == layout::linear::LEN
                && network.is_none_or(|network| network.len() == NETWORK_LEN)
        );
        let mut bytes = [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &[rule.code(), network.is_some().into()],
        ]
        .concat();
        bytes.extend(
            linear
                .iter()
                .chain(network.unwrap_or_default())
                .flat_map(|weight| weight.to_le_bytes()),
        );
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Self {
            bytes: Cow::Owned(bytes),
        }
    }

    pub fn untrained(rule: Rule) -> Self {
        Self::new(rule, LinearWeights::untrained(rule).flat(), None)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let read = || {
            // Opening a pipe or a terminal could block for ever.
            ensure!(path.metadata()?.is_file(), "it is not a file");
            let mut bytes = Vec::new();
            File::open(path)?
                .take(file_length(true) as u64 + 1)
                .read_to_end(&mut bytes)?;
            Self::from_bytes(bytes)
        };
        read().with_context(|| format!("cannot load the weights in {}", path.display()))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self> {
        ensure!(
            bytes.starts_with(MAGIC) && bytes.len() >= HEADER,
            "it is not an Ainthu weights file"
        );
        let version = u16::from_le_bytes([bytes[8], bytes[9]]);
        ensure!(
            version == VERSION,
            "its format is version {version}, and this program reads version {VERSION}"
        );
        let expected = file_length(bytes[11] != 0);
        if bytes.len() != expected {
            bail!(
                "it is {} than the {expected} bytes it should be",
                if bytes.len() < expected {
                    "shorter"
                } else {
                    "longer"
                }
            );
        }
        let (body, checksum) = bytes.split_at(expected - CHECKSUM);
        ensure!(
            checksum == crc32fast::hash(body).to_le_bytes(),
            "it is damaged: the checksum does not match"
        );
        ensure!(
            Rule::from_code(bytes[10]).is_some(),
            "it is for an unknown rule, {}",
            bytes[10]
        );
        Ok(Self {
            bytes: Cow::Owned(bytes),
        })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn checksum(&self) -> u32 {
        u32::from_le_bytes(*self.bytes.last_chunk().expect("the length was checked"))
    }

    /// The rule whose games the weights were learned from.
    pub fn rule(&self) -> Rule {
        Rule::from_code(self.bytes[10]).expect("the rule was checked")
    }

    /// Refuses weights learned under another rule. The two caros count as one.
    pub fn check_rule(&self, rule: Rule) -> Result<()> {
        let own = self.rule();
        ensure!(
            own == rule || own.is_caro() && rule.is_caro(),
            "the weights are for {own}, and the game is {rule}"
        );
        Ok(())
    }

    pub fn has_network(&self) -> bool {
        self.bytes[11] != 0
    }

    pub fn linear_numbers(&self) -> Vec<i16> {
        self.numbers(0, layout::linear::LEN)
    }

    pub fn network_numbers(&self) -> Option<Vec<i16>> {
        self.has_network()
            .then(|| self.numbers(layout::linear::LEN, NETWORK_LEN))
    }

    pub fn linear(&self) -> LinearWeights {
        LinearWeights::new(&self.linear_numbers())
    }

    pub fn network(&self, rule: Rule) -> Option<NetworkWeights> {
        let numbers = self.network_numbers()?;
        let (linear, network) = numbers.split_at(layout::linear::LEN);
        Some(NetworkWeights::new(rule, linear, network))
    }

    fn numbers(&self, start: usize, count: usize) -> Vec<i16> {
        self.bytes[HEADER + 2 * start..][..2 * count]
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair))
            .collect()
    }
}

fn file_length(has_network: bool) -> usize {
    HEADER + 2 * (layout::linear::LEN + if has_network { NETWORK_LEN } else { 0 }) + CHECKSUM
}
