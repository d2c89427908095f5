//! Compiled kernels on a GPU.

use std::ffi::{CString, c_int};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use trilerp_compiler::back::KERNEL_NAME;
use trilerp_compiler::{Geometry, Occupancy, Program};

use super::api::{Handle, call};
use super::queue::{Queue, Turn};
use crate::architecture::Vendor;
use crate::driver::{Executable, Fence};
use crate::{Error, Result};

/// Both vendors give this attribute of a function the same number.
const REGISTERS: c_int = 4;
/// NVIDIA's number for the share of the first-level cache that may become workgroup memory, and a staged kernel's.
/// By default its tiles would take nearly all, and taps that miss a tile would then take twice as long.
const CARVEOUT: c_int = 9;
const STAGED_CARVEOUT_PERCENT: c_int = 70;
const LEAST_THREADS: u32 = 64;

pub(super) struct Module {
    queue: Arc<Queue>,
    handle: Handle,
    pub function: Handle,
    argument_bytes: usize,
    occupancy: Option<Occupancy>,
    /// Whether a graph launches it, so that it must stay loaded.
    is_captured: AtomicBool,
}

// SAFETY: as for `Context`.
unsafe impl Send for Module {}
// SAFETY: as for `Context`.
unsafe impl Sync for Module {}

impl Module {
    /// `code` is compiled for a kernel whose one parameter has `argument_bytes`.
    pub fn load(queue: &Arc<Queue>, code: &[u8], argument_bytes: usize) -> Result<Self> {
        let context = &queue.context;
        let name = CString::new(KERNEL_NAME).unwrap_or_default();
        let (_current, mut handle) = (context.enter()?, std::ptr::null_mut());
        // SAFETY: the code is whole, since it comes from the compiler or passed the cache's checksum.
        unsafe {
            call!(context.api, load_module(&mut handle, code.as_ptr()))?;
            let mut module = Self {
                queue: queue.clone(),
                handle,
                function: std::ptr::null_mut(),
                argument_bytes,
                occupancy: None,
                is_captured: false.into(),
            };
            call!(context.api, find_function(&mut module.function, handle, name.as_ptr())).map(|()| module)
        }
    }

    /// Finds the block size with the highest occupancy. A smaller block wins only if it keeps an eighth more threads.
    pub fn fitted(mut self, program: &Program) -> Result<Self> {
        let (current, function) = (self.queue.context.enter()?, self.function);
        let (api, mut device, mut registers) = (&current.api, 0, 0);
        // SAFETY: the function is loaded in the current context, and the outputs point to live variables.
        unsafe {
            call!(api, current_device(&mut device))
                .and(call!(api, function_attribute(&mut registers, REGISTERS, function)))
        }?;
        if program.staged().is_some() && api.vendor == Vendor::Nvidia {
            // SAFETY: as above.
            unsafe { call!(api, set_function_attribute(function, CARVEOUT, STAGED_CARVEOUT_PERCENT)) }?;
        }
        let multiprocessors = api.attribute(device, api.multiprocessors_attribute())? as u32;
        let with = |threads: u32| -> Result<_> {
            let mut blocks = 0;
            // SAFETY: as above.
            unsafe { call!(api, resident_blocks(&mut blocks, function, threads as c_int, 0)) }?;
            Ok(Occupancy {
                threads,
                resident_blocks: multiprocessors * blocks.max(1) as u32,
                multiprocessors,
                registers: registers as u32,
            })
        };
        let (mut best, mut threads) = (with(program.threads())?, program.threads() / 2);
        while program.has_free_block_size && threads >= LEAST_THREADS {
            let smaller = with(threads)?;
            if 8 * threads * smaller.resident_blocks >= 9 * best.threads * best.resident_blocks {
                best = smaller;
            }
            threads /= 2;
        }
        drop(current);
        self.occupancy = Some(best);
        Ok(self)
    }

    fn start_in(&self, turn: &Turn, geometry: &Geometry, arguments: &[u8]) -> Result<()> {
        if arguments.len() != self.argument_bytes {
            return Err(Error::internal("a fault in trilerp: a launch's arguments have the wrong size"));
        }
        let (context, [x, y, z], [width, height, depth]) =
            (&self.queue.context, geometry.blocks, geometry.block);
        if turn.is_captured() {
            self.is_captured.store(true, Ordering::Relaxed);
        }
        if !geometry.blocks.contains(&0) {
            let (function, stream, parameter, none) =
                (self.function, turn.stream(), arguments.as_ptr(), std::ptr::null());
            // SAFETY: the driver copies the parameter before it returns. The kernel checks every index against
            // the lengths in it, and the memory that it names is freed only after the stream has drained.
            unsafe {
                call!(
                    context.api,
                    launch(function, x, y, z, width, height, depth, 0, stream, &parameter, none)
                )
            }?;
        }
        Ok(())
    }
}

impl Executable for Module {
    fn occupancy(&self) -> Option<Occupancy> {
        self.occupancy
    }

    fn launch_unfenced(&self, geometry: &Geometry, arguments: &[u8]) -> Result<()> {
        let current = self.queue.context.enter()?;
        self.start_in(&self.queue.turn(&current)?, geometry, arguments)
    }

    fn launch(&self, geometry: &Geometry, arguments: &[u8], timed: bool) -> Result<Arc<dyn Fence>> {
        let current = self.queue.context.enter()?;
        let turn = self.queue.turn(&current)?;
        let start = timed.then(|| turn.record(&current, true)).transpose()?;
        self.start_in(&turn, geometry, arguments)?;
        // The kernel has started, and the caller takes an error to mean that nothing runs.
        Ok(turn.end(&current, start).inspect_err(|_| _ = self.queue.synchronize(&current))?)
    }

    fn takes_raw_addresses(&self) -> bool {
        true
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        if !*self.is_captured.get_mut()
            && let Ok(current) = self.queue.context.enter()
            && self.queue.synchronize(&current).is_ok()
        {
            // SAFETY: no launch of it is pending, and none can start.
            _ = unsafe { (current.api.unload_module)(self.handle) };
        }
    }
}
