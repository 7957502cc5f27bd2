//! Weights files, and the ones built into the program.
//!
//! ```text
//! "AINTHUWT"  version: u16  rule: u8  networks: u8
//! the linear model                                       i16 each, as in layout.rs
//! version 1, if networks is not 0: the network's own linear model, then the rest of it
//! version 3: that many sides, 1 or 2, black's first      as in network/layout.rs
//!            and then each side's swing weights
//! CRC-32 of all the above: u32                           little-endian throughout
//! ```

use std::{
    borrow::Cow,
    fs::File,
    io::Read,
    path::Path,
    sync::{Arc, Mutex},
};

use anyhow::{Context, Result, bail, ensure};

use super::{
    LinearWeights, layout,
    network::{self, NetworkWeights, layout::SwingWeights},
};
use crate::{
    rules::{Colour, Rule},
    support::version::Versions,
};

const MAGIC: &[u8; 8] = b"AINTHUWT";
const VERSIONS: Versions = Versions(&[1, 3]);
const HEADER: usize = 12;
const LINEAR_END: usize = HEADER + 2 * layout::linear::LEN;
const CHECKSUM: usize = 4;
const V1_LEN: usize = layout::linear::LEN + layout::network::LEN;
const SIDE_LEN: usize = network::layout::ROWS * network::layout::WIDTH;
const SWING_LEN: usize = 2 * network::layout::SWING_INPUTS;

/// By rule and checksum.
type Unpacked = ((Rule, u32), Arc<NetworkWeights>);
static UNPACKED: Mutex<Vec<Unpacked>> = Mutex::new(Vec::new());

/// A network's numbers, by the version of the file that holds its kind.
#[derive(PartialEq, Eq)]
pub enum StoredNetwork {
    V1(Vec<i16>),
    V3(Vec<i16>),
}

/// A checked weights file. Each evaluator unpacks only its own part.
#[derive(Clone)]
pub struct Weights {
    bytes: Cow<'static, [u8]>,
}

impl Weights {
    /// The name of a rule's file in `weights/`.
    pub fn file_name(rule: Rule) -> &'static str {
        match rule {
            Rule::Freestyle => "freestyle.bin",
            Rule::Standard => "standard.bin",
            Rule::Renju => "renju.bin",
            Rule::Caro | Rule::CaroExact => "caro.bin",
        }
    }

    #[cfg(not(all(target_family = "wasm", feature = "web")))]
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

    pub fn new(rule: Rule, linear: &[i16], network: Option<StoredNetwork>) -> Self {
        let (version, count, numbers): (u16, _, _) = match network {
            None => (1, 0, Vec::new()),
            Some(StoredNetwork::V1(numbers)) => (1, 1, numbers),
            Some(StoredNetwork::V3(mut numbers)) => {
                let sides = numbers.len() / SIDE_LEN;
                // Zeros give the usual swing everywhere.
                numbers.resize(sides * (SIDE_LEN + SWING_LEN), 0);
                (3, sides as u8, numbers)
            }
        };
        Self::of_numbers(version, rule, count, &[linear, &numbers].concat())
    }

    /// The same weights, marked as being for another rule.
    pub fn for_rule(&self, rule: Rule) -> Self {
        self.with_linear(rule, &self.linear_numbers())
    }

    /// The same network, beside another linear model.
    pub fn with_linear(&self, rule: Rule, linear: &[i16]) -> Self {
        let rest = numbers(&self.bytes[LINEAR_END..self.bytes.len() - CHECKSUM]);
        Self::of_numbers(
            self.version(),
            rule,
            self.bytes[11],
            &[linear, &rest].concat(),
        )
    }

    /// The same weights, with these swings for the sides of their network.
    pub fn with_swings(&self, swings: &[SwingWeights]) -> Self {
        let mut numbers = numbers(&self.bytes[HEADER..self.network_end()]);
        numbers.extend(swings.as_flattened().as_flattened());
        Self::of_numbers(3, self.rule(), self.bytes[11], &numbers)
    }

    fn of_numbers(version: u16, rule: Rule, count: u8, numbers: &[i16]) -> Self {
        let mut bytes = [&MAGIC[..], &version.to_le_bytes(), &[rule.code(), count]].concat();
        for number in numbers {
            bytes.extend(number.to_le_bytes());
        }
        assert_eq!(bytes.len() + CHECKSUM, file_length(version, count));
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
                .take(file_length(3, 2) as u64 + 1)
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
        VERSIONS.check(version)?;
        ensure!(
            version == 1 || (1..=2).contains(&bytes[11]),
            "it is damaged: a network has one side or two"
        );
        let expected = file_length(version, bytes[11]);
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

    pub fn version(&self) -> u16 {
        u16::from_le_bytes([self.bytes[8], self.bytes[9]])
    }

    pub fn linear_numbers(&self) -> Vec<i16> {
        numbers(&self.bytes[HEADER..LINEAR_END])
    }

    pub fn linear(&self) -> LinearWeights {
        LinearWeights::new(&self.linear_numbers())
    }

    /// Nothing if the file has no network, or one of version 1.
    pub fn network(&self, rule: Rule) -> Option<NetworkWeights> {
        let [black, white] = Colour::BOTH.map(|colour| self.side(colour));
        let swings = Colour::BOTH.map(|mover| self.swings(mover));
        Some(NetworkWeights::new(rule, [black?, white?], swings))
    }

    /// As [`Weights::network`]. Unpacking takes milliseconds, so for the built-in weights it is
    /// done once in a process.
    pub fn shared_network(&self, rule: Rule) -> Option<Arc<NetworkWeights>> {
        if matches!(self.bytes, Cow::Owned(_)) {
            return self.network(rule).map(Arc::new);
        }
        let key = (rule, self.checksum());
        let mut unpacked = UNPACKED.lock().expect("built-in weights unpack");
        if let Some((_, network)) = unpacked.iter().find(|(known, _)| *known == key) {
            return Some(network.clone());
        }
        let network = Arc::new(self.network(rule)?);
        unpacked.push((key, network.clone()));
        Some(network)
    }

    pub fn stored_network(&self) -> Option<StoredNetwork> {
        let numbers = numbers(&self.bytes[LINEAR_END..self.network_end()]);
        self.has_network().then(|| match self.version() {
            1 => StoredNetwork::V1(numbers),
            _ => StoredNetwork::V3(numbers),
        })
    }

    /// How many sides the network has.
    pub fn sides(&self) -> usize {
        self.bytes[11].into()
    }

    /// The bytes of the side through which `colour` sees the board. Version 1 has no sides.
    pub fn side(&self, colour: Colour) -> Option<&[u8]> {
        (self.version() > 1).then(|| {
            let start = LINEAR_END + colour.index() % self.sides() * 2 * SIDE_LEN;
            &self.bytes[start..][..2 * SIDE_LEN]
        })
    }

    /// The swing weights for `mover`, which are zero in version 1.
    pub fn swings(&self, mover: Colour) -> SwingWeights {
        let stored = numbers(&self.bytes[self.network_end()..self.bytes.len() - CHECKSUM]);
        let sides: &[SwingWeights] = stored.as_chunks().0.as_chunks().0;
        let side = sides.get(mover.index()).or(sides.first());
        side.copied().unwrap_or([[0; _]; 2])
    }

    fn network_end(&self) -> usize {
        let swings = if self.version() == 1 {
            0
        } else {
            2 * SWING_LEN * self.sides()
        };
        self.bytes.len() - CHECKSUM - swings
    }
}

/// The browser board has no weights built in. It fetches those of a rule before its first search.
#[cfg(all(target_family = "wasm", feature = "web"))]
mod fetched {
    use std::{borrow::Cow, collections::BTreeMap, sync::Mutex};

    use super::{Rule, Weights};

    static FILES: Mutex<BTreeMap<&str, &[u8]>> = Mutex::new(BTreeMap::new());

    fn bytes(rule: Rule) -> Option<&'static [u8]> {
        let files = FILES.lock().expect("there is one thread");
        files.get(Weights::file_name(rule)).copied()
    }

    impl Weights {
        pub fn built_in(rule: Rule) -> Self {
            let bytes = Cow::Borrowed(bytes(rule).expect("they are fetched first"));
            Self { bytes }
        }

        pub fn is_fetched(rule: Rule) -> bool {
            bytes(rule).is_some()
        }

        pub fn keep_as_fetched(self) {
            let mut files = FILES.lock().expect("there is one thread");
            files.insert(Self::file_name(self.rule()), self.bytes.into_owned().leak());
        }
    }
}

fn numbers(bytes: &[u8]) -> Vec<i16> {
    let pairs = bytes.as_chunks().0.iter();
    pairs.map(|&pair| i16::from_le_bytes(pair)).collect()
}

fn file_length(version: u16, networks: u8) -> usize {
    let numbers = match version {
        1 => usize::from(networks != 0) * V1_LEN,
        _ => usize::from(networks) * (SIDE_LEN + SWING_LEN),
    };
    LINEAR_END + 2 * numbers + CHECKSUM
}
