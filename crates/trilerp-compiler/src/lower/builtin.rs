//! WGSL's numeric built-in functions, each with one fixed order of operations.

use naga::MathFunction as F;

use super::{Lowerer, Operand, fault};
use crate::ir::{Link, Maths, Op, Pure, Scalar, Value, Values};
use crate::{Member, Result, Type};

/// The function of the maths library that a built-in is on this type, if any.
fn library_function(function: F, ty: Scalar) -> Option<Maths> {
    Some(match function {
        F::Sin => Maths::Sin,
        F::Cos => Maths::Cos,
        F::Tan => Maths::Tan,
        F::Asin => Maths::Asin,
        F::Acos => Maths::Acos,
        F::Atan => Maths::Atan,
        F::Atan2 => Maths::Atan2,
        F::Sinh => Maths::Sinh,
        F::Cosh => Maths::Cosh,
        F::Tanh => Maths::Tanh,
        F::Asinh => Maths::Asinh,
        F::Acosh => Maths::Acosh,
        F::Atanh => Maths::Atanh,
        F::Exp => Maths::Exp,
        F::Exp2 => Maths::Exp2,
        F::Log => Maths::Log,
        F::Log2 => Maths::Log2,
        F::InverseSqrt if ty != Scalar::F64 => Maths::InverseSqrt,
        F::Pow => Maths::Pow,
        F::Ldexp => Maths::Ldexp,
        _ => return None,
    })
}

impl Lowerer<'_> {
    /// A function of the maths library on each component. An `f16` goes by way of `f32`.
    fn maths(&mut self, function: Maths, operands: &[Values]) -> Result<Values> {
        let ty = self.b.ty(operands[0][0]);
        let wide = if ty == Scalar::F16 { Scalar::F32 } else { ty };
        let component = |index: usize| {
            let widened = |values: &Values| match self.b.ty(values[index]) {
                Scalar::F16 => self.convert(values[index], wide),
                _ => values[index],
            };
            let operands: Values = operands.iter().map(widened).collect();
            let result = match self.body {
                Some(_) => self.b.emit(Op::Maths(function), &operands, &[function.gives(wide)])[0],
                None => (self.evaluate)(&mut self.b, function, &operands)?,
            };
            Ok(if self.b.ty(result) == wide { self.convert(result, ty) } else { result })
        };
        (0..operands[0].len()).map(component).collect()
    }

    pub(super) fn builtin(&mut self, function: F, arguments: &[Operand]) -> Result<Operand> {
        let v = arguments.iter().map(|argument| argument.values().cloned()).collect::<Result<Vec<_>>>()?;
        if let Some(function) = library_function(function, self.b.ty(v[0][0])) {
            return self.maths(function, &v).map(|values| self.data(values));
        }
        let values = match function {
            F::Frexp | F::Modf => return self.split_float(function, &v),
            F::Transpose | F::Determinant => {
                let (columns, rows) =
                    arguments[0].matrix_shape().ok_or_else(|| fault("a matrix was expected"))?;
                if function == F::Transpose {
                    let values =
                        (0..rows).flat_map(|row| v[0].iter().skip(row).step_by(rows).copied()).collect();
                    return Ok(self.matrix(rows, values));
                }
                Values::from_slice(&[self.determinant(&v[0], columns)])
            }
            F::Dot => Values::from_slice(&[self.dot(&v[0], &v[1])]),
            F::Length => Values::from_slice(&[self.length(&v[0])]),
            F::Distance => {
                let difference = self.each(&v, |this, v| this.op(Pure::Sub, v));
                Values::from_slice(&[self.length(&difference)])
            }
            F::Normalize => {
                let length = self.length(&v[0]);
                v[0].iter().map(|&value| self.op(Pure::Div, &[value, length])).collect()
            }
            F::Cross => {
                let component = |(i, j): (usize, usize)| {
                    let product = self.op(Pure::Mul, &[v[0][i], v[1][j]]);
                    // Unfused, so that the cross product of a vector with itself is zero.
                    let other = self.op(Pure::Mul, &[v[0][j], v[1][i]]);
                    self.op(Pure::Sub, &[product, other])
                };
                [(1, 2), (2, 0), (0, 1)].into_iter().map(component).collect()
            }
            F::FaceForward => {
                let along = self.dot(&v[1], &v[2]);
                let faces = self.with(Pure::Lt, along, 0.0);
                self.each(&v[..1], |this, v| {
                    let flipped = this.op(Pure::Neg, v);
                    this.b.pure(Pure::Select, &[v[0], flipped, faces])
                })
            }
            F::Reflect => {
                let along = self.dot(&v[1], &v[0]);
                let twice = self.with(Pure::Mul, along, 2.0);
                self.each(&v, |this, v| this.multiply_subtract(twice, v[1], v[0]))
            }
            F::Refract => self.refract(&v[0], &v[1], v[2][0]),
            F::Outer | F::Inverse => return Err(self.unsupported("this function")),
            _ => match self.pack(function, &v) {
                Some(values) => values,
                None => self.each(&v, |this, v| this.componentwise(function, v)),
            },
        };
        Ok(self.data(values))
    }

    fn componentwise(&mut self, function: F, v: &[Value]) -> Value {
        let ty = self.b.ty(v[0]);
        match function {
            F::Abs => self.op(Pure::Abs, v),
            F::Min => self.op(Pure::Min, v),
            F::Max => self.op(Pure::Max, v),
            F::Ceil => self.op(Pure::Ceil, v),
            F::Floor => self.op(Pure::Floor, v),
            F::Round => self.op(Pure::Round, v),
            F::Trunc => self.op(Pure::Trunc, v),
            F::Sqrt => self.op(Pure::Sqrt, v),
            F::Fma => self.op(Pure::Fma, v),
            F::Clamp => {
                let raised = self.op(Pure::Max, &v[..2]);
                self.op(Pure::Min, &[raised, v[2]])
            }
            F::Saturate => self.clamp(v[0], 0.0, 1.0),
            F::Radians => self.with(Pure::Mul, v[0], 1f64.to_radians()),
            F::Degrees => self.with(Pure::Mul, v[0], 1f64.to_degrees()),
            F::Fract => {
                let whole = self.op(Pure::Floor, v);
                self.op(Pure::Sub, &[v[0], whole])
            }
            F::InverseSqrt => {
                let operands = [self.b.number(ty, 1.0), self.op(Pure::Sqrt, v)];
                self.op(Pure::Div, &operands)
            }
            F::Sign => {
                // A zero or a NaN is its own sign.
                let (zero, one, minus_one) =
                    (self.b.number(ty, 0.0), self.b.number(ty, 1.0), self.b.number(ty, -1.0));
                let (is_positive, is_negative) =
                    (self.op(Pure::Lt, &[zero, v[0]]), self.op(Pure::Lt, &[v[0], zero]));
                let own = self.link(Link::Stop, v[0], v[0], None);
                let not_positive = self.b.pure(Pure::Select, &[minus_one, own, is_negative]);
                self.b.pure(Pure::Select, &[one, not_positive, is_positive])
            }
            F::Mix => {
                // This form is exact at both ends.
                let kept = self.multiply_subtract(v[2], v[0], v[0]);
                self.multiply_add(v[2], v[1], kept)
            }
            F::Step => {
                let reached = self.op(Pure::Le, v);
                self.convert(reached, ty)
            }
            F::SmoothStep => {
                let (rise, run) = (self.op(Pure::Sub, &[v[2], v[0]]), self.op(Pure::Sub, &[v[1], v[0]]));
                let ratio = self.op(Pure::Div, &[rise, run]);
                let t = self.clamp(ratio, 0.0, 1.0);
                let (two, three) = (self.b.number(ty, 2.0), self.b.number(ty, 3.0));
                let factors = [self.op(Pure::Mul, &[t, t]), self.multiply_subtract(two, t, three)];
                self.op(Pure::Mul, &factors)
            }
            F::QuantizeToF16 => {
                let half = self.convert(v[0], Scalar::F16);
                self.convert(half, ty)
            }
            _ => self.bit_function(function, v),
        }
    }

    fn length(&mut self, vector: &[Value]) -> Value {
        if let [_] = vector {
            return self.op(Pure::Abs, vector);
        }
        let square = self.dot(vector, vector);
        self.op(Pure::Sqrt, &[square])
    }

    fn refract(&mut self, incident: &Values, normal: &Values, ratio: Value) -> Values {
        let ty = self.b.ty(ratio);
        let (zero, one, cosine) =
            (self.b.number(ty, 0.0), self.b.number(ty, 1.0), self.dot(normal, incident));
        let (ratio_squared, sine_squared) =
            (self.op(Pure::Mul, &[ratio, ratio]), self.multiply_subtract(cosine, cosine, one));
        let discriminant = self.multiply_subtract(ratio_squared, sine_squared, one);
        let reflects = self.op(Pure::Lt, &[discriminant, zero]);
        let root = self.op(Pure::Sqrt, &[discriminant]);
        let along = self.multiply_add(ratio, cosine, root);
        self.each(&[incident.clone(), normal.clone()], |this, v| {
            let scaled = this.op(Pure::Mul, &[ratio, v[0]]);
            let bent = this.multiply_subtract(along, v[1], scaled);
            this.b.pure(Pure::Select, &[zero, bent, reflects])
        })
    }

    /// By expansion along the first column.
    fn determinant(&mut self, matrix: &[Value], size: usize) -> Value {
        if size == 1 {
            return matrix[0];
        }
        let cofactor = |row: usize| {
            let rest = matrix.iter().enumerate().skip(size).filter(|(index, _)| index % size != row);
            let minor = self.determinant(&rest.map(|(_, &value)| value).collect::<Vec<_>>(), size - 1);
            if row % 2 == 1 { self.op(Pure::Neg, &[minor]) } else { minor }
        };
        let cofactors: Values = (0..size).map(cofactor).collect();
        self.dot(&matrix[..size], &cofactors)
    }

    /// `frexp` and `modf`, which give a struct.
    fn split_float(&mut self, function: F, v: &[Values]) -> Result<Operand> {
        let parts = if function == F::Frexp {
            // naga makes the exponent as wide as the float.
            let integer = if self.b.ty(v[0][0]) == Scalar::F64 { Scalar::I64 } else { Scalar::I32 };
            let exponent = self.maths(Maths::FrexpExponent, v)?;
            [
                self.maths(Maths::FrexpFraction, v)?,
                self.each(&[exponent], |this, v| this.convert(v[0], integer)),
            ]
        } else {
            let whole = self.each(v, |this, v| this.op(Pure::Trunc, v));
            [self.each(&[v[0].clone(), whole.clone()], |this, v| this.op(Pure::Sub, v)), whole]
        };
        // A value has no layout, and only the order of its members counts.
        let member = |part: &Values| Member { name: String::new(), offset: 0, ty: self.vector_type(part) };
        let ty = Type::structure(format!("{function:?}"), parts.iter().map(member).collect(), 0);
        Ok(Operand::Data(
            ty.ok_or_else(|| fault("a struct is empty"))?,
            parts.into_iter().flatten().collect(),
        ))
    }
}
