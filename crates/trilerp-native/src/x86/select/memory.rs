//! Addresses, loads, stores and atomics.

use iced_x86::Mnemonic::*;
use trilerp_compiler::ir::Pure;
use trilerp_compiler::vector::{Access, Op, Transfer, Type, Value};

use super::{Input, Parts, Selector, one, part_count};
use crate::x86::machine::{Address, Arg, Base, Kind, Masking, Reach, Reg, Width};

/// Leaves room to add the offsets of a vector's parts.
const MAX_DISPLACEMENT: u64 = 1 << 30;

impl Selector<'_> {
    /// A value without the small constants that were added to it, and their sum with `offset`.
    fn without_constants(&self, mut value: Value, mut offset: u64) -> (Value, u64) {
        while let Some((Op::Pure(Pure::Add), &[inner, added])) = self.origin(value)
            && let Some(added) = self.function.constant(added)
            && added.saturating_add(offset) < MAX_DISPLACEMENT
        {
            (value, offset) = (inner, offset + added);
        }
        (value, offset)
    }

    fn is_scratch(&self, value: Value) -> bool {
        matches!(self.origin(value), Some((Op::Scratch, _)))
    }

    /// An address that has no index.
    pub(super) fn base_address(&self, value: Value, offset: u64) -> Address {
        match self.without_constants(value, offset) {
            (_, MAX_DISPLACEMENT..) => {
                let offset = self.scalar_in_register(Input::Constant(offset, 8));
                Address::at(self.modify(Add, offset, &[Arg::Any(self.scalar(value))]))
            }
            (base, offset) if self.is_scratch(base) => Address::scratch(offset as u32),
            (base, offset) => Address::at(self.scalar_for_address(base)).plus(offset as u32),
        }
    }

    pub(super) fn address(&self, value: Value, offset: u32) -> Address {
        let (sum, offset) = self.without_constants(value, offset.into());
        // A sum that others need is in a register anyway.
        let is_shared = self.usage[sum.index()].is_computed_with;
        let Some((Op::Pure(Pure::Add), &[base, index])) = self.local_origin(sum).filter(|_| !is_shared)
        else {
            return self.base_address(sum, offset);
        };
        let (index, scale) = match self.local_origin(index) {
            Some((Op::Pure(Pure::Shl), &[unscaled, count])) => match self.function.constant(count) {
                Some(count @ 1..=3) => (unscaled, 1 << count),
                _ => (index, 1),
            },
            _ => (index, 1),
        };
        Address { index: Some((self.scalar_for_address(index), scale)), ..self.base_address(base, offset) }
    }

    /// The bytes of a part of a vector in memory.
    fn part_in_memory(&self, address: Address, bytes: u32, part: usize) -> Arg {
        let size = (bytes * self.unit.lanes).min(self.vector.bytes());
        Arg::Memory(address.plus(part as u32 * size), Reach::Bytes(size))
    }

    pub(super) fn load(&self, transfer: Transfer, operands: &[Value], results: &[Value]) {
        let (ty, bytes) = (self.ty(results[0]), u32::from(transfer.bytes));
        if matches!(transfer.access, Access::Gathered { .. }) {
            return self.gather(transfer, operands, results);
        }
        let address = self.address(operands[0], transfer.offset);
        let whole = match bytes {
            1 => Vpmovzxbd,
            2 => Vpmovzxwd,
            4 => Vmovups,
            _ => Vmovupd,
        };
        let parts = match transfer.access {
            Access::Uniform => self.load_number(address, bytes, ty),
            _ if ty == Type::MASK && self.has_avx512 => {
                one(self.compute(Kmovw, Width::Mask, &[Arg::Memory(address, Reach::Implied)]))
            }
            access => self.each_part(results[0], |part| {
                let source = self.part_in_memory(address, bytes, part);
                match (access == Access::Masked).then(|| self.mask_for(operands[1], bytes, part)) {
                    Some(mask) if !self.has_avx512 => {
                        self.compute(Vpmaskmovd, self.vector, &[Arg::Use(mask), source])
                    }
                    mask => self.compute_masked(
                        whole,
                        self.vector,
                        &[source],
                        mask.map(|mask| Masking { mask: mask.id, zeroes: true }),
                    ),
                }
            }),
        };
        self.define(results[0], parts);
    }

    fn load_number(&self, address: Address, bytes: u32, ty: Type) -> Parts {
        let is_read_only = address.base == Base::Scratch
            && address.index.is_none()
            && self.unit.is_read_only(address.displacement as u32);
        let number = Input::Number(address, bytes);
        let part = match bytes {
            1 | 2 => self.compute(Movzx, Width::Dword, &[Arg::Memory(address, Reach::Bytes(bytes))]).into(),
            _ if is_read_only => number,
            _ if ty.is_vector => self.in_register(number).into(),
            _ => self.scalar_in_register(number).into(),
        };
        Parts::from_elem(part, part_count(ty))
    }

    pub(super) fn store(&self, transfer: Transfer, operands: &[Value]) {
        let (value, bytes) = (operands[operands.len() - 1], u32::from(transfer.bytes));
        let address = self.address(operands[0], transfer.offset);
        let write =
            |mnemonic, target, source| self.push(Kind::Effect(mnemonic), &[target, Arg::Use(source)], None);
        if transfer.access == Access::Uniform {
            return write(
                Mov,
                Arg::Memory(address, Reach::Bytes(bytes)),
                self.scalar(value).at(Width::of_integer(bytes)),
            );
        }
        if self.ty(value) == Type::MASK && self.has_avx512 {
            return write(Kmovw, Arg::Memory(address, Reach::Implied), self.mask(value));
        }
        let whole = match bytes {
            1 => Vpmovdb,
            2 => Vpmovdw,
            4 => Vmovups,
            _ => Vmovupd,
        };
        for (part, input) in self.parts(value).into_iter().enumerate() {
            let (target, source) = (self.part_in_memory(address, bytes, part), self.in_register(input));
            match (transfer.access == Access::Masked).then(|| self.mask_for(operands[1], bytes, part)) {
                Some(mask) if !self.has_avx512 => {
                    self.push(Kind::Effect(Vpmaskmovd), &[target, Arg::Use(mask), Arg::Use(source)], None)
                }
                None if !self.has_avx512 && bytes < 4 => {
                    write(if bytes == 1 { Vmovq } else { Vmovups }, target, self.pack(source, bytes))
                }
                mask => self.push(
                    Kind::Effect(whole),
                    &[target, Arg::Use(source)],
                    mask.map(|mask| Masking { mask: mask.id, zeroes: false }),
                ),
            }
        }
    }

    /// The low bytes of each of AVX2's words, side by side.
    fn pack(&self, words: Reg, bytes: u32) -> Reg {
        let picks = (0..self.vector.bytes()).map(|byte| (byte % 16 / bytes * 4 + byte % bytes) as u8);
        let packed = self.binary(Vpshufb, words, Input::Vector(self.pool.address(picks.collect())));
        let halves = [0, 1].map(|part| Arg::Use(self.half(packed, part)));
        self.compute(if bytes == 1 { Vpunpckldq } else { Vpunpcklqdq }, Width::Xmm, &halves)
    }

    /// An add, or with three operands a compare-exchange.
    pub(super) fn atomic(&self, operands: &[Value]) -> Reg {
        let given = self.scalar(operands[1]);
        let target = Arg::Memory(self.address(operands[0], 0), Reach::Bytes(given.width.bytes()));
        let old = self.new_register(given.width);
        match operands.get(2) {
            None => self.push(Kind::Locked(Xadd), &[target, Arg::Modify(old, given.id)], None),
            Some(&new) => self.push(
                Kind::Locked(Cmpxchg),
                &[target, Arg::Use(self.scalar(new)), Arg::Accumulator(old.id, given.id)],
                None,
            ),
        }
        old
    }
}
