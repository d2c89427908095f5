//! Puts a new function's blocks in order, and removes the blocks, instructions and parameters that nothing needs.

use super::{BlockId, Exit, Function, Value, Values};

pub(super) fn finish(mut function: Function, order: &[BlockId]) -> Function {
    let mut is_reached = vec![false; function.blocks.len()];
    let mut pending = vec![BlockId(0)];
    while let Some(block) = pending.pop() {
        if !std::mem::replace(&mut is_reached[block.index()], true) {
            pending.extend(function.blocks[block.index()].exit.targets());
        }
    }
    let mut renamed = vec![BlockId(0); function.blocks.len()];
    let mut blocks = Vec::new();
    for old in order.iter().filter(|block| is_reached[block.index()]) {
        renamed[old.index()] = BlockId(blocks.len() as u32);
        blocks.push(std::mem::take(&mut function.blocks[old.index()]));
    }
    for block in &mut blocks {
        match &mut block.exit {
            Exit::Jump(target, _) => *target = renamed[target.index()],
            Exit::Branch(_, targets) => *targets = targets.map(|target| renamed[target.index()]),
            Exit::Return => {}
        }
    }
    function.blocks = blocks;
    remove_dead_code(&mut function);
    super::sink::sink_into_cold_code(&mut function);
    function
}

fn find_live(function: &Function) -> Vec<bool> {
    let mut needs = vec![Values::new(); function.definitions.len()];
    let mut pending = Vec::<Value>::new();
    for block in &function.blocks {
        for instruction in &block.instructions {
            if instruction.op.has_effect() {
                pending.extend(&instruction.operands);
            }
            instruction
                .results
                .iter()
                .for_each(|result| needs[result.index()].clone_from(&instruction.operands));
        }
        match &block.exit {
            Exit::Jump(target, values) => {
                let parameters = function.blocks[target.index()].parameters.iter();
                parameters.zip(values).for_each(|(parameter, &value)| needs[parameter.index()].push(value));
            }
            exit => pending.extend(exit.operands()),
        }
    }
    let mut is_live = vec![false; needs.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut is_live[value.index()], true) {
            pending.extend(&needs[value.index()]);
        }
    }
    is_live
}

fn remove_dead_code(function: &mut Function) {
    let is_live = find_live(function);
    let parameters = Vec::from_iter(function.blocks.iter().map(|block| block.parameters.clone()));
    for block in &mut function.blocks {
        block.parameters.retain(|parameter| is_live[parameter.index()]);
        block.instructions.retain(|instruction| {
            instruction.op.has_effect() || instruction.results.iter().any(|result| is_live[result.index()])
        });
        if let Exit::Jump(target, values) = &mut block.exit {
            let mut receivers = parameters[target.index()].iter();
            values.retain(|_| receivers.next().is_some_and(|parameter| is_live[parameter.index()]));
        }
    }
}
