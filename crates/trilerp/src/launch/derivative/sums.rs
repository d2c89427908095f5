//! One input's gradient, and the sums in fixed point that it needs if two of its terms meet. See kernel_sums.wgsl.

use trilerp_compiler::derivative::{Phase, State, replicas};

use super::fill::untyped;
use super::slots::Slots;
use crate::buffer::Bytes;
use crate::launch::Launch;
use crate::ops::DataType;
use crate::{Event, LaunchBuilder, Result, built_in};

pub(super) struct Gradient {
    pub floats: Bytes,
    pub sums: Bytes,
    /// Its own words of the state.
    state: Bytes,
    slots: Slots,
    replicas: u32,
}

impl Gradient {
    /// It is the input at this `position`.
    pub fn new(
        launch: &Launch,
        binding: usize,
        floats: Bytes,
        state: &Bytes,
        position: usize,
        phase: Phase,
    ) -> Result<Self> {
        let (slots, replicas) =
            (Slots::of(launch, binding)?, replicas(&launch.kernel.0.bindings()[binding].kind));
        let bytes = if phase == Phase::Measure { 2 * slots.bytes() * u64::from(replicas) } else { 0 };
        let [start, end] =
            [position, position + 1].map(|input| (State::Exponent.word(input) * size_of::<u32>()) as u64);
        Ok(Self {
            floats,
            sums: Bytes::scratch(&launch.device, bytes)?,
            state: state.part(start..end),
            slots,
            replicas,
        })
    }

    fn launch(&self, entry: &str, size: u64) -> Result<LaunchBuilder> {
        let kernel = built_in::KERNEL_SUMS.blending_in(DataType::of_scalar(self.slots.real)).kernel(entry)?;
        let launch = self.floats.device.launch(&kernel, size as usize);
        Ok(launch.bind("state", &untyped(&self.state)?).bind("words", &untyped(&self.sums)?))
    }

    /// Finds the scale from what has been measured, and clears the sums.
    pub fn prepare(&self, invocations: f64) -> Result<()> {
        let launch = self.launch("prepare", (self.sums.len / 8).max(1))?;
        launch.set("trilerp_room_bits", crate::ops::bits_within(invocations.max(1.0))).run().map(drop)
    }

    pub fn settle(&self, leftover: Option<&Bytes>) -> Result<Event> {
        let leftover = untyped(leftover.unwrap_or(&self.floats.part(0..0)))?;
        let launch = self.launch("settle", self.slots.count)?.set("REPLICAS", self.replicas);
        launch.bind("gradient", &untyped(&self.floats)?).bind("leftover", &leftover).run()
    }
}
