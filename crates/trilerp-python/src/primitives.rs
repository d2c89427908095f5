//! Reductions, scans, compaction and sorts.

use pyo3::prelude::*;
use trilerp::ops::DataType;
use trilerp::primitives::{self, Item, Reduction};
use trilerp::{Buffer, Error, Event};

use crate::device::Device;
use crate::error::Result;
use crate::tensor::Tensor;

/// Writes to `output` the three counts of the workgroups of this size that hold `count` invocations.
#[pyfunction]
pub fn workgroups(
    py: Python<'_>,
    device: &Device,
    waits: bool,
    count: Tensor,
    size: u32,
    output: Tensor,
) -> Result<()> {
    device.run(py, waits, |device| {
        let found = primitives::workgroups(&count.dense(device, 4)?.buffer.cast()?, size)?;
        Ok(output.dense(device, 4)?.buffer.copy_from(&found.cast()?)?)
    })
}

/// Runs the primitive of this name. Its outputs are packed, and have the lengths and types that it needs.
#[pyfunction]
pub fn primitive(
    py: Python<'_>,
    device: &Device,
    waits: bool,
    name: &str,
    input: Tensor,
    outputs: Vec<Tensor>,
) -> Result<()> {
    device.run(py, waits, |device| {
        let buffers = [&input]
            .into_iter()
            .chain(&outputs)
            .map(|tensor| Ok(tensor.dense(device, 4)?.buffer))
            .collect::<Result<Vec<_>>>()?;
        let event = match input.ty {
            DataType::F32 => start::<f32>(name, &buffers),
            DataType::I32 => start::<i32>(name, &buffers),
            _ => start::<u32>(name, &buffers),
        };
        Ok(event?)
    })
}

fn start<T: Item>(name: &str, buffers: &[Buffer<u8>]) -> trilerp::Result<Event> {
    match (name, buffers) {
        ("sum", [input, total]) => primitives::reduce::<T>(&input.cast()?, Reduction::Sum, &total.cast()?),
        ("min", [input, total]) => primitives::reduce::<T>(&input.cast()?, Reduction::Min, &total.cast()?),
        ("max", [input, total]) => primitives::reduce::<T>(&input.cast()?, Reduction::Max, &total.cast()?),
        ("inclusive_scan", [input, sums]) => primitives::inclusive_scan::<T>(&input.cast()?, &sums.cast()?),
        ("exclusive_scan", [input, sums]) => primitives::exclusive_scan::<T>(&input.cast()?, &sums.cast()?),
        ("sort", [keys, sorted]) => primitives::sort::<T>(&keys.cast()?, &sorted.cast()?),
        ("sort", [keys, sorted, indices]) => {
            primitives::sort_with_indices::<T>(&keys.cast()?, &sorted.cast()?, &indices.cast()?)
        }
        ("compact", [flags, indices, count]) => {
            primitives::compact(&flags.cast()?, &indices.cast()?, &count.cast()?)
        }
        ("group_by_key", [keys, indices, starts]) => {
            primitives::group_by_key(&keys.cast()?, &indices.cast()?, &starts.cast()?)
        }
        _ => Err(Error::invalid(format!("there is no primitive `{name}` of {} arrays", buffers.len()))),
    }
}
