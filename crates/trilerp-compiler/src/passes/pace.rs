//! Keeps the threads of a workgroup in the same turn of a loop that has barriers and atomics on workgroup memory.
//!
//! WGSL does not promise that. But a GPU's threads keep pace so closely that real shaders, Vello's among them, clear
//! an atomic at the top of a turn with no barrier after the last turn's reads. Every barrier must be uniform by now.

use crate::ir::{Function, Instruction, Op, Region, Space, Statement};

pub(super) fn align_turns(mut function: Function) -> Function {
    let mut body = std::mem::take(&mut function.body);
    align(&mut body, &function);
    Function { body, ..function }
}

fn align(region: &mut Region, function: &Function) {
    let is_shared_atomic = |instruction: &Instruction| {
        matches!(instruction.op, Op::Atomic(_, place)
            if function.memories[function.place(place).memory.index()].space == Space::Workgroup)
    };
    for statement in &mut region.statements {
        let Statement::Construct(construct) = statement else { continue };
        let mut barrier = None;
        if construct.is_loop() && construct.regions[0].count(is_shared_atomic) > 0 {
            construct.regions[0].for_each_instruction(|instruction| {
                if instruction.op == Op::Barrier {
                    barrier = Some(instruction.clone());
                }
            });
        }
        construct.regions.iter_mut().for_each(|inner| align(inner, function));
        construct.regions[0].statements.splice(..0, barrier.map(Statement::Instruction));
    }
}
