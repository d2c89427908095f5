//! Finds two accesses to one place that nothing orders. Blocks must run one at a time.
//!
//! Time is counted in phases: each block starts one, and so does each barrier. Atomics order nothing in WGSL.

use rustc_hash::FxHashMap;
use trilerp_compiler::ir::Span;

/// Places are remembered in pages of so many, so that memory that is never touched costs nothing.
const PAGE: u64 = 256;

/// Who can reach some memory that may change.
#[derive(Clone, Copy, PartialEq)]
pub enum Sharing {
    Workgroup,
    Launch,
}

#[derive(Clone, Copy, Default)]
pub struct Access {
    /// Zero for no access at all.
    phase: u32,
    pub lane: u16,
    pub is_write: bool,
    pub span: Span,
}

/// The last write of a place, and enough reads to show a race with any later write: one from an earlier block,
/// or else two from different lanes in one phase.
#[derive(Clone, Copy, Default)]
struct History {
    write: Access,
    reads: [Access; 2],
}

#[derive(Default)]
pub struct Races {
    pages: FxHashMap<(u64, u32), Box<[History]>>,
    phase: u32,
    /// The first phase and the position of each block so far.
    blocks: Vec<(u32, [u32; 3])>,
}

impl Races {
    pub fn start_block(&mut self, block: [u32; 3]) {
        self.pass_barrier();
        self.blocks.push((self.phase, block));
    }

    pub fn pass_barrier(&mut self) {
        self.phase = self.phase.saturating_add(1);
    }

    pub fn block_of(&self, access: Access) -> [u32; 3] {
        self.blocks[self.blocks.partition_point(|&(first, _)| first <= access.phase) - 1].1
    }

    pub fn access(&self, lane: usize, is_write: bool, span: Span) -> Access {
        Access { phase: self.phase, lane: lane as u16, is_write, span }
    }

    /// Notes an access to the `bytes` at `address`, and gives an earlier one with which it races.
    pub fn record(&mut self, address: u64, bytes: u32, sharing: Sharing, now: Access) -> Option<Access> {
        let (place, first_phase) = (address / u64::from(bytes), self.blocks.last()?.0);
        let page = self
            .pages
            .entry((place / PAGE, bytes))
            .or_insert_with(|| vec![History::default(); PAGE as usize].into());
        let History { write, reads } = &mut page[(place % PAGE) as usize];
        let is_other_blocks =
            |access: Access| sharing == Sharing::Launch && (1..first_phase).contains(&access.phase);
        let races = |&access: &Access| {
            is_other_blocks(access) || access.phase == now.phase && access.lane != now.lane
        };
        if now.is_write {
            return [std::mem::replace(write, now), reads[0], reads[1]].into_iter().find(races);
        }
        reads[usize::from(races(&reads[0]))] = now;
        Some(*write).filter(races)
    }
}
