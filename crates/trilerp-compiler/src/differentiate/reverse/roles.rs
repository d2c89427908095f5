//! How each parameter of a loop passes from one iteration to the next.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::conditions::Origins;
use crate::analysis::loops::Loop;
use crate::differentiate::Subject;
use crate::ir::{Instruction, Label, Node, Op, Pure, Value};

#[derive(Clone, Copy)]
pub(super) enum Role<'a> {
    /// This instruction adds the same to it each time.
    Stepped(&'a Instruction),
    /// Nothing but its own sum and the loop's exits vary with it, so its gradient is the same in each iteration.
    Accumulator,
    /// It has no gradient.
    Passive,
    /// Any other.
    Recurrent,
}

pub(super) fn roles_of<'a>(subject: &Subject, origins: &Origins<'a>, found: &Loop) -> Vec<Role<'a>> {
    let defined = found.defined_values();
    let step_of = |position: usize, parameter: Value| {
        let [back_edge] = found.back_edges[..] else { return None };
        let step = origins.instruction(back_edge.values[position])?;
        let is_summand = summands(step).contains(&parameter);
        (is_summand && step.operands.iter().filter(|operand| defined.contains(operand)).count() == 1)
            .then_some(step)
    };
    let role = |(position, &parameter)| match step_of(position, parameter) {
        Some(step) => Role::Stepped(step),
        None if !subject.activity.has(parameter) => Role::Passive,
        None if accumulates(subject, found, position) => Role::Accumulator,
        None => Role::Recurrent,
    };
    found.construct.values.iter().enumerate().map(role).collect()
}

/// The operands that go into the result unscaled.
fn summands(instruction: &Instruction) -> &[Value] {
    match instruction.op {
        Op::Pure(Pure::Add) => &instruction.operands,
        Op::Pure(Pure::Sub) => &instruction.operands[..1],
        Op::Pure(Pure::Fma) => &instruction.operands[2..],
        _ => &[],
    }
}

fn accumulates(subject: &Subject, found: &Loop, position: usize) -> bool {
    let mut instructions = Vec::new();
    let mut labels =
        FxHashMap::<Label, &[Value]>::from_iter([(found.construct.label, &found.construct.values[..])]);
    // Each value that goes to a label within the loop, with the value that it becomes.
    let mut passes = Vec::new();
    found.body.walk(&mut |node| match node {
        Node::Instruction(instruction) if subject.activity.involves(subject.function, instruction) => {
            instructions.push(instruction)
        }
        Node::Instruction(_) => {}
        Node::Construct(inner) => {
            labels.insert(inner.label, &inner.values);
            passes.extend(inner.operands().iter().zip(&inner.values).filter(|_| inner.is_loop()));
        }
        Node::Jump(jump) => {
            passes.extend(jump.values.iter().zip(labels.get(&jump.target).copied().unwrap_or_default()))
        }
    });

    let parameter = found.construct.values[position];
    let mut sums = FxHashSet::from_iter([parameter]);
    loop {
        let before = sums.len();
        for instruction in &instructions {
            if instruction.operands.iter().any(|operand| sums.contains(operand)) {
                sums.extend(&instruction.results);
            }
        }
        for &(from, to) in &passes {
            sums.extend(sums.contains(from).then_some(to));
        }
        if sums.len() == before {
            break;
        }
    }
    let count = |values: &[Value]| values.iter().filter(|value| sums.contains(value)).count();
    let only_adds = |instruction: &&Instruction| match count(&instruction.operands) {
        0 => true,
        1 => count(summands(instruction)) == 1,
        _ => instruction.op == Op::Pure(Pure::Select),
    };
    count(&found.construct.values) == 1
        && instructions.iter().all(only_adds)
        && passes.iter().all(|(from, to)| sums.contains(from) == sums.contains(to))
}
