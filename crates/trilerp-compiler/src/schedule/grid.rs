//! The virtual grid: computes a kernel's built-in ids from the blocks and threads that really run.
//!
//! Exactly the kernel's own invocations run, however threads are grouped. No callee reads an id.

use super::staging::{Stage, Tile};
use crate::ir::{
    Argument, Builder, Control, Function, Id, Instruction, Label, Op, Pure, Scalar, Space, Texel, Unroll,
    Value, Values,
};
use crate::program::Schedule;
use crate::transform::rewrite::{Pass, Renaming};
use crate::vector::SQUARE_SIDE;
use crate::{Execution, Grid, Specialization, Target};

type Triple = [Value; 3];

struct Ids<'a> {
    global: Triple,
    origin: Triple,
    lane: Triple,
    local: Triple,
    workgroup: Triple,
    workgroups: Triple,
    staged: Option<(&'a Stage<'a>, Tile)>,
}

impl Ids<'_> {
    /// Those of the invocation of a regrouped kernel that is at `global`, in a thread of its own.
    fn at(b: &mut Builder, global: Triple, size: Triple, workgroups: Triple) -> Self {
        let (local, workgroup) = (each(b, Pure::Rem, global, size), each(b, Pure::Div, global, size));
        Self { global, origin: global, lane: [b.u32(0); 3], local, workgroup, workgroups, staged: None }
    }
}

impl Pass for Ids<'_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        if let Some((stage, tile)) = &self.staged
            && stage.sample(names, b, instruction, tile).is_some()
        {
            return;
        }
        let (values, axis) = match instruction.op {
            Op::Id(Id::Global(axis)) => (self.global, axis),
            Op::Id(Id::Origin(axis)) => (self.origin, axis),
            Op::Id(Id::Lane(axis)) => (self.lane, axis),
            Op::Id(Id::Local(axis)) => (self.local, axis),
            Op::Id(Id::Workgroup(axis)) => (self.workgroup, axis),
            Op::Id(Id::Workgroups(axis)) => (self.workgroups, axis),
            _ => return names.copy(b, instruction),
        };
        names.bind(&instruction.results, &[values[usize::from(axis)]]);
    }
}

fn each(b: &mut Builder, op: Pure, left: Triple, right: Triple) -> Triple {
    [0, 1, 2].map(|axis| b.pure(op, &[left[axis], right[axis]]))
}

fn id(b: &mut Builder, id: Id) -> Value {
    b.emit(Op::Id(id), &[], &[Scalar::U32])[0]
}

/// The position of item `index` in a box with these sides, x fastest.
fn unflatten(b: &mut Builder, index: Value, sides: Triple) -> Triple {
    let row = b.pure(Pure::Div, &[index, sides[0]]);
    [
        b.pure(Pure::Rem, &[index, sides[0]]),
        b.pure(Pure::Rem, &[row, sides[1]]),
        b.pure(Pure::Div, &[row, sides[1]]),
    ]
}

/// This thread's position in a block of one axis that stands for a box whose sides are powers of two.
fn split_thread(b: &mut Builder, sides: Triple) -> Triple {
    let (mut rest, one) = (id(b, Id::Thread(0)), b.u32(1));
    sides.map(|side| {
        let mask = b.pure(Pure::Sub, &[side, one]);
        let (position, bits) = (b.pure(Pure::And, &[rest, mask]), b.pure(Pure::CountOnes, &[mask]));
        rest = b.pure(Pure::Shr, &[rest, bits]);
        position
    })
}

pub(crate) fn place_on_grid(
    function: &Function,
    workgroup_size: [u32; 3],
    schedule: Schedule,
    stage: Option<&Stage>,
    specialization: &Specialization,
    target: &Target,
) -> Function {
    let (mut names, mut builder) = Renaming::start(function, specialization.optimize);
    let grid = specialization.grid;
    let b = &mut builder;
    let size = workgroup_size.map(|size| b.u32(size));
    let workgroups = count_workgroups(b, grid, workgroup_size);
    let extent = each(b, Pure::Mul, workgroups, size);

    // How many invocations a block covers along each axis, and which of them this is.
    let (mut tile, mut within) = match schedule {
        Schedule::Workgroups => {
            let thread = id(b, Id::Thread(0));
            b.assume_at_most(thread, u64::from(workgroup_size.iter().product::<u32>() - 1));
            let mut within = unflatten(b, thread, size);
            if matches!(target.execution, Execution::Vectors(lanes) if workgroup_size[0].is_multiple_of(lanes))
            {
                // A vector lies in one row, so all its lanes share y and z.
                let first = id(b, Id::Vector(0));
                b.assume_at_most(first, u64::from(workgroup_size.iter().product::<u32>() - 1));
                within[1..].copy_from_slice(&unflatten(b, first, size)[1..]);
            }
            (size, within)
        }
        Schedule::Regrouped { axis, copies, .. } => {
            let mut tile = [0, 1, 2].map(|axis| b.argument(Argument::BlockSize(axis)));
            let mut within = match target.has_block_axes {
                true => [0, 1, 2].map(|axis| id(b, Id::Thread(axis))),
                false => split_thread(b, tile),
            };
            if stage.is_some_and(|stage| stage.shape.block == [32, 4, 1]) {
                within = in_patches(b, within, tile);
            }
            if copies > 1 && !matches!(target.execution, Execution::Vectors(_)) {
                let copy = id(b, Id::Copy);
                within[axis] = match specialization.tuning.packs_stores && axis == 0 {
                    true => {
                        let copies = b.u32(copies);
                        multiply_add(b, within[axis], copies, copy)
                    }
                    false => multiply_add(b, copy, tile[axis], within[axis]),
                };
            }
            let copies = b.u32(copies);
            tile[axis] = b.pure(Pure::Mul, &[tile[axis], copies]);
            (tile, within)
        }
    };
    // How far a thread's invocation moves from one round to the next.
    let round_step = stage.map(|Stage { shape, .. }| {
        let (step, rounds) = (tile[1], b.u32(shape.rounds));
        tile[1] = b.pure(Pure::Mul, &[step, rounds]);
        step
    });
    let stride = (grid != Grid::Direct).then(|| open_grid_stride_loop(b, extent, tile));
    let block =
        stride.as_ref().map_or_else(|| [0, 1, 2].map(|axis| id(b, Id::Block(axis))), |stride| stride.block);
    let start = each(b, Pure::Mul, block, tile);
    let staged = stage.map(|stage| {
        let left = each(b, Pure::Sub, extent, start);
        let sides = each(b, Pure::Min, tile, left);
        let ids_at = |b: &mut Builder, global| Ids::at(b, global, size, workgroups);
        (stage, fill_tile(&names, b, stage, target, [start, sides], ids_at))
    });
    let rounds = stage.zip(round_step).filter(|(stage, _)| stage.shape.rounds > 1).map(|(_, step)| {
        let ended = b.open_block();
        let (again, parameters) = b.open(Control::Loop(Values::from_slice(&[within[1]]), Unroll::Never));
        within[1] = parameters[0];
        (ended, again, step)
    });
    let spans = vector_sides(schedule, specialization, target);
    let (mut first, mut lane) = (within, [b.u32(0); 3]);
    for axis in (0..3).filter(|&axis| spans[axis] > 1) {
        (first[axis], lane[axis]) = (id(b, Id::Vector(axis as u8)), id(b, Id::Lane(axis as u8)));
    }
    // A vector's copies lie next to one another. `lead` is the first of them.
    let (mut lead, mut group_spans) = (first, spans);
    if let Schedule::Regrouped { axis, copies: copies @ 2.., .. } = schedule
        && spans[axis] > 1
    {
        let factors = [first[axis], b.u32(copies)];
        lead[axis] = b.pure(Pure::Mul, &factors);
        let factors = [id(b, Id::Copy), b.u32(spans[axis])];
        let skipped = b.pure(Pure::Mul, &factors);
        first[axis] = b.pure(Pure::Add, &[lead[axis], skipped]);
        group_spans[axis] *= copies;
    }
    let origin = each(b, Pure::Add, start, first);
    let (within, global) = match specialization.tuning.has_square_vectors || group_spans != spans {
        true => (each(b, Pure::Add, first, lane), each(b, Pure::Add, origin, lane)),
        false => (within, each(b, Pure::Add, start, within)),
    };

    let done = b.open_block();
    let mut ids = Ids { global, origin, lane, local: within, workgroup: block, workgroups, staged };
    if let Schedule::Regrouped { .. } = schedule {
        (ids.local, ids.workgroup) = (each(b, Pure::Rem, global, size), each(b, Pure::Div, global, size));
        // Comparing with what is left of the grid cannot overflow, as `global` can.
        let left = each(b, Pure::Sub, extent, start);
        // Where the grid ends between two vectors, the first lane speaks for all.
        let tested = [0, 1, 2].map(|axis| {
            if workgroup_size[axis].is_multiple_of(group_spans[axis]) { lead[axis] } else { within[axis] }
        });
        let [x, y, z] = each(b, Pure::Le, left, tested);
        let past_yz = b.pure(Pure::Or, &[y, z]);
        let past = b.pure(Pure::Or, &[x, past_yz]);
        b.jump_if(past, done, &[]);
    }
    names.labels[Label::EXIT.index()] = done;
    ids.region(&mut names, b, &function.body);
    b.close();

    if let Some((ended, again, step)) = rounds {
        let next = b.pure(Pure::Add, &[within[1], step]);
        let is_last = b.pure(Pure::Le, &[tile[1], next]);
        b.jump_if(is_last, ended, &[]);
        b.jump(again, &[next]);
        b.close();
        b.close();
    }
    if let Some(stride) = stride {
        if b.is_reachable() && (function.bytes_in(&Space::Workgroup) > 0 || stage.is_some()) {
            // The next workgroup must not clear memory that this one still reads.
            b.emit(Op::Barrier, &[], &[]);
        }
        b.jump(stride.label, &[stride.next]);
        b.close();
    }
    b.jump(Label::EXIT, &[]);
    builder.finish()
}

/// In a block of 32 by 4 threads, gives each warp 8 by 4 of them, whose taps spread over the banks at any angle.
fn in_patches(b: &mut Builder, [x, y, z]: Triple, block: Triple) -> Triple {
    let [eight, width, height] = [8, 32, 4].map(|number| b.u32(number));
    let sides = [b.pure(Pure::Eq, &[block[0], width]), b.pure(Pure::Eq, &[block[1], height])];
    let has_shape = b.pure(Pure::And, &sides);
    let (column, row) = (b.pure(Pure::Rem, &[x, eight]), b.pure(Pure::Div, &[x, eight]));
    let column = multiply_add(b, y, eight, column);
    [b.pure(Pure::Select, &[column, x, has_shape]), b.pure(Pure::Select, &[row, y, has_shape]), z]
}

fn multiply_add(b: &mut Builder, left: Value, right: Value, addend: Value) -> Value {
    let product = b.pure(Pure::Mul, &[left, right]);
    b.pure(Pure::Add, &[addend, product])
}

/// Fills the tile of the block whose invocations are the box from `start` with these sides.
fn fill_tile<'a>(
    names: &Renaming,
    b: &mut Builder,
    stage: &Stage,
    target: &Target,
    [start, sides]: [Triple; 2],
    ids_at: impl Fn(&mut Builder, Triple) -> Ids<'a>,
) -> Tile {
    let mut thread = id(b, Id::Thread(0));
    if target.has_block_axes {
        let [width, height] = [0, 1].map(|axis| b.argument(Argument::BlockSize(axis)));
        let [y, z] = [1, 2].map(|axis| id(b, Id::Thread(axis)));
        let row = multiply_add(b, z, height, y);
        thread = multiply_add(b, row, width, thread);
    }
    let (corners, one) = (b.u32(stage.corners()), b.u32(1));
    let is_corner = b.pure(Pure::Lt, &[thread, corners]);
    let label = b.open_if(is_corner);
    let corner = [0, 1, 2].map(|axis| {
        let shift = [thread, b.u32(axis as u32)];
        let bits = [b.pure(Pure::Shr, &shift), one];
        let (is_far, last) = (b.pure(Pure::And, &bits), b.pure(Pure::Sub, &[sides[axis], one]));
        multiply_add(b, is_far, last, start[axis])
    });
    let mut ids = ids_at(b, corner);
    let operands = stage.operands(names.clone(), b, &mut ids);
    stage.note_corner(b, &operands, thread);
    b.close_if(label);

    let mut ids = ids_at(b, start);
    let operands = stage.operands(names.clone(), b, &mut ids);
    stage.fill(b, &operands, thread)
}

/// The invocations of a regrouped kernel that a CPU's vector spans along each axis.
fn vector_sides(schedule: Schedule, specialization: &Specialization, target: &Target) -> [u32; 3] {
    match (schedule, target.execution) {
        _ if specialization.tuning.has_square_vectors => [SQUARE_SIDE, SQUARE_SIDE, 1],
        (Schedule::Regrouped { axis, .. }, Execution::Vectors(lanes)) => {
            [0, 1, 2].map(|each| if each == axis { lanes } else { 1 })
        }
        _ => [1; 3],
    }
}

fn count_workgroups(b: &mut Builder, grid: Grid, workgroup_size: [u32; 3]) -> Triple {
    [0, 1, 2].map(|axis| {
        if grid != Grid::Indirect {
            return b.argument(Argument::Workgroups(axis));
        }
        let operands = [b.bool(true), b.argument(Argument::GridAddress), b.u32(0)];
        let count = b.emit(
            Op::Texel(Texel::Load {
                bytes: 4,
                skip: 4 * axis,
                mutable: false,
                is_scattered: false,
                allocation: Argument::GridAddress,
            }),
            &operands,
            &[Scalar::U32],
        );
        let most = b.u32(u32::MAX / workgroup_size[usize::from(axis)]);
        b.pure(Pure::Min, &[count[0], most])
    })
}

/// One step of the grid-stride loop, in which a few blocks stand in for many.
struct GridStride {
    label: Label,
    block: Triple,
    next: Value,
}

fn open_grid_stride_loop(b: &mut Builder, extent: Triple, tile: Triple) -> GridStride {
    let wide = |b: &mut Builder, value| b.pure(Pure::Convert(Scalar::U64), &[value]);
    let (extent, tile) = (extent.map(|value| wide(b, value)), tile.map(|value| wide(b, value)));
    let one = [b.constant(Scalar::U64, 1); 3];
    let slack = each(b, Pure::Sub, tile, one);
    let padded = each(b, Pure::Add, extent, slack);
    let blocks = each(b, Pure::Div, padded, tile);
    let plane = b.pure(Pure::Mul, &[blocks[0], blocks[1]]);
    let total = b.pure(Pure::Mul, &[plane, blocks[2]]);
    let [first, step] = [id(b, Id::Block(0)), b.argument(Argument::Blocks)].map(|value| wide(b, value));

    let (label, parameters) = b.open(Control::Loop(Values::from_slice(&[first]), Unroll::Freely));
    let is_past = b.pure(Pure::Le, &[total, parameters[0]]);
    b.jump_if(is_past, Label::EXIT, &[]);
    let block = unflatten(b, parameters[0], blocks).map(|value| b.pure(Pure::Convert(Scalar::U32), &[value]));
    GridStride { label, block, next: b.pure(Pure::Add, &[parameters[0], step]) }
}
