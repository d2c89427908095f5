//! The memory in which the source's gradient is summed, and the scale of its fixed point. See sums.wgsl.

use super::strips::Strips;
use crate::buffer::Bytes;
use crate::ops::array::{packed_strides, product};
use crate::ops::elementwise::{Elementwise, Grid, GridAxis, Operand, VECTOR_LANES, grid_order};
use crate::ops::job::Job;
use crate::ops::warp_axes::CHANNELS;
use crate::ops::{Array, DataType, Started};
use crate::{Buffer, Device, Error, LaunchBuilder, Result, built_in};

/// The bits of a word beside its sign and two flags, with one to spare for the rounding of weights and terms.
const SUM_BITS: i32 = 60;

/// Any sum leaves room for so many points, which keeps each term within the 51 bits of `whole_of`.
pub(super) const LEAST_POINTS: usize = 1 << 10;

/// How terms are added. The numbers are those of sums.wgsl.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adder {
    Wide,
    /// Two atomics of 32 bits, with a carry.
    Narrow,
    Float,
}

impl Adder {
    pub fn choose(job: &Job, has_float_atomics: bool) -> Self {
        match job.source.device().driver().target().has_wide_atomics {
            _ if has_float_atomics && job.real == DataType::F32 => Self::Float,
            true => Self::Wide,
            false => Self::Narrow,
        }
    }
}

/// A sum for each number of a gradient, and a scale for each of its channels and items.
pub(super) struct Sums {
    adder: Adder,
    words: Buffer<u8>,
    exponents: Buffer<u8>,
    /// For each of the gradient's axes.
    sum_strides: Vec<isize>,
    scale_strides: Vec<isize>,
    term_bits: i32,
    rest_bits: i32,
    /// Whether the channels' sums lie side by side.
    pub is_interleaved: bool,
    /// Float sums as an array, unless they are made in the gradient itself.
    floats: Option<Array>,
}

/// The most channels of a texel that divide so many.
pub(super) fn even_group(channels: usize) -> usize {
    (2..=CHANNELS).rev().find(|&size| channels.is_multiple_of(size)).unwrap_or(1)
}

pub(super) fn has_gpu_subgroups(device: &Device) -> bool {
    device.info().is_gpu && device.driver().target().has_subgroups
}

/// The bits that are left for each term, where all together are at most `bound` times as large.
pub(crate) fn bits_within(bound: f64) -> i32 {
    let (mantissa, exponent) = libm::frexp(bound);
    SUM_BITS - exponent + i32::from(mantissa == 0.5)
}

impl Sums {
    /// So many can be indexed with 32 bits, at four such words each.
    pub const MOST: usize = (1 << 30) - 1;

    /// For `gradient`, or any that is shorter along its last axis. `terms` and `magnitude` bound what one sum gets.
    pub fn new(
        job: &Job,
        gradient: &Array,
        adder: Adder,
        [terms, magnitude]: [f64; 2],
        is_interleaved: bool,
    ) -> Result<Self> {
        let (device, shape, channel_axis) = (gradient.device(), &gradient.shape, job.resampled);
        let count = product(shape.iter().copied());
        if count > Self::MOST {
            return Err(Error::unsupported(format!(
                "an item's gradient has under 2^30 numbers, not {count}: pass fewer channels at a time"
            )));
        }
        let mut order = Vec::from_iter(0..shape.len());
        order[..=channel_axis].rotate_right(is_interleaved.into());
        let scales =
            Vec::from_iter((0..shape.len()).map(|axis| if axis < channel_axis { 1 } else { shape[axis] }));
        let mut scale_strides = packed_strides(&scales, &Vec::from_iter(0..shape.len()));
        scale_strides[..channel_axis].fill(0);
        let scratch = |bytes: usize| Bytes::scratch(device, bytes as u64);

        let is_packed = (0..shape.len()).all(|axis| gradient.strides[axis] >= 0)
            && gradient.footprint().span() == (count * gradient.ty.bytes()) as u64;
        let floats = (adder == Adder::Float && !(gradient.ty == DataType::F32 && is_packed))
            .then(|| Array::scratch(device, DataType::F32, shape.clone(), &order))
            .transpose()?;
        let (words, sum_strides) = match adder {
            Adder::Float => {
                let floats = floats.as_ref().unwrap_or(gradient);
                let bytes =
                    [floats.offset, floats.offset + count].map(|number| (number * size_of::<f32>()) as u64);
                (floats.bytes.part(bytes[0]..bytes[1]), floats.strides.clone())
            }
            _ => (scratch(count * 2 * job.real.bytes())?, packed_strides(shape, &order)),
        };
        Ok(Self {
            adder,
            words: Buffer::new(words)?,
            exponents: Buffer::new(scratch(product(scales) * size_of::<u32>())?)?,
            sum_strides,
            scale_strides,
            term_bits: bits_within(magnitude),
            rest_bits: bits_within(terms),
            is_interleaved,
            floats,
        })
    }

    /// The sums, and the scales, from each index to the next along an axis of the gradient.
    pub fn strides(&self, axis: usize) -> [i64; 2] {
        [&self.sum_strides, &self.scale_strides]
            .map(|strides| strides.get(axis).map_or(0, |&stride| stride as i64))
    }

    /// Clears the sums, and finds their scales from a result's gradient, whose first `mapped` axes hold the points.
    pub fn prepare(&self, job: &Job, given: &Array, mapped: usize) -> Result<()> {
        let (device, module) = (given.device(), built_in::SUMS.blending_in(job.real));
        let launch = device.launch(&module.kernel("clear")?, self.words.len() / size_of::<u32>());
        launch.bind("cleared", &self.words).bind("cleared_too", &self.exponents).run()?;
        if self.adder == Adder::Float {
            return Ok(());
        }
        // A CPU streams best along its lanes. A GPU needs those for its neighbouring threads.
        let lanes = grid_order(given, 0..given.shape.len())[0];
        let merit = |&axis: &usize| {
            (given.shape[axis] >= VECTOR_LANES && (axis == lanes) == device.has_vectors(), given.shape[axis])
        };
        let axis = (0..mapped).max_by_key(merit).unwrap_or(given.shape.len());
        let strips = Strips::new(given, axis).in_whole_vectors();
        let source = strips.operand(given)?;
        let grid = Grid::new(strips.order.iter().map(|&axis| GridAxis {
            count: given.side(axis),
            source: source.item_stride(axis),
            scales: axis.checked_sub(mapped).map_or(0, |paired| self.strides(job.resampled + paired)[1]),
            ..GridAxis::default()
        }));
        let pass = Elementwise::plain(grid, source, strips.operand(&given.stand_in(&[]))?);
        let launch = strips
            .launch(&pass, &module.kernel("find_exponents")?, 0)?
            .set("POOLS_LANES", has_gpu_subgroups(device));
        self.set_layout(launch, &pass.grid)?.bind("largest_exponents", &self.exponents).run().map(drop)
    }

    fn set_layout(&self, launch: LaunchBuilder, grid: &Grid) -> Result<LaunchBuilder> {
        Ok(launch
            .set("SUM_AXES", grid.mask(|axis| axis.sums))
            .set("SCALE_AXES", grid.mask(|axis| axis.scales))
            .set("sum_strides", grid.strides(|axis| axis.sums)?)
            .set("scale_strides", grid.strides(|axis| axis.scales)?)
            .set("term_bits", self.term_bits)
            .set("rest_bits", self.rest_bits))
    }

    /// Supplies what adjoint.wgsl needs to add terms.
    pub fn bind_for_adding(&self, launch: LaunchBuilder, grid: &Grid, job: &Job) -> Result<LaunchBuilder> {
        let words_for = |adder| self.words.slice(..if adder == self.adder { self.words.len() } else { 0 });
        Ok(self
            .set_layout(launch, grid)?
            .set("ADDER", self.adder as u32)
            .set("ROUNDS_IN_F64", self.words.device().has_vectors())
            .bind("wide_sums", &words_for(Adder::Wide)?)
            .bind("narrow_sums", &words_for(Adder::Narrow)?)
            .bind("float_sums", &words_for(Adder::Float)?)
            .bind("exponents", &self.exponents)
            .set("texel_strides", job.for_each_axis(|axis| self.sum_strides[axis] as i64))
            .set("channel_stride", self.sum_strides[job.resampled] as i64))
    }

    /// Writes the sums to `gradient`, unless they are there.
    pub fn settle(&self, job: &Job, gradient: &Array) -> Result<Option<Started>> {
        if self.adder == Adder::Float {
            return self.floats.as_ref().map(|floats| gradient.copy_from(floats)).transpose();
        }
        // Channels that lie side by side are stored as one texel.
        let channel_axis = job.resampled;
        let is_packed = gradient.strides[channel_axis] == 1 && !self.is_interleaved;
        let size = if is_packed { even_group(gradient.shape[channel_axis]) } else { 1 };
        let gradient = &gradient.clone().grouped(channel_axis, size);
        let mut order = grid_order(gradient, (0..gradient.shape.len()).filter(|&axis| axis != channel_axis));
        order[1..].sort_by_key(|&axis| (gradient.shape[axis] == 1, gradient.strides[axis].unsigned_abs()));
        let destination = Operand::new(gradient, &order[..1], Some(channel_axis))?;
        let grid = Grid::new(order.iter().map(|&axis| {
            let step = if axis == channel_axis + 1 { size as i64 } else { 1 };
            let [sums, scales] =
                self.strides(axis - usize::from(axis > channel_axis)).map(|stride| step * stride);
            let (count, destination) = (gradient.shape[axis], destination.item_stride(axis));
            GridAxis { count, destination, sums, scales, ..GridAxis::default() }
        }));
        let pass = Elementwise::plain(grid, Operand::new(&gradient.stand_in(&[]), &[0], None)?, destination);
        let launch =
            pass.launch(&built_in::SUMS.blending_in(job.real).kernel("to_floats")?, 0, pass.grid.size())?;
        let launch = self
            .set_layout(launch.reading_in_rows().in_wide_blocks(), &pass.grid)?
            .set("CHANNELS", size)
            .set("channel_stride", self.sum_strides[channel_axis] as i64);
        Started::new(launch.bind("words", &self.words).bind("exponents", &self.exponents)).map(Some)
    }
}
