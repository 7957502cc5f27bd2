//! Append-only logs: files that only grow, a record at a time, so that a job can resume from them.
//!
//! A record is written by one call, so a kill can tear only the last. Readers stop before a torn
//! record, and the next writer cuts it off. The first record is a header, by the caller's custom.

use std::{
    fs::File,
    io::{BufRead, BufReader, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use serde::de::IgnoredAny;

/// How records are set apart, and how a whole one is known.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Framing {
    /// A line of JSON. People read and edit these, so blank lines and byte-order marks are skipped.
    JsonLine,
    /// A line: the body's CRC-32 in hex, a space, and the body.
    CheckedLine,
    /// The body's length, the body, and its CRC-32. Both numbers are little-endian `u32`s.
    CheckedBlock,
}

/// A kind of log.
#[derive(Clone, Copy)]
pub struct LogFormat {
    pub framing: Framing,
    /// The most bytes of a record.
    pub longest: u64,
}

impl LogFormat {
    fn frame(self, body: &[u8]) -> Vec<u8> {
        let sum = crc32fast::hash(body);
        match self.framing {
            Framing::JsonLine => [body, b"\n"].concat(),
            Framing::CheckedLine => [format!("{sum:08x} ").as_bytes(), body, b"\n"].concat(),
            Framing::CheckedBlock => {
                [&(body.len() as u32).to_le_bytes(), body, &sum.to_le_bytes()].concat()
            }
        }
    }
}

/// Reads a log's records in order, up to the last whole one.
pub struct LogReader {
    input: BufReader<File>,
    format: LogFormat,
    /// The bytes that have been read as whole records.
    offset: u64,
    lines: usize,
    /// Whether the last record was a whole line but for its line end.
    lacks_line_end: bool,
}

impl LogReader {
    pub fn open(path: &Path, format: LogFormat) -> Result<Self> {
        let file = File::open(path).with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self::over(file, format))
    }

    fn over(file: File, format: LogFormat) -> Self {
        Self {
            input: BufReader::new(file),
            format,
            offset: 0,
            lines: 0,
            lacks_line_end: false,
        }
    }

    /// Where the next record begins.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Goes to an earlier value of [`LogReader::offset`].
    pub fn seek(&mut self, offset: u64) -> Result<()> {
        self.offset = self.input.seek(SeekFrom::Start(offset))?;
        Ok(())
    }

    /// The number of the line that was read last, from 1.
    pub fn line(&self) -> usize {
        self.lines
    }

    pub fn is_at_end(&mut self) -> Result<bool> {
        Ok(self.input.fill_buf()?.is_empty())
    }

    /// Up to `count` bytes that stand before the records.
    pub fn signature(&mut self, count: u64) -> Result<Vec<u8>> {
        let bytes = self.take(count)?;
        self.offset += bytes.len() as u64;
        Ok(bytes)
    }

    /// The next record's body, or nothing at the end of the file or at a torn record.
    pub fn record(&mut self) -> Result<Option<Vec<u8>>> {
        match self.format.framing {
            Framing::CheckedBlock => self.block(),
            Framing::JsonLine | Framing::CheckedLine => self.text_line(),
        }
    }

    fn block(&mut self) -> Result<Option<Vec<u8>>> {
        let Ok(length) = <[u8; 4]>::try_from(self.take(4)?) else {
            return Ok(None);
        };
        let length = u64::from(u32::from_le_bytes(length));
        let start = self.offset;
        ensure!(
            length <= self.format.longest,
            "it is damaged at byte {start}"
        );
        let mut body = self.take(length + 4)?;
        if (body.len() as u64) < length + 4 {
            return Ok(None);
        }
        let sum = body.split_off(length as usize);
        ensure!(
            sum == crc32fast::hash(&body).to_le_bytes(),
            "it is damaged at byte {start}"
        );
        self.offset += length + 8;
        Ok(Some(body))
    }

    fn text_line(&mut self) -> Result<Option<Vec<u8>>> {
        loop {
            let mut line = Vec::new();
            let mut input = self.input.by_ref().take(self.format.longest);
            let length = input.read_until(b'\n', &mut line)? as u64;
            if length == 0 {
                return Ok(None);
            }
            self.lines += 1;
            ensure!(length < self.format.longest, "it is too long");
            let is_ended = line.ends_with(b"\n");
            let text = line
                .strip_prefix("\u{FEFF}".as_bytes())
                .unwrap_or(&line)
                .trim_ascii();
            if text.is_empty() && is_ended {
                self.offset += length;
                continue;
            }
            let body = match self.format.framing {
                Framing::CheckedLine => checked_body(text),
                _ => json_body(text),
            };
            return match body {
                Ok(body) => {
                    self.offset += length;
                    self.lacks_line_end = !is_ended;
                    Ok(Some(body.to_vec()))
                }
                // A first line is cut off only if it began as ours do: else it is someone's file.
                Err(error) if !is_ended && (self.offset > 0 || is_unfinished_json(&error)) => {
                    Ok(None)
                }
                Err(error) => Err(error),
            };
        }
    }

    fn take(&mut self, count: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count as usize);
        self.input.by_ref().take(count).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

fn checked_body(line: &[u8]) -> Result<&[u8]> {
    let (sum, body) = line.split_at_checked(9).context("it has no checksum")?;
    let expected = format!("{:08x} ", crc32fast::hash(body));
    ensure!(sum == expected.as_bytes(), "its checksum is wrong");
    Ok(body)
}

fn json_body(line: &[u8]) -> Result<&[u8]> {
    serde_json::from_slice::<IgnoredAny>(line).context("it is not JSON in UTF-8")?;
    Ok(line)
}

fn is_unfinished_json(error: &anyhow::Error) -> bool {
    error.downcast_ref().is_some_and(serde_json::Error::is_eof)
}

/// Adds records to a log, and keeps a second run from doing the same.
pub struct LogWriter {
    /// It is closed after a write has failed, since a later record could refer to what was lost.
    file: Option<File>,
    path: PathBuf,
    format: LogFormat,
}

#[cfg(not(target_family = "wasm"))]
impl LogWriter {
    /// Opens or makes a log, and has `read` go through it. That returns what it found, or nothing
    /// if the log is to begin afresh. An error leaves the file as it was.
    pub fn resume<T>(
        path: &Path,
        format: LogFormat,
        read: impl FnOnce(&mut LogReader) -> Result<Option<T>>,
    ) -> Result<(Self, Option<T>)> {
        let mut file = super::files::open_exclusively(path)?;
        let mut reader = LogReader::over(file.try_clone()?, format);
        let found = read(&mut reader)?;
        let end = if found.is_some() { reader.offset } else { 0 };
        file.set_len(end)?;
        file.seek(SeekFrom::Start(end))?;
        let mut writer = Self {
            file: Some(file),
            path: path.into(),
            format,
        };
        if found.is_some() && reader.lacks_line_end {
            writer.write(b"\n")?;
        }
        Ok((writer, found))
    }

    /// Puts a new first record in place of the bytes before `end`, whole or not at all.
    pub fn replace_header(&mut self, end: u64, body: &[u8]) -> Result<()> {
        let mut file = self.file.take().with_context(|| self.cannot_write())?;
        let mut bytes = self.format.frame(body);
        file.seek(SeekFrom::Start(end))?;
        file.read_to_end(&mut bytes)?;
        // Windows cannot replace an open file. Elsewhere the lock is held until there is a new one.
        let _lock = Some(file).filter(|_| !cfg!(windows));
        super::files::write_atomically(&self.path, &bytes)?;
        let mut file = super::files::open_exclusively(&self.path)?;
        file.seek(SeekFrom::End(0))?;
        self.file = Some(file);
        Ok(())
    }
}

impl LogWriter {
    pub fn append(&mut self, body: &[u8]) -> Result<()> {
        self.append_after(&[], body)
    }

    /// Begins a log with some bytes that tell its format, and its first record.
    pub fn append_after(&mut self, signature: &[u8], body: &[u8]) -> Result<()> {
        self.write(&[signature, &self.format.frame(body)].concat())
    }

    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let mut file = self.file.take().with_context(|| self.cannot_write())?;
        file.write_all(bytes).with_context(|| self.cannot_write())?;
        self.file = Some(file);
        Ok(())
    }

    fn cannot_write(&self) -> String {
        format!("cannot write to {}", self.path.display())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BODIES: [&[u8]; 3] = [br#"{"a":1}"#, br#"{"b":[2]}"#, br#"{"c":"three"}"#];

    /// Resumes the log at `path`, and returns the records that it has.
    fn resumed(path: &Path, framing: Framing) -> Result<(LogWriter, Vec<Vec<u8>>)> {
        let format = LogFormat {
            framing,
            longest: 100,
        };
        let (writer, found) = LogWriter::resume(path, format, |reader| {
            std::iter::from_fn(|| reader.record().transpose())
                .collect::<Result<_>>()
                .map(Some)
        })?;
        Ok((writer, found.unwrap()))
    }

    #[test]
    fn a_log_cut_anywhere_past_its_header_resumes_to_the_same_bytes() {
        for framing in [
            Framing::JsonLine,
            Framing::CheckedLine,
            Framing::CheckedBlock,
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("log");
            let complete = || {
                let (mut writer, found) = resumed(&path, framing).unwrap();
                assert_eq!(found, BODIES[..found.len()]);
                BODIES[found.len()..]
                    .iter()
                    .for_each(|body| writer.append(body).unwrap());
                std::fs::read(&path).unwrap()
            };
            let whole = complete();
            for length in BODIES[0].len() + 9..whole.len() {
                std::fs::write(&path, &whole[..length]).unwrap();
                assert_eq!(complete(), whole, "cut at {length}");
            }
        }
    }

    #[test]
    fn a_file_that_is_no_log_is_refused_and_left_alone() {
        for framing in [
            Framing::JsonLine,
            Framing::CheckedLine,
            Framing::CheckedBlock,
        ] {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("notes");
            std::fs::write(&path, "my own notes").unwrap();
            assert!(resumed(&path, framing).is_err());
            assert_eq!(std::fs::read(&path).unwrap(), b"my own notes");
        }
    }
}
