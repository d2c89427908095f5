//! naga's validator, without the rules that exist only for its own back ends.

use std::borrow::Cow;

use naga::valid::{Capabilities, ShaderStages, SubgroupOperationSet, ValidationFlags, Validator};
use naga::{Binding, Module, TypeInner};

use super::source::Sources;
use super::stand_ins::StandIns;
use super::usage::Usage;
use super::wording::describe;
use super::{GLOBAL_INDEX, WORKGROUP_INDEX};
use crate::Result;

/// Validates `module`, and says what its entry points use.
pub(super) fn validate(module: &mut Module, sources: &Sources) -> Result<Usage> {
    validate_with(module, sources, ValidationFlags::empty())
}

/// The same, by some of the waived rules too.
pub(super) fn validate_with(module: &mut Module, sources: &Sources, kept: ValidationFlags) -> Result<Usage> {
    // Bindings go by name, a barrier that only some invocations reach has a meaning here,
    // and a uniform may be laid out like storage.
    let waived = ValidationFlags::BINDINGS
        | ValidationFlags::CONTROL_FLOW_UNIFORMITY
        | ValidationFlags::STRUCT_LAYOUTS;
    let mut validator = Validator::new((ValidationFlags::all() - waived) | kept, Capabilities::all());
    validator.subgroup_stages(ShaderStages::all()).subgroup_operations(SubgroupOperationSet::all());
    with_flat_workgroups(module, |module| {
        let module = &without_linear_indices(module);
        let stand_ins = StandIns::new(module);
        let info = validator
            .validate(stand_ins.module())
            .map_err(|error| describe(&error, stand_ins.module(), sources))?;
        Ok(Usage::new(&stand_ins, &info))
    })
}

/// naga would refuse the built-ins that stand for WGSL's linear indices, so it sees such inputs with no attribute.
fn without_linear_indices(module: &Module) -> Cow<'_, Module> {
    let is_index =
        |binding: &Option<Binding>| matches!(binding, Some(Binding::BuiltIn(GLOBAL_INDEX | WORKGROUP_INDEX)));
    let mut copy = Cow::Borrowed(module);
    for (number, entry) in module.entry_points.iter().enumerate() {
        for (position, _) in
            entry.function.arguments.iter().enumerate().filter(|(_, input)| is_index(&input.binding))
        {
            copy.to_mut().entry_points[number].function.arguments[position].binding = None;
        }
    }
    for (handle, ty) in module.types.iter() {
        if matches!(&ty.inner, TypeInner::Struct { members, .. } if members.iter().any(|member| is_index(&member.binding)))
        {
            let mut plain = ty.clone();
            if let TypeInner::Struct { members, .. } = &mut plain.inner {
                members
                    .iter_mut()
                    .filter(|member| is_index(&member.binding))
                    .for_each(|member| member.binding = None);
            }
            copy.to_mut().types.replace(handle, plain);
        }
    }
    copy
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
