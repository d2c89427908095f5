//! Sharing a device and its memory with the application around trilerp.

#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod cuda;
#[allow(unsafe_code)]
mod host;
#[allow(unsafe_code)]
mod scope;
#[cfg(feature = "wgpu")]
mod wgpu;

pub use scope::Scope;
