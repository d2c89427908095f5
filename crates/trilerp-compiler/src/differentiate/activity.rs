//! Finds what is *active*: it varies with an input, and an output varies with it.
//!
//! Integers take part, so that a float's bits can be followed until they become a float again, and be refused.

use smallvec::SmallVec;

use super::access::{Access, Holder, Use};
use super::{Setting, samples};
use crate::ir::{Function, Instruction, Label, Link, Maths, Node, Op, Pure, Value};

pub(super) struct Activity {
    /// For each value, and then for the integers and the floats of each variable and binding.
    is_active: Vec<bool>,
    values: usize,
    variables: usize,
}

/// The positions of the operands with which an instruction's results vary. Accesses aside.
pub(super) fn varying_operands(function: &Function, instruction: &Instruction) -> SmallVec<[usize; 4]> {
    use Pure::*;
    let Instruction { op, operands, .. } = instruction;
    match *op {
        Op::Pure(Eq | Ne | Lt | Le | Floor | Ceil | Trunc | Round) | Op::Maths(Maths::FrexpExponent) => 0..0,
        Op::Pure(Convert(to)) if to.is_integer() && function.ty(operands[0]).is_float() => 0..0,
        Op::Pure(Select) => 0..2,
        Op::Maths(Maths::Ldexp) | Op::Uniform | Op::Shuffle => 0..1,
        Op::Pure(_) | Op::Maths(_) => 0..operands.len(),
        Op::Link(Link::Stop) => 0..0,
        Op::Link(_) => 1..2,
        Op::Texture(op) => return samples::moving_operands(op).collect(),
        _ => 0..0,
    }
    .collect()
}

/// The nodes that can be reached from `starts`.
fn reach(count: usize, edges: impl Iterator<Item = (usize, usize)>, starts: Vec<usize>) -> Vec<bool> {
    let mut successors = vec![SmallVec::<[usize; 2]>::new(); count];
    edges.for_each(|(from, to)| successors[from].push(to));
    let (mut is_reached, mut pending) = (vec![false; count], starts);
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut is_reached[node], true) {
            pending.extend(&successors[node]);
        }
    }
    is_reached
}

impl Activity {
    pub fn new(function: &Function, setting: Setting) -> Self {
        let mut activity = Self {
            is_active: Vec::new(),
            values: function.definitions.len(),
            variables: function.memories.len(),
        };
        let edges = activity.edges(function);
        let count = activity.node(Holder::Binding(setting.bound.len()), false);
        let floats = |bindings: &[usize]| {
            bindings.iter().map(|&binding| activity.node(Holder::Binding(binding), true)).collect()
        };
        let varies = reach(count, edges.iter().copied(), floats(&setting.derivative.inputs));
        let is_useful =
            reach(count, edges.iter().map(|&(from, to)| (to, from)), floats(&setting.derivative.outputs));
        activity.is_active =
            varies.iter().zip(is_useful).map(|(varies, is_useful)| varies & is_useful).collect();
        activity
    }

    fn node(&self, holder: Holder, is_float: bool) -> usize {
        let number = match holder {
            Holder::Variable(memory) => memory.index(),
            Holder::Binding(binding) => self.variables + binding,
        };
        self.values + 2 * number + usize::from(is_float)
    }

    fn edges(&self, function: &Function) -> Vec<(usize, usize)> {
        let mut edges = Vec::new();
        let mut label_values: Vec<&[Value]> = vec![&[]; function.labels as usize];
        let pairs = |from: &[Value], to: &[Value]| {
            Vec::from_iter(from.iter().zip(to).map(|(from, to)| (from.index(), to.index())))
        };
        function.body.walk(&mut |node| match node {
            Node::Construct(construct) => {
                label_values[construct.label.index()] = &construct.values;
                if construct.is_loop() {
                    edges.extend(pairs(construct.operands(), &construct.values));
                }
            }
            Node::Jump(jump) if jump.target == Label::EXIT => {}
            Node::Jump(jump) => edges.extend(pairs(&jump.values, label_values[jump.target.index()])),
            Node::Instruction(instruction) => {
                let held = |holder, value: &Value| self.node(holder, function.ty(*value).is_float());
                let access = Access::of(function, instruction);
                if let Some(Access { holder, kind: Use::Store | Use::Add | Use::Exchange, values }) = access {
                    edges.extend(values.iter().map(|value| (value.index(), held(holder, value))));
                }
                let read = access.map(|access| access.holder).or(samples::blended_texture(instruction.op));
                let operands = varying_operands(function, instruction);
                for result in &instruction.results {
                    edges.extend(read.map(|holder| (held(holder, result), result.index())));
                    edges.extend(
                        operands
                            .iter()
                            .map(|&position| (instruction.operands[position].index(), result.index())),
                    );
                }
            }
        });
        edges
    }

    pub fn has(&self, value: Value) -> bool {
        self.is_active[value.index()]
    }

    /// Whether its floats are.
    pub fn holds(&self, holder: Holder) -> bool {
        self.is_active[self.node(holder, true)]
    }

    /// Whether it has a derivative. A store of what is not active has one too, since it cuts off what was there.
    pub fn involves(&self, function: &Function, instruction: &Instruction) -> bool {
        match (Access::of(function, instruction), instruction.op) {
            (Some(Access { holder, kind: Use::Store | Use::Add | Use::Exchange, values }), _) => {
                self.holds(holder) && function.ty(values[0]).is_float()
            }
            (_, Op::Clear(memory)) => self.holds(Holder::Variable(memory)),
            _ => instruction.results.iter().any(|&result| self.has(result)),
        }
    }
}
