//! The buffers through which the stages talk.

use std::collections::BTreeMap;

use bytemuck::Pod;
use vello_encoding::{BumpAllocators, ConfigUniform};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Config,
    Scene,
    TagSums,
    TagSumsOfSums,
    TagSumPrefixes,
    TagPrefixes,
    PathBoxes,
    Bump,
    Lines,
    DrawSums,
    DrawPrefixes,
    InfoAndBins,
    Clips,
    ClipSums,
    OpenClips,
    ClipBoxes,
    DrawBoxes,
    BinHeaders,
    Paths,
    Tiles,
    Workgroups,
    Crossings,
    Commands,
    Segments,
    BlendSpill,
}

/// The buffers of one stage, on the host.
pub struct Memory(pub BTreeMap<Slot, Vec<u32>>);

impl Memory {
    pub fn words(&self, slot: Slot) -> &[u32] {
        &self.0[&slot]
    }

    pub fn items<T: Pod>(&self, slot: Slot) -> &[T] {
        bytemuck::cast_slice(self.words(slot))
    }

    pub fn config(&self) -> ConfigUniform {
        self.items(Slot::Config)[0]
    }

    /// How much of each buffer has been handed out.
    pub fn bump(&self) -> BumpAllocators {
        self.items(Slot::Bump)[0]
    }
}
