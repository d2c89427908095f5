//! The kernels that a device has compiled.

use std::sync::{Arc, OnceLock, Weak};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use trilerp_compiler::{Entry, Program, Specialization, Target};

use super::planning::{self, Decision};
use crate::driver::host::Host;
use crate::driver::long_compile::{abandonable, announce_if_slow};
use crate::driver::{DefaultFloatMode, Executable};
use crate::{Device, ErrorKind, Explanation, Kernel, Result, cancellation};

/// Told of each program that a device compiles.
pub(crate) type Observer = Box<dyn Fn(&Program, &[Explanation]) -> Result<()> + Send + Sync>;

pub(crate) struct Compiled {
    pub program: Arc<Program>,
    pub executable: Box<dyn Executable>,
}

/// The most variants of one kernel that a device keeps. Each value of an override makes one.
const MAX_VARIANTS: usize = 128;

/// Threads that need the same program wait for one of them to compile it.
type Pending = Arc<OnceLock<Result<Arc<Compiled>>>>;

struct Variant {
    program: Pending,
    last_use: u64,
}

struct Variants {
    /// Keeps the address, which is the key, from being reused, and tells when the kernel is gone.
    kernel: Weak<Entry>,
    programs: FxHashMap<Specialization, Variant>,
    /// Counts the uses.
    clock: u64,
}

impl Variants {
    fn find(&mut self, specialization: &Specialization) -> Option<Pending> {
        let variant = self.programs.get_mut(specialization)?;
        self.clock += 1;
        variant.last_use = self.clock;
        Some(variant.program.clone())
    }

    /// Makes room for one more by removing the least recently used. Launches keep their own code loaded.
    fn evict(&mut self) -> Option<Variant> {
        if self.programs.len() < MAX_VARIANTS {
            return None;
        }
        let (oldest, _) = self.programs.iter().min_by_key(|(_, variant)| variant.last_use)?;
        self.programs.remove(&oldest.clone())
    }
}

pub(crate) struct Programs {
    kernels: Mutex<FxHashMap<usize, Variants>>,
    observer: Option<Arc<Observer>>,
}

impl Programs {
    pub fn new(observer: Option<Observer>) -> Self {
        Self { kernels: Mutex::default(), observer: observer.map(Arc::new) }
    }

    pub fn get(
        &self,
        device: &Device,
        kernel: &Kernel,
        specialization: &Specialization,
        decisions: &[Decision],
    ) -> Result<Arc<Compiled>> {
        let compile = || {
            let work = || self.compile(device, kernel, specialization, decisions);
            announce_if_slow(kernel.0.name(), &device.info().name, work)
        };
        let key = Arc::as_ptr(&kernel.0) as usize;
        loop {
            let (pending, is_new) = self.find_or_insert(key, kernel, specialization);
            // Waiting inside `get_or_init` for another thread's compilation would miss a signal.
            if !is_new && pending.get().is_none() && cancellation::is_interruptible() {
                cancellation::poll(|| Ok(pending.get().is_some()))?;
            }
            let mut is_compiled_here = false;
            let result = pending.get_or_init(|| {
                is_compiled_here = true;
                compile()
            });
            let Err(error) = result else { return result.clone() };
            // The cause may pass, as when memory ran out.
            if let Some(variants) = self.kernels.lock().get_mut(&key) {
                variants.programs.retain(|_, variant| !Arc::ptr_eq(&variant.program, &pending));
            }
            // A signal that interrupts another thread's compilation does not fail this thread's launch.
            if is_compiled_here || error.kind() != ErrorKind::Cancelled {
                return Err(error.clone());
            }
        }
    }

    fn compile(
        &self,
        device: &Device,
        kernel: &Kernel,
        specialization: &Specialization,
        decisions: &[Decision],
    ) -> Result<Arc<Compiled>> {
        let _float_mode = DefaultFloatMode::enter();
        let driver = device.driver();
        if device.driver_as::<Host>().is_some_and(Host::holds_to_webgpu)
            && kernel.0.derivative().is_none()
            && !crate::built_in::has(kernel)
        {
            kernel.0.check_webgpu(&specialization.bindings, driver.target().subgroup_width)?;
        }
        let translate = |target: Target| {
            let (entry, specialization) = (kernel.0.clone(), specialization.clone());
            abandonable(move || Ok(Arc::new(entry.compile(&specialization, &target)?)))
        };
        let load = |program: &Arc<Program>| {
            // The CPU's driver watches for signals itself, so as to stop its C compiler.
            if device.driver_as::<Host>().is_some() {
                return driver.load(program);
            }
            let (driver, program) = (driver.clone(), program.clone());
            abandonable(move || driver.load(&program))
        };

        let mut program = translate(driver.target().clone())?;
        if let Some(observer) = self.observer.clone() {
            let (program, plan) = (program.clone(), planning::explain(kernel, decisions));
            abandonable(move || observer(&program, &plan))?;
        }
        let executable = load(&program).or_else(|failure| {
            program = translate(driver.fallback(&failure).ok_or(failure)?)?;
            load(&program)
        })?;
        Ok(Arc::new(Compiled { program, executable }))
    }

    /// Also says whether the variant is new.
    fn find_or_insert(
        &self,
        key: usize,
        kernel: &Kernel,
        specialization: &Specialization,
    ) -> (Pending, bool) {
        let mut kernels = self.kernels.lock();
        if let Some(pending) = kernels.get_mut(&key).and_then(|variants| variants.find(specialization)) {
            return (pending, false);
        }
        let dead = Vec::from_iter(kernels.extract_if(|_, variants| variants.kernel.strong_count() == 0));
        let new = || Variants { kernel: Arc::downgrade(&kernel.0), programs: FxHashMap::default(), clock: 0 };
        let variants = kernels.entry(key).or_insert_with(new);
        let evicted = variants.evict();
        let pending = Pending::default();
        variants.clock += 1;
        let variant = Variant { program: pending.clone(), last_use: variants.clock };
        variants.programs.insert(specialization.clone(), variant);
        // Unloading code may wait for a GPU, which must not hold up other threads' launches.
        drop(kernels);
        drop((dead, evicted));
        (pending, true)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::MAX_VARIANTS;
    use crate::{Kernel, Result, testing};

    #[test]
    fn the_least_recently_used_variant_goes_and_a_prepared_launch_keeps_its_own() -> Result<()> {
        let compiled = Arc::new(AtomicUsize::new(0));
        let counter = compiled.clone();
        let device =
            testing::simulated_gpu("sm_90", move |_, _| _ = counter.fetch_add(1, Ordering::Relaxed))?;
        let kernel = Kernel::from_wgsl(
            "override v: u32; var<storage, read_write> out: u32; @compute @workgroup_size(1) fn main() { out = v; }",
        )?;
        let out = device.zeros::<u32>(1)?;
        let launch = |value: u32| device.launch(&kernel, 1).bind("out", &out).set("v", value);
        let compilations = || compiled.swap(0, Ordering::Relaxed);

        let mut prepared = launch(7777).prepare()?;
        for value in 1..=MAX_VARIANTS as u32 {
            launch(0).run()?;
            launch(value).run()?;
        }
        assert_eq!(compilations(), MAX_VARIANTS + 2);
        prepared.run()?;
        assert_eq!((out.read()?[0], compilations()), (7777, 0));
        launch(7777).run()?;
        assert_eq!((out.read()?[0], compilations()), (7777, 1));
        Ok(())
    }
}
