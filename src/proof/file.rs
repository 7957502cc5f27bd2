//! Proofs on the disk. Version 1 is plain JSON, and version 2 is gzipped.

use std::{
    io::{BufRead, BufReader, BufWriter, Read},
    path::Path,
};

use anyhow::Result;
use flate2::{Compression, bufread::MultiGzDecoder, write::GzEncoder};

use super::{Proof, ProofError};
use crate::support::{files, text};

const MOST_PLAIN_BYTES: u64 = 256 << 20;
const MOST_PACKED_BYTES: u64 = 2 << 30;
/// The solver's proofs unpack to about ten times their size. A file that grows by far more is only
/// a way to take memory, unless it stays small.
const MOST_GROWTH: u64 = 100;
const ALWAYS_UNPACKED_BYTES: u64 = 16 << 20;

impl Proof {
    /// The outer error is for a file that cannot be read, and the inner for one that is no proof.
    pub(crate) fn read(path: &Path) -> Result<Result<Self, ProofError>> {
        let mut source = BufReader::new(text::open(path, MOST_PACKED_BYTES)?);
        if !source
            .fill_buf()
            .is_ok_and(|it| it.starts_with(&text::GZIP))
        {
            let bytes = text::read_rest(path, source, MOST_PLAIN_BYTES)?;
            return Ok(Self::from_json(&text::decode(&bytes)));
        }
        let packed = text::read_rest(path, source, MOST_PACKED_BYTES)?;
        let most = ALWAYS_UNPACKED_BYTES.max(MOST_GROWTH * packed.len() as u64);
        let mut unpacked = MultiGzDecoder::new(&packed[..]).take(most);
        let proof = serde_json::from_reader::<_, Self>(BufReader::new(&mut unpacked));
        anyhow::ensure!(
            unpacked.limit() > 0,
            "{} unpacks to more than {MOST_GROWTH} times its size",
            path.display()
        );
        Ok(proof.map_err(ProofError::not_ours).and_then(Self::known))
    }

    pub(crate) fn write(&self, path: &Path) -> Result<()> {
        files::stream_atomically(path, |file| {
            if self.version == 1 {
                return self.write_json(BufWriter::new(file));
            }
            let mut packed = GzEncoder::new(file, Compression::default());
            self.write_json(BufWriter::new(&mut packed))?;
            packed.try_finish()
        })
    }
}
