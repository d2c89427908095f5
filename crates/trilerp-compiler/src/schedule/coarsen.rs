//! Runs several invocations in one thread, instruction by instruction, so that all their reads are in flight
//! before the first write. What they have in common is computed once.
//!
//! The function must be predicated for [`Lanes::Copies`] or for a CPU's vectors, and have no private memory.

use crate::analysis::uniformity::{self, Lanes, Uniformity};
use crate::ir::{
    Builder, Control, Function, Id, Instruction, Op, Pure, Region, Scalar, Statement, Value, Values,
};
use crate::transform::rewrite::Renaming;
use crate::{Error, Result};

struct Coarsener<'a> {
    /// One for each copy. Labels are kept in the first.
    copies: Vec<Renaming<'a>>,
    b: Builder,
    uniformity: Uniformity,
    label_values: Vec<&'a [Value]>,
}

pub(crate) fn coarsen(function: &Function, copies: u32) -> Result<Function> {
    let (names, b) = Renaming::start(function, true);
    let mut coarsener = Coarsener {
        copies: vec![names; copies as usize],
        b,
        uniformity: uniformity::analyze(function, Lanes::Copies),
        label_values: vec![&[]; function.labels as usize],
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
                self.region(inner)?;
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
