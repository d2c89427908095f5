//! Nearest-neighbour warps of 64-bit integers. No float holds them all, so each moves as two channels of 32 bits.

use std::ops::Range;

use super::job::Job;
use super::map::Kind;
use super::{Array, DataType, Rounding, Started};
use crate::Result;

impl Job {
    /// As [`resample`](Self::resample). Channels that have a fill or a border each take a launch each.
    pub(super) fn resample_halves(
        &self,
        map: &Kind,
        tile: &[Range<usize>],
        destination: &Array,
    ) -> Result<Started> {
        for channel in 1..self.channel_axis.map_or(1, |axis| self.source.shape[axis]) {
            self.resample_channel(channel, map, tile, destination)?;
        }
        self.resample_channel(0, map, tile, destination)
    }

    fn resample_channel(
        &self,
        channel: usize,
        map: &Kind,
        tile: &[Range<usize>],
        destination: &Array,
    ) -> Result<Started> {
        // This channel of an array whose untouched axes start at `axis`, with a new axis there for the halves.
        let part = |array: &Array, axis: usize| -> Result<Array> {
            let rank = array.shape.len();
            let order = Vec::from_iter((0..axis).chain([rank]).chain(axis..rank));
            match self.channel_axis.is_some() && array.side(axis) > 1 {
                true => Ok(array.slice(axis, channel..channel + 1)?.with_axes(&order)),
                false => Ok(array.with_axes(&order)),
            }
        };
        let mut job = self.clone();
        job.source = in_halves(part(&self.source, self.resampled)?, self.resampled);
        job.channel_axis = Some(self.resampled);
        job.settings.fill = self.halves_of(self.settings.fill[channel]);
        let border = self.halves_of(self.settings.sampler.border()[channel]);
        job.settings.sampler = job.settings.sampler.border_color(border);

        let map = map.with_arrays(tile.len(), part)?;
        job.resample(&map, tile, &in_halves(part(destination, tile.len())?, tile.len()))
    }

    /// The colour whose first two channels are the halves of `value`, once that is rounded to the source's type.
    fn halves_of(&self, value: f64) -> [f64; 4] {
        let whole = match self.settings.rounding {
            Rounding::HalfAway => value.round(),
            _ => value.round_ties_even(),
        };
        let bits = if self.source.ty == DataType::I64 { whole as i64 as u64 } else { whole as u64 };
        let [low, high]: [u32; 2] = bytemuck::cast(bits);
        [low, high, 0, 0].map(f64::from)
    }
}

/// The same memory as 32-bit numbers. `axis`, which had one element, then holds each number's two halves.
fn in_halves(mut array: Array, axis: usize) -> Array {
    array.ty = DataType::U32;
    array.offset *= 2;
    array.strides.iter_mut().for_each(|stride| *stride *= 2);
    array.shape[axis] = 2;
    array.strides[axis] = 1;
    array
}
