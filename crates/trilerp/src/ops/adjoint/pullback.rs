//! The launches that take a result's gradient to the points and to the texels. See adjoint.wgsl.

use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::sums::{Adder, Sums};
use crate::ops::array::product;
use crate::ops::elementwise::{GridAxis, Operand, grid_order};
use crate::ops::job::Job;
use crate::ops::map::Kind;
use crate::ops::map_launch::MapLaunch;
use crate::ops::warp_axes::{Axes, CHANNELS, is_near};
use crate::ops::{Array, DataType, Started};
use crate::{Filter, Result, built_in};

/// The sums of so many items are made at a time, where they fit this. It spares memory, and they stay in the cache.
const BATCH_BYTES: usize = 16 << 20;
/// More batches would take longer to start than they save.
const MOST_BATCHES: usize = 8;
/// So many sums of 64 bits fill a GPU's smallest transfer.
const CHANNEL_LANES: usize = 4;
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
        let Some(to_texels) = &self.to_texels else { return self.launch(Work::Points) };
        let adder = Adder::choose(&self.job, has_float_atomics);
        let interleaves = self.spreads_channels() && adder != Adder::Float;
        let splits = self.to_points.is_some() && interleaves;
        if splits {
            self.launch(Work::Points)?;
        }
        let items = self.gradient.shape[self.gradient.shape.len() - 1];
        let at_a_time = match adder {
            Adder::Float => items,
            _ => self.items_in_batch(product(to_texels.shape.iter().copied()) / items, items),
        };
        let sums =
            Sums::new(&self.job, &self.items(0..at_a_time)?.texels(), adder, self.term_bound(), interleaves)?;
        let batch = |first: usize| {
            let part = self.items(first..items.min(first + at_a_time))?;
            sums.prepare(&part.job, &part.gradient, self.mapped)?;
            let started = part.launch(if splits || self.to_points.is_none() {
                Work::Texels(&sums)
            } else {
                Work::Both(&sums)
            })?;
            Ok(sums.settle(&part.job, &part.texels())?.unwrap_or(started))
        };
        (at_a_time..items).step_by(at_a_time).try_for_each(|first| batch(first).map(drop))?;
        batch(0)
    }

    fn texels(&self) -> Array {
        self.to_texels.clone().expect("there are sums only for the source's gradient")
    }

    fn channels(&self) -> usize {
        self.gradient.shape[self.mapped]
    }

    fn points(&self) -> usize {
        product(self.job.whole_sides.iter().copied())
    }

    fn items_in_batch(&self, sums_per_item: usize, items: usize) -> usize {
        let fitting = BATCH_BYTES / (2 * self.job.real.bytes() * sums_per_item);
        let threads = self.gradient.device().driver().threads();
        let indexable = (Sums::MOST / sums_per_item).max(1);
        fitting.max(items.div_ceil(MOST_BATCHES)).max(threads).min(indexable).min(items)
    }

    /// The same work, for a part of the last axis.
    fn items(&self, range: Range<usize>) -> Result<Self> {
        let part = |array: &Array| match array.shape.len() - 1 {
            last if array.shape[last] > 1 => array.slice(last, range.clone()),
            _ => Ok(array.clone()),
        };
        Ok(Self {
            job: Job { source: part(&self.job.source)?, ..self.job.clone() },
            map: self.map.with_arrays(self.mapped, |array, _| part(array))?,
            gradient: part(&self.gradient)?,
            mapped: self.mapped,
            to_texels: self.to_texels.as_ref().map(part).transpose()?,
            to_points: self.to_points.as_ref().map(part).transpose()?,
        })
    }

    /// How many terms one sum may get, and a bound on their magnitudes together, where no gradient passes 1.
    fn term_bound(&self) -> [f64; 2] {
        let (job, points) = (&self.job, self.points() as f64);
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
        self.channels().is_multiple_of(CHANNEL_LANES)
            && self.points() < 1 << 28
            && (is_interleaved || job.has_many_points(&self.map, self.points()))
    }

    /// The channels that are read as one texel, and so share the arithmetic of their taps.
    fn group_size(&self) -> usize {
        let (job, channels) = (&self.job, self.channels());
        let gains = job.settings.width() <= 2 && is_near(&job.source) && is_near(&self.gradient);
        let divides = |size: &usize| channels.is_multiple_of(*size);
        match job.channel_axis {
            Some(_) => channels,
            None => (2..=CHANNELS).rev().filter(|_| gains).find(divides).unwrap_or(1),
        }
    }

    /// The mapped axes in the order that suits neighbouring invocations, and then those of the items.
    fn grid_order(&self) -> Vec<usize> {
        let missing = [self.gradient.shape.len() + 1].repeat(2usize.saturating_sub(self.mapped));
        let items = self.mapped + 2..=self.gradient.shape.len();
        grid_order(&self.gradient, 0..self.mapped).into_iter().chain(missing).chain(items).collect()
    }

    fn launch(&self, work: Work) -> Result<Started> {
        let (mapped, resampled, device) = (self.mapped, self.job.resampled, self.gradient.device());
        let (entry, sums, to_points) = match work {
            Work::Points => ("to_points", None, self.to_points.as_ref()),
            Work::Texels(sums) => ("to_texels", Some(sums), None),
            Work::Both(sums) => ("to_both", Some(sums), self.to_points.as_ref()),
        };
        let channel_lanes = if sums.is_some_and(|sums| sums.is_interleaved) { CHANNEL_LANES } else { 1 };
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
        elementwise.grid = elementwise.grid.with_items_in_z();
        let [width, height, items] = elementwise.grid.size();
        let target = device.driver().target();
        let hands_over = sums.is_some()
            && device.info().is_gpu
            && target.has_subgroups
            && job.settings.width() == 2
            && job.real == DataType::F32
            && channel_lanes == 1
            && width >= target.subgroup_width as usize;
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
                .set("CHANNELS", size)
                .set("HAS_GROUPS", groups > 1)
                .set("groups", groups)
                .set("CHANNEL_LANES", channel_lanes)
                .set("HANDS_OVER", hands_over)
                .set("FILTER_WIDTH", job.settings.width())
                .set("width", job.settings.width())
                .set("SKIPS_ZEROS", elementwise.source.flags.contains(SampleFlags::SKIPS_ZEROS));
            match sums {
                Some(sums) => sums.bind_for_adding(launch, grid, &job),
                None => Ok(launch),
            }
        })
    }
}
