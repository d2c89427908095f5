//! Finding and opening devices.

use std::fmt;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::driver::host::Host;
use crate::driver::{Driver, Shape};
use crate::launch::{Observer, Programs};
use crate::pool::{Allocation, Pool};
use crate::{Error, MemoryUsage, Result};

/// A device, or a driver that offers none.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DeviceInfo {
    /// What [`Device::open`] takes, such as `cuda:0`.
    pub name: String,
    /// What it is.
    pub description: String,
    /// Its memory in bytes.
    pub memory_bytes: u64,
    /// Whether it samples in hardware.
    pub has_texture_unit: bool,
    /// Why it cannot be opened and what would mend that, if it cannot.
    pub problem: Option<String>,
}

/// Somewhere to run kernels: a GPU or the CPU, with one queue of work.
///
/// Clones share that queue and each other's buffers. Two devices that were opened apart share nothing.
#[derive(Clone)]
pub struct Device(pub(crate) Arc<Shared>);

pub(crate) struct Shared {
    pub driver: Arc<dyn Driver>,
    pool: Arc<Pool>,
    pub programs: Programs,
    /// Counts the changes that outdate prepared launches: a texture that left its tiles, a table that changed.
    /// Holding the lock keeps such a change from coming between a check and the work that relies on it.
    pub epoch: Mutex<u64>,
}

impl Device {
    /// The device that `TRILERP_DEVICE` names, or else the fastest that works.
    pub fn best() -> Result<Self> {
        match std::env::var_os("TRILERP_DEVICE").filter(|name| !name.is_empty()) {
            Some(name) => Self::open(&name.to_string_lossy()).map_err(|error| error.about("TRILERP_DEVICE")),
            None => Self::open("cuda").or_else(|_| Self::open("cpu")),
        }
    }

    /// Opens `cuda`, `cuda:N`, `cpu` or `interp`.
    pub fn open(name: &str) -> Result<Self> {
        let unknown =
            || Error::invalid(format!("there is no device `{name}`: the names are cuda[:N], cpu and interp"));
        let (family, index) = match name.split_once(':') {
            Some((family, index)) => (family, index.parse::<usize>().map_err(|_| unknown())?),
            None => (name, 0),
        };
        let driver: Arc<dyn Driver> = match (family, index) {
            ("cpu" | "interp", 0) => Arc::new(Host::open(family)?),
            #[cfg(feature = "cuda")]
            ("cuda", _) => Arc::new(crate::driver::cuda::Cuda::open(index)?),
            #[cfg(not(feature = "cuda"))]
            ("cuda", _) => {
                return Err(Error::unsupported("this build lacks the `cuda` feature; `cpu` works"));
            }
            _ => return Err(unknown()),
        };
        Ok(Self::new(driver, None))
    }

    pub(crate) fn new(driver: Arc<dyn Driver>, observer: Option<Observer>) -> Self {
        let pool = Pool::new(driver.clone());
        Self(Arc::new(Shared { driver, pool, programs: Programs::new(observer), epoch: Mutex::new(0) }))
    }

    /// Every device, the fastest first. A driver that is missing or broken appears with its problem.
    pub fn list() -> Vec<DeviceInfo> {
        let hosts = ["cpu", "interp"].map(Host::describe);
        #[cfg(feature = "cuda")]
        let hosts = crate::driver::cuda::list().into_iter().chain(hosts);
        Vec::from_iter(hosts)
    }

    /// What this device is.
    pub fn info(&self) -> &DeviceInfo {
        self.0.driver.info()
    }

    /// Waits for all work so far.
    pub fn wait(&self) -> Result<()> {
        self.0.driver.mark()?.wait()
    }

    /// How much of its memory trilerp holds.
    pub fn memory_usage(&self) -> MemoryUsage {
        self.0.pool.usage()
    }

    /// Gives the driver back the memory of dropped buffers and textures, which is otherwise kept for reuse.
    pub fn trim(&self) {
        self.0.pool.trim();
    }

    pub(crate) fn driver(&self) -> &Arc<dyn Driver> {
        &self.0.driver
    }

    pub(crate) fn allocate(&self, shape: Shape) -> Result<Arc<Allocation>> {
        self.0.pool.allocate(shape).map(Arc::new)
    }

    pub(crate) fn check_owns(&self, owner: &Self) -> Result<()> {
        if Arc::ptr_eq(&self.0, &owner.0) {
            return Ok(());
        }
        Err(Error::invalid(format!(
            "it belongs to another Device ({}), not to this one ({}): open a device once, and clone it",
            owner.info().name,
            self.info().name
        )))
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.info().name).finish()
    }
}
