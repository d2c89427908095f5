//! Decides which divergent control flow a target cannot run, and predicates it.

use super::mask_parameter::add_mask_parameter;
use super::predicate::{Scope, predicate};
use crate::analysis::uniformity::{self, Lanes, Uniformity};
use crate::ir::{Control, Function, Node};
use crate::program::Schedule;
use crate::transform::clean_up;
use crate::{Error, Execution, Result, Target};

fn masked(function: &Function, uniformity: &Uniformity, scope: Scope) -> Function {
    clean_up(&predicate(function, uniformity, scope))
}

/// Has all threads reach each barrier and subgroup operation together. `None` if they already do.
pub(crate) fn mask_divergent_cooperation(function: &Function, target: &Target) -> Option<Function> {
    let uniformity = uniformity::analyze(function, Lanes::Threads);
    let Uniformity { divergent_barrier, has_divergent_subgroup_op, .. } = uniformity;
    let scope = match target.execution {
        // Threads in lockstep have met any barrier, unless their subgroups come to be masked apart.
        Execution::Lockstep if !has_divergent_subgroup_op => return None,
        _ if divergent_barrier.is_some() => Scope::All,
        // A vector is a subgroup, and is always predicated.
        Execution::Vectors(_) => return None,
        // An emulated subgroup operation has barriers.
        _ if has_divergent_subgroup_op && !target.has_subgroups => Scope::All,
        _ if has_divergent_subgroup_op => Scope::Subgroup,
        _ => return None,
    };
    Some(masked(function, &uniformity, scope))
}

/// Has all the invocations of a coarsened thread run the same statements.
pub(crate) fn mask_copies(function: &Function) -> Function {
    masked(function, &uniformity::analyze(function, Lanes::Copies), Scope::Copies)
}

fn vector_lanes(schedule: Schedule) -> Lanes {
    Lanes::Vector(if let Schedule::Regrouped { axis, .. } = schedule { axis as u8 } else { 0 })
}

/// Has all the lanes of a CPU's vector run the same statements.
pub(crate) fn vectorize(
    function: &Function,
    schedule: Schedule,
    workgroup_size: Option<[u32; 3]>,
    lanes: u32,
) -> Function {
    let threads = workgroup_size.map(|size| size.iter().product::<u32>());
    let threads = threads.filter(|threads| schedule == Schedule::Workgroups && threads % lanes != 0);
    masked(function, &uniformity::analyze(function, vector_lanes(schedule)), Scope::Vector { threads })
}

/// The same for a callee, which then takes its mask first.
pub(crate) fn vectorize_callee(function: &Function) -> Function {
    let function = add_mask_parameter(function);
    masked(&function, &uniformity::analyze(&function, Lanes::Vector(0)), Scope::Vector { threads: None })
}

/// For each value of a vectorised function, whether it differs between lanes.
pub(crate) fn varying_values(function: &Function, schedule: Schedule) -> Result<Vec<bool>> {
    let uniformity = uniformity::analyze(function, vector_lanes(schedule));
    let mut diverges = false;
    function.body.walk(&mut |node| {
        if let Node::Construct(construct) = node
            && let Control::If(condition) = construct.control
        {
            diverges |= uniformity.varies(condition);
        }
    });
    match diverges {
        true => Err(Error::internal("a fault in trilerp: a divergent branch survived predication")),
        false => Ok(uniformity.varying),
    }
}
