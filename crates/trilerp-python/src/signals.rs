//! Letting Ctrl-C end a call that has released the GIL.

use std::cell::RefCell;

use pyo3::prelude::*;
use trilerp::{DefaultFloatMode, Device, cancellation};

use crate::error::Result;

thread_local! {
    /// What a signal handler, or a library's allocator, raised during this thread's call.
    static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
}

/// Makes `raised` the result of this thread's [`interruptible`] call.
pub fn raise_later(raised: PyErr) {
    RAISED.set(Some(raised));
}

fn is_interrupted() -> bool {
    // A daemon thread may still be here while the interpreter shuts down.
    let Some(Err(raised)) = Python::try_attach(|py| py.check_signals()) else { return false };
    raise_later(raised);
    true
}

/// Runs `work` without the GIL. If a signal handler raises meanwhile, every launch that `work` has started on the
/// CPU is cancelled, and that exception is the result.
pub fn interruptible<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    let _float_mode = DefaultFloatMode::enter();
    let outcome = py.detach(|| cancellation::interruptible(is_interrupted, work));
    RAISED.take().map_or(outcome, |raised| Err(raised.into()))
}

/// As `Device::wait`, which on a GPU would block where no signal is seen.
pub fn wait(device: &Device) -> Result<()> {
    let end = device.mark()?;
    let polled = if device.shares_host_memory() { Ok(()) } else { cancellation::poll(|| end.is_done()) };
    let outcome = polled.and_then(|()| end.wait());
    device.release_adopted();
    Ok(outcome?)
}
