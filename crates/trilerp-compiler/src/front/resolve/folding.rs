//! Constant expressions that naga's evaluator lacks. Each is worked out in `f64` or in bits, and rounded once.

use half::f16;
use naga::proc::{Conclusion, TypeResolution};
use naga::{
    Arena, BinaryOperator, Expression, Literal, MathFunction, Scalar, ScalarKind, Span, StructMember,
    TypeInner,
};

use super::{Resolver, Value};
use crate::front::diagnostic::{Result, refuse};

/// The components of a result, from those of each argument. A matrix has its columns in turn.
pub(super) type Meaning = Box<dyn Fn(&[Vec<f64>]) -> Vec<f64>>;

/// A scalar beside vectors serves each component.
pub(super) fn by_component(meaning: impl Fn(&[f64]) -> f64 + 'static) -> Meaning {
    Box::new(move |arguments| {
        let at = |position: usize| Vec::from_iter(arguments.iter().map(|each| each[position % each.len()]));
        (0..arguments[0].len()).map(|position| meaning(&at(position))).collect()
    })
}

fn packing(encode: fn(f64) -> f64) -> Meaning {
    Box::new(move |arguments| {
        let bits = 32 / arguments[0].len();
        let pack = |word: i64, &x: &f64| word << bits | encode(x) as i64 & ((1 << bits) - 1);
        vec![arguments[0].iter().rev().fold(0, pack) as f64]
    })
}

fn unpacking(bits: usize, decode: fn(u32) -> f64) -> Meaning {
    Box::new(move |arguments| {
        (0..32).step_by(bits).map(|low| decode(arguments[0][0] as u32 >> low)).collect()
    })
}

fn determinant(matrix: &[f64]) -> f64 {
    let side = matrix.len().isqrt();
    let term = |row: usize| {
        let rest = matrix.iter().enumerate().skip(side).filter(|(index, _)| index % side != row);
        let minor = determinant(&Vec::from_iter(rest.map(|(_, &x)| x)));
        matrix[row] * if row % 2 == 1 { -minor } else { minor }
    };
    if side == 1 { matrix[0] } else { (0..side).map(term).sum() }
}

fn to_half(x: f64) -> f16 {
    f16::from_f32(x as f32)
}

/// `None` for a function that naga evaluates.
fn meaning(function: MathFunction, first: &TypeInner) -> Option<Meaning> {
    use MathFunction::*;
    Some(match (function, first) {
        (Mix, _) => by_component(|v| v[0] * (1.0 - v[2]) + v[1] * v[2]),
        (SmoothStep, _) => by_component(|v| {
            let t = ((v[2] - v[0]) / (v[1] - v[0])).clamp(0.0, 1.0);
            t * t * (3.0 - 2.0 * t)
        }),
        (Ldexp, _) => by_component(|v| libm::ldexp(v[0], v[1] as i32)),
        (QuantizeToF16, _) => by_component(|v| to_half(v[0]).into()),
        (Determinant, _) => Box::new(|arguments| vec![determinant(&arguments[0])]),
        (Transpose, &TypeInner::Matrix { rows, .. }) => Box::new(move |arguments| {
            let row = |row| arguments[0].iter().copied().skip(row).step_by(rows as usize);
            (0..rows as usize).flat_map(row).collect()
        }),
        (Pack4x8snorm, _) => packing(|x| (0.5 + 127.0 * x.clamp(-1.0, 1.0)).floor()),
        (Pack4x8unorm, _) => packing(|x| (0.5 + 255.0 * x.clamp(0.0, 1.0)).floor()),
        (Pack2x16snorm, _) => packing(|x| (0.5 + 32767.0 * x.clamp(-1.0, 1.0)).floor()),
        (Pack2x16unorm, _) => packing(|x| (0.5 + 65535.0 * x.clamp(0.0, 1.0)).floor()),
        (Pack2x16float, _) => packing(|x| to_half(x).to_bits().into()),
        (Pack4xI8 | Pack4xU8, _) => packing(|x| x),
        (Pack4xI8Clamp, _) => packing(|x| x.clamp(-128.0, 127.0)),
        (Pack4xU8Clamp, _) => packing(|x| x.min(255.0)),
        (Unpack4x8snorm, _) => unpacking(8, |bits| (f64::from(bits as i8) / 127.0).max(-1.0)),
        (Unpack4x8unorm, _) => unpacking(8, |bits| f64::from(bits as u8) / 255.0),
        (Unpack2x16snorm, _) => unpacking(16, |bits| (f64::from(bits as i16) / 32767.0).max(-1.0)),
        (Unpack2x16unorm, _) => unpacking(16, |bits| f64::from(bits as u16) / 65535.0),
        (Unpack2x16float, _) => unpacking(16, |bits| f16::from_bits(bits as u16).into()),
        (Unpack4xI8, _) => unpacking(8, |bits| (bits as i8).into()),
        (Unpack4xU8, _) => unpacking(8, |bits| (bits as u8).into()),
        _ => return None,
    })
}

fn number_of(literal: Literal) -> f64 {
    match literal {
        Literal::AbstractFloat(x) | Literal::F64(x) => x,
        Literal::F32(x) => x.into(),
        Literal::F16(x) => x.into(),
        Literal::AbstractInt(x) | Literal::I64(x) => x as f64,
        Literal::I32(x) => x.into(),
        other => bits_of(other) as f64,
    }
}

fn bits_of(literal: Literal) -> u64 {
    match literal {
        Literal::AbstractFloat(x) | Literal::F64(x) => x.to_bits(),
        Literal::F32(x) => x.to_bits().into(),
        Literal::F16(x) => x.to_bits().into(),
        Literal::AbstractInt(x) | Literal::I64(x) => x as u64,
        Literal::U64(x) => x,
        Literal::I32(x) => x as u64,
        Literal::U32(x) => x.into(),
        Literal::I16(x) => x as u64,
        Literal::U16(x) => x.into(),
        Literal::Bool(x) => x.into(),
    }
}

fn from_bits(scalar: Scalar, bits: u64) -> Literal {
    match scalar {
        Scalar::F16 => Literal::F16(f16::from_bits(bits as u16)),
        Scalar::F32 => Literal::F32(f32::from_bits(bits as u32)),
        Scalar::F64 => Literal::F64(f64::from_bits(bits)),
        Scalar::I32 => Literal::I32(bits as i32),
        Scalar::U32 => Literal::U32(bits as u32),
        Scalar::U64 => Literal::U64(bits),
        _ => Literal::I64(bits as i64),
    }
}

fn from_number(scalar: Scalar, x: f64) -> Literal {
    match scalar {
        Scalar::ABSTRACT_FLOAT => Literal::AbstractFloat(x),
        Scalar::F16 => Literal::F16(to_half(x)),
        Scalar::F32 => Literal::F32(x as f32),
        Scalar::F64 => Literal::F64(x),
        _ => from_bits(scalar, x as i64 as u64),
    }
}

impl Resolver<'_> {
    /// A constant of this type, which is what `meaning` makes of constant operands.
    pub(super) fn fold(
        &mut self,
        meaning: &Meaning,
        operands: &[Value],
        ty: TypeInner,
        span: Span,
    ) -> Result<Value> {
        let numbers = |&operand: &Value| self.numbers(operand);
        let components = meaning(&Vec::from_iter(operands.iter().map(numbers)));
        let scalar = ty.scalar().unwrap_or(Scalar::F32);
        self.constant(ty, components.into_iter().map(|x| from_number(scalar, x)).collect(), span)
    }

    pub(super) fn fold_to(
        &mut self,
        conclusion: &Conclusion,
        function: MathFunction,
        operands: &[Value],
        span: Span,
    ) -> Result<Option<Value>> {
        match (conclusion, meaning(function, self.type_of(operands[0]))) {
            (Conclusion::Value(ty), Some(meaning)) => {
                self.fold(&meaning, operands, ty.clone(), span).map(Some)
            }
            (Conclusion::Predeclared(_), _) => self.fold_split(function, operands[0], span).map(Some),
            _ => Ok(None),
        }
    }

    /// `modf` or `frexp`.
    fn fold_split(&mut self, function: MathFunction, operand: Value, span: Span) -> Result<Value> {
        let (size, float) = self.type_of(operand).vector_size_and_scalar().unwrap_or((None, Scalar::F32));
        let shaped =
            |scalar| size.map_or(TypeInner::Scalar(scalar), |size| TypeInner::Vector { size, scalar });
        let (fraction, rest, rest_scalar) = match function {
            MathFunction::Modf => (by_component(|v| v[0].fract()), by_component(|v| v[0].trunc()), float),
            _ => (
                by_component(|v| libm::frexp(v[0]).0),
                by_component(|v| libm::frexp(v[0]).1.into()),
                if float == Scalar::F64 { Scalar::I64 } else { Scalar::I32 },
            ),
        };
        let parts = [
            self.fold(&fraction, &[operand], shaped(float), span)?,
            self.fold(&rest, &[operand], shaped(rest_scalar), span)?,
        ];
        self.split_result(function, parts, span)
    }

    /// The struct that `modf` or `frexp` gives.
    pub(super) fn split_result(
        &mut self,
        function: MathFunction,
        parts: [Value; 2],
        span: Span,
    ) -> Result<Value> {
        let (name, second) =
            if function == MathFunction::Modf { ("modf", "whole") } else { ("frexp", "exp") };
        let (size, float) = self.type_of(parts[0]).vector_size_and_scalar().unwrap_or((None, Scalar::F32));
        let shape = size.map_or(String::new(), |size| format!("vec{}_", size as u8));
        let name = Some(format!("__{name}_result_{shape}f{}", 8 * float.width));
        let types = parts.map(|part| self.intern_type_of(part));
        let offset = self.layout(types[1], span)?.to_stride();
        let member =
            |name: &str, ty, offset| StructMember { name: Some(name.into()), ty, binding: None, offset };
        let members = vec![member("fract", types[0], 0), member(second, types[1], offset)];
        let inner = TypeInner::Struct { members, span: 2 * offset };
        let ty = self.module.types.insert(naga::Type { name, inner }, span);
        self.append(Expression::Compose { ty, components: parts.into() }, span)
    }

    pub(super) fn fold_bitcast(&mut self, value: Value, ty: TypeInner, span: Span) -> Result<Value> {
        let [from, to] = [self.scalar_in(value), ty.scalar()].map(|scalar| scalar.unwrap_or(Scalar::U32));
        let bytes_of = |literal| bits_of(literal).to_le_bytes().into_iter().take(from.width.into());
        let bytes = Vec::from_iter(self.literals(self.arena(), value).into_iter().flat_map(bytes_of));
        let join = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        self.constant(
            ty,
            bytes.chunks(to.width.into()).map(|bytes| from_bits(to, join(bytes))).collect(),
            span,
        )
    }

    /// A shift of constant 64-bit integers.
    pub(super) fn fold_shift(
        &mut self,
        operator: BinaryOperator,
        [left, right]: [Value; 2],
        span: Span,
    ) -> Result<Value> {
        let (ty, scalar) = (self.type_of(left).clone(), self.scalar_in(left).unwrap_or(Scalar::U64));
        let [values, amounts] = [left, right].map(|operand| self.literals(self.arena(), operand));
        if values.len() != amounts.len() {
            return Err(self.wrong_operands(operator, [left, right], span));
        }
        let shift = |(value, amount)| {
            let (bits, amount) = (bits_of(value), bits_of(amount) as u32);
            let bits = match (operator, scalar.kind) {
                (BinaryOperator::ShiftLeft, _) => bits.checked_shl(amount),
                (_, ScalarKind::Uint) => bits.checked_shr(amount),
                _ => (bits as i64).checked_shr(amount).map(|shifted| shifted as u64),
            };
            bits.map(|bits| from_bits(scalar, bits))
        };
        match values.into_iter().zip(amounts).map(shift).collect() {
            Some(literals) => self.constant(ty, literals, span),
            None => refuse(span, "a shift must be by less than 64 bits"),
        }
    }

    /// A scalar, a vector or a matrix.
    fn constant(&mut self, ty: TypeInner, literals: Vec<Literal>, span: Span) -> Result<Value> {
        if literals.iter().any(|&literal| !number_of(literal).is_finite()) {
            let ty = self.spell(&TypeResolution::Value(ty));
            return refuse(span, format!("this constant is no finite value of {ty}"));
        }
        let components = match ty {
            TypeInner::Scalar(_) => return self.append(Expression::Literal(literals[0]), span),
            TypeInner::Matrix { rows: size, scalar, .. } => {
                let column = |column: &[Literal]| {
                    self.constant(TypeInner::Vector { size, scalar }, column.into(), span)
                };
                literals.chunks(size as usize).map(column).collect::<Result<_>>()?
            }
            _ => literals
                .into_iter()
                .map(|literal| self.append(Expression::Literal(literal), span))
                .collect::<Result<_>>()?,
        };
        let ty = self.intern(ty);
        self.append(Expression::Compose { ty, components }, span)
    }

    /// The components of a scalar, a vector or a matrix that has been evaluated.
    pub(super) fn numbers(&self, value: Value) -> Vec<f64> {
        self.literals(self.arena(), value).into_iter().map(number_of).collect()
    }

    fn literals(&self, arena: &Arena<Expression>, value: Value) -> Vec<Literal> {
        match arena[value] {
            Expression::Literal(literal) => vec![literal],
            Expression::Constant(constant) => {
                self.literals(&self.module.global_expressions, self.module.constants[constant].init)
            }
            Expression::Splat { size, value } => self.literals(arena, value).repeat(size as usize),
            Expression::Compose { ref components, .. } => {
                components.iter().flat_map(|&component| self.literals(arena, component)).collect()
            }
            Expression::ZeroValue(ty) => {
                let inner = &self.module.types[ty].inner;
                let count = match *inner {
                    TypeInner::Vector { size, .. } => size as usize,
                    TypeInner::Matrix { columns, rows, .. } => columns as usize * rows as usize,
                    _ => 1,
                };
                Vec::from_iter(inner.scalar().and_then(Literal::zero)).repeat(count)
            }
            _ => Vec::new(),
        }
    }
}
