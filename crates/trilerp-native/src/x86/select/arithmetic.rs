//! Arithmetic on vectors, one register at a time.

use iced_x86::Mnemonic::{self, *};
use trilerp_compiler::ir::{Pure, Scalar};
use trilerp_compiler::vector::{Op, Value};

use super::{Input, Selector};
use crate::x86::machine::{Arg, Reg};

/// The forms of a fused multiply-add: 132, 213 and 231, for `f32` and then `f64`.
type FusedForms = [[Mnemonic; 3]; 2];

/// By whether the product is negated, and then whether the addend is.
const FUSED: [[FusedForms; 2]; 2] = [
    [
        [[Vfmadd132ps, Vfmadd213ps, Vfmadd231ps], [Vfmadd132pd, Vfmadd213pd, Vfmadd231pd]],
        [[Vfmsub132ps, Vfmsub213ps, Vfmsub231ps], [Vfmsub132pd, Vfmsub213pd, Vfmsub231pd]],
    ],
    [
        [[Vfnmadd132ps, Vfnmadd213ps, Vfnmadd231ps], [Vfnmadd132pd, Vfnmadd213pd, Vfnmadd231pd]],
        [[Vfnmsub132ps, Vfnmsub213ps, Vfnmsub231ps], [Vfnmsub132pd, Vfnmsub213pd, Vfnmsub231pd]],
    ],
];

/// Added to a rounding instruction's mode, it keeps the inexact flag quiet.
const QUIETLY: i64 = 8;

impl Selector<'_> {
    /// A bitwise operation on lanes of so many bytes.
    pub(super) fn bitwise(&self, op: Pure, bytes: u32) -> Mnemonic {
        let [whole, words, pairs] = match op {
            Pure::And => [Vpand, Vpandd, Vpandq],
            Pure::Or => [Vpor, Vpord, Vporq],
            _ => [Vpxor, Vpxord, Vpxorq],
        };
        self.either(whole, if bytes == 4 { words } else { pairs })
    }

    pub(super) fn arithmetic(&self, op: Op, operands: &[Value], part: usize) -> Reg {
        let lane = self.ty(operands[0]).lane;
        let sized = |narrow, wide| if lane.bytes() == 4 { narrow } else { wide };
        let a = self.part(operands[0], part);
        let binary = |mnemonic| self.binary(mnemonic, a, self.part(operands[1], part));
        let commutative = |mnemonic| match a {
            Input::Register(_) => binary(mnemonic),
            _ => self.binary(mnemonic, self.part(operands[1], part), a),
        };
        let round = |mode| {
            self.with_immediate(
                self.either(sized(Vroundps, Vroundpd), sized(Vrndscaleps, Vrndscalepd)),
                a,
                mode + QUIETLY,
            )
        };
        let op = match op {
            Op::Pure(op) => op,
            Op::Least => return binary(sized(Vminps, Vminpd)),
            _ => return binary(sized(Vmaxps, Vmaxpd)),
        };
        match (op, lane.is_float()) {
            (Pure::Add, true) => commutative(sized(Vaddps, Vaddpd)),
            (Pure::Sub, true) => binary(sized(Vsubps, Vsubpd)),
            (Pure::Mul, true) => commutative(sized(Vmulps, Vmulpd)),
            (Pure::Div, _) => binary(sized(Vdivps, Vdivpd)),
            (Pure::Neg, _) => {
                self.binary(sized(Vxorps, Vxorpd), a, Input::Constant(lane.encode(-0.0), lane.bytes()))
            }
            (Pure::Sqrt, _) => self.compute(sized(Vsqrtps, Vsqrtpd), self.vector, &[self.operand(a)]),
            (Pure::Fma, _) => self.fused_multiply_add(operands, part),
            (Pure::Round, _) => round(0),
            (Pure::Floor, _) => round(1),
            (Pure::Ceil, _) => round(2),
            (Pure::Trunc, _) => round(3),
            (Pure::Add, _) => commutative(sized(Vpaddd, Vpaddq)),
            (Pure::Sub, _) => binary(sized(Vpsubd, Vpsubq)),
            (Pure::Mul, _) if lane.bytes() == 4 => commutative(Vpmulld),
            (Pure::Mul, _) => self.wide_product(operands, part),
            (Pure::Min, _) => commutative(if lane.is_signed() { Vpminsd } else { Vpminud }),
            (Pure::Max, _) => commutative(if lane.is_signed() { Vpmaxsd } else { Vpmaxud }),
            (Pure::And | Pure::Or | Pure::Xor, _) => {
                let byte = self.inner_byte(op, operands).or_else(|| self.picked_byte(op, operands));
                byte.unwrap_or_else(|| commutative(self.bitwise(op, lane.bytes())))
            }
            (Pure::Shl | Pure::Shr, _) => self.shift(op, lane, a, operands[1], part),
            _ => unreachable!("{op:?} is not primitive"),
        }
    }

    /// `word >> 8 & 255` or the like, in one instruction.
    fn inner_byte(&self, op: Pure, operands: &[Value]) -> Option<Reg> {
        const ZERO_BYTES: u32 = 0x8080_8000;
        let (Op::Pure(Pure::Shr), &[words, count]) = self.local_origin(operands[0])? else { return None };
        let count = self.function.constant(count)? as u32;
        let is_byte =
            op == Pure::And && self.function.constant(operands[1]) == Some(0xff) && count.is_multiple_of(8);
        (is_byte && self.ty(words).lane == Scalar::U32).then(|| {
            let picks = (0..self.unit.lanes).map(|lane| ZERO_BYTES | (lane % 4 * 4 + count / 8));
            self.binary(Vpshufb, self.part(words, 0), Input::Vector(self.pool.words(picks)))
        })
    }

    fn fused_multiply_add(&self, operands: &[Value], part: usize) -> Reg {
        let without_sign = |value| match self.local_origin(value) {
            Some((Op::Pure(Pure::Neg), &[positive])) => (positive, true),
            _ => (value, false),
        };
        let [(a, negates_a), (b, negates_b), (c, negates_c)] =
            [0, 1, 2].map(|index| without_sign(operands[index]));
        let [form_132, form_213, form_231] = FUSED[usize::from(negates_a != negates_b)]
            [usize::from(negates_c)][usize::from(self.ty(a).lane == Scalar::F64)];
        let is_in_memory = |value| !matches!(self.part(value, part), Input::Register(_));
        let (a, b) = if is_in_memory(a) || self.dies_here(b) { (b, a) } else { (a, b) };
        // The first operand is overwritten, and only the last may be in memory.
        let (form, order) = match (self.dies_here(a), is_in_memory(c)) {
            _ if self.dies_here(c) => (form_231, [c, a, b]),
            (true, true) => (form_213, [a, b, c]),
            (true, false) => (form_132, [a, c, b]),
            (false, false) if is_in_memory(b) => (form_213, [b, a, c]),
            (false, _) => (form_231, [c, a, b]),
        };
        let [first, second, third] = order.map(|value| self.part(value, part));
        self.modify(form, self.in_register(first), &[Arg::Use(self.in_register(second)), self.operand(third)])
    }

    /// Whether a vector of 64-bit integers holds numbers of this 32-bit type.
    fn is_widened(&self, value: Value, from: Scalar) -> bool {
        match (self.function.constant(value), self.origin(value)) {
            (Some(bits), _) => bits >> 31 == 0,
            (_, Some((Op::Pure(Pure::Convert(_)), &[narrow]))) => self.ty(narrow).lane == from,
            (_, Some((Op::Splat | Op::Pure(Pure::Bitcast(_)), &[same]))) => self.is_widened(same, from),
            _ => false,
        }
    }

    /// Products of 32 bits by 32 are quicker than AVX-512's of 64, and AVX2 has no others.
    fn wide_product(&self, operands: &[Value], part: usize) -> Reg {
        let [a, b] = [0, 1].map(|index| self.part(operands[index], part));
        if operands.iter().all(|&value| self.is_widened(value, Scalar::I32)) {
            return self.binary(Vpmuldq, a, b);
        }
        let has_high_word = [0, 1].map(|index| !self.is_widened(operands[index], Scalar::U32));
        if self.has_avx512 && has_high_word.contains(&true) {
            return self.binary(Vpmullq, a, b);
        }
        let high_products =
            [(a, b), (b, a)].into_iter().zip(has_high_word).filter(|&(_, is_needed)| is_needed);
        high_products.fold(self.binary(Vpmuludq, a, b), |sum, ((wide, other), _)| {
            let product = self.binary(Vpmuludq, self.with_immediate(Vpsrlq, wide, 32), other);
            self.binary(Vpaddq, sum, self.with_immediate(Vpsllq, product, 32))
        })
    }

    fn shift(&self, op: Pure, lane: Scalar, a: Input, count: Value, part: usize) -> Reg {
        let by = |a: Input, by_immediate, by_lane| match self.function.constant(count) {
            Some(count) => self.with_immediate(by_immediate, a, count as i64),
            None if lane.bytes() == 4 => self.binary(by_lane, a, self.part(count, 0)),
            None => self.binary(by_lane, a, self.widen(Vpmovzxdq, self.part(count, 0), part)),
        };
        match (op, lane) {
            (Pure::Shl, Scalar::I32 | Scalar::U32) => by(a, Vpslld, Vpsllvd),
            (Pure::Shl, _) => by(a, Vpsllq, Vpsllvq),
            (_, Scalar::U32) => by(a, Vpsrld, Vpsrlvd),
            (_, Scalar::I32) => by(a, Vpsrad, Vpsravd),
            (_, Scalar::U64) => by(a, Vpsrlq, Vpsrlvq),
            _ if self.has_avx512 => by(a, Vpsraq, Vpsravq),
            // AVX2 has no such shift. Flipping the shifted sign and subtracting it spreads it upward.
            _ => {
                let sign = by(Input::Constant(1 << 63, 8), Vpsrlq, Vpsrlvq);
                self.binary(Vpsubq, self.binary(Vpxor, by(a, Vpsrlq, Vpsrlvq), sign), sign)
            }
        }
    }
}
