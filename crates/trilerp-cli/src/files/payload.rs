//! What NRRD and MetaImage share: a header of lines, and numbers that follow it or lie in another file.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result, ensure};
use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::{Array, DataType, Layout, MAX_DEFLATE_RATIO, open_file};

const MAX_HEADER_BYTES: u64 = 16 << 20;

/// A header's fields, by their names in lower case and with no spaces.
#[derive(Default)]
pub(super) struct Fields(Vec<(String, String)>);

impl Fields {
    /// Reads lines up to and with the one that `is_last`, or to the end of the file.
    pub fn read(file: &mut BufReader<File>, separator: char, is_last: impl Fn(&str) -> bool) -> Result<Self> {
        let (mut fields, mut header) = (Vec::new(), file.take(MAX_HEADER_BYTES));
        for line in header.by_ref().split(b'\n') {
            let line = String::from_utf8_lossy(&line?).trim_start_matches('\u{feff}').trim().to_owned();
            ensure!(
                !line.contains('\r'),
                "its header's lines end in carriage returns alone, not in line feeds"
            );
            let field = line.split_once(separator).filter(|_| !line.starts_with('#'));
            fields.extend(
                field.map(|(name, value)| (name.to_lowercase().replace(' ', ""), value.trim().to_owned())),
            );
            if is_last(&line) {
                break;
            }
        }
        ensure!(header.limit() > 0, "its header has no end");
        Ok(Self(fields))
    }

    /// The first of these that it has.
    pub fn get(&self, names: &[&str]) -> Option<&str> {
        let is_named =
            |name: &&str| self.0.iter().find(|(own, _)| *own == name.to_lowercase().replace(' ', ""));
        names.iter().find_map(is_named).map(|(_, value)| value.as_str())
    }

    pub fn values(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(_, value)| value.as_str())
    }

    pub fn required(&self, name: &str) -> Result<&str> {
        self.get(&[name]).with_context(|| format!("its header lacks `{name}`"))
    }

    /// There must be `count` of them, if the field is there.
    pub fn numbers<T: FromStr>(&self, names: &[&str], count: usize) -> Result<Option<Vec<T>>> {
        let parse = |text| numbers_in(text).filter(|numbers: &Vec<T>| numbers.len() == count);
        let parsed = self
            .get(names)
            .map(|text| parse(text).with_context(|| format!("its `{}` is not {count} numbers", names[0])));
        parsed.transpose()
    }

    /// The sides of its axes, the fastest first.
    pub fn sizes(&self, [rank, sizes]: [&str; 2]) -> Result<Vec<usize>> {
        let count = self.required(rank)?.parse().ok().filter(|rank| (1..=16).contains(rank));
        let count = count.with_context(|| format!("its `{rank}` is not 1 to 16"))?;
        self.numbers(&[sizes], count)?.with_context(|| format!("its header lacks `{sizes}`"))
    }
}

pub(super) fn numbers_in<T: FromStr>(text: &str) -> Option<Vec<T>> {
    let words = text.split(|letter: char| letter.is_whitespace() || "(,)".contains(letter));
    words.filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

pub(super) fn listed(numbers: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    Vec::from_iter(numbers.into_iter().map(|number| number.to_string())).join(separator)
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Coding {
    Raw,
    Gzip,
    Zlib,
    Text,
}

pub(super) struct Payload<'a> {
    /// Its file, if that is not the header's.
    pub detached: Option<&'a str>,
    pub coding: Coding,
    pub is_big_endian: bool,
    pub skipped_lines: u64,
    /// With -1, the numbers end the file.
    pub skipped_bytes: i64,
}

impl Payload<'_> {
    /// `header` has been read up to its end.
    pub fn read(&self, layout: Layout, header: BufReader<File>, path: &Path) -> Result<Array> {
        let Some(name) = self.detached else { return self.read_from(layout, header) };
        let is_several = name.starts_with("LIST") || name.contains('%') && name.split(' ').count() > 3;
        ensure!(
            !is_several,
            "its numbers lie in several files, which trilerp does not read: save them as one"
        );
        let path = path.with_file_name(name);
        open_file(&path)
            .and_then(|(file, _)| self.read_from(layout, file))
            .with_context(|| format!("its data file {}", path.display()))
    }

    fn read_from(&self, layout: Layout, mut file: BufReader<File>) -> Result<Array> {
        let length = file.get_ref().metadata()?.len();
        for _ in 0..self.skipped_lines {
            ensure!(file.skip_until(b'\n')? > 0, "it is cut short in the lines that its header skips");
        }
        if self.skipped_bytes < 0 {
            ensure!(self.coding == Coding::Raw, "only raw numbers can be found from the end of their file");
            let start = length.saturating_sub(layout.bytes() as u64).max(file.stream_position()?);
            file.seek(SeekFrom::Start(start))?;
        }
        let skip = |stream: &mut dyn Read| {
            io::copy(&mut stream.take(self.skipped_bytes.max(0) as u64), &mut io::sink())
        };
        // MetaImage skips stored bytes, and NRRD decoded ones.
        let (mut stream, ratio): (Box<dyn Read>, _) = match self.coding {
            Coding::Gzip => (Box::new(MultiGzDecoder::new(file)), MAX_DEFLATE_RATIO),
            Coding::Zlib => (skip(&mut file).map(|_| Box::new(ZlibDecoder::new(file)))?, MAX_DEFLATE_RATIO),
            _ => (Box::new(file), 1),
        };
        if self.coding != Coding::Zlib {
            skip(&mut stream)?;
        }
        if self.coding == Coding::Text {
            return parse_text(layout, &io::read_to_string(stream)?);
        }
        let is_swapped = self.is_big_endian != cfg!(target_endian = "big");
        let array = Array::read(layout, &mut stream, length.saturating_mul(ratio), is_swapped)?;
        if ratio > 1 {
            // The checksum is tested only at the end of the stream.
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(array)
    }
}

fn parse_text(layout: Layout, text: &str) -> Result<Array> {
    let mut array = Array::claimed(layout, text.len() as u64, 8)?;
    let mut words =
        text.split(|letter: char| letter.is_whitespace() || letter == ',').filter(|word| !word.is_empty());
    let ty = array.layout.ty;
    for place in array.bytes.chunks_exact_mut(ty.bytes()) {
        let word = words.next().context("it is cut short: it has fewer numbers than its header claims")?;
        store(word, ty, place).with_context(|| format!("`{word:.40}` is no {ty}"))?;
    }
    Ok(array)
}

fn store(word: &str, ty: DataType, place: &mut [u8]) -> Option<()> {
    macro_rules! parsed {
        ($($name:ident $ty:ty),*) => {
            match ty {
                $(DataType::$name => place.copy_from_slice(&word.parse::<$ty>().ok()?.to_ne_bytes()),)*
                _ => return None,
            }
        };
    }
    parsed!(U8 u8, I8 i8, U16 u16, I16 i16, U32 u32, I32 i32, U64 u64, I64 i64, F32 f32, F64 f64);
    Some(())
}
