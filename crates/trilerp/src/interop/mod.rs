//! Sharing a device and its memory with the application around trilerp.

#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod cuda;
#[allow(unsafe_code)]
mod host;
#[cfg(feature = "wgpu")]
mod wgpu;
