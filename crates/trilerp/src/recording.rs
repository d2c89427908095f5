//! The launches of one call, kept so that they can run again on other arrays of the same layout. None of this is stable.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::Arc;

use smallvec::SmallVec;
use trilerp_compiler::Geometry;
use trilerp_compiler::ir::Argument;

use crate::buffer::Bytes;
use crate::launch::Compiled;
use crate::ops::WarpCall;
use crate::{Device, Event, Kernel, Result};

/// A call with more launches gains little, and its recording would be large.
const MAX_STEPS: usize = 64;
/// The most bytes of tables that a recording keeps on the device.
const MAX_CONSTANT_BYTES: u64 = 1 << 20;

thread_local! {
    static NOTES: RefCell<Option<Notes>> = const { RefCell::new(None) };
}

/// One launch.
pub(crate) struct Step {
    pub kernel: Kernel,
    pub compiled: Arc<Compiled>,
    pub geometry: Geometry,
    pub arguments: Vec<u8>,
    pub pointers: Vec<Pointer>,
}

/// An address among a launch's arguments.
pub(crate) struct Pointer {
    /// Where it lies in them.
    pub offset: usize,
    pub address: u64,
    pub region: Region,
}

#[derive(Clone, Copy)]
pub(crate) enum Region {
    Unknown,
    Array(usize),
    Scratch(usize),
}

/// What a thread did during [`observe`].
#[derive(Default)]
pub struct Notes {
    device: Option<Device>,
    steps: Vec<Step>,
    /// The memory that was allocated, the newest last. A later block may lie where a freed one did.
    scratch: Vec<Range<u64>>,
    constants: Vec<Bytes>,
    warps: Vec<WarpCall>,
    /// Whether there was work that a replay would leave out.
    is_incomplete: bool,
}

/// Runs `work`, and notes what it starts from this thread.
pub fn observe<T>(work: impl FnOnce() -> T) -> (T, Notes) {
    struct Restore(Option<Notes>);
    impl Drop for Restore {
        fn drop(&mut self) {
            NOTES.set(self.0.take());
        }
    }
    let _restore = Restore(NOTES.replace(Some(Notes::default())));
    (work(), NOTES.take().unwrap_or_default())
}

fn note(change: impl FnOnce(&mut Notes)) {
    _ = NOTES.try_with(|notes| notes.borrow_mut().as_mut().filter(|notes| !notes.is_incomplete).map(change));
}

/// For work that is no launch, such as a copy.
pub(crate) fn note_other_work() {
    note(|notes| notes.is_incomplete = true);
}

pub(crate) fn note_allocation(block: Range<u64>) {
    note(|notes| notes.scratch.push(block));
}

pub(crate) fn note_warp(call: impl FnOnce() -> WarpCall) {
    note(|notes| notes.warps.push(call()));
}

/// `step` is `None` for a launch that needs more than its arguments and memory.
pub(crate) fn note_launch(device: &Device, step: impl FnOnce() -> Option<Step>) {
    note(|notes| {
        let is_same_device = notes.device.get_or_insert_with(|| device.clone()).check_owns(device).is_ok();
        match step().filter(|_| is_same_device && notes.steps.len() < MAX_STEPS) {
            Some(mut step) => {
                // A table may lie where an earlier launch had its scratch memory.
                let is_constant = |address| notes.constants.iter().any(|bytes| bytes.address == address);
                step.pointers.retain(|pointer| !is_constant(pointer.address));
                for Pointer { address, region, .. } in &mut step.pointers {
                    let newest = notes.scratch.iter().rposition(|block| block.contains(address));
                    *region = newest.map_or(Region::Unknown, Region::Scratch);
                }
                notes.steps.push(step);
            }
            None => notes.is_incomplete = true,
        }
    });
}

/// Uploads a table that no launch writes, and that a recording keeps.
pub(crate) fn constant(device: &Device, data: &[u8]) -> Result<Bytes> {
    let mut bytes = None;
    let mut upload = || Bytes::holding(device, data).map(|uploaded| bytes = Some(uploaded));
    observe(|| device.driver().outside_capture(&mut upload)).0?;
    let bytes = bytes.expect("the upload has succeeded");
    device.keep_if_capturing(&bytes.allocation);
    note(|notes| notes.constants.push(bytes.clone()));
    Ok(bytes)
}

impl Notes {
    /// The warp, if there was just one.
    pub fn take_warp(&mut self) -> Option<WarpCall> {
        self.warps.pop().filter(|_| self.warps.is_empty())
    }

    /// `None` if the work was more than launches on these arrays and on memory of its own.
    pub fn into_recording(self, arrays: &[Range<u64>]) -> Option<Recording> {
        let Self { device, mut steps, scratch, constants, is_incomplete, .. } = self;
        if is_incomplete || constants.iter().map(|bytes| bytes.len).sum::<u64>() > MAX_CONSTANT_BYTES {
            return None;
        }
        let mut last_steps = vec![0; scratch.len()];
        for (number, step) in steps.iter_mut().enumerate() {
            for Pointer { address, region, .. } in &mut step.pointers {
                match (arrays.iter().position(|array| array.contains(address)), *region) {
                    (Some(array), Region::Unknown) => *region = Region::Array(array),
                    (None, Region::Scratch(block)) => last_steps[block] = number,
                    _ => return None,
                }
            }
        }
        Some(Recording { device: device?, steps, arrays: arrays.to_vec(), scratch, last_steps, constants })
    }
}

/// The launches of a call.
pub struct Recording {
    device: Device,
    steps: Vec<Step>,
    /// Where these lay when it was made.
    arrays: Vec<Range<u64>>,
    scratch: Vec<Range<u64>>,
    /// For each block of scratch memory, the step after which it is freed.
    last_steps: Vec<usize>,
    constants: Vec<Bytes>,
}

impl Recording {
    /// Arrays that lie a multiple of this from those of the recording take the same kernels.
    pub const ALIGNMENT: u64 = 16;

    /// Where it runs.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// Starts the launches with the arrays at `starts`, and with new bytes for the named `uniforms`.
    ///
    /// # Safety
    /// Each array must have the length that it had, and its place within [`ALIGNMENT`](Self::ALIGNMENT). They must lie
    /// apart, and stay valid on the device until the work ends.
    #[allow(unsafe_code)]
    pub unsafe fn replay(&self, starts: &[u64], uniforms: &[(&str, &[u8])]) -> Result<Event> {
        self.constants.iter().for_each(|bytes| self.device.keep_if_capturing(&bytes.allocation));
        let mut scratch: SmallVec<[Option<Bytes>; 4]> = self.scratch.iter().map(|_| None).collect();
        let mut start = |(number, step): (usize, &Step)| {
            let mut arguments = SmallVec::<[u8; 1024]>::from_slice(&step.arguments);
            for &Pointer { offset, address, region } in &step.pointers {
                let moved = match region {
                    Region::Array(array) => starts[array] + (address - self.arrays[array].start),
                    Region::Scratch(block) => {
                        let Range { start, end } = self.scratch[block];
                        let bytes = scratch[block]
                            .take()
                            .map_or_else(|| Bytes::scratch(&self.device, end - start), Ok)?;
                        scratch[block].insert(bytes).address + (address - start)
                    }
                    Region::Unknown => address,
                };
                arguments[offset..][..size_of::<u64>()].copy_from_slice(&moved.to_le_bytes());
            }
            step.set_uniforms(&mut arguments, uniforms);
            let executable = &step.compiled.executable;
            let fence = match number + 1 == self.steps.len() {
                true => Some(executable.launch(&step.geometry, &arguments, false)?),
                false => executable.launch_unfenced(&step.geometry, &arguments).map(|()| None)?,
            };
            for (bytes, &last) in scratch.iter_mut().zip(&self.last_steps) {
                bytes.take_if(|_| last == number);
            }
            Ok::<_, crate::Error>(fence)
        };
        let fence = self.steps.iter().enumerate().try_fold(None, |_, step| start(step))?;
        Ok(Event(fence.expect("a recording has a device, and so a launch")))
    }
}

impl Step {
    fn set_uniforms(&self, arguments: &mut [u8], uniforms: &[(&str, &[u8])]) {
        for (name, bytes) in uniforms {
            let is_named = |index: u32| self.kernel.0.bindings()[index as usize].name == *name;
            let mut slots = self.compiled.program.slots.iter();
            if let Some(slot) =
                slots.find(|slot| matches!(slot.argument, Argument::Inline(index) if is_named(index)))
            {
                arguments[slot.offset..][..slot.bytes].copy_from_slice(bytes);
            }
        }
    }
}
