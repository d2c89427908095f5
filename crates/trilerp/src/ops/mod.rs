//! Ready-made operations: resampling with no kernel to write.
//!
//! They use **index coordinates**, x first, in which texel `i` sits at `i`, as in SciPy and OpenCV. Coordinates
//! keep sub-texel accuracy at any size, on a device with no `f64` too. One beyond ±(2³¹ − 128) counts as that limit.
//!
//! ```
//! use trilerp::Device;
//! use trilerp::ops::{Array, DataType, Map, Warp};
//!
//! let device = Device::best()?;
//! let (row, resized) = (device.buffer(&[0u8, 100])?, device.zeros::<u8>(4)?);
//! let (from, to) = (Array::new(&row, DataType::U8, &[2])?, Array::new(&resized, DataType::U8, &[4])?);
//! Warp::new(Map::resize(1)).run(&from, &to)?;
//! assert_eq!(resized.read()?, [0, 25, 75, 100]);
//! # Ok::<(), trilerp::Error>(())
//! ```

mod adjoint;
mod affine;
mod antialias;
mod array;
mod chain;
mod data_type;
mod displacements;
mod edge;
mod elementwise;
mod fixed;
mod gather;
mod grid;
mod halves;
mod job;
mod line;
mod map;
mod map_launch;
mod pattern;
mod points;
mod resample;
mod sample;
mod scipy;
mod separable;
mod shrink;
mod spline;
mod tabulate;
mod tap_table;
mod tiles;
mod warp;
mod warp_axes;
mod warp_plan;

pub(crate) use adjoint::bits_within;
pub use adjoint::{Adjoint, spline_filter_adjoint};
pub use affine::Affine;
pub use array::Array;
pub use chain::Chain;
pub use data_type::DataType;
pub use map::Map;
pub use sample::sample;
pub use scipy::ScipyMode;
pub use spline::spline_filter;
pub use tiles::{Part, Tiles};
pub use warp::{Rounding, Warp};
#[doc(hidden)]
pub use {grid::GridUnits, pattern::Pattern, pattern::WarpCall, points::MatrixUniforms};

use crate::{Event, Explanation, LaunchBuilder, Result};

/// An operation that has been started. Like any launch, it ends before a later read returns.
#[derive(Debug)]
pub struct Started {
    event: Event,
    launch: Option<Box<crate::Launch>>,
}

impl Started {
    fn new(launch: LaunchBuilder) -> Result<Self> {
        let mut launch = Box::new(launch.prepare()?);
        Ok(Self { event: launch.run()?, launch: Some(launch) })
    }

    /// An operation with nothing to do.
    fn empty(device: &crate::Device) -> Result<Self> {
        Ok(Self { event: Event(device.driver().fence()?), launch: None })
    }

    /// Its end.
    pub fn event(&self) -> &Event {
        &self.event
    }

    /// How its last launch reaches each texture, and why.
    pub fn explain(&mut self) -> Result<Vec<Explanation>> {
        self.launch.as_mut().map_or(Ok(Vec::new()), |launch| launch.explain())
    }
}
