//! Write a compute kernel once, in WGSL. Any array is a texture. Every device gives the same bits.
//!
//! ```
//! use trilerp::{Address, Device, Format, Kernel, Sampler};
//!
//! let device = Device::best()?;
//! let kernel = Kernel::from_wgsl(
//!     "var src: texture_1d<f32>;
//!      var smp: sampler;
//!      var<uniform> shift: f32;
//!      var<storage, read_write> dst: array<f32>;
//!
//!      @compute @workgroup_size(64)
//!      fn main(@builtin(global_invocation_id) id: vec3u) {
//!          dst[id.x] = textureSampleLevel(src, smp, f32(id.x) + 0.5 + shift, 0.0).x;
//!      }",
//! )?;
//! let src = device.texture(4, Format::R32_FLOAT, &[10f32, 20.0, 30.0, 40.0])?;
//! let dst = device.zeros::<f32>(4)?;
//! device
//!     .launch(&kernel, 4)
//!     .bind("src", &src)
//!     .bind("smp", Sampler::linear().address(Address::Repeat).texels())
//!     .bind("dst", &dst)
//!     .set("shift", 0.5)
//!     .run()?;
//! assert_eq!(dst.read()?, [15.0, 25.0, 35.0, 25.0]);
//! # Ok::<(), trilerp::Error>(())
//! ```
//!
//! A [`Device`] makes [`Buffer`]s and [`Texture`]s, and runs [`Kernel`]s. Its work is asynchronous and in order,
//! and a read waits for all that came before. Every handle is cheap to clone, `Send` and `Sync`, and may be
//! dropped while a launch still uses it. For a frame loop, keep a prepared [`Launch`] or a [`Program`].

#![deny(unsafe_code)]
#![cfg_attr(
    not(all(feature = "cuda", feature = "hip", feature = "opencl", feature = "wgpu")),
    allow(dead_code, reason = "each driver uses a part")
)]

mod architecture;
mod buffer;
mod built_in;
#[doc(hidden)]
pub mod cancellation;
mod device;
#[allow(unsafe_code)]
mod driver;
mod emit;
mod event;
mod footprint;
mod interop;
mod kernel;
mod launch;
pub mod nanovdb;
pub mod ops;
mod pool;
pub mod primitives;
#[doc(hidden)]
pub mod recording;
mod scratch;
mod size;
mod source;
mod table;
#[doc(hidden)]
pub mod testing;
mod texture;

pub use buffer::Buffer;
pub use bytemuck::Pod;
pub use device::{Device, DeviceInfo, DeviceOptions};
pub use emit::{Emit, Language};
pub use event::Event;
pub use half::f16;
pub use interop::Scope;
pub use kernel::{Binding, BindingKind, Element, Kernel};
pub use launch::{
    Derivative, Explanation, Launch, LaunchBuilder, LaunchShape, Number, Program, Resource, Value,
};
pub use pool::MemoryUsage;
pub use size::Size;
pub use source::Source;
pub use table::Table;
pub use texture::{Texture, TextureOptions, View};
use trilerp_compiler::ir::Scalar;
pub use trilerp_compiler::plan::Path;
pub use trilerp_compiler::{
    Access, Address, Compare, Component, Dimension, Error, ErrorKind, Fault, Filter, Format, Location,
    Precision, Reading, Result, SampleType, Sampler, SamplerState, TextureType,
};
#[doc(hidden)]
pub use trilerp_compiler::{Type, TypeKind};
/// The version of wgpu whose handles trilerp shares.
#[cfg(feature = "wgpu")]
pub use wgpu;
#[doc(hidden)]
pub use {device::Needs, driver::DefaultFloatMode, launch::DerivativeLayout, source::Imported};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct Guide;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/sparse-volumes.md")]
struct SparseVolumes;

#[cfg(doctest)]
#[doc = include_str!("../../../README.md")]
struct Readme;
