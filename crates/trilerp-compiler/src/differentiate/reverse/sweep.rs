//! The sweep back through a region.

use super::Reverse;
use crate::differentiate::partials::{Factor, add_product, nothing};
use crate::differentiate::{Access, samples};
use crate::ir::{
    Builder, Construct, Control, Instruction, Jump, Link, Op, Space, Statement, Value, Values, Variable,
};
use crate::transform::rewrite::Renaming;
use crate::{Result, limits};

impl Reverse<'_> {
    /// Takes the gradients that arrive at a region's jumps to the values that it uses from outside.
    pub(super) fn sweep(
        &mut self,
        names: &mut Renaming,
        b: &mut Builder,
        statements: &[Statement],
        jump: Option<&Jump>,
    ) -> Result<()> {
        limits::check_instructions(b.emitted())?;
        let mut passed = 0;
        let mut went_on = None;
        while passed < statements.len() && went_on.is_none() {
            let statement = &statements[passed];
            passed += 1;
            // Nothing follows a last statement that never finishes.
            if passed < statements.len() || jump.is_some() {
                went_on = self.replay(names, b, statement);
            }
            match statement {
                Statement::Instruction(instruction) => self.declare_adjoints(b, &instruction.results),
                Statement::Construct(construct) => self.declare_adjoints(b, &construct.values),
            }
        }
        if let Some(went_on) = went_on {
            let label = b.open_if(went_on);
            self.sweep(names, b, &statements[passed..], jump)?;
            b.close_if(label);
        } else if let Some(jump) = jump {
            self.pass_back(b, &self.arriving[jump.target.index()], &jump.values);
        }
        statements[..passed].iter().rev().try_for_each(|statement| match statement {
            Statement::Instruction(instruction) => self.instruction(names, b, instruction),
            Statement::Construct(construct) => self.construct(names, b, construct),
        })
    }

    /// New variables, with nothing in them, for the gradients of those values that are active.
    pub(super) fn gradients_for(&self, b: &mut Builder, values: &[Value]) -> Vec<Option<Variable>> {
        let mut declare = |value| {
            let zero = nothing(b, self.subject.function.ty(value));
            Variable::new(b, zero)
        };
        values.iter().map(|&value| self.subject.activity.has(value).then(|| declare(value))).collect()
    }

    pub(super) fn declare_adjoints(&mut self, b: &mut Builder, values: &[Value]) {
        for (value, variable) in values.iter().zip(self.gradients_for(b, values)) {
            self.adjoints[value.index()] = variable;
        }
    }

    pub(super) fn adjoint(&self, b: &mut Builder, value: Value) -> Value {
        match self.adjoints[value.index()] {
            Some(variable) => variable.get(b),
            None => nothing(b, self.subject.function.ty(value)),
        }
    }

    pub(super) fn add(&self, b: &mut Builder, value: Value, factor: Factor, gradient: Value) {
        if let Some(variable) = self.adjoints[value.index()] {
            let sum = variable.get(b);
            let sum = add_product(b, sum, factor, gradient);
            variable.set(b, sum);
        }
    }

    pub(super) fn pass_back(&self, b: &mut Builder, gradients: &[Option<Variable>], values: &[Value]) {
        for (gradient, &value) in gradients.iter().zip(values) {
            if let Some(gradient) = gradient.map(|variable| variable.get(b)) {
                self.add(b, value, Factor::One, gradient);
            }
        }
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) -> Result<()> {
        if !self.outline.contents[construct.label.index()].is_active {
            return Ok(());
        }
        let control = match names.control(b, &construct.control) {
            Control::Loop(initial, _) => return self.sweep_loop(names, b, construct, &initial),
            control => control,
        };
        self.arriving[construct.label.index()] =
            construct.values.iter().map(|value| self.adjoints[value.index()]).collect();
        let label = b.open(control).0;
        for (index, region) in construct.regions.iter().enumerate() {
            if index > 0 {
                b.otherwise();
            }
            self.sweep(names, b, &region.statements, region.jump.as_ref())?;
            b.jump(label, &[]);
        }
        b.close();
        Ok(())
    }

    fn instruction(&mut self, names: &Renaming, b: &mut Builder, instruction: &Instruction) -> Result<()> {
        let (subject, op) = (self.subject, instruction.op);
        b.span = instruction.span;
        if op == Op::Barrier && self.outline.shares_memory {
            b.emit(op, &[], &[]);
        }
        if !subject.activity.involves(subject.function, instruction) {
            return Ok(());
        }
        let operands = names.all(b, &instruction.operands);
        match (op, Access::of(subject.function, instruction)) {
            (_, Some(access)) => return self.access(names, b, op, &operands, access),
            (Op::Clear(memory), _) => {
                let is_private = subject.function.memories[memory.index()].space == Space::Private;
                if let Some(shadow) = self.shadows[memory.index()].filter(|_| is_private) {
                    b.emit(Op::Clear(shadow.memory), &operands, &[]);
                }
            }
            (Op::Link(Link::Lanes(lanes)), _) => {
                let gradient = self.adjoint(b, instruction.results[0]);
                let gradient = subject.across_lanes(b, lanes, operands[2], gradient);
                self.add(b, instruction.operands[1], Factor::One, gradient);
            }
            _ => {
                let results = names.all(b, &instruction.results);
                for partial in subject.partials(b, instruction, &operands, &results) {
                    let gradient = self.adjoint(b, partial.result);
                    self.add(b, partial.operand, partial.factor, gradient);
                }
                for (op, first, results) in samples::blends_of_active_texels(subject, instruction) {
                    let given = Values::from_iter(results.iter().map(|&result| self.adjoint(b, result)));
                    self.terms.add_to_texels(b, op, &operands, first, &given)?;
                }
            }
        }
        Ok(())
    }
}
