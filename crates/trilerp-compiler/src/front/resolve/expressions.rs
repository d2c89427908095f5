//! Names, operators and accesses.

use naga::{
    AddressSpace, BinaryOperator, Block, Expression, Literal, Scalar, ScalarKind, Span, Statement,
    SwizzleComponent, TypeInner, UnaryOperator,
};

use super::types::{Predeclared, no_template, undefined, vector_size};
use super::{Context, Global, Local, NOT_CONSTANT, Resolver, Value};
use crate::front::diagnostic::{Result, refuse};
use crate::front::syntax::{self, ExpressionKind, Identifier, Name};

/// What an expression denotes. naga has one kind of pointer for WGSL's pointers and its references.
#[derive(Clone, Copy)]
pub(super) enum Operand {
    Value(Value),
    /// The pointer to memory that is loaded where a value is needed.
    Reference(Value),
}

impl Operand {
    fn handle(self) -> Value {
        let (Self::Value(handle) | Self::Reference(handle)) = self;
        handle
    }

    /// A part of a reference is a reference.
    fn part(self, part: Value) -> Self {
        match self {
            Self::Value(_) => Self::Value(part),
            Self::Reference(_) => Self::Reference(part),
        }
    }
}

impl Resolver<'_> {
    /// A value that is not abstract.
    pub(super) fn concrete(&mut self, expression: &syntax::Expression) -> Result<Value> {
        let value = self.value(expression)?;
        self.concretize(value)
    }

    /// A value whose scalar is this one.
    pub(super) fn value_of(&mut self, expression: &syntax::Expression, scalar: Scalar) -> Result<Value> {
        let value = self.value(expression)?;
        self.convert_scalar(value, scalar, expression.span)
    }

    pub(super) fn value(&mut self, expression: &syntax::Expression) -> Result<Value> {
        let operand = self.operand(expression)?;
        self.load(operand, expression.span)
    }

    pub(super) fn load(&mut self, operand: Operand, span: Span) -> Result<Value> {
        let Operand::Reference(pointer) = operand else { return Ok(operand.handle()) };
        if let TypeInner::Pointer { base, .. } = *self.type_of(pointer)
            && self.holds_atomic(base)
        {
            return refuse(span, "an atomic is reached only through functions such as `atomicLoad`");
        }
        self.append(Expression::Load { pointer }, span)
    }

    fn holds_atomic(&self, ty: super::Type) -> bool {
        match &self.module.types[ty].inner {
            TypeInner::Atomic(_) => true,
            &TypeInner::Array { base, .. } => self.holds_atomic(base),
            TypeInner::Struct { members, .. } => members.iter().any(|member| self.holds_atomic(member.ty)),
            _ => false,
        }
    }

    pub(super) fn operand(&mut self, expression: &syntax::Expression) -> Result<Operand> {
        let span = expression.span;
        let value = match &expression.kind {
            ExpressionKind::Identifier(identifier) => return self.identifier(identifier),
            ExpressionKind::Index(operands) => return self.index(&operands[0], &operands[1], span),
            ExpressionKind::Member(base, name) => return self.member(base, *name, span),
            ExpressionKind::Dereference(pointer) => {
                let pointer = self.concrete(pointer)?;
                return match self.type_of(pointer).pointer_space() {
                    Some(_) => Ok(Operand::Reference(pointer)),
                    None => Err(self.mismatch(pointer, "a pointer after `*`", span)),
                };
            }
            &ExpressionKind::Literal(literal) => {
                if let Literal::F16(_) = literal {
                    self.require("f16", span)?;
                }
                self.append(Expression::Literal(literal), span)?
            }
            ExpressionKind::String(_) => {
                return refuse(span, "a string can only be the format of `debugPrintf`");
            }
            ExpressionKind::Call(call) => match self.call(call, true)? {
                Some(result) => result,
                None => return refuse(span, format!("`{}` returns no value", call.callee.name.text)),
            },
            ExpressionKind::AddressOf(place) => self.address_of(place, span)?,
            ExpressionKind::Unary(operator, operand) => self.unary(*operator, operand, span)?,
            ExpressionKind::Binary(operator, operands) => {
                let left = self.value(&operands[0])?;
                let is_logical = matches!(operator, BinaryOperator::LogicalAnd | BinaryOperator::LogicalOr);
                if is_logical && *self.type_of(left) == TypeInner::Scalar(Scalar::BOOL) {
                    self.short_circuit(*operator, left, &operands[1], span)?
                } else {
                    let right = self.value(&operands[1])?;
                    self.binary(*operator, [left, right], span)?
                }
            }
        };
        Ok(Operand::Value(value))
    }

    fn identifier(&mut self, identifier: &Identifier) -> Result<Operand> {
        let name @ Name { text, span } = identifier.name;
        let not_a_value = || refuse(identifier.span, format!("`{text}` is not a value"));
        if let Some(local) = identifier.local {
            no_template(identifier)?;
            return match (self.body.locals[&local], self.context) {
                (Local::Constant(value), Context::FunctionConstant | Context::Runtime)
                | (Local::Value(value), Context::Runtime) => Ok(Operand::Value(value)),
                (Local::Variable(pointer), Context::Runtime) => Ok(Operand::Reference(pointer)),
                _ => refuse(span, NOT_CONSTANT),
            };
        }
        let (expression, is_reference) = match self.globals.get(text) {
            Some(&Global::Variable(variable)) => {
                let is_in_memory = self.module.global_variables[variable].space != AddressSpace::Handle;
                (Expression::GlobalVariable(variable), is_in_memory)
            }
            Some(&Global::Constant(constant)) => (Expression::Constant(constant), false),
            Some(&Global::Override(constant)) => (Expression::Override(constant), false),
            Some(_) => return not_a_value(),
            None if Predeclared::named(text).is_some() => return not_a_value(),
            None => return Err(undefined(name)),
        };
        no_template(identifier)?;
        let value = self.append(expression, span)?;
        Ok(if is_reference { Operand::Reference(value) } else { Operand::Value(value) })
    }

    fn address_of(&mut self, place: &syntax::Expression, span: Span) -> Result<Value> {
        let Operand::Reference(pointer) = self.operand(place)? else {
            return refuse(span, "`&` takes a variable or a part of one");
        };
        if let Expression::Access { base, .. } | Expression::AccessIndex { base, .. } = self.arena()[pointer]
            && let Some(whole) = self.type_of(base).pointer_base_type()
            && let TypeInner::Vector { .. } = whole.inner_with(&self.module.types)
        {
            return refuse(place.span, "a component of a vector has no address");
        }
        Ok(pointer)
    }

    /// What `[]` or `.` is applied to. They reach through a pointer.
    fn composite(&mut self, base: &syntax::Expression) -> Result<Operand> {
        Ok(match self.operand(base)? {
            Operand::Value(pointer) if self.type_of(pointer).pointer_space().is_some() => {
                Operand::Reference(pointer)
            }
            operand => operand,
        })
    }

    fn index(
        &mut self,
        base: &syntax::Expression,
        index: &syntax::Expression,
        span: Span,
    ) -> Result<Operand> {
        let whole = self.composite(base)?;
        let index = self.concrete(index)?;
        // In an override's value even a constant index makes its base concrete, which decides how results round.
        let access = match self.natural(index).filter(|_| self.context != Context::Override) {
            Some(index) => Expression::AccessIndex { base: whole.handle(), index },
            None => {
                Expression::Access { base: self.concretize(whole.handle())?, index: self.of_run_time(index)? }
            }
        };
        Ok(whole.part(self.append(access, span)?))
    }

    /// naga's validator takes a `let` of a literal for a constant, and would refuse it as a divisor or an index.
    /// A conversion to its own type hides it.
    fn of_run_time(&mut self, expr: Value) -> Result<Value> {
        match self.type_of(expr).scalar().filter(|_| self.looks_constant(expr) && !self.is_constant(expr)) {
            Some(target) => self.append(Expression::As { expr, target }, self.span(expr)),
            None => Ok(expr),
        }
    }

    fn looks_constant(&self, value: Value) -> bool {
        match self.arena()[value] {
            Expression::Literal(_) | Expression::Constant(_) | Expression::ZeroValue(_) => true,
            Expression::Compose { ref components, .. } => {
                components.iter().all(|&part| self.looks_constant(part))
            }
            Expression::Splat { value, .. } => self.looks_constant(value),
            _ => false,
        }
    }

    fn member(&mut self, base: &syntax::Expression, name: Name, span: Span) -> Result<Operand> {
        let whole = self.composite(base)?;
        let ty = self.type_of(whole.handle()).pointer_base_type();
        let ty = ty.as_ref().unwrap_or(self.resolution(whole.handle()));
        let positions = match ty.inner_with(&self.module.types) {
            TypeInner::Struct { members, .. } => {
                members.iter().position(|member| member.name.as_deref() == Some(name.text)).map(|at| vec![at])
            }
            &TypeInner::Vector { size, .. } => ["xyzw", "rgba"].into_iter().find_map(|letters| {
                name.text.chars().map(|letter| letters[..size as usize].find(letter)).collect()
            }),
            _ => None,
        };
        let positions = positions.unwrap_or_default();
        if let [index] = positions[..] {
            let access = Expression::AccessIndex { base: whole.handle(), index: index as u32 };
            return Ok(whole.part(self.append(access, span)?));
        }
        let Some(size) = vector_size(positions.len()) else {
            return refuse(name.span, format!("{} has no member `{}`", self.spell(ty), name.text));
        };
        let pattern =
            std::array::from_fn(|at| SwizzleComponent::XYZW[positions.get(at).map_or(0, |&from| from)]);
        let vector = self.load(whole, base.span)?;
        self.append(Expression::Swizzle { size, vector, pattern }, span).map(Operand::Value)
    }

    fn unary(&mut self, operator: UnaryOperator, operand: &syntax::Expression, span: Span) -> Result<Value> {
        use ScalarKind::*;
        let (expected, kinds): (_, &[_]) = match operator {
            UnaryOperator::Negate => {
                ("a signed number after `-`", &[Sint, Float, AbstractInt, AbstractFloat])
            }
            UnaryOperator::LogicalNot => ("a `bool` after `!`", &[Bool]),
            UnaryOperator::BitwiseNot => ("an integer after `~`", &[Sint, Uint, AbstractInt]),
        };
        let operand = self.value(operand)?;
        match self.type_of(operand).vector_size_and_scalar() {
            Some((_, scalar)) if kinds.contains(&scalar.kind) => {
                self.append(Expression::Unary { op: operator, expr: operand }, span)
            }
            _ => Err(self.mismatch(operand, expected, span)),
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: BinaryOperator,
        given: [Value; 2],
        span: Span,
    ) -> Result<Value> {
        use BinaryOperator::*;
        let mut operands = given;
        // Of naga's operators, only the product takes a vector and a scalar.
        if matches!(operator, Add | Subtract | Divide | Modulo) {
            for (narrow, wide) in [(0, 1), (1, 0)] {
                if let (TypeInner::Scalar(_), &TypeInner::Vector { size, .. }) =
                    (self.type_of(given[narrow]), self.type_of(given[wide]))
                {
                    let value = given[narrow];
                    operands[narrow] = self.append(Expression::Splat { size, value }, self.span(value))?;
                }
            }
        }
        if matches!(operator, ShiftLeft | ShiftRight) {
            operands[1] = self.convert_scalar(operands[1], Scalar::U32, span)?;
            if !self.is_constant(operands[1]) {
                operands[0] = self.concretize(operands[0])?;
            } else if self.context != Context::Runtime
                && self.is_constant(operands[0])
                && matches!(self.scalar_in(operands[0]), Some(Scalar::I64 | Scalar::U64))
            {
                return self.fold_shift(operator, operands, span);
            }
        } else {
            let scalar =
                self.common_scalar(&operands).map_err(|_| self.wrong_operands(operator, given, span))?;
            self.cast_all(&mut operands, scalar)?;
        }
        let [left, mut right] = operands;
        if matches!(operator, Divide | Modulo | ShiftLeft | ShiftRight) {
            right = self.of_run_time(right)?;
        }
        self.append(Expression::Binary { op: operator, left, right }, span)
    }

    /// `&&` and `||`, whose right side is evaluated only if the left does not decide.
    fn short_circuit(
        &mut self,
        operator: BinaryOperator,
        left: Value,
        right: &syntax::Expression,
        span: Span,
    ) -> Result<Value> {
        let decisive = operator == BinaryOperator::LogicalOr;
        if self.context != Context::Runtime {
            if self.context != Context::Override && self.literal(left) == Some(Literal::Bool(decisive)) {
                return Ok(left);
            }
            let right = self.value_of(right, Scalar::BOOL)?;
            return self.append(Expression::Binary { op: operator, left, right }, span);
        }

        let condition = match decisive {
            true => self.append(Expression::Unary { op: UnaryOperator::LogicalNot, expr: left }, span)?,
            false => left,
        };
        let decided = self.append(Expression::Literal(Literal::Bool(decisive)), span)?;
        let ty = self.intern(TypeInner::Scalar(Scalar::BOOL));
        let variable = self
            .body
            .function
            .local_variables
            .append(naga::LocalVariable { name: None, ty, init: None }, span);
        let pointer = self.append(Expression::LocalVariable(variable), span)?;
        let accept = self.nested(|this| {
            let value = this.condition(right)?;
            this.push(Statement::Store { pointer, value }, span)
        })?;
        let mut reject = Block::new();
        reject.push(Statement::Store { pointer, value: decided }, span);
        self.push(Statement::If { condition, accept, reject }, span)?;
        let pointer = self.append(Expression::LocalVariable(variable), span)?;
        self.append(Expression::Load { pointer }, span)
    }

    pub(super) fn condition(&mut self, condition: &syntax::Expression) -> Result<Value> {
        let value = self.value(condition)?;
        self.convert(
            value,
            &naga::proc::TypeResolution::Value(TypeInner::Scalar(Scalar::BOOL)),
            condition.span,
        )
    }
}
