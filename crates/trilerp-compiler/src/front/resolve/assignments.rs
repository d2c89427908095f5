//! Assignments, to variables and to swizzles of them.

use naga::proc::TypeResolution;
use naga::{BinaryOperator, Expression, Literal, Scalar, ScalarKind, Span, Statement, TypeInner};

use super::expressions::Operand;
use super::types::vector_size;
use super::{Resolver, Value};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax;

/// What is assigned.
struct Target {
    /// It, as it is before the assignment.
    old: Operand,
    ty: TypeResolution,
    /// One for the whole, or one for each component of a swizzle.
    pointers: Vec<Value>,
}

impl Resolver<'_> {
    fn target(&mut self, target: &syntax::Expression) -> Result<Target> {
        let (first_new, span) = (self.arena().len(), target.span);
        let old = self.operand(target)?;
        let found = match old {
            Operand::Reference(pointer) => {
                self.type_of(pointer).pointer_base_type().map(|ty| (ty, vec![pointer]))
            }
            Operand::Value(value) => self
                .swizzled(value, first_new, span)?
                .map(|pointers| (self.resolution(value).clone(), pointers)),
        };
        match found {
            Some((ty, pointers)) => Ok(Target { old, ty, pointers }),
            None => refuse(span, "this cannot be assigned, since it is not a `var` or a part of one"),
        }
    }

    /// The vector of which `value` is a swizzle, and which components. An older load than `first_new` is a `let`.
    fn swizzle_of(&self, value: Value, first_new: usize) -> Option<(Value, Vec<u32>)> {
        match self.arena()[value] {
            Expression::Load { pointer } if value.index() >= first_new => Some((pointer, vec![0, 1, 2, 3])),
            Expression::Swizzle { size, vector, pattern } => {
                let (pointer, all) = self.swizzle_of(vector, first_new)?;
                Some((
                    pointer,
                    pattern[..size as usize].iter().map(|&component| all[component as usize]).collect(),
                ))
            }
            Expression::AccessIndex { base, index } => {
                let (pointer, all) = self.swizzle_of(base, first_new)?;
                Some((pointer, vec![*all.get(index as usize)?]))
            }
            _ => None,
        }
    }

    /// A pointer for each component of a swizzle, or for the one that an index picks from it.
    fn swizzled(&mut self, value: Value, first_new: usize, span: Span) -> Result<Option<Vec<Value>>> {
        let (swizzle, index) = match self.arena()[value] {
            Expression::Access { base, index } => (base, Some(index)),
            _ => (value, None),
        };
        let Some((base, components)) = self.swizzle_of(swizzle, first_new) else { return Ok(None) };
        if let Some((index, size)) = index.zip(vector_size(components.len())) {
            let numbers = components
                .into_iter()
                .map(|number| self.append(Expression::Literal(Literal::U32(number)), span));
            let components = numbers.collect::<Result<_>>()?;
            let ty = self.intern(TypeInner::Vector { size, scalar: Scalar::U32 });
            let table = self.append(Expression::Compose { ty, components }, span)?;
            let index = self.append(Expression::Access { base: table, index }, span)?;
            return Ok(Some(vec![self.append(Expression::Access { base, index }, span)?]));
        }
        if (1..components.len()).any(|position| components[..position].contains(&components[position])) {
            return refuse(span, "a swizzle that names a component twice cannot be assigned");
        }
        let pointers =
            components.into_iter().map(|index| self.append(Expression::AccessIndex { base, index }, span));
        pointers.collect::<Result<_>>().map(Some)
    }

    pub(super) fn assign(
        &mut self,
        target: &syntax::Expression,
        operator: Option<BinaryOperator>,
        value: &syntax::Expression,
        span: Span,
    ) -> Result<()> {
        let Target { old, ty, pointers } = self.target(target)?;
        let value = match operator {
            Some(operator) => {
                let operands = [self.load(old, target.span)?, self.value(value)?];
                self.binary(operator, operands, span)?
            }
            None => self.value(value)?,
        };
        let whole = match ty.inner_with(&self.module.types) {
            &TypeInner::Atomic(scalar) => self.convert_scalar(value, scalar, span)?,
            _ => self.convert(value, &ty, span)?,
        };
        for (index, &pointer) in (0..).zip(&pointers) {
            let value = match pointers.len() {
                1 => whole,
                _ => self.append(Expression::AccessIndex { base: whole, index }, span)?,
            };
            self.push(Statement::Store { pointer, value }, span)?;
        }
        Ok(())
    }

    pub(super) fn increment(
        &mut self,
        target: &syntax::Expression,
        op: BinaryOperator,
        span: Span,
    ) -> Result<()> {
        let Target { old, ty, pointers } = self.target(target)?;
        let one = match *ty.inner_with(&self.module.types) {
            TypeInner::Scalar(scalar @ Scalar { kind: ScalarKind::Sint | ScalarKind::Uint, .. }) => {
                Literal::one(scalar)
            }
            _ => None,
        };
        let Some(one) = one else {
            return refuse(target.span, format!("`++` and `--` take an integer, not {}", self.spell(&ty)));
        };
        let right = self.append(Expression::Literal(one), span)?;
        let left = self.load(old, target.span)?;
        let value = self.append(Expression::Binary { op, left, right }, span)?;
        self.push(Statement::Store { pointer: pointers[0], value }, span)
    }
}
