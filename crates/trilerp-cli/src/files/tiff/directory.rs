//! A TIFF's directories, and the values of their tags.
//!
//! The `tiff` crate refuses to open a file whose first page it cannot decode itself, so it only writes here.

use std::collections::HashSet;
use std::io::{self, Read, Seek, SeekFrom};

use anyhow::{Context, Result, bail, ensure};
use tiff::tags::Tag;

const DAMAGED: &str = "its TIFF structure is damaged or cut short";
const RATIONAL: u16 = 5;

#[derive(Clone, Copy)]
struct Entry {
    tag: u16,
    kind: u16,
    count: u64,
    /// The values if they fit, and else their offset.
    field: [u8; 8],
}

impl Entry {
    fn value_bytes(self) -> u64 {
        match self.kind {
            3 | 8 => 2,
            4 | 9 | 11 | 13 => 4,
            RATIONAL | 10 | 12 | 16..=18 => 8,
            _ => 1,
        }
    }
}

pub(super) struct Directory(Vec<Entry>);

impl Directory {
    fn find(&self, tag: Tag) -> Option<Entry> {
        self.0.iter().copied().find(|entry| entry.tag == tag.to_u16())
    }

    pub fn has(&self, tag: Tag) -> bool {
        self.find(tag).is_some()
    }
}

pub(super) struct Tiff<R> {
    file: R,
    pub length: u64,
    pub is_big_endian: bool,
    /// Of an offset: 8 in a BigTIFF, and else 4.
    offset_bytes: usize,
}

impl<R: Read + Seek> Tiff<R> {
    pub fn open(file: R, length: u64) -> Result<(Self, Vec<Directory>)> {
        let mut tiff = Self { file, length, is_big_endian: false, offset_bytes: 4 };
        (tiff.is_big_endian, tiff.offset_bytes) = match &tiff.bytes_at(0, 4).context(DAMAGED)?[..] {
            b"II*\0" => (false, 4),
            b"MM\0*" => (true, 4),
            b"II+\0" => (false, 8),
            b"MM\0+" => (true, 8),
            _ => bail!("it does not start as a TIFF does"),
        };
        let directories = tiff.directories().context(DAMAGED)?;
        ensure!(!directories.is_empty(), "it has no page");
        Ok((tiff, directories))
    }

    fn directories(&mut self) -> Result<Vec<Directory>> {
        let (wide, count_bytes) = (self.offset_bytes, if self.offset_bytes == 8 { 8 } else { 2 });
        let (mut directories, mut seen, mut total) = (Vec::new(), HashSet::new(), 0u64);
        let mut next = self.number_at(wide as u64, wide)?;
        while next != 0 && seen.insert(next) {
            let table_bytes = self.number_at(next, count_bytes)?.saturating_mul(4 + 2 * wide as u64);
            let table = self.bytes_at(next + count_bytes as u64, table_bytes)?;
            total += table_bytes;
            ensure!(total <= self.length, "its directories overlap");
            let entry = |bytes: &[u8]| Entry {
                tag: self.number(&bytes[..2]) as u16,
                kind: self.number(&bytes[2..4]) as u16,
                count: self.number(&bytes[4..][..wide]),
                field: std::array::from_fn(|at| bytes.get(4 + wide + at).copied().unwrap_or(0)),
            };
            directories.push(Directory(table.chunks(4 + 2 * wide).map(entry).collect()));
            next = self.number_at(next + count_bytes as u64 + table_bytes, wide)?;
        }
        Ok(directories)
    }

    /// An unsigned one, in the file's byte order.
    pub fn number(&self, bytes: &[u8]) -> u64 {
        let append = |number: u64, &byte: &u8| number << 8 | u64::from(byte);
        if self.is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rev().fold(0, append) }
    }

    fn number_at(&mut self, offset: u64, bytes: usize) -> io::Result<u64> {
        self.bytes_at(offset, bytes as u64).map(|bytes| self.number(&bytes))
    }

    pub fn read_at(&mut self, offset: u64, place: &mut [u8]) -> io::Result<()> {
        self.file.seek(SeekFrom::Start(offset.min(self.length)))?;
        self.file.read_exact(place)
    }

    pub fn bytes_at(&mut self, offset: u64, count: u64) -> io::Result<Vec<u8>> {
        if offset.saturating_add(count) > self.length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        let mut bytes = vec![0; count as usize];
        self.read_at(offset, &mut bytes).map(|()| bytes)
    }

    /// Those of its first values, up to `most` of them.
    fn bytes_of(&mut self, entry: Entry, most: u64) -> Result<Vec<u8>> {
        let wanted = entry.count.min(most).saturating_mul(entry.value_bytes());
        match entry.count.saturating_mul(entry.value_bytes()) <= self.offset_bytes as u64 {
            true => Ok(entry.field[..wanted as usize].into()),
            false => {
                self.bytes_at(self.number(&entry.field[..self.offset_bytes]), wanted).with_context(|| {
                    format!("it is cut short in its tag {:?}", Tag::from_u16_exhaustive(entry.tag))
                })
            }
        }
    }

    pub fn bytes(&mut self, directory: &Directory, tag: Tag) -> Result<Option<Vec<u8>>> {
        directory.find(tag).map(|entry| self.bytes_of(entry, u64::MAX)).transpose()
    }

    /// Up to `most` of them. There are none if the tag is missing.
    pub fn numbers(&mut self, directory: &Directory, tag: Tag, most: usize) -> Result<Vec<u64>> {
        let Some(entry) = directory.find(tag) else { return Ok(Vec::new()) };
        let bytes = self.bytes_of(entry, most as u64)?;
        Ok(bytes.chunks(entry.value_bytes() as usize).map(|bytes| self.number(bytes)).collect())
    }

    pub fn number_or(&mut self, directory: &Directory, tag: Tag, default: u64) -> Result<u64> {
        Ok(self.numbers(directory, tag, 1)?.first().copied().unwrap_or(default))
    }

    pub fn rational(&mut self, directory: &Directory, tag: Tag) -> Result<Option<f64>> {
        let Some(entry) = directory.find(tag).filter(|entry| entry.kind == RATIONAL && entry.count > 0)
        else {
            return Ok(None);
        };
        let bytes = self.bytes_of(entry, 1)?;
        Ok(Some(self.number(&bytes[..4]) as f64 / self.number(&bytes[4..]) as f64))
    }
}
