//! How a warp's axes are laid over the channels of a texel and the grid of a launch.

use trilerp_compiler::SampleFlags;

use super::Array;
use super::displacements::Displacements;
use super::elementwise::{self, Elementwise, Grid, GridAxis, Operand};
use super::job::Job;
use super::map::Kind;
use crate::{Error, Result};

/// The most channels of a texel.
pub(super) const CHANNELS: usize = 4;

/// How the destination's axes relate to those of the source and of a map's array.
pub(super) struct Axes<'a> {
    pub job: &'a Job,
    pub map: &'a Kind,
    pub destination: &'a Array,
    /// How many of the destination's first axes are mapped. The others are paired with the source's.
    pub mapped: usize,
}

/// Whether offsets of 32 bits reach all of it.
pub(super) fn is_near(array: &Array) -> bool {
    array.footprint().span() <= i32::MAX as u64
}

impl Axes<'_> {
    pub fn in_source(&self, axis: usize) -> Option<usize> {
        axis.checked_sub(self.mapped).map(|paired| self.job.resampled + paired)
    }

    pub fn in_map(&self, axis: usize) -> Option<usize> {
        match self.map {
            Kind::Field(_) => Some(1 + axis),
            _ => axis.checked_sub(self.mapped).map(|paired| 2 + paired),
        }
    }

    /// Whether the items along an untouched axis have the same points.
    fn shares_points(&self, axis: usize) -> bool {
        self.map.arrays(self.mapped).all(|(array, first)| array.byte_stride(first + axis - self.mapped) == 0)
    }

    /// The axis whose elements one invocation takes as channels: because it must, or because they lie side by side.
    pub fn channel_axis(&self) -> Result<Option<usize>> {
        if self.job.channel_axis.is_some() {
            return match self.shares_points(self.mapped) {
                true => Ok(Some(self.mapped)),
                false => {
                    Err(Error::invalid("channels with alpha, or with a value each, must share their points"))
                }
            };
        }
        let source = &self.job.source;
        let is_packed = |axis: usize| source.byte_stride(axis).unsigned_abs() == source.ty.bytes() as u64;
        Ok((self.mapped..self.destination.shape.len()).find(|&axis| {
            (2..=CHANNELS).contains(&self.destination.shape[axis])
                && self.in_source(axis).is_some_and(is_packed)
                && self.shares_points(axis)
        }))
    }

    /// An axis of planes that share their points, and so gain by sharing their taps too. A wide filter's time goes
    /// to the taps' values, and its code would only grow.
    pub fn plane_axis(&self) -> Option<usize> {
        let gains = self.job.settings.width() <= 2 && is_near(&self.job.source) && is_near(self.destination);
        let lanes = self.grid_order(None)[0];
        (self.mapped..self.destination.shape.len())
            .filter(|&axis| {
                gains && axis != lanes && self.destination.shape[axis] > 1 && self.shares_points(axis)
            })
            .min_by_key(|&axis| self.destination.strides[axis].unsigned_abs())
    }

    /// The destination's axes in the order of the grid. The first, along the lanes, may be one past the last.
    pub fn grid_order(&self, channel_axis: Option<usize>) -> Vec<usize> {
        let rank = self.destination.shape.len();
        let others = (0..rank).filter(|&axis| Some(axis) != channel_axis);
        let mut order = elementwise::grid_order(self.destination, others);
        // Lanes that take different items are slow with 64-bit offsets, or with a matrix each.
        let items_suit_lanes = self.job.source.footprint().span() <= u32::MAX.into()
            && !matches!(self.map, Kind::Matrices { .. });
        let first = order.iter().position(|&axis| axis < self.mapped || items_suit_lanes);
        let lanes = first.map_or(rank, |position| order.remove(position));
        order.insert(0, lanes);
        order
    }

    /// A field along these axes of the destination, or the columns of a matrix.
    fn map_operand(&self, texel_axes: &[usize]) -> Result<Option<Operand>> {
        Ok(Some(match self.map {
            Kind::Field(points) => {
                let spread =
                    |points: Array, &axis: &usize| points.broadcast(1 + axis, self.destination.side(axis));
                let own_axes = Vec::from_iter(texel_axes.iter().map(|axis| 1 + axis));
                Operand::new(&texel_axes.iter().fold(points.clone(), spread), &own_axes, Some(0))?
            }
            Kind::Matrices { matrices, .. } => Operand::new(matrices, &[0], Some(1))?,
            _ => return Ok(None),
        }))
    }

    /// A launch over these axes of the destination, of which the first `texel_axes` span an item.
    /// `strides` gives the grid's axis for each, but for what the map decides.
    pub fn over(
        &self,
        order: &[usize],
        texel_axes: usize,
        [source, destination]: [Operand; 2],
        strides: impl Fn(usize, &Operand, &Operand) -> GridAxis,
    ) -> Result<Elementwise> {
        let map = self.map_operand(&order[..texel_axes])?;
        let displacements = self.map.displacements().map(Displacements::operand).transpose()?;
        let grid = Grid::new(order.iter().map(|&axis| GridAxis {
            map: map.as_ref().zip(self.in_map(axis)).map_or(0, |(map, axis)| map.item_stride(axis)),
            displacements: displacements.as_ref().map_or(0, |operand| operand.item_stride(1 + axis)),
            ..strides(axis, &source, &destination)
        }));
        // The kernel for matrices declares displacements, and so needs some texture there.
        let displacements =
            displacements.or_else(|| map.clone().filter(|_| !matches!(self.map, Kind::Field(_))));
        Ok(Elementwise { grid, source, sampler: self.job.sampler(), destination, map, displacements })
    }

    pub fn destination_operand(&self, texel_axes: &[usize], channel_axis: Option<usize>) -> Result<Operand> {
        let mut operand = Operand::new(self.destination, texel_axes, channel_axis)?;
        operand.flags.set(SampleFlags::HOLDS_EVERY_VALUE, self.job.stays_in_range(self.destination.ty));
        Ok(operand)
    }

    /// The grid's axis for one of the destination's.
    pub fn grid_axis(&self, axis: usize, source: &Operand, destination: &Operand) -> GridAxis {
        GridAxis {
            count: self.destination.side(axis),
            source: self.in_source(axis).map_or(0, |axis| source.item_stride(axis)),
            destination: destination.item_stride(axis),
            ..GridAxis::default()
        }
    }

    pub fn elementwise(&self, channel_axis: Option<usize>) -> Result<Elementwise> {
        let order = self.grid_order(channel_axis);
        // Where the grid's first two axes are an image's, a CPU's vector may be a square of it.
        let is_image = order.len() > 1
            && order[..2].iter().all(|&axis| axis < self.mapped)
            && self.map.array().into_iter().chain([self.destination]).all(is_near);
        let texel_axes = &order[..1 + usize::from(is_image)];
        let mut source = self.job.sampled_source(channel_axis.and_then(|axis| self.in_source(axis)))?;
        source.flags.set(SampleFlags::LANES_SHARE_ITEM, is_image);
        let destination = self.destination_operand(texel_axes, channel_axis)?;
        self.over(&order, texel_axes.len(), [source, destination], |axis, source, destination| GridAxis {
            column: (axis < self.mapped && !matches!(self.map, Kind::Field(_))).then_some(axis),
            ..self.grid_axis(axis, source, destination)
        })
    }
}
