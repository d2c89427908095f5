//! A warp whose map lies along the axes, such as a resize, a zoom or a shift. See separable.wgsl.
//!
//! One short launch finds the cells of each axis. The next sums along x, then y, then z, as every sample does, but
//! keeps the sums that neighbouring elements share. So the bits are those of any other warp.

use std::array;
use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::Started;
use super::array::product;
use super::elementwise::{Elementwise, Grid, GridAxis, VECTOR_LANES};
use super::map::{Kind, Matrix};
use super::warp_axes::Axes;
use crate::buffer::Bytes;
use crate::{Buffer, LaunchBuilder, Precision, Result, built_in};

/// A smaller destination does not repay the launch for the cells.
const LEAST_ELEMENTS: usize = 1 << 12;
/// The most elements that one invocation makes.
const LONGEST_STRIP: usize = 24;
/// Strips are shortened until a GPU has so many invocations.
const GPU_INVOCATIONS: usize = 1 << 18;

const GPU_WIDTH: u32 = 64;

pub(super) struct Separable<'a> {
    axes: &'a Axes<'a>,
    matrix: &'a Matrix,
    channel_axis: Option<usize>,
    /// For each of the source's resampled axes, the destination's axis that leads to it.
    columns: Vec<usize>,
    /// The destination's axes in the order of the grid.
    order: Vec<usize>,
}

impl Axes<'_> {
    /// `None` if the map is not along the axes, or if nothing would be gained.
    pub fn separable(&self, channel_axis: Option<usize>) -> Option<Separable<'_>> {
        let Kind::Matrix(matrix) = self.map else { return None };
        let (job, shape) = (self.job, &self.destination.shape);
        let is_large = product(shape.iter().copied()) >= LEAST_ELEMENTS;
        let may_be_separable = job.settings.is_separable.unwrap_or(is_large)
            && !job.settings.smooths_labels
            && job.resampled > 1
            && job.resampled == self.mapped
            && job.sampler().state().precision == Precision::Exact
            && shape[..self.mapped].iter().all(|&side| side < 1 << 30);
        let rows = may_be_separable.then_some(0..job.resampled)?;
        let columns: Vec<_> = rows.map(|row| matrix.own_column(row)).collect::<Option<_>>()?;
        let order = self.grid_order(channel_axis);
        // The lanes of a vector go through their strips together.
        (Some(&order[0]) != columns.last()).then_some(Separable {
            axes: self,
            matrix,
            channel_axis,
            columns,
            order,
        })
    }
}

impl Separable<'_> {
    fn strip_length(&self) -> usize {
        let destination = self.axes.destination;
        let invocations = if destination.device().info().is_gpu { GPU_INVOCATIONS } else { 1 };
        (product(destination.shape.iter().copied()) / invocations).clamp(2, LONGEST_STRIP)
    }

    /// The strips that a CPU's lane makes side by side, which share the work of going from slice to slice.
    /// Each needs registers for its taps' places and its slices.
    fn copies(&self) -> u32 {
        let Axes { job, destination, .. } = *self.axes;
        let channels = self.channel_axis.map_or(1, |axis| destination.shape[axis]);
        let sums = channels * (1 + usize::from(job.keeps_constants));
        let words = job.settings.width().pow(job.resampled as u32 - 1) * sums * job.real.bytes() / 4;
        let vectors = destination.side(self.order[0]).div_ceil(VECTOR_LANES);
        match words {
            ..=8 if destination.device().info().is_gpu => 2,
            _ if !destination.device().has_vectors() => 1,
            // A row must keep all its copies busy, or they lose their shortcuts.
            ..=2 if vectors >= 12 || vectors.is_multiple_of(4) => 4,
            ..=8 if vectors >= 6 || vectors.is_multiple_of(2) => 2,
            _ => 1,
        }
    }

    fn elementwise(&self, strip_length: usize) -> Result<Elementwise> {
        let Self { axes, channel_axis, ref columns, ref order, .. } = *self;
        let strip_axis = columns[columns.len() - 1];
        let mut source = axes.job.sampled_source(channel_axis.and_then(|axis| axes.in_source(axis)))?;
        source.flags.set(SampleFlags::LANES_SHARE_ITEM, order[0] == columns[0]);
        let mut destination = axes.destination_operand(&order[..1], channel_axis)?;
        destination.filter_along(strip_axis, axes.destination.shape[strip_axis]);
        let grid = Grid::new(order.iter().map(|&axis| {
            let whole = axes.grid_axis(axis, &source, &destination);
            GridAxis {
                count: whole.count.div_ceil(if axis == strip_axis { strip_length } else { 1 }),
                column: columns.iter().position(|&column| column == axis),
                ..whole
            }
        }));
        Ok(Elementwise { sampler: axes.job.sampler(), ..Elementwise::plain(grid, source, destination) })
    }

    /// Fills the destination, whose mapped axes are `tile` of the whole.
    pub fn run(&self, tile: &[Range<usize>]) -> Result<Started> {
        let Axes { job, destination, .. } = *self.axes;
        let sides: [usize; 3] =
            array::from_fn(|row| self.columns.get(row).map_or(0, |&column| tile[column].len()));
        let entries = sides.iter().sum::<usize>() as u64;
        let table =
            |bytes: usize| Buffer::<u8>::new(Bytes::scratch(destination.device(), entries * bytes as u64)?);
        let (texels, fractions) = (table(size_of::<i32>())?, table(job.real.bytes())?);
        let with_table = |launch: LaunchBuilder| {
            launch
                .bind("texels", &texels)
                .bind("fractions", &fractions)
                .set("table_starts", [0, sides[0], sides[0] + sides[1]])
                .set("table_sides", sides)
        };

        let tabulate = built_in::TABULATE.blending_in(job.real).kernel("tabulate")?;
        let launch =
            destination.device().launch(&tabulate, sides.into_iter().max().unwrap_or(0)).coarsened(1);
        with_table(job.set_matrix(job.set_cell_rules(launch, destination.ty), self.matrix, tile, 0)).run()?;

        let strip_length = self.strip_length();
        let elementwise = self.elementwise(strip_length)?;
        elementwise.run(&built_in::SEPARABLE.blending_in(job.real).kernel("main")?, |launch| {
            with_table(job.set_result_rules(launch, destination.ty))
                .reading_in_rows()
                .in_wide_blocks()
                .iterating(LONGEST_STRIP as u32)
                .coarsened(self.copies())
                .set(
                    "WIDTH",
                    if destination.device().has_vectors() {
                        VECTOR_LANES as u32 * self.copies()
                    } else {
                        GPU_WIDTH
                    },
                )
                .set("AXES", job.resampled)
                .set("ROW_AXES", elementwise.grid.column_axes())
                .set("FILLS", job.settings.is_bounded())
                .set("strip_length", strip_length)
        })
    }
}
