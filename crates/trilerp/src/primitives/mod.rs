//! Parallel primitives on a device's buffers: reductions, scans, compaction and sorts.
//!
//! Each starts some launches and does not wait, so its results, counts included, stay on the device. None uses
//! subgroups or relies on an order among workgroups. A float sum has the same bits on every device that has the
//! [same bits](crate::DeviceInfo::same_bits).
//!
//! ```
//! use trilerp::{Device, primitives};
//!
//! let device = Device::best()?;
//! let (flags, indices, count) = (device.buffer(&[0u32, 1, 0, 1, 1])?, device.zeros(5)?, device.zeros(1)?);
//! primitives::compact(&flags, &indices, &count)?;
//! assert_eq!(indices.read()?[..count.read()?[0] as usize], [1, 3, 4]);
//!
//! // For `Device::launch_indirect`, with workgroups of 2.
//! assert_eq!(primitives::workgroups(&count, 2)?.read()?, [2, 1, 1]);
//! # Ok::<(), trilerp::Error>(())
//! ```

mod scan;
mod sort;

pub use scan::{Reduction, compact, exclusive_scan, inclusive_scan, reduce, workgroups};
pub use sort::{group_by_key, sort, sort_by_key, sort_with_indices};

use crate::buffer::Bytes;
use crate::{Buffer, Device, Error, Kernel, LaunchBuilder, Pod, Result, Scalar};

/// As in tiles.wgsl.
const THREADS: usize = 256;
const TILE: usize = 15 * THREADS;
/// Every index of the last tile fits 32 bits.
const MAX_ITEMS: usize = u32::MAX as usize / TILE * TILE;

/// What the primitives work on: `u32`, `i32` or `f32`.
pub trait Item: Pod + sealed::Item {}

mod sealed {
    pub trait Item {
        const SCALAR: crate::Scalar;
        const LEAST: Self;
        const MOST: Self;
    }
}

macro_rules! items {
    ($($ty:ident $scalar:ident $least:ident $most:ident),*) => {$(
        impl Item for $ty {}
        impl sealed::Item for $ty {
            const SCALAR: Scalar = Scalar::$scalar;
            const LEAST: Self = Self::$least;
            const MOST: Self = Self::$most;
        }
    )*};
}
items!(u32 U32 MIN MAX, i32 I32 MIN MAX, f32 F32 NEG_INFINITY INFINITY);

/// No items still take a workgroup, which writes the totals.
fn tiles(items: usize) -> Result<usize> {
    match items <= MAX_ITEMS {
        true => Ok(items.div_ceil(TILE).max(1)),
        false => Err(Error::unsupported(format!("a primitive takes at most {MAX_ITEMS} items, not {items}"))),
    }
}

/// One workgroup for each tile of `input`.
fn over_tiles<T: Pod>(input: &Buffer<T>, kernel: &Kernel) -> Result<LaunchBuilder> {
    Ok(input.device().launch(kernel, tiles(input.len())? * THREADS))
}

/// Room that a launch fills before any reads it.
fn scratch<T: Pod>(device: &Device, len: usize) -> Result<Buffer<T>> {
    Buffer::new(Bytes::scratch(device, (len * size_of::<T>()) as u64)?)
}

fn check_len<T: Pod>(name: &str, buffer: &Buffer<T>, len: usize) -> Result<()> {
    match buffer.len() == len {
        true => Ok(()),
        false => Err(Error::invalid(format!("`{name}` needs a length of {len}, not {}", buffer.len()))),
    }
}
