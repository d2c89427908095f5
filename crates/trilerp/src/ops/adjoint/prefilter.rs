//! The adjoint of a spline's prefilter, which extends its source by an address mode and then convolves it.
//!
//! The convolution is symmetric, so it is its own adjoint. That of the extension adds each texel's copies.

use std::array;

use crate::ops::job::Job;
use crate::ops::line::{IndexRange, length, widened};
use crate::ops::{Array, DataType, Map, Started, Warp, spline};
use crate::{Address, Error, Result, Sampler};

/// Room for the gradient of a job's coefficients over these ranges.
pub(super) fn room_for(job: &Job, ranges: &[IndexRange]) -> Result<Array> {
    let shape =
        Vec::from_iter(ranges.iter().map(length).chain(job.source.shape[ranges.len()..].iter().copied()));
    let order = Vec::from_iter(0..shape.len());
    Array::scratch(job.source.device(), job.real, shape, &order)
}

/// `coefficients` is the gradient of those that the job holds.
pub(super) fn pull_back(job: &Job, order: usize, coefficients: &Array, of_source: &Array) -> Result<Started> {
    let (axes, radius) = (job.resampled, spline::radius(order, job.real));
    let mut convolution = Job::for_passes(coefficients.clone(), job.real);
    convolution.lines[..axes].iter_mut().for_each(|line| line.address = Address::Border);
    let ranges = Vec::from_iter(convolution.lines[..axes].iter().map(|line| widened(&line.whole(), radius)));
    spline::apply(&mut convolution, order, &ranges, None)?;

    let firsts = Vec::from_iter(job.starts[..axes].iter().map(|&start| (start - radius as i64) as f64));
    let addresses = array::from_fn(|axis| job.lines[axis.min(axes - 1)].address);
    let extension = Warp::new(Map::scaling(&firsts, &[1.0; 3][..axes], &[0.0; 3][..axes])?)
        .sampler(Sampler::nearest().address_axes(addresses))
        .no_fill();
    extension.adjoint(of_source, &convolution.source).of_source(of_source).run()
}

/// Writes the gradient of [`spline_filter`](crate::ops::spline_filter)'s source, from the `gradient` of its result.
///
/// ```
/// use trilerp::ops::{self, Array, DataType::F32};
///
/// let device = trilerp::Device::best()?;
/// let (given, found) = (device.buffer(&[1f32, 0.0])?, device.zeros::<f32>(2)?);
/// let (from, to) = (Array::new(&given, F32, &[2])?, Array::new(&found, F32, &[2])?);
/// ops::spline_filter_adjoint(&from, &to, 1, 3, trilerp::Address::Repeat)?;
/// assert_eq!(Vec::from_iter(found.read()?.into_iter().map(f32::round)), [2.0, -1.0]);
/// # Ok::<(), trilerp::Error>(())
/// ```
pub fn spline_filter_adjoint(
    gradient: &Array,
    of_source: &Array,
    axes: usize,
    order: usize,
    address: Address,
) -> Result<Started> {
    let _float_mode = crate::DefaultFloatMode::enter();
    let _operation = crate::cancellation::Operation::begin();
    spline::check_order(order)?;
    gradient.device().check_owns(of_source.device())?;
    if gradient.shape != of_source.shape || axes > gradient.shape.len() || !of_source.ty.is_float() {
        return Err(Error::invalid(format!(
            "{gradient:?} and {of_source:?} need the same shape, of at least {axes} axes, and the second floats"
        )));
    }
    if axes == 0 || gradient.shape.contains(&0) {
        return of_source.copy_from(gradient);
    }
    let real =
        if gradient.ty.needs_f64() || of_source.ty.needs_f64() { DataType::F64 } else { DataType::F32 };
    // A warp takes three axes at a time.
    let (now, later) = (axes.min(3), axes.saturating_sub(3));
    let result = match later {
        0 => of_source.clone(),
        _ => Array::scratch(gradient.device(), real, gradient.shape.clone(), &gradient.memory_order())?,
    };
    let mut job = Job { resampled: now, ..Job::for_passes(gradient.clone(), real) };
    job.lines[..now].iter_mut().for_each(|line| line.address = address);
    let started = pull_back(&job, order, gradient, &result)?;
    if later == 0 {
        return Ok(started);
    }
    let rotated = Vec::from_iter((now..gradient.shape.len()).chain(0..now));
    spline_filter_adjoint(&result.with_axes(&rotated), &of_source.with_axes(&rotated), later, order, address)
}
