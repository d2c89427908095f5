//! Gives a statement's values again, from the records and with no effect.

use super::Reverse;
use super::outline::Record;
use super::roles::Role;
use crate::ir::{Builder, Construct, Effect, Instruction, Jump, Label, Op, Pure, Statement, Value, Values};
use crate::transform::rewrite::{Pass, Renaming};

struct Replay<'r, 'a> {
    reverse: &'r Reverse<'a>,
    /// The statement's label. A jump past it leaves this block, with these values.
    fence: Option<(Label, Label, Values)>,
}

impl Reverse<'_> {
    /// For a construct that may be left for an outer label, it gives whether control went on to the next statement.
    pub(super) fn replay(
        &self,
        names: &mut Renaming,
        b: &mut Builder,
        statement: &Statement,
    ) -> Option<Value> {
        let statements = std::slice::from_ref(statement);
        let construct = match statement {
            Statement::Construct(construct) if self.outline.escapes(construct) => construct,
            _ => {
                Replay { reverse: self, fence: None }.statements(names, b, statements);
                return None;
            }
        };
        let mut escaped = Values::from_slice(&[b.bool(false)]);
        escaped.extend(construct.values.iter().map(|&value| b.constant(names.source.ty(value), 0)));
        let end = b.open_block();
        Replay { reverse: self, fence: Some((construct.label, end, escaped.clone())) }
            .statements(names, b, statements);
        if b.is_reachable() {
            let went_on = [&[b.bool(true)], &names.all(b, &construct.values)[..]].concat();
            b.jump(end, &went_on);
        }
        let results = b.close().unwrap_or(escaped);
        names.bind(&construct.values, &results[1..]);
        Some(results[0])
    }

    /// For an instruction with no effect.
    pub(super) fn recompute(&self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let value = match instruction.op {
            Op::Link(_) => names.get(b, instruction.operands[0]),
            Op::Id(id) => self.tape.id_in_whole(b, self.subject, id),
            _ => return names.copy(b, instruction),
        };
        names.bind(&instruction.results, &[value]);
    }

    fn recall(&self, b: &mut Builder, values: &[Value]) -> Values {
        values.iter().map(|&value| self.records[&Record::Value(value)].get(b)).collect()
    }

    /// A loop's parameters in the iteration that the records hold, which has this number.
    pub(super) fn parameters_at(
        &self,
        names: &Renaming,
        b: &mut Builder,
        construct: &Construct,
        number: Value,
    ) -> Values {
        let mut parameters = self.recall(b, &construct.values);
        for (position, role) in self.outline.plan(construct.label).roles.iter().enumerate() {
            let (parameter, ty) = (construct.values[position], b.ty(parameters[position]));
            if let (Role::Stepped(&Instruction { op: Op::Pure(op), ref operands, .. }), true) =
                (*role, ty.is_integer())
            {
                let step = names.get(b, operands[usize::from(operands[0] == parameter)]);
                let number = b.pure(Pure::Convert(ty), &[number]);
                let operands =
                    [names.get(b, construct.operands()[position]), b.pure(Pure::Mul, &[number, step])];
                parameters[position] = b.pure(op, &operands);
            }
        }
        parameters
    }
}

impl Pass for Replay<'_, '_> {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        let reverse = self.reverse;
        if reverse.subject.is_recorded(instruction.op) {
            names.bind(&instruction.results, &reverse.recall(b, &instruction.results));
        } else if instruction.op.effect(names.source) == Effect::None {
            reverse.recompute(names, b, instruction);
        }
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        let reverse = self.reverse;
        if reverse.outline.records_results(construct) {
            names.bind(&construct.values, &reverse.recall(b, &construct.values));
        } else if construct.is_loop() {
            let last = reverse.records[&Record::Count(construct.label)].get(b);
            names.bind(&construct.values, &reverse.parameters_at(names, b, construct, last));
            self.region(names, b, &construct.regions[0]);
        } else {
            self.copy_construct(names, b, construct);
        }
    }

    fn jump(&mut self, names: &mut Renaming, b: &mut Builder, jump: &Jump) {
        // A last iteration takes no back edge, so where that leads does not matter.
        let is_back_edge = self.reverse.outline.loops[jump.target.index()].is_some();
        match &self.fence {
            Some((label, end, escaped)) if jump.target < *label || is_back_edge => b.jump(*end, escaped),
            _ => {
                let values = names.all(b, &jump.values);
                b.jump(names.labels[jump.target.index()], &values);
            }
        }
    }
}
