//! The pipeline from lowered IR to a [`Program`]. Each pass is one function in a file of its own.

mod coarsen;
mod dead_code;
mod grid;
mod predicate;
mod promote;
mod rewrite;
mod simplify;
#[cfg(test)]
mod tests;
mod texture_cache;
mod uniformity;

pub(crate) use simplify::inline;
use uniformity::Lanes;

use crate::front::limits;
use crate::ir::{Argument, Function, Node, Op, Space, verify};
use crate::program::Layout;
use crate::{Error, Program, Result, Slot, Specialization, Target};

/// A thread's copies together should have no more instructions than this, or they run out of registers.
const COARSENED_INSTRUCTIONS: usize = 1200;

/// The function that a pass made. Tests verify it at once, so that a fault names its pass.
fn after(stage: &str, function: Function) -> Result<Function> {
    if cfg!(debug_assertions) {
        verify(&function, stage)?;
    }
    Ok(function)
}

/// Prepares a lowered function of the library for inlining.
pub(crate) fn prepare_routine(function: &Function) -> Result<Function> {
    after("promotion", dead_code::remove(promote::promote(function, true)))
}

/// Promotes and simplifies. Unrolling makes indices constant, which lets more variables be promoted.
fn optimize(function: &Function) -> Result<Function> {
    let mut function = after("promotion", dead_code::remove(promote::promote(function, true)))?;
    function = after("simplification", simplify::simplify(&function, true)?)?;
    if function.bytes_in(&Space::Private) > 0 {
        function = after("promotion", promote::promote(&function, true))?;
    }
    function = after("simplification", simplify::simplify(&dead_code::remove(function), true)?)?;
    after("removing dead code", dead_code::remove(function))
}

pub(crate) fn run(
    lowered: &Function,
    workgroup_size: [u32; 3],
    specialization: &Specialization,
    target: &Target,
) -> Result<Program> {
    let fold = specialization.optimize;
    let mut function = match fold {
        true => optimize(lowered)?,
        false => after("inlining", simplify::simplify(&promote::promote(lowered, false), false)?)?,
    };
    limits::check_private_bytes(function.bytes_in(&Space::Private))?;
    check_workgroup_bytes(&function, target)?;
    if let Some(cached) = texture_cache::reroute(&function, &specialization.bindings) {
        function = after("the texture cache", cached)?;
    }

    let layout = choose_layout(&function, workgroup_size, target, fold);
    function = after("the grid", grid::place(&function, workgroup_size, layout, specialization.grid, fold))?;
    match layout {
        Layout::Regrouped { copies: copies @ 2.., .. } => {
            let masked = predicate::predicate(&function, &uniformity::analyze(&function, Lanes::Copies));
            function =
                after("coarsening", coarsen::widen(&optimize(&after("predication", masked)?)?, copies)?)?;
        }
        Layout::Workgroups if !target.lockstep => {
            let uniformity = uniformity::analyze(&function, Lanes::Threads);
            if uniformity.has_divergent_barrier {
                function = optimize(&after("predication", predicate::predicate(&function, &uniformity))?)?;
            }
        }
        _ => {}
    }
    if fold {
        function = dead_code::remove(function);
    }
    verify(&function, "the last pass")?;

    let (slots, argument_bytes) = lay_out_arguments(&function);
    if argument_bytes > target.max_argument_bytes {
        return Err(Error::unsupported(format!(
            "the kernel's bindings need {argument_bytes} bytes of arguments, and this device takes {}: \
             put its textures in a table, or use `cpu`",
            target.max_argument_bytes
        )));
    }
    Ok(Program { function, slots, argument_bytes, workgroup_size, layout, grid: specialization.grid })
}

fn check_workgroup_bytes(function: &Function, target: &Target) -> Result<()> {
    let (bytes, most) = (function.bytes_in(&Space::Workgroup), target.max_workgroup_bytes);
    if bytes <= most {
        return Ok(());
    }
    Err(Error::unsupported(format!(
        "the kernel needs {bytes} bytes of workgroup memory, and this device has {most}; `cpu` has {}",
        Target::INTERPRETER.max_workgroup_bytes
    )))
}

/// A kernel whose invocations do not cooperate may be regrouped, since small blocks starve a GPU.
fn choose_layout(function: &Function, workgroup_size: [u32; 3], target: &Target, regroup: bool) -> Layout {
    let (mut instructions, mut cooperates, mut loops) = (0, function.bytes_in(&Space::Workgroup) > 0, false);
    function.body.walk(&mut |node| match node {
        Node::Instruction(instruction) => {
            instructions += 1;
            cooperates |= instruction.op == Op::Barrier;
        }
        Node::Construct(construct) => loops |= construct.is_loop(),
        Node::Jump(_) => {}
    });
    let Some(blocking) = target.blocking.filter(|_| regroup && !cooperates) else {
        return Layout::Workgroups;
    };
    // A thread that loops has enough work already.
    let is_light = !loops && function.bytes_in(&Space::Private) == 0;
    let room = if is_light { COARSENED_INSTRUCTIONS / instructions.max(1) } else { 1 };
    Layout::Regrouped {
        threads: blocking.threads,
        axis: workgroup_size.iter().rposition(|&size| size > 1).unwrap_or(0),
        copies: blocking.max_coarsening.min(1 << room.max(1).ilog2()),
    }
}

/// Gives each argument that the code reads a place, the most aligned first, so that nothing needs padding.
fn lay_out_arguments(function: &Function) -> (Vec<Slot>, usize) {
    let mut needed = Vec::new();
    for (_, memory) in function.used_memories() {
        match memory.space {
            Space::Inline(binding) => needed.push((16, Argument::Inline(binding), memory.ty.size as usize)),
            Space::Buffer { binding, .. } => needed.push((8, Argument::Address(binding), 8)),
            _ => {}
        }
    }
    function.body.for_each_instruction(|instruction| {
        if let Op::Argument(argument) = instruction.op {
            let bytes = argument.ty().bytes() as usize;
            needed.push((bytes, argument, bytes));
        }
    });
    let mut seen = rustc_hash::FxHashSet::default();
    needed.retain(|&(_, argument, _)| seen.insert(argument));
    needed.sort_by_key(|&(align, ..)| std::cmp::Reverse(align));
    let mut end = 0_usize;
    let mut place = |(align, argument, bytes)| {
        let offset = end.next_multiple_of(align);
        end = offset + bytes;
        Slot { argument, offset, bytes }
    };
    let slots = needed.into_iter().map(&mut place).collect();
    (slots, end.max(1).next_multiple_of(16))
}
