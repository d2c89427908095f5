//! Calls of a kernel's own functions.
//!
//! The IR passes only scalars and whole variables. So a function is lowered once for each [`Shape`] that its
//! arguments take, and what is left of a pointer or a texture to pass are its indices.

use std::mem::{replace, take};

use naga::{Expression, Handle};
use rustc_hash::FxHashMap;

use super::memory::{Pointer, PointerShape};
use super::{Lowerer, Operand, Subject, Temporary};
use crate::front::{SLOPES_OF_SAMPLE, WITH_GRADIENT};
use crate::ir::{
    Builder, Call, Check, Effect, Function, FunctionId, Id, MemoryId, Op, Scalar, Value, Values,
};
use crate::{Builtins, Result, limits};

/// What is known of an argument when its function is lowered.
#[derive(PartialEq, Eq, Hash)]
enum Shape {
    Value,
    Reference(PointerShape),
    Resource { binding: usize },
}

#[derive(Clone, Copy)]
struct Callee {
    id: FunctionId,
    /// How deep its constructs and calls nest.
    nesting: usize,
}

/// The functions that have been lowered.
#[derive(Default)]
pub(super) struct Callees {
    pub functions: Vec<Function>,
    known: FxHashMap<(Handle<naga::Function>, Vec<Shape>), Callee>,
    /// The constructs and calls around the current function, and the deepest nesting in it so far.
    outer_depth: usize,
    nesting: usize,
    /// The instructions in all other functions.
    instructions: usize,
}

/// What a call passes.
#[derive(Default)]
pub(super) struct Passed {
    pub values: Vec<Value>,
    pub memories: Vec<MemoryId>,
}

impl Lowerer<'_> {
    /// Refuses what would lie too deep once it is inlined: `inner` levels below the open construct.
    pub(super) fn check_nesting(&mut self, inner: usize) -> Result<()> {
        let depth = self.b.depth() + inner;
        self.callees.nesting = self.callees.nesting.max(depth);
        if self.callees.outer_depth + depth > limits::MAX_INLINED_NESTING {
            return Err(self
                .invalid("calls and control flow are past the limit of nesting 1,000 deep after inlining"));
        }
        Ok(())
    }

    pub(super) fn check_instructions(&self) -> Result<()> {
        limits::check_instructions(self.callees.instructions + self.b.emitted())
    }

    pub(super) fn call_function(
        &mut self,
        handle: Handle<naga::Function>,
        arguments: &[Handle<Expression>],
        result: Option<Handle<Expression>>,
    ) -> Result<()> {
        let function = &self.parsed.module.functions[handle];
        let name = function.name.as_deref().unwrap_or_default();
        let expressions = arguments;
        let arguments =
            arguments.iter().map(|&argument| self.operand(argument)).collect::<Result<Vec<_>>>()?;
        let ty = function.result.as_ref().map(|result| self.ty(result.ty)).transpose()?;
        let returned = result.zip(ty);
        let stored = match &returned {
            Some((expression, ty)) if ty.scalars > self.max_scalars() => {
                Some(self.temporary(Temporary::Expression(*expression), ty.clone())?)
            }
            _ => None,
        };
        let is_engine = self.parsed.builtins == Builtins::Engine;
        let values = if name == WITH_GRADIENT {
            self.with_gradient(&arguments)?
        } else if name == SLOPES_OF_SAMPLE {
            self.slopes_of_sample(expressions[0])?
        } else if is_engine && name == "trilerp_every_lane" {
            self.b.emit(Op::EveryLane, arguments[0].values()?, &[Scalar::Bool])
        } else if is_engine && matches!(name, "trilerp_vector_origin" | "trilerp_lane") {
            let id = if name == "trilerp_lane" { Id::Lane } else { Id::Origin };
            (0..3).map(|axis| self.b.emit(Op::Id(id(axis)), &[], &[Scalar::U32])[0]).collect()
        } else if is_engine && name.starts_with("trilerp_") {
            self.engine_builtin(name, &arguments)?
        } else if let Subject::Library = self.subject {
            let values = arguments.iter().map(Operand::values).collect::<Result<Vec<_>>>()?;
            let values = Vec::from_iter(values.into_iter().flatten().copied());
            let returns = returned.as_ref().map_or(Vec::new(), |(_, ty)| ty.flattened());
            let call = Call {
                callee: FunctionId(handle.index() as u32),
                memories: Vec::new(),
                effect: Effect::Writes,
            };
            self.b.call(call, &values, &returns)
        } else {
            self.call(handle, arguments, stored.clone())?
        };
        if let Some((expression, ty)) = returned {
            self.define(expression, stored.map_or(Operand::Data(ty, values), Operand::Stored));
        }
        Ok(())
    }

    pub(super) fn call(
        &mut self,
        handle: Handle<naga::Function>,
        arguments: Vec<Operand>,
        result: Option<Pointer>,
    ) -> Result<Values> {
        let mut passed = Passed::default();
        let result_argument = result.clone().map(Operand::Pointer);
        let shapes =
            arguments.iter().chain(&result_argument).map(|argument| self.pass(argument, &mut passed));
        let key = (handle, shapes.collect());
        let callee = match self.callees.known.get(&key) {
            Some(&callee) => callee,
            None => self.lower_callee(handle, &arguments, result.as_ref())?,
        };
        self.callees.known.insert(key, callee);
        self.check_nesting(1 + callee.nesting)?;
        self.note(Check::Call);
        let returns = &self.callees.functions[callee.id.index()].returns;
        let call = Call { callee: callee.id, memories: passed.memories, effect: Effect::Writes };
        let results = self.b.call(call, &passed.values, returns);
        self.note(Check::Return);
        Ok(results)
    }

    /// The caller's side of an argument.
    fn pass(&self, argument: &Operand, passed: &mut Passed) -> Shape {
        match argument {
            Operand::Data(_, values) => {
                passed.values.extend(values);
                Shape::Value
            }
            Operand::Pointer(pointer) | Operand::Stored(pointer) => {
                Shape::Reference(self.pass_pointer(pointer, passed))
            }
            &Operand::Resource { binding, slot } => {
                passed.values.extend(slot);
                Shape::Resource { binding }
            }
            Operand::Skipped => Shape::Value,
        }
    }

    /// The callee's side of an argument that `caller` passes.
    fn receive(&mut self, caller: &Function, argument: &Operand) -> Operand {
        match argument {
            Operand::Data(ty, values) => Operand::Data(
                ty.clone(),
                values.iter().map(|&value| self.b.parameter(caller.ty(value))).collect(),
            ),
            Operand::Pointer(pointer) => Operand::Pointer(self.receive_pointer(caller, pointer)),
            Operand::Stored(pointer) => Operand::Stored(self.receive_pointer(caller, pointer)),
            &Operand::Resource { binding, slot } => {
                Operand::Resource { binding, slot: slot.map(|_| self.b.parameter(Scalar::U32)) }
            }
            Operand::Skipped => Operand::Skipped,
        }
    }

    /// Sets the caller aside, and lowers the function in a builder of its own.
    fn lower_callee(
        &mut self,
        handle: Handle<naga::Function>,
        arguments: &[Operand],
        result: Option<&Pointer>,
    ) -> Result<Callee> {
        let fresh = Builder::new(self.b.fold);
        let caller = replace(&mut self.b, fresh);
        let span = self.span;
        let body = self.body.take();
        let constants = take(&mut self.constants);
        let declared = take(&mut self.declared);
        let caller_nesting = take(&mut self.callees.nesting);
        self.callees.outer_depth += caller.depth() + 1;
        self.callees.instructions += caller.emitted();

        let arguments = arguments.iter().map(|argument| self.receive(&caller.function, argument)).collect();
        let result = result.map(|pointer| self.receive_pointer(&caller.function, pointer));
        self.function_body(&self.parsed.module.functions[handle], arguments, result)?;

        self.callees.instructions += self.b.emitted();
        self.callees.instructions -= caller.emitted();
        self.callees.outer_depth -= caller.depth() + 1;
        let nesting = replace(&mut self.callees.nesting, caller_nesting);
        self.declared = declared;
        self.constants = constants;
        self.body = body;
        self.span = span;
        let id = FunctionId(self.callees.functions.len() as u32);
        self.callees.functions.push(replace(&mut self.b, caller).finish());
        Ok(Callee { id, nesting })
    }
}
