//! Builds each operation's kernel for a number of axes and a precision, since WGSL has no generics.

use std::sync::LazyLock;

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

use crate::{Kernel, Result, Scalar};

/// Kernels by their text. A device compiles a [`Kernel`] once, so the same one must come back each time.
static PARSED: LazyLock<Mutex<FxHashMap<String, Kernel>>> = LazyLock::new(Mutex::default);

/// What every operation is specialised for.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    pub axes: usize,
    /// Whether texels are blended in `f64`.
    pub wide: bool,
}

impl Variant {
    pub fn warp(self) -> Result<Kernel> {
        let (axes, used) = (self.axes, self.swizzle());
        let store = if self.wide { format!("trilerp_store_{axes}d_f64") } else { "textureStore".into() };
        let own = format!(
            "var destination: texture_storage_{axes}d<rgba32float, write>;
             fn has_texel(at: vec3u) -> bool {{ return all(at.{used} < textureDimensions(destination)); }}
             fn store(at: vec3u, value: vec4<Real>) {{ {store}(destination, at.{used}, value); }}"
        );
        self.parse("warp.wgsl", &own, include_str!("warp.wgsl"))
    }

    pub fn sample(self, channels: usize, value: Scalar) -> Result<Kernel> {
        let own = format!("const CHANNELS = {channels}u; alias Value = {value};");
        self.parse("sample.wgsl", &own, include_str!("sample.wgsl"))
    }

    fn swizzle(self) -> &'static str {
        &"xyz"[..self.axes]
    }

    fn parse(self, name: &str, declarations: &str, body: &str) -> Result<Kernel> {
        let (axes, used, point) = (self.axes, self.swizzle(), include_str!("point.wgsl"));
        let (real, suffix) = if self.wide { ("f64", "_f64") } else { ("f32", "") };
        let text = format!(
            "enable wgpu_f64;
             const AXES = {axes}u;
             alias Real = {real};
             var source: texture_{axes}d<f32>;
             fn blend(texel: vec3i, fraction: vec3<Real>) -> vec4<Real> {{
                 return trilerp_sample_{axes}d{suffix}(source, its_sampler, texel.{used}, fraction.{used});
             }}
             {declarations}\n{point}\n{body}"
        );
        if let Some(kernel) = PARSED.lock().get(&text) {
            return Ok(kernel.clone());
        }
        let kernel = Kernel::internal(name, &text)?;
        Ok(PARSED.lock().entry(text).or_insert(kernel).clone())
    }
}
