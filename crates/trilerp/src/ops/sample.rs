//! Sampling a texture at a list of points.

use super::kernels::Variant;
use super::{Started, needs_f64, start};
use crate::{Buffer, Error, Pod, Result, Sampler, Scalar, Texture};

/// How [`sample`] samples.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct SampleOptions {
    sampler: Sampler,
}

impl SampleOptions {
    /// The sampler `linear,clamp,exact`.
    pub const fn new() -> Self {
        Self { sampler: Sampler::linear() }
    }

    /// Sets the sampler.
    pub const fn sampler(mut self, sampler: Sampler) -> Self {
        self.sampler = sampler;
        self
    }
}

/// Writes the value of `source` at each point to `values`, which holds `f32` or `f64`.
///
/// `points` has one coordinate for each axis of the source, x first, point after point. `values` has one number
/// for each of its channels, in the same way. [`needs_f64`] says whether `f32` would lose some of the data.
///
/// ```
/// use trilerp::ops::{self, SampleOptions};
/// use trilerp::{Device, Format};
///
/// let device = Device::best()?;
/// let image = device.texture([2, 2], Format::R32_FLOAT, &[0f32, 10.0, 20.0, 30.0])?;
/// let (points, values) = (device.buffer(&[0.25, 0.75, 1.0, 0.0])?, device.zeros::<f32>(2)?);
/// ops::sample(&image, &points, &values, &SampleOptions::new())?;
/// assert_eq!(values.read()?, [17.5, 10.0]);
/// # Ok::<(), trilerp::Error>(())
/// ```
pub fn sample<T: Pod>(
    source: &Texture,
    points: &Buffer<f64>,
    values: &Buffer<T>,
    options: &SampleOptions,
) -> Result<Started> {
    let Some(scalar @ (Scalar::F32 | Scalar::F64)) = Buffer::<T>::scalar() else {
        return Err(Error::invalid(format!("samples are f32 or f64, not {}", std::any::type_name::<T>())));
    };
    let (axes, channels) = (source.size().len(), source.format().channels());
    if !points.len().is_multiple_of(axes) {
        return Err(Error::invalid(format!("{} coordinates do not make whole {axes}D points", points.len())));
    }
    let count = points.len() / axes;
    let room = values.len() * size_of::<T>() / scalar.bytes() as usize;
    if room != count * channels {
        return Err(Error::invalid(format!(
            "{count} points of {} give {} numbers, but the buffer of values holds {room}",
            source.format(),
            count * channels
        )));
    }
    let wide = needs_f64(source.format()) || scalar == Scalar::F64;
    let kernel = Variant { axes, wide }.sample(channels, scalar)?;
    let launch = source.device().launch(&kernel, count).bind("points", points).bind("values", values);
    start(launch, source, options.sampler)
}
