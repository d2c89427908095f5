//! What the printer proves of a function, so that it can leave out work that WGSL would otherwise need.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::ir::{
    Function, Instruction, Node, Op, Pure, Region, Scalar, Space, Statement, Texel, Value, Values,
};

/// The floats that are never NaN.
pub(super) fn numbers(function: &Function) -> FxHashSet<Value> {
    let constant = |value: Value| {
        function
            .constant(value)
            .filter(|_| function.ty(value) == Scalar::F32)
            .map(|bits| f32::from_bits(bits as u32))
    };
    let is_number = |&value: &Value| constant(value).is_some_and(|number| !number.is_nan());
    let is_finite = |&value: &Value| constant(value).is_some_and(f32::is_finite);
    let mut numbers = FxHashSet::default();
    function.body.for_each_instruction(|Instruction { op, operands, results, .. }| {
        numbers.extend(operands.iter().copied().filter(is_number));
        let is_known = |value| numbers.contains(value);
        let is_number = match op {
            Op::Pure(Pure::Min | Pure::Max) => operands.iter().any(is_known),
            Op::Pure(Pure::Select) => operands[..2].iter().all(is_known),
            Op::Pure(Pure::Floor | Pure::Abs) => is_known(&operands[0]),
            Op::Pure(Pure::Add | Pure::Sub) => {
                operands.iter().all(is_known) && operands.iter().any(is_finite)
            }
            Op::Pure(Pure::Convert(Scalar::F32)) => function.ty(operands[0]).is_integer(),
            _ => false,
        };
        numbers.extend(results.iter().filter(|_| is_number));
    });
    numbers
}

/// The products that only an `fma` adds to another. Unless the two share a factor, there is nothing to regroup.
pub(super) fn lone_addends(function: &Function) -> FxHashSet<Value> {
    let (mut factors, mut addends, mut uses) =
        (FxHashMap::default(), FxHashSet::default(), FxHashMap::default());
    function.body.walk(&mut |node| {
        node.operands().iter().for_each(|&operand| *uses.entry(operand).or_insert(0) += 1);
        let Node::Instruction(Instruction { op, operands, results, .. }) = node else { return };
        let is_unrelated = |own: &&Values| !own.iter().any(|factor| operands[..2].contains(factor));
        match op {
            Op::Pure(Pure::Mul) => drop(factors.insert(results[0], operands)),
            Op::Pure(Pure::Fma) if factors.get(&operands[2]).is_some_and(is_unrelated) => {
                addends.insert(operands[2]);
            }
            _ => {}
        }
    });
    addends.retain(|addend| uses[addend] == 1);
    addends
}

/// The barriers that may follow an access to device memory which the launch writes, by their addresses.
/// The others need not order that memory, which is most of a barrier's cost.
pub(super) fn storage_barriers(function: &Function) -> FxHashSet<*const Instruction> {
    let mut barriers = FxHashSet::default();
    find_storage_barriers(function, &function.body, &mut false, &mut barriers);
    barriers
}

fn reaches_written_memory(function: &Function, op: Op) -> bool {
    let space = function.memory_of(op).map(|memory| &function.memories[memory.index()].space);
    matches!(space, Some(Space::Buffer { written: true, .. }))
        || matches!(op, Op::Call(_) | Op::Texel(Texel::Load { mutable: true, .. }))
        || matches!(op, Op::Texel(Texel::Store { .. } | Texel::Atomic { .. } | Texel::StoreTile { .. }))
}

fn find_storage_barriers(
    function: &Function,
    region: &Region,
    has_reached: &mut bool,
    barriers: &mut FxHashSet<*const Instruction>,
) {
    for statement in &region.statements {
        match statement {
            Statement::Instruction(instruction) if instruction.op == Op::Barrier && *has_reached => {
                barriers.insert(instruction);
            }
            Statement::Instruction(instruction) => {
                *has_reached |= reaches_written_memory(function, instruction.op)
            }
            Statement::Construct(construct) => {
                let reaches = |instruction: &Instruction| reaches_written_memory(function, instruction.op);
                *has_reached = *has_reached || construct.is_loop() && construct.regions[0].count(reaches) > 0;
                for inner in &construct.regions {
                    find_storage_barriers(function, inner, has_reached, barriers);
                }
            }
        }
    }
}
