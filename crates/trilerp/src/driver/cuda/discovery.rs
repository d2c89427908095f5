//! Finding NVIDIA's driver and its GPUs, and reading their limits.

use std::ffi::{CStr, c_int};
use std::sync::LazyLock;

use cudarc::driver::sys::{self, CUdevice_attribute::*};
use trilerp_compiler::{Target, TextureUnit};

use super::context::cuda;
use super::nvrtc::{self, Nvrtc};
use crate::{DeviceInfo, Error, Result};

/// CUDA 12.0, whose functions the bindings assume.
const OLDEST_DRIVER: c_int = 12_000;
/// Maxwell, the oldest that CUDA 12 compiles for.
const OLDEST_CAPABILITY: c_int = 50;

/// The driver's version, and the number of GPUs.
static DRIVER: LazyLock<Result<(c_int, c_int)>> = LazyLock::new(|| {
    let (mut version, mut count) = (0, 0);
    // SAFETY: nothing else is called unless the library loads, and each output points to a live variable.
    unsafe {
        if !sys::is_culib_present() {
            return Err(Error::unsupported(
                "NVIDIA's driver was not found. With an NVIDIA GPU, install version 525 or later",
            ));
        }
        cuda!(cuDriverGetVersion(&mut version))?;
        if version < OLDEST_DRIVER {
            return Err(Error::unsupported(
                "NVIDIA's driver is too old: install version 525 or later, for CUDA 12",
            ));
        }
        let no_gpu = |error| Error::unsupported(format!("NVIDIA's driver offers no GPU: {error}"));
        cuda!(cuInit(0)).and_then(|()| cuda!(cuDeviceGetCount(&mut count))).map_err(no_gpu)?;
    }
    Ok((version, count))
});

/// A GPU that has not been opened.
pub(super) struct Gpu {
    pub device: sys::CUdevice,
    pub info: DeviceInfo,
    capability: c_int,
    driver_version: c_int,
}

pub(crate) fn list() -> Vec<DeviceInfo> {
    let describe = |index| match Gpu::find(index) {
        Ok(gpu) => DeviceInfo { problem: gpu.compiler().err().map(|error| error.to_string()), ..gpu.info },
        Err(error) => DeviceInfo {
            name: "cuda".into(),
            description: "NVIDIA GPUs".into(),
            memory_bytes: 0,
            has_texture_unit: false,
            problem: Some(error.to_string()),
        },
    };
    (0..DRIVER.as_ref().map_or(1, |&(_, count)| count.max(1) as usize)).map(describe).collect()
}

impl Gpu {
    pub fn find(index: usize) -> Result<Self> {
        let (driver_version, count) = DRIVER.clone()?;
        if index >= count as usize {
            return Err(Error::unsupported(format!(
                "there is no cuda:{index}: the driver offers {count} GPUs"
            )));
        }
        let (mut device, mut name, mut memory) = (0, [0_u8; 256], 0);
        // SAFETY: the driver is initialised, and each output has the room that the call is told of.
        unsafe {
            cuda!(cuDeviceGet(&mut device, index as c_int))?;
            cuda!(cuDeviceGetName(name.as_mut_ptr().cast(), name.len() as c_int, device))?;
            cuda!(cuDeviceTotalMem_v2(&mut memory, device))?;
        }
        let major = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)?;
        let minor = attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)?;
        let name = CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy();
        let info = DeviceInfo {
            name: format!("cuda:{index}"),
            description: format!("{name}, compute capability {major}.{minor}"),
            memory_bytes: memory as u64,
            has_texture_unit: true,
            problem: None,
        };
        Ok(Self { device, info, capability: (10 * major + minor) as c_int, driver_version })
    }

    /// An NVRTC whose output this GPU and driver take, and the architecture to ask it for.
    pub fn compiler(&self) -> Result<(&'static Nvrtc, String)> {
        if self.capability < OLDEST_CAPABILITY {
            return Err(Error::unsupported(format!(
                "{} is too old: trilerp needs 5.0",
                self.info.description
            )));
        }
        // Machine code loads on any driver of its major version, and PTX only on one as new as its compiler.
        let architecture = |nvrtc: &Nvrtc| {
            let ((major, minor), known) = (nvrtc.version, nvrtc.architectures());
            let best = known.into_iter().filter(|&known| known <= self.capability).max()?;
            match best == self.capability {
                true => (1000 * major <= self.driver_version).then(|| format!("sm_{best}")),
                false => {
                    (1000 * major + 10 * minor <= self.driver_version).then(|| format!("compute_{best}"))
                }
            }
        };
        let nvrtc = nvrtc::find(|nvrtc| architecture(nvrtc).is_some())?;
        Ok((nvrtc, architecture(nvrtc).unwrap_or_default()))
    }

    pub fn target(&self) -> Result<Target> {
        let get = |name| attribute(self.device, name);
        let unit = TextureUnit {
            base_alignment: get(CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT)?,
            pitch_alignment: get(CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT)?,
            max_pitch: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH)?,
            max_pitched: [
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH)?,
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT)?,
            ],
            // Tiles are written through surfaces, so both limits hold.
            max_tiled_2d: [
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_WIDTH)?
                    .min(get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_WIDTH)?),
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_HEIGHT)?
                    .min(get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_HEIGHT)?),
            ],
            max_tiled_3d: [
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_WIDTH)?
                    .min(get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_WIDTH)?),
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_HEIGHT)?
                    .min(get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_HEIGHT)?),
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE3D_DEPTH)?
                    .min(get(CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE3D_DEPTH)?),
            ],
            max_gather: [
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_WIDTH)?,
                get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_GATHER_HEIGHT)?,
            ],
            gathers_pitched: true,
            max_buffer_texels: get(CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH)?.min(1 << 28),
        };
        let grid = [
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y,
            CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z,
        ];
        let [x, y, z] = grid.map(get);
        let blocks_each = get(CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR)?;
        Ok(Target {
            texture_unit: Some(unit),
            max_blocks: [x? as u32, y? as u32, z? as u32],
            resident_blocks: (get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT)? * blocks_each) as u32,
            max_workgroup_bytes: get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK)?,
            ..Target::CUDA
        })
    }
}

fn attribute(device: sys::CUdevice, name: sys::CUdevice_attribute) -> Result<u64> {
    let mut value = 0;
    // SAFETY: the driver gave `device`, and the output points to a live variable.
    unsafe { cuda!(cuDeviceGetAttribute(&mut value, name, device)) }?;
    Ok(value as u64)
}
