//! Each of the IR's operations, from those that every back end has.

use super::float_range::FloatRange;
use crate::ir::Pure::{self, *};
use crate::ir::Scalar::{self, F16, F32, F64, I32, I64, U32, U64};
use crate::ir::meaning;
use crate::vector::{Access, Builder, Features, Op, Transfer, Type, Value, is_primitive, scratch};

const SIGN: u64 = 1 << 31;

pub(super) struct Arithmetic<'a> {
    pub b: &'a Builder,
    pub features: Features,
}

impl Arithmetic<'_> {
    /// `op` on operands of which the first has the type `ty` in the IR. An `f16` is held in a `u32`.
    pub fn apply(&self, op: Pure, ty: Scalar, operands: &[Value]) -> Value {
        let b = self.b;
        let x = operands[0];
        let y = operands[operands.len().min(2) - 1];
        let is_vector = operands.iter().any(|&value| b.ty(value).is_vector);
        match op {
            Bitcast(F16) => b.with(And, x, 0xffff),
            Bitcast(_) if ty == F16 => x,
            Bitcast(to) => b.bitcast(x, to),
            Convert(F16) => self.round_to_half(x),
            Convert(_) if ty == F16 => self.widen_half(x),
            Convert(to) => self.convert(x, to),
            Shl | Shr => b.pure(op, &[x, b.with(And, y, (8 * ty.bytes() - 1).into())]),
            Or if ty == U64 && is_vector => {
                self.joined(x, y).or_else(|| self.joined(y, x)).unwrap_or_else(|| b.pure(op, operands))
            }
            Select if ty == Scalar::Bool && is_vector => {
                let condition = operands[2];
                b.pure(Or, &[b.pure(And, &[x, condition]), b.pure(And, &[y, self.not(condition)])])
            }
            Select if b.bits(x) == Some(0) && self.is_zero_in(y, operands[2]) => y,
            _ if is_primitive(op, Type { lane: b.ty(x).lane, is_vector }, self.features) => {
                b.pure(op, operands)
            }
            Not => self.not(x),
            Ne => b.pure(Xor, operands),
            Eq => self.not(b.pure(Xor, operands)),
            Neg => b.pure(Sub, &[b.literal(ty, 0), x]),
            Abs if ty.is_float() => b.bitcast(b.with(And, b.bitcast(x, ty.unsigned()), ty.ones() >> 1), ty),
            Abs if ty.is_signed() => self.apply(Max, ty, &[x, self.apply(Neg, ty, operands)]),
            Abs => x,
            Min | Max if ty.is_float() => self.float_extreme(op, x, y),
            Min => b.select(b.pure(Lt, operands), x, y),
            Max => b.select(b.pure(Lt, operands), y, x),
            Div | Rem if ty.bytes() == 8 => self.on_host(op, operands),
            Div | Rem => self.divide(op, x, y),
            CountOnes | LeadingZeros | ReverseBits => {
                b.bitcast(self.bit_function(op, b.bitcast(x, ty.unsigned())), ty)
            }
            _ => unreachable!("{op:?} is for a GPU's fast math"),
        }
    }

    pub fn not(&self, x: Value) -> Value {
        self.b.with(Xor, x, u64::MAX)
    }

    /// Whether `x` comes from a load whose mask leaves out these lanes.
    fn is_zero_in(&self, x: Value, lanes: Value) -> bool {
        let b = self.b;
        let factors = |mask: Value| match b.origin(mask) {
            Some((Op::Pure(And), factors)) => factors,
            _ => [mask][..].into(),
        };
        let negated = |mask: Value| match b.origin(mask)? {
            (Op::Pure(Xor), terms) if b.bits(terms[1]) == Some(1) => Some(terms[0]),
            _ => None,
        };
        match b.origin(x) {
            Some((Op::Pure(Bitcast(_) | Convert(_)), inner)) => self.is_zero_in(inner[0], lanes),
            Some((Op::Load(Transfer { access: Access::Masked, .. }), operands)) => factors(lanes)
                .into_iter()
                .filter_map(negated)
                .any(|factor| factors(operands[1]).contains(&factor)),
            _ => false,
        }
    }

    fn number(&self, like: Value, number: f64) -> Value {
        let lane = self.b.ty(like).lane;
        self.b.literal(lane, lane.encode(number))
    }

    fn is_number(&self, x: Value) -> Value {
        if FloatRange::of(self.b, x).is_some() {
            self.b.literal(Scalar::Bool, 1)
        } else {
            self.b.pure(Eq, &[x, x])
        }
    }

    fn bound(&self, op: Op, x: Value, bound: Value) -> Value {
        self.b.value(op, &[x, bound], self.b.ty(x))
    }

    fn float_extreme(&self, op: Pure, x: Value, y: Value) -> Value {
        let b = self.b;
        let ty = b.ty(x).lane;
        let extreme = if op == Min { Op::Least } else { Op::Most };
        // On a tie or a NaN the second operand wins. That is right if the first is never the zero that should.
        let (losing, winning_zero) = if op == Min { (f64::INFINITY, -0.0) } else { (f64::NEG_INFINITY, 0.0) };
        let [x_range, y_range] = [x, y].map(|value| FloatRange::of(b, value));
        if y_range.is_some_and(|range| !range.may_be(-winning_zero)) {
            return self.bound(extreme, x, y);
        }
        if x_range.is_some_and(|range| !range.may_be(winning_zero)) {
            let number = if y_range.is_some() { y } else { self.bound(extreme, y, self.number(y, losing)) };
            return self.bound(extreme, x, number);
        }
        // A NaN gives way to the other operand. Taken both ways round, they then give each of two zeros.
        let y = b.select(self.is_number(y), y, x);
        let first = self.bound(extreme, x, y);
        let second = self.bound(extreme, y, b.select(self.is_number(x), x, y));
        let both = [first, second].map(|value| b.bitcast(value, ty.unsigned()));
        b.bitcast(b.pure(if op == Min { Or } else { And }, &both), ty)
    }

    fn on_host(&self, op: Pure, operands: &[Value]) -> Value {
        let b = self.b;
        let types = Vec::from_iter(operands.iter().map(|&value| b.ty(value).lane));
        let operation = scratch::HOST_OPERATIONS.iter().take_while(|&&known| known != (op, types[0])).count();
        for (position, &operand) in (0..).zip(operands) {
            b.store(b.splat(operand), b.scratch(), scratch::TEMPORARIES + position * scratch::VECTOR_BYTES);
        }
        b.emit(Op::Evaluate(operation as u8), &[], &[]);
        let bits = b.load(Type::vector(U64), b.scratch(), scratch::TEMPORARIES);
        let result = meaning::result_type(op, &types).unwrap_or(U64);
        b.bitcast(if result.bytes() == 4 { self.word(Op::LowWords, bits) } else { bits }, result)
    }

    /// The low or the high half of a `u64`.
    pub fn word(&self, half: Op, x: Value) -> Value {
        let b = self.b;
        if !b.ty(x).is_vector || b.bits(x).is_some() {
            return b.pure(
                Convert(U32),
                &[b.first_lane(b.with(Shr, x, if half == Op::LowWords { 0 } else { 32 }))],
            );
        }
        match (half, b.origin(x)) {
            (_, Some((Op::JoinWords, words))) => words[usize::from(half == Op::HighWords)],
            (Op::LowWords, Some((Op::Pure(Shr), shift))) if b.bits(shift[1]) == Some(32) => {
                self.word(Op::HighWords, shift[0])
            }
            (Op::LowWords, Some((Op::Pure(Convert(_)), narrow))) => b.bitcast(narrow[0], U32),
            (Op::LowWords, Some((Op::Splat, scalar))) => self.word(half, scalar[0]),
            // Offsets are summed in 64 bits, and often only their low halves are wanted.
            (Op::LowWords, Some((Op::Pure(Add), terms)))
                if terms.iter().all(|&term| self.has_cheap_low_word(term)) =>
            {
                b.pure(Add, &[self.word(half, terms[0]), self.word(half, terms[1])])
            }
            _ => b.value(half, &[x], Type::vector(U32)),
        }
    }

    fn has_cheap_low_word(&self, x: Value) -> bool {
        matches!(self.b.origin(x), Some((Op::Splat | Op::Pure(Convert(_)), _)))
    }

    /// A `u64` from two `u32`.
    pub fn join(&self, low: Value, high: Value) -> Value {
        let b = self.b;
        match (b.origin(low), b.origin(high)) {
            (Some((Op::LowWords, whole)), Some((Op::HighWords, same))) if whole == same => whole[0],
            _ if b.ty(low).is_vector || b.ty(high).is_vector => {
                b.value(Op::JoinWords, &[b.splat(low), b.splat(high)], Type::vector(U64))
            }
            _ => b.pure(Or, &[b.pure(Convert(U64), &[low]), b.with(Shl, b.pure(Convert(U64), &[high]), 32)]),
        }
    }

    /// `low | high`, if those are one word widened, and another widened and shifted above it.
    fn joined(&self, low: Value, high: Value) -> Option<Value> {
        let b = self.b;
        let narrow = |wide| match b.origin(wide)? {
            (Op::Pure(Convert(U64)), word) if b.ty(word[0]).lane == U32 => Some(word[0]),
            _ => None,
        };
        match b.origin(high)? {
            (Op::Pure(Shl), shift) if b.bits(shift[1]) == Some(32) => {
                Some(self.join(narrow(low)?, narrow(shift[0])?))
            }
            _ => None,
        }
    }

    fn convert(&self, x: Value, to: Scalar) -> Value {
        let b = self.b;
        let from = b.ty(x).lane;
        if from.is_integer() == to.is_integer() && from.bytes() == to.bytes() {
            return b.bitcast(x, to);
        }
        let is_vector = b.ty(x).is_vector || to.is_float();
        match (from, to) {
            _ if b.bits(x).is_some()
                || is_primitive(Convert(to), Type { lane: from, is_vector }, self.features) =>
            {
                b.pure(Convert(to), &[x])
            }
            (I64 | U64, I32 | U32) => b.bitcast(self.word(Op::LowWords, b.bitcast(x, U64)), to),
            (U32, F64) => b.pure(
                Add,
                &[
                    self.convert(b.bitcast(b.with(Xor, x, SIGN), I32), F64),
                    b.literal(F64, F64.encode(SIGN as f64)),
                ],
            ),
            // Each half and the product are exact, so only the sum is rounded.
            (U32, _) => {
                let [high, low] = [b.with(Shr, x, 16), b.with(And, x, 0xffff)]
                    .map(|half| self.convert(b.bitcast(half, I32), F32));
                b.pure(Add, &[b.pure(Mul, &[high, self.number(high, 65536.0)]), low])
            }
            (I64 | U64, _) => self.on_host(Convert(to), &[x]),
            _ => self.saturate(x, to),
        }
    }

    /// A float as an integer. A NaN gives 0.
    fn saturate(&self, x: Value, to: Scalar) -> Value {
        let b = self.b;
        let from = b.ty(x).lane;
        let clamp = |value, op, infinity: f64| {
            let integer = b.pure(Convert(to), &[self.number(x, infinity)]);
            let limit = b.pure(Convert(from), &[integer]);
            let is_within =
                FloatRange::of(b, value).zip(FloatRange::of(b, limit)).is_some_and(|(range, limit)| {
                    if op == Op::Most { range.least >= limit.least } else { range.most <= limit.most }
                });
            if is_within { value } else { self.bound(op, value, limit) }
        };
        let clamped = clamp(clamp(x, Op::Most, f64::NEG_INFINITY), Op::Least, f64::INFINITY);
        let whole = self.truncate(clamped, to);
        if to.is_signed() { b.select(self.is_number(x), whole, b.literal(to, 0)) } else { whole }
    }

    /// A float that is in the range of `to`, rounded toward zero.
    fn truncate(&self, x: Value, to: Scalar) -> Value {
        let b = self.b;
        let x = if to.bytes() == 8 { self.convert(x, F64) } else { x };
        match to {
            _ if to == I32 || self.features.converts_all_integers => {
                b.value(Op::Truncate(to), &[x], Type::vector(to))
            }
            U32 => {
                let half_range = self.number(x, SIGN as f64);
                let is_small = b.pure(Lt, &[x, half_range]);
                let reduced = b.select(is_small, x, b.pure(Sub, &[x, half_range]));
                let top_bit = b.select(is_small, b.u32(0), b.u32(SIGN as u32));
                b.pure(Or, &[b.bitcast(self.truncate(reduced, I32), U32), top_bit])
            }
            _ => self.on_host(Convert(to), &[x]),
        }
    }

    /// Of 32 bits. Dividing by 1 in place of 0 gives WGSL's answers.
    fn divide(&self, op: Pure, x: Value, y: Value) -> Value {
        let b = self.b;
        let ty = b.ty(x).lane;
        let y = b.select(b.with(Eq, y, 0), b.literal(ty, 1), y);
        let [dividend, divisor] =
            [x, y].map(|value| self.convert(b.bitcast(self.apply(Abs, ty, &[value]), U32), F64));
        // With a half added, the exact quotient is further from any integer than two roundings can move it. The
        // reciprocal of a constant folds, and that of a value which a loop does not change leaves the loop.
        let reciprocal = b.pure(Div, &[self.number(divisor, 1.0), divisor]);
        let centred = b.pure(Add, &[dividend, self.number(dividend, 0.5)]);
        let mut quotient = b.bitcast(self.truncate(b.pure(Mul, &[centred, reciprocal]), U32), ty);
        if ty.is_signed() {
            let sign = b.with(Shr, b.pure(Xor, &[x, y]), 31);
            quotient = b.pure(Sub, &[b.pure(Xor, &[quotient, sign]), sign]);
        }
        if op == Div { quotient } else { b.pure(Sub, &[x, b.pure(Mul, &[quotient, y])]) }
    }

    /// Of an unsigned integer.
    fn bit_function(&self, op: Pure, x: Value) -> Value {
        let b = self.b;
        let width = 8 * b.ty(x).lane.bytes();
        let distances = (0..width.ilog2()).map(|power| 1_u64 << power);
        // The lower of each pair of neighbouring fields that are so wide.
        let lower_fields = |distance: u64| u64::MAX / ((1 << distance) + 1);
        let fields = |x, distance| {
            let mask = lower_fields(distance);
            (b.with(And, x, mask), b.with(And, b.with(Shr, x, distance), mask))
        };
        match op {
            CountOnes => {
                distances.fold(x, |counts, distance| b.pure(Add, &<[_; 2]>::from(fields(counts, distance))))
            }
            ReverseBits => distances.fold(x, |bits, distance| {
                let (lower, upper) = fields(bits, distance);
                b.pure(Or, &[b.with(Shl, lower, distance), upper])
            }),
            _ => {
                let smeared =
                    distances.fold(x, |bits, distance| b.pure(Or, &[bits, b.with(Shr, bits, distance)]));
                self.bit_function(CountOnes, self.not(smeared))
            }
        }
    }

    fn widen_half(&self, half: Value) -> Value {
        let b = self.b;
        let size = b.with(And, half, 0x7fff);
        let bias = b.select(b.with(Lt, size, 0x7c00), b.u32(0x3800_0000), b.u32(0x7000_0000));
        let normal = b.pure(Add, &[b.with(Shl, size, 13), bias]);
        let count = self.convert(b.bitcast(size, I32), F32);
        let denormal = b.bitcast(b.pure(Mul, &[count, self.number(count, 1.0 / f64::from(1 << 24))]), U32);
        let sign = b.with(Shl, b.with(And, half, 0x8000), 16);
        b.bitcast(b.pure(Or, &[b.select(b.with(Lt, size, 0x400), denormal, normal), sign]), F32)
    }

    fn round_to_half(&self, x: Value) -> Value {
        let b = self.b;
        let magnitude = self.apply(Abs, F32, &[x]);
        let size = b.bitcast(magnitude, U32);
        // Adding just under half a step, and the last bit that is kept, rounds ties to even.
        let last_bit = b.with(And, b.with(Shr, size, 13), 1);
        let rounded = b.pure(Add, &[b.with(Sub, size, 0x3800_0000 - 0xfff), last_bit]);
        let normal = b.with(Min, b.with(Shr, rounded, 13), 0x7c00);
        // Beside 0.5, an f32's last bit is worth as much as a denormal f16's.
        let denormal =
            b.with(Sub, b.bitcast(b.pure(Add, &[magnitude, self.number(x, 0.5)]), U32), 0x3f00_0000);
        let finite = b.select(b.with(Lt, size, 0x3880_0000), denormal, normal);
        let sign = b.with(And, b.with(Shr, b.bitcast(x, U32), 16), 0x8000);
        b.pure(Or, &[b.select(b.pure(Eq, &[x, x]), finite, b.u32(0x7e00)), sign])
    }
}
