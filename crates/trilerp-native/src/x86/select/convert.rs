//! Conversions between types, and moves between lanes.

use iced_x86::Mnemonic::{self, *};
use trilerp_compiler::ir::Scalar::{self, Bool, F32, F64, I32, I64, U32, U64};
use trilerp_compiler::vector::Value;

use super::{Input, Parts, Selector, one};
use crate::x86::machine::{Arg, Reg, Width};

/// Picks 64-bit lanes 0, 2, 1 and 3, which undoes AVX2's shuffling within each half.
const SWAP_MIDDLE_PAIRS: i64 = 0b11_01_10_00;

impl Selector<'_> {
    fn half_width(&self) -> Width {
        self.either(Width::Xmm, Width::Ymm)
    }

    pub(super) fn half(&self, whole: Reg, part: usize) -> Reg {
        let extract = self.either(Vextracti128, Vextracti32x8);
        match part {
            0 => whole.at(self.half_width()),
            _ => self.compute(extract, self.half_width(), &[Arg::Use(whole), Arg::Immediate(1)]),
        }
    }

    /// One register from two of half its width.
    pub(super) fn concatenate(&self, low: Reg, high: Reg) -> Reg {
        let width = Width::of_vector(2 * low.width.bytes());
        let insert = if width == Width::Zmm { Vinserti32x8 } else { self.either(Vinserti128, Vinserti32x4) };
        self.compute(insert, width, &[Arg::Use(low.at(width)), Arg::Use(high), Arg::Immediate(1)])
    }

    /// Converts a half of a vector of words to 64-bit numbers.
    pub(super) fn widen(&self, mnemonic: Mnemonic, words: Input, part: usize) -> Reg {
        self.compute(mnemonic, self.vector, &[Arg::Use(self.half(self.in_register(words), part))])
    }

    /// A float that becomes an integer is truncated.
    pub(super) fn convert(&self, value: Value, to: Scalar) -> Parts {
        let from = self.ty(value).lane;
        let mnemonic = match (from, to) {
            (I32, F32) => Vcvtdq2ps,
            (I32, F64) => Vcvtdq2pd,
            (I32, _) => Vpmovsxdq,
            (U32, F32) => Vcvtudq2ps,
            (U32, F64) => Vcvtudq2pd,
            (U32, _) => Vpmovzxdq,
            (I64, _) => Vcvtqq2pd,
            (U64, _) => Vcvtuqq2pd,
            (F32, F64) => Vcvtps2pd,
            (F32, I32) => Vcvttps2dq,
            (F32, _) => Vcvttps2udq,
            (_, F32) => Vcvtpd2ps,
            (_, I32) => Vcvttpd2dq,
            (_, U32) => Vcvttpd2udq,
            (_, I64) => Vcvttpd2qq,
            _ => Vcvttpd2uqq,
        };
        let part = |part, width| {
            self.compute(mnemonic, width, &[Arg::Use(self.in_register(self.part(value, part)))])
        };
        match (from.bytes(), to.bytes()) {
            (4, 8) => match self.part(value, 0) {
                // Both halves of a splatted number are the same.
                number @ Input::Number(..) => Parts::from([self.widen(mnemonic, number, 0).into(); 2]),
                words => (0..2).map(|part| self.widen(mnemonic, words, part).into()).collect(),
            },
            (8, 4) => one(self.concatenate(part(0, self.half_width()), part(1, self.half_width()))),
            _ => self.each_part(value, |index| part(index, self.vector)),
        }
    }

    pub(super) fn splat(&self, scalar: Value) -> Parts {
        let lane = self.ty(scalar).lane;
        let broadcast = |number: Reg| {
            let (mnemonic, to_vector) =
                if lane.bytes() == 8 { (Vpbroadcastq, Vmovq) } else { (Vpbroadcastd, Vmovd) };
            let source = if self.has_avx512 {
                number
            } else {
                self.compute(to_vector, Width::Xmm, &[Arg::Use(number)])
            };
            self.compute(mnemonic, self.vector, &[Arg::Use(source)])
        };
        let ones_if_true = || self.modify(Neg, self.scalar(scalar), &[]);
        let part = match self.part(scalar, 0) {
            _ if lane == Bool && self.has_avx512 => {
                self.compute(Kmovw, Width::Mask, &[Arg::Use(ones_if_true())]).into()
            }
            _ if lane == Bool => broadcast(ones_if_true()).into(),
            Input::Register(_) => broadcast(self.scalar(scalar)).into(),
            in_memory => in_memory,
        };
        Parts::from_elem(part, if lane.bytes() == 8 { 2 } else { 1 })
    }

    pub(super) fn first_lane(&self, vector: Value) -> Reg {
        let lane = self.ty(vector).lane;
        match self.part(vector, 0) {
            _ if lane == Bool => self.modify(And, self.mask_bits(vector), &[Arg::Immediate(1)]),
            number @ Input::Number(..) => self.scalar_in_register(number),
            part => {
                let lowest = Arg::Use(self.in_register(part).at(Width::Xmm));
                self.compute(
                    if lane.bytes() == 8 { Vmovq } else { Vmovd },
                    Width::of_integer(lane.bytes()),
                    &[lowest],
                )
            }
        }
    }

    pub(super) fn words_of(&self, pairs: Value, are_high: bool) -> Reg {
        let [a, b] = [0, 1].map(|part| self.in_register(self.part(pairs, part)).into());
        self.alternate_words(a, b, are_high)
    }

    /// The even words of `a` and then of `b`, or the odd ones.
    pub(super) fn alternate_words(&self, a: Input, b: Input, are_odd: bool) -> Reg {
        if self.has_avx512 {
            return self.permute(
                a,
                b,
                &Vec::from_iter((0..self.unit.lanes).map(|lane| 2 * lane + u32::from(are_odd))),
            );
        }
        let picks = Arg::Immediate(if are_odd { 0b11_01_11_01 } else { 0b10_00_10_00 });
        let shuffled =
            self.compute(Vshufps, self.vector, &[Arg::Use(self.in_register(a)), self.operand(b), picks]);
        self.with_immediate(Vpermq, shuffled, SWAP_MIDDLE_PAIRS)
    }

    pub(super) fn join_words(&self, low: Value, high: Value) -> Parts {
        let lanes = self.unit.lanes;
        let [low, high] = [low, high].map(|words| self.part(words, 0));
        if self.has_avx512 {
            let table =
                |part| Vec::from_iter((0..lanes).map(|word| (part * lanes + word) / 2 + word % 2 * lanes));
            return (0..2).map(|part| self.permute(low, high, &table(part)).into()).collect();
        }
        let [low, high] = [low, high].map(|words| self.with_immediate(Vpermq, words, SWAP_MIDDLE_PAIRS));
        [Vpunpckldq, Vpunpckhdq]
            .into_iter()
            .map(|interleave| self.binary(interleave, low, high).into())
            .collect()
    }

    /// Each lane takes the word that `table` names, counting through `a` and then `b`.
    pub(super) fn permute(&self, a: Input, b: Input, table: &[u32]) -> Reg {
        let lanes = self.unit.lanes;
        let indices = || self.in_register(Input::Vector(self.pool.words(table.iter().copied())));
        if self.has_avx512 && a == b {
            return self.binary(Vpermd, indices(), self.in_register(a));
        }
        if self.has_avx512 {
            return self.modify(Vpermi2d, indices(), &[Arg::Use(self.in_register(a)), self.operand(b)]);
        }
        if (0..).zip(table).all(|(lane, &from)| from == 2 * lane + table[0]) {
            return self.alternate_words(a, b, table[0] == 1);
        }
        let moved = |source, first: u32| {
            let stays =
                (0..).zip(table).all(|(lane, &from)| from / lanes != first / lanes || from == first + lane);
            if stays { self.in_register(source) } else { self.binary(Vpermd, indices(), source) }
        };
        let from_b = (0..).zip(table).map(|(lane, &from)| i64::from(from >= lanes) << lane).sum();
        match from_b {
            0 => moved(a, 0),
            _ => self.compute(
                Vpblendd,
                self.vector,
                &[Arg::Use(moved(a, 0)), Arg::Use(moved(b, lanes)), Arg::Immediate(from_b)],
            ),
        }
    }
}
