//! Copies of boxes between the host, linear memory and arrays.

use cudarc::driver::sys::{self, CUmemorytype::*};

use super::api::call;
use super::context::Current;
use super::queue::Turn;
use crate::Result;
use crate::architecture::Vendor;
use crate::driver::{CopySize, MAX_PITCH, Site};

/// `hipMemcpyDefault`: the addresses say which side is the host.
const ANY_DIRECTION: std::ffi::c_int = 4;

/// One side of a copy. On the host, `base` is a pointer.
#[derive(Clone, Copy)]
pub(super) struct Side {
    pub site: Site,
    pub on_host: bool,
}

impl Side {
    pub fn device(site: Site) -> Self {
        Self { site, on_host: false }
    }

    pub fn host(bytes: *const u8, extent: CopySize) -> Self {
        Self { site: Site::packed(bytes.expose_provenance() as u64, extent), on_host: true }
    }

    fn kind(self) -> sys::CUmemorytype {
        match (self.on_host, self.site.tiled) {
            (true, _) => CU_MEMORYTYPE_HOST,
            (_, true) => CU_MEMORYTYPE_ARRAY,
            _ => CU_MEMORYTYPE_DEVICE,
        }
    }

    /// The base and the origin to give the driver, which takes no origin past 32 bits.
    fn start(self) -> (u64, [usize; 3]) {
        if self.site.tiled {
            (self.site.base, self.site.origin.map(|at| at as usize))
        } else {
            (self.site.row(0, 0), [0; 3])
        }
    }

    /// Part of the box that is one row, with a pitch that the driver takes.
    fn one_row(self, y: u64, z: u64, bytes: u64) -> Self {
        Self { site: self.site.one_row(y, z, bytes), ..self }
    }
}

/// Starts a copy.
///
/// # Safety
/// Both boxes must lie in live memory, and host memory must stay so until the stream has passed the copy.
pub(super) unsafe fn copy(
    turn: &Turn,
    current: &Current,
    to: Side,
    from: Side,
    extent: CopySize,
) -> Result<()> {
    let (api, stream, [bytes, height, depth]) = (current.api, turn.stream(), extent);
    if to.site.is_gapless(extent) && from.site.is_gapless(extent) {
        let (target, source, total) =
            (to.site.row(0, 0), from.site.row(0, 0), (bytes * height * depth) as usize);
        // SAFETY: the caller's.
        return unsafe {
            match (to.on_host, from.on_host) {
                (true, _) => call!(api, download(target, source, total, stream)),
                (_, true) => call!(api, upload(target, source, total, stream)),
                _ => call!(api, copy(target, source, total, stream)),
            }
        };
    }
    if to.site.pitch.max(from.site.pitch) > MAX_PITCH {
        return (0..depth).flat_map(|z| (0..height).map(move |y| (y, z))).try_for_each(|(y, z)| {
            // SAFETY: a row of each box lies in that box.
            unsafe { copy(turn, current, to.one_row(y, z, bytes), from.one_row(y, z, bytes), [bytes, 1, 1]) }
        });
    }
    if api.vendor == Vendor::Amd {
        let [to_pitch, from_pitch, bytes, height] =
            [to.site.pitch, from.site.pitch, bytes, height].map(|n| n as usize);
        return (0..depth).try_for_each(|z| {
            let (target, source) = (to.site.row(0, z), from.site.row(0, z));
            // SAFETY: a slice of each box lies in that box. Under HIP none is tiled.
            unsafe {
                call!(
                    api,
                    copy_rows(target, to_pitch, source, from_pitch, bytes, height, ANY_DIRECTION, stream)
                )
            }
        });
    }
    let ((target, [to_x, to_y, to_z]), (source, [from_x, from_y, from_z])) = (to.start(), from.start());
    // The driver reads only the one of host, device and array that the memory type names.
    let request = sys::CUDA_MEMCPY3D {
        srcXInBytes: from_x,
        srcY: from_y,
        srcZ: from_z,
        srcLOD: 0,
        srcMemoryType: from.kind(),
        srcHost: source as *const _,
        srcDevice: source,
        srcArray: source as sys::CUarray,
        reserved0: std::ptr::null_mut(),
        srcPitch: from.site.pitch as usize,
        srcHeight: from.site.rows_per_slice as usize,
        dstXInBytes: to_x,
        dstY: to_y,
        dstZ: to_z,
        dstLOD: 0,
        dstMemoryType: to.kind(),
        dstHost: target as *mut _,
        dstDevice: target,
        dstArray: target as sys::CUarray,
        reserved1: std::ptr::null_mut(),
        dstPitch: to.site.pitch as usize,
        dstHeight: to.site.rows_per_slice as usize,
        WidthInBytes: bytes as usize,
        Height: height as usize,
        Depth: depth as usize,
    };
    // SAFETY: the caller's.
    unsafe { call!(api, copy_box(&request, stream)) }
}
