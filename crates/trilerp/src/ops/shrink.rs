//! The passes of a resize that shrinks. See shrink.wgsl.

use std::ops::Range;

use trilerp_compiler::SampleFlags;

use super::elementwise::Operand;
use super::job::Job;
use super::tap_table::{Shrink, TableKey, TapTable};
use super::warp_axes::CHANNELS;
use super::{Array, DataType};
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
        let lanes = job.grid_order(&[])[0];
        let mut pass = job.clone();
        pass.channel_axis =
            job.channel_axis.or_else(|| interleaved_axis(&job.source, lanes).filter(|&it| it != axis));
        let is_interleaved = pass.channel_axis != job.channel_axis;
        job.source = pass.scratch(shape, is_last || is_interleaved)?;
        job.is_premultiplied = true;
        let mut result = job.source.clone();
        // Across the lanes, a row of such texels is one of numbers.
        if let Some(channels) = pass.channel_axis.take_if(|_| is_interleaved && axis != lanes) {
            pass.source = pass.source.merged(channels, lanes);
            result = result.merged(channels, lanes);
        }
        self.launch(&pass, &table, lanes, &result)
    }

    fn launch(&self, job: &Job, table: &TapTable, lanes: usize, result: &Array) -> Result<()> {
        let axis = self.axis;
        let mut order = job.grid_order(&[lanes]);
        let mut source = job.source_operand(&[lanes], job.channel_axis)?;
        source.flags |= SampleFlags::STAYS_INSIDE;
        if axis != lanes {
            order = job.grid_order(&[lanes, axis]);
            source.filter_along(axis, job.source.shape[axis]);
        }
        let destination = Operand::new(result, &[lanes], job.channel_axis)?;

        let device = result.device();
        let indices = device.constant(&table.indices)?;
        let weights: Resource = match job.real {
            DataType::F64 => (&device.constant(&table.weights)?).into(),
            _ => {
                (&device.constant(&Vec::from_iter(table.weights.iter().map(|&weight| weight as f32)))?).into()
            }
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
        Ok(())
    }
}

/// An axis of a few channels that lie side by side, and fill the rows along `lanes`.
fn interleaved_axis(array: &Array, lanes: usize) -> Option<usize> {
    let fills_rows =
        |axis: usize| array.strides[axis] == 1 && array.strides[lanes] == array.shape[axis] as isize;
    (0..array.shape.len()).find(|&axis| (2..=CHANNELS).contains(&array.shape[axis]) && fills_rows(axis))
}

/// Replaces the job's source with the result of these passes, which are in the order of their axes.
pub(super) fn apply(job: &mut Job, passes: &[Pass]) -> Result<()> {
    // The order decides the bits, so it is the same for every layout. x is last, when little is left to gather.
    passes.iter().enumerate().rev().try_for_each(|(position, pass)| pass.run(job, position == 0))
}
