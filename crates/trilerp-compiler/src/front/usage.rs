//! How each entry point uses each global, through parameters too.

use naga::Expression;
use naga::valid::{FunctionInfo, GlobalUse, ModuleInfo};

use super::stand_ins::StandIns;

/// naga's analysis of each entry point, with what is done to a stand-in added to the global for which it stands.
pub(crate) struct Usage(Vec<FunctionInfo>);

impl Usage {
    pub(super) fn new(stand_ins: &StandIns, info: &ModuleInfo) -> Self {
        let mut all = Vec::<Box<[GlobalUse]>>::new();
        for caller in stand_ins.callers(info) {
            let mut uses = caller.info.global_uses.clone();
            // An index is checked against the variable's length, even if nothing reads the element.
            for (_, expression) in caller.function.expressions.iter() {
                if let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = *expression
                    && let Expression::GlobalVariable(global) = caller.function.expressions[base]
                {
                    uses[global.index()] |= GlobalUse::QUERY;
                }
            }
            for call in &caller.calls {
                let theirs = &all[call.callee.index()];
                uses.iter_mut().zip(theirs).for_each(|(ours, &theirs)| *ours |= theirs);
                for (argument, stand_in) in stand_ins.passed(call) {
                    if let Some(global) = caller.function.originating_global(argument) {
                        uses[global.index()] |= theirs[stand_in.index()] | GlobalUse::QUERY;
                    }
                }
            }
            all.push(uses);
        }
        let entries = all.into_iter().skip(stand_ins.module().functions.len()).enumerate();
        let complete = |(index, uses)| {
            let mut entry = info.get_entry_point(index).clone();
            entry.global_uses = uses;
            entry
        };
        Self(entries.map(complete).collect())
    }

    pub fn get_entry_point(&self, index: usize) -> &FunctionInfo {
        &self.0[index]
    }
}
