//! Fits the tape into its budget, by launching a few workgroups at a time.

use std::fmt;

use trilerp_compiler::Program;
use trilerp_compiler::derivative::{Extra, LoopCost};

use crate::launch::Launch;
use crate::{Device, ErrorKind, Event, Result, Size};

const DEFAULT_BUDGET: u64 = 1 << 30;
/// A word's index has 32 bits.
const MOST_BYTES: u64 = 4 * u32::MAX as u64;

pub(super) struct Tape {
    workgroup_size: [u32; 3],
    workgroups: [u32; 3],
    /// The workgroups of one launch.
    chunk: [u32; 3],
    /// The words of each invocation.
    depth: u32,
}

pub(super) fn bytes_text(bytes: u64) -> String {
    match bytes {
        ..0x1_0000 => format!("{bytes} bytes"),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}

fn product(sides: [u32; 3]) -> u64 {
    sides.into_iter().map(u64::from).product()
}

impl Tape {
    pub fn plan(
        device: &Device,
        program: &Program,
        workgroups: [u32; 3],
        depth: u32,
        budget: Option<u64>,
        costliest: LoopCost,
    ) -> Result<Self> {
        let budget = budget.unwrap_or(DEFAULT_BUDGET.min(device.info().memory_bytes / 4)).min(MOST_BYTES);
        let workgroup_size = program.workgroup_size;
        let for_each = 4 * u64::from(depth) * product(workgroup_size);
        if for_each > budget {
            let message = format!(
                "the gradients need a tape of {} for one workgroup, past the budget of {}. Raise the tape's budget, \
                 make the workgroup smaller, or split this loop over several launches",
                bytes_text(for_each),
                bytes_text(budget)
            );
            return Err(program.error_at(
                ErrorKind::OutOfMemory,
                &message,
                &[(costliest.span, String::new())],
            ));
        }
        let mut room = budget.checked_div(for_each).unwrap_or(u64::MAX);
        let chunk = workgroups.map(|count| {
            let taken = room.min(count.into()).max(1);
            room /= taken;
            taken as u32
        });
        Ok(Self { workgroup_size, workgroups, chunk, depth })
    }

    pub fn bytes(&self) -> u64 {
        (4 * u64::from(self.depth) * product(self.workgroup_size)).saturating_mul(product(self.chunk))
    }

    fn chunks(&self) -> [u32; 3] {
        [0, 1, 2].map(|axis| self.workgroups[axis].div_ceil(self.chunk[axis]).max(1))
    }

    pub fn launch_in_chunks(&self, mut launch: Launch) -> Result<Event> {
        let [across, down, _] = self.chunks().map(u64::from);
        let mut launch_chunk = |number: u64| {
            let position = [number % across, number / across % down, number / across / down];
            let first = [0, 1, 2].map(|axis| position[axis] as u32 * self.chunk[axis]);
            let counts = [0, 1, 2].map(|axis| self.chunk[axis].min(self.workgroups[axis] - first[axis]));
            let size = [0, 1, 2].map(|axis| u64::from(counts[axis] * self.workgroup_size[axis]));
            launch.resize(Size::new(size, 3)).set(Extra::CHUNK_NAME, [first, counts, self.workgroups])?.run()
        };
        (1..product(self.chunks())).try_fold(launch_chunk(0)?, |_, number| launch_chunk(number))
    }
}

impl fmt::Display for Tape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (all, each) = (bytes_text(self.bytes()), bytes_text(4 * u64::from(self.depth)));
        write!(f, "the tape takes {all}, with {each} for each invocation")?;
        match product(self.chunks()) {
            1 => Ok(()),
            chunks => write!(f, ", and the launch runs in {chunks} parts"),
        }
    }
}
