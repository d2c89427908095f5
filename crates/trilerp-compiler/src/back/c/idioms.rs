//! Short chains of instructions that a device's compiler does better with in another form.

use rustc_hash::FxHashMap;

use crate::ir::{Function, Op, Pure, Scalar, Value};

/// The unsigned integers that are an operation on another value and a constant of 32 bits.
pub(super) struct Idioms(FxHashMap<Value, (Pure, Value, u32)>);

impl Idioms {
    pub fn of(function: &Function) -> Self {
        let mut found = FxHashMap::default();
        function.body.for_each_instruction(|instruction| {
            if let (Op::Pure(op), &[left, right]) = (instruction.op, &instruction.operands[..])
                && let ty @ (Scalar::U32 | Scalar::U64) = function.ty(instruction.results[0])
                && (ty == Scalar::U32 || op == Pure::Add)
            {
                let with =
                    |value, constant| Some((op, value, u32::try_from(function.constant(constant)?).ok()?));
                let commutes = matches!(op, Pure::Add | Pure::And | Pure::Xor);
                let parts = with(left, right).or_else(|| with(right, left).filter(|_| commutes));
                found.extend(parts.map(|parts| (instruction.results[0], parts)));
            }
        });
        Self(found)
    }

    fn operands(&self, value: Value, op: Pure) -> Option<(Value, u32)> {
        self.0.get(&value).filter(|parts| parts.0 == op).map(|&(_, operand, constant)| (operand, constant))
    }

    /// An index as another plus a small constant, which may be 0.
    pub fn sum(&self, index: Value) -> (Value, i16) {
        let parts = self.operands(index, Pure::Add);
        parts.and_then(|(base, term)| Some((base, i16::try_from(term as i32).ok()?))).unwrap_or((index, 0))
    }

    /// An address as another plus a constant, which may be 0.
    pub fn displaced(&self, address: Value) -> (Value, u32) {
        self.operands(address, Pure::Add).unwrap_or((address, 0))
    }

    /// A byte or a half of a word under a constant's other bytes: that word, the constant, and the selector of `prmt`.
    pub fn permutation(&self, value: Value) -> Option<(Value, u32, u32)> {
        let (field, constant) = self.operands(value, Pure::Xor)?;
        let (shifted, mask) = self.operands(field, Pure::And).unwrap_or((field, u32::MAX));
        let (word, shift) = self.operands(shifted, Pure::Shr).unwrap_or((shifted, 0));
        let mask = mask & u32::MAX.checked_shr(shift)?;
        let selector = match mask {
            _ if shift % 8 != 0 || constant & mask != 0 => return None,
            0xff => 0x7650 + shift / 8,
            0xffff => 0x7610 + 0x11 * (shift / 8),
            _ => return None,
        };
        Some((word, constant, selector))
    }
}
