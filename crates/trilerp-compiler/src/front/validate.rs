//! naga's validator, without the rules that exist only for its own back ends.

use naga::valid::{
    Capabilities, GlobalVariableError, ShaderStages, SubgroupOperationSet, TypeFlags, ValidationError,
    ValidationFlags, Validator,
};
use naga::{Module, WithSpan};

use super::source::Sources;
use super::stand_ins::StandIns;
use super::usage::Usage;
use crate::{Error, ErrorKind, Result};

/// Validates `module`, and says what its entry points use.
pub(super) fn validate(module: &mut Module, sources: &Sources) -> Result<Usage> {
    // Bindings go by name, a barrier that only some invocations reach has a meaning here,
    // and a uniform may be laid out like storage.
    let waived = ValidationFlags::BINDINGS
        | ValidationFlags::CONTROL_FLOW_UNIFORMITY
        | ValidationFlags::STRUCT_LAYOUTS;
    let mut validator = Validator::new(ValidationFlags::all() - waived, Capabilities::all());
    validator.subgroup_stages(ShaderStages::all()).subgroup_operations(SubgroupOperationSet::all());
    with_flat_workgroups(module, |module| {
        let stand_ins = StandIns::new(module);
        let info = validator.validate(stand_ins.module()).map_err(|error| describe(&error, sources))?;
        Ok(Usage::new(&stand_ins, &info))
    })
}

/// naga allows subgroup ids only in a workgroup of one axis. It gets the side that is likeliest to be out of range.
fn with_flat_workgroups<T>(module: &mut Module, work: impl FnOnce(&Module) -> T) -> T {
    let sizes: Vec<_> = module.entry_points.iter().map(|entry| entry.workgroup_size).collect();
    for entry in module.entry_points.iter_mut().filter(|entry| !entry.workgroup_size.contains(&0)) {
        let [x, y, z] = entry.workgroup_size;
        entry.workgroup_size = [x.max(y).max(z), 1, 1];
    }
    let result = work(module);
    for (entry, size) in module.entry_points.iter_mut().zip(sizes) {
        entry.workgroup_size = size;
    }
    result
}

fn describe(error: &WithSpan<ValidationError>, sources: &Sources) -> Error {
    // naga lists causes and spans from the outermost in, and the innermost says most.
    let outermost: &dyn std::error::Error = error.as_inner();
    let mut causes: Vec<_> =
        std::iter::successors(Some(outermost), |e| e.source()).map(|e| e.to_string()).collect();
    let innermost = causes.pop().unwrap_or_default();
    let span = error.spans().filter_map(|(span, _)| span.to_range()).last();
    sources.error(
        ErrorKind::Invalid,
        &misplaced_type(error.as_inner()).unwrap_or(innermost),
        span.map(|range| (range, "")),
        causes.into_iter().take(1).collect(),
    )
}

/// Says in words what naga says in flags, for a type that its variable's address space cannot hold.
fn misplaced_type(error: &ValidationError) -> Option<String> {
    let ValidationError::GlobalVariable {
        name,
        source: GlobalVariableError::MissingTypeFlags { required, seen },
        ..
    } = error
    else {
        return None;
    };
    let problems = [
        (TypeFlags::HOST_SHAREABLE, "holds a type that the host cannot share, such as `bool`"),
        (TypeFlags::SIZED, "has an array with no size, which only `var<storage>` may"),
    ];
    let (_, problem) = problems.into_iter().find(|&(flag, _)| (*required - *seen).contains(flag))?;
    Some(format!("`{name}` {problem}"))
}
