//! The numeric built-in functions. Constant transcendentals come from `libm`, and so are the same on every system.

use std::sync::LazyLock;

use naga::common::wgsl::TryToWgsl;
use naga::proc::{Conclusion, OverloadSet, Rule};
use naga::{Expression, MathFunction, Scalar, Span};
use rustc_hash::FxHashMap;

use super::calls::Arguments;
use super::folding::by_component;
use super::{Context, Resolver, Value, not_evaluated};
use crate::front::diagnostic::{Result, refuse};

#[rustfmt::skip]
const FUNCTIONS: &[MathFunction] = {
    use MathFunction::*;
    &[
        Abs, Sign, Min, Max, Clamp, Saturate, Step, SmoothStep, Mix, Fma, Radians, Degrees,
        Floor, Ceil, Round, Trunc, Fract, Modf, Frexp, Ldexp, QuantizeToF16,
        Sqrt, InverseSqrt, Pow, Exp, Exp2, Log, Log2,
        Sin, Cos, Tan, Asin, Acos, Atan, Atan2, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh,
        Dot, Cross, Length, Distance, Normalize, Reflect, Refract, FaceForward, Transpose, Determinant,
        CountOneBits, CountLeadingZeros, CountTrailingZeros, FirstLeadingBit, FirstTrailingBit,
        ReverseBits, ExtractBits, InsertBits, Dot4I8Packed, Dot4U8Packed,
        Pack2x16float, Pack2x16snorm, Pack2x16unorm, Pack4x8snorm, Pack4x8unorm,
        Pack4xI8, Pack4xU8, Pack4xI8Clamp, Pack4xU8Clamp,
        Unpack2x16float, Unpack2x16snorm, Unpack2x16unorm, Unpack4x8snorm, Unpack4x8unorm, Unpack4xI8, Unpack4xU8,
    ]
};

pub(super) fn named(name: &str) -> Option<MathFunction> {
    static BY_NAME: LazyLock<FxHashMap<&str, MathFunction>> = LazyLock::new(|| {
        FUNCTIONS.iter().filter_map(|&function| Some((function.try_to_wgsl()?, function))).collect()
    });
    BY_NAME.get(name).copied()
}

/// Those for which naga's evaluator calls the system's maths library. Most ignore the second operand.
fn transcendental(function: MathFunction) -> Option<fn(f64, f64) -> f64> {
    use MathFunction::*;
    Some(match function {
        Sin => |x, _| libm::sin(x),
        Cos => |x, _| libm::cos(x),
        Tan => |x, _| libm::tan(x),
        Asin => |x, _| libm::asin(x),
        Acos => |x, _| libm::acos(x),
        Atan => |x, _| libm::atan(x),
        Atan2 => libm::atan2,
        Sinh => |x, _| libm::sinh(x),
        Cosh => |x, _| libm::cosh(x),
        Tanh => |x, _| libm::tanh(x),
        Asinh => |x, _| libm::asinh(x),
        Acosh => |x, _| libm::acosh(x),
        Atanh => |x, _| libm::atanh(x),
        Exp => |x, _| libm::exp(x),
        Exp2 => |x, _| libm::exp2(x),
        Log => |x, _| libm::log(x),
        Log2 => |x, _| libm::log2(x),
        Pow => libm::pow,
        _ => return None,
    })
}

impl Resolver<'_> {
    pub(super) fn maths(&mut self, function: MathFunction, arguments: &mut Arguments) -> Result<Value> {
        let written = (0..function.argument_count()).map(|_| arguments.next()).collect::<Result<Vec<_>>>()?;
        let mut operands = written.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        let spans = Vec::from_iter(written.iter().map(|argument| argument.span));
        if matches!(function, MathFunction::Frexp | MathFunction::Modf) {
            operands[0] = match self.scalar_in(operands[0]) {
                Some(scalar) if scalar.is_abstract() => self.cast(operands[0], Scalar::F32)?,
                _ => operands[0],
            };
        }
        if function == MathFunction::Frexp && self.scalar_in(operands[0]) == Some(Scalar::F16) {
            return self.frexp_of_half(operands[0], &spans, arguments);
        }
        let result = self.apply(function, &mut operands, &spans, arguments)?;
        if !self.is_constant(result) && self.type_of(result).is_abstract(&self.module.types) {
            // An abstract number cannot wait for run time.
            for operand in &mut operands {
                *operand = self.concretize(*operand)?;
            }
            return self.apply(function, &mut operands, &spans, arguments);
        }
        match transcendental(function) {
            // The evaluator has checked the operands' domain. Its value is replaced.
            Some(meaning) if self.is_constant(result) => {
                let meaning = by_component(move |v| meaning(v[0], v[v.len() - 1]));
                self.fold(&meaning, &operands, self.type_of(result).clone(), arguments.span)
            }
            _ => Ok(result),
        }
    }

    /// naga would make the exponent as narrow as the float.
    fn frexp_of_half(&mut self, half: Value, spans: &[Span], call: &Arguments) -> Result<Value> {
        let wide = self.cast(half, Scalar::F32)?;
        let base = self.apply(MathFunction::Frexp, &mut [wide], spans, call)?;
        let fraction = self.append(Expression::AccessIndex { base, index: 0 }, call.span)?;
        let exponent = self.append(Expression::AccessIndex { base, index: 1 }, call.span)?;
        let fraction = self.cast(fraction, Scalar::F16)?;
        self.split_result(MathFunction::Frexp, [fraction, exponent], call.span)
    }

    /// Converts `operands` for the best overload, and adds the call.
    fn apply(
        &mut self,
        fun: MathFunction,
        operands: &mut [Value],
        spans: &[Span],
        call: &Arguments,
    ) -> Result<Value> {
        let rule = self.overload(fun, operands, spans, call.name)?;
        for (operand, parameter) in operands.iter_mut().zip(&rule.arguments) {
            if let Some(scalar) = parameter.inner_with(&self.module.types).scalar() {
                *operand = self.cast(*operand, scalar)?;
            }
        }
        if let (MathFunction::ExtractBits | MathFunction::InsertBits, &[bits, .., offset, count]) =
            (fun, &*operands)
            && let (Some(offset), Some(count), Some(scalar)) =
                (self.natural(offset), self.natural(count), self.scalar_in(bits))
        {
            let name = fun.try_to_wgsl().unwrap_or_default();
            let fits = naga::proc::check_bitfield_range(name, offset, count, 8 * u32::from(scalar.width));
            fits.map_err(|error| not_evaluated(&error, call.span))?;
        }
        // What may wait for run time does, and so has the bits that it has on values of run time.
        let is_abstract =
            matches!(&rule.conclusion, Conclusion::Value(ty) if ty.is_abstract(&self.module.types));
        if (is_abstract || self.context != Context::Runtime)
            && operands.iter().all(|&operand| self.is_constant(operand))
            && let Some(folded) = self.fold_to(&rule.conclusion, fun, operands, call.span)?
        {
            return Ok(folded);
        }
        if let Conclusion::Predeclared(result) = rule.conclusion {
            self.module.generate_predeclared_type(result);
        }
        let [arg1, arg2, arg3] = [1, 2, 3].map(|position| operands.get(position).copied());
        self.append(Expression::Math { fun, arg: operands[0], arg1, arg2, arg3 }, call.span)
    }

    fn overload(
        &self,
        function: MathFunction,
        operands: &[Value],
        spans: &[Span],
        name: &str,
    ) -> Result<Rule> {
        let mut candidates = function.overloads();
        for (position, &operand) in operands.iter().enumerate() {
            let remaining = candidates.arg(position, self.type_of(operand), &self.module.types);
            if remaining.is_empty() {
                let allowed = candidates.allowed_args(position, &self.module.to_ctx());
                let allowed = Vec::from_iter(allowed.iter().map(|ty| self.spell(ty))).join(", ");
                let (number, given) = (position + 1, self.spell_type_of(operand));
                let message =
                    format!("argument {number} of `{name}` cannot be {given} here. It may be {allowed}");
                return refuse(spans[position], message);
            }
            candidates = remaining;
        }
        Ok(candidates.most_preferred())
    }
}
