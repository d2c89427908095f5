//! Ways for trilerp's own tests and benchmarks to look inside. None of this is stable.

use std::sync::Arc;

use trilerp_compiler::{Program, print};

use crate::driver::host::Host;
use crate::{Device, Explanation, Result};

/// The interpreter with an NVIDIA GPU's limits and a model of its texture unit. It plans, tiles, coarsens and
/// predicates as `cuda` does, so those run with no GPU. `observer` gets each program's CUDA source and plan.
pub fn simulated_gpu(observer: impl Fn(&str, &[Explanation]) + Send + Sync + 'static) -> Result<Device> {
    let observe =
        move |program: &Program, plan: &[Explanation]| observer(&print::source(program, &print::CUDA), plan);
    Ok(Device::new(Arc::new(Host::simulating_gpu()?), Some(Box::new(observe))))
}

/// Compiles CUDA source for `sm_90` with NVRTC, as `cuda` would, and returns the PTX. It needs no GPU.
/// The error is [`Unsupported`](crate::ErrorKind::Unsupported) where there is no NVRTC.
#[cfg(feature = "cuda")]
pub fn cuda_to_ptx(source: &str) -> Result<String> {
    crate::driver::cuda::compile_to_ptx(source)
}
