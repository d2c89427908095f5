//! Callees, and calls of them.
//!
//! A callee takes each launch argument that it reads as a parameter, since a pointer to the whole struct would make
//! a GPU copy that to memory. Its results come back in a struct, which stays in registers.

use std::collections::BTreeMap;

use super::Printer;
use crate::Program;
use crate::back::FUNCTION_NAME;
use crate::ir::{Argument, Call, Instruction, Jump, Op, Space, Texel};

/// The arguments that a callee reads, itself or through its own callees, by their offsets.
pub(super) type Reads = BTreeMap<usize, Argument>;

/// One for each callee.
pub(super) fn arguments_read(program: &Program) -> Vec<Reads> {
    let mut all = Vec::<Reads>::new();
    for function in &program.callees {
        let mut reads = Reads::new();
        function.body.for_each_instruction(|&Instruction { op, .. }| {
            let space = function.memory_of(op).map(|id| &function.memories[id.index()].space);
            let argument = match (op, space) {
                (Op::Call(call), _) => {
                    return reads.extend(&all[function.calls[call.index()].callee.index()]);
                }
                (Op::Argument(argument), _) => argument,
                (_, Some(&Space::Buffer { binding, .. })) => Argument::Address(binding),
                (_, Some(&Space::Inline(binding))) => Argument::Inline(binding),
                (
                    Op::Texel(
                        Texel::Load { allocation, .. }
                        | Texel::Store { allocation, .. }
                        | Texel::Atomic { allocation, .. },
                    ),
                    _,
                ) if !program.resources.is_empty() => allocation,
                _ => return,
            };
            reads.extend(program.slot(argument).map(|slot| (slot.offset, argument)));
        });
        all.push(reads);
    }
    all
}

impl Printer<'_> {
    /// Whether a callee reads a uniform through a pointer into the kernel's arguments.
    pub(super) fn lends_arguments(&self) -> bool {
        self.shared
            .reads
            .iter()
            .flat_map(Reads::values)
            .any(|argument| matches!(argument, Argument::Inline(_)))
    }

    pub(super) fn callee_definition(&mut self, index: usize) {
        let function = self.function;
        let name = format!("{FUNCTION_NAME}_{index}");
        let mut parameters = Vec::new();
        for (offset, &argument) in &self.shared.reads[index] {
            parameters.push(match argument {
                Argument::Inline(binding) => {
                    format!("{}const char* const at{offset}", self.qualifier(&Space::Inline(binding)))
                }
                _ => format!("const {} at{offset}", argument.ty()),
            });
            parameters.extend(self.shared.resources.get(&argument).map(|each| self.resource_parameter(each)));
        }
        parameters.extend(self.value_parameters());
        let parameters = if parameters.is_empty() { "void".to_owned() } else { parameters.join(", ") };

        let returned = if function.returns.is_empty() { "void".to_owned() } else { results_type(index) };
        self.out.line("");
        if !function.returns.is_empty() {
            let members = function.returns.iter().enumerate().map(|(at, ty)| format!(" {ty} out{at};"));
            self.out.line(&format!("{returned} {{{} }};", members.collect::<String>()));
        }
        self.out.open(&format!("{} {returned} {name}({parameters})", self.dialect.callee));
        self.body();
    }

    /// Returns from the callee `index`.
    pub(super) fn return_results(&mut self, index: usize, jump: &Jump) {
        if jump.values.is_empty() {
            return self.out.line("return;");
        }
        let values = self.values(&jump.values).join(", ");
        self.out
            .line(&format!("{{ const {} results = {{{values}}}; return results; }}", results_type(index)));
    }

    /// The statements of a call. `operands` follow its guard.
    pub(super) fn call(&self, call: &Call, operands: &[String], results: &[String]) -> String {
        let index = call.callee.index();
        let mut passed = Vec::new();
        for (offset, &argument) in &self.shared.reads[index] {
            passed.push(match argument {
                Argument::Inline(binding) => self.inline_bytes(binding),
                _ => self.argument(argument),
            });
            passed.extend(self.shared.resources.contains_key(&argument).then(|| format!("r{offset}")));
        }
        passed.extend_from_slice(operands);
        let call = format!("{FUNCTION_NAME}_{index}({})", passed.join(", "));
        if results.is_empty() {
            return call + ";";
        }
        let assignments = results.iter().enumerate().map(|(at, result)| format!(" {result} = t.out{at};"));
        format!("const {} t = {call};{}", results_type(index), assignments.collect::<String>())
    }
}

fn results_type(index: usize) -> String {
    format!("struct Results{index}")
}
