//! Resampling one array onto another.

use std::time::Duration;

use trilerp_compiler::FilterCurve;

use super::antialias::Stages;
use super::array::product;
use super::grid::GridRule;
use super::warp_plan::WarpPlan;
use super::{Array, DataType, Map, Started, WarpCall};
use crate::footprint::Verdict;
use crate::{Address, Error, Filter, Result, Sampler};

/// Sets each element of a destination to the value of a source at the point to which a [`Map`] takes it.
///
/// It resamples up to three axes. An axis that the map leaves as it is does not count, unless the filter smooths.
/// Values are blended in `f32`, or in `f64` where a [type needs it](super::DataType::needs_f64). A tap of weight
/// zero does not count, so a NaN reaches only the points that depend on it.
///
/// ```
/// use trilerp::ops::{Affine, Array, DataType, Warp};
///
/// let device = trilerp::Device::best()?;
/// let (row, shifted) = (device.buffer(&[10i16, 20, 40])?, device.zeros::<i16>(3)?);
/// let warp = Warp::new(Affine::from_rows(1, &[1.0, 0.75])?).fill([-1.0; 4]);
/// warp.run(&Array::new(&row, DataType::I16, &[3])?, &Array::new(&shifted, DataType::I16, &[3])?)?;
/// assert_eq!(shifted.read()?, [18, 35, -1]);
/// # Ok::<(), trilerp::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Warp {
    pub(super) map: Map,
    pub(super) settings: Settings,
}

/// How a value becomes an integer. It saturates in any case, and NaN gives zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rounding {
    /// To the nearest, and a half to the even one.
    HalfToEven,
    /// To the nearest, and a half away from zero.
    HalfAway,
    /// Toward zero, unless only rounding errors keep it from the whole number beyond.
    TowardZero,
}

/// The points that are sampled. Any other gets the fill.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Domain {
    /// From -0.5 up to, but not including, `n` - 0.5.
    Edges,
    /// From 0 to `n` - 1.
    Centres,
    /// The same, once whole multiples of `n` - 1 are taken away.
    WrappedCentres,
    /// All but NaN.
    Numbers,
    /// All, with 0 for NaN.
    Everything,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub sampler: Sampler,
    /// The order of a B-spline, 2 to 5, that stands in for the sampler's filter.
    pub spline: Option<usize>,
    pub prefilter: bool,
    pub domain: Domain,
    pub fill: [f64; 4],
    pub has_alpha: bool,
    /// Whether the filter, which is then `linear`, interpolates each label's indicator and not the values.
    pub smooths_labels: bool,
    /// By default, only a resize does.
    pub antialiases: Option<bool>,
    /// Whether an element of an axis that shrinks is the mean of the area that it covers.
    pub shrinks_by_area: bool,
    pub rounding: Rounding,
    /// Whether NaN spreads through weights of zero, and ties round down in a mirror image, as in SciPy.
    pub is_scipy: bool,
    /// For each resampled axis, its [`edge::tolerance`](super::edge::tolerance). The plan sets it.
    pub edge_tolerance: [f64; 3],
    /// How a field's values become index coordinates, if they are not.
    pub grid: Option<GridRule>,
    /// How often the result is differentiated by each of a field's coordinates.
    pub derivative: [u8; 3],
    /// For tests: whether a map along the axes takes the separable path, whatever its size.
    pub is_separable: Option<bool>,
}

impl Settings {
    pub fn is_nearest(&self) -> bool {
        self.spline.is_none() && self.sampler.state().filter == Filter::Nearest
    }

    /// Whether a result may lie between the source's values.
    pub fn blends(&self) -> bool {
        !self.is_nearest() && !self.smooths_labels
    }

    /// The filter that blends: the spline's, or else the sampler's.
    pub fn filter(&self) -> Filter {
        match self.spline {
            None => self.sampler.state().filter,
            Some(2) => Filter::BSpline2,
            Some(3) => Filter::BSpline,
            Some(4) => Filter::BSpline4,
            Some(_) => Filter::BSpline5,
        }
    }

    /// Whether the value at a texel's centre is that texel.
    pub fn interpolates(&self) -> Result<bool> {
        Ok(self.prefilter_order().is_some() || FilterCurve::of(self.filter())?.interpolates())
    }

    /// The taps along one axis.
    pub fn width(&self) -> usize {
        self.filter().width()
    }

    pub fn prefilter_order(&self) -> Option<usize> {
        self.spline.filter(|_| self.prefilter)
    }

    pub fn is_bounded(&self) -> bool {
        !matches!(self.domain, Domain::Numbers | Domain::Everything)
    }

    /// Whether a point just past the first or last centre gets the fill, a share of the border, or the other end.
    pub fn ends_at_centres(&self) -> bool {
        matches!(self.domain, Domain::Centres | Domain::WrappedCentres)
            || self.is_scipy && self.sampler.state().address[0] == Address::Border && !self.is_nearest()
    }

    pub fn is_derivative(&self) -> bool {
        self.derivative != [0; 3]
    }

    pub fn make_nearest(&mut self) {
        self.sampler = self.sampler.filter(Filter::Nearest);
        (self.spline, self.smooths_labels) = (None, false);
    }
}

impl Warp {
    /// With the sampler `linear,clamp,exact`, and zero outside the source.
    pub fn new(map: impl Into<Map>) -> Self {
        let settings = Settings {
            sampler: Sampler::linear(),
            spline: None,
            prefilter: true,
            domain: Domain::Edges,
            fill: [0.0; 4],
            has_alpha: false,
            smooths_labels: false,
            antialiases: None,
            shrinks_by_area: false,
            rounding: Rounding::HalfToEven,
            is_scipy: false,
            edge_tolerance: [0.0; 3],
            grid: None,
            derivative: [0; 3],
            is_separable: None,
        };
        Self { map: map.into(), settings }
    }

    /// Sets the sampler. Until [`no_fill`](Self::no_fill), its address modes matter only next to the edges.
    /// `nearest` keeps every bit of any type.
    pub fn sampler(mut self, sampler: Sampler) -> Self {
        self.settings.sampler = sampler;
        self
    }

    /// Uses the B-spline of order 2 to 5 that passes through the data, in place of the sampler's filter.
    /// See [`spline_filter`](super::spline_filter).
    pub fn spline(mut self, order: usize) -> Self {
        self.settings.spline = Some(order);
        self
    }

    /// Sets the value of a point that is NaN or outside the source, which on an axis of `n` texels reaches from
    /// -0.5 up to, but not including, `n` - 0.5. It is never blended with a texel.
    /// If the four differ, the first untouched axis holds their channels. So it does for a border colour.
    pub fn fill(mut self, channels: [f64; 4]) -> Self {
        self.settings.domain = Domain::Edges;
        self.settings.fill = channels;
        self
    }

    /// Leaves points outside the source to the sampler's address modes. A NaN coordinate counts as 0.
    pub fn no_fill(mut self) -> Self {
        self.settings.domain = Domain::Everything;
        self
    }

    /// Says that the first untouched axis holds up to four channels, the last of which is alpha, as in a PNG.
    /// Colours are then weighted by it, so that hidden ones do not bleed.
    ///
    /// ```
    /// use trilerp::ops::{Affine, Array, DataType::U8, Rounding, Warp};
    /// use trilerp::{Address, Device, Sampler};
    ///
    /// let device = Device::best()?;
    /// // Grey and alpha: the second texel's grey is hidden.
    /// let (from, to) = (device.buffer(&[200u8, 255, 50, 0])?, device.zeros::<u8>(2)?);
    /// let halfway = Warp::new(Affine::from_rows(1, &[1.0, 0.5])?).straight_alpha().rounding(Rounding::HalfAway);
    /// let warp = halfway.sampler(Sampler::linear().address(Address::Repeat)).no_fill().spline(3);
    /// let mut started = warp.run(&Array::new(&from, U8, &[2, 2])?.permute(&[1, 0])?, &Array::new(&to, U8, &[1, 2])?)?;
    /// assert_eq!((to.read()?[0], started.explain()?.len()), (200, 2));
    /// # Ok::<(), trilerp::Error>(())
    /// ```
    pub fn straight_alpha(mut self) -> Self {
        self.settings.has_alpha = true;
        self
    }

    /// Takes the source for labels. Each one's indicator is interpolated linearly, whatever the filter, and the greatest
    /// wins, or of equals the least label. Outlines stay smooth, and no new value appears. A label keeps up to 53 bits.
    ///
    /// ```
    /// use trilerp::ops::{Affine, Array, DataType::U8, Map, Warp};
    ///
    /// let device = trilerp::Device::best()?;
    /// let (labels, result) = (device.buffer(&[9u8, 5, 5, 1])?, device.zeros::<u8>(1)?);
    /// let (from, to) = (Array::new(&labels, U8, &[2, 2])?, Array::new(&result, U8, &[1, 1])?);
    /// Warp::new(Affine::scaling(&[1.0; 2], &[0.4; 2])?).smooth_labels().run(&from, &to)?;
    /// assert_eq!(result.read()?, [5]);
    /// Warp::new(Map::resize(2)).area().antialias(true).run(&from, &to)?;
    /// assert_eq!(result.read()?, [5]);
    /// # Ok::<(), trilerp::Error>(())
    /// ```
    pub fn smooth_labels(mut self) -> Self {
        self.settings.smooths_labels = true;
        self
    }

    /// Says whether what shrinks is filtered, so that nothing aliases. By default, only a [resize](Map::resize) is.
    /// For any other affine map, the source is first resized, along each axis as far as the map shrinks it.
    pub fn antialias(mut self, is_on: bool) -> Self {
        self.settings.antialiases = Some(is_on);
        self
    }

    /// Antialiases by the mean of the area that each element covers, as OpenCV's `INTER_AREA` does.
    pub fn area(mut self) -> Self {
        self.settings.shrinks_by_area = true;
        self.antialias(true)
    }

    /// Sets how values become integers. The default is [`Rounding::HalfToEven`].
    pub fn rounding(mut self, rounding: Rounding) -> Self {
        self.settings.rounding = rounding;
        self
    }

    /// Gives in place of each value its derivative of these orders by its point's coordinates, which are a field's.
    #[doc(hidden)]
    pub fn derivative(mut self, orders: [u8; 3]) -> Self {
        self.settings.derivative = orders;
        self
    }

    pub(crate) fn separable(mut self, is_separable: bool) -> Self {
        self.settings.is_separable = Some(is_separable);
        self
    }

    /// Roughly how long it takes one thread of `cpu`, between arrays of these shapes.
    /// See [`Device::name_for_job`](crate::Device::name_for_job).
    #[doc(hidden)]
    pub fn work(&self, source: &[usize], destination: &[usize]) -> Result<Duration> {
        let plan = WarpPlan::new(self, source, DataType::F32, destination, DataType::F32)?;
        let [read, written] = [source, destination].map(|shape| product(shape.iter().copied()) as f64);
        let taps = (plan.settings.width() as f64).powi(plan.resampled as i32);
        let nanoseconds = written * (1.0 + 0.4 * taps) + read * 3.0 * plan.temporaries() as f64;
        Ok(Duration::from_nanos(nanoseconds as u64))
    }

    /// Starts it, with all arrays on one device. They may differ in type, and may overlap.
    pub fn run(&self, source: &Array, destination: &Array) -> Result<Started> {
        let _float_mode = crate::DefaultFloatMode::enter();
        let _operation = crate::cancellation::Operation::begin();
        let plan = WarpPlan::new(self, &source.shape, source.ty, &destination.shape, destination.ty)?;
        if let Some(Stages { shrink, shrunk, sample }) = self.stages(source, destination.ty)? {
            return shrink.run(source, &shrunk).and_then(|_| sample.run(&shrunk, destination));
        }
        crate::recording::note_warp(|| WarpCall {
            settings: self.settings,
            source: (source.shape.clone(), source.ty),
            destination: (destination.shape.clone(), destination.ty),
        });
        let inputs = [source].into_iter().chain(self.map.0.inputs());
        write_apart(inputs, destination, |destination| plan.run_whole(source, destination))
    }
}

/// Calls `work` to fill `destination`. If an input overlaps that, `work` fills new memory, which is then copied.
pub(super) fn write_apart<'a>(
    inputs: impl Iterator<Item = &'a Array> + Clone,
    destination: &Array,
    work: impl FnOnce(&Array) -> Result<Started>,
) -> Result<Started> {
    let device = destination.device();
    inputs
        .clone()
        .try_for_each(|input| device.check_owns(input.device()).map_err(|error| error.about("an input")))?;
    if destination.shape.contains(&0) {
        return Started::empty(device);
    }
    check_writable(destination)?;
    if !inputs.into_iter().any(|input| input.may_overlap(destination)) {
        return work(destination);
    }
    let apart =
        Array::scratch(device, destination.ty, destination.shape.clone(), &destination.memory_order())?;
    work(&apart)?;
    destination.copy_from(&apart)
}

pub(super) fn check_writable(destination: &Array) -> Result<()> {
    destination.bytes.allocation.check_use(true).map_err(|error| error.about("the destination"))?;
    match destination.footprint().aliases_itself() {
        Verdict::Apart => Ok(()),
        _ => Err(Error::invalid("the strides of the destination make its elements share memory")),
    }
}
