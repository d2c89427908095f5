//! Devices, and running a call's work on one.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use trilerp::{DeviceInfo, cancellation};

use crate::error::Result;
use crate::{dlpack, signals};

/// The process that first used a GPU's driver, which no fork of it can.
static GPU_PROCESS: OnceLock<u64> = OnceLock::new();
/// How many forks lead to this process, which names it without a system call.
static FORKS: AtomicU64 = AtomicU64::new(0);

pub fn forks() -> u64 {
    FORKS.load(Ordering::Relaxed)
}

#[pyfunction]
pub fn note_fork() {
    FORKS.fetch_add(1, Ordering::Relaxed);
}

fn check_not_forked() -> Result<()> {
    let message = "a GPU cannot be used in a process that was forked after its first use: \
                   start workers with the `spawn` method, or give them arrays on the CPU";
    match *GPU_PROCESS.get_or_init(forks) == forks() {
        true => Ok(()),
        false => Err(PyRuntimeError::new_err(message).into()),
    }
}

/// Its name, its description, and why it cannot be opened.
type Facts = (String, String, Option<String>);

fn facts(info: &DeviceInfo) -> Facts {
    (info.name.clone(), info.description.clone(), info.problem.clone())
}

#[pyfunction]
pub fn list_devices(py: Python<'_>) -> Result<Vec<Facts>> {
    check_not_forked()?;
    Ok(py.detach(trilerp::Device::list).iter().map(facts).collect())
}

#[pyclass(frozen, module = "trilerp._native")]
pub struct Device {
    device: trilerp::Device,
    /// Another library's CUDA stream, on which its work goes.
    stream: Option<usize>,
    /// That library's allocator, which gives the scratch memory.
    allocate: Option<Arc<Py<PyAny>>>,
}

#[pymethods]
impl Device {
    #[new]
    fn new(py: Python<'_>, name: Option<&str>) -> Result<Self> {
        if !name.is_some_and(|name| ["cpu", "interp", "checked"].iter().any(|host| name.starts_with(host))) {
            check_not_forked()?;
        }
        let device = py.detach(|| name.map_or_else(trilerp::Device::best, trilerp::Device::open))?;
        Ok(Self { device, stream: None, allocate: None })
    }

    /// The same device, with its work on a library's current stream.
    pub fn on_stream(&self, stream: usize, allocate: Option<Py<PyAny>>) -> Self {
        Self { device: self.device.clone(), stream: Some(stream), allocate: allocate.map(Arc::new) }
    }

    fn facts(&self) -> Facts {
        facts(self.device.info())
    }

    fn is_host(&self) -> bool {
        self.device.shares_host_memory()
    }

    fn cuda_stream(&self) -> Result<usize> {
        Ok(self.get()?.cuda_stream()?.expose_provenance())
    }

    fn order_streams(&self, first: usize, second: usize) -> Result<()> {
        dlpack::order_streams(self.get()?, first, second)
    }

    fn release(&self, py: Python<'_>) -> Result<bool> {
        let device = self.get()?;
        Ok(py.detach(|| device.release_adopted()))
    }

    fn wait(&self, py: Python<'_>) -> Result<()> {
        let device = self.get()?;
        signals::interruptible(py, || signals::wait(device))
    }

    /// At exit: waits for the work so far, and gives its arrays back while their libraries still exist.
    /// If that takes more than `seconds`, the device is leaked, so that dropping it cannot wait either.
    fn finish(&self, py: Python<'_>, seconds: f64) -> Result<()> {
        let device = self.get()?;
        signals::interruptible(py, || {
            let (end, began) = (device.mark()?, Instant::now());
            let waited = cancellation::poll(|| Ok(end.is_done()? || began.elapsed().as_secs_f64() > seconds));
            if end.is_done() != Ok(true) {
                std::mem::forget(device.clone());
            }
            device.release_adopted();
            Ok(waited?)
        })
    }
}

impl Device {
    pub fn get(&self) -> Result<&trilerp::Device> {
        if !self.device.shares_host_memory() {
            check_not_forked()?;
        }
        Ok(&self.device)
    }

    /// Starts work without the GIL, and if `waits`, waits for it. Ctrl-C cancels every launch that it made on the CPU.
    pub fn run<T>(
        &self,
        py: Python<'_>,
        waits: bool,
        start: impl FnOnce(&trilerp::Device) -> Result<T> + Send,
    ) -> Result<()> {
        let device = self.get()?;
        signals::interruptible(py, || {
            let start = || dlpack::with_scratch(device, self.allocate.clone(), || start(device).map(drop));
            let started = dlpack::on_stream(device, self.stream, start);
            // What was started before a failure uses the caller's arrays too, and no stream will be ordered after it.
            if waits || started.is_err() { started.and(signals::wait(device)) } else { started }
        })
    }
}
