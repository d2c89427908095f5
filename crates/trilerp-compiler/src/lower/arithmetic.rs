//! Operators, conversions, and the rule for fusing multiply-adds.
//!
//! A float product that is written as an operand of `+` or `-` is fused with it; if both operands are products,
//! the left one is. A product that has a name, from `let`, is rounded. Nothing else is ever fused.

use naga::{BinaryOperator, Expression, Handle};

use super::{Lowerer, Operand, Subject};
use crate::ir::{Pure, Scalar, Value, Values};
use crate::{Result, Type, TypeKind};

impl Operand {
    /// The columns and rows of a matrix.
    pub(super) fn matrix_shape(&self) -> Option<(usize, usize)> {
        match self {
            Self::Data(ty, values) => match ty.kind {
                TypeKind::Matrix { count, .. } => Some((count as usize, values.len() / count as usize)),
                _ => None,
            },
            _ => None,
        }
    }
}

impl Lowerer<'_> {
    /// One scalar operation. On `f16` it is done in `f32` and rounded.
    pub(super) fn op(&mut self, op: Pure, operands: &[Value]) -> Value {
        if self.b.ty(operands[0]) != Scalar::F16 {
            return self.b.pure(op, operands);
        }
        let widened: Values = operands.iter().map(|&value| self.convert(value, Scalar::F32)).collect();
        let result = self.b.pure(op, &widened);
        if self.b.ty(result) == Scalar::F32 { self.convert(result, Scalar::F16) } else { result }
    }

    /// `op(value, number)`, with the number in the value's type.
    pub(super) fn with(&mut self, op: Pure, value: Value, number: f64) -> Value {
        let number = self.b.number_for(op, value, number);
        self.op(op, &[value, number])
    }

    /// Applies `f` component by component. A single scalar stands for all components.
    pub(super) fn each(
        &mut self,
        operands: &[Values],
        mut f: impl FnMut(&mut Self, &[Value]) -> Value,
    ) -> Values {
        let count = operands.iter().map(Values::len).max().unwrap_or(0);
        (0..count)
            .map(|i| f(self, &operands.iter().map(|values| values[i % values.len()]).collect::<Values>()))
            .collect()
    }

    pub(super) fn matrix(&self, columns: usize, values: Values) -> Operand {
        Operand::Data(
            Type::matrix(self.b.ty(values[0]), columns as u32, (values.len() / columns) as u32),
            values,
        )
    }

    pub(super) fn shaped_like(&self, model: &Operand, values: Values) -> Operand {
        match model.matrix_shape() {
            Some((columns, _)) => self.matrix(columns, values),
            None => self.data(values),
        }
    }

    pub(super) fn convert(&mut self, value: Value, to: Scalar) -> Value {
        match (self.b.ty(value), to) {
            (from, _) if from == to => value,
            (Scalar::Bool, _) => {
                let operands = [self.b.number(to, 1.0), self.b.number(to, 0.0), value];
                self.b.pure(Pure::Select, &operands)
            }
            (_, Scalar::Bool) => self.with(Pure::Ne, value, 0.0),
            (Scalar::F16, _) if to != Scalar::F32 => {
                let mut wide = self.convert(value, Scalar::F32);
                if to.is_integer() {
                    // An infinity stops at the largest integer that an `f16` holds. A NaN stays one.
                    let magnitude = self.b.pure(Pure::Abs, &[wide]);
                    let (largest, clamped) =
                        (self.b.number(Scalar::F32, 65504.0), self.clamp(wide, -65504.0, 65504.0));
                    let is_infinite = self.b.pure(Pure::Lt, &[largest, magnitude]);
                    wide = self.b.pure(Pure::Select, &[clamped, wide, is_infinite]);
                }
                self.convert(wide, to)
            }
            (from, Scalar::F16) if from != Scalar::F32 => {
                let narrow = self.convert(value, Scalar::F32);
                self.convert(narrow, to)
            }
            _ => self.b.pure(Pure::Convert(to), &[value]),
        }
    }

    pub(super) fn clamp(&mut self, value: Value, low: f64, high: f64) -> Value {
        let raised = self.with(Pure::Max, value, low);
        self.with(Pure::Min, raised, high)
    }

    /// The first product is rounded, and each later one is fused with the sum so far.
    pub(super) fn dot(&mut self, left: &[Value], right: &[Value]) -> Value {
        let first = self.op(Pure::Mul, &[left[0], right[0]]);
        left.iter().zip(right).skip(1).fold(first, |sum, (&a, &b)| self.multiply_add(a, b, sum))
    }

    pub(super) fn multiply_add(&mut self, a: Value, b: Value, c: Value) -> Value {
        if self.b.ty(a).is_float() {
            return self.op(Pure::Fma, &[a, b, c]);
        }
        let product = self.b.pure(Pure::Mul, &[a, b]);
        self.b.pure(Pure::Add, &[product, c])
    }

    /// `c - a * b`, fused.
    pub(super) fn multiply_subtract(&mut self, a: Value, b: Value, c: Value) -> Value {
        let negated = self.op(Pure::Neg, &[a]);
        self.multiply_add(negated, b, c)
    }

    /// The factors of an expression that is a product to fuse.
    fn factors(&mut self, mut handle: Handle<Expression>) -> Result<Option<[Values; 2]>> {
        let (Subject::Kernel { .. }, Some(body)) = (self.subject, &self.body) else { return Ok(None) };
        let function = body.function;
        let is_named = |handle| function.named_expressions.contains_key(&handle);
        // naga widens the scalar in `vector + a * b`.
        if let Expression::Splat { value, .. } = function.expressions[handle]
            && !is_named(handle)
        {
            handle = value;
        }
        let Expression::Binary { op: BinaryOperator::Multiply, left, right } = function.expressions[handle]
        else {
            return Ok(None);
        };
        if is_named(handle) {
            return Ok(None);
        }
        let (left, right) = (self.operand(left)?, self.operand(right)?);
        let is_plain = left.matrix_shape().is_none() && right.matrix_shape().is_none();
        let factors = [left.values()?.clone(), right.values()?.clone()];
        Ok((is_plain && self.b.ty(factors[0][0]).is_float()).then_some(factors))
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOperator,
        left: Handle<Expression>,
        right: Handle<Expression>,
    ) -> Result<Operand> {
        use BinaryOperator as B;
        let (first, second) = (self.operand(left)?, self.operand(right)?);
        let (a, b) = (first.values()?.clone(), second.values()?.clone());
        if matches!(op, B::Add | B::Subtract) {
            let subtracts = op == B::Subtract;
            if let Some([x, y]) = self.factors(left)? {
                let values = self.each(&[x, y, b], |this, v| {
                    let addend = if subtracts { this.op(Pure::Neg, &v[2..]) } else { v[2] };
                    this.multiply_add(v[0], v[1], addend)
                });
                return Ok(self.data(values));
            }
            if let Some([x, y]) = self.factors(right)? {
                let fuse = if subtracts { Self::multiply_subtract } else { Self::multiply_add };
                let values = self.each(&[x, y, a], |this, v| fuse(this, v[0], v[1], v[2]));
                return Ok(self.data(values));
            }
        }
        let shapes = (first.matrix_shape(), second.matrix_shape());
        if op == B::Multiply && shapes != (None, None) && a.len() > 1 && b.len() > 1 {
            return Ok(self.matrix_product(&a, &b, shapes));
        }
        let (pure, swapped) = match op {
            B::Add => (Pure::Add, false),
            B::Subtract => (Pure::Sub, false),
            B::Multiply => (Pure::Mul, false),
            B::Divide => (Pure::Div, false),
            B::Modulo => (Pure::Rem, false),
            B::Equal => (Pure::Eq, false),
            B::NotEqual => (Pure::Ne, false),
            B::Less => (Pure::Lt, false),
            B::LessEqual => (Pure::Le, false),
            B::Greater => (Pure::Lt, true),
            B::GreaterEqual => (Pure::Le, true),
            B::And | B::LogicalAnd => (Pure::And, false),
            B::InclusiveOr | B::LogicalOr => (Pure::Or, false),
            B::ExclusiveOr => (Pure::Xor, false),
            B::ShiftLeft => (Pure::Shl, false),
            B::ShiftRight => (Pure::Shr, false),
        };
        let values = self.each(&if swapped { [b, a] } else { [a, b] }, |this, v| {
            if pure != Pure::Rem || !this.b.ty(v[0]).is_float() {
                return this.op(pure, v);
            }
            let quotient = this.op(Pure::Div, v);
            let whole = this.op(Pure::Trunc, &[quotient]);
            this.multiply_subtract(v[1], whole, v[0])
        });
        Ok(self.shaped_like(if shapes.0.is_some() { &first } else { &second }, values))
    }

    /// A vector on the left is a row, and one on the right a column.
    #[allow(clippy::type_complexity)]
    fn matrix_product(
        &mut self,
        a: &[Value],
        b: &[Value],
        shapes: (Option<(usize, usize)>, Option<(usize, usize)>),
    ) -> Operand {
        let (inner, rows) = shapes.0.unwrap_or((a.len(), 1));
        let mut values = Values::new();
        for column in b.chunks(inner) {
            for row in 0..rows {
                let row: Values = a.iter().skip(row).step_by(rows).copied().collect();
                values.push(self.dot(&row, column));
            }
        }
        match shapes {
            (Some(_), Some((columns, _))) => self.matrix(columns, values),
            _ => self.data(values),
        }
    }
}
