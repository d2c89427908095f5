//! Passes from IR to IR that know no target. Each is one function in a file of its own.

mod approximate;
mod dead_callees;
mod dead_code;
mod hoist;
mod inline;
mod inline_policy;
mod merge_checks;
mod narrow;
mod promote;
pub(crate) mod rewrite;
mod share_loads;
mod simplify;
mod unroll_loads;
mod unroll_plan;
mod version_loops;

pub(crate) use approximate::approximate_maths;
pub(crate) use dead_callees::remove_dead_callees;
pub(crate) use dead_code::remove_dead_code;
pub(crate) use hoist::{hoist_all_invariants, hoist_invariants};
pub(crate) use inline::inline;
pub(crate) use inline_policy::SMALL;
pub(crate) use merge_checks::merge_checks;
pub(crate) use narrow::narrow;
pub(crate) use promote::promote;
pub(crate) use share_loads::share_loads;
pub(crate) use simplify::{Expand, simplify, specialize};
pub(crate) use unroll_loads::unroll_with_hoisted_loads;
pub(crate) use unroll_plan::Unrolling;
pub(crate) use version_loops::version_loops;

use crate::ir::{Function, Space};

/// Promotes the variables that a pass added, and folds what that uncovers.
pub(crate) fn clean_up(function: &Function) -> Function {
    let mut function = simplify(&remove_dead_code(promote(function, true)), Unrolling::User);
    if function.bytes_in(&Space::Private) > 0 {
        function = promote(&function, true);
    }
    remove_dead_code(simplify(&remove_dead_code(function), Unrolling::User))
}
