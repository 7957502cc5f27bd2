//! Proofs on the disk. Version 1 is plain JSON, and version 2 is gzipped.

use std::{
    io::{BufRead, BufReader, BufWriter, Read},
    path::Path,
};

use anyhow::Result;
use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};

use super::{FORMAT, Proof, ProofError};
use crate::support::text;

const MOST_PLAIN_BYTES: u64 = 256 << 20;
const MOST_PACKED_BYTES: u64 = 2 << 30;
/// The solver's proofs unpack to about ten times their size. A file that grows by far more is only
/// a way to take memory, unless it stays small.
const MOST_GROWTH: u64 = 100;
const ALWAYS_UNPACKED_BYTES: u64 = 16 << 20;
/// The name of the format is within so many bytes of a proof's start.
const START: u64 = 256;

impl Proof {
    /// Whether a file begins as a proof does.
    pub(crate) fn begins(mut source: impl BufRead) -> bool {
        let mut start = Vec::new();
        // A file that cannot be read so far is no proof, and whoever reads it will say why.
        let _ = if is_packed(&mut source) {
            MultiGzDecoder::new(source)
                .take(START)
                .read_to_end(&mut start)
        } else {
            source.take(START).read_to_end(&mut start)
        };
        let start = text::decode(&start);
        start.trim_start().starts_with('{') && start.contains(FORMAT)
    }

    /// The outer error is for a file that cannot be read, and the inner for one that is no proof.
    pub(crate) fn read(path: &Path) -> Result<Result<Self, ProofError>> {
        let mut source = BufReader::new(text::open(path, MOST_PACKED_BYTES)?);
        let most = if is_packed(&mut source) {
            MOST_PACKED_BYTES
        } else {
            MOST_PLAIN_BYTES
        };
        Ok(Self::from_bytes(&text::read_rest(path, source, most)?))
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Self, ProofError> {
        if !bytes.starts_with(&text::GZIP) {
            return Self::from_json(&text::decode(bytes));
        }
        let most = ALWAYS_UNPACKED_BYTES.max(MOST_GROWTH * bytes.len() as u64);
        let mut unpacked = MultiGzDecoder::new(bytes).take(most);
        let proof = serde_json::from_reader::<_, Self>(BufReader::new(&mut unpacked));
        if unpacked.limit() == 0 {
            let cause = format!("it unpacks to more than {MOST_GROWTH} times its size");
            return Err(ProofError::Malformed(cause));
        }
        proof.map_err(ProofError::not_ours).and_then(Self::known)
    }

    #[cfg(feature = "book")]
    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        crate::support::files::stream_atomically(path, |file| {
            if self.version == 1 {
                return self.write_json(BufWriter::new(file));
            }
            let mut packed = GzEncoder::new(file, Compression::default());
            self.write_json(BufWriter::new(&mut packed))?;
            packed.try_finish()
        })
    }
}

fn is_packed(source: &mut impl BufRead) -> bool {
    source
        .fill_buf()
        .is_ok_and(|it| it.starts_with(&text::GZIP))
}
