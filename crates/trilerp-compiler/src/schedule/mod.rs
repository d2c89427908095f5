//! How a kernel's invocations are laid over a device's blocks and threads.

mod coarsen;
mod grid;
mod square_vectors;
mod staging;

pub(crate) use coarsen::{coarsen, settle_shortcuts};
pub(crate) use grid::place_on_grid;
pub(crate) use square_vectors::has_square_vectors;
pub(crate) use staging::Stage;

use crate::analysis::loops::has_loops;
use crate::ir::{Function, Op, Scalar, Space, TextureKind, TextureOp, Unit};
use crate::program::Schedule;
use crate::specialization::TileShape;
use crate::{AccessModes, Bound, Execution, Specialization, Target, Tuning};

/// So many texels of any size fill whole words.
pub(crate) const PACKED_TEXELS: u32 = 4;

/// A thread's copies together should have no more instructions than this, or they run out of registers.
const COARSENED_INSTRUCTIONS: usize = 1200;

/// The most instructions of a square vector that has a second beside it. Most of them are on rare paths.
const PAIRED_INSTRUCTIONS: usize = 3000;

/// The most instructions of an invocation that is repeated so that its stores can be packed.
const PACKED_INSTRUCTIONS: usize = 1000;

fn cooperates(function: &Function) -> bool {
    function.bytes_in(&Space::Workgroup) > 0
        || function.body.count(|i| matches!(i.op, Op::Barrier | Op::Active | Op::Ballot | Op::Shuffle)) > 0
}

/// Whether a kernel in the high IR stores texels that are better joined into words.
pub(crate) fn packs_stores(unit: &Unit, target: &Target, specialization: &Specialization) -> bool {
    let is_dear = |op: TextureOp| {
        let Bound::Texture(state) = specialization.bindings[op.texture as usize] else { return false };
        let bytes = match state.packed_planes {
            true => state.format.component().bytes(),
            false => state.format.texel_bytes(),
        };
        let is_packed =
            (state.packed_rows || state.packed_planes) && state.modes.contains(AccessModes::MEMORY);
        let is_narrow = bytes < 4 && !target.has_narrow_stores;
        matches!(op.kind, TextureKind::Store | TextureKind::StoreItem) && is_packed && is_narrow
    };
    let kernel = &unit.kernel;
    target.blocking.is_some_and(|blocking| blocking.max_coarsening >= PACKED_TEXELS)
        && specialization.optimize
        && !specialization.tuning.reads_in_rows
        && !cooperates(kernel)
        && kernel.body.count(|instruction| matches!(instruction.op, Op::Texture(op) if is_dear(op))) > 0
}

pub(crate) fn for_tile(tile: TileShape, packs_stores: bool) -> Schedule {
    let copies = if packs_stores && tile.block[2] == 1 { PACKED_TEXELS } else { 1 };
    Schedule::Regrouped { threads: tile.block.iter().product(), axis: 0, copies }
}

/// A kernel whose invocations do not cooperate may be regrouped, since small blocks starve a GPU.
pub(crate) fn choose(
    unit: &Unit,
    workgroup_size: Option<[u32; 3]>,
    target: &Target,
    specialization: &Specialization,
) -> Schedule {
    let Some((blocking, workgroup_size)) =
        target.blocking.zip(workgroup_size).filter(|_| specialization.optimize && !cooperates(&unit.kernel))
    else {
        return Schedule::Workgroups;
    };
    // A thread that loops has enough work already.
    let is_light = !unit.functions().any(|each| has_loops(&each.body)) && unit.bytes_in(&Space::Private) == 0;
    // An f64 takes two registers and, at best, twice the time.
    let doubles = unit.count_inlined(|each, i| i.results.iter().any(|&value| each.ty(value) == Scalar::F64));
    let instructions = unit.count_inlined(|_, _| true);
    // A shortcut's other branch is about half of them, and takes a thread's copies one at a time.
    let has_shortcut = target.execution == Execution::Threads && unit.count(|_, i| i.op == Op::EveryLane) > 0;
    let room = if is_light {
        (COARSENED_INSTRUCTIONS << u32::from(has_shortcut)) / (instructions + 2 * doubles).max(1)
    } else {
        1
    };
    // Lanes lie side by side in memory, and a thread's copies as far apart as they can.
    let mut long_axes = (0..3).filter(|&axis| workgroup_size[axis] > 1);
    let packs_stores = specialization.tuning.packs_stores
        && is_light
        && (instructions <= PACKED_INSTRUCTIONS || specialization.tuning.copies.is_some());
    let axis = match target.execution {
        _ if packs_stores => Some(0),
        Execution::Vectors(_) => long_axes.next(),
        _ => long_axes.next_back(),
    };
    let copies = match specialization.tuning {
        _ if unit.bytes_in(&Space::Private) > 0 => 1,
        _ if packs_stores => PACKED_TEXELS,
        Tuning { copies: Some(copies), .. } => copies,
        // The path from a window's origin to its texels is long, and a second vector fills the wait.
        Tuning { has_square_vectors: true, .. } if is_light && instructions <= PAIRED_INSTRUCTIONS => 2,
        _ => blocking.max_coarsening.min(1 << room.max(1).ilog2()),
    };
    Schedule::Regrouped {
        threads: specialization.tuning.block_threads.unwrap_or(blocking.threads),
        axis: axis.unwrap_or(0),
        copies,
    }
}
