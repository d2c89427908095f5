//! Vectors that lie in memory in pieces, and lanes that pick their own bytes or words. These need AVX-512 with VBMI.

use iced_x86::Mnemonic::*;
use trilerp_compiler::ir::Pure;
use trilerp_compiler::vector::{Op, Value};

use super::{Input, Selector};
use crate::x86::machine::{Address, Arg, Kind, Masking, Reach, Reg, Width};

impl Selector<'_> {
    /// A mask of so many lanes from `first` on.
    fn lanes_from(&self, first: u32, count: u32) -> Masking {
        let bits = self.pool.words([((1 << count) - 1) << first]);
        Masking {
            mask: self.compute(Kmovw, Width::Mask, &[Arg::Memory(bits, Reach::Implied)]).id,
            zeroes: false,
        }
    }

    pub(super) fn load_pieces(&self, bytes: u32, addresses: &[Value]) -> Reg {
        let addresses = Vec::from_iter(addresses.iter().map(|&address| self.address(address, 0)));
        let part_bytes = self.vector.bytes() / addresses.len() as u32;
        let piece = |address: Address| Arg::Memory(address, Reach::Bytes(bytes));
        let first =
            |mnemonic, address| self.compute(mnemonic, Width::of_vector(bytes.max(16)), &[piece(address)]);
        match bytes {
            16 | 32 => {
                (1..addresses.len()).fold(first(Vmovups, addresses[0]).at(self.vector), |whole, part| {
                    let position = Arg::Immediate((part as u32 * part_bytes / bytes).into());
                    let insert = if bytes == 16 { Vinserti32x4 } else { Vinserti32x8 };
                    self.compute(insert, self.vector, &[Arg::Use(whole), piece(addresses[part]), position])
                })
            }
            4 | 8 => self.assemble(0, self.vector, &|quarter| {
                let own = &addresses[(quarter * 16 / part_bytes) as usize..];
                let low = first(if bytes == 4 { Vmovd } else { Vmovq }, own[0]);
                if part_bytes == 8 {
                    self.compute(Vmovhps, Width::Xmm, &[Arg::Use(low), piece(own[1])])
                } else {
                    low
                }
            }),
            _ => (0..).zip(addresses).fold(self.zeros(), |whole, (part, address): (u32, _)| {
                let lane_0 =
                    Address { displacement: address.displacement - (part * part_bytes) as i32, ..address };
                let (masking, result) =
                    (self.lanes_from(part * part_bytes / 4, bytes / 4), self.new_register(self.vector));
                let args =
                    [Arg::Modify(result, whole.id), Arg::Memory(lane_0, Reach::Bytes(self.vector.bytes()))];
                self.push(Kind::Pure(Vmovups), &args, Some(masking));
                result
            }),
        }
    }

    pub(super) fn store_pieces(&self, bytes: u32, addresses: &[Value], vector: Value) {
        let whole = self.in_register(self.part(vector, 0));
        let masking = (bytes == 12).then(|| self.lanes_from(0, bytes / 4));
        for (part, &address) in (0..).zip(addresses) {
            let quarter = match part {
                0 => whole.at(Width::Xmm),
                _ => self.compute(Vextracti32x4, Width::Xmm, &[Arg::Use(whole), Arg::Immediate(part)]),
            };
            let (mnemonic, size) = match bytes {
                4 => (Vmovd, 4),
                8 => (Vmovq, 8),
                _ => (Vmovups, 16),
            };
            let target = Arg::Memory(self.address(address, 0), Reach::Bytes(size));
            self.push(Kind::Effect(mnemonic), &[target, Arg::Use(quarter)], masking);
        }
    }

    /// A pick of which only each word's low byte is kept, in one instruction.
    pub(super) fn picked_byte(&self, op: Pure, operands: &[Value]) -> Option<Reg> {
        let (Op::PickBytes, &[indices, source]) = self.local_origin(operands[0])? else { return None };
        let is_alone = self.usage[operands[0].index()].users == 1;
        (is_alone && op == Pure::And && self.function.constant(operands[1]) == Some(0xff)).then(|| {
            let args = [indices, source].map(|value| Arg::Use(self.in_register(self.part(value, 0))));
            let low_bytes = Arg::Memory(self.pool.words([0x1111_1111; 2]), Reach::Implied);
            let masking = Masking { mask: self.compute(Kmovq, Width::Mask, &[low_bytes]).id, zeroes: true };
            let result = self.new_register(self.vector);
            self.push(Kind::Pure(Vpermb), &[Arg::Def(result), args[0], args[1]], Some(masking));
            result
        })
    }

    /// `operands` are the indices, and one or two sources.
    pub(super) fn pick(&self, are_bytes: bool, operands: &[Value]) -> Reg {
        let register = |index: usize| self.in_register(self.part(operands[index], 0));
        let Some(&second) = operands.get(2) else {
            return self.binary(Vpermb, register(0), Input::Register(register(1)));
        };
        let second = Arg::Any(self.in_register(self.part(second, 0)));
        self.modify(
            if are_bytes { Vpermi2b } else { Vpermi2d },
            register(0),
            &[Arg::Use(register(1)), second],
        )
    }
}
