//! Bitcasts, and the built-in functions that count, extract and pack bits.

use naga::MathFunction as F;

use super::Lowerer;
use crate::ir::{Pure, Scalar, Value, Values};

impl Lowerer<'_> {
    /// The same bits as scalars of type `to`, the lowest first.
    pub(super) fn bitcast(&mut self, values: &[Value], to: Scalar) -> Values {
        let from = self.b.ty(values[0]);
        let (from_bits, to_bits) = (8 * from.bytes(), 8 * to.bytes());
        let words: Values =
            values.iter().map(|&value| self.b.pure(Pure::Bitcast(from.unsigned()), &[value])).collect();
        let mut regrouped = Values::new();
        for group in words.chunks((to_bits / from_bits).max(1) as usize) {
            if from_bits <= to_bits {
                let widened: Values = group.iter().map(|&word| self.convert(word, to.unsigned())).collect();
                regrouped.push(self.join_fields(&widened, from_bits));
                continue;
            }
            for shift in (0..from_bits).step_by(to_bits as usize) {
                let shifted = self.with(Pure::Shr, group[0], shift.into());
                regrouped.push(self.convert(shifted, to.unsigned()));
            }
        }
        regrouped.into_iter().map(|word| self.b.pure(Pure::Bitcast(to), &[word])).collect()
    }

    /// Fields of `bits` bits, which have no higher bit set, side by side.
    fn join_fields(&mut self, fields: &[Value], bits: u32) -> Value {
        fields.iter().zip(0..).skip(1).fold(fields[0], |word, (&field, index)| {
            let shifted = self.with(Pure::Shl, field, (index * bits).into());
            self.b.pure(Pure::Or, &[word, shifted])
        })
    }

    /// The fields of `bits` bits in a word, extended as `ty`.
    fn split_fields(&mut self, word: Value, bits: u32, ty: Scalar) -> Values {
        let word = self.b.pure(Pure::Bitcast(ty), &[word]);
        let field = |shift: u32| {
            let at_top = self.with(Pure::Shl, word, (32 - bits - shift).into());
            self.with(Pure::Shr, at_top, (32 - bits).into())
        };
        (0..32).step_by(bits as usize).map(field).collect()
    }

    /// The functions that pack or unpack a word. `None` for any other.
    pub(super) fn pack(&mut self, function: F, v: &[Values]) -> Option<Values> {
        let ty = match function {
            F::Pack4x8snorm | F::Pack2x16snorm | F::Unpack4x8snorm | F::Unpack2x16snorm => Scalar::I32,
            F::Pack4xI8Clamp | F::Unpack4xI8 | F::Dot4I8Packed => Scalar::I32,
            _ => Scalar::U32,
        };
        let bits = match function {
            F::Pack2x16snorm | F::Pack2x16unorm | F::Unpack2x16snorm | F::Unpack2x16unorm => 16,
            _ => 8,
        };
        let largest = f64::from((1 << (bits - u32::from(ty.is_signed()))) - 1);
        let fields = match function {
            F::Pack4x8snorm | F::Pack4x8unorm | F::Pack2x16snorm | F::Pack2x16unorm => {
                self.each(v, |this, v| {
                    let clamped = this.clamp(v[0], if ty.is_signed() { -1.0 } else { 0.0 }, 1.0);
                    let operands =
                        [clamped, this.b.number(Scalar::F32, largest), this.b.number(Scalar::F32, 0.5)];
                    let raised = this.b.pure(Pure::Fma, &operands);
                    let whole = this.b.pure(Pure::Floor, &[raised]);
                    this.convert(whole, ty)
                })
            }
            F::Pack4xI8 | F::Pack4xU8 => v[0].clone(),
            F::Pack4xI8Clamp | F::Pack4xU8Clamp => {
                self.each(v, |this, v| this.clamp(v[0], -largest - 1.0, largest))
            }
            F::Pack2x16float => {
                let halves = self.each(v, |this, v| this.convert(v[0], Scalar::F16));
                return Some(self.bitcast(&halves, Scalar::U32));
            }
            F::Unpack2x16float => {
                let halves = self.bitcast(&v[0], Scalar::F16);
                return Some(self.each(&[halves], |this, v| this.convert(v[0], Scalar::F32)));
            }
            F::Unpack4xI8 | F::Unpack4xU8 => return Some(self.split_fields(v[0][0], bits, ty)),
            F::Unpack4x8snorm | F::Unpack4x8unorm | F::Unpack2x16snorm | F::Unpack2x16unorm => {
                let fields = self.split_fields(v[0][0], bits, ty);
                return Some(self.each(&[fields], |this, v| {
                    let number = this.convert(v[0], Scalar::F32);
                    let ratio = this.with(Pure::Div, number, largest);
                    if ty.is_signed() { this.with(Pure::Max, ratio, -1.0) } else { ratio }
                }));
            }
            F::Dot4I8Packed | F::Dot4U8Packed => {
                let [left, right] = [0, 1].map(|index| self.split_fields(v[index][0], bits, ty));
                return Some(Values::from_slice(&[self.dot(&left, &right)]));
            }
            _ => return None,
        };
        let masked = self.each(&[fields], |this, v| {
            let unsigned = this.b.pure(Pure::Bitcast(Scalar::U32), v);
            this.with(Pure::And, unsigned, f64::from((1 << bits) - 1))
        });
        Some(Values::from_slice(&[self.join_fields(&masked, bits)]))
    }

    /// The functions that count, find, extract or insert the bits of one integer.
    pub(super) fn bit_function(&mut self, function: F, v: &[Value]) -> Value {
        let ty = self.b.ty(v[0]);
        let width = f64::from(8 * ty.bytes());
        match function {
            F::CountOneBits => self.b.pure(Pure::CountOnes, v),
            F::CountLeadingZeros => self.b.pure(Pure::LeadingZeros, v),
            F::ReverseBits => self.b.pure(Pure::ReverseBits, v),
            F::CountTrailingZeros => {
                let reversed = self.b.pure(Pure::ReverseBits, v);
                self.b.pure(Pure::LeadingZeros, &[reversed])
            }
            F::FirstTrailingBit => {
                let (none, zeros) =
                    (self.b.constant(ty, u64::MAX), self.bit_function(F::CountTrailingZeros, v));
                let is_zero = self.with(Pure::Eq, v[0], 0.0);
                self.b.pure(Pure::Select, &[none, zeros, is_zero])
            }
            F::FirstLeadingBit => {
                // A negative number's answer is its highest zero.
                let sign = if ty.is_signed() {
                    self.with(Pure::Shr, v[0], width - 1.0)
                } else {
                    self.b.constant(ty, 0)
                };
                let magnitude = self.b.pure(Pure::Xor, &[v[0], sign]);
                let operands =
                    [self.b.number(ty, width - 1.0), self.b.pure(Pure::LeadingZeros, &[magnitude])];
                self.b.pure(Pure::Sub, &operands)
            }
            _ => self.bit_field(function == F::InsertBits, v),
        }
    }

    /// `extractBits` and `insertBits`.
    fn bit_field(&mut self, inserts: bool, v: &[Value]) -> Value {
        let ty = self.b.ty(v[0]);
        let width = self.b.u32(8 * ty.bytes());
        let offset = self.b.pure(Pure::Min, &[v[v.len() - 2], width]);
        let room = self.b.pure(Pure::Sub, &[width, offset]);
        let count = self.b.pure(Pure::Min, &[v[v.len() - 1], room]);
        let (above, spare) =
            (self.b.pure(Pure::Sub, &[room, count]), self.b.pure(Pure::Sub, &[width, count]));
        let (field, empty) = if inserts {
            let ones = self.b.constant(ty.unsigned(), u64::MAX);
            let low_mask = self.b.pure(Pure::Shr, &[ones, spare]);
            let low_mask = self.b.pure(Pure::Bitcast(ty), &[low_mask]);
            let [mask, moved] = [low_mask, v[1]].map(|value| self.b.pure(Pure::Shl, &[value, offset]));
            let differences = self.b.pure(Pure::Xor, &[v[0], moved]);
            let changes = self.b.pure(Pure::And, &[differences, mask]);
            (self.b.pure(Pure::Xor, &[v[0], changes]), v[0])
        } else {
            let at_top = self.b.pure(Pure::Shl, &[v[0], above]);
            (self.b.pure(Pure::Shr, &[at_top, spare]), self.b.constant(ty, 0))
        };
        let is_empty = self.with(Pure::Eq, count, 0.0);
        self.b.pure(Pure::Select, &[empty, field, is_empty])
    }
}
