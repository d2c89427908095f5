//! `trilerp._native`: what the Python package in `python/trilerp` needs of the `trilerp` crate.
//!
//! Shapes are in NumPy's order here. Whatever may block runs without the GIL, which is also what lets a
//! DLPack deleter take it from any thread.

#![deny(unsafe_code)]

mod derivative;
mod device;
#[allow(unsafe_code)]
mod dlpack;
mod error;
mod float_mode;
mod grid;
mod kernel;
mod primitives;
mod program;
mod repeats;
mod signals;
mod signature;
mod tensor;
mod texture;
mod transform;
mod types;
mod warp;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        device::{Device, list_devices, note_fork},
        error::KernelFault,
        float_mode::{SavedFloatMode, reset_float_mode},
        grid::Grid,
        kernel::{Kernel, Sampler},
        primitives::{primitive, workgroups},
        program::Program,
        repeats::Repeats,
        signature::Library,
        tensor::Tensor,
        texture::{Table, Texture},
        transform::read_transform,
        types::Type,
        warp::{Warp, spline_filter, spline_filter_adjoint},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Unlike Python's own, these have the same bits on every system.
    #[pyo3::pyfunction]
    fn sin_cos(radians: f64) -> (f64, f64) {
        libm::sincos(radians)
    }

    #[pyo3::pyfunction]
    fn command(py: pyo3::Python<'_>, arguments: Vec<std::ffi::OsString>) -> u8 {
        py.detach(|| trilerp_cli::main(arguments.into_iter()))
    }
}
