//! Accesses of a square vector, whose lanes lie side by side in memory only within each of its rows.

use super::access::{Accessor, Elements, Spread};
use crate::ir::Pure::{Add, And, Convert, Eq, Lt, Mul, Shr, Sub};
use crate::ir::Scalar::{I32, U32, U64};
use crate::program::SQUARE_BLOCK_WIDTH;
use crate::vector::{Access, Op, SQUARE_SIDE, Transfer, Type, Value, Values};

const WORDS: Type = Type::vector(U32);
/// The bytes of a row of words.
const ROW_BYTES: u32 = 4 * SQUARE_SIDE;

impl Accessor<'_> {
    /// The address of each row's first element. Its lane may be inactive, and lie before the base.
    fn row_addresses(&self, elements: &Elements, are_all_active: bool) -> Values {
        let b = self.b;
        let Spread::Gathered { index, scale } = elements.spread else { unreachable!("rows have indices") };
        let base = b.with(Add, elements.base, elements.offset.into());
        let moved = |address, index| {
            b.pure(Add, &[address, b.with(Mul, b.pure(Convert(U64), &[b.bitcast(index, I32)]), scale.into())])
        };
        let first = moved(base, b.lane_of(index, 0));
        // Where every index is in range, their differences are true ones, and a loop seldom changes those.
        let address = |lane| match b.lane_difference(index, lane).filter(|_| are_all_active) {
            Some(difference) => moved(first, difference),
            None => moved(base, b.lane_of(index, lane)),
        };
        (0..b.lanes).step_by(SQUARE_SIDE as usize).map(address).collect()
    }

    /// Asks the cache for the next block's elements. Neighbouring vectors share a line, so each asks for one row's.
    fn prefetch_rows(&self, elements: &Elements) {
        let b = self.b;
        let (rows, size) = (self.row_addresses(elements, true), elements.bytes * elements.count);
        let row =
            b.with(And, b.with(Shr, rows[0], (SQUARE_SIDE * size).ilog2().into()), (SQUARE_SIDE - 1).into());
        let address = b.pure(Add, &[rows[0], b.pure(Mul, &[row, b.pure(Sub, &[rows[1], rows[0]])])]);
        b.emit(Op::Prefetch, &[b.with(Add, address, (SQUARE_BLOCK_WIDTH * size).into())], &[]);
    }

    /// For each row, the operands of a masked access that reaches just that row's elements of one number.
    fn masked_rows(&self, elements: &Elements) -> Vec<[Value; 2]> {
        let b = self.b;
        let operands = |(row, address): (u32, Value)| {
            let is_in_row = b.with(Eq, b.table(|lane| lane / SQUARE_SIDE), row.into());
            let lane_0 = b.with(Sub, address, (row * SQUARE_SIDE * elements.bytes).into());
            [lane_0, b.pure(And, &[is_in_row, elements.mask])]
        };
        (0..).zip(self.row_addresses(elements, false)).map(operands).collect()
    }

    /// Each element is one number of up to four bytes.
    pub(super) fn load_rows(&self, elements: Elements) -> Values {
        let b = self.b;
        let bytes = elements.bytes;
        let whole = || {
            self.prefetch_rows(&elements);
            let load = Op::LoadPieces((SQUARE_SIDE * bytes) as u8);
            let pieces = b.emit(load, &self.row_addresses(&elements, true), &[WORDS]);
            if bytes == 4 {
                return pieces;
            }
            let start = |lane: u32| lane / SQUARE_SIDE * ROW_BYTES + lane % SQUARE_SIDE * bytes;
            let spread =
                b.value(Op::PickBytes, &[b.table(|lane| start(lane) * 0x0101 + 0x0100), pieces[0]], WORDS);
            [b.with(And, spread, (1 << (8 * bytes)) - 1)][..].into()
        };
        b.choose_by_lanes(elements.mask, whole, || self.gather(elements))
    }

    pub(super) fn store_rows(&self, elements: Elements, values: &[Value]) {
        let b = self.b;
        let values = Values::from_iter(values.iter().map(|&value| b.splat(value)));
        let whole = || {
            self.prefetch_rows(&elements);
            match (elements.count, elements.bytes) {
                (1, ..=4) => self.store_short_rows(&elements, values[0]),
                (_, 4) => self.store_long_rows(&elements, &values),
                _ => return self.store_partial_rows(elements, &values),
            }
            Values::new()
        };
        b.choose_by_lanes(elements.mask, whole, || self.store_partial_rows(elements, &values));
    }

    fn store_short_rows(&self, elements: &Elements, mut words: Value) {
        let b = self.b;
        let bytes = elements.bytes;
        if bytes < 4 {
            let source = |byte: u32| {
                byte / ROW_BYTES * ROW_BYTES
                    + (byte % ROW_BYTES / bytes * 4 + byte % ROW_BYTES % bytes) % ROW_BYTES
            };
            let packing =
                b.table(|word| u32::from_le_bytes([0, 1, 2, 3].map(|byte| source(4 * word + byte) as u8)));
            words = b.value(Op::PickBytes, &[packing, words], WORDS);
        }
        let operands = [&self.row_addresses(elements, true)[..], &[words]].concat();
        b.emit(Op::StorePieces((SQUARE_SIDE * bytes) as u8), &operands, &[]);
    }

    /// Each element has two to four words, so a row fills up to a vector.
    fn store_long_rows(&self, elements: &Elements, columns: &[Value]) {
        let b = self.b;
        let count = elements.count;
        let is_written = b.with(Lt, b.ramp(1), (SQUARE_SIDE * count).into());
        for (row, address) in (0..).zip(self.row_addresses(elements, true)) {
            let wanted =
                |word: u32| Some(((word % count) as usize, (row * SQUARE_SIDE + word / count) % b.lanes));
            let transfer = Transfer { access: Access::Masked, offset: 0, bytes: 4 };
            b.emit(Op::Store(transfer), &[address, is_written, self.permute(columns, wanted)], &[]);
        }
    }

    fn store_partial_rows(&self, elements: Elements, values: &[Value]) -> Values {
        let b = self.b;
        match (elements.count, elements.bytes) {
            (1, bytes @ (1 | 2 | 4 | 8)) => {
                let transfer = Transfer { access: Access::Masked, offset: 0, bytes: bytes as u8 };
                for [address, mask] in self.masked_rows(&elements) {
                    b.emit(Op::Store(transfer), &[address, mask, values[0]], &[]);
                }
            }
            _ => self.store(Elements { has_packed_rows: false, ..elements }, values),
        }
        Values::new()
    }
}
