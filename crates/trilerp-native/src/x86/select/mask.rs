//! Masks: a bit for each lane with AVX-512, and a word of ones or zeros with AVX2.

use iced_x86::Mnemonic::*;
use trilerp_compiler::ir::{Pure, Scalar};
use trilerp_compiler::vector::{Op, Value};

use super::{Input, Parts, Selector};
use crate::x86::machine::{Arg, Masking, Reg, Width};

const ONES: Input = Input::Constant(u32::MAX as u64, 4);

fn is_comparison(op: Pure) -> bool {
    matches!(op, Pure::Eq | Pure::Ne | Pure::Lt | Pure::Le)
}

impl Selector<'_> {
    pub(super) fn mask(&self, value: Value) -> Reg {
        match self.part(value, 0) {
            Input::Constant(bits, _) if self.has_avx512 => {
                self.compute(if bits == 0 { Kxorw } else { Kxnorw }, Width::Mask, &[Arg::Again, Arg::Again])
            }
            input => self.in_register(input),
        }
    }

    /// The mask for a part of a vector whose lanes have so many bytes.
    pub(super) fn mask_for(&self, value: Value, bytes: u32, part: usize) -> Reg {
        if bytes < 8 {
            return self.mask(value);
        }
        let known = self.mask_halves.borrow().get(&value).copied();
        let halves = known.unwrap_or_else(|| match self.mask(value) {
            mask if self.has_avx512 => {
                [mask, self.compute(Kshiftrw, Width::Mask, &[Arg::Use(mask), Arg::Immediate(8)])]
            }
            mask => [0, 1].map(|part| self.widen(Vpmovsxdq, mask.into(), part)),
        });
        self.mask_halves.borrow_mut().insert(value, halves);
        halves[part]
    }

    pub(super) fn mask_bits(&self, mask: Value) -> Reg {
        self.compute(self.either(Vmovmskps, Kmovw), Width::Dword, &[Arg::Use(self.mask(mask))])
    }

    /// The mask whose opposite this is.
    fn opposite(&self, mask: Value) -> Option<Value> {
        match self.local_origin(mask)? {
            (Op::Pure(Pure::Xor), &[opposite, ones]) if self.function.constant(ones) == Some(1) => {
                Some(opposite)
            }
            _ => None,
        }
    }

    pub(super) fn mask_operation(&self, op: Pure, operands: &[Value], result: Value) -> Reg {
        let (a, b) = (operands[0], operands[1]);
        let logic = |avx2, avx512, a, b| match self.has_avx512 {
            true => self.compute(avx512, Width::Mask, &[Arg::Use(self.mask(a)), Arg::Use(self.mask(b))]),
            false => self.binary(avx2, self.part(a, 0), self.part(b, 0)),
        };
        match op {
            Pure::And => {
                let and_not = |a, b| Some(logic(Vpandn, Kandnw, self.opposite(b)?, a));
                let fused = |a, b| and_not(a, b).or_else(|| self.compare_where(a, b));
                fused(a, b).or_else(|| fused(b, a)).unwrap_or_else(|| logic(Vpand, Kandw, a, b))
            }
            Pure::Or => logic(Vpor, Korw, a, b),
            Pure::Xor if self.has_avx512 && self.function.constant(b) == Some(1) => {
                self.compute(Knotw, Width::Mask, &[Arg::Use(self.mask(a))])
            }
            Pure::Xor => logic(Vpxor, Kxorw, a, b),
            _ if self.ty(a).lane.bytes() == 4 => self.compare_part(op, operands, 0, None),
            _ => {
                let [low, high] = [0, 1].map(|part| self.compare_part(op, operands, part, None));
                self.mask_halves.borrow_mut().insert(result, [low, high]);
                match self.has_avx512 {
                    true => self.compute(Kunpckbw, Width::Mask, &[Arg::Use(high), Arg::Use(low)]),
                    false => self.alternate_words(low.into(), high.into(), false),
                }
            }
        }
    }

    /// `mask & comparison` in one instruction, if nothing else needs that comparison.
    fn compare_where(&self, mask: Value, comparison: Value) -> Option<Reg> {
        let (Op::Pure(op), operands) = self.local_origin(comparison)? else { return None };
        let can_fuse = self.has_avx512
            && is_comparison(op)
            && self.usage[comparison.index()].users == 1
            && self.ty(operands[0]).lane.bytes() == 4;
        can_fuse.then(|| {
            self.compare_part(op, operands, 0, Some(Masking { mask: self.mask(mask).id, zeroes: false }))
        })
    }

    fn compare_part(&self, op: Pure, operands: &[Value], part: usize, masking: Option<Masking>) -> Reg {
        let lane = self.ty(operands[0]).lane;
        let [a, b] = [0, 1].map(|index| self.part(operands[index], part));
        if lane.is_integer() && !self.has_avx512 {
            return self.compare_integers(op, lane, a, b);
        }
        if matches!(op, Pure::Eq | Pure::Ne)
            && matches!(b, Input::Constant(0, 4))
            && let Some((Op::Pure(Pure::And), &[bits, tested])) = self.local_origin(operands[0])
        {
            let args = [Arg::Use(self.in_register(self.part(bits, 0))), self.operand(self.part(tested, 0))];
            return self.compute_masked(
                if op == Pure::Eq { Vptestnmd } else { Vptestmd },
                Width::Mask,
                &args,
                masking,
            );
        }
        let mnemonic = match lane {
            Scalar::F32 => Vcmpps,
            Scalar::F64 => Vcmppd,
            Scalar::I32 => Vpcmpd,
            Scalar::U32 => Vpcmpud,
            Scalar::I64 => Vpcmpq,
            _ => Vpcmpuq,
        };
        // The predicate, and the one for swapped operands. Of floats, only `Ne` holds for a NaN.
        let [predicate, swapped] = match (op, lane.is_float()) {
            (Pure::Eq, _) => [0, 0],
            (Pure::Ne, _) => [4, 4],
            (Pure::Lt, true) => [0x11, 0x1e],
            (Pure::Lt, false) => [1, 6],
            (_, true) => [0x12, 0x1d],
            (_, false) => [2, 5],
        };
        let (a, b, predicate) =
            if matches!(a, Input::Register(_)) { (a, b, predicate) } else { (b, a, swapped) };
        let args = [Arg::Use(self.in_register(a)), self.operand(b), Arg::Immediate(predicate)];
        self.compute_masked(mnemonic, self.either(self.vector, Width::Mask), &args, masking)
    }

    /// AVX2 has only `==` and a signed `>`.
    fn compare_integers(&self, op: Pure, lane: Scalar, a: Input, b: Input) -> Reg {
        let (equal, greater) = if lane.bytes() == 4 { (Vpcmpeqd, Vpcmpgtd) } else { (Vpcmpeqq, Vpcmpgtq) };
        let sign = 1 << (8 * lane.bytes() - 1);
        let signed = |input| match input {
            _ if lane.is_signed() => input,
            Input::Constant(bits, bytes) => Input::Constant(bits ^ sign, bytes),
            _ => self.binary(Vpxor, input, Input::Constant(sign, lane.bytes())).into(),
        };
        match op {
            Pure::Eq => self.binary(equal, a, b),
            Pure::Ne => self.binary(Vpxor, self.binary(equal, a, b), ONES),
            Pure::Lt => self.binary(greater, signed(b), signed(a)),
            _ if lane == Scalar::U32 => self.binary(equal, self.binary(Vpminud, a, b), a),
            _ => self.binary(Vpxor, self.binary(greater, signed(a), signed(b)), ONES),
        }
    }

    /// `input` in the lanes of the mask, and zeros in the others.
    pub(super) fn keep(&self, input: Input, mask: Value, bytes: u32, part: usize) -> Reg {
        if self.function.constant(mask) == Some(1) {
            return self.in_register(input);
        }
        let mask = self.mask_for(mask, bytes, part);
        if !self.has_avx512 {
            return self.binary(Vpand, mask, input);
        }
        let masking = Some(Masking { mask: mask.id, zeroes: true });
        self.compute_masked(
            if bytes == 8 { Vmovapd } else { Vmovaps },
            self.vector,
            &[Arg::Any(self.in_register(input))],
            masking,
        )
    }

    pub(super) fn blend(&self, operands: &[Value]) -> Parts {
        let (if_true, if_false, mask) = match self.opposite(operands[2]) {
            Some(opposite) => (operands[1], operands[0], opposite),
            None => (operands[0], operands[1], operands[2]),
        };
        let bytes = self.ty(if_true).lane.bytes();
        let sized = |narrow, wide| if bytes == 4 { narrow } else { wide };
        self.each_part(if_true, |part| match [if_true, if_false].map(|value| self.part(value, part)) {
            [chosen, Input::Constant(0, _)] => self.keep(chosen, mask, bytes, part),
            [Input::Constant(0, _), other] if !self.has_avx512 => {
                self.binary(Vpandn, self.mask_for(mask, bytes, part), other)
            }
            [chosen, other] => {
                let (other, chosen) = (Arg::Use(self.in_register(other)), self.operand(chosen));
                let mask = self.mask_for(mask, bytes, part);
                let masking = Some(Masking { mask: mask.id, zeroes: false });
                match self.has_avx512 {
                    true => self.compute_masked(
                        sized(Vblendmps, Vblendmpd),
                        self.vector,
                        &[other, chosen],
                        masking,
                    ),
                    false => self.compute(
                        sized(Vblendvps, Vblendvpd),
                        self.vector,
                        &[other, chosen, Arg::Use(mask)],
                    ),
                }
            }
        })
    }
}
