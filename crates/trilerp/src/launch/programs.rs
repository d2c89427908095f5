//! The kernels that a device has compiled.

use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use trilerp_compiler::{Entry, Program, Specialization};

use super::planning::{self, Decision};
use crate::driver::Executable;
use crate::{Device, Explanation, Kernel, Result};

/// Told of each program that a device compiles.
pub(crate) type Observer = Box<dyn Fn(&Program, &[Explanation]) -> Result<()> + Send + Sync>;

pub(crate) struct Compiled {
    pub program: Arc<Program>,
    pub executable: Box<dyn Executable>,
}

/// Threads that need the same program wait for one of them to compile it.
type Pending = Arc<OnceLock<Result<Arc<Compiled>>>>;

struct Variants {
    /// Keeps the address, which is the key, from being reused, and tells when the kernel is gone.
    kernel: Weak<Entry>,
    programs: FxHashMap<Specialization, Pending>,
}

pub(crate) struct Programs {
    kernels: Mutex<FxHashMap<usize, Variants>>,
    observer: Option<Observer>,
}

impl Programs {
    pub fn new(observer: Option<Observer>) -> Self {
        Self { kernels: Mutex::default(), observer }
    }

    pub fn get(
        &self,
        device: &Device,
        kernel: &Kernel,
        specialization: &Specialization,
        decisions: &[Decision],
    ) -> Result<Arc<Compiled>> {
        let driver = device.driver();
        let compile = || {
            let mut program = Arc::new(kernel.0.compile(specialization, driver.target())?);
            if let Some(observer) = &self.observer {
                observer(&program, &planning::explain(kernel, decisions))?;
            }
            let executable = driver.load(&program).or_else(|failure| {
                program =
                    Arc::new(kernel.0.compile(specialization, &driver.fallback(&failure).ok_or(failure)?)?);
                driver.load(&program)
            })?;
            Ok(Arc::new(Compiled { program, executable }))
        };
        let key = Arc::as_ptr(&kernel.0) as usize;
        let result = self.slot(key, kernel, specialization).get_or_init(compile).clone();
        // The cause may pass, as when memory ran out.
        if result.is_err()
            && let Some(variants) = self.kernels.lock().get_mut(&key)
        {
            variants.programs.remove(specialization);
        }
        result
    }

    fn slot(&self, key: usize, kernel: &Kernel, specialization: &Specialization) -> Pending {
        let mut kernels = self.kernels.lock();
        if let Some(pending) = kernels.get(&key).and_then(|variants| variants.programs.get(specialization)) {
            return pending.clone();
        }
        kernels.retain(|_, variants| variants.kernel.strong_count() > 0);
        let new = || Variants { kernel: Arc::downgrade(&kernel.0), programs: FxHashMap::default() };
        kernels.entry(key).or_insert_with(new).programs.entry(specialization.clone()).or_default().clone()
    }
}
