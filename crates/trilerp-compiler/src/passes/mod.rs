//! The pipeline from lowered IR to a [`Program`]. Each pass is one function in a file of its own.

mod coarsen;
mod dead_code;
mod grid;
mod layout;
mod predicate;
mod promote;
mod rewrite;
mod simplify;
mod support;
#[cfg(test)]
mod tests;
mod texture_cache;
mod uniformity;

use predicate::Scope;
pub(crate) use simplify::inline;
use uniformity::Lanes;

use crate::front::limits;
use crate::ir::{Function, Node, Op, Space, verify};
use crate::lower::Lowered;
use crate::program::Layout;
use crate::{Program, Result, Specialization, Target};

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

pub(crate) fn run(lowered: Lowered, specialization: &Specialization, target: &Target) -> Result<Program> {
    let (Lowered { function, workgroup_size, messages }, fold) = (lowered, specialization.optimize);
    let mut function = match fold {
        true => optimize(&function)?,
        false => after("inlining", simplify::simplify(&promote::promote(&function, false), false)?)?,
    };
    limits::check_private_bytes(function.bytes_in(&Space::Private))?;
    if let Some(cached) = texture_cache::reroute(&function, &specialization.bindings) {
        function = after("the texture cache", cached)?;
    }

    let layout = choose_layout(&function, workgroup_size, target, fold);
    if let Some(workgroup_size) = workgroup_size {
        function = after("the grid", grid::place(&function, workgroup_size, layout, specialization, target))?;
    }
    let masked = |function: &Function, uniformity, scope| {
        optimize(&after("predication", predicate::predicate(function, &uniformity, scope))?)
    };
    match layout {
        Layout::Regrouped { copies: copies @ 2.., .. } => {
            let masked = masked(&function, uniformity::analyze(&function, Lanes::Copies), Scope::All)?;
            function = after("coarsening", coarsen::widen(&masked, copies)?)?;
        }
        Layout::Regrouped { .. } => {}
        Layout::Workgroups => {
            let uniformity = uniformity::analyze(&function, Lanes::Threads);
            if uniformity.has_divergent_barrier && (!target.lockstep || uniformity.has_divergent_exchange) {
                function = masked(&function, uniformity, Scope::All)?;
            } else if uniformity.has_divergent_exchange {
                function = masked(&function, uniformity, Scope::Subgroup)?;
            }
        }
    }
    if fold {
        function = dead_code::remove(function);
    }
    verify(&function, "the last pass")?;

    let resources = if target.has_pointers {
        Vec::new()
    } else {
        layout::resources(&function, &specialization.bindings)?
    };
    let (slots, argument_bytes) = layout::arguments(&function, &resources, target.reorders_floats);
    let program = Program {
        function,
        slots,
        argument_bytes,
        workgroup_size: workgroup_size.unwrap_or([1; 3]),
        resources,
        messages,
        fast_math: specialization.fast_math,
        subgroup_width: target.subgroup_width,
        layout,
        grid: specialization.grid,
    };
    support::check(&program.function, program.threads(), argument_bytes, target).map(|()| program)
}

/// A kernel whose invocations do not cooperate may be regrouped, since small blocks starve a GPU.
fn choose_layout(
    function: &Function,
    workgroup_size: Option<[u32; 3]>,
    target: &Target,
    regroup: bool,
) -> Layout {
    let (mut instructions, mut cooperates, mut loops) = (0, function.bytes_in(&Space::Workgroup) > 0, false);
    function.body.walk(&mut |node| match node {
        Node::Instruction(instruction) => {
            instructions += 1;
            cooperates |= matches!(instruction.op, Op::Barrier | Op::Present | Op::Ballot | Op::Shuffle);
        }
        Node::Construct(construct) => loops |= construct.is_loop(),
        Node::Jump(_) => {}
    });
    let Some((blocking, workgroup_size)) =
        target.blocking.zip(workgroup_size).filter(|_| regroup && !cooperates)
    else {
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
