//! The pages of a book's file, read with no trust in any byte. The store cannot do that, and it is
//! needed only where the store refuses the file. Numbers are little-endian.
//!
//! ```text
//! header   signature (9)  flags (1)  ...  at 64 and 192, two commits, each with a root at 8
//! branch   2  _  count - 1 (2)  _ (4)  a checksum (16) for each child  a link (8) for each
//! leaf     1  _  count (2)  each key's end (4)  each value's end (4)  the keys  the values
//! link     page (20 bits)  region (20)  _ (19)  order (5), for a page of 4096 << order bytes
//! ```
//!
//! A commit's root leads to a leaf that has each table by name: its length at 1, and its root at 10.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    path::Path,
};

use anyhow::Result;

const SIGNATURE: &[u8] = b"redb\x1A\n\xA9\r\n";
/// Enough of it to tell a book from other files.
pub const SIGNATURE_START: &[u8] = SIGNATURE.split_at(6).0;
const HEADER: usize = 320;
const FLAGS: usize = SIGNATURE.len();
const SECOND_COMMIT_IS_LATEST: u8 = 1;
const IS_OPEN: u8 = 2;
const PAGE: u64 = 4096;
const REGION: u64 = PAGE << 20;
/// Far more than a leaf with the largest entry takes.
const LARGEST_PAGE: u64 = 8 << 20;
const LEAF: u8 = 1;
const BRANCH: u8 = 2;

fn start_of(path: &Path, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Whether the file holds at most a header, without the signature that is written last.
pub fn is_unborn(path: &Path) -> io::Result<bool> {
    let bytes = start_of(path, LARGEST_PAGE)?;
    let is_blank = |bytes: &[u8]| bytes.iter().all(|&byte| byte == 0);
    let (header, rest) = bytes.split_at(HEADER.min(bytes.len()));
    let is_ours =
        is_blank(header) || is_blank(&header[..FLAGS.min(header.len())]) && has_page_size(header);
    Ok(is_ours && is_blank(rest) && (bytes.len() as u64) < LARGEST_PAGE)
}

pub fn was_left_open(path: &Path) -> io::Result<bool> {
    let header = start_of(path, HEADER as u64)?;
    Ok(
        header.starts_with(SIGNATURE)
            && header.get(FLAGS).is_some_and(|flags| flags & IS_OPEN != 0),
    )
}

/// Whether it is a book after all, whatever has become of its header.
pub fn resembles_book(path: &Path) -> io::Result<bool> {
    let header = start_of(path, HEADER as u64)?;
    Ok(header.starts_with(SIGNATURE_START) || has_page_size(&header))
}

fn has_page_size(header: &[u8]) -> bool {
    number::<8>(header, 12) == Some(PAGE)
}

fn number<const BYTES: usize>(bytes: &[u8], at: usize) -> Option<u64> {
    let field = bytes.get(at..)?.first_chunk::<BYTES>()?;
    Some(
        field
            .iter()
            .rev()
            .fold(0, |sum, &byte| sum << 8 | u64::from(byte)),
    )
}

/// Takes a key and its value.
pub type Visit<'a> = &'a mut dyn FnMut(&[u8], &[u8]) -> Result<()>;

#[derive(Clone, Copy)]
pub struct Table {
    pub length: u64,
    root: u64,
}

pub struct Pages {
    file: File,
    /// Where the pages start that a tree has led to.
    reached: HashSet<u64>,
}

impl Pages {
    pub fn open(path: &Path) -> io::Result<Self> {
        Ok(Self {
            file: File::open(path)?,
            reached: HashSet::new(),
        })
    }

    /// As many of the bytes as the file has.
    fn read(&mut self, start: u64, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if start < self.file.metadata()?.len() {
            self.file.seek(SeekFrom::Start(start))?;
            (&self.file)
                .take(length.min(LARGEST_PAGE))
                .read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }

    /// The tables of the latest commit that can be found, by name.
    pub fn tables(&mut self) -> Result<Vec<(Vec<u8>, Table)>> {
        let header = self.read(0, HEADER as u64)?;
        let is_second = header
            .get(FLAGS)
            .is_some_and(|flags| flags & SECOND_COMMIT_IS_LATEST != 0);
        let mut tables = Vec::new();
        if let Some(root) = number::<8>(&header, 72 + 128 * usize::from(is_second)) {
            self.walk(Table { length: 1, root }, &mut |name, value| {
                let table = number::<8>(value, 1).zip(number::<8>(value, 10));
                tables.extend(table.map(|(length, root)| (name.into(), Table { length, root })));
                Ok(())
            })?;
        }
        Ok(tables)
    }

    /// Visits what the table's tree leads to. A page that makes no sense is passed over.
    pub fn walk(&mut self, table: Table, visit: Visit) -> Result<()> {
        let mut links = Vec::from_iter((table.length > 0).then_some(table.root));
        while let Some(link) = links.pop() {
            let length = PAGE << (link >> 59);
            let start = PAGE + (link >> 20 & 0xF_FFFF) * REGION + (link & 0xF_FFFF) * length;
            if !self.reached.insert(start) {
                continue;
            }
            let page = self.read(start, length)?;
            if page.first() == Some(&BRANCH) {
                let count = number::<2>(&page, 2).map_or(0, |keys| keys as usize + 1);
                links.extend(
                    (0..count).map_while(|child| number::<8>(&page, 8 + 16 * count + 8 * child)),
                );
            } else {
                visit_leaf(&page, visit)?;
            }
        }
        Ok(())
    }

    /// Visits every leaf in the file, in use or not.
    pub fn scan(&mut self, visit: Visit) -> Result<()> {
        for start in (PAGE..self.file.metadata()?.len()).step_by(PAGE as usize) {
            let mut page = self.read(start, PAGE)?;
            let count = number::<2>(&page, 2).unwrap_or(0) as usize;
            let end = number::<4>(&page, 8 * count).filter(|_| page.first() == Some(&LEAF));
            if let Some(end) = end.filter(|&end| end > PAGE) {
                page = self.read(start, end)?;
            }
            visit_leaf(&page, visit)?;
        }
        Ok(())
    }
}

fn visit_leaf(page: &[u8], visit: Visit) -> Result<()> {
    let count = number::<2>(page, 2)
        .filter(|_| page.first() == Some(&LEAF))
        .unwrap_or(0) as usize;
    // The keys and then the values are one run of fields, each starting where the last one ends.
    let end = |field: usize| number::<4>(page, 4 + 4 * field).map(|end| end as usize);
    let field = |index: usize| {
        page.get(index.checked_sub(1).map_or(Some(4 + 8 * count), end)?..end(index)?)
    };
    for index in 0..count {
        if let (Some(key), Some(value)) = (field(index), field(count + index)) {
            visit(key, value)?;
        }
    }
    Ok(())
}
