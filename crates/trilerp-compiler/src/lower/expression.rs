//! Expressions.

use std::sync::Arc;

use naga::{Expression, Handle, Literal, RelationalFunction, UnaryOperator};

use super::{Lowerer, Operand, Subject, fault};
use crate::front::types;
use crate::ir::{Argument, Pure, Scalar, Value, Values};
use crate::{Bound, Result, Type};

/// A value of at most this many scalars is indexed by selects, and a larger one through memory.
const MAX_SELECTED: u64 = 16;

impl<'a> Lowerer<'a> {
    fn arena(&self) -> &'a naga::Arena<Expression> {
        self.body.as_ref().map_or(&self.parsed.module.global_expressions, |body| &body.function.expressions)
    }

    /// An expression's value: the one that it was given where it stands, or else that of a constant or a name.
    pub(super) fn operand(&mut self, handle: Handle<Expression>) -> Result<Operand> {
        let known = match &self.body {
            Some(body) => body.evaluated[handle.index()].as_ref(),
            None => self.constants.get(&handle),
        };
        match known {
            Some(Operand::Skipped) => {
                Err(self.invalid("a `continue` skips the declaration of a value that this uses"))
            }
            Some(operand) => Ok(operand.clone()),
            None => self.evaluate(handle),
        }
    }

    pub(super) fn values(&mut self, handle: Handle<Expression>) -> Result<Values> {
        self.operand(handle)?.values().cloned()
    }

    pub(super) fn scalar(&mut self, handle: Handle<Expression>) -> Result<Value> {
        self.operand(handle)?.scalar()
    }

    pub(super) fn define(&mut self, handle: Handle<Expression>, operand: Operand) {
        match &mut self.body {
            Some(body) => body.evaluated[handle.index()] = Some(operand),
            None => drop(self.constants.insert(handle, operand)),
        }
    }

    pub(super) fn evaluate(&mut self, handle: Handle<Expression>) -> Result<Operand> {
        let outer = self.span;
        self.locate(self.arena().get_span(handle));
        let operand = self.compute(handle)?;
        self.locate(outer);
        self.define(handle, operand.clone());
        Ok(operand)
    }

    /// An expression outside any function. It is folded by the rules that hold at run time, and leaves no code.
    pub(super) fn constant_expression(&mut self, handle: Handle<Expression>) -> Result<Operand> {
        let (body, fold) = (self.body.take(), std::mem::replace(&mut self.b.fold, true));
        let operand = self.operand(handle);
        (self.body, self.b.fold) = (body, fold);
        operand
    }

    pub(super) fn override_value(&mut self, handle: Handle<naga::Override>) -> Result<Operand> {
        let declared = &self.parsed.module.overrides[handle];
        if let Subject::Kernel { interface, bound, .. } = self.subject
            && let Some(Bound::Override(bits)) =
                interface.of_override[handle.index()].map(|binding| bound[binding])
            && let Some(scalar) = self.ty(declared.ty)?.scalar
        {
            let value = self.b.constant(scalar, bits);
            return Ok(self.single(value));
        }
        let name = declared.name.as_deref().unwrap_or_default();
        let default =
            declared.init.ok_or_else(|| self.invalid(format!("the override `{name}` has no value")))?;
        self.constant_expression(default)
    }

    fn compute(&mut self, handle: Handle<Expression>) -> Result<Operand> {
        use Expression as E;
        Ok(match self.arena()[handle] {
            E::Literal(literal) => {
                let value = self.literal(literal)?;
                self.single(value)
            }
            E::Constant(constant) => self.constant_expression(self.parsed.module.constants[constant].init)?,
            E::Override(constant) => self.override_value(constant)?,
            E::ZeroValue(ty) => {
                let ty = self.ty(ty)?;
                self.zero(ty)?
            }
            E::Compose { ty, ref components } => {
                let ty = self.ty(ty)?;
                let parts = components.iter().map(|&part| self.operand(part)).collect::<Result<Vec<_>>>()?;
                if ty.scalars > self.max_scalars() {
                    return self.compose_in_memory(ty, &parts, handle);
                }
                let parts = parts.iter().map(Operand::values).collect::<Result<Vec<_>>>()?;
                Operand::Data(ty, parts.into_iter().flatten().copied().collect())
            }
            E::Access { base, index } => {
                let index = self.scalar(index)?;
                self.access(base, index, handle)?
            }
            E::AccessIndex { base, index } => {
                let index = self.b.u32(index);
                self.access(base, index, handle)?
            }
            E::Splat { size, value } => {
                let value = self.scalar(value)?;
                self.data(Values::from_elem(value, size as usize))
            }
            E::Swizzle { size, vector, pattern } => {
                let vector = self.values(vector)?;
                self.data(
                    pattern[..size as usize].iter().map(|&component| vector[component as usize]).collect(),
                )
            }
            E::FunctionArgument(index) => self.body()?.arguments[index as usize].clone(),
            E::LocalVariable(local) => Operand::Pointer(self.body()?.locals[local.index()].clone()),
            E::GlobalVariable(global) => {
                self.named_global(global).map_or_else(|| self.unused_global(global), Ok)?
            }
            E::Load { pointer } => {
                let pointer = self.operand(pointer)?;
                self.load(pointer.pointer()?, handle)?
            }
            E::ArrayLength(array) => {
                let array = self.operand(array)?;
                let length = self.runtime_length(array.pointer()?)?;
                self.single(length)
            }
            E::Unary { op, expr } => {
                let op = if op == UnaryOperator::Negate { Pure::Neg } else { Pure::Not };
                self.map_keeping_shape(expr, |this, value| this.op(op, &[value]))?
            }
            E::Binary { op, left, right } => self.binary(op, left, right)?,
            E::Select { condition, accept, reject } => {
                let operands = [self.values(accept)?, self.values(reject)?, self.values(condition)?];
                let values = self.each(&operands, |this, operands| this.b.pure(Pure::Select, operands));
                self.data(values)
            }
            E::Relational { fun: fun @ (RelationalFunction::All | RelationalFunction::Any), argument } => {
                let op = if fun == RelationalFunction::All { Pure::And } else { Pure::Or };
                let values = self.values(argument)?;
                let value = values[1..].iter().fold(values[0], |all, &value| self.b.pure(op, &[all, value]));
                self.single(value)
            }
            E::Math { fun, arg, arg1, arg2, arg3 } => {
                let arguments = [Some(arg), arg1, arg2, arg3]
                    .into_iter()
                    .flatten()
                    .map(|argument| self.operand(argument));
                let arguments = arguments.collect::<Result<Vec<_>>>()?;
                self.builtin(fun, &arguments)?
            }
            E::As { expr, target } => {
                let target = types::scalar(target).ok_or_else(|| self.unsupported("16-bit integers"))?;
                self.map_keeping_shape(expr, |this, value| this.convert(value, target))?
            }
            E::Bitcast { expr, ty } => {
                let (values, ty) = (self.values(expr)?, self.ty(ty)?);
                let values = self.bitcast(&values, ty.scalar.ok_or_else(|| fault("a bitcast to a struct"))?);
                Operand::Data(ty, values)
            }
            ref image @ (E::ImageSample { .. } | E::ImageLoad { .. } | E::ImageQuery { .. }) => {
                self.read_texture(image)?
            }
            _ => return Err(self.unsupported("this kind of expression")),
        })
    }

    /// A variable that is named but never read or written, as in `_ = &buffer`.
    fn unused_global(&mut self, global: Handle<naga::GlobalVariable>) -> Result<Operand> {
        Ok(match &self.parsed.types[self.parsed.module.global_variables[global].ty.index()] {
            Some(ty) => Operand::Pointer(self.constant_memory(Vec::new(), ty.clone())),
            None => Operand::Resource { binding: usize::MAX, slot: None },
        })
    }

    fn literal(&mut self, literal: Literal) -> Result<Value> {
        let (ty, bits) = match literal {
            Literal::Bool(value) => (Scalar::Bool, value.into()),
            Literal::I32(value) => (Scalar::I32, value as u64),
            Literal::U32(value) => (Scalar::U32, value.into()),
            Literal::I64(value) | Literal::AbstractInt(value) => (Scalar::I64, value as u64),
            Literal::U64(value) => (Scalar::U64, value),
            Literal::F16(value) => (Scalar::F16, value.to_bits().into()),
            Literal::F32(value) => (Scalar::F32, value.to_bits().into()),
            Literal::F64(value) | Literal::AbstractFloat(value) => (Scalar::F64, value.to_bits()),
            Literal::I16(_) | Literal::U16(_) => return Err(self.unsupported("16-bit integers")),
        };
        Ok(self.b.constant(ty, bits))
    }

    /// Changes each scalar of a scalar, a vector or a matrix.
    fn map_keeping_shape(
        &mut self,
        handle: Handle<Expression>,
        change: impl Fn(&mut Self, Value) -> Value,
    ) -> Result<Operand> {
        let operand = self.operand(handle)?;
        let values = operand.values()?.iter().map(|&value| change(self, value)).collect();
        Ok(self.shaped_like(&operand, values))
    }

    fn access(
        &mut self,
        base: Handle<Expression>,
        index: Value,
        expression: Handle<Expression>,
    ) -> Result<Operand> {
        match self.operand(base)? {
            Operand::Pointer(pointer) => self.part(&pointer, index).map(Operand::Pointer),
            Operand::Stored(pointer) => {
                let part = self.part(&pointer, index)?;
                self.view(&part)
            }
            Operand::Data(ty, values) => self.index_value(ty, values, index, expression),
            Operand::Resource { binding, .. } => {
                if self.is_checked() {
                    let slots = self.b.argument(Argument::Length(binding as u32));
                    self.check_index(index, slots);
                }
                Ok(Operand::Resource { binding, slot: Some(self.unsigned_index(index)) })
            }
            Operand::Skipped => Err(fault("a skipped value is indexed")),
        }
    }

    fn index_value(
        &mut self,
        ty: Arc<Type>,
        values: Values,
        index: Value,
        expression: Handle<Expression>,
    ) -> Result<Operand> {
        if let Some(index) = self.b.bits(index).and_then(|index| u32::try_from(index).ok())
            && let Some((part, _)) = ty.child(index)
        {
            let before: u64 = ty.children().take(index as usize).map(|(earlier, _)| earlier.scalars).sum();
            return Ok(Operand::Data(
                part.clone(),
                values[before as usize..][..part.scalars as usize].into(),
            ));
        }
        if ty.scalars > MAX_SELECTED * self.max_scalars() / super::MAX_SCALARS {
            let pointer = self.spill(ty.clone(), &Operand::Data(ty, values), expression)?;
            let part = self.part(&pointer, index)?;
            return self.view(&part);
        }
        let (element, count, _) = ty.elements().ok_or_else(|| fault("an index into a scalar or struct"))?;
        let length = self.b.u32(count.unwrap_or_default());
        self.check_index(index, length);
        let index = self.unsigned_index(index);
        let mut chosen = self.zero(element.clone())?.values()?.clone();
        for (position, candidate) in values.chunks(chosen.len()).enumerate() {
            let position = self.b.u32(position as u32);
            let matches = self.b.pure(Pure::Eq, &[index, position]);
            for (chosen, &candidate) in chosen.iter_mut().zip(candidate) {
                *chosen = self.b.pure(Pure::Select, &[candidate, *chosen, matches]);
            }
        }
        Ok(Operand::Data(element.clone(), chosen))
    }
}
