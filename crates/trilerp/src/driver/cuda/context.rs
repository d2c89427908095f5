//! A device's primary context, trilerp's stream in it, and events.

use std::ffi::CStr;
use std::sync::Arc;
use std::time::Duration;

use cudarc::driver::sys::{self, CUresult};
use parking_lot::Mutex;

use crate::driver::Marker;
use crate::{Error, ErrorKind, Result};

/// Calls the driver, and gives an error that names the function unless it succeeds.
macro_rules! cuda {
    ($name:ident($($argument:expr),* $(,)?)) => {
        $crate::driver::cuda::context::check(stringify!($name), cudarc::driver::sys::$name($($argument),*))
    };
}
pub(super) use cuda;

pub(super) fn check(function: &str, status: CUresult) -> Result<()> {
    if status == CUresult::CUDA_SUCCESS {
        return Ok(());
    }
    let mut text = c"unknown error".as_ptr();
    // SAFETY: the driver is loaded, since it gave the status. It points `text` at a static string, or at null.
    let text = unsafe {
        _ = sys::cuGetErrorString(status, &mut text);
        if text.is_null() { "unknown error".into() } else { CStr::from_ptr(text).to_string_lossy() }
    };
    let kind = if status == CUresult::CUDA_ERROR_OUT_OF_MEMORY {
        ErrorKind::OutOfMemory
    } else {
        ErrorKind::Internal
    };
    Err(Error::new(kind, format!("CUDA's {function} failed: {text} (status {})", status as u32)))
}

pub(super) struct Context {
    device: sys::CUdevice,
    handle: sys::CUcontext,
    pub stream: sys::CUstream,
    /// Events that nothing refers to: those that keep no time, and those that do.
    spare_events: Mutex<[Vec<sys::CUevent>; 2]>,
}

// SAFETY: the driver's handles may be used from any thread on which their context is current.
unsafe impl Send for Context {}
// SAFETY: as above, and the driver's functions are thread-safe.
unsafe impl Sync for Context {}

/// Keeps a context current on this thread. Dropping it restores the caller's own.
pub(super) struct Current(std::marker::PhantomData<*const ()>);

impl Drop for Current {
    fn drop(&mut self) {
        // SAFETY: this thread pushed a context when it made the guard.
        _ = unsafe { sys::cuCtxPopCurrent_v2(&mut std::ptr::null_mut()) };
    }
}

impl Context {
    /// Shares the primary context, as PyTorch and every user of CUDA's runtime do.
    pub fn new(device: sys::CUdevice) -> Result<Arc<Self>> {
        let mut handle = std::ptr::null_mut();
        // SAFETY: the driver is initialised and gave `device`. Each output points to a live variable.
        unsafe {
            cuda!(cuDevicePrimaryCtxRetain(&mut handle, device))?;
            let mut context =
                Self { device, handle, stream: std::ptr::null_mut(), spare_events: Mutex::default() };
            let _current = context.enter()?;
            cuda!(cuStreamCreate(&mut context.stream, sys::CUstream_flags::CU_STREAM_NON_BLOCKING as u32))?;
            Ok(Arc::new(context))
        }
    }

    pub fn enter(&self) -> Result<Current> {
        // SAFETY: the context is retained for as long as `self` lives.
        unsafe { cuda!(cuCtxPushCurrent_v2(self.handle)) }.map(|()| Current(std::marker::PhantomData))
    }

    pub fn synchronize(&self, _: &Current) -> Result<()> {
        // SAFETY: the stream lives as long as `self`.
        unsafe { cuda!(cuStreamSynchronize(self.stream)) }
    }

    /// An event behind all work so far.
    pub fn record(self: &Arc<Self>, _: &Current, timed: bool) -> Result<Event> {
        let spare = self.spare_events.lock()[usize::from(timed)].pop();
        let mut handle = spare.unwrap_or(std::ptr::null_mut());
        let flags = if timed {
            sys::CUevent_flags::CU_EVENT_DEFAULT
        } else {
            sys::CUevent_flags::CU_EVENT_DISABLE_TIMING
        };
        // SAFETY: the context is current, and nothing else refers to the event. Recording one again is allowed.
        unsafe {
            if spare.is_none() {
                cuda!(cuEventCreate(&mut handle, flags as u32))?;
            }
            let event = Event { context: self.clone(), handle, timed };
            cuda!(cuEventRecord(handle, self.stream)).map(|()| event)
        }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: all that used these handles held an `Arc` of `self`. The driver lets pending work end first.
        unsafe {
            if let Ok(_current) = self.enter() {
                self.spare_events
                    .get_mut()
                    .iter()
                    .flatten()
                    .for_each(|&event| _ = sys::cuEventDestroy_v2(event));
                if !self.stream.is_null() {
                    _ = sys::cuStreamDestroy_v2(self.stream);
                }
            }
            _ = sys::cuDevicePrimaryCtxRelease_v2(self.device);
        }
    }
}

pub(super) struct Event {
    context: Arc<Context>,
    handle: sys::CUevent,
    timed: bool,
}

// SAFETY: as for `Context`.
unsafe impl Send for Event {}
// SAFETY: as for `Context`.
unsafe impl Sync for Event {}

impl Event {
    pub fn is_done(&self, _: &Current) -> Result<bool> {
        // SAFETY: the event lives as long as `self`.
        match unsafe { sys::cuEventQuery(self.handle) } {
            CUresult::CUDA_ERROR_NOT_READY => Ok(false),
            status => check("cuEventQuery", status).map(|()| true),
        }
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        self.context.spare_events.lock()[usize::from(self.timed)].push(self.handle);
    }
}

/// The end of some work, and its start if it is timed.
pub(super) struct Interval {
    pub start: Option<Event>,
    pub end: Event,
}

impl Marker for Interval {
    fn wait(&self) -> Result<()> {
        let _current = self.end.context.enter()?;
        // SAFETY: the event lives as long as `self`.
        unsafe { cuda!(cuEventSynchronize(self.end.handle)) }
    }

    fn is_done(&self) -> Result<bool> {
        self.end.is_done(&self.end.context.enter()?)
    }

    fn elapsed(&self) -> Result<Option<Duration>> {
        let Some(start) = &self.start else { return Ok(None) };
        self.wait()?;
        let (_current, mut milliseconds) = (self.end.context.enter()?, 0.0);
        // SAFETY: both events keep time and have happened.
        unsafe { cuda!(cuEventElapsedTime(&mut milliseconds, start.handle, self.end.handle)) }?;
        Ok(Some(Duration::from_secs_f64(f64::from(milliseconds).max(0.0) / 1e3)))
    }
}
