//! The passes of a resize that shrinks. See shrink.wgsl.

use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::DataType;
use super::elementwise::Operand;
use super::job::Job;
use super::tap_table::{Shrink, TableKey};
use crate::{Address, Resource, Result, built_in};

/// One axis of a job's source, which shrinks to these elements.
pub(super) struct Pass {
    pub axis: usize,
    pub shrink: Shrink,
    pub elements: Range<usize>,
}

impl Pass {
    fn run(&self, job: &mut Job, is_last: bool) -> Result<()> {
        let axis = self.axis;
        let part = job.starts[axis]..job.starts[axis] + job.source.shape[axis] as i64;
        let key =
            TableKey { shrink: self.shrink, elements: self.elements.clone(), line: job.lines[axis], part };
        let table = key.table()?;
        let mut shape = job.source.shape.clone();
        shape[axis] = self.elements.len();
        let result = job.scratch(shape, is_last)?;

        let lanes = job.grid_order(&[])[0];
        let mut order = job.grid_order(&[lanes]);
        let mut source = job.source_operand(&[lanes], job.channel_axis)?;
        source.flags |= SampleFlags::STAYS_INSIDE;
        if axis != lanes {
            order = job.grid_order(&[lanes, axis]);
            source.filter_along(axis, job.source.shape[axis]);
        }
        let destination = Operand::new(&result, &[lanes], job.channel_axis)?;

        let device = result.device();
        let indices = device.constant(&table.indices)?;
        let weights: Resource = match job.real {
            DataType::F64 => (&device.constant(&table.weights)?).into(),
            _ => (&device.constant(&Vec::from_iter(table.weights.iter().map(|&weight| weight as f32)))?).into(),
        };
        let pass = job.pass(source, Address::Clamp, destination, &order, |axis| result.side(axis));
        pass.run(&built_in::SHRINK.blending_in(job.real).kernel("main")?, |launch| {
            launch
                .reading_in_rows()
                .in_wide_blocks()
                .iterating(table.width.next_power_of_two() as u32)
                .coarsened(if axis != lanes && device.has_vectors() { 4 } else { 1 })
                .set("ALONG_LANES", axis == lanes)
                .set("KEEPS_CONSTANTS", job.keeps_constants)
                .bind("indices", &indices)
                .bind("weights", weights.clone())
                .set("width", table.width)
        })?;
        job.source = result;
        job.is_premultiplied = true;
        Ok(())
    }
}

/// Replaces the job's source with the result of these passes, which are in the order of their axes.
pub(super) fn apply(job: &mut Job, passes: &[Pass]) -> Result<()> {
    // The order decides the bits, so it is the same for every layout. x is last, when little is left to gather.
    passes.iter().enumerate().rev().try_for_each(|(position, pass)| pass.run(job, position == 0))
}
