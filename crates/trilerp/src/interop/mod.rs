//! Sharing a device and its memory with the application around trilerp.

#[cfg(feature = "cuda")]
#[allow(unsafe_code)]
mod cuda;
#[cfg(feature = "wgpu")]
mod wgpu;
