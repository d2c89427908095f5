//! Atomic updates, which go lane by lane.

use std::iter::once;

use super::access::{Accessor, Elements, Spread, Walk};
use crate::ir::Atomic;
use crate::ir::Pure::{self, Add, Convert, Eq, Mul, Ne};
use crate::ir::Scalar;
use crate::vector::{Op, Type, Value, Values};

impl Accessor<'_> {
    /// Updates each active lane's number of type `ty`, in the lanes' order. Gives the old bits if they are `is_used`.
    pub fn atomic(
        &self,
        elements: Elements,
        atomic: Atomic,
        ty: Scalar,
        operands: &[Value],
        is_used: bool,
    ) -> Values {
        let b = self.b;
        let bits = Type::scalar(elements.lane());
        let is_shared = !elements.is_own && self.arithmetic.features.shares_memory;
        let walk = if is_shared || matches!(elements.spread, Spread::Uniform) {
            Walk::Loop
        } else {
            Walk::UnrolledIfFull
        };
        if let Spread::Gathered { index, scale } = elements.spread
            && elements.streams
        {
            let first = b.pure(Convert(Scalar::U64), &[b.first_lane(index)]);
            self.look_ahead(&elements, b.pure(Add, &[elements.base, b.with(Mul, first, scale.into())]));
        }
        self.each_lane(elements, operands, &[bits.lane][..usize::from(is_used)], walk, |element, operands| {
            let address = b.with(Add, element, elements.offset.into());
            let replacement = |old: Value| match atomic {
                Atomic::Update(op) => self.update(op, ty, old, operands[0]),
                Atomic::CompareExchange => b.select(b.pure(Eq, &[old, operands[0]]), operands[1], old),
                _ => operands[0],
            };
            let exchange = |expected, new| b.emit(Op::CompareExchange, &[address, expected, new], &[bits]);
            match atomic {
                _ if !is_shared => {
                    let old = b.load(bits, address, 0);
                    b.store(replacement(old), address, 0);
                    once(old).collect()
                }
                Atomic::Update(Add) if ty.is_integer() => {
                    b.emit(Op::AtomicAdd, &[address, operands[0]], &[bits])
                }
                Atomic::CompareExchange => exchange(operands[0], operands[1]),
                _ => {
                    let (header, expected) = b.open_loop(&[b.load(bits, address, 0)]);
                    let found = exchange(expected[0], replacement(expected[0]));
                    b.repeat_if(b.pure(Ne, &[found[0], expected[0]]), header, &found);
                    found
                }
            }
        })
    }

    /// `op` on the bits of two scalars of type `ty`.
    fn update(&self, op: Pure, ty: Scalar, old: Value, operand: Value) -> Value {
        let b = self.b;
        let result = self.arithmetic.apply(op, ty, &[b.bitcast(old, ty), b.bitcast(operand, ty)]);
        b.first_lane(b.bitcast(result, ty.unsigned()))
    }
}
