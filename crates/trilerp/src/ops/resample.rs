//! A warp's last launch, which finds each element's point and samples the source there. See warp.wgsl.

use std::array;
use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::array::product;
use super::elementwise::{Elementwise, MAX_COLUMNS, Operand};
use super::job::Job;
use super::map::Kind;
use super::map_launch::MapLaunch;
use super::warp::Domain;
use super::warp_axes::{Axes, CHANNELS};
use super::{Array, DataType, Rounding, Started};
use crate::{Address, Filter, LaunchBuilder, Precision, Result, Sampler, built_in};

/// The threads in a GPU's block, for a narrow filter.
const GPU_THREADS: u32 = 128;

impl Job {
    /// Fills `destination`, whose mapped axes are `tile` of the whole.
    pub(super) fn resample(&self, map: &Kind, tile: &[Range<usize>], destination: &Array) -> Result<Started> {
        if tile.len() > MAX_COLUMNS && !matches!(map, Kind::Field(_)) {
            let points = map.tabulate(tile, destination.device())?;
            return self.resample(&Kind::Field(points), tile, destination);
        }
        let axes = Axes { job: self, map, destination, mapped: tile.len() };
        let channel_axis = axes.channel_axis()?;
        if let Some(separable) = axes.separable(channel_axis) {
            return separable.run(tile);
        }
        match channel_axis.or_else(|| axes.plane_axis()) {
            Some(axis) if destination.shape[axis] > CHANNELS => self.resample_in_groups(&axes, axis, tile),
            channel_axis => self.launch(&axes.elementwise(channel_axis)?, map, tile, destination),
        }
    }

    /// Takes the planes along an axis of the destination four at a time, and then those that are left.
    fn resample_in_groups(&self, axes: &Axes, axis: usize, tile: &[Range<usize>]) -> Result<Started> {
        let run = |planes: Range<usize>| {
            let size = planes.len().min(CHANNELS);
            let grouped = |array: &Array, axis| {
                Ok::<_, crate::Error>(array.slice(axis, planes.clone())?.grouped(axis, size))
            };
            let source_axis = self.resampled + axis - tile.len();
            let mut job = Self { source: grouped(&self.source, source_axis)?, ..self.clone() };
            job.interleave_for_scattered_points(axes.map, product(tile.iter().map(Range::len)), source_axis)?;
            let map = axes.map.with_arrays(tile.len(), |array, first| {
                let axis = first + axis - tile.len();
                Ok(array.broadcast(axis, 1).grouped(axis, 1))
            })?;
            let destination = &grouped(axes.destination, axis)?;
            let elementwise = Axes { job: &job, map: &map, destination, ..*axes }.elementwise(Some(axis))?;
            job.launch(&elementwise, &map, tile, destination)
        };
        let planes = axes.destination.shape[axis];
        let in_whole_groups = planes / CHANNELS * CHANNELS;
        if in_whole_groups < planes {
            run(in_whole_groups..planes)?;
        }
        run(0..in_whole_groups)
    }

    /// Whether a field has so many points for each texel that they may well be scattered, as a neural field's are,
    /// and that a copy of the source costs little beside them. A GPU then gains by texels of several channels.
    pub(super) fn has_many_points(&self, map: &Kind, points: usize) -> bool {
        const LEAST_POINTS_PER_TEXEL: usize = 8;
        let texels = product(self.source.shape[..self.resampled].iter().copied());
        self.source.device().info().is_gpu
            && matches!(map, Kind::Field(_))
            && points / LEAST_POINTS_PER_TEXEL >= texels
    }

    /// Where that gains, copies the source so that its groups along `axis` lie side by side.
    pub(super) fn interleave_for_scattered_points(
        &mut self,
        map: &Kind,
        points: usize,
        axis: usize,
    ) -> Result<()> {
        let source = &self.source;
        let is_planar =
            source.shape[axis] == CHANNELS && source.shape[axis + 1] > 1 && source.strides[axis] != 1;
        if is_planar && self.has_many_points(map, points) {
            let order = Vec::from_iter(
                [axis].into_iter().chain((0..source.shape.len()).filter(|&other| other != axis)),
            );
            let copy = Array::scratch(source.device(), source.ty, source.shape.clone(), &order)?;
            copy.copy_from(source)?;
            self.source = copy;
        }
        Ok(())
    }

    fn launch(
        &self,
        elementwise: &Elementwise,
        map: &Kind,
        tile: &[Range<usize>],
        destination: &Array,
    ) -> Result<Started> {
        let launch = MapLaunch { job: self, elementwise, map, tile, result: destination.ty };
        launch.run(&built_in::WARP, "main", elementwise.grid.size(), |launch, _| {
            Ok(self
                .set_result_rules(self.schedule(launch, elementwise, map), destination.ty)
                .set("SMOOTHS_LABELS", self.settings.smooths_labels)
                .set("HAS_IMAGES", elementwise.destination.has_images))
        })
    }

    /// Makes the choices that change only the speed.
    fn schedule(&self, mut launch: LaunchBuilder, elementwise: &Elementwise, map: &Kind) -> LaunchBuilder {
        let device = self.source.device();
        let (is_gpu, is_narrow) = (device.info().is_gpu, self.settings.width() <= 2);
        if is_gpu && is_narrow {
            launch =
                launch.coarsened(self.gpu_copies(elementwise)).in_wide_blocks().block_threads(GPU_THREADS);
        }
        // A CPU streams a field only along long rows.
        if device.has_vectors() && matches!(map, Kind::Field(_)) {
            launch = launch.in_wide_blocks();
        }
        // A volume's tile takes the room of a GPU's cache, which taps that miss it would need.
        let suits_tile =
            self.resampled < 3 || matches!(map, Kind::Matrix(matrix) if matrix.form().is_compact);
        launch
            .staged_only_if(suits_tile)
            .set(
                "HAS_SHORTCUT",
                is_narrow && !self.settings.smooths_labels && (is_gpu || device.has_vectors()),
            )
            .set("SHORTCUT_HAS_EDGES", is_gpu)
    }

    /// The elements that a GPU's thread makes side by side, so that it has some sixteen loads in flight.
    fn gpu_copies(&self, elementwise: &Elementwise) -> u32 {
        let words =
            self.settings.width().pow(self.resampled as u32) * elementwise.source.texel_bytes().div_ceil(4);
        (16 / words).clamp(1, if self.resampled < 3 { 4 } else { 2 }).next_power_of_two() as u32
    }

    /// Whether a point on the last centre counts as the end of the cell before it, so that two taps never pass an edge.
    pub(super) fn ends_early(&self) -> bool {
        matches!(self.settings.domain, Domain::Centres | Domain::WrappedCentres)
            && self.settings.width() == 2
            && self.lines[..self.resampled].iter().all(|line| line.side > 1)
    }

    fn taps_stay_inside(&self) -> bool {
        self.stays_inside || self.ends_early()
    }

    pub(super) fn sampled_source(&self, channel_axis: Option<usize>) -> Result<Operand> {
        let mut source = self.source_operand(&[0, 1, 2][..self.resampled], channel_axis)?;
        source.flags.set(SampleFlags::STAYS_INSIDE, self.taps_stay_inside());
        source.flags.set(SampleFlags::SKIPS_ZEROS, !self.settings.is_scipy && self.source.ty.is_float());
        source.flags.set(SampleFlags::KEEPS_CONSTANTS, self.keeps_constants && self.settings.blends());
        let is_f32_spline = self.settings.spline.is_some() && self.real == DataType::F32;
        source.flags.set(SampleFlags::SUMS_DIFFERENCES, is_f32_spline && !self.settings.is_derivative());
        source.flags |= SampleFlags::derivative(self.settings.derivative);
        Ok(source)
    }

    pub(super) fn sampler(&self) -> Sampler {
        let addresses = array::from_fn(|axis| match axis < self.resampled && !self.taps_stay_inside() {
            true => self.lines[axis].address,
            false => Address::Clamp,
        });
        let hardware_may_blend = !self.settings.has_alpha
            && !self.settings.is_derivative()
            && !self.taps_stay_inside()
            && self.real == DataType::F32;
        let precision =
            if hardware_may_blend { self.settings.sampler.state().precision } else { Precision::Exact };
        Sampler::new(if self.settings.smooths_labels { Filter::Nearest } else { self.settings.filter() })
            .address_axes(addresses)
            .precision(precision)
            .border_color(self.border())
    }

    /// Whether each result is a mean of integers of the destination's own type.
    pub(super) fn stays_in_range(&self, result: DataType) -> bool {
        let settings = &self.settings;
        let bits = 8 * result.bytes() as i32;
        let least = if result.is_signed_integer() { -(2f64.powi(bits - 1)) } else { 0.0 };
        let holds = |colour: [f64; 4]| {
            colour.iter().all(|value| (least..=least + 2f64.powi(bits) - 1.0).contains(value))
        };
        self.has_narrow_integers(result)
            && self.source.ty == result
            && settings.width() <= 2
            && !settings.has_alpha
            && holds(settings.fill)
            && holds(settings.sampler.border())
    }

    pub(super) fn has_narrow_integers(&self, result: DataType) -> bool {
        self.real == DataType::F32 && !self.source.ty.is_float() && !result.is_float()
    }

    /// Sets the overrides and uniforms of result.wgsl.
    pub(super) fn set_result_rules(&self, launch: LaunchBuilder, result: DataType) -> LaunchBuilder {
        let settings = &self.settings;
        let rounding = if result.is_float() { Rounding::HalfToEven } else { settings.rounding };
        let is_moderate = |colour: [f64; 4]| colour.iter().all(|value| value.abs() < 1e30);
        let has_spare_bit = self.has_narrow_integers(result)
            && !settings.has_alpha
            && is_moderate(settings.fill)
            && is_moderate(settings.sampler.border());
        launch
            .set("ALPHA", self.alpha_channel())
            .set("LEAST_ALPHA", SampleFlags::LEAST_ALPHA)
            .set("ROUNDING", rounding as u32)
            .set("IS_UNSIGNED", !result.is_float() && !result.is_signed_integer())
            .set("HAS_SPARE_BIT", has_spare_bit)
            .set("fill", self.in_real(settings.fill))
    }
}
