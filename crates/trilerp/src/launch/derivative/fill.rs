//! Copies and clears words with a launch, which a recording can replay as it cannot a transfer.

use crate::buffer::Bytes;
use crate::{Buffer, Result, built_in};

pub(super) fn untyped(bytes: &Bytes) -> Result<Buffer<u8>> {
    Buffer::new(bytes.clone())
}

pub(super) fn copy(source: &Bytes, destination: &Bytes) -> Result<()> {
    let is_in_words = [source.address, source.len, destination.address, destination.len]
        .iter()
        .all(|bytes| bytes.is_multiple_of(4));
    if !is_in_words || destination.len > u64::from(i32::MAX as u32) * 4 {
        return if source.len == 0 { destination.clear() } else { destination.copy_from(source) };
    }
    let launch = destination.device.launch(&built_in::FILL.kernel("fill")?, destination.len as usize / 4);
    launch.bind("source", &untyped(source)?).bind("destination", &untyped(destination)?).run().map(drop)
}

pub(super) fn clear(bytes: &Bytes) -> Result<()> {
    copy(&bytes.part(0..0), bytes)
}
