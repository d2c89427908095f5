//! Loads from an address for each lane.

use iced_x86::Mnemonic::*;
use trilerp_compiler::vector::{Access, Transfer, Unit, Value};

use super::{Input, Selector, one};
use crate::Gathers;
use crate::x86::machine::{Address, Arg, Kind, Masking, Reach, Reg, Width};

/// How many lanes on a prefetch looks. That leads to a warp's next tile.
const LOOK_AHEAD_LANES: u32 = 64;

/// Where a gather's indices are stored: reading them from memory is cheaper than taking them out of a register.
pub(in crate::x86) fn gather_indices(unit: &Unit) -> u32 {
    unit.scratch_bytes
}

/// `base + index * scale` for each lane, with the indices at [`gather_indices`].
#[derive(Clone, Copy)]
struct Lanes {
    base: Address,
    scale: u32,
}

fn is_address_scale(scale: u32) -> bool {
    matches!(scale, 1 | 2 | 4 | 8)
}

impl Selector<'_> {
    pub(super) fn gather(&self, transfer: Transfer, operands: &[Value], results: &[Value]) {
        let (Access::Gathered { scale, is_near, prefetches }, &[base, mask, indices]) =
            (transfer.access, operands)
        else {
            unreachable!("the verifier has checked this gather")
        };
        let bytes = u32::from(transfer.bytes);
        let lanes = Lanes { base: self.base_address(base, transfer.offset.into()), scale };
        let has_instruction = self.has_avx512
            && self.cpu.gathers == Gathers::Instructions
            && is_near
            && is_address_scale(scale)
            && matches!(bytes, 4 | 8);
        if (prefetches || !has_instruction)
            && self.stored_indices.replace(Some([indices, mask])) != Some([indices, mask])
        {
            let active = Arg::Use(self.keep(self.part(indices, 0), mask, 4, 0));
            self.push(Kind::Effect(Vmovups), &[self.index_in_memory(0, Reach::Implied), active], None);
        }
        if prefetches {
            self.prefetch(lanes);
        }
        let keep = |loaded: Reg, part| self.keep(loaded.into(), mask, if bytes == 8 { 8 } else { 4 }, part);
        if bytes == 16 {
            // Whichever form has no user is dead code.
            if self.usage[results[0].index()].is_joined {
                let parts = [0, 1].map(|part| self.load_pairs(lanes, part));
                for (number, words) in results.chunks(2).enumerate() {
                    let part =
                        |part: usize| Input::Register(self.keep(parts[part][number].into(), mask, 8, part));
                    self.joined.borrow_mut().insert([words[0], words[1]], [0, 1].map(part).into());
                }
            }
            return results
                .iter()
                .zip(self.load_quads(lanes))
                .for_each(|(&result, words)| self.define(result, one(keep(words, 0))));
        }
        let parts = self.each_part(results[0], |part| match has_instruction {
            true => self.gather_by_instruction(lanes, mask, indices, bytes, part),
            false => keep(self.load_numbers(lanes, bytes, part), part),
        });
        self.define(results[0], parts);
    }

    fn gather_by_instruction(
        &self,
        lanes: Lanes,
        mask: Value,
        indices: Value,
        bytes: u32,
        part: usize,
    ) -> Reg {
        let indices = self.in_register(self.part(indices, 0));
        let (mnemonic, indices) =
            if bytes == 8 { (Vpgatherdq, self.half(indices, part)) } else { (Vpgatherdd, indices) };
        // The instruction clears its mask, so it gets a copy.
        let mask = self.compute(Kmovw, Width::Mask, &[Arg::Use(self.mask_for(mask, bytes, part))]);
        let source =
            Arg::Memory(Address { index: Some((indices, lanes.scale)), ..lanes.base }, Reach::Implied);
        let (zeros, result) = (self.zeros(), self.new_register(self.vector));
        self.push(
            Kind::Pure(mnemonic),
            &[Arg::Modify(result, zeros.id), source],
            Some(Masking { mask: mask.id, zeroes: false }),
        );
        result
    }

    fn index_in_memory(&self, lane: u32, reach: Reach) -> Arg {
        Arg::Memory(Address::scratch(gather_indices(self.unit) + 4 * lane), reach)
    }

    fn index(&self, lane: u32) -> Reg {
        self.compute(Mov, Width::Dword, &[self.index_in_memory(lane, Reach::Bytes(4))])
    }

    fn indexed(&self, lanes: Lanes, index: Reg) -> Address {
        let index = index.at(Width::Qword);
        let scaled = match is_address_scale(lanes.scale) {
            true => (index, lanes.scale),
            false => (
                self.modify(
                    Imul,
                    self.scalar_in_register(Input::Constant(lanes.scale.into(), 8)),
                    &[Arg::Use(index)],
                ),
                1,
            ),
        };
        Address { index: Some(scaled), ..lanes.base }
    }

    fn element(&self, lanes: Lanes, lane: u32, bytes: u32) -> Arg {
        Arg::Memory(self.indexed(lanes, self.index(lane)), Reach::Bytes(bytes))
    }

    /// A warp crosses rows at a slant, which no prefetcher of a CPU follows. So this goes on as the lanes go.
    fn prefetch(&self, lanes: Lanes) {
        let last = self.unit.lanes - 1;
        let span = self.modify(Sub, self.index(last), &[self.index_in_memory(0, Reach::Bytes(4))]);
        let span = self.compute(Movsxd, Width::Qword, &[Arg::Use(span)]);
        let distance = self.compute(
            Imul,
            Width::Qword,
            &[Arg::Use(span), Arg::Immediate((LOOK_AHEAD_LANES / last).into())],
        );
        let ahead = Lanes {
            base: Address::at(self.load_address(self.indexed(lanes, distance), Width::Qword)),
            ..lanes
        };
        for lane in (0..last).step_by(4) {
            self.push(Kind::Effect(Prefetcht0), &[self.element(ahead, lane, 1)], None);
        }
    }

    /// A whole register from the 128-bit pieces that start at `first`.
    pub(super) fn assemble(&self, first: u32, width: Width, piece: &dyn Fn(u32) -> Reg) -> Reg {
        if width == Width::Xmm {
            return piece(first);
        }
        let half = Width::of_vector(width.bytes() / 2);
        self.concatenate(
            self.assemble(first, half, piece),
            self.assemble(first + half.bytes() / 16, half, piece),
        )
    }

    fn load_numbers(&self, lanes: Lanes, bytes: u32, part: usize) -> Reg {
        let insert = |mnemonic, piece: Reg, lane, position: u32| {
            let args = [Arg::Use(piece), self.element(lanes, lane, bytes), Arg::Immediate(position.into())];
            self.compute(mnemonic, Width::Xmm, &args)
        };
        let piece = |number: u32| {
            let first = if bytes == 8 { 2 * number } else { 4 * number };
            let start = |mnemonic| self.compute(mnemonic, Width::Xmm, &[self.element(lanes, first, bytes)]);
            match bytes {
                8 => self.compute(
                    Vmovhps,
                    Width::Xmm,
                    &[Arg::Use(start(Vmovq)), self.element(lanes, first + 1, bytes)],
                ),
                4 => (1..4).fold(start(Vmovd), |piece, lane| insert(Vpinsrd, piece, first + lane, lane)),
                _ => (0..4).fold(self.zeros().at(Width::Xmm), |piece, lane| {
                    insert(if bytes == 1 { Vpinsrb } else { Vpinsrw }, piece, first + lane, 4 * lane / bytes)
                }),
            }
        };
        self.assemble(part as u32 * self.vector.bytes() / 16, self.vector, &piece)
    }

    /// A register of sixteen bytes each of the lanes `first`, `first + step` and so on.
    fn load_spaced(&self, lanes: Lanes, first: u32, step: u32) -> Reg {
        let start = self.compute(Vmovups, Width::Xmm, &[self.element(lanes, first, 16)]).at(self.vector);
        (1..self.unit.lanes / 4).fold(start, |row, piece| {
            let args =
                [Arg::Use(row), self.element(lanes, first + step * piece, 16), Arg::Immediate(piece.into())];
            self.compute(self.either(Vinserti128, Vinserti32x4), self.vector, &args)
        })
    }

    /// Loads two 64-bit numbers for each lane of one half.
    fn load_pairs(&self, lanes: Lanes, part: u32) -> [Reg; 2] {
        let [even, odd] = [0, 1].map(|first| self.load_spaced(lanes, part * self.unit.lanes / 2 + first, 2));
        [Vpunpcklqdq, Vpunpckhqdq].map(|interleave| self.binary(interleave, even, odd))
    }

    /// Loads four words for each lane, and transposes them within each 128 bits.
    fn load_quads(&self, lanes: Lanes) -> [Reg; 4] {
        let [a, b, c, d] = [0, 1, 2, 3].map(|first| self.load_spaced(lanes, first, 4));
        let [low, high] = [Vpunpckldq, Vpunpckhdq]
            .map(|interleave| (self.binary(interleave, a, b), self.binary(interleave, c, d)));
        [(Vpunpcklqdq, low), (Vpunpckhqdq, low), (Vpunpcklqdq, high), (Vpunpckhqdq, high)]
            .map(|(interleave, (first, second))| self.binary(interleave, first, second))
    }
}
