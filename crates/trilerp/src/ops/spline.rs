//! The prefilter that makes a B-spline pass through the data.
//!
//! It is a convolution with the recursive filter's response, cut off where that falls below the last bit. So each
//! coefficient stands alone, and has the same bits whichever tile computes it.

use trilerp_compiler::SampleFlags;

use super::elementwise::Operand;
use super::job::Job;
use super::line::{IndexRange, Line, length, widened};
use super::warp::write_apart;
use super::warp_plan::WarpPlan;
use super::{Array, DataType, Map, Rounding, Started, Warp};
use crate::footprint::Axis;
use crate::{Address, Error, LaunchBuilder, Result, Sampler, built_in};

/// The radius at order 5 in `f64`.
const MAX_RADIUS: usize = 44;
/// The most neighbours that one invocation makes across the lanes.
const MAX_OUTPUTS: usize = 16;

/// A row is short if it is less than so many times the prefilter's reach.
const SHORT_ROW_RADII: usize = 12;

pub(super) fn check_order(order: usize) -> Result<()> {
    match order {
        2..=5 => Ok(()),
        _ => Err(Error::invalid(format!("a spline with a prefilter has an order of 2 to 5, not {order}"))),
    }
}

/// The roots inside the unit circle of the sampled B-spline's z-transform, the largest first.
fn poles(order: usize) -> Vec<f64> {
    // With s = z + 1/z, that is s + 6 or s + 4, or else s² + 76s + 228 or s² + 26s + 64.
    let sums = match order {
        2 => vec![-6.0],
        3 => vec![-4.0],
        4 => vec![-38.0 + 1216f64.sqrt(), -38.0 - 1216f64.sqrt()],
        _ => vec![-13.0 + 105f64.sqrt(), -13.0 - 105f64.sqrt()],
    };
    sums.into_iter().map(|sum: f64| 2.0 / (sum - (sum * sum - 4.0).sqrt())).collect()
}

/// How far the prefilter reaches.
pub(super) fn radius(order: usize, real: DataType) -> usize {
    let digits = if real == DataType::F64 { f64::MANTISSA_DIGITS } else { f32::MANTISSA_DIGITS };
    (f64::from(digits) / -libm::log2(poles(order)[0].abs())).ceil() as usize
}

/// The response from its centre outward. It sums to 1, so that a flat area stays flat.
fn weights(order: usize, real: DataType) -> Vec<f64> {
    let poles = poles(order);
    let radius = radius(order, real);
    let weight = |distance: usize| {
        let term = |&pole: &f64| {
            let share = |other: &f64| (2.0 - other - 1.0 / other) / (pole + 1.0 / pole - other - 1.0 / other);
            let others: f64 = poles.iter().filter(|&&other| other != pole).map(share).product();
            (0..distance).fold(others * (1.0 - pole) / (1.0 + pole), |weight, _| weight * pole)
        };
        poles.iter().map(term).sum::<f64>()
    };
    let mut weights = Vec::from_iter((0..=radius).map(weight));
    if real == DataType::F32 {
        // The last tap stands for all beyond it. On a steep slope the centre would stand for them badly.
        weights[radius] /= 1.0 - poles[0];
    }
    weights[0] = 1.0 - 2.0 * weights[1..].iter().rev().sum::<f64>();
    weights
}

/// Replaces the job's source with its coefficients over these ranges, one for each of its first axes, of which there
/// must be some. They are put in `destination`, if that is given.
pub(super) fn apply(
    job: &mut Job,
    order: usize,
    ranges: &[IndexRange],
    destination: Option<&Array>,
) -> Result<Started> {
    let radius = radius(order, job.real);
    let weights = weights(order, job.real);
    let lanes = job.grid_order(&[])[0];
    // The order decides the bits, so it is the same for every layout. y is first: in the usual layout, the source's
    // slices may lie a power of two apart and compete for the cache, and those of a pass's result do not.
    let axes = Vec::from_iter((1..ranges.len()).chain([0]));
    // The pass along the lanes needs its taps side by side, so the pass before it extends that axis.
    let lane_taps = || widened(&ranges[lanes], radius);
    // On a CPU, the margins of short rows cost a filter more than a copy does. A border's bits would show which it was.
    let copies_rows = axes[0] == lanes
        || job.source.device().has_vectors()
            && ranges.get(lanes).is_some_and(|row| length(row) < SHORT_ROW_RADII * radius)
            && job.lines[lanes].address != Address::Border;
    let mut filter = |position: usize| {
        let (axis, is_last) = (axes[position], position == axes.len() - 1);
        let destination = destination.filter(|_| is_last);
        let pass = Pass { lanes, axis, range: ranges[axis].clone(), weights: &weights, is_last, destination };
        if axis != lanes {
            return pass
                .across_lanes(job, (!copies_rows && axes.get(position + 1) == Some(&lanes)).then(lane_taps));
        }
        if copies_rows {
            let copy = Pass {
                lanes,
                axis: job.lines.len(),
                range: 0..1,
                weights: &[1.0],
                is_last: false,
                destination: None,
            };
            copy.across_lanes(job, Some(lane_taps()))?;
        }
        pass.along_lanes(job)
    };
    (0..axes.len() - 1).try_for_each(|position| filter(position).map(drop))?;
    filter(axes.len() - 1)
}

/// A convolution along one axis of a job's source.
struct Pass<'a> {
    /// The axis along which neighbouring invocations lie.
    lanes: usize,
    /// The axis that is filtered. One past the last has a single element.
    axis: usize,
    /// The indices along it that the result holds.
    range: IndexRange,
    /// The response, from its centre outward.
    weights: &'a [f64],
    is_last: bool,
    /// Where its result goes, if not in new memory.
    destination: Option<&'a Array>,
}

impl Pass<'_> {
    fn radius(&self) -> usize {
        self.weights.len() - 1
    }

    fn result(&self, job: &Job, shape: Vec<usize>) -> Result<Array> {
        self.destination.cloned().map_or_else(|| job.scratch(shape, self.is_last), Ok)
    }

    /// The neighbours that one invocation makes across the lanes. Each takes three values' worth of registers.
    fn outputs(&self, job: &Job) -> usize {
        match job.source.device().has_vectors() {
            _ if self.radius() == 0 => 1,
            true => 32 / job.real.bytes(),
            false => MAX_OUTPUTS,
        }
    }

    /// Sets what both kernels of spline.wgsl take.
    fn configure(&self, launch: LaunchBuilder, real: DataType) -> LaunchBuilder {
        let mut weights = [0.0; MAX_RADIUS + 1];
        weights[..self.weights.len()].copy_from_slice(self.weights);
        // The rounding errors of smaller weights together stay under half of the last bit of an `f32`.
        let is_large = |weight: &&f64| real == DataType::F32 && weight.abs() > 1.0 / 16.0;
        let near = self.weights[1..].iter().take_while(is_large).count();
        if near > 0 {
            weights[0] = -2.0 * self.weights[near + 1..].iter().sum::<f64>();
        }
        launch.reading_in_rows().set("RADIUS", self.radius()).set("NEAR", near).set("weights", weights)
    }

    /// Meanwhile it extends the lanes' axis to `lane_range`, if that is given.
    fn across_lanes(&self, job: &mut Job, lane_range: Option<IndexRange>) -> Result<Started> {
        let Self { lanes, axis, .. } = *self;
        let side = length(&self.range);
        let mut shape = job.source.shape.clone();
        let mut starts = job.starts.clone();
        for (axis, range) in [(lanes, lane_range.as_ref()), (axis, Some(&self.range))] {
            if let Some(range) = range.filter(|_| axis < shape.len()) {
                shape[axis] = length(range);
                starts[axis] = range.start;
            }
        }
        let result = self.result(job, shape)?;

        let outputs = self.outputs(job);
        let address = job.lines.get(axis).map_or(Address::Clamp, |line| line.address);
        let line = Line { side: job.source.side(axis), address };
        let first = self.range.start - job.starts.get(axis).copied().unwrap_or(0);
        let taps = widened(&(first..first + side.next_multiple_of(outputs) as i64), self.radius());
        let indices = Vec::from_iter(taps.map(|tap| line.texel_at(tap).map_or(-1, |texel| texel as i32)));
        let indices = result.device().constant(&indices)?;

        let mut source = job.source_operand(&[lanes], job.channel_axis)?;
        source.filter_along(axis, line.side);
        source.flags.set(SampleFlags::STAYS_INSIDE, lane_range.is_none());
        let mut destination = Operand::new(&result, &[lanes], job.channel_axis)?;
        destination.filter_along(axis, side);
        let lane_address = if lane_range.is_some() { job.lines[lanes].address } else { Address::Clamp };
        let counts = |other: usize| if other == axis { side.div_ceil(outputs) } else { result.side(other) };
        let pass = job.pass(source, lane_address, destination, &job.grid_order(&[lanes, axis]), counts);
        let started =
            pass.run(&built_in::PREFILTER.blending_in(job.real).kernel("across_lanes")?, |launch| {
                self.configure(launch, job.real)
                    .set("OUTPUTS", outputs)
                    .set("HAS_BORDER", address == Address::Border)
                    .bind("indices", &indices)
                    .set("border", job.in_real(job.border()))
                    .set("first_lane", starts[lanes] - job.starts[lanes])
                    .set("side", side)
            })?;
        job.source = result;
        job.starts = starts;
        job.is_premultiplied = true;
        Ok(started)
    }

    /// The source must hold just the taps of the range, in rising order.
    fn along_lanes(&self, job: &mut Job) -> Result<Started> {
        let lanes = self.lanes;
        let taps = Axis { stride: job.source.byte_stride(lanes), count: 2 * self.radius() as u64 + 1 };
        // Each lane's first tap, from which the filter axis leads to its others.
        job.source = job.source.slice(lanes, 0..length(&self.range))?;
        let mut source = job.source_operand(&[lanes], job.channel_axis)?;
        source.filter_axis = taps;
        source.flags |= SampleFlags::STAYS_INSIDE | SampleFlags::FIXES_LAST_AXIS;
        let result = self.result(job, job.source.shape.clone())?;
        let destination = Operand::new(&result, &[lanes], job.channel_axis)?;

        let order = job.grid_order(&[lanes]);
        let pass = job.pass(source, Address::Clamp, destination, &order, |axis| result.side(axis));
        let kernel = built_in::PREFILTER.blending_in(job.real).kernel("along_lanes")?;
        let started = pass.run(&kernel, |launch| self.configure(launch, job.real))?;
        job.source = result;
        job.starts[lanes] = self.range.start;
        Ok(started)
    }
}

/// Writes the coefficients with which the B-spline of order 2 to 5 passes through `source`, along its first `axes`.
///
/// `address` extends the source, with a border of zero. The filter reaches 13 texels each way at order 3 in `f32`,
/// and 44 at order 5 in `f64`, and so does a NaN. An integer destination is rounded toward zero, as in SciPy.
///
/// ```
/// use trilerp::ops::{self, Array, DataType};
///
/// let row = trilerp::Device::best()?.buffer(&[0f32, 1.0])?;
/// let array = Array::new(&row, DataType::F32, &[2])?;
/// ops::spline_filter(&array, &array, 1, 3, trilerp::Address::Repeat)?;
/// assert_eq!(Vec::from_iter(row.read()?.into_iter().map(f32::round)), [-1.0, 2.0]);
/// # Ok::<(), trilerp::Error>(())
/// ```
pub fn spline_filter(
    source: &Array,
    destination: &Array,
    axes: usize,
    order: usize,
    address: Address,
) -> Result<Started> {
    let _float_mode = crate::DefaultFloatMode::enter();
    let _operation = crate::cancellation::Operation::begin();
    check_order(order)?;
    let sides =
        source.shape.get(..axes).ok_or_else(|| Error::invalid(format!("{source:?} lacks {axes} axes")))?;
    let copy = Warp::new(Map::identity())
        .sampler(Sampler::nearest().address(address))
        .rounding(Rounding::TowardZero);
    let plan = WarpPlan::new(&copy, &source.shape, source.ty, &destination.shape, destination.ty)?;
    write_apart(std::iter::once(source), destination, |destination| {
        let mut job = Job::new(&plan, source.clone(), vec![0; source.shape.len()]);
        let ranges = Vec::from_iter(sides.iter().map(|&side| 0..side as i64));
        if axes > 0 && destination.ty == job.real {
            return apply(&mut job, order, &ranges, Some(destination));
        } else if axes > 0 {
            apply(&mut job, order, &ranges, None)?;
        }
        job.finish(&plan.map, &[], destination)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefilter_undoes_the_sampled_spline() {
        let sampled = [[6.0, 1.0, 0.0], [4.0, 1.0, 0.0], [230.0, 76.0, 1.0], [66.0, 26.0, 1.0]];
        for (order, spline) in (2..).zip(sampled) {
            let weights = weights(order, DataType::F64);
            assert!(weights.len() <= MAX_RADIUS + 1);
            let sum = spline[0] + 2.0 * (spline[1] + spline[2]);
            for at in 0..8i32 {
                let term = |tap: i32| {
                    spline[tap.unsigned_abs() as usize] * weights[(at + tap).unsigned_abs() as usize]
                };
                assert!(
                    ((-2..=2).map(term).sum::<f64>() / sum - f64::from(at == 0)).abs() < 1e-14,
                    "{order} at {at}"
                );
            }
        }
    }
}
