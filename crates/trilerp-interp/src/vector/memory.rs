//! All that the vector IR may reach.
//!
//! The scratch memory, the constants and the cancel flag have addresses that no allocation has, far from each other.
//! So an access that strays from one cannot land in another.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use trilerp_compiler::vector::{Unit, scratch};

use super::Checked;
use crate::{AddressSpace, Memory};

pub(super) const SCRATCH: u64 = 4 << 60;
const CONSTANTS: u64 = 5 << 60;
const CANCEL_FLAG: u64 = 6 << 60;

/// What fills the scratch memory that a kernel must write before it relies on it.
pub(super) const POISON: u8 = 0xa5;

pub(super) struct Memories<'a> {
    unit: &'a Unit,
    scratch: Vec<u8>,
    space: &'a AddressSpace,
    is_cancelled: &'a AtomicBool,
}

/// Where the bytes of an access lie.
enum Location<'a> {
    Scratch(Range<usize>),
    Constants(Range<usize>),
    CancelFlag,
    Allocation(&'a Memory, u64),
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte))
}

impl<'a> Memories<'a> {
    pub fn new(
        unit: &'a Unit,
        arguments: &[u8],
        space: &'a AddressSpace,
        is_cancelled: &'a AtomicBool,
    ) -> Self {
        let mut memories =
            Self { unit, scratch: vec![POISON; unit.scratch_bytes as usize], space, is_cancelled };
        memories.provide(scratch::ZEROS, &[0; scratch::VECTOR_BYTES as usize]);
        memories.provide(scratch::CANCELLED, &CANCEL_FLAG.to_le_bytes());
        memories.provide(scratch::CONSTANTS, &CONSTANTS.to_le_bytes());
        memories.provide(scratch::ARGUMENTS, arguments);
        memories
    }

    pub fn start_block(&mut self, position: [u32; 3]) {
        self.provide(scratch::BLOCK, position.map(u32::to_le_bytes).as_flattened());
    }

    fn provide(&mut self, place: u32, bytes: &[u8]) {
        self.scratch[place as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn locate(&self, address: u64, bytes: u32, is_written: bool) -> Checked<Location<'a>> {
        let within = |start: u64, len: usize| {
            let offset = address.checked_sub(start)? as usize;
            (offset.checked_add(bytes as usize)? <= len).then(|| offset..offset + bytes as usize)
        };
        let is_fixed = |place: usize| {
            (scratch::ZEROS..scratch::SINK).contains(&(place as u32)) || self.unit.is_read_only(place as u32)
        };
        let location = match within(SCRATCH, self.scratch.len()) {
            Some(range) if is_written && range.clone().any(is_fixed) => None,
            Some(range) => Some(Location::Scratch(range)),
            None if !is_written && within(CANCEL_FLAG, 1).is_some() => Some(Location::CancelFlag),
            None => match within(CONSTANTS, self.unit.constants.len()) {
                Some(range) => (!is_written).then_some(Location::Constants(range)),
                None => {
                    let holder = self.space.holder(address, bytes.into(), is_written);
                    holder.map(|memory| Location::Allocation(memory, address - memory.address()))
                }
            },
        };
        let verb = if is_written { "write" } else { "read" };
        location.ok_or_else(|| format!("touches {bytes} bytes at {address:#x}, which it may not {verb}"))
    }

    /// Checks that one piece of memory holds all of these bytes.
    pub fn check(&self, address: u64, bytes: u32, is_written: bool) -> Checked<()> {
        self.locate(address, bytes, is_written).map(drop)
    }

    pub fn load(&self, address: u64, bytes: u32) -> Checked<u64> {
        Ok(match self.locate(address, bytes, false)? {
            Location::Scratch(range) => little_endian(&self.scratch[range]),
            Location::Constants(range) => little_endian(&self.unit.constants[range]),
            Location::CancelFlag => self.is_cancelled.load(Ordering::Relaxed).into(),
            // What is not aligned goes byte by byte.
            Location::Allocation(memory, offset) => memory.load(offset, bytes).unwrap_or_else(|| {
                let each = (offset..offset + u64::from(bytes)).filter_map(|offset| memory.load(offset, 1));
                each.rfold(0, |bits, byte| bits << 8 | byte)
            }),
        })
    }

    pub fn store(&mut self, address: u64, bytes: u32, bits: u64) -> Checked<()> {
        let each = &bits.to_le_bytes()[..bytes as usize];
        match self.locate(address, bytes, true)? {
            Location::Scratch(range) => self.scratch[range].copy_from_slice(each),
            Location::Allocation(memory, offset) => memory.store(offset, bytes, bits).unwrap_or_else(|| {
                (offset..).zip(each).for_each(|(offset, &byte)| _ = memory.store(offset, 1, byte.into()));
            }),
            Location::Constants(_) | Location::CancelFlag => unreachable!("these are never written"),
        }
        Ok(())
    }

    /// Replaces a number that other threads share in one step, and gives the old one.
    pub fn update(&self, address: u64, bytes: u32, new: impl Fn(u64) -> u64) -> Checked<u64> {
        let old = match self.locate(address, bytes, true)? {
            Location::Allocation(memory, offset) => memory.update(offset, bytes, new),
            _ => None,
        };
        old.ok_or_else(|| format!("is at {address:#x}, which is misaligned or in no allocation"))
    }
}

#[cfg(test)]
mod tests {
    use trilerp_compiler::vector::{Features, MaskedAccess};

    use super::*;

    #[test]
    fn an_access_stays_in_one_piece_of_memory_and_writes_nothing_fixed() {
        let unit = Unit {
            functions: Vec::new(),
            lanes: 4,
            features: Features {
                masked_access: MaskedAccess::Absent,
                converts_all_integers: false,
                has_windows: false,
                shares_memory: false,
            },
            tables: Vec::new(),
            constants: vec![0; 16],
            argument_bytes: 16,
            scratch_bytes: scratch::ARGUMENTS + 64,
        };
        let allocation = Memory::zeroed(10).unwrap();
        let start = allocation.address();
        let space = AddressSpace { blocks: [(start, allocation)].into(), ..Default::default() };
        let is_cancelled = AtomicBool::new(false);
        let mut memories = Memories::new(&unit, &[0; 16], &space, &is_cancelled);

        for (start, len) in [(start, 10), (SCRATCH, unit.scratch_bytes.into()), (CONSTANTS, 16)] {
            assert!(memories.load(start, 4).is_ok() && memories.load(start + len - 4, 4).is_ok());
            assert!(memories.load(start - 1, 4).is_err() && memories.load(start + len - 3, 4).is_err());
        }
        for fixed in [SCRATCH, SCRATCH + u64::from(scratch::ARGUMENTS) - 1, CONSTANTS] {
            assert!(memories.store(fixed, 4, 1).is_err());
        }
        memories.store(start + 1, 4, 0x0403_0201).unwrap();
        assert_eq!(memories.load(start + 1, 8), Ok(0x0403_0201));
        assert_eq!(memories.load(start, 4), Ok(0x0302_0100));
    }
}
