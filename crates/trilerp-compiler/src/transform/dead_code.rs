//! Removes instructions, results, parameters and constructs that nothing needs.

use crate::ir::{Construct, Control, Effect, Function, Label, Node, Region, Statement, Value, Values};

pub(crate) fn remove_dead_code(mut function: Function) -> Function {
    let mut body = std::mem::take(&mut function.body);
    let labels = function.labels as usize;
    let mut branches = Branches {
        function: &function,
        needs: vec![Values::new(); function.definitions.len()],
        conditions: Vec::new(),
        depths: vec![0; labels],
        only_computes: vec![false; labels],
    };
    branches.visit(&body, 1);
    let Branches { needs, conditions, only_computes, .. } = branches;
    let live = find_live(&function, &body, needs, conditions);
    Sweeper { function: &function, live, only_computes, kept: vec![None; labels] }.sweep(&mut body);
    function.body = body;
    function
}

/// Finds what each `if` decides.
struct Branches<'a> {
    function: &'a Function,
    /// For the results of a construct that only computes, the conditions in it.
    needs: Vec<Values>,
    /// All other conditions.
    conditions: Vec<Value>,
    depths: Vec<usize>,
    /// For each label, whether its construct has no effect and no loop, and is never left for an outer one.
    only_computes: Vec<bool>,
}

impl Branches<'_> {
    /// Gives the depth of the outermost construct that the region can affect. An effect reaches 0.
    fn visit(&mut self, region: &Region, depth: usize) -> usize {
        let mut outermost = region.jump.as_ref().map_or(usize::MAX, |jump| self.depths[jump.target.index()]);
        for statement in &region.statements {
            outermost = outermost.min(match statement {
                Statement::Instruction(instruction)
                    if instruction.op.effect(self.function) == Effect::Writes =>
                {
                    0
                }
                Statement::Instruction(_) => usize::MAX,
                Statement::Construct(construct) => self.construct(construct, depth),
            });
        }
        outermost
    }

    fn construct(&mut self, construct: &Construct, depth: usize) -> usize {
        self.depths[construct.label.index()] = depth;
        let first = self.conditions.len();
        if let Control::If(condition) = construct.control {
            self.conditions.push(condition);
        }
        let start = if construct.is_loop() { 0 } else { depth };
        let outermost =
            construct.regions.iter().fold(start, |least, inner| least.min(self.visit(inner, depth + 1)));
        if outermost == depth {
            self.only_computes[construct.label.index()] = true;
            let conditions = Values::from_iter(self.conditions.drain(first..));
            construct.values.iter().for_each(|value| self.needs[value.index()].clone_from(&conditions));
        }
        outermost
    }
}

fn find_live(
    function: &Function,
    body: &Region,
    mut needs: Vec<Values>,
    mut pending: Vec<Value>,
) -> Vec<bool> {
    let mut label_values: Vec<&[Value]> = vec![&[]; function.labels as usize];
    body.walk(&mut |node| match node {
        Node::Instruction(instruction) if instruction.op.effect(function) == Effect::Writes => {
            pending.extend(&instruction.operands);
        }
        Node::Instruction(instruction) => {
            instruction
                .results
                .iter()
                .for_each(|result| needs[result.index()].clone_from(&instruction.operands));
        }
        Node::Construct(construct) => {
            label_values[construct.label.index()] = &construct.values;
            if let Control::Loop(initial, _) = &construct.control {
                construct
                    .values
                    .iter()
                    .zip(initial)
                    .for_each(|(value, &first)| needs[value.index()].push(first));
            }
        }
        Node::Jump(jump) if jump.target == Label::EXIT => pending.extend(&jump.values),
        Node::Jump(jump) => {
            let values = label_values[jump.target.index()].iter().zip(&jump.values);
            values.for_each(|(value, &passed)| needs[value.index()].push(passed));
        }
    });
    let mut live = vec![false; needs.len()];
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value.index()], true) {
            pending.extend(&needs[value.index()]);
        }
    }
    live
}

struct Sweeper<'a> {
    function: &'a Function,
    live: Vec<bool>,
    only_computes: Vec<bool>,
    /// For each label but the exit, which of its values stay.
    kept: Vec<Option<Vec<bool>>>,
}

fn keep(values: &mut Values, kept: &[bool]) {
    let mut kept = kept.iter();
    values.retain(|_| kept.next() == Some(&true));
}

impl Sweeper<'_> {
    fn sweep(&mut self, region: &mut Region) {
        region.statements.retain_mut(|statement| match statement {
            Statement::Instruction(instruction) => {
                instruction.op.effect(self.function) == Effect::Writes
                    || instruction.results.iter().any(|result| self.live[result.index()])
            }
            Statement::Construct(construct) => {
                let kept: Vec<_> = construct.values.iter().map(|value| self.live[value.index()]).collect();
                keep(&mut construct.values, &kept);
                if let Control::Loop(initial, _) = &mut construct.control {
                    keep(initial, &kept);
                }
                self.kept[construct.label.index()] = Some(kept);
                construct.regions.iter_mut().for_each(|region| self.sweep(region));
                !(construct.values.is_empty() && self.only_computes[construct.label.index()])
            }
        });
        if let Some(jump) = &mut region.jump
            && let Some(kept) = &self.kept[jump.target.index()]
        {
            keep(&mut jump.values, kept);
        }
    }
}
