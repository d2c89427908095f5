//! Resampling one texture onto another.

use super::kernels::Variant;
use super::{Affine, Started, as_floats, needs_f64, start};
use crate::{Error, Result, Sampler, Texture};

/// How [`warp`] samples, and what it does outside the source.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct WarpOptions {
    sampler: Sampler,
    fill: Option<[f64; 4]>,
}

impl Default for WarpOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl WarpOptions {
    /// The sampler `linear,clamp,exact`, and zero outside the source.
    pub const fn new() -> Self {
        Self { sampler: Sampler::linear(), fill: Some([0.0; 4]) }
    }

    /// Sets the sampler. Until [`no_fill`](Self::no_fill), its address modes matter only next to the edges.
    pub const fn sampler(self, sampler: Sampler) -> Self {
        Self { sampler, ..self }
    }

    /// Sets the value of a point that is NaN or outside the source, which on an axis of `n` texels reaches from
    /// -0.5 up to, but not including, `n` - 0.5. It is never blended with a texel.
    pub const fn fill(self, rgba: [f64; 4]) -> Self {
        Self { fill: Some(rgba), ..self }
    }

    /// Leaves points outside the source to the sampler's address modes.
    pub const fn no_fill(self) -> Self {
        Self { fill: None, ..self }
    }
}

/// Sets each texel of `destination` to the value of `source` at the point to which `map` takes it.
///
/// The two may differ in size and format, and must not overlap. Integers are rounded to nearest and saturate.
/// Each texel is one sample, so a map that shrinks does not antialias.
pub fn warp(source: &Texture, destination: &Texture, map: &Affine, options: &WarpOptions) -> Result<Started> {
    let (from, to, axes) = (source.size(), destination.size(), map.axes());
    if from.len() != axes || to.len() != axes {
        return Err(Error::invalid(format!("a {axes}D map cannot warp a {from} texture to a {to} one")));
    }
    let wide = needs_f64(source.format()) || needs_f64(destination.format());
    // A fill past the range of f32 saturates, as any other value would.
    let fill = options.fill.unwrap_or_default().map(|value| if wide { value } else { (value as f32).into() });
    let launch = source
        .device()
        .launch(&Variant { axes, wide }.warp()?, to)
        .bind("destination", &as_floats(destination)?)
        .set("map", map)
        .set("source_end", from.padded(1).map(|side| side as f64 - 0.5))
        .set("fills", options.fill.is_some())
        .set("fill", fill);
    start(launch, source, options.sampler)
}
