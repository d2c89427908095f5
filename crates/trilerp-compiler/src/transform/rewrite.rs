//! Copies a function into a builder. A pass overrides the parts that it changes.

use crate::ir::{
    Builder, Construct, Control, Function, Instruction, Jump, Label, Op, Region, Scalar, Statement, Value,
    Values,
};
use crate::{Error, Result};

/// What each value and label of the source has become.
#[derive(Clone)]
pub(crate) struct Renaming<'a> {
    pub source: &'a Function,
    values: Vec<Option<Value>>,
    pub labels: Vec<Label>,
}

impl<'a> Renaming<'a> {
    pub fn new(source: &'a Function) -> Self {
        Self {
            source,
            values: vec![None; source.definitions.len()],
            labels: vec![Label::EXIT; source.labels as usize],
        }
    }

    /// Starts a new version of `source`, with the same parameters.
    pub fn start(source: &'a Function, fold: bool) -> (Self, Builder) {
        let (mut names, mut builder) = (Self::new(source), Builder::rewriting(source, fold));
        let parameters: Values =
            source.parameters.iter().map(|&value| builder.parameter(source.ty(value))).collect();
        names.bind(&source.parameters, &parameters);
        (names, builder)
    }

    pub fn get(&self, b: &mut Builder, value: Value) -> Value {
        let definition = self.source.definitions[value.index()];
        match definition.constant {
            Some(bits) => b.constant(definition.ty, bits),
            None => self.values[value.index()].expect("a value is defined before it is used"),
        }
    }

    /// The bits of a value that has been renamed, or needs no name, if it is now a constant.
    pub fn bits(&self, b: &Builder, value: Value) -> Option<u64> {
        self.source.constant(value).or_else(|| b.bits(self.values[value.index()]?))
    }

    pub fn all(&self, b: &mut Builder, values: &[Value]) -> Values {
        values.iter().map(|&value| self.get(b, value)).collect()
    }

    pub fn bind(&mut self, old: &[Value], new: &[Value]) {
        old.iter().zip(new).for_each(|(old, &new)| self.values[old.index()] = Some(new));
    }

    pub fn control(&self, b: &mut Builder, control: &Control) -> Control {
        match control {
            Control::Block => Control::Block,
            Control::If(condition) => Control::If(self.get(b, *condition)),
            Control::Loop(initial, unroll) => Control::Loop(self.all(b, initial), *unroll),
        }
    }

    /// Emits an instruction's operation on new operands, and binds its results.
    pub fn emit(&mut self, b: &mut Builder, instruction: &Instruction, operands: &[Value]) {
        if let Op::Pure(op) = instruction.op {
            return self.bind(&instruction.results, &[b.pure(op, operands)]);
        }
        let types: smallvec::SmallVec<[Scalar; 4]> =
            instruction.results.iter().map(|&value| self.source.ty(value)).collect();
        let results = b.emit(instruction.op, operands, &types);
        self.bind(&instruction.results, &results);
    }

    /// Binds an instruction's results. If they could not be made, zeros let the pass go on, and `error` keeps the first cause.
    pub fn bind_or_note(
        &mut self,
        b: &mut Builder,
        instruction: &Instruction,
        results: Result<Values>,
        error: &mut Option<Error>,
    ) {
        let results = results.unwrap_or_else(|cause| {
            error.get_or_insert(cause);
            instruction.results.iter().map(|&result| b.constant(self.source.ty(result), 0)).collect()
        });
        self.bind(&instruction.results, &results);
    }

    pub fn copy(&mut self, b: &mut Builder, instruction: &Instruction) {
        let operands = self.all(b, &instruction.operands);
        self.emit(b, instruction, &operands);
    }
}

pub(crate) trait Pass: Sized {
    fn instruction(&mut self, names: &mut Renaming, b: &mut Builder, instruction: &Instruction) {
        names.copy(b, instruction);
    }

    fn construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        self.copy_construct(names, b, construct);
    }

    fn jump(&mut self, names: &mut Renaming, b: &mut Builder, jump: &Jump) {
        let values = names.all(b, &jump.values);
        b.jump(names.labels[jump.target.index()], &values);
    }

    /// Whether instructions keep their own source spans, and not that of the operation which is being expanded.
    fn keeps_spans(&self) -> bool {
        true
    }

    fn copy_construct(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct) {
        let control = names.control(b, &construct.control);
        let (label, parameters) = b.open(control);
        names.labels[construct.label.index()] = label;
        names.bind(&construct.values, &parameters);
        for (index, region) in construct.regions.iter().enumerate() {
            if index > 0 {
                b.otherwise();
            }
            self.region(names, b, region);
        }
        names.bind(&construct.values, &b.close().unwrap_or_default());
    }

    /// Copies only the branch that an `if` takes.
    fn take_branch(&mut self, names: &mut Renaming, b: &mut Builder, construct: &Construct, truth: bool) {
        names.labels[construct.label.index()] = b.open_block();
        self.region(names, b, &construct.regions[usize::from(!truth)]);
        names.bind(&construct.values, &b.close().unwrap_or_default());
    }

    /// Copies statements for as long as they can be reached.
    fn statements(&mut self, names: &mut Renaming, b: &mut Builder, statements: &[Statement]) {
        for statement in statements {
            match statement {
                _ if !b.is_reachable() => break,
                Statement::Instruction(instruction) => {
                    if self.keeps_spans() {
                        b.span = instruction.span;
                    }
                    self.instruction(names, b, instruction);
                }
                Statement::Construct(construct) => self.construct(names, b, construct),
            }
        }
    }

    fn region(&mut self, names: &mut Renaming, b: &mut Builder, region: &Region) {
        self.copy_from(names, b, region, 0);
    }

    /// Copies a region from the statement at `start` on.
    fn copy_from(&mut self, names: &mut Renaming, b: &mut Builder, region: &Region, start: usize) {
        self.statements(names, b, &region.statements[start..]);
        if let Some(jump) = region.jump.as_ref().filter(|_| b.is_reachable()) {
            self.jump(names, b, jump);
        }
    }

    fn rewrite(&mut self, source: &Function, fold: bool) -> Function {
        let (mut names, mut builder) = Renaming::start(source, fold);
        self.region(&mut names, &mut builder, &source.body);
        builder.finish()
    }
}
