//! Keeps a loop's invariants in memory where there are too many for the registers.
//!
//! They are then operands, as arguments are. Left to the allocator, they would move in and out on each iteration.

use iced_x86::Mnemonic::{Mov, Vmovaps};
use trilerp_compiler::vector::{Function, Op, Type, Value};

use super::{Input, Parts, Selector, Usage, part_count};
use crate::x86::machine::{Address, Arg, Kind, Reach};

/// The most general registers that invariants may take, and the vector registers that they must leave.
const MOST_SCALARS: usize = 9;
const SPARED_VECTORS: usize = 7;

/// For each value, whether it is to be kept in memory.
pub(super) fn choose(function: &Function, usage: &[Usage], vector_registers: usize) -> Vec<bool> {
    let mut is_invariant = vec![false; function.definitions.len()];
    for block in function.blocks.iter().filter(|block| !block.is_cold) {
        for &value in block.instructions.iter().flat_map(|each| &each.operands).chain(block.exit.operands()) {
            let Usage { origin, block: home, .. } = usage[value.index()];
            let is_computed =
                origin.is_some_and(|origin| !matches!(origin.op, Op::Scratch | Op::Table(_) | Op::Load(_)));
            is_invariant[value.index()] |= is_computed && function.blocks[home].loop_depth < block.loop_depth;
        }
    }
    let types = || function.definitions.iter().map(|definition| definition.ty);
    let registers = |are_vectors: bool| -> usize {
        let own = types()
            .zip(&is_invariant)
            .filter(|&(ty, &is)| is && ty.is_vector == are_vectors && ty != Type::MASK);
        own.map(|(ty, _)| part_count(ty)).sum()
    };
    let are_too_many = [registers(false) > MOST_SCALARS, registers(true) + SPARED_VECTORS > vector_registers];
    types()
        .zip(&is_invariant)
        .map(|(ty, &is)| is && ty != Type::MASK && are_too_many[usize::from(ty.is_vector)])
        .collect()
}

impl Selector<'_> {
    /// Stores the registers of a value, and says where they now are.
    pub(super) fn in_memory(&self, value: Value, parts: Parts) -> Parts {
        let ty = self.ty(value);
        let store = |part: Input| {
            let Input::Register(register) = part else { return part };
            let width = self.width_of(ty);
            let place = self.scratch_bytes.get().next_multiple_of(width.bytes());
            self.scratch_bytes.set(place + width.bytes());
            let (address, mnemonic) = (Address::scratch(place), if ty.is_vector { Vmovaps } else { Mov });
            let args = [Arg::Memory(address, Reach::Bytes(width.bytes())), Arg::Use(register.at(width))];
            self.push(Kind::Effect(mnemonic), &args, None);
            if ty.is_vector { Input::Vector(address) } else { Input::Number(address, width.bytes()) }
        };
        parts.into_iter().map(store).collect()
    }
}
