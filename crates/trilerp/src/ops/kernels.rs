//! Builds each operation's kernel for a number of axes and a precision, since WGSL has no generics.

use crate::{Kernel, Result, Scalar};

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
        self.parse(&own, include_str!("warp.wgsl"))
    }

    pub fn sample(self, channels: usize, value: Scalar) -> Result<Kernel> {
        let own = format!("const CHANNELS = {channels}u; alias Value = {value};");
        self.parse(&own, include_str!("sample.wgsl"))
    }

    fn swizzle(self) -> &'static str {
        &"xyz"[..self.axes]
    }

    fn parse(self, declarations: &str, body: &'static str) -> Result<Kernel> {
        let (axes, used) = (self.axes, self.swizzle());
        let (real, suffix) = if self.wide { ("f64", "_f64") } else { ("f32", "") };
        let text = format!(
            "enable wgpu_f64;
             const AXES = {axes}u;
             alias Real = {real};
             var source: texture_{axes}d<f32>;
             fn blend(texel: vec3i, fraction: vec3<Real>) -> vec4<Real> {{
                 return trilerp_sample_{axes}d{suffix}(source, its_sampler, texel.{used}, fraction.{used});
             }}
             {declarations}"
        );
        Kernel::built_in(&text, &[include_str!("point.wgsl"), body], "main")
    }
}
