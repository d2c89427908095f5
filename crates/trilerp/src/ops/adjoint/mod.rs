//! The gradients of a warp's source and of its map, from that of its result.

mod matrices;
mod prefilter;
mod pullback;
mod strips;
mod sums;

pub use prefilter::spline_filter_adjoint;
pub(crate) use sums::bits_within;

use super::job::Job;
use super::map::Kind;
use super::warp::check_writable;
use super::warp_plan::WarpPlan;
use super::{Array, DataType, Started, Warp, spline};
use crate::{Error, Result};
use pullback::Pullback;
use strips::sum_into;

/// The gradients of a loss by a warp's inputs, from its gradient by the warp's result.
///
/// Each has the shape of its input and any float type, and is overwritten. They have the same bits in every run,
/// and on every device. `docs/gradients.md` has their error bound.
///
/// ```
/// use trilerp::ops::{Array, DataType::F32, Map, Warp};
///
/// let device = trilerp::Device::best()?;
/// let array = |numbers: &[f32], shape: &[usize]| Array::new(&device.buffer(numbers)?, F32, shape);
/// let (source, points) = (array(&[0.0, 10.0], &[2])?, array(&[0.25], &[1, 1])?);
/// let (of_source, of_points) = (device.zeros::<f32>(2)?, device.zeros::<f32>(1)?);
/// Warp::new(Map::field(points))
///     .adjoint(&source, &array(&[4.0], &[1])?)
///     .of_source(&Array::new(&of_source, F32, &[2])?)
///     .of_map(&Array::new(&of_points, F32, &[1, 1])?)
///     .run()?;
/// assert_eq!((of_source.read()?, of_points.read()?), (vec![3.0, 1.0], vec![40.0]));
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "it does nothing until `run` is called"]
pub struct Adjoint {
    warp: Warp,
    source: Array,
    gradient: Array,
    of_source: Option<Array>,
    of_map: Option<Array>,
    of_displacements: Option<Array>,
    has_float_atomics: bool,
}

impl Warp {
    /// Its adjoint at `source`, for the `gradient` of its result. The source's own gradient needs only its shape.
    pub fn adjoint(&self, source: &Array, gradient: &Array) -> Adjoint {
        Adjoint {
            warp: self.clone(),
            source: source.clone(),
            gradient: gradient.clone(),
            of_source: None,
            of_map: None,
            of_displacements: None,
            has_float_atomics: false,
        }
    }
}

impl Adjoint {
    /// Asks for the gradient of the source.
    pub fn of_source(self, gradient: &Array) -> Self {
        Self { of_source: Some(gradient.clone()), ..self }
    }

    /// Asks for that of the map's field or matrices.
    pub fn of_map(self, gradient: &Array) -> Self {
        Self { of_map: Some(gradient.clone()), ..self }
    }

    /// Asks for that of the map's [displacements](super::Map::displaced), or of their control points.
    pub fn of_displacements(self, gradient: &Array) -> Self {
        Self { of_displacements: Some(gradient.clone()), ..self }
    }

    /// Sums the source's gradient with float atomics, unless it blends in `f64`. That needs less memory and is often
    /// faster, but the last bits change from run to run.
    pub fn float_atomics(self) -> Self {
        Self { has_float_atomics: true, ..self }
    }

    /// Starts it, with all arrays on one device. No gradient that it writes may overlap another array that it uses.
    pub fn run(&self) -> Result<Started> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let _operation = crate::cancellation::Operation::begin();
        let Self { source, gradient, .. } = self;
        let plan = WarpPlan::new(&self.warp, &source.shape, source.ty, &gradient.shape, gradient.ty)?;
        self.check(&plan)?;
        if gradient.shape.contains(&0) || self.outputs().next().is_none() {
            self.outputs().try_for_each(|output| fill_with_zeros(output).map(drop))?;
            return Started::empty(gradient.device());
        }
        match (plan.resampled, &self.of_source) {
            (0, Some(of_source)) => {
                let order =
                    Vec::from_iter([usize::MAX].repeat(plan.mapped).into_iter().chain(plan.source_order));
                sum_into(
                    &gradient.with_axes(&plan.destination_order),
                    &of_source.with_axes(&order),
                    plan.real,
                )
            }
            _ => self.pull_back(&plan),
        }
    }

    fn outputs(&self) -> impl Iterator<Item = &Array> {
        [&self.of_source, &self.of_map, &self.of_displacements].into_iter().flatten()
    }

    fn needs_slopes(&self) -> bool {
        self.of_map.is_some() || self.of_displacements.is_some()
    }

    fn check(&self, plan: &WarpPlan) -> Result<()> {
        let antialiases = plan.settings.antialiases == Some(true) || plan.shrinks.iter().any(Option::is_some);
        if plan.settings.has_alpha
            || antialiases
            || plan.settings.smooths_labels
            || matches!(plan.map, Kind::Chain(_))
        {
            return Err(Error::unsupported(
                "a warp that weighs by alpha, that antialiases, or that has smooth labels or a chain, has no adjoint",
            ));
        }
        if plan.joins_channels && plan.map.arrays(plan.mapped).any(|(array, first)| array.side(first) > 1) {
            return Err(Error::invalid("channels with a value each must share their points"));
        }
        if plan.mapped > super::elementwise::MAX_COLUMNS {
            return Err(Error::unsupported(format!(
                "a gradient takes points along up to five axes, not {}: merge some",
                plan.mapped
            )));
        }
        let pairs = [
            ("the source", &self.of_source, Some(&self.source)),
            ("the map", &self.of_map, plan.map.array()),
            ("the displacements", &self.of_displacements, plan.map.displacements().map(|given| &given.array)),
        ];
        for (subject, output, input) in pairs {
            let Some(output) = output else { continue };
            let input = input
                .ok_or_else(|| Error::invalid(format!("{subject} must be an array to have a gradient")))?;
            if output.shape != input.shape || !output.ty.is_float() {
                return Err(Error::invalid(format!(
                    "the gradient of {subject} needs floats of the shape {:?}, not {output:?}",
                    input.shape
                )));
            }
        }
        let maps = plan.map.arrays(plan.mapped).map(|(array, _)| array);
        let inputs = maps.chain([&self.gradient]).chain(self.needs_slopes().then_some(&self.source));
        let arrays = Vec::from_iter(self.outputs().chain(inputs).filter(|array| !array.shape.contains(&0)));
        arrays.iter().try_for_each(|array| self.gradient.device().check_owns(array.device()))?;
        for (position, output) in self.outputs().filter(|array| !array.shape.contains(&0)).enumerate() {
            check_writable(output)?;
            if arrays[position + 1..].iter().any(|other| other.may_overlap(output)) {
                return Err(Error::invalid("a gradient overlaps another array of the same adjoint"));
            }
        }
        Ok(())
    }

    fn pull_back(&self, plan: &WarpPlan) -> Result<Started> {
        let (resampled, mapped) = (plan.resampled, plan.mapped);
        // The first untouched axis is to hold the channels, which share their points. At least one of items follows.
        let has_channels = plan.map.arrays(mapped).all(|(array, first)| array.side(first) == 1);
        let untouched = (plan.lines.len() - resampled + usize::from(!has_channels)).max(2);
        let arranged = |array: &Array, first: usize| match has_channels {
            true => array.with_rank(first + untouched),
            false => array.with_new_axis(first, first + untouched),
        };
        let in_order = |array: &Array| arranged(&array.with_axes(&plan.source_order), resampled);
        let gradient = arranged(&self.gradient.with_axes(&plan.destination_order), mapped);
        let map = plan.map.with_arrays(mapped, |array, first| Ok(arranged(array, first)))?;
        let of_map = self.of_map.as_ref().map(|array| arranged(array, map.own_axes(mapped)));
        let of_source = self.of_source.as_ref().map(in_order);

        let mut job = Job::new(plan, in_order(&self.source), vec![0; resampled + untouched]);
        job.lines = [&plan.lines[..resampled], &job.source.clamped_lines()[resampled..]].concat();
        let whole = Vec::from_iter(plan.whole_sides.iter().map(|&side| 0..side));
        let order = plan.settings.prefilter_order();
        let ranges = order.map(|order| plan.coefficient_ranges(order, &plan.bounds(&whole)));
        let mut to_texels = of_source.clone();
        if let Some((order, ranges)) = order.zip(ranges.as_ref()) {
            let coefficients =
                self.of_source.is_some().then(|| prefilter::room_for(&job, ranges)).transpose()?;
            match coefficients.as_ref().filter(|_| !self.needs_slopes()) {
                Some(coefficients) => job.source = coefficients.clone(),
                None => drop(spline::apply(&mut job, order, ranges, None)?),
            }
            job.starts.iter_mut().zip(ranges).for_each(|(start, range)| *start = range.start);
            job.stays_inside = plan.settings.is_bounded();
            job.is_premultiplied = true;
            to_texels = coefficients;
        }
        if !self.needs_slopes() {
            job.source = gradient.stand_in(&job.source.shape);
        }

        let points_shape =
            [&[resampled], &plan.whole_sides[..], &[1], &gradient.shape[mapped + 1..]].concat();
        let in_place =
            of_map.clone().filter(|array| matches!(map, Kind::Field(_)) && array.shape == points_shape);
        let to_points = match &in_place {
            None if self.needs_slopes() => Some(planes(&job, points_shape)?),
            _ => in_place.clone(),
        };
        let pullback = Pullback { job, map, gradient, mapped, to_texels, to_points };
        let mut started = pullback.run(self.has_float_atomics)?;

        let Pullback { job, to_texels, to_points, .. } = &pullback;
        if let (Some(order), Some(coefficients), Some(of_source)) = (order, to_texels, &of_source) {
            started = prefilter::pull_back(job, order, coefficients, of_source)?;
        }
        if let (Some(points), Some(of_map), None) = (to_points, &of_map, in_place) {
            started = match pullback.map {
                Kind::Field(_) => sum_into(points, of_map, job.real)?,
                _ => pullback.to_matrices(points, of_map)?,
            };
        }
        if let (Some(points), Some(of_displacements)) = (to_points, &self.of_displacements) {
            started = pullback.to_displacements(points, &arranged(of_displacements, 1 + mapped))?;
        }
        Ok(started)
    }
}

/// Room for a field in the blend's type, with each coordinate in a plane of its own.
fn planes(job: &Job, shape: Vec<usize>) -> Result<Array> {
    let order = Vec::from_iter((1..shape.len()).chain([0]));
    Array::scratch(job.source.device(), job.real, shape, &order)
}

fn fill_with_zeros(array: &Array) -> Result<Started> {
    let zero = Array::new(&array.device().constant(&[0f32])?, DataType::F32, &[])?;
    array.copy_from(&zero.stand_in(&array.shape))
}

impl Array {
    /// Its first number, repeated over a shape: for a binding whose size counts, or that a kernel does not use.
    fn stand_in(&self, shape: &[usize]) -> Self {
        Self { shape: shape.into(), strides: vec![0; shape.len()], ..self.clone() }
    }
}
