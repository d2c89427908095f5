//! How a launch's invocations are laid over a device's threads.

use super::{Launch, LaunchBuilder};
use crate::{Error, Result};

/// What a device really launches. No result depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LaunchShape {
    /// Threads along each axis of a block.
    pub block: [u32; 3],
    /// Blocks along each axis. Where the grid is too large or comes from a buffer, these loop over it.
    pub blocks: [u32; 3],
    /// The invocations that each thread runs side by side.
    pub invocations_per_thread: u32,
    /// The registers of each thread, where the device tells.
    pub registers: Option<u32>,
    /// The blocks that the device runs at once, where it tells.
    pub resident_blocks: Option<u32>,
}

impl LaunchBuilder {
    /// Sets the most threads in a block: a power of two from 32 to the device's limit.
    ///
    /// A kernel whose invocations cooperate keeps its own workgroups. Any other gets, by default, the size with
    /// which the device can run the most threads at once.
    pub fn block_threads(self, threads: u32) -> Self {
        self.change(|launch| {
            let most = launch.device.driver().target().max_threads;
            if !threads.is_power_of_two() || !(32..=most).contains(&threads) {
                return Err(Error::invalid(format!(
                    "a block's threads are a power of two from 32 to {most}, not {threads}"
                )));
            }
            launch.tuning.block_threads = Some(threads);
            Ok(())
        })
    }

    /// See [`Tuning::prefers_calls`](trilerp_compiler::Tuning::prefers_calls).
    pub(crate) fn prefers_calls(self) -> Self {
        self.adjust(|launch| launch.tuning.prefers_calls = true)
    }

    /// See [`Tuning::reads_in_rows`](trilerp_compiler::Tuning::reads_in_rows).
    pub(crate) fn reading_in_rows(self) -> Self {
        self.adjust(|launch| launch.tuning.reads_in_rows = true)
    }

    /// See [`Tuning::copies`](trilerp_compiler::Tuning::copies).
    pub(crate) fn coarsened(self, copies: u32) -> Self {
        self.adjust(|launch| launch.tuning.copies = Some(copies))
    }

    /// See [`Tuning::has_wide_blocks`](trilerp_compiler::Tuning::has_wide_blocks).
    pub(crate) fn in_wide_blocks(self) -> Self {
        self.adjust(|launch| launch.tuning.has_wide_blocks = true)
    }

    /// See [`Tuning::skips_staging`](trilerp_compiler::Tuning::skips_staging).
    pub(crate) fn staged_only_if(self, may_stage: bool) -> Self {
        self.adjust(|launch| launch.tuning.skips_staging = !may_stage)
    }

    /// See [`Tuning::has_disjoint_slices`](trilerp_compiler::Tuning::has_disjoint_slices).
    pub(crate) fn with_disjoint_slices(self, are_disjoint: bool) -> Self {
        self.adjust(|launch| launch.tuning.has_disjoint_slices = are_disjoint)
    }

    /// See [`Tuning::iterations`](trilerp_compiler::Tuning::iterations).
    pub(crate) fn iterating(self, iterations: u32) -> Self {
        self.adjust(|launch| launch.tuning.iterations = Some(iterations))
    }

    /// Sets the most registers for each thread, from 32 to 255. Only `cuda` has such a budget.
    ///
    /// By default a long kernel that loops gets 128, so that 512 threads still fit a multiprocessor.
    pub fn registers(self, registers: u32) -> Self {
        self.change(|launch| {
            if !(32..=255).contains(&registers) {
                return Err(Error::invalid(format!("a thread has 32 to 255 registers, not {registers}")));
            }
            launch.tuning.registers = Some(registers);
            Ok(())
        })
    }
}

impl Launch {
    /// Says what the device launches.
    pub fn shape(&mut self) -> Result<LaunchShape> {
        Ok(self.resolved()?.shape())
    }
}
