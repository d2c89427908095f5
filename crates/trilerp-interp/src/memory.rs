//! The memory that kernels reach.
//!
//! Kernels touch it through relaxed atomics, so a data race in a kernel is never undefined behaviour here.
//! A launch accesses each byte that it writes at one width only, since a WGSL location has one type and
//! overlapping bindings are refused.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use rustc_hash::FxHashMap;

use crate::TextureObject;

/// A block of bytes.
pub struct Memory(Box<[AtomicU64]>);

/// Runs `$body` with `$cell` as the atomic of `$bytes` bytes at `$offset`. `None` if that is outside or unaligned.
macro_rules! with_cell {
    ($memory:expr, $offset:expr, $bytes:expr, |$cell:ident| $body:expr) => {
        match $bytes {
            1 => $memory.cells::<AtomicU8>($offset).map(|$cell| $body),
            2 => $memory.cells::<AtomicU16>($offset).map(|$cell| $body),
            4 => $memory.cells::<AtomicU32>($offset).map(|$cell| $body),
            _ => $memory.cells::<AtomicU64>($offset).map(|$cell| $body),
        }
    };
}

/// An atomic integer of at most eight bytes.
trait Cell {}
impl Cell for AtomicU8 {}
impl Cell for AtomicU16 {}
impl Cell for AtomicU32 {}
impl Cell for AtomicU64 {}

#[allow(clippy::useless_conversion, clippy::unnecessary_cast)]
impl Memory {
    /// Zeros, or `None` if the system has no room. Pages that are never touched cost nothing.
    pub fn zeroed(bytes: usize) -> Option<Self> {
        bytemuck::allocation::try_zeroed_slice_box(bytes.div_ceil(8)).ok().map(Self)
    }

    pub(crate) fn holding(bytes: &[u8]) -> Option<Self> {
        let mut memory = Self::zeroed(bytes.len())?;
        memory.bytes_mut()[..bytes.len()].copy_from_slice(bytes);
        Some(memory)
    }

    /// Its bytes, for the host.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the borrow is exclusive, and an atomic has the layout of its integer.
        unsafe { std::slice::from_raw_parts_mut(self.0.as_mut_ptr().cast(), 8 * self.0.len()) }
    }

    #[inline(always)]
    fn cells<T: Cell>(&self, offset: u64) -> Option<&T> {
        let size = size_of::<T>();
        // SAFETY: narrower atomics tile wider ones, with no stricter alignment and the same interior mutability.
        let cells =
            unsafe { std::slice::from_raw_parts(self.0.as_ptr().cast::<T>(), 8 * self.0.len() / size) };
        cells.get(usize::try_from(offset).ok()? / size).filter(|_| offset.is_multiple_of(size as u64))
    }

    #[inline(always)]
    pub(crate) fn load(&self, offset: u64, bytes: u32) -> Option<u64> {
        with_cell!(self, offset, bytes, |cell| cell.load(Relaxed).into())
    }

    #[inline(always)]
    pub(crate) fn store(&self, offset: u64, bytes: u32, bits: u64) -> Option<()> {
        with_cell!(self, offset, bytes, |cell| cell.store(bits as _, Relaxed))
    }

    /// Replaces a value in one step, and gives the old one.
    pub(crate) fn update(&self, offset: u64, bytes: u32, new: impl Fn(u64) -> u64) -> Option<u64> {
        with_cell!(self, offset, bytes, |cell| {
            cell.fetch_update(Relaxed, Relaxed, |old| Some(new(old.into()) as _))
                .unwrap_or_else(|old| old)
                .into()
        })
    }
}

/// Everything that a kernel's handles can name.
#[derive(Default)]
pub struct AddressSpace {
    /// Each block under the address of its first byte. Blocks do not overlap.
    pub blocks: BTreeMap<u64, Memory>,
    /// The texture objects of a simulated texture unit.
    pub objects: FxHashMap<u64, TextureObject>,
}

impl AddressSpace {
    /// The block that starts at or before `address`, and the offset from its start.
    pub(crate) fn find(&self, address: u64) -> Option<(&Memory, u64)> {
        self.blocks.range(..=address).next_back().map(|(start, memory)| (memory, address - start))
    }

    /// The bytes from `address` to the end of its block.
    pub fn bytes_from(&mut self, address: u64) -> Option<&mut [u8]> {
        let (start, memory) = self.blocks.range_mut(..=address).next_back()?;
        memory.bytes_mut().get_mut((address - start) as usize..)
    }
}
