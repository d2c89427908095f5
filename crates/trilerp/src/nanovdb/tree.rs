//! The tree that kernels walk. `library/sparse.wgsl`, in the compiler, reads it.
//!
//! | Bytes | Content |
//! |---|---|
//! | 0 to 15 | The background |
//! | Then | The root: a hash table of x, y and z, each shifted right by 12, and a link |
//! | Then | Nodes of 32³ and 16³ links, leaves of 8³ voxels, and the values of tiles. x is fastest. |

use rustc_hash::FxHashMap;

use super::{Bounds, Region};
use crate::{Error, Result};

/// A byte offset. With its lowest bit set it leads to a node, and otherwise to a value.
pub type Link = u32;
const BACKGROUND: Link = 0;

pub struct Tree {
    pub words: Vec<u32>,
    pub channels: usize,
    pub is_quantized: bool,
    /// One less than the root's entries.
    pub root_mask: u32,
    pub regions: Vec<Region>,
}

pub struct Builder {
    pub tree: Tree,
    tiles: FxHashMap<[u32; 3], Link>,
}

impl Builder {
    pub fn new(background: [u32; 3], channels: usize, is_quantized: bool, root_tiles: usize) -> Self {
        let entries = (2 * root_tiles).max(16).next_power_of_two();
        let mut words = vec![0; 4 + 4 * entries];
        words[..3].copy_from_slice(&background);
        let tree = Tree { words, channels, is_quantized, root_mask: entries as u32 - 1, regions: Vec::new() };
        Self { tree, tiles: [(background, BACKGROUND)].into_iter().collect() }
    }

    fn append(&mut self, words: impl IntoIterator<Item = u32>) -> Result<Link> {
        let start = self.tree.words.len().next_multiple_of(4);
        self.tree.words.resize(start, 0);
        self.tree.words.extend(words);
        match self.tree.words.len() <= 1 << 30 {
            true => Ok(4 * start as u32),
            false => Err(Error::unsupported("its tree is past the limit of 4 GiB")),
        }
    }

    pub fn node(&mut self, links: Vec<Link>) -> Result<Link> {
        Ok(self.append(links)? | 1)
    }

    pub fn leaf(&mut self, region: Region, words: impl IntoIterator<Item = u32>) -> Result<Link> {
        self.tree.regions.push(region);
        Ok(self.append(words)? | 1)
    }

    pub fn tile(&mut self, bounds: Bounds, value: [u32; 3]) -> Result<Link> {
        let link = self.tiles.get(&value).copied().map_or_else(|| self.append(value), Ok)?;
        if link != BACKGROUND {
            self.tiles.insert(value, link);
            self.tree
                .regions
                .push(Region::of(bounds, value[..self.tree.channels].iter().copied().map(f32::from_bits)));
        }
        Ok(link)
    }

    /// The first link that is given for a key stands.
    pub fn add_to_root(&mut self, key: [u32; 3], link: Link) {
        let factors: [u32; 3] = [0x9e37_79b1, 0x85eb_ca72, 0xc2b2_ae34];
        let mut place =
            (0..3).fold(0u32, |sum, axis| sum.wrapping_add(key[axis].wrapping_mul(factors[axis])));
        loop {
            let entry = &mut self.tree.words[4 + 4 * (place & self.tree.root_mask) as usize..][..4];
            if entry[3] == BACKGROUND {
                return entry.copy_from_slice(&[key[0], key[1], key[2], link]);
            } else if entry[..3] == key {
                return;
            }
            place = place.wrapping_add(1);
        }
    }
}
