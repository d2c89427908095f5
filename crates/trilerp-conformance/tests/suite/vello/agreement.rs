//! When a stage's result on a device agrees with its result on the CPU, if that is not word for word.
//!
//! Where a stage allocates, the order of its atomics decides the places, so those are followed and not compared.
//! Where it computes floats, the device fuses multiply-adds and has another maths library.

use std::fmt::{Debug, Display};

use vello_encoding::{
    BinHeader, BumpAllocators, ConfigUniform, LineSoup, Path, PathSegment, SegmentCount, Tile,
};

use super::memory::Memory;
use super::memory::Slot::{self, *};

/// How far apart, in pixels, two versions of a point may be.
const POINT_TOLERANCE: f32 = 0.002;

/// The words of the commands with which each tile starts.
const FIRST_COMMAND_WORDS: u32 = 64;

#[track_caller]
pub fn assert_same<T: PartialEq + Debug>(what: impl Display, expected: &[T], actual: &[T]) {
    for (index, (expected, actual)) in expected.iter().zip(actual).enumerate() {
        assert_eq!(expected, actual, "{what}, at {index}");
    }
    assert_eq!(expected.len(), actual.len(), "{what}");
}

fn are_near(expected: &[f32], actual: &[f32]) -> bool {
    expected.iter().zip(actual).all(|(expected, actual)| (expected - actual).abs() <= POINT_TOLERANCE)
}

pub fn exact(_: &Memory, _: &Memory) -> &'static [Slot] {
    &[]
}

/// The same lines, in any order.
pub fn lines(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let used = |memory: &Memory| memory.items::<LineSoup>(Lines)[..memory.bump().lines as usize].to_vec();
    let mut unmatched = used(actual);
    assert!(!unmatched.is_empty());
    for line in used(expected) {
        let is_match = |other: &LineSoup| {
            line.path_ix == other.path_ix && are_near(&line.p0, &other.p0) && are_near(&line.p1, &other.p1)
        };
        let found = unmatched.iter().position(is_match);
        unmatched.remove(found.unwrap_or_else(|| panic!("the device has no line like {line:?}")));
    }
    assert!(unmatched.is_empty(), "only the device has {unmatched:?}");
    &[Lines]
}

/// Flags, which must be equal, and the coefficients of gradients, which may differ by a few roundings.
pub fn info(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    for (&expected, &actual) in expected.words(InfoAndBins).iter().zip(actual.words(InfoAndBins)) {
        let (ours, theirs) = (f32::from_bits(actual), f32::from_bits(expected));
        let is_close = ours == theirs || theirs.is_normal() && (ours / theirs - 1.0).abs() < 1e-6;
        assert!(expected == actual || is_close, "expected {theirs:e}, found {ours:e}");
    }
    &[InfoAndBins]
}

/// Each bin lists the same objects.
pub fn bins(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let lists = |memory: &Memory| {
        let (info, bins) = memory.words(InfoAndBins).split_at(memory.config().layout.bin_data_start as usize);
        let list = |bin: &BinHeader| bins[bin.chunk_offset as usize..][..bin.element_count as usize].to_vec();
        memory.items(BinHeaders).iter().map(list).chain([info.to_vec()]).collect::<Vec<_>>()
    };
    assert_same("the bins", &lists(expected), &lists(actual));
    &[InfoAndBins, BinHeaders]
}

/// Each path has the same box of tiles, and no tile belongs to two.
pub fn paths(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let boxes =
        |memory: &Memory| memory.items::<Path>(Paths).iter().map(|path| path.bbox).collect::<Vec<_>>();
    assert_same("the boxes of tiles", &boxes(expected), &boxes(actual));
    let tiles = |&Path { bbox: [x0, y0, x1, y1], tiles, .. }| tiles..tiles + (x1 - x0) * (y1 - y0);
    let mut owned: Vec<_> = actual.items::<Path>(Paths).iter().flat_map(tiles).collect();
    owned.sort_unstable();
    assert_same("the tiles of all paths", &Vec::from_iter(0..expected.bump().tile), &owned);
    &[Paths]
}

/// Each line crosses the same number of tiles, and the same places in tiles are taken, by whichever line.
pub fn crossings(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let sorted = |memory: &Memory, key: fn(&SegmentCount) -> (u32, u32)| {
        let used = &memory.items(Crossings)[..memory.bump().seg_counts as usize];
        let mut keys: Vec<_> = used.iter().map(key).collect();
        keys.sort_unstable();
        keys
    };
    let along_line = |crossing: &SegmentCount| (crossing.line_ix, crossing.counts & 0xffff);
    let in_tile = |crossing: &SegmentCount| (0, crossing.counts >> 16);
    assert_same("the crossings", &sorted(expected, along_line), &sorted(actual, along_line));
    assert_same("the places in tiles", &sorted(expected, in_tile), &sorted(actual, in_tile));
    &[Crossings]
}

/// Where the commands go that overflow a tile's first block.
pub fn first_spare_command(config: &ConfigUniform) -> u32 {
    config.width_in_tiles * config.height_in_tiles * FIRST_COMMAND_WORDS
}

/// Each tile has the same commands, and they fill the same paths.
pub fn commands(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let starts = (0..first_spare_command(&expected.config())).step_by(FIRST_COMMAND_WORDS as usize);
    let lists = |memory| starts.clone().map(|start| tile_commands(memory, start)).collect::<Vec<_>>();
    assert!(actual.bump().ptcl > 0, "no tile of the scene overflows its first block");
    assert_same("the commands of tiles", &lists(expected), &lists(actual));
    let totals = |BumpAllocators { failed, segments, blend, .. }| [failed, segments, blend];
    assert_eq!(totals(expected.bump()), totals(actual.bump()));
    &[Tiles, Bump, Commands]
}

/// A tile's commands, with jumps followed, and with the index of a path's tile for the place of its segments.
fn tile_commands(memory: &Memory, start: u32) -> Vec<u32> {
    let (words, tiles) = (memory.words(Commands), memory.items::<Tile>(Tiles));
    let (mut commands, mut at) = (Vec::new(), start as usize + 1);
    loop {
        const END: u32 = 0;
        const FILL: u32 = 1;
        const SOLID: u32 = 3;
        const COLOR: u32 = 5;
        const LINEAR: u32 = 6;
        const RADIAL: u32 = 7;
        const BEGIN_LAYER: u32 = 10;
        const END_LAYER: u32 = 11;
        const JUMP: u32 = 12;
        let length = match words[at..] {
            [END, ..] => return commands,
            [JUMP, to, ..] => {
                at = to as usize;
                continue;
            }
            [FILL, count, first_segment, backdrop, ..] => {
                let tile = tiles.iter().position(|tile| tile.segment_count_or_ix == !first_segment);
                commands.extend([FILL, count, tile.expect("no tile has these segments") as u32, backdrop]);
                at += 4;
                continue;
            }
            [SOLID | BEGIN_LAYER, ..] => 1,
            [COLOR, ..] => 2,
            [LINEAR | RADIAL | END_LAYER, ..] => 3,
            _ => panic!("the scene has no command {}", words[at]),
        };
        commands.extend(&words[at..at + length]);
        at += length;
    }
}

/// The same segments in the same places.
pub fn segments(expected: &Memory, actual: &Memory) -> &'static [Slot] {
    let numbers = |&PathSegment { point0: [x0, y0], point1: [x1, y1], y_edge, .. }| [x0, y0, x1, y1, y_edge];
    for (expected, actual) in expected.items(Segments).iter().zip(actual.items(Segments)) {
        let (expected, actual) = (numbers(expected), numbers(actual));
        assert!(are_near(&expected, &actual), "expected the segment {expected:?}, found {actual:?}");
    }
    &[Segments]
}
