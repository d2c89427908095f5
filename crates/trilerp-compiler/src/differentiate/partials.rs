//! The partial derivatives of arithmetic. Both modes use them. docs/differentiating.md lists the choices at kinks.

use std::f64::consts::LN_2;

use super::activity::varying_operands;
use super::{Subject, samples};
use crate::ir::{Builder, Instruction, Maths, Op, Pure, Scalar, Value};

#[derive(Clone, Copy)]
pub(super) enum Factor {
    One,
    MinusOne,
    Times(Value),
    Over(Value),
    /// As `Times`, but a share of zero adds nothing even if the derivative is not finite.
    Share(Value),
    /// One if this holds, and else zero.
    Where(Value),
    /// Two to the power of this `i32`.
    Exponent(Value),
}

/// How one of an instruction's results varies with one of its operands. Both are values of the source.
pub(super) struct Partial {
    pub result: Value,
    pub operand: Value,
    pub factor: Factor,
}

fn maths(b: &mut Builder, function: Maths, operands: &[Value]) -> Value {
    let gives = function.gives(b.ty(operands[0]));
    b.emit(Op::Maths(function), operands, &[gives])[0]
}

/// The derivative that changes no sum, not even a zero's sign.
pub(super) fn nothing(b: &mut Builder, ty: Scalar) -> Value {
    b.number(ty.real(), -0.0)
}

/// `sum + factor * derivative`. A derivative of zero adds nothing even if the factor is not finite, so the side of a
/// `select` that is not taken cannot spread a NaN.
pub(super) fn add_product(b: &mut Builder, sum: Value, factor: Factor, derivative: Value) -> Value {
    let derivative = b.pure(Pure::Convert(b.ty(sum)), &[derivative]);
    let is_zero = |b: &mut Builder| b.with(Pure::Eq, derivative, 0.0);
    let (total, is_skipped) = match factor {
        Factor::One => return b.pure(Pure::Add, &[sum, derivative]),
        Factor::MinusOne => (b.pure(Pure::Neg, &[derivative]), None),
        Factor::Exponent(exponent) => (maths(b, Maths::Ldexp, &[derivative, exponent]), None),
        Factor::Over(divisor) => (b.pure(Pure::Div, &[derivative, divisor]), Some(is_zero(b))),
        Factor::Share(share) => (b.pure(Pure::Mul, &[derivative, share]), Some(b.with(Pure::Eq, share, 0.0))),
        Factor::Where(condition) => (derivative, Some(b.pure(Pure::Not, &[condition]))),
        Factor::Times(factor) => {
            let (total, is_zero) = (b.pure(Pure::Fma, &[derivative, factor, sum]), is_zero(b));
            return b.select(is_zero, sum, total);
        }
    };
    let total = b.pure(Pure::Add, &[sum, total]);
    is_skipped.map_or(total, |is_skipped| b.select(is_skipped, sum, total))
}

fn zero_where_zero(b: &mut Builder, tested: Value, value: Value) -> Factor {
    let (is_zero, zero) = (b.with(Pure::Eq, tested, 0.0), b.number(b.ty(value), 0.0));
    Factor::Times(b.select(is_zero, zero, value))
}

/// `(1 - x) * (1 + x)`, which keeps its accuracy near 1.
fn one_less_square(b: &mut Builder, x: Value) -> Value {
    let one = b.number(b.ty(x), 1.0);
    let factors = [b.pure(Pure::Sub, &[one, x]), b.pure(Pure::Add, &[one, x])];
    b.pure(Pure::Mul, &factors)
}

fn one_plus_square(b: &mut Builder, x: Value) -> Value {
    let one = b.number(b.ty(x), 1.0);
    b.pure(Pure::Fma, &[x, x, one])
}

fn of_pure(b: &mut Builder, op: Pure, v: &[Value], result: Value, position: usize) -> Factor {
    use Factor::*;
    let ty = b.ty(result);
    match (op, position) {
        (Pure::Sub, 1) | (Pure::Neg, _) => MinusOne,
        (Pure::Mul | Pure::Fma, 0 | 1) => Times(v[1 - position]),
        (Pure::Div, 0) => Over(v[1]),
        (Pure::Div, _) => {
            let negated = b.pure(Pure::Neg, &[result]);
            Times(b.pure(Pure::Div, &[negated, v[1]]))
        }
        (Pure::Abs, _) => {
            let [is_negative, minus_one, one] =
                [b.with(Pure::Lt, v[0], 0.0), b.number(ty, -1.0), b.number(ty, 1.0)];
            let sign = b.select(is_negative, minus_one, one);
            zero_where_zero(b, v[0], sign)
        }
        (Pure::Min | Pure::Max, _) => {
            let [is_own, is_other] =
                [position, 1 - position].map(|each| b.pure(Pure::Eq, &[result, v[each]]));
            let [zero, half, one] = [0.0, 0.5, 1.0].map(|share| b.number(ty, share));
            let share = b.select(is_other, half, one);
            Share(b.select(is_own, share, zero))
        }
        (Pure::Sqrt, _) => {
            let half = b.number(ty, 0.5);
            let slope = b.pure(Pure::Div, &[half, result]);
            zero_where_zero(b, result, slope)
        }
        (Pure::Select, 0) => Where(v[2]),
        (Pure::Select, _) => Where(b.pure(Pure::Not, &[v[2]])),
        (Pure::Add | Pure::Sub | Pure::Fma | Pure::Convert(_), _) => One,
        _ => unreachable!("{op:?} of a float is refused, or comes only from a later step"),
    }
}

fn of_maths(b: &mut Builder, function: Maths, v: &[Value], result: Value, position: usize) -> Factor {
    use Factor::*;
    let x = v[0];
    let negated = |b: &mut Builder, value| b.pure(Pure::Neg, &[value]);
    let root = |b: &mut Builder, value| b.pure(Pure::Sqrt, &[value]);
    match function {
        Maths::Sin => Times(maths(b, Maths::Cos, v)),
        Maths::Cos => {
            let sine = maths(b, Maths::Sin, v);
            Times(negated(b, sine))
        }
        Maths::Tan => Times(one_plus_square(b, result)),
        Maths::Asin | Maths::Acos => {
            let square = one_less_square(b, x);
            let cosine = root(b, square);
            Over(if function == Maths::Acos { negated(b, cosine) } else { cosine })
        }
        Maths::Atan => Over(one_plus_square(b, x)),
        Maths::Atan2 => {
            // The sides are scaled, so that their squares stay in range.
            let lengths = [0, 1].map(|side| b.pure(Pure::Abs, &[v[side]]));
            let longest = b.pure(Pure::Max, &lengths);
            let [rise, run] = [0, 1].map(|side| b.pure(Pure::Div, &[v[side], longest]));
            let square = b.pure(Pure::Mul, &[rise, rise]);
            let square = b.pure(Pure::Fma, &[run, run, square]);
            let side = if position == 0 { run } else { negated(b, rise) };
            let slope = [square, longest].into_iter().fold(side, |slope, by| b.pure(Pure::Div, &[slope, by]));
            zero_where_zero(b, longest, slope)
        }
        Maths::Sinh => Times(maths(b, Maths::Cosh, v)),
        Maths::Cosh => Times(maths(b, Maths::Sinh, v)),
        Maths::Tanh => {
            let cosh = maths(b, Maths::Cosh, v);
            Over(b.pure(Pure::Mul, &[cosh, cosh]))
        }
        Maths::Asinh => Over(maths(b, Maths::Cosh, &[result])),
        Maths::Acosh => Over(maths(b, Maths::Sinh, &[result])),
        Maths::Atanh => Over(one_less_square(b, x)),
        Maths::Exp => Times(result),
        Maths::Exp2 => Times(b.with(Pure::Mul, result, LN_2)),
        Maths::Log => Over(x),
        Maths::Log2 => Over(b.with(Pure::Mul, x, LN_2)),
        Maths::InverseSqrt => {
            let half = b.with(Pure::Mul, result, -0.5);
            Times(b.pure(Pure::Div, &[half, x]))
        }
        Maths::Pow if position == 0 => {
            let lower = b.with(Pure::Sub, v[1], 1.0);
            let power = maths(b, Maths::Pow, &[x, lower]);
            let slope = b.pure(Pure::Mul, &[v[1], power]);
            zero_where_zero(b, v[1], slope)
        }
        Maths::Pow => {
            let logarithm = maths(b, Maths::Log, &[x]);
            let slope = b.pure(Pure::Mul, &[result, logarithm]);
            zero_where_zero(b, x, slope)
        }
        Maths::Ldexp => Exponent(v[1]),
        Maths::FrexpFraction | Maths::FrexpExponent => {
            let exponent = maths(b, Maths::FrexpExponent, v);
            Exponent(negated(b, exponent))
        }
    }
}

impl Subject<'_> {
    /// Those between an instruction's active operands and results. `operands` and `results` are its new ones.
    pub(super) fn partials(
        &self,
        b: &mut Builder,
        instruction: &Instruction,
        operands: &[Value],
        results: &[Value],
    ) -> Vec<Partial> {
        let mut partials = Vec::new();
        let positions = varying_operands(self.function, instruction).into_iter();
        for position in positions.filter(|&position| self.activity.has(instruction.operands[position])) {
            for (number, &result) in
                instruction.results.iter().enumerate().filter(|&(_, &result)| self.activity.has(result))
            {
                let factor = match instruction.op {
                    Op::Pure(op) => of_pure(b, op, operands, results[0], position),
                    Op::Maths(function) => of_maths(b, function, operands, results[0], position),
                    Op::Texture(op) => Factor::Times(samples::slope(b, op, operands, number, position)),
                    _ => Factor::One,
                };
                partials.push(Partial { result, operand: instruction.operands[position], factor });
            }
        }
        partials
    }
}
