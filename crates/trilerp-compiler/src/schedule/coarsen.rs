//! Runs several invocations in one thread, instruction by instruction, so that all their reads are in flight
//! before the first write. What they have in common is computed once.
//!
//! The function must be predicated for [`Lanes::Copies`] or for a CPU's vectors, and have no private memory.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::analysis::uniformity::{self, Lanes, Uniformity};
use crate::ir::{
    Builder, Construct, Control, Effect, Function, Id, Instruction, Node, Op, Pure, Region, Scalar,
    Statement, Unroll, Value, Values,
};
use crate::transform::rewrite::{Pass, Renaming};
use crate::{Error, Result};

struct Coarsener<'a> {
    /// One for each copy. Labels are kept in the first.
    copies: Vec<Renaming<'a>>,
    b: Builder,
    uniformity: Uniformity,
    label_values: Vec<&'a [Value]>,
    /// On a CPU, a choice among the copies would hide how a value steps across the lanes.
    rolls_rare_branches: bool,
    /// The instructions with no effect, by their results, each with its position.
    repeatable: FxHashMap<Value, (usize, &'a Instruction)>,
    /// The results of [`Op::EveryLane`].
    shortcuts: FxHashSet<Value>,
}

/// A GPU's thread decides for itself whether to take a shortcut, once it has been coarsened.
pub(crate) fn settle_shortcuts(function: Function) -> Function {
    struct Settler;
    impl Pass for Settler {
        fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
            if instruction.op != Op::EveryLane {
                return names.copy(b, instruction);
            }
            let holds = names.all(b, &instruction.operands);
            names.bind(&instruction.results, &holds);
        }
    }
    match function.body.count(|instruction| instruction.op == Op::EveryLane) {
        0 => function,
        _ => Settler.rewrite(&function, true),
    }
}

/// The values that a branch of `construct` takes from outside. `None` if it gives any, or leaves for another label.
fn inputs_of(construct: &Construct, region: &Region) -> Option<Vec<Value>> {
    let (mut defined, mut labels) = (FxHashSet::default(), FxHashSet::from_iter([construct.label]));
    let (mut inputs, mut is_closed) = (Vec::new(), construct.values.is_empty());
    region.walk(&mut |node| {
        let (operands, results): (&[Value], &[Value]) = match node {
            Node::Instruction(instruction) => {
                is_closed &= instruction.op != Op::Id(Id::Copy);
                (&instruction.operands, &instruction.results)
            }
            Node::Construct(inner) => {
                labels.insert(inner.label);
                (inner.operands(), &inner.values)
            }
            Node::Jump(jump) => {
                is_closed &= labels.contains(&jump.target);
                (&jump.values, &[])
            }
        };
        inputs.extend(operands.iter().filter(|&&value| defined.insert(value)));
        defined.extend(results);
    });
    is_closed.then_some(inputs)
}

pub(crate) fn coarsen(function: &Function, copies: u32, is_for_vectors: bool) -> Result<Function> {
    let (names, b) = Renaming::start(function, true);
    let mut repeatable = FxHashMap::default();
    function.body.for_each_instruction(|instruction| {
        let (position, has_no_effect) = (repeatable.len(), instruction.op.effect(function) == Effect::None);
        repeatable.extend(
            instruction
                .results
                .iter()
                .filter(|_| has_no_effect)
                .map(|&result| (result, (position, instruction))),
        );
    });
    let mut coarsener = Coarsener {
        repeatable,
        copies: vec![names; copies as usize],
        b,
        uniformity: uniformity::analyze(function, Lanes::Copies),
        label_values: vec![&[]; function.labels as usize],
        rolls_rare_branches: !is_for_vectors,
        shortcuts: FxHashSet::default(),
    };
    coarsener.region(&function.body)?;
    Ok(coarsener.b.finish())
}

impl<'a> Coarsener<'a> {
    fn width(&self, value: Value) -> usize {
        if self.uniformity.varies(value) { self.copies.len() } else { 1 }
    }

    /// The values to pass for `receivers`: every copy's for one that varies.
    fn spread(&mut self, receivers: &[Value], passed: &[Value]) -> Values {
        let mut values = Values::new();
        for (&receiver, &value) in receivers.iter().zip(passed) {
            values.extend(
                self.copies[..self.width(receiver)].iter().map(|names| names.get(&mut self.b, value)),
            );
        }
        values
    }

    fn receive(&mut self, receivers: &[Value], mut values: &[Value]) {
        for &receiver in receivers {
            let Some(own) = values.split_off(..self.width(receiver)) else { return };
            self.copies
                .iter_mut()
                .zip(own.iter().cycle())
                .for_each(|(names, &value)| names.bind(&[receiver], &[value]));
        }
    }

    fn instruction(&mut self, instruction: &Instruction) {
        let Instruction { op, operands, results, span } = instruction;
        self.b.span = *span;
        match op {
            Op::Id(Id::Copy) => {
                let numbers: Values = (0..self.copies.len()).map(|copy| self.b.u32(copy as u32)).collect();
                self.receive(results, &numbers);
            }
            // A vote among a vector's lanes now covers those of all its copies.
            Op::AnyLane | Op::EveryLane => {
                let join = if *op == Op::AnyLane { Pure::Or } else { Pure::And };
                let masks = self.spread(operands, operands);
                let joined =
                    masks[1..].iter().fold(masks[0], |joined, &mask| self.b.pure(join, &[joined, mask]));
                let outcome = self.b.emit(*op, &[joined], &[Scalar::Bool]);
                self.shortcuts.extend(results.iter().filter(|_| *op == Op::EveryLane));
                self.receive(results, &outcome);
            }
            Op::Any => {
                let masks = self.spread(operands, operands);
                let any = masks[1..].iter().fold(masks[0], |any, &mask| self.b.pure(Pure::Or, &[any, mask]));
                self.receive(results, &[any]);
            }
            _ if operands.iter().chain(results).any(|&value| self.uniformity.varies(value)) => {
                self.copies.iter_mut().for_each(|names| names.copy(&mut self.b, instruction));
            }
            _ => {
                self.copies[0].copy(&mut self.b, instruction);
                let shared = self.copies[0].all(&mut self.b, results);
                self.receive(results, &shared);
            }
        }
    }

    /// The rare branch of a shortcut runs one copy after another, so it adds little code and needs few registers.
    fn one_by_one(&mut self, construct: &Construct, region: &'a Region, inputs: &[Value]) -> Result<()> {
        let (b, ended) = (&mut self.b, self.copies[0].labels[construct.label.index()]);
        let first = b.u32(0);
        let (again, parameters) = b.open(Control::Loop(Values::from_slice(&[first]), Unroll::Never));
        let mut names = self.copies[0].clone();
        // Finding a value again is cheaper than holding it for each copy. Only a construct's results must be held.
        let (mut pending, mut seen, mut repeated) = (inputs.to_vec(), FxHashSet::default(), BTreeMap::new());
        while let Some(value) = pending.pop() {
            if !self.uniformity.varies(value) || !seen.insert(value) {
                continue;
            }
            if let Some(&(position, instruction)) = self.repeatable.get(&value) {
                repeated.insert(position, instruction);
                pending.extend(&instruction.operands);
                continue;
            }
            let mut chosen = names.get(b, value);
            for (number, copy) in (0..).zip(&self.copies).skip(1) {
                let test = [parameters[0], b.u32(number)];
                let choices = [copy.get(b, value), chosen, b.pure(Pure::Eq, &test)];
                chosen = b.pure(Pure::Select, &choices);
            }
            names.bind(&[value], &[chosen]);
        }
        for instruction in repeated.into_values() {
            match instruction.op {
                Op::Id(Id::Copy) => names.bind(&instruction.results, &parameters),
                _ => names.copy(b, instruction),
            }
        }
        names.labels[construct.label.index()] = b.open_block();
        let copies = std::mem::replace(&mut self.copies, vec![names]);
        self.region(region)?;
        self.copies = copies;

        let b = &mut self.b;
        b.close();
        let (step, last) = ([parameters[0], b.u32(1)], [parameters[0], b.u32(self.copies.len() as u32 - 1)]);
        let (next, is_last) = (b.pure(Pure::Add, &step), b.pure(Pure::Eq, &last));
        b.jump_if(is_last, ended, &[]);
        b.jump(again, &[next]);
        b.close();
        Ok(())
    }

    fn region(&mut self, region: &'a Region) -> Result<()> {
        for statement in &region.statements {
            let construct = match statement {
                _ if !self.b.is_reachable() => return Ok(()),
                Statement::Instruction(instruction) => {
                    self.instruction(instruction);
                    continue;
                }
                Statement::Construct(construct) => construct,
            };
            let control = match &construct.control {
                Control::If(condition) if self.uniformity.varies(*condition) => {
                    return Err(Error::internal(
                        "a fault in trilerp: a divergent branch survived predication",
                    ));
                }
                Control::Loop(initial, unroll) => {
                    Control::Loop(self.spread(&construct.values, initial), *unroll)
                }
                other => self.copies[0].control(&mut self.b, other),
            };
            let (label, parameters) = self.b.open(control);
            self.copies[0].labels[construct.label.index()] = label;
            self.label_values[construct.label.index()] = &construct.values;
            self.receive(&construct.values, &parameters);
            for (index, inner) in construct.regions.iter().enumerate() {
                if index > 0 {
                    self.b.otherwise();
                }
                let is_rare =
                    index > 0 && self.copies.len() > 1 && self.shortcuts.contains(&construct.operands()[0]);
                match (is_rare && self.rolls_rare_branches).then(|| inputs_of(construct, inner)).flatten() {
                    Some(inputs) => self.one_by_one(construct, inner, &inputs)?,
                    None => self.region(inner)?,
                }
            }
            let results = self.b.close().unwrap_or_default();
            self.receive(&construct.values, &results);
        }
        if let Some(jump) = region.jump.as_ref().filter(|_| self.b.is_reachable()) {
            let values = self.spread(self.label_values[jump.target.index()], &jump.values);
            self.b.jump(self.copies[0].labels[jump.target.index()], &values);
        }
        Ok(())
    }
}
