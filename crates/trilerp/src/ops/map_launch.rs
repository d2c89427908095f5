//! A launch that finds each element's point: the module for its kind of map, and what that module is told.

use std::ops::Range;

use super::displacements::Displacements;
use super::elementwise::Elementwise;
use super::fixed::FixedMatrix;
use super::job::Job;
use super::map::Kind;
use super::points::for_each_column;
use super::{DataType, Started};
use crate::buffer::Bytes;
use crate::built_in::Mapped;
use crate::{Buffer, LaunchBuilder, Result};

pub(super) struct MapLaunch<'a> {
    pub job: &'a Job,
    pub elementwise: &'a Elementwise,
    pub map: &'a Kind,
    /// The part of the whole destination's mapped axes that it covers.
    pub tile: &'a [Range<usize>],
    /// The type of the warp's result.
    pub result: DataType,
}

impl MapLaunch<'_> {
    /// Starts `size` invocations of an entry point. `configure` supplies the rest, given the launch's number.
    pub fn run(
        &self,
        modules: &Mapped,
        entry: &str,
        size: [usize; 3],
        configure: impl Fn(LaunchBuilder, usize) -> Result<LaunchBuilder>,
    ) -> Result<Started> {
        let Self { job, elementwise, .. } = *self;
        let engine = match self.map {
            Kind::Field(_) => &modules.field,
            Kind::Matrix(_) => &modules.matrix,
            _ => &modules.matrices,
        };
        let module = engine.blending_in(job.real);
        let kernel = module.kernel(entry)?;
        let launch = |number| configure(self.set_map(elementwise.launch(&kernel, number, size)?), number);
        if !matches!(self.map, Kind::Matrices { .. }) {
            return elementwise.run_each(launch);
        }

        // For a blend in `f32`, a short launch first puts each item's matrix in fixed point.
        let count = elementwise.grid.map_items();
        let bytes = (count as u64).saturating_mul(size_of::<FixedMatrix>() as u64);
        let fixed = Buffer::<u8>::new(Bytes::scratch(job.source.device(), bytes)?)?;
        elementwise.run_each(|number| {
            if job.real == DataType::F32 {
                self.set_map(elementwise.launch(&module.kernel("fix")?, number, [count, 1, 1])?)
                    .bind("fixed_matrices", &fixed)
                    .set("whole_sides", for_each_column(|column| job.whole_sides.get(column).copied()))
                    .run()?;
            }
            Ok(launch(number)?.bind("fixed_matrices", &fixed))
        })
    }

    /// Sets the overrides and uniforms of the map's files, and of cells.wgsl.
    pub fn set_map(&self, launch: LaunchBuilder) -> LaunchBuilder {
        let Self { job, tile, .. } = *self;
        let launch = job.set_cell_rules(launch, self.result);
        let column_axes = self.elementwise.grid.column_axes();
        match self.map {
            Kind::Field(points) => job
                .set_grid(launch, points.ty)
                .set("IS_F32", !points.ty.needs_f64() && job.real == DataType::F32),
            Kind::Matrix(matrix) => job.set_matrix(launch, matrix, tile, column_axes),
            map => {
                let are_projective = matches!(map, Kind::Matrices { are_projective: true, .. });
                Displacements::set(
                    job.set_columns(launch, tile, column_axes, are_projective),
                    map.displacements(),
                )
            }
        }
    }
}
