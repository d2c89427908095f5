//! The container: segments of headers and compressed grids, or bare grids one after another.

use std::io::{self, Read, Seek, SeekFrom};

use super::GridInfo;
use super::layout::{self, FILE_HEADER_BYTES, METADATA_BYTES, TREE, TREE_BYTES, get};
use crate::buffer::host_zeros;
use crate::{Error, Result};

const MAX_GRID_BYTES: u64 = 1 << 32;
const MAX_NAME_BYTES: u32 = 1 << 16;
/// Neither codec shrinks anything more.
const MAX_RATIO: u64 = 1032;
const BLOSC_CHUNK: usize = 1 << 30;

/// Fills its second argument from its first, unless that is damaged.
type Unpack = fn(&[u8], &mut [u8]) -> bool;

/// One grid of a file.
pub struct Entry {
    pub info: GridInfo,
    codec: u16,
    start: u64,
    stored_bytes: u64,
    bytes: u64,
}

pub fn failed(error: io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => Error::invalid("it is cut short"),
        _ => Error::invalid(error.to_string()),
    }
}

fn read_at(file: &mut (impl Read + Seek), start: u64, length: usize) -> Result<Vec<u8>> {
    let mut bytes = host_zeros(length)?;
    file.seek(SeekFrom::Start(start)).and_then(|_| file.read_exact(&mut bytes)).map_err(failed)?;
    Ok(bytes)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into()
}

pub fn entries(file: &mut (impl Read + Seek)) -> Result<Vec<Entry>> {
    let (end, mut position, mut entries) = (file.seek(SeekFrom::End(0)).map_err(failed)?, 0, Vec::new());
    if end == 0 {
        return Err(Error::invalid("it is empty"));
    }
    while position < end {
        let (header, known) = (read_at(file, position, FILE_HEADER_BYTES + 4)?, entries.len());
        // The oldest magic serves both, but only a bare grid has its version here.
        let has_grids_version = get::<u32>(&header, 16) >> 21 == layout::MAJOR_VERSION;
        let has_files_version =
            get::<u32>(&header, 8) >> 21 == layout::MAJOR_VERSION && get::<u16>(&header, 14) <= 2;
        match &header[..8] {
            b"NanoVDB1" => entries.push(bare_grid(file, position)?),
            b"NanoVDB0" if has_grids_version && !has_files_version => {
                entries.push(bare_grid(file, position)?)
            }
            b"NanoVDB0" | b"NanoVDB2" => {
                layout::check_version(get(&header, 8))?;
                position += FILE_HEADER_BYTES as u64;
                for _ in 0..get::<u16>(&header, 12) {
                    entries.push(described_grid(file, &mut position, get(&header, 14))?);
                }
            }
            [b' ', b'B', b'D', b'V', ..] => {
                return Err(Error::unsupported(
                    "it is an OpenVDB file, and trilerp reads NanoVDB: convert it with \
                     `nanovdb_convert in.vdb out.nvdb`, which comes with OpenVDB",
                ));
            }
            _ if position == 0 => return Err(Error::invalid("it does not start as a NanoVDB file does")),
            _ => return Err(Error::invalid(format!("it is damaged: no grid starts at byte {position}"))),
        }
        for entry in &mut entries[known..] {
            (entry.start, position) = (position, position.saturating_add(entry.stored_bytes));
        }
    }
    match position == end {
        true => Ok(entries),
        false => Err(Error::invalid(format!("it is cut short: it has {end} bytes of {position}"))),
    }
}

fn described_grid(file: &mut (impl Read + Seek), position: &mut u64, codec: u16) -> Result<Entry> {
    let record = read_at(file, *position, METADATA_BYTES)?;
    let name_bytes: u32 = get(&record, 136);
    if name_bytes > MAX_NAME_BYTES {
        return Err(Error::invalid(format!("it is damaged: a grid's name claims {name_bytes} bytes")));
    }
    let info = GridInfo {
        name: text(&read_at(file, *position + METADATA_BYTES as u64, name_bytes as usize)?),
        value_type: layout::type_name(get(&record, 32)),
        is_level_set: get::<u32>(&record, 36) == layout::LEVEL_SET,
        active_voxels: get(&record, 24),
        bounds: layout::get_bounds(&record, 88),
        voxel_size: get(&record, 112),
    };
    *position += METADATA_BYTES as u64 + u64::from(name_bytes);
    Ok(Entry { info, codec, start: 0, bytes: get(&record, 0), stored_bytes: get(&record, 8) })
}

fn bare_grid(file: &mut (impl Read + Seek), start: u64) -> Result<Entry> {
    let record = read_at(file, start, TREE + TREE_BYTES)?;
    layout::check_version(get(&record, 16))?;
    let (bytes, root): (u64, u64) =
        (get(&record, 32), get::<u64>(&record, TREE + 24).saturating_add(TREE as u64));
    if root >= bytes || bytes > i64::MAX as u64 / 2 {
        return Err(Error::invalid("it is damaged: the root lies outside the grid"));
    }
    let info = GridInfo {
        name: text(&record[40..296]),
        value_type: layout::type_name(get(&record, layout::VALUE_TYPE)),
        is_level_set: get::<u32>(&record, 632) == layout::LEVEL_SET,
        active_voxels: get(&record, TREE + 56),
        bounds: layout::get_bounds(&read_at(file, start + root, 24)?, 0),
        voxel_size: get(&record, 608),
    };
    Ok(Entry { info, codec: 0, start, stored_bytes: bytes, bytes })
}

impl Entry {
    /// The grid's bytes, unpacked.
    pub fn payload(&self, file: &mut (impl Read + Seek)) -> Result<Vec<u8>> {
        let Self { codec, start, stored_bytes, bytes, .. } = *self;
        if bytes > stored_bytes.saturating_mul(if codec == 0 { 1 } else { MAX_RATIO }) {
            return Err(Error::invalid(format!("it is damaged: it claims {bytes} bytes in {stored_bytes}")));
        }
        if bytes.max(stored_bytes) > MAX_GRID_BYTES {
            return Err(Error::unsupported(format!(
                "it has {bytes} bytes, past the limit of 4 GiB: quantise it"
            )));
        }
        let stored = read_at(file, start, stored_bytes as usize)?;
        let (name, chunk, unpack): (_, _, Unpack) = match codec {
            0 => return Ok(stored),
            1 => ("ZIP", usize::MAX, unzip),
            2 => ("BLOSC", BLOSC_CHUNK, unblosc),
            _ => return Err(Error::unsupported(format!("its codec {codec} is not none, ZIP or BLOSC"))),
        };
        let (mut grid, mut rest) = (host_zeros(bytes as usize)?, &stored[..]);
        for part in grid.chunks_mut(chunk) {
            let packed = rest.split_first_chunk().and_then(|(length, after)| {
                after.split_at_checked(u64::from_le_bytes(*length).try_into().ok()?)
            });
            (_, rest) = packed
                .filter(|(packed, _)| unpack(packed, part))
                .ok_or_else(|| Error::invalid(format!("its {name} data is damaged")))?;
        }
        Ok(grid)
    }
}

/// Reading to the end has the checksum tested.
fn unzip(packed: &[u8], into: &mut [u8]) -> bool {
    let mut stream = flate2::bufread::ZlibDecoder::new(packed);
    stream.read_exact(into).is_ok() && matches!(stream.read(&mut [0]), Ok(0))
}

/// The decoder trusts a frame's own sizes.
fn unblosc(packed: &[u8], into: &mut [u8]) -> bool {
    let (bytes, stored_bytes, block) = blusc::blosc1_cbuffer_sizes(packed);
    (bytes, stored_bytes) == (into.len(), packed.len())
        && (1..=bytes).contains(&block)
        && blusc::blosc1_decompress(packed, into) as usize == bytes
}
