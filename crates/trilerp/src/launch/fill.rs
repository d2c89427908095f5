//! Copies and clears words with a launch, which a replay or a graph can hold as it cannot a transfer.

use crate::buffer::Bytes;
use crate::{Buffer, Result, built_in};

pub(super) fn untyped(bytes: &Bytes) -> Result<Buffer<u8>> {
    Buffer::new(bytes.clone())
}

/// Where `source` is empty, this clears. `None` if a launch cannot do it.
pub(crate) fn launch(source: &Bytes, destination: &Bytes) -> Option<Result<()>> {
    let is_in_words = [source.address, source.len, destination.address, destination.len]
        .iter()
        .all(|bytes| bytes.is_multiple_of(4));
    let run = || {
        let launch = destination.device.launch(&built_in::FILL.kernel("copy")?, destination.len as usize / 4);
        launch.bind("source", &untyped(source)?).bind("destination", &untyped(destination)?).run().map(drop)
    };
    (is_in_words && destination.len <= u64::from(i32::MAX as u32) * 4).then(run)
}

pub(super) fn copy(source: &Bytes, destination: &Bytes) -> Result<()> {
    launch(source, destination).unwrap_or_else(|| destination.copy_from(source))
}

pub(super) fn clear(bytes: &Bytes) -> Result<()> {
    launch(&bytes.part(0..0), bytes).unwrap_or_else(|| bytes.clear())
}
