//! From a grid's bytes to the tree that kernels walk. Every offset is checked as it is followed.

use super::layout::{
    self, LOWER, Level, ROOT_TILE_BYTES, Sizes, TREE, TREE_BYTES, UPPER, cells, get, slot_number,
};
use super::tree::{Builder, Link};
use super::{Bounds, Grid, GridInfo, Region};
use crate::ops::Affine;
use crate::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
enum Leaves {
    Plain,
    /// Codes of so many bits.
    Codes(usize),
    /// Each leaf says how many bits its codes have.
    VaryingCodes,
}

struct Source<'a> {
    bytes: &'a [u8],
    /// What no node has claimed. Nodes that share bytes could make a small file a huge tree.
    unclaimed: usize,
}

impl<'a> Source<'a> {
    /// The bytes `offset` on from `base`, and where they start.
    fn claim(&mut self, what: &str, base: usize, offset: i64, length: usize) -> Result<(usize, &'a [u8])> {
        let start = base.checked_add_signed(offset as isize);
        let found = start.and_then(|start| Some((start, self.bytes.get(start..)?.get(..length)?)));
        let found = found.ok_or_else(|| Error::invalid(format!("it is damaged: {what} lies outside it")))?;
        let overlap = || Error::invalid("it is damaged: its nodes overlap");
        self.unclaimed = self.unclaimed.checked_sub(length).ok_or_else(overlap)?;
        Ok(found)
    }
}

pub fn grid(bytes: &[u8], mut info: GridInfo) -> Result<Grid> {
    let mut source = Source { bytes, unclaimed: bytes.len() };
    let (_, header) = source.claim("its header", 0, 0, TREE + TREE_BYTES)?;
    if !header.starts_with(b"NanoVDB") {
        return Err(Error::invalid("it is damaged: it does not start as a grid does"));
    }
    layout::check_version(get(header, 16))?;
    info.value_type = layout::type_name(get(header, layout::VALUE_TYPE));
    let (channels, leaves) = match &*info.value_type {
        "float" => (1, Leaves::Plain),
        "Vec3f" => (3, Leaves::Plain),
        "Fp4" => (1, Leaves::Codes(4)),
        "Fp8" => (1, Leaves::Codes(8)),
        "Fp16" => (1, Leaves::Codes(16)),
        "FpN" => (1, Leaves::VaryingCodes),
        other => {
            return Err(Error::unsupported(format!(
                "its values are `{other}`, and trilerp reads float, Vec3f, Fp4, Fp8, Fp16 and FpN"
            )));
        }
    };
    let (matrix, shift): ([[f64; 3]; 3], [f64; 3]) =
        (get(header, layout::MATRIX), get(header, layout::TRANSLATION));
    let rows = Vec::from_iter(matrix.into_iter().zip(shift).flat_map(|([x, y, z], shift)| [x, y, z, shift]));
    let index_to_world = Affine::from_rows(3, &rows).map_err(|error| error.about("its map is damaged"))?;

    let sizes = Sizes::of(channels);
    let (start, root) = source.claim("the root", TREE, get(header, TREE + 24), sizes.root)?;
    info.bounds = layout::get_bounds(root, 0);
    let count = get::<u32>(root, 24) as usize;
    let (_, tiles) = source.claim("the root's table", start, sizes.root as i64, count * ROOT_TILE_BYTES)?;
    let builder = Builder::new(value(root, 28, channels), channels, leaves != Leaves::Plain, count);
    let mut walk = Walk { source, builder, sizes, leaves };
    for tile in tiles.chunks(ROOT_TILE_BYTES) {
        let key = [42, 21, 0].map(|shift| (get::<u64>(tile, 0) >> shift) as u32 & 0xf_ffff);
        let first = key.map(|key| (key << 12) as i32);
        let link = match get(tile, 8) {
            0 => walk.builder.tile(Bounds::cube(first, 1 << 12), value(tile, 20, channels))?,
            offset => walk.node(UPPER, start, offset, first)?,
        };
        walk.builder.add_to_root(key, link);
    }
    Ok(Grid { info, index_to_world, tree: walk.builder.tree })
}

fn value(record: &[u8], offset: usize, channels: usize) -> [u32; 3] {
    [0, 1, 2].map(|channel| if channel < channels { get(record, offset + 4 * channel) } else { 0 })
}

struct Walk<'a> {
    source: Source<'a>,
    builder: Builder,
    sizes: Sizes,
    leaves: Leaves,
}

impl Walk<'_> {
    fn node(&mut self, level: Level, parent: usize, offset: i64, first: [i32; 3]) -> Result<Link> {
        let (start, node) = self.source.claim(level.name, parent, offset, self.sizes.node(level))?;
        let link = |cell: [i32; 3]| {
            let number = slot_number(cell, level.bits);
            let first = [0, 1, 2].map(|axis| first[axis] + (cell[axis] << level.slot_bits));
            let slot = level.table + number * self.sizes.slot;
            if node[level.child_mask + number / 8] >> (number % 8) & 1 == 0 {
                self.builder
                    .tile(Bounds::cube(first, 1 << level.slot_bits), value(node, slot, self.sizes.channels))
            } else if level.bits == UPPER.bits {
                self.node(LOWER, start, get(node, slot), first)
            } else {
                self.leaf(start, get(node, slot), first)
            }
        };
        let links = cells(level.bits).map(link).collect::<Result<_>>()?;
        self.builder.node(links)
    }

    fn leaf(&mut self, parent: usize, offset: i64, first: [i32; 3]) -> Result<Link> {
        let Sizes { channels, leaf_values, .. } = self.sizes;
        let (start, head) = self.source.claim("a leaf", parent, offset, leaf_values)?;
        let bits = match self.leaves {
            Leaves::Plain => 32 * channels,
            Leaves::Codes(bits) => bits,
            Leaves::VaryingCodes => match 1 << (head[15] >> 5) {
                bits @ ..=16 => bits,
                bits => {
                    return Err(Error::invalid(format!("it is damaged: a leaf has codes of {bits} bits")));
                }
            },
        };
        let (_, values) = self.source.claim("a leaf", start, leaf_values as i64, 64 * bits)?;
        let (bounds, numbers) = (Bounds::cube(first, 8), cells(3).map(|cell| slot_number(cell, 3)));
        if self.leaves == Leaves::Plain {
            let words =
                |number| (0..channels).map(move |channel| get(values, 4 * (number * channels + channel)));
            let region = Region::of(bounds, values.as_chunks().0.iter().copied().map(f32::from_le_bytes));
            return self.builder.leaf(region, numbers.flat_map(words));
        }
        let mut codes = vec![0; 16 * bits];
        for (to, from) in numbers.enumerate().map(|(place, number)| (place * bits, number * bits)) {
            codes[to / 32] |=
                (get::<u32>(values, from / 32 * 4) >> (from % 32) & ((1 << bits) - 1)) << (to % 32);
        }
        let ends = [0, (1 << bits) - 1].map(|code| code as f32 * get::<f32>(head, 84) + get::<f32>(head, 80));
        self.builder.leaf(
            Region::of(bounds, ends),
            [get(head, 80), get(head, 84), bits as u32, 0].into_iter().chain(codes),
        )
    }
}
