//! Where things lie in NanoVDB's format, version 32. All offsets count bytes, and all numbers are little-endian.

use bytemuck::Pod;

use super::Bounds;
use crate::{Error, Result};

pub const MAJOR_VERSION: u32 = 32;
pub const FILE_HEADER_BYTES: usize = 16;
pub const METADATA_BYTES: usize = 176;
/// A grid's own header ends here, and its tree's starts.
pub const TREE: usize = 672;
pub const TREE_BYTES: usize = 64;
/// The index-to-world matrix and translation, as `f64`.
pub const MATRIX: usize = 384;
pub const TRANSLATION: usize = 528;
pub const VALUE_TYPE: usize = 636;
pub const ROOT_TILE_BYTES: usize = 32;
pub const FLOAT: u32 = 1;
pub const VEC3F: u32 = 6;
pub const LEVEL_SET: u32 = 1;

/// A kind of inner node.
#[derive(Clone, Copy)]
pub struct Level {
    pub name: &'static str,
    /// It has `1 << bits` slots along each axis, and each spans `1 << slot_bits` voxels.
    pub bits: u32,
    pub slot_bits: u32,
    pub child_mask: usize,
    pub statistics: usize,
    pub table: usize,
}

pub const UPPER: Level =
    Level { name: "an upper node", bits: 5, slot_bits: 7, child_mask: 4128, statistics: 8224, table: 8256 };
pub const LOWER: Level =
    Level { name: "a lower node", bits: 4, slot_bits: 3, child_mask: 544, statistics: 1056, table: 1088 };

/// The sizes that depend on the number of channels.
#[derive(Clone, Copy)]
pub struct Sizes {
    pub channels: usize,
    pub root: usize,
    pub slot: usize,
    /// Where a leaf's values or codes start.
    pub leaf_values: usize,
}

impl Sizes {
    pub fn of(channels: usize) -> Self {
        match channels {
            1 => Self { channels, root: 64, slot: 8, leaf_values: 96 },
            _ => Self { channels, root: 96, slot: 16, leaf_values: 128 },
        }
    }

    pub fn node(self, level: Level) -> usize {
        level.table + (self.slot << (3 * level.bits))
    }

    pub fn plain_leaf(self) -> usize {
        self.leaf_values + 512 * 4 * self.channels
    }
}

/// A node's slots are numbered with z fastest.
pub fn slot_number([x, y, z]: [i32; 3], bits: u32) -> usize {
    let own = |index: i32| (index & ((1 << bits) - 1)) as usize;
    (own(x) << bits | own(y)) << bits | own(z)
}

/// Every cell of a node, with x fastest.
pub fn cells(bits: u32) -> impl Iterator<Item = [i32; 3]> {
    (0..1 << (3 * bits))
        .map(move |number: i32| [0, 1, 2].map(|axis| number >> (axis * bits) & ((1 << bits) - 1)))
}

pub fn type_name(code: u32) -> String {
    let names = "unknown float double int16 int32 int64 Vec3f Vec3d mask half uint32 bool RGBA8 Fp4 Fp8 Fp16 FpN \
                 Vec4f Vec4d index on-index";
    names.split(' ').nth(code as usize).map_or_else(|| format!("type {code}"), String::from)
}

pub fn check_version(version: u32) -> Result<()> {
    match version >> 21 {
        MAJOR_VERSION => Ok(()),
        major => Err(Error::unsupported(format!(
            "it is NanoVDB {major}.{}.{}, and trilerp reads version {MAJOR_VERSION}: convert it again",
            version >> 10 & 0x7ff,
            version & 0x3ff
        ))),
    }
}

/// A field of a record whose length has been checked.
pub fn get<T: Pod>(record: &[u8], offset: usize) -> T {
    bytemuck::pod_read_unaligned(&record[offset..][..size_of::<T>()])
}

pub fn set<T: Pod>(record: &mut [u8], offset: usize, value: T) {
    record[offset..][..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
}

pub fn get_bounds(record: &[u8], offset: usize) -> Bounds {
    let [first, last] = get(record, offset);
    Bounds { first, last }
}
