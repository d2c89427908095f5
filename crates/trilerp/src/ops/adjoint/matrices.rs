//! From the gradient of the points to those of matrices and displacements. See matrix_adjoint.wgsl.

use super::planes;
use super::pullback::Pullback;
use super::strips::{Strips, sum_into};
use crate::ops::elementwise::{Elementwise, GridAxis, Operand};
use crate::ops::job::Job;
use crate::ops::map_launch::MapLaunch;
use crate::ops::tap_table::Shrink;
use crate::ops::warp_axes::Axes;
use crate::ops::{Array, DataType, Started, shrink};
use crate::{Kernel, LaunchBuilder, Result, Sampler, built_in};

impl Pullback {
    /// The points' axes in their own order, since that decides the order of sums, and then those of the items.
    fn own_order(&self) -> Vec<usize> {
        let missing = [self.gradient.shape.len() + 1].repeat(2usize.saturating_sub(self.mapped));
        (0..self.mapped).chain(missing).chain(self.mapped + 1..self.gradient.shape.len()).collect()
    }

    /// Runs an entry point over `points`. The destination has the axes of a field too.
    fn pass(
        &self,
        entry: &str,
        points: &Array,
        destination: Operand,
        launch: impl Fn(&Elementwise, &Kernel, usize) -> Result<LaunchBuilder>,
    ) -> Result<Started> {
        let Self { job, map, gradient, mapped, .. } = self;
        let order = self.own_order();
        let source = Operand::new(points, &[1 + order[0], 1 + order[1]], Some(0))?;
        let axes = Axes { job, map, destination: gradient, mapped: *mapped };
        let mut pass = axes.over(&order, 2, [source, destination], |axis, source, destination| GridAxis {
            count: gradient.side(axis),
            source: source.item_stride(1 + axis),
            destination: destination.item_stride(1 + axis),
            column: (axis < *mapped).then_some(axis),
            ..GridAxis::default()
        })?;
        pass.sampler = Sampler::nearest();
        let kernel = built_in::MATRIX_ADJOINT.blending_in(job.real).kernel(entry)?;
        let tile = Vec::from_iter(job.whole_sides.iter().map(|&side| 0..side));
        let rules = MapLaunch { job, elementwise: &pass, map, tile: &tile, result: DataType::F32 };
        pass.run_each(|number| Ok(rules.set_map(launch(&pass, &kernel, number)?).set("HAS_IMAGES", true)))
    }

    pub fn to_matrices(&self, points: &Array, of_matrices: &Array) -> Result<Started> {
        let (order, rank) = (self.own_order(), points.shape.len());
        let axis = usize::from(self.mapped > 1);
        let strips =
            Strips::in_order(order.clone(), axis, self.job.whole_sides.get(axis).copied().unwrap_or(1));
        // Each strip's share has the rows first, as a texel's channels, and the columns last.
        let mut shape = [&of_matrices.shape[1..2], &points.shape[1..], &of_matrices.shape[..1]].concat();
        if self.mapped > 0 {
            shape[1 + axis] = strips.count;
        }
        let shares = planes(&self.job, shape)?;
        let mut destination = Operand::new(&shares, &[1 + order[0], 1 + order[1]], Some(0))?;
        destination.filter_along(rank, shares.shape[rank]);
        self.pass("to_matrices", points, destination, |pass, kernel, number| {
            strips.launch(pass, kernel, number)
        })?;

        // The axis of channels, which has one element, takes in those of the points.
        let channels = 1 + self.mapped;
        let flat = (1..channels).fold(shares, |shares, axis| shares.merged(axis, axis + 1));
        let order = Vec::from_iter([rank, 0].into_iter().chain(channels..rank));
        sum_into(&flat.with_axes(&order), of_matrices, self.job.real)
    }

    pub fn to_displacements(&self, points: &Array, of_displacements: &Array) -> Result<Started> {
        let spacing = self.map.displacements().and_then(|given| given.spacing.as_ref());
        let shape = [&[self.mapped], &points.shape[1..]].concat();
        let is_direct = spacing.is_none() && shape == of_displacements.shape;
        let dense = if is_direct { of_displacements.clone() } else { planes(&self.job, shape)? };
        let order = self.own_order();
        let destination = Operand::new(&dense, &[1 + order[0], 1 + order[1]], Some(0))?;
        let started = self.pass("to_displacements", points, destination, |pass, kernel, number| {
            Ok(pass.launch(kernel, number, pass.grid.size())?.in_wide_blocks())
        })?;
        if is_direct {
            return Ok(started);
        }
        let mut job = Job::for_passes(dense, self.job.real);
        let pass = |(axis, &spacing): (usize, &f64)| shrink::Pass {
            axis: 1 + axis,
            shrink: Shrink::onto_control_points(spacing),
            elements: 0..of_displacements.shape[1 + axis],
        };
        shrink::apply(&mut job, &Vec::from_iter(spacing.into_iter().flatten().enumerate().map(pass)))?;
        sum_into(&job.source, of_displacements, job.real)
    }
}
