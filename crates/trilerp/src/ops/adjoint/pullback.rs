//! The launches that take a result's gradient to the points and to the texels. See adjoint.wgsl.

use trilerp_compiler::SampleFlags;

use super::sums::{Adder, LEAST_POINTS, Sums, even_group, has_gpu_subgroups};
use crate::ops::array::product;
use crate::ops::elementwise::{GRID_AXES, GridAxis, Operand, grid_order};
use crate::ops::job::Job;
use crate::ops::map::Kind;
use crate::ops::map_launch::MapLaunch;
use crate::ops::warp_axes::{Axes, CHANNELS, is_near};
use crate::ops::{Array, DataType, Started};
use crate::{Filter, LaunchBuilder, Result, built_in};

/// The sums of as many items are made at a time as fit this. On a CPU they stay in the cache, and on a GPU it only
/// spares memory.
const CPU_BATCH_BYTES: usize = 1 << 20;
const GPU_BATCH_BYTES: usize = 512 << 20;
/// More batches would take longer to start than they save.
const MOST_BATCHES: usize = 32;
/// Fewer leave a large GPU partly idle.
const LEAST_GPU_THREADS: usize = 1 << 18;
/// So many sums of 64 bits fill a GPU's smallest transfer.
const LEAST_CHANNEL_LANES: usize = 4;
/// So many fill its cache line.
const MOST_CHANNEL_LANES: usize = 16;
/// A CPU's locked addition takes about so many times as long as a plain one.
const LOCK_COST: usize = 4;

/// In each array, the axes of space are followed by one of channels, and then by those of items.
#[derive(Clone)]
pub(super) struct Pullback {
    /// Its source is what the sampler reads.
    pub job: Job,
    pub map: Kind,
    pub gradient: Array,
    pub mapped: usize,
    /// The gradient of the job's source.
    pub to_texels: Option<Array>,
    /// That of the points: a field with one channel.
    pub to_points: Option<Array>,
}

/// What one launch does.
#[derive(Clone, Copy)]
enum Work<'a> {
    Points,
    Texels(&'a Sums),
    Both(&'a Sums),
}

impl Pullback {
    pub fn run(&self, has_float_atomics: bool) -> Result<Started> {
        if self.to_texels.is_none() {
            return self.launch(Work::Points);
        }
        let adder = Adder::choose(&self.job, has_float_atomics);
        let interleaves = self.spreads_channels() && adder != Adder::Float;
        let parts_groups = !interleaves && self.parts_groups();
        if self.to_points.is_some() && (interleaves || parts_groups) {
            self.launch(Work::Points)?;
            return Self { to_points: None, ..self.clone() }.run(has_float_atomics);
        }
        let whole = if parts_groups { self.with_groups_as_items()? } else { self.clone() };
        let batches =
            whole.batches(if adder == Adder::Float { usize::MAX } else { whole.sums_in_batch() })?;
        let sums = Sums::new(&self.job, batches[0].texels(), adder, self.term_bound(), interleaves)?;
        let run = |batch: &Self| {
            sums.prepare(&batch.job, &batch.gradient, self.mapped)?;
            let started = batch.launch(if self.to_points.is_some() {
                Work::Both(&sums)
            } else {
                Work::Texels(&sums)
            })?;
            Ok(sums.settle(&batch.job, batch.texels())?.unwrap_or(started))
        };
        batches[1..].iter().try_for_each(|batch| run(batch).map(drop))?;
        run(&batches[0])
    }

    fn texels(&self) -> &Array {
        self.to_texels.as_ref().expect("there are sums only for the source's gradient")
    }

    fn channels(&self) -> usize {
        self.gradient.shape[self.mapped]
    }

    fn points(&self) -> usize {
        product(self.job.whole_sides.iter().copied())
    }

    fn item_sides(&self) -> &[usize] {
        &self.gradient.shape[self.mapped + 1..]
    }

    /// Whether each group of channels gets invocations of its own. A CPU's cache cannot follow many planes at once,
    /// and a GPU needs many threads, with few registers each.
    fn parts_groups(&self) -> bool {
        let invocations = product(self.item_sides().iter().copied()).saturating_mul(self.points());
        self.channels() > CHANNELS
            && self.gradient.shape.len() < GRID_AXES - 1
            && (!self.gradient.device().info().is_gpu
                || invocations < LEAST_GPU_THREADS
                || self.job.resampled == 3)
    }

    /// The same work on other arrays. `change` is told each one's axis of channels.
    fn with_arrays(&self, change: impl Fn(&Array, usize) -> Result<Array>) -> Result<Self> {
        let (resampled, mapped) = (self.job.resampled, self.mapped);
        Ok(Self {
            job: Job { source: change(&self.job.source, resampled)?, ..self.job.clone() },
            map: self.map.with_arrays(mapped, &change)?,
            gradient: change(&self.gradient, mapped)?,
            mapped,
            to_texels: self.to_texels.as_ref().map(|array| change(array, resampled)).transpose()?,
            to_points: self.to_points.as_ref().map(|array| change(array, 1 + mapped)).transpose()?,
        })
    }

    fn with_groups_as_items(&self) -> Result<Self> {
        let size = self.group_size();
        self.with_arrays(|array, axis| Ok(array.clone().grouped(axis, size.min(array.shape[axis]))))
    }

    fn sums_in_batch(&self) -> usize {
        let (device, shape) = (self.gradient.device(), &self.texels().shape);
        let bytes = if device.info().is_gpu { GPU_BATCH_BYTES } else { CPU_BATCH_BYTES };
        let for_each_thread =
            product(shape[..=self.job.resampled].iter().copied().chain([device.driver().threads()]));
        let least = for_each_thread.max(product(shape.iter().copied()).div_ceil(MOST_BATCHES));
        (bytes / (2 * self.job.real.bytes())).max(least).min(Sums::MOST)
    }

    /// The work in parts that have up to so many sums, or else one item. None is longer than the first.
    fn batches(&self, most_sums: usize) -> Result<Vec<Self>> {
        let sums = product(self.texels().shape.iter().copied());
        let last = self.item_sides().iter().rposition(|&side| side > 1);
        let Some(last) = last.filter(|_| sums > most_sums) else { return Ok(vec![self.clone()]) };
        let side = self.item_sides()[last];
        let length = (most_sums / (sums / side)).max(1);
        let mut batches = Vec::new();
        for first in (0..side).step_by(length) {
            let part = self.with_arrays(|array, channels| match channels + 1 + last {
                axis if array.shape[axis] > 1 => array.slice(axis, first..side.min(first + length)),
                _ => Ok(array.clone()),
            })?;
            batches.extend(part.batches(most_sums)?);
        }
        Ok(batches)
    }

    /// How many terms one sum may get, and a bound on their magnitudes together, where no gradient passes 1.
    fn term_bound(&self) -> [f64; 2] {
        let (job, points) = (&self.job, self.points().max(LEAST_POINTS) as f64);
        let overshoots =
            matches!(job.settings.filter(), Filter::CatmullRom | Filter::Keys075 | Filter::Lanczos3);
        let gain = |axis: usize| {
            let order = i32::from(job.settings.derivative[axis].min(6));
            let ripple = if overshoots { 2.0 + 2.0 * f64::from(order > 0) } else { 1.0 };
            (0..order).fold(ripple, |gain, _| gain * 2.0 * job.field_scale(axis).max(1.0))
        };
        let taps = job.settings.width().pow(job.resampled as u32) as f64;
        [points * taps, (0..job.resampled).map(gain).fold(points, |bound, gain| bound * gain)]
    }

    /// Whether a GPU's neighbouring lanes take channels of one point, whose sums then lie side by side.
    fn spreads_channels(&self) -> bool {
        let Self { job, gradient, .. } = self;
        let is_interleaved =
            gradient.strides[self.mapped].unsigned_abs() == 1 && gradient.device().info().is_gpu;
        self.channels().is_multiple_of(LEAST_CHANNEL_LANES)
            && self.points() < 1 << 27
            && (is_interleaved || job.has_many_points(&self.map, self.points()))
    }

    /// The channels that are read as one texel, and so share the arithmetic of their taps.
    fn group_size(&self) -> usize {
        let (job, channels) = (&self.job, self.channels());
        let gains = job.settings.width() <= 2 && is_near(&job.source) && is_near(&self.gradient);
        match job.channel_axis {
            Some(_) => channels,
            None if gains => even_group(channels),
            None => 1,
        }
    }

    /// The mapped axes in the order that suits neighbouring invocations, and then those of the items.
    fn grid_order(&self) -> Vec<usize> {
        let missing = [self.gradient.shape.len() + 1].repeat(2usize.saturating_sub(self.mapped));
        let items = self.mapped + 2..=self.gradient.shape.len();
        grid_order(&self.gradient, 0..self.mapped).into_iter().chain(missing).chain(items).collect()
    }

    /// Makes a GPU's choices that change only the speed.
    fn schedule(&self, launch: LaunchBuilder, work: Work, groups: usize) -> LaunchBuilder {
        const THREADS: u32 = 128;
        let is_volume = self.job.resampled == 3;
        match (work, groups > 1) {
            (Work::Points, false) => launch.coarsened(if is_volume { 1 } else { 2 }).block_threads(THREADS),
            // Given a budget, NVIDIA's compiler starts an iteration's loads together.
            (Work::Points, true) => launch.coarsened(1).registers(if is_volume { 96 } else { 64 }),
            (_, false) if self.job.real == DataType::F32 => launch.coarsened(1).registers(64),
            _ => launch.coarsened(1),
        }
    }

    fn launch(&self, work: Work) -> Result<Started> {
        let (mapped, resampled, device) = (self.mapped, self.job.resampled, self.gradient.device());
        let (entry, sums, to_points) = match work {
            Work::Points => ("to_points", None, self.to_points.as_ref()),
            Work::Texels(sums) => ("to_texels", Some(sums), None),
            Work::Both(sums) => ("to_both", Some(sums), self.to_points.as_ref()),
        };
        let channel_lanes = match sums.is_some_and(|sums| sums.is_interleaved) {
            true => MOST_CHANNEL_LANES.min(1 << self.channels().trailing_zeros()),
            false => 1,
        };
        let size = if channel_lanes > 1 { 1 } else { self.group_size() };
        let groups = self.channels() / size;

        // The channels become two axes: those of a texel, and the groups, over which an invocation loops.
        let mut job = Job { source: self.job.source.clone().grouped(resampled, size), ..self.job.clone() };
        if let Work::Points = work {
            job.interleave_for_scattered_points(&self.map, self.points(), resampled)?;
        }
        let map = self.map.with_arrays(mapped, |array, first| Ok(array.clone().grouped(first, 1)))?;
        let gradient = self.gradient.clone().grouped(mapped, size);
        let order = self.grid_order();
        let mut source = job.sampled_source(Some(resampled))?;
        source.filter_along(resampled + 1, groups);
        let mut given = Operand::new(&gradient, &order[..1], Some(mapped))?;
        given.filter_along(mapped + 1, groups);
        let points = match to_points {
            Some(points) => points.clone().grouped(1 + mapped, 1),
            None => gradient.stand_in(&[1]),
        };
        let destination = Operand::new(&points, &[1 + order[0]], Some(0))?;

        let axes = Axes { job: &job, map: &map, destination: &gradient, mapped };
        let mut elementwise = axes.over(&order, 1, [source, destination], |axis, source, destination| {
            let item = (mapped + 2..gradient.shape.len()).contains(&axis).then(|| axis - mapped - 1);
            let [sums, scales] = sums.zip(item).map_or([0; 2], |(sums, item)| sums.strides(resampled + item));
            GridAxis {
                destination: destination.item_stride(1 + axis),
                gradient: given.item_stride(axis),
                sums,
                scales,
                column: (axis < mapped).then_some(axis),
                ..axes.grid_axis(axis, source, destination)
            }
        })?;
        if sums.is_some() && device.has_vectors() {
            elementwise.grid = elementwise.grid.with_items_in_z();
        }
        let [width, height, items] = elementwise.grid.size();
        let target = device.driver().target();
        let hands_over = sums.is_some()
            && has_gpu_subgroups(device)
            && job.settings.width().is_multiple_of(2)
            && channel_lanes == 1
            && width >= target.subgroup_width as usize;
        let is_paired = hands_over && job.settings.width() == 2 && resampled > 1 && height > 1;
        let height = if is_paired { height.div_ceil(2) } else { height };
        let owns_items =
            sums.is_some() && device.has_vectors() && LOCK_COST * items >= device.driver().threads();

        let tile = Vec::from_iter(job.whole_sides.iter().map(|&side| 0..side));
        let launch =
            MapLaunch { job: &job, elementwise: &elementwise, map: &map, tile: &tile, result: DataType::F32 };
        launch.run(&built_in::ADJOINT, entry, [width * channel_lanes, height, items], |launch, number| {
            let grid = &elementwise.grid;
            let launch = given
                .bind_to(launch, ["gradient", "GRADIENT_AXES"], (grid, number), |axis| axis.gradient)?
                .in_wide_blocks()
                .with_disjoint_slices(owns_items)
                .iterating(if groups > 1 { 16 } else { 1 })
                .set("IS_PAIRED", is_paired)
                .set("CHANNELS", size)
                .set("HAS_GROUPS", groups > 1)
                .set("groups", groups)
                .set("CHANNEL_LANES", channel_lanes)
                .set("HANDS_OVER", hands_over)
                .set("FILTER_WIDTH", job.settings.width())
                .set("width", job.settings.width())
                .set("SKIPS_ZEROS", elementwise.source.flags.contains(SampleFlags::SKIPS_ZEROS));
            let launch = if device.info().is_gpu { self.schedule(launch, work, groups) } else { launch };
            match sums {
                Some(sums) => sums.bind_for_adding(launch, grid, &job),
                None => Ok(launch),
            }
        })
    }
}
