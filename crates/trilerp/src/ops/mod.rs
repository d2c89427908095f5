//! Ready-made operations: resampling with no kernel to write.
//!
//! They use **index coordinates**, x first, in which texel `i` sits at `i`, as in SciPy and OpenCV. Coordinates
//! are `f64`, so they keep sub-texel accuracy at any size. One that is NaN counts as 0, and one beyond
//! ±(2³¹ − 128) counts as that limit.
//!
//! Values are in the units that the [`Format`] reads: [`Reading::Plain`] keeps the stored numbers as they are,
//! and [`Reading::Integer`] is taken to mean the same. A sampler's `texels` flag is ignored.
//!
//! ```
//! use trilerp::ops::{self, Affine, WarpOptions};
//! use trilerp::{Device, Format};
//!
//! let device = Device::best()?;
//! let source = device.texture(2, Format::R32_FLOAT, &[0f32, 100.0])?;
//! let resized = device.zeros_texture(4, Format::R32_FLOAT)?;
//! ops::warp(&source, &resized, &Affine::resize(2, 4)?, &WarpOptions::new())?;
//! assert_eq!(resized.read::<f32>()?, [0.0, 25.0, 75.0, 100.0]);
//! # Ok::<(), trilerp::Error>(())
//! ```

mod affine;
mod kernels;
mod sample;
mod warp;

pub use affine::Affine;
pub use sample::{SampleOptions, sample};
pub use warp::{WarpOptions, warp};

use crate::{Component, Error, Event, Explanation, Format, LaunchBuilder, Reading, Result, Sampler, Texture};

/// An operation that has been started. Like any launch, it ends before a later read returns.
#[derive(Debug)]
#[non_exhaustive]
pub struct Started {
    /// Its end.
    pub event: Event,
    /// How it reaches each texture, and why.
    pub explanations: Vec<Explanation>,
}

/// Whether `format` holds numbers that `f32` cannot. The operations blend those in `f64`.
pub fn needs_f64(format: Format) -> bool {
    matches!(format.component(), Component::U32 | Component::I32 | Component::F64)
}

/// Binds what `point.wgsl` declares, and starts the launch.
fn start(launch: LaunchBuilder, source: &Texture, sampler: Sampler) -> Result<Started> {
    if sampler.state().compare.is_some() {
        return Err(Error::invalid(format!("cannot resample with `{sampler}`, which has a comparison")));
    }
    let mut launch = launch.bind("source", &as_floats(source)?).bind("its_sampler", sampler).prepare()?;
    Ok(Started { explanations: launch.explain()?, event: launch.run()? })
}

fn as_floats(texture: &Texture) -> Result<Texture> {
    match texture.format().reading() {
        Reading::Integer => texture.reinterpret(texture.format().with_reading(Reading::Plain)?),
        _ => Ok(texture.clone()),
    }
}
