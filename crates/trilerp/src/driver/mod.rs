//! What trilerp needs from a device. All `unsafe` code of this crate lies below this module.
//!
//! A driver names memory and texture objects by `u64` handles, which kernels use as they are. It does what it
//! is asked in order, and trusts the layer above to have checked every size and address.

#[cfg(feature = "cuda")]
mod cache;
#[cfg(feature = "cuda")]
pub(crate) mod cuda;
pub(crate) mod host;

use std::sync::Arc;
use std::time::Duration;

use trilerp_compiler::{Format, Geometry, Program, Target};

use crate::{DeviceInfo, Result};

/// A block of device memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// So many bytes, with an address.
    Linear(u64),
    /// Texels in the device's own order, with a handle.
    Tiled { format: Format, axes: usize, size: [u64; 3] },
}

impl Shape {
    pub fn bytes(self) -> u64 {
        match self {
            Self::Linear(bytes) => bytes,
            Self::Tiled { format, size, .. } => size.iter().product::<u64>() * format.texel_bytes() as u64,
        }
    }
}

/// The corner of a box of bytes in device memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Site {
    /// An address, or the handle of tiled memory.
    pub base: u64,
    pub tiled: bool,
    /// Bytes, rows and slices from the base.
    pub origin: [u64; 3],
    pub pitch: u64,
    pub rows_per_slice: u64,
}

impl Site {
    /// Bytes with no gaps, seen as a box of this extent.
    pub fn packed(address: u64, extent: Extent) -> Self {
        Self { base: address, tiled: false, origin: [0; 3], pitch: extent[0], rows_per_slice: extent[1] }
    }
}

/// Bytes in a row, rows, and slices. None is zero.
pub(crate) type Extent = [u64; 3];

/// What a texture object does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Purpose {
    /// Fetches and gathers bits, as words of up to 32.
    Raw,
    /// Blends at texel coordinates, and clamps.
    Filtered,
    /// Blends at normalised coordinates, and wraps.
    Wrapping,
    /// Stores bits.
    Surface,
}

/// The memory behind a texture object.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Backing {
    Tiled {
        handle: u64,
        axes: usize,
        size: [u64; 3],
    },
    Pitched {
        address: u64,
        size: [u64; 2],
        pitch: u64,
    },
    /// One axis of any length, for fetches alone.
    Buffer {
        address: u64,
        texels: u64,
    },
}

pub(crate) trait Driver: Send + Sync {
    fn info(&self) -> &DeviceInfo;
    fn target(&self) -> &Target;

    /// New memory. Linear memory is zeroed, and aligned for the texture unit.
    fn allocate(&self, shape: Shape) -> Result<u64>;
    /// Frees memory once earlier work is done with it.
    fn free(&self, handle: u64, shape: Shape);

    /// A texture object, or `None` if the device refuses this one.
    fn create_object(&self, backing: Backing, format: Format, purpose: Purpose) -> Result<Option<u64>>;
    /// Destroys an object once earlier work is done with it.
    fn destroy_object(&self, handle: u64, purpose: Purpose);

    /// Writes packed bytes. They are not needed after it returns.
    fn upload(&self, to: Site, extent: Extent, bytes: &[u8]) -> Result<()>;
    /// Waits, and reads packed bytes.
    fn download(&self, from: Site, extent: Extent, bytes: &mut [u8]) -> Result<()>;
    /// Copies between boxes that do not overlap.
    fn copy(&self, to: Site, from: Site, extent: Extent) -> Result<()>;
    fn clear(&self, address: u64, bytes: u64) -> Result<()>;

    fn load(&self, program: &Program) -> Result<Box<dyn Executable>>;
    /// A marker behind all work so far.
    fn mark(&self) -> Result<Arc<dyn Marker>>;
}

pub(crate) trait Executable: Send + Sync {
    /// Starts a launch, which may have no blocks, and returns a marker behind it.
    fn launch(&self, geometry: &Geometry, arguments: &[u8], timed: bool) -> Result<Arc<dyn Marker>>;
}

pub(crate) trait Marker: Send + Sync {
    fn wait(&self) -> Result<()>;
    fn is_done(&self) -> Result<bool>;
    /// Waits, and gives the duration of a timed launch.
    fn elapsed(&self) -> Result<Option<Duration>>;
}
