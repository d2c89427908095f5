//! NVIDIA GPUs, through the driver and NVRTC, both loaded at run time.

mod context;
mod copy;
mod discovery;
mod module;
mod nvrtc;
mod texture;

use std::collections::VecDeque;
use std::sync::Arc;

use cudarc::driver::sys;
use parking_lot::Mutex;
use trilerp_compiler::{Format, Geometry, Program, Target, print};

use super::cache::Cache;
use super::{Backing, Driver, Executable, Extent, Marker, Purpose, Shape, Site};
use crate::{DeviceInfo, Result};
use context::{Context, Current, Event, Interval, cuda};
use copy::Side;
pub(crate) use discovery::list;
use module::Module;

pub(crate) struct Cuda {
    context: Arc<Context>,
    info: DeviceInfo,
    target: Target,
    nvrtc: &'static nvrtc::Nvrtc,
    architecture: String,
    cache: Cache,
    /// Texture objects that wait, the oldest first, for the launches that may use them.
    retired: Mutex<VecDeque<(Event, u64, Purpose)>>,
}

pub(crate) fn compile_to_ptx(source: &str) -> Result<String> {
    let nvrtc = nvrtc::find(|_| true)?;
    // Only machine code shows that the assembler takes the source's inline PTX.
    nvrtc.compile(source, "sm_90")?;
    Ok(String::from_utf8_lossy(&nvrtc.compile(source, "compute_90")?).trim_end_matches('\0').to_owned())
}

impl Cuda {
    pub fn open(index: usize) -> Result<Self> {
        let found = discovery::Gpu::find(index).and_then(|gpu| Ok((gpu.compiler()?, gpu)));
        let ((nvrtc, architecture), gpu) =
            found.map_err(|error| error.about("cuda cannot be used, but cpu can"))?;
        let (context, target) = (Context::new(gpu.device)?, gpu.target()?);
        let mut cuda = Self {
            context,
            info: gpu.info,
            target,
            nvrtc,
            architecture,
            cache: Cache::new(),
            retired: Mutex::default(),
        };
        let gathers_pitched = cuda.can_gather_pitched()?;
        cuda.target.texture_unit.iter_mut().for_each(|unit| unit.gathers_pitched = gathers_pitched);
        Ok(cuda)
    }

    fn build(&self, source: &str, argument_bytes: usize) -> Result<Module> {
        let (options, version) = (nvrtc::OPTIONS.join(" "), format!("{:?}", self.nvrtc.version));
        let key = [source, &self.architecture, &options, &version];
        let code = self.cache.get_or_compile(&key, || self.nvrtc.compile(source, &self.architecture))?;
        Module::load(&self.context, &code, argument_bytes)
    }

    /// CUDA documents gathering for arrays alone, so try it on linear memory before relying on it.
    fn can_gather_pitched(&self) -> Result<bool> {
        const PITCH: usize = 512;
        let module = self.build(include_str!("gather_check.cu"), 16)?;
        let mut words = [0_u32; 2 * PITCH / 4];
        (words[0], words[1], words[PITCH / 4], words[PITCH / 4 + 1]) = (1, 2, 3, 4);
        let (shape, extent) = (Shape::Linear(size_of_val(&words) as u64), [size_of_val(&words) as u64, 1, 1]);
        let address = self.allocate(shape)?;
        let check = || {
            self.upload(Site::packed(address, extent), extent, bytemuck::cast_slice(&words))?;
            let backing = Backing::Pitched { address, size: [2, 2], pitch: PITCH as u64 };
            let Some(object) = self.create_object(backing, Format::R32_UINT, Purpose::Raw)? else {
                return Ok(false);
            };
            let one = Geometry { workgroups: [1; 3], block: [1; 3], blocks: [1; 3] };
            let launched = module.launch(&one, bytemuck::cast_slice(&[object, address + 64]), false);
            self.destroy_object(object, Purpose::Raw);
            let mut gathered = [0_u32; 4];
            self.download(
                Site::packed(address + 64, [16, 1, 1]),
                [16, 1, 1],
                bytemuck::cast_slice_mut(&mut gathered),
            )?;
            launched.map(|_| gathered == [3, 4, 2, 1])
        };
        let outcome = check();
        self.free(address, shape);
        outcome
    }

    fn destroy_retired(&self, current: &Current) {
        let mut retired = self.retired.lock();
        while let Some((event, handle, purpose)) = retired.front()
            && event.is_done(current).unwrap_or(true)
        {
            // SAFETY: the stream has passed every launch that could use the object, and it leaves the list now.
            unsafe { texture::destroy_object(current, *handle, *purpose) };
            retired.pop_front();
        }
    }

    /// Waits for all work, and runs `then` even if that work failed.
    fn after_draining(&self, then: impl FnOnce(&Current)) {
        if let Ok(current) = self.context.enter() {
            _ = self.context.synchronize(&current);
            self.destroy_retired(&current);
            then(&current);
        }
    }
}

impl Drop for Cuda {
    fn drop(&mut self) {
        self.after_draining(|_| {});
    }
}

impl Driver for Cuda {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> &Target {
        &self.target
    }

    fn allocate(&self, shape: Shape) -> Result<u64> {
        let current = self.context.enter()?;
        if let Shape::Tiled { format, axes, size } = shape {
            let most = self.target.texture_unit.as_ref().map_or([0; 2], |unit| unit.max_gather);
            return texture::create_array(
                &current,
                format,
                axes,
                size,
                axes == 2 && size[0] <= most[0] && size[1] <= most[1],
            );
        }
        let mut address = 0;
        // SAFETY: the context is current, and the output points to a live variable.
        unsafe { cuda!(cuMemAlloc_v2(&mut address, shape.bytes() as usize)) }?;
        self.clear(address, shape.bytes()).inspect_err(|_| self.free(address, shape)).map(|()| address)
    }

    fn free(&self, handle: u64, shape: Shape) {
        // SAFETY: no work is pending, and the owner gives the handle back once.
        self.after_draining(|_| unsafe {
            _ = match shape {
                Shape::Linear(_) => sys::cuMemFree_v2(handle),
                Shape::Tiled { .. } => sys::cuArrayDestroy(handle as sys::CUarray),
            };
        });
    }

    fn create_object(&self, backing: Backing, format: Format, purpose: Purpose) -> Result<Option<u64>> {
        texture::create_object(&self.context.enter()?, backing, format, purpose)
    }

    fn destroy_object(&self, handle: u64, purpose: Purpose) {
        // Where these fail the context is lost, and the object with it.
        if let Ok(current) = self.context.enter()
            && let Ok(event) = self.context.record(&current, false)
        {
            self.retired.lock().push_back((event, handle, purpose));
            self.destroy_retired(&current);
        }
    }

    fn upload(&self, to: Site, extent: Extent, bytes: &[u8]) -> Result<()> {
        let current = self.context.enter()?;
        let mut kind = 0_u32;
        // SAFETY: the caller checked the box. The driver stages pageable memory before it returns, and
        // page-locked memory, which it knows and reads later, is waited for.
        unsafe {
            copy::copy(
                &self.context,
                &current,
                Side::device(to),
                Side::host(bytes.as_ptr(), extent),
                extent,
            )?;
            let mut attribute = sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
            cuda!(cuPointerGetAttributes(
                1,
                &mut attribute,
                &mut (&raw mut kind).cast(),
                bytes.as_ptr() as u64
            ))?;
        }
        if kind == 0 { Ok(()) } else { self.context.synchronize(&current) }
    }

    fn download(&self, from: Site, extent: Extent, bytes: &mut [u8]) -> Result<()> {
        let current = self.context.enter()?;
        // SAFETY: the caller checked the box, and the stream drains before the borrow ends.
        let started = unsafe {
            copy::copy(
                &self.context,
                &current,
                Side::host(bytes.as_mut_ptr(), extent),
                Side::device(from),
                extent,
            )
        };
        self.context.synchronize(&current).and(started)
    }

    fn copy(&self, to: Site, from: Site, extent: Extent) -> Result<()> {
        // SAFETY: the caller checked both boxes, and memory is freed only after the stream has drained.
        unsafe {
            copy::copy(&self.context, &self.context.enter()?, Side::device(to), Side::device(from), extent)
        }
    }

    fn clear(&self, address: u64, bytes: u64) -> Result<()> {
        let _current = self.context.enter()?;
        // SAFETY: as for `copy`.
        unsafe { cuda!(cuMemsetD8Async(address, 0, bytes as usize, self.context.stream)) }
    }

    fn load(&self, program: &Program) -> Result<Box<dyn Executable>> {
        Ok(Box::new(self.build(&print::source(program, &print::CUDA), program.argument_bytes)?))
    }

    fn mark(&self) -> Result<Arc<dyn Marker>> {
        Ok(Arc::new(Interval { start: None, end: self.context.record(&self.context.enter()?, false)? }))
    }
}
