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
const MOST_UNPACKED_BYTES: u64 = 8 << 30;

impl Proof {
    /// The outer error is for a file that cannot be read, and the inner for one that is no proof.
    pub(crate) fn read(path: &Path) -> Result<Result<Self, ProofError>> {
        let mut source = BufReader::new(text::open(path, MOST_UNPACKED_BYTES)?);
        if !source
            .fill_buf()
            .is_ok_and(|it| it.starts_with(&text::GZIP))
        {
            let bytes = text::read_rest(path, source, MOST_PLAIN_BYTES)?;
            return Ok(Self::from_json(&text::decode(&bytes)));
        }
        let mut unpacked = MultiGzDecoder::new(source).take(MOST_UNPACKED_BYTES);
        let proof = serde_json::from_reader::<_, Self>(BufReader::new(&mut unpacked));
        anyhow::ensure!(
            unpacked.limit() > 0,
            "{} unpacks to more than {} GB",
            path.display(),
            MOST_UNPACKED_BYTES >> 30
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
